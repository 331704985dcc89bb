"""Figures for lesson 01: one unit, its line and its error."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import _, pgettext
from bp_course.problems import datasets

from .still import in_turn, panels, picture
from .style import BLUE, CLASS_COLOURS, CLASS_MARKERS, GREY, INK, OUTPUT_MAP, RED

EDGES = (-0.35, 1.35)


@picture
def unit_diagram() -> tuple[Figure, str]:
    """Draws one unit: its inputs, its weighted sum z, its activation f and its output y."""
    figure, axes = panels(size=(7.5, 2.3))
    axes.set(xlim=(-0.4, 7.3), ylim=(-1.3, 1.3))
    axes.set_axis_off()

    def box(x: float, y: float, text: str, shape: str = "round,pad=0.6", colour: str = GREY) -> Any:
        frame = {"boxstyle": shape, "facecolor": "white", "edgecolor": colour, "linewidth": 1.5}
        return axes.text(x, y, text, ha="center", va="center", fontsize=13, bbox=frame)

    def arrow(start: Any, end: Any) -> None:
        style = {"arrowstyle": "-|>", "color": INK, "patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
        axes.annotate("", end.get_position(), start.get_position(), arrowprops=style)

    total, squash = box(3.2, 0, r"$z = \Sigma\, w_i x_i + b$", colour=BLUE), box(5.4, 0, "$f(z)$", colour=BLUE)
    for height, source, weight in [(0.95, "$x_1$", "$w_1$"), (0, "$x_2$", "$w_2$"), (-0.95, "$1$", "$b$")]:
        arrow(box(0, height, source, "circle"), total)
        axes.text(1.2, 0.62 * height + 0.1, weight, ha="center", va="bottom", fontsize=13)
    arrow(total, squash)
    arrow(squash, box(6.9, 0, "$y$", "circle"))
    for x, words in [(3.2, _("weigh and add")), (5.4, pgettext("the function", "activation")), (6.9, _("output"))]:
        axes.text(x, -0.7, words, ha="center", color=GREY)
    return figure, _("Two inputs and a constant 1 are weighted and added to give z, and f turns z into the output y.")


def _draw_gate(axes: Axes, title: str, X: bp.Array, t: ArrayLike) -> None:
    for target, (colour, marker) in enumerate(zip(CLASS_COLOURS, CLASS_MARKERS, strict=True)):
        axes.plot(*X[np.ravel(t) == target].T, marker, color=colour, mec=INK, ms=11, label=f"t = {target}", zorder=3)
    axes.set(title=title, xlabel=_("input $x_1$"), ylabel=_("input $x_2$"), xticks=[0, 1], yticks=[0, 1])
    axes.set(xlim=EDGES, ylim=EDGES, aspect="equal")


@picture
def output_maps(models: Mapping[str, Callable[[bp.Array], bp.Array]], X: bp.Array, t: ArrayLike) -> tuple[Figure, str]:
    """Draws each titled function in `models` over the plane of two inputs, with its boundary and a gate's samples."""
    figure, (axes,) = panels(len(models), size=(0.9 + 2.9 * len(models), 3.5), squeeze=False)
    side = np.linspace(*EDGES, 120)
    grid = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    for panel, (title, model) in zip(axes, models.items(), strict=True):
        outputs = model(grid).reshape(len(side), -1)
        surface = panel.pcolormesh(side, side, outputs, cmap=OUTPUT_MAP, vmin=0, vmax=1)
        panel.contour(side, side, outputs, [0.5], colors=INK, linewidths=1.5)
        _draw_gate(panel, title, X, t)
    figure.colorbar(surface, ax=axes, label=_("output"), ticks=[0, 0.5, 1])
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    return figure, _("The output over the plane of the two inputs, with its boundary, for: {names}.").format(
        names=in_turn(models)
    )


@picture
def gates_and_lines() -> tuple[Figure, str]:
    """Draws the samples of AND, OR and XOR, with a line between the classes where there is one."""
    figure, axes = panels(3, size=(9.6, 3.1))
    titles = {"AND": pgettext("gate", "AND"), "OR": pgettext("gate", "OR"), "XOR": pgettext("gate", "XOR")}
    for panel, (name, title) in zip(axes, titles.items(), strict=True):
        _draw_gate(panel, title, *datasets.gate(name))
    for panel, height in zip(axes, (1.5, 0.5), strict=False):
        panel.axline((0, height), slope=-1, color=INK, linewidth=1.5)
    for ends, colour in zip(([0, 1], [1, 0]), CLASS_COLOURS, strict=True):
        axes[2].plot([0, 1], ends, ":", color=colour)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", labelspacing=1)
    return figure, _(
        "A line separates the classes of AND, and of OR. The classes of XOR lie on two crossing diagonals."
    )


@picture
def slopes_of_error(error_at: Callable[[float], float], places: Sequence[float]) -> tuple[Figure, str]:
    """Draws the function `error_at` against one weight, with a tangent and the way downhill at each of `places`."""
    figure, axes = panels(size=(6.3, 3.1))
    weights = np.linspace(min(places) - 3, max(places) + 3, 200)
    axes.plot(weights, [error_at(w) for w in weights], color=BLUE)
    for w in places:
        height, slope = error_at(w), (error_at(w + 1e-5) - error_at(w - 1e-5)) / 2e-5
        reach = np.array([-1.2, 0, 1.2])
        axes.plot(w + reach, height + slope * reach, "o--", color=RED, linewidth=1.5, markevery=[1])
        step = {"arrowstyle": "-|>", "color": INK}
        axes.annotate("", (w - 1.3 * np.sign(slope), height), (w, height), arrowprops=step)
        side = "right" if slope > 0 else "left"
        label, offset = _("slope {slope:+.2f}").format(slope=slope).replace("-", "−"), (-8 * np.sign(slope), 8)
        axes.annotate(label, (w, height), offset, textcoords="offset points", ha=side, color=RED)
    axes.set(xlabel=_("weight $w_1$"), ylabel=_("error E"))
    return figure, _("The error against one weight, with tangents. The way downhill is against the sign of the slope.")
