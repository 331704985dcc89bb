"""One per-sample run with momentum, against FANN and against a NumPy loop. FANN is Debian's libfann-dev."""

import ctypes
import ctypes.util
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from problems import assert_same, published_traffic, random_problem, shape_name
from timing import best_seconds, report

import bp_helpers as bp
from bp_course import methods, train
from bp_helpers import Array, Network

SHAPES = [
    ([2, 2, 1], 4),
    ([3, 8, 2], 20),
    ([10, 5, 10], 10),
    ([4, 12, 6, 3], 150),
    ([13, 20, 1], 300),
    ([64, 32, 10], 500),
]
# FANN keeps both as 32-bit floats, which hold these exactly.
RATE, MOMENTUM = 1 / 32, 7 / 8
FANN_SIGMOID, FANN_INCREMENTAL, FANN_PLAIN_ERROR = 3, 0, 0
CONNECTION = np.dtype([("source", np.uint32), ("sink", np.uint32), ("weight", np.float64)])


class Fann:
    def __init__(self, net: Network, X: Array, T: Array) -> None:
        self.start = net
        self.library = fann = ctypes.CDLL(ctypes.util.find_library("doublefann") or "libdoublefann.so")
        fann.fann_create_standard_array.restype = fann.fann_read_train_from_file.restype = ctypes.c_void_p
        sizes = (ctypes.c_uint * len(net.sizes))(*net.sizes)
        self.ann = ctypes.c_void_p(fann.fann_create_standard_array(len(sizes), sizes))
        fann.fann_set_activation_function_hidden(self.ann, FANN_SIGMOID)
        fann.fann_set_activation_function_output(self.ann, FANN_SIGMOID)
        fann.fann_set_training_algorithm(self.ann, FANN_INCREMENTAL)
        fann.fann_set_train_error_function(self.ann, FANN_PLAIN_ERROR)
        fann.fann_set_learning_rate(self.ann, ctypes.c_float(RATE))
        fann.fann_set_learning_momentum(self.ann, ctypes.c_float(MOMENTUM))
        weights = np.concatenate(
            [np.column_stack(layer).ravel() for layer in zip(net.weights, net.biases, strict=True)]
        )
        self.connections = np.zeros(len(weights), CONNECTION)
        fann.fann_get_connection_array(self.ann, self.connections.ctypes)
        self.connections["weight"] = weights
        fann.fann_set_weight_array(self.ann, self.connections.ctypes, len(weights))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "samples"
            np.savetxt(path, np.hstack([X, T]), header=f"{len(X)} {X.shape[1]} {T.shape[1]}", comments="")
            self.data = ctypes.c_void_p(fann.fann_read_train_from_file(bytes(path)))

    def train(self, epochs: int) -> None:
        self.library.fann_train_on_data(self.ann, self.data, epochs, 0, ctypes.c_float(-1))

    def network(self) -> Network:
        self.library.fann_get_connection_array(self.ann, self.connections.ctypes)
        ends = np.cumsum([W.size + len(W) for W in self.start.weights])
        parts = np.split(self.connections["weight"], ends[:-1])
        layers = [part.reshape(units, -1) for part, units in zip(parts, self.start.sizes[1:], strict=True)]
        return Network([layer[:, :-1] for layer in layers], [layer[:, -1] for layer in layers], self.start.activations)


def numpy_loop(start: Network, X: Array, T: Array, epochs: int) -> Network:
    """The published script as one would write it in NumPy, with no checks to slow it."""
    net = start.copy()
    (W1, W2), (b1, b2) = net.weights, net.biases
    steps = [0.0] * 4
    for _ in range(epochs):
        for x, t in zip(X, T, strict=True):
            a = 1 / (1 + np.exp(-(W1 @ x + b1)))
            y = 1 / (1 + np.exp(-(W2 @ a + b2)))
            delta2 = (y - t) * y * (1 - y)
            delta1 = (delta2 @ W2) * a * (1 - a)
            gradients = [delta1[:, None] * x, delta1, delta2[:, None] * a, delta2]
            for index, values in enumerate([W1, b1, W2, b2]):
                steps[index] = bp.momentum_step(gradients[index], steps[index], 0.035, 0.9)
                values += steps[index]
    return net


def against_numpy() -> None:
    problem = published_traffic()
    ours = partial(
        train, *problem, methods.Momentum(0.035, 0.9), batch_size=1, allow_unreachable=True, monitor="last_sample"
    )
    assert_same(ours(epochs=200).network, numpy_loop(*problem, 200))
    # The NumPy loop runs a fiftieth of the epochs, and is compared per update.
    seconds = best_seconds(partial(ours, epochs=50_000), partial(numpy_loop, *problem, 1000), repeats=3)
    report("The published run", seconds[0] * 1e3, "NumPy loop", seconds[1] * 1e3 * 50, "ns", 100)


def against_fann(sizes: list[int], samples: int) -> None:
    problem = random_problem(sizes, samples, "sigmoid")
    ours, fann = partial(train, *problem, methods.Momentum(RATE, MOMENTUM), batch_size=1), Fann(*problem)
    fann.train(5)
    assert_same(ours(epochs=5).network, fann.network())
    epochs = 50_000_000 // (samples * max(len(fann.connections), 50))
    seconds = best_seconds(partial(ours, epochs=epochs), partial(fann.train, epochs))
    per_update = [1e9 * value / (epochs * samples) for value in seconds]
    report(f"Per sample, {shape_name(sizes)}, {samples} rows", per_update[0], "FANN", per_update[1], "ns", 2)


def main() -> None:
    against_numpy()
    for sizes, samples in SHAPES:
        against_fann(sizes, samples)


if __name__ == "__main__":
    main()
