import numpy as np
import pytest
from advice_follower import follow, follow_to_the_end, some_settings
from lab_driver import each_end, hover, play

import bp_helpers as bp
from bp_course import Trainer, labs, methods
from bp_course.labs.diagnosis import Choose, Lower


def finish(lab):
    play(lab, 100)
    assert not lab.playing


def first_over_last(lab):
    return lab.sizes.deltas[0] / lab.sizes.deltas[-1]


def test_every_control_at_both_ends():
    lab = labs.Depth(depth=4, activation="tanh")
    for _ in each_end(lab, frames=2):
        assert lab.network.activations == [lab.settings["activation"]] * lab.settings["depth"] + ["softmax"]
        assert lab.losses[-1] == pytest.approx(bp.error(lab.network, lab.X, lab.labels) / 512)


def test_the_lessons_four_answers(undrawn):
    lab = labs.Depth()
    finish(lab)
    assert lab.losses[-1] == pytest.approx(np.log(10), abs=0.02)
    assert first_over_last(lab) < 1e-4

    lab.move(activation="relu")
    assert lab.advice.steps == ()  # the advice for the sigmoid does not follow the learner to ReLU
    lab.move(gain=2)
    assert 0.5 < first_over_last(lab) < 2
    healthy = lab.sizes.gradients.mean()
    finish(lab)
    assert lab.advice.kind == "solved"
    assert 25 <= len(lab.losses) <= 50

    lab.move(gain=8)
    assert lab.advice.kind == "exploding"
    assert 1000 < lab.sizes.gradients.mean() / healthy < 3000
    finish(lab)
    assert (lab.advice.kind, len(lab.losses), lab.advice.steps) == ("diverged", 1, (Lower("gain", 2),))

    lab.move(activation="tanh")
    assert lab.sizes.activations.max() < 1
    assert 15 < first_over_last(lab) < 25
    finish(lab)
    assert lab.advice.kind == "solved"


@pytest.mark.parametrize(
    "settings",
    some_settings(
        10, depth=[2, 5, 12], activation=["sigmoid", "tanh", "relu"], gain=[0.1, 2, 30], learning_rate=[1e-4, 3e-3, 0.1]
    ),
    ids=lambda settings: "-".join(map(str, settings.values())),
)
def test_one_piece_of_advice_leads_to_the_goal(settings, undrawn):
    lab = labs.Depth(**settings)
    assert follow_to_the_end(lab, most=1, settle=finish)[-1].kind == "solved"
    assert bp.error(lab.network, lab.X, lab.labels) <= 0.1 * 512


def test_the_rest_of_a_plan_stays_on_show_after_its_first_move(undrawn):
    lab = labs.Depth(gain=0.2, learning_rate=0.1)
    finish(lab)
    first, *rest = lab.advice.steps
    assert first == Choose("activation", "tanh")
    lab.move(activation="tanh")
    assert list(lab.advice.steps) == rest != []
    lab.move(depth=3)  # the trial says nothing about another depth
    assert lab.advice.steps == ()
    lab.move(depth=10)
    follow(lab)
    finish(lab)
    assert lab.advice.kind == "solved"


def test_play_repeats_a_finished_run_and_new_start_changes_it():
    lab = labs.Depth(depth=2, activation="tanh", learning_rate=0.01)
    finish(lab)
    losses = lab.losses
    lab.press("Step")
    assert lab.losses == losses
    lab.press("Play")
    assert lab.losses == losses[:1]
    lab.press("New start")
    assert lab.losses != losses[:1]


def test_pointing_reads_a_layer():
    lab = labs.Depth(depth=4)
    plain, delta = lab.status, bp.deltas(lab.network, lab.X[:128], lab.labels[:128])[2]
    hover(lab, (3.2, 1), area=1)
    assert f"δ is {np.sqrt(np.mean(delta**2)):.2g} and" in lab.status
    for elsewhere in [(9, 1), None]:
        hover(lab, elsewhere, area=1)
        assert lab.status == plain


def test_the_step_on_show_is_that_of_one_mini_batch():
    lab = labs.Depth(depth=3, learning_rate=0.05)
    gradients = bp.gradients(lab.network, lab.X[:32], lab.labels[:32])[0][:-1]
    assert lab.steps == pytest.approx([np.sqrt(np.mean((0.05 * gradient) ** 2)) for gradient in gradients])


def test_a_frame_changes_little_of_the_picture():
    lab = labs.Depth(activation="relu", gain=2)
    before = lab.canvas.pixels()
    lab.press("Step")
    assert 0 < np.mean(lab.canvas.pixels() != before) < 0.03


def test_values_beyond_the_axes_are_marked_and_do_not_lie_along_the_edge():
    for activation, gain, marker in [("relu", 30, "^"), ("sigmoid", 0.1, "v")]:
        lab, off_scale = labs.Depth(12, activation, gain), 0
        for axes, sizes in zip(lab.figure.axes, lab.sizes, strict=False):
            is_off = (sizes < 1e-10) | (sizes > 1e4)
            lines = {line.get_marker(): line for line in axes.lines}
            assert lines[marker].get_xdata().tolist() == (1 + np.flatnonzero(is_off)).tolist()
            assert not np.isin(lines["o"].get_ydata(), axes.get_ylim()).any()
            off_scale += is_off.sum()
        assert off_scale


def test_it_says_that_the_gradient_explodes_before_and_after_play():
    lab = labs.Depth(activation="relu", gain=4)
    assert "explodes" in lab.status
    finish(lab)
    assert "explodes" in lab.status and "Diverged" in lab.status


def test_it_names_dead_units():
    lab = labs.Depth(activation="relu", gain=2)
    dead = lab.network.copy()
    dead.biases[3] -= 100
    lab._new_trainer = lambda settings: Trainer([dead], lab.X, lab.labels, methods.Momentum(0.002, 0))
    lab.press("Reset")
    assert not lab.sizes.deltas[:4].any() and "Dead units: all of layer 4" in lab.status
