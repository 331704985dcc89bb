"""The plot that every lesson needs: a few named curves."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bp_course.language import _

from .still import Picture, in_turn, panels, picture

Limits = tuple[float | None, float | None] | None


@picture
def curves(
    lines: Mapping[str, ArrayLike],
    x: ArrayLike | None = None,
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    xscale: str = "linear",
    yscale: str = "linear",
    xlim: Limits = None,
    ylim: Limits = None,
    xticks: ArrayLike | None = None,
    yticks: ArrayLike | None = None,
) -> tuple[Figure, str]:
    """Draws named curves in one chart.

    Parameters
    ----------
    lines : mapping of str to array_like
        By name, the y values of a curve.
    x : array_like, optional
        The x values, the same for every curve. By default they are 1, 2, 3, …
    xlabel, ylabel : str
        The labels of the axes.
    title : str, optional
        A title above the chart.
    xscale, yscale : {"linear", "log"}
        The scale of each axis.
    xlim, ylim : (float, float), optional
        The ends of each axis. None leaves an end to matplotlib.
    xticks, yticks : array_like, optional
        Where each axis is marked.
    """
    figure, axes = panels()
    for name, values in lines.items():
        axes.plot(np.arange(1, np.size(values) + 1) if x is None else x, values, label=name)
    axes.set(xlabel=xlabel, ylabel=ylabel, title=title, xscale=xscale, yscale=yscale)
    chosen = {"xlim": xlim, "ylim": ylim, "xticks": xticks, "yticks": yticks}
    axes.set(**{name: value for name, value in chosen.items() if value is not None})
    axes.grid()
    if len(lines) > 1:
        axes.legend()
    return figure, _("Line chart of {ylabel} against {xlabel}, for: {names}.").format(
        ylabel=ylabel, xlabel=xlabel, names=in_turn(lines)
    )


def error_curves(
    errors: Mapping[str, ArrayLike],
    *,
    x: ArrayLike | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    title: str = "",
    xscale: str = "linear",
    yscale: str = "log",
    xlim: Limits = None,
    ylim: Limits = None,
    xticks: ArrayLike | None = None,
    yticks: ArrayLike | None = None,
) -> Picture:
    """Draws the `errors` of named runs after each epoch, such as ``{"mine": run.errors}``, on a logarithmic scale.

    `x`, `xlabel`, `ylabel`, `title`, `xscale`, `yscale`, `xlim`, `ylim`, `xticks` and `yticks` are as for `curves`.
    """
    return curves(
        errors,
        x,
        xlabel=_("epoch") if xlabel is None else xlabel,
        ylabel=_("error E") if ylabel is None else ylabel,
        title=title,
        xscale=xscale,
        yscale=yscale,
        xlim=xlim,
        ylim=ylim,
        xticks=xticks,
        yticks=yticks,
    )
