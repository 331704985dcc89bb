from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bp_course import datasets, forecast, load_model, read_table
from bp_course.own_data.models.plain import plain_paths

FAULTS = Path(__file__).parents[1] / "data" / "faults"


def said(result):
    return " ".join(result.notes)


def yearly(values):
    return pd.DataFrame({"year": range(2024 - len(values), 2024), "y": values})


def monthly(count, noise=0.5):
    months = np.arange(count)
    y = 100 + months / 2 + 20 * np.sin(months * np.pi / 6) + np.random.default_rng(0).normal(0, noise, count)
    return pd.DataFrame({"month": pd.date_range("2015-01", periods=count, freq="MS"), "y": y})


@pytest.mark.parametrize(
    "values",
    [np.r_[100 + 2 * np.arange(26), 149, 147.5, 146, 144], 500 + 12 * np.arange(30) - 0.24 * np.arange(30) ** 2],
)
@pytest.mark.parametrize("inputs", [None, [], ["year"]])
def test_a_population_that_has_begun_to_fall_goes_on_falling(values, inputs):
    values = values + np.random.default_rng(0).normal(0, 0.2, 30)
    result = forecast(yearly(values)[::-1], inputs, ["y"], horizon=5)
    assert list(result.predictions.index) == list(result.summary["year"]) == [2024, 2025, 2026, 2027, 2028]
    assert (np.diff([values[-1], *result.predictions["y"]]) < 0).all()
    assert (np.diff((result.high - result.low)["y"]) > 0).all()


def test_a_smooth_series_turns_at_once():
    # China's population in tens of thousands, from its National Bureau of Statistics.
    people = [
        134091,
        134916,
        135922,
        136726,
        137646,
        138326,
        139232,
        140011,
        140541,
        141008,
        141212,
        141260,
        141175,
        140967,
    ]
    assert (np.diff([people[-1], *forecast(yearly(people), targets="y", horizon=3).predictions["y"]]) < 0).all()


@pytest.mark.parametrize("step", [1, -1])
def test_an_unnamed_index_of_years_gives_the_time(step):
    series = pd.Series(np.arange(100.0, 124, 2), range(2012, 2024), name="y")[::step]
    assert forecast(series, targets="y", horizon=1).predictions["y"].to_dict() == pytest.approx({2024: 124})


@pytest.mark.parametrize("count", [24, 38, 60])
def test_the_season_is_found_and_the_dates_go_on(count):
    table = monthly(count + 12)
    result = forecast(table[:count], targets="y", horizon=12)
    assert list(result.predictions.index) == list(table["month"][count:]) and "season of 12" in said(result)
    np.testing.assert_allclose(result.predictions["y"], table["y"][count:], rtol=0.08)


def test_a_season_is_found_in_a_bare_column():
    result = forecast(monthly(38)[["y"]], targets="y", horizon=2)
    assert "season of 12" in said(result) and list(result.summary["step"]) == [39, 40]


def test_gaps_are_filled_and_never_tested():
    table = monthly(50)
    past = table[:38].drop(index=[20, 21]).assign(y=lambda rows: rows["y"].mask(rows.index == 30, -999))
    result = forecast(past, targets="y", horizon=12)
    np.testing.assert_allclose(result.predictions["y"], table["y"][38:], rtol=0.08)
    assert "2016-09-01, 2016-10-01, 2017-07-01" in said(result) and not {20, 21, 30} & set(result.held_back.index)
    assert result.held_back["actual"].tolist() == table["y"][result.held_back.index].tolist()


@pytest.mark.parametrize(
    "name, last", [("year_and_quarter", [2022, 2]), ("date_and_hour", [pd.Timestamp("2023-05-06"), 2])]
)
def test_a_time_in_two_columns_goes_on_in_both(name, last):
    table = read_table(FAULTS / f"{name}.csv")
    assert forecast(table, targets=table.columns[-1], horizon=2).summary.iloc[-1, :2].tolist() == last


def test_one_bad_year_does_not_end_a_firm():
    table = read_table(FAULTS / "last_year_dips.csv")
    assert forecast(table, targets="营业收入", horizon=5).predictions["营业收入"].between(340, 480).all()


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(7, 30), st.sampled_from([0.65, 0.9, 1.5]), st.booleans())
def test_no_forecast_goes_wild_after_a_dip_or_a_spike(seed, count, factor, compounds):
    growth = np.random.default_rng(seed).normal(0.06, 0.02, count)
    y = 100 * np.cumprod(1 + growth) if compounds else 100 + 200 * growth.cumsum()
    ahead = forecast(yearly([*y, factor * y[-1]]), targets="y", horizon=5, quiet=True).predictions["y"] / y[-1]
    assert 0.8 * min(factor, 1) < ahead.min() and ahead.max() < 1.7 * max(factor, 1)


def test_five_values_get_a_band_about_as_narrow_as_the_naive_forecasts():
    result = forecast(yearly([99.3, 99.4, 97.5, 95.6, 94.2]), targets="y", horizon=3)
    assert result.low["y"].min() > 80 and result.high["y"].max() < 102


def test_a_forecast_that_is_held_at_zero_says_so_and_how_to_lift_that():
    table = read_table(FAULTS / "falling_profit.csv")
    assert "held at zero" in said(held := forecast(table, targets="利润", horizon=5)) and "allow_negative=True" in said(
        held
    )
    free = forecast(table, targets="利润", horizon=5, allow_negative=True)
    assert (free.predictions["利润"] < 0).all() and "held at zero" not in said(free)


