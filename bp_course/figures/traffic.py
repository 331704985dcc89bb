"""The figures of the traffic forecast."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bp_course.language import N_, _
from bp_course.problems import datasets
from bp_course.problems.traffic import FUTURE_YEARS, INPUTS, TARGETS, YEARS
from bp_helpers import Array

from .still import in_turn, panels, picture
from .style import BLUE, COLOURS, FAINT, INK

UNITS = (N_("10,000 journeys"), N_("10,000 tonnes"))
MARKERS = "os^D"


def draw_record(pair: Sequence[Axes]) -> None:
    """Draws the recorded passengers and freight, one on each of the two axes in `pair`."""
    for axes, name, unit, values in zip(pair, TARGETS, UNITS, datasets.traffic()[1].T, strict=True):
        axes.plot(YEARS, values, "o", color=INK, markerfacecolor="white", markersize=5, label=_("recorded"))
        axes.set(title=_(name).capitalize(), xlabel=_("year"), ylabel=_(unit), xticks=YEARS[0] + np.arange(0, 25, 5))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.grid()


@picture
def record(fits: Mapping[str, ArrayLike] | None = None) -> tuple[Figure, str]:
    """Draws the recorded passengers and freight for 1990 to 2009, with any named `fits` in real units."""
    figure, pair = panels(2)
    draw_record(pair)
    fits = fits or {}
    for number, (name, fitted) in enumerate(fits.items()):
        for axes, values in zip(pair, np.transpose(fitted), strict=True):
            axes.plot(YEARS, values, color=COLOURS[number], linestyle=["-", "--"][number % 2], label=name, zorder=1.9)
    pair[0].legend()
    names = in_turn([_("recorded"), *fits])
    return figure, _("Passengers and freight from 1990 to 2009: {names}.").format(names=names)


@picture
def reach(scaled_targets: Array) -> tuple[Figure, str]:
    """Draws the scaled targets over the range that a sigmoid can give."""
    figure, axes = panels()
    axes.axhspan(0, 1, color=BLUE, alpha=0.15, linewidth=0, label=_("what a sigmoid can give"))
    _draw_columns(axes, YEARS, scaled_targets, TARGETS)
    axes.set(xlabel=_("year"), ylabel=_("scaled target t"), xticks=YEARS[::5])
    axes.legend(loc="upper left")
    return figure, _("The scaled targets by year. {count} lie below the range of a sigmoid.").format(
        count=np.sum(scaled_targets < 0)
    )


@picture
def mape_by_start(versions: Mapping[str, ArrayLike]) -> tuple[Figure, str]:
    """Draws the MAPE of each named version of the script, given as (starts, 2), with a bar at the median."""
    figure, pair = panels(2, size=(9.6, 1.5 + 0.6 * len(versions)), sharex=True, sharey=True)
    for row, table in enumerate(versions.values()):
        for axes, values in zip(pair, np.transpose(table), strict=True):
            median = float(np.median(values))
            (dots,) = axes.plot(values, np.full(len(values), row), "o", color=BLUE, alpha=0.55)
            (bar,) = axes.plot(median, row, "|", color=INK, markersize=16, markeredgewidth=2)
            axes.annotate(f"{median:.0f}%", (median, row), (0, 11), textcoords="offset points", ha="center")
    for axes, name in zip(pair, TARGETS, strict=True):
        axes.set(title=_(name).capitalize(), xlabel="MAPE (%)", xscale="log", xlim=(1, 500))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.grid(axis="x")
    pair[0].set(yticks=range(len(versions)), yticklabels=list(versions), ylim=(len(versions) - 0.6, -0.7))
    figure.legend([dots, bar], [_("one start"), _("median")], loc="outside right center")
    return figure, _("The MAPE for passengers and freight from each start, for: {names}.").format(
        names=in_turn(versions)
    )


@picture
def beyond_range(scaled_inputs: Array, scaled_future: Array) -> tuple[Figure, str]:
    """Draws the scaled inputs of every year over the range that training covered."""
    figure, axes = panels()
    axes.axhspan(-1, 1, color=FAINT, linewidth=0, label=_("seen in training"))
    _draw_columns(axes, np.append(YEARS, FUTURE_YEARS), np.vstack([scaled_inputs, scaled_future]), INPUTS)
    axes.set(xlabel=_("year"), ylabel=_("scaled input x"), xticks=YEARS[0] + np.arange(0, 25, 5))
    axes.legend(loc="upper left")
    return figure, _("The scaled inputs by year. The last two years reach {highest:.2f}.").format(
        highest=scaled_future.max()
    )


@picture
def forecasts(from_each_start: ArrayLike, baselines: Mapping[str, Array]) -> tuple[Figure, str]:
    """Draws forecasts for 2010 and 2011: the network's, as (starts, years, targets), and up to three `baselines`."""
    figure, pair = panels(2)
    draw_record(pair)
    years, T = np.append(YEARS[-1], FUTURE_YEARS), datasets.traffic()[1]
    for target, axes in enumerate(pair):
        last = T[-1, target]
        for number, forecast in enumerate(np.asarray(from_each_start)):
            label = "" if number else _("network, from each start")
            axes.plot(years, [last, *forecast[:, target]], "-", color=BLUE, linewidth=1, alpha=0.6, label=label)
        for number, (name, forecast) in enumerate(baselines.items(), 1):
            style = {"color": COLOURS[number], "marker": MARKERS[number], "markevery": [1, 2], "linestyle": "--"}
            axes.plot(years, [last, *forecast[:, target]], label=name, **style)
        axes.set(xticks=np.arange(2005, 2012), xlim=(2004.6, 2011.4), ylim=(0.7 * last, 1.45 * last))
    pair[0].legend(loc="upper left")
    return figure, _("Forecasts for 2010 and 2011 from each start of the network, and from: {names}.").format(
        names=in_turn(baselines)
    )


def _draw_columns(axes: Axes, years: ArrayLike, table: Array, names: Sequence[str]) -> None:
    for column, name, marker in zip(table.T, names, MARKERS, strict=False):
        axes.plot(years, column, marker=marker, markersize=4.5, linewidth=1, label=_(name))
