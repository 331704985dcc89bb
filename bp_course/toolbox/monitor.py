"""Runs `Trainer` by MATLAB's settings, and adds the series and the stops that it does not have."""

import time
from typing import NamedTuple

import numpy as np

from bp_course.language import _
from bp_course.progress import progress_bar
from bp_course.training import Trainer
from bp_helpers import Array, Network

from .data import Data
from .measures import Performance
from .net import Net, outputs_of
from .trainers import TRAINERS, Regularised


class Ending(NamedTuple):
    """The `network` to return, which is from `best_epoch`, the `outcome`, and the record's `series` by name."""

    network: Network
    best_epoch: int
    outcome: str
    series: dict[str, Array]


class Monitor:
    """One run of `net` on the `training` data, judged by `performance` there and on any `validation` and `test` data.

    `Trainer` lowers E on scaled data. Where the performance is a multiple of E, it also tests the goal.
    """

    def __init__(
        self, net: Net, performance: Performance, training: Data, validation: Data | None, test: Data | None
    ) -> None:
        self._net, self._performance, self._settings = net, performance, net.trainParam
        self._scale = scale = performance.per_error(training.T.size)
        self._perf_per_error = scale * performance.units
        rule = TRAINERS[net.trainFcn].rule(self._settings, scale)
        if performance.regularization:
            rule = Regularised(rule, 2 * performance.regularization / (net.numWeightElements * self._perf_per_error))
        self._trainer = Trainer(
            [net.network],
            training.X,
            training.T,
            rule,
            loss=performance.loss,
            goal=self._settings.goal / self._perf_per_error if performance.follows_error else None,
            min_gradient=self._settings.min_grad / scale,
            allow_unreachable=True,  # `prepare` has seen to that, in MATLAB's words
        )
        sets = {"perf": None if performance.follows_error else training, "vperf": validation, "tperf": test}
        self._measured = {name: data for name, data in sets.items() if data}
        self._traces = TRAINERS[net.trainFcn].traces
        self._series: dict[str, list[float]] = {name: [] for name in [*self._measured, *self._traces]}
        self._max_fail = (self._settings.max_fail or np.inf) if validation else np.inf
        self._best_epoch, self._best_network, self._failures = 0, net.network, 0

    def run(self) -> Ending:
        """Trains until there is a reason to stop."""
        with np.errstate(all="ignore"):  # overflow is how a run diverges, and is reported as that
            outcome = self._begin() or self._advance()
        (run,) = self._trainer.runs()
        if not outcome:
            outcome = "mu_max" if run.outcome == "stalled" and "mu" in self._traces else run.outcome
        series = {name: np.array(values[: run.epochs + 1]) for name, values in self._series.items()}
        series.setdefault("perf", self._perf_per_error * np.append(run.start_error, run.errors))
        if "lr" in series:
            series["lr"] /= self._scale
        if "gamk" in series:
            series["gamk"][0] = self._net.numWeightElements  # before the first step, γ counts every weight
        if self._max_fail < np.inf:
            return Ending(self._best_network.copy(), self._best_epoch, outcome, series)
        return Ending(run.network, run.epochs, outcome, series)

    def _begin(self) -> str:
        """Gives any reason not to start. `Trainer` judges after each epoch, and MATLAB before the first too."""
        trainer, settings = self._trainer, self._settings
        self._record()
        gradient = self._scale * trainer.objective.evaluate(trainer.weights)[1]
        if self._net.trainFcn == "traingdm":
            trainer.last_step[:] = -settings.lr * gradient
        if self._series.get("perf", self._perf_per_error * trainer.errors)[0] <= settings.goal:
            return "goal"
        return "flat" if np.linalg.norm(gradient) < settings.min_grad else ""

    def _advance(self) -> str:
        """Gives the reason to stop, unless `Trainer` has it."""
        trainer, settings = self._trainer, self._settings
        if not self._series and settings.time == np.inf:
            trainer.advance(settings.epochs, progress=True)
            return ""
        deadline, perf = time.monotonic() + settings.time, self._series.get("perf")
        with progress_bar(settings.epochs, _("Epochs")) as advance_bar:
            for _epoch in range(settings.epochs):
                trainer.advance(1)
                self._record()
                advance_bar()
                if perf and perf[-1] <= settings.goal:
                    return "goal"
                if trainer.finished:
                    break
                if time.monotonic() >= deadline:
                    return "time"
                if self._failures >= self._max_fail:
                    return "validation"
        return ""

    def _record(self) -> None:
        for name, attribute in self._traces.items():
            self._series[name].append(np.asarray(getattr(self._trainer.method, attribute)).item())
        if not self._measured:
            return
        weights = self._trainer.weights[0]
        network = self._trainer.objective.network(weights)
        for name, data in self._measured.items():
            self._series[name].append(self._performance(data.targets, outputs_of(self._net, network, data.X), weights))
        if errors := self._series.get("vperf"):
            if errors[-1] < errors[self._best_epoch]:
                self._best_epoch, self._best_network, self._failures = len(errors) - 1, network, 0
            elif errors[-1] > errors[self._best_epoch]:  # a refused step changes nothing, and is no failure
                self._failures += 1
