"""How a widget sits in a notebook: live while its kernel runs, and otherwise as a still picture with a note."""

import html

import ipywidgets
from IPython.display import DisplayHandle, display

from bp_course.language import _

from .parts import PagePart, source

# A saved widget that has lost its kernel is an error message, and can bring no style of its own. The note hides it.
_HIDE_DEAD_WIDGET = (
    "<style>:has(+ * + * .bp-asleep) div.jupyter-widgets:not(:has(*), .jupyter-widgets *) { display: none; }</style>"
)


class _Awake(PagePart):
    _esm = source("awake.js")


class Page:
    """Shows `widget`, which may be any widget, in a form that can be saved."""

    def __init__(self, widget: ipywidgets.Widget) -> None:
        self.widget = ipywidgets.VBox([widget, _Awake()]).add_class("bp-live")
        self._still = DisplayHandle()

    def display(self, still: object) -> None:
        """Puts the widget under the running cell, and after it a `still` and a note, which show only when it cannot."""
        # Separate outputs, because a saved widget that has lost its kernel would hide a picture that shared its output.
        if not self.widget.comm:
            display(still)
            return
        display(self.widget, exclude=["text/plain"])
        self._still.display(still)
        asleep = _("This is a still picture of the lab. To start the lab, choose Run ▸ Run All Cells.")
        note = f'{_HIDE_DEAD_WIDGET}<p class="bp-asleep"><em>{html.escape(asleep)}</em></p>'
        display({"text/html": note}, raw=True)

    def renew(self, still: object) -> None:
        """Replaces the `still` that the notebook will save."""
        self._still.update(still)

    def close(self) -> None:
        """Takes every widget off the page."""
        _close(self.widget)


def _close(widget: ipywidgets.Widget) -> None:
    # ipywidgets holds on to every widget, layout and style until each one is closed.
    parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    for part in [*getattr(widget, "children", ()), *parts]:
        _close(part)
    widget.close()
