"""Pictures of a forecast or a classification, and of the evidence for it."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bp_course.figures import evaluation
from bp_course.figures.fonts import users_label
from bp_course.figures.still import panels, picture
from bp_course.figures.style import BLUE, GREEN, GREY, INK, RED
from bp_course.language import ENGLISH, _, current_language, listed

from .learning.columns import kind_of, read_as
from .learning.evidence import Evidence, Outlook, Role, rms
from .time import DAY, DAY_ZERO

LOOKS: dict[Role, dict[str, Any]] = {
    Role.CHOSEN: {"color": BLUE, "linestyle": "-", "marker": "o"},
    Role.LINEAR: {"color": RED, "linestyle": "--", "marker": "x"},
    Role.NAIVE: {"color": GREEN, "linestyle": ":", "marker": "+"},
}
# Matplotlib names the months in English. Each list is for ticks of years, months, days, hours, minutes and seconds.
MONTHS_IN_DIGITS: dict[str, Any] = {
    "formats": ["%Y", "%Y-%m", "%m-%d", "%H:%M", "%H:%M", "%S.%f"],
    "zero_formats": ["", "%Y-%m", "%m-%d", "%m-%d", "%H:%M", "%H:%M"],
    "offset_formats": ["", "", "%Y", "%Y-%m-%d", "%Y-%m-%d", "%Y-%m-%d %H:%M"],
}
MOST_POINTS, MOST_BARS = 1000, 15
ROWS_BEFORE = 6  # how much of a series to show before its held-back rows


class _Tested(Protocol):
    @property
    def evidence(self) -> list[Evidence]: ...


@picture
def candidates(result: _Tested, target: Any) -> tuple[Figure, str]:
    """The validation error of the plain model alone, and with each network. Anchored candidates are left out.

    Parameters
    ----------
    result : Forecast or Classification
        What `forecast` or `classify` returned.
    target : str
        The name of one of its targets.
    """
    errors = {each.target: each.validation for each in result.evidence}[target]
    errors = {candidate: error for candidate, error in errors.items() if not (candidate.anchored or candidate.naive)}
    figure, axes = panels()
    for hidden, marker in zip(sorted({candidate.hidden for candidate in errors} - {0}), "os^", strict=False):
        line = {candidate.decay: error for candidate, error in errors.items() if candidate.hidden == hidden}
        axes.plot(
            list(line), list(line.values()), marker=marker, label=_("with {hidden} hidden units").format(hidden=hidden)
        )
    plain = min(error for candidate, error in errors.items() if not candidate.hidden)
    axes.axhline(plain, color=GREY, linestyle=":", label=_("no network"))
    axes.set(xlabel=_("weight decay"), ylabel=_("RMSE in validation"), xscale="log")
    axes.grid()
    axes.legend()
    return figure, _("Validation error against weight decay, for the plain model alone and with networks of each size.")


@picture
def forecast_picture(
    evidence: Sequence[Evidence], outlooks: Sequence[Outlook], times: pd.Series | None
) -> tuple[Figure, str]:
    """What `draw_forecast` draws from each target's `evidence` and `outlooks`, and the samples' `times`."""
    figure, axes = panels(2, len(evidence), squeeze=False)
    for at, (left, right) in enumerate(axes):
        draw_forecast(left, right, evidence[at], outlooks[at], times)
    return figure, (
        _(
            "Two panels for each of: {targets}. Left: the test of the forecast, linear regression and a naive baseline "
            "on held-back rows. Right: the known rows, and each forecast with its band."
        ).format(targets=_targets(evidence))
    )


def draw_forecast(left: Axes, right: Axes, evidence: Evidence, outlook: Outlook, times: pd.Series | None) -> None:
    """The backtest in `evidence` on the `left`, and the `outlook` on the `right`.

    `times` are those of the samples, or None for separate cases.
    """
    if evidence.held_back.steps is not None:
        _backtest_by_step(left, evidence)
    elif times is not None:
        _backtest_in_time(left, evidence, times)
    else:
        _backtest_of_cases(left, evidence)
    _predictions(right, outlook, is_path=evidence.held_back.steps is not None)
    right.yaxis.label.set(**users_label(evidence.target))
    left.set_title(_("Test on held-back rows") if times is None else _("Backtest on held-back rows"))
    for axes in (left, right):
        bottom, top = axes.get_ylim()
        axes.set_ylim(bottom, top + 0.4 * (top - bottom))  # room for the legend
        axes.grid(True)
        axes.legend()


@picture
def classes_picture(evidence: Evidence, confusion: pd.DataFrame) -> tuple[Figure, str]:
    """What `draw_classes` draws from `evidence` and `confusion`."""
    figure, (left, right) = panels(2, size=(9.6, min(3.3 + 0.15 * len(confusion), 6)))
    draw_classes(left, right, evidence, confusion)
    return figure, (
        _(
            "Left: the accuracy of the classifier, logistic regression and the commonest class on held-back rows. "
            "Right: the classifier's confusion matrix for those rows."
        )
    )


def draw_classes(left: Axes, right: Axes, evidence: Evidence, confusion: pd.DataFrame) -> None:
    """The held-back accuracies in `evidence` on the `left`, and the `confusion` matrix on the `right`."""
    held = evidence.held_back
    accuracies = [np.mean(held.predicted[role] == held.actual) for role in LOOKS]
    names, colours = [_(evidence.labels[role]) for role in LOOKS], [look["color"] for look in LOOKS.values()]
    left.bar_label(left.barh(names, accuracies, 0.6, color=colours), [f"{each:.1%}" for each in accuracies], padding=3)
    left.set(xlim=(0, 1.18), xticks=np.linspace(0, 1, 5), xlabel=_("accuracy"), ylabel=_("method"), ylim=(2.6, -0.6))
    left.xaxis.set_major_formatter(PercentFormatter(1))
    left.set_title(_("Test on {rows:,} held-back rows").format(rows=len(held.rows)))
    evaluation.draw_confusion_matrix(right, confusion, list(confusion.index))
    right.set_title(_("Confusion matrix"))


@picture
def fit_picture(evidence: Sequence[Evidence]) -> tuple[Figure, str]:
    """Predicted against actual values in each target's `evidence`."""
    figure, axes = panels(2, len(evidence), squeeze=False, sharex="row", sharey="row")
    for pair, each in zip(axes, evidence, strict=True):
        for side, rows, title in zip(
            pair, (each.training, each.held_back), (_("Training rows"), _("Held-back rows")), strict=True
        ):
            evaluation.draw_predicted_against_actual(side, rows.actual, rows.predicted[Role.CHOSEN], str(each.target))
            side.set_title(title)
    return figure, (
        _(
            "Predicted against actual values for the training and the held-back rows of: {targets}. Points on the "
            "dotted diagonal are predicted exactly."
        ).format(targets=_targets(evidence))
    )


