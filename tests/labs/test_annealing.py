import numpy as np
import pytest
from advice_follower import follow, follow_to_the_end, some_settings
from lab_driver import each_end

from bp_course import labs
from bp_course.labs.diagnosis import Choose, Raise


def test_every_control_at_both_ends():
    lab = labs.Annealing()
    for _ in each_end(lab):
        right = [np.abs(run.network.predict(lab.X) - lab.T).max() <= 0.1 for run in lab.runs]
        assert lab.status.startswith(f"Solved {sum(right)} of 50")
        assert np.abs(lab.network.predict(lab.X) - lab.T).max() <= 0.1


def test_with_no_gradient_a_middling_temperature_is_best():
    lab = labs.Annealing(mix=0, temperature=100)
    assert 18 <= lab.solved <= 32
    for temperature, kind in [(0.1, "cold"), (1e6, "hot")]:
        lab.move(temperature=temperature)
        assert lab.solved < 12
        assert lab.advice.kind == kind


@pytest.mark.parametrize("temperature", [0.1, 1e6])
def test_with_no_jumps_the_temperature_hardly_matters(temperature):
    lab = labs.Annealing(mix=1, temperature=temperature)
    assert abs(lab.solved - lab.solved_by_bp) <= 2
    assert lab.advice.kind == "stalled"


def test_unlimited_jumps_saturate_and_squashing_mends_that():
    lab = labs.Annealing(limit=False)
    assert lab.solved < 15
    assert lab.advice.kind == "saturated"
    follow(lab)
    assert lab.solved > 40 > lab.solved_by_bp


@pytest.mark.parametrize(("width", "step"), [(1, Raise("mix", 1)), (20, Choose("squash", True))])
def test_it_advises_what_the_lesson_shows_to_work(width, step):
    assert labs.Annealing(width=width).advice.steps == (step,)


def test_advice_solves_more_starts_each_time_and_ends_with_most(undrawn):
    lab = labs.Annealing()
    for settings in some_settings(
        12,
        width=[1, 5, 20],
        temperature=[0.1, 30, 1000, 1e6],
        mix=[0, 0.5, 0.9, 1],
        limit=[True, False],
        squash=[True, False],
    ):
        lab.move(**settings)
        follow_to_the_end(lab, most=5, lower=lambda: -lab.solved)
        assert lab.solved >= 40, settings


def test_runs_that_are_cut_short_in_a_drag_end_as_whole_ones_do(monkeypatch):
    lab, whole = labs.Annealing(), labs.Annealing(mix=0.5)
    with monkeypatch.context() as patch:
        patch.setattr(labs.Annealing, "in_motion", True)
        lab.move(mix=0.5)
        assert lab.solved < whole.solved
    lab.refresh()
    assert lab.status == whole.status
