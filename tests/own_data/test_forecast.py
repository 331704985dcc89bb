import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bp_course import datasets, forecast
from bp_course.own_data.engine import samples


def line(rows=40, noise=0.1, seed=0):
    x = np.linspace(0, 10, rows)
    return pd.DataFrame({"x": x, "y": 2 * x + 5 + np.random.default_rng(seed).normal(0, noise, rows)})


def wave(rows=60):
    return line(rows).assign(y=lambda table: table["y"] + 3 * np.sin(table["x"]))


def said(result):
    return " ".join(result.notes)


@pytest.fixture(scope="module")
def curved():
    return forecast(wave(), ["x"], ["y"], pd.DataFrame({"x": [2.0, 5.0, 20.0, 30.0]}, index=list("abcd")))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("series", [False, True])
def test_a_trend_goes_on_half_a_range_beyond_the_data(seed, series):
    result = forecast(line(seed=seed), ["x"], ["y"], {"x": [15, -5]}, series=series)
    np.testing.assert_allclose(result.predictions["y"], [35, -5], rtol=0.05)
    assert result.outside["x"].tolist() == [0.5, 0.5]
    assert "'x' leaves its range of 0 to 10, by up to 50% of its width" in said(result)


def test_a_network_learns_the_curve_and_leaves_the_trend_to_the_line(curved):
    y = curved.predictions["y"]
    np.testing.assert_allclose(y[["a", "b"]], [9 + 3 * np.sin(2), 15 + 3 * np.sin(5)], atol=0.25)
    assert (y["d"] - y["c"]) / 10 == pytest.approx(np.polyfit(wave()["x"], wave()["y"], 1)[0])
    errors = curved.backtest["y"]
    assert 4 * errors["forecast"] < errors["linear regression"] < errors["naive"]
    assert "hidden units" in said(curved) and curved.validation["y"].idxmin() == curved.evidence[0].chosen[:2]
    assert (curved.spread["y"] > 0).all() and (curved.low["y"] < y).all() and (y < curved.high["y"]).all()


def test_the_seed_decides_everything(curved):
    again, other = (forecast(wave(), "x", "y", curved.new, seed=seed).predictions for seed in (0, 1))
    assert again.equals(curved.predictions) and not other.equals(again)


def test_an_exact_line_needs_no_network(capsys):
    result = forecast(line(noise=0), ["x"], ["y"], [15])
    assert result.predictions["y"][0] == pytest.approx(35)
    assert result.architecture == "A linear fit, with no network."
    assert "Use the network: give hidden=" in " ".join(capsys.readouterr().out.split())


def test_the_band_holds_about_nine_new_cases_in_ten():
    new = line(1000, noise=1, seed=1)
    result = forecast(line(200, noise=1), ["x"], ["y"], new)
    assert 0.85 < new["y"].between(result.low["y"], result.high["y"]).mean() < 0.95


@pytest.mark.parametrize("series", [False, True])
@pytest.mark.parametrize("rows", [5, 6, 12, 15])
def test_a_handful_of_rows_gives_finite_errors(rows, series):
    result = forecast(line(rows), ["x"], ["y"], [11], series=series)
    assert all(np.isfinite(part).all(axis=None) for part in (result.backtest, result.validation, result.high))
    assert "network" in result.backtest.index and (rows >= 12 or not result.evidence[0].chosen.hidden)


@pytest.mark.parametrize("series", [False, True])
def test_a_held_back_row_has_no_say_in_its_own_prediction(series):
    table = wave(100)
    honest = forecast(table, "x", "y", series=series, hidden=3).held_back
    table.loc[99, "y"] = 1e3
    spoilt = forecast(table, "x", "y", series=series, hidden=3).held_back
    assert spoilt["linear regression"][99] == honest["linear regression"][99] and spoilt["forecast"][99] < 30


@settings(max_examples=15)
@given(st.floats(-12, 12), st.floats(-12, 12), st.floats(-1000, 1000))
def test_units_do_not_matter(x_power, y_power, shift):
    table, x_unit, y_unit = line(10), 10**x_power, 10**y_power
    plain = forecast(table, "x", "y", [12]).predictions["y"][0]
    changed = forecast((table + shift) * [x_unit, y_unit], "x", "y", [(12 + shift) * x_unit]).predictions["y"][0]
    assert changed / y_unit - shift == pytest.approx(plain)


def test_a_series_is_noticed_and_put_oldest_first():
    table, inputs = datasets.table("traffic"), ["people", "vehicles", "road_area"]
    forwards, backwards = (forecast(rows, inputs, "passengers", [[73, 4, 1]]) for rows in (table, table[::-1]))
    assert forwards.is_series and list(forwards.held_back.index) == list(range(10, 20))
    assert forwards.predictions.equals(backwards.predictions)


def test_gaps_are_named_and_left_out_and_empty_targets_are_forecast():
    table = line(12, noise=0).astype(object)
    table.loc[2, "x"], table.loc[4, "y"], table.loc[5, "x"], table.loc[11, "y"] = np.nan, "not known", np.inf, None
    before = table.copy()
    result = forecast(table, ["x"], ["y"])
    assert "'x' (index 2, index 5)" in said(result) and "Learnt from 8 rows" in said(result)
    assert result.predictions["y"].to_dict() == pytest.approx({4: 135 / 11, 11: 25})
    assert table.equals(before)


