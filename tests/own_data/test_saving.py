import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bp_course import datasets, forecast, load_model
from bp_course.own_data.models import networks

VERSION_1 = Path(__file__).parents[1] / "data" / "model-version-1.json"
MODELS = VERSION_1.with_name("models")


@pytest.fixture(scope="module")
def result():
    x = np.linspace(-3, 3, 40)
    table = pd.DataFrame({"人口": x, "@kind": ["=1+1", "b"] * 20, "=SUM(A1)": np.sin(2 * x) - 9})
    return forecast(table, ["人口", "@kind"], ["=SUM(A1)"], {"人口": [-1.0, 5.0], "@kind": ["=1+1", "b"]})


def test_a_model_in_a_chinese_folder_predicts_the_same_in_a_new_process(result, tmp_path):
    assert result.evidence[0].chosen.hidden
    result.save(tmp_path / "模型" / "model.json")
    script = """
import sys, bp_course
model = bp_course.load_model(sys.argv[1])
print(model.predict([[-1.0, "=1+1"], [5.0, "b"]], quiet=True).to_numpy().tolist())
"""
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "模型" / "model.json"])
    np.testing.assert_allclose(json.loads(printed), result.predictions, rtol=1e-12)


def test_a_version_1_file_keeps_loading(capsys):
    new = {"输入": [0.5, 4], "group": ["a", "b"], "day": ["2020-01-20", "2020-02-01"]}
    np.testing.assert_allclose(load_model(VERSION_1).predict(new)["y"], [1.3963139681385868, 3.9857818131450533])
    assert "by up to 17%" in capsys.readouterr().out


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda saved: saved.update(version=4), "version 4"),
        (lambda saved: saved.pop("targets"), "lacks 'targets'"),
        (lambda saved: saved["targets"].append("z"), "cannot be read as a saved model"),
        (lambda saved: saved["predictors"][0].update(level=float("nan")), "no prediction"),
        (lambda saved: saved["predictors"][0]["slopes"].pop(), "cannot be read as a saved model"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(tmp_path, spoil, message):
    saved = json.loads(VERSION_1.read_bytes())
    spoil(saved)
    (tmp_path / "model.json").write_text(json.dumps(saved), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        load_model(tmp_path / "model.json")


def test_another_kind_of_file_is_refused():
    with pytest.raises(ValueError, match="cannot be read as a saved model"):
        load_model(VERSION_1.with_name("two-sheets.xlsx"))


def test_an_export_opens_in_excel_with_no_formulas(result, tmp_path):
    result.export(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    back = pd.read_csv(tmp_path / "out.csv", encoding="utf-8-sig")
    assert list(back) == ["人口", "'@kind", "'=SUM(A1)", "'=SUM(A1) low", "'=SUM(A1) high"]
    assert back.iloc[0, :2].tolist() == [-1, "'=1+1"]
    np.testing.assert_allclose(back["'=SUM(A1)"], result.predictions["=SUM(A1)"], atol=1e-3)
    with pytest.raises(ValueError, match="ends in .csv"):
        result.export(tmp_path / "out.xlsx")


@pytest.mark.parametrize("verb", ["save", "export"])
def test_an_existing_file_is_kept_unless_asked(result, tmp_path, verb):
    write, path = getattr(result, verb), tmp_path / "mine"
    path.write_bytes(b"a week of work")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        write(path)
    assert path.read_bytes() == b"a week of work"
    write(path, overwrite=True)
    write(path)  # the same content, as when a cell is run again
    assert b"SUM" in path.read_bytes() and list(tmp_path.iterdir()) == [path]


def test_a_failed_write_leaves_the_old_file_whole(result, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "mine"
    path.write_bytes(b"a week of work")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        result.save(path, overwrite=True)
    assert path.read_bytes() == b"a week of work" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name, case", json.loads((MODELS / "predictions.json").read_bytes()).items(), ids=lambda _: "")
def test_older_files_predict_what_their_release_did_and_survive_saving_again(name, case, tmp_path):
    model = load_model(MODELS / f"{name}.json")
    model.save(tmp_path / "again.json")
    for each in (model, load_model(tmp_path / "again.json")):
        pd.testing.assert_frame_equal(
            each.predict(case["new"]).reset_index(drop=True), pd.DataFrame(case["predictions"]), rtol=1e-12
        )


def test_saving_trains_nothing_and_the_file_serves_past_future_and_undated_rows(tmp_path, monkeypatch):
    new = {"year": [1995, 2010, 2011, None], "people": [30, 73, 75, 74]}
    result = forecast(datasets.table("traffic"), "people", "passengers", {"year": 2010, "people": 73})
    monkeypatch.setattr(networks, "train_many", None)
    result.save(tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_bytes())["version"] == 3
    predicted = load_model(tmp_path / "model.json").predict(new)
    assert predicted.equals(result.model.predict(new)) and predicted["passengers"][0] == pytest.approx(11_400, rel=0.2)


@pytest.mark.parametrize("horizon", [None, 2])
def test_names_that_are_tuples_survive(horizon, tmp_path):
    table = pd.DataFrame(
        {("when", "year"): range(2010, 2020), ("in", "x"): np.arange(10) % 3, ("out", "y"): np.arange(10.0)}
    )
    result = forecast(table, ("in", "x"), ("out", "y"), [1, 2] if horizon else [1], horizon=horizon)
    result.save(tmp_path / "model.json")
    assert load_model(tmp_path / "model.json").predict(result.new).equals(result.predictions)
    assert list(result.predictions) == [("out", "y")] and "Table 1" in result.report_html()
