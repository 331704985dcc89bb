"""Forecasts a series from many origins in its own past, and chooses the model by those errors."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bp_course.language import _
from bp_course.own_data.learning.evidence import Probe, Role, Scored, rms
from bp_course.own_data.learning.validation import NAIVE_CANDIDATE, Candidate
from bp_helpers import Array

from .horizon_model import Continuation
from .plain_models import latest_values
from .stages import Series, Stage

REFITS = 3
HIDDEN, DECAYS, STARTS = 6, (1.0, 10.0), 2
FEWEST_STEPS_FOR_A_NETWORK = 40
LEAST_GAIN_OF_A_NETWORK, LEAST_GAIN_OF_INPUTS = 0.2, 0.02  # overlapping forecasts are few independent tests
MOST_TESTED_ROWS = 4000
BAND_FACTOR = 1.8  # times a step's RMSE. A normal distribution needs 1.645, but the future surprises more than the past


class Continued(NamedTuple):
    """The final `continuation` with its `features` and the `margins` of its band, and the evidence for it."""

    continuation: Continuation
    features: Array
    margins: Array
    chosen: Candidate
    errors: dict[Candidate, float]
    training: Scored
    held_back: Scored
    probes: list[Probe]
    curves: list[Array]
    seasons: list[int]


class _Backtest:
    """The origins of a `series` in blocks. A list has an entry for each block, and a last one for the forecast."""

    def __init__(self, series: Series) -> None:
        self.series, count, blocks = series, len(series.y), _blocks_of_origins(series)
        self.pairs = [series.pairs(block, count, MOST_TESTED_ROWS // len(blocks)) for block in blocks]
        self.origins, self.steps = (np.concatenate(part) for part in zip(*self.pairs, strict=True))
        self.actual = series.y[self.origins + self.steps]
        self.pairs.append((np.full(series.horizon, count - 1), np.arange(1, series.horizon + 1)))
        known = [*(block[0] + 1 for block in blocks), count]
        self.alone = self.informed = self.stages = [Stage.fit(series, each, False) for each in known]
        if series.knows_inputs:
            self.informed = [Stage.fit(series, each, True) for each in known]
            without, with_inputs = (
                rms(self.residuals([stage.continuation() for stage in each], self._features(each)))
                for each in (self.alone, self.informed)
            )
            self.stages = self.informed if with_inputs < (1 - LEAST_GAIN_OF_INPUTS) * without else self.alone
        self.rows = self._features(self.stages)
        self.naive = np.concatenate([part[:, 1] for part in self.rows[:-1]])

    def residuals(self, continuations: Sequence[Continuation], rows: list[Array]) -> Array:
        """Actual minus predicted, when each block's entry in `continuations` forecasts from its `rows`."""
        parts = [each.predict(part) for each, part in zip(continuations, rows[:-1], strict=False)]
        return self.actual - np.concatenate(parts)

    def held_back(self, continuations: Sequence[Continuation]) -> Scored:
        """What `continuations` and the baselines forecast from every origin."""
        lines = [stage.linear(*pair) for stage, pair in zip(self.informed[:-1], self.pairs, strict=False)]
        ours = self.actual - self.residuals(continuations, self.rows)
        predicted = {Role.CHOSEN: ours, Role.LINEAR: np.concatenate(lines), Role.NAIVE: self.naive}
        return Scored(self.origins + self.steps, self.actual, predicted, self.steps)

    def training(self, final: Continuation) -> Scored:
        """What the `final` model and the baselines predict for each known step from the step before."""
        before = np.flatnonzero(self.series.observed[1:])
        one = np.ones_like(before)
        rows = self.stages[-1].features(before, one, self.alone[-1].paths.naive)
        line = self.informed[-1].linear(before, one)
        predicted = {Role.CHOSEN: final.predict(rows), Role.LINEAR: line, Role.NAIVE: rows[:, 1]}
        return Scored(before + 1, self.series.y[before + 1], predicted)

    def probes(self, continuations: Sequence[Continuation]) -> list[Probe]:
        """Each block's entry in `continuations`, with its rows."""
        blocks = zip(continuations, self.rows[:-1], self.pairs, strict=False)
        return [Probe(each.predict, rows, self.series.y[origins + steps]) for each, rows, (origins, steps) in blocks]

    def _features(self, stages: list[Stage]) -> list[Array]:
        blocks = zip(stages, self.alone, self.pairs, strict=True)
        return [stage.features(*pair, alone.paths.naive) for stage, alone, pair in blocks]


