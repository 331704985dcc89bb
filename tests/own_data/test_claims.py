"""A model is tested as it will be used, so its scores and its band hold on rows that it has never seen."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bp_course import classify, forecast, load_model, read_table
from bp_course.own_data.engine import splits

ROOT = Path(__file__).parents[2]
FAULTS = ROOT / "tests" / "data" / "faults"
SIMULATIONS = runpy.run_path(str(ROOT / "benchmarks" / "forecast_claims.py"))


def case(name):
    return SIMULATIONS["PROCESSES"][name](np.random.default_rng(0))


def said(result):
    return " ".join(result.notes)


# So few seeds need wider limits than the benchmark's. The faults that these guard against were far outside them.
@pytest.mark.parametrize(
    "name",
    ["subjects, classes", "dated subjects, classes", "each row three times", "row numbers", "up in ten days"],
)
def test_the_claimed_accuracy_is_near_the_true_one(name):
    found = SIMULATIONS["measure"](name, range(8))
    assert abs(found["claimed"] - found["true"]) < 9


@pytest.mark.parametrize("name", ["subjects, numbers", "two shops", "a gap of 20", "24 to 27 months"])
def test_the_claimed_error_and_the_band_are_near_the_truth(name):
    found = SIMULATIONS["measure"](name, range(6))
    assert 0.65 < found["claimed"] / found["true"] < 1.5 and found["in band"] > 80


@pytest.mark.parametrize("name", ["proportional, top fifth", "proportional, bottom fifth"])
def test_the_band_follows_errors_that_grow_with_the_size(name):
    assert 83 < SIMULATIONS["measure"](name, range(3))["in band"] < 97


def test_the_group_is_found_and_named_and_can_be_given_or_refused():
    table = case("subjects, classes").table
    assert "Rows with the same 'subject' count as one subject" in said(classify(table, list("abc"), "y"))
    assert classify(table, list("abc"), "y", group=False).backtest["y"]["classifier"] > 0.9
    table = table.assign(subject=table["subject"] + 0.5).rename(columns={"subject": "k"})
    assert classify(table, list("abc"), "y", group="k").backtest["y"]["classifier"] < 0.75
    with pytest.raises(ValueError, match="no column 'patient'"):
        classify(table, list("abc"), "y", group="patient")


def test_equal_rows_of_a_designed_experiment_are_no_copies():
    table = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]})
    assert classify(pd.concat([table] * 15), ["a", "b"], "y").backtest["y"]["classifier"] == 1


def test_a_row_number_is_never_a_silent_input():
    table = read_table(FAULTS / "student_numbers.csv")
    result = classify(table, ["学号", "身高", "体重"], "是否合格", [2023101, 170, 60])
    assert "it numbers the rows: '学号'" in said(result) and result.backtest["是否合格"]["classifier"] < 0.65
    assert result.summary["学号"].tolist() == [2023101]
    table = pd.DataFrame({"x": range(20), "z": np.arange(20) % 3, "y": np.arange(20) * 2.5})
    result = forecast(table, ["x", "z"], "y", [30, 1])
    assert "'x' counts up row by row" in said(result) and result.predictions["y"].item() == pytest.approx(75)


def test_a_panel_continues_each_of_its_series(tmp_path):
    table, further, inputs, _ = case("two shops")
    table = table.assign(y=table["y"] + 100 * (table["shop"] == "north")).sort_values("shop")
    result = forecast(table, "a", "y", further[["date", "shop", "a"]].head(2))
    np.testing.assert_allclose(result.predictions["y"], further["y"].head(2) + [100, 0], atol=4)
    assert result.held_back["date"].min() > table["date"].quantile(0.45)
    result.save(tmp_path / "model.json")
    assert load_model(tmp_path / "model.json").predict(further.head(2)).equals(result.predictions)


def test_one_empty_cell_does_not_change_the_test():
    table = read_table(FAULTS / "gap_one.csv")
    with_gap, filled = (forecast(each, ["wind", "damp"], "dust") for each in (table, table.fillna(55.0)))
    scores = [each.metrics.loc["dust", "held back", "forecast"]["R²"] for each in (with_gap, filled)]
    assert with_gap.is_series and with_gap.notes[1] == filled.notes[1] and max(scores) < 0.2
    assert with_gap.predictions["dust"].item() == pytest.approx(table["dust"][[149, 151]].mean(), abs=8)


def test_future_rows_with_no_time_are_asked_for_it():
    table, further, inputs, _ = case("drifting, 8 ahead")
    with pytest.raises(ValueError, match="have no time. Give 'date' for each.*series=True.*series=False"):
        forecast(table, inputs, "y", further[inputs])
    in_order, dated = forecast(table, inputs, "y", further[inputs], series=True), forecast(table, inputs, "y", further)
    assert in_order.predictions.equals(dated.predictions) and in_order.high.equals(dated.high)


def test_dated_classes_are_tested_on_later_times_beside_the_last_class():
    table = case("up in ten days").table.sample(frac=1, random_state=0)
    result = classify(table, list("abc"), "y")
    assert result.held_back["date"].min() == table["date"].sort_values().iloc[200]
    assert "last value" in result.backtest.index and not classify(table, list("abc"), "y", series=False).is_series


@given(st.lists(st.integers(0, 40), min_size=5, max_size=120))
def test_random_folds_keep_a_group_on_one_side_and_test_each_row_once(groups):
    groups = pd.factorize(np.array(groups))[0]
    folds = splits.random_folds(groups, None, seed=0)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(groups)))
    assert not any(set(groups[fold.train]) & set(groups[fold.test]) for fold in folds)


@given(st.sets(st.tuples(st.integers(0, 60), st.integers(0, 2)), min_size=12), st.sampled_from([None, (1, 1), (2, 7)]))
def test_a_backtest_knows_only_the_past_of_the_same_subject(rows, reach):
    steps, subjects = np.array(sorted(rows)).T
    for split in splits.later_times(steps.astype(float), subjects, reach):
        origins = steps[split.test] - split.steps
        assert steps[split.train].max() <= origins.min() and (steps[split.before] <= origins).all()
        assert (subjects[split.before] == subjects[split.test]).all() and (split.steps > 0).all()
        assert reach is None or reach[0] <= split.steps.min() <= split.steps.max() <= reach[1]


def test_the_commonest_of_equal_classes_scores_as_chance_does():
    result = classify(case("three equal classes").table, list("abc"), "y", quiet=True)
    assert result.backtest["y"]["commonest class"] == pytest.approx(1 / 3)
