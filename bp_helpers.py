"""Backpropagation in NumPy: the formulas that the lessons derive, as code. It needs only NumPy, so copy it anywhere.

The whole method comes first, in four steps. A first reading can stop after them.

Rows are samples. Throughout, `net` is a Network, `X` holds the inputs, and `T` holds the targets or the class labels
0, 1, 2, … `loss` is "squared" or "cross_entropy"; if it is None, a softmax output means cross-entropy.

    weights   W  (units, inputs)     W[j, i] runs from unit i to unit j
    biases    b  (units,)
    net input z  (samples, units)    z = a_below @ W.T + b
    output    a  (samples, units)    a = f(z), and y is the last layer's a
    delta     δ  (samples, units)    δ = ∂E/∂z, where E is the loss, summed over the samples
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]  # of float64, or of float32


# 1. Forward. `swapaxes(-1, -2)` is the transpose `.T`, in a form that also suits a stack of networks.


def sigmoid(z: ArrayLike) -> Array:
    """1 / (1 + exp(−z)), for each net input in `z`."""
    with np.errstate(over="ignore", under="ignore"):  # far from zero, exp gives infinity or 0, which is still right
        return 1 / (1 + np.exp(-1.0 * np.asarray(z)))


class ForwardPass(NamedTuple):
    """`net_inputs` is z of each layer. `outputs` is X, then a of each layer: outputs[layer] is that layer's input."""

    net_inputs: list[Array]
    outputs: list[Array]


def forward(net: "Network", X: Any, check: bool = True) -> ForwardPass:
    """Every layer's z and a, when `net` is given the inputs `X`. With `check` off, X must be a sound array."""
    net_inputs, outputs = [], [as_samples(X, net.sizes[0], "X") if check else X]
    for W, b, f in zip(net.weights, net.biases, net.functions, strict=True):
        net_inputs.append(outputs[-1] @ W.swapaxes(-1, -2) + b)
        outputs.append(f.function(net_inputs[-1]))
    return ForwardPass(net_inputs, outputs)


# 2. Backward: the output δ from the loss, then each hidden δ from the layer above


def sigmoid_slope_from_output(a: Array) -> Array:
    """The sigmoid's slope where its output is `a`."""
    return a * (1 - a)


class Activation(NamedTuple):
    """A `function` f(z), its `slope` f'(z) given both z and a = f(z), and its `lowest` and `highest` output."""

    function: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array]
    lowest: float
    highest: float

    def delta(self, z: Array, a: Array, upstream: Array) -> Array:
        """δ = ∂E/∂z of a layer with net inputs `z` and outputs `a`, from `upstream`, which is ∂E/∂a."""
        delta = upstream * self.slope(z, a)
        if self.function is softmax:  # each z also moves the other outputs: ∂aₖ/∂zⱼ = −aₖaⱼ
            delta -= a * (np.sum(upstream * a, axis=-1, keepdims=True) - upstream * a)
        return delta


class Loss(NamedTuple):
    """The `terms` that add up to E, and the output layer's `delta`, from its activation f, z, y and the targets t."""

    terms: Callable[[Activation, Array, Array, Array], Array]
    delta: Callable[[Activation, Array, Array, Array], Array]


LOSSES = {"squared": Loss(terms=lambda f, z, y, t: 0.5 * (y - t) ** 2, delta=lambda f, z, y, t: f.delta(z, y, y - t))}


def backpropagate(net: "Network", passed: ForwardPass, output_delta: Array) -> list[Array]:
    """Sends `output_delta` back through `net`, after the forward pass `passed`. Gives each δ, first layer first."""
    found = [output_delta]
    for layer in reversed(range(len(net.weights) - 1)):
        upstream = found[0] @ net.weights[layer + 1]  # ∂E/∂a: a sum over the units that each one feeds
        found.insert(0, net.functions[layer].delta(passed.net_inputs[layer], passed.outputs[layer + 1], upstream))
    return found


