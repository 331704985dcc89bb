import numpy as np
import pytest
from advice_follower import follow, follow_to_the_end, some_settings
from lab_driver import each_end

import bp_helpers as bp
from bp_course import labs
from bp_course.figures.activations import contributions
from bp_course.methods.saturation import is_flat


def test_the_network_and_error_follow_every_control():
    lab = labs.Activations()
    for name, value in each_end(lab):
        assert lab.network.sizes == [1, lab.settings["units"], 1]
        assert lab.network.activations == [lab.settings["hidden"], lab.settings["output"]]
        if name == "learning_rate" and value > 0.01:
            assert lab.advice.kind == "diverged"
        else:
            assert lab.status.startswith(f"E = {bp.error(lab.network, lab.X, lab.T):.3f}")


@pytest.mark.parametrize(
    ("settings", "kind", "control"),
    [
        ({"units": 2}, "good", None),
        ({"units": 1}, "stalled", "units"),
        ({"hidden": "linear", "units": 12}, "linear", "hidden"),
        ({"output": "sigmoid"}, "unreachable", "output"),
        ({"output": "sigmoid", "curve": "V"}, "unreachable", "output"),
        ({"output": "sigmoid", "curve": "hill"}, "good", None),
        ({"weight_size": 100}, "saturated", "weight_size"),
        ({"curve": "V", "hidden": "relu", "units": 2, "seed": 1}, "dead", "units"),
        ({"curve": "hill", "output": "relu", "hidden": "sigmoid", "seed": 2}, "flat_output", "output"),
        ({"learning_rate": 0.0001, "seed": 9}, "crawling", "learning_rate"),
        ({"learning_rate": 0.1}, "diverged", "learning_rate"),
    ],
)
def test_the_status_names_the_cause_and_its_cure(settings, kind, control):
    advice = labs.Activations(**settings).advice
    assert (advice.kind, [step.setting for step in advice.steps]) == (kind, [control] if control else [])


def test_a_diverged_run_is_not_titled_as_a_trained_one():
    lab = labs.Activations()
    trained = lab.figure.axes[2].get_title()
    lab.move(learning_rate=0.1)
    assert "5,000" in trained and "5,000" not in lab.figure.axes[2].get_title()
    assert f"epoch {lab.run.epochs + 1}:" in lab.status
    follow(lab)
    assert lab.figure.axes[2].get_title() == trained


def test_advice_lowers_the_error_each_time_and_ends_in_a_good_fit(undrawn):
    lab = labs.Activations()
    for settings in some_settings(
        40,
        curve=["wave", "hill", "V"],
        hidden=["linear", "sigmoid", "tanh", "relu", "piecewise"],
        output=["linear", "sigmoid", "tanh", "relu"],
        units=[1, 2, 4, 12],
        weight_size=[0.1, 1, 10, 100],
        learning_rate=[0.0001, 0.002, 0.01, 0.1],
        seed=[0, 3, 9],
    ):
        lab.move(**settings)
        follow_to_the_end(lab, most=5, lower=lambda: bp.error(lab.network, lab.X, lab.T))
        assert bp.error(lab.network, lab.X, lab.T) < 0.05, settings


def test_the_pieces_add_up_to_the_output():
    net, x = bp.Network.random([1, 5, 1], ["tanh", "linear"]), np.linspace(-3, 3, 9)
    np.testing.assert_allclose(contributions(net, x).sum(axis=1) + net.biases[1], net.predict(x)[:, 0])


@pytest.mark.parametrize(("name", "edge"), [("sigmoid", 5), ("tanh", 3.2)])
def test_saturation_begins_where_the_lesson_says(name, edge):
    z = [-edge - 0.05, -edge + 0.05, edge - 0.05, edge + 0.05]
    assert is_flat(name, z).tolist() == [True, False, False, True]


@pytest.mark.parametrize("settings", [{"units": 2}, {"hidden": "relu", "weight_size": 30}, {"learning_rate": 0.1}])
def test_every_curve_is_in_view(settings):
    _shape, pieces, fit = labs.Activations(**settings).figure.axes
    for axes, y in [(pieces, np.array(pieces.collections[0].get_segments())[..., 1]), (fit, fit.lines[1].get_ydata())]:
        assert axes.get_ylim()[0] <= y.min() and y.max() <= axes.get_ylim()[1]
