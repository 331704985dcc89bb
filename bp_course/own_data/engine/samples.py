"""Picks out of a table the rows to learn from, and the rows to predict."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _, sentences
from bp_course.own_data.cleaning.sources import as_rows, name_cells, read_rows
from bp_course.own_data.cleaning.spacing import Spacing
from bp_course.own_data.cleaning.table import Table
from bp_course.own_data.models.inputs import Calendar, Input, encode
from bp_course.own_data.reading.limits import MAX_CELLS
from bp_course.own_data.wording import first_few, quoted
from bp_helpers import Array

from .leaks import is_row_number

FEWEST_ROWS = 5
MOST_INPUTS = 5000  # a text input counts once for each of its labels


@dataclass(frozen=True, eq=False)
class Request:
    """The arguments of `forecast` or `classify`, and the `notes` that the work adds to."""

    inputs: list[Any]
    targets: list[Any]
    new: Any
    hidden: int | None
    series: bool | None
    group: Any
    seed: int
    allow_negative: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Samples:
    """The complete rows of a `table`, oldest first if it has a `calendar`, with their `inputs` encoded as `X`."""

    table: Table
    calendar: Calendar | None
    inputs: list[Input]
    X: Array
    new: pd.DataFrame  # the rows to predict
    new_times: Array

    @cached_property
    def steps(self) -> Array:
        """Each row's place in time, in steps. The last row's is 0."""
        return self.calendar.ahead(self.table.times) if self.calendar else np.arange(1.0 - len(self.X), 1)

    @property
    def ahead(self) -> Array:
        """The same for the rows to predict. NaN for one with no time."""
        return self.calendar.ahead(self.new_times) if self.calendar else self.new_times

    @property
    def shown(self) -> pd.DataFrame:
        """The columns of the rows to predict that a result shows: their names, their time and their inputs."""
        first = [name for name in self.table.frame.columns[:2] if _names_the_rows(self.table.frame[name])]
        names = dict.fromkeys([*first[:1], *self.table.time_columns, *(column.name for column in self.inputs)])
        return self.new[[name for name in names if name in self.new]]


def select_samples(table: Table, request: Request, is_classes: bool) -> Samples:
    """The rows of `table` that have all the inputs and targets of the `request`, whose notes name the others."""
    frame, timeline, notes = table.frame, table.timeline if request.series is not False else None, request.notes
    inputs = _without_row_numbers(table, request, is_classes)
    gaps = {name: frame[name].isna().to_numpy() for name in inputs + request.targets}
    lacks_input, lacks_target = (np.any([gaps[name] for name in part], axis=0) for part in (inputs, request.targets))
    if (unused := lacks_input | (lacks_target & (request.new is not None))).any():
        cells = name_cells({name: marked & unused for name, marked in gaps.items()}, table.places)
        notes.append(_("Left out for a missing or unreadable value: {cells}.").format(cells=cells))
    complete = ~lacks_input & ~lacks_target
    if timeline and (untimed := complete & np.isnan(table.times)).any():
        places = first_few(table.places[untimed], untimed.sum())
        notes.append(_("Left out, because the other rows have a time and these have none: {rows}.").format(rows=places))
        complete &= ~untimed
    if complete.sum() < FEWEST_ROWS:
        problem = _("Learning needs {fewest} complete rows, and has {count}.")
        raise ValueError(sentences(problem.format(fewest=FEWEST_ROWS, count=complete.sum()), *notes))

    rows = np.flatnonzero(complete)
    known = table.take(rows[np.argsort(table.times[rows], kind="stable")] if timeline else rows)
    columns, calendar = (
        fit_inputs(known, inputs, MOST_INPUTS),
        calendar_of(table, known.times[-1]) if timeline else None,
    )
    if request.new is None:
        awaiting = table.take(lacks_target & ~lacks_input)
        new, times = read_rows(awaiting.frame, columns), awaiting.times
    else:
        new = read_rows(as_rows(request.new, request.inputs), columns, calendar.columns if calendar else [])
        times = calendar.times(new) if calendar else np.full(len(new), np.nan)
    if calendar and request.new is None and not np.isnan(times).any() and np.isnan(calendar.times(new)).any():
        new[calendar.timeline.columns] = calendar.timeline.write(times).set_axis(new.index)  # a year was written once
    return Samples(known, calendar, columns, encode(columns, known.frame), new, times if calendar else np.nan * times)


def fit_inputs(table: Table, names: list[Any], most: int) -> list[Input]:
    """The inputs with these `names`, with the ranges and the labels that they have in `table`."""
    columns = [Input.fit(table.columns[name], table.frame[name]) for name in names]
    width, rows = sum(column.width for column in columns), len(table.frame)
    if width > most or width * rows > MAX_CELLS:
        raise ValueError(
            _(
                "{width} inputs (a text column counts once for each label) in {rows:,} rows are beyond the limit of "
                "{most:,} inputs and {max_cells:,} cells."
            ).format(width=width, rows=rows, most=most, max_cells=MAX_CELLS)
        )
    return columns


def calendar_of(table: Table, last: float) -> Calendar:
    """The calendar of a dated `table`, of which the rows up to the time `last` are known."""
    times = np.unique(table.times[~np.isnan(table.times)])
    assert table.timeline
    columns = [table.columns[name] for name in table.timeline.columns if name in table.columns]
    return Calendar(table.timeline, Spacing.of(times, table.timeline.is_dated), float(last), columns)


def _without_row_numbers(table: Table, request: Request, is_classes: bool) -> list[Any]:
    """A table that is sorted by its target would give that away through its row numbers."""
    counting = [
        name for name in request.inputs if name not in table.time_columns and is_row_number(table.frame[name], True)
    ]
    # An amount may also count up by one, as x does in a table of a function.
    numbers = [name for name in counting if is_row_number(table.frame[name], is_classes)]
    numbers = numbers if len(numbers) < len(request.inputs) else []
    if numbers:
        request.notes.append(
            _("Not used as an input, because it numbers the rows: {names}.").format(names=quoted(*numbers))
        )
    if kept := [name for name in counting if name not in numbers]:
        note = _("The input {names} counts up row by row. If it only numbers the rows, leave it out.")
        request.notes.append(note.format(names=quoted(*kept)))
    return [name for name in request.inputs if name not in numbers]


def _names_the_rows(values: pd.Series) -> bool:
    return is_row_number(values, False) or (values.dtype.kind == "O" and 2 * values.nunique() > len(values))
