"""Which backend ran never changes a result, and training needs no numba."""

import os
import shutil
import subprocess
import sys
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from strategies import SMOOTH, classifiers, flat, problems

import bp_course
import bp_helpers as bp
from bp_course import Trainer, datasets, methods, sweep, train, train_many
from bp_course.training import Objective, flatten
from bp_course.training.backends import choice

X, T = datasets.xor()
RULES = [getattr(methods, name) for name in methods.__all__ if name not in ("Method", "State")]


@contextmanager
def numpy_alone():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choice, "_compiled_module", lambda: None)
        yield


def options_for(rule):
    return {"batch_size": 1} if rule is methods.PerPatternRate else {}


@given(st.one_of(problems(), classifiers()), st.integers(1, 4), st.sampled_from([1, 2**19]))
def test_the_stacked_matrix_form_is_bp_helpers_on_each_run_in_blocks_or_whole(problem, runs, block):
    net, X, T, *loss = problem
    nets = [bp.Network.random(net.sizes, net.activations, seed) for seed in range(runs)]
    X, T = np.repeat(X, 30, axis=0), np.repeat(T, 30, axis=0)
    with numpy_alone(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(choice, "NUMBERS_IN_A_BLOCK", block)
        (errors, _), gradients = Objective(net, X, T, *loss).evaluate(np.array([flat(net) for net in nets]))
    assert_allclose(errors, [bp.error(net, X, T, *loss) for net in nets], rtol=1e-11)
    assert_allclose(gradients, [flatten(*bp.gradients(net, X, T, *loss)) for net in nets], rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_gives_the_same_run_on_either_backend(rule):
    nets = [bp.Network.random([2, 3, 1], ["tanh", "sigmoid"], seed) for seed in range(3)]
    assert Objective(nets[0], X, T).backends.compiled
    compiled = train_many(nets, X, T, rule(), 6, **options_for(rule))
    with numpy_alone():
        by_matrices = train_many(nets, X, T, rule(), 6, **options_for(rule))
    for one, other in zip(compiled, by_matrices, strict=True):
        assert (one.stop_reason, one.trials) == (other.stop_reason, other.trials)
        assert_allclose(flat(one.network), flat(other.network), atol=1e-8)


@given(problems(SMOOTH), st.sampled_from([1, 3, None]), st.sampled_from(["all", "running"]))
@settings(max_examples=20)
def test_every_kind_of_batch_gives_the_same_run_on_either_backend(problem, batch_size, monitor):
    def run():
        return train(*problem, methods.Momentum(1e-4, 0.8), 4, batch_size=batch_size, shuffle=True, monitor=monitor)

    compiled = run()
    with numpy_alone():
        assert_allclose(run().errors, compiled.errors, rtol=1e-10)


@given(classifiers(), st.sampled_from(["all", "running"]), st.integers(1, 3))
@pytest.mark.parametrize(
    "rule", [methods.Momentum(), methods.Momentum(0.01, 0.5), methods.Adam(), methods.Adam(0.02, 0.5)]
)
@settings(max_examples=10)
def test_fused_steps_are_the_rules_own(rule, problem, monitor, runs):
    net, X, labels, _ = problem
    nets = [bp.Network.random(net.sizes, net.activations, seed) for seed in range(runs)]

    def trainer():
        options = {"loss": "cross_entropy", "batch_size": 2, "shuffle": True, "monitor": monitor}
        return Trainer(nets, np.repeat(X, 17, axis=0), np.repeat(labels, 17), rule, **options).advance(2)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(rule), "step", None)
        fused = trainer()
    with numpy_alone():
        plain = trainer()
    for name in ("weights", "errors", "last_step"):
        assert_allclose(getattr(fused, name), getattr(plain, name), rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("output", ["softmax", "sigmoid"])
@pytest.mark.parametrize("rule", RULES)
def test_every_rule_lowers_cross_entropy_or_refuses_it(rule, output):
    net, labels = bp.Network.random([2, 4, 2], ["tanh", output]), [0, 1, 1, 0]
    options = {"loss": "cross_entropy", "validation": (X, labels), **options_for(rule)}
    if rule().needs_least_squares:
        with pytest.raises(ValueError, match="not a sum of squares"):
            train(net, X, labels, rule(), **options)
        return
    method = rule(0.2) if rule in (methods.DarkenMoody, methods.PerPatternRate) else rule()
    run = train(net, X, labels, method, 150, **options)
    assert run.errors.min() < 0.9 * run.start_error
    assert_allclose([run.errors[-1], run.validation_errors[-1]], bp.error(run.network, X, labels, "cross_entropy"))


def test_a_sweep_takes_labels_and_cross_entropy():
    net = bp.Network.random([2, 4, 2], ["tanh", "softmax"])
    errors = sweep(net, X, [0, 1, 1, 0], [0.05, 0.2], [0, 0.5], 40).errors
    assert errors[1, 0] == pytest.approx(train(net, X, [0, 1, 1, 0], methods.Momentum(0.2, 0), 40).errors[-1])


@pytest.mark.parametrize("part", ["function", "slope", "slope's formula", "loss"])
def test_what_a_learner_replaces_is_what_trains(part, monkeypatch):
    net, sigmoid = bp.Network.random([2, 3, 1], ["sigmoid", "sigmoid"]), bp.ACTIVATIONS["sigmoid"]
    before = flat(train(net, X, T, methods.Momentum(0.5, 0), 1).network)
    if part == "function":
        monkeypatch.setitem(bp.ACTIVATIONS, "sigmoid", sigmoid._replace(function=lambda z: bp.sigmoid(2 * z)))
    elif part == "slope":
        monkeypatch.setitem(bp.ACTIVATIONS, "sigmoid", sigmoid._replace(slope=lambda z, a: a))
    elif part == "loss":
        monkeypatch.setitem(bp.LOSSES, "squared", bp.LOSSES["squared"]._replace(delta=lambda f, z, y, t: y - t))
    else:
        monkeypatch.setattr(bp, "sigmoid_slope_from_output", lambda a: a)
    after = flat(train(net, X, T, methods.Momentum(0.5, 0), 1).network)
    assert_allclose(after, flat(net) - 0.5 * flatten(*bp.gradients(net, X, T)))
    assert not np.allclose(after, before)


@pytest.mark.parametrize("rule", [methods.Momentum(0.001), methods.Adam(0.01)])
@pytest.mark.parametrize("output", ["softmax", "sigmoid"])
def test_float32_data_train_in_float32(rule, output):
    X, labels = datasets.digits()
    net = bp.Network.random([64, 16, 10], ["tanh", output])
    single, double = (train(net, X.astype(kind), labels, rule, 2, batch_size=50) for kind in (np.float32, float))
    assert (single.network.weights[0].dtype, double.network.weights[0].dtype) == (np.float32, np.float64)
    assert_allclose(single.errors, double.errors, rtol=1e-3)


@pytest.mark.parametrize(("sizes", "output"), [([400, 64, 10], "softmax"), ([400, 2, 10], "sigmoid")])
@pytest.mark.parametrize("batch_size", [None, 50])
def test_large_data_are_not_copied(sizes, output, batch_size):
    X, labels = np.random.default_rng(0).random((12_000, 400), np.float32), np.arange(12_000) % 10
    net = bp.Network.random(sizes, ["relu", output])
    train(net, X[:500], labels[:500], methods.Momentum(1e-5), 1, batch_size=batch_size)
    tracemalloc.start()
    train(net, X, labels, methods.Momentum(1e-5), 1, batch_size=batch_size, shuffle=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.5 * X.nbytes


SCRIPT = """
import bp_helpers as bp, bp_course as course
from bp_course.training import Objective
net = bp.Network([[[0]]], [[0]], ["linear"])
run = course.train(net, [1], [1], course.methods.Momentum(0.5), 1)
print(run.errors, type(Objective(net, 1, 1).backends.compiled).__name__)
"""
EVERY_LAB = "from bp_course import labs; [getattr(labs, name) for name in labs.__all__]"


def printed(script, folder=None, **environment):
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=folder, env=os.environ | environment, encoding="utf-8").strip()


def test_everything_works_with_no_accelerator():
    absent = "import sys; sys.modules['numba'] = sys.modules['py_mini_racer'] = None"
    assert printed(f"{absent}\n{SCRIPT}{EVERY_LAB}") == "[0.] NoneType"


def test_with_numba_switched_off_the_traced_loop_trains():
    assert printed(SCRIPT, NUMBA_DISABLE_JIT="1") == "[0.] TracedBackend"


@pytest.mark.slow
def test_a_cache_that_is_damaged_or_cannot_be_written_only_costs_time(tmp_path):
    printed(SCRIPT)
    shutil.copytree(Path(bp_course.__file__).parent, tmp_path / "bp_course")
    cache = tmp_path / "bp_course" / "training" / "backends" / "compiled" / "__pycache__"
    assert [index.write_bytes(b"") for index in cache.glob("*.nbi")]
    assert printed(SCRIPT, tmp_path) == "[0.] CompiledBackend"
    assert any(index.stat().st_size for index in cache.glob("*.nbi"))

    shutil.rmtree(cache)
    cache.touch()  # a file in the place of a folder stops even root from writing
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(cache))
    assert printed(SCRIPT, tmp_path, **nowhere) == "[0.] CompiledBackend"
