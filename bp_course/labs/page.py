"""How a lab sits on the page: controls, buttons, picture, status line and readouts, top to bottom."""

import html
from collections.abc import Iterable

import ipywidgets

# Colours come from JupyterLab's theme. The picture keeps its white ground in the dark one.
_STYLE = """
.bp-lab { max-width: 870px; }
/* The still picture after a lab shows only when the lab cannot. */
.jp-OutputArea-child:has(.bp-lab) + .jp-OutputArea-child:has(.jp-RenderedImage) { display: none; }
.bp-lab .bp-row { flex-flow: row wrap; column-gap: 12px; }
.bp-lab .bp-row > * { width: auto; flex: none; margin: 2px; }
.bp-lab .bp-row > .widget-hslider { flex: 0 1 calc(50% - 12px); min-width: 340px; }
.bp-lab .widget-hslider .widget-label { min-width: 125px; text-align: left; }
.bp-lab .widget-dropdown > select { flex: none; width: auto; padding-right: 4px;
  appearance: auto; background-image: none; }
.bp-lab .bp-buttons { column-gap: 2px; }
.bp-lab .bp-buttons > * { min-width: 84px; }
.bp-lab .widget-image { max-width: 100%; height: auto; margin: 4px 0; align-self: flex-start; border-radius: 4px; }
.bp-lab .bp-status .widget-html-content { min-height: 2.8em; line-height: 1.4; font-size: 14px; }
.bp-lab .widget-html-content, .bp-lab .widget-htmlmath-content { color: var(--jp-content-font-color1); }
.bp-lab .bp-error { border-left: 4px solid var(--jp-error-color1, red); padding-left: 8px; white-space: pre-wrap; }
.bp-lab :focus-visible { outline: 2px solid var(--jp-brand-color1, blue) !important; outline-offset: 1px; }
"""

# ipywidgets has no setting for either job: name the lab for screen readers, and keep JupyterLab's shortcuts from taking
# the keys that work a menu or a button. Shift+Enter still goes on to the next cell.
_ON_LOAD = """
const lab = this.closest('.bp-lab');
Object.assign(lab, {role: 'group', ariaLabel: this.dataset.description});
lab.onkeydown = key => {
    if (key.target.matches('select, button, input') && !(key.shiftKey || key.ctrlKey || key.metaKey))
        key.stopPropagation();
};
"""


class Page:
    def __init__(
        self,
        description: str,
        controls: Iterable[ipywidgets.Widget],
        buttons: Iterable[ipywidgets.Button],
        picture: ipywidgets.Image,
        readouts: Iterable[ipywidgets.Widget],
    ) -> None:
        self._status = ipywidgets.HTML().add_class("bp-status")
        style = f'<style data-description="{html.escape(description)}" onload="{_ON_LOAD}">{_STYLE}</style>'
        self.widget = ipywidgets.VBox(
            [
                ipywidgets.HTML(style, layout={"display": "none"}),
                ipywidgets.Box(list(controls)).add_class("bp-row"),
                ipywidgets.Box(list(buttons)).add_class("bp-row").add_class("bp-buttons"),
                picture,
                self._status,
                *readouts,
            ]
        ).add_class("bp-lab")

    def say(self, words: str, *, is_error: bool = False) -> None:
        text = html.escape(words)
        self._status.value = f'<div class="bp-error" role="alert">{text}</div>' if is_error else text

    def close(self) -> None:
        _close(self.widget)


def _close(widget: ipywidgets.Widget) -> None:
    # ipywidgets holds on to every widget, layout and style until each one is closed.
    parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    for part in [*getattr(widget, "children", ()), *parts]:
        _close(part)
    widget.close()
