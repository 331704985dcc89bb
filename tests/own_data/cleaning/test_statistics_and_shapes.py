"""A row that names a statistic is judged by its numbers; and what cannot be read rightly is refused."""

import numpy as np
import pandas as pd
import pytest
from tables import parse

from bp_course import forecast

PEOPLE = "name,x,y\nA,31,103.2\nB,47,108.9\nC,22,111.4\nD,58,119.7\nE,39,122.1\nF,44,131.6\nG,35,99.5\nH,52,125.3\n"


@pytest.mark.parametrize("rows", ["SD,12,11", "σ,10.9,11", "Mittel,41,115\nStd. dev,12,11"])
def test_standard_deviations_with_few_digits(rows):
    pd.testing.assert_frame_equal(parse(PEOPLE + rows), parse(PEOPLE))


@pytest.mark.parametrize("percentiles", [None, [0.1, 0.5, 0.9]])
@pytest.mark.parametrize("digits", [1, 6])
@pytest.mark.parametrize("index", ["names", "numbers"])
def test_an_appended_describe(index, digits, percentiles):
    table = parse(PEOPLE).set_index("name")
    table = table if index == "names" else table.reset_index(drop=True)
    both = pd.concat([table, table.describe(percentiles).round(digits)])
    assert parse(both.to_csv())["y"].tolist() == table["y"].tolist()


@pytest.mark.parametrize("index", ["name", None])
def test_an_appended_describe_in_a_dataframe(index):
    table = parse(PEOPLE).set_index(index) if index else parse(PEOPLE)
    clean, both = (
        forecast(each, inputs=["x"], targets=["y"], new={"x": [40]}, quiet=True).predictions
        for each in (table, pd.concat([table, table.describe()]))
    )
    pd.testing.assert_frame_equal(both, clean)


@pytest.mark.parametrize("name", ["Both", "Total", "男女"])
@pytest.mark.parametrize("order", [["year"], ["sex"], ["y"]])
def test_a_label_that_is_the_sum_of_the_others_in_a_panel(name, order):
    rows = []
    for year, (men, women) in enumerate(np.random.default_rng(0).integers(200, 900, (6, 2)), start=2015):
        rows += [(year, "Male", men, 3.5), (year, "Female", women, 4.5), (year, name, men + women, 4.1)]
    table = pd.DataFrame(rows[1:], columns=["year", "sex", "y", "rate"]).sort_values(order)
    assert parse(table.to_csv(index=False))["y"].tolist() == table["y"][table["sex"] != name].tolist()


def test_labels_in_a_fixed_ratio_are_no_panel_with_a_sum():
    rows = [f"{label},{x},{k * x}" for x in (113, 257, 391, 540) for k, label in enumerate("abc", start=1)]
    assert len(parse("\n".join(["spring,x,y", *rows]))) == 12


@pytest.mark.parametrize("name", ["Max", "Min", "Average", "Total fat", "control", "Total", "SD"])
def test_a_row_that_only_has_the_name_of_a_statistic_is_kept(name):
    assert parse(f"{PEOPLE}{name},49,107.3")["name"].iloc[-1] == name
    assert len(parse(PEOPLE.replace("D,", f"{name},"))) == 8


def test_a_control_among_doses_and_a_firm_beside_years():
    assert parse("dose,y\n1,5.2\n2,6.1\n5,8.4\n10,9.9\ncontrol,4.8")["y"].iloc[-1] == 4.8
    assert list(parse("firm,2020,2021,2022\nShell,180,261,381\nTotal,140,205,280")) == ["year", "Shell", "Total"]


@pytest.mark.parametrize("row", ["Max,58,131.6", "Min,22,99.5", "Average,41,115", "Total,328,", "Median,41.5,115.55"])
def test_a_row_that_is_the_statistic_of_its_name_is_skipped(row):
    pd.testing.assert_frame_equal(parse(PEOPLE + row), parse(PEOPLE))


def test_a_total_of_more_than_is_listed_is_refused():
    with pytest.raises(ValueError, match="'Total' is far larger than the others"):
        parse(PEOPLE + "Total,900,2500")


@pytest.mark.parametrize(
    "years", [range(1980, 2025, 5), range(1800, 1890, 10), [1947, 1953, 1964, 1972, 1982, 1990, 2000, 2010, 2020]]
)
def test_years_far_apart_under_any_name(years):
    clean = pd.DataFrame({"Zensus": years, "y": [100 + 7 * n + n % 3 for n in range(9)]})
    table = parse(clean[::-1].to_csv(index=False))
    pd.testing.assert_frame_equal(table, clean)
    ahead = forecast(clean[::-1], targets=["y"], horizon=1, quiet=True).predictions
    assert ahead.index[0] > years[-1] and ahead["y"].iloc[0] > 158
    table["before"] = table["y"].shift(1)
    assert forecast(table, ["before"], ["y"], new={"before": [158]}, quiet=True).predictions["y"].iloc[0] > 158


def test_amounts_near_2000_are_not_years_beside_a_time():
    assert parse("stock,day\n2040,1\n2030,2\n2020,3\n2010,4\n2000,5")["day"].tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("cell", ["1.2万", "△5", "108.9 b", "<0.5", "about 3", "5 kg", "10²", "108,9", "1.108,9"])
def test_a_cell_that_holds_a_number_is_never_a_gap(cell):
    with pytest.raises(ValueError, match="row 3") as refusal:
        parse(PEOPLE.replace("108.9", f'"{cell}"'))
    assert repr(cell) in str(refusal.value) and "'y'" in str(refusal.value)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("year,y,year,y\n2000,5,2003,9\n2001,6,2004,11\n2002,8,2005,12", "side by side"),
        ("year,y\n2000,5\n2001,6\n2002,8\nyear,z\n2003,90\n2004,95", "Row 5 .* second table"),
        ("x,y\n1,5\n2,6\n3,8\n\nOther\nu,z\n7,90\n4,95", "Row 7 .* second table"),
        ("item,2000,2001,2002\nA,1,3,4\n\nitem,2003,2004,2005\nA,6,7,9", "Row 4 .* second table"),
    ],
)
def test_two_tables_in_a_sheet_are_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


def test_blocks_with_the_same_times_have_no_horizon_and_a_matrix_keeps_its_months_apart():
    block = "year,y\n" + "".join(f"{2000 + n},{n * n}\n" for n in range(8))
    with pytest.raises(ValueError, match="one time for each row"):
        forecast(parse(block + block.replace("\n2", "5\n2").replace("y5", "y")), targets=["y"], horizon=1)
    matrix = parse("year,Jan,Feb,Mar\n2020,1,2,4\n2021,5,7,8\n2022,9,11,12")
    assert list(matrix) == ["year", "Jan", "Feb", "Mar"] and len(matrix) == 3
