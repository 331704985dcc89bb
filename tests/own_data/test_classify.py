from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bp_course import classify, datasets, forecast, load_model, read_table

PENGUINS = datasets.table("penguins")
MEASURES = ["bill_length_mm", "flipper_length_mm"]


def said(result):
    return " ".join(result.notes)


def blobs(counts):
    labels = np.repeat(list(counts), list(counts.values()))
    centres = 6 * pd.factorize(labels)[0]
    return pd.DataFrame({"x": centres + np.random.default_rng(0).normal(size=len(labels)), "kind": labels})


@pytest.fixture(scope="module")
def birds():
    return classify(PENGUINS, [*MEASURES, "island"], "species", new=PENGUINS.loc[[0, 200, 300]])


def test_classes_probabilities_and_a_test_of_every_row(birds):
    assert birds.predictions["species"].to_dict() == {0: "Adelie", 200: "Gentoo", 300: "Chinstrap"}
    np.testing.assert_allclose(birds.probabilities.sum(axis=1), 1)
    assert birds.probabilities.idxmax(axis=1).tolist() == birds.predictions["species"].tolist()
    np.testing.assert_allclose(birds.confusion.sum(axis=1), PENGUINS["species"].value_counts().sort_index(), atol=1)
    assert birds.backtest["species"]["classifier"] > 0.93 and birds.backtest["species"]["commonest class"] < 0.5


def test_the_metrics_are_those_of_the_held_back_table(birds):
    held = birds.held_back
    assert held["actual"].tolist() == PENGUINS["species"][held.index].tolist()
    assert (pd.crosstab(held["actual"], held["classifier"]).to_numpy() == birds.confusion.to_numpy()).all()
    right = held["actual"] == held["logistic regression"]
    expected = [right.mean(), *(right.groupby(held[by]).mean().mean() for by in ("logistic regression", "actual"))]
    assert birds.metrics.loc["held back", "logistic regression"].tolist() == pytest.approx(expected)


def test_a_saved_classifier_gives_the_same_answers(birds, tmp_path):
    birds.save(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert model.predict(birds.new).equals(birds.predictions) and model.probabilities(birds.new).equals(
        birds.probabilities
    )


def test_a_network_is_chosen_where_a_line_cannot_separate():
    X, T = datasets.circles(150)
    result = classify(pd.DataFrame(X).assign(inside=T[:, 0] > 0), [0, 1], "inside", [[0, 0], [0.8, 0]])
    assert result.predictions["inside"].tolist() == [True, False] and "BP networks" in result.architecture
    assert result.backtest["inside"]["classifier"] > result.backtest["inside"]["logistic regression"] + 0.25


def test_numbered_classes_stay_whole_numbers_and_empty_ones_are_predicted():
    table = blobs({1: 12, 2: 12, 99: 12})
    table["kind"] = table["kind"].mask(table.index.isin([0, 35]))
    predictions = classify(table, "x", "kind").predictions["kind"]
    assert predictions.to_dict() == {0: 1, 35: 99} and predictions.dtype.kind == "i"


def test_forecast_points_to_classify():
    assert "classify them" in said(forecast(blobs({1: 4, 2: 4, 3: 4}), "x", "kind"))
    with pytest.raises(ValueError, match="use classify"):
        forecast(PENGUINS, MEASURES, "species")


def test_unequal_classes_and_a_class_with_one_row():
    result = classify(blobs({"usual": 110, "rare": 10, "lone": 1}), "x", "kind", [0, 6])
    assert result.predictions["kind"].tolist() == ["usual", "rare"] and list(result.probabilities) == [
        "lone",
        "rare",
        "usual",
    ]
    assert result.per_class["recall"].tolist() == [0, 1, 1]
    assert "Of 1 held-back rows of 'lone', 0 were found" in said(result) and np.isfinite(result.metrics).all(axis=None)


def test_an_unseen_label_is_named(birds, capsys):
    assert birds.model.predict([47, 220, "Atlantis"])["species"].item() == "Gentoo"
    assert "unknown label 'Atlantis'" in " ".join(capsys.readouterr().out.split())


def test_a_class_that_lies_in_small_differences_between_sensors():
    table = read_table(Path(__file__).parents[1] / "data" / "faults" / "close_sensors.csv")
    assert classify(table, list("abc"), "fault").backtest["fault"]["classifier"] > 0.97


def test_hidden_insists_on_a_network():
    assert "1-5-2" in classify(blobs({"a": 4, "b": 4}), "x", "kind", hidden=5).architecture


@pytest.mark.parametrize(
    "table, target, message",
    [(blobs({"a": 9}), "kind", "nothing to tell apart"), (blobs({"a": 9}).assign(y=range(9)), "y", "use forecast")],
)
def test_refusals(table, target, message):
    with pytest.raises(ValueError, match=message):
        classify(table, "x", target)
