import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_driver import each_end, play

import bp_helpers as bp
from bp_course import datasets, labs, methods, train

SIGMOIDS = ["sigmoid", "sigmoid"]


def right_gradients(W1, b1, W2, b2, X, T):
    (dW1, dW2), (db1, db2) = bp.gradients(bp.Network([W1, W2], [b1, b2], SIGMOIDS), X, T)
    return dW1.tolist(), db1[None], dW2, db2[:, None]  # forms that the exercise accepts too


def test_every_control_at_both_ends_trains_as_train_does():
    lab = labs.Cockpit()
    for _ in each_end(lab, frames=10):
        now = lab.settings
        start = bp.Network.random([2, now["hidden"], 1], SIGMOIDS, seed=0)
        X, T = getattr(datasets, now["problem"].lower())()
        run = train(start, X, T, methods.Momentum(now["learning_rate"], now["momentum"]), epochs=10)
        assert lab.errors == pytest.approx([run.start_error, *run.errors])
        assert lab.network.predict(X) == pytest.approx(run.network.predict(X))


@pytest.mark.parametrize("problem", ["xor", "circles", "spirals"])
def test_the_defaults_solve_each_problem_in_ten_seconds_of_frames_and_not_in_two(problem):
    lab = labs.Cockpit(problem)
    play(lab, 40)
    assert "Solved" not in lab.status
    play(lab, 160)
    assert "Solved" in lab.status
    assert np.array_equal(lab.network.predict(lab.X).round(), lab.T)


@settings(max_examples=5)
@given(st.lists(st.tuples(st.floats(0.01, 2), st.sampled_from([0, 0.5, 0.9])), min_size=1, max_size=3))
def test_steering_keeps_the_weights_and_the_last_step(moves):
    lab = labs.Cockpit()
    net, last_steps = lab.network.copy(), [0.0] * 4
    for rate, momentum in moves:
        lab.move(learning_rate=rate, momentum=momentum)
        lab.press("Step")
        weight_grads, bias_grads = bp.gradients(net, lab.X, lab.T)
        for n, (values, gradient) in enumerate(zip(net.weights + net.biases, weight_grads + bias_grads, strict=True)):
            last_steps[n] = bp.momentum_step(gradient, last_steps[n], rate, momentum)
            values += last_steps[n]
    assert lab.epoch == len(moves)
    assert lab.network.predict(lab.X) == pytest.approx(net.predict(lab.X))


def test_the_curve_marks_each_change_and_reset_clears_the_marks():
    lab = labs.Cockpit()
    play(lab, 49)
    lab.move(learning_rate=3)
    lab.move(learning_rate=1)
    assert lab.changes == [(0, 0.2, 0.9), (49, 1, 0.9)]
    assert {"η = 0.2, α = 0.9", "η = 1, α = 0.9"} <= words(lab)
    lab.press("Reset")
    assert (lab.epoch, lab.changes) == (0, [(0, 1, 0.9)])


def words(lab):
    return {text.get_text() for axes in lab.figure.axes for text in axes.texts}


def test_a_pinned_run_outlasts_a_new_start_but_not_a_new_problem():
    lab, pinned = labs.Cockpit(), "- - pinned: 2 hidden, η = 0.2, α = 0.9"
    play(lab, 20)
    lab.press("Pin run")
    lab.press("New start")
    assert pinned in words(lab)
    assert lab.errors[0] == labs.Cockpit(**lab.settings).errors[0] != labs.Cockpit().errors[0]
    lab.move(problem="circles")
    assert pinned not in words(lab)


@pytest.mark.parametrize(
    ("arguments", "frames", "expected"),
    [
        ({}, 80, "On a plateau"),
        ({"seed": 11}, 260, "stuck. Try a new start"),
        ({"momentum": 0}, 240, "Try a higher learning rate"),
        ({"learning_rate": 100}, 60, "Saturated"),
        ({"problem": "spirals", "hidden": 2}, 60, "try 8 hidden units"),
    ],
)
def test_trouble_is_named(arguments, frames, expected):
    lab = labs.Cockpit(**arguments)
    play(lab, frames)
    assert expected in lab.status


def test_lesson_00s_answers():
    for arguments, epochs in [({}, 210), ({"learning_rate": 1}, 60)]:
        lab = labs.Cockpit(seed=1, **arguments)
        run = train(lab.network, lab.X, lab.T, methods.Momentum(lab.settings["learning_rate"]), 999, tolerance=0.4)
        assert run.epochs == pytest.approx(epochs, rel=0.05)
    lab.move(learning_rate=0.2, hidden=1)
    play(lab, 250)
    assert "3 of 4" in lab.status


def test_a_forgotten_run_pauses_and_can_go_on():
    lab = labs.Cockpit()
    play(lab, 2000)
    assert (lab.epoch, lab.playing) == (20_000, False)
    play(lab, 1)
    assert lab.epoch > 20_000


def test_a_given_network_is_the_start_and_is_left_alone():
    net = bp.Network.random([2, 5, 1], SIGMOIDS, seed=7)
    before = bp.error(net, *datasets.xor())
    lab = labs.Cockpit(network=net)
    play(lab, 5)
    lab.press("Reset")
    assert lab.errors[0] == pytest.approx(before)
    assert bp.error(net, *datasets.xor()) == before


def test_a_learners_gradients_drive_the_run():
    own, built_in, idle = (
        labs.Cockpit(gradients=f) for f in (right_gradients, None, lambda *given: [0 * part for part in given[:4]])
    )
    for lab in (own, built_in, idle):
        play(lab, 10)
        lab.move(learning_rate=2)
        play(lab, 10)
    assert own.errors == pytest.approx(built_in.errors)
    assert np.ptp(idle.errors) == 0


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda *given: None, "four arrays"),
        (lambda *given: (..., ..., ..., ...), "finished"),
        (lambda W1, b1, W2, b2, X, T: (W1, X, W2, b2), r"db1 has shape \(4, 2\)"),
        (lambda W1, b1, W2, b2, X, T: (W1 * np.nan, b1, W2, b2), "NaN"),
    ],
)
def test_a_faulty_function_opens_and_is_explained_at_the_first_step(function, message):
    lab = labs.Cockpit(gradients=function)
    with pytest.raises(ValueError, match=message):
        lab.press("Step")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"problem": "moons"}, "'XOR', 'circles', 'spirals'"),
        ({"hidden": 40}, "1 to 12"),
        ({"momentum": 1}, "0 to 0.99"),
        ({"seed": None}, "seed"),
        ({"network": bp.Network.random([3, 2, 1], SIGMOIDS)}, r"\[3, 2, 1\]"),
        ({"gradients": (1, 2)}, "function itself"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        labs.Cockpit(**arguments)
