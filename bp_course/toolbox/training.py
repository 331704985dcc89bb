"""`train`: a script's network and data go in, and MATLAB's results come out."""

import warnings
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import N_, _, written

from . import notes
from .caller import Results
from .data import configured, prepare, split
from .matrices import is_empty
from .measures import Performance
from .monitor import Monitor
from .net import NOT_UNPACKED, Net, outputs_of, with_weights
from .record import TrainingRecord
from .trainers import LEAST_SQUARES_TRAINERS

# `tr.stop` keeps MATLAB's English, which scripts compare. It is translated where it is shown.
STOPS = {
    "goal": N_("Performance goal met."),
    "epochs": N_("Maximum epoch reached."),
    "time": N_("Maximum time elapsed."),
    "flat": N_("Minimum gradient reached."),
    "stalled": N_("Minimum step size reached."),
    "mu_max": N_("Maximum MU reached."),
    "validation": N_("Validation stop."),
    "diverged": N_("Training diverged."),
}


class Trained(Results):
    """The results of `train`. A script that takes them for the network is told how to unpack them."""

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(_(NOT_UNPACKED))

    def __call__(self, *_arguments: Any) -> NoReturn:
        raise TypeError(_(NOT_UNPACKED))


def train(
    net: Net, P: ArrayLike, T: ArrayLike, Pi: Any = None, Ai: Any = None, VV: Any = None, TV: Any = None
) -> Trained:
    """`net, tr = train(net, P, T)` or `net, tr, Y, E = train(net, P, T)` trains a copy of a network.

    Parameters
    ----------
    net : Net
        The network, with its `trainFcn` and `trainParam`. One that has no weights yet is configured first.
    P, T : matrix
        The inputs and the targets, with a column for each sample.
    Pi, Ai
        MATLAB's delay states. They only keep their places, and must be [].
    VV, TV : dict, optional
        Validation and test sets, as {"P": …, "T": …}, in place of `net.divideFcn`.

    Returns
    -------
    net : Net
        The trained network. With validation samples, it is from the epoch that did best on them.
    tr : TrainingRecord
        The performance after each epoch, and why training stopped.
    Y, E : matrix
        That network's outputs for P, and T − Y.

    Examples
    --------
    >>> from bp_course.toolbox import fitnet
    >>> net, P = fitnet(5, seed=0), np.linspace(-2, 2, 41)
    >>> net.trainParam.showWindow = False
    >>> net, tr, Y, E = train(net, P, np.sin(P))
    >>> bool(np.abs(E).max() < 0.01)
    True
    """
    if not (is_empty(Pi) and is_empty(Ai)):
        raise ValueError(
            _(
                "Pi and Ai must be [], as in train(net, P, T, [], [], VV, TV). Leave out options such as "
                '"useParallel". These networks have no delays: to forecast a series, use '
                "bp_course.forecast(…, horizon=5)."
            )
        )
    net, changes = _with_usable_measure(configured(net, P, T))
    everything = prepare(net, P, T)
    division, data, validation, test = split(net, everything, VV, TV)
    performance = Performance(net)
    ending = Monitor(net, performance, data, validation, test).run()
    Y = outputs_of(net, ending.network, everything.X)
    remarks = changes + notes.notes_on(net, data, ending.outcome, performance, Y[division.train])
    tr = TrainingRecord(
        net.trainFcn, net.performFcn, net.trainParam.goal, STOPS[ending.outcome], ending.best_epoch,
        *division, remarks, Y.T.shape, **ending.series,
    )  # fmt: skip
    _show(net, tr)
    if ending.outcome == "diverged":
        warnings.warn(_(notes.DIVERGED), stacklevel=2)
    return Trained([with_weights(net, ending.network), tr, Y.T, (everything.targets - Y).T], usual=2)


def _with_usable_measure(net: Net) -> tuple[Net, list[str]]:
    """As in MATLAB, a trainer that cannot use the network's measure changes it. Gives notes that say so."""
    squares_only = net.trainFcn in LEAST_SQUARES_TRAINERS and net.performFcn == "crossentropy"
    own_penalty = net.trainFcn == "trainbr" and Performance(net).regularization > 0
    if not (squares_only or own_penalty):
        return net, []
    changed = with_weights(net, net.network)
    if squares_only or net.performFcn == "msereg":
        changed.performFcn = "mse"
    changed.performParam.regularization = 0 if own_penalty else net.performParam.regularization
    new_measure = _('{trainer} needs squared errors, so performFcn was changed to "mse".').format(trainer=net.trainFcn)
    no_penalty = _("trainbr chooses its own penalty, so the regularization was set to 0.")
    return changed, [new_measure] * squares_only + [no_penalty] * own_penalty


def _show(net: Net, tr: TrainingRecord) -> None:
    """Prints what stands in for MATLAB's progress lines and its training window."""
    settings = net.trainParam
    every = 25 if settings.showCommandLine and settings.show == np.inf else settings.show
    if every < np.inf:
        line = _("{trainer}, epoch {epoch}/{epochs}, {measure} {value}/{goal:g}")
        unchanging = {"trainer": tr.trainFcn, "epochs": settings.epochs, "measure": tr.performFcn, "goal": tr.goal}
        for epoch in sorted({*range(0, tr.num_epochs, every), tr.num_epochs}):
            print(line.format(epoch=epoch, value=written(tr.perf[epoch], 3), **unchanging))
    if settings.showWindow:
        print(tr)