@picture
def residuals_picture(evidence: Sequence[Evidence]) -> tuple[Figure, str]:
    """The residuals in each target's `evidence`, one for each row."""
    figure, axes = panels(2, len(evidence), squeeze=False)
    for (left, right), each in zip(axes, evidence, strict=True):
        residuals = {}
        for (name, rows), marker, colour in zip(each.separate_parts.items(), "ox", (BLUE, RED), strict=False):
            predicted, shown = rows.predicted[Role.CHOSEN], _thinned(len(rows.actual))
            label, errors = _(name), rows.actual - predicted
            residuals[label] = errors
            left.plot(predicted[shown], errors[shown], marker, color=colour, markersize=4, alpha=0.7, label=label)
        left.axhline(0, color=INK, linestyle=":", linewidth=1.2)
        left.xaxis.label.set(**users_label(each.target, _(" (predicted)")))
        left.set_ylabel(_("residual: actual − predicted"))
        left.legend()
        evaluation.draw_residual_histogram(right, residuals)
    return figure, (
        _(
            "The residuals of the training and the held-back rows of: {targets}. Left: against the predicted value. "
            "Right: as a histogram."
        ).format(targets=_targets(evidence))
    )


@picture
def training_picture(evidence: Sequence[Evidence]) -> tuple[Figure, str]:
    """The training curves in each target's `evidence`."""
    figure, axes = panels(1, len(evidence), squeeze=False)
    for (each_axes,), each in zip(axes, evidence, strict=True):
        for curve in each.curves:
            each_axes.plot(np.maximum(curve, 1e-12), "-", color=BLUE, linewidth=1.2, alpha=0.6)
        each_axes.set(xlabel=_("epoch"), ylabel=_("mean training loss"), yscale="log" if each.curves else "linear")
        each_axes.grid()
        if not each.curves:
            words = _("No network was trained on so few rows.\nTo insist on one, give hidden=.")
            each_axes.text(0.5, 0.5, words, ha="center", va="center", transform=each_axes.transAxes)
        elif each.chosen.hidden:
            each_axes.set_title(_("Training curve of each network"))
        else:
            each_axes.set_title(_("The best network in validation, which was not used"))
    return figure, _("The training loss against the epoch, with a line for each start, for: {targets}.").format(
        targets=_targets(evidence)
    )


