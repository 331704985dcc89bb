import numpy as np
import pytest
from lab_driver import each_end, play

import bp_helpers as bp
from bp_course import datasets, labs, methods, train


def weights(net):
    return np.append(net.weights[0], net.biases[0])


def test_the_network_and_error_follow_every_control():
    lab = labs.Neuron()
    for _ in each_end(lab, frames=2):
        assert bp.error(lab.network, *datasets.gate(lab.settings["gate"])) == lab.errors[-1]
        assert f"E = {lab.errors[-1]:.3f}" in lab.status


@pytest.mark.parametrize("value", [-10, 10])
@pytest.mark.parametrize(("place", "name"), list(enumerate(["w1", "w2", "b"])))
def test_a_slider_sets_its_own_weight_and_starts_a_new_run(place, name, value):
    lab = labs.Neuron()
    lab.press("Step")
    expected = weights(lab.network)
    expected[place] = value
    lab.move(**{name: value})
    assert len(lab.errors) == 1
    np.testing.assert_array_equal(weights(lab.network), expected)
    lab.press("Step")
    lab.press("Reset")
    np.testing.assert_array_equal(weights(lab.network), expected)


@pytest.mark.parametrize("gate", ["AND", "OR"])
def test_play_is_gradient_descent_and_the_sliders_follow(gate):
    lab = labs.Neuron(gate)
    run = train(lab.network, *datasets.gate(gate), methods.Momentum(2, 0), epochs=1000, tolerance=0.1)
    play(lab, 200)
    assert "Solved" in lab.status and not lab.playing
    np.testing.assert_allclose(lab.errors[1:], run.errors)
    np.testing.assert_allclose([lab.settings[name] for name in ("w1", "w2", "b")], weights(run.network), atol=0.05)


def test_the_learning_rate_changes_in_mid_run():
    lab = labs.Neuron()
    lab.press("Step")
    expected = train(lab.network, *datasets.gate("AND"), methods.Momentum(7, 0), epochs=1).errors[0]
    lab.move(learning_rate=7)
    lab.press("Step")
    assert lab.errors[2] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"gate": "XOR"}, "no straight line"),
        ({"gate": "XOR", "learning_rate": 20}, "Oscillating"),
        ({"learning_rate": 50}, "Saturated"),
        ({"learning_rate": 0.05}, "Raise the learning rate"),
    ],
)
def test_a_failed_run_stops_and_says_why(settings, words):
    lab = labs.Neuron(**settings)
    play(lab, 500)
    assert words in lab.status and not lab.playing


def test_the_learning_rate_shows_before_a_step_is_taken():
    lab = labs.Neuron()
    lab.move(learning_rate=7)
    _, foreseen = lab.figure.axes[2].lines[-1].get_ydata()
    lab.press("Step")
    assert foreseen == lab.errors[1]


def test_a_weight_beyond_the_slider_is_refused():
    with pytest.raises(ValueError, match="from -10 to 10"):
        labs.Neuron(b=11)
