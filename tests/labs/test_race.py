import numpy as np
import pytest
from advice_follower import follow, some_settings
from lab_driver import each_end, play

import bp_helpers as bp
from bp_course import contest, labs, methods
from bp_course.labs.diagnosis import Lower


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
    assert lab.advice.kind == "saturated" and isinstance(lab.advice.steps[0], Lower)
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
    lab = labs.Race({"wild": Wild()})
    assert lab.advice.kind == "not_finite" and "wild stopped at epoch 1: its step was NaN" in lab.status
    assert "Eaton–Olivier needs classes" in labs.Race(["Eaton–Olivier", "Rprop"], problem="traffic").status
    assert labs.Race({"sure": methods.ChanFallside(1e30, 1)}, problem="traffic").advice.kind == "stalled"


def test_a_rule_of_your_own_is_not_told_to_move_a_slider_that_it_does_not_have():
    lab = labs.Race({"plain": methods.Momentum(1e-6, 0)}, problem="XOR")
    play(lab, 500)
    assert (lab.advice.kind, lab.advice.steps) == ("stalled", ())


def test_the_advised_rate_solves_the_start_on_show():
    followed = 0
    for settings in some_settings(
        10,
        rules=[["plain"], ["momentum"], ["flat-spot fix"]],
        problem=["XOR", "encoder", "traffic"],
        learning_rate=[0.01, 0.3, 20],
        start=[0, 11],
    ):
        lab = labs.Race(**settings)
        play(lab, 500)
        if lab.advice.steps:
            follow(lab)
            play(lab, 500)
            followed += 1
            assert lab.results[settings["rules"][0]].runs[settings["start"]].outcome == "goal", settings
    assert followed >= 5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "shown"), [("我的规则", "我的规则"), ("내 규칙", "□ □□"), ("符号 $a^{", "符号 $a^{")])
def test_a_name_in_any_script_is_shown_with_no_warning(name, shown, no_system_fonts, caplog):
    lab = labs.Race({name: Sign()}, problem="XOR")  # Matplotlib warns of each character that it cannot draw
    assert lab.figure.legends[0].get_texts()[0].get_text() == shown
    assert name in lab.status
    assert not caplog.records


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


def test_it_says_when_it_is_over():
    lab = labs.Race(["plain"], "XOR", learning_rate=0.01)
    assert "over" not in lab.status
    play(lab, 500)
    lab.press("Play")
    assert lab.epoch == 2000 and "The race is over" in lab.status