@picture
def importance_picture(importance: pd.DataFrame, xlabel: str) -> tuple[Figure, str]:
    """Bars for the largest entries in each column of `importance`, which `xlabel` explains."""
    bars = min(len(importance), MOST_BARS)
    figure, axes = panels(1, importance.shape[1], (6.3, (1.5 + 0.3 * bars) * importance.shape[1]), squeeze=False)
    for (each,), (target, rises) in zip(axes, importance.items(), strict=True):
        largest = np.argsort(-rises.to_numpy(), kind="stable")[:bars]
        each.barh(range(bars), rises.iloc[largest], 0.6, color=BLUE)
        labels = [users_label(rises.index[place]) for place in largest]
        each.set_yticks(range(bars), [label["text"] for label in labels])
        for text, label in zip(each.get_yticklabels(), labels, strict=True):
            text.set(**label)
        each.axvline(0, color=INK, linestyle="-", linewidth=1)
        each.set(xlabel=xlabel, ylabel=_("input"), ylim=(bars - 0.4, -0.6))
        each.title.set(**users_label(target))
    return figure, _(
        "Permutation importance: how much worse the held-back predictions get when each input is shuffled."
    )


def _targets(evidence: Sequence[Evidence]) -> str:
    return listed(each.target for each in evidence)


