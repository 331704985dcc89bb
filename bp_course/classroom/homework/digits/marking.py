"""The tests of the digit classifier. Their source is copied into the notebook, where they call the student's functions.

Students see the helpers at the top, so what would give an answer away stays inside each `hidden_` test.
"""

import copy
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from bp_course import datasets
from bp_course.language import _

from .solution import accuracy, cross_entropy, gradients, sgd_epoch, softmax, train_classifier


def from_scratch(function: Callable, *arguments: Any) -> Any:
    """Calls `function` on copies of the `arguments`, and fails if it runs a library that would do the work."""
    libraries = {"bp_helpers", "bp_course", "scipy", "sklearn", "torch", "jax", "tensorflow", "keras", "autograd"}
    used = set()

    def watch(frame: Any, event: str, result: Any) -> None:
        if event == "call":
            used.update(libraries & {str(frame.f_globals.get("__name__")).partition(".")[0]})
            assert not used

    arguments, before = copy.deepcopy(arguments), sys.getprofile()
    with warnings.catch_warnings(action="ignore"):
        sys.setprofile(watch)
        try:
            result = function(*arguments)
        finally:
            sys.setprofile(before)
            assert not used, _("Your function calls {library}. Use only NumPy.").format(library=min(used))
    assert result is not ... and result is not None, _("Your function does not return its result yet.")
    return result


def assert_close(found: Any, expected: Any) -> None:
    """Fails unless `found` has the shape and the values of `expected`."""
    report = _("Expected:\n{expected}\nFound:\n{found}").format(expected=expected, found=found)
    assert np.shape(found) == np.shape(expected) and np.allclose(found, expected, rtol=1e-5, atol=1e-5), report


def split_digits(seed: int) -> tuple:
    """The inputs and labels of 1,297 digits to train on, then of 500 to hold back, as `seed` shuffles them."""
    X, labels = datasets.digits()
    train, test = np.split(np.random.default_rng(seed).permutation(len(X)), [1297])
    return X[train], labels[train], X[test], labels[test]


def small_network() -> tuple:
    """The parameters of a 3-2-2 network, and the inputs and labels of two samples."""
    parameters = [[[0.5, -0.3, 0.8], [-0.6, 0.2, 0.4]], [0.1, -0.2], [[0.7, -0.5], [-0.4, 0.9]], [0.3, -0.1]]
    return list(map(np.array, parameters)), np.array([[1.0, 0.5, -0.5], [0.2, -1.0, 0.6]]), np.array([1, 0])


def random_network(sizes: list, samples: int, seed: int) -> tuple:
    """The parameters of a network of three `sizes`, and the inputs and labels of so many `samples`, from `seed`."""
    rng, (inputs, hidden, classes) = np.random.default_rng(seed), sizes
    parameters = [rng.normal(0, 0.7, shape) for shape in [(hidden, inputs), hidden, (classes, hidden), classes]]
    return parameters, rng.normal(0, 0.7, (samples, inputs)), rng.integers(classes, size=samples)


def recorded_epoch(samples: int, eta: float, batch_size: int, seed: int) -> list:
    """Checks each step of an epoch over so many `samples`, with made-up gradients. Gives each batch's rows."""
    start, X_all, labels_all = random_network([3, 4, 5], samples, seed)
    expected, batches = list(start), []

    def made_up_gradients(parameters: list, X: np.ndarray, labels: np.ndarray) -> list:
        batches.append([X_all.tolist().index(row) for row in X.tolist()])
        assert np.array_equal(labels, labels_all[batches[-1]]), _("Each sample must keep its own label.")
        slopes = [np.cos(value + X.sum()) for value in parameters]
        expected[:] = [value - eta * np.cos(value + X.sum()) for value in expected]
        return slopes

    rng = np.random.default_rng(seed)
    found = from_scratch(sgd_epoch, made_up_gradients, start, X_all, labels_all, eta, batch_size, rng)
    assert sorted(sum(batches, [])) == list(range(samples)), _("An epoch must use each sample exactly once.")
    sizes = [len(batch) for batch in batches]
    assert set(sizes[:-1]) == {batch_size} and sizes[-1] <= batch_size, _("Only the last batch may be smaller.")
    for value, right in zip(found, expected, strict=True):
        assert_close(value, right)
    return batches


