"""Lesson 13's deep networks for the digits, and what it measures in each of their layers."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import bp_helpers as bp

from .baselines import root_mean_square

PIXELS, WIDTH, CLASSES = 64, 32, 10


class LayerSizes(NamedTuple):
    """The root mean square of the `activations`, `deltas` and weight `gradients` of each hidden layer, in order."""

    activations: bp.Array
    deltas: bp.Array
    gradients: bp.Array


def with_gain(depth: int, activation: str, gain: float, seed: int = 0) -> bp.Network:
    """A network for the digits, with `depth` hidden layers of 32 units and a softmax output.

    Its biases are zero, and its weights are normal, with a variance of `gain` over the layer's number of inputs.
    """
    rng, sizes = np.random.default_rng(seed), [PIXELS, *[WIDTH] * depth, CLASSES]
    weights = [rng.normal(size=(units, inputs)) * np.sqrt(gain / inputs) for inputs, units in pairwise(sizes)]
    return bp.Network(weights, [np.zeros(units) for units in sizes[1:]], [*[activation] * depth, "softmax"])


def layer_sizes(net: bp.Network, X: ArrayLike, T: ArrayLike) -> LayerSizes:
    """Measures the hidden layers of `net` on inputs `X` and targets `T`. Gradients are divided by the samples."""
    with np.errstate(all="ignore"):  # a network that has diverged overflows
        passed, deltas = bp.forward(net, X), bp.deltas(net, X, T)
        gradients = [total / len(deltas[0]) for total in bp.gradients_from_deltas(passed, deltas)[0]]
        quantities = passed.outputs[1:-1], deltas[:-1], gradients[:-1]
        return LayerSizes(*(np.array(list(map(root_mean_square, layers))) for layers in quantities))
