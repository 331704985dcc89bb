import numpy as np
import pytest
from advice_follower import follow_to_the_end, some_settings
from lab_driver import drag, each_end

from bp_course import labs, methods, train
from bp_course.labs.lessons.descent import SURFACES
from bp_course.problems import landscapes


def test_every_control_at_both_ends():
    lab = labs.Damping()
    for _ in each_end(lab):
        assert np.isfinite(lab.step).all() and "nan" not in lab.status
        assert lab.path.tolist() == [[lab.settings["w1"], lab.settings["w2"]]]


def test_large_mu_is_descent_and_small_mu_overshoots():
    lab = labs.Damping(mu=1000)
    np.testing.assert_allclose(lab.step, -landscapes.tanh_net().gradient(lab.path[0]) / 1000, rtol=0.02)
    assert " 0° from downhill" in lab.status and lab.advice.kind == "falls"
    lab.move(mu=1e-4)
    assert "78° from downhill" in lab.status and lab.advice.kind == "rises"


def test_on_the_valley_the_promise_is_kept():
    lab = labs.Damping(mu=1e-4, surface="valley")
    np.testing.assert_allclose(lab.path[0] + lab.step, 0, atol=1e-3)
    curves = {line.get_label(): line.get_ydata() for line in lab.figure.axes[1].lines}
    np.testing.assert_allclose(curves["predicted E"], curves["real E"])


def test_the_button_follows_the_real_rule():
    lab, surface = labs.Damping(mu=0.001), landscapes.tanh_net()
    rule = methods.LevenbergMarquardt(mu_decrease=0.1, mu_increase=10, frozen=[1, 3])
    run = train(lab.network, surface.objective.X, surface.objective.T, rule, epochs=3)
    for _ in range(run.trials):
        lab.press("Try the step")
    assert surface.error(lab.path[1:]) == pytest.approx(run.errors)
    assert lab.advice.kind == "converged" and lab.network.weights[1] == pytest.approx(run.network.weights[1])
    lab.press("Reset")
    assert len(lab.path) == 1


def test_a_start_with_no_gradient():
    lab = labs.Damping(w1=0, w2=0, mu=1000)
    lab.press("Try the step")
    assert lab.advice.kind == "level" and lab.settings["mu"] == pytest.approx(1000)


def test_dragging_the_square_starts_again_from_there():
    lab = labs.Damping()
    lab.press("Try the step")
    drag(lab, lab.path[-1], (-1, 1.5))
    np.testing.assert_allclose(lab.path, [[-1, 1.5]])


@pytest.mark.parametrize("surface", ["network", "valley"])
def test_each_step_does_what_the_status_said_and_they_end_at_a_minimum(surface):
    lab, error = labs.Damping(surface=surface), SURFACES[surface]().error
    for settings in some_settings(15, mu=[1e-4, 0.03, 1, 1000], w1=[-3, -0.5, 0, 2], w2=[-2, 0, 0.5, 2]):
        lab.move(**settings)
        lab.press("Reset")
        falls = 0
        for advice in follow_to_the_end(lab, most=60):
            falls = 0 if advice.kind == "level" else falls + (advice.kind == "falls")  # a new start clears the path
        assert falls == len(lab.path) - 1
        assert (np.diff(error(lab.path)) < 0).all() and error(lab.path[-1]) < landscapes.GOAL, settings


def test_it_says_where_the_square_is_once_it_has_left_the_map():
    lab = labs.Damping(mu=0.001, w1=0.5, w2=0.1)
    assert "off the map" not in lab.status
    while len(lab.path) == 1:
        lab.press("Try the step")
    assert "off the map, at ({:.3g}, {:.3g})".format(*lab.path[-1]) in lab.status


def test_a_drag_takes_one_point_so_the_keys_offer_no_other():
    assert "N and P" not in labs.Damping().areas[0].describe()["hint"]
    assert "N and P" in labs.Capacity().areas[0].describe()["hint"]
