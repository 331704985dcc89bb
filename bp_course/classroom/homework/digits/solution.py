"""The worked answers of the digit classifier. Their source is copied into the teacher's notebook."""

from collections.abc import Callable

import numpy as np


def softmax(Z: np.ndarray) -> np.ndarray:
    """The probabilities for each row of net inputs `Z`."""
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def cross_entropy(Z: np.ndarray, labels: np.ndarray) -> float:
    """The loss of the net inputs `Z`, summed over the samples, whose classes are `labels`."""
    shifted = Z - Z.max(axis=1, keepdims=True)
    return np.sum(np.log(np.exp(shifted).sum(axis=1)) - shifted[np.arange(len(Z)), labels])


def gradients(parameters: list, X: np.ndarray, labels: np.ndarray) -> list:
    """The loss's gradient for each of the `parameters`, on the samples `X` with their `labels`."""
    W1, b1, W2, b2 = parameters
    A = np.tanh(X @ W1.T + b1)
    delta2 = softmax(A @ W2.T + b2) - np.eye(len(b2))[labels]
    delta1 = (delta2 @ W2) * (1 - A**2)
    return [delta1.T @ X, delta1.sum(axis=0), delta2.T @ A, delta2.sum(axis=0)]


def sgd_epoch(
    gradients: Callable, parameters: list, X: np.ndarray, labels: np.ndarray, eta: float, batch_size: int,
    rng: np.random.Generator,
) -> list:  # fmt: skip
    """The `parameters` after one pass over `X` and `labels`, shuffled by `rng`, in batches of `batch_size`."""
    order = rng.permutation(len(X))
    for start in range(0, len(X), batch_size):
        batch = order[start : start + batch_size]
        slopes = gradients(parameters, X[batch], labels[batch])
        parameters = [value - eta * slope for value, slope in zip(parameters, slopes, strict=True)]
    return parameters


def accuracy(parameters: list, X: np.ndarray, labels: np.ndarray) -> float:
    """The share of the samples `X` to which the network of these `parameters` gives their `labels`."""
    W1, b1, W2, b2 = parameters
    return np.mean((np.tanh(X @ W1.T + b1) @ W2.T + b2).argmax(axis=1) == labels)


def train_classifier(X: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> list:
    """The parameters of a network that is trained on `X` and `labels`, from a start that `rng` draws."""
    parameters = [rng.normal(0, 64**-0.5, (32, 64)), np.zeros(32), rng.normal(0, 32**-0.5, (10, 32)), np.zeros(10)]
    for _epoch in range(40):
        parameters = sgd_epoch(gradients, parameters, X, labels, 0.01, 32, rng)
    return parameters
