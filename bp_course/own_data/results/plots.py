"""Pictures of a forecast or a classification, and of the evidence for it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bp_course.figures import evaluation
from bp_course.figures.fonts import users_label
from bp_course.figures.still import panels, picture
from bp_course.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED
from bp_course.language import ENGLISH, _, current_language, listed, written
from bp_course.own_data.engine.evaluation import LAST_VALUE, NETWORK, Evidence, error
from bp_course.own_data.models.inputs import as_numbers
from bp_helpers import Array

# The chosen model comes first in the evidence, then the linear baseline, then the naive one.
FIRST_LOOKS = [(BLUE, "-", "o"), (RED, "--", "x"), (GREEN, ":", "+")]
LOOKS = {LAST_VALUE: (ORANGE, (0, (1, 3)), "v"), NETWORK: (PURPLE, "-.", "s")}
# Matplotlib names the months in English. Each list is for ticks of years, months, days, hours, minutes and seconds.
MONTHS_IN_DIGITS: dict[str, Any] = {
    "formats": ["%Y", "%Y-%m", "%m-%d", "%H:%M", "%H:%M", "%S.%f"],
    "zero_formats": ["", "%Y-%m", "%m-%d", "%m-%d", "%H:%M", "%H:%M"],
    "offset_formats": ["", "", "%Y", "%Y-%m-%d", "%Y-%m-%d", "%Y-%m-%d %H:%M"],
}
MOST_POINTS, MOST_BARS, MOST_TARGETS = 1000, 15, 4


@picture
def forecast_picture(result: Any) -> tuple[Figure, str]:
    """For each target of `result`, its test, beside its known values and its forecasts with their band."""
    evidence, (known_x, new_x, is_time) = result.evidence, _along(result)
    figure, rows = _panels_for(evidence, 2)
    bands = np.stack([result.low.T, result.predictions.T, result.high.T], axis=1)
    for ((left, right), each), band in zip(rows, bands, strict=False):
        values = as_numbers(result.table.frame[each.task.target])
        held = each.held_back
        if len(np.unique(held.rows)) < len(held.rows):
            _test_by_step(left, each)
        else:
            _test_by_row(left, each, known_x if is_time else None)
        left.set_title(_("Test on held-back rows") if not len(held.steps) else _("Backtest on held-back rows"))
        known, new = _positions(right, known_x, new_x)
        _forecasts(right, values, band, known, new, is_time)
        right.yaxis.label.set(**users_label(each.task.target))
        for axes, room in ((left, 0.12 * len(held.by_method)), (right, 0.3)):
            bottom, top = axes.get_ylim()
            axes.set_ylim(bottom, top + (room + 0.1) * (top - bottom))  # for the legend
            axes.grid(True)
            axes.legend(loc="upper left", fontsize=8.5, labelspacing=0.25)
    text = _(
        "Left: the test of each method on held-back rows. Right: the known values of {targets}, and the forecast with "
        "its 90% band."
    )
    return figure, text.format(targets=_targets(evidence))


@picture
def classes_picture(evidence: Evidence, confusion: pd.DataFrame) -> tuple[Figure, str]:
    """The held-back accuracies in `evidence`, beside the `confusion` matrix."""
    figure, (left, right) = panels(2, size=(9.6, min(3.3 + 0.15 * len(confusion), 6)))
    accuracies = {_(name): 1 - wrong for name, wrong in evidence.held_back.errors.items()}
    bars = left.barh(
        list(accuracies), list(accuracies.values()), 0.6, color=[look["color"] for look in _looks(evidence)]
    )
    left.bar_label(bars, [f"{each:.1%}" for each in accuracies.values()], padding=3)
    left.set(xlim=(0, 1.2), xticks=np.linspace(0, 1, 5), xlabel=_("accuracy"), ylabel=_("method"))
    left.invert_yaxis()
    left.xaxis.set_major_formatter(PercentFormatter(1))
    left.set_title(_("Test on {rows:,} held-back rows").format(rows=len(evidence.held_back.rows)))
    evaluation.draw_confusion_matrix(right, confusion, list(confusion.index))
    right.set_title(_("Confusion matrix"))
    return figure, _(
        "Left: the accuracy of each method on held-back rows. Right: the classifier's confusion matrix for those rows."
    )


@picture
def fit_picture(evidence: Sequence[Evidence]) -> tuple[Figure, str]:
    """Predicted against actual values in each target's `evidence`."""
    figure, rows = _panels_for(evidence, 2, sharex="row", sharey="row")
    for pair, each in rows:
        parts = {_("Training rows"): each.training, _("Held-back rows"): each.held_back}
        for axes, (title, part) in zip(pair, parts.items(), strict=True):
            evaluation.draw_predicted_against_actual(axes, part.actual, part.chosen, str(each.task.target))
            axes.set_title(title)
            _plain_numbers(axes)
    return figure, _(
        "Predicted against actual values for the training and the held-back rows of: {targets}. Points on the "
        "dotted diagonal are predicted exactly."
    ).format(targets=_targets(evidence))


