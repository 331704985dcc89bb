"""Min–max scaling of each row, by its old names and its new one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_helpers import Array, MinMaxScaler

from .fields import choose
from .matrices import matrix, samples


@dataclass(eq=False)
class Settings:
    """What `mapminmax` saw, and where it maps that. `xmin` and `xmax` are columns, with a number for each row."""

    xmin: Array
    xmax: Array
    ymin: float = -1
    ymax: float = 1

    @classmethod
    def of(cls, values: Array, ymin: float = -1, ymax: float = 1) -> "Settings":
        return cls(values.min(axis=1, keepdims=True), values.max(axis=1, keepdims=True), ymin, ymax)

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self)[choose(name, self.__dataclass_fields__, "field of mapminmax's settings")] = value
        vars(self).pop("scaler", None)

    @cached_property
    def scaler(self) -> MinMaxScaler:
        """The same map for samples in rows. A constant is mapped from [ymin, ymax], and so is left as it is."""
        if not self.ymin < self.ymax:
            raise ValueError(f"ymin must be below ymax; got {self.ymin} and {self.ymax}.")
        varies = self.xmax > self.xmin
        lowest, highest = np.where(varies, self.xmin, self.ymin), np.where(varies, self.xmax, self.ymax)
        return MinMaxScaler(lowest.ravel(), highest.ravel(), self.ymin, self.ymax)

    def map(self, data: ArrayLike, reverse: bool = False) -> Array:
        scaler, rows = self.scaler, samples(data, len(self.xmin), "x")
        return (scaler.unscale(rows) if reverse else scaler.scale(rows)).T.reshape(np.shape(data))


def minmax(P: ArrayLike) -> Array:
    """[min, max] of each row."""
    settings = Settings.of(matrix(P, "P"))
    return np.hstack([settings.xmin, settings.xmax])


def mapminmax(x: Any, ymin: Any = -1, ymax: Any = 1) -> Any:
    """`y, ps = mapminmax(x)` maps each row to [−1, 1]. For another range: `mapminmax(x, 0, 1)` or `mapminmax(x, ps)`.

    `mapminmax("apply", x, ps)` maps new data in the same way, and `mapminmax("reverse", y, ps)` maps back.
    """
    if isinstance(x, str):
        action, data, settings = choose(x, ["apply", "reverse"], "action of mapminmax"), ymin, ymax
        if not isinstance(settings, Settings):
            raise TypeError(f'Write y, ps = mapminmax(x) first, and then mapminmax("{action}", data, ps).')
        return settings.map(data, reverse=action == "reverse")
    if isinstance(ymin, Settings):
        ymin, ymax = ymin.ymin, ymin.ymax
    values = matrix(x, "x")
    if len(values) > values.shape[1] == 1:
        raise ValueError(
            f"x has shape {values.shape}, which is one sample and has no range, as each column is one sample. To scale "
            'a series, transpose it. To scale a new sample, use mapminmax("apply", x, ps) or tramnmx.'
        )
    settings = Settings.of(values, ymin, ymax)
    return settings.map(x), settings


def premnmx(p: ArrayLike, t: ArrayLike | None = None) -> tuple[Array, ...]:
    """`pn, minp, maxp = premnmx(p)`, or `pn, minp, maxp, tn, mint, maxt = premnmx(p, t)`."""
    pn, settings = mapminmax(p)
    return pn, settings.xmin, settings.xmax, *(() if t is None else premnmx(t))


def tramnmx(p: ArrayLike, minp: ArrayLike, maxp: ArrayLike) -> Array:
    """Scales new data by the range that `premnmx` found. They may land outside [−1, 1]."""
    return _from_range(minp, maxp).map(p)


def postmnmx(pn: ArrayLike, minp: ArrayLike, maxp: ArrayLike, *targets: ArrayLike) -> Any:
    """Undoes `premnmx`: `p = postmnmx(pn, minp, maxp)`, or `p, t = postmnmx(pn, minp, maxp, tn, mint, maxt)`."""
    p = _from_range(minp, maxp).map(pn, reverse=True)
    return (p, postmnmx(*targets)) if targets else p


def _from_range(minp: ArrayLike, maxp: ArrayLike) -> Settings:
    lowest, highest = matrix(minp, "minp").reshape(-1, 1), matrix(maxp, "maxp").reshape(-1, 1)
    if lowest.shape != highest.shape or np.any(lowest > highest):
        raise ValueError("Give the minimum of each row and then its maximum, as premnmx returns them.")
    return Settings(lowest, highest)
