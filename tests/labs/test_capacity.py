import numpy as np
import pytest
from advice_follower import follow_to_the_end, some_settings
from lab_driver import drag, each_end

from bp_course import labs

VERDICTS = {
    ("hidden", 1): "underfitting",
    ("hidden", 30): "overfitting",
    ("noise", 0): "good",
    ("noise", 0.5): "overfitting",
    ("decay", 0): "overfitting",
    ("decay", 0.5): "underfitting",
    ("seed", 0): "overfitting",
    ("seed", 9): "overfitting",
    ("stop_early", False): "overfitting",
    ("stop_early", True): "good",
}


def test_every_control_at_both_ends():
    lab = labs.Capacity()
    for end in each_end(lab):
        assert lab.advice.kind == VERDICTS[end], end
        assert lab.network.sizes == [1, lab.settings["hidden"], 1]


@pytest.mark.parametrize("remedy", [{"hidden": 2}, {"decay": 0.02}, {"stop_early": True}])
def test_a_remedy_raises_the_training_error_and_lowers_the_others(remedy):
    lab = labs.Capacity(hidden=30, noise=0.4)
    training, validation, test = lab.errors
    lab.move(**remedy)
    assert lab.errors[0] > training
    assert lab.errors[1] < validation - 0.1
    assert lab.errors[2] < test - 0.05


@pytest.mark.parametrize(
    ("hidden", "noise", "seed", "kind"),
    [
        (3, 0, 2, "good"),
        (2, 0, 2, "good"),
        (2, 0.4, 2, "good"),
        (1, 0.4, 2, "underfitting"),
        (1, 0.5, 2, "underfitting"),
        (1, 0.4, 8, "underfitting"),
    ],
)
def test_the_verdict_holds_with_no_noise_and_with_much(hidden, noise, seed, kind):
    assert labs.Capacity(hidden, noise, seed=seed).advice.kind == kind


def test_advice_lowers_the_test_error_each_time_and_mostly_ends_in_a_good_fit(undrawn):
    lab, ends = labs.Capacity(), []
    for settings in some_settings(
        16, hidden=[1, 3, 8, 30], noise=[0, 0.1, 0.3, 0.5], decay=[0, 0, 0.5], seed=range(10), stop_early=[False, True]
    ):
        lab.move(**settings)
        ends.append(follow_to_the_end(lab, most=4, lower=lambda: lab.errors[2])[-1].kind)
    assert ends.count("good") >= 12  # fifteen very noisy samples can hide the wave from any network


def test_too_much_decay_is_lowered_only_as_far_as_heavy_noise_allows():
    lab = labs.Capacity(hidden=30, noise=0.4, decay=0.1)
    assert [advice.kind for advice in follow_to_the_end(lab, most=2)] == ["underfitting", "good"]
    assert 0.01 < lab.settings["decay"] < 0.1


def test_a_large_network_follows_a_dragged_sample_and_a_small_one_does_not():
    lab = labs.Capacity(hidden=20, noise=0)
    held, first = lab.data.training, np.hstack(lab.data.training)
    drag(lab, first[4], (first[4, 0], 0.5))
    assert lab.network.predict(first[4, :1]).item() == pytest.approx(0.5, abs=0.15)
    assert lab.advice.kind == "overfitting" and (np.hstack(held) == first).all()
    lab.move(hidden=2)
    assert lab.data.training[1][4] == pytest.approx(0.5) and lab.network.predict(first[4, :1]) < 0
    lab.press("Reset samples")
    assert (np.hstack(lab.data.training) == first).all() and lab.advice.kind == "good"


def test_a_smooth_fit_that_one_far_sample_pulls_is_not_called_overfitting():
    lab = labs.Capacity(hidden=20, noise=0, decay=0.1)
    drag(lab, (0, 0), (0, 1.5))
    assert lab.errors[0] > lab.errors[1] and lab.advice.kind == "outliers"
    lab.move(decay=0)
    assert lab.errors[0] < lab.errors[1] and lab.advice.kind == "overfitting"


def test_a_run_that_is_cut_short_in_a_drag_ends_as_a_whole_one_does(monkeypatch):
    lab, whole = labs.Capacity(), labs.Capacity(hidden=12)
    with monkeypatch.context() as patch:
        patch.setattr(labs.Capacity, "in_motion", True)
        lab.move(hidden=12)
        assert lab.run.epochs < whole.run.epochs and not lab.advice.steps
    lab.refresh()
    assert (lab.errors, lab.status) == (whole.errors, whole.status)


def test_early_stopping_reports_the_epoch_that_it_kept():
    lab = labs.Capacity(stop_early=True)
    assert f"Kept epoch {lab.run.epochs - 200}." in lab.status
