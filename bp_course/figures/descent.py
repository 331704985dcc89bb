"""Paths downhill: in a bowl with one weight, and over the contours of two."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import QuadContourSet
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bp_course.language import _
from bp_course.problems.landscapes import Surface, tanh_net, valley

from .still import in_turn, panels, picture
from .style import GREY, INK, RED

WIDTH, HEIGHT = 3, 2  # a map shows w1 and w2 this far each side of zero
NETWORK_MINIMUM = 1, 1.2
LEVELS = [0, 0.01, 0.03, 0.1, 0.3, 1, 2, 4, 8, 16, 32, 64]
PATH = {"color": RED, "linestyle": "-", "linewidth": 1.1, "marker": "o", "markersize": 3}
START_MARK = {"color": INK, "linestyle": "", "marker": "s", "markerfacecolor": "white", "markersize": 7}


def draw_contours(axes: Axes, surface: Surface) -> QuadContourSet:
    """Draws the error of `surface` on `axes` as filled contours. A lower error is lighter."""
    w1, w2 = np.meshgrid(np.linspace(-WIDTH, WIDTH, 151), np.linspace(-HEIGHT, HEIGHT, 151))
    axes.set(xlabel=_("weight $w_1$"), ylabel=_("weight $w_2$"), xlim=(-WIDTH, WIDTH), ylim=(-HEIGHT, HEIGHT))
    shades = np.linspace((1, 1, 1), (0.45, 0.66, 0.8), len(LEVELS) - 1)
    return axes.contourf(w1, w2, surface.error(np.stack([w1, w2], axis=-1)), LEVELS, colors=shades)


def _paths_over(surface: Surface, paths: Mapping[str, ArrayLike], size: tuple[float, float]) -> Figure:
    """Each path has a row (w1, w2) for each step."""
    figure, row = panels(len(paths), size=size, sharey=True, squeeze=False)
    for axes, (title, path) in zip(row[0], paths.items(), strict=True):
        draw_contours(axes, surface)
        w1, w2 = np.transpose(path)
        axes.plot(w1, w2, **PATH)
        axes.plot(w1[0], w2[0], **START_MARK)
        axes.set_title(title)
        axes.label_outer()
    return figure


@picture
def valley_paths(paths: Mapping[str, ArrayLike]) -> tuple[Figure, str]:
    """Draws each of the named `paths` over the contours of the long, narrow valley."""
    figure = _paths_over(valley(), paths, (9.6, 3.3))
    return figure, _("Paths over the contours of a long, narrow valley, for: {names}.").format(names=in_turn(paths))


@picture
def network_paths(paths: Mapping[str, ArrayLike]) -> tuple[Figure, str]:
    """Draws each path over the error contours of the network y = w2 tanh(w1 x). A star marks the minimum."""
    figure = _paths_over(tanh_net(), paths, (min(5.5 * len(paths), 9.6), 3.8))
    for axes in figure.axes:
        axes.plot(*NETWORK_MINIMUM, "*", color=INK, markersize=11, markerfacecolor="none", zorder=3)
        axes.set(xlim=(-1, 2.5), ylim=(-1.2, 2))
    return figure, _("Paths over the error contours of the network y = w2 tanh(w1 x), for: {names}.").format(
        names=in_turn(paths)
    )


@picture
def bowl_paths(paths: Mapping[str, ArrayLike], curvature: float) -> tuple[Figure, str]:
    """Draws each of the named `paths` of one weight on the bowl E = ½λw², where λ is the `curvature`."""
    figure, row = panels(len(paths), size=(9.6, 2.8), sharey=True, squeeze=False)
    side = 1.1 * max(np.abs(path).max() for path in paths.values()) * np.linspace(-1, 1, 101)
    for axes, (title, path) in zip(row[0], paths.items(), strict=True):
        w = np.asarray(path)
        axes.plot(side, curvature * side**2 / 2, color=GREY, linewidth=1.2)
        axes.plot(w, curvature * w**2 / 2, **PATH)
        axes.plot(w[0], curvature * w[0] ** 2 / 2, **START_MARK)
        axes.set(title=title, xlabel=_("weight w"), ylabel=_("error E"))
        axes.label_outer()
    return figure, _("Steps of gradient descent in a parabolic bowl, for: {names}.").format(names=in_turn(paths))
