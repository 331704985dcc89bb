"""`net.inputs[0]` and `net.outputs[-1]`: what the network was configured for, and how it scales that."""

import copy
from typing import Any

import numpy as np

from bp_course.language import N_, _, written
from bp_helpers import ACTIVATIONS, Array

from .fields import Strict, choose
from .matrices import first_few
from .scaling import RangeSettings, Settings, StdSettings, minmax

SCALINGS = ("mapminmax", "mapstd")
# Scripts list these too. There is nothing for them to do: a constant input gets no weight, and NaN is refused.
IDLE_PROCESSES = ("removeconstantrows", "remconstantrows", "fixunknowns")


def statistics_of(values: Array) -> Array:
    """A row [min, max, mean, standard deviation] for each row of `values`."""
    spread = StdSettings.of(values, 0, 1)
    return np.hstack([minmax(values), spread.xmean, spread.xstd])


class Port(Strict):
    """The inputs or the outputs, `called` so in scripts, which the functions in `processFcns` scale.

    `statistics` are those of `statistics_of`, or NaN where no data were seen. Outputs are scaled to suit the last
    layer's `activation`.
    """

    def __init__(self, called: str, statistics: Array, processFcns: Any, activation: str = "linear") -> None:
        self._called, self._statistics, self._activation = called, statistics, activation
        self.processFcns = processFcns

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self._statistics)

    @property
    def range(self) -> Array:
        """[min, max] of each row."""
        return np.where(np.isnan(self._statistics[:, :2]), [-np.inf, np.inf], self._statistics[:, :2])

    @property
    def processFcns(self) -> list[str]:
        """The names of the processing functions. Assign [] for no scaling, or ["mapstd"]."""
        return list(self._names)

    @processFcns.setter
    def processFcns(self, names: Any) -> None:
        given = [names] if isinstance(names, str) or callable(names) else names
        chosen = [
            choose(it, SCALINGS + IDLE_PROCESSES, N_("{name!r} is not a supported processing function."))
            for it in given
        ]
        if set(chosen) & set(SCALINGS) and np.isnan(self._statistics).any():
            raise ValueError(_("This network has seen no targets to scale by. First write net = configure(net, P, T)."))
        self._names = chosen
        self._settings = self._scaling()

    @property
    def processSettings(self) -> list[Settings | None]:
        """The settings of each processing function, or None for one that changes nothing."""
        return [self._settings if name == getattr(self._settings, "name", None) else None for name in self._names]

    def _suit(self, activation: str) -> None:
        if activation != self._activation:
            self._activation = activation
            self._settings = self._scaling()

    def _scaling(self) -> Settings | None:
        """Each scaling undoes any before it, so the last one counts."""
        names = [name for name in self._names if name in SCALINGS]
        if not (names and self.size) or self._activation == "softmax":
            return None
        low, high, mean, deviation = self._statistics.T[:, :, None]
        # Both functions leave a constant row unscaled, however large. Widening its range by 1 sends it to the middle.
        margin = low == high
        if names[-1] == "mapstd":
            return StdSettings(mean, deviation + margin)
        if ACTIVATIONS[self._activation].lowest != 0:
            return RangeSettings(low - margin, high + margin)
        if low.min() >= 0 and high.max() <= 1:  # such as probabilities, which must keep their meaning
            return RangeSettings(np.zeros_like(low), np.ones_like(low), 0, 1)
        return RangeSettings(low - margin, high + margin, 0, 1)

    def _inwards(self, rows: Array) -> Array:
        """Samples in rows, from the user's units to the network's."""
        return self._settings.apply(rows) if self._settings else rows

    def _outwards(self, rows: Array) -> Array:
        return self._settings.reverse(rows) if self._settings else rows

    def __copy__(self) -> "Port":
        fresh = object.__new__(Port)
        vars(fresh).update(vars(self), _settings=self._settings and copy.copy(self._settings))
        return fresh

    def __repr__(self) -> str:
        settings = self._settings
        if not self.size:
            return _("not configured yet")
        if not isinstance(settings, RangeSettings):
            return settings.name if settings else _("not scaled")
        rows = [f"[{written(low)}, {written(high)}]" for low, high in np.hstack([settings.xmin, settings.xmax])]
        ranges = first_few(rows, 4)
        return _("mapminmax, from {ranges} to [{ymin:g}, {ymax:g}]").format(
            ranges=ranges, ymin=settings.ymin, ymax=settings.ymax
        )
