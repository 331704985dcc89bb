"""The fitted model that continues a series."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_course.own_data.learning.columns import Input
from bp_course.own_data.learning.model import Model
from bp_course.own_data.tables.notes import say
from bp_helpers import Array

from .model import Clock
from .predictor import Predictor


@dataclass(frozen=True, eq=False)
class Continuation:
    """Turns rows of features into forecasts. A row is for one step ahead from one origin, and holds, in this order:

    the plain forecast, the naive forecast, the square root of the step, features of the past, and the inputs.
    The inputs' `slopes` and a `correction` by networks are added to the plain forecast. That is then moved towards the
    naive forecast by `naive_share`, and kept above `floor`.
    """

    slopes: Array
    correction: Predictor | None = None
    naive_share: float = 0.0
    floor: float | None = None

    @classmethod
    def load(cls, saved: dict[str, Any]) -> "Continuation":
        """The continuation that was `saved` as plain data."""
        correction = saved["correction"] and Predictor.load(saved["correction"])
        return cls(np.array(saved["slopes"], dtype=float), correction, saved["naive_share"], saved["floor"])

    def each(self, rows: Array) -> Array:
        """One line of forecasts from the features in `rows` for each network, or a single line if there are none."""
        forecasts = (rows[:, 0] + rows[:, rows.shape[1] - len(self.slopes) :] @ self.slopes)[None]
        if self.correction:
            forecasts = forecasts + rows[:, 2] * self.correction.each(rows[:, 2:])
        forecasts = forecasts + self.naive_share * (rows[:, 1] - forecasts)
        return forecasts if self.floor is None else np.maximum(forecasts, self.floor)

    def predict(self, rows: Array) -> Array:
        """The forecast for each of `rows`."""
        return self.each(rows).mean(axis=0)


@dataclass(frozen=True, eq=False, repr=False)
class HorizonModel(Model):
    """Continues `targets` from the last time on the `clock`, by their `continuations` and their `features`.

    `inputs` are those whose future values were given, and `usual` is what an unknown label among them counts as.
    """

    continuations: list[Continuation]
    features: list[Array]  # a row for each step ahead
    usual: Array
    clock: Clock

    KIND = "horizon"

    @classmethod
    def load(cls, inputs: list[Input], saved: dict[str, Any]) -> "HorizonModel":
        """The model with these `inputs` that was `saved` as plain data."""
        continuations = [Continuation.load(each) for each in saved["continuations"]]
        features = [np.array(each, dtype=float) for each in saved["features"]]
        return cls(
            inputs,
            saved["targets"],
            continuations,
            features,
            np.array(saved["usual"], dtype=float),
            Clock.load(saved["clock"]),
        )

    def __repr__(self) -> str:
        return _("A model that continues {targets} for {count} steps.").format(
            targets=self.targets, count=len(self.features[0])
        )

    def future(self) -> pd.DataFrame:
        """The times that it forecasts, as columns and as the index."""
        times = self.clock.timeline.write(self.clock.spacing.after(self.clock.last, len(self.features[0])))
        return times.set_index(list(times.columns), drop=False)

    def predict(self, new: Any = None, *, quiet: bool = False) -> pd.DataFrame:
        """Forecast the targets, as far ahead as the model was tested.

        Parameters
        ----------
        new : DataFrame, dict of columns, or list of rows, optional
            Other future values of the inputs, or some of the times. Rows with no time are the next steps, in order.
            The default is the whole horizon, as `forecast` gave it.
        quiet : bool, default False
            Whether to leave out the printed note on inputs that lie outside the training range.

        Returns
        -------
        pandas.DataFrame
            A row for each time, and a column for each target.
        """
        future, features = self.future(), self.features
        if new is not None:
            rows = self.as_rows(new)
            steps = self.clock.steps_of(rows, len(future))
            if not quiet:
                say(self.range_notes(rows))
            X = self.encoded(rows)
            X = np.where(np.isnan(X), self.usual, X)
            future = future.iloc[steps]
            features = [np.hstack([each[steps, : each.shape[1] - X.shape[1]], X]) for each in features]
        forecasts = [each.predict(rows) for each, rows in zip(self.continuations, features, strict=True)]
        return self.per_target(forecasts, future.index)

    def check(self) -> bool:
        """Whether its numbers give a prediction."""
        return bool(np.isfinite(self.predict()).all(axis=None))
