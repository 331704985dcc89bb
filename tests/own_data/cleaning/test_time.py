"""Which columns give the time, how dates are spelt, and which times come next."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import parse

from bp_course import datasets, read_table
from bp_course.own_data.cleaning.sources import from_frame
from bp_course.own_data.cleaning.spacing import Spacing
from bp_course.own_data.cleaning.timeline import find_timeline

FAULTS = Path(__file__).parents[2] / "data" / "faults"


def column(name, cells, **options):
    return parse(f"{name};y\n" + "".join(f"{cell};{n * n % 5}\n" for n, cell in enumerate(cells)), **options)[name]


def next_times(table, count=2):
    prepared = from_frame(table, list(table))
    timeline, times = prepared.timeline, prepared.times
    spacing = Spacing.of(times, timeline.is_dated)
    return [timeline.describe(time) for time in spacing.after(times[-1], count)], spacing.season


@pytest.mark.parametrize(
    "name, columns",
    [("year_and_quarter", "year quarter"), ("date_and_hour", "date hour"), ("newest_first", "month")],
)
def test_the_columns_that_give_the_time(name, columns):
    table = read_table(FAULTS / f"{name}.csv")
    timeline = find_timeline(table)
    assert timeline.columns == columns.split() and (np.diff(timeline.read(table)) > 0).all()


@pytest.mark.parametrize(
    "name", ["年 份", "年份 Year", "年份\n年", "YEAR", "Année", "fiscal_year", "统计年度", "year (end)"]
)
def test_names_of_a_year(name):
    header = f"{name},y".replace("\n年,y", ",y\n年,人")
    table = parse(header + "\n2020,1\n2015,5\n2010,2\n2000,7\n")
    assert find_timeline(table).columns == [table.columns[0]] and table.iloc[:, 0].tolist() == [2000, 2010, 2015, 2020]


def test_consecutive_years_need_no_name():
    assert find_timeline(parse("2001,5\n2002,3\n2003,9\n2004,4\n")).columns == ["column 1"]


@pytest.mark.parametrize(
    "table",
    [
        datasets.table("penguins"),
        pd.DataFrame({"month": [*range(2, 13), 1]}),
        pd.DataFrame({"year built": [1990, 1952, 2011, 1978, 2003, 1966]}),
        pd.DataFrame({"birthday": ["1990-03-01", "1952-07-09", "2011-01-30", "1978-02-02", "2003-12-01"]}),
        pd.DataFrame({"year": [2020, 2021, 2022] * 3, "firm": [1, 1, 1, 2, 2, 2, 3, 3, 3]}),
        *(pd.DataFrame({name: range(1, 9)}) for name in ("sales per day", "study time", "hours", "去年", "x")),
    ],
)
def test_separate_cases_have_no_timeline(table):
    assert find_timeline(table) is None


@pytest.mark.parametrize(
    "columns, following, season",
    [
        ({"年": [2023] * 3 + [2024] * 3, "月": [10, 11, 12, 1, 2, 3]}, ["2024 4", "2024 5"], 12),
        ({"Month": ["Nov", "Dec", "Jan", "Feb"], "Year": [2023, 2023, 2024, 2024]}, ["2024 3", "2024 4"], 12),
        (
            {"年份": ["2023年", None, None, None, "2024年", None], "期": [f"第{n}季度" for n in "一二三四一二"]},
            ["2024 3", "2024 4"],
            4,
        ),
        ({"Jahr": [2023] * 4, "Quartal": [1, 2, 3, 4]}, ["2024 1", "2024 2"], 4),
        ({"year": [2020] * 3, "week": [50, 51, 52]}, ["2020 53", "2021 1"], 52),
        ({"year": [2024] * 3, "month": [2] * 3, "day": [26, 27, 28]}, ["2024 2 29", "2024 3 1"], 7),
        ({"date": ["2024-01-01"] * 3, "time": ["21:00", "22:00", "23:00"]}, ["2024-01-02 0", "2024-01-02 1"], 24),
        ({"day": [1, 1, 2, 2], "hour": [0, 12, 0, 12]}, ["3 0", "3 12"], 1),
        ({"month": [202311, 202312, 202401]}, ["2024-02-01", "2024-03-01"], 12),
        ({"when": pd.date_range("2023-11-30", periods=3, freq="ME")}, ["2024-02-29", "2024-03-31"], 12),
        (
            {"when": pd.date_range("2023-11-01", periods=3, freq="MS", tz="Asia/Shanghai")},
            ["2024-02-01", "2024-03-01"],
            12,
        ),
        ({"when": pd.period_range("2023Q1", periods=4, freq="Q")}, ["2024-01-01", "2024-04-01"], 4),
        ({"when": pd.bdate_range("2024-01-01", periods=20)}, ["2024-01-29", "2024-01-30"], 5),
        ({"year": [2000, 2005, 2010, 2020]}, ["2025", "2030"], 1),
        ({"year": [2003, 2001, 2002, 2005, 2004]}, ["2006", "2007"], 1),
        ({"月份": ["3月", "2月", "1月"]}, ["4", "5"], 1),
        ({"year": [1, 1, 1, 1, 2, 2, 2], "quarter": ["I", "II", "III", "IV", "I", "II", "III"]}, ["2 4", "3 1"], 1),
        ({"Jahr": [2024] * 4, "Monat": ["Februar", "März", "April", "Mai"]}, ["2024 6", "2024 7"], 12),
        (
            {"Date": ["13/03/2004"] * 3, "Time": ["18.00.00", "19.00.00", "20.00.00"]},
            ["2004-03-13 21", "2004-03-13 22"],
            24,
        ),
        ({"t": [0.1, 0.2, 0.3]}, ["0.4", "0.5"], 1),
    ],
)
def test_the_next_times_and_the_season(columns, following, season):
    assert next_times(pd.DataFrame(columns)) == (following, season)


@settings(max_examples=40)
@given(st.sampled_from(["YS", "YE", "QS", "QE", "MS", "ME", "W", "2W", "D", "B", "h", "15min"]), st.integers(0, 9999))
def test_dates_go_on_as_pandas_counts_them_even_with_a_gap(frequency, seed):
    dates = pd.date_range(pd.Timestamp("1990") + pd.Timedelta(days=seed), periods=33, freq=frequency)
    following, _ = next_times(pd.DataFrame({"date": dates[:30].delete(1 + seed % 28)}), 3)
    assert list(map(pd.Timestamp, following)) == list(dates[30:])


@pytest.mark.parametrize(
    "name, cells, first, last",
    [
        ("日期", "23/11/01 23/12/01 24/01/01", "2023-11-01", "2024-01-01"),
        ("date", "23.11.29 23.11.30 23.12.01", "2023-11-29", "2023-12-01"),
        ("date", "99/12/30 99/12/31 00/01/01", "1999-12-30", "2000-01-01"),
        ("date", "13/02/24 14/02/24 15/02/24", "2024-02-13", "2024-02-15"),
        ("date", "Dec-68 Jan-69", "1968-12-01", "1969-01-01"),
        ("date", "31/01/65 28/02/65", "1965-01-31", "1965-02-28"),
        ("date", "31-Jan-65 28-Feb-65", "1965-01-31", "1965-02-28"),
        ("date", " ".join(f"Jan-{year % 100:02}" for year in range(1920, 2021, 5)), "1920-01-01", "2020-01-01"),
        ("when", "2023M12 2024M01", "2023-12-01", "2024-01-01"),
        ("when", "12/2023 1/2024", "2023-12-01", "2024-01-01"),
        ("when", "Q4-2023 Q1-2024", "2023-10-01", "2024-01-01"),
        ("when", "23年12月 24年1月", "2023-12-01", "2024-01-01"),
        ("when", "2023年下半年 2024年上半年", "2023-07-01", "2024-01-01"),
        ("order date", "45323 45335", "2024-02-01", "2024-02-13"),
    ],
)
def test_spellings_and_centuries(name, cells, first, last):
    assert column(name, cells.split()).iloc[[0, -1]].tolist() == [pd.Timestamp(first), pd.Timestamp(last)]


@pytest.mark.parametrize(
    "name, cells", [("日期", "23/01/15 23/02/15 23/03/15"), ("date", "21/01/01 22/01/01 23/01/01")]
)
def test_a_year_that_could_be_at_either_end_is_refused(name, cells):
    with pytest.raises(ValueError, match="whether the year comes first or last"):
        column(name, cells.split())
    assert column(name, cells.split(), day_first=True)[0].day == int(cells[:2])


@pytest.mark.parametrize(
    "name", ["sales to date", "Year-to-date", "cost_by_date", "update", "截至日期销量", "per month"]
)
def test_an_amount_named_after_a_date_is_a_number(name):
    assert column(name, [25000, 26000, 31000]).tolist() == [25000, 26000, 31000]


def test_years_across_the_top_beside_several_columns_of_labels():
    table = read_table(FAULTS / "two_label_columns.csv")
    assert list(table) == ["year", "Northland", "Southland"] and table["year"].tolist() == list(range(2011, 2019))
    bank = (
        '"Data Source","Indicators",\n\n"Country","Code","Indicator","2010 [YR2010]","2011 [YR2011]","2012 [YR2012]",'
        '"2013 [YR2013]","2014 [YR2014]",\n'
        '"Chad","TCD","People","","2","3","5","6",\n"Chad","TCD","Cars","","..","7","9","8",\n'
    )
    table = parse(bank)
    assert list(table) == ["year", "People", "Cars"] and table.iloc[-1].tolist() == [2014, 6, 8]


@pytest.mark.parametrize("times", ["Jan-23,Feb-23,Mar-23", "2023Q1,2023Q2,2023Q3", "2020/21,2021/22,2022/23"])
def test_other_times_across_the_top(times):
    table = parse(f"item,code,{times},Total\nrice,7,1,2,4,7\ntea,9,5,3,9,17\n")
    assert table["rice"].tolist() == [1, 2, 4] and find_timeline(table)


def test_every_quantity_down_the_side_is_kept():
    table = parse("item,2020,2021,2022\na,1,2,4\nb,5,3,9\nc,2,2,7\nTotal population,9,8,9\nGrowth,1%,2%,4%\nMax,3,4,4")
    assert list(table) == ["year", "a", "b", "c", "Total population", "Growth", "Max"]


def test_years_beside_a_class_are_inputs():
    table = parse("firm,2021,2022,2023,failed\na,1,2,4,no\nb,5,3,9,yes\nc,2,2,2,no\n")
    assert table.shape == (3, 5) and "not turned" in " ".join(table.attrs["notes"])
