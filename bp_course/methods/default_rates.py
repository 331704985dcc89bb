"""The learning rates that `Momentum` and `Adam` take when none is named. benchmarks/defaults.py tries them."""

from typing import Any

import numpy as np

from bp_helpers import Array

from .base import Objective, length

SAMPLES_TOGETHER, SAMPLES_ALONE, POWER_ITERATIONS = 256, 16, 6
# The curvature often grows after a flat start, so this much for each sample is added to what is measured.
LEAST_CURVATURE = 0.5
# The first gradients mostly move every output the same way. At the full rate, momentum would carry them too far.
WARM_UP_UPDATES = 80


def stable_rate(objective: Objective, weights: Array, batch_size: int, momentum: Any) -> Array:
    """For each row of `weights`, an η that is stable on `objective` with this `batch_size` and `momentum`.

    On a whole batch, it is about a quarter of lesson 05's limit, ηλ < 2(1 + α). A small batch also needs each
    sample's own step, which momentum lengthens to η/(1 − α), not to overshoot.
    """
    together = (_largest_curvature(objective, weights) + LEAST_CURVATURE) * batch_size * 2 / (1 + momentum)
    left_out = 1 - batch_size / len(objective.X)
    alone = left_out and 2 * left_out * _sample_curvature(objective, weights) / np.maximum(1 - momentum, 0.01)
    return 1 / (together + alone)


def warm_up(updates_done: float) -> float:
    """The share of the stable rate to use after so many `updates_done`."""
    return min(1.0, 0.1 + updates_done / WARM_UP_UPDATES)


def adam_rate(objective: Objective, batch_size: int) -> float:
    """η for the network of `objective` and this `batch_size`.

    Every weight moves by about η, so a unit's net input moves in proportion to its number of inputs, and an output
    moves further for each layer below it. A small batch takes more steps, and noisier ones.
    """
    *fan_ins, _ = objective.template.sizes
    share_of_a_good_batch = min(1, batch_size / min(len(objective.X), 64))
    return min(0.05, 0.5 / max(fan_ins)) * (share_of_a_good_batch / max(1, len(fan_ins) - 1)) ** 0.5


def _largest_curvature(objective: Objective, weights: Array) -> Array:
    """The Hessian's largest eigenvalue, for each sample, by power iteration on differences of gradients."""
    samples, nudge = _spread(objective, SAMPLES_TOGETHER), 0.1  # wide enough to see past the corners of ReLU
    direction = np.random.default_rng(0).normal(size=(1, objective.parameters))
    for _ in range(POWER_ITERATIONS):
        move = nudge * direction / np.maximum(length(direction), 1e-30)
        ahead, behind = (objective.evaluate(weights + side, samples)[1] for side in (move, -move))
        direction = (ahead - behind) / (2 * nudge)
    return length(direction) / len(samples)


def _sample_curvature(objective: Objective, weights: Array) -> Array:
    """‖g‖²/2E of single samples, which for squared error is the curvature along a sample's own step."""
    squares = errors = np.zeros((len(weights), 1))
    for sample in _spread(objective, SAMPLES_ALONE)[:, None]:
        results, gradient = objective.evaluate(weights, sample)
        squares, errors = squares + length(gradient) ** 2, errors + results[0][:, None]
    return squares / np.maximum(2 * errors, 1e-30)


def _spread(objective: Objective, most: int) -> Any:
    return np.linspace(0, len(objective.X) - 1, min(len(objective.X), most)).astype(int)
