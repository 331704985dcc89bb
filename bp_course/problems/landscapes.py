"""Networks with only two free weights, so that their error can be drawn as a map. Lesson 05 walks on them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import bp_helpers as bp
from bp_course.training.objective import Objective
from bp_helpers import Array

CURVATURES = np.array([1.0, 20.0])  # of the valley: along it, and across it
START = (-2.5, 1.0)
STEPS = 100
GOAL = 0.001


@dataclass(frozen=True, eq=False)
class Surface:
    """The E of `objective` as a function of the two flat weights at the places in `free`. The others stay at zero."""

    objective: Objective
    free: list[int]

    def error(self, points: ArrayLike) -> Array:
        """E at `points`, which is one point (w1, w2) or a stack of them."""
        return self.objective.errors(self._flat(points)).reshape(np.shape(points)[:-1])

    def gradient(self, points: ArrayLike) -> Array:
        """(∂E/∂w1, ∂E/∂w2) at each of the `points`."""
        return self.objective.evaluate(self._flat(points))[1][:, self.free].reshape(np.shape(points))

    def network(self, point: ArrayLike) -> bp.Network:
        """The network that has the weights of one point."""
        return self.objective.network(self._flat(point)[0])

    def descend(self, start: ArrayLike, learning_rate: Any, momentum: Any, steps: int = STEPS) -> Array:
        """The path of gradient descent with momentum: the `start`, and the point after each step.

        `learning_rate` and `momentum` may be arrays whose last axis has length 1, which give a path for each pair.
        """
        path = np.empty((steps + 1, *np.broadcast(start, learning_rate, momentum).shape))
        path[0], step = start, np.zeros_like(path[0])
        with np.errstate(all="ignore"):  # overflow is how a path diverges
            for n in range(steps):
                step = bp.momentum_step(self.gradient(path[n]), step, learning_rate, momentum)
                path[n + 1] = path[n] + step
        return path

    def _flat(self, points: ArrayLike) -> Array:
        pairs = np.reshape(points, (-1, 2))
        weights = np.zeros((len(pairs), self.objective.parameters))
        weights[:, self.free] = pairs
        return weights


def valley() -> Surface:
    """E = ½ (w1² + 20 w2²): a linear unit with one input √20 times the size of the other, and targets of zero."""
    net = bp.Network.random([2, 1], ["linear"])
    return Surface(Objective(net, np.diag(np.sqrt(CURVATURES)), [0, 0]), free=[0, 1])


def tanh_net() -> Surface:
    """A 1-1-1 network, y = w2 tanh(w1 x), on eight points of the curve y = 1.2 tanh(x)."""
    net, X = bp.Network.random([1, 1, 1], ["tanh", "linear"]), np.linspace(-2, 2, 8)
    return Surface(Objective(net, X, 1.2 * np.tanh(X)), free=[0, 2])


def has_diverged(errors: Array) -> NDArray[np.bool_]:
    """Whether E has overflowed, or ends higher than ever. `errors` has a line for each step."""
    return ~np.isfinite(errors[-1]) | (errors[-1] > errors[:-1].max(axis=0))


def steps_to_settle(errors: Array) -> int | None:
    """The step from which `errors` stays below `GOAL`, or None if it ends above. An earlier dip does not count."""
    above = np.flatnonzero(~(errors < GOAL))
    settled = int(above.max(initial=-1)) + 1
    return settled if settled < len(errors) else None
