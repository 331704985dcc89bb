"""What a user probably wants to do with a table, before they have said."""

from enum import StrEnum, auto
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _

from .forecasting.model import Clock
from .learning.columns import MOST_LABELS, could_be_classes, kind_of
from .time import Spacing, find_timeline

MOST_INPUTS_OF_A_SERIES = 8  # a series with more columns is probably many series side by side


class Job(StrEnum):
    """The three things that can be predicted."""

    HORIZON = auto()
    INPUTS = auto()
    CLASSES = auto()


class Suggestions:
    """Reads `table` once, and then suggests a job, targets, inputs and a row to predict."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self.clock: Clock | None = None
        if timeline := find_timeline(table):
            times = np.unique(timeline.read(table))
            times = times[~np.isnan(times)]
            self.clock = Clock(timeline, Spacing.of(times, timeline.is_dated), float(times[-1]))
        self.time_columns = timeline.columns if timeline else []
        self._kinds = {
            name: kind_of(values) for name, values in table.items() if values.count() and name not in self.time_columns
        }

    def targets(self, job: Job) -> list[Any]:
        """The columns that this `job` can predict."""
        if job is Job.CLASSES:
            return [name for name, kind in self._kinds.items() if kind != "date" and self._repeats(name)]
        return [name for name, kind in self._kinds.items() if kind == "number"]

    def inputs(self, job: Job, target: Any) -> list[Any]:
        """Every well-filled column but the `target`, if the `job` needs inputs. Time is one if nothing else is."""
        if job is Job.HORIZON:
            return []
        usable = [
            name
            for name, kind in self._kinds.items()
            if name != target
            and 2 * self.table[name].count() > len(self.table)
            and (kind != "label" or self._repeats(name))
        ]
        return usable or self.time_columns

    def first_choice(self) -> tuple[Job, Any]:
        """The likeliest job, and its target: the last column that can be one."""
        numbers, classes = self.targets(Job.INPUTS), self.targets(Job.CLASSES)
        target = next((name for name in reversed(self._kinds) if name in numbers or name in classes), None)
        if target is None:
            return Job.INPUTS, None
        if target not in numbers and self.clock and numbers:
            target = numbers[-1]
        if target not in numbers or (not self.clock and could_be_classes(self.table[target])):
            return Job.CLASSES, target
        others = [name for name in self.inputs(Job.INPUTS, target) if name not in self.time_columns]
        is_alone = not others or (self.clock and len(others) > MOST_INPUTS_OF_A_SERIES)
        return Job.HORIZON if is_alone else Job.INPUTS, target

    def new_row(self, inputs: list[Any], target: Any, in_time: bool) -> dict[Any, Any]:
        """A row of `inputs` to predict: the next step if `in_time`, or else the last case.

        It is empty if the table has rows that await their `target`.
        """
        known = self.table[inputs].dropna()
        if known.empty or self.table[target].count() < 2 or self.table.loc[known.index, target].isna().any():
            return {}
        if not (in_time and self.clock):
            return {name: values.iloc[-1] for name, values in known.items()}
        following = self.clock.timeline.write(self.clock.spacing.after(self.last_known(self.table, target), 1))
        row = {name: values.iloc[0] for name, values in following.items()}
        for name, values in known.items():
            moves_on = len(values) > 1 and self._kinds.get(name) == "number" and not could_be_classes(values)
            row.setdefault(name, float(values.iloc[-1] + values.diff().mean()) if moves_on else values.iloc[-1])
        return row

    def last_known(self, table: pd.DataFrame, target: Any) -> float:
        """The time of the last row with a `target` in `table`, which is the series or a part of it."""
        times = self.clock.timeline.read(table)[table[target].notna()] if self.clock else np.empty(0)
        if np.isnan(times).all():
            raise ValueError(_("No row has both a time and a value of {target!r}.").format(target=target))
        return float(np.nanmax(times))

    def _repeats(self, name: Any) -> bool:
        values = self.table[name]
        is_few = 1 < values.nunique() <= min(MOST_LABELS, values.count() / 2)
        return is_few and (self._kinds[name] != "number" or not (values.dropna() % 1).any())
