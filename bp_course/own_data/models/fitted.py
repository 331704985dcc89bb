"""The three kinds of fitted model. Each reads new rows as its table was read, and saves itself as plain data."""

import json
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from bp_course.files import FilePath, write_whole
from bp_course.language import _
from bp_course.own_data.cleaning.columns import Column, as_text
from bp_course.own_data.cleaning.sources import as_rows, read_rows
from bp_course.own_data.wording import clauses, quoted, say
from bp_helpers import Array

from .inputs import Calendar, Input, encode
from .networks import Classifier, Predictor

FORMAT, VERSION = "bp-course forecast model", 3  # not translated


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted model, which predicts the columns `targets` from the columns `inputs`."""

    inputs: list[Input]
    targets: list[Any]
    KIND: ClassVar[str]  # its name in a saved file

    def __repr__(self) -> str:
        return _("A model that predicts {targets}.").format(targets=quoted(*self.targets))

    def predict(self, new: Any = None, *, quiet: bool = False) -> pd.DataFrame:
        """A row for each row of `new`, and a column for each target. Unless `quiet`, it names unusual inputs.

        `new` is a DataFrame, a dict of columns or a list of rows. In a series, rows with no time are the next steps.
        """
        rows = self.read(new)
        say([] if quiet else self.cautions(rows))
        return self.predict_rows(rows)

    def predict_rows(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`predict`, for `rows` that have been read already."""
        raise NotImplementedError

    def read(self, new: Any) -> pd.DataFrame:
        """`new` as a table, with its inputs read as the training rows' were."""
        return read_rows(as_rows(new, [column.name for column in self.inputs]), self.inputs)

    def outside(self, new: Any) -> pd.DataFrame:
        """How far each input of `new` lies outside its training range, in widths of it. An unknown label is `inf`."""
        rows = self.read(new)
        return pd.DataFrame({column.name: column.beyond(rows[column.name]) for column in self.inputs}, rows.index)

    def cautions(self, rows: pd.DataFrame) -> list[str]:
        """A note that names the inputs of `rows` that lie outside the training range, if any do."""
        parts = [words for column in self.inputs if (words := column.describe_beyond(rows[column.name]))]
        note = _("Some rows to predict lie outside what training saw, and are less certain: {inputs}.")
        return [note.format(inputs=clauses(parts))] if parts else []

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write the model to `path` as JSON, for `load_model`. Only `overwrite` replaces a file with other content."""
        saved = {"format": FORMAT, "version": VERSION, "kind": self.KIND, **asdict(self)}
        text = json.dumps(saved, default=_as_plain_data, ensure_ascii=False, allow_nan=False)
        write_whole(path, f"{text}\n".encode(), overwrite)

    def example(self) -> dict[Any, Any] | None:
        """A row that it can predict, to try a loaded model on."""
        return {column.name: column.example() for column in self.inputs} or None

    def per_target(self, columns: Any, index: pd.Index) -> pd.DataFrame:
        """A table with this `index`, and one of `columns` for each target."""
        return pd.DataFrame(np.transpose(columns), index.copy(), pd.Index(self.targets, tupleize_cols=False), copy=True)


@dataclass(frozen=True, eq=False, repr=False)
class ClassModel(Model):
    """Predicts which of `classes` the one target holds, with its `classifier`."""

    classes: list[Any]
    classifier: Classifier
    KIND = "classes"

    def probabilities(self, new: Any) -> pd.DataFrame:
        """A row for each row of `new`, which sums to 1, and a column for each class."""
        rows = self.read(new)
        return pd.DataFrame(self.classifier.probabilities(encode(self.inputs, rows)), rows.index, list(self.classes))

    def predict_rows(self, rows: pd.DataFrame) -> pd.DataFrame:
        likeliest = self.classifier.probabilities(encode(self.inputs, rows)).argmax(axis=1)
        return self.per_target([pd.Index(self.classes)[likeliest]], rows.index)


@dataclass(frozen=True, eq=False, repr=False)
class RegressionModel(Model):
    """Predicts numbers, none below its target's entry in `floors`. In a panel, `subject` tells the series apart.

    Each target has a list of one predictor. From an older file it may have three: for rows with no time, for later
    rows, and for rows among the known times.
    """

    predictors: list[list[Predictor]]
    floors: list[float | None]
    calendar: Calendar | None
    subject: Column | None = None
    KIND = "regression"

    def example(self) -> dict[Any, Any]:
        return ({self.subject.name: 0} if self.subject else {}) | (super().example() or {})

    def predict_rows(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.per_target(floored(self.means_and_spreads(rows)[0], self.floors), rows.index)

    def means_and_spreads(self, rows: pd.DataFrame) -> Array:
        """The mean and the standard deviation of the networks' predictions, by target and by row, with no floor."""
        X, subjects = encode(self.inputs, rows), subjects_of(rows, self.subject)
        ahead = self.calendar.ahead(self.calendar.times(rows)) if self.calendar else np.full(len(rows), np.nan)
        which, ahead = np.select([ahead > 0, ahead <= 0], [1, 2], 0), or_next_steps(ahead, subjects)
        found = np.zeros((2, len(self.targets), len(rows)))
        for target, predictors in zip(range(len(self.targets)), self.predictors, strict=True):
            for at, predictor in enumerate(predictors):
                there = np.minimum(which, len(predictors) - 1) == at
                each = predictor.each(X[there], ahead[there])
                found[:, target, there] = each.mean(axis=0), each.std(axis=0)
            for subject in predictors[0].anchors.keys() & set(subjects):
                there = subjects == subject
                found[0, target, there] += np.interp(ahead[there], *predictors[0].anchors[subject])
        return found