def _both_passes(net: "Network", X: ArrayLike, T: ArrayLike, loss: str | None) -> tuple[ForwardPass, list[Array]]:
    X, T = as_training_data(net, X, T)
    z, a = passed = forward(net, X, check=False)
    return passed, backpropagate(net, passed, loss_for(net, loss).delta(net.functions[-1], z[-1], a[-1], T))


# 3. The gradients


def gradients_from_deltas(passed: ForwardPass, deltas: list[Array]) -> tuple[list[Array], list[Array]]:
    """∂E/∂W is δ (in `deltas`) times the weight's input (in `passed`), and ∂E/∂b is δ, summed over the samples."""
    weight_grads = [delta.swapaxes(-1, -2) @ below for delta, below in zip(deltas, passed.outputs[:-1], strict=True)]
    return weight_grads, [delta.sum(axis=-2) for delta in deltas]


def gradients(net: "Network", X: ArrayLike, T: ArrayLike, loss: str | None = None) -> tuple[list[Array], list[Array]]:
    """∂E/∂W and ∂E/∂b, shaped like the weights and biases of `net`. `X`, `T` and `loss` are as for `error`."""
    return gradients_from_deltas(*_both_passes(net, X, T, loss))


# 4. The step


def momentum_step(gradient: Array, last_step: Array | float, learning_rate: float, momentum: float) -> Array:
    """Δw = −η ∂E/∂w + α Δw, from `gradient`, the `last_step` Δw, the `learning_rate` η and the `momentum` α."""
    return -learning_rate * gradient + momentum * last_step


# That is the whole method. The rest of the file gives it a network, more choices, and checks.


@dataclass(eq=False)
class Network:
    """A matrix in `weights`, a vector in `biases` and a name in `activations`, for each layer after the inputs."""

    weights: list[Array]
    biases: list[Array]
    activations: list[str]

    def __post_init__(self) -> None:
        self.weights = [_floats(W).copy() for W in self.weights]
        self.biases = [_floats(b).copy() for b in self.biases]
        self.activations = list(self.activations)
        _check_layers(self)

    @classmethod
    def random(
        cls, sizes: Sequence[int], activations: Sequence[str], seed: int | None = 0,
        low: float | None = None, high: float | None = None,
    ) -> "Network":  # fmt: skip
        """Draws every weight and bias evenly from `low` to `high`. The same `seed` gives the same network.

        `sizes` is the number of inputs, then of units in each layer, and `activations` has a name for each layer.
        If no range is named, it shrinks as a layer has more inputs. A small network gets the usual ±1.
        """
        if len(sizes) < 2 or min(sizes) < 1:
            raise ValueError(f"sizes needs the inputs and at least one layer, each of size 1 or more; got {sizes}.")
        if len(activations) != len(sizes) - 1:
            raise ValueError(f"Sizes {sizes} need a list of {len(sizes) - 1} activations; got {activations!r}.")
        rng, is_output = np.random.default_rng(seed), [False] * (len(sizes) - 2) + [True]
        limits = list(map(_start_limit, activations, sizes, sizes[1:], is_output))
        named = None if low is None and high is None else (-1 if low is None else low, 1 if high is None else high)
        layers = [(named or (-limit, limit), shape) for limit, shape in zip(limits, pairwise(sizes), strict=True)]
        weights = [rng.uniform(bottom, top, (units, inputs)) for (bottom, top), (inputs, units) in layers]
        biases = [rng.uniform(bottom, top, units) for (bottom, top), (_, units) in layers]
        for W, b, name, limit in zip(weights, biases, activations, limits, strict=True):
            if name == "relu" and not named:  # in opposite pairs, one of which is active: a layer cannot start dead
                W[1::2], b[:] = -W[:-1:2], limit / 2
        return cls(weights, biases, list(activations))

    @property
    def sizes(self) -> list[int]:
        """The number of inputs, then of units in each layer."""
        return [self.weights[0].shape[1], *(len(b) for b in self.biases)]

    @property
    def functions(self) -> list[Activation]:
        """Each layer's entry in ACTIVATIONS."""
        return [ACTIVATIONS[name] for name in self.activations]

    def predict(self, X: ArrayLike) -> Array:
        """The outputs y, one row for each row of inputs in `X`."""
        return forward(self, X).outputs[-1]

    def copy(self) -> "Network":
        """A network with the same numbers, in arrays of its own."""
        return Network(self.weights, self.biases, self.activations)


