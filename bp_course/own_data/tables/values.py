"""From columns of text to numbers, dates and labels. What cannot be read becomes a gap, never 0."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_course.own_data.time import is_date, read_dates, times_in_full

from .notes import SHOWN
from .numerals import PLAIN_FORMS, assumed_mark, decimal_mark_shown, is_number, read_numbers

Kind = Literal["number", "date", "label"]

_NO_LABEL = re.compile(r"|n/a|nan|null|#.+[!?]|#n/a|[…?]+|\.+|缺失", re.IGNORECASE)
_DASH = re.compile(r"[-–—/]+")
# Among numbers, these too mark a gap. Among labels, 无 is the opposite of 有, and NA may be North America.
GAP = re.compile(rf"{_NO_LABEL.pattern}|{_DASH.pattern}|:|na|none|无|缺", re.IGNORECASE)
FEW_LEVELS = 8
_OPEN_LEVEL = re.compile(r"[>≥]=? ?\d+|\d+ ?(\+|(or )?more|.?及?以上)")  # the last of 0, 1, 2, 3+
_MARKED_NUMBER = re.compile(r"\D*(\d(?:[\d.,' ]*\d)?)\D*")
_NUMBER_WITH_UNIT = re.compile(r"[+-]?\d[\d.,]* ?[^\d月季时点]{1,6}")


def is_value(cell: str) -> bool:
    """Whether `cell` is a number or a date."""
    return is_number(cell) or is_date(cell)


def is_word(cell: str) -> bool:
    """Whether `cell` is neither a value nor a gap."""
    return not (GAP.fullmatch(cell) or is_value(cell))


def kind_of_text(column: pd.Series) -> Kind:
    """The kind of most of the cells in `column`."""
    cells = column.to_numpy()
    filled = [cell for cell in cells[:: len(cells) // 500 + 1] if not GAP.fullmatch(cell)]
    filled = filled or [cell for cell in cells if not GAP.fullmatch(cell)][:500]
    counts = Counter(filled).items()
    numbers = {cell: count for cell, count in counts if is_number(cell)}
    others = {cell: count for cell, count in counts if cell not in numbers}
    if len(numbers) < FEW_LEVELS and any(count > 1 and _OPEN_LEVEL.fullmatch(cell) for cell, count in others.items()):
        return "label"
    # One word among many different numbers marks a gap, in whatever language and however often.
    if 2 * sum(numbers.values()) >= len(filled) or (len(others) == 1 and len(numbers) >= FEW_LEVELS):
        return "number" if filled or not set(cells) & {"无", "None", "none"} else "label"
    return "date" if 2 * sum(count for cell, count in counts if is_date(cell)) >= len(filled) else "label"


def typed_columns(
    cells: pd.DataFrame, separator: str | None, decimal: str | None, day_first: bool | None, notes: list[str]
) -> pd.DataFrame:
    """Gives each column of `cells` the type of most of its cells. The index says where each row is in the file.

    `separator` is the file's, and `decimal` and `day_first` are those of `read_table`. `notes` gains the rest.
    """
    columns = {name: times_in_full(column, notes) for name, column in cells.items()}
    kinds = {name: kind_of_text(column) for name, column in columns.items()}
    marks = {name: decimal_mark_shown(column) for name, column in columns.items() if kinds[name] == "number"}
    shown = set(marks.values()) - {None}
    usual_mark = decimal or (shown.pop() if len(shown) == 1 else None)
    typed = {}
    remarks: list[str] = []
    for name, column in columns.items():
        if kinds[name] == "number":
            typed[name] = read_numbers(column, marks[name] or usual_mark or assumed_mark(column, separator), remarks)
        elif kinds[name] == "date":
            typed[name] = read_dates(column, day_first, notes)
        else:
            typed[name] = _labels(column, remarks)
    notes.extend(remarks[:SHOWN])
    if len(remarks) > SHOWN:
        notes.append(_("Further notes on how cells were read: {count:,}.").format(count=len(remarks) - SHOWN))
    return pd.DataFrame(typed)


def refuse_unread_numbers(cells: pd.Series, numbers: pd.Series) -> None:
    """Refuses any of `cells` that holds a number but is a gap in `numbers`: what stands round it may change it."""
    for place, cell in cells[numbers.isna().to_numpy()].drop_duplicates().items():
        found = _MARKED_NUMBER.fullmatch(cell)
        if not found or GAP.fullmatch(cell) or not is_number(found[1]) or _numbers_the_rows(cells):
            continue
        if is_number(cell):
            raise ValueError(
                _(
                    "The column {name!r} mixes decimal marks: {place} has {cell!r}, unlike the other rows. Write all "
                    "its cells in the same way."
                ).format(name=cells.name, place=place, cell=cell)
            )
        raise ValueError(
            _(
                "{cell!r} in {place} of {name!r} holds a number, but the rest of the cell may change its size or its "
                "sign. Write it as a plain number in the column's unit, or empty the cell."
            ).format(cell=cell, place=place, name=cells.name)
        )


def _numbers_the_rows(column: pd.Series) -> bool:
    """1, 2, 3a, 3b, 4 are no amounts."""
    numbers = column.str.extract(r"^(\d+)[a-z]?$")[0].astype(float)
    return bool(numbers.iloc[0] == 1 and numbers.diff().iloc[1:].isin([0, 1]).all())


def spelling_notes(name: object, labels: Iterable[str]) -> list[str]:
    """A note if two of the `labels` in the column called `name` differ only in letter case or the like."""
    spellings: dict[str, str] = {}
    for label in labels:
        twin = spellings.setdefault(label.translate(PLAIN_FORMS).casefold().strip().rstrip(".。"), label)
        if twin != label:
            return [
                _("{name!r} holds both {twin!r} and {label!r}. They count as different labels.").format(
                    name=name, twin=twin, label=label
                )
            ]
    return []


def _labels(column: pd.Series, notes: list[str]) -> pd.Series:
    found = [label for label in column.unique() if not _NO_LABEL.fullmatch(label)]
    others = [label for label in found if not _DASH.fullmatch(label)]
    if len(others) > 1 and "+" not in others:  # opposite a plus or a lone "yes", a dash means "no"
        found = others
    if (with_unit := column.str.fullmatch(_NUMBER_WITH_UNIT)).mean() > 0.5:
        notes.append(
            _(
                "{name!r} is read as labels. If {cell!r} is an amount, give the column one unit, and move that into "
                "its name."
            ).format(name=column.name, cell=column[with_unit].iloc[0])
        )
    notes.extend(spelling_notes(column.name, found))
    return column.where(column.isin(found), np.nan).infer_objects()
