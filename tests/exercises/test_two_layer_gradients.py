"""Answers written as students write them, and not by editing the solution."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab_driver import play

import bp_helpers as bp
from bp_course import datasets, labs, methods, train
from bp_course.exercises import check


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def sigmoid_prime(z):
    return sigmoid(z) * (1 - sigmoid(z))


def in_columns(slip=None):
    """Samples in columns, as in a MATLAB script, with one of the usual slips."""

    def gradients(W1, b1, W2, b2, X, T):
        P, targets, m = X.T, T.T, len(X)
        keep = 0 if slip == "no bias" else 1
        z1 = np.dot(W1, P) + keep * b1[:, None]
        h = sigmoid(z1)
        z2 = np.dot(W2, h) + keep * b2[:, None]
        out = sigmoid(z2)
        err = targets - out if slip in ("sign", "sign and mean") else out - targets
        err = err * {"mean": 1 / m, "sign and mean": 1 / m, "mse": 2 / err.size, "two": 2}.get(slip, 1)
        slopes = {"twice": (sigmoid_prime(h), sigmoid_prime(out)), "z": (z1 * (1 - z1), z2 * (1 - z2))}
        slope1, slope2 = slopes.get(slip, (sigmoid_prime(z1), sigmoid_prime(z2)))
        d2 = err if slip == "no output slope" else err * slope2
        gW2 = np.dot(d2, h.T)
        if slip == "early":
            W2 = W2 - 0.035 * gW2 / m
        d1 = np.dot(W2 if slip == "transpose" else W2.T, err if slip == "raw" else d2)
        d1 = d1 if slip == "no hidden slope" else d1 * slope1
        axis = None if slip == "all axes" else 1
        gb1, gb2 = (d.T if slip == "unsummed" else np.sum(d, axis=axis, keepdims=True) for d in (d1, d2))
        return np.dot(d1, P.T), gb1, gW2, gb2

    return gradients


def in_loops(slip=None):
    """Lists and loops, with no NumPy."""

    def layer(W, b, below):
        return [1 / (1 + math.exp(-b[j] - sum(w * v for w, v in zip(W[j], below, strict=True)))) for j in range(len(b))]

    def gradients(W1, b1, W2, b2, X, T):
        gW1, gW2 = ([[0.0] * len(row) for row in W] for W in (W1, W2))
        gb1, gb2 = [0.0] * len(b1), [0.0] * len(b2)
        for x, t in zip(X, T, strict=True):
            h = layer(W1, b1, x)
            o = layer(W2, b2, h)
            do = [(o[k] - t[k]) * o[k] * (1 - o[k]) for k in range(len(o))]
            dh = [
                h[j] * (1 - h[j]) * sum(do[k] * (W2[j][k] if slip == "index" else W2[k][j]) for k in range(len(o)))
                for j in range(len(h))
            ]
            for gW, gb, deltas, below in [(gW1, gb1, dh, x), (gW2, gb2, do, h)]:
                for j, delta in enumerate(deltas):
                    gb[j] += 0 if slip == "bias forgotten" else delta
                    for i, value in enumerate(below):
                        gW[j][i] = delta * value + (0 if slip == "overwritten" else gW[j][i])
        return [gW1, gb1, gW2, gb2]

    return gradients


def bias_as_a_weight(W1, b1, W2, b2, X, T):
    ones = np.ones((len(X), 1))
    X = np.hstack([X, ones])
    H = np.hstack([sigmoid(X @ np.c_[W1, b1].T), ones])
    Y = sigmoid(H @ np.c_[W2, b2].T)
    D2 = -(T - Y) * (Y - Y**2)
    G2, G1 = D2.T @ H, ((D2 @ W2) * (H - H**2)[..., :-1]).T @ X
    return G1[:, :-1], G1[None, :, -1], G2[:, :-1], G2[None, :, -1]


def by_nudging(W1, b1, W2, b2, X, T):
    ...  # a blank that was never deleted does no harm
    (dW1, dW2), (db1, db2) = bp.numerical_gradients(bp.Network([W1, W2], [b1, b2], ["sigmoid"] * 2), X, T)
    return dW1, db1, dW2, db2


def flat_targets(W1, b1, W2, b2, X, T):
    hidden = sigmoid(X.dot(W1.T) + b1)
    output = sigmoid(hidden.dot(W2.T) + b2)
    d_output = (output - T.flatten()) * output * (1 - output)
    d_hidden = d_output.dot(W2) * hidden * (1 - hidden)
    return d_hidden.T.dot(X), d_hidden.sum(0), d_output.T.dot(hidden), d_output.sum(0)


def reuses_the_targets(W1, b1, W2, b2, X, T):
    found = in_columns()(W1, b1, W2, b2, X, T)
    T -= 1
    return found


def forgets_to_return(W1, b1, W2, b2, X, T):
    in_columns()(W1, b1, W2, b2, X, T)


def half_done(W1, b1, W2, b2, X, T):
    A = sigmoid(X @ W1.T + b1)
    Y = ...
    return A, Y


def stub(W1, b1, W2, b2, X, T): ...


def nbgrader_stub(W1, b1, W2, b2, X, T):
    raise NotImplementedError


def altered(place, change):
    def gradients(*arguments):
        found = list(in_columns()(*arguments))
        found[place] = change(found[place])
        return found

    return gradients


RIGHT = [in_columns(), in_loops(), bias_as_a_weight, by_nudging]


@pytest.mark.parametrize("function", RIGHT)
def test_right_answers_pass_and_train_xor_in_the_cockpit(function):
    cockpit = labs.Cockpit(seed=13, learning_rate=2, gradients=check("two_layer_gradients", function).function)
    play(cockpit, 60)
    assert np.abs(cockpit.network.predict(cockpit.X) - cockpit.T).max() < 0.4
    assert check("my_xor", {"gradients": function, **cockpit.settings}).passed


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (in_columns("twice"), "0.1050, not 0.2071"),
        (in_columns("z"), "a sigmoid's slope never is"),
        (in_columns("no output slope"), "right for cross-entropy"),
        (in_columns("no hidden slope"), "hidden layer's slope"),
        (in_columns("raw"), "raw error"),
        (in_columns("early"), "compute every δ first"),
        (in_columns("transpose"), "wrong index"),
        (in_loops("index"), "wrong index"),
        (in_columns("sign"), "t − y goes with `+=`"),
        (in_columns("mean"), "factor of 1/samples"),
        (in_columns("mse"), "mean squared error"),
        (in_columns("two"), "factor of 2"),
        (in_columns("no bias"), "bias is ignored"),
        (in_loops("bias forgotten"), "left at zero"),
        (in_columns("all axes"), "summed over all axes"),
        (in_columns("unsummed"), "not summed"),
        (in_loops("overwritten"), "Only one sample"),
        (flat_targets, "n × n"),
        (flat_targets, "d_hidden = d_output.dot(W2)"),
        (flat_targets, "`d_output` has shape (7, 7), `W2` has shape (1, 3)"),
        (reuses_the_targets, "changed its argument `T`"),
        (reuses_the_targets, "T -= 1"),
        (forgets_to_return, "`return dW1, db1, dW2, db2`.\n\n    its last line:  in_columns()"),
        (half_done, "blank to fill in:\n\n    Y = ..."),
        (stub, "not attempted"),
        (nbgrader_stub, "not attempted"),
        (lambda X, T: 0, "must take these arguments"),
        (lambda *arguments: in_columns()(*arguments)[:2], "needs 4 values"),
        (altered(1, lambda db1: None), "`db1` should hold numbers"),
    ],
)
def test_each_slip_is_named(function, words):
    verdict = check("two_layer_gradients", function)
    assert not verdict.passed
    assert words in verdict.message


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (altered(0, np.negative), "`dW1` (the hidden layer's weight gradient) has the right size but the wrong sign"),
        (altered(3, lambda db2: 3 * db2), "`db2` (the output layer's bias gradient) is 3 times the right value"),
        (altered(2, lambda dW2: dW2[:, 1:]), "has shape (1, 2) where shape (1, 3) is needed"),
        (altered(1, lambda db1: db1 / 0), "is not finite"),
        (altered(0, np.tanh), "not the right values"),
        (altered(0, lambda dW1: dW1 * len(dW1)), "changes from test to test: 3, 4, 2, 4, 5, 1"),
    ],
)
def test_an_unknown_mistake_is_described_and_not_guessed_at(function, words):
    message = check("two_layer_gradients", function).message
    assert words in message
    assert "\n" not in message  # a diagnosis would be a second paragraph


FACTORS = {
    "factor of 2": lambda T: 2,
    "sign is flipped": lambda T: -1,
    "taking a mean": lambda T: 1 / len(T),
    "mean squared error": lambda T: 2 / T.size,
    "That is a step": lambda T: -0.5,
    "−η times the gradient": lambda T: -0.035,
    "extra factor of 0.03": lambda T: 0.03,
}


@pytest.mark.parametrize("factor", FACTORS)
@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ("twice", "applied twice"),
        ("z", "z(1 − z)"),
        ("no output slope", "cross-entropy"),
        ("no hidden slope", "hidden layer's slope"),
        ("raw", "raw error"),
        ("early", "every δ first"),
        ("transpose", "wrong index"),
        ("no bias", "bias is ignored"),
        ("unsummed", "not summed"),
    ],
)
def test_a_slip_is_named_under_any_factor(slip, words, factor):
    def gradients(*arguments):
        return [FACTORS[factor](arguments[-1]) * part for part in in_columns(slip)(*arguments)]

    message = check("two_layer_gradients", gradients).message
    assert words in message and factor in message


def test_two_factors_are_both_named():
    message = check("two_layer_gradients", in_columns("sign and mean")).message
    assert "sign is flipped" in message and "taking a mean" in message


@pytest.mark.parametrize("factor", [-0.5, -0.1, -0.2, -3])
def test_a_step_is_not_blamed_on_the_sign_or_the_half(factor):
    message = check("two_layer_gradients", lambda *given: [factor * part for part in in_columns()(*given)]).message
    assert "That is a step" in message and message.count("\n\n") == 1


SLIPS = {  # each is the words that name it, and a change to the source below
    "no b1": ("bias is ignored", "+ b1[:, None]", ""),
    "no b2": ("bias is ignored", "+ b2[:, None]", ""),
    "thresholds": ("subtracted", "+ b", "- b"),
    "no sigmoid": ("sigmoid is missing", "h = sigmoid", "h = "),
    "sign": ("sign is flipped", "(out - T.T)", "(T.T - out)"),
    "brackets": ("brackets", "(out - T.T)", "out - T.T"),
    "twice": ("applied twice", "out * (1 - out)", "sigmoid_prime(out)"),
    "one factor": ("two factors", "out * (1 - out)", "out"),
    "z": ("never is", "out * (1 - out)", "z2 * (1 - z2)"),
    "no slope": ("right for cross-entropy", "* out * (1 - out)", ""),
    "own output": ("that weight's input", "d2 @ h.T", "d2 @ out.T"),
    "raw": ("raw error", "@ d2 *", "@ (out - T.T) *"),
    "index": ("wrong index", "W2.T @", "W2 @"),
    "hidden twice": ("applied twice", "h * (1 - h)", "sigmoid_prime(h)"),
    "hidden brackets": ("brackets", "(1 - h)", "1 - h"),
    "no hidden slope": ("hidden layer's slope", "* h * (1 - h)", ""),
    "transposed": ("A transpose", "d1 @ X,", "X.T @ d1.T,"),
    "all axes": ("all axes", "sum(1)", "sum()"),
}
SOURCE = """
def gradients(W1, b1, W2, b2, X, T):
    h = sigmoid(W1 @ X.T + b1[:, None])
    z2 = W2 @ h + b2[:, None]
    out = sigmoid(z2)
    d2 = (out - T.T) * out * (1 - out)
    d1 = W2.T @ d2 * h * (1 - h)
    return d1 @ X, d1.sum(1), d2 @ h.T, d2.sum(1)
