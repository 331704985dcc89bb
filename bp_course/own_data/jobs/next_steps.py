"""The next steps of a series, from its own past and from any inputs whose future is known."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import N_, _
from bp_course.own_data.cleaning.sources import as_rows, name_cells, read_rows
from bp_course.own_data.cleaning.table import Table
from bp_course.own_data.cleaning.timeline import Timeline, unread_time_columns
from bp_course.own_data.engine.design import describe_backtest
from bp_course.own_data.engine.samples import FEWEST_ROWS, Request, calendar_of, fit_inputs
from bp_course.own_data.models.fitted import HorizonModel
from bp_course.own_data.models.inputs import Calendar, Input, as_numbers, encode
from bp_course.own_data.models.plain import filled, find_seasons
from bp_course.own_data.results.result import Forecast
from bp_course.own_data.wording import Question, first_few
from bp_course.progress import progress_bar
from bp_helpers import Array

from .series import REFITS, Series

LONGEST_HORIZON, MOST_STEPS, MOST_INPUTS = 1000, 2000, 200


def forecast_next_steps(table: Table, request: Request, horizon: int) -> Forecast:
    """`forecast` with a `horizon`, for a prepared `table`."""
    if horizon > LONGEST_HORIZON:
        text = _("The horizon is limited to {most:,} steps; got {horizon:,}.")
        raise ValueError(text.format(most=LONGEST_HORIZON, horizon=horizon))
    table, targets = _one_row_for_each_time(table, request), request.targets
    for name in targets:
        if (count := table.frame[name].count()) < FEWEST_ROWS:
            text = _("A horizon needs {fewest} values of '{name}', and the table has {count}.")
            raise ValueError(text.format(fewest=FEWEST_ROWS, name=name, count=count))
    with_target = table.take(table.frame[targets].notna().any(axis=1).to_numpy())
    calendar, past = calendar_of(with_target, with_target.times[-1]), table.take(table.times <= with_target.times[-1])
    inputs, future = _future_inputs(table, past, request, calendar, horizon)
    places = calendar.spacing.steps(past.times) - np.floor(calendar.spacing.steps(past.times[-1:]))  # the last is 0
    X, future_X = encode(inputs, past.frame), encode(inputs, future)
    usual = np.nanmean(X, axis=0)
    X = np.vstack([X, np.where(np.isnan(future_X), usual, future_X)])

    evidence, margins = [], []
    with progress_bar((REFITS + 1) * len(targets), _("Forecast")) as advance:
        for name in targets:
            series, rows = _on_a_grid(past.frame[name], places, X, calendar, request)
            found, margin = series.learn(name, inputs, advance)
            training, held_back = (part._replace(rows=rows[part.rows]) for part in (found.training, found.held_back))
            evidence.append(replace(found, training=training, held_back=held_back))
            margins.append(margin[-horizon:])
    continuations, features = (
        [each.final.model[0] for each in evidence],
        [each.final.model[1][-horizon:] for each in evidence],
    )
    floors = [0.0 if each.task.t.min() >= 0 and not request.allow_negative else None for each in evidence]
    model = HorizonModel(inputs, targets, continuations, features, floors, usual, calendar)
    paths = [each.each(rows) for each, rows in zip(continuations, features, strict=True)]
    means, spreads = (np.array([statistic(each, axis=0) for each in paths]) for statistic in (np.mean, np.std))
    if (tested := evidence[0].held_back.steps.max()) < horizon:
        note = _("The series is too short to test more than {tested:.0f} steps ahead, so trust the later steps less.")
        request.notes.append(note.format(tested=tested))
    models = _(
        "The plain model is a weighted mean of simple methods for the level and the trend, such as exponential "
        "smoothing, the Theta method and a damped trend. Each is weighted by its recent errors. The other "
        "candidates add networks that learn its residuals from the latest five values and the step ahead."
    )
    baselines = _("The baseline 'naive' is the last value, and 'linear regression' is a straight line in time.")
    season = _(
        "A season was found in the whole series by an F test, and each fit measured it from its own rows. With a "
        "season, 'naive' is the last value of the same season."
    )
    band = _("The 90% band comes from the backtest's errors at each step ahead.")
    method = [
        describe_backtest(tested),
        models,
        baselines,
        *[season] * any(len(each.task.baselines) > 2 for each in evidence),
        band,
    ]
    shown = pd.concat([model.future(), future.set_axis(model.future().index)], axis=1)
    return Forecast(model, shown, evidence, past, method, request.notes, means, np.array(margins), spreads)


def _one_row_for_each_time(table: Table, request: Request) -> Table:
    """The rows of `table` that have a time, oldest first. A row that is there twice counts once."""
    if table.timeline is None:
        if not request.series and (unread := unread_time_columns(table.frame.drop(columns=request.targets))):
            reason = _(
                "'{name}' seems to give the time, but it cannot be read as one time for each row, so the order of the "
                "rows is unknown. Write the times as 2024, 2024-01, 2024Q1 or 2024-01-31, and keep one series."
            )
            raise Question(reason.format(name=unread[0]), {_("The oldest row is first"): {"series": True}})
        request.notes.append(_("Found no column of time, so the rows are steps 1, 2, 3 and so on, oldest first."))
        return replace(table, timeline=Timeline({"count": N_("step")}), times=np.arange(1.0, len(table.frame) + 1))
    values = table.frame[request.inputs + request.targets].set_axis(table.times).reset_index(allow_duplicates=True)
    if (unused := values.duplicated().to_numpy() | np.isnan(table.times)).any():
        note = _("Left out rows that have no time, or repeat an earlier row: {items}.")
        request.notes.append(note.format(items=first_few(table.places[unused], unused.sum())))
    distinct, counts = np.unique(table.times[~unused], return_counts=True)
    if (counts > 1).any():
        text = _(
            "A horizon needs one row for each time, but {time} has {count} rows that differ. If the table holds "
            "several series, such as regions, keep the rows of one."
        )
        raise ValueError(text.format(time=table.timeline.describe(distinct[counts.argmax()]), count=counts.max()))
    return table.take(np.flatnonzero(~unused)[np.argsort(table.times[~unused])])


def _future_inputs(
    table: Table, past: Table, request: Request, calendar: Calendar, horizon: int
) -> tuple[list[Input], pd.DataFrame]:
    """The inputs, and a row of them for each step ahead, from the request or from the end of the `table`."""
    names: list[Any] = [name for name in request.inputs if name not in table.time_columns]
    rows = table.frame[names][np.isin(calendar.ahead(table.times), np.arange(1, horizon + 1))].dropna()
    if request.new is not None and not names:
        raise ValueError(_("With a horizon, `new` gives the future values of the inputs, but no input is chosen."))
    if request.new is None and (len(rows) < horizon or not names):
        note = _("The inputs are not given for all {horizon} steps ahead, so they are not used.")
        request.notes.extend([note.format(horizon=horizon)] * bool(names))
        return [], pd.DataFrame(index=range(horizon))
    inputs = fit_inputs(past, names, MOST_INPUTS)
    if request.new is not None:
        rows = read_rows(as_rows(request.new, names), inputs)
        if sorted(steps := calendar.steps_within(rows, horizon)) != list(range(horizon)):
            text = _("Give one row of inputs for each of the {horizon} steps ahead; got {count}.")
            raise ValueError(text.format(horizon=horizon, count=len(rows)))
        rows = rows.iloc[np.argsort(steps)]
    if gaps := name_cells({name: past.frame[name].isna() for name in names}, past.places):
        request.notes.append(_("Filled in from the rows on each side: {cells}.").format(cells=gaps))
    return inputs, rows[names]


def _on_a_grid(
    values: pd.Series, places: Array, X: Array, calendar: Calendar, request: Request
) -> tuple[Series, np.ndarray]:
    """`values`, which lie at these `places`, at even steps; and the position among them of each real step.

    `X` holds the inputs at the same places, and then at each step ahead.
    """
    rows, name, horizon = np.flatnonzero(values.notna()), values.name, len(X) - len(places)
    at, last = places[rows], int(np.floor(places[rows[-1]]))  # one target may end before another
    grid = np.arange(max(int(np.ceil(at[0])), last + 1 - MOST_STEPS), last + 1)
    nearest = np.round(np.interp(grid, at, np.arange(len(at)))).astype(int)
    real = np.abs(at[nearest] - grid) < 0.5
    if real.sum() < max(FEWEST_ROWS, len(grid) / 5) or np.sum(real[1:] & real[:-1]) < 3 or -last > MOST_STEPS / 2:
        text = _("The times of '{name}' are too uneven to continue: {count} of {steps} steps have a value.")
        raise ValueError(text.format(name=name, count=real.sum(), steps=len(grid)))
    if len(grid) == MOST_STEPS:
        request.notes.append(_("'{name}': only the latest {most:,} steps are used.").format(name=name, most=MOST_STEPS))
    if (at % 1).any():
        note = _("'{name}': the times are not evenly spaced, so the values were moved to even steps by interpolation.")
        request.notes.append(note.format(name=name))
    elif not real.all():
        gaps = calendar.spacing.times(calendar.spacing.steps(np.array([calendar.last])) + grid[~real])
        note = _("'{name}' has no value at these times, which were filled in and are not tested: {items}.")
        request.notes.append(note.format(name=name, items=first_few(map(calendar.timeline.describe, gaps), len(gaps))))
    lengths, steps = calendar.spacing.seasons, np.arange(grid[0], horizon + 1)
    y = filled(np.interp(grid, at, as_numbers(values)[rows]), real, min(lengths, default=1))
    places = np.append(places, np.arange(1, horizon + 1))
    columns = [np.interp(steps, places[~np.isnan(column)], column[~np.isnan(column)]) for column in X.T]
    series = Series(y, np.flatnonzero(real), np.reshape(columns, (-1, len(steps))).T, horizon - last, request, {})
    rest = series.without_inputs(len(y), min(lengths, default=1))[1]
    return replace(series, seasons=find_seasons(rest, lengths, calendar.timeline.possible_seasons)), rows[nearest[real]]
