"""`check_gradients` on learners' networks, and on code that it must refuse or leave unharmed."""

import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bp_helpers as bp
from bp_course import check_gradients
from bp_course.language import using_language

BENCHMARK = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "gradient_check.py"))
arguments = BENCHMARK["arguments"]
X, T = np.random.default_rng(0).normal(size=(2, 5, 3))


class Line:
    """A linear layer with momentum, whose step makes new arrays."""

    def __init__(self, kind=float):
        self.rng = np.random.default_rng(1)
        self.W, self.b, self.velocity = self.rng.normal(size=(3, 3)), np.zeros(3, kind), np.ones((3, 3))
        self.history = []

    def loss(self, rows=slice(None)):
        self.residual = X[rows] @ self.W + self.b - T[rows]
        return np.sum(self.residual**2) / 2

    def train(self, rows=slice(None)):
        self.history.append(self.loss(rows) + self.rng.random())
        self.velocity = 0.9 * self.velocity - 0.1 * X[rows].T @ self.residual
        self.W += self.velocity
        self.b = self.b - 0.1 * self.residual.sum(axis=0)


@pytest.mark.parametrize("network", BENCHMARK["CORRECT"])
def test_a_correct_network_passes(network):
    report = check_gradients(**arguments(network))
    assert report.passed and report.wrong == [], report


def test_every_bug_is_found_and_placed_and_two_in_three_are_named():
    found, placed, named, _outright = np.mean([BENCHMARK["score"](bug) for bug in BENCHMARK["BUGS"]], axis=0)
    assert found == placed == 1 and named > 2 / 3


@pytest.mark.parametrize(
    "bug", [bug for bug in BENCHMARK["FRESH"] if bug.network != "digit_reader"], ids=lambda b: b[0]
)
def test_other_kinds_of_layer_pass_and_their_bugs_are_placed(bug):
    assert check_gradients(**arguments(bug.network, file="fresh.py")).passed
    assert BENCHMARK["score"](bug, file="fresh.py")[1]


def test_an_adaptive_step_claims_only_its_signs():
    message = check_gradients(**arguments("adam")).message
    assert "Only signs" in message and "agrees" not in message


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.integers(2, 4), min_size=2, max_size=4), st.sampled_from(["sigmoid", "tanh", "relu"]), st.data())
def test_only_the_spoiled_array_of_any_network_is_wrong(sizes, hidden, data):
    seed, layer = data.draw(st.integers(0, 999)), data.draw(st.integers(0, len(sizes) - 2))
    net = bp.Network.random(sizes, [hidden] * (len(sizes) - 2) + ["linear"], seed=seed)
    inputs, targets = (np.random.default_rng(seed).normal(size=(6, size)) for size in (sizes[0], sizes[-1]))
    gradients = bp.gradients(net, inputs, targets)
    assert check_gradients(lambda: bp.error(net, inputs, targets), net, gradients).passed
    gradients[0][layer][0, 0] += 0.1
    assert check_gradients(lambda: bp.error(net, inputs, targets), net, gradients).wrong == [f"weights[{layer}]"]


@pytest.mark.parametrize("kind", [float, np.float32, int])
@pytest.mark.parametrize("stop_at", [3, 30, 60, None])
def test_the_object_is_left_as_it_was_even_after_an_interrupt(kind, stop_at):
    net, calls = Line(kind), iter(range(10**6))
    before, held = pickle.dumps(vars(net)), dict(vars(net))

    def loss():
        if next(calls) == stop_at:
            raise KeyboardInterrupt
        return net.loss()

    if stop_at:
        with pytest.raises(KeyboardInterrupt):
            check_gradients(loss, net, step=net.train)
    else:
        assert check_gradients(loss, net, step=net.train).passed
    assert pickle.dumps(vars(net)) == before and all(vars(net)[name] is held[name] for name in held)


def test_a_script_with_global_weights_is_checked_and_restored():
    script = {"__name__": "script", "np": np, "X": X, "T": T, "syn": np.eye(3)}
    exec("def step():\n global syn\n syn = syn - X.T @ (X @ syn - T)\nloss = lambda: np.sum((X @ syn - T)**2)", script)
    syn = script["syn"]
    assert check_gradients(script["loss"], script, step=script["step"]).passed
    assert "makes new arrays" in check_gradients(script["loss"], [syn], step=script["step"]).message
    assert script["syn"] is syn and (syn == np.eye(3)).all()