"""


def test_of_any_two_slips_one_is_named_and_no_third():
    tried = 0
    for first, second in combinations(SLIPS.values(), 2):
        source, names = SOURCE.replace(*first[1:]), {"sigmoid": sigmoid, "sigmoid_prime": sigmoid_prime}
        if second[1] in source:
            exec(source.replace(*second[1:]), names)
            message = check("two_layer_gradients", names["gradients"]).message
            named = {words for words, _old, _new in SLIPS.values() if words in message}
            assert named and named <= {first[0], second[0]}, (first, second, message)
            tried += 1
    assert tried > 130


def test_the_first_of_two_mistakes_is_named():
    def both(*arguments):
        dW1, _, dW2, db2 = in_columns("no hidden slope")(*arguments)
        return dW1, 0, dW2, db2

    assert "hidden layer's slope" in check("two_layer_gradients", both).message


@given(st.integers(0, 3), st.integers(0, 100), st.floats(1e-4, 10))
def test_one_wrong_entry_never_passes(place, entry, share):
    def spoil(gradient):
        gradient.flat[entry % gradient.size] *= 1 + share
        return gradient

    verdict = check("two_layer_gradients", altered(place, spoil))
    assert not verdict.passed
    assert f"`{['dW1', 'db1', 'dW2', 'db2'][place]}` (the" in verdict.message


def xor_verdict(gradients=None, hidden=2, seed=11, learning_rate=0.2):
    settings = {"hidden": hidden, "seed": seed, "learning_rate": learning_rate}
    return check("my_xor", {"gradients": gradients or in_columns(), **settings})


def test_an_unlucky_start_is_told_apart_from_wrong_code():
    assert "The start was unlucky" in xor_verdict().message
    wrong = xor_verdict(in_columns("raw")).message
    assert "raw error" in wrong and "unlucky" not in wrong


def test_a_network_from_the_built_in_gradients_does_not_pass():
    start = bp.Network.random([2, 3, 1], ["sigmoid"] * 2, seed=11)
    run = train(start, *datasets.xor(), methods.Momentum(0.2, 0.9), 2000, tolerance=0.4)
    verdict = check("my_xor", {"gradients": in_columns(), "network": run.network})
    assert run.outcome == "goal" and not verdict.passed and "cockpit.settings" in verdict.message


def test_xor_is_trained_by_the_learners_function_from_the_cockpits_start():
    seen = []

    def watched(*arguments):
        if np.array_equal(arguments[0].shape, (3, 2)) and np.array_equal(arguments[-2], datasets.xor()[0]):
            seen.append(arguments[0])
        return in_columns()(*arguments)

    verdict, cockpit = xor_verdict(watched, hidden=3), labs.Cockpit(seed=11, hidden=3)
    assert verdict.passed and f"epoch {len(seen)}." in verdict.message
    assert np.array_equal(seen[0], cockpit.network.weights[0])
    play(cockpit, 5)
    assert np.allclose(seen[cockpit.epoch], cockpit.network.weights[0])


@pytest.mark.parametrize("settings", [{"hidden": 0}, {"seed": 1.5}, {"learning_rate": -1}, {"learning_rate": "0.2"}])
def test_settings_that_the_cockpit_cannot_have_are_refused_by_name(settings):
    assert f"{next(iter(settings))} must be" in xor_verdict(**settings).message
