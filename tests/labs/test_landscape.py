import numpy as np
import pytest
from lab_driver import each_end
from numpy.testing import assert_allclose

from bp_course import labs


@pytest.fixture(scope="module")
def lab():
    return labs.Landscape()


@pytest.mark.parametrize("surface", ["valley", "network"])
def test_every_control_at_both_ends(surface):
    lab = labs.Landscape(surface)
    for name, value in each_end(lab):
        assert_allclose(lab.path[0], [lab.settings["w1"], lab.settings["w2"]])
        assert all(np.isfinite(W).all() for W in lab.network.weights)
        assert lab.status.startswith("Diverged") == ((name, value) == ("learning_rate", 1))


@pytest.mark.parametrize(
    ("rate", "momentum", "words"),
    [
        (0.01, 0, "Crawling"),
        (0.01, 0.8, "Converged: E stays below 0.001 from step 63"),
        (0.099, 0, "Oscillating"),  # E falls at every step, yet a higher rate would be bad advice
        (0.102, 0, "Diverged"),
        (0.12, 0.4, "Converged: E stays below 0.001 from step 16"),
        (0.12, 0.21, "Oscillating: every step overshoots"),  # less momentum would make it diverge
        (0.12, 0.99, "Oscillating: the path swings"),
    ],
)
def test_it_names_what_the_path_does(lab, rate, momentum, words):
    lab.move(learning_rate=rate, momentum=momentum)
    assert lab.status.startswith(words)


def test_plain_steps_follow_the_closed_form_and_end_in_the_network(lab):
    lab.move(learning_rate=0.02, momentum=0)
    assert_allclose(lab.path, [-2.5, 1] * np.array([0.98, 0.6]) ** np.arange(101)[:, None])
    assert_allclose(lab.network.weights[0][0], lab.path[-1])


def test_a_start_on_the_saddle_stalls():
    assert labs.Landscape("network", w1=0, w2=0).status.startswith("Stalled: the gradient is zero")
