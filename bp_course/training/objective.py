"""E and its gradient as functions of flat weights."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import _
from bp_helpers import Array, Network

from .backends import Backends, Task, accumulate

# Data up to this size are copied, so that a later change to the caller's array cannot reach a paused run.
MOST_BYTES_COPIED = 2**20


def flatten(weights: list[Array], biases: list[Array]) -> Array:
    """The layers' `weights` and `biases` in one row: W then b of the first layer, W then b of the next, and so on."""
    return np.concatenate([part.ravel() for layer in zip(weights, biases, strict=True) for part in layer])


class Objective:
    """One shape of network on one set of samples. Flat weights have a row for each run.

    It computes in `dtype`, which by default is float32 if X is, and otherwise float64.
    """

    def __init__(self, net: Network, X: ArrayLike, T: ArrayLike, loss: str | None = None, dtype: Any = None) -> None:
        self.template = net.copy()
        entry = bp.loss_for(net, loss)
        self.loss = loss or next(name for name, other in bp.LOSSES.items() if other is entry)
        inputs, targets = bp.as_training_data(self.template, X, T)
        self.dtype = np.dtype(dtype or inputs.dtype)
        self.X, self.T = (part.astype(self.dtype, copy=part.nbytes <= MOST_BYTES_COPIED) for part in (inputs, targets))
        self.task = Task(tuple(net.sizes), tuple(net.activations), net.functions, entry, self.X, self.T)
        self.backends = Backends(self.task)
        self.parameters = self.backends.matrix.parameters
        self.all_samples = np.arange(len(self.X))

    def __deepcopy__(self, _: Any) -> "Objective":
        return self  # it never changes, and its data may be large

    def network(self, weights: Array) -> Network:
        """The network with one run's flat `weights`. It shares their memory."""
        net, places = Network.__new__(Network), self.backends.matrix.places  # its constructor would copy the arrays
        net.weights = [weights[W].reshape(units, inputs) for W, _, units, inputs in places]
        net.biases, net.activations = [weights[b] for _, b, _, _ in places], list(self.task.activations)
        return net

    def errors(self, weights: Array, samples: Any = None) -> Array:
        """E for each row of `weights`, as (runs, 1), on the rows of X that `samples` lists, or on all."""
        return self.evaluate(weights, samples, with_gradient=False)[0][0][:, None]

    def evaluate(
        self, weights: Array, samples: Any = None, with_gradient: bool = True, slope_offset: float = 0.0
    ) -> tuple[Array, Any]:
        """Each run's E and largest |y − t|, as (2, runs), and `with_gradient` its ∂E/∂w, shaped like `weights`.

        `samples` lists rows of X, and None means all. `slope_offset` is added to every activation's slope.
        """
        weights = np.asarray(weights, self.dtype)
        if weights.shape[1:] != (self.parameters,):
            raise ValueError(
                _("weights has shape {shape}, but (runs, {parameters}) is needed.").format(
                    shape=weights.shape, parameters=self.parameters
                )
            )
        in_order = samples is None or samples is self.all_samples
        count = len(self.X if in_order else samples)
        backend, rows = self.backends.for_work(len(weights), count, with_gradient)
        if count <= rows:
            return backend.evaluate(weights, slice(None) if in_order else samples, with_gradient, slope_offset)

        blocks = [slice(start, start + rows) for start in range(0, count, rows)]
        parts = (
            backend.evaluate(weights, it if in_order else samples[it], with_gradient, slope_offset) for it in blocks
        )
        results, gradients = next(parts)
        for more_results, more_gradients in parts:
            accumulate(results, more_results)
            if with_gradient:
                gradients += more_gradients
        return results, gradients
