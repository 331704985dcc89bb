import pytest
from lab_driver import each_end

from bp_course import labs

VERDICTS = {
    ("hidden", 1): "Underfitting",
    ("hidden", 30): "Overfitting",
    ("noise", 0): "A good fit",
    ("noise", 0.5): "Overfitting",
    ("decay", 0): "Overfitting",
    ("decay", 0.5): "Underfitting",
    ("seed", 0): "Overfitting",
    ("seed", 9): "Overfitting",
    ("stop_early", False): "Overfitting",
    ("stop_early", True): "A good fit",
}


def test_every_control_at_both_ends():
    lab = labs.Capacity()
    for end in each_end(lab):
        assert VERDICTS[end] in lab.status, end
        assert lab.network.sizes == [1, lab.settings["hidden"], 1]


@pytest.mark.parametrize("remedy", [{"hidden": 2}, {"decay": 0.02}, {"stop_early": True}])
def test_a_remedy_raises_the_training_error_and_lowers_the_others(remedy):
    lab = labs.Capacity(hidden=30, noise=0.4)
    training, validation, test = lab.errors
    lab.move(**remedy)
    assert lab.errors[0] > training
    assert lab.errors[1] < validation - 0.1
    assert lab.errors[2] < test - 0.05


def test_heavy_noise_does_not_hide_an_underfit():
    assert "Underfitting" in labs.Capacity(hidden=1, noise=0.4).status
    assert "A good fit" in labs.Capacity(hidden=2, noise=0.4).status


def test_early_stopping_reports_the_epoch_that_it_kept():
    lab = labs.Capacity(stop_early=True)
    assert f"Kept epoch {lab.run.epochs - 200}." in lab.status