def _start_limit(activation: str, inputs: int, units: int, is_output: bool) -> float:
    """Even draws from ±limit have the variance limit²/3. Lesson 13 derives that this should be gain/inputs."""
    gain = {"relu": 2, "sigmoid": 4, "piecewise": 4}.get(activation, 1)
    limit = (3 * (1 if is_output and inputs > 12 else gain) / inputs) ** 0.5  # an output must not start saturated
    # A wide layer of S-shaped units needs the whole range, or they are all nearly straight lines.
    return limit if units > 32 and activation != "relu" else min(limit, 1)


# More activations, and a second loss. The name of a slope says what it takes: the net input z, or the output a.


def tanh_slope_from_output(a: Array) -> Array:
    """The slope of tanh where its output is `a`."""
    return 1 - a**2


def relu(z: ArrayLike) -> Array:
    """max(z, 0), for each net input in `z`."""
    return np.maximum(z, 0.0)


def piecewise(z: ArrayLike) -> Array:
    """A sigmoid of the net inputs `z` that is made of straight pieces, never more than 0.019 from the real one."""
    size = np.abs(z)
    rise = np.select([size < 1, size < 2.375, size < 5], [size / 4, size / 8 + 0.125, size / 32 + 0.34375], 0.5)
    return 0.5 + np.sign(z) * rise


def piecewise_slope_from_net_input(z: Array) -> Array:
    """The slope of `piecewise` at the net inputs `z`."""
    size = np.abs(z)
    return np.select([size < 1, size < 2.375, size < 5], [1 / 4, 1 / 8, 1 / 32], 0.0)


def softmax(z: Array) -> Array:
    """Turns each row of net inputs `z` into probabilities. Subtracting the row's largest prevents overflow."""
    powers = np.exp(z - np.asarray(z).max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda z, a: sigmoid_slope_from_output(a), 0, 1),
    "tanh": Activation(np.tanh, lambda z, a: tanh_slope_from_output(a), -1, 1),
    "linear": Activation(lambda z: z, lambda z, a: np.ones_like(z), -np.inf, np.inf),
    "relu": Activation(relu, lambda z, a: (z > 0).astype(a.dtype), 0, np.inf),
    "piecewise": Activation(piecewise, lambda z, a: piecewise_slope_from_net_input(z).astype(a.dtype), 0, 1),
    "satlin": Activation(lambda z: np.clip(z, 0, 1), lambda z, a: (z == a).astype(a.dtype), 0, 1),
    "satlins": Activation(lambda z: np.clip(z, -1, 1), lambda z, a: (z == a).astype(a.dtype), -1, 1),
    "softmax": Activation(softmax, lambda z, a: a * (1 - a), 0, 1),
}


def cross_entropy(f: Activation, z: Array, y: Array, t: Array) -> Array:
    """−t ln y if `f` is softmax, or −t ln y − (1 − t) ln(1 − y) if it is the sigmoid. Working from `z` avoids ln 0."""
    if f.function is softmax:
        z = z - z.max(axis=-1, keepdims=True)
        return t * (np.log(np.exp(z).sum(axis=-1, keepdims=True)) - z)
    return np.maximum(z, 0) - t * z + np.log1p(np.exp(-np.abs(z)))


LOSSES["cross_entropy"] = Loss(cross_entropy, lambda f, z, y, t: y - t)  # the activation's slope cancels


# E and δ by themselves, and the gradient check


