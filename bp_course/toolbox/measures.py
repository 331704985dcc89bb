"""Performance functions: how far the outputs Y are from the targets T."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import _
from bp_course.training import flatten
from bp_helpers import Array

from .matrices import matrix, same_shape
from .net import Net, require_net
from .parameters import NORMALIZATIONS, in_use

SMALLEST_PROBABILITY = np.finfo(float).tiny


class Performance:
    """The `performFcn` of `net`, with its `performParam`, in the targets' own units. Samples are in rows."""

    def __init__(self, net: Net) -> None:
        settings, outputs = in_use(net.performParam), net.output
        self.name = net.performFcn
        self.loss = "cross_entropy" if self.name == "crossentropy" else "squared"
        self.regularization = 1 - settings["ratio"] if self.name == "msereg" else settings["regularization"]
        self.both_outcomes = self.loss == "cross_entropy" and net.network.activations[-1] == "sigmoid"
        self._factors: Any = 1.0
        if (width := NORMALIZATIONS[settings.get("normalization", "none")]) and self.loss == "squared":
            spans = np.ptp(outputs.range, axis=1)
            self._factors = width / np.where((spans > 0) & (spans < np.inf), spans, width)
        # Training sees scaled residuals. These factors turn their squares into the squares that are reported.
        squares = np.ravel(self._factors / outputs._settings.gain.T if outputs._settings else self._factors) ** 2
        self.units = float(squares.sum() / len(squares))
        self.follows_error = self.name != "mae" and not self.regularization and np.ptp(squares) <= 1e-12 * self.units

    def per_error(self, residuals: int) -> float:
        """The performance on scaled data over the course's E, for so many `residuals`. E is a sum, and has a ½."""
        per_sum = 1 if self.loss == "cross_entropy" else 2
        return (1 - self.regularization) * per_sum / (1 if self.name == "sse" else residuals)

    def error(self, T: Array, Y: Array) -> float:
        """The measure of the outputs `Y` against the targets `T`, without any penalty."""
        if self.loss == "cross_entropy":
            return _mean(_cross_entropy(T, Y, self.both_outcomes))
        return _of_residuals(self.name, (T - Y) * self._factors)

    def __call__(self, T: Array, Y: Array, weights: Array) -> float:
        """`error` of `T` and `Y`, mixed with the mean square of the flat `weights`."""
        share = self.regularization
        return (1 - share) * self.error(T, Y) + (share and share * float(weights @ weights) / len(weights))


def perform(net: Net, T: ArrayLike, Y: ArrayLike) -> float:
    """How far the outputs `Y` are from the targets `T`, by the `performFcn` and `performParam` of `net`.

    Entries that are NaN are left out, as in `T * tr.testMask[0]`.
    """
    require_net(net, configured=True)
    T, Y = same_shape(T, Y)
    if len(T) != net.output.size:
        raise ValueError(
            _("T has shape {shape}, but shape ({rows}, samples) is needed.").format(shape=T.shape, rows=net.output.size)
        )
    performance = Performance(net)
    performance.both_outcomes = len(T) == 1
    return performance(T.T, Y.T, flatten(net.network.weights, net.network.biases))


def mse(*errors: Any) -> float:
    """The mean of the squared `errors`, with no ½: `mse(E)`, `mse(T, Y)` or `mse(net, T, Y)`. NaN is left out."""
    return _of_residuals("mse", _residuals(errors))


def sse(*errors: Any) -> float:
    """The sum of the squared `errors`, which are given as for `mse`."""
    return _of_residuals("sse", _residuals(errors))


def mae(*errors: Any) -> float:
    """The mean size of the `errors`, which are given as for `mse`."""
    return _of_residuals("mae", _residuals(errors))


def sumsqr(x: ArrayLike) -> float:
    """The sum of the squares of the numbers in `x`. NaN is left out."""
    return sse(x)


def crossentropy(*arguments: Any) -> float:
    """The mean of −t ln y over outputs and samples, from the `arguments` `(T, Y)` or `(net, T, Y)`.

    One row adds −(1 − t) ln(1 − y). NaN is left out.
    """
    T, Y = _targets_and_outputs(arguments)
    return _mean(_cross_entropy(T, Y, len(T) == 1))


def gsubtract(a: ArrayLike, b: ArrayLike) -> Array:
    """`a` − `b`, as a matrix. A single row or column is repeated to fit the other."""
    return matrix(a, "a", finite=False) - matrix(b, "b", finite=False)


def _cross_entropy(T: Array, Y: Array, both_outcomes: bool) -> Array:
    terms = -T * np.log(np.maximum(Y, SMALLEST_PROBABILITY))
    return terms + _cross_entropy(1 - T, 1 - Y, False) if both_outcomes else terms


def _of_residuals(name: str, residuals: Array) -> float:
    terms = np.abs(residuals) if name == "mae" else residuals * residuals
    return float(np.nansum(terms)) if name == "sse" else _mean(terms)


def _mean(terms: Array) -> float:
    """It leaves NaN out, and is NaN if that leaves nothing."""
    if np.isnan(total := terms.sum()):
        terms = terms[~np.isnan(terms)]
        total = terms.sum()
    return float(total / terms.size) if terms.size else np.nan


def _residuals(given: tuple) -> Array:
    if len(given) == 1:
        return np.asarray(given[0], dtype=float)
    return np.subtract(*_targets_and_outputs(given))


def _targets_and_outputs(given: tuple) -> tuple[Array, Array]:
    if not (len(given) == 2 or (len(given) == 3 and isinstance(given[0], Net))):
        raise TypeError(
            _(
                "Give the errors, or the targets and the outputs, as in mse(T, Y) or mse(net, T, Y). Error weights are "
                "not provided. For regularization, set it in net.performParam and call perform(net, T, Y)."
            )
        )
    return same_shape(*given[-2:])
