"""Transfer functions: MATLAB's names for activations."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import N_
from bp_helpers import ACTIVATIONS, Array

from .fields import choose


class Transfer(NamedTuple):
    """The name of an `activation` in bp_helpers, and the `active` net inputs between its flat ends, if it has two."""

    activation: str
    active: tuple[float, float] | None


TRANSFERS = {
    "tansig": Transfer("tanh", (-2, 2)),
    "logsig": Transfer("sigmoid", (-4, 4)),
    "purelin": Transfer("linear", None),
    "poslin": Transfer("relu", None),
    "softmax": Transfer("softmax", None),
    "satlin": Transfer("satlin", (0, 1)),
    "satlins": Transfer("satlins", (-1, 1)),
}
TRANSFER_OF = {transfer.activation: name for name, transfer in TRANSFERS.items()}


def activation_of(transfer: Any) -> str:
    """bp_helpers's name for a `transfer` function, which is given by name or as itself."""
    return TRANSFERS[choose(transfer, TRANSFERS, N_("{name!r} is not a supported transfer function."))].activation


def _apply(transfer: str, n: ArrayLike) -> Array:
    return ACTIVATIONS[activation_of(transfer)].function(np.asarray(n, dtype=float).T).T


def tansig(n: ArrayLike) -> Array:
    """tanh of the net inputs `n`, from −1 to 1."""
    return _apply("tansig", n)


def logsig(n: ArrayLike) -> Array:
    """The sigmoid 1 / (1 + exp(−n)) of the net inputs `n`, from 0 to 1."""
    return _apply("logsig", n)


def purelin(n: ArrayLike) -> Array:
    """The net inputs `n` themselves."""
    return _apply("purelin", n)


def poslin(n: ArrayLike) -> Array:
    """max(n, 0) of the net inputs `n`, which is ReLU."""
    return _apply("poslin", n)


def satlin(n: ArrayLike) -> Array:
    """The net inputs `n`, clipped to the range from 0 to 1."""
    return _apply("satlin", n)


def satlins(n: ArrayLike) -> Array:
    """The net inputs `n`, clipped to the range from −1 to 1."""
    return _apply("satlins", n)


def softmax(n: ArrayLike) -> Array:
    """Turns each column of the net inputs `n` into probabilities that add up to 1. A flat list is one column."""
    return _apply("softmax", n)


def compet(n: ArrayLike) -> Array:
    """1 at the largest entry of each column of `n`, and 0 elsewhere. A flat list is one column."""
    values = np.asarray(n, dtype=float)
    return np.eye(len(values))[values.argmax(axis=0)].T
