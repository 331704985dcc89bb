"""Figures for lesson 08: the places where training sticks, and the ways out."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

import bp_helpers as bp
from bp_course.language import _, listed, pgettext
from bp_helpers import Array

from .still import in_turn, panels, picture
from .style import BLUE, FAINT, GREY, INK, RED, SKY


@picture
def error_of_one_weight(error: Callable[[Array], Array], marks: Mapping[str, float]) -> tuple[Figure, str]:
    """Draws the function `error` against a single weight, and labels the weights in `marks`."""
    figure, axes = panels(size=(7.5, 3.2))
    w = np.linspace(-0.5, 5, 1500)
    axes.plot(w, error(w))
    for name, weight in marks.items():
        point = weight, float(error(np.array(weight)))
        axes.plot(*point, "o", color=RED)
        axes.annotate(name, point, xytext=(4, -15), textcoords="offset points")
    axes.set(xlabel=_("weight w"), ylabel=_("error E"), ylim=(0.02, 0.13))
    axes.grid()
    return figure, _("The error against a single weight: a curve with two minima. Marked: {names}.").format(
        names=listed(marks)
    )


@picture
def endless_valley(nets: Mapping[int, bp.Network], X: Array, T: Array, floor: float) -> tuple[Figure, str]:
    """Draws one run's error as it nears its `floor`, and its largest weights. `nets` has its networks by epoch."""
    figure, (left, right) = panels(2, size=(9.6, 3.2), sharex=True)
    left.loglog(list(nets), [bp.error(net, X, T) - floor for net in nets.values()], marker="o")
    left.set(xlabel=_("epoch"), ylabel=f"E − {floor:g}", title=_("The error keeps falling"))
    for layer, (name, marker) in enumerate([(_("hidden layer"), "o"), (_("output layer"), "s")]):
        right.plot(list(nets), [np.abs(net.weights[layer]).max() for net in nets.values()], marker=marker, label=name)
    right.set(xlabel=_("epoch"), ylabel=_("largest |w|"), title=_("The weights keep growing"), ylim=(0, None))
    right.legend()
    left.grid()
    right.grid()
    return figure, _(
        "The error's distance from {floor:g}, and the largest weight of each layer, against the epoch."
    ).format(floor=floor)


@picture
def on_the_sigmoid(nets: Mapping[str, bp.Network], X: Array) -> tuple[Figure, str]:
    """Draws each unit's net input for each sample as a point on the sigmoid."""
    figure, row = panels(len(nets), size=(9.6, 3), sharey=True, squeeze=False)
    net_inputs = {title: bp.forward(net, X).net_inputs for title, net in nets.items()}
    edge = 2 + max(8, *(np.abs(z).max() for layers in net_inputs.values() for z in layers))
    grid = np.linspace(-edge, edge, 800)
    for axes, (title, (hidden, output)) in zip(row[0], net_inputs.items(), strict=True):
        axes.axvspan(-edge, -5, color=FAINT, label=_("saturated: |z| > 5"))
        axes.axvspan(5, edge, color=FAINT)
        axes.plot(grid, bp.sigmoid(grid), "-", color=GREY, linewidth=1)
        axes.plot(
            hidden.ravel(),
            bp.sigmoid(hidden.ravel()),
            "o",
            color=BLUE,
            label=pgettext("which they are", "hidden units"),
        )
        axes.plot(output.ravel(), bp.sigmoid(output.ravel()), "s", color=RED, mfc="none", ms=9, label=_("output unit"))
        axes.set(title=title, xlabel=_("net input z"), xlim=(-edge, edge))
    row[0, 0].set_ylabel(_("activation σ(z)"))
    row[0, 0].legend(loc="upper left")
    return figure, _("Where the units sit on the sigmoid, for: {names}.").format(names=in_turn(nets))


@picture
def scoreboard(scores: Mapping[str, Sequence[int]], titles: Sequence[str], starts: int) -> tuple[Figure, str]:
    """Draws how many `starts` each remedy solves. `scores` has a count for each title, and begins with the baseline."""
    figure, row = panels(len(titles), size=(9.6, 1 + 0.3 * len(scores)), sharey=True, squeeze=False)
    for axes, title, counts in zip(row[0], titles, np.transpose(list(scores.values())), strict=True):
        bars = axes.barh(list(scores), counts, color=[GREY] + [SKY] * (len(counts) - 1))
        axes.bar_label(bars, padding=3, bbox={"color": "white", "pad": 1}, fontsize=9.5)
        axes.axvline(counts[0], color=INK, linestyle="--", linewidth=1)
        axes.set(title=title, xlabel=_("starts solved, of {starts}").format(starts=starts), xlim=(0, 1.16 * starts))
    row[0, 0].invert_yaxis()
    return figure, _("Bar charts of the starts that each remedy solves, for: {names}.").format(names=in_turn(titles))


@picture
def trials(errors: Mapping[str, tuple[Array, Array]], title: str) -> tuple[Figure, str]:
    """Draws every trial as a dot. For each way to train, `errors` has the training RMSEs and the held-out RMSEs."""
    figure, pair = panels(2, size=(9.6, 1.4 + 0.32 * len(errors)), sharey=True)
    by_set = np.swapaxes(np.array(list(errors.values())), 0, 1)
    for axes, values, xlabel in zip(pair, by_set, (_("training RMSE"), _("held-out RMSE")), strict=True):
        rows = np.arange(len(values))
        heights = rows[:, None] + np.random.default_rng(0).uniform(-0.25, 0.25, values.shape)
        axes.plot(values.ravel(), heights.ravel(), "o", color=BLUE, markersize=3, alpha=0.5, label=_("one trial"))
        axes.plot(np.median(values, axis=1), rows, "D", color=INK, mfc="white", markersize=7, label=_("median"))
        axes.set_xlabel(xlabel)
        axes.grid(axis="x")
    pair[0].set_yticks(range(len(errors)), list(errors))
    pair[0].invert_yaxis()
    figure.suptitle(title)
    figure.legend(*pair[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure, _("{title}: the training and held-out RMSE of every trial, with medians, for: {names}.").format(
        title=title, names=in_turn(errors)
    )
