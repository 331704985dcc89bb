"""Picks the backend for each piece of work, by its size."""

import importlib
import math
from contextlib import suppress
from functools import cache, cached_property
from types import ModuleType
from typing import Any

from .matrix import MatrixBackend
from .task import Backend, Task

# Samples are taken in blocks whose inputs and activations have about this many numbers, which bounds the memory.
# BLAS is slow on a very short block, though.
NUMBERS_IN_A_BLOCK, FEWEST_IN_A_BLOCK = 2**19, 256


@cache
def _compiled_module() -> ModuleType | None:
    """The first accelerator that works here, or None."""
    for name in (".compiled", ".traced"):
        with suppress(Exception):
            return importlib.import_module(name, __package__)
    return None


class Backends:
    """The backends that can do `task`."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.matrix = MatrixBackend(task)
        self._chosen: dict[tuple[int, int, bool], tuple[Backend, int]] = {}

    @cached_property
    def compiled(self) -> Any:
        """The accelerator, or None if there is none or it declines the task."""
        module = _compiled_module()
        return module and module.accept(self._task)

    @property
    def fused_steps(self) -> Any:
        """The accelerator's steps for the matrix form's gradients, or None if there is no accelerator."""
        return getattr(_compiled_module(), "fused_steps", None)

    def saving(self, runs: int, samples: int, with_gradient: bool = True) -> float:
        """The nanoseconds that the accelerator saves on one evaluation, once it has been called. It may be negative."""
        if not self.compiled:
            return -math.inf
        share = 1 if with_gradient else self.compiled.share_without_gradient
        return float(self.matrix.nanoseconds(runs, samples) - share * self.compiled.nanoseconds(runs, samples))

    def for_work(self, runs: int, samples: int, with_gradient: bool) -> tuple[Backend, int]:
        """The faster one for this many `runs` and `samples`, and the most samples to give it at once."""
        if (work := (runs, samples, with_gradient)) not in self._chosen:
            is_worth_a_call = self.compiled and self.saving(*work) >= self.compiled.call_nanoseconds
            backend, sizes = self.compiled if is_worth_a_call else self.matrix, self._task.sizes
            stacked = runs if backend is self.matrix else 0  # the loop keeps no activations
            numbers_for_a_sample = sizes[0] + sizes[-1] + 4 * stacked * sum(sizes[1:])
            block = max(NUMBERS_IN_A_BLOCK // numbers_for_a_sample, FEWEST_IN_A_BLOCK // (stacked or 1), 1)
            self._chosen[work] = backend, block
        return self._chosen[work]
