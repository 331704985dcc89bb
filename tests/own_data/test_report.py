"""What a report needs: metrics, pictures, a network of a given size, and one HTML file."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bp_course import classify, forecast, read_table
from bp_course.figures.forecasts import candidates

pytestmark = pytest.mark.filterwarnings("error")

FAULTS = Path(__file__).parents[1] / "data" / "faults"


@pytest.fixture(scope="module")
def result():
    table = pd.DataFrame(np.random.default_rng(0).uniform(-2, 2, (100, 2)), columns=["x", "noise"])
    return forecast(table.assign(y=5 + np.sin(2 * table["x"])), ["noise", "x"], "y", [0, 1], hidden=4)


def test_the_metrics_are_those_of_the_held_back_table(result):
    held = result.held_back
    for method in ("forecast", "linear regression", "naive"):
        residuals = held["actual"] - held[method]
        expected = {
            "RMSE": np.sqrt(np.mean(residuals**2)),
            "MAE": residuals.abs().mean(),
            "MAPE": 100 * (residuals / held["actual"]).abs().mean(),
            "R²": 1 - np.sum(residuals**2) / np.sum((held["actual"] - held["actual"].mean()) ** 2),
        }
        assert result.metrics.loc["y", "held back", method].to_dict() == pytest.approx(expected)
    assert result.metrics.loc["y", "training"]["R²"]["naive"] == pytest.approx(0)


def test_the_pictures_show_the_evidence(result):
    held = result.held_back
    np.testing.assert_array_equal(result.plot_fit().figure.axes[1].lines[0].get_xydata(), held[["actual", "forecast"]])
    np.testing.assert_allclose(
        result.plot_residuals().figure.axes[0].lines[0].get_ydata(), held["actual"] - held["forecast"]
    )
    curves = [line.get_ydata() for line in result.plot_training().figure.axes[0].lines]
    assert len(curves) == 8 and all(curve[-1] < curve[0] / 10 for curve in curves)
    assert [label.get_text() for label in result.plot_importance().figure.axes[0].get_yticklabels()] == ["x", "noise"]
    assert result.importance["y"]["x"] > 10 * abs(result.importance["y"]["noise"])
    assert len(candidates(result, "y").figure.axes[0].lines) == 2


@pytest.mark.parametrize("horizon, shape", [(None, "1-7-1"), (3, "7-7-1")])
def test_hidden_insists_on_a_network_and_the_notes_name_a_better_plain_model(horizon, shape):
    x, noise = np.random.default_rng(0).normal(size=(2, 30))
    table = pd.DataFrame({"year": range(1990, 2020), "x": x, "y": noise.cumsum()})
    result = forecast(table, "x", "y", horizon=horizon, hidden=7)
    assert f"BP networks of shape {shape}" in result.architecture and "did better" in " ".join(result.notes)


@pytest.mark.parametrize("job", [forecast, classify, lambda *names: forecast(*names, horizon=2)])
def test_a_report_is_one_file_in_which_users_text_stays_text(job, tmp_path):
    rows = "".join(f"{2000 + n},<i>{n % 2},{n % 3}\n" for n in range(11))
    (tmp_path / "table.csv").write_text(
        f"<u>title\nyear,<script>x,<b>{{{{7*7}}}}$y^$\n{rows}2011,<i>0,", encoding="utf-8"
    )
    table = read_table(tmp_path / "table.csv")
    result = job(table, *table.columns[1:])
    result.report(tmp_path / "report.html", title="<em>报告")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    headings = ["Result", "Data", "Method", "Evaluation", "Notes"]
    assert re.findall("<h2>(.*)</h2>", page) == headings
    assert not re.search("<(script|u|i|em)>|<b>{", page) and "&lt;u&gt;title" in page and "{{7*7}}" in page
    assert set(re.findall('(?:src|href)="(.{10})', page)) == {"data:image"}


def test_a_report_tells_what_was_done_with_the_result_first():
    table = read_table(FAULTS / "years_across.csv")
    result = forecast(table, targets="国内生产总值(亿元)", horizon=5)
    page = result.report_html()
    assert re.findall(r"(?:Table|Figure) \d", page) == [
        "Table 1",
        "Figure 1",
        "Table 2",
        "Figure 2",
        "Figure 3",
        "Figure 4",
    ]
    assert page.index("<td>2028</td>") < page.index("<h2>Data") < page.index("Turned the table")
    assert "from 2004 to 2023" in page and "with no network" in page and "<td>network</td>" in page
    assert "Permutation importance" not in page and not re.search(r"\de\+\d", re.sub('src="[^"]*"', "", page))
    assert (
        all(len(line.get_ydata()) == 80 for line in result.plot_training().figure.axes[0].lines) and "80 epochs" in page
    )
    assert {
        len(cell.partition(".")[2]) for cell in re.findall(r"<td>([\d.]+)</td>", page.partition("</table>")[0])
    } == {0}


def test_a_report_gives_the_unit_that_the_file_states():
    result = forecast(read_table(FAULTS / "parts_and_total.xlsx"), targets="铁路 Railways", horizon=2)
    assert "The file states the unit: 万人." in result.report_html()


def test_a_target_for_each_hour_of_the_day_is_an_ordinary_job():
    table = read_table(FAULTS / "day_curve.csv")
    result = forecast(table, "temp", table.columns[1:], [50], quiet=True)
    assert result.predictions.shape == (1, 24) and result.backtest.shape == (4, 24) and len(result.notes) < 15
    assert len(result.plot().figure.axes) == 8


def test_a_report_never_replaces_other_work(result, tmp_path):
    (tmp_path / "mine.html").write_bytes(b"a week of work")
    with pytest.raises(FileExistsError):
        result.report(tmp_path / "mine.html")
    with pytest.raises(ValueError, match="must end in .html"):
        result.report(tmp_path / "report.pdf")


@pytest.mark.parametrize("rows, horizon", [(60, None), (10, None), (30, 4)])
def test_the_residual_pictures_count_each_row_once(rows, horizon):
    x, noise = np.random.default_rng(0).normal(size=(2, rows))
    result = forecast(pd.DataFrame({"x": x, "y": x + noise}), None if horizon else "x", "y", horizon=horizon)
    points, histogram = result.plot_residuals().figure.axes
    predicted = result.held_back.index.nunique()
    assert sum(len(line.get_ydata()) for line in points.lines[:-1]) == predicted
    assert sum(bar.get_height() for bar in histogram.patches) == predicted
    held = result.held_back.query("`steps ahead` == 1") if horizon else result.held_back
    np.testing.assert_allclose(points.lines[-2].get_ydata(), held["actual"] - held["forecast"])


def test_only_a_test_in_time_is_called_a_backtest(result):
    table = pd.DataFrame({"year": range(2000, 2020), "x": np.arange(20.0) ** 2, "kind": ["a", "b"] * 10})
    results = [result, classify(table, "x", "kind"), forecast(table, targets="x", horizon=2)]
    assert [each.plot().figure.axes[0].get_title().split()[0] for each in results] == ["Test", "Test", "Backtest"]