@picture
def residuals_picture(evidence: Sequence[Evidence]) -> tuple[Figure, str]:
    """The held-back residuals in each target's `evidence`. A row that had several origins counts from the nearest."""
    figure, rows = _panels_for(evidence, 2)
    for (left, right), each in rows:
        held = each.held_back
        order = np.argsort(held.steps if len(held.steps) else held.rows, kind="stable")
        once = np.sort(order[np.unique(held.rows[order], return_index=True)[1]])
        predicted, residuals, shown = held.chosen[once], (held.actual - held.chosen)[once], _thinned(len(once))
        left.plot(predicted[shown], residuals[shown], "o", color=BLUE, markersize=4, alpha=0.7)
        left.axhline(0, color=INK, linestyle=":", linewidth=1.2)
        left.xaxis.label.set(**users_label(each.task.target, _(" (predicted)")))
        left.set_ylabel(_("residual: actual − predicted"))
        evaluation.draw_residual_histogram(right, residuals)
        _plain_numbers(left, right)
    text = _(
        "The residuals of the held-back rows of: {targets}. Left: against the predicted value. Right: as a histogram."
    )
    return figure, text.format(targets=_targets(evidence))


@picture
def training_picture(evidence: Sequence[Evidence]) -> tuple[Figure, str]:
    """The training curves in each target's `evidence`."""
    figure, rows = _panels_for(evidence, 1)
    for (axes,), each in rows:
        for curve in each.network.curves:
            axes.plot(curve, "-", color=BLUE, linewidth=1.2, alpha=0.6)
        title = (
            _("Training curve of each network")
            if each.chosen.hidden
            else _("The best network in validation, which was not used")
        )
        axes.set(xlabel=_("epoch"), ylabel=_("mean training loss"), ylim=(0, None), title=title)
        axes.grid()
    text = _("The training loss against the epoch, with a line for each start, for: {targets}.")
    return figure, text.format(targets=_targets(evidence))


@picture
def importance_picture(importance: pd.DataFrame, is_accuracy: bool) -> tuple[Figure, str]:
    """Bars for the largest entries in each column of `importance`."""
    xlabel = _("fall in held-back accuracy when shuffled") if is_accuracy else _("rise in held-back RMSE when shuffled")
    bars = min(len(importance), MOST_BARS)
    figure, axes = panels(1, importance.shape[1], (6.3, (1.5 + 0.3 * bars) * importance.shape[1]), squeeze=False)
    for (each,), (target, rises) in zip(axes, importance.items(), strict=True):
        largest = np.argsort(-rises.to_numpy(), kind="stable")[:bars]
        each.barh(range(bars), rises.iloc[largest], 0.6, color=BLUE)
        _name_ticks(each.yaxis, rises.index[largest])
        each.axvline(0, color=INK, linestyle="-", linewidth=1)
        each.set(xlabel=xlabel, ylabel=_("input"), ylim=(bars - 0.4, -0.6))
        each.title.set(**users_label(target))
    return figure, _(
        "Permutation importance: how much worse the held-back predictions get when each input is shuffled."
    )


def _panels_for(
    evidence: Sequence[Evidence], columns: int, **sharing: Any
) -> tuple[Figure, list[tuple[Any, Evidence]]]:
    """A row of panels for each of the first few targets."""
    figure, axes = panels(columns, len(evidence[:MOST_TARGETS]), squeeze=False, **sharing)
    return figure, list(zip(axes, evidence, strict=False))


def _targets(evidence: Sequence[Evidence]) -> str:
    return listed(each.task.target for each in evidence[:MOST_TARGETS])


