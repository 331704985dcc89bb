"""Figures for lesson 02: activations, and the curves that they build."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import _, listed
from bp_course.methods.saturation import is_flat

from .still import in_turn, panels, picture
from .style import BLUE, FAINT, GREY, INK, RED


def draw_targets(axes: Axes, X: ArrayLike, T: ArrayLike) -> None:
    """Draws the targets `T` against the inputs `X` on `axes`, as open circles."""
    axes.plot(X, T, "o", color=INK, mfc="white", ms=4.5, label=_("target t"))


@picture
def activation_gallery(names: Sequence[str]) -> tuple[Figure, str]:
    """Draws each of the activations in `names` above its slope, and shades where a unit is saturated."""
    figure, axes = panels(len(names), 2, size=(9.6, 4.3), sharex=True, sharey="row", squeeze=False)
    z = np.linspace(-8, 8, 800)
    for name, (above, below) in zip(names, axes.T, strict=True):
        function, slope = bp.ACTIVATIONS[name][:2]
        above.plot(z, function(z), color=BLUE)
        above.set(title=name, ylim=(-1.5, 2.2))
        below.plot(z, slope(z, function(z)), "--", color=RED)
        below.set(xlabel=_("net input z"), yticks=[0, 0.25, 0.5, 0.75, 1], xticks=range(-8, 9, 4), xlim=(-8, 8))
        for panel in (above, below):
            panel.fill_between(z, 0, 1, is_flat(name, z), color=FAINT, alpha=0.7, transform=panel.get_xaxis_transform())
            panel.grid()
    axes[0, 0].set_ylabel(_("activation f(z)"))
    axes[1, 0].set_ylabel(_("slope f′(z)"))
    return figure, _("The activations {names}, each above its slope. Saturated regions are shaded.").format(
        names=listed(names)
    )


@picture
def fits(models: Mapping[str, Callable[[bp.Array], bp.Array]], X: bp.Array, T: bp.Array) -> tuple[Figure, str]:
    """Draws a panel for each title and function in `models`: its curve over the targets `T` at the inputs `X`."""
    figure, axes = panels(len(models), size=(min(3 + 3.3 * len(models), 9.6), 3), sharey=True, squeeze=False)
    x = np.linspace(X.min(), X.max(), 600)
    for panel, (title, model) in zip(axes[0], models.items(), strict=True):
        draw_targets(panel, X, T)
        panel.plot(x, model(x), "-", color=BLUE, label=_("output y"))
        panel.set(title=title, xlabel=_("input x"))
    axes[0, 0].set_ylabel(_("output y"))
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside right center")
    return figure, _("A network's output curve over the target points, for: {names}.").format(names=in_turn(models))


def contributions(net: bp.Network, x: bp.Array) -> bp.Array:
    """What each hidden unit of `net` adds to the output unit's net input at the inputs `x`, one column a unit."""
    return bp.forward(net, x).outputs[1] * net.weights[1][0]


@picture
def pieces_and_sum(net: bp.Network, X: bp.Array, T: bp.Array | None = None) -> tuple[Figure, str]:
    """Draws what each hidden unit of a 1-n-1 `net` adds to the output, and beside that their sum, with any `T`."""
    figure, (left, right) = panels(2, size=(9.6, 3))
    x = np.linspace(X.min(), X.max(), 600)
    left.plot(x, contributions(net, x), linewidth=1.5)
    left.set(title=_("Each hidden unit, times its outgoing weight"), xlabel=_("input x"), ylabel="$w_j^{(2)} a_j$")
    right.plot(x, net.predict(x), color=BLUE, label=_("output y"))
    right.set(title=_("Their sum, plus the bias"), xlabel=_("input x"), ylabel=_("output y"))
    if T is not None:
        draw_targets(right, X, T)
        figure.legend(*right.get_legend_handles_labels(), loc="outside right center")
    for panel in (left, right):
        panel.axhline(0, color=GREY, linestyle="-", linewidth=0.5)
    return figure, _("The curves of {count} hidden units, and beside them their sum.").format(count=net.sizes[1])