def continue_series(series: Series, hidden: int | None, seed: int, advance: Callable[[], None]) -> Continued:
    """Tests and fits the forecast of `series`. `hidden` and `seed` are as in `forecast`; `advance` shows progress."""
    test = _Backtest(series)
    candidates, curves = {Candidate(): [stage.continuation() for stage in test.stages]}, {}
    size = hidden or (HIDDEN if series.observed.sum() >= FEWEST_STEPS_FOR_A_NETWORK else 0)
    for stage in test.stages[:-1] if size else ():
        trained, losses = stage.corrections(size, np.repeat(DECAYS, STARTS).tolist(), seed)
        for at, decay in enumerate(DECAYS):
            starts = slice(STARTS * at, STARTS * (at + 1))
            correction = replace(trained, networks=trained.networks[starts])
            candidates.setdefault(Candidate(size, decay), []).append(stage.continuation(correction))
            curves[Candidate(size, decay)] = losses[starts]
        advance()
    errors = {candidate: rms(test.residuals(each, test.rows)) for candidate, each in candidates.items()}
    errors[NAIVE_CANDIDATE] = rms(test.actual - test.naive)

    chosen = min(curves, key=errors.__getitem__, default=Candidate())
    losses, final, rounding = curves.get(chosen, []), test.stages[-1], 1e-9 * np.abs(test.actual).max()
    if hidden or errors[chosen] < (1 - LEAST_GAIN_OF_A_NETWORK) * errors[Candidate()] - rounding:
        correction, losses = final.corrections(size, [chosen.decay] * 4 * STARTS, seed)
        candidates[chosen].append(final.continuation(correction))
    else:
        chosen = Candidate()
    share = 0.0 if hidden else _naive_share(test.residuals(candidates[chosen], test.rows), test.actual - test.naive)
    continuations = [replace(each, naive_share=share) for each in candidates[chosen]]
    held_back = test.held_back(continuations)
    return Continued(
        continuations[-1],
        test.rows[-1],
        _margins(held_back, test.origins, series),
        chosen,
        errors,
        test.training(continuations[-1]),
        held_back,
        test.probes(continuations),
        losses,
        final.paths.seasons,
    )


def _blocks_of_origins(series: Series) -> list[np.ndarray]:
    """The origins of the backtest: the later two thirds of the series, once two seasons have been seen if possible."""
    observed = np.flatnonzero(series.observed)
    first = max(len(observed) // 3, min(6, len(observed) - 2))
    if series.seasons and len(observed) >= 2 * series.seasons[0] + 4:
        first = max(first, min(2 * series.seasons[0] + 2, len(observed) - 4))
    origins = observed[first - 1 : -1]
    origins = origins[np.diff(observed)[first - 1 :] <= series.horizon]  # or there is nothing to forecast from it
    if not len(origins):
        raise ValueError(_("The later part of the series has too many gaps to test a forecast on."))
    return np.array_split(origins, min(REFITS, len(origins)))


def _naive_share(residuals: Array, naive: Array) -> float:
    """How far a forecast with these `residuals` must move towards the `naive` one so as not to lose to it."""
    apart = residuals - naive
    if naive @ naive >= residuals @ residuals:
        return 0.0
    best = min(1.0, residuals @ apart / (apart @ apart))
    return float(best - 0.9 * (1 - best))  # they are level at twice the distance from the best share to 1


def _margins(held_back: Scored, origins: np.ndarray, series: Series) -> Array:
    """Half the width of the band at each step: a power of the step, fitted to the RMSE at each step of the backtest."""
    steps: Any = held_back.steps
    level = latest_values(series.y, max([*series.seasons[:1], 3])).mean(axis=1)
    # Errors grow with a positive series, though less than in proportion.
    size = np.sqrt(level / level[-1]) if series.y.min() > 0 else np.ones(len(level))
    squares = ((held_back.predicted[Role.CHOSEN] - held_back.actual) / size[origins]) ** 2
    tested, counts = np.unique(steps, return_counts=True)
    means = np.bincount(steps, squares)[tested] / counts
    growth = 1.0  # as in a random walk, which is assumed where the origins are few
    if len(tested) > 1 and means.all():
        measured = np.clip(np.polyfit(np.log(tested), np.log(means), 1, w=np.sqrt(counts))[0], 0, 3)
        growth += (measured - 1) * counts[0] / (counts[0] + 5)
    independent = max(len(np.unique(origins)) / np.sqrt(series.horizon), 1)
    spread = np.sqrt(np.mean(squares / steps**growth) * np.arange(1, series.horizon + 1) ** growth)
    return BAND_FACTOR * (1 + 0.5 / independent) * spread
