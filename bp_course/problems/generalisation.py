"""Lesson 09's problems, each with samples to learn from and samples to be judged on."""

from typing import NamedTuple

import numpy as np

from bp_helpers import Array, MinMaxScaler, Network, error

from .datasets import Samples, numbers

SUNSPOT_YEARS = 9  # a network is given this many years, and forecasts the next


class Split(NamedTuple):
    """Three sets with no sample in common: `training` sets the weights, `validation` chooses, and `test` judges."""

    training: Samples
    validation: Samples
    test: Samples


def rms_error(net: Network, X: Array, T: Array) -> float:
    """The RMSE of `net` on the inputs `X` and targets `T`. Unlike E, it does not grow with the number of samples."""
    return float(np.sqrt(2 * error(net, X, T) / T.size))


def wave(x: Array) -> Array:
    """sin πx, for each number in `x`."""
    return np.sin(np.pi * x)


def noisy_wave(noise: float = 0.2, seed: int = 0) -> Split:
    """15, 30 and 200 evenly spaced samples of sin πx. `seed` draws normal noise, whose deviation is `noise`."""
    rng = np.random.default_rng(seed)

    def measured(count: int, end: float) -> Samples:
        X = np.linspace(-end, end, count)[:, None]
        return X, wave(X) + noise * rng.normal(size=X.shape)

    return Split(measured(15, 1.0), measured(30, 0.97), measured(200, 0.99))


def penguins() -> tuple[Split, float]:
    """Body mass from bill length, bill depth and flipper length; and the grams in one unit of the scaled target.

    The two birds that were not measured are dropped. The other 342 are dealt at random into three equal sets.
    """
    columns = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    birds = numbers("penguins", columns)
    return _scaled_split(np.random.default_rng(0).permutation(birds[~np.isnan(birds).any(axis=1)]), [114, 228])


def sunspots() -> tuple[Split, float]:
    """A year's sunspot number from the nine before it; and the sunspots in one unit of the scaled target.

    The sets are in date order: 1709 to 1858, 1859 to 1933, and 1934 to 2008.
    """
    spots = numbers("sunspots", ["sunspots"])
    return _scaled_split(np.lib.stride_tricks.sliding_window_view(spots, SUNSPOT_YEARS + 1), [150, 225])


def _scaled_split(rows: Array, cuts: list[int]) -> tuple[Split, float]:
    """The last column is the target. Only the training rows set the scale."""
    scaler = MinMaxScaler.fit(rows[: cuts[0]])
    sets = [(part[:, :-1], part[:, -1:]) for part in np.split(scaler.scale(rows), cuts)]
    return Split(*sets), float(scaler.maximum[-1] - scaler.minimum[-1]) / 2
