"""A forecast of the next steps of a series, from its own past and from any other inputs."""

from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import N_, _, listed, sentences
from bp_course.own_data.learning.columns import encode, name_cells, places_of
from bp_course.own_data.learning.evidence import Evidence, Outlook, Role, Scored
from bp_course.own_data.learning.model import Reader
from bp_course.own_data.learning.networks import layers_of, weights_in
from bp_course.own_data.learning.samples import FEWEST_ROWS, Cleaned, fit_inputs
from bp_course.own_data.tables.notes import first_few
from bp_course.own_data.time import Spacing, Timeline
from bp_course.progress import progress_bar
from bp_helpers import Array

from .horizon_model import HorizonModel
from .model import Clock
from .result import LABELS, Forecast, plain_model_notes
from .rolling import REFITS, Continued, continue_series
from .stages import Series

LONGEST_HORIZON, MOST_STEPS, MOST_INPUTS = 1000, 2000, 200
OWN_PAST, STEP = N_("(its own past)"), N_("step")

METHOD = [
    N_("The season, if there is one, was measured by classical decomposition and taken out."),
    N_(
        "The plain model is a weighted mean of simple methods for the level and the trend: exponential smoothing, the "
        "Theta method, a damped trend, drift, a straight line and autoregression. Each is weighted by its recent "
        "errors."
    ),
    N_(
        "Networks with one hidden layer of tanh units and a linear output were trained on the plain model's residuals "
        "by backpropagation, with the Rprop update rule and an L2 penalty. They see the latest values and the step "
        "ahead."
    ),
    N_(
        "The backtest forecast from each origin in the later two thirds of the series, with parameters that were "
        "fitted to earlier values only. It decided whether the networks are used, and how much of the naive forecast "
        "is mixed in."
    ),
    N_("The band comes from the backtest's errors at each step ahead, and should hold nine true values in ten."),
]


def forecast_from_the_past(
    cleaned: Cleaned,
    inputs: list[Any],
    targets: list[Any],
    new: Any,
    notes: list[str],
    *,
    horizon: int,
    hidden: int | None,
    seed: int,
) -> Forecast:
    """`forecast` with a horizon, for a `cleaned` table. It adds to `notes`; the other arguments are the same."""
    if horizon > LONGEST_HORIZON:
        raise ValueError(
            _("The horizon is limited to {most:,} steps; got {horizon:,}.").format(
                most=LONGEST_HORIZON, horizon=horizon
            )
        )
    timeline, times = cleaned.timeline or Timeline({"count": STEP}), cleaned.times
    if cleaned.timeline is None:
        notes.append(_("Found no column of time, so the rows are taken as steps 1, 2, 3 and so on, oldest first."))
        times = np.arange(1.0, len(times) + 1)
    inputs = [name for name in inputs if name not in timeline.columns]
    kept = _once_each(cleaned.values[[*inputs, *targets]], times, timeline, notes)
    values, times = cleaned.values.iloc[kept], times[kept]
    for name in targets:
        if values[name].count() < FEWEST_ROWS:
            raise ValueError(
                _("A horizon needs {fewest} values of {name!r}, and the table has {count}.").format(
                    fewest=FEWEST_ROWS, name=name, count=values[name].count()
                )
            )
    has_target = values[targets].notna().any(axis=1).to_numpy()
    clock = Clock(timeline, Spacing.of(times[has_target], timeline.is_dated), float(times[has_target][-1]))
    end = np.floor(clock.spacing.steps(times[has_target][-1:])[0])
    places = clock.spacing.steps(times) - end  # 0 is the last known step
    past = places < 1

    if empty := [name for name in inputs if not values.loc[past, name].count()]:
        raise ValueError(_("The input {name!r} has no values beside those of the targets.").format(name=empty[0]))
    columns = fit_inputs(cleaned, inputs, values[past])
    if sum(column.width for column in columns) > MOST_INPUTS:
        raise ValueError(
            _("With a horizon the limit is {most} inputs. A text column counts once for each label.").format(
                most=MOST_INPUTS
            )
        )
    known_X = encode(columns, values[past])
    if inputs and values.loc[past, inputs].isna().any(axis=None):
        notes.append(
            _("Filled in from the rows on each side: {cells}.").format(
                cells=name_cells(values.loc[past, inputs].isna())
            )
        )
    usual = np.nanmean(known_X, axis=0) if inputs else np.empty(0)
    future = _future_inputs(Reader(columns), cleaned.table.iloc[kept], places, new, clock, horizon, notes)
    future_X = np.empty((0, len(usual))) if future is None else Reader(columns).encoded(future)
    future_X = np.where(np.isnan(future_X), usual, future_X)

    continued, evidence, outlooks = [], [], []
    known_times, future_times = clock.shown(times[past]), clock.shown(clock.spacing.after(clock.last, horizon))
    if cleaned.timeline is None:
        known_times.name = _(STEP)
    with progress_bar(REFITS * len(targets), _("Forecast")) as advance:
        for name in targets:
            series, rows = _on_a_grid(values.loc[past, name], places[past], known_X, future_X, clock, horizon, notes)
            found = continue_series(series, hidden, seed, advance)
            found = found._replace(features=found.features[-horizon:], margins=found.margins[-horizon:])
            continued.append(found)
            width = found.features.shape[1] - len(usual)
            evidence.append(_evidence(name, found, rows, {OWN_PAST: slice(width), **places_of(columns, width)}))
            middle = found.continuation.predict(found.features)
            low = middle - found.margins if found.continuation.floor is None else np.maximum(middle - found.margins, 0)
            known = values.loc[past, name].to_numpy(dtype=float, copy=True)
            outlooks.append(Outlook(known_times, known, future_times, middle, low, middle + found.margins, True))
            notes.append(_choice_note(evidence[-1], found, series, hidden))
            notes.extend(plain_model_notes(evidence[-1]) if hidden else [])

    given = [] if future is None else columns
    model = HorizonModel(
        given,
        targets,
        [each.continuation for each in continued],
        [each.features for each in continued],
        usual[: len(usual) * bool(given)],
        clock,
    )
    shown = model.future()
    if future is not None:
        shown[inputs] = future[inputs].set_axis(shown.index)
        notes.extend(model.range_notes(shown))
    spreads = [each.continuation.each(each.features).std(axis=0) for each in continued]
    samples = timeline.write(times[past]).set_axis(values.index[past])
    added = [OWN_PAST] if cleaned.timeline else [OWN_PAST, STEP]
    return Forecast(
        model,
        shown,
        notes,
        evidence,
        samples,
        METHOD,
        cleaned.table_notes,
        outlooks,
        spreads,
        known_times,
        added_names=added,
    )