def error(net: Network, X: ArrayLike, T: ArrayLike, loss: str | None = None) -> float:
    """E of `net` on inputs `X` and targets `T`: ½ ΣΣ (y − t)², or cross-entropy for softmax or if `loss` says so."""
    X, T = as_training_data(net, X, T)
    z, a = forward(net, X, check=False)
    return float(np.sum(loss_for(net, loss).terms(net.functions[-1], z[-1], a[-1], T)))


def deltas(net: Network, X: ArrayLike, T: ArrayLike, loss: str | None = None) -> list[Array]:
    """Every layer's δ = ∂E/∂z, first layer first. `net`, `X`, `T` and `loss` are as for `error`."""
    return _both_passes(net, X, T, loss)[1]


def backward(net: Network, passed: ForwardPass, upstream: Array) -> list[Array]:
    """Every δ of `net`, after the forward pass `passed`, for any loss whose ∂E/∂y is `upstream`."""
    return backpropagate(net, passed, net.functions[-1].delta(passed.net_inputs[-1], passed.outputs[-1], upstream))


def numerical_gradients(
    net: Network, X: ArrayLike, T: ArrayLike, nudge: float = 1e-5, loss: str | None = None
) -> tuple[list[Array], list[Array]]:
    """`gradients` of `net`, `X`, `T` and `loss` by finite differences: move each number by ±`nudge` and watch E."""
    trial = Network([W.astype(float) for W in net.weights], [b.astype(float) for b in net.biases], net.activations)

    def slopes(values: Array) -> Array:
        result = np.empty_like(values)
        for index, value in np.ndenumerate(values.copy()):
            values[index] = value + nudge
            above = error(trial, X, T, loss)
            values[index] = value - nudge
            result[index] = (above - error(trial, X, T, loss)) / (2 * nudge)
            values[index] = value
        return result

    return [slopes(W) for W in trial.weights], [slopes(b) for b in trial.biases]


def gradient_gap(net: Network, X: ArrayLike, T: ArrayLike, loss: str | None = None) -> float:
    """The largest gap between the two ways to get the gradients of `net`, `X`, `T` and `loss`, over the largest one."""
    exact, numerical = (
        np.concatenate([part.ravel() for part in weight_grads + bias_grads])
        for weight_grads, bias_grads in (gradients(net, X, T, loss), numerical_gradients(net, X, T, loss=loss))
    )
    return float(np.abs(exact - numerical).max() / max(np.abs(exact).max(), 1e-12))


# Scaling


@dataclass(frozen=True, eq=False)
class MinMaxScaler:
    """Maps each column from its `minimum` and `maximum` to `low` and `high`. A DataFrame is matched by `names`."""

    minimum: Array
    maximum: Array
    low: float = -1
    high: float = 1
    names: Sequence[str] = ()

    @classmethod
    def fit(cls, data: ArrayLike, low: float = -1, high: float = 1) -> "MinMaxScaler":
        """The scaler that takes each column of `data` to the range from `low` to `high`."""
        if not low < high:
            raise ValueError(f"low must be below high; got {low} and {high}.")
        samples = as_samples(data, np.shape(data)[1] if np.ndim(data) > 1 else 1, "data")
        return cls(samples.min(axis=0), samples.max(axis=0), low, high, list(getattr(data, "columns", ())))

    def scale(self, data: ArrayLike) -> Array:
        """`data` scaled, with its columns in the order that `fit` saw. New data may land outside the range."""
        offset = as_samples(data, len(self.minimum), "data", self.names) - self.minimum
        span = self.maximum - self.minimum
        # A constant column has no range to divide by, so it goes to the middle.
        fraction = np.divide(offset, span, out=np.full_like(offset, 0.5), where=span > 0)
        return (self.low + fraction * (self.high - self.low)).reshape(np.shape(data))

    def unscale(self, scaled: ArrayLike) -> Array:
        """The `scaled` numbers in their original units."""
        fraction = (as_samples(scaled, len(self.minimum), "data", self.names) - self.low) / (self.high - self.low)
        return (self.minimum + fraction * (self.maximum - self.minimum)).reshape(np.shape(scaled))


