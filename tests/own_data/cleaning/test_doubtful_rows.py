"""Rows and cells that are not what they seem, and ordinary ones that must be left alone."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import notes, parse, parse_table

from bp_course import forecast, read_table
from bp_course.classroom.homework import read_class_list

FAULTS = Path(__file__).parents[2] / "data" / "faults"
YEARS = "年份,人口,客运量\n" + "".join(f"{2015 + n},{501.2 + 7.3 * n:.1f},{2914 + 431 * n + n % 3}\n" for n in range(8))
TOWNS = "town,area,people\nAyr,31.5,4410\nBude,12.25,980\nCrewe,48,7125\nDeal,20.5,3050\nEly,17,2011\nFrome,26,2733\n"


def column(values, **options):
    return parse("x,y\n" + "".join(f"{n % 7}.5,{value}\n" for n, value in enumerate(values)), **options)


def test_a_growth_rate_is_not_the_newest_year():
    table = read_table(FAULTS / "growth_row.csv")
    assert table["年份"].tolist() == list(range(2005, 2024)) and "row 21 ('年均增长(%)" in notes(table)


@pytest.mark.parametrize(
    "row",
    [f"{caption},1.5,7.5" for caption in ("累计", "Total sales", "Total (all)", "合计（元）", "Insgesamt", "합계", "")]
    + ["2015-2022,1.5,7.5", "2022年比上年增长,1.5%,7.5%", "CAGR,1.5%,", "16148,4214.0,35387", "2018.5,526.75,4423.375"],
)
@pytest.mark.parametrize("at_the_top", [False, True])
def test_a_row_of_a_series_that_has_no_time_is_skipped(row, at_the_top):
    table = parse(YEARS.replace("\n", f"\n{row}\n", 1) if at_the_top else YEARS + row)
    pd.testing.assert_frame_equal(table, parse(YEARS))
    assert "Skipped" in notes(table)


@pytest.mark.parametrize(
    "clean, rows",
    [(TOWNS, f"{caption},155.25,20309") for caption in ("", "All towns", "全县", "Gesamt")]
    + [
        (TOWNS, rows)
        for rows in (
            "Mittel,25.88,3384.8",
            "All,,20309",
            "All,25.9,20309",
            "All,155.3,20310",
            "Total (2020),150,20100",
            "Max,48,7125",
        )
    ],
)
def test_a_row_that_names_a_sum_or_a_mean_and_holds_it_is_skipped(clean, rows):
    table = parse(clean + rows)
    pd.testing.assert_frame_equal(table, parse(clean))
    assert "Skipped" in notes(table)


def test_totals_over_their_rows_and_subtotals_between_them():
    header, *rows = TOWNS.splitlines()
    north, south, whole = "North total,91.75,12515", "南部小计,63.5,7794", "Grand total,155.25,20309"
    for lines in (
        [whole, *rows],
        [*rows[:3], north, *rows[3:], south, whole],
        [whole, north, *rows[:3], south, *rows[3:]],
    ):
        pd.testing.assert_frame_equal(parse("\n".join([header, *lines])), parse(TOWNS))


def test_a_caption_in_a_later_column_of_years():
    assert len(parse("序号,年份,y\n1,2020,3\n2,2021,4\n3,2022,7\n4,2023,12\n5,同比,5%")) == 4


@pytest.mark.parametrize("seed", range(30))
def test_a_party_with_half_of_the_seats_is_a_sample(seed):
    seats = [50, *np.random.default_rng(seed).multinomial(50, [0.2] * 5)]
    table = pd.DataFrame({"party": ["Red", "Blue", "Green", "Gold", "Grey", "Pink"], "seats": seats})
    assert len(parse(table[:: 1 if seed % 2 else -1].to_csv(index=False))) == 6


@pytest.mark.parametrize("word", ["absent", "缺考", "ND"])
@pytest.mark.parametrize("header, first", [("name,sex,score", "Ann,F,{}"), ("姓名,成绩,备注分", "Ann,{0},{0}")])
def test_a_first_sample_with_a_word_for_its_number_is_no_header(word, header, first):
    others = "Bo,M,71\nCy,M,64\nDi,F,88\nEd,M,90" if "sex" in header else "Bo,7,71\nCy,4,64\nDi,9,88\nEd,2,90"
    table = parse(f"{header}\n{first.format(word)}\n{others}")
    assert list(table) == header.split(",") and len(table) == 5 and table.iloc[:, -1].count() == 4


def test_last_rows_with_only_a_label_await_their_prediction():
    table = parse("brand,price\n" + "A,10\nB,20\nA,11\nB,21\nA,9\nB,19\n" + "A,\nB,\nSource: a shop")
    assert forecast(table, "brand", "price").predictions["price"].tolist() == pytest.approx([10, 20])


def test_a_baseline_before_counted_days_and_numbered_columns():
    assert parse("day,resp\nbaseline,6\n1,7\n2,9\n3,12\n4,13\n5,17")["resp"].tolist() == [6, 7, 9, 12, 13, 17]
    table = parse("name,1,2,3,4,5\nAn,3,5,4,2,5\nBo,1,4,4,3,2\nCy,5,5,1,2,2")
    assert list(table) == ["name", *"12345"] and len(table) == 3


@pytest.mark.parametrize("part", ["2024（1-6月）", "2024年1-6月", "2024 (Jan-Jun)", "2024 (H1)", "2024年（上半年）"])
def test_a_part_of_a_year_is_no_year(part):
    text = (FAULTS / "half_year_row.csv").read_text(encoding="gbk").replace("2024（1-6月）", part)
    assert parse(text)["年份"].tolist() == list(range(2004, 2024))


def test_compact_iso_dates():
    assert read_table(FAULTS / "compact_dates.csv")["date"].tolist() == list(pd.date_range("2024-01-01", periods=12))


def test_a_damaged_sheet_gets_the_usual_message():
    for read in (read_table, read_class_list):
        with pytest.raises(ValueError, match="not a workbook that can be read"):
            read(FAULTS / "damaged_sheet.xlsx")


def test_yearly_totals_among_quarters():
    rows = [
        f"{year},{part},{n * n + year % 7}"
        for year in (2021, 2022)
        for n, part in enumerate(["Q1", "Q2", "Q3", "Q4", "全年"])
    ]
    assert parse("\n".join(["year,quarter,y", *rows]))["quarter"].tolist() == ["Q1", "Q2", "Q3", "Q4"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6",
        "x,y\n1,1\n2,2\n3,3\n6,6\n7,7\n8,8",
        "n,y\n1,1\n2,1\n3,2\n4,4\n5,8\n6,16\n7,32",
        "x,y\n-1,1\n1,3\n-1,1\n1,3\n0,2",
        "name,mark\nAn,60\nBo,80\nCy,75\nDi,65\nEd,70",
        "level,y\nminimum,3\nlow,5\naverage,4\nhigh,9\ntop,11",
        "year,y\n2019,5\n2020*,7\n2021,6\n2022 (est.),9\n2023p,8",
        "year,x,y\n2019,5,1\n2020,7,4\n,6,2\n2022,9,3\n2023,8,9\n,7,",
        "kind,size,price\na,big,1\nb,small,5\na,big,2\nb,big,",
        "id,y\n1,5\n2,7\n3a,6\n4,9\n5b,8",
    ],
)
def test_ordinary_rows_are_kept(text):
    assert len(parse(text)) == text.count("\n")


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(5, 40), st.integers(1, 4), st.integers(0, 2), st.booleans())
def test_random_tables_lose_no_row_and_no_cell(seed, rows, width, decimals, has_names):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(rng.uniform(0, 60), 20, (rows, width)).round(decimals)).add_prefix("x")
    if has_names:
        table.insert(0, "name", [f"case {chr(65 + n)}" for n in range(rows)])
    found = parse(table.to_csv(index=False))
    assert found.shape == table.shape and found.notna().all(axis=None)


@pytest.mark.parametrize("labels", ["有 无", "EU NA AS", "+ -", "yes -", "None Some", "无"])
def test_words_that_mark_a_gap_among_numbers_are_labels_among_labels(labels):
    assert column(labels.split() * 3)["y"].tolist() == labels.split() * 3
    assert column([1, 2, "无", "NA", "-", 3])["y"].isna().sum() == 3


@pytest.mark.parametrize("cells", ["950 1.200 12.500", "950 1.234 12.567", "12 1.200 3.456"])
@pytest.mark.parametrize("separator", "\t,")
def test_points_that_may_group_thousands_are_refused(cells, separator):
    text = f"x{separator}y\n" + "".join(f"{n}{separator}{cell}\n" for n, cell in enumerate(cells.split()))
    with pytest.raises(ValueError, match="decimal="):
        parse(text)
    assert parse(text, decimal=",")["y"].tolist() == [int(cell.replace(".", "")) for cell in cells.split()]
    assert column([1.234, 2, 3.456])["y"].tolist() == [1.234, 2, 3.456]


@pytest.mark.parametrize("cells", ["12% 13 14%", "12 13 14％", "12% 13‰ 14%", "$12 €13 $14"])
def test_a_mix_of_units_is_refused(cells):
    with pytest.raises(ValueError, match="'y' mixes units: row 2 has"):
        column(cells.split())
    assert column(["12%", 0, "14%"])["y"].tolist() == [0.12, 0, 0.14]
    assert column(["$12", 13])["y"].tolist() == [12, 13]


def test_a_gap_between_spaces_stays_in_its_column():
    text = "year   x    y\n2000   1   11\n2001   2   21\n2002       31\n2003   4\n2004   5   51\n"
    assert parse(text).fillna(0).to_numpy()[2:4].tolist() == [[2002, 0, 31], [2003, 4, 0]]
    with pytest.raises(ValueError, match="Row 4 has too few cells"):
        parse(text.replace("2002       31", "2002 7"))


def test_spaces_and_tabs_together():
    table = read_table(FAULTS / "spaces_then_tab.data")
    assert table.shape == (6, 4) and table.iloc[0].tolist() == [10.5, 2, 200, "boat a"]
    assert parse("1.5\t2\t7\n2.5\t\t3\t9\n3.5\t4\t4\n").to_numpy().tolist() == [[1.5, 2, 7], [2.5, 3, 9], [3.5, 4, 4]]
    assert parse("a\tb\n1 234\t2\n2 345\t3\n")["a"].tolist() == [1234, 2345]


@pytest.mark.parametrize(
    "name, names",
    [
        ("three_row_header.csv", ["Year", "Weather Rain mm", "Weather Heat °C", "Harvest t"]),
        (
            "three_row_header.xlsx",
            ["年 份", "总人口 (年末)", "按城乡分 城镇 人口数", "城镇 比重(%)", "乡村 人口数", "乡村 比重(%)"],
        ),
        ("merged_header.xlsx", ["年份", "客运量 铁路", "客运量 公路", "货运量 铁路", "货运量 公路"]),
    ],
)
def test_a_name_over_several_columns_belongs_to_each(name, names):
    table = read_table(FAULTS / name)
    assert list(table) == names and len(table) in (6, 20)


@pytest.mark.parametrize(
    "header, names",
    [
        ("Title,,,,\n,In,,Out,\nyear,a,b,a,b", "year|In a|In b|Out a|Out b"),
        (",,,,Unit: t\nyear,In,,Out,\n,a,b,a,b", "year|In a|In b|Out a|Out b"),
        ("year,In,In,Out,Out\nyear,a,b,a,b", "year|In a|In b|Out a|Out b"),
        ("Table 1,,,,Unit: t\nyear,a,b,c,d", "year|a|b|c|d"),
    ],
)
def test_other_headers_of_several_rows(header, names):
    assert list(parse(f"{header}\n2020,1,5,3,4\n2021,5,6,9,8\n2022,2,2,2,1")) == names.split("|")


def test_a_merged_label_belongs_to_each_of_its_rows():
    assert read_table(FAULTS / "merged_labels.xlsx")["region"].tolist() == ["north"] * 3 + ["south"] * 3


def test_a_header_that_comes_again_is_no_sample():
    assert len(parse(TOWNS + TOWNS)) == 12


@pytest.mark.skipif(sys.platform != "linux", reason="Reads the peak memory as Linux gives it.")
def test_a_stray_cell_takes_little_memory():
    script = """
