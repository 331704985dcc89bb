"""The accelerator's shortcuts for `Momentum` and `Adam`. They change no result beyond rounding."""

from typing import Any

import numpy as np

from bp_course.methods.adam import Adam
from bp_course.methods.base import length
from bp_course.methods.momentum import Momentum
from bp_helpers import Array

from .descent import Descent

# What one call of the loop may do: about 20 ms of work, after which Python can show progress or be interrupted,
# and as many numbers for each epoch as stay in the processor's cache.
WEIGHT_UPDATES_PER_CALL = 100_000_000
NUMBERS_PER_CALL = 100_000
# The loop runs on past a goal, so it starts with short calls and lengthens them as the run goes on.
FIRST_CALL_EPOCHS = 64
# An epoch in place begins and ends by reordering the weights, which pays only over several batches.
FEWEST_BATCHES_IN_PLACE = 8


class AcceleratedDescent(Descent):
    """Takes many epochs at once in the compiled loop, or one with fused steps, and otherwise does as `Descent` does."""

    def _move(self, most_epochs: int) -> tuple[Array, Array]:
        kind, plan, backends = type(self.method), self.plan, self.objective.backends
        if kind not in (Momentum, Adam) or self.method.slope_offset:
            return super()._move(most_epochs)
        if backends.saving(len(self.weights), plan.batch_size) >= 0:
            if kind is Momentum and (epochs := self._epochs_in_loop(most_epochs)):
                return self._move_in_loop(epochs)
        elif self._batches >= FEWEST_BATCHES_IN_PLACE and plan.monitor != "last_sample" and backends.fused_steps:
            return self._move_in_place()
        return super()._move(most_epochs)

    @property
    def _batches(self) -> int:
        return -(-len(self.objective.X) // self.plan.batch_size)

    def _move_in_place(self) -> tuple[Array, Array]:
        objective, size, steps = self.objective, self.plan.batch_size, self.objective.backends.fused_steps
        method: Any = self.method
        kept: list[Any]
        numbers: tuple[Any, ...]
        if is_adam := type(method) is Adam:
            updates = self.epoch * self._batches + np.arange(self._batches)[:, None, None]
            kept, numbers = [method.sums, method.sums_of_squares], method.factors(updates, objective, size)
        else:
            rate, _ = method.rate_at(self.epoch, objective, self.weights, size)
            kept, numbers = [self.last_step], (rate, method.momentum)
        state = np.array([np.broadcast_to(part, self.weights.shape) for part in kept], objective.dtype)
        settings = np.empty((self._batches, len(self.weights), len(numbers)), objective.dtype)
        for place, number in enumerate(numbers):
            settings[..., place, None] = number

        step, is_running = steps.adam if is_adam else steps.momentum, self.plan.monitor == "running"
        results, self.weights, state, last = objective.backends.matrix.epoch(
            self.weights, state, self._orders(1)[0], size, step, settings, measure=is_running
        )
        self.last_step = last if is_adam else state[0]
        if is_adam:
            method.sums, method.sums_of_squares = state
        if not is_running:
            results = objective.evaluate(self.weights, with_gradient=False)[0]
        return results[:, None], self.weights[None]

    def _epochs_in_loop(self, most_epochs: int) -> int:
        plan, backends, (runs, parameters) = self.plan, self.objective.backends, self.weights.shape
        method: Any = self.method
        by_work = WEIGHT_UPDATES_PER_CALL // (len(self.objective.X) * runs * max(parameters, 100))
        by_memory = max(NUMBERS_PER_CALL // (runs * (parameters if plan.every_epoch else 1)), 16)
        _, by_rate = method.rate_at(self.epoch, self.objective, self.weights, plan.batch_size)
        epochs = max(1, min(most_epochs, by_rate, FIRST_CALL_EPOCHS + self.epoch, by_work, by_memory))
        return int(min(epochs, backends.compiled.most_epochs(plan.batch_size)))

    def _move_in_loop(self, epochs: int) -> tuple[Array, Array]:
        objective, plan, (runs, parameters) = self.objective, self.plan, self.weights.shape
        method: Any = self.method
        seen, snapshots = np.empty((2, epochs, runs)), np.empty((epochs * plan.every_epoch, runs, parameters))
        rate, _ = method.rate_at(self.epoch, objective, self.weights, plan.batch_size)
        rates, momenta = (np.full((runs, 1), value, float) for value in (rate, method.momentum))
        weights, steps = self.weights.astype(float), self.last_step.astype(float)
        objective.backends.compiled.descend(
            weights, steps, rates, momenta, self._orders(epochs), plan.batch_size,
            plan.monitor == "last_sample", seen, snapshots,
        )  # fmt: skip
        if plan.monitor != "all":
            results = seen
        elif plan.whole_batch or not plan.every_epoch:
            # On a whole batch, what an epoch meets on its way is the result of the one before.
            final, gradient = objective.evaluate(weights, with_gradient=plan.min_gradient > 0)
            results = np.concatenate([seen[:, 1:], final[:, None]], axis=1)
            if plan.min_gradient > 0:
                # Solving Δw = −η g + α Δw for g is cheaper than computing g again.
                moves = np.diff(snapshots, axis=0, prepend=self.weights[None])
                lengths = np.concatenate([length(momenta * moves[:-1] - moves[1:]) / rates, length(gradient)[None]])
                results = np.concatenate([results, np.where(rates > 0, lengths, lengths[-1])[None, ..., 0]])
        else:
            results = objective.evaluate(snapshots.reshape(-1, parameters), with_gradient=False)[0]
        self.weights, self.last_step = (part.astype(objective.dtype, copy=False) for part in (weights, steps))
        self._measured = {}
        return results.reshape(-1, epochs, runs), snapshots