def _thinned(count: int) -> slice:
    return slice(None, None, count // MOST_POINTS + 1)


def _with_error(evidence: Evidence, role: Role) -> str:
    error = float(f"{evidence.held_back.rmse(role):.3g}")
    return _("{method}: RMSE {error:,g}").format(method=_(evidence.labels[role]), error=error)


def _backtest_by_step(axes: Axes, evidence: Evidence) -> None:
    held = evidence.held_back
    steps = np.unique(np.asarray(held.steps))
    for role, predicted in held.predicted.items():
        errors = [rms((predicted - held.actual)[held.steps == step]) for step in steps]
        size = 5 if len(steps) < 25 else 0
        axes.plot(steps, errors, markersize=size, linewidth=1.6, label=_with_error(evidence, role), **LOOKS[role])
    axes.set(xlabel=_("steps ahead"), ylabel="RMSE", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _backtest_in_time(axes: Axes, evidence: Evidence, times: pd.Series) -> None:
    held, x = evidence.held_back, _along_x(axes, times)[0]
    recent = np.arange(len(x))[-(len(held.rows) + ROWS_BEFORE) :]
    recent, shown = recent[_thinned(len(recent))], _thinned(len(held.rows))
    size = 5 if len(held.rows) < 25 else 0
    axes.plot(
        x[recent],
        evidence.training.actual[recent],
        ".-",
        color=INK,
        linewidth=1,
        markersize=1.5 * size,
        label=_("actual"),
    )
    for role, predicted in held.predicted.items():
        label = _with_error(evidence, role)
        axes.plot(x[held.rows][shown], predicted[shown], markersize=size, linewidth=1.6, label=label, **LOOKS[role])
    axes.yaxis.label.set(**users_label(evidence.target))


def _backtest_of_cases(axes: Axes, evidence: Evidence) -> None:
    held = evidence.held_back
    shown = _thinned(len(held.rows))
    for role, predicted in held.predicted.items():
        look: dict[str, Any] = LOOKS[role] | {"linestyle": "none"}
        axes.plot(held.actual[shown], predicted[shown], markersize=3.5, label=_with_error(evidence, role), **look)
    ends = [held.actual.min(), held.actual.max()]
    axes.plot(ends, ends, "-", color=GREY, linewidth=1)
    for axis, suffix in ((axes.xaxis, _(" (actual)")), (axes.yaxis, _(" (predicted)"))):
        axis.label.set(**users_label(evidence.target, suffix))


def _predictions(axes: Axes, outlook: Outlook, is_path: bool) -> None:
    known, new = _along_x(axes, outlook.known_x, outlook.new_x)
    shown = slice(-max(60, 8 * len(new)), None) if is_path else _thinned(len(known))
    joined, size = ".-" if outlook.is_time else ".", 7 if len(known[shown]) < 100 else 3
    axes.plot(
        known[shown], outlook.known[shown], joined, color=GREY, linewidth=0.7, markersize=size, label=_("known rows")
    )
    shown = _thinned(len(new))
    middle, low, high = (part[shown] for part in (outlook.middle, outlook.low, outlook.high))
    if is_path and len(new) > 1:
        axes.plot(
            new[shown],
            middle,
            "D-",
            color=BLUE,
            markersize=4 if len(new) < 15 else 0,
            linewidth=1.6,
            label=_("forecast"),
        )
        axes.fill_between(new[shown], low, high, color=BLUE, alpha=0.18, linewidth=0, label=_("nine-in-ten band"))
    elif len(new):
        look = {"color": BLUE, "markersize": 5, "elinewidth": 1.2, "capsize": 3}
        axes.errorbar(new[shown], middle, [middle - low, high - middle], fmt="D", label=_("forecast and band"), **look)  # type: ignore[arg-type]
    axes.set_title(_("Forecast") if len(new) else _("No new rows to forecast"))


def _along_x(axes: Axes, known: pd.Series, *more: pd.Series) -> list[np.ndarray]:
    """Prepares the x axis for this column, and gives the positions of its values and of any `more`."""
    kind = kind_of(known)
    columns = [read_as(kind, values) for values in (known, *more)]
    axes.set_xlabel("").set(**users_label(known.name))  # or plotting dates would clear the label
    if kind == "label":
        labels = pd.Index(pd.concat(columns).unique())
        for place, tick in enumerate(axes.set_xticks(range(len(labels)))):
            tick.label1.set(**users_label(labels[place]), rotation=30)
        axes.set_xticklabels([tick.label1.get_text() for tick in axes.xaxis.majorTicks[: len(labels)]])
        return [labels.get_indexer(pd.Index(values)) for values in columns]
    if kind == "date":
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        if current_language() != ENGLISH:
            axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, **MONTHS_IN_DIGITS))
            axes.tick_params(axis="x", labelrotation=30)  # 2024-01 is wider than Jan
        return [(DAY_ZERO + values * DAY).to_numpy() for values in columns]
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=bool((columns[0] % 1 == 0).all())))
    return [values.to_numpy() for values in columns]
