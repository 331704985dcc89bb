"""The table, and the words that say where the backward pass first goes wrong."""

import html
import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from bp_course.language import _, listed, sentences
from bp_course.notes import GREEN, GREY, RED, Note, box, paragraphs

from .findings import ACCEPTED, Finding


class CannotCheck(Exception):
    """The code allows no comparison. The English message says what to change."""


@dataclass
class Row:
    """One array: its `depth` counts layers from the output, and `checked` counts its entries that were measured."""

    name: str
    shape: tuple[int, ...]
    depth: int
    checked: int
    finding: Finding


@dataclass(frozen=True, repr=False)
class Report(Note):
    """The result of `check_gradients`: a `message`, whether it `passed`, and the table's `rows`, from the output."""

    passed: bool = False
    rows: Sequence[Row] = ()

    @property
    def wrong(self) -> list[str]:
        """The names of the arrays whose gradient is wrong, the nearest to the output first."""
        return [row.name for row in self.rows if row.finding.kind not in ACCEPTED]

    def __bool__(self) -> bool:
        return self.passed

    def _table(self) -> list[list[str]]:
        table = [[_("array"), _("shape"), _("checked"), _("relative error"), _("gradient")]]
        for row in self.rows:
            gap = "< 0.001" if row.finding.gap < 1e-3 else f"{row.finding.gap:.3f}".replace("nan", "")
            table.append([row.name, str(row.shape), str(row.checked), gap, row.finding.words()])
        return table if self.rows else []

    def __repr__(self) -> str:
        def width(text: str) -> int:
            return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)

        widths = [max(map(width, column)) + 2 for column in zip(*self._table(), strict=True)]
        lines = [
            "".join(cell + " " * (room - width(cell)) for cell, room in zip(line, widths, strict=True)).rstrip()
            for line in self._table()
        ]
        return paragraphs("\n".join(lines), self.message)

    def _repr_html_(self) -> str:
        lines = [
            "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in line)
            for number, line in enumerate(self._table())
            for tag in ["td" if number else "th"]
        ]
        table = f'<table style="margin-left:0"><tr>{"</tr><tr>".join(lines)}</tr></table>' if lines else ""
        return table + box(self.message, RED if self.wrong else GREEN if self.passed else GREY)


def quoted(names: Sequence[str]) -> str:
    """The `names`, as code."""
    return listed(f"`{name}`" for name in names)


def _place(rows: list[Row], first: list[Row], stepped: bool) -> str:
    """What it usually means that the arrays `first` are the first to be wrong, in no simple way."""
    above = [row.name for row in rows if row.depth == first[0].depth - 1 and row.finding.kind == "right"]
    layer = [row for row in rows if row.depth == first[0].depth]
    beside = [row.name for row in layer if row.finding.kind == "right"]
    if len(first) == len(beside) == 1 and any(max((1, *row.shape)) == math.prod(row.shape) for row in layer):
        return _(
            "The gradient of {names} in the same layer is right, so δ is right. A weight's gradient is δ times the "
            "layer's input, and a bias's is δ, each summed over the samples."
        ).format(names=quoted(beside))
    slope = _("Is the slope missing, or that of another activation, or given z for a, or a for z?")
    if above:
        back = _("The layer after it ({names}) is right, so look at how δ is passed back.").format(names=quoted(above))
        others = _("Is a transpose missing? Is y − t passed back in place of δ?")
        return sentences(back, slope, others, _("Is a weight updated before every δ is found?") if stepped else "")
    if first[0].depth or beside or len(first) > 2:
        return ""
    output = _("This is the output layer, and every other δ comes from its δ. Does that belong to another loss?")
    return sentences(output, slope)


def write_report(rows: list[Row], stepped: bool, notes: list[str]) -> Report:
    """The report on `rows`, which begin at the output. `stepped` says that the gradients were read off an update."""
    wrong = [row for row in rows if row.finding.kind not in ACCEPTED]
    unknown = [row.name for row in rows if row.finding.kind == "unknown"]
    first = [row for row in wrong if row.depth == wrong[0].depth]
    said = []
    if wrong:
        opening = _("Counting from the output, the backward pass first goes wrong at {names}.")
        vague = any(row.finding.kind == "differs" for row in first)
        place = _place(rows, first, stepped) if vague else ""
        said.append(sentences(opening.format(names=quoted([row.name for row in first])), place))
    elif any(row.finding.kind == "right" for row in rows):
        said.append(_("Every gradient that could be measured agrees with finite differences."))
    explained: dict[str, list[str]] = {}
    for row in wrong:
        explained.setdefault(row.finding.words(long=True), []).append(row.name)
    said += [_("{names}: {why}").format(names=quoted(names), why=why) for why, names in explained.items() if why]
    if unknown:
        said.append(
            _(
                "At these weights, the gradient of {names} is zero, too small to measure, or on a kink such as ReLU's. "
                "Look for dead or saturated units, and check again with small random weights and biases."
            ).format(names=quoted(unknown))
        )
    return Report(paragraphs(*said, *notes), not wrong and len(unknown) < len(rows), rows)
