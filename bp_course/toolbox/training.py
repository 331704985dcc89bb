"""`train`: MATLAB's settings go in to `Trainer`, and MATLAB's record comes out."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.methods import Method
from bp_course.training import Objective, Run, Trainer
from bp_helpers import Array

from .data import Data, is_empty, prepare, split
from .network import Net, with_weights
from .notes import DIVERGED, notes_on
from .record import TrainingRecord
from .trainers import TRAINERS, perf_per_error
from .watch import Watch

STOPS = {
    "goal": "Performance goal met.",
    "epochs": "Maximum epoch reached.",
    "flat": "Minimum gradient reached.",
    "stalled": "Maximum MU reached.",
    "validation": "Validation stop.",
    "diverged": "Training diverged.",
}


def train(
    net: Net, P: ArrayLike, T: ArrayLike, Pi: Any = None, Ai: Any = None, VV: Any = None, TV: Any = None
) -> tuple[Net, TrainingRecord]:
    """`net, tr = train(net, P, T)` trains a copy of `net`, with its `trainFcn` and `trainParam`.

    VV and TV are validation and test sets with fields P and T. Pi and Ai only keep their places, and must be empty.
    """
    if not (is_empty(Pi) and is_empty(Ai)):
        raise ValueError("These networks have no delays, so Pi and Ai must be []: train(net, P, T, [], [], VV, TV).")
    division, data, validation, test = split(net, prepare(net, P, T), VV, TV)
    settings, scale = net.trainParam, perf_per_error(net.performFcn, data.T.size)
    patience = settings.max_fail + 1 if validation and settings.max_fail < np.inf else None
    trainer = Trainer(
        [net.network],
        *data,
        _rule(net, scale, test),
        goal=settings.goal / scale,
        min_gradient=settings.min_grad / scale,
        validation=validation,
        patience=patience,
        allow_unreachable=True,  # `prepare` has seen to that, in MATLAB's words
    )
    run, stop = _run(net, trainer, scale)
    perf = scale * np.append(run.start_error, run.errors)
    series = _other_series(net, trainer, run, scale, validation)
    best_epoch = int(np.argmin(series["vperf"])) if patience else run.epochs
    notes = notes_on(net, data, run, perf[best_epoch] / scale)
    tr = TrainingRecord(net.trainFcn, net.performFcn, settings.goal, stop, best_epoch, *division, notes, perf, **series)
    _show(net, tr)
    if run.outcome == "diverged":
        warnings.warn(DIVERGED, stacklevel=2)
    return with_weights(net, run.network), tr


def _rule(net: Net, scale: float, test: Data | None) -> Method:
    trainer, settings = TRAINERS[net.trainFcn], net.trainParam
    rule = trainer.rule(settings, scale)
    if not (trainer.traces or test or settings.time < np.inf):
        return rule  # unwrapped, traingd and traingdm run in the compiled loop
    return Watch(rule, trainer.traces, test and Objective(net.network, *test), settings.time)


def _run(net: Net, trainer: Trainer, scale: float) -> tuple[Run, str]:
    """Trains, and says in MATLAB's words why it stopped. `Trainer` judges after each epoch, and MATLAB before."""
    settings, gradient = net.trainParam, scale * trainer.objective.evaluate(trainer.weights)[1]
    if scale * trainer.errors[0] <= settings.goal:
        return trainer.runs()[0], STOPS["goal"]
    if np.linalg.norm(gradient) < settings.min_grad:
        return trainer.runs()[0], STOPS["flat"]
    if net.trainFcn == "traingdm":
        trainer.last_step[:] = -settings.lr * gradient
    (run,) = trainer.advance(settings.epochs, progress=True).runs()
    out_of_time = run.outcome == "stalled" and getattr(trainer.method, "out_of_time", False)
    return run, "Maximum time elapsed." if out_of_time else STOPS[run.outcome]


def _other_series(net: Net, trainer: Trainer, run: Run, scale: float, validation: Data | None) -> dict[str, Array]:
    series = {}
    if validation:
        errors = np.append(bp.error(net.network, *validation), run.validation_errors)
        series["vperf"] = errors * perf_per_error(net.performFcn, validation.T.size)
    if isinstance(watch := trainer.method, Watch):
        watch.look(trainer.weights)
        series |= {name: np.array(values[: run.epochs + 1]) for name, values in watch.series.items()}
        if watch.test:
            series["tperf"] *= perf_per_error(net.performFcn, watch.test.T.size)
        if "lr" in series:
            series["lr"] /= scale
    return series


def _show(net: Net, tr: TrainingRecord) -> None:
    """Prints what stands in for MATLAB's progress lines and its training window."""
    settings = net.trainParam
    every = 25 if settings.showCommandLine and settings.show == np.inf else settings.show
    if every < np.inf:
        for epoch in sorted({*range(0, tr.num_epochs, every), tr.num_epochs}):
            print(f"{tr.trainFcn}, epoch {epoch}/{settings.epochs}, {tr.performFcn} {tr.perf[epoch]:.3g}/{tr.goal:g}")
    if settings.showWindow:
        print(tr)
