"""The cockpit's diagram of the weights, and what it says about the one that is pointed at."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

import bp_helpers as bp
from bp_course.figures.network import Link, Unit, distances_to_segments, subscript
from bp_course.figures.style import BLUE, GREY, INK, RED
from bp_course.language import _, with_minus
from bp_helpers import Array

from .cockpit_run import SteeredRun

Part = Unit | Link

# In inches, which are also the axes' units.
SIDE, BOTTOM, UNIT_REACH, LINK_REACH = 0.32, 0.05, 0.11, 0.1
ALONG = 0.37  # the keyboard's cursor stops this far along a link, away from where links cross


class WeightsPanel:
    """Draws a network's links on `axes`, each as thick as its weight is large."""

    def __init__(self, axes: Axes) -> None:
        self._width, self._height = np.divide(axes.bbox.size, axes.figure.dpi)
        axes.set(title=_("Weights"), xlim=(0, self._width), ylim=(0, self._height), xticks=[], yticks=[])
        axes.spines[:].set_visible(False)
        self._sizes: list[int] = []
        self._fit([2, 1])
        for unit, name, shift in [((0, 0), "x₁", -0.2), ((0, 1), "x₂", -0.2), ((1, 0), "y", 0.2)]:
            x, y = self._centres[unit]
            axes.text(x + shift, y, name, ha="center", va="center")
        self._lines = LineCollection([], animated=True)
        axes.add_collection(self._lines, autolim=False)
        (self._units,) = axes.plot([], [], "o", ms=10, mfc="white", mec=INK, zorder=3, animated=True)
        (self._lit_link,) = axes.plot([], [], "-", color=INK, linewidth=2.5, zorder=2.5, animated=True)
        (self._lit_unit,) = axes.plot([], [], "o", ms=11, color=INK, zorder=4, animated=True)
        self._caption = axes.text(self._width / 2, -0.2, "", ha="center", size=9.5, animated=True)

    def places(self) -> Array:
        """A point on each unit and then on each link, for the keyboard to visit."""
        on_links = self._segments[:, 0] + ALONG * (self._segments[:, 1] - self._segments[:, 0])
        return np.vstack([[centre for (layer, _), centre in self._centres.items() if layer], on_links])

    def part_at(self, x: float, y: float) -> Part | None:
        """The unit, or else the link, at the point `x`, `y`."""
        distance, unit = min((np.hypot(*centre - (x, y)), unit) for unit, centre in self._centres.items())
        distances = distances_to_segments((x, y), self._segments)
        if distance < UNIT_REACH:
            return unit if unit[0] else None
        return self._links[distances.argmin()] if distances.min() < LINK_REACH else None

    def show(self, net: bp.Network, pointed: Part | None, caption: str) -> None:
        """Draws the weights of `net`. If a part is `pointed` at, it is picked out, with its `caption`."""
        self._fit(net.sizes)
        weights = np.concatenate([W.ravel() for W in net.weights])
        is_crowded = len(weights) > 40
        # Widths come in steps, so that a link is not sent to the page again for a change that cannot be seen.
        widths = 0.4 + np.round((2.5 if is_crowded else 4.5) * np.tanh(np.abs(weights) / 8) * 4) / 4
        self._lines.set_segments(list(self._segments))
        self._lines.set(
            linewidth=widths,
            color=[RED if weight > 0 else BLUE for weight in weights],
            linestyle=["-" if weight > 0 else (0, (2.5, 1)) for weight in weights],
            alpha=0.35 if pointed else 1,
        )
        self._units.set_data(*np.transpose(list(self._centres.values())))
        self._lit_unit.set_data(
            *np.reshape([self._centres[pointed]] if pointed and len(pointed) == 2 else [], (-1, 2)).T
        )
        self._lit_link.set_data(*self._segments[[link == pointed for link in self._links]].reshape(-1, 2).T)
        self._caption.set(text=caption or _("solid: positive    dashed: negative"), color=INK if caption else GREY)

    def _fit(self, sizes: Sequence[int]) -> None:
        if sizes == self._sizes:
            return
        self._sizes, columns = list(sizes), np.linspace(SIDE, self._width - SIDE, len(sizes))
        self._centres: dict[Unit, Array] = {
            (layer, unit): np.array([columns[layer], BOTTOM + (self._height - BOTTOM) * (1 - (unit + 0.5) / size)])
            for layer, size in enumerate(sizes)
            for unit in range(size)
        }
        self._links = [
            (layer, to, origin)
            for layer, (below, size) in enumerate(pairwise(sizes), start=1)
            for to, origin in np.ndindex(size, below)
        ]
        self._segments = np.array([(self._centres[n - 1, i], self._centres[n, j]) for n, j, i in self._links])


def describe(part: Part, run: SteeredRun) -> tuple[str, str]:
    """A short caption and a whole sentence, with the value and the gradient of that `part` of the network in `run`."""
    net, (weight_grads, bias_grads) = run.network, run.gradients()
    layer, to = part[:2]
    name = _name(layer, to, net)
    if len(part) == 3:
        value, gradient = (_signed(values[layer - 1][to, part[2]]) for values in (net.weights, weight_grads))
        sentence = _("The weight from {origin} to {unit} is {value}, and its gradient is {gradient}.")
        return f"w = {value}    ∂E/∂w = {gradient}", sentence.format(
            origin=_name(layer - 1, part[2], net), unit=name, value=value, gradient=gradient
        )
    value, gradient = (_signed(values[layer - 1][to]) for values in (net.biases, bias_grads))
    outputs = bp.forward(net, run.X).outputs[layer][:, to]
    return f"b = {value}    ∂E/∂b = {gradient}", (
        _("Unit {name} gives {low} to {high}. Its bias is {value}, and the bias's gradient is {gradient}.").format(
            name=name, low=_signed(outputs.min()), high=_signed(outputs.max()), value=value, gradient=gradient
        )
    )


def _name(layer: int, unit: int, net: bp.Network) -> str:
    if layer == len(net.weights):
        return "y"
    above = f"⁽{'¹²³'[layer - 1]}⁾" if layer and len(net.weights) > 2 else ""
    return f"{'a' if layer else 'x'}{subscript(unit + 1)}{above}"


def _signed(value: float) -> str:
    return with_minus(value, ".3g")
