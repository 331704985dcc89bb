import numpy as np
import pytest
from advice_follower import follow_to_the_end, some_settings
from lab_driver import each_end
from numpy.testing import assert_allclose

from bp_course import labs, traffic


@pytest.fixture(scope="module")
def lab():
    return labs.Traffic()


def test_every_control_at_both_ends():
    lab = labs.Traffic("repaired")
    for _ in each_end(lab):
        settings = lab.settings
        assert lab.network.activations[-1] == settings["output"]
        assert_allclose([lab.fit.data.T.min(), lab.fit.data.T.max()], settings["target_range"])
        assert np.isfinite(lab.fit.predict(traffic.FUTURE_X)).all()
        assert ("cannot reach 28 of the 40" in lab.status) == (settings["output"] == "sigmoid")


def test_the_buttons_give_the_published_run_and_the_repaired_one(lab):
    lab.press("Repaired")
    assert (lab.fit.run.epochs, lab.advice.kind) == (50_000, "good")
    lab.move(start=7)
    lab.press("Published")
    assert "met the goal at epoch 36,600" in lab.status
    assert_allclose(lab.network.weights[0], traffic.fit(lab.X, lab.T).run.network.weights[0], atol=1e-9)


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({"learning_rate": 0.0001}, "crawling"),
        ({"learning_rate": 0.02}, "oscillating"),
        ({"monitor": "last_sample"}, "stopped_early"),
        ({"learning_rate": 1, "momentum": 0}, "diverged"),
        ({"learning_rate": 1, "momentum": 0.99, "output": "sigmoid", "target_range": (0.1, 0.9)}, "saturated"),
    ],
)
def test_it_says_what_went_wrong(lab, changes, kind):
    lab.press("Repaired")
    lab.move(**changes)
    assert lab.advice.kind == kind


def test_a_wrong_version_is_refused_with_the_right_ones():
    with pytest.raises(ValueError, match="published"):
        labs.Traffic("mended")


@pytest.mark.parametrize("changes", [{}, {"start": 5}, {"learning_rate": 0.02, "start": 11}, {"momentum": 0.8}])
def test_the_forecast_is_on_the_chart_and_in_the_status(changes):
    lab = labs.Traffic(output="linear", **changes)
    for axes, forecasts in zip(lab.figure.axes[1:], lab.fit.predict(traffic.FUTURE_X).T, strict=True):
        low, high = axes.get_ylim()
        assert all(low <= value <= high and f"{value:,.0f}" in lab.status for value in forecasts)
        assert axes.get_ylabel() in lab.status  # the unit
    assert "2010 and 2011" in lab.status


def test_advice_improves_the_fit_each_time_and_ends_in_a_good_one(lab, undrawn):
    def worst_mape():
        mape = traffic.percentage_errors(lab.fit.predict(lab.X), lab.T)
        return np.inf if lab.fit.run.outcome == "diverged" else np.max(mape / traffic.GOOD_FIT)

    for settings in some_settings(
        10,
        learning_rate=[0.0001, 0.001, 0.0035, 0.01, 0.035, 0.2, 1],
        momentum=[0, 0.5, 0.9, 0.99],
        start=[0, 1, 7, 20],
        output=["sigmoid", "linear"],
        target_range=[(-1, 1), (0.1, 0.9)],
        monitor=["all", "last_sample"],
    ):
        lab.move(**settings)
        follow_to_the_end(lab, most=5, lower=worst_mape)
        assert worst_mape() < 1, settings