def _once_each(values: pd.DataFrame, times: Array, timeline: Timeline, notes: list[str]) -> np.ndarray:
    """The positions of the rows that have a time. A row that is there twice counts once."""
    timed = np.flatnonzero(~np.isnan(times))
    is_copy = (
        values.iloc[timed].set_axis(range(values.shape[1]), axis=1).assign(time=times[timed]).duplicated().to_numpy()
    )
    if is_copy.any():
        notes.append(
            _("Left out rows that repeat an earlier row: {items}.").format(
                items=first_few(values.index[timed[is_copy]], is_copy.sum())
            )
        )
    timed = timed[~is_copy]
    distinct, counts = np.unique(times[timed], return_counts=True)
    if (counts > 1).any():
        raise ValueError(
            _(
                "A horizon needs one row for each time, but {time} has {count} rows that differ. If the table holds "
                "several series, such as regions, keep the rows of one."
            ).format(time=timeline.describe(distinct[counts.argmax()]), count=counts.max())
        )
    return timed


def _future_inputs(
    reader: Reader, table: pd.DataFrame, places: Array, new: Any, clock: Clock, horizon: int, notes: list[str]
) -> pd.DataFrame | None:
    """A row of inputs for each step ahead, from `new` or from the end of the table. None if they are not all known."""
    names = [column.name for column in reader.inputs]
    if not names:
        if new is not None:
            raise ValueError(_("With a horizon, `new` gives the future values of the inputs, but no input is chosen."))
        return None
    if new is not None:
        rows = reader.as_rows(new)
        steps = clock.steps_of(rows, horizon)
        if sorted(steps) != list(range(horizon)):
            raise ValueError(
                _("`new` needs one row for each of the {horizon} steps ahead, and has {count} rows.").format(
                    horizon=horizon, count=len(rows)
                )
            )
        return rows.iloc[np.argsort(steps)]
    rows = table[np.isin(places, np.arange(1, horizon + 1))]
    if len(rows) == horizon and all(column.read(rows[column.name]).notna().all() for column in reader.inputs):
        return rows
    notes.append(
        _(
            "The inputs are not known for all {horizon} steps ahead, so only a network can use them, and only their "
            "past. To use their future values, add them to the table or give them in `new`."
        ).format(horizon=horizon)
    )
    return None


