import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import notes, parse, parse_table

from bp_course import datasets, read_table
from bp_course.own_data.reading import limits

DATA = Path(__file__).parents[2] / "data"
SAMPLES = DATA / "tables"
CLEAN = pd.read_csv(SAMPLES / "clean.csv", encoding="utf-8")


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("[!r]*")), ids=lambda path: path.name)
def test_every_sample_reads_as_the_clean_one(path):
    table = read_table(path)
    pd.testing.assert_frame_equal(table.rename(columns={"year": "年份"}), CLEAN)


@pytest.mark.parametrize("name", ["traffic", "sunspots", "penguins"])
def test_agrees_with_pandas_on_tidy_files(name):
    table = datasets.table(name)
    pd.testing.assert_frame_equal(parse(table.to_csv(index=False)), table)


def test_says_what_it_skipped_and_turned(capsys):
    table = read_table(SAMPLES / "statistics-bureau.csv")
    printed = " ".join(capsys.readouterr().out.split())
    assert "row 7 ('数据来源：示例')" in printed and "Turned the table" in printed
    assert printed == notes(table)
    read_table(SAMPLES / "clean.csv")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "text, names",
    [
        ("a,b\n1,2\n3,4\n5,6", "a|b"),
        ("a,b\r1,2\r3,4\r5,6\r", "a|b"),
        ("a , b,\n1, 2,\n\n,,\n3, 4,\n5, 6,\n", "a|b"),
        (",a,,b\n,1,,2\n,3,,4\n,5,,6\n", "a|b"),
        ("a，b\n1，2\n3，4\n５，６\n", "a|b"),
        ("sep=;\na;b\n1;2\n3;4\n5;6\n", "a|b"),
        ("Sales, by year\n\na,b\n1,2\n3,4\n5,6\nSource: a book, page two\n", "a|b"),
        ("Exported,2024-01-31\na,b\n1,2\n3,4\n5,6\n", "a|b"),
        ("a,b\n1,2\n3,4\n5,6\n合计,12\n", "a|b"),
        ("a,b\nkg,m\n1,2\n3,4\n5,6\n", "a kg|b m"),
        ("a,b\n-,-\n1,2\n3,4\n5,6\n", "a|b"),
        ("a,a\n1,2\n3,4\n5,6\n", "a|a (2)"),
        ("a,100\n1,2\n3,4\n5,6\n", "a|100"),
        ("1,2\n3,4\n5,6\n", "column 1|column 2"),
        ("   1.0e+00   2.0e+00\n   3.0e+00   4.0e+00\n   5.0e+00   6.0e+00\n", "column 1|column 2"),
        ("a,1,3,5\nb,2,4,6\n", "a|b"),
    ],
)
def test_layouts(text, names):
    table = parse(text)
    assert table.to_numpy().tolist() == [[1, 2], [3, 4], [5, 6]]
    assert list(table) == names.split("|")


def test_a_header_in_two_rows_is_joined():
    table = parse("年份,人口,运量,\n,,客运,货运\n2018,1,2,3\n2019,4,5,6\n")
    assert list(table) == ["年份", "人口", "运量 客运", "运量 货运"]


@pytest.mark.parametrize("name", ["passengers", "air passengers", "客运量"])
def test_one_column(name):
    assert parse(f"{name}\n1\n2.5\n3\n4\n5\n").to_dict("list") == {name: [1, 2.5, 3, 4, 5]}


def test_years_are_a_header_only_beside_labels():
    assert parse("指标,2021年,2020年\n人口,2,1\n").to_dict("list") == {"year": [2020, 2021], "人口": [1, 2]}
    assert parse("1990,2000,2050\n1991,2100,2200\n").shape == (2, 3)


def test_months_across_the_top_are_turned_oldest_first():
    table = parse("指标,2023年11月,2023年10月,2023年9月\n产量,3,2,1\n")
    assert table.to_dict("list") == {"date": list(pd.date_range("2023-09", periods=3, freq="MS")), "产量": [1, 2, 3]}


@pytest.mark.parametrize(
    "cell, value",
    [("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\xa0234,5", 1234.5), ("1,5", 1.5), ("−2", -2), ("(2.5)", -2.5)]
    + [("2-", -2), ("12.5%", 0.125), ("¥1,200.50", 1200.5), ("１２．５", 12.5), ("1E-3", 0.001), ("2020年", 2020)]
    + [("6.5‰", 0.0065), ("($5)", -5)],
)
def test_spellings_of_numbers(cell, value):
    assert parse(f"a\tb\n1\t{cell}\n2\t0\n")["b"].tolist() == [value, 0]


