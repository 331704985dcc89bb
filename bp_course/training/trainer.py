"""Training that can be paused, looked at, changed and taken up again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from bp_course.checks import whole_number
from bp_course.language import _
from bp_course.methods.adam import Adam
from bp_course.methods.base import Method
from bp_course.methods.each_run import EachRun
from bp_course.progress import progress_bar
from bp_helpers import Array, Network, as_samples

from . import checks, reports
from .accelerated import AcceleratedDescent
from .checkpoint import Checkpoint
from .descent import Stretch
from .early_stopping import Validation
from .objective import Objective, flatten
from .options import documented
from .plan import Monitor, make_plan
from .record import History, Run, replaced
from .stopping import DIVERGED, GOAL, OUTCOMES, RUNNING, VALIDATION


@documented
class Trainer:
    """Trains copies of some networks side by side, a few epochs at a time.

    Parameters
    ----------
    nets : list of bp.Network
        The starts, all with the same layers. They are left unchanged.
    {data}
    {method}
    {options}
    keep_history : bool
        Whether each run's `errors` are kept.

    Examples
    --------
    >>> from bp_course import datasets, methods
    >>> net = Network.random([2, 4, 1], ["sigmoid", "sigmoid"])
    >>> trainer = Trainer([net], *datasets.xor(), methods.Momentum(0.5, 0.0)).advance(100)
    >>> trainer.method.momentum = 0.9
    >>> trainer.advance(400).runs()[0].epochs
    500
    """

    def __init__(
        self,
        nets: Sequence[Network],
        X: ArrayLike,
        T: ArrayLike,
        method: Method | None = None,
        *,
        loss: str | None = None,
        batch_size: int | Literal["auto"] | None = "auto",
        shuffle: bool | None = None,
        seed: int | None = 0,
        goal: float | None = None,
        tolerance: float | None = None,
        min_gradient: float | None = None,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
        patience: int | None = None,
        monitor: Monitor = "all",
        allow_unreachable: bool = False,
        keep_history: bool = True,
    ) -> None:
        checks.check_starts(nets)
        rule = Adam() if method is None else method
        checks.check_method(rule)
        self.objective = objective = Objective(nets[0], X, T, loss, float if rule.needs_least_squares else None)
        self.plan = make_plan(
            len(objective.X),
            rule_named=method is not None,
            batch_size=batch_size,
            shuffle=shuffle,
            monitor=monitor,
            thresholds={"goal": goal, "tolerance": tolerance, "min_gradient": min_gradient},
            every_epoch=keep_history or validation is not None,
        )
        checks.check_needs(rule, self.plan.whole_batch, objective.loss)
        if not allow_unreachable:
            checks.check_reachable(nets[0].activations[-1], objective.T, objective.loss)
        weights = np.array([flatten(net.weights, net.biases) for net in nets], dtype=objective.dtype)
        with np.errstate(all="ignore"):
            self._descent = AcceleratedDescent(objective, weights, rule, self.plan, seed)
        if not (np.isfinite(weights).all() and np.isfinite(self._descent.limits).all()):
            raise ValueError(
                _("Training cannot start: a weight is NaN or infinite, or the data are too large to square.")
            )

        self._examiner = reports.Examiner(objective)
        self._start_errors = self._descent.errors
        self._history = History(len(nets)) if keep_history else None
        self._validation = _validation(objective, weights, validation, patience, getattr(X, "columns", ()))
        self._running = np.arange(len(nets))
        # Of the runs that have stopped. The descent has the others.
        self._weights, self._errors = weights, self._start_errors
        self._epochs = self._trials = np.zeros(len(nets), dtype=int)
        self.verdicts = np.full(len(nets), RUNNING)

    @property
    def method(self) -> Any:
        """The rule at work, with its state. A change to its settings counts from the next epoch."""
        rule = self._descent.method
        return rule.copies[0] if isinstance(rule, EachRun) and len(self._weights) == 1 else rule

    @property
    def weights(self) -> Array:
        """Each run's flat weights now."""
        return self._now(self._weights, self._descent.weights)

    @property
    def errors(self) -> Array:
        """Each run's E now."""
        return self._now(self._errors, self._descent.errors)

    @property
    def epochs(self) -> Any:
        """How many epochs each run has completed."""
        return self._now(self._epochs, self._descent.epoch)

    @property
    def last_step(self) -> Array:
        """Δw of each run that has not stopped. Change it in place to set the momentum term of the next step."""
        return self._descent.last_step

    @property
    def finished(self) -> bool:
        """Whether every run has stopped."""
        return len(self._running) == 0

    def advance(self, epochs: int, progress: bool = False) -> Trainer:
        """Trains every run that has not stopped. An interrupt leaves the runs at the end of a whole epoch.

        Parameters
        ----------
        epochs : int
            The most epochs to add.
        progress : bool
            Whether long work shows a progress bar in a notebook.
        """
        epochs = whole_number("epochs", epochs, 0)
        descent, end = self._descent, self._descent.epoch + epochs
        owners = [self, descent, *filter(None, [self._validation])]
        rngs = [descent.rule_rng, descent.order_rng] if self.plan.shuffle else [descent.rule_rng]
        # Overflow is how a run diverges, and is reported as that.
        with np.errstate(all="ignore"), progress_bar(epochs, _("Epochs"), show=progress) as advance_bar:
            while descent.epoch < end and len(self._running):
                checkpoint = Checkpoint(owners, descent.method, rngs)
                try:
                    stretch = descent.move(1 if self._validation else end - descent.epoch)
                    self._record(stretch)
                except BaseException:
                    checkpoint.restore()
                    raise
                advance_bar(len(stretch.errors))
        return self

    def runs(self) -> list[Run]:
        """A `Run` for each start, as it stands now. Further training does not change it."""
        validation, epochs = self._validation, self.epochs
        best = validation if validation and validation.patience else None
        weights, trials = best.best_weights if best else self.weights, self._now(self._trials, self._descent.trials)
        with np.errstate(all="ignore"):
            errors = self._descent.measure(weights) if best or self.plan.monitor != "all" else self.errors
            troubles = self._examiner.troubles(weights, errors, self._start_errors, self.verdicts == GOAL)

        nets, names = self.objective.backends.matrix.stack(weights), self.objective.template.activations

        def run(index: int) -> Run:
            done, verdict = int(epochs[index]), self.verdicts[index]
            found = troubles[index] if done and verdict != DIVERGED else ()
            best_epoch = best.best_epochs[index] if best else None
            return Run(
                network=Network([W[index] for W in nets.weights], [b[index, 0] for b in nets.biases], names),
                errors=self._history.read(index, done) if self._history else np.empty(0),
                start_error=float(self._start_errors[index]),
                epochs=done,
                outcome=OUTCOMES[verdict],
                stop_reason=reports.stop_reason(
                    OUTCOMES[verdict], done, found, self._descent.method.stall_reason, best_epoch
                ),
                validation_errors=validation.history.read(index, done) if validation else np.empty(0),
                trials=int(trials[index]),
                troubles=found,
            )

        return [run(index) for index in range(len(weights))]

    def _now(self, of_stopped: Any, of_running: Any) -> Any:
        return of_stopped.copy() if self.finished else replaced(of_stopped, self._running, of_running)

    def _record(self, stretch: Stretch) -> None:
        errors, verdicts, counted = stretch
        descent, running = self._descent, self._running
        first_epoch = descent.epoch - len(errors)
        if self._history:
            self._history.write(first_epoch, running, errors)
        if self._validation and (impatient := self._validation.record(descent.epoch, running, descent.weights)).any():
            if verdicts is None:
                verdicts, counted = np.full(len(running), RUNNING), len(errors)
            verdicts[impatient & (verdicts == RUNNING)] = VALIDATION
        if verdicts is None:
            return
        self._weights, self._errors, self._trials = self.weights, self.errors, self._now(self._trials, descent.trials)
        self._epochs = replaced(self._epochs, running, first_epoch + counted)
        self.verdicts = replaced(self.verdicts, running, verdicts)
        self._running = running[verdicts == RUNNING]
        if not self.finished:
            descent.keep_runs(verdicts == RUNNING)


def _validation(training: Objective, weights: Array, data: Any, patience: int | None, names: Any) -> Validation | None:
    if data is None and patience is not None:
        raise ValueError(_("patience counts epochs on validation data: pass validation=(X, T) as well."))
    if data is None:
        return None
    if not (isinstance(data, Sequence) and len(data) == 2):
        raise ValueError(_("validation must be a pair (X, T)."))
    net = training.template
    X = as_samples(data[0], net.sizes[0], "The validation X", list(names))  # not translated, as bp's errors are not
    patience = None if patience is None else whole_number("patience", patience, 1)
    return Validation(Objective(net, X, data[1], training.loss, training.dtype), weights, patience)
