"""The plain model of a series: a mean of simple methods for its level and trend, with its season put back."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bp_course.problems.baselines import least_squares
from bp_helpers import Array

MOST_LAGS = 9
SIGNIFICANCE, SIGNIFICANCE_OF_A_GUESS = 0.002, 1e-4  # of a season that the calendar suggests, and of any other
FEWEST_FOR_AUTOREGRESSION, LARGEST_ROOT = 8, 1.05
MEMORY, SHORT_MEMORY = 0.95, 0.4  # how much an error counts after a year, in weighing the methods
POOR = 2.5  # a method whose squared error one step ahead is this many times the best one's soon loses its weight


class Paths(NamedTuple):
    """Forecasts from every origin: entry [o, h − 1] predicts step o + h from the values up to step o."""

    plain: Array
    linear: Array
    adjusted: Array  # the series without its season


def find_seasons(y: Array, lengths: Sequence[int], guesses: Sequence[int]) -> dict[int, float]:
    """The seasons that `y` has, each with the share of its pattern to use: the less certain it is, the less.

    The calendar suggests the `lengths`. With no calendar, the strongest of the `guesses` may be taken.
    """
    found: dict[int, float] = {}
    if guesses:
        lengths = [min(guesses, key=lambda length: _season(y, length, bool(y.min() > 0))[2])]
    for length in lengths:
        _effects, strength, chance = _season(_without(y, _pattern(y, len(y), 0, found)), length, bool(y.min() > 0))
        if len(y) >= 2 * length and chance < (SIGNIFICANCE_OF_A_GUESS if guesses else SIGNIFICANCE):
            found[length] = 1 - 1 / strength
    return found


def filled(y: Array, real: np.ndarray, season: int) -> Array:
    """`y`, whose gaps are straight lines between its `real` values, plus what is usual at those steps of the season."""
    if real.all() or season < 2 or real.sum() < 2 * season:
        return y
    steps, trend = np.arange(len(y)), pd.Series(y).rolling(season, center=True, min_periods=1).mean()
    usual = (y - trend).where(real).groupby(steps % season).transform("mean").fillna(0).to_numpy()
    return np.where(real, y, np.clip(np.interp(steps, steps[real], (y - usual)[real]) + usual, y.min(), y.max()))


def plain_paths(y: Array, known: int, horizon: int, seasons: Mapping[int, float]) -> Paths:
    """Forecasts of `y` up to `horizon` steps ahead, with these `seasons`, fitted to its first `known` values."""
    pattern, put_back = _pattern(y, known, horizon, seasons), np.multiply if y.min() > 0 else np.add
    adjusted = _without(y, pattern)
    steps = np.arange(1, horizon + 1)
    targets = np.arange(len(y))[:, None] + steps
    unit = np.abs(adjusted[:known]).mean() or 1
    paths = {
        method: put_back(unit * path, pattern[targets])
        for method, path in _methods(adjusted / unit, known, horizon).items()
    }
    weights = _weights(paths, y, known, min(seasons, default=1))
    plain = sum(weight[:, None] * path for weight, path in zip(weights, paths.values(), strict=True))
    return Paths(np.asarray(plain), paths["line"], adjusted)


def _pattern(y: Array, known: int, horizon: int, seasons: Mapping[int, float]) -> Array:
    """The effect of the `seasons` at each step: a factor if the series is positive, and otherwise a term."""
    multiplies = bool(y.min() > 0)
    pattern = np.full(len(y) + horizon, float(multiplies))
    for length, share in seasons.items():
        effects = _season(_without(y, pattern)[:known], length, multiplies)[0]
        effects = np.resize(multiplies + share * (effects - multiplies), len(pattern))
        pattern = pattern * effects if multiplies else pattern + effects
    return pattern


def _without(y: Array, pattern: Array) -> Array:
    return y / pattern[: len(y)] if y.min() > 0 else y - pattern[: len(y)]


def _season(y: Array, length: int, multiplies: bool) -> tuple[Array, float, float]:
    """The effect of each step of a season of this `length`, with the F of an analysis of variance and its p-value."""
    # These are slow to load, and only a horizon needs them.
    from scipy.special import fdtrc
    from statsmodels.tsa.seasonal import seasonal_decompose  # type: ignore[import-untyped]

    if len(y) < length + 2 or not np.ptp(y):
        return np.array([float(multiplies)]), 0.0, 1.0
    if len(y) < 3 * length:  # a moving average would lose too much at the ends, so the trend is a line
        values, steps = np.log(y) if multiplies else y, np.arange(len(y))
        values = values - steps * np.mean(values[length:] - values[:-length]) / length
        effects = np.bincount(steps % length, values) / np.bincount(steps % length)
        noise, effects = values - effects[steps % length], effects - effects.mean()
        effects = np.exp(effects) / np.exp(effects).mean() if multiplies else effects
    else:
        parts = seasonal_decompose(y, "multiplicative" if multiplies else "additive", period=length)
        effects, noise = parts.seasonal[:length], (parts.resid - 1) * parts.seasonal if multiplies else parts.resid
    count, floor = np.isfinite(noise).sum(), 1e-18 * (1 if multiplies else y.var())
    strength = np.var(effects, ddof=1) * count / length / max(np.nansum(noise**2) / (count - length), floor)
    return effects, float(strength), float(fdtrc(length - 1, count - length, strength))


def _smoothed(y: Array, known: int, trend: bool = False, fixed: dict[str, float] | None = None) -> tuple[Any, Any]:
    """Exponential smoothing of `y`, with parameters that are `fixed` or else fitted to its first `known` values."""
    from statsmodels.tsa.holtwinters import ExponentialSmoothing  # type: ignore[import-untyped]

    shape = {"trend": "add", "damped_trend": True} if trend else {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a search that stops early, or an exact fit, still gives usable parameters
        if fixed is None:
            bounds = {"damping_trend": (0.8, 0.98)} if trend else None
            fixed = ExponentialSmoothing(y[:known], bounds=bounds, **shape).fit(use_brute=False).params
        starts = {name: fixed[name] for name in ["initial_level", "initial_trend"][: 1 + trend]}
        rates = {name: fixed[name] for name in ["smoothing_level", "smoothing_trend", "damping_trend"][: 1 + 2 * trend]}
        model = ExponentialSmoothing(y, initialization_method="known", **shape, **starts)
        return model.fit(optimized=False, **rates), fixed


def _methods(y: Array, known: int, horizon: int) -> dict[str, Array]:
    origins, steps = np.arange(len(y))[:, None], np.arange(1, horizon + 1)

    def level_and_trend(values: Array) -> tuple[Array, Array]:
        smoothed, parameters = _smoothed(values, known)
        rate = max(parameters["smoothing_level"], 1e-3)
        lag = (1 - (1 - rate) ** (origins + 1)) / rate  # a smoothed level trails a trend by so many steps
        slope = least_squares(origins[:known], values[:known])[0]
        return smoothed.level[:, None] + 0 * steps, slope * (steps - 1 + lag)

    def damped(fixed: dict[str, float] | None) -> Array:
        smoothed, parameters = _smoothed(y, known, True, fixed)
        return smoothed.level[:, None] + smoothed.trend[:, None] * np.cumsum(parameters["damping_trend"] ** steps)

    level, trend = level_and_trend(y)
    slope, intercept = least_squares(origins[:known], y[:known])
    quick = {"smoothing_level": 1, "smoothing_trend": 0.7, "damping_trend": 0.9}
    paths = {
        "last": y[:, None] + 0 * steps,
        "level": level,
        "theta": level + trend / 2,
        "damped_trend": damped(None),
        # This follows a turn at once, but follows noise too, so it is used only where it does well.
        "recent_trend": damped(quick | {"initial_level": y[0], "initial_trend": y[1] - y[0]}),
        "drift": y[:, None] + steps * (y[:, None] - y[0]) / np.maximum(origins, 1),
        "line": intercept + slope * (origins + steps),
    }
    if (path := _autoregression(y, known, horizon)) is not None:
        paths["autoregression"] = path
    if y[:known].min() > 0:
        level, trend = level_and_trend(np.log(np.maximum(y, y[:known].min() / 100)) + 10)
        paths["theta_of_logarithms"] = np.exp(np.minimum(level + trend / 2 - 10, 50))
    return paths


def _lags(known: int) -> int:
    return max(1, min(known // 8, MOST_LAGS))


def latest_values(y: Array, count: int) -> Array:
    """A row for each origin in `y`, with its last `count` values, oldest first. The first value fills the start."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(y, (count - 1, 0), "edge"), count)


