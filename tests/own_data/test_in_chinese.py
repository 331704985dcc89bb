"""The manual's journeys in Chinese: no English is left, and no result depends on the language."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from bp_course import classify, forecast, load_model, read_table
from bp_course.figures.forecasts import candidates
from bp_course.language import using_language

# Matplotlib warns of each character that it has to draw as a box.
pytestmark = pytest.mark.filterwarnings("error")

# What a Chinese textbook also writes in Latin letters, and names in code.
LATIN = "BP RMSE MAE MAPE Rprop Theta tanh softmax CSV UTF xlsx gb Excel WPS new missing hidden classify True False inf"
JOBS = {
    "horizon": lambda table: forecast(table, targets="客运量", horizon=3),
    "steps": lambda table: forecast(table[["客运量"]], targets="客运量", horizon=3, hidden=2),
    "inputs": lambda table: forecast(table, ["人口", "天气"], "客运量", {"人口": [99], "天气": ["雪"]}, hidden=2),
    "rows": lambda table: forecast(table[["人口", "客运量"]], "人口", "客运量", [60], series=True),
    "cases": lambda table: forecast(table, "人口", "客运量", [60], series=False),
    "classes": lambda table: classify(table, ["人口", "客运量"], "天气", [60, 2000]),
}
TABLES = ["predictions", "summary", "metrics", "backtest", "held_back", "validation", "importance", "outside"]


def english_in(text):
    return set(re.findall("[A-Za-z]{2,}", text)) - set(LATIN.split())


def words_of(page):
    return html.unescape(re.sub("<style>.*</style>|<[^>]*>", " ", page, flags=re.DOTALL))


@pytest.fixture(autouse=True)
def in_chinese():
    with using_language("zh"):
        yield


@pytest.fixture
def spreadsheet(tmp_path):
    """With a title, the newest month first, two kinds of gap, a total and a footnote."""
    noise = np.random.default_rng(0).integers(0, 90, 16)
    rows = [
        [f"{2023 + n // 12}年{n % 12 + 1}月", 50 + n + n % 3, "晴雨"[n % 2], f"{1500 + 40 * n + noise[n]:,}"]
        for n in range(16)
    ]
    rows[4][3], rows[7][1] = "", -999
    lines = ["公路运量", "月份\t人口\t天气\t客运量", *("\t".join(map(str, row)) for row in rows[::-1]), "注：初步统计"]
    lines.insert(-1, f"合计\t\t\t{sum(int(row[3].replace(',', '') or 0) for row in rows)}")
    (tmp_path / "运量.csv").write_text("\n".join(lines), encoding="gbk")
    return tmp_path / "运量.csv"


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_from_a_spreadsheet_to_a_report(job, spreadsheet, tmp_path, capsys):
    result = job(read_table(spreadsheet, decimal="."))
    printed = capsys.readouterr().out
    assert "第 1 行（“公路运量”）" in printed and set(result.notes) <= set(printed.splitlines())
    result.report(tmp_path / "报告.html")
    page = (tmp_path / "报告.html").read_text(encoding="utf-8")
    assert '<html lang="zh">' in page and "<h2>评价</h2>" in page
    shown = [printed, words_of(page), repr(result), words_of(result._repr_html_()), repr(result.model)]
    shown += [getattr(result.translated, name).to_csv() for name in TABLES]
    pictures = [getattr(result, name)() for name in dir(result) if name.startswith("plot")]
    for picture in [*pictures, candidates(result, result.model.targets[0])]:
        labels = (re.sub(r"\$.*\$", "", text.get_text()) for text in picture.figure.findobj(Text))
        shown += [picture.description, *labels]
    assert english_in(" ".join(shown)) == set()

    with using_language("en"):
        english = job(read_table(spreadsheet, decimal="."))
        expected = {name: getattr(english, name) for name in TABLES}
        english.save(tmp_path / "model.json")
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(result, name), expected[name], check_exact=True)
    result.save(tmp_path / "model.json")  # other content would be refused
    result.export(tmp_path / "forecast.csv")
    assert english_in((tmp_path / "forecast.csv").read_text(encoding="utf-8-sig")) == set()


@pytest.mark.parametrize(
    "saved_in, used_in, note", [("en", "zh", "部分待预测的行超出"), ("zh", "en", "Some rows to predict")]
)
def test_a_saved_model_speaks_the_language_in_use(saved_in, used_in, note, tmp_path, capsys):
    with using_language(saved_in):
        result = forecast(pd.DataFrame({"x": np.arange(8.0), "y": np.arange(8.0) ** 2}), "x", "y", [20], quiet=True)
        result.save(tmp_path / "model.json")
    with using_language(used_in):
        assert load_model(tmp_path / "model.json").predict([20]).equals(result.predictions)
    assert capsys.readouterr().out.startswith(note)


@pytest.mark.parametrize(
    "content, cause",
    [
        (None, "没有文件“表.csv”"),
        ("", "文件是空的"),
        ("甲,乙\n1,2\n2,1.2万\n3,4", "“乙”在第 3 行的值是“1.2万”"),
        ("甲,乙\n1,2%\n2,3\n3,4", "第 2 行是“2%”，而第 3 行是“3”"),
        ("甲,乙\n1,2\n2,\n3,4", "学习需要 5 个完整的行，现在只有 2 个。"),
        ("甲,丙\n1,2\n2,3", "没有“乙”列。现有的列是：“甲”、“丙”。"),
    ],
)
def test_errors_name_their_cause_in_chinese(content, cause, tmp_path):
    if content is not None:
        (tmp_path / "表.csv").write_text(content, encoding="utf-8")
    with pytest.raises((ValueError, FileNotFoundError), match=cause):
        forecast(read_table(tmp_path / "表.csv"), "甲", "乙")


def test_users_names_are_neither_translated_nor_read_as_markup():
    x = np.arange(8.0)
    table = pd.DataFrame({"step": x % 3, "{0}<b>$^$": x % 2, "actual": x**2, "{target}": x})
    result = forecast(table, ["step", "{0}<b>$^$"], ["actual", "{target}"], [1, 9], series=False)
    ends = ["", "（下限）", "（上限）"]
    assert list(result.translated.summary) == [
        *table.columns[:2],
        *(n + end for n in table.columns[2:] for end in ends),
    ]
    assert list(result.translated.importance.index) == ["step", "{0}<b>$^$"]
    page = result.report_html()
    assert "<h1>预测报告：actual、{target}</h1>" in page and "输入：step、{0}&lt;b&gt;$^$。" in page
