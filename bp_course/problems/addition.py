"""Sums for a network to learn and forget, after the usual description of McCloskey and Cohen's experiment (1989)."""

import numpy as np

from bp_course.language import _
from bp_helpers import Array, Network

from .datasets import Samples

OFF, ON = 0.1, 0.9
PLUS = [1.0, 1.0, 0.0, 0.0]  # four inputs name the operation, which here is always the same


def digit(n: int) -> Array:
    """The twelve units that code the digit `n`: n, n + 1 and n + 2 are on, so that close digits share units."""
    return np.isin(np.arange(12), [n, n + 1, n + 2]).astype(float)


def sums_with(n: int) -> Samples:
    """The 17 sums n + 1 … n + 9 and 1 + n … 9 + n for the digit `n`, as 28 inputs and 24 targets."""
    pairs = [(a, b) for a in range(1, 10) for b in range(1, 10) if n in (a, b)]
    if not pairs:
        raise ValueError(_("n must be a digit from 1 to 9; got {n!r}.").format(n=n))
    return np.array([[*digit(a), *PLUS, *digit(b)] for a, b in pairs]), np.array([_target(a + b) for a, b in pairs])


def read_answers(outputs: Array) -> np.ndarray:
    """For each row of `outputs`, the number from 0 to 99 whose pattern is nearest."""
    return 10 * _nearest_digit(outputs[:, :12]) + _nearest_digit(outputs[:, 12:])


def percent_right(net: Network, X: Array, T: Array) -> float:
    """The percentage of the sums `X`, with the answers `T`, that `net` gets right."""
    return float(100 * np.mean(read_answers(net.predict(X)) == read_answers(T)))


def _target(total: int) -> Array:
    return np.where(np.concatenate([digit(total // 10), digit(total % 10)]), ON, OFF)


def _nearest_digit(units: Array) -> np.ndarray:
    # Every digit lights three units, so the nearest is the one whose three add up to most.
    return np.argmax(units[:, :-2] + units[:, 1:-1] + units[:, 2:], axis=1)
