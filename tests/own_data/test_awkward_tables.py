"""Forecasts from tables whose order, rows or cells could mislead, read by `read_table` or passed as they are."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tables import parse_table

from bp_course import classify, datasets, forecast, read_table

FAULTS = Path(__file__).parents[1] / "data" / "faults"
READERS = pytest.mark.parametrize("read", [read_table, pd.read_csv])


def said(result):
    return " ".join(result.notes)


def only(result):
    return result.predictions.to_numpy().item()


def test_a_lag_on_a_file_that_was_newest_first_holds_the_past():
    table = read_table(FAULTS / "newest_first.csv")
    table["before"] = table["sales"].shift(1)
    assert only(forecast(table, ["before"], ["sales"], {"before": [214.5]})) == pytest.approx(219.7, abs=0.35)


@pytest.mark.parametrize(
    "make", [lambda y: y.shift(1), lambda y: y[::-1].shift(1), lambda y: y.shift(1).rolling(3).mean(), pd.Series.diff]
)
def test_an_input_that_holds_the_future_is_refused(make):
    table = pd.read_csv(FAULTS / "newest_first.csv")
    table["x"] = make(table["sales"])
    if table["x"].iloc[-1:].hasnans:  # a lead in a table that is oldest first
        table = table[::-1].assign(x=lambda rows: rows["sales"].shift(-1))
    with pytest.raises(ValueError, match="'x' seems to be made from later rows"):
        forecast(table, "x", "sales")


@READERS
@pytest.mark.parametrize("name", ["year_and_quarter", "date_and_hour", "spaced_year_name"])
def test_series_are_tested_on_their_later_half(read, name):
    table = read(FAULTS / f"{name}.csv")
    *times, target = table.columns
    result = forecast(table, times, target)
    assert result.is_series and list(result.held_back.index) == list(table.index[len(table) // 2 :])


@pytest.mark.parametrize("index", [pd.date_range("2024", periods=9, freq="MS"), pd.Index(range(2001, 2010), name="年")])
def test_an_index_may_give_the_time(index):
    table = pd.DataFrame({"x": [3, 1, 4, 1, 5, 9, 2, 6, 5]}, index).assign(y=lambda rows: 2.5 * rows["x"])
    result = forecast(table[::-1], "x", "y", [4])
    assert result.is_series and only(result) == pytest.approx(10) and result.held_back.index[-1] == index[-1]


def test_one_model_fills_a_gap_and_forecasts():
    table = read_table(FAULTS / "growth_row.csv").astype(float)
    table["客运量"] += 30 * (table.index - 9) ** 2
    true, table.loc[8, "客运量"] = table["客运量"][8], np.nan
    both = forecast(pd.concat([table, pd.DataFrame({"年份": [2024], "人口": [659.0]}, [19])]), "人口", "客运量")
    gap, ahead = both.predictions["客运量"]
    assert gap == pytest.approx(true, rel=0.03) and ahead > table["客运量"].max()


def test_with_lags_the_naive_baseline_knows_last_year_too():
    table = datasets.table("sunspots").tail(100)
    table = table.assign(two=table["sunspots"].shift(2), one=table["sunspots"].shift(1))
    held = forecast(table, ["two", "one"], "sunspots").held_back
    assert np.abs(held["naive"] - table["one"][held.index]).max() < 3  # and the mean change


def test_the_naive_forecast_is_chosen_where_the_inputs_tell_nothing():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"year": range(1980, 2020), "x": rng.normal(size=40), "y": rng.normal(5, 1, 40).cumsum()})
    result, y = forecast(table, "x", "y", {"year": [2021, 2020], "x": [0, 0]}), table["y"].to_numpy()
    np.testing.assert_allclose(result.predictions["y"], y[-1] + np.diff(y).mean() * np.array([2, 1]))
    assert result.architecture.startswith("The last value plus the mean change")


@pytest.mark.parametrize(
    "row",
    ["年均增长(%),1.5,7.5", "累计,10949.8,134600", ",10949.8,134600", "38266,10949.8,134600"],
)
def test_a_summary_in_a_dataframe_is_no_sample(row):
    clean = read_table(FAULTS / "growth_row.csv").head(11)
    sums = clean.sum().round(1)
    row = row.replace("10949.8,134600", "{1},{2}".format(*sums)).replace("38266", f"{sums.iloc[0]:.0f}")
    table = pd.read_csv(io.StringIO(clean.to_csv(index=False) + row))
    result = forecast(table, "人口", "客运量", [600])
    assert only(result) == only(forecast(clean, "人口", "客运量", [600])) and "index 11" in said(result)


@pytest.mark.parametrize("caption, summary", [("Total", "sum"), ("Ø", "mean"), ("Maximum", "max")])
def test_a_summary_under_a_label_in_the_index(caption, summary):
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (9, 2)), columns=["x", "y"])
    table.loc[caption] = table.agg(summary)
    assert "Learnt from 9 rows" in said(forecast(table, "x", "y"))


def test_no_is_a_label():
    assert only(forecast(read_table(FAULTS / "yes_no.csv"), ["促销", "气温"], "销量", ["无", 20])) == pytest.approx(120)


def test_a_spectrum_has_more_inputs_than_rows():
    rng = np.random.default_rng(0)
    amounts = rng.uniform(size=(60, 3))
    peaks = np.exp(-(((np.arange(401) - np.array([[100], [180], [300]])) / 40) ** 2))
    table = pd.DataFrame(amounts @ peaks + rng.normal(0, 0.01, (60, 401))).assign(octane=85 + amounts @ [3, -2, 1])
    result = forecast(table[:50], range(401), "octane", 1.5 * table[50:])
    np.testing.assert_allclose(result.model.predict(table[50:])["octane"], table["octane"][50:], atol=0.05)
    assert len(said(result)) < 2000


def test_a_row_that_cannot_be_predicted_is_named():
    result = forecast(read_table(FAULTS / "nothing_to_predict.csv"), "offered", "price")
    assert result.predictions.empty and "value: 'offered' (index 8)" in said(result)


def test_a_missing_duration_is_a_gap():
    table = pd.DataFrame({"wait": pd.to_timedelta([1, 2, None, 4, 7, 5, 3], "h"), "y": [2, 4, 9, 8, 14, 10, 6]})
    result = forecast(table, "wait", "y", {"wait": [pd.Timedelta(minutes=90), "6h"]})
    assert result.predictions["y"].tolist() == pytest.approx([3, 12]) and "'wait' (index 2)" in said(result)


def test_text_in_a_dataframe_is_read_as_a_file_is():
    table = pd.DataFrame({"月": [f"2024年{n}月" for n in range(1, 8)], "x": [f"{n * n}%" for n in range(7)]})
    result = forecast(table.assign(y=np.arange(7) ** 2 + 0.5), "x", "y", ["66%"])
    assert result.is_series and only(result) == pytest.approx(66.5)


def test_a_result_owns_its_data():
    table, new, results = datasets.table("traffic"), pd.DataFrame({"people": [0.0]}), []
    for people in (30, 45, 60):
        new["people"] = people
        results.append(forecast(table, ["people"], ["passengers"], new))
    assert [result.summary["people"].item() for result in results] == [30, 45, 60]

    array, inputs = np.array([[50.0]]), ["people"]
    result = forecast(table, inputs, "passengers", array)
    parts = ("predictions", "low", "summary", "metrics", "held_back", "backtest", "outside")
    before = [getattr(result, part).copy() for part in parts]
    array[:], table.iloc[:, 1:] = 0, 1
    inputs.clear()
    for part in parts:
        handed = getattr(result, part)
        handed.iloc[:, -1] = 0
    assert all(getattr(result, part).equals(kept) for part, kept in zip(parts, before, strict=True))
    assert result.model.predict({"year": 1995, "people": 30}).iloc[0, 0] > 10_000


@pytest.mark.parametrize("job", [forecast, classify, lambda *names: forecast(*names, horizon=2)])
@pytest.mark.parametrize("cell", ["1.2万", "<0.5", "1,5"])
def test_a_half_read_cell_is_refused_in_a_dataframe_as_in_a_file(job, cell):
    table = pd.DataFrame({"x": [*np.arange(11) + 0.5, cell], "y": [0, 1] * 6})
    with pytest.raises(ValueError) as in_file:
        parse_table(table.to_csv(index=False).encode())
    with pytest.raises(ValueError) as in_dataframe:
        job(table, "x", "y")
    assert str(in_dataframe.value) == str(in_file.value).replace("row 13", "index 11")


def test_a_footnote_or_a_code_in_a_dataframe_is_no_half_read_cell():
    table = pd.DataFrame({"x": [*map(str, range(11)), "-999", "Source: census 2020"], "y": [*range(12), None]})
    assert "Learnt from 11 rows." in forecast(table, "x", "y").notes
