"""What a cell of text holds: a number, a date, a label or a gap."""

import re
from collections import Counter
from typing import Literal

import numpy as np
import pandas as pd

from bp_course.language import _

from .dates import is_date
from .numerals import PLAIN_FORMS, is_number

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


def kind_of_text(column: pd.Series) -> Literal["number", "date", "label"]:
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


def refuse_unread_numbers(cells: pd.Series, numbers: pd.Series) -> None:
    """Refuses any of `cells` that holds a number but is a gap in `numbers`: what stands round it may change it."""
    for place, cell in cells[numbers.isna().to_numpy()].drop_duplicates().items():
        found = _MARKED_NUMBER.fullmatch(cell)
        if not found or GAP.fullmatch(cell) or not is_number(found[1]) or _numbers_the_rows(cells):
            continue
        if is_number(cell):
            raise ValueError(
                _(
                    "The column '{name}' mixes decimal marks: {place} has '{cell}', unlike the other rows. Write all "
                    "its cells in the same way."
                ).format(name=cells.name, place=place, cell=cell)
            )
        raise ValueError(
            _(
                "'{cell}' in {place} of '{name}' holds a number, but the rest of the cell may change its size or its "
                "sign. Write it as a plain number in the column's unit, or empty the cell."
            ).format(cell=cell, place=place, name=cells.name)
        )


def _numbers_the_rows(column: pd.Series) -> bool:
    """1, 2, 3a, 3b, 4 are no amounts."""
    numbers = column.str.extract(r"^(\d+)[a-z]?$")[0].astype(float)
    return bool(numbers.iloc[0] == 1 and numbers.diff().iloc[1:].isin([0, 1]).all())


def read_labels(column: pd.Series, notes: list[str]) -> pd.Series:
    """The labels in a `column` of text, with NaN for its gaps. `notes` gains what may be a slip in writing them."""
    found = [label for label in column.unique() if not _NO_LABEL.fullmatch(label)]
    others = [label for label in found if not _DASH.fullmatch(label)]
    if len(others) > 1 and "+" not in others:  # opposite a plus or a lone "yes", a dash means "no"
        found = others
    if (with_unit := column.head(500).str.fullmatch(_NUMBER_WITH_UNIT)).mean() > 0.5:
        notes.append(
            _(
                "'{name}' is read as labels. If '{cell}' is an amount, give the column one unit, and move that into "
                "its name."
            ).format(name=column.name, cell=column.head(500)[with_unit].iloc[0])
        )
    spellings: dict[str, str] = {}
    for label in found[:500]:
        twin = spellings.setdefault(label.translate(PLAIN_FORMS).casefold().rstrip(".。"), label)
        if twin != label:
            note = _("'{name}' holds both '{twin}' and '{label}'. They count as different labels.")
            notes.append(note.format(name=column.name, twin=twin, label=label))
            break
    return column.where(column.isin(found), np.nan).infer_objects()
