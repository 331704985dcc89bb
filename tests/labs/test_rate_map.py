import numpy as np
import pytest
from advice_follower import follow_to_the_end, some_settings
from lab_driver import click, each_end

import bp_helpers as bp
from bp_course import datasets, labs
from bp_course.labs.diagnosis import Raise


@pytest.fixture(scope="module")
def valley():
    return labs.RateMap("valley")


@pytest.fixture(scope="module")
def xor():
    return labs.RateMap("XOR")


@pytest.mark.parametrize("problem", ["valley", "XOR"])
def test_every_control_at_both_ends(problem):
    lab = labs.RateMap(problem)
    for name, value in each_end(lab):
        assert lab.final_errors.shape == (32, 32)
        assert (lab.advice.kind == "diverged") == ((name, value) == ("learning_rate", 1))
        assert ("2(1 + α)" in lab.status) == (lab.settings["problem"] == "valley")


def test_the_diverged_cells_are_those_beyond_the_derived_boundary(valley):
    ratios = valley.learning_rates[:, None] * 20 / (2 * (1 + valley.momenta))
    clear = np.abs(ratios - 1) > 0.002
    assert np.array_equal(np.isinf(valley.final_errors)[clear], ratios[clear] > 1)


@pytest.mark.parametrize("cell", [(3, 20), (14, 5)])
def test_the_cursor_runs_what_the_cell_under_it_shows(valley, xor, cell):
    for lab in (valley, xor):
        lab.move(learning_rate=lab.learning_rates[cell[0]], momentum=lab.momenta[cell[1]])
        assert lab.errors[-1] == pytest.approx(lab.final_errors[cell])
    assert bp.error(xor.network, *datasets.xor()) == pytest.approx(xor.errors[-1])


def test_it_never_advises_a_higher_rate_to_the_right_of_those_that_converge(xor):
    xor.move(learning_rate=0.001, momentum=0.5)
    assert [type(step) for step in xor.advice.steps] == [Raise]
    for rate in (0.5, 0.6, 0.7, 0.8):
        for momentum in (0.5, 0.9, 0.99):
            xor.move(learning_rate=rate, momentum=momentum)
            assert not any(isinstance(step, Raise) and step.setting == "learning_rate" for step in xor.advice.steps)


def test_one_piece_of_advice_leads_to_the_goal(valley, xor):
    rates, momenta = np.geomspace(0.001, 1, 17).tolist(), [0, 0.2, 0.35, 0.5, 0.75, 0.9, 0.93, 0.99]
    for lab in (valley, xor):
        for settings in some_settings(30, learning_rate=rates, momentum=momenta):
            lab.move(**settings)
            follow_to_the_end(lab, most=1)
            assert lab.errors[-1] < 0.001, settings


@pytest.mark.parametrize(
    ("point", "held"), [((0.121, 0.4), (0.12, 0.4)), ((5, 2), (1, 0.99)), ((1e-4, -1), (0.001, 0))]
)
def test_a_click_moves_both_sliders_within_their_ends(valley, point, held):
    click(valley, point)
    assert (valley.settings["learning_rate"], valley.settings["momentum"]) == held
