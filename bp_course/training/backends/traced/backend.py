"""Which tasks the traced program is used for, and how their arrays reach it."""

from typing import Any

import numpy as np

from bp_course.training.backends.matrix import MatrixBackend
from bp_course.training.backends.task import Task
from bp_helpers import Array

from . import engine, tracing

# A longer function is not compiled to machine code, and every call copies the data.
MOST_PARAMETERS, MOST_NUMBERS = 200, 2**21
SAMPLES_COMPARED = 4


def accept(task: Task) -> "TracedBackend | None":
    """A backend for `task`, or None unless it is small, can be traced, and then agrees with the matrix form.

    A learner's activation may branch, draw random numbers or mix the samples.
    """
    matrix = MatrixBackend(task)
    if matrix.parameters > MOST_PARAMETERS or task.X.size + task.T.size > MOST_NUMBERS or not engine.is_running():
        return None
    backend, weights = TracedBackend(task, matrix.parameters), np.sin(np.arange(matrix.parameters))[None]
    try:
        with np.errstate(all="ignore"):
            ours, theirs = (it.evaluate(weights, slice(SAMPLES_COMPARED), True, 0.0) for it in (backend, matrix))
    except (TypeError, AttributeError):
        return None
    return (
        backend if all(np.allclose(*pair, rtol=1e-9, atol=1e-12) for pair in zip(ours, theirs, strict=True)) else None
    )


class TracedBackend:
    """A `Backend` that does what `CompiledBackend` does, for a `task` with so many `parameters`."""

    call_nanoseconds = engine.ENGINE.call_nanoseconds / engine.ENGINE.numpy_slowdown
    share_without_gradient = 0.5  # leaving it out saves more here than it does in NumPy

    def __init__(self, task: Task, parameters: int) -> None:
        self._task, self._parameters = task, parameters
        self._programs: dict[float, int] = {}

    def evaluate(self, weights: Array, samples: Any, with_gradient: bool, slope_offset: float) -> tuple[Array, Any]:
        results, gradients = np.empty((2, len(weights))), np.empty_like(weights[: len(weights) * with_gradient])
        data = weights, self._task.X[samples], self._task.T[samples]
        engine.call(self._program(slope_offset), "evaluate", (results, gradients), data)
        return results, gradients if with_gradient else None

    def nanoseconds(self, runs: int, samples: int) -> float:
        return (
            runs * samples * (2 * self._parameters + 5 * sum(self._task.sizes[1:]) + 25) / engine.ENGINE.numpy_slowdown
        )

    def most_epochs(self, batch_size: int) -> float:
        return np.inf

    def descend(
        self, weights: Array, steps: Array, rates: Array, momenta: Array, orders: Any, batch_size: int,
        last_batch_only: bool, seen: Array, snapshots: Array,
    ) -> None:  # fmt: skip
        changed, read = (weights, steps, seen, snapshots), (self._task.X, self._task.T, orders, rates, momenta)
        engine.call(self._program(0.0), "descend", changed, read, batch_size, last_batch_only)

    def _program(self, slope_offset: float) -> int:
        if slope_offset not in self._programs:
            self._programs[slope_offset] = engine.compiled(tracing.program(self._task, slope_offset))
        return self._programs[slope_offset]
