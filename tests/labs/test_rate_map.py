import numpy as np
import pytest
from lab_driver import each_end

import bp_helpers as bp
from bp_course import datasets, labs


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
        assert lab.status.startswith("Diverged") == ((name, value) == ("learning_rate", 1))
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
    assert xor.status.startswith("Crawling")
    for rate in (0.5, 0.6, 0.7, 0.8):
        for momentum in (0.5, 0.9, 0.99):
            xor.move(learning_rate=rate, momentum=momentum)
            assert xor.status.startswith("Converged") or "lower" in xor.status.lower()
