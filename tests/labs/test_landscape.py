import numpy as np
import pytest
from advice_follower import follow_to_the_end, some_settings
from lab_driver import drag, each_end
from numpy.testing import assert_allclose

from bp_course import labs
from bp_course.labs.diagnosis import Raise


@pytest.fixture(scope="module")
def lab():
    return labs.Landscape()


@pytest.mark.parametrize("surface", ["valley", "network"])
def test_every_control_at_both_ends(surface):
    lab = labs.Landscape(surface)
    for name, value in each_end(lab):
        assert_allclose(lab.path[0], [lab.settings["w1"], lab.settings["w2"]])
        assert all(np.isfinite(W).all() for W in lab.network.weights)
        assert (lab.advice.kind == "diverged") == ((name, value) == ("learning_rate", 1))


@pytest.mark.parametrize(
    ("rate", "momentum", "kind"),
    [
        (0.01, 0, "crawling"),
        (0.045, 0, "converged"),
        *[(rate, 0, "converged") for rate in (0.055, 0.06, 0.07, 0.08, 0.09)],  # 1 < ηλ < 2 across the valley
        (0.099, 0, "oscillating"),  # E falls at every step, yet a higher rate would be bad advice
        (0.102, 0, "diverged"),
        (0.12, 0.21, "oscillating"),  # less momentum would make it diverge
        (0.12, 0.99, "oscillating"),
        (0.001, 0.92, "crawling"),  # it never reaches the minimum
    ],
)
def test_it_names_what_the_path_does(lab, rate, momentum, kind):
    lab.move(learning_rate=rate, momentum=momentum)
    assert lab.advice.kind == kind
    assert ("On the way it oscillates" in lab.status) == (kind == "converged" and rate > 0.05)


@pytest.mark.parametrize(("rate", "momentum", "kind"), [(0.11, 0.92, "saturated"), (0.12, 0.8, "converging")])
def test_it_names_what_the_path_does_on_the_network(rate, momentum, kind):
    lab = labs.Landscape("network", rate, momentum)
    assert lab.advice.kind == kind
    assert ("off the map, at (15.4, 0.85)" in lab.status) == (kind == "saturated")


@pytest.mark.parametrize(("rate", "momentum", "step"), [(0.01, 0.8, 63), (0.12, 0.4, 16)])
def test_it_counts_the_steps_as_the_lesson_does(lab, rate, momentum, step):
    lab.move(learning_rate=rate, momentum=momentum)
    assert f"from step {step} on" in lab.status


def test_with_momentum_every_low_rate_is_to_be_raised():
    lab, advised = labs.Landscape("network", momentum=0.9), []
    for rate in np.geomspace(0.001, 0.01, 23):
        lab.move(learning_rate=rate)
        advised += [(type(step), step.setting) for step in lab.advice.steps]
    assert set(advised) == {(Raise, "learning_rate")} and len(advised) > 15


@pytest.mark.parametrize("surface", ["valley", "network"])
def test_advice_leads_to_the_goal(surface):
    lab = labs.Landscape(surface)
    for settings in some_settings(
        50,
        learning_rate=np.geomspace(0.001, 1, 17).tolist(),
        momentum=[0, 0.2, 0.35, 0.5, 0.75, 0.9, 0.93, 0.99],
        w1=[-2.5, 0, 0.05, 1, 3],
        w2=[1, 0, -0.05, -2],
    ):
        lab.move(**settings)
        follow_to_the_end(lab, most=2)
        assert lab.errors[-1] < 0.001, settings


def test_the_start_follows_a_drag_as_far_as_the_edge():
    lab = labs.Landscape()
    drag(lab, lab.path[0], (1.51, -9))
    assert_allclose(lab.path[0], [1.5, -2])


def test_plain_steps_follow_the_closed_form_and_end_in_the_network(lab):
    lab.move(learning_rate=0.02, momentum=0)
    assert_allclose(lab.path, [-2.5, 1] * np.array([0.98, 0.6]) ** np.arange(101)[:, None])
    assert_allclose(lab.network.weights[0][0], lab.path[-1])


def test_a_start_on_the_saddle_stalls():
    assert labs.Landscape("network", w1=0, w2=0).advice.kind == "level"
