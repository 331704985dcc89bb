"""The microscope's network: each unit is a box of its numbers, with its incoming weights in a column beside it."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, PathPatch
from matplotlib.path import Path

from bp_course.figures.network import LABEL_BOX, Link, Unit, distances_to_segments, subscript
from bp_course.figures.style import BLUE, GREY, INK, RED
from bp_course.language import _

from .worked_step import Quantity, Stage, number

CHANGED = "#007A59"  # the palette's green, dark enough for small text
UNLIT = "#B8B8B8"

# In inches, which are also the axes' units.
INPUT_WIDTH, UNIT_WIDTH, WEIGHT_WIDTH = 0.85, 1.32, 0.8
LARGEST_ROW, LARGEST_SPACING, HEADING = 0.23, 1.3, 0.24
REACH = 0.12


class NumberedNetwork:
    """Fills `axes` with a network of these `sizes` and `activations`. `places` says where each number is written."""

    def __init__(self, axes: Axes, sizes: Sequence[int], activations: Sequence[str]) -> None:
        self._axes, self._top = axes, len(sizes) - 1
        width, height = np.divide(axes.bbox.size, axes.figure.dpi)
        axes.set(xlim=(0, width), ylim=(0, height))
        axes.set_axis_off()
        spacing = min((height - HEADING) / max(sizes), LARGEST_SPACING)
        self._row = min(0.27 * spacing, LARGEST_ROW)
        self._font_size = 10 if self._row > 0.2 else 9.5
        self.places: dict[Quantity, tuple[float, float]] = {}
        self._boxes: dict[Unit, FancyBboxPatch] = {}
        self._paths: dict[Link, Path] = {}
        for layer, right in enumerate(np.linspace(INPUT_WIDTH + 0.08, width - 0.08, len(sizes))):
            left = right - (UNIT_WIDTH if layer else INPUT_WIDTH)
            heading = _(activations[layer - 1]) if layer else _("inputs")
            axes.text((left + right) / 2, height - 0.04, heading, ha="center", va="top", color=GREY, size=9.5)
            for unit in range(sizes[layer]):
                middle = (height - HEADING) / 2 + spacing * ((sizes[layer] - 1) / 2 - unit)
                self._add_unit((layer, unit), left, right, middle)
                if layer:
                    self._add_links((layer, unit), sizes[layer - 1], left, middle)
        self._arrows = {
            (link, backward): self._arrow(path, backward)
            for link, path in self._paths.items()
            for backward in (False, True)
        }
        self._texts = {
            quantity: axes.text(x, y, "", ha="center", va="center_baseline", size=self._font_size, zorder=4)
            for quantity, (x, y) in self.places.items()
        }
        for quantity, text in self._texts.items():
            if quantity.kind == "w":
                text.set(size=self._font_size - 0.5, bbox={**LABEL_BOX, "boxstyle": "round,pad=0.08"})
        self._caption = axes.text(0.1, 0.05, "", color=GREY, size=9.5, linespacing=1.3)
        for artist in [self._caption, *self._boxes.values(), *self._texts.values()]:
            artist.set_animated(True)

    def show(self, stage: Stage, known: Mapping[Quantity, float], changed: Collection[Quantity], caption: str) -> None:
        """Lights what `stage` uses, and writes the `known` numbers (in green, those `changed`) and the `caption`."""
        self._caption.set_text(caption)
        colour = RED if stage.backward else BLUE
        for unit, box in self._boxes.items():
            box.set(edgecolor=colour if unit in stage.units else GREY, linewidth=2.2 if unit in stage.units else 1)
        for (link, backward), arrow in self._arrows.items():
            arrow.set_visible(link in stage.links and backward == stage.backward)
        for quantity, text in self._texts.items():
            value = number(known[quantity]) if quantity in known else "?"
            text.set(
                text=value if quantity.kind == "w" else f"{self._name(quantity)} = {value}",
                color=CHANGED if quantity in changed else INK if quantity in known else GREY,
                weight="bold" if quantity == stage.result else "normal",
            )

    def quantity_at(self, x: float, y: float) -> Quantity | None:
        """The number written at the point `x`, `y`, or the weight whose link passes there."""
        for quantity, (centre, middle) in self.places.items():
            half_width = (WEIGHT_WIDTH if quantity.kind == "w" else UNIT_WIDTH) / 2 - 0.03
            if abs(x - centre) <= half_width and abs(y - middle) <= self._row * (0.5 if quantity.layer else 1):
                return quantity
        links = list(self._paths)
        ends = np.array([path.vertices for path in self._paths.values()])
        distances = np.minimum(*(distances_to_segments((x, y), ends[:, piece : piece + 2]) for piece in (0, 1)))
        return Quantity("w", *links[distances.argmin()]) if distances.min() < REACH else None

    def _name(self, quantity: Quantity) -> str:
        if quantity.kind == "a":
            return {0: "x", self._top: "y"}.get(quantity.layer, "a") + subscript(quantity.unit + 1)
        return "δ" if quantity.kind == "delta" else "b"

    def _add_unit(self, unit: Unit, left: float, right: float, middle: float) -> None:
        height = self._row * (3.25 if unit[0] else 1.7)
        shape = "round,pad=0,rounding_size=0.1"
        box = FancyBboxPatch((left, middle - height / 2), right - left, height, shape, facecolor="white", zorder=3)
        self._axes.add_patch(box)
        self._boxes[unit], centre = box, (left + right) / 2
        self.places[Quantity("a", *unit)] = centre, middle
        if unit[0]:
            self.places[Quantity("b", *unit)] = centre, middle + self._row
            self.places[Quantity("delta", *unit)] = centre, middle - self._row

    def _add_links(self, unit: Unit, inputs: int, left: float, middle: float) -> None:
        layer, to = unit
        for origin in range(inputs):
            source = self._boxes[layer - 1, origin].get_bbox()
            start, y = (source.x1, (source.y0 + source.y1) / 2), middle
            y += min(1.4, 3.5 / inputs) * self._row * ((inputs - 1) / 2 - origin)
            bend = left - WEIGHT_WIDTH
            path = Path([start, (bend, y), (left, y)])
            self._axes.add_patch(PathPatch(path, fill=False, edgecolor=UNLIT, linewidth=1, joinstyle="round"))
            self._paths[layer, to, origin] = path
            self.places[Quantity("w", layer, to, origin)] = bend + 0.43 * WEIGHT_WIDTH, y

    def _arrow(self, path: Path, backward: bool) -> FancyArrowPatch:
        start, bend, end = np.asarray(path.vertices)[:: -1 if backward else 1]
        # An arrow's last piece must be a curve, so this one is a straight curve.
        codes = [Path.MOVETO, Path.LINETO, Path.CURVE3, Path.CURVE3]
        route = Path([start, bend, (bend + end) / 2, end], codes)
        colour = RED if backward else BLUE
        arrow = FancyArrowPatch(path=route, arrowstyle="-|>", mutation_scale=10, lw=2, color=colour, animated=True)
        self._axes.add_artist(arrow)
        return arrow
