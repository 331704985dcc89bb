import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_driver import click, hover, is_up_to_date, play

import bp_helpers as bp
from bp_course import datasets, labs, methods, train

SIGMOIDS = ["sigmoid", "sigmoid"]


def right_gradients(W1, b1, W2, b2, X, T):
    (dW1, dW2), (db1, db2) = bp.gradients(bp.Network([W1, W2], [b1, b2], SIGMOIDS), X, T)
    return dW1.tolist(), db1[None], dW2, db2[:, None]  # forms that the exercise accepts too


def test_every_control_at_both_ends_trains_as_train_does(undrawn):
    lab = labs.Cockpit("circles", learning_rate=0.01)
    for name, control in lab.controls.items():
        original = control.value
        for value in control.ends:
            lab.move(**{name: value})
            lab.press("Reset")
            play(lab, 5)
            now = lab.settings
            assert now[name] == value
            hidden = [now[layer] for layer in ("hidden", "hidden_2", "hidden_3") if now[layer]]
            activations = [now["activation"]] * len(hidden) + ["sigmoid"]
            start = bp.Network.random([2, *hidden, 1], activations, seed=0, low=-1, high=1)
            rule, options = methods.Momentum(now["learning_rate"], now["momentum"]), {"loss": now["loss"]}
            batch = None if now["batch_size"] == "all" else now["batch_size"]
            run = train(start, lab.X, lab.T, rule, 5, batch_size=batch, shuffle=True, **options)
            assert lab.errors == pytest.approx([run.start_error, *run.errors])
            assert lab.network.predict(lab.X) == pytest.approx(run.network.predict(lab.X))
        lab.move(**{name: original})


@pytest.mark.parametrize("problem", ["xor", "circles", "spirals"])
def test_it_opens_on_the_released_samples_and_rate_with_four_controls_in_sight(problem):
    lab = labs.Cockpit(problem)
    np.testing.assert_array_equal(np.hstack([lab.X, lab.T]), np.hstack(getattr(datasets, problem)()))
    assert (lab.settings["learning_rate"], lab.fold.value) == (0.2, False)
    assert list(lab.controls)[:4] == ["learning_rate", "momentum", "hidden", "problem"]


def test_the_rate_suits_the_network_until_the_learner_sets_it():
    lab = labs.Cockpit("spirals")
    lab.move(activation="tanh", loss="cross_entropy", hidden_2=8)
    assert lab.changes == [(0, lab.settings["learning_rate"], 0.9)]
    play(lab, 150)
    assert lab.advice.kind == "solved"
    lab.move(learning_rate=0.07)
    lab.move(activation="relu")
    assert lab.settings["learning_rate"] == 0.07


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


def test_one_drag_leaves_one_mark_and_a_later_one_another(undrawn):
    lab = labs.Cockpit()
    play(lab, 5)
    for rate in np.linspace(0.3, 1.2, 10):
        lab.move(learning_rate=rate)
        play(lab, 2)
    assert lab.changes == [(0, 0.2, 0.9), (5, 1.2, 0.9)]
    play(lab, 20)
    lab.move(momentum=0.5)
    assert lab.changes[1:] == [(5, 1.2, 0.9), (45, 1.2, 0.5)]


def words(lab):
    return {text.get_text() for axes in lab.figure.axes for text in axes.texts}