import sys, bp_course
try:
    bp_course.read_table(sys.argv[1])
except ValueError as refusal:
    print(refusal)
print(bp_course.read_table(sys.argv[1], sheet="Good").shape)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    printed = subprocess.check_output([sys.executable, "-c", script, FAULTS / "stray_cell.xlsx"], text=True)
    assert "row 1,048,576 and column BZ" in printed and "(6, 2)" in printed
    assert int(printed.split()[-1]) < 300_000


@pytest.mark.parametrize(
    "data",
    [
        b"%PDF-1.4\n1 0 obj\n<< /Length 2 >>\n",
        b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
        b'{"x": [1, 2],\n"y": [3, 4]}',
        b"{\\rtf1 1 2\n3 4}",
    ],
)
def test_other_kinds_of_file(data):
    with pytest.raises(ValueError, match="This is not a table"):
        parse_table(data)


def test_a_table_of_labels_alone():
    text = "colour,size,ripe\n" + "red,big,yes\ngreen,small,no\nred,small,yes\n" * 3
    assert parse(text).shape == (9, 3) and list(parse(text)) == ["colour", "size", "ripe"]
    assert parse(text.partition("\n")[2]).shape == (9, 3)
    with pytest.raises(ValueError, match="no rows of numbers"):
        parse("Dear reader, this is a letter\nwhich has, alas, no table\nin it, at all\n")


def test_notes_on_a_wide_table_stay_short():
    table = pd.DataFrame(np.random.default_rng(0).uniform(size=(12, 101)), columns=range(900, 1102, 2))
    table.iloc[5] = np.where(np.arange(101) % 3, table.iloc[5], np.nan)
    found = parse(table.to_csv(index=False, sep=";", decimal=","))
    assert found.shape == (12, 101) and found.columns[0] == "900" and len(notes(found)) < 1500
