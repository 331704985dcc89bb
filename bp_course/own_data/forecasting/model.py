"""The fitted model that predicts columns of numbers from other columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _, listed
from bp_course.own_data.learning.columns import Input
from bp_course.own_data.learning.model import DOUBTFUL_DATE, Model
from bp_course.own_data.tables.notes import say
from bp_course.own_data.time import DateOrderError, Spacing, Timeline
from bp_helpers import Array

from .predictor import Predictor


class Placing(StrEnum):
    """Where in time a row to predict lies. Each place is tested in its own way, and so has its own predictor."""

    UNDATED = auto()
    AHEAD = auto()  # after the last training row
    WITHIN = auto()


@dataclass(frozen=True)
class Clock:
    """A series' `timeline` and `spacing`, and the `last` time that was trained on."""

    timeline: Timeline
    spacing: Spacing
    last: float

    @classmethod
    def load(cls, saved: dict[str, Any]) -> "Clock":
        """The clock that was `saved` as plain data."""
        return cls(Timeline(**saved["timeline"]), Spacing(**saved["spacing"]), saved["last"])

    def times(self, rows: pd.DataFrame) -> Array:
        """The time of each of `rows`, or NaN."""
        try:
            return self.timeline.read(rows, carry_down=False)
        except DateOrderError:
            raise ValueError(_(DOUBTFUL_DATE)) from None

    def shown(self, times: Array) -> pd.Series:
        """`times` as a column to draw."""
        return pd.Series(self.timeline.for_plotting(times), name=listed(self.timeline.columns))

    def steps_of(self, rows: pd.DataFrame, horizon: int) -> np.ndarray:
        """Each of `rows` as a step within `horizon`, counted from 0. Rows with no time are the next steps, in order."""
        ahead = self.ahead(rows)
        ahead = np.arange(1, len(rows) + 1) if np.isnan(ahead).all() else ahead
        if not np.isin(ahead, np.arange(1, horizon + 1)).all():
            first, last = map(self.timeline.describe, self.spacing.after(self.last, horizon)[[0, -1]])
            raise ValueError(
                _("The horizon is {horizon} steps, from {first} to {last}, and `new` has other rows too.").format(
                    horizon=horizon, first=first, last=last
                )
            )
        return ahead.astype(int) - 1

    def ahead(self, rows: pd.DataFrame) -> Array:
        """How many steps after the last training row each of `rows` lies, or NaN."""
        return self.spacing.steps(self.times(rows)) - self.spacing.steps(np.array([self.last]))


@dataclass(frozen=True, eq=False, repr=False)
class RegressionModel(Model):
    """Predicts `targets` from `inputs`, with the predictor in `by_placing` for a row's place on the `clock`.

    `floors` holds the lowest prediction for each target, or None.
    """

    by_placing: Sequence[Mapping[Placing, Predictor]]
    floors: list[float | None]
    clock: Clock | None = None

    KIND = "regression"

    @classmethod
    def load(cls, inputs: list[Input], saved: dict[str, Any]) -> "RegressionModel":
        """The model with these `inputs` that was `saved` as plain data."""
        by_placing = [
            {Placing(name): Predictor.load(one) for name, one in each.items()} for each in saved["by_placing"]
        ]
        return cls(inputs, saved["targets"], by_placing, saved["floors"], saved["clock"] and Clock.load(saved["clock"]))

    def saved_fields(self) -> dict[str, Any]:
        """What a saved file holds, besides its format."""
        return {**super().saved_fields(), "by_placing": [dict(each) for each in self.by_placing]}

    def predict(self, new: Any, *, quiet: bool = False) -> pd.DataFrame:
        """Predict the targets of new rows.

        Parameters
        ----------
        new : DataFrame, dict of columns, or list of rows
            The inputs of each row. For a series, give the time too.
        quiet : bool, default False
            Whether to leave out the printed note on inputs that lie outside the training range.

        Returns
        -------
        pandas.DataFrame
            A row for each row of `new`, and a column for each target.
        """
        rows = self.as_rows(new)
        if not quiet:
            say(self.range_notes(rows))
        return self.per_target([middle for middle, _spread in self.means_and_spreads(rows)], rows.index)

    def check(self) -> bool:
        """Whether its numbers give a prediction."""
        X = self.encoded(self.example())
        answers = [predictor.predict(X) for each in self.by_placing for predictor in each.values()]
        return len(self.by_placing) == len(self.targets) and bool(np.isfinite(answers).all())

    def placings(self, rows: pd.DataFrame) -> tuple[dict[Placing, np.ndarray], Array]:
        """Which of `rows` have each placing, and how many steps ahead each row lies."""
        ahead = self.clock.ahead(rows) if self.clock else np.full(len(rows), np.nan)
        undated = np.isnan(ahead)
        within = (ahead <= 0) & (Placing.WITHIN in self.by_placing[0])
        found = {Placing.AHEAD: ~undated & ~within, Placing.UNDATED: undated, Placing.WITHIN: within}
        return {placing: marked for placing, marked in found.items() if marked.any()}, np.where(undated, 1, ahead)

    def means_and_spreads(self, rows: pd.DataFrame) -> Iterator[tuple[Array, Array]]:
        """For each target, the mean and the standard deviation of the networks' predictions for `rows`."""
        X, (placings, ahead) = self.encoded(rows), self.placings(rows)
        for predictors, floor in zip(self.by_placing, self.floors, strict=True):
            middle, spread = np.zeros((2, len(rows)))
            for placing, marked in placings.items():
                each = predictors[placing].each(X[marked], ahead[marked])
                middle[marked], spread[marked] = each.mean(axis=0), each.std(axis=0)
            yield middle if floor is None else np.maximum(middle, floor), spread
