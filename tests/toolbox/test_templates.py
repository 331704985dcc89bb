"""Each template on a student's own file, with only its first cell changed."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from bp_course import read_table
from bp_course.problems import populations

TEMPLATES = Path(__file__).parents[2] / "notebooks" / "templates"
X = np.random.default_rng(0).uniform(-1, 1, (120, 2))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(template, **changes):
    first, *rest = (
        cell.source for cell in nbformat.read(TEMPLATES / f"{template}.ipynb", 4).cells if cell.cell_type == "code"
    )
    names = {"display": lambda _picture: None}
    exec(first, names)
    names |= changes
    exec("\n".join(rest), names)
    return names, pd.read_csv(max(Path().glob(f"{template}*.csv"), key=lambda path: len(path.name)))


@pytest.mark.parametrize("template", ["regression", "ga_pso"])
def test_two_targets_from_a_mat_file_with_rows_to_predict(template):
    truth = np.column_stack([50 + X[:, 0] * X[:, 1], 900 + 100 * X[:, 0] ** 2])
    savemat("data.mat", {"input": X, "output": np.vstack([truth[:-2], np.full((2, 2), np.nan)]).T})
    table = read_table("data.mat")
    search = {"search": populations.swarm, "members": 5, "generations": 3}
    names, saved = run(template, table=table, inputs=table.columns, targets=table.columns[-2:], hidden=[8], **search)
    np.testing.assert_allclose(saved[["output_1 (predicted)", "output_2 (predicted)"]][-2:], truth[-2:], rtol=0.02)
    assert saved["set"].value_counts().to_dict() == {"training set": 94, "test set": 24, "new": 2}
    test = saved[saved["set"] == "test set"]
    errors = [scores["RMSE"] for key, scores in names["scores"].items() if key[:2] == ("output_2", "test set")]
    assert errors[0] == pytest.approx(np.sqrt(np.mean((test["output_2"] - test["output_2 (predicted)"]) ** 2)))
    assert errors[0] < errors[1] / 3


@pytest.mark.parametrize("template", ["regression", "series"])
def test_the_last_rows_do_not_reach_the_model(template):
    table = pd.DataFrame({"x": X[:, 0], "y": np.sin(np.arange(120)) + X[:, 0]})
    choices = {"inputs": ["x"], "targets": ["y"], "target": "y", "shuffle": False}
    first = run(template, table=table, **choices)[1]
    second = run(template, table=pd.concat([table[:-10], 100 * table[-10:]]), **choices)[1]
    pd.testing.assert_frame_equal(first[:110], second[:110])


def test_a_series_with_a_gap_is_continued():
    wave = 10 + np.sin(np.arange(105) / 2)
    table = pd.DataFrame({"销量": np.where(np.arange(100) == 30, np.nan, wave[:100])})
    saved = run("series", table=table, target="销量", lags=4)[1]
    np.testing.assert_allclose(saved["销量 (predicted)"][saved["set"] == "forecast"], wave[100:], atol=0.05)


def test_numbered_classes_from_a_file_with_no_header():
    classes = np.where(np.hypot(*X.T) < 0.75, "3", "7")
    lines = [f"{a:.4f},{b:.4f},{label}" for (a, b), label in zip(X, classes, strict=True)]
    Path("data.csv").write_text("\n".join([*lines, "0.0,0.0,", "0.95,0.95,"]), encoding="utf-8")
    table = read_table("data.csv")
    names, saved = run("classification", table=table, inputs=table.columns[:2], target=table.columns[-1])
    assert saved["column 3 (predicted)"][saved["set"] == "new"].tolist() == [3, 7]
    accuracy = names["accuracy"]["test set"]
    assert accuracy["BP network"] > 0.85 > accuracy["logistic regression"]
