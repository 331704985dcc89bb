import base64
import re
from pathlib import Path

import pytest

from bp_course import labs, set_language
from bp_course.labs.lessons import own_data
from bp_course.labs.upload import UploadedFile

DATA = Path(__file__).parents[1] / "data"


def upload(lab, content):
    name = Path(content).name if isinstance(content, str) else "table.csv"
    lab.move(upload=UploadedFile(name, (DATA / content).read_bytes() if isinstance(content, str) else content))


def inputs(lab):
    return [column.name for column in lab.result.model.inputs]


def shows(lab, name):
    return lab.controls[name].layout.display != "none"


@pytest.fixture
def lab():
    made = labs.OwnData()
    yield made
    made.close()


def test_every_table_and_job_gives_its_own_result(lab):
    assert lab.result.summary["year"].tolist() == [2010, 2011, 2012, 2013, 2014] and not shows(lab, "sheet")
    lab.move(table="penguins")
    assert lab.result.model.targets == ["species"] and not shows(lab, "horizon") and "type or paste" in lab.status
    lab.move(inputs=[])
    assert lab.result is None and "at least one input" in lab.status
    lab.move(table="traffic", job="inputs", target="freight")
    assert lab.result.model.targets == ["freight"] and inputs(lab) == ["people", "vehicles", "road_area", "passengers"]
    lab.move(job="horizon", horizon=3)
    assert lab.result.summary["year"].tolist() == [2010, 2011, 2012] and lab.settings["target"] == "freight"
    lab.move(job="classes")
    assert lab.result is None and lab.picture() is None and "suits that job" in lab.status


def test_an_uploaded_series_gets_its_next_steps_and_no_invented_inputs(lab):
    upload(lab, "faults/parts_and_total.xlsx")
    assert lab.result.summary.iloc[:, 0].tolist() == [2024, 2025, 2026, 2027, 2028] and inputs(lab) == []
    assert (lab.result.high > 1.01 * lab.result.low).all(axis=None)
    link = re.search(r"text/csv;base64,([^\"]+)", lab._output.value)[1]
    assert "\r\n2024," in base64.b64decode(link).decode("utf-8-sig")
    lab.move(job="inputs")
    assert lab.settings["new"] == "" and lab.result.predictions.empty


def test_rows_are_typed_or_pasted_from_a_spreadsheet(lab):
    upload(lab, "tables/excel-gbk.csv")
    lab.move(job="inputs")
    for typed in (
        "2024年，31；2025, 33",
        "2024,31;2025,33",
        "年份\t人口(万人)\n2024\t31\n2025\t33",
        "2024\t31\t\n2025\t33\t",
    ):
        lab.move(new=typed)
        assert lab.result.summary.iloc[:, :2].to_numpy().tolist() == [[2024, 31], [2025, 33]]
    for typed, message in [("1, 2, 3, 4", "a value for each"), ("2024, many", "unreadable"), ("31; 33", "no time")]:
        lab.move(new=typed)
        assert lab.result is None and message in lab.status
    lab.press("They are the next steps, in order")
    assert len(lab.result.predictions) == 2
    lab.controls["new"].value = "2024, 3"
    assert lab.result is None and "Press Enter" in lab.status


def test_percentages_decimal_commas_and_dates_are_typed_as_in_the_file(lab):
    rows = "".join(f"{n + 11}/01/2024;{n * n},5%;{n * n},5\n" for n in range(7))
    upload(lab, f"day;share;y\n{rows}".encode())
    lab.move(job="inputs", new="01/02/2024, 66,5%")
    assert lab.result.predictions["y"].item() == pytest.approx(66.5) and lab.result.summary["day"].item().month == 2
    lab.move(new="66")
    assert "such as 12,5%" in lab.status


def test_a_row_number_is_not_ticked_and_a_row_keeps_its_name(lab):
    upload(lab, "faults/student_numbers.csv")
    assert inputs(lab) == ["身高", "体重"] and lab.result.backtest.iloc[0, 0] < 0.65
    upload(lab, "faults/numbered_flowers.xlsx")
    lab.move(new="152, 5.9, 2.8, 4.3, 1.3")
    assert lab.result.summary[["编号", "品种"]].to_numpy().tolist() == [["152", "变色鸢尾"]]
    upload(
        lab,
        ("name,x,kind\n" + "".join(f"n{n},{n % 2 + n / 99},{'ab'[n % 2]}\n" for n in range(12)) + "Zoe,1,").encode(),
    )
    assert lab.result.summary[["name", "kind"]].to_numpy().tolist() == [["Zoe", "b"]]


