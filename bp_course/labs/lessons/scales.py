"""Two ways to show values that lie beyond the usual limits of an axes: mark them at the edge, or make room."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike


class ScaleLine:
    """A moving line on `axes`, in Matplotlib's `style`. A value off the scale is a hollow triangle at that edge."""

    def __init__(self, axes: Axes, **style: Any) -> None:
        self._axes = axes
        (self.line,) = axes.plot([], [], animated=True, **style)
        hollow: dict[str, Any] = {"color": self.line.get_color(), "mfc": "white", "clip_on": False, "in_layout": False}
        self.below, self.above = axes.plot([], [], "v", [], [], "^", animated=True, **hollow)

    def show(self, x: ArrayLike, y: ArrayLike) -> None:
        """Draws the points (`x`, `y`)."""
        (low, high), x, y = self._axes.get_ylim(), np.asarray(x), np.asarray(y)
        self.line.set_data(x, y.clip(low / 1000, high * 1000))  # a logarithmic scale has no place for 0 or infinity
        for marks, is_off, edge in ((self.below, y < low, low), (self.above, y > high, high)):
            marks.set_data(x[is_off], np.full(is_off.sum(), edge))


def make_room(axes: Axes, values: ArrayLike, usual: tuple[float, float]) -> None:
    """Widens the `usual` limits of y to hold `values`, in coarse steps, since new limits redraw the whole figure."""
    (low, high), y = usual, np.asarray(values)
    step = (high - low) / 4
    below, above = (np.ceil(beyond.max(initial=0) / step) for beyond in (low - y, y + step / 10 - high))
    limits = low - below * step, high + above * step
    if limits != axes.get_ylim():
        axes.set_ylim(*limits)
