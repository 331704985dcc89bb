"""What one question puts on a page. In its texts, formulas stand between dollar signs, as in `$w^(1)_12$`."""

import html
import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from markupsafe import Markup

from .arithmetic import PLACES, TOLERANCE, Number, Term, rounded

MOST_PLACES = 12
IN_CODE = str.maketrans({"δ": "delta", "Δ": "step_", "λ": "lambda", "η": "eta", "α": "alpha", "∂": "d"})
# Applied in turn to a formula: single letters become italic, and indices are lowered or stacked.
TYPESETTING = [
    (r"(?<![A-Za-z&])([A-Za-z])(?![A-Za-z])", r"<i>\1</i>"),
    (r"\^(\(\d\))(?:_(<i>.</i>|[a-z\d]+))?", r'<span class="indices"><span>\1</span><span>\2&#8203;</span></span>'),
    (r"_(<i>.</i>|[a-z\d]+)", r"<sub>\1</sub>"),
    (r"</i>′", r"</i>&thinsp;′"),  # an italic f would cover its prime
]


class Line(NamedTuple):
    """One blank: the `symbol` beside it, the `term` that gives its answer, and its `name` in code."""

    symbol: str
    term: Term
    answer: Decimal
    name: str

    @property
    def working(self) -> str:
        """The term as the key prints it, with enough places to give the answer."""
        enough = (n for n in count(PLACES) if n == MOST_PLACES or rounded(self.term.value(n)) == self.answer)
        return self.term.text(next(enough))


class Row(NamedTuple):
    """The `lines` that stand side by side, after a `label`. A closed-book sheet leaves out a row that `is_hint`."""

    lines: list[Line]
    label: str
    is_hint: bool


class Part(NamedTuple):
    """A `heading`, the `formulas` that a closed-book sheet leaves out, and `rows`, which may be under `columns`."""

    heading: str
    formulas: list[str]
    columns: list[str]
    rows: list[Row]

    @property
    def lines(self) -> list[Line]:
        return [line for row in self.rows for line in row.lines]


@dataclass
class Page:
    """One student's question, as it is worked. If `rounds` is set, each line goes on from the printed answers above."""

    rounds: bool
    title: str = ""
    task: str = ""
    diagram: str = ""
    parts: list[Part] = field(default_factory=list)
    is_fair: bool = True
    zeros: int = 0  # how many answers are meant to be 0

    def part(self, heading: str, formulas: list[str], columns: list[str] | None = None) -> None:
        """Begins a part with this `heading`, these `formulas` and, if it is a table, these `columns`."""
        self.parts.append(Part(heading, formulas, columns or [], []))

    def row(self, terms: dict[str, Term] | None = None, label: str = "", is_hint: bool = False) -> list[Term]:
        """Begins a row, and gives the answers to its `terms`, which are keyed by symbol. See `Row` for the rest."""
        rows, terms = self.parts[-1].rows, terms or {}
        # Two single blanks share a row.
        if not (rows and len(rows[-1].lines) == len(terms) == 1 and rows[-1].is_hint == is_hint):
            rows.append(Row([], label, is_hint))
        return [self.line(symbol, term) for symbol, term in terms.items()]

    def line(self, symbol: str, term: Term) -> Term:
        """Adds a blank for `symbol` to the last row, and gives the answer to its `term`."""
        value, name = term.value(), re.sub(r"∂E/|[(^)]", "", symbol).translate(IN_CODE)
        name += "_2nd" * any(line.name == name for line in self.lines)
        self.parts[-1].rows[-1].lines.append(Line(symbol, term, rounded(value), name))
        return Number(rounded(value) if self.rounds else value, name)

    def require(self, terms: list[Term], least: float, most: float) -> None:
        """Marks the numbers as unfair unless the size of each of the `terms` is from `least` to `most`."""
        self.is_fair &= all(least <= abs(float(term.value())) <= most for term in terms)

    def allow(self, answer: Term, other_way: Term) -> None:
        """Marks the numbers as unfair unless the `answer` accepts a student who reaches it in this `other_way`."""
        self.is_fair &= abs(rounded(answer.value()) - rounded(other_way.value())) <= TOLERANCE

    @property
    def lines(self) -> list[Line]:
        """Every blank, in order."""
        return [line for part in self.parts for line in part.lines]


@lru_cache(maxsize=512)
def typeset(text: str) -> Markup:
    """The `text` as HTML, with what stands between dollar signs set as a formula."""

    def formula(found: re.Match[str]) -> str:
        source = found[1]
        for pattern, replacement in TYPESETTING:
            source = re.sub(pattern, replacement, source)
        return f'<span class="formula">{source}</span>'

    return Markup(re.sub(r"\$(.*?)\$", formula, html.escape(text, quote=False)))
