"""A network drawn as circles and arrows."""

from collections.abc import Collection, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import _

from .still import panels, picture
from .style import BLUE, GREY, INK, RED

Unit = tuple[int, int]  # (layer, unit), where layer 0 is the inputs
Link = tuple[int, int, int]  # (layer, to, from), in the order of a weight's indices

RADIUS = 0.24
LABEL_BOX = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none"}


class Diagram:
    """A network of these `sizes` on `axes`, to label and light up. Units are 1 apart, and layers `layer_gap`."""

    def __init__(self, axes: Axes, sizes: Sequence[int], layer_gap: float = 2.0) -> None:
        self.axes = axes
        self.centres = {
            (layer, unit): np.array([layer * layer_gap, (size - 1) / 2 - unit])
            for layer, size in enumerate(sizes)
            for unit in range(size)
        }
        self.circles = {
            unit: Circle(tuple(centre), RADIUS, facecolor="white", zorder=3) for unit, centre in self.centres.items()
        }
        self.arrows = {
            (layer, to, origin): FancyArrowPatch((0, 0), (1, 1), arrowstyle="-|>", mutation_scale=12)
            for layer, (below, size) in enumerate(pairwise(sizes), start=1)
            for to, origin in product(range(size), range(below))
        }
        for patch in [*self.circles.values(), *self.arrows.values()]:
            axes.add_patch(patch)
        half_height = (max(sizes) - 1) / 2 + 0.6
        axes.set(xlim=(-0.5, (len(sizes) - 1) * layer_gap + 0.5), ylim=(-half_height, half_height), aspect="equal")
        axes.set_axis_off()
        self.light()

    def light(self, units: Collection[Unit] = (), links: Collection[Link] = (), backward: bool = False) -> None:
        """Picks out `units` and `links` in blue or, if `backward`, in red with the arrows turned round."""
        colour = RED if backward else BLUE
        for unit, circle in self.circles.items():
            circle.set(edgecolor=colour if unit in units else GREY, linewidth=3 if unit in units else 1.2)
        for link, arrow in self.arrows.items():
            lit = link in links
            start, end = self._ends(link)[:: -1 if lit and backward else 1]
            arrow.set_positions(tuple(start), tuple(end))
            arrow.set(color=colour if lit else "#B0B0B0", linewidth=2.5 if lit else 1, zorder=2 if lit else 1)

    def label_unit(self, unit: Unit, text: str, offset: tuple[float, float] = (0, 0), **style: Any) -> Any:
        """Writes `text` at `offset` from the centre of `unit`. `style` is passed to Matplotlib's `text`."""
        return self._text(self.centres[unit] + offset, text, **style)

    def label_link(self, link: Link, text: str, along: float = 0.5, **style: Any) -> Any:
        """Writes `text` on `link`, the share `along` of the way. `style` is passed to Matplotlib's `text`."""
        start, end = self._ends(link)
        return self._text(start + along * (end - start), text, bbox=LABEL_BOX, **style)

    def _text(self, place: bp.Array, text: str, **style: Any) -> Any:
        style = {"ha": "center", "va": "center", "color": INK, "zorder": 4, **style}
        return self.axes.text(place[0], place[1], text, **style)

    def _ends(self, link: Link) -> tuple[bp.Array, bp.Array]:
        layer, to, origin = link
        start, end = self.centres[layer - 1, origin], self.centres[layer, to]
        rim = RADIUS * (end - start) / np.linalg.norm(end - start)
        return start + rim, end - rim


def unit_name(unit: Unit, layers: int) -> str:
    """The symbol of `unit` in a network of this many `layers`: x, a or y, numbered from 1 as in the lessons."""
    layer, index = unit
    return f"${'x' if layer == 0 else 'y' if layer == layers else 'a'}_{{{index + 1}}}$"


def subscript(index: int) -> str:
    """Writes `index` in subscript digits, which draw much faster than TeX."""
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def distances_to_segments(point: ArrayLike, segments: bp.Array) -> bp.Array:
    """How far `point` is from each of the straight `segments`, which are shaped (segments, 2 ends, 2)."""
    offset, along = np.asarray(point) - segments[:, 0], segments[:, 1] - segments[:, 0]
    share = (np.vecdot(offset, along) / np.vecdot(along, along)).clip(0, 1)
    return np.linalg.norm(offset - share[:, None] * along, axis=1)


@picture
def network_diagram(net: bp.Network | Sequence[int]) -> tuple[Figure, str]:
    """Draws circles and arrows for the layer sizes in `net`. Given a small network, it writes in the weights too."""
    sizes = net.sizes if isinstance(net, bp.Network) else list(net)
    figure, axes = panels(size=(7.5, min(1.3 + 0.85 * max(sizes), 4.6)))
    diagram = Diagram(axes, sizes, layer_gap=max(2, 0.6 * max(sizes)))
    for unit in diagram.centres:
        name = unit_name(unit, len(sizes) - 1)
        diagram.label_unit(
            unit, name if sizes[unit[0]] > 1 else name.replace("_{1}", ""), fontsize=13 if max(sizes) < 6 else 9
        )
    names = [_("inputs"), *[_("hidden layer")] * (len(sizes) - 2), _("output layer")]
    for layer, name in enumerate(names):
        axes.text(diagram.centres[layer, 0][0], axes.get_ylim()[1], name, ha="center", va="bottom", color=GREY)
    if isinstance(net, bp.Network):
        for layer, to, origin in diagram.arrows:
            diagram.label_link((layer, to, origin), f"{net.weights[layer - 1][to, origin]:.2f}", along=0.25)
        for layer, index in diagram.centres:
            if layer > 0:
                diagram.label_unit((layer, index), f"b = {net.biases[layer - 1][index]:.2f}", (0, -0.36))
    return figure, _("Diagram of a {sizes} network. Each unit feeds every unit of the next layer.").format(
        sizes="-".join(map(str, sizes))
    )