def _on_a_grid(
    values: pd.Series, places: Array, X: Array, future_X: Array, clock: Clock, horizon: int, notes: list[str]
) -> tuple[Series, np.ndarray]:
    """`values` at even steps, and the position among them of the value that is nearest to each step."""
    rows = np.flatnonzero(values.notna())
    at = places[rows]
    last = int(np.floor(at[-1]))  # one target may end before another
    grid = np.arange(max(int(np.ceil(at[0])), last + 1 - MOST_STEPS), last + 1)
    nearest = np.round(np.interp(grid, at, np.arange(len(at)))).astype(int)
    observed = np.abs(at[nearest] - grid) < 0.5
    if (
        observed.sum() < max(FEWEST_ROWS, len(grid) / 5)
        or np.sum(observed[1:] & observed[:-1]) < 3
        or -last > MOST_STEPS / 2
    ):
        raise ValueError(
            _("The times of {name!r} are too uneven to continue: {count} of {steps} steps have a value.").format(
                name=values.name, count=observed.sum(), steps=len(grid)
            )
        )
    if len(grid) == MOST_STEPS:
        notes.append(_("{name!r}: only the latest {most:,} steps are used.").format(name=values.name, most=MOST_STEPS))
    if (at % 1).any():
        notes.append(
            _(
                "{name!r}: the times are not evenly spaced, so the values were moved to even steps by interpolation."
            ).format(name=values.name)
        )
    elif not observed.all():
        end = clock.spacing.steps(np.array([clock.last]))[0]
        gaps = map(clock.timeline.describe, clock.spacing.times(end + grid[~observed]))
        notes.append(
            _("{name!r} has no value at these times, which were filled in and are not tested: {items}.").format(
                name=values.name, items=first_few(gaps, (~observed).sum())
            )
        )

    seasons, guesses = clock.spacing.seasons, clock.timeline.possible_seasons
    y = _filled(grid, at, values.to_numpy(dtype=float)[rows], observed, seasons[0] if seasons else 1)
    steps = np.arange(grid[0], 1 if len(future_X) else last + 1)
    inputs = [np.interp(steps, places[~np.isnan(column)], column[~np.isnan(column)]) for column in X.T]
    X = np.vstack([np.reshape(inputs, (X.shape[1], len(steps))).T, future_X])
    return Series(y, observed, X, horizon - last, seasons, guesses), rows[nearest]


def _filled(grid: np.ndarray, at: Array, values: Array, observed: np.ndarray, season: int) -> Array:
    """A straight line across each gap, plus what is usual at that step of the season."""
    y = np.interp(grid, at, values)
    if observed.all() or season < 2 or observed.sum() < 2 * season:
        return y
    trend = pd.Series(y).rolling(season, center=True, min_periods=1).mean()
    usual = (y - trend).where(observed).groupby(grid % season).transform("mean").fillna(0).to_numpy()
    filled = np.interp(grid, grid[observed], (y - usual)[observed]) + usual
    return np.where(observed, y, np.clip(filled, values.min(), values.max()))


def _evidence(target: Any, found: Continued, rows: np.ndarray, places: dict[Any, slice]) -> Evidence:
    architecture = _("A plain model of level, trend and season, with no network.")
    if correction := found.continuation.correction:
        networks = correction.networks
        architecture = _(
            "A plain model of level, trend and season, plus the mean of {count} BP networks of shape {shape} (tanh "
            "hidden units, a linear output, {weights:,} weights and biases, L2 penalty {decay:g})."
        ).format(
            count=len(networks), shape=layers_of(networks[0]), weights=weights_in(networks[0]), decay=found.chosen.decay
        )
    training, held_back = (Scored(rows[part.rows], *part[1:]) for part in (found.training, found.held_back))
    return Evidence(
        target,
        LABELS,
        training,
        held_back,
        found.errors,
        found.chosen,
        architecture,
        found.curves,
        found.probes,
        places,
    )


def _choice_note(evidence: Evidence, found: Continued, series: Series, insisted: int | None) -> str:
    target, held, count = evidence.target, evidence.held_back, series.observed.sum()
    if found.seasons:
        notes = [
            _("{target!r}: learnt from {count:,} values, with a season of {lengths} steps.").format(
                target=target, count=count, lengths=listed(found.seasons)
            )
        ]
    else:
        notes = [_("{target!r}: learnt from {count:,} values, and found no season.").format(target=target, count=count)]
    if insisted:
        notes.append(
            _("As asked, networks with {insisted} hidden units correct the plain model.").format(insisted=insisted)
        )
    elif found.chosen.hidden:
        notes.append(
            _("Networks with {hidden} hidden units clearly improved on the plain model, so they correct it.").format(
                hidden=found.chosen.hidden
            )
        )
    elif found.curves:
        notes.append(_("No network clearly improved on the plain model in the backtest, so none is used."))
    else:
        notes.append(_("So few values cannot judge a network, so this is the plain model."))
    if series.knows_inputs and not (found.continuation.slopes.any() or found.chosen.hidden):
        notes.append(_("The inputs did not improve the backtest, so they are not used."))
    if found.continuation.naive_share >= 0.005 and np.ptp(series.y):
        notes.append(
            _("The naive forecast is hard to beat here, so it makes up {naive_share:.0%} of this one.").format(
                naive_share=found.continuation.naive_share
            )
        )
    ours, naive = held.rmse(Role.CHOSEN), held.rmse(Role.NAIVE)
    notes.append(
        _(
            "In {rows:,} forecasts of its past, the RMSE was {ours:,.5g}, against {naive:,.5g} for the naive forecast."
        ).format(rows=len(held.rows), ours=ours, naive=naive)
    )
    if (tested := np.max(np.asarray(held.steps))) < series.horizon:
        notes.append(
            _("The series is too short to test more than {tested} steps ahead, so trust the later steps less.").format(
                tested=tested
            )
        )
    return sentences(*notes)