def test_rows_without_a_target_are_forecast_and_names_stay_text(lab):
    upload(lab, b"<i>x,<b>y\n1,2\n2,4\n3,6\n4,8\n5,10\n6,\n7,\n")
    assert lab.result.predictions["<b>y"].tolist() == pytest.approx([12, 14])
    assert "<b>" not in lab._output.value and "&lt;b&gt;y" in lab._output.value


@pytest.mark.parametrize(
    "file, cause",
    [
        ("tables/refuse-unquoted-thousands.csv", "Row 4 has 4 cells"),
        ("faults/damaged_sheet.xlsx", "This is not a table"),
    ],
)
def test_a_refused_file_clears_the_old_forecast(lab, file, cause):
    upload(lab, file)
    for button in ("Forecast", "Report"):
        assert lab.result is None and lab.status.startswith(cause) and "<img" not in lab._output.value
        lab.press(button)
    upload(lab, "tables/statistics-bureau.csv")
    assert lab.result.is_series and "Turned the table" in lab.status


def test_each_question_is_one_click_and_names_no_argument(lab):
    said = []
    lab._message.observe(lambda _: said.append(lab.status), "value")
    upload(lab, ("day;y\n" + "".join(f"0{n}/01/2024;{n}.500\n" for n in range(1, 7))).encode())
    lab.press("The day is first")
    lab.press("The comma is decimal")
    assert lab.result.predictions["y"].iloc[0] == pytest.approx(7500, rel=0.01)
    upload(lab, "faults/falling_profit.csv")
    lab.press("Allow negative values")
    lab.press("Use the network")
    assert "BP networks" in lab.result.architecture and lab.result.predictions.min().item() < 0
    for answer, rows in [("They mark gaps", 27), ("They are real values", 30)]:
        upload(lab, "faults/missing_code.csv")
        assert lab.result is None
        lab.press(answer)
        assert f"Learnt from {rows} rows" in lab.status and lab.settings["hidden"] == 0
    assert said[0] == "Reading…" and not re.search("[=`]", " ".join(said))


def test_a_gap_has_one_name(lab):
    upload(lab, ("Title\nx,y\n" + "".join(f"{'' if n == 4 else n * n},{n}.5\n" for n in range(9))).encode())
    assert re.findall(r"(?:row|index) \d+", lab.status) == ["row 7", "row 1", "row 7"]


def test_a_workbook_offers_its_sheets(lab):
    upload(lab, "two-sheets.xlsx")
    assert shows(lab, "sheet")
    lab.move(sheet="Read me")
    assert list(lab.table) == ["note", "value"]


def test_the_folded_controls(lab):
    upload(lab, "faults/growth_row.csv")
    lab.move(job="inputs", series=False, hidden=3)
    assert not lab.result.is_series and "1-3-1" in lab.result.architecture
    lab.move(series="", hidden=0, leave_out="2020, 2021年")
    assert "Learnt from 17 rows" in lab.status and lab.result.is_series
    lab.move(leave_out="1999")
    assert "no row '1999'" in lab.status
    upload(lab, "faults/yes_no.csv")
    lab.move(leave_out="2")
    assert "Learnt from 39 rows" in lab.status


def test_one_button_writes_the_report_and_replaces_nothing(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("report.html").write_bytes(b"mine")
    lab.press("Report")
    assert Path("report.html").read_bytes() == b"mine" and "report-2.html" in lab.status
    assert "Forecast of passengers" in Path("report-2.html").read_text(encoding="utf-8")


def test_a_large_table_waits_for_the_button(lab, monkeypatch):
    monkeypatch.setattr(own_data, "MOST_CELLS_UNASKED", 10)
    lab.move(horizon=2)
    assert lab.result is None and "press Forecast" in lab.status
    lab.press("Forecast")
    assert len(lab.result.predictions) == 2


def test_a_form_that_was_made_in_chinese_stays_so():
    set_language("zh")
    lab = labs.OwnData()
    set_language("en")
    upload(lab, "faults/years_across.csv")
    labels = [widget.description for widget in [*lab.controls.values(), *lab.buttons.values()]]
    words = " ".join([lab.status, *labels, re.sub("<style>.*</style>|<[^>]*>", " ", lab._output.value)])
    assert set(re.findall("[A-Za-z]{3,}", words)) <= {"RMSE", "CSV", "UTF", "xlsx"}
