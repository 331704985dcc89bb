"""Figures for lesson 09: how well networks of different sizes do on samples that they have not seen."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from bp_course.language import _, pgettext
from bp_course.problems.generalisation import wave
from bp_helpers import Array, Network

from .activations import draw_targets
from .still import in_turn, panels, picture
from .style import BLUE, FAINT, GREY, INK, RED

WAVE_GRID = np.linspace(-1, 1, 400)


def draw_wave(axes: Axes) -> None:
    """Draws on `axes` the curve that the noisy samples come from."""
    axes.plot(WAVE_GRID, wave(WAVE_GRID), "--", color=GREY, linewidth=1.5, label=_("true curve"))
    axes.set(xlabel=_("input x"), ylim=(-2, 2), xticks=[-1, 0, 1])


@picture
def wave_fits(networks: Mapping[str, Network], X: Array, T: Array) -> tuple[Figure, str]:
    """Draws a panel for each title and network: its curve over the noisy targets and the true curve."""
    figure, row = panels(len(networks), size=(9.6, 3.3), sharey=True, squeeze=False)
    for axes, (title, net) in zip(row[0], networks.items(), strict=True):
        draw_wave(axes)
        axes.plot(WAVE_GRID, net.predict(WAVE_GRID), "-", color=BLUE, label=_("output y"))
        draw_targets(axes, X, T)
        axes.set_title(title)
    row[0, 0].set_ylabel(_("output y"))
    row[0, 0].legend(loc="upper left")
    return figure, _("A network's curve over noisy samples of a wave, for: {names}.").format(names=in_turn(networks))


@picture
def error_by_size(errors: Mapping[int, ArrayLike], rules: Mapping[str, ArrayLike], unit: str) -> tuple[Figure, str]:
    """Draws the median and middle half of the RMSE against the hidden size, above the sizes that `rules` suggest.

    For each size, `errors` has a row for each start, which begins with its training and validation RMSE.
    """
    figure, (axes, below) = panels(1, 2, size=(8, 4.2), sharex=True, height_ratios=[4, 1])
    sizes, table = list(errors), np.array(list(errors.values()))
    sets = [
        (pgettext("a set of samples", "training"), BLUE, "o-"),
        (pgettext("a set of samples", "validation"), RED, "s--"),
    ]
    for column, (name, colour, line) in enumerate(sets):
        low, median, high = np.percentile(table[:, :, column], [25, 50, 75], axis=1)
        axes.plot(sizes, median, line, color=colour, label=name)
        axes.fill_between(sizes, low, high, color=colour, alpha=0.15, linewidth=0)
    axes.set(ylabel=_("RMSE ({unit})").format(unit=unit), xscale="log")
    axes.legend(loc="lower left")
    axes.grid()
    for place, suggested in enumerate(rules.values()):
        below.plot(suggested, np.full(np.shape(suggested), place), "D-", color=INK, ms=5)
    below.set_yticks(range(len(rules)), list(rules))
    below.set_xticks(sizes, map(str, sizes))
    below.xaxis.set_minor_locator(NullLocator())
    below.set(xlabel=pgettext("how many", "hidden units"), ylim=(len(rules) - 0.4, -0.6))
    below.grid()
    return figure, _("Training and validation RMSE in {unit} against hidden size, over the rules' suggestions.").format(
        unit=unit
    )


@picture
def remedy_errors(errors: Mapping[str, Sequence[float]], noise: float) -> tuple[Figure, str]:
    """Draws each remedy's test RMSE on each data set, with the median, and a line at the level of the `noise`."""
    figure, axes = panels(size=(8, 1 + 0.42 * len(errors)))
    for place, values in enumerate(errors.values()):
        (dots,) = axes.plot(values, np.full(len(values), place), "o", color=BLUE, alpha=0.55)
        (bar,) = axes.plot(np.median(values), place, "|", color=RED, ms=18, mew=3)
    floor = axes.axvline(noise, color=GREY, linestyle="--", linewidth=1.5)
    axes.set_yticks(range(len(errors)), list(errors))
    axes.set(xlabel=_("RMSE on the test set"), ylim=(len(errors) - 0.5, -0.5))
    axes.grid(axis="y", color=FAINT)
    figure.legend(
        [dots, bar, floor], [_("one data set"), _("median"), _("noise level")], loc="outside upper right", ncols=3
    )
    return figure, _("The test RMSE on several data sets, for: {names}.").format(names=in_turn(errors))


@picture
def memory(scores: Mapping[str, ArrayLike]) -> tuple[Figure, str]:
    """Draws a panel for each schedule in `scores`, whose rows are the old and new sums' accuracy after each epoch."""
    figure, row = panels(len(scores), size=(min(3.5 + 4 * len(scores), 9.6), 3.2), sharey=True, squeeze=False)
    for axes, (title, percentages) in zip(row[0], scores.items(), strict=True):
        axes.plot(percentages, label=[_("ones (old)"), _("twos (new)")])
        axes.set(title=title, xlabel=_("epochs since the twos began"), ylim=(0, 104))
        axes.grid()
    row[0, 0].set_ylabel(_("accuracy on the sums (%)"))
    figure.legend(*row[0, 0].get_legend_handles_labels(), loc="outside right center")
    return figure, _("The share of old and new sums answered correctly after each epoch, for: {names}.").format(
        names=in_turn(scores)
    )
