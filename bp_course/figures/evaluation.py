"""How good a model's answers are: predicted against actual, the residuals, and the confusion matrix.

Each `draw_…` function fills axes that it is given, and the function of the same name without `draw_` makes a picture.
"""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from bp_course.language import _, pgettext
from bp_helpers import Array

from .fonts import users_label, width_in_letters
from .still import panels, picture
from .style import BLUE, COLOURS, GREY, INK, RED

MOST_POINTS = 2000  # more would only hide one another
MOST_CLASSES_NAMED = 25  # beyond this, the counts and most names are left out
HATCHES = ["", "///", "...", "xx", "\\\\\\"]
SHARE_MAP = LinearSegmentedColormap.from_list("share", ["#FFFFFF", BLUE])


def draw_predicted_against_actual(axes: Axes, actual: ArrayLike, predicted: ArrayLike, name: str = "") -> None:
    """Draws on `axes` what `predicted_against_actual` shows of `actual` and `predicted`, which are values of `name`."""
    t, y = _paired(actual, predicted)
    shown = slice(None, None, -(-len(t) // MOST_POINTS))
    axes.plot(t[shown], y[shown], "o", color=BLUE, markersize=5 if len(t) < 200 else 2.5, alpha=0.7, label=_("samples"))
    ends = np.array([t.min(), t.max()])
    axes.plot(ends, ends, ":", color=INK, linewidth=1.2, label=_("predicted = actual"))
    r, slope, offset = line_of_best_fit(t, y)
    if np.isfinite(r):
        axes.plot(
            ends, slope * ends + offset, "-", color=RED, linewidth=1.2, label=_("best line, R = {r:.4f}").format(r=r)
        )
    for axis, side, suffix in (
        (axes.xaxis, _("actual"), _(" (actual)")),
        (axes.yaxis, _("predicted"), _(" (predicted)")),
    ):
        axis.label.set(**users_label(name, suffix) if name else {"text": side})
    axes.grid()
    axes.legend(loc="upper left")


@picture
def predicted_against_actual(actual: ArrayLike, predicted: ArrayLike, name: str = "") -> tuple[Figure, str]:
    """A point for each pair of `actual` and `predicted` values, with the diagonal and the line that fits best.

    Pairs with a NaN are left out. `name` says on the axes what they measure.
    """
    figure, axes = panels(size=(4.8, 4.2))
    draw_predicted_against_actual(axes, actual, predicted, name)
    return figure, _("Predicted against actual values. Points on the dotted diagonal are predicted exactly.")


def draw_residual_histogram(
    axes: Axes, residuals: ArrayLike | Mapping[str, ArrayLike], bins: int = 20, xlabel: str | None = None
) -> None:
    """Draws on `axes` what `residual_histogram` shows, from the same `residuals`, `bins` and `xlabel`."""
    named = residuals if isinstance(residuals, Mapping) else {"": residuals}
    groups = [_paired(values, values)[0] for values in named.values()]
    looks: dict[str, Any] = {
        keyword: [look for look, _group in zip(cycle(options), groups)]
        for keyword, options in (("color", COLOURS), ("hatch", HATCHES))
    }
    axes.hist(groups, bins, stacked=True, label=list(named), edgecolor="white", linestyle="-", **looks)
    axes.axvline(0, color=INK, linestyle=":", linewidth=1.5)
    axes.set(xlabel=_("actual − predicted") if xlabel is None else xlabel, ylabel=pgettext("how many", "samples"))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    if len(named) > 1:
        axes.legend()


@picture
def residual_histogram(
    residuals: ArrayLike | Mapping[str, ArrayLike], bins: int = 20, xlabel: str | None = None
) -> tuple[Figure, str]:
    """How many residuals there are of each size.

    Parameters
    ----------
    residuals : array, or dict of arrays
        The residuals. Named groups, such as training and test, are stacked. NaN is left out.
    bins : int
        The number of bars.
    xlabel : str, optional
        Says which way round the residuals were taken. The default is "actual − predicted".
    """
    figure, axes = panels()
    draw_residual_histogram(axes, residuals, bins, xlabel)
    return figure, _("A histogram of the residuals. A dotted line marks zero, where a prediction is exact.")


def draw_confusion_matrix(
    axes: Axes, counts: ArrayLike, classes: Sequence[object] | None = None, actual_in_rows: bool = True
) -> None:
    """Draws on `axes` what `confusion_matrix` shows, from the same `counts`, `classes` and `actual_in_rows`."""
    table = np.asarray(counts)
    names = list(range(len(table)) if classes is None else classes)
    if table.shape != (len(names), len(names)):
        raise ValueError(
            _("counts needs a row and a column for each of {classes} classes; got shape {shape}.").format(
                classes=len(names), shape=table.shape
            )
        )
    # Shading by the share of the actual class keeps a rare class's mistakes visible.
    shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
    if not actual_in_rows:
        table, shares = table.T, shares.T
    axes.imshow(shares, cmap=SHARE_MAP, vmin=0, vmax=1)
    if len(names) <= MOST_CLASSES_NAMED:
        for (row, column), count in np.ndenumerate(table):
            colour = "white" if shares[row, column] > 0.7 else INK if count else GREY
            size = min(10.5, 110 / len(names))
            axes.text(column, row, f"{count:.0f}" if count else "·", ha="center", va="center", color=colour, size=size)
    _name_classes(axes, names)
    sides = [_("predicted class"), _("actual class")]
    axes.set(xlabel=sides[not actual_in_rows], ylabel=sides[actual_in_rows])
    axes.spines[:].set_visible(True)


@picture
def confusion_matrix(
    counts: ArrayLike, classes: Sequence[object] | None = None, actual_in_rows: bool = True
) -> tuple[Figure, str]:
    """How often each class is taken for each other class. The diagonal holds the right answers.

    Parameters
    ----------
    counts : array of shape (classes, classes)
        Entry [i, j] counts the samples of class i that were predicted as class j, as `confusion_counts` gives.
    classes : list, optional
        Their names. The default is 0, 1, 2, …
    actual_in_rows : bool
        False draws the transpose, as MATLAB does.
    """
    table = np.asarray(counts)
    side = min(3.4 + 0.17 * len(table), 7)
    figure, axes = panels(size=(side + 0.4, side))
    draw_confusion_matrix(axes, table, classes, actual_in_rows)
    right, total = int(np.trace(table)), int(table.sum())
    axes.set_title(
        _("{right:,} of {total:,} right ({share:.1%})").format(right=right, total=total, share=right / max(total, 1))
    )
    return figure, _(
        "A confusion matrix of {classes} classes. {right:,} of {total:,} samples lie on its diagonal."
    ).format(classes=len(table), right=right, total=total)


def confusion_counts(actual: ArrayLike, predicted: ArrayLike, classes: int) -> Array:
    """A table whose entry [i, j] counts the samples whose `actual` label is i and whose `predicted` label is j.

    The labels run from 0 to `classes` − 1.
    """
    labels = np.array(_paired(actual, predicted))
    if not np.isin(labels, range(classes)).all():
        raise ValueError(_("The labels must be whole numbers from 0 to {last}.").format(last=classes - 1))
    return np.bincount((labels[0] * classes + labels[1]).astype(int), minlength=classes**2).reshape(classes, classes)


def line_of_best_fit(actual: ArrayLike, predicted: ArrayLike) -> tuple[float, float, float]:
    """The correlation R, and the slope and offset of the least-squares line of `predicted` on `actual`.

    Whichever of them constant values leave undefined is NaN.
    """
    t, y = _paired(actual, predicted)
    dt, dy = ((values - values.mean()) * (np.ptp(values) > 0) for values in (t, y))
    with np.errstate(invalid="ignore", divide="ignore"):
        slope = dt @ dy / (dt @ dt)
        return float(dt @ dy / np.sqrt((dt @ dt) * (dy @ dy))), float(slope), float(y.mean() - slope * t.mean())


def _paired(actual: ArrayLike, predicted: ArrayLike) -> tuple[Array, Array]:
    t, y = (np.asarray(values, dtype=float).squeeze() for values in (actual, predicted))
    if t.shape != y.shape:
        raise ValueError(
            _("The actual values have shape {actual}, but the predicted {predicted}.").format(
                actual=np.shape(actual), predicted=np.shape(predicted)
            )
        )
    if not (known := np.isfinite(t) & np.isfinite(y)).any():
        raise ValueError(_("There are no finite values to compare."))
    return t[known], y[known]


def _name_classes(axes: Axes, names: list[object]) -> None:
    places = range(0, len(names), -(-len(names) // MOST_CLASSES_NAMED))
    labels = [users_label(names[place], longest=16) for place in places]
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(places, [label["text"] for label in labels])
        for text, label in zip(axis.get_ticklabels(), labels, strict=True):
            text.set(**label)
    axes.tick_params(length=0)
    if max(width_in_letters(label["text"]) for label in labels) * len(labels) > 24:
        for text in axes.get_xticklabels():
            text.set(rotation=40, ha="right", rotation_mode="anchor")
