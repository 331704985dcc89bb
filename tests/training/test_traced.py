"""The accelerator for machines with no numba, against the matrix form."""

import multiprocessing
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from strategies import SMOOTH, flat, problems

import bp_helpers as bp
from bp_course import datasets, methods, train, train_many
from bp_course.training import Objective, flatten
from bp_course.training.backends import choice, compiled, traced
from bp_course.training.backends.traced.backend import TracedBackend

X, T = datasets.xor()
NET = bp.Network.random([2, 3, 1], ["sigmoid", "sigmoid"])


@pytest.fixture(scope="module", autouse=True)
def always_traced():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choice, "_compiled_module", lambda: traced)
        patch.setattr(TracedBackend, "nanoseconds", lambda *_: 0)
        patch.setattr(TracedBackend, "call_nanoseconds", 0)
        yield


def siblings(net, count):
    return [bp.Network.random(net.sizes, net.activations, seed, -1, 1) for seed in range(count)]


@given(problems(SMOOTH, widest=9), st.integers(1, 4), st.sampled_from([0.0, 0.1]), st.booleans())
def test_errors_and_gradients_agree_with_the_matrix_form(problem, runs, offset, with_gradient):
    backends = Objective(*problem).backends
    request = np.array([flat(net) for net in siblings(problem[0], runs)]), [0, -1, 0], with_gradient, offset
    (results, gradients), (expected, expected_gradients) = (
        backend.evaluate(*request) for backend in (backends.compiled, backends.matrix)
    )
    assert_allclose(results, expected, rtol=1e-11)
    if with_gradient:
        assert_allclose(gradients, expected_gradients, rtol=1e-10, atol=1e-11)


@given(problems(SMOOTH, widest=6), st.data())
def test_training_agrees_with_numpy_alone_and_with_numba(problem, data):
    net, X, T = problem
    monitor, shuffle = data.draw(st.sampled_from(["all", "running", "last_sample"])), data.draw(st.booleans())
    size = 1 if monitor == "last_sample" else data.draw(st.integers(1, 22))
    rule = methods.Momentum(np.array([[1e-3], [2e-3], [3e-3]]), np.array([[0], [0.5], [0.9]]))

    def runs():
        found = train_many(siblings(net, 3), X, T, rule, 4, batch_size=size, shuffle=shuffle, monitor=monitor)
        return [[*flat(run.network), *run.errors] for run in found]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(methods.Momentum, "step", None)  # so that only the loop can train
        ours = runs()
    for other in (None, compiled):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(choice, "_compiled_module", lambda other=other: other)
            assert_allclose(ours, runs(), rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("name", SMOOTH)
def test_activations_agree_over_the_whole_number_line(name):
    sizes = np.concatenate([np.linspace(0, 700, 9973), np.geomspace(750, 1e150, 300), [np.inf]])
    z = np.concatenate([-sizes, sizes])
    (_, found), _ = Objective(bp.Network([[[0]]], [[0]], [name]), [0], [0]).evaluate(
        np.column_stack([np.zeros_like(z), z])
    )
    assert_allclose(found, np.abs(bp.ACTIVATIONS[name].function(z)), rtol=2e-15, atol=1e-15 * (name == "tanh"))


OWN_ACTIVATIONS = {
    "arithmetic": (lambda z: z * bp.sigmoid(z) / 2, True),
    "a branch": (lambda z: np.where(z > 0, z, z / 10), False),
    "a test of equality": (lambda z: np.where(z == 0, 1, z), False),
    "an unknown function": (np.arctan, False),
    "noise": (lambda z: z + np.random.default_rng().normal(size=z.shape), False),
    "a mean over the samples": (lambda z: z - z.sum(axis=-2, keepdims=True) / z.shape[-2], False),
}


@pytest.mark.parametrize(("function", "is_traced"), OWN_ACTIVATIONS.values(), ids=OWN_ACTIVATIONS)
def test_a_learners_activation_is_traced_only_if_that_changes_nothing(function, is_traced, monkeypatch):
    monkeypatch.setitem(bp.ACTIVATIONS, "mine", bp.Activation(function, lambda z, a: 1 + 0 * z, -np.inf, np.inf))
    net = bp.Network.random([2, 3, 1], ["mine", "sigmoid"])
    assert bool(Objective(net, X, T).backends.compiled) == is_traced
    if is_traced:
        moved = flat(train(net, X, T, methods.Momentum(0.5, 0), 1).network)
        assert_allclose(moved, flat(net) - 0.5 * flatten(*bp.gradients(net, X, T)))


@given(problems(widest=30))
@settings(max_examples=15)
def test_what_it_declines_still_trains(problem):
    run = train(*problem, methods.Momentum(1e-4, 0), 1)
    assert_allclose(flat(run.network), flat(problem[0]) - 1e-4 * flatten(*bp.gradients(*problem)), atol=1e-12)


def last_error():
    return train(NET, X, T, methods.Momentum(0.5), 20).errors[-1]


@pytest.mark.skipif(sys.platform != "linux", reason="forking is usual only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_trains_without_the_engine():
    here = last_error()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(last_error).get(timeout=120) == pytest.approx(here)