@dataclass(frozen=True, eq=False)
class Continuation:
    """Forecasts from rows of features: the plain forecast, the root of the step ahead, the past, and the inputs.

    The inputs' `slopes` and a `correction` by networks are added to the plain forecast.
    """

    slopes: Array
    correction: Predictor | None = None

    def each(self, features: Array) -> Array:
        """One line of forecasts for each network, or a single line if there are none."""
        forecasts = (features[:, 0] + features[:, features.shape[1] - len(self.slopes) :] @ self.slopes)[None]
        return forecasts + features[:, 1] * self.correction.each(features[:, 1:]) if self.correction else forecasts

    def predict(self, features: Array) -> Array:
        """The forecast for each row of `features`."""
        return self.each(features).mean(axis=0)


@dataclass(frozen=True, eq=False, repr=False)
class HorizonModel(Model):
    """Continues each target from the last time on the `calendar`. `predict()` repeats the whole forecast."""

    continuations: list[Continuation]
    features: list[Array]  # a row for each step ahead
    floors: list[float | None]
    usual: Array  # what an unknown label among the inputs counts as
    calendar: Calendar
    KIND = "horizon"

    def future(self) -> pd.DataFrame:
        """The times that it forecasts, as columns and as the index."""
        times = self.calendar.next_rows(len(self.features[0]))
        return times.set_index(list(times.columns), drop=False)

    def predict(self, new: Any = None, *, quiet: bool = False) -> pd.DataFrame:
        return self._forecasts(self.features, self.future().index) if new is None else super().predict(new, quiet=quiet)

    def predict_rows(self, rows: pd.DataFrame) -> pd.DataFrame:
        steps, X = self.calendar.steps_within(rows, len(self.features[0])), encode(self.inputs, rows)
        X = np.where(np.isnan(X), self.usual, X)
        features = [np.hstack([each[steps, : each.shape[1] - X.shape[1]], X]) for each in self.features]
        return self._forecasts(features, self.future().index[steps])

    def _forecasts(self, features: list[Array], times: pd.Index) -> pd.DataFrame:
        means = [one.predict(X) for one, X in zip(self.continuations, features, strict=True)]
        return self.per_target(floored(np.array(means), self.floors), times)


def floored(values: Array, floors: list[float | None]) -> Array:
    """Each target's row of `values`, raised to its entry in `floors` if it has one."""
    return np.maximum(values, [[-np.inf if floor is None else floor] for floor in floors])


def subjects_of(rows: pd.DataFrame, subject: Column | None) -> np.ndarray:
    """The `subject` of each of `rows`, as text. It is empty for all if the table holds one series."""
    return as_text(read_rows(rows, [subject])[subject.name]).to_numpy() if subject else np.full(len(rows), "")


def or_next_steps(ahead: Array, subjects: np.ndarray) -> Array:
    """The steps `ahead`, in which rows with no time are the next steps of their `subjects`, in order."""
    return np.where(np.isnan(ahead), pd.Series(np.isnan(ahead)).groupby(subjects).cumsum(), ahead)


def _as_plain_data(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
