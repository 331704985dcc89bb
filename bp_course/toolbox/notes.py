"""What a user should know about a finished run."""

import numpy as np

from bp_course.language import N_, _, listed, written
from bp_course.training.reports import GUESSING
from bp_helpers import Array

from .data import Data
from .measures import Performance
from .net import Net
from .parameters import unused

LARGE_TARGET = 100  # starting weights give outputs of about 1
NARROW = 5  # times narrower than the ranges that the starting weights were spread over
DIVERGED = N_("Training diverged, and the network is of no use. Scale P and T with mapminmax, or make lr smaller.")


def notes_on(net: Net, data: Data, outcome: str, performance: Performance, Y: Array) -> list[str]:
    """Remarks on training `net` on `data` to this `outcome`. `Y` has the returned network's outputs, in rows."""
    notes = []
    if scaling := net.input._settings or net.output._settings:
        notes.append(_("The network scales its data by {name}: print it to see how.").format(name=scaling.name))
    if not net.input._settings and _far_outside(data.X, net.input.range):
        notes.append(
            _("P lies far outside the ranges given to newff, so the units began saturated. Is only one scaled?")
        )
    elif not net.input._settings and outcome != "goal" and np.ptp(net.input.range) > NARROW * np.ptp(data.X):
        notes.append(
            _("P covers little of the ranges given to newff, so the starting weights suit it badly. Is only P scaled?")
        )
    if outcome != "goal" and (largest := np.abs(data.T).max()) > LARGE_TARGET:
        notes.append(
            _("The targets reach {largest}. Scaled by mapminmax, they would be far easier to learn.").format(
                largest=written(largest)
            )
        )
    if names := unused(net.trainParam):
        notes.append(_("{trainer} does not use {names}.").format(trainer=net.trainFcn, names=listed(names)))
    if net.performFcn == "mae":
        notes.append(
            _("The steps lower the squared error. The mae decides when to stop, and which network is returned.")
        )
    if performance.both_outcomes and data.T.shape[1] > 1:
        notes.append(_("With logsig outputs, training also counts −(1 − t) ln(1 − y), or all of them would go to 1."))
    if outcome == "diverged":
        notes.append(_(DIVERGED))
    elif _no_better_than_the_mean(data.targets, Y, performance):
        notes.append(_("The network fits no better than the targets' mean. Scale P and T, train longer, or call init."))
    return notes


def _far_outside(X: Array, ranges: Array) -> bool:
    """Whether the inputs reach more than a whole range beyond it."""
    low, high = ranges.min(), ranges.max()
    return bool(X.min() < 2 * low - high or X.max() > 2 * high - low)


def _no_better_than_the_mean(T: Array, Y: Array, performance: Performance) -> bool:
    return 0 < GUESSING * performance.error(T, T.sum(axis=0) / len(T)) <= performance.error(T, Y)