def trained_accuracy(X: np.ndarray, labels: np.ndarray, X_test: np.ndarray, labels_test: np.ndarray) -> float:
    """The accuracy on `X_test` and `labels_test` of the student's network, once it is trained on `X` and `labels`."""
    W1, b1, W2, b2 = from_scratch(train_classifier, X, labels, np.random.default_rng(0))
    share = np.mean(np.argmax(np.tanh(X_test @ W1.T + b1) @ W2.T + b2, axis=1) == labels_test)
    print(_("Accuracy on held-back digits: {share:.1%}").format(share=share))
    return share


def visible_softmax() -> None:
    Y = from_scratch(softmax, np.log([[1.0, 3.0, 4.0], [2.0, 2.0, 1.0]]))
    assert_close(Y, [[0.125, 0.375, 0.5], [0.4, 0.4, 0.2]])


def hidden_softmax() -> None:
    for shape in [(1, 10), (4, 4), (7, 2)]:
        Z = np.random.default_rng(1).normal(0, 2, shape)
        assert_close(from_scratch(softmax, Z), [np.exp(z) / np.exp(z).sum() for z in Z])


def visible_softmax_overflow() -> None:
    assert_close(from_scratch(softmax, np.array([[1000.0, 1000.0], [-1000.0, -1000.0]])), [[0.5, 0.5], [0.5, 0.5]])


def hidden_softmax_overflow() -> None:
    Z = np.random.default_rng(2).normal(0, 2, (3, 5))
    assert_close(from_scratch(softmax, Z + [[900], [0], [-2000]]), [np.exp(z) / np.exp(z).sum() for z in Z])
    assert_close(from_scratch(softmax, 1000 * (2 * np.eye(3) - 1)), np.eye(3))


def visible_cross_entropy() -> None:
    E = from_scratch(cross_entropy, np.log([[1.0, 3.0, 4.0], [2.0, 2.0, 1.0]]), np.array([2, 0]))
    assert_close(E, -np.log(0.5) - np.log(0.4))


def hidden_cross_entropy() -> None:
    for samples, classes in [(1, 10), (4, 4), (9, 3)]:
        rng = np.random.default_rng(3)
        Z, labels = rng.normal(0, 1, (samples, classes)), rng.integers(classes, size=samples)
        E = np.sum(np.logaddexp.reduce(Z, axis=1) - Z[range(samples), labels])
        assert_close(from_scratch(cross_entropy, Z, labels), E)


def visible_cross_entropy_overflow() -> None:
    assert_close(from_scratch(cross_entropy, np.array([[1000.0, 0.0], [0.0, -900.0]]), np.array([1, 1])), 1900)


def hidden_cross_entropy_overflow() -> None:
    rng = np.random.default_rng(4)
    Z, labels = rng.normal(0, 1, (6, 4)) + 800 * rng.integers(-1, 2, (6, 4)), rng.integers(4, size=6)
    E = np.sum(np.logaddexp.reduce(Z, axis=1) - Z[range(6), labels])
    assert_close(from_scratch(cross_entropy, Z, labels), E)


def visible_output_gradients() -> None:
    dW1, db1, dW2, db2 = from_scratch(gradients, *small_network())
    assert_close(dW2, [[-0.08488, -0.535609], [0.08488, 0.535609]])
    assert_close(db2, [0.644664, -0.644664])