def _thinned(count: int) -> slice:
    return slice(None, None, count // MOST_POINTS + 1)


def _looks(evidence: Evidence) -> list[dict[str, Any]]:
    """How to draw each method, and its entry in the legend."""
    looks = []
    for at, (name, rmse) in enumerate(evidence.held_back.errors.items()):
        colour, line, marker = LOOKS.get(name) or FIRST_LOOKS[at]
        label = _("{method}: RMSE {error}").format(method=_(name), error=written(rmse, 3))
        looks.append({"color": colour, "linestyle": line, "marker": marker, "label": label, "zorder": 3 - at / 10})
    return looks


def _test_by_step(axes: Axes, evidence: Evidence) -> None:
    held = evidence.held_back
    ahead = np.round(held.steps)
    steps = np.unique(ahead)
    for predicted, look in zip(held.by_method.values(), _looks(evidence), strict=True):
        errors = [error(predicted[ahead == step], held.actual[ahead == step]) for step in steps]
        axes.plot(steps, errors, markersize=5 if len(steps) < 25 else 0, linewidth=1.6, **look)
    axes.set(xlabel=_("steps ahead"), ylabel="RMSE", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _test_by_row(axes: Axes, evidence: Evidence, times: pd.Series | None) -> None:
    """Each prediction against its time or, without `times`, against the actual value."""
    held, target = evidence.held_back, evidence.task.target
    x = held.actual if times is None else _positions(axes, times)[0][held.rows]
    shown = np.argsort(x, kind="stable")[_thinned(len(x))]
    axes.plot(x[shown], held.actual[shown], "-", color=INK, linewidth=1, label=_("actual"))
    for predicted, look in zip(held.by_method.values(), _looks(evidence), strict=True):
        look["linestyle"] = "none"
        axes.plot(x[shown], predicted[shown], markersize=5 if len(x) < 25 else 2.5, **look)
    axes.yaxis.label.set(**users_label(target, _(" (predicted)")))
    if times is None:
        axes.xaxis.label.set(**users_label(target, _(" (actual)")))
        _plain_numbers(axes)


def _forecasts(axes: Axes, values: Array, band: Array, known: np.ndarray, new: np.ndarray, is_time: bool) -> None:
    is_path = is_time and len(new) > 1 and new[0] > known[-1] and (np.diff(new).astype(float) > 0).all()
    shown = slice(-max(60, 8 * len(new)), None) if is_path else _thinned(len(known))
    style, size = ".-" if is_time and len(np.unique(known)) == len(known) else ".", 7 if len(known[shown]) < 100 else 3
    axes.plot(known[shown], values[shown], style, color=GREY, linewidth=0.7, markersize=size, label=_("known rows"))
    new, (low, middle, high) = new[_thinned(len(new))], band[:, _thinned(len(new))]
    if is_path:
        axes.plot(new, middle, "D-", color=BLUE, markersize=4 * (len(new) < 15), linewidth=1.6, label=_("predicted"))
        axes.fill_between(new, low, high, color=BLUE, alpha=0.18, linewidth=0, label=_("90% band"))
    elif len(new):
        look: dict[str, Any] = {"color": BLUE, "markersize": 5, "elinewidth": 1.2, "capsize": 3}
        axes.errorbar(new, middle, [middle - low, high - middle], fmt="D", label=_("forecast and 90% band"), **look)
    axes.set_title(_("Forecast") if len(new) else _("No new rows to forecast"))
    axes.ticklabel_format(axis="y", scilimits=(-5, 10), useOffset=False)


def _along(result: Any) -> tuple[pd.Series, pd.Series, bool]:
    """Where to draw the known and the new rows: by time if they have one, or else by the most important input."""
    calendar = result.model.calendar
    if calendar and not np.isnan(new := calendar.times(result.new)).any():
        name = listed(result.with_our_names(calendar.next_rows(1)))
        known, new = (
            pd.Series(calendar.timeline.for_plotting(times), name=name) for times in (result.table.times, new)
        )
        return known, new, True
    name = result.evidence[0].importance().idxmax()
    return result.table.frame[name], result.new[name], False


def _positions(axes: Axes, known: pd.Series, *more: pd.Series) -> list[np.ndarray]:
    """Prepares the x axis for this column, and gives the positions of its values and of any `more`."""
    axes.set_xlabel("").set(**users_label(known.name))  # or plotting dates would clear the label
    if known.dtype.kind == "O":
        columns = [pd.Index(values.astype(object).map(str)) for values in (known, *more)]
        labels = columns[0].append(columns[1:]).unique()
        _name_ticks(axes.xaxis, labels, rotation=30)
        return [labels.get_indexer(values) for values in columns]
    if known.dtype.kind == "M":
        formats = {} if current_language() == ENGLISH else MONTHS_IN_DIGITS
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, **formats))
        axes.tick_params(axis="x", labelrotation=30 if formats else 0)  # 2024-01 is wider than Jan
        return [(86_400_000 * as_numbers(values)).astype("datetime64[ms]") for values in (known, *more)]
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=not (as_numbers(known) % 1).any()))
    return [as_numbers(values) for values in (known, *more)]


def _name_ticks(axis: Any, names: pd.Index, rotation: int = 0) -> None:
    labels = [users_label(name) for name in names]
    axis.set_ticks(range(len(labels)), [label["text"] for label in labels])
    for text, label in zip(axis.get_ticklabels(), labels, strict=True):
        text.set(**label, rotation=rotation)


def _plain_numbers(*panels: Axes) -> None:
    """Writes large numbers in full, with few enough ticks that they do not run together."""
    for axes in panels:
        axes.ticklabel_format(scilimits=(-5, 10), useOffset=False)
        axes.locator_params(axis="x", nbins=4)
