"""The traffic forecast of lesson 06: the published script, its repairs, and the means to judge a forecast.

X holds people, vehicles and road area, and T passengers and freight, one row a year, as `datasets.traffic` gives them.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import N_, _
from bp_course.methods.momentum import Momentum
from bp_course.training import Run, train_many
from bp_course.training.plan import Monitor
from bp_helpers import Array

from . import datasets
from .baselines import least_squares, mean_change

INPUTS, TARGETS = (N_("people"), N_("vehicles"), N_("road area")), (N_("passengers"), N_("freight"))
YEARS, FUTURE_YEARS, TEST_YEARS = np.arange(1990, 2010), np.arange(2010, 2012), np.arange(2004, 2010)
FUTURE_X = np.array([[73.39, 3.9635, 0.9880], [75.55, 4.0975, 1.0268]])

SIZES = [3, 8, 2]
GOAL = 0.00065 / 2  # the script's error has no ½ in it, and ours has
GOOD_FIT = (2, 6)  # percentage errors, for passengers and freight

# What `fit` must be told to turn the published script into one that works.
REPAIRED: dict[str, Any] = {"monitor": "all", "output": "linear", "learning_rate": 0.0035}

Forecaster = Callable[[Array, Array, Array], ArrayLike]  # (past X, past T, new X) -> a row for each new year


@dataclass(frozen=True, eq=False)
class Scaled:
    """A table as a network sees it (`X`, `T`), with the scalers of its `inputs` and `targets`."""

    X: Array
    T: Array
    inputs: bp.MinMaxScaler
    targets: bp.MinMaxScaler

    def predict(self, net: bp.Network, X: ArrayLike) -> Array:
        """The outputs of `net`, which was trained on this table, for the inputs `X`. Both are in real units."""
        return self.targets.unscale(net.predict(self.inputs.scale(X)))


def scale(X: ArrayLike, T: ArrayLike, target_range: tuple[float, float] = (-1, 1)) -> Scaled:
    """Scales the inputs `X` to [−1, 1] and the targets `T` to `target_range`, and keeps the scalers."""
    inputs, targets = bp.MinMaxScaler.fit(X), bp.MinMaxScaler.fit(T, *target_range)
    return Scaled(inputs.scale(X), targets.scale(T), inputs, targets)


def octave_start(run: int = 0) -> tuple[bp.Network, Array]:
    """The starting network and the target noise of a `run` recorded in Octave. Run 0 met the goal, and 1 did not."""
    recorded = resources.files(__package__) / "data" / "traffic-starts.json"
    start = json.loads(recorded.read_text(encoding="utf-8"))["starts"][run]
    return bp.Network(start["weights"], start["biases"], ["sigmoid", "sigmoid"]), np.array(start["noise"])


def random_starts(count: int) -> list[bp.Network]:
    """`count` networks, drawn as the script draws them, from seeds 0, 1, 2, …"""
    return [bp.Network.random(SIZES, ["sigmoid", "sigmoid"], seed, low=0, high=1) for seed in range(count)]


@dataclass(frozen=True, eq=False)
class Fit:
    """A trained `run`, and the scaled `data` that it learnt."""

    run: Run
    data: Scaled

    def predict(self, X: ArrayLike) -> Array:
        """Passengers and freight for the inputs `X`, all in real units."""
        return self.data.predict(self.run.network, X)


def fit(
    X: ArrayLike,
    T: ArrayLike,
    start: bp.Network | None = None,
    *,
    noise: ArrayLike | None = None,
    output: str = "sigmoid",
    target_range: tuple[float, float] = (-1, 1),
    learning_rate: float = 0.035,
    momentum: float = 0.9,
    monitor: Monitor = "last_sample",
    shuffle: bool = False,
    epochs: int = 50_000,
) -> Fit:
    """Runs the script. The defaults are as published, faults included; `**traffic.REPAIRED` repairs them.

    Parameters
    ----------
    X, T : array
        The inputs and the targets in real units, one row a year.
    start : bp.Network, optional
        The starting weights. The default is those of Octave's first run.
    noise : array like T, optional
        What the script adds to targets scaled to [−1, 1]. It shrinks with `target_range`. The default is that of
        Octave's first run, which has twenty rows.
    output : str
        The output layer's activation.
    target_range : (float, float)
        The range that the targets are scaled to.
    learning_rate, momentum : float
        η and α. There is one update for each sample.
    monitor : {"last_sample", "all"}
        Whether the error that is recorded and tested is the last sample's, or that of all.
    shuffle : bool
        Whether the years come in a new order each epoch.
    epochs : int
        The most passes through the years.
    """
    settings = {name: value for name, value in locals().items() if name not in ("X", "T", "start")}
    return fit_many(X, T, [start or octave_start()[0]], **settings)[0]


def fit_many(
    X: ArrayLike,
    T: ArrayLike,
    starts: Sequence[bp.Network],
    *,
    noise: ArrayLike | None = None,
    output: str = "sigmoid",
    target_range: tuple[float, float] = (-1, 1),
    learning_rate: float = 0.035,
    momentum: float = 0.9,
    monitor: Monitor = "last_sample",
    shuffle: bool = False,
    epochs: int = 50_000,
) -> list[Fit]:
    """Runs the script on `X` and `T` from many `starts` at once, such as `random_starts(20)`, and gives each `Fit`.

    `noise`, `output`, `target_range`, `learning_rate`, `momentum`, `monitor`, `shuffle` and `epochs` are as for `fit`.
    """
    data = scale(X, T, target_range)
    noise = octave_start()[1][: len(data.T)] if noise is None else np.asarray(noise)
    if noise.shape != data.T.shape:
        raise ValueError(
            _("T has shape {shape} and the noise {noise}. Pass noise= with the shape of T.").format(
                shape=data.T.shape, noise=noise.shape
            )
        )
    runs = train_many(
        [bp.Network(net.weights, net.biases, ["sigmoid", output]) for net in starts],
        data.X,
        data.T + noise * np.ptp(target_range) / 2,
        Momentum(learning_rate, momentum),
        epochs,
        batch_size=1,
        goal=GOAL,
        monitor=monitor,
        shuffle=shuffle,
        allow_unreachable=True,
    )
    return [Fit(run, data) for run in runs]


def percentage_errors(predicted: ArrayLike, actual: ArrayLike) -> Array:
    """The MAPE of each target, in per cent. `actual` has a row a year, and `predicted` may be a stack of tables."""
    return 100 * np.mean(np.abs(np.subtract(predicted, actual) / actual), axis=-2)


def backtest(forecaster: Forecaster) -> Array:
    """Forecasts each of `TEST_YEARS` from the years before it alone, by `forecaster(past_X, past_T, new_X)`.

    That gives a row for each new year, or a stack of such tables.
    """
    X, T = datasets.traffic()
    forecasts = [forecaster(X[year > YEARS], T[year > YEARS], X[year == YEARS]) for year in TEST_YEARS]
    return np.concatenate([np.asarray(forecast) for forecast in forecasts], axis=-2)


def backtest_errors(forecaster: Forecaster) -> Array:
    """The MAPE of each target in the `backtest` of `forecaster`."""
    return percentage_errors(backtest(forecaster), datasets.traffic()[1][np.isin(YEARS, TEST_YEARS)])


def linear_forecast(X: Array, T: Array, new: Array) -> Array:
    """Linear regression: the least-squares plane through the past `X` and `T`, at the `new` inputs."""
    weights = least_squares(X, T)
    return new @ weights[:-1] + weights[-1]


def naive_forecast(X: Array, T: Array, new: Array) -> Array:
    """The last row of `T`, plus the mean yearly change for each row of `new`. It ignores the inputs `X`."""
    return T[-1] + np.outer(np.arange(1, len(new) + 1), mean_change(T))