def test_labels_dates_truth_values_constants_and_several_targets():
    days = np.arange(10)
    table = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=10), "地区": ["南", "北"] * 5, "open": days > 6})
    table = table.assign(same=0.1, sales=days + 100 * (days % 2) + 7 * table["open"], flat=3.0).set_axis([0] * 10)
    new = {"day": ["2024-01-21"] * 3, "地区": ["南", "北", "西"], "open": [True] * 3, "same": [0.1, 0.1, 9]}
    result = forecast(table, list(new), ["sales", "flat"], new, series=False)
    np.testing.assert_allclose(result.predictions, [[27, 3], [127, 3], [77, 3]])
    assert "'地区' has the unknown label '西'" in said(result) and "2024-01-10" in said(result)


@pytest.mark.parametrize(
    "new",
    [[3], [[3]], np.array([3.0]), {"x": 3}, {"x": ["3"]}, [{"x": 3}], pd.Series({"x": 3}), pd.Series([3], name="x")],
)
def test_forms_of_new(new):
    assert forecast(line(6, noise=0), "x", "y", new).predictions["y"].tolist() == [pytest.approx(11)]


def test_the_result_shows_itself_with_names_as_text():
    result = forecast(line(6).rename(columns={"y": "<b>y"}), "x", "<b>y", [3])
    assert "<b>" not in result._repr_html_() and "&lt;b&gt;y high" in result._repr_html_()
    assert "backtest error" in repr(result) and "<b>y" in repr(result.model)


@pytest.mark.parametrize(
    "table, inputs, targets, new, message",
    [
        (line(4), "x", "y", None, "needs 5 complete rows, and has 4"),
        (line().assign(x=np.nan), "x", "y", None, "has 0. .*'x' .index 0, index 1"),
        (line(), "xx", "y", None, "no column 'xx'. Did you mean 'x'"),
        (line(), [], "y", None, "at least one input"),
        (line(), ["x", "y"], "y", None, "'y' is named twice"),
        (line().set_axis(["x", "x"], axis=1), "x", "y", None, "more than one column"),
        (line().assign(y="high"), "x", "y", None, "'y' holds labels.*classify"),
        (line().assign(x=[f"name {n}" for n in range(40)]), "x", "y", None, "40 different texts"),
        (line(), "x", "y", {"z": [1]}, "`new` has no column 'x'"),
        (line(), "x", "y", {"x": [1, None, "few"]}, "unreadable value: 'x' .index 1, index 2"),
        (line(200_001), "x", "y", None, "limit of 200,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(table, inputs, targets, new, message):
    with pytest.raises(ValueError, match=message):
        forecast(table, inputs, targets, new)


def test_a_path_is_not_a_table():
    with pytest.raises(TypeError, match="read_table"):
        forecast("table.csv", "x", "y")


def test_labels_count_towards_the_limit_on_inputs(monkeypatch):
    monkeypatch.setattr(samples, "MOST_INPUTS", 2)
    with pytest.raises(ValueError, match="3 inputs"):
        forecast(datasets.table("penguins"), "species", "body_mass_g")


def test_the_band_follows_a_trend_that_bends_beyond_the_data():
    x = np.linspace(0, 12.5, 250)
    table = pd.DataFrame({"x": x, "y": x + 0.02 * x**2 + np.random.default_rng(0).normal(0, 0.05, len(x))})
    result = forecast(table[:200], "x", "y", table[200:], series=True, quiet=True)
    assert table["y"][200:].between(result.low["y"], result.high["y"]).mean() > 0.85


@pytest.mark.parametrize("form", [str, pd.Timestamp.date, lambda day: day.to_period("D")])
def test_dates_in_any_form_make_a_series(form):
    days = [form(day) for day in pd.date_range("2024-01-01", periods=8)]
    table = pd.DataFrame({"when": days, "y": np.arange(8.0)})[::-1]
    result = forecast(table, "when", "y", ["2024-01-11"])
    assert result.is_series and result.predictions["y"][0] == pytest.approx(10)
    with pytest.raises(ValueError, match="Write a date as 2024-01-31"):
        result.model.predict(["11/01/2024"])


def test_numbered_categories_are_labels_and_a_flat_list_is_one_row():
    table = pd.DataFrame({"shop": pd.Categorical([1, 2, 3] * 3), "x": np.arange(9), "y": [0, 50, 10] * 3})
    assert forecast(table, ["shop", "x"], "y", [2, 4]).predictions["y"].tolist() == pytest.approx([50])


def test_a_row_with_one_target_empty_is_forecast():
    table = line(8, noise=0).assign(z=lambda table: table["x"].where(table.index < 7))
    assert forecast(table, "x", ["y", "z"]).predictions["z"].to_dict() == pytest.approx({7: 10})


def test_inputs_that_moved_together_and_then_part_get_a_wide_band():
    table = line(10).assign(third=lambda table: (table["x"] / 3).round(2))
    result = forecast(table, ["x", "third"], "y", [[5, 1.67], [5, 3]])
    usual, parted = (result.high - result.low)["y"]
    assert parted > 20 * usual
