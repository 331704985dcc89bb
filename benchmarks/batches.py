"""Batch and mini-batch training with momentum, against the faster of scikit-learn and PyTorch."""

import warnings
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from problems import assert_same, random_problem, shape_name
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from timing import best_seconds, report

from bp_course import methods, train
from bp_helpers import Array, Network

# Sizes, rows, batch size, epochs, target.
WORK = [
    ([2, 2, 1], 4, 4, 1000, 2),
    ([3, 8, 2], 20, 20, 1000, 2),
    ([13, 20, 1], 500, 500, 300, 2),
    ([13, 20, 1], 500, 25, 50, 2),
    ([64, 32, 10], 2000, 2000, 100, 2),
    ([64, 32, 10], 2000, 200, 50, 2),
    ([64, 32, 10], 2000, 40, 20, 2),
    ([784, 128, 10], 10_000, 200, 10, 1),
    ([784, 128, 10], 10_000, 40, 10, 1),
]
# The peers average over a batch where we sum, so our rate is this one divided by the batch size.
RATE, MOMENTUM = 0.01, 0.9


def with_course(net: Network, X: Array, T: Array, batch_size: int, epochs: int) -> Network:
    return train(net, X, T, methods.Momentum(RATE / batch_size, MOMENTUM), epochs, batch_size=batch_size).network


def with_scikit_learn(net: Network, X: Array, T: Array, batch_size: int, epochs: int) -> Network:
    class FromOurStart(MLPRegressor):
        def _init_coef(self, fan_in: int, fan_out: int, dtype: type) -> tuple[Array, Array]:
            layer = list(pairwise(net.sizes)).index((fan_in, fan_out))
            return net.weights[layer].T.copy(), net.biases[layer].copy()

    model = FromOurStart(
        hidden_layer_sizes=net.sizes[1:-1], activation="logistic", solver="sgd", alpha=0, batch_size=batch_size,
        learning_rate_init=RATE, momentum=MOMENTUM, nesterovs_momentum=False, shuffle=False,
        max_iter=epochs, n_iter_no_change=epochs,
    ).fit(X, T.squeeze())  # fmt: skip
    return Network([W.T for W in model.coefs_], model.intercepts_, net.activations)


def with_pytorch(net: Network, X: Array, T: Array, batch_size: int, epochs: int) -> Network:
    W1, W2, b1, b2 = parameters = [torch.tensor(values, requires_grad=True) for values in net.weights + net.biases]
    optimiser = torch.optim.SGD(parameters, lr=RATE / batch_size / 2, momentum=MOMENTUM, fused=True)
    batches = list(zip(torch.from_numpy(X).split(batch_size), torch.from_numpy(T).split(batch_size), strict=True))
    linear, squares = torch.nn.functional.linear, partial(torch.nn.functional.mse_loss, reduction="sum")
    for _ in range(epochs):
        for x, t in batches:
            optimiser.zero_grad()
            squares(linear(linear(x, W1, b1).sigmoid(), W2, b2), t).backward()
            optimiser.step()
    values = [parameter.detach().numpy() for parameter in parameters]
    return Network(values[:2], values[2:], net.activations)


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    for sizes, rows, batch_size, epochs, target in WORK:
        work = (*random_problem(sizes, rows, "linear"), batch_size, epochs)
        jobs = [partial(way, *work) for way in (with_course, with_scikit_learn, with_pytorch)]
        for job in jobs[1:]:
            assert_same(jobs[0](), job())
        ours, *peers = (1e6 * seconds / epochs for seconds in best_seconds(*jobs, repeats=3))
        peer = ["scikit-learn", "PyTorch"][np.argmin(peers)]
        report(f"{shape_name(sizes)}, {rows} rows, batches of {batch_size}", ours, peer, min(peers), "us", target)


if __name__ == "__main__":
    main()