# Checking the input. There is no backpropagation below this line.


def loss_for(net: Network, loss: str | None = None) -> Loss:
    """The entry of LOSSES that is called `loss`, if it suits the output layer of `net`."""
    loss = loss or ("cross_entropy" if net.activations[-1] == "softmax" else "squared")
    if loss not in LOSSES:
        raise ValueError(f"Unknown loss {loss!r}. Choose from {', '.join(LOSSES)}.")
    if loss == "cross_entropy" and net.functions[-1].function not in (softmax, sigmoid):
        raise ValueError("Cross-entropy needs probabilities: make the output layer the built-in softmax or sigmoid.")
    return LOSSES[loss]


def as_samples(data: Any, columns: int, name: str, names: Sequence[str] = ()) -> Array:
    """`data`, called `name` in errors, as finite floats in so many `columns`, which may have `names`."""
    if len(names) > 1 and hasattr(data, "reindex") and (labels := set(data.keys())) & set(names):
        if labels != set(names):
            raise ValueError(f"{name} has the columns {list(data.keys())}, but {list(names)} are needed.")
        data = data[list(names)]
    try:
        given = _floats(data)
    except (TypeError, ValueError) as problem:
        raise ValueError(f"{name} must be a table of numbers, with rows of equal length: {problem}") from None
    samples = given.reshape(-1, 1) if given.ndim < 2 and columns == 1 else np.atleast_2d(given)
    if samples.size == 0:
        raise ValueError(f"{name} is empty.")
    if samples.shape[1:] != (columns,):
        cure = f" Rows are samples: transpose it, as {name}.T." if given.shape[:-1] == (columns,) else ""
        raise ValueError(f"{name} has shape {given.shape}, but shape (samples, {columns}) is needed.{cure}")
    if not (np.isfinite(np.vdot(flat := samples.ravel("K"), flat)) or np.isfinite(samples).all()):  # quick, then sure
        row, column = np.argwhere(~np.isfinite(samples))[0]
        raise ValueError(f"{name} holds {samples[row, column]} in row {row}, column {column} (counting from 0).")
    return samples


def one_hot(labels: ArrayLike, classes: int) -> Array:
    """A row of `classes` numbers for each of `labels`: 1 in the label's place, counting from 0, and 0 elsewhere."""
    column = as_samples(labels, 1, "labels")
    if len(wrong := np.setdiff1d(column, range(classes))):
        raise ValueError(
            f"{classes} outputs need {classes} targets a row, or labels 0 to {classes - 1}; got {wrong[0]:g}."
        )
    return (column == np.arange(classes)).astype(float)


def as_training_data(net: Network, X: ArrayLike, T: Any) -> tuple[Array, Array]:
    """`X` and `T` as tables that fit `net`. If it has several outputs, one number for each sample is a label."""
    inputs, outputs = as_samples(X, net.sizes[0], "X"), net.sizes[-1]
    are_labels = outputs > 1 and hasattr(T, "__len__") and len(T) == len(inputs) and np.size(T[:1]) == 1
    targets = one_hot(T, outputs) if are_labels else as_samples(T, outputs, "T")
    if len(inputs) != len(targets):
        raise ValueError(
            f"X has shape {inputs.shape} and T has shape {targets.shape}, but both need one row for each sample. "
            "If one has its samples in columns, transpose it."
        )
    if net.activations[-1] == "softmax" and (outputs == 1 or np.abs(targets.sum(axis=1) - 1).max() > 1e-5):
        raise ValueError("A softmax output needs a unit for each class. T must be labels, or rows that add up to 1.")
    return inputs, targets


def _floats(data: Any) -> Array:
    """float32 stays float32, with no copy. Anything else becomes float64."""
    if hasattr(data, "to_numpy"):
        return data.to_numpy(dtype=np.float32 if np.all(getattr(data, "dtypes", None) == np.float32) else float)
    return np.asarray(data, dtype=np.float32 if getattr(data, "dtype", None) == np.float32 else float)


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