def test_a_pinned_run_outlasts_a_new_start_but_not_a_new_problem():
    lab, pinned = labs.Cockpit(), "- - pinned: 2-2-1 sigmoid, η = 0.2, α = 0.9"
    play(lab, 20)
    lab.press("Pin run")
    lab.press("New start")
    assert pinned in words(lab)
    assert lab.errors[0] == labs.Cockpit(**lab.settings).errors[0] != labs.Cockpit().errors[0]
    lab.move(problem="circles")
    assert pinned not in words(lab)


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
        (lambda *given: None, "dW1, db1, dW2, db2"),
        (lambda *given: (..., ..., ..., ...), "finished"),
        (lambda W1, b1, W2, b2, X, T: (W1, X, W2, b2), r"db1 has shape \(4, 2\)"),
        (lambda W1, b1, W2, b2, X, T: (W1 * np.nan, b1, W2, b2), "NaN"),
    ],
)
def test_a_faulty_function_opens_and_is_explained_at_the_first_step(function, message, undrawn):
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
        ({"hidden": [4] * 4}, "one to three"),
        ({"hidden": [4, 4], "hidden_3": 2}, "either"),
        ({"activation": "step"}, "'tanh'"),
        ({"batch_size": 0}, "batch_size"),
        ({"problem": datasets.xor()}, "X=X, T=T"),
        ({"X": np.eye(2)}, "both X"),
        ({"X": np.eye(3), "T": [0, 1, 0]}, r"\(samples, 2\)"),
        ({"X": np.eye(2), "T": [0, 1, 0]}, "each of the 2 rows"),
        ({"X": np.ones((3, 2)), "T": [0, 1, 2]}, "two classes"),
        ({"X": np.ones((3, 2)), "T": [0, np.nan, 1]}, "no class in row 1"),
        ({"X": np.ones((3, 2)), "T": pd.Series(["a", "b", pd.NA], dtype="string")}, "no class in row 2"),
        ({"X": np.ones((5001, 2)), "T": np.arange(5001) % 2}, "5,000"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        labs.Cockpit(**arguments)


def test_the_lab_says_whose_gradients_it_uses():
    ours, own = labs.Cockpit(), labs.Cockpit(gradients=right_gradients)
    assert "your function" not in ours.status
    for lab in (ours, own):
        play(lab, 3)
    assert "your function" in own.status and "your function" not in ours.status
    assert "built-in\ngradients" in words(ours) and "your\ngradients" in words(own)
    assert own.controls["activation"].disabled


def test_a_learners_gradients_work_in_batches_and_through_more_layers():
    def deep(W1, b1, W2, b2, W3, b3, X, T):
        net = bp.Network([W1, W2, W3], [b1, b2, b3], ["tanh", "tanh", "sigmoid"])
        return [part for layer in zip(*bp.gradients(net, X, T), strict=True) for part in layer]

    own, ours = (labs.Cockpit("circles", [3, 2], activation="tanh", batch_size=7, gradients=f) for f in (deep, None))
    for lab in (own, ours):
        play(lab, 5)
    assert own.errors == pytest.approx(ours.errors)
    assert own.advice.kind == "learning"


def test_held_out_samples_are_not_trained_on_and_have_their_own_curve():
    lab = labs.Cockpit("circles", held_out=0.25)
    play(lab, 10)
    X, T = datasets.circles()
    held = ~np.isin(X[:, 0], lab.X[:, 0])
    assert (held.sum(), len(lab.X)) == (15, 45) and T[held].sum() in (7, 8)
    assert len(lab.held_out_errors) == 11
    assert lab.held_out_errors[-1] == pytest.approx(3 * bp.error(lab.network, X[held], T[held]))
    assert f"Held out: {np.sum(lab.network.predict(X[held]).round() == T[held])} of 15" in lab.status


def test_noise_scatters_the_samples_and_a_large_network_overfits_it():
    clean, lab = datasets.circles()[0], labs.Cockpit("circles", 12, activation="tanh", noise=0.3)
    assert np.std(lab.X - clean) == pytest.approx(0.3, rel=0.15)
    lab.move(held_out=0.5)
    play(lab, 150)
    assert f"lowest at epoch {lab.held_out_errors.argmin()}" in lab.status
    assert len(labs.Cockpit(noise=0.1).X) == 60


def test_clicks_add_and_remove_samples_in_mid_run_and_can_be_undone():
    lab = labs.Cockpit()
    play(lab, 5)
    before = lab.network.predict(lab.X[:3])
    click(lab, (0.5, 0.5))
    click(lab, (0.5, 0.1), shift=True)
    click(lab, (1, 1))
    expected = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [0.5, 0.5, 1], [0.5, 0.1, 0]]
    np.testing.assert_allclose(np.hstack([lab.X, lab.T]), expected)
    np.testing.assert_array_equal(lab.network.predict(lab.X[:3]), before)
    lab.press("Step")
    assert (lab.epoch, lab.errors[-1]) == (6, pytest.approx(bp.error(lab.network, lab.X, lab.T)))
    lab.press("Reset")
    assert len(lab.X) == 5
    lab.press("Restore samples")
    np.testing.assert_array_equal(lab.X, datasets.xor()[0])


