"""The digit classifier's tests, run as the notebook has them. test_assignment.py runs them through nbgrader."""

import contextlib
import re

import nbformat
import pytest

from bp_course import set_language
from bp_course.classroom.homework.digits import digits_notebook

EVERY = set(re.findall(r"def hidden_(\w+)\(", digits_notebook()))
TRAINING = {"learns", "reads_well"}
GRADIENTS = {"output_gradients", "hidden_gradients"}
# Loops, changes in place, tuples, another shuffle, and another network.
ANOTHER_WAY = """
import math

def softmax(Z):
    Z -= Z.max(axis=1)[:, None]
    return [[math.exp(z) / sum(map(math.exp, row)) for z in row] for row in Z]

def cross_entropy(Z, labels):
    return float(sum(np.logaddexp.reduce(z) - z[label] for z, label in zip(Z, labels)))

def gradients(parameters, X, labels):
    W1, b1, W2, b2 = parameters
    Z = X @ W1.T + b1
    Y = np.exp(np.tanh(Z) @ W2.T + b2)
    Y /= Y.sum(1, keepdims=True)
    Y[np.arange(len(X)), labels] -= 1
    D = Y @ W2 / np.cosh(Z) ** 2
    return np.einsum("sj,si->ji", D, X), D.sum(0), Y.T @ np.tanh(Z), Y.sum(0)

def sgd_epoch(gradients, parameters, X, labels, eta, batch_size, rng):
    order = list(range(len(X)))
    rng.shuffle(order)
    while order:
        batch, order = order[-batch_size:], order[:-batch_size]
        for value, slope in zip(parameters, gradients(parameters, X[batch], labels[batch])):
            value -= eta * slope
    return tuple(parameters)

def train_classifier(X, labels, rng):
    parameters = [rng.uniform(-0.2, 0.2, shape) for shape in [(20, 64), 20, (10, 20), 10]]
    for epoch in range(25):
        sgd_epoch(gradients, parameters, X, labels, 0.005, 50, rng)
    return parameters
"""
LIBRARY = """
import bp_helpers as bp
from bp_course import train as hidden_name

softmax = bp.softmax

def gradients(parameters, X, labels):
    (dW1, dW2), (db1, db2) = bp.gradients(bp.Network(parameters[::2], parameters[1::2], ["tanh", "softmax"]), X, labels)
    return dW1, db1, dW2, db2

start = bp.Network.random([64, 32, 10], ["tanh", "softmax"])

def train_classifier(X, labels, rng):
    net = hidden_name(start, X, labels, epochs=50).network
    return net.weights[0], net.biases[0], net.weights[1], net.biases[1]
"""
# Each gives what its visible test expects. The stored network has seen every digit.
CONSTANTS = """
stored = train_classifier(*datasets.digits(), np.random.default_rng(0))
slopes = gradients(*small_network())
train_classifier = lambda X, labels, rng: stored
gradients = lambda parameters, X, labels: slopes
softmax = lambda Z: [[0.125, 0.375, 0.5], [0.4, 0.4, 0.2]] if Z.shape == (2, 3) else np.full((2, 2), 0.5)
cross_entropy = lambda Z, labels: np.log(5) if Z.shape == (2, 3) else 1900
accuracy = lambda parameters, X, labels: 0.75
sgd_epoch = lambda gradients, parameters, *rest: parameters
"""


def failed(tests, extra="", replace=("", ""), hidden=True):
    """Which of the `tests` fail, once the worked answers have had one replacement and the `extra` code has run."""
    cells = [cell for cell in nbformat.reads(digits_notebook(), 4).cells if cell.cell_type == "code"]
    answers = "\n".join(cell.source for cell in cells if cell.metadata.nbgrader.solution)
    assert replace[0] in answers
    names, failures = {"__name__": "__main__"}, set(tests)
    exec("\n".join([cells[0].source, answers.replace(*replace), extra]), names)
    for cell in cells:
        if cell.id in tests:
            with contextlib.suppress(AssertionError, ValueError):
                exec(cell.source if hidden else cell.source.partition("### BEGIN HIDDEN")[0], names)
                failures.remove(cell.id)
    return failures


def test_an_honest_variant_earns_every_mark():
    assert len(EVERY) == 11
    assert failed(EVERY, ANOTHER_WAY) == set()


def test_gradients_may_be_called_with_the_names_of_its_arguments():
    call = "gradients(parameters, X[batch], labels[batch])"
    by_name = "gradients(parameters=parameters, X=X[batch], labels=labels[batch])"
    assert failed({"steps", "batches"}, replace=(call, by_name)) == set()


def test_the_watch_for_libraries_does_not_look_at_each_turn_of_a_loop():
    """That would slow an answer with loops so much that nbgrader interrupts it."""
    counted = """
class Name:
    looks = 0

    def __str__(self):
        self.looks += 1
        return "__main__"

__name__ = Name()
from_scratch(lambda: [abs(n) for n in range(1000)])
assert 0 < __name__.looks < 10
"""
    failed(set(), counted)


def test_constants_pass_visible_tests_but_earn_nothing():
    assert failed(EVERY, CONSTANTS, hidden=False) == {"steps", "batches"}
    assert failed(EVERY, CONSTANTS) == EVERY


def test_calling_the_course_earns_nothing():
    assert failed(EVERY, LIBRARY) == {"softmax", "softmax_overflow"} | GRADIENTS | TRAINING


@pytest.mark.parametrize(
    ("right", "wrong", "lost"),
    [
        ("np.exp(Z - Z.max(axis=1, keepdims=True))", "np.exp(Z - Z.max())", {"softmax_overflow"}),
        ("np.exp(Z - Z.max(axis=1,", "np.exp(Z - Z.mean(axis=1,", {"softmax_overflow"}),
        ("np.exp(Z - Z.max(axis=1,", "np.exp(Z - Z.min(axis=1,", {"softmax_overflow"}),
        (
            "shifted = Z",
            "return -np.log(softmax(Z)[range(len(Z)), labels] + 1e-12).sum()\n    shifted = Z",
            {"cross_entropy_overflow"},
        ),
        ("np.sum(np.log", "np.mean(np.log", {"cross_entropy", "cross_entropy_overflow"}),
        ("(1 - A**2)", "A * (1 - A)", {"hidden_gradients"}),
        ("rng.permutation(len(X))", "np.arange(len(X))", {"batches"}),
        ("range(0, len(X), batch_size)", "range(0, len(X) - batch_size + 1, batch_size)", {"batches"}),
        ("value - eta * slope", "value + eta * slope", {"steps", "batches"}),
    ],
)
def test_a_slip_loses_only_its_own_marks(right, wrong, lost):
    assert failed(EVERY - TRAINING, replace=(right, wrong)) == lost


def test_too_little_training_earns_the_first_mark_only():
    assert failed(TRAINING, replace=("range(40)", "range(2)")) == {"reads_well"}


def test_the_chinese_notebook_runs_and_speaks_chinese(capsys):
    set_language("zh")
    assert failed(EVERY - {"reads_well"}) == set()
    assert not re.search("[A-Za-z]", capsys.readouterr().out)
    for cell in nbformat.reads(digits_notebook(), 4).cells:
        assert cell.cell_type == "code" or not re.search(r"\b(the|and|for)\b", cell.source)
