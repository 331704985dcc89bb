import numpy as np
import pytest
from lab_driver import each_end

import bp_helpers as bp
from bp_course import labs
from bp_course.figures.activations import contributions, is_flat


def test_the_network_and_error_follow_every_control():
    lab = labs.Activations()
    for name, value in each_end(lab):
        assert lab.network.sizes == [1, lab.settings["units"], 1]
        assert lab.network.activations == [lab.settings["hidden"], lab.settings["output"]]
        if name == "learning_rate" and value > 0.01:
            assert lab.status.startswith("Diverged")
        else:
            assert lab.status.startswith(f"E = {bp.error(lab.network, lab.X, lab.T):.3f}")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"units": 2}, "A good fit"),
        ({"units": 1}, "bends are too few"),
        ({"hidden": "linear", "units": 12}, "one straight line"),
        ({"output": "sigmoid"}, "cannot give 15 of the 31"),
        ({"output": "sigmoid", "curve": "V"}, "Out of reach"),
        ({"output": "sigmoid", "curve": "hill"}, "A good fit"),
        ({"weight_size": 100}, "hidden z are where f is flat"),
        ({"curve": "V", "hidden": "relu", "units": 2, "seed": 1}, "Dead units: 1 of 2"),
        ({"curve": "hill", "output": "relu", "hidden": "sigmoid", "seed": 2}, "output unit is flat"),
        ({"learning_rate": 0.0001, "seed": 9}, "still falling"),
    ],
)
def test_the_status_names_the_cause(settings, words):
    assert words in labs.Activations(**settings).status


def test_the_pieces_add_up_to_the_output():
    net, x = bp.Network.random([1, 5, 1], ["tanh", "linear"]), np.linspace(-3, 3, 9)
    np.testing.assert_allclose(contributions(net, x).sum(axis=1) + net.biases[1], net.predict(x)[:, 0])


@pytest.mark.parametrize(("name", "edge"), [("sigmoid", 3.6), ("tanh", 1.8)])
def test_the_flat_stretches_begin_where_the_lesson_says(name, edge):
    assert is_flat(name, np.array([-edge - 0.05, -edge, edge, edge + 0.05])).tolist() == [True, False, False, True]
