"""How a table's columns become the numbers that a network takes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Literal

import numpy as np
import pandas as pd

from bp_course.language import _, ngettext
from bp_course.own_data.tables.notes import SHOWN, clauses, first_few
from bp_course.own_data.tables.numerals import decimal_mark_shown, read_numbers
from bp_course.own_data.tables.values import kind_of_text
from bp_course.own_data.time import DAY, DAY_ZERO, as_days
from bp_helpers import Array

MOST_LABELS = 50
LARGEST_NUMBER = 1e100  # its square must not overflow

Kind = Literal["number", "date", "duration", "label"]


def kind_of(values: pd.Series) -> Kind:
    """What most of the cells in `values` hold."""
    held = pd.api.types.infer_dtype(values)
    if held in ("datetime64", "datetime", "date", "period"):
        return "date"
    if held in ("timedelta64", "timedelta"):
        return "duration"
    if held == "categorical":  # even if the categories are numbers
        return "label"
    if values.dtype.kind in "biuf":
        return "number"
    if held != "string" and 2 * pd.to_numeric(values, errors="coerce").count() >= values.count():
        return "number"
    return kind_of_text(_as_text(values))


def read_as(kind: Kind, values: pd.Series) -> pd.Series:
    """`values` as this `kind`: floats, days since 1970, seconds, or text. A cell that is none of these becomes NaN."""
    if kind == "label":
        labels = values.astype(object).map(str, na_action="ignore")
        return labels.mask(_as_text(values) == "")
    if kind == "date":
        return as_days(values)
    if kind == "duration":  # a bare number is in seconds, as the model's own ranges are
        is_span = values.dtype.kind not in "iuf"
        return pd.to_timedelta(values, errors="coerce").dt.total_seconds() if is_span else values.astype(float)
    numbers = pd.to_numeric(values, errors="coerce").astype(float).where(values.notna())
    if values.dtype.kind == "O" and numbers.count() < values.count():  # such as 12% and 1,234.5
        text = as_cells(values)
        written = read_numbers(text, decimal_mark_shown(text) or ".", [])
        numbers = pd.Series(np.where(written.isna(), numbers, written), values.index, name=values.name)
    return numbers.where(numbers.abs() < LARGEST_NUMBER)


def as_cells(values: pd.Series) -> pd.Series:
    """`values` as a file would hold them: as text, under the names that messages give their rows."""
    name = _("row {label}")
    return _as_text(values).set_axis([name.format(label=label) for label in values.index])


def could_be_classes(values: pd.Series) -> bool:
    """Whether the numbers in `values` look like codes for classes: a few whole numbers, each used again and again."""
    distinct = values.dropna().unique()
    return 1 < len(distinct) <= min(10, values.count() / 4) and not (distinct % 1).any() and np.ptp(distinct) <= 10


def require_columns(table: pd.DataFrame, names: Sequence[Any], called: str) -> None:
    """Refuses `table`, which messages call `called`, unless it has each of `names` once."""
    present = Counter(table.columns)
    for name in names:
        if present[name] > 1:
            raise ValueError(_("`{called}` has more than one column called {name!r}.").format(called=called, name=name))
        if not present[name]:
            if close := get_close_matches(str(name), map(str, present), n=1):
                raise ValueError(
                    _("`{called}` has no column {name!r}. Did you mean {close!r}?").format(
                        called=called, name=name, close=close[0]
                    )
                )
            raise ValueError(
                _("`{called}` has no column {name!r}. It has {items}.").format(
                    called=called, name=name, items=first_few(map(repr, present), len(present))
                )
            )


def name_rows(labels: pd.Index) -> str:
    """Names the first few rows of a DataFrame that have these `labels`."""
    return ngettext("row {labels}", "rows {labels}", len(labels)).format(labels=first_few(labels, len(labels)))


def name_cells(marked: pd.DataFrame) -> str:
    """Names the first few cells that are True in `marked`, by their column and the labels of their rows."""
    names = marked.columns[marked.any()]
    parts = []
    for name in names[:SHOWN]:
        parts.append(_("{name!r} in {rows}").format(name=name, rows=name_rows(marked.index[marked[name]])))
    return clauses(parts + [_("{count:,} more columns").format(count=len(names) - SHOWN)] * (len(names) > SHOWN))


@dataclass(frozen=True)
class Input:
    """One input column: its `name`, its `kind`, the values `seen` in training, and the `codes` that marked its gaps."""

    name: Any
    kind: Kind
    seen: list[Any]  # every label, or else the lowest and the highest value
    codes: list[float] = field(default_factory=list)

    @classmethod
    def fit(cls, kind: Kind, values: pd.Series, codes: Sequence[float] = ()) -> "Input":
        """The input whose training `values`, already read as this `kind`, had gaps marked by `codes`."""
        if kind != "label":
            return cls(values.name, kind, [float(values.min()), float(values.max())], list(codes))
        labels = sorted(values.unique())
        if len(labels) > MOST_LABELS or len(labels) == len(values):
            raise ValueError(
                _(
                    "{name!r} holds {labels} different texts in {rows} rows, such as {label!r}. A text input needs "
                    "labels that repeat, {most} at most. Leave it out, or turn it into numbers."
                ).format(name=values.name, labels=len(labels), rows=len(values), label=labels[0], most=MOST_LABELS)
            )
        return cls(values.name, kind, labels)

    @property
    def width(self) -> int:
        """How many of a network's inputs it takes."""
        return len(self.seen) if self.kind == "label" else 1

    def read(self, values: pd.Series) -> pd.Series:
        """New `values`, read as those in training were."""
        read = read_as(self.kind, values)
        return read.mask(read.isin(self.codes)) if self.codes else read

    def encode(self, values: pd.Series) -> Array:
        """`values` as a column of numbers, or a 0/1 column for each label. An unknown label gives NaN in all."""
        if self.kind != "label":
            return values.to_numpy(dtype=float)[:, None]
        codes = pd.Index(self.seen).get_indexer(pd.Index(values))[:, None]
        return np.where(codes < 0, np.nan, codes == np.arange(len(self.seen)))

    def beyond(self, values: pd.Series) -> Array:
        """How far each of `values` lies outside training, in widths of its range. With no width, that is infinite."""
        if self.kind == "label":
            return np.where(values.isin(self.seen), 0, np.inf)
        lowest, highest = self.seen
        numbers = values.to_numpy(dtype=float)
        excess = np.abs(numbers - numbers.clip(lowest, highest))
        return excess / (highest - lowest) if highest > lowest else np.where(excess > 0, np.inf, 0)

    def describe_seen(self) -> str:
        """The labels or the range that training saw, for a message."""
        if self.kind == "label":
            return first_few(map(repr, self.seen), len(self.seen))
        low, high = (f"{DAY_ZERO + end * DAY:%Y-%m-%d}" if self.kind == "date" else f"{end:.6g}" for end in self.seen)
        return _("{low} to {high}").format(low=low, high=high)


def encode(inputs: Sequence[Input], rows: pd.DataFrame) -> Array:
    """The numbers for `rows`, which have been read as `inputs` read them."""
    return np.hstack([np.empty((len(rows), 0)), *(column.encode(rows[column.name]) for column in inputs)])


def places_of(inputs: Sequence[Input], start: int = 0) -> dict[Any, slice]:
    """Which of the encoded columns, counted from `start`, belong to each of `inputs`."""
    ends = start + np.cumsum([column.width for column in inputs], dtype=int)
    return {column.name: slice(end - column.width, end) for column, end in zip(inputs, ends, strict=True)}


def _as_text(values: pd.Series) -> pd.Series:
    return values.astype(object).where(values.notna(), "").map(lambda cell: str(cell).strip()).astype(object)