@pytest.mark.parametrize("name, last_value", [("walk_naive", 2.94), ("walk_season", 2.86)])
def test_a_random_walk_has_no_season_and_is_compared_with_the_last_value(name, last_value):
    result = forecast(read_table(FAULTS / f"{name}.csv"), targets="price", horizon=5)
    errors = result.backtest["price"]
    assert "season" not in result.architecture and errors["naive"] == pytest.approx(last_value, abs=0.005)
    assert errors["naive"] < errors["forecast"] and "'naive' did better" in said(result)


def test_a_seasonal_series_is_compared_with_the_last_value_too():
    errors = forecast(monthly(48), targets="y", horizon=6).backtest["y"]
    assert errors["forecast"] < errors["naive"] < errors["last value"]


def test_years_of_another_calendar_are_never_continued_backwards():
    table = pd.DataFrame({"年份": [f"{year}年" for year in range(112, 100, -1)], "y": np.arange(12.0, 0, -1)})
    assert forecast(table, targets="y", horizon=1).predictions["y"].item() == pytest.approx(13)


def test_steps_of_a_tenth_of_a_second_stay_distinct():
    times = pd.date_range("2024-03-01 12:00", periods=33, freq="100ms")
    result = forecast(pd.DataFrame({"time": times[:30], "y": np.arange(30.0)}), targets="y", horizon=3)
    assert list(result.predictions.index) == list(times[30:])


def test_a_count_gets_no_negative_band():
    result = forecast(yearly([40, 31, 33, 20, 22, 11, 14, 5, 6, 1]), targets="y", horizon=8)
    assert result.low["y"].min() == 0 and (result.low <= result.predictions).all(axis=None)
    assert forecast(yearly([4, 3, 3, 2, 0, -1, -1, -3]), targets="y", horizon=3).predictions["y"].max() < 0


def test_inputs_are_used_when_their_future_is_given(tmp_path):
    rng = np.random.default_rng(0)
    table = monthly(39).assign(offer=rng.choice(["yes", "no"], 39))
    table["y"] += 30 * (table["offer"] == "yes")
    result = forecast(table[:36], "offer", "y", table[36:][::-1][["month", "offer"]], horizon=3)
    np.testing.assert_allclose(result.predictions["y"], table["y"][36:], rtol=0.05)
    assert result.importance["y"]["offer"] > 5
    blank = table.assign(y=table["y"].mask(table.index >= 36))
    assert forecast(blank, "offer", "y", horizon=3).predictions.equals(result.predictions)
    assert "so they are not used" in said(forecast(table[:36], "offer", "y", horizon=3))

    result.save(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert model.predict().equals(result.predictions)
    assert (model.predict(["yes"]) - model.predict(["no"])).iloc[0, 0] == pytest.approx(30, abs=3)
    with pytest.raises(ValueError, match="from 2018-01-01 to 2018-03-01"):
        model.predict({"month": "2018-04", "offer": "no"})


def test_networks_are_used_where_they_help(tmp_path):
    result = forecast(datasets.table("sunspots"), targets="sunspots", horizon=5)
    assert "BP networks" in result.architecture and result.backtest["sunspots"].idxmin() == "forecast"
    result.save(tmp_path / "model.json")
    assert load_model(tmp_path / "model.json").predict().equals(result.predictions)


def test_targets_that_end_at_different_times():
    table = yearly(np.arange(10.0)).assign(z=np.r_[2 * np.arange(8.0), np.nan, np.nan])
    np.testing.assert_allclose(
        forecast(table, targets=["y", "z"], horizon=2).predictions, [[10, 20], [11, 22]], rtol=0.01
    )


def test_no_forecast_in_the_backtest_sees_its_future():
    y = monthly(60)["y"].to_numpy()
    honest, spoilt = (plain_paths(values, 30, 6, {12: 1.0}) for values in (y, np.r_[y[:45], 3 * y[45:]]))
    for one, other in zip(honest[:2], spoilt[:2], strict=True):
        np.testing.assert_allclose(one[29:45], other[29:45])


@settings(max_examples=20)
@given(
    st.integers(0, 10**6),
    st.integers(5, 30),
    st.integers(1, 12),
    st.sampled_from([0, 1e-9, 1, 1e12]),
    st.integers(-1, 1),
)
def test_any_series_gets_a_finite_forecast(seed, count, horizon, unit, side):
    values = unit * (np.random.default_rng(seed).normal(size=count).cumsum() + 20 * side)
    result = forecast(yearly(values), targets="y", horizon=horizon, quiet=True)
    assert len(result.predictions) == horizon and np.isfinite(result.summary).all(axis=None)


@pytest.mark.parametrize(
    "table, options, message",
    [
        (pd.concat([yearly(range(6)), yearly(range(9, 15))]).sort_values("year"), {}, "2018 has 2 rows that differ"),
        (pd.concat([yearly(range(6)), yearly(range(9, 15))]), {}, "one time for each row"),
        (read_table(FAULTS / "years_in_words.csv").rename(columns={"人口": "y"}), {}, "'年份' seems to give the time"),
        (yearly(range(4)), {}, "needs 5 values"),
        (yearly(range(9)), {"horizon": 0}, "whole number of 1 or more"),
        (yearly(range(9)), {"horizon": 10**6}, "limited to 1,000"),
        (yearly(range(9)), {"series": False}, "series=False"),
        (yearly(range(9)).assign(x=range(9)), {"inputs": "x", "new": [1]}, "each of the 2 steps"),
        (pd.DataFrame({"year": [1900, 1901, 1902, 1950, 2020], "y": range(5)}), {}, "too uneven"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(table, options, message):
    with pytest.raises(ValueError, match=message):
        forecast(table, targets="y", **{"horizon": 2} | options)
