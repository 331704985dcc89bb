"""Lesson 11's picture of how a model was chosen."""

from typing import Any

from matplotlib.figure import Figure

from bp_course.language import _

from .still import panels, picture
from .style import GREY


@picture
def candidates(result: Any, target: Any) -> tuple[Figure, str]:
    """The validation error of the plain model alone, and with each network. Anchored candidates are left out."""
    errors = result.validation[target]
    errors = errors.xs(False, level=2) if errors.index.nlevels > 2 else errors
    figure, axes = panels()
    for (hidden, line), marker in zip(errors.drop(0).groupby(level=0), "os^", strict=False):
        axes.plot(line.droplevel(0), marker=marker, label=_("with {hidden} hidden units").format(hidden=hidden))
    axes.axhline(errors[0].min(), color=GREY, linestyle=":", label=_("no network"))
    axes.set(xlabel=_("weight decay"), ylabel=_("RMSE in validation"), xscale="log")
    axes.grid()
    axes.legend()
    return figure, _("Validation error against weight decay, for the plain model alone and with networks of each size.")
