"""What the OwnData form suggests for a table, and how it reads what the user types."""

import csv
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_course.own_data.cleaning.sources import read_rows
from bp_course.own_data.cleaning.table import Table
from bp_course.own_data.cleaning.timeline import is_one_series, unread_time_columns
from bp_course.own_data.engine.leaks import is_row_number, subject_column
from bp_course.own_data.models.inputs import MOST_LABELS
from bp_course.own_data.wording import quoted

HORIZON, INPUTS, CLASSES = "horizon", "inputs", "classes"
MOST_NUMBERED_CLASSES = 10


def targets_for(table: Table, job: str) -> list[Any]:
    """The columns of `table` that this `job` can predict."""
    measured = {
        name: values for name, values in table.frame.items() if values.count() and name not in table.time_columns
    }
    if job == CLASSES:
        return [name for name, values in measured.items() if _has_levels(values, MOST_LABELS)]
    return [
        name for name, values in measured.items() if values.dtype.kind in "iuf" and not is_row_number(values, False)
    ]


def inputs_for(table: Table, job: str, target: Any) -> list[Any]:
    """The well-filled columns that measure something, and do not name a row or a subject. Time is one if nothing is."""
    others = table.frame.drop(columns=[target, *table.time_columns], errors="ignore")
    subject = subject_column(others, [], None) if not table.timeline else None
    usable = [
        name
        for name, values in others.items()
        if 2 * values.count() > len(values)
        and name != subject
        and (values.dtype.kind != "O" or _has_levels(values, MOST_LABELS))
        and not is_row_number(values, others.shape[1] > 1)
    ]
    return [] if job == HORIZON else usable or table.time_columns


def first_choice(table: Table) -> tuple[str, Any]:
    """The likeliest job for `table`, and its target: the last column that can be one."""
    numbers, classes = targets_for(table, INPUTS), targets_for(table, CLASSES)
    target = next((name for name in reversed(table.frame.columns) if name in numbers or name in classes), None)
    is_series = is_one_series(table.times) if table.timeline else bool(unread_time_columns(table.frame))
    if is_series and numbers:
        target = numbers[-1]
        inputs = table.frame[inputs_for(table, INPUTS, target)].drop(columns=table.time_columns, errors="ignore")
        awaits = inputs.shape[1] and pd.isna(table.frame[target].iloc[-1]) and inputs.iloc[-1].notna().all()
        return INPUTS if awaits else HORIZON, target
    if target in classes and (target not in numbers or _has_levels(table.frame[target], MOST_NUMBERED_CLASSES, 4)):
        return CLASSES, target
    return INPUTS if inputs_for(table, INPUTS, target) else HORIZON, target


def typed_rows(text: str, table: Table, inputs: list[Any], target: Any) -> pd.DataFrame | None:
    """The rows in `text`, still as text. They hold the time and the `inputs`, or else whole rows of `table`."""
    if not text.strip():
        return None
    whole = [name for name in table.frame if name != target]
    layouts = [list(table.frame), whole, inputs, list(dict.fromkeys([*table.time_columns, *inputs]))]
    by_width = {len(names): names for names in layouts}
    if not (rows := _split(text, table, by_width, len(layouts[-1]) == 1)):
        problem = _("Give a value for each of {columns}. Put commas between values, and semicolons between rows.")
        raise ValueError(problem.format(columns=quoted(*layouts[-1])))
    names = by_width[len(rows[0])]
    rows = [row for row in rows if row != names]  # a header may be pasted too
    return pd.DataFrame(rows, range(1, len(rows) + 1), names, object).drop(columns=target, errors="ignore")


def without_rows(table: Table, text: str) -> Table:
    """`table` without the rows that `text` names by their time, or else by their first cell or their number."""
    left_out, times = np.zeros(len(table.frame), dtype=bool), table.time_columns
    for row in _split(text, table, [len(times) or 1], len(times) < 2) or [[text]] * bool(text.strip()):
        named = (table.frame.iloc[:, 0] == row[0]).to_numpy() | (table.frame.index.astype(str) == row[0])
        if table.timeline and len(row) == len(times):
            typed = read_rows(pd.DataFrame([row], columns=times), [], [table.columns[name] for name in times])
            named = table.times == table.timeline.read(typed)[0]
        if not named.any():
            raise ValueError(_("The table has no row {row} to leave out.").format(row=quoted(", ".join(row))))
        left_out |= named
    note = _("Left out by choice: {typed}.").format(typed=text)
    return replace(table.take(~left_out), notes=table.notes + [note] * bool(left_out.any()))


def _has_levels(values: pd.Series, most: int, rows_for_each: int = 2) -> bool:
    is_few = 1 < values.nunique() <= min(most, values.count() / rows_for_each)
    return is_few and (values.dtype.kind in "Ob" or (values.dtype.kind in "iuf" and not (values.dropna() % 1).any()))


def _split(text: str, table: Table, widths: Collection[int], is_one_column: bool) -> list[list[str]]:
    """The rows in `text`, if all have the same one of `widths`.

    Semicolons or line breaks end rows, and commas or tabs end cells. A comma with no space after it may be part of a
    number. If the rows are `is_one_column`, commas end rows too.
    """
    lines = [line for line in re.split("[;；\r\n]", text) if line.strip()]
    if "\t" in text:
        readings = [[[cell.strip() for cell in line.split("\t")] for line in lines]]
    else:
        lines = [re.sub("[，、]", ", ", line.strip()) for line in lines]
        digits = r"\d" if any(column.decimal == "," for column in table.columns.values()) else r"\d{3}\b"
        guarded = [re.sub(rf"(?<=\d),(?={digits})", "\ue000", line) for line in lines]
        readings = [
            [[cell.strip().replace("\ue000", ",") for cell in row] for row in csv.reader(each, skipinitialspace=True)]
            for each in (guarded, lines)
        ]
        if is_one_column:
            return [[cell] for row in readings[0] for cell in row if cell]
    return next((rows for rows in readings if rows and {*map(len, rows)} in [{width} for width in widths]), [])