def hidden_output_gradients() -> None:
    for sizes, samples in [([4, 4, 4], 4), ([64, 5, 10], 1), ([2, 6, 3], 9)]:
        (W1, b1, W2, b2), X, labels = case = random_network(sizes, samples, seed=5)
        A = np.tanh(X @ W1.T + b1)
        powers = np.exp(A @ W2.T + b2)
        delta2 = powers / powers.sum(axis=1, keepdims=True) - np.eye(len(b2))[labels]
        dW1, db1, dW2, db2 = from_scratch(gradients, *case)
        assert_close(dW2, delta2.T @ A)
        assert_close(db2, delta2.sum(axis=0))


def visible_hidden_gradients() -> None:
    dW1, db1, dW2, db2 = from_scratch(gradients, *small_network())
    assert_close(dW1, [[0.874224, 0.524339, -0.49262], [-0.509822, -0.492263, 0.405953]])
    assert_close(db1, [0.810786, -0.337201])


def hidden_hidden_gradients() -> None:
    for sizes, samples in [([4, 4, 4], 4), ([64, 5, 10], 1), ([2, 6, 3], 9)]:
        (W1, b1, W2, b2), X, labels = case = random_network(sizes, samples, seed=6)
        A = np.tanh(X @ W1.T + b1)
        powers = np.exp(A @ W2.T + b2)
        delta1 = (powers / powers.sum(axis=1, keepdims=True) - np.eye(len(b2))[labels]) @ W2 * (1 - A**2)
        dW1, db1, dW2, db2 = from_scratch(gradients, *case)
        assert_close(dW1, delta1.T @ X)
        assert_close(db1, delta1.sum(axis=0))


def visible_steps() -> None:
    recorded_epoch(samples=6, eta=0.1, batch_size=2, seed=0)


def hidden_steps() -> None:
    recorded_epoch(samples=20, eta=0.37, batch_size=5, seed=7)
    recorded_epoch(samples=3, eta=0.02, batch_size=1, seed=8)


def visible_batches() -> None:
    first, second = (recorded_epoch(samples=14, eta=0.1, batch_size=4, seed=seed) for seed in (0, 1))
    assert first != second, _("Shuffle the samples with rng.")


def hidden_batches() -> None:
    first, second = (recorded_epoch(samples=33, eta=0.2, batch_size=8, seed=seed) for seed in (9, 10))
    assert sorted(map(sorted, first)) != sorted(map(sorted, second)), _("Shuffle the samples with rng.")


def visible_accuracy() -> None:
    parameters, X = [np.eye(2), np.zeros(2), np.eye(2), np.zeros(2)], np.array([[1.0, 0], [0, 1], [2, 1], [1, 2]])
    assert_close(from_scratch(accuracy, parameters, X, np.array([0, 1, 0, 0])), 0.75)


def hidden_accuracy() -> None:
    for sizes, samples in [([4, 4, 4], 97), ([64, 5, 10], 211)]:
        (W1, b1, W2, b2), X, labels = case = random_network(sizes, samples, seed=11)
        share = np.mean(np.argmax(np.tanh(X @ W1.T + b1) @ W2.T + b2, axis=1) == labels)
        assert_close(from_scratch(accuracy, *case), share)


def visible_learns() -> None:
    assert trained_accuracy(*split_digits(0)) >= 0.8, _("The accuracy is too low.")


def hidden_learns() -> None:
    X, labels, X_test, labels_test = split_digits(12)
    renamed = np.array([3, 7, 0, 9, 1, 8, 2, 4, 6, 5])
    assert trained_accuracy(X, renamed[labels], X_test, renamed[labels_test]) >= 0.77, _("The accuracy is too low.")


def visible_reads_well() -> None:
    assert trained_accuracy(*split_digits(0)) >= 0.95, _("The accuracy is too low.")


def hidden_reads_well() -> None:
    X, labels, X_test, labels_test = split_digits(12)
    renamed = np.array([6, 4, 8, 1, 9, 0, 5, 2, 7, 3])
    assert trained_accuracy(X, renamed[labels], X_test, renamed[labels_test]) >= 0.92, _("The accuracy is too low.")
