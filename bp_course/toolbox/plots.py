"""MATLAB's plots. In a notebook each shows itself at once, from any line of a cell; `.figure.savefig` saves it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import display
from numpy.typing import ArrayLike

from bp_course.checks import whole_number
from bp_course.figures import Picture, evaluation, performance
from bp_course.language import _

from .caller import Results
from .classes import by_class, confusion
from .matrices import matrix, same_shape
from .record import TrainingRecord


@dataclass(frozen=True, repr=False)
class _Shown(Picture):
    """A picture that was shown in the `cell` with this number, and so does not show again as its last line."""

    cell: int

    def _ipython_display_(self) -> None:
        if get_ipython().execution_count != self.cell:
            display(Picture(self.figure, self.description, self.png))


def _show(picture: Picture) -> Picture:
    if not hasattr(shell := get_ipython(), "kernel"):
        return picture
    display(picture)
    return _Shown(picture.figure, picture.description, picture.png, shell.execution_count)


def plotperform(tr: TrainingRecord) -> Picture:
    """The performance against the epoch, from the record `tr` that `train` gave."""
    if not isinstance(tr, TrainingRecord):
        raise TypeError(
            _("plotperform needs the training record: write net, tr = train(net, P, T) and plotperform(tr).")
        )
    title = _("{trainer}: {stop}").format(trainer=tr.trainFcn, stop=_(tr.stop))
    return _show(performance.performance(tr.perf, tr.vperf, tr.tperf, tr.performFcn, tr.goal, tr.best_epoch, title))


plotperf = plotperform  # its older name


def plotregression(T: ArrayLike, Y: ArrayLike, *more: Any) -> Picture:
    """The outputs `Y` against the targets `T`, with the line that fits best and its correlation R.

    `more` may hold a name, and then further targets, outputs and names, each of which gets a panel.
    """
    return _show(performance.regressions([(name, *same_shape(*pair)) for name, pair in _named([T, Y, *more], 2)]))


def plotconfusion(T: ArrayLike, Y: ArrayLike, *more: Any) -> Picture:
    """The confusion matrix of the targets `T` and outputs `Y`. As in MATLAB, its rows are the predicted classes.

    `more` may hold a name, and then further targets, outputs and names, each of which gets a panel.
    """
    tables = [(name, confusion(*pair)[1]) for name, pair in _named([T, Y, *more], 2)]
    return _show(performance.confusions(tables, _class_names(T)))


def plotroc(T: ArrayLike, Y: ArrayLike) -> Picture:
    """For each class in the targets `T`, the true against the false positive rate, as the threshold on `Y` falls."""
    names = _class_names(T)[: len(matrix(T, "T", finite=False))]
    targets, outputs, _columns = by_class(T, Y)
    return _show(performance.roc_curves(targets >= 0.5, outputs, names))


def ploterrhist(E: ArrayLike, *more: Any, bins: int = 20) -> Picture:
    """A histogram of the errors `E`, with so many `bins`.

    `more` may hold a name, and then further errors and names, which are stacked. It may end in `"bins", 30`.
    """
    if len(more) > 1 and isinstance(more[-2], str) and more[-2] == "bins":
        more, bins = more[:-2], more[-1]
    groups = {name or str(place): group[0] for place, (name, group) in enumerate(_named([E, *more], 1), 1)}
    return _show(evaluation.residual_histogram(groups, whole_number("bins", bins, 1), _("target − output")))


def regression(T: ArrayLike, Y: ArrayLike) -> Results:
    """`r, m, b = regression(T, Y)` gives the correlation and the best line Y ≈ m T + b, for each row of `T` and `Y`."""
    lines = np.array([evaluation.line_of_best_fit(t, y) for t, y in zip(*same_shape(T, Y), strict=True)])
    return Results(lines[0].tolist() if len(lines) == 1 else list(lines.T))


def postreg(A: ArrayLike, T: ArrayLike) -> Results:
    """`m, b, r = postreg(A, T)` is the older `regression`, with the outputs `A` first. In a notebook it also plots."""
    r, m, b = regression(T, A)
    if hasattr(get_ipython(), "kernel"):
        plotregression(T, A)
    return Results([m, b, r])


def _named(arguments: list[Any], size: int) -> list[tuple[str, list[Any]]]:
    """Splits the `arguments` into groups of `size` matrices, each of which a name may follow."""
    groups = []
    while arguments:
        group, arguments = arguments[:size], arguments[size:]
        if len(group) < size or any(isinstance(part, str) for part in group):
            raise TypeError(_('The arguments go in groups, each with one name at most, as in T1, Y1, "Train", T2, Y2.'))
        groups.append((arguments.pop(0) if arguments and isinstance(arguments[0], str) else "", group))
    return groups


def _class_names(T: ArrayLike) -> list[int]:
    rows = len(matrix(T, "T", finite=False))
    return [1, 0] if rows == 1 else list(range(1, rows + 1))
