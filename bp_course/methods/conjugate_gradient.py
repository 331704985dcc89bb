"""Conjugate directions with no line search."""

from dataclasses import dataclass

import numpy as np

from bp_course.checks import require_between
from bp_course.language import N_
from bp_helpers import Array

from .base import BuiltIn, State

SMALLEST_DAMPING, LARGEST_DAMPING = 1e-100, 1e30


@dataclass
class ScaledConjugateGradient(BuiltIn):
    """Møller's rule (1993), which is MATLAB's trainscg. It has no learning rate, and works with any loss.

    Each direction is downhill plus a share of the last direction. The step goes to the bottom of a parabola along it,
    whose curvature comes from one more gradient. A step that raises E is refused, and that epoch is spent.

    Parameters
    ----------
    sigma : float
        How far along the direction that second gradient is taken.
    damping : float
        λ at the start. It is added to the curvature, grows when the parabola predicts E badly, and otherwise shrinks.
    """

    sigma: float = 5e-5
    damping: float = 5e-7

    needs_whole_batch = True
    stall_reason = N_("No step lowers the error, however short, as happens at a minimum.")

    _direction = _downhill = np.empty(0)
    _curvature = _slope = 0.0
    _moved = True

    def __post_init__(self) -> None:
        require_between("sigma", self.sigma, 1e-12)
        require_between("damping", self.damping, 0)

    def step(self, now: State) -> Array:
        if self._moved:
            self._choose_direction(now)
        if not (self._slope and self.damping < LARGEST_DAMPING):
            self.stalled = True
            return np.zeros_like(now.weights)
        if self._curvature + self.damping <= 0:  # the parabola must open upwards
            self.damping = max(-2 * self._curvature, SMALLEST_DAMPING)
        curvature = self._curvature + self.damping
        length = self._slope / (curvature * (self._direction @ self._direction))
        step = (length * self._direction).astype(now.weights.dtype)

        # The fall in E, over the fall that the parabola predicts.
        gain = np.nan_to_num((now.error - now.error_at(now.weights + step)) / (length * self._slope / 2), nan=-1)
        if gain >= 0.75:
            self.damping /= 4
        elif gain < 0.25:
            self.damping += curvature * (1 - max(gain, -1e6))  # one overflow must not end the run
        self._moved = bool(gain >= 0)
        return step if self._moved else np.zeros_like(step)

    def _choose_direction(self, now: State) -> None:
        """Sets the direction, and E's downward slope and curvature along it."""
        downhill = direction = -now.gradient.astype(float)
        if now.update % len(downhill) and self._slope:  # as many steps as there are weights, and then a restart
            direction = downhill + downhill @ (downhill - self._downhill) / self._slope * self._direction
        self._direction, self._downhill, self._slope = direction, downhill, direction @ downhill
        if not self._slope:
            return
        unit = direction / np.linalg.norm(direction)
        distance = max(self.sigma, np.sqrt(np.finfo(now.weights.dtype).eps))
        # Both are measured here, because a wrapper may have added to now.gradient.
        here, there = now.objective.evaluate(np.array([now.weights, now.weights + distance * unit]))[1]
        self._curvature = unit @ (there - here) / distance