def test_the_momentum_outlasts_a_change_of_samples():
    edited, plain = labs.Cockpit(), labs.Cockpit()
    play(edited, 5)
    for _ in range(2):
        click(edited, (0.5, 0.5))
    play(edited, 5)
    play(plain, 10)
    assert edited.errors == pytest.approx(plain.errors)


@settings(max_examples=3)
@given(
    st.lists(st.tuples(st.sampled_from([0, 1, 0.5]), st.sampled_from([0, 1])), max_size=8), st.sampled_from([0, 0.5])
)
def test_any_clicks_leave_something_to_train_on(points, held_out):
    lab = labs.Cockpit(held_out=held_out)
    for point in [*points, (0, 0), (0, 1), (1, 0), (1, 1)]:
        click(lab, point)
    lab.move(held_out=0.5 - held_out)
    lab.press("Step")
    assert lab.errors[-1] == pytest.approx(bp.error(lab.network, lab.X, lab.T))


def test_pointing_gives_each_bias_and_weight_with_its_gradient():
    lab = labs.Cockpit("circles", [3, 2], activation="tanh", loss="cross_entropy")
    play(lab, 3)
    plain, net = (lab.status, lab.canvas.pixels()), lab.network
    weight_grads, bias_grads = bp.gradients(net, lab.X, lab.T, loss="cross_entropy")
    values, gradients = (
        np.concatenate(parts, axis=None) for parts in (net.biases + net.weights, bias_grads + weight_grads)
    )
    for place, value, gradient in zip(lab.areas[1].handles(), values, gradients, strict=True):
        hover(lab, place, area=1)
        assert all(f" is {number:.3g}".replace("-", "−") in lab.status for number in (value, gradient))
    hover(lab, None, area=1)
    assert lab.status == plain[0] and np.array_equal(lab.canvas.pixels(), plain[1])


def test_a_table_in_its_own_units_and_names_is_learnt():
    birds = datasets.table("penguins").dropna().query("species != 'Gentoo'")
    X = birds[["bill_length_mm", "body_mass_g"]]
    lab = labs.Cockpit(X=X, T=birds["species"])
    play(lab, 100)
    assert np.mean((lab.network.predict(X)[:, 0] > 0.5) == (birds["species"] == "Chinstrap")) > 0.95
    assert lab.errors[-1] == pytest.approx(bp.error(lab.network, X, lab.T))
    plane = lab.areas[0].axes
    assert (plane.get_ylabel(), plane.get_legend().get_texts()[0].get_text()) == ("body_mass_g", "Adelie")


@pytest.mark.parametrize("classes", [(-1, 1), (False, True), ("$\\no$", "是")])
def test_any_two_labels_and_many_samples_are_learnt(classes):
    X, T = datasets.circles(2000)
    lab = labs.Cockpit(X=X * [1e-3, 50] + [0, 2000], T=[classes[int(t)] for t in T[:, 0]])
    play(lab, 100)
    np.testing.assert_array_equal(lab.network.predict(lab.X).round(), T)


def test_the_hidden_space_is_relabelled_when_the_number_of_units_changes():
    lab = labs.Cockpit()
    for hidden in (3, 2):
        lab.move(hidden=hidden)
        assert is_up_to_date(lab)