def test_momentum_that_is_kept_as_the_last_weights_is_set_at_rest():
    state = {"W": np.eye(3), "last": np.ones((3, 3))}

    def step():
        W = state["W"]
        state.update(W=W - 0.1 * X.T @ (X @ W - T) + 0.9 * (W - state["last"]), last=W.copy())

    assert check_gradients(lambda: np.sum((X @ state["W"] - T) ** 2), state, step=step).passed


@pytest.mark.parametrize(("kept", "words"), [(0.9, "agrees"), (1, "Set the stored gradients to zero")])
def test_a_global_velocity_is_momentum_unless_it_never_fades(kept, words):
    script = {"__name__": "script", "X": X, "T": T, "W": np.eye(3), "v": np.ones((3, 3))}
    exec(f"def step():\n global v\n v = {kept} * v + X.T @ (X @ W - T)\n W[:] -= v / 9", script)
    report = check_gradients(lambda: np.sum((X @ script["W"] - T) ** 2), [script["W"]], step=script["step"])
    assert words in report.message and report.passed == (kept < 1) and (script["v"] == 1).all()


@pytest.mark.parametrize(
    ("loss", "step", "words"),
    [
        (lambda net: net.loss() * net.rng.random(), Line.train, "The loss is random"),
        (lambda net: np.log(0 * net.loss()), Line.train, "not finite"),
        (lambda net: 1.0, Line.train, "does not depend on"),
        (Line.loss, lambda net: net.train(net.rng.integers(0, 5, 4)), "`step` is random"),
        (Line.loss, lambda net: [net.train([row]) for row in range(5)], "several times"),
        (Line.loss, lambda net: [net.train() for _epoch in range(10**9)], "several times"),
        (Line.loss, lambda net: [net.train() for _epoch in range(2)], "several times"),
        (Line.loss, Line.loss, "changed no weight"),
    ],
)
def test_code_that_cannot_be_checked_is_not_called_right_or_wrong(loss, step, words):
    net, tracer = Line(), sys.gettrace()
    report = check_gradients(lambda: loss(net), net, step=lambda: step(net))
    assert words in report.message and not report.passed and report.wrong == [] and sys.gettrace() is tracer


def test_gradients_are_paired_by_name_in_any_order():
    net = Line()
    net.loss()
    gradients = {"grad_b": net.residual.sum(axis=0), "dW": X.T @ net.residual}
    assert check_gradients(net.loss, {"net": net}, gradients).passed
    assert check_gradients(net.loss, net, {"dW": gradients["dW"]}).wrong == ["b"]
    assert "NaN" in check_gradients(net.loss, net, gradients | {"dW": np.full((3, 3), np.nan)}).message


def test_float32_arrays_may_come_alone_or_in_a_tuple():
    w = np.float32([1, 2])
    assert check_gradients(lambda: np.sum(w**3), w, 3 * w**2).passed
    assert check_gradients(lambda: np.sum(w**3), (w,), (w**2,)).wrong == ["parameters[0]"]


def test_a_gradient_that_is_zero_everywhere_proves_nothing():
    w = np.zeros(2)
    report = check_gradients(lambda: np.sum(w**2), [w], [w])
    assert not report.passed and report.wrong == [] and "too small to measure" in report.message


def test_a_saturated_layer_keeps_its_row():
    weights = {"w1": np.full(3, 50.0), "w2": np.array([0.5, -1, 2])}

    def step():
        weights["w2"] -= 0.1 * np.tanh(weights["w1"])

    report = check_gradients(lambda: weights["w2"] @ np.tanh(weights["w1"]), weights, step=step)
    assert "`w1` is zero, too small to measure" in report.message


def test_a_bad_call_is_explained():
    net = Line()
    with pytest.raises(TypeError, match="lambda"):
        check_gradients(net.loss(), net, step=net.train)
    with pytest.raises(TypeError, match="either"):
        check_gradients(net.loss, net)
    with pytest.raises(ValueError, match="one number"):
        check_gradients(lambda: X @ net.W, net, step=net.train)
    with pytest.raises(ValueError, match="`W`, `b`"):
        check_gradients(net.loss, net, [net.W])


def test_the_report_is_in_chinese_and_a_name_stays_text():
    w = np.ones(2)
    with using_language("zh"):
        report = check_gradients(lambda: np.sum(w**2), {"<b>": w}, [-2 * w])
        assert "符号" in report.message and "<b>" not in report._repr_html_() and "数组" in repr(report)


def test_only_numpy_is_loaded():
    script = "import sys; from bp_course import check_gradients; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "numpy" in loaded and not loaded & {"matplotlib", "pandas", "sympy", "numba", "scipy", "babel"}
