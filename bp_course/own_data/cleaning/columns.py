"""How each column is read. That is decided once, from the table, and every later row is read in the same way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Literal

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_course.own_data.reading.cells import cell_text
from bp_course.own_data.wording import quoted

from .dates import has_day_first, read_dates, times_in_full
from .numerals import SHARES, assumed_mark, decimal_mark_shown, read_numbers, sign_of
from .time_names import named
from .values import kind_of_text, read_labels

Kind = Literal["number", "date", "duration", "label"]
LARGEST_NUMBER = 1e100  # its square must not overflow
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["boolean", "integer", "floating", "mixed-integer-float", "decimal", "empty"], "number"),
    **dict.fromkeys(["datetime64", "datetime", "date", "period"], "date"),
    **dict.fromkeys(["timedelta64", "timedelta"], "duration"),
    "categorical": "label",  # even if the categories are numbers
}


@dataclass(frozen=True)
class Column:
    """A column's `kind`, the `codes` that mark its gaps, and how its text writes numbers and dates."""

    name: Any
    kind: Kind
    codes: list[float] = field(default_factory=list)
    decimal: str = "."
    share: str | None = None  # % or ‰ if its numbers have that sign, and None if the table had no text to show
    day_first: bool | None = None

    def read(self, values: pd.Series) -> pd.Series:
        """Later `values` of this column, typed as the table's were. A cell that cannot be read is a gap."""
        if self.kind == "label":
            return values.astype(object).map(str, na_action="ignore").mask(as_text(values) == "")
        if self.kind == "duration":  # a bare number is in seconds, as the model's own ranges are
            return pd.to_timedelta(values, unit="s" if values.dtype.kind in "iuf" else None, errors="coerce")
        if stored_kind(values) == self.kind:
            read = as_stored(values, self.kind)
        elif self.kind == "date":
            cells = as_text(values).str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
            read = read_dates(times_in_full(cells, [], is_time=True), self.day_first, [])
        else:
            read = self._read_numbers(as_text(values))
        return read.mask(read.isin(self.codes)) if self.codes else read

    def _read_numbers(self, cells: pd.Series) -> pd.Series:
        signs = {sign if (sign := sign_of(cell)) in SHARES else "" for cell in cells if cell.strip("0")}
        if self.share is not None and signs - {self.share}:
            text = _("Write '{name}' as the table does, such as {example}.")
            raise ValueError(text.format(name=self.name, example=f"12{self.decimal}5{self.share}"))
        if cells.str.fullmatch(r"\d{4}[-/]\d+").all():  # a school year
            cells = times_in_full(cells, [], is_time=True)
        return read_numbers(cells, decimal_mark_shown(cells) or self.decimal, [])


def stored_kind(values: pd.Series) -> Kind | None:
    """The kind of `values` if pandas stores them as that. None for text, and for a mixture."""
    return _KINDS.get(pd.api.types.infer_dtype(values))


def as_stored(values: pd.Series, kind: Kind) -> pd.Series:
    """`values`, which have this stored `kind`, in pandas' own type for it."""
    if kind == "date":
        return values.dt.start_time if isinstance(values.dtype, pd.PeriodDtype) else pd.to_datetime(values)
    if kind == "duration":
        return pd.to_timedelta(values)
    if kind == "label" or (values.dtype.kind in "biu" and not values.hasnans):
        return values
    numbers = pd.Series(values.to_numpy(dtype=float, na_value=np.nan), values.index, name=values.name)
    return numbers.where(numbers.abs() < LARGEST_NUMBER)


def as_text(values: pd.Series) -> pd.Series:
    """`values` as the cells of a file would hold them."""
    return values.astype(object).where(values.notna(), "").map(cell_text).astype(object)


def is_text(values: pd.Series) -> bool:
    """Whether `values` have still to be read: they are text, or dates in digits, such as 202401 under "month"."""
    if values.dtype.kind in "iuf" and named(str(values.name)).unit in ("date", "month", "time", "day", "quarter"):
        return bool(values.count() and values.median() > 1900)
    return stored_kind(values) is None


def usual_decimal_mark(text: pd.DataFrame) -> str | None:
    """The decimal mark that the columns of `text` prove, if they agree."""
    shown = {decimal_mark_shown(cells) for _name, cells in text.items() if kind_of_text(cells) == "number"} - {None}
    return shown.pop() if len(shown) == 1 else None


def decide(
    cells: pd.Series, decimal: str | None, separator: str | None, day_first: bool | None, notes: list[str]
) -> tuple[Column, pd.Series]:
    """Decides how a column of text `cells` is written, and reads it. `notes` gains an example of any odd spelling.

    `decimal` and `day_first` settle what the cells do not show, and `separator` is that of their file.
    """
    cells = times_in_full(cells, notes)
    kind = kind_of_text(cells)
    if kind == "label":
        return Column(cells.name, kind), read_labels(cells, notes)
    if kind == "date":
        dates = read_dates(cells, day_first, notes)
        return Column(cells.name, kind, day_first=has_day_first(cells.head(200), dates.head(200))), dates
    mark = decimal_mark_shown(cells) or decimal or assumed_mark(cells, separator)
    sign = sign_of("".join(cells.head(200)))
    numbers = read_numbers(cells, mark, notes)
    column = Column(cells.name, kind, decimal=mark, share=sign if sign in SHARES else "")
    return column, numbers.where(numbers.abs() < LARGEST_NUMBER)


def require_columns(table: pd.DataFrame, names: Sequence[Any], called: str) -> None:
    """Refuses `table`, which messages call `called`, unless it has each of `names` once."""
    present = Counter(table.columns)
    for name in names:
        if present[name] > 1:
            raise ValueError(_("`{called}` has more than one column called '{name}'.").format(called=called, name=name))
        if not present[name]:
            text = _("`{called}` has no column '{name}'. It has {items}.")
            if close := get_close_matches(str(name), map(str, present), n=1):
                text = _("`{called}` has no column '{name}'. Did you mean {items}?")
            raise ValueError(text.format(called=called, name=name, items=quoted(*(close or present))))
