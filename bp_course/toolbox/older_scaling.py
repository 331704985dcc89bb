"""The names that `mapminmax` and `mapstd` replaced, which textbooks still use."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import _
from bp_helpers import Array

from .matrices import matrix
from .scaling import RangeSettings, StdSettings, mapminmax, mapstd


def premnmx(p: ArrayLike, t: ArrayLike | None = None) -> tuple[Array, ...]:
    """Scales each row of the inputs `p`, and of any targets `t`, to [−1, 1].

    Write `pn, minp, maxp = premnmx(p)`, or `pn, minp, maxp, tn, mint, maxt = premnmx(p, t)`.
    """
    pn, settings = mapminmax(p)
    return pn, settings.xmin, settings.xmax, *(() if t is None else premnmx(t))


def tramnmx(p: ArrayLike, minp: ArrayLike, maxp: ArrayLike) -> Array:
    """Scales new data `p` by the `minp` and `maxp` that `premnmx` found. They may land outside [−1, 1]."""
    return mapminmax("apply", p, _from_range(minp, maxp))


def postmnmx(pn: ArrayLike, minp: ArrayLike, maxp: ArrayLike, *targets: ArrayLike) -> Any:
    """Undoes `premnmx`: `p = postmnmx(pn, minp, maxp)`. With the same three for the `targets`, it gives `p, t`."""
    p = mapminmax("reverse", pn, _from_range(minp, maxp))
    return (p, postmnmx(*targets)) if targets else p


def prestd(p: ArrayLike, t: ArrayLike | None = None) -> tuple[Array, ...]:
    """`pn, meanp, stdp = prestd(p)` scales each row to mean 0 and deviation 1. Targets `t` give three more results."""
    pn, settings = mapstd(p)
    return pn, settings.xmean, settings.xstd, *(() if t is None else prestd(t))


def trastd(p: ArrayLike, meanp: ArrayLike, stdp: ArrayLike) -> Array:
    """Scales new data `p` by the `meanp` and `stdp` that `prestd` found."""
    return mapstd("apply", p, _from_deviation(meanp, stdp))


def poststd(pn: ArrayLike, meanp: ArrayLike, stdp: ArrayLike, *targets: ArrayLike) -> Any:
    """Undoes `prestd`: `p = poststd(pn, meanp, stdp)`. With the same three for the `targets`, it gives `p, t`."""
    p = mapstd("reverse", pn, _from_deviation(meanp, stdp))
    return (p, poststd(*targets)) if targets else p


def _from_range(minp: ArrayLike, maxp: ArrayLike) -> RangeSettings:
    lowest, highest = matrix(minp, "minp").reshape(-1, 1), matrix(maxp, "maxp").reshape(-1, 1)
    if lowest.shape != highest.shape or np.any(lowest > highest):
        raise ValueError(_("Give the minimum of each row and then its maximum, as premnmx returns them."))
    return RangeSettings(lowest, highest)


def _from_deviation(meanp: ArrayLike, stdp: ArrayLike) -> StdSettings:
    mean, deviation = matrix(meanp, "meanp").reshape(-1, 1), matrix(stdp, "stdp").reshape(-1, 1)
    if mean.shape != deviation.shape or np.any(deviation < 0):
        raise ValueError(_("Give the mean of each row and then its standard deviation, as prestd returns them."))
    return StdSettings(mean, deviation)
