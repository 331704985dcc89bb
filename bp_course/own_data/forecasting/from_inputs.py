"""A forecast of some columns from other columns of the same row."""

from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import N_, _, listed, pgettext, sentences
from bp_course.own_data.learning.columns import places_of
from bp_course.own_data.learning.evidence import Evidence, Outlook, Role
from bp_course.own_data.learning.lags import shift_between
from bp_course.own_data.learning.model import Reader
from bp_course.own_data.learning.networks import MOST_DIRECT_INPUTS, Scaling, layers_of, weights_in
from bp_course.own_data.learning.samples import SCALING_METHOD, Cleaned, Samples, select_samples
from bp_course.own_data.learning.validation import FEWEST_ROWS_FOR_A_NETWORK
from bp_course.own_data.tables.notes import first_few
from bp_course.own_data.time import Spacing
from bp_course.progress import progress_bar
from bp_helpers import Array

from .backtest import Learner, Outcome
from .model import Clock, Placing, RegressionModel
from .result import LABELS, Forecast, plain_model_notes
from .selection import Task

DEVIATIONS = 1.645  # nine tenths of a normal distribution lie within 1.645 standard deviations
# A tenth of the range outside it doubles the band. That gave about nine in ten on the benchmark's trending series.
DOUBLING_DISTANCE = 0.1
UNUSUAL_DISTANCE = 3  # times that of the most unusual training row

METHOD = [
    SCALING_METHOD,
    N_(
        "A linear fit carries the trend. Networks with one hidden layer of tanh units and a linear output were trained "
        "on its residuals by backpropagation, with the Rprop update rule and an L2 penalty, for 300 epochs."
    ),
    N_(
        "Five-fold validation compared the naive forecast, the linear fit and the networks. In a series, each fold was "
        "predicted from earlier rows only."
    ),
    N_("The whole method was repeated without the held-back rows, and then tested on them beside both baselines."),
    N_("The band covers nine in ten of the validation residuals, and is wider for inputs outside the training range."),
]


def forecast_from_inputs(
    cleaned: Cleaned,
    inputs: list[Any],
    targets: list[Any],
    new: Any,
    notes: list[str],
    *,
    series: bool | None,
    hidden: int | None,
    seed: int,
) -> Forecast:
    """`forecast` without a horizon, for a `cleaned` table. It adds to `notes`; the other arguments are the same."""
    samples = select_samples(cleaned, inputs, targets, notes, predicts_own=new is None)
    reader = Reader(samples.inputs)
    rows = reader.as_rows(samples.awaiting if new is None else new)
    range_notes = reader.range_notes(rows)  # this also refuses a bad `new`, before the long work
    lags = [_nearest_lag(cleaned, samples, target) for target in targets]
    clock = _clock(cleaned, samples) if series is not False else None
    is_series = (clock is not None or any(lags)) if series is None else bool(series)
    if clock and new is None and len(rows):  # a year that is written once stands for the rows below it
        awaiting = cleaned.values[inputs].notna().all(axis=1) & cleaned.is_wanted
        rows = _with_times(rows, clock, cleaned.times[awaiting.to_numpy()])

    steps = clock.spacing.steps(samples.times) if clock else np.arange(len(samples.X), dtype=float)
    placings = [
        Placing.UNDATED,
        *([Placing.AHEAD] if clock else []),
        *([Placing.WITHIN] if clock and series is None else []),
    ]
    columns = [samples.values[target].to_numpy(dtype=float, copy=True) for target in targets]
    learners = [
        Learner(Task(samples.X, t, steps, is_series, lag), placings, hidden, seed)
        for t, lag in zip(columns, lags, strict=True)
    ]
    model = RegressionModel(samples.inputs, targets, learners, [*map(_floor, columns)], clock)
    asked = list(model.placings(rows)[0]) or [Placing.AHEAD if clock else Placing.UNDATED]
    with progress_bar(
        sum(learner.work(placing) for learner in learners for placing in asked), _("Forecast")
    ) as advance:
        outcomes = [[learner.outcome(placing, advance) for placing in asked][0] for learner in learners]

    is_series = is_series and asked[0] is not Placing.WITHIN
    notes.extend(_order_notes(len(samples.X), is_series, clock, asked))
    places = places_of(samples.inputs)
    evidence = [_evidence(target, outcome, places) for target, outcome in zip(targets, outcomes, strict=True)]
    for target, outcome, each in zip(targets, outcomes, evidence, strict=True):
        notes.extend([_choice_note(target, outcome, hidden), *(plain_model_notes(each) if hidden else [])])
    if len(samples.X) < 3 * samples.X.shape[1]:
        notes.append(
            _(
                "{rows} rows are too few to pin down the separate effects of {inputs} inputs. Choose fewer inputs if "
                "you need those."
            ).format(rows=len(samples.X), inputs=samples.X.shape[1])
        )
    notes.extend([*range_notes, *_mixture_notes(model, samples, rows)])

    spreads, outlooks = [], []
    for at, (middle, spread) in enumerate(model.means_and_spreads(rows)):
        margin = np.hypot(DEVIATIONS * spread, _margins(model, learners[at], rows))
        low = np.where((columns[at].min() >= 0) & (middle >= 0), np.maximum(middle - margin, 0), middle - margin)
        known_x, new_x, is_time = _along(samples, rows, columns[at], clock if is_series else None)
        outlooks.append(Outlook(known_x, columns[at], new_x, middle, low, middle + margin, is_time))
        spreads.append(spread)
    time_columns = cleaned.timeline.columns if cleaned.timeline else []
    shown = [name for name in dict.fromkeys([*time_columns, *inputs]) if name in rows]
    times = clock.shown(samples.times) if clock else pd.Series(1 + steps, name=pgettext("an axis", "row"))
    return Forecast(
        model,
        rows[shown],
        notes,
        evidence,
        samples.rows[time_columns],
        METHOD,
        cleaned.table_notes,
        outlooks,
        spreads,
        times if is_series else None,
    )


