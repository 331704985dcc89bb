"""An evenly spaced series, and its model as fitted up to one point in time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bp_course.language import _
from bp_course.own_data.learning.evidence import rms
from bp_course.own_data.learning.networks import Scaling
from bp_course.problems.baselines import least_squares
from bp_helpers import Array

from .horizon_model import Continuation
from .plain_models import Paths, latest_values, plain_paths
from .predictor import Predictor

LAGS, EPOCHS, MOST_TRAINING_ROWS = 4, 80, 600


@dataclass(frozen=True, eq=False)
class Series:
    """Evenly spaced values `y`, filled in where they were not `observed`, and their encoded inputs `X`.

    `X` goes on for `horizon` more rows if the inputs' future is known. `seasons` and `guesses` are for `plain_paths`.
    """

    y: Array
    observed: np.ndarray
    X: Array
    horizon: int
    seasons: Sequence[int]
    guesses: Sequence[int]

    @property
    def knows_inputs(self) -> bool:
        """Whether the inputs of the forecast steps are known."""
        return len(self.X) > len(self.y) and self.X.shape[1] > 0

    def pairs(self, origins: np.ndarray, end: int, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Up to `most` pairs of one of `origins` and a step ahead, which lead to an observed value before `end`."""
        origin, step = (each.ravel() for each in np.meshgrid(origins, np.arange(1, self.horizon + 1), indexing="ij"))
        usable = np.flatnonzero(origin + step < end)
        # A filled value was drawn towards the next observed one, so a forecast from it would know its own future.
        usable = usable[self.observed[origin[usable] + step[usable]] & self.observed[origin[usable]]]
        if len(usable) > most:
            usable = np.sort(np.random.default_rng(0).choice(usable, most, replace=False))
        return origin[usable], step[usable]


@dataclass(frozen=True, eq=False)
class Stage:
    """The plain model of a `series` as fitted to its first `known` values, less the effect of its inputs' `slopes`."""

    series: Series
    known: int
    slopes: Array
    paths: Paths

    @classmethod
    def fit(cls, series: Series, known: int, uses_inputs: bool) -> "Stage":
        """Fits the plain model. If it `uses_inputs`, their slopes come first, from the changes between steps."""
        y, X = series.y, series.X[: len(series.y)]
        slopes = np.zeros(X.shape[1])
        if uses_inputs:
            season = series.seasons[0] if series.seasons and known >= 3 * series.seasons[0] else 1
            both = np.flatnonzero(series.observed[1:known] & series.observed[: known - 1])
            scaling = Scaling.fit(X[:known])
            changes = np.column_stack([np.diff(scaling(X), axis=0)[both], np.eye(season)[both % season, 1:]])
            slopes = least_squares(changes, np.diff(y)[both], rcond=1e-8)[: len(slopes)] / scaling.scale
        return cls(
            series, known, slopes, plain_paths(y - X @ slopes, known, series.horizon, series.seasons, series.guesses)
        )

    def features(self, origins: np.ndarray, steps: np.ndarray, naive: Array) -> Array:
        """The rows that a `Continuation` takes, for these `origins` and `steps`. `naive` holds the naive paths."""
        X, adjusted = self.series.X, self.paths.adjusted
        plain, latest = self.paths.plain[origins, steps - 1], latest_values(adjusted, LAGS + 1)[origins]
        past = [latest[:, :-1] - latest[:, -1:], plain - latest[:, -1], latest[:, -1]]
        latest_change = X[origins] - X[np.maximum(origins - 1, 0)]
        inputs = X[origins + steps] if self.series.knows_inputs else latest_change
        return np.column_stack([plain, naive[origins, steps - 1], np.sqrt(steps), *past, inputs])

    def continuation(self, correction: Predictor | None = None) -> Continuation:
        """This stage's model, with a `correction` by networks or none. A series that was never negative stays so."""
        return Continuation(self.slopes, correction, floor=0.0 if self.series.y.min() >= 0 else None)

    def linear(self, origins: np.ndarray, steps: np.ndarray) -> Array:
        """What regression on the time, the season and any known inputs forecasts from `origins`, `steps` ahead."""
        effect = self.series.X[origins + steps] @ self.slopes if self.series.knows_inputs else 0
        return self.paths.linear[origins, steps - 1] + effect

    def corrections(self, hidden: int, decays: Sequence[float], seed: int) -> tuple[Predictor, list[Array]]:
        """Networks of `hidden` units, one for each of `decays`, that learn the residuals of the known steps."""
        origins, steps = self.series.pairs(np.arange(self.known), self.known, MOST_TRAINING_ROWS)
        if not len(origins):
            raise ValueError(_("The start of the series has too many gaps to train a network on."))
        rows = self.features(origins, steps, self.paths.naive)
        residuals = (self.series.y[origins + steps] - Continuation(self.slopes).predict(rows)) / rows[:, 2]
        untrained = Predictor(Scaling.fit(rows[:, 2:]), np.zeros(rows.shape[1] - 2), 0.0, rms(residuals))
        return untrained.with_networks(rows[:, 2:], residuals, hidden, decays, seed, EPOCHS)
