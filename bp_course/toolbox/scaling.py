"""Scaling each row by its range or by its standard deviation, under the new names and the old."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import N_, _
from bp_helpers import Array

from .fields import choose
from .matrices import matrix, samples


@dataclass(eq=False)
class Settings:
    """A straight-line map for each row, y = (x − xoffset) · gain + a constant. A constant row is left as it is."""

    name: ClassVar[str]

    @classmethod
    def of(cls, values: Array, first: float, second: float) -> Self:
        """The settings that map the rows of `values` to the `first` and `second` number of the function's call."""
        raise NotImplementedError

    @property
    def xoffset(self) -> Array:
        """What is subtracted from each row, as a column."""
        return self._line[0][:, None]

    @property
    def gain(self) -> Array:
        """What each row is then multiplied by, as a column."""
        return self._line[1][:, None]

    def apply(self, rows: Array) -> Array:
        """Scales samples that are in `rows`."""
        xoffset, gain, yoffset = self._line
        return (rows - xoffset) * gain + yoffset

    def reverse(self, rows: Array) -> Array:
        """Takes scaled samples that are in `rows` back to their own units."""
        xoffset, gain, yoffset = self._line
        return (rows - yoffset) / gain + xoffset

    def _spans(self) -> tuple[Array, Array, float, float]:
        """Where a span of x begins and how long it is, and the same for the span of y that it is mapped to."""
        raise NotImplementedError

    @cached_property
    def _line(self) -> tuple[Array, Array, float]:
        xstart, xspan, ystart, yspan = self._spans()
        varies = np.ravel(xspan) > 0
        return np.where(varies, np.ravel(xstart), ystart), yspan / np.where(varies, np.ravel(xspan), yspan), ystart

    def __setattr__(self, name: str, value: Any) -> None:
        choose(name, self.__match_args__, N_("The settings have no field {name!r} that can be assigned."))
        vars(self)[name] = value
        vars(self).pop("_line", None)


@dataclass(eq=False)
class RangeSettings(Settings):
    """`mapminmax` takes each row from `xmin` and `xmax`, which are columns, to `ymin` and `ymax`."""

    xmin: Array
    xmax: Array
    ymin: float = -1
    ymax: float = 1

    name = "mapminmax"

    @classmethod
    def of(cls, values: Array, first: float, second: float) -> Self:
        return cls(values.min(axis=1, keepdims=True), values.max(axis=1, keepdims=True), first, second)

    @property
    def xrange(self) -> Array:
        """xmax − xmin."""
        return self.xmax - self.xmin

    @property
    def yrange(self) -> float:
        """ymax − ymin."""
        return self.ymax - self.ymin

    def _spans(self) -> tuple[Array, Array, float, float]:
        if not self.ymin < self.ymax:
            raise ValueError(
                _("ymin must be below ymax; got {ymin} and {ymax}.").format(ymin=self.ymin, ymax=self.ymax)
            )
        return self.xmin, self.xrange, self.ymin, self.yrange


@dataclass(eq=False)
class StdSettings(Settings):
    """`mapstd` takes each row from the mean `xmean` and deviation `xstd`, which are columns, to `ymean` and `ystd`."""

    xmean: Array
    xstd: Array
    ymean: float = 0
    ystd: float = 1

    name = "mapstd"

    @classmethod
    def of(cls, values: Array, first: float, second: float) -> Self:
        # Measured from the first sample, the deviation of a constant row is exactly zero.
        deviation = np.std(values - values[:, :1], axis=1, ddof=values.shape[1] > 1, keepdims=True)
        return cls(values.mean(axis=1, keepdims=True), deviation, first, second)

    def _spans(self) -> tuple[Array, Array, float, float]:
        if not self.ystd > 0:
            raise ValueError(_("ystd must be above 0; got {ystd}.").format(ystd=self.ystd))
        return self.xmean, self.xstd, self.ymean, self.ystd


def minmax(P: ArrayLike) -> Array:
    """A row [min, max] for each row of `P`."""
    values = matrix(P, "P")
    return np.column_stack([values.min(axis=1), values.max(axis=1)])


def mapminmax(x: Any, ymin: Any = -1, ymax: Any = 1) -> Any:
    """`y, ps = mapminmax(x)` maps each row to the range from −1 to 1.

    `mapminmax("apply", x, ps)` maps new data in the same way, and `mapminmax("reverse", y, ps)` maps back.
    New data are not clipped, and a constant row passes through unchanged.

    Parameters
    ----------
    x : matrix
        A column for each sample. A flat list is one row. The result is always a matrix.
    ymin, ymax : float
        Another range. `mapminmax(x, ps)` takes it from earlier settings.

    Examples
    --------
    >>> y, ps = mapminmax([10, 20, 30])
    >>> mapminmax("apply", [35, 40], ps).round(6).tolist()
    [[1.5, 2.0]]
    """
    if isinstance(ymin, RangeSettings):
        ymin, ymax = ymin.ymin, ymin.ymax
    return _process(RangeSettings, x, ymin, ymax)


def mapstd(x: Any, ymean: Any = 0, ystd: Any = 1) -> Any:
    """`y, ps = mapstd(x)` gives each row of `x` the mean `ymean` and the standard deviation `ystd`.

    It has the same other forms as `mapminmax`, such as `mapstd("apply", x, ps)` and `mapstd("reverse", y, ps)`.
    """
    if isinstance(ymean, StdSettings):
        ymean, ystd = ymean.ymean, ymean.ystd
    return _process(StdSettings, x, ymean, ystd)


def _process(kind: type[Settings], x: Any, first: Any, second: Any) -> Any:
    if isinstance(x, str):
        action = choose(x, ["apply", "reverse"], N_("{name!r} is not a supported action."))
        if not isinstance(second, Settings):
            raise TypeError(
                _('Write y, ps = {name}(x) first, and then {name}("{action}", data, ps).').format(
                    name=kind.name, action=action
                )
            )
        return getattr(second, action)(samples(first, len(second.gain), "x")).T
    values = matrix(x, "x")
    if len(values) > values.shape[1] == 1:
        raise ValueError(
            _(
                "x has shape {shape}, which is one sample and has no range, as each column is one sample. To scale a "
                'series, transpose it. To scale a new sample, use {name}("apply", x, ps).'
            ).format(shape=values.shape, name=kind.name)
        )
    settings = kind.of(values, first, second)
    return settings.apply(values.T).T, settings