@pytest.mark.parametrize("cell", ["", "n/a", "#DIV/0!", "unknown", "inf", "1e999", "1.2.3", "--"])
def test_a_bad_cell_is_named_and_is_never_a_number(cell):
    table = parse(f'Title\nx,y\n1,2.5\n2,"{cell}"\n3,3.5\n')
    assert table["y"].isna().tolist() == [False, True, False]
    assert "'y' has no readable value in row 4" in notes(table)


def test_rows_that_await_a_forecast_are_kept():
    assert parse("year,a,b\n2020,1,2\n2021,3,4\n2022,,\n")["year"].tolist() == [2020, 2021, 2022]


def test_a_long_column_with_decimal_commas():
    assert parse("a;b\n" + "1;2,5\n" * 600 + "1;1.234\n")["b"].tolist() == [2.5] * 600 + [1234]


def test_labels_stay_text():
    table = parse("grade,mark\naverage,1\nGood,2\naverage,3\nNone,4\n,5\ngood,6\n")
    assert table["grade"].fillna("gap").tolist() == ["average", "Good", "average", "None", "gap", "good"]
    assert "value in row 6 (empty)" in notes(table) and "both 'Good' and 'good'" in notes(table)


@pytest.mark.parametrize(
    "first, second",
    [("2024-02-01", "2024-02-13"), ("2024/2/1", "2024/2/13"), ("2024.2.1", "2024.2.13"), ("1.2.2024", "13.2.2024")]
    + [("2/1/24", "2/13/24"), ("2024年2月1日", "2024年2月13日"), ("1 Feb 2024", "13-Feb-24"), ("45323", "45335")],
)
def test_spellings_of_dates(first, second):
    assert parse(f"date,y\n{first},1\n{second},2\n")["date"].tolist() == [pd.Timestamp(2024, 2, day) for day in (1, 13)]


def test_a_quarter_is_its_first_day():
    assert parse("when,y\n2023Q4,1\n2024 Q1,2\n")["when"].tolist() == [
        pd.Timestamp(2023, 10, 1),
        pd.Timestamp(2024, 1, 1),
    ]


def test_an_impossible_date_is_named():
    assert "value in row 3 ('2023-02-30')" in notes(parse("day,y\n2023-02-28,1\n2023-02-30,2\n"))


def test_options_settle_what_the_file_does_not():
    assert parse("a;b\n1;1.234\n", decimal=",")["b"][0] == 1234
    assert parse("a;b\n1;1.234\n", decimal=".")["b"][0] == 1.234
    assert parse("a,b\n01/02/2024,1\n", day_first=True)["a"][0].month == 2
    assert parse("a,b\n01/02/2024,1\n", day_first=False)["a"][0].month == 1


def test_a_workbook_with_dates_errors_and_numbers_typed_as_text():
    table = read_table(DATA / "two-sheets.xlsx")
    assert table["day"].tolist() == list(pd.date_range("2024-01-01", periods=3))
    assert table[["stored", "typed"]].to_numpy().tolist() == [[1.234, 20.5], [2.345, 21.5], [3.456, 22]]
    assert "Read 'Data'" in notes(table) and "'broken' has no readable value in row 4" in notes(table)
    assert list(read_table(DATA / "two-sheets.xlsx", sheet="Read me")) == ["note", "value"]


