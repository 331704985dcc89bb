"""Moves a stack of runs downhill: many epochs in the compiled loop, or one epoch by a rule's own `step`."""

import copy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bp_course.methods.base import Method, Position
from bp_course.methods.momentum import Momentum
from bp_helpers import Array

from . import loop
from .objective import Objective
from .packing import padded
from .stopping import BLOW_UP, DIVERGED, RUNNING, STALLED

# Weight updates in one call of the loop: about 20 ms, after which Python can show progress or be interrupted.
WORK_PER_CALL = 50_000_000
MOST_ERRORS_PER_CALL = 500_000


@dataclass(frozen=True)
class Plan:
    batch_size: int
    shuffle: bool
    goal: float
    tolerance: float
    last_sample_only: bool


class Descent:
    """The runs that have not stopped. Every array has one line for each."""

    def __init__(self, objective: Objective, weights: Array, method: Method, plan: Plan, seed: int | None) -> None:
        self.objective, self.plan = objective, plan
        self.method = copy.deepcopy(method)
        self.weights = weights.copy()
        self.last_step = np.zeros_like(weights)
        self.trials = np.zeros(len(weights), dtype=int)
        self.start_errors = objective.errors(weights)[:, 0]
        self.limits = BLOW_UP * np.maximum(self.start_errors, 1)
        self.epoch = 0
        self._order_rng, self._rule_rng = np.random.default_rng(seed).spawn(2)
        self._whole_batch = plan.batch_size == len(objective.X)
        self._measured: tuple[Array, Array] | None = None  # at the present weights, on all samples

    def move(self, most_epochs: int) -> tuple[Array, Any]:
        """Trains for at least one epoch. Gives the errors, NaN once a run has stopped, and each run's verdict."""
        if type(self.method) is Momentum and self.objective.suits_loop(self.plan.batch_size):
            errors, verdicts = self._move_in_loop(self.method, most_epochs)
        else:
            errors, verdicts = self._move_by_rule()
        self.epoch += len(errors)
        return errors, verdicts

    def keep_runs(self, keep: Any) -> None:
        self.weights, self.last_step = self.weights[keep], self.last_step[keep]
        self.trials, self.limits = self.trials[keep], self.limits[keep]
        self.method.keep_runs(keep)
        if self._measured:
            self._measured = self._measured[0][:, keep], self._measured[1][keep]

    def _orders(self, epochs: int) -> Any:
        in_order = self.objective.all_samples[None]
        if not self.plan.shuffle or self._whole_batch:
            return in_order
        return self._order_rng.permuted(in_order.repeat(epochs, axis=0), axis=1)

    def _move_in_loop(self, method: Momentum, most_epochs: int) -> tuple[Array, Any]:
        objective, plan, runs = self.objective, self.plan, len(self.weights)
        work = len(objective.X) * runs * max(objective.parameters, 100)
        epochs = max(1, min(most_epochs, WORK_PER_CALL // work, MOST_ERRORS_PER_CALL // runs))
        errors, verdicts = np.full((epochs, runs), np.nan), np.full(runs, RUNNING)
        rates, momenta = (padded(np.full((runs, 1), value, float)) for value in (method.learning_rate, method.momentum))
        loop.descend(
            objective.buffers(runs), self.weights, self.last_step, *objective.padded_data,
            self._orders(epochs), plan.batch_size, rates, momenta,
            self.limits, plan.goal, plan.tolerance, plan.last_sample_only, errors, verdicts,
        )  # fmt: skip
        self._measured = None
        return errors, verdicts

    def _move_by_rule(self) -> tuple[Array, Any]:
        objective, plan, method = self.objective, self.plan, self.method
        weights, step, measured = self.weights, self.last_step, self._measured
        order, starts = self._orders(1)[0], range(0, len(objective.X), plan.batch_size)
        for update, start in enumerate(starts, self.epoch * len(starts)):
            samples = objective.all_samples if self._whole_batch else order[start : start + plan.batch_size]
            results, gradient = measured or objective.evaluate(weights, samples, True, method.slope_offset)
            error_at = partial(self._error_at, samples)
            now = Position(
                weights,
                gradient,
                results[0][:, None],
                step,
                update,
                self.epoch,
                samples,
                self._rule_rng,
                objective,
                error_at,
            )
            step = self._checked_step(method.step(now))
            weights = weights + step

        if not plan.last_sample_only:
            # On a whole batch, the pass that measures this epoch also gives the next one its gradient.
            results, gradient = objective.evaluate(weights, None, self._whole_batch, method.slope_offset)
            self._measured = (results, gradient) if self._whole_batch else None
        verdicts = np.empty(len(weights), dtype=np.int64)
        loop.judge_all(results, self.limits, plan.goal, plan.tolerance, verdicts)
        errors = results[:1].copy()
        if method.stalled is not False:
            verdicts[np.ravel(method.stalled) & (verdicts == RUNNING)] = STALLED
        if verdicts.any():
            diverged = verdicts == DIVERGED
            weights[diverged], errors[0, diverged] = self.weights[diverged], np.nan
        self.weights, self.last_step = weights, step
        return errors, verdicts

    def _checked_step(self, step: Any) -> Array:
        if np.shape(step) != self.weights.shape:
            got = "nothing: is a `return` missing?" if step is None else f"shape {np.shape(step)}."
            raise ValueError(
                f"{type(self.method).__name__}.step must return an array shaped like now.weights, "
                f"{self.weights.shape}, but it returned {got}"
            )
        return np.asarray(step, dtype=float)

    def _error_at(self, samples: Any, weights: Array, only: Any = None) -> Array:
        chosen = slice(None) if only is None else np.ravel(only)
        self.trials[chosen] += 1
        errors = np.full((len(weights), 1), np.inf)
        errors[chosen] = self.objective.errors(weights[chosen], samples)
        return errors
