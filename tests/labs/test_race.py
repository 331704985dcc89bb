import numpy as np
import pytest
from lab_driver import each_end, play

import bp_helpers as bp
from bp_course import contest, labs, methods


class Sign(methods.Method):
    def step(self, now):
        return -0.1 * np.sign(now.gradient)


class Wild(methods.Method):
    def step(self, now):
        return np.nan * now.gradient


def test_every_control_at_both_ends():
    lab = labs.Race(["plain"], learning_rate=1)
    for name, value in each_end(lab, frames=3):
        assert lab.network.sizes == contest.PROBLEMS[lab.settings["problem"]].sizes
        if name == "lane_1" and value == "(empty)":
            assert lab.status == "Choose a rule."
            continue
        assert lab.epoch == 3
        assert set(lab.results.scores) == {lab.settings[f"lane_{n}"] for n in range(1, 5)} - {"(empty)"}
        if name in ("learning_rate", "start", "problem"):
            rules = {"plain": contest.plain(lab.settings["learning_rate"])}
            (run,) = contest.run(lab.results.problem, rules, [lab.settings["start"]], 3)["plain"].runs
            np.testing.assert_allclose(lab.network.weights[0], run.network.weights[0])


def test_a_finished_race_is_the_contest_with_the_learners_rule_in_it():
    lab = labs.Race({"$mine": Sign()})
    play(lab, 500)
    assert not lab.playing
    expected = contest.run(contest.ENCODER, {"$mine": Sign(), "plain": contest.plain(0.5)})
    for name, score in expected.scores.items():
        assert list(lab.results[name].epochs) == list(score.epochs)
    assert "plain 50, momentum 0" in lab.status
    assert "momentum: Saturated" in lab.status
    lab.press("Step")
    assert lab.epoch == contest.EPOCHS


def test_the_race_ends_when_every_start_is_solved():
    lab = labs.Race(["plain"], learning_rate=1.5)
    play(lab, 500)
    assert not lab.playing and lab.epoch < contest.EPOCHS
    assert np.abs(lab.network.predict(contest.ENCODER.X) - contest.ENCODER.T).max() <= 0.4


def test_showing_another_start_does_not_restart():
    lab = labs.Race(problem="XOR")
    epoch, error = lab.epoch, bp.error(lab.network, contest.XOR.X, contest.XOR.T)
    lab.move(start=7)
    assert lab.epoch == epoch > 0
    assert bp.error(lab.network, contest.XOR.X, contest.XOR.T) != error


def test_trouble_is_put_in_words():
    assert "wild: Diverged" in labs.Race({"wild": Wild()}).status
    assert "Eaton–Olivier needs classes" in labs.Race(["Eaton–Olivier", "Rprop"], problem="traffic").status
    assert "sure: Stalled" in labs.Race({"sure": methods.ChanFallside(1e30, 1)}, problem="traffic").status


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (Sign(), "one to four"),
        ("Rprop", "one to four"),
        (["plain"] * 5, "one to four"),
        (["Quickprop"], "must be one of"),
        ({"mine": Sign}, "with its brackets"),
    ],
)
def test_bad_rules_are_refused(rules, message):
    with pytest.raises((TypeError, ValueError), match=message):
        labs.Race(rules)