@pytest.mark.parametrize(
    "data, options, message",
    [
        ((SAMPLES / "refuse-html.xls").read_bytes(), {}, "web page"),
        ((SAMPLES / "refuse-unquoted-thousands.csv").read_bytes(), {}, "Row 4 has 4 cells where 3"),
        ((SAMPLES / "title-row.xlsx").read_bytes()[:900], {}, "not a workbook"),
        ((SAMPLES / "excel-97.xls").read_bytes()[:900], {}, "not a workbook"),
        ((SAMPLES / "title-row.xlsx").read_bytes(), {"sheet": "Other"}, "no sheet 'Other'"),
        (b"a,b\n1,2\n", {"sheet": "Other"}, "plain text"),
        (b"a,b\n1,2\n", {"decimal": ";"}, "decimal must be"),
        (b"a,b\n1,5,100\n2,6,200\n", {}, "Row 2 has 3 cells where 2"),
        (b"1,500\n2,600\n3,1,700\n", {}, "Row 3 has 3 cells where 2"),
        (b"height\n20,5\n22,4\n", {}, "Row 2 has 2 cells where 1"),
        (b'a,b\n1,"2\n3,4\n', {}, "Row 2 .* quotation mark"),
        (b"a;b\n1;1.234\n", {}, "'1.234' in row 2 of 'b'"),
        (b"a\tb\n1\t1,234\n", {}, "'1,234' in row 2 of 'b'"),
        (b"a,b\n01/02/2024,1\n", {}, "day_first"),
        (b"a,b\n13/02/2024,1\n02/13/2024,2\n", {"day_first": True}, "all one way"),
        (b"", {}, "empty"),
        (b"a,b\n", {}, "no rows of numbers"),
        (b"a,b\n(1),(2)\n", {}, "no rows of numbers"),
        (bytes(range(256)) * 4, {}, "neither a workbook nor text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, options, message):
    with pytest.raises(ValueError, match=message):
        parse_table(data, **options)


@pytest.mark.parametrize(
    "limit, name",
    [("MAX_BYTES", "clean.csv"), ("MAX_CELLS", "clean.csv"), ("MAX_CELLS", "excel-97.xls")]
    + [("MAX_UNPACKED_BYTES", "title-row.xlsx")],
)
def test_limits(monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(ValueError, match="limit of"):
        read_table(SAMPLES / name)


def test_too_many_rows():
    with pytest.raises(ValueError, match="200,000 rows"):
        parse_table(b"1,2\n" * 201_000)


def test_a_zip_file_that_is_no_workbook():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("table.csv", "a,b\n1,2\n")
    with pytest.raises(ValueError, match="not a workbook"):
        parse_table(packed.getvalue())


@given(
    rows=st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 2), min_size=1, max_size=8),
    style=st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ",")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    title=st.sampled_from(["", "公路运量表\n\n"]),
)
def test_any_numbers_survive_saving(rows, style, encoding, title):
    table = pd.DataFrame(rows, columns=["人口(万人)", "客运量"])
    text = title + table.to_csv(index=False, sep=style[0], decimal=style[1])
    found = parse_table(text.encode(encoding), decimal=style[1], missing=[])
    assert list(found) == list(table) and np.array_equal(found, table)


CELLS = ["", "", "a", "b", "1", "2.5", "2019", "2020", "2021", "2020-01-02", "Total", "-", '"1,5"', "1/2/2020", "5%"]


@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=6))
def test_any_jumble_gives_a_table_or_a_refusal(rows):
    try:
        table = parse("\n".join(map(",".join, rows)))
    except ValueError as refusal:
        assert str(refusal).startswith(("The ", "Found ", "Row ", "This ", "'"))
    else:
        assert len(table) and table.columns.is_unique


@pytest.mark.parametrize(
    "names, encoding",
    [("年份,Δx", "utf-8"), ("价格,a−b", "utf-8"), ("Année,Größe", "cp1252"), ("X轴,Y轴", "gbk")],
)
def test_a_few_signs_do_not_mislead_about_the_encoding(names, encoding):
    assert list(parse_table(f"{names}\n1,2\n3,4\n".encode(encoding))) == names.split(",")


@pytest.mark.parametrize(
    "column",
    [
        "2023.9 2023.10 2024.1",
        "2023.9 2023.1 2024.1",
        "2023.09 2023.1 2024.01",
        "202309 202310 202401",
        "20230901 20231001 20240101",
        "Sep-23 Oct-23 Jan-24",
    ],
)
def test_months_in_short_forms(column):
    table = parse("月份,y\n" + "".join(f"{cell},1\n" for cell in column.split()))
    assert list(table["月份"]) == list(pd.to_datetime(["2023-09", "2023-10", "2024-01"]))
    assert "as 2023-09-01" in notes(table)


def test_a_guessed_encoding_is_named():
    assert "gb18030" in notes(parse_table("年份,人口\n1,2\n3,4\n".encode("gbk")))


def test_numbers_that_only_look_like_months_stay_numbers():
    table = parse("price,date\n2023.9,2023.25\n2023.10,2023.5")
    assert table.to_numpy().tolist() == [[2023.9, 2023.25], [2023.1, 2023.5]]


def test_school_years_are_not_months_and_chinese_quarters_are_dates():
    table = parse("a,b,c\n2010-11,2010-11,2010年第四季度\n2011-12,2010-12,2011年1季度")
    assert list(table["a"]) == [2010, 2011]
    assert list(table["b"].dt.month) == [11, 12] and list(table["c"].dt.month) == [10, 1]


def test_the_statistics_under_a_mark_sheet_are_no_pupils():
    assert list(parse("姓名,分\n甲,60\n乙,80\n平均分,70\n最高分,80\nStd dev,14")["分"]) == [60, 80]


def test_amounts_with_units_are_pointed_out():
    assert "If '1.2万' is an amount" in notes(parse("x,人口\n1,1.2万\n2,1.3万\n3,9800"))
