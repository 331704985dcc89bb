"""Each status line against a reading of the run that shares no code with the labs, over a grid of settings."""

from itertools import pairwise, product

import numpy as np
import pytest
from advice_follower import some_settings
from lab_driver import play

from bp_course import labs

pytestmark = pytest.mark.usefixtures("undrawn")

GOAL = 0.001
X = np.linspace(-2, 2, 8)


def error_and_gradient(surface, w1, w2):
    if surface == "valley":
        return (w1 * w1 + 20 * w2 * w2) / 2, np.array([w1, 20 * w2])
    a = np.tanh(w1 * X)
    residuals = w2 * a - 1.2 * np.tanh(X)
    return residuals @ residuals / 2, np.array([w2 * residuals @ (X * (1 - a * a)), residuals @ a])


def verdicts_that_fit(errors):
    """The words that a reader of the curve's end could use. Near a border, more than one fits."""
    errors = np.asarray(errors)
    if not np.isfinite(errors[-1]) or errors[-1] > 2000 * errors[0]:
        return {"diverged"}
    end = errors[-max(len(errors) // 4, 10) :]
    rise = max(end[n:].max() - end[n] for n in range(0, len(end), 1 + len(end) // 500)) / end.mean()
    first, second = np.array_split(end, 2)
    has_fallen = end[-1] < 0.99 * end[0] or second.mean() < 0.95 * first.mean()
    is_flat = np.ptp(end) < 0.1 * end.mean()
    fits = {
        "diverged": errors[-1] > errors[0] and (end[-1] == errors.max() or errors[-1] > 500 * errors[0]),
        "oscillating": rise > 0.03 and (np.diff(end) < 0).any(),
        "learning": has_fallen,
        "crawling": has_fallen,
        **dict.fromkeys(["stalled", "stuck", "levelled", "saturated"], is_flat),
    }
    return {word for word, does_fit in fits.items() if does_fit}


@pytest.mark.parametrize("surface", ["valley", "network"])
@np.errstate(all="ignore")
def test_the_landscape_names_what_the_path_did(surface):
    lab, seen = labs.Landscape(surface), set()
    rates, momenta = [0.001, 0.004, 0.01, 0.03, 0.07, 0.099, 0.11, 0.12, 0.2, 0.6], [0, 0.5, 0.8, 0.92, 0.99]
    for rate, momentum, start in product(rates, momenta, [(-2.5, 1), (0.5, -0.1), (3, 2)]):
        lab.move(learning_rate=rate, momentum=momentum, w1=start[0], w2=start[1])
        path, errors, kind, where = lab.path, lab.errors, lab.advice.kind, (rate, momentum, start, lab.status)
        seen.add(kind)
        assert (kind == "converged") == (error_and_gradient(surface, *path[-1])[0] < GOAL), where
        if kind == "converging":
            point, step = path[-1], path[-1] - path[-2]
            for _ in range(100):
                step = momentum * step - rate * error_and_gradient(surface, *point)[1]
                point = point + step
            assert error_and_gradient(surface, *point)[0] < GOAL, where
        elif "back and forth" in lab.status:
            assert any(before @ after < 0 for before, after in product(np.diff(path[-25:], axis=0), repeat=2)), where
        elif kind != "converged":
            assert kind in verdicts_that_fit(errors), where
        if kind == "crawling":
            assert all(after < 1.05 * before for before, after in pairwise(errors[-25:])), where
        if kind == "saturated":
            assert np.sort(np.abs(np.tanh(path[-1, 0] * X)))[2] > 0.99, where
        if kind != "diverged":
            assert ("off the map" in lab.status) == (abs(path[-1, 0]) > 3 or abs(path[-1, 1]) > 2), where
    assert seen >= {"converged", "converging", "crawling", "oscillating", "diverged"}


def test_the_rate_map_names_what_the_curve_did_on_xor():
    lab = labs.RateMap("XOR")
    for settings in some_settings(
        25, learning_rate=[0.001, 0.01, 0.05, 0.2, 0.4, 0.7, 1], momentum=[0, 0.5, 0.9, 0.99]
    ):
        lab.move(**settings)
        assert (lab.advice.kind == "converged") == (lab.errors[-1] < GOAL)
        assert lab.advice.kind in {"converged", "converging"} | verdicts_that_fit(lab.errors), settings


def test_the_cockpit_names_what_the_curve_did():
    lab, seen = labs.Cockpit(), set()
    for settings in some_settings(
        40,
        problem=["XOR", "circles", "spirals"],
        hidden=[1, 2, 4, 8],
        activation=["sigmoid", "tanh", "relu"],
        loss=["squared", "cross_entropy"],
        learning_rate=[0.001, 0.02, 0.2, 2, 30],
        momentum=[0, 0.9],
    ):
        lab.move(**settings)
        lab.press("Reset")
        for epochs in (100, 400, 1700):
            lab.refresh(lambda epochs=epochs: (lab._run.train(epochs), lab.step()))
            kind, where = lab.advice.kind, (settings, lab.epoch, lab.status)
            seen.add(kind)
            assert (kind == "solved") == (np.abs(lab.network.predict(lab.X) - lab.T).max() < 0.4), where
            if kind != "solved" and not lab._run.has_diverged:
                assert kind in verdicts_that_fit(lab.errors), where
                assert kind != "learning" or "too small" not in lab.status, where
    assert seen >= {"solved", "learning", "stalled", "oscillating", "saturated"}


def test_the_neuron_names_what_the_curve_did():
    for gate, rate, start in product(["AND", "XOR"], [0.05, 2, 20, 50], [(1, -1, 0.5), (-10, 5, -10)]):
        lab = labs.Neuron(gate, *start, learning_rate=rate)
        play(lab, 500)
        kind = {"no_line": "stalled"}.get(lab.advice.kind, lab.advice.kind)
        assert kind in ({"solved"} if lab.errors[-1] < 0.01 else verdicts_that_fit(lab.errors)), lab.settings
        assert kind == "solved" or "The lab stops here." in lab.status


@pytest.mark.parametrize(
    ("make", "run_of", "count", "grid"),
    [
        (
            lambda: labs.Traffic("repaired"),
            lambda lab: lab.fit.run,
            12,
            {"learning_rate": [0.0001, 0.0005, 0.01, 0.02, 0.05, 0.3], "momentum": [0, 0.5, 0.9]},
        ),
        (
            labs.Activations,
            lambda lab: lab.run,
            40,
            {"learning_rate": [0.0001, 0.002, 0.02, 0.04], "units": [1, 2, 6], "hidden": ["tanh", "sigmoid", "relu"]},
        ),
    ],
    ids=["Traffic", "Activations"],
)
def test_a_lab_that_trains_at_each_move_names_what_the_curve_did(make, run_of, count, grid):
    lab, judged = make(), 0
    lab.helps = lambda settings: True  # the remedies have their own tests
    for settings in some_settings(count, **grid):
        lab.move(**settings)
        if lab.advice.kind in ("oscillating", "crawling", "stalled"):
            judged += 1
            assert lab.advice.kind in verdicts_that_fit(run_of(lab).errors), settings
    assert judged >= 4


def test_the_depth_lab_names_what_the_deltas_do():
    lab, seen = labs.Depth(), set()
    for activation, gain, depth in product(["sigmoid", "tanh", "relu"], [0.1, 1, 2, 4, 30], [3, 10]):
        lab.move(activation=activation, gain=gain, depth=depth)
        growth = lab.sizes.deltas[0] / lab.sizes.deltas[-1]
        seen.add(lab.advice.kind)
        low, high = {"vanishing": (0, 0.1), "level": (1 / 30, 30), "exploding": (10, np.inf)}[lab.advice.kind]
        assert low < growth < high, lab.settings
    assert len(seen) == 3
