import numpy as np
import pytest
from lab_driver import each_end

from bp_course import labs


def test_every_control_at_both_ends():
    lab = labs.Annealing()
    for _ in each_end(lab):
        right = [np.abs(run.network.predict(lab.X) - lab.T).max() <= 0.1 for run in lab.runs]
        assert lab.status.startswith(f"Solved {sum(right)} of 50")
        assert np.abs(lab.network.predict(lab.X) - lab.T).max() <= 0.1


def test_with_no_gradient_a_middling_temperature_is_best():
    lab = labs.Annealing(mix=0, temperature=100)
    assert 18 <= lab.solved <= 32
    for temperature, advice in [(0.1, "Too cold"), (1e6, "Too hot")]:
        lab.move(temperature=temperature)
        assert lab.solved < 12
        assert advice in lab.status


@pytest.mark.parametrize("temperature", [0.1, 1e6])
def test_with_no_jumps_the_temperature_hardly_matters(temperature):
    lab = labs.Annealing(mix=1, temperature=temperature)
    assert abs(lab.solved - lab.solved_by_bp) <= 2
    assert "stalled" in lab.status


def test_unlimited_jumps_saturate_and_squashing_mends_that():
    lab = labs.Annealing(limit=False)
    assert lab.solved < 15
    assert "Saturated" in lab.status
    lab.move(squash=True)
    assert lab.solved > 40 > lab.solved_by_bp
