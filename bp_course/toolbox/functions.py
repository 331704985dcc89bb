"""Transfer functions and measures of error."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bp_helpers import ACTIVATIONS, Array

from .fields import choose


class Transfer(NamedTuple):
    activation: str  # its name in bp_helpers
    active: tuple[float, float] | None  # the net inputs between its flat ends, if it has two


TRANSFERS = {
    "tansig": Transfer("tanh", (-2, 2)),
    "logsig": Transfer("sigmoid", (-4, 4)),
    "purelin": Transfer("linear", None),
    "satlin": Transfer("satlin", (0, 1)),
    "satlins": Transfer("satlins", (-1, 1)),
}
TRANSFER_OF = {transfer.activation: name for name, transfer in TRANSFERS.items()}


def activation_of(transfer: Any) -> str:
    """bp_helpers's name for a transfer function, which is given by name or as itself."""
    return TRANSFERS[choose(getattr(transfer, "__name__", transfer), TRANSFERS, "transfer function")].activation


def _apply(transfer: str, n: ArrayLike) -> Array:
    return ACTIVATIONS[activation_of(transfer)].function(np.asarray(n, dtype=float))


def tansig(n: ArrayLike) -> Array:
    return _apply("tansig", n)


def logsig(n: ArrayLike) -> Array:
    return _apply("logsig", n)


def purelin(n: ArrayLike) -> Array:
    return _apply("purelin", n)


def satlin(n: ArrayLike) -> Array:
    return _apply("satlin", n)


def satlins(n: ArrayLike) -> Array:
    return _apply("satlins", n)


def sumsqr(x: ArrayLike) -> float:
    return float(np.sum(np.square(np.asarray(x, dtype=float))))


def sse(*errors: Any) -> float:
    """Σe², called as `sse(E)`, `sse(T, Y)` or `sse(net, T, Y)`."""
    return sumsqr(_errors(errors))


def mse(*errors: Any) -> float:
    """The mean of e² over outputs and samples, called as `mse(E)`, `mse(T, Y)` or `mse(net, T, Y)`."""
    return float(np.mean(np.square(_errors(errors))))


def _errors(given: tuple) -> Array:
    if not 1 <= len(given) <= 3:
        raise TypeError("Give the errors, or the targets and the outputs: mse(T - Y) or mse(T, Y).")
    if len(given) == 1:
        return np.asarray(given[0], dtype=float)
    T, Y = (np.array(part, dtype=float, ndmin=2) for part in given[-2:])
    if T.shape != Y.shape:
        raise ValueError(f"The targets have shape {T.shape} and the outputs {Y.shape}. Does one need a transpose?")
    return T - Y
