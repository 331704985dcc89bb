"""Tables as bureaus and students write them: each reads as its clean twin does, and a clean one is left alone."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import parse

from bp_course import forecast
from bp_course.own_data.cleaning.sources import from_frame
from bp_course.own_data.cleaning.timeline import find_timeline

VALUES = [103.2, 108.9, 111.4, 119.7, 122.1, 131.6]
PEOPLE = "name,x,y\nA,31,103.2\nB,47,108.9\nC,22,111.4\nD,58,119.7\nE,39,122.1\nF,44,131.6\n"


def newest_first(name, times):
    rows = [f"{time},{value}" for time, value in zip(times.split("|"), VALUES, strict=False)]
    return parse("\n".join([f"{name},y", *rows[::-1]]))


def column(values):
    return parse("x;y\n" + "".join(f"{n % 7}.5;{value}\n" for n, value in enumerate(values)))["y"]


@pytest.mark.parametrize(
    "name, times, last",
    [
        ("Monat", "11.2022|12.2022|01.2023|02.2023", "2023-02-01"),
        ("when", "Dezember 2022|Januar 2023|Februar 2023|März 2023", "2023-03-01"),
        ("when", "nov. 2022|déc. 2022|janv. 2023|févr. 2023", "2023-02-01"),
        ("when", "15 de marzo de 2023|15 de abril de 2023|15 de mayo de 2023", "2023-05-15"),
        ("when", "Sat 15 Apr 2023|Sun 16 Apr 2023|Mon 17 Apr 2023", "2023-04-17"),
        ("when", "2023-01-01 星期日|2023-01-02 星期一|2023-01-03 星期二", "2023-01-03"),
        ("when", "2023-01-01 00:00:00+08:00|2023-02-01 00:00:00+08:00|2023-03-01 00:00:00+08:00", "2023-03-01"),
        ("when", "2022T4|2023T1|2023T2", "2023-04-01"),
        ("when", "4. Quartal 2022|1. Quartal 2023|2. Quartal 2023", "2023-04-01"),
        ("quarter", "2022.4|2023.1|2023.2", "2023-04-01"),
        ("年份", "2021年末|2022年末|2023年末", "2023"),
        ("Year", "2020|2021 1/|2022|2023 2)", "2023"),
        ("周", "第8周|第9周|第10周", "10"),
        ("Year", "FY21|FY22|FY23", "23"),
        ("YEAR,MO,DY", "2023,1,30|2023,1,31|2023,2,1", "2023 2 1"),
        ("Year,Period", "2022,Q04|2023,Q01|2023,Q02", "2023 2"),
        ("", "2020|2021|2022|2023", "2023"),
    ],
)
def test_other_spellings_of_time(name, times, last):
    table = newest_first(name, times)
    timeline = find_timeline(table)
    assert table["y"].tolist() == VALUES[: times.count("|") + 1]
    assert timeline.describe(timeline.read(table)[-1]) == last


@pytest.mark.parametrize(
    "name, times",
    [
        ("Quarter", "Jul-Sep 2022|Oct-Dec 2022|Jan-Mar 2023|Apr-Jun 2023|Jul-Sep 2023|Oct-Dec 2023"),
        ("date", "1月8日|1月9日|1月10日|1月11日|1月12日|1月13日"),
        ("Year", "1990-1994|1995-1999|2000-2004|2005-2009|2010-2014|2015-2019"),
    ],
)
def test_times_that_cannot_be_read_are_never_continued_backwards(name, times):
    table = newest_first(name, times)
    with pytest.raises(ValueError, match=f"'{name}' seems to give the time.*series=True"):
        forecast(table, targets=["y"], horizon=1)
    assert forecast(table[::-1], targets=["y"], horizon=1, series=True).predictions["y"].item() > VALUES[-1]


def test_times_in_a_dataframe_keep_their_own_clock_and_their_months():
    hours = pd.DataFrame({"when": pd.date_range("2024-03-20 08:00", periods=4, freq="h", tz="Asia/Shanghai")})
    for table, last in [
        (hours, "2024-03-20 11:00:00"),
        (pd.DataFrame({"month": [2023.9, 2023.1, 2023.11]}), "2023-11-01"),
    ]:
        prepared = from_frame(table, list(table))
        assert prepared.timeline.describe(prepared.times[-1]) == last


@pytest.mark.parametrize("longer", ["2022", "2023Q1", "2023年上半年"])
def test_a_longer_period_among_months_is_no_sample(longer):
    months = "".join(f"2023-0{n},{value}\n" for n, value in enumerate(VALUES, start=1))
    pd.testing.assert_frame_equal(parse(f"when,y\n{longer},55\n{months}"), parse(f"when,y\n{months}"))


@pytest.mark.parametrize(
    "text",
    [
        PEOPLE + "SD,12.6,10.3",
        PEOPLE + "count,6,6\nmean,40.2,116.2\nstd,12.6,10.3",
        PEOPLE.replace("\n", "\n甲,(1),(2)\n", 1),
        "# Measured in 2020\n# " + PEOPLE.replace(",", " "),
    ],
)
def test_rows_round_a_table(text):
    pd.testing.assert_frame_equal(parse(text), parse(PEOPLE))


def test_a_growth_rate_beside_years_across_the_top():
    table = parse("指标,2020年,2021年,2022年,2023年,年均增长\nA,5,7,8,9,4.6\nB,1,5,2,7,0\n")
    assert table["A"].tolist() == [5, 7, 8, 9]


def test_a_first_row_of_marked_gaps_is_a_sample():
    assert len(parse("?,?,a\n4.9,3.0,b\n6.2,2.9,a\n5,2,b\n")) == 4


@settings(max_examples=25)
@given(st.sampled_from([(2, 0), (1, 1)]), st.integers(1, 500), st.integers(6, 16), st.booleans())
def test_doubling_and_fibonacci_series_keep_their_rows(law, start, rows, falling):
    values = [start, 2 * start]
    while len(values) <= rows:
        values.append(int(np.dot(law, values[:-3:-1])))
    table = pd.DataFrame({"name": list("abcdefghijklmnop")[:rows], "young": values[:-1], "old": values[1:]})
    assert len(parse(table.iloc[:: -1 if falling else 1].to_csv(index=False))) == rows


@pytest.mark.parametrize("name", ["T", "T (K)", "day 7", "2016年"])
def test_measurements_with_a_name_like_a_time_keep_their_order(name):
    assert newest_first(name, "160|180|200|220")[name].tolist() == [220, 200, 180, 160]


def test_one_word_among_many_numbers_marks_a_gap():
    assert column([*VALUES, 99.5, 140.5, *["k.A."] * 12]).isna().sum() == 12


def test_flags_and_lakhs():
    assert column(["1.5", "2.5*", "3.5 p", "4.5 (e)", "1,23,456"]).tolist() == [1.5, 2.5, 3.5, 4.5, 123456]


@pytest.mark.parametrize("last", ["3+", "5more", "3个及以上", ">2"])
def test_an_open_last_level_makes_labels(last):
    assert column(["0", "1", "2", last] * 2).tolist() == ["0", "1", "2", last] * 2


@pytest.mark.filterwarnings("error")
def test_a_small_count_is_no_subtotal_of_the_few_rows_above_it():
    counts = [1, 0, 1, 1, 0, 1, 1, 5, 0, *[2, 3, 0, 5, 1, 8, 3] * 4]
    assert len(parse("name,y\n" + "".join(f"case {n},{count}\n" for n, count in enumerate(counts)))) == len(counts)
