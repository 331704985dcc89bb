"""The Python side of the accelerator: which tasks it accepts, and how their arrays reach the loop."""

from typing import Any

import numpy as np

from bp_course.training.backends.task import Task, accumulate
from bp_helpers import Activation, Array

from . import loop
from .lane_activations import NAMES
from .lanes import WIDTH
from .packing import Packing, cycles, fastest_packing, lay_out, padded

# The loop needs its own padded float64 copy of the data. Of a larger table it is given this many numbers at a time.
MOST_NUMBERS = 250_000

_NO_GRADIENTS = np.empty((0, 0))

# The loop's own activations at these net inputs, as (kinds, 2, net inputs): outputs, then slopes.
_PROBES = np.concatenate([np.arange(-64, 64) / 8, np.geomspace(1e-3, 1e6, 36), -np.geomspace(1e-3, 1e6, 36)])
_OWN_VALUES = np.empty((len(NAMES), 2, len(_PROBES)))
assert len(_PROBES) % WIDTH == 0
loop.tabulate(_PROBES, _OWN_VALUES)


def accept(task: Task) -> "CompiledBackend | None":
    """A backend for `task`, or None unless the loop computes its very activations and loss.

    Names prove nothing, because a learner may replace an entry of `bp.ACTIVATIONS` or edit `bp_helpers.py`.
    """
    with np.errstate(all="ignore"):
        functions = dict(zip(task.activations, task.functions, strict=True))
        able = all(_is_own_activation(*entry) for entry in functions.items()) and _is_squared_error(task)
    return CompiledBackend(task) if able else None


def _is_own_activation(name: str, f: Activation) -> bool:
    if name not in NAMES:
        return False
    a, (own_a, own_slope) = f.function(_PROBES), _OWN_VALUES[NAMES.index(name)]
    return _same(a, own_a) and _same(f.slope(_PROBES, a), own_slope)


def _is_squared_error(task: Task) -> bool:
    y, slope = _OWN_VALUES[NAMES.index(task.activations[-1])]
    at_output = task.functions[-1], _PROBES, y, (t := _PROBES[::-1])
    return _same(task.loss.terms(*at_output), 0.5 * (y - t) ** 2) and _same(
        (task.loss.delta(*at_output) - (y - t) * slope) / (1 + np.abs(t)), 0
    )


def _same(found: Array, expected: Any) -> bool:
    return bool(np.abs(found - expected).max() < 1e-13)


class CompiledBackend:
    """A `Backend` for the `task` that `accept` approved. It computes in float64, whatever it is given."""

    call_nanoseconds, share_without_gradient = 0, 1

    def __init__(self, task: Task) -> None:
        self._task = task
        self._layouts: dict[Packing, tuple] = {}
        self._rows_at_once = max(1, MOST_NUMBERS // (task.sizes[0] + task.sizes[-1]))
        self._all_rows = np.arange(len(task.X))
        self._whole = (padded(task.X), padded(task.T)) if len(task.X) <= self._rows_at_once else None

    def evaluate(self, weights: Array, samples: Any, with_gradient: bool, slope_offset: float) -> tuple[Array, Any]:
        X, T, rows = self._data(samples)
        results = np.empty((2, len(weights)))
        gradients = np.empty(weights.shape) if with_gradient else _NO_GRADIENTS
        layout, wide = self._layout(len(weights), len(rows)), np.ascontiguousarray(weights, float)
        loop.evaluate(layout, wide, X, T, rows, float(slope_offset), results, gradients)
        return results, gradients.astype(weights.dtype, copy=False) if with_gradient else None

    def nanoseconds(self, runs: int, samples: int) -> float:
        sizes = self._task.sizes
        each_cycle = 0.6 if max(sizes[:-1]) <= 256 else 1.1  # a long row of inputs overflows the first-level cache
        return each_cycle * cycles(sizes, runs, samples, fastest_packing(sizes, runs, samples))

    def most_epochs(self, batch_size: int) -> float:
        """How many epochs in batches of `batch_size` one call of `descend` can do."""
        return np.inf if self._whole else float(batch_size <= self._rows_at_once)

    def descend(
        self, weights: Array, steps: Array, rates: Array, momenta: Array, orders: Any, batch_size: int,
        last_batch_only: bool, seen: Array, snapshots: Array,
    ) -> None:  # fmt: skip
        """Epochs of gradient descent with momentum. The arguments are float64, and are those of `loop.descend`."""
        layout, settings = self._layout(len(weights), batch_size), (batch_size, padded(rates), padded(momenta))
        if self._whole:
            loop.descend(layout, weights, steps, *self._whole, orders, *settings, last_batch_only, seen, snapshots)
            return
        seen[:], piece, rows_at_once = 0, np.empty_like(seen), self._rows_at_once // batch_size * batch_size
        for start in range(0, orders.shape[1], rows_at_once):
            X, T, rows = self._data(orders[0, start : start + rows_at_once])
            loop.descend(layout, weights, steps, X, T, rows[None], *settings, last_batch_only, piece, snapshots)
            if last_batch_only:
                seen[:] = 0
            accumulate(seen, piece)

    def _data(self, samples: Any) -> tuple[Array, Array, Any]:
        """Inputs and targets for the loop, and where `samples` lie in them. The loop checks no index, so NumPy does."""
        rows = self._all_rows[samples]
        if self._whole:
            return *self._whole, rows
        return padded(self._task.X[samples]), padded(self._task.T[samples]), np.arange(len(rows))

    def _layout(self, runs: int, batch_size: int) -> tuple:
        """The loop's working memory, as a plain tuple, which numba takes in faster than a named one."""
        packing = fastest_packing(self._task.sizes, runs, batch_size)
        if packing not in self._layouts:
            self._layouts[packing] = tuple(lay_out(self._task.sizes, self._task.activations, packing))
        return self._layouts[packing]
