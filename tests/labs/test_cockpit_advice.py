"""Doing what the cockpit's status line says is possible, and leads to a network that has learnt."""

from itertools import product

import numpy as np
import pytest
from advice_follower import follow, follow_to_the_end
from lab_driver import play

from bp_course import labs
from bp_course.labs.diagnosis import Choose, Press

pytestmark = pytest.mark.usefixtures("undrawn")


def wait_for_news(lab):
    """Trains, much faster than Play would, until the lab has a verdict or something to do."""
    for epochs in [300, 700, 1200, *[2000] * 4]:
        lab.refresh(lambda epochs=epochs: (lab._run.train(epochs), lab.step()))
        if lab.advice.steps or lab.advice.kind in ("solved", "levelled"):
            return


@pytest.mark.parametrize("problem", ["XOR", "circles", "spirals"])
def test_from_any_rate_momentum_and_size_the_advice_leads_to_a_solution(problem):
    lab = labs.Cockpit(problem)
    enough = lab.settings["hidden"]
    for turn, (rate, momentum) in enumerate(product([0.0001, 0.2, 5, 100], [0, 0.9, 0.99])):
        lab.move(learning_rate=rate, momentum=momentum, hidden=[enough, 1][turn % 2])
        lab.press("New start")
        assert follow_to_the_end(lab, most=5, settle=wait_for_news)[-1].kind == "solved", (rate, momentum)


@pytest.mark.parametrize(
    "arguments",
    [
        {"activation": "linear"},
        {"activation": "relu", "learning_rate": 5},
        {"activation": "tanh", "loss": "cross_entropy", "learning_rate": 100},
        {"hidden": [4, 1, 4], "activation": "relu", "seed": 1},
        {"hidden": [4, 4, 4], "learning_rate": 0.001},
        {"batch_size": 5, "learning_rate": 20},
        {"noise": 0.3, "hidden": 1, "learning_rate": 20},
    ],
)
def test_with_the_further_controls_the_advice_helps_too(arguments):
    lab = labs.Cockpit("circles", **arguments)
    wait_for_news(lab)
    wrong_at_first = (lab.network.predict(lab.X).round() != lab.T).sum()
    follow(lab)
    follow_to_the_end(lab, most=5, settle=wait_for_news)
    wrong = (lab.network.predict(lab.X).round() != lab.T).sum()
    assert wrong < wrong_at_first and wrong <= 20 * arguments.get("noise", 0)


def test_a_whole_cloud_on_the_wrong_side_is_not_blamed_on_noise():
    lab = labs.Cockpit(noise=0.4, batch_size=1)
    follow_to_the_end(lab, most=5, settle=wait_for_news)
    assert (lab.network.predict(lab.X).round() != lab.T).sum() <= 3


def test_the_advice_ends_on_your_own_classes_that_overlap_widely():
    T = np.arange(600) % 2
    X = np.random.default_rng(0).normal(size=(600, 2)) + 0.8 * T[:, None]
    assert follow_to_the_end(labs.Cockpit(X=X, T=T), most=2, settle=wait_for_news)[-1].kind == "levelled"


def test_in_seed_11s_trap_it_advises_what_the_lesson_shows_to_work():
    lab = labs.Cockpit(seed=11)
    for rate in [0.2] * 12 + [2] * 2:
        lab.move(learning_rate=rate)
        play(lab, 20)
        assert lab.advice.steps in [(), (Choose("hidden", 3),)]
    assert lab.advice.kind == "stuck" and "New start" in lab.status
    lab.move(learning_rate=0.2)
    assert follow_to_the_end(lab, most=1, settle=wait_for_news)[-1].kind == "solved"


@pytest.mark.parametrize(
    ("arguments", "kind", "steps"),
    [
        ({}, "stalled", ()),
        ({"momentum": 0}, "stalled", (Choose("learning_rate", 2),)),
        ({"learning_rate": 100}, "saturated", (Choose("learning_rate", 0.2), Press("reset"))),
        ({"hidden": 1, "learning_rate": 0.4}, "saturated", (Choose("hidden", 2),)),
        ({"gradients": lambda *given: [0 * part for part in given[:4]]}, "wrong_gradients", ()),
    ],
)
def test_trouble_is_named(arguments, kind, steps):
    lab = labs.Cockpit(**arguments)
    play(lab, 80 + 80 * ("hidden" in arguments))
    assert (lab.advice.kind, lab.advice.steps) == (kind, steps)


def test_a_small_network_that_is_learning_is_not_called_too_small():
    lab = labs.Cockpit("spirals", [4, 4], activation="tanh", loss="cross_entropy", held_out=0.3)
    while lab.advice.kind != "solved":
        assert lab.epoch < 1000 and "too small" not in lab.status
        if "56 of 56" in lab.status:
            assert lab.advice.kind == "learning"
        play(lab, 3)
    assert "Solved: every training output" in lab.status


def test_lesson_04s_run_is_called_stuck_once_its_curve_is_flat():
    lab = labs.Cockpit(seed=11)
    lab.refresh(lambda: (lab._run.train(711), lab.step()))
    assert (lab.epoch, lab.advice.kind) == (712, "stuck")
