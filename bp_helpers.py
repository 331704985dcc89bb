"""Backpropagation in NumPy: the formulas that lessons 01 to 05 derive, as code.

Rows are samples. For a layer with `inputs` inputs and `units` units:

    weights   W  (units, inputs)     W[j, i] runs from unit i to unit j
    biases    b  (units,)
    net input z  (samples, units)    z = a_below @ W.T + b
    output    a  (samples, units)    a = f(z)
    delta     δ  (samples, units)    δ = ∂E/∂z, where E = ½ ΣΣ (y − t)²

The file needs only NumPy, so you can copy it into a project of your own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


# Activations. The name of a slope says what it takes: the net input z, or the output a.


def sigmoid(z: ArrayLike) -> Array:
    # Far from zero, exp gives infinity or 0, and the quotient is still right.
    with np.errstate(over="ignore", under="ignore"):
        return 1 / (1 + np.exp(-np.asarray(z, dtype=float)))


def sigmoid_slope_from_output(a: Array) -> Array:
    return a * (1 - a)


def tanh_slope_from_output(a: Array) -> Array:
    return 1 - a**2


def relu(z: ArrayLike) -> Array:
    return np.maximum(z, 0.0)


def piecewise(z: ArrayLike) -> Array:
    """A sigmoid made of straight pieces, never more than 0.019 from the real one."""
    size = np.abs(z)
    rise = np.select([size < 1, size < 2.375, size < 5], [size / 4, size / 8 + 0.125, size / 32 + 0.34375], 0.5)
    return 0.5 + np.sign(z) * rise


def piecewise_slope_from_net_input(z: Array) -> Array:
    size = np.abs(z)
    return np.select([size < 1, size < 2.375, size < 5], [1 / 4, 1 / 8, 1 / 32], 0.0)


class Activation(NamedTuple):
    function: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array]  # f'(z), given both z and a = f(z)
    lowest: float
    highest: float


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda z, a: sigmoid_slope_from_output(a), 0, 1),
    "tanh": Activation(np.tanh, lambda z, a: tanh_slope_from_output(a), -1, 1),
    "linear": Activation(lambda z: z, lambda z, a: np.ones_like(z), -np.inf, np.inf),
    "relu": Activation(relu, lambda z, a: (z > 0).astype(float), 0, np.inf),
    "piecewise": Activation(piecewise, lambda z, a: piecewise_slope_from_net_input(z), 0, 1),
    "satlin": Activation(lambda z: np.clip(z, 0, 1), lambda z, a: 1.0 * (z == a), 0, 1),
    "satlins": Activation(lambda z: np.clip(z, -1, 1), lambda z, a: 1.0 * (z == a), -1, 1),
}


# The network


@dataclass(eq=False)
class Network:
    """One weight matrix, one bias vector and one activation for each layer after the inputs."""

    weights: list[Array]
    biases: list[Array]
    activations: list[str]

    def __post_init__(self) -> None:
        self.weights = [np.array(W, dtype=float) for W in self.weights]
        self.biases = [np.array(b, dtype=float) for b in self.biases]
        self.activations = list(self.activations)
        _check_layers(self)

    @classmethod
    def random(
        cls, sizes: Sequence[int], activations: Sequence[str], seed: int | None = 0, low: float = -1, high: float = 1
    ) -> "Network":
        """Draw every weight and bias evenly from [low, high). `sizes` begins with the number of inputs."""
        if len(sizes) < 2 or min(sizes) < 1:
            raise ValueError(f"sizes needs the inputs and at least one layer, each of size 1 or more; got {sizes}.")
        if len(activations) != len(sizes) - 1:
            raise ValueError(f"Sizes {sizes} need a list of {len(sizes) - 1} activations; got {activations!r}.")
        rng = np.random.default_rng(seed)
        weights = [rng.uniform(low, high, (units, inputs)) for inputs, units in pairwise(sizes)]
        biases = [rng.uniform(low, high, units) for units in sizes[1:]]
        return cls(weights, biases, list(activations))

    @property
    def sizes(self) -> list[int]:
        return [self.weights[0].shape[1], *(len(b) for b in self.biases)]

    def predict(self, X: ArrayLike) -> Array:
        """The outputs y, one row for each sample."""
        return forward(self, X).outputs[-1]

    def copy(self) -> "Network":
        return Network(self.weights, self.biases, self.activations)


# Forward, backward, step


class ForwardPass(NamedTuple):
    net_inputs: list[Array]  # z of each layer
    outputs: list[Array]  # X, then a of each layer: outputs[layer] is what that layer takes in


def forward(net: Network, X: ArrayLike) -> ForwardPass:
    net_inputs, outputs = [], [as_samples(X, net.sizes[0], "X")]
    for W, b, name in zip(net.weights, net.biases, net.activations, strict=True):
        z = outputs[-1] @ W.T + b
        net_inputs.append(z)
        outputs.append(ACTIVATIONS[name].function(z))
    return ForwardPass(net_inputs, outputs)


def error(net: Network, X: ArrayLike, T: ArrayLike) -> float:
    """E = ½ ΣΣ (y − t)², summed over samples and outputs."""
    X, T = as_training_data(net, X, T)
    return float(0.5 * np.sum((net.predict(X) - T) ** 2))


def backward(net: Network, passed: ForwardPass, blame: Array) -> list[Array]:
    """The δ of every layer, first layer first. `blame` is ∂E/∂y, which is y − t for our E."""
    found: list[Array] = []
    for layer in reversed(range(len(net.weights))):
        slope = ACTIVATIONS[net.activations[layer]].slope(passed.net_inputs[layer], passed.outputs[layer + 1])
        delta = blame * slope
        found.insert(0, delta)
        if layer > 0:
            blame = delta @ net.weights[layer]  # ∂E/∂a below: a sum over the units that each one feeds
    return found


def deltas(net: Network, X: ArrayLike, T: ArrayLike) -> list[Array]:
    X, T = as_training_data(net, X, T)
    passed = forward(net, X)
    return backward(net, passed, passed.outputs[-1] - T)


def gradients_from_deltas(passed: ForwardPass, layer_deltas: list[Array]) -> tuple[list[Array], list[Array]]:
    """∂E/∂W is δ times the input to the weight, and ∂E/∂b is δ. Both are summed over the samples."""
    weight_grads = [delta.T @ below for delta, below in zip(layer_deltas, passed.outputs[:-1], strict=True)]
    return weight_grads, [delta.sum(axis=0) for delta in layer_deltas]


def gradients(net: Network, X: ArrayLike, T: ArrayLike) -> tuple[list[Array], list[Array]]:
    """∂E/∂W and ∂E/∂b of every layer, shaped like `net.weights` and `net.biases`."""
    X, T = as_training_data(net, X, T)
    passed = forward(net, X)
    return gradients_from_deltas(passed, backward(net, passed, passed.outputs[-1] - T))


def momentum_step(gradient: Array, last_step: Array | float, learning_rate: float, momentum: float) -> Array:
    """Δw = −η ∂E/∂w + α Δw. Add it to the weights, and keep it as the next `last_step`."""
    return -learning_rate * gradient + momentum * last_step


# Checking a gradient


def numerical_gradients(
    net: Network, X: ArrayLike, T: ArrayLike, nudge: float = 1e-5
) -> tuple[list[Array], list[Array]]:
    """The same as `gradients`, with no calculus: nudge each number both ways and watch E."""
    trial = net.copy()

    def slopes(values: Array) -> Array:
        result = np.empty_like(values)
        for index, value in np.ndenumerate(values.copy()):
            values[index] = value + nudge
            above = error(trial, X, T)
            values[index] = value - nudge
            result[index] = (above - error(trial, X, T)) / (2 * nudge)
            values[index] = value
        return result

    return [slopes(W) for W in trial.weights], [slopes(b) for b in trial.biases]


def gradient_gap(net: Network, X: ArrayLike, T: ArrayLike) -> float:
    """The largest difference between backpropagation and finite differences, over the largest gradient."""
    exact, numerical = (
        np.concatenate([part.ravel() for part in weight_grads + bias_grads])
        for weight_grads, bias_grads in (gradients(net, X, T), numerical_gradients(net, X, T))
    )
    return float(np.abs(exact - numerical).max() / max(np.abs(exact).max(), 1e-12))


# Scaling


@dataclass(frozen=True, eq=False)
class MinMaxScaler:
    """Maps each column from the range that `fit` saw to [low, high]. New data may land outside it."""

    minimum: Array
    maximum: Array
    low: float = -1
    high: float = 1

    @classmethod
    def fit(cls, data: ArrayLike, low: float = -1, high: float = 1) -> "MinMaxScaler":
        if not low < high:
            raise ValueError(f"low must be below high; got {low} and {high}.")
        samples = as_samples(data, np.shape(data)[1] if np.ndim(data) > 1 else 1, "data")
        return cls(samples.min(axis=0), samples.max(axis=0), low, high)

    def scale(self, data: ArrayLike) -> Array:
        offset, span = as_samples(data, len(self.minimum), "data") - self.minimum, self.maximum - self.minimum
        # A constant column has no range to divide by, so it goes to the middle.
        fraction = np.divide(offset, span, out=np.full_like(offset, 0.5), where=span > 0)
        return (self.low + fraction * (self.high - self.low)).reshape(np.shape(data))

    def unscale(self, scaled: ArrayLike) -> Array:
        fraction = (as_samples(scaled, len(self.minimum), "data") - self.low) / (self.high - self.low)
        return (self.minimum + fraction * (self.maximum - self.minimum)).reshape(np.shape(scaled))


# Checking the input. There is no backpropagation below this line.


def as_samples(data: ArrayLike, columns: int, name: str) -> Array:
    """`data` as finite floats of shape (samples, columns). A flat list is one column, or else one sample."""
    try:
        given = np.asarray(data.to_numpy(dtype=float) if hasattr(data, "to_numpy") else data, dtype=float)
    except (TypeError, ValueError) as problem:
        raise ValueError(f"{name} must be a table of numbers, with rows of equal length: {problem}") from None
    samples = given.reshape(-1, 1) if given.ndim < 2 and columns == 1 else np.atleast_2d(given)
    if samples.size == 0:
        raise ValueError(f"{name} is empty.")
    if samples.shape[1:] != (columns,):
        cure = f" Rows are samples: transpose it, as {name}.T." if given.shape[:-1] == (columns,) else ""
        raise ValueError(f"{name} has shape {given.shape}, but shape (samples, {columns}) is needed.{cure}")
    if not np.isfinite(samples).all():
        row, column = np.argwhere(~np.isfinite(samples))[0]
        raise ValueError(f"{name} holds {samples[row, column]} in row {row}, column {column} (counting from 0).")
    return samples


def as_training_data(net: Network, X: ArrayLike, T: ArrayLike) -> tuple[Array, Array]:
    inputs, targets = as_samples(X, net.sizes[0], "X"), as_samples(T, net.sizes[-1], "T")
    if len(inputs) != len(targets):
        raise ValueError(
            f"X has shape {inputs.shape} and T has shape {targets.shape}, but both need one row for each sample. "
            "If one has its samples in columns, transpose it."
        )
    return inputs, targets


def _check_layers(net: Network) -> None:
    counts = len(net.weights), len(net.biases), len(net.activations)
    if min(counts) == 0 or len(set(counts)) > 1:
        raise ValueError(f"weights, biases and activations are lists with one entry a layer; got lengths {counts}.")
    for layer, (W, b, name) in enumerate(zip(net.weights, net.biases, net.activations, strict=True)):
        if name not in ACTIVATIONS:
            raise ValueError(f"Unknown activation {name!r}. Choose from {', '.join(ACTIVATIONS)}.")
        if W.ndim != 2 or b.shape != W.shape[:1] or (layer > 0 and W.shape[1] != len(net.biases[layer - 1])):
            raise ValueError(
                f"weights[{layer}] has shape {W.shape} and biases[{layer}] has shape {b.shape}. They must be "
                "(units, inputs) and (units,), with one input for each unit below. Do the weights need a transpose?"
            )