def _autoregression(y: Array, known: int, horizon: int) -> Array | None:
    """Linear regression on the last few values, fed its own forecasts. None if it would explode."""
    lags = _lags(known)
    window = latest_values(y, lags)
    weights, path = least_squares(window[lags - 1 : known - 1], y[lags:known], rcond=1e-10), []
    if known < FEWEST_FOR_AUTOREGRESSION or np.abs(np.roots([1, *-weights[-2::-1]])).max(initial=0) > LARGEST_ROOT:
        return None
    for _ in range(horizon):
        path.append(window @ weights[:-1] + weights[-1])
        window = np.column_stack([window[:, 1:], path[-1]])
    return np.transpose(path)


def _weights(paths: dict[str, Array], y: Array, known: int, season: int) -> Array:
    """Each method's weight at each origin, from its errors up to that origin. Recent errors count most."""
    next_step, all_steps = np.zeros((2, len(paths), len(y)))
    for at, (method, path) in enumerate(paths.items()):
        next_step[at, 1:] = (path[:-1, 0] - y[1:]) ** 2
        for step in range(1, min(path.shape[1] + 1, len(y))):
            all_steps[at, step:] += (path[:-step, step - 1] - y[step:]) ** 2 / step
        if method == "autoregression":  # its many parameters flatter it on the rows that it was fitted to
            for errors in (next_step, all_steps):
                errors[at, :known] *= (known + _lags(known) + 1) / max(known - 2 * _lags(known) - 1, 1)
    all_steps /= np.clip(np.arange(len(y)), 1, next(iter(paths.values())).shape[1])
    floor = 1e-20 * (np.mean(y[:known] ** 2) or 1)

    def recent_mean(errors: Array, memory: float) -> Array:
        return pd.DataFrame(errors.T).ewm(alpha=1 - memory ** (season**-0.5)).mean().to_numpy().T + floor

    near, far = recent_mean(next_step, MEMORY), recent_mean(all_steps, MEMORY)
    recent, drift = (list(paths).index(method) for method in ("recent_trend", "drift"))
    # In a smooth series, such as a population, each change is like the last. A turn is then no noise, but news.
    is_smooth = near[recent] < near[drift] / 2
    near, far = (np.where(is_smooth, recent_mean(next_step, SHORT_MEMORY), each) for each in (near, far))
    near, far = near / near.min(axis=0), far / far.min(axis=0)
    weights = np.exp(-((np.log(near) / np.log(POOR)) ** 4)) / np.sqrt(near * far)
    weights[recent] *= is_smooth | (near[recent] == 1)
    return weights / weights.sum(axis=0)