def _clock(cleaned: Cleaned, samples: Samples) -> Clock | None:
    times = np.unique(cleaned.times[~np.isnan(cleaned.times)])
    if cleaned.timeline is None or len(times) < 2:
        return None
    return Clock(cleaned.timeline, Spacing.of(times, cleaned.timeline.is_dated), float(samples.times[-1]))


def _with_times(rows: pd.DataFrame, clock: Clock, times: Array) -> pd.DataFrame:
    if np.isnan(times).any() or not np.isnan(clock.times(rows)).any():
        return rows
    rows[clock.timeline.columns] = clock.timeline.write(times).set_axis(rows.index)
    return rows


def _nearest_lag(cleaned: Cleaned, samples: Samples, target: Any) -> tuple[int, int] | None:
    t, places = cleaned.values[target].to_numpy(dtype=float), places_of(samples.inputs)
    numbers = [column.name for column in samples.inputs if column.kind == "number"]
    shifts = [(shift_between(cleaned.values[name].to_numpy(dtype=float), t), places[name].start) for name in numbers]
    return next(((int(place), shift) for shift, place in sorted(shifts) if shift > 0), None)


def _floor(t: Array) -> float | None:
    """A count, or an amount that stops at zero, is never predicted below zero."""
    return 0.0 if t.min() == 0 or (t.min() > 0 and not (t % 1).any()) else None


def _margins(model: RegressionModel, learner: Learner, rows: pd.DataFrame) -> Array:
    """What covered nine residuals in ten in validation, widened for a row that lies far from the training rows."""
    # An unknown label is infinitely far outside, and doubles the band.
    outside = np.nan_to_num(model.outside(rows).to_numpy(dtype=float), posinf=DOUBLING_DISTANCE).max(axis=1)
    margins, (placings, ahead) = 1 + outside / DOUBLING_DISTANCE, model.placings(rows)
    for placing, marked in placings.items():
        if learner[placing].drift and placing is Placing.AHEAD:
            margins[marked] = np.sqrt(np.maximum(np.abs(ahead[marked]), 1))
        margins[marked] *= learner.outcome(placing).margin
    return margins


def _evidence(target: Any, outcome: Outcome, places: dict[Any, slice]) -> Evidence:
    fit = outcome.fit
    if networks := fit.predictor.networks:
        architecture = _(
            "A linear fit, plus the mean of {count} BP networks of shape {shape} (tanh hidden units, a linear output, "
            "{weights:,} weights and biases, L2 penalty {decay:g})."
        ).format(
            count=len(networks), shape=layers_of(networks[0]), weights=weights_in(networks[0]), decay=fit.chosen.decay
        )
    elif fit.chosen.naive:
        architecture = _("The naive forecast, with no network.")
    else:
        architecture = _("A linear fit, with no network.")
    return Evidence(
        target,
        LABELS,
        outcome.training,
        outcome.held_back,
        fit.errors,
        fit.chosen,
        architecture,
        fit.curves,
        outcome.probes,
        places,
    )


