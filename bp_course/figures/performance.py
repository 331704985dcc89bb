"""The toolbox's plots: a training record, and panels that judge a network on several sets of samples."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bp_course.language import _, pgettext
from bp_helpers import Array

from .evaluation import draw_confusion_matrix, draw_predicted_against_actual
from .fonts import users_label
from .still import in_turn, panels, picture
from .style import GREY, INK


@picture
def performance(
    training: Array, validation: Array, test: Array, measure: str, goal: float, kept: int, title: str
) -> tuple[Figure, str]:
    """The `measure` after each epoch, in `training` and any `validation` and `test`, under a `title`.

    A line marks the `goal`, and a ring the epoch that was `kept`.
    """
    figure, axes = panels()
    named = (
        (pgettext("a set of samples", "training"), training),
        (pgettext("a set of samples", "validation"), validation),
        (pgettext("a set of samples", "test"), test),
    )
    drawn = [axes.plot(values, label=name)[0] for name, values in named if len(values)]
    axes.plot(
        kept,
        (validation if len(validation) else training)[kept],
        "o",
        ms=11,
        mfc="none",
        c=INK,
        label=pgettext("the network that training gave", "returned"),
    )
    if goal:
        axes.axhline(goal, color=GREY, linestyle=":", linewidth=1.5, label=_("goal"))
    axes.set(xlabel=_("epoch"), ylabel=measure, yscale="log" if training.any() else "linear", title=title)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid()
    axes.legend()
    names = in_turn(line.get_label() for line in drawn)
    return figure, _("The {measure} against the epoch, for: {names}. A ring marks the network returned.").format(
        measure=measure, names=names
    )


@picture
def regressions(groups: Sequence[tuple[str, Array, Array]]) -> tuple[Figure, str]:
    """A panel of predicted against actual values for each name, targets and outputs in `groups`."""
    figure, cells = _named_panels([name for name, *_values in groups], 4.2)
    for axes, (_name, targets, outputs) in zip(cells, groups, strict=True):
        draw_predicted_against_actual(axes, targets, outputs)
    return figure, _("The outputs against the targets. Points on the dotted diagonal are predicted exactly.")


@picture
def confusions(tables: Sequence[tuple[str, Array]], classes: Sequence[object]) -> tuple[Figure, str]:
    """A panel for each name and confusion matrix in `tables`, with the predicted `classes` in its rows."""
    shares = [" " + _("{share:.1%} right").format(share=np.trace(counts) / counts.sum()) for _name, counts in tables]
    figure, cells = _named_panels([name for name, _counts in tables], 4.2, shares)
    for axes, (_name, counts) in zip(cells, tables, strict=True):
        draw_confusion_matrix(axes, counts, classes, actual_in_rows=False)
    return figure, _("A confusion matrix of {classes} classes. Its diagonal counts the right answers.").format(
        classes=len(classes)
    )


@picture
def roc_curves(is_member: Any, scores: Array, classes: Sequence[object]) -> tuple[Figure, str]:
    """The ROC curve of each of `classes`, from its row of True and False in `is_member` and its row of `scores`."""
    figure, axes = panels(size=(5.4, 4.2))
    for name, members, row in zip(classes, is_member, scores, strict=False):
        place = np.unique_inverse(-row).inverse_indices  # equal scores pass the threshold together
        false, true = (np.cumsum([0, *np.bincount(place, weights=side)]) for side in (~members, members))
        axes.plot(false / max(false[-1], 1), true / max(true[-1], 1), label=_("class {name}").format(name=name))
    axes.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1, label=pgettext("a ROC curve", "guessing"))
    axes.set(xlabel=_("false positive rate"), ylabel=_("true positive rate"))
    axes.grid()
    figure.legend(loc="outside right upper")
    return figure, _("The ROC curve of each class. A good classifier's curve passes close to the top left corner.")


def _named_panels(names: Sequence[str], height: float, endings: Sequence[str] = ()) -> tuple[Figure, Any]:
    columns, rows = min(len(names), 2), -(-len(names) // 2)
    figure, grid = panels(columns, rows, size=(4.8 * columns, height * rows), squeeze=False)
    for place, axes in enumerate(grid.flat):
        if place >= len(names):
            axes.remove()
        else:
            axes.title.set(**users_label(names[place], endings[place] if endings else ""))
    return figure, grid.flat[: len(names)]
