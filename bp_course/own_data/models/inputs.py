"""How typed columns become the numbers that a model takes: its inputs, and the time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _, written
from bp_course.own_data.cleaning.columns import Column
from bp_course.own_data.cleaning.dates import DAY, DAY_ZERO, as_days
from bp_course.own_data.cleaning.sources import read_rows
from bp_course.own_data.cleaning.spacing import Spacing
from bp_course.own_data.cleaning.timeline import Timeline
from bp_helpers import Array

MOST_LABELS = 50


def as_numbers(values: pd.Series) -> Array:
    """Typed `values` as floats: a date in days since 1970, and a duration in seconds."""
    if values.dtype.kind in "mM":
        values = as_days(values) if values.dtype.kind == "M" else values.dt.total_seconds()
    return values.to_numpy(dtype=float, na_value=np.nan, copy=True)


@dataclass(frozen=True)
class Input(Column):
    """An input column, with the values `seen` in training: every label, or else the lowest and the highest."""

    seen: list[Any] = field(default_factory=list)

    @classmethod
    def fit(cls, column: Column, values: pd.Series) -> "Input":
        """The input that `column` becomes, with these training `values`."""
        if (values := values.dropna()).empty:
            raise ValueError(
                _("The input '{name}' has no values beside those of the targets.").format(name=column.name)
            )
        if column.kind != "label":
            return cls(**vars(column), seen=[float(as_numbers(values).min()), float(as_numbers(values).max())])
        labels = sorted(map(str, values.unique()))
        if len(labels) > MOST_LABELS or len(labels) == len(values):
            raise ValueError(
                _(
                    "'{name}' holds {labels} different texts in {rows} rows, such as '{label}'. A text input needs "
                    "labels that repeat, {most} at most. Leave it out, or turn it into numbers."
                ).format(name=column.name, labels=len(labels), rows=len(values), label=labels[0], most=MOST_LABELS)
            )
        return cls(**vars(column), seen=labels)

    @property
    def width(self) -> int:
        """How many of a network's inputs it takes."""
        return len(self.seen) if self.kind == "label" else 1

    def encode(self, values: pd.Series) -> Array:
        """Typed `values` as a column of numbers, or a 0/1 column for each label. An unknown label gives NaN in all."""
        if self.kind != "label":
            return as_numbers(values)[:, None]
        codes = pd.Index(self.seen).get_indexer(pd.Index(values.astype(object).map(str)))[:, None]
        return np.where(codes < 0, np.nan, codes == np.arange(len(self.seen)))

    def beyond(self, values: pd.Series) -> Array:
        """How far each of `values` lies outside training, in widths of its range. With no width, that is infinite."""
        if self.kind == "label":
            return np.where(np.isnan(self.encode(values)[:, 0]), np.inf, 0)
        (lowest, highest), numbers = self.seen, as_numbers(values)
        excess = np.abs(numbers - numbers.clip(lowest, highest))
        return excess / (highest - lowest) if highest > lowest else np.where(excess > 0, np.inf, 0)

    def describe_beyond(self, values: pd.Series) -> str:
        """How far `values` lie outside training, in words. It is empty if none does."""
        if not (beyond := self.beyond(values)).any():
            return ""
        if self.kind == "label":
            return _("'{name}' has the unknown label '{cell}'").format(
                name=self.name, cell=values.iloc[beyond.argmax()]
            )
        low, high = (f"{DAY_ZERO + x * DAY:%Y-%m-%d}" if self.kind == "date" else written(x) for x in self.seen)
        text = (
            _("'{name}' leaves its range of {low} to {high}")
            if np.isinf(beyond.max())
            else _("'{name}' leaves its range of {low} to {high}, by up to {percent:.0f}% of its width")
        )
        return text.format(name=self.name, low=low, high=high, percent=np.ceil(100 * beyond.max() - 1e-9))

    def example(self) -> Any:
        """A value that training saw."""
        return DAY_ZERO + DAY * self.seen[0] if self.kind == "date" else self.seen[0]


def encode(inputs: Sequence[Input], rows: pd.DataFrame) -> Array:
    """The numbers for these `inputs` of typed `rows`."""
    return np.hstack([np.empty((len(rows), 0)), *(column.encode(rows[column.name]) for column in inputs)])


def places_of(inputs: Sequence[Input], start: int = 0) -> dict[Any, slice]:
    """Which of the encoded columns, counted from `start`, belong to each of `inputs`."""
    ends = start + np.cumsum([column.width for column in inputs], dtype=int)
    return {column.name: slice(end - column.width, end) for column, end in zip(inputs, ends, strict=True)}


@dataclass(frozen=True)
class Calendar:
    """A series' `timeline` and `spacing`, the `last` time that was trained on, and how its `columns` are written."""

    timeline: Timeline
    spacing: Spacing
    last: float
    columns: list[Column]

    def times(self, rows: pd.DataFrame) -> Array:
        """The time of each of the new `rows`, or NaN."""
        return self.timeline.read(read_rows(rows, [], self.columns), carry_down=False)

    def ahead(self, times: Array) -> Array:
        """How many steps after the last training row each of `times` lies."""
        return self.spacing.steps(times) - self.spacing.steps(np.array([self.last]))

    def next_rows(self, count: int) -> pd.DataFrame:
        """The columns of time for the next `count` steps."""
        return self.timeline.write(self.spacing.after(self.last, count))

    def steps_within(self, rows: pd.DataFrame, horizon: int) -> np.ndarray:
        """Each of `rows` as a step within `horizon`, counted from 0. Rows with no time are the next steps, in order."""
        ahead = self.ahead(self.times(rows))
        ahead = np.arange(1, len(rows) + 1) if np.isnan(ahead).all() else ahead
        if not np.isin(ahead, np.arange(1, horizon + 1)).all():
            first, last = map(self.timeline.describe, self.spacing.after(self.last, horizon)[[0, -1]])
            text = _("The horizon is {horizon} steps, from {first} to {last}, and a row to predict lies outside it.")
            raise ValueError(text.format(horizon=horizon, first=first, last=last))
        return ahead.astype(int) - 1