def _order_notes(count: int, is_series: bool, clock: Clock | None, asked: list[Placing]) -> list[str]:
    if not is_series:
        return [_("Learnt from {count:,} rows, as separate cases.").format(count=count)]
    if clock is None:
        return [_("Learnt from {count:,} rows, as a series.").format(count=count)]
    columns = listed(map(repr, clock.timeline.columns))
    notes = [_("Learnt from {count:,} rows, as a series in order of {columns}.").format(count=count, columns=columns)]
    if Placing.UNDATED in asked:
        notes.append(
            _("A row of `new` without {columns} is taken as the next in time, by the naive forecast too.").format(
                columns=columns
            )
        )
    if Placing.WITHIN in asked:
        notes.append(_("Rows that lie among the known times are filled in by a second model, tested on random rows."))
    return notes


def _choice_note(target: Any, outcome: Outcome, insisted: int | None) -> str:
    (hidden, decay, anchored, naive), predictor = outcome.fit.chosen, outcome.fit.predictor
    if outcome.beaten is not None:
        better, worse = outcome.held_back.rmse(Role.CHOSEN), outcome.beaten
        if naive:
            note = _(
                "{target!r}: this is the naive forecast, because no fitted model beat it on the held-back rows (RMSE "
                "{better:,.4g} against {worse:,.4g})."
            ).format(target=target, better=better, worse=worse)
        else:
            note = _(
                "{target!r}: this is linear regression, because nothing beat it on the held-back rows (RMSE "
                "{better:,.4g} against {worse:,.4g})."
            ).format(target=target, better=better, worse=worse)
    elif naive:
        note = _("{target!r}: this is the naive forecast, because no fitted model beat it in validation.").format(
            target=target
        )
    elif insisted:
        note = _(
            "{target!r}: as asked, this is the linear fit plus {count} networks with {hidden} hidden units. Validation "
            "chose weight decay {decay:g}."
        ).format(target=target, count=len(predictor.networks), hidden=hidden, decay=decay)
    elif hidden:
        note = _(
            "{target!r}: validation chose the linear fit plus {count} networks with {hidden} hidden units and weight "
            "decay {decay:g}."
        ).format(target=target, count=len(predictor.networks), hidden=hidden, decay=decay)
    elif len(outcome.training.rows) < FEWEST_ROWS_FOR_A_NETWORK:
        note = _("{target!r}: {rows} rows are too few to judge a network, so this is the linear fit.").format(
            target=target, rows=len(outcome.training.rows)
        )
    else:
        note = _("{target!r}: no network clearly beat the linear fit in validation, so this is the linear fit.").format(
            target=target
        )
    if naive and not predictor.slopes.any():
        advice = _("It does not use the inputs. To insist on a network, choose its hidden units, as in hidden=8.")
        return sentences(note, advice)
    return sentences(note, _("It is anchored to the last row.")) if anchored else note


def _mixture_notes(model: RegressionModel, samples: Samples, new: pd.DataFrame) -> list[str]:
    """Where inputs moved together, the data cannot tell their effects apart. This names rows in which they part."""
    if samples.X.shape[1] > min(MOST_DIRECT_INPUTS, len(samples.X) - 2):
        return []
    scaling = Scaling.fit(samples.X)
    known, asked = scaling(samples.X), scaling(model.encoded(new))
    inverse = np.linalg.inv(known.T @ known / len(known) + 1e-6 * np.eye(known.shape[1]))
    usual, distance = (np.sqrt(np.sum(X @ inverse * X, axis=1)) for X in (known, asked))  # Mahalanobis's
    odd = new.index[(distance > UNUSUAL_DISTANCE * usual.max()) & ~model.outside(new).any(axis=1).to_numpy()]
    if odd.empty:
        return []
    return [
        _(
            "Inputs that always moved together in training differ in these rows, so their band is too narrow: {items}. "
            "Leave one of those inputs out."
        ).format(items=first_few(odd, len(odd)))
    ]


def _along(samples: Samples, new: pd.DataFrame, t: Array, clock: Clock | None) -> tuple[pd.Series, pd.Series, bool]:
    """The known and the new rows' time or, failing that, the input that is most closely correlated with `t`."""
    if clock and not np.isnan(times := clock.times(new)).any():
        return clock.shown(samples.times), clock.shown(times), True
    scaled, places = Scaling.fit(samples.X)(samples.X), places_of(samples.inputs)
    closeness = np.abs(scaled.T @ (t - t.mean()))
    column = max(samples.inputs, key=lambda each: -1 if each.kind == "label" else closeness[places[each.name].start])
    return samples.rows[column.name], new[column.name], False
