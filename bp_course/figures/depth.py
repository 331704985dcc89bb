"""Lesson 13's pictures: what each layer of a deep network carries, and a saddle point."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from bp_course.language import _, pgettext

from .still import in_turn, panels, picture
from .style import GREY, INK

MARKERS = "os^Dv"
DASHES = ["-", "--", ":"]


def label_layer_panels(row: Sequence[Axes]) -> None:
    """Prepares a `row` of three axes for the activations, the δs and the weight gradients of the hidden layers."""
    for axes, title in zip(row, [_("Activations a"), _("Deltas δ"), _("Gradients ∂E/∂w")], strict=True):
        axes.set(title=title, xlabel=_("hidden layer ℓ"), yscale="log")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_minor_locator(NullLocator())
        axes.grid()
    row[0].set_ylabel(_("size (RMS)"))


@picture
def layer_profiles(networks: Mapping[str, ArrayLike]) -> tuple[Figure, str]:
    """Draws the size of the activations, δs and weight gradients against the layer, as a median and a range.

    Each entry of `networks` has the shape (seeds, 3, hidden layers).
    """
    figure, row = panels(3, sharey=True)
    label_layer_panels(row)
    for index, (name, sizes) in enumerate(networks.items()):
        low, middle, high = np.percentile(np.asarray(sizes), [0, 50, 100], axis=0)
        layers = np.arange(1, middle.shape[1] + 1)
        for part, axes in enumerate(row):
            (line,) = axes.plot(layers, middle[part], marker=MARKERS[index % len(MARKERS)], markersize=5, label=name)
            axes.fill_between(layers, low[part], high[part], color=line.get_color(), alpha=0.2, linewidth=0)
    figure.legend(handles=row[0].lines, loc="outside lower center", ncols=len(networks))
    return (
        figure,
        _("The size of the activations, deltas and gradients in each hidden layer, for: {names}.").format(
            names=in_turn(networks)
        ),
    )


@picture
def saddle_paths(paths: Mapping[str, ArrayLike]) -> tuple[Figure, str]:
    """Draws named `paths`, with a row (w₁, w₂) for each step, over the contours of E = ½(w₁w₂ − 1)² and as losses."""
    figure, (plane, curve) = panels(2, size=(9.6, 3.8))
    w1, w2 = np.meshgrid(*[np.linspace(-1.6, 1.6, 161)] * 2)
    contours = plane.contour(w1, w2, (w1 * w2 - 1) ** 2 / 2, [0.25, 0.5, 1, 2, 4], colors=GREY, linewidths=0.7)
    plane.clabel(
        contours, fmt="%g", fontsize=8.5, manual=[(0.9, 0.33), (1.2, 0), (0.65, -0.65), (1, -1), (1.35, -1.35)]
    )
    plane.contour(w1, w2, w1 * w2, [1], colors=INK, linewidths=1.5)
    for side in (1, -1):
        plane.text(1.2 * side, 1.35 * side, _("minima"), ha="center", va="center")
    for index, (name, path) in enumerate(paths.items()):
        first, second = np.transpose(np.asarray(path))
        style: dict[str, Any] = {"linestyle": DASHES[index % len(DASHES)], "linewidth": 2}
        plane.plot(first, second, marker="o", markevery=[0], **style)
        curve.plot((first * second - 1) ** 2 / 2, label=name, **style)
    plane.plot(0, 0, "x", color=INK, markersize=9)
    plane.annotate(_("saddle point"), (0, 0), (5, -14), textcoords="offset points")
    plane.set(title=_("Contours of E"), xlabel=_("weight $w_1$"), ylabel=_("weight $w_2$"), aspect="equal")
    curve.set(xlabel=pgettext("how many", "step"), ylabel=_("loss E"))
    curve.grid()
    curve.legend()
    return figure, _("Paths that approach a saddle point and turn away, and their loss, for: {names}.").format(
        names=in_turn(paths)
    )
