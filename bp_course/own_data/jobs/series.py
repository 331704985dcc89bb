"""An evenly spaced series as a task for the engine: the plain model, and networks that learn its residuals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bp_course.language import N_, _, listed
from bp_course.own_data.engine.bands import margins_by_step
from bp_course.own_data.engine.evaluation import LAST_VALUE, LINEAR, NAIVE, Candidate, Evidence, Fitted, Task, evaluate
from bp_course.own_data.engine.samples import Request
from bp_course.own_data.engine.splits import Split, all_rows, later_times
from bp_course.own_data.models.fitted import Continuation
from bp_course.own_data.models.inputs import Input, places_of
from bp_course.own_data.models.networks import Predictor, Scaling
from bp_course.own_data.models.plain import Paths, latest_values, plain_paths
from bp_course.problems.baselines import least_squares
from bp_helpers import Array

REFITS, LAGS, MOST_TRAINING_PAIRS = 3, 4, 600
HIDDEN, DECAYS, EPOCHS, STARTS_IN_VALIDATION, STARTS = 6, (10.0, 1.0), 80, 2, 8
# Overlapping forecasts are few independent tests, so a network must gain much, and more in a short series.
FEWEST_STEPS_TO_JUDGE, LONG, LEAST_GAIN = 40, 200, 0.1


@dataclass(frozen=True, eq=False)
class Series:
    """Evenly spaced values `y` to continue for `horizon` steps. Only those `at` these places are real.

    `X` holds the encoded inputs of each step, and of the steps ahead. `seasons` are found once, in the whole series, so
    that the backtest tests the model that will be used.
    """

    y: Array
    at: np.ndarray
    X: Array
    horizon: int
    request: Request
    seasons: dict[int, float]

    def learn(self, target: Any, inputs: list[Input], advance: Callable[[], None]) -> tuple[Evidence, Array]:
        """The tested model of this `target`, and half the width of its band at each step ahead."""
        first = max(len(self.at) // 3, min(6, len(self.at) - 2))
        for length in self.seasons:  # the origins begin after two whole seasons, if that leaves enough to test
            first = max(first, min(2 * length + 2, max(length + 4, len(self.at) - self.horizon - 4)))
        steps, one_subject, hidden = self.at.astype(float), np.zeros(len(self.at)), self.request.hidden
        candidates = [Candidate(), *(Candidate(hidden or HIDDEN, decay) for decay in DECAYS)]
        baselines = {name: [Candidate(baseline=name)] for name in [LINEAR, NAIVE, LAST_VALUE][: 2 + bool(self.seasons)]}
        gain = LEAST_GAIN if len(self.at) >= LONG else 2 * LEAST_GAIN
        places = {N_("(its own past)"): slice(LAGS + 4), **places_of(inputs, LAGS + 4)}
        task = Task(
            target, self.y[self.at], candidates, baselines, self.fit, places, bool(hidden), gain, FEWEST_STEPS_TO_JUDGE
        )
        splits, whole = later_times(steps, one_subject, (1, self.horizon), first, REFITS), all_rows(steps, one_subject)
        evidence = evaluate(task, splits, Split(whole.train, *(part[whole.steps == 1] for part in whole[1:])), advance)
        # Errors grow with a positive series, though less than in proportion.
        level, held = latest_values(self.y, max([3, *self.seasons])).mean(axis=1), evidence.held_back
        sizes = np.sqrt(level / level[-1]) if self.y.min() > 0 else np.ones(len(level))
        return evidence, margins_by_step(held, sizes[self.at[held.rows] - held.steps.astype(int)], self.horizon)

    def without_inputs(self, known: int, season: int) -> tuple[Array, Array]:
        """The inputs' slopes, from the changes between the first `known` steps, and the series less their effect."""
        season = season if known >= 3 * season else 1
        both, scaling = self.at[:-1][(np.diff(self.at) == 1) & (self.at[1:] < known)], Scaling.fit(self.X[:known])
        changes = np.column_stack([np.diff(scaling(self.X), axis=0)[both], both[:, None] % season == range(1, season)])
        slopes = least_squares(changes, np.diff(self.y)[both], rcond=1e-8)[: self.X.shape[1]] / scaling.scale
        return slopes, self.y - self.X[: len(self.y)] @ slopes

    def fit(self, split: Split, candidates: list[Candidate], is_final: bool) -> dict[Candidate, Fitted]:
        """The `candidates`, fitted to the steps before the first origin of `split`."""
        known, origins, steps = self.at[split.train[-1]] + 1, self.at[split.before], split.steps.astype(int)
        slopes, rest = self.without_inputs(known, min(self.seasons, default=1))
        paths, words = plain_paths(rest, known, self.horizon, self.seasons), _("A plain model of level and trend")
        if self.seasons:
            words = _("A plain model of level, trend and a season of {lengths} steps").format(
                lengths=listed(self.seasons)
            )
        words = _("{plain}, with a linear term in the inputs").format(plain=words) if len(slopes) else words
        fitted = {
            Candidate(baseline=LINEAR): Fitted(paths.linear[origins, steps - 1] + self.X[origins + steps] @ slopes)
        }
        for name, cycle in ((NAIVE, min(self.seasons, default=1)), (LAST_VALUE, 1)):
            earlier = np.maximum(origins + steps - cycle * ((steps - 1) // cycle + 1), 0)
            fitted[Candidate(baseline=name)] = Fitted(self.y[earlier])
        X, plain = self._features(paths, origins, steps), Continuation(slopes)
        future = self._features(paths, np.full(self.horizon, len(self.y) - 1), np.arange(1, self.horizon + 1))
        fitted[Candidate()] = Fitted(X, plain.predict, (plain, future), words)
        if networks := [each for each in candidates if each.hidden]:
            for decay, (correction, curves) in self._corrections(paths, plain, known, networks, is_final).items():
                model, candidate = replace(plain, correction=correction), networks[0]._replace(decay=decay)
                fitted[candidate] = Fitted(X, model.predict, (model, future), words, correction.networks, curves)
        return fitted

    def _features(self, paths: Paths, origins: np.ndarray, steps: np.ndarray) -> Array:
        """The rows that a `Continuation` takes, for these `origins` and `steps` ahead."""
        plain, latest = paths.plain[origins, steps - 1], latest_values(paths.adjusted, LAGS + 1)[origins]
        past = [latest[:, :-1] - latest[:, -1:], plain - latest[:, -1], latest[:, -1]]
        return np.column_stack([plain, np.sqrt(steps), *past, self.X[origins + steps]])

    def _corrections(
        self, paths: Paths, plain: Continuation, known: int, networks: list[Candidate], is_final: bool
    ) -> dict[float, tuple[Predictor, list[Array]]]:
        """The `networks`, trained on the residuals of the `plain` model within the first `known` steps."""
        origins, ahead = np.nonzero(np.add.outer(np.arange(known), np.arange(1, self.horizon + 1)) < known)
        some = np.random.default_rng(0).permutation(len(origins))[:MOST_TRAINING_PAIRS]
        rows = self._features(paths, origins[some], ahead[some] + 1)
        X, residuals = rows[:, 1:], (self.y[origins[some] + ahead[some] + 1] - plain.predict(rows)) / rows[:, 1]
        untrained = Predictor(Scaling.fit(X), np.zeros(X.shape[1]), 0.0, float(np.sqrt(np.mean(residuals**2))))
        decays, starts = [each.decay for each in networks], STARTS if is_final else STARTS_IN_VALIDATION
        return untrained.with_networks(X, residuals, networks[0].hidden, decays, starts, self.request.seed, EPOCHS)
