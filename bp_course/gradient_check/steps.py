"""Reads the gradient off code that only updates its weights."""

import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from bp_course.language import N_
from bp_helpers import Array

from .findings import fitted
from .holders import Leaf, Snapshot, leaves
from .probing import Loss, Slopes, loss_at
from .report import CannotCheck

SEVERAL = N_(
    "`step` updates the weights several times, so its result is not one gradient. Let it run one epoch. If it updates "
    "after each sample, give both `loss` and `step` one sample, such as `X[-1:]` and `T[-1:]`."
)
RANDOM = N_("`step` is random. For the check, switch off dropout, and use the same samples each time.")
ADDS_UP = N_("`step` adds each gradient to the earlier ones. Set the stored gradients to zero before each step.")
STILL = N_(
    "`step` changed no weight. If it makes new arrays, give the object or dict that holds them as `parameters`. "
    "Otherwise the learning rate or every gradient is zero, as with saturated units."
)
GONE = LookupError, AttributeError, TypeError, ValueError  # a step may remove an array, or be replacing it


def _step_once(step: Callable[[], object], arrays: list[Leaf]) -> None:
    """Runs `step`, and reads a weight of some arrays after every line, to stop a loop over samples or epochs."""
    values = {leaf: leaf.read().flat[-1] for leaf in arrays[-8:]}
    changes = set()

    def watch(frame: FrameType, *_event: object) -> Any:
        for leaf in values:
            with suppress(*GONE):
                if np.isfinite(value := np.asarray(leaf.held).flat[-1]) and value != values[leaf]:
                    if (leaf, frame.f_code, frame.f_lineno) in changes:
                        raise CannotCheck(SEVERAL)
                    values[leaf] = value
                    changes.add((leaf, frame.f_code, frame.f_lineno))
        return watch

    tracer = sys.gettrace()
    sys.settrace(lambda frame, *_event: None if frame.f_globals.get("__name__", "").startswith("numpy") else watch)
    try:
        step()
    finally:
        sys.settrace(tracer)


def descents(loss: Loss, step: Callable[[], object], arrays: list[Leaf], start: Snapshot) -> dict[Leaf, Array]:
    """How far one step from `start` lowers each array that it moves, with no momentum from earlier steps."""
    before, here = {leaf: leaf.read() for leaf in arrays}, loss()
    start.restore()
    shapes = {values.shape for values in before.values()}
    others = {leaf: leaf.read() for leaf in leaves([holder for holder, _held in start.holders], in_functions=True)}

    def descend(memory: dict[Leaf, Array]) -> dict[Leaf, Array]:
        start.restore()
        for leaf, values in memory.items():
            leaf.write(values)
        loss()  # a step may count on the forward pass before it
        _step_once(step, arrays)
        return {leaf: before[leaf] - leaf.read() for leaf in arrays if not np.array_equal(before[leaf], leaf.read())}

    def is_weights(values: Array) -> bool:
        return any(np.array_equal(values, weights) for weights in before.values())

    # What a step changes and the loss does not read is its memory: a velocity, or a copy of the last weights.
    moved, memory = descend({}), {}
    for leaf, old in others.items():
        with suppress(*GONE):
            if old.shape in shapes and not (
                is_weights(old) or isinstance(leaf.held, int) or (old == leaf.read()).all()
            ):
                memory[leaf] = leaf.read() if is_weights(leaf.read()) else 0 * old
    start.restore()
    memory = {leaf: values for leaf, values in memory.items() if loss_at(loss, {leaf: values}) == here}
    first, again = descend(memory) or moved, descend(memory) or moved  # nothing moves if the rate was in the memory
    with suppress(*GONE):  # momentum is below 1, so the same gradient again cannot double the step
        for leaf in arrays:
            leaf.write(before[leaf])
        loss()
        step()
        if first and all(np.allclose(before[leaf] - leaf.read(), 2 * first[leaf], 1e-4, 0) for leaf in first):
            raise CannotCheck(ADDS_UP)
    start.restore()
    if not first:
        raise CannotCheck(STILL)
    if not all(np.allclose(first[leaf], again.get(leaf, 0), 1e-3, 1e-7, equal_nan=True) for leaf in first):
        raise CannotCheck(RANDOM)
    return first


def learning_rate(changes: dict[Leaf, Array], slopes: dict[Leaf, Slopes]) -> tuple[float, bool]:
    """The rate of the first array that shows one, and whether the size of a step ignores the size of the gradient."""
    exact, rough, pairs = list[float](), list[float](), [(0.0, 0.0)]
    for leaf, slope in slopes.items():
        if (
            changes[leaf].shape == slope.weights.shape
            and 0 < np.abs(changes[leaf]).max() < np.inf
            and slope.clear.any()
        ):
            change = changes[leaf].ravel()[slope.where]
            factor, true, change = fitted(change, slope)[0], slope.values[slope.clear], change[slope.clear]
            is_exact = len(true) > 1 and np.abs(change - factor * true).max() < 1e-3 * np.abs(change).max()
            (exact if is_exact else rough).append(abs(factor))
            pairs += zip(np.abs(true), np.abs(change), strict=True)
    steepness, moves = np.ptp(np.log(np.array(sorted(pairs)[len(pairs) // 2 :]) + 1e-300), axis=0)
    return next(filter(None, exact + rough), 1), len(pairs) > 5 and moves < 0.1 * steepness
