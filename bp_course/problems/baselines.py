"""The simple forecasts that a network has to beat, and the measure of both."""

import numpy as np
from numpy.typing import ArrayLike

from bp_helpers import Array


def least_squares(X: Array, T: Array, rcond: float | None = None) -> Array:
    """The weights of the plane that fits targets `T` to inputs `X` best, with its bias in the last row.

    Directions of `X` that are weaker than `rcond` times the strongest are left out.
    """
    return np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), T, rcond)[0]


def mean_change(T: Array) -> Array:
    """How much the rows of `T` change in one step, on average."""
    return (T[-1] - T[0]) / max(len(T) - 1, 1)


def root_mean_square(values: ArrayLike) -> float:
    """The root of the mean of the squares of all the `values`. Of residuals, it is the RMSE."""
    return float(np.sqrt(np.mean(np.square(values))))
