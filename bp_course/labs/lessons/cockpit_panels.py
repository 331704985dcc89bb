"""The cockpit's two planes: the inputs, and the hidden space."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

import bp_helpers as bp
from bp_course.figures.fonts import users_label
from bp_course.figures.style import CLASS_COLOURS, CLASS_MARKERS, INK, OUTPUT_MAP
from bp_course.labs.heat_map import HeatMap
from bp_course.language import _
from bp_helpers import Array

GRID = 48  # points along each side of a surface
LONGEST_CLASS, LONGEST_INPUT = 10, 24  # characters of a name


class Plane:
    """Samples of two classes on `axes`, under a `title`, over a surface and its boundary at 0.5."""

    def __init__(self, axes: Axes, title: str) -> None:
        self.axes, self._limits = axes, np.zeros((2, 2))
        self._axis_names = "", ""
        self._class_names: list[str] = []
        axes.set_title(title)
        axes.xaxis.labelpad = axes.yaxis.labelpad = 1
        self._surface = HeatMap(axes, OUTPUT_MAP)
        self._training, self._held_out = [], []
        for colour, marker in zip(CLASS_COLOURS, CLASS_MARKERS, strict=True):
            self._training += axes.plot([], [], marker, color=colour, mec=INK, animated=True)
            self._held_out += axes.plot([], [], marker, color="white", mec=colour, animated=True)

    def span(self, limits: Array, ticks: Sequence[float] | None = None) -> Array:
        """Shows the rectangle between the two corners in `limits`, with these `ticks`, and gives a grid over it."""
        if not np.array_equal(limits, self._limits):
            self._limits = limits
            for axis in (self.axes.xaxis, self.axes.yaxis):
                if ticks is None:
                    axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
                else:
                    axis.set_ticks(ticks)
            self.axes.set(xlim=limits[:, 0], ylim=limits[:, 1])
            self._grid = np.stack(np.meshgrid(*np.linspace(limits[0], limits[1], GRID).T), axis=-1).reshape(-1, 2)
        return self._grid

    def paint(self, surface: Array, points: Array, T: Array, held: np.ndarray | bool = False) -> None:
        """Draws `surface`, a value for each point of the grid, and the `points` with targets `T`, some `held` out."""
        self._surface.show(surface.reshape(GRID, GRID), boundary=0.5)
        size = np.clip(42 / np.sqrt(len(T)), 2, 9).round()
        for lines, chosen, edge in [(self._training, np.logical_not(held), 0.12), (self._held_out, held, 0.24)]:
            for target, line in enumerate(lines):
                line.set_data(*points[(T[:, 0] == target) & chosen].T)
                line.set(markersize=size, markeredgewidth=min(size, 5) * edge)

    def name_axes(self, across: str, up: str) -> None:
        """Labels the axes `across` and `up`, as plain text."""
        if (across, up) != self._axis_names:
            self._axis_names = across, up
            self.axes.xaxis.label.set(**users_label(across, longest=LONGEST_INPUT))
            self.axes.yaxis.label.set(**users_label(up, longest=LONGEST_INPUT))

    def name_classes(self, classes: Sequence[str], with_held_out: bool = False) -> None:
        """Writes a legend of the `classes` beside the plane and, if `with_held_out`, of the hollow marker."""
        names = [*classes] + [_("held out")] * with_held_out
        if names == self._class_names:
            return
        self._class_names = names
        lines = [*self._training, self._held_out[0]][: len(names)]
        place: dict[str, Any] = {"bbox_to_anchor": (1, 1), "borderaxespad": 0, "frameon": False}
        legend = self.axes.legend(lines, [" "] * len(names), loc="upper left", handletextpad=0, **place)
        for target, (marker, text) in enumerate(zip(legend.get_lines(), legend.get_texts(), strict=True)):
            marker.set(markersize=6, markeredgewidth=0.9, animated=False)
            text.set(**users_label(names[target], longest=LONGEST_CLASS))


def input_names() -> tuple[str, str]:
    """The labels of two inputs that have no names of their own."""
    return _("input x₁"), _("input x₂")


class HiddenPanel:
    """The samples as the last hidden layer sees them, on `axes`.

    Two units get an axis each. Any other number is shown as two weighted means: of the units that raise y, and of
    those that lower it. The output depends on nothing else, so the straight boundary is exact.
    """

    def __init__(self, axes: Axes) -> None:
        self._plane = Plane(axes, _("Hidden space"))
        self._highest = 1.0

    def show(self, net: bp.Network, X: Array, T: Array, held: np.ndarray) -> None:
        """Places the samples `X`, with targets `T` and some `held` out, by their activations in `net`."""
        points, (weights,) = bp.forward(net, X).outputs[-2], net.weights[-1]
        labels = _("unit a₁"), _("unit a₂")
        if len(weights) != 2:
            groups = np.stack([weights.clip(min=0), weights.clip(max=0)])
            weights = groups.sum(axis=1)
            points = points @ groups.T / np.where(weights == 0, 1, weights)
            labels = _("units that raise y"), _("units that lower y")
        self._plane.name_axes(*labels)
        low, high = self._range(bp.ACTIVATIONS[net.activations[-2]], np.abs(points).max())
        margin = 0.12 * (high - low)
        ticks = [low, (low + high) / 2, high] if high < 1000 else None
        grid = self._plane.span(np.array([[low - margin] * 2, [high + margin] * 2]), ticks)
        self._plane.paint(bp.sigmoid(grid @ weights + net.biases[-1]), points, T, held)

    def _range(self, activation: bp.Activation, largest: float) -> tuple[float, float]:
        if np.isfinite(activation.highest):
            return activation.lowest, activation.highest
        # An unbounded activation's axes move seldom, because each move redraws the whole figure.
        if not self._highest / 4 < largest <= self._highest:
            self._highest = 2 ** np.ceil(np.log2(max(largest, 1)))
        return max(activation.lowest, -self._highest), self._highest
