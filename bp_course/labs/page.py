"""How a lab sits on the page: controls, buttons, the fold, the view and readouts, top to bottom."""

import html
from collections.abc import Iterable, Sequence

import ipywidgets
from IPython.display import display

from bp_course.figures.still import Picture
from bp_course.language import _

from .view import View

# A widget that has lost its kernel shows an error, and can bring no style of its own. So the note after it hides it.
_HIDE_DEAD_WIDGET = "<style>.jp-OutputArea-child:not(:has(.bp-lab)):has(+ * + * .bp-asleep) { display: none; }</style>"


class Page:
    """Lays out the `controls`, `buttons`, `view` and `readouts`. Those of them in `folded` go behind `fold`."""

    def __init__(
        self,
        controls: Iterable[ipywidgets.Widget],
        buttons: Iterable[ipywidgets.Button],
        view: View,
        readouts: Iterable[ipywidgets.Widget],
        folded: Sequence[ipywidgets.Widget],
    ) -> None:
        self.fold = ipywidgets.ToggleButton(description=_("More controls"), icon="caret-right") if folded else None
        in_view = [[widget for widget in row if widget not in folded] for row in (controls, buttons)]
        rows = [_row(in_view[0]), _row([*in_view[1], *filter(None, [self.fold])]).add_class("bp-buttons")]
        if self.fold:
            self._folded = _row(folded).add_class("bp-folded")
            self._folded.layout.display = "none"
            self.fold.add_class("bp-fold").observe(self._open_or_shut, "value")
            rows.append(self._folded)
        self.widget = ipywidgets.VBox([*rows, view, *readouts]).add_class("bp-lab")
        view.facts = {**view.facts, "output": self.widget.model_id}

    def display(self, still: Picture) -> None:
        """Puts the lab under the running cell, and after it the `still` and a note, which show only when it cannot."""
        # Separate outputs, because a saved widget that has lost its kernel would hide a picture that shared its output.
        if not self.widget.comm:
            display(still)
            return
        display(self.widget, exclude=["text/plain"])
        display(still)
        asleep = _("This is a still picture of the lab. To start the lab, choose Run ▸ Run All Cells.")
        note = f'{_HIDE_DEAD_WIDGET}<p class="bp-asleep"><em>{html.escape(asleep)}</em></p>'
        display({"text/html": note}, raw=True)

    def close(self) -> None:
        """Takes every widget off the page."""
        _close(self.widget)

    def _open_or_shut(self, change: dict[str, ipywidgets.ToggleButton]) -> None:
        self._folded.layout.display = None if change["new"] else "none"
        change["owner"].icon = "caret-down" if change["new"] else "caret-right"


def _row(widgets: Iterable[ipywidgets.Widget]) -> ipywidgets.Box:
    return ipywidgets.Box(list(widgets)).add_class("bp-row")


def _close(widget: ipywidgets.Widget) -> None:
    # ipywidgets holds on to every widget, layout and style until each one is closed.
    parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    for part in [*getattr(widget, "children", ()), *parts]:
        _close(part)
    widget.close()
