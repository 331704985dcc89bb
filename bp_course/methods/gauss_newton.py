"""The Jacobian of a network's outputs, and the linear system that Levenberg–Marquardt makes of it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import _
from bp_helpers import Array, Network

# Entries of the largest matrix that is ever held (128 MB), and of one block of a tall Jacobian.
MOST_ENTRIES, BLOCK_ENTRIES = 16_000_000, 500_000


def jacobian(net: Network, X: ArrayLike) -> Array:
    """∂y/∂w of `net` at the inputs `X`: how each output of each sample depends on each weight.

    Rows follow `net.predict(X).ravel()`. Columns hold W then b of the first layer, then of the next.
    """
    return _jacobian(net, bp.forward(net, X))


def _jacobian(net: Network, passed: bp.ForwardPass) -> Array:
    samples, outputs = passed.outputs[-1].shape
    # Backpropagate ∂E/∂y = 1 on each output in turn, in place of y − t. Each δ is (outputs, samples, units).
    deltas = bp.backward(net, passed, _each_output(outputs))
    columns = []
    for delta, below in zip(deltas, passed.outputs[:-1], strict=True):
        columns += [np.einsum("knj,ni->nkji", delta, below).reshape(samples, outputs, -1), delta.swapaxes(0, 1)]
    return np.concatenate(columns, axis=2).reshape(samples * outputs, -1)


@cache
def _each_output(outputs: int) -> Array:
    return np.eye(outputs)[:, None, :]


class GaussNewton:
    """Solves (JᵀJ + μI)d = −g for any μ, at the weights of `net` on the data `X` and `T`.

    g is `gradient`, and the entries of d in `frozen` are held at zero.
    With fewer residuals than weights it works with JJᵀ, which is smaller and gives the same d.
    """

    def __init__(self, net: Network, X: Array, T: Array, gradient: Array, frozen: Sequence[int] = ()) -> None:
        parameters, self._gradient = len(gradient), gradient.copy()
        if parameters * min(parameters, T.size) > MOST_ENTRIES:
            raise ValueError(
                _(
                    "A network of {parameters:,} weights and biases is too large for Levenberg–Marquardt, whose every "
                    "step solves for all of them at once. Use fewer units, or methods.Rprop (trainrp) or methods.Adam."
                ).format(parameters=parameters)
            )
        self._wide = T.size < parameters
        block = len(X) if self._wide else max(BLOCK_ENTRIES // parameters, parameters) // T.shape[1]
        for start in range(0, len(X), block):
            passed = bp.forward(net, X[start : start + block], check=False)
            J = _jacobian(net, passed)
            for place in frozen:
                J[:, place] = self._gradient[place] = 0
            gram = J @ J.T if self._wide else J.T @ J
            self._gram: Array = self._gram + gram if start else gram
        if self._wide:
            # (JᵀJ + μI)⁻¹Jᵀ = Jᵀ(JJᵀ + μI)⁻¹ deals with Jᵀe. Any more in the gradient comes from an L2 penalty.
            self._J, self._residuals = J, (passed.outputs[-1] - T).ravel()
            self._from_penalty = self._gradient - self._residuals.dot(J)

    def step(self, mu: float) -> Array:
        """d for the damping `mu`, or NaN if the matrix is singular to rounding."""
        damped: Any = self._gram.copy()
        damped.ravel()[:: len(damped) + 1] += mu
        try:
            if not self._wide:
                return -np.linalg.solve(damped, self._gradient)
            pull = self._from_penalty / mu
            return np.linalg.solve(damped, self._J.dot(pull) - self._residuals).dot(self._J) - pull
        except np.linalg.LinAlgError:
            return np.nan * self._gradient

    def curvatures(self) -> Array:
        """The eigenvalues of JᵀJ, leaving out some that are zero."""
        return np.maximum(np.linalg.eigvalsh(self._gram), 0)
