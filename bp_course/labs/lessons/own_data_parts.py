"""The controls and readouts that only the OwnData lab needs."""

import base64
import html
from collections.abc import Iterable
from itertools import islice
from typing import Any

import ipywidgets
import pandas as pd
import traitlets

from bp_course.language import pgettext
from bp_course.own_data.results.formats import html_table

MOST_TICKS = 500


class Ticks(ipywidgets.Box):
    """A checkbox for each name. `value` lists the names that are ticked."""

    value = traitlets.List[str]()

    def __init__(self) -> None:
        super().__init__(layout={"flex_flow": "row wrap", "width": "100%", "max_height": "130px"})  # not translated
        self._boxes: dict[str, ipywidgets.Checkbox] = {}

    def offer(self, names: Iterable[str], ticked: list[str]) -> None:
        """Replaces the checkboxes by those for `names`, of which some are `ticked`."""
        for child in self.children:
            child.close()
        self._boxes = {
            name: ipywidgets.Checkbox(name in ticked, description=name) for name in islice(names, MOST_TICKS)
        }
        for box in self._boxes.values():
            box.layout.width, box.layout.margin = "auto", "2px 14px 2px 0"
            box.observe(self._read_boxes, "value")
        label = ipywidgets.Label(pgettext("before the input columns", "from") + "\xa0\xa0")
        self.children: tuple[ipywidgets.Widget, ...] = (label, *self._boxes.values())
        self.value = ticked

    def hide_only(self, hidden: str | None) -> None:
        """Shows every checkbox but the one called `hidden`."""
        for name, box in self._boxes.items():
            box.layout.display = "none" if name == hidden else None

    def _read_boxes(self, _: object) -> None:
        without_a_box = [name for name in self.value if name not in self._boxes]
        self.value = [name for name, box in self._boxes.items() if box.value] + without_a_box

    @traitlets.observe("value")
    def _set_boxes(self, change: Any) -> None:
        for name, box in self._boxes.items():
            box.unobserve(self._read_boxes, "value")
            box.value = name in change.new
            box.observe(self._read_boxes, "value")


def text_box(label: str, width: str) -> ipywidgets.Text:
    """A one-line box with this `label` and CSS `width`, which is read when Enter is pressed."""
    return ipywidgets.Text(
        description=label, continuous_update=False, layout={"width": width}, style={"description_width": "initial"}
    )


def as_list(notes: list[str]) -> str:
    """`notes` as HTML, one to a line."""
    return "".join(f'<div class="mathjax_ignore" style="line-height: 1.4">{html.escape(note)}</div>' for note in notes)


def as_table(table: pd.DataFrame, index: bool = False) -> str:
    """`table` as HTML in JupyterLab's style, with or without its `index`."""
    rendered = html_table(table, index=index, max_rows=12)
    return (
        f'<div class="jp-RenderedHTMLCommon mathjax_ignore" style="line-height: 1.2; overflow-x: auto">{rendered}</div>'
    )


def link(words: str, name: str, media_type: str, content: bytes) -> str:
    """A link, reading `words`, to a file of this `name` and `media_type`. Its `content` travels inside the link."""
    address = f"data:{media_type};base64,{base64.b64encode(content).decode('ascii')}"
    style = "color: var(--jp-content-link-color); text-decoration: underline"
    return f'<a download="{name}" href="{address}" style="{style}">{words}</a>'
