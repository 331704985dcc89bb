"""Which samples are trained on, which stop the training, and which are kept for a test."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bp_course.checks import whole_number
from bp_course.language import _

from .caller import Results
from .matrices import matrix
from .parameters import CHECKS, Parameters, in_use
from .seeding import generator_for

_RATIOS = {"trainRatio": 0.7, "valRatio": 0.15, "testRatio": 0.15}
DIVIDERS: dict[str, dict[str, Any]] = {
    "": {},
    "dividetrain": {},
    "dividerand": _RATIOS,
    "divideblock": _RATIOS,
    "divideint": _RATIOS,
    "divideind": {"trainInd": (), "valInd": (), "testInd": ()},
}


class Division(NamedTuple):
    """The column numbers of the samples to `train` on, for `validation` and for the `test`."""

    train: Any
    validation: Any
    test: Any


def divide(count: int, divider: str, settings: Parameters, seed: int) -> Division:
    """Divides `count` samples by the function called `divider`, with its `settings` and this `seed`."""
    if not DIVIDERS[divider]:
        return Division(np.arange(count), np.arange(0), np.arange(0))
    parts = _divide(count, divider, list(in_use(settings).values()), seed)
    if len(parts.train) == 0:
        raise ValueError(_('net.divideParam leaves no sample to train on. Mend it, or set net.divideFcn = "".'))
    return parts


def dividerand(Q: Any, trainRatio: float = 0.7, valRatio: float = 0.15, testRatio: float = 0.15) -> Results:
    """`trainInd, valInd, testInd = dividerand(Q)` divides samples at random. The indices count from 0.

    Parameters
    ----------
    Q : int or matrix
        The number of samples. A matrix gives its three groups of columns, and then the three lists of indices.
    trainRatio, valRatio, testRatio : float
        The shares of the three groups.

    Examples
    --------
    >>> [len(indices) for indices in dividerand(20)]
    [14, 3, 3]
    """
    return _as_function(Q, "dividerand", trainRatio, valRatio, testRatio)


def divideblock(Q: Any, trainRatio: float = 0.7, valRatio: float = 0.15, testRatio: float = 0.15) -> Results:
    """Like `dividerand`, with the same `Q`, `trainRatio`, `valRatio` and `testRatio`, but in three blocks, in order."""
    return _as_function(Q, "divideblock", trainRatio, valRatio, testRatio)


def divideint(Q: Any, trainRatio: float = 0.7, valRatio: float = 0.15, testRatio: float = 0.15) -> Results:
    """Like `dividerand`, with the same `Q`, `trainRatio`, `valRatio` and `testRatio`, but evenly interleaved."""
    return _as_function(Q, "divideint", trainRatio, valRatio, testRatio)


def divideind(Q: Any, trainInd: ArrayLike, valInd: ArrayLike, testInd: ArrayLike) -> Results:
    """Like `dividerand` for `Q`, but into the columns that `trainInd`, `valInd` and `testInd` list, counting from 0."""
    return _as_function(Q, "divideind", trainInd, valInd, testInd)


def _as_function(Q: Any, divider: str, *settings: Any) -> Results:
    checked = [CHECKS[name](name, value) for name, value in zip(DIVIDERS[divider], settings, strict=True)]
    if np.ndim(Q) == 0:
        return Results(_divide(whole_number("Q", Q, 1), divider, checked, None))
    data = matrix(Q, "Q", finite=False)
    parts = _divide(data.shape[1], divider, checked, None)
    return Results([*(data[:, part] for part in parts), *parts], usual=3)


def _divide(count: int, divider: str, settings: list[Any], seed: int | None) -> Division:
    if divider == "divideind":
        parts = Division(*(np.array(indices, dtype=int) for indices in settings))
        if (last := np.concatenate(parts).max(initial=0)) >= count:
            raise ValueError(
                _("The division names column {column}, but the columns count from 0 to {highest}.").format(
                    column=last, highest=count - 1
                )
            )
        return parts
    if not sum(settings):
        raise ValueError(_("trainRatio, valRatio and testRatio are all 0, which leaves no sample to train on."))
    validation, test = (int(count * ratio / sum(settings) + 0.5) for ratio in settings[1:])
    test = min(test, count - validation) if settings[0] else count - validation
    sizes = [count - validation - test, validation, test]
    if divider == "divideint":
        # Each group's members are spaced evenly from 0 to 1, and the samples are handed out in that order.
        places = np.concatenate([(np.arange(size) + 0.5) / size for size in sizes])
        order = places.argsort(kind="stable").argsort()
    else:
        order = generator_for(seed).permutation(count) if divider == "dividerand" else np.arange(count)
    return Division(*map(np.sort, np.split(order, np.cumsum(sizes[:2]))))
