import numpy as np
import pytest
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
    assert (lab.fit.run.epochs, lab.status.endswith("A good fit.")) == (50_000, True)
    lab.press("Published")
    assert "met the goal at epoch 36,600" in lab.status
    assert_allclose(lab.network.weights[0], traffic.fit(lab.X, lab.T).run.network.weights[0], atol=1e-9)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"learning_rate": 0.0001}, "Not there yet"),
        ({"learning_rate": 0.02}, "Unsettled"),
        ({"monitor": "last_sample"}, "stopped too soon"),
        ({"learning_rate": 1, "momentum": 0}, "Diverged"),
        ({"learning_rate": 1, "momentum": 0.99, "output": "sigmoid", "target_range": (0.1, 0.9)}, "Saturated"),
    ],
)
def test_it_says_what_went_wrong(lab, changes, words):
    lab.press("Repaired")
    lab.move(**changes)
    assert words in lab.status


@pytest.mark.parametrize(("arguments", "words"), [({"version": "mended"}, "published"), ({"rate": 1}, "learning_rate")])
def test_a_wrong_name_is_refused_with_the_right_ones(arguments, words):
    with pytest.raises(ValueError, match=words):
        labs.Traffic(**arguments)
