"""How far apart a series' times lie, and so which times come next and how long a season is."""

from dataclasses import dataclass

import numpy as np

from .dates import TICKS_IN_A_DAY

FEWEST_CYCLES = 3  # before a day or month that never occurs is taken to be left out on purpose


@dataclass(frozen=True)
class Spacing:
    """A calendar of steps. In every `cycle` of time there is one step at each offset in `slots`.

    Working days are a cycle of 7 with five slots, and five-yearly figures a cycle of 5 with one. Time is counted in
    months if `day_of_month` is set, and otherwise as the timeline counts it. `season` is the number of steps after
    which a pattern may repeat, or 1.
    """

    cycle: float
    slots: list[float]
    season: int = 1
    day_of_month: int | None = None

    @classmethod
    def of(cls, times: np.ndarray, is_dated: bool) -> "Spacing":
        """The spacing of two or more distinct, rising `times`, which are days since 1970 if `is_dated`."""
        step, day_of_month = _usual_step(times), None
        if not is_dated:
            return cls(step, [float(times[-1] % step)])
        cycle = 7 if step >= 1 else 1
        if step >= 28 and step not in (28, 35, 42, 56) and (np.diff(months := _months(times)) > 0).all():
            at_end = _months(times + 1) > months
            day_of_month = 31 if at_end.mean() > 0.5 else int(np.median(times - first_days(months))) + 1
            times, cycle, step = months, 12, _usual_step(months)
        slots = np.unique(np.round(times % cycle * TICKS_IN_A_DAY) / TICKS_IN_A_DAY % cycle)
        per_cycle = round(cycle / step) if abs(cycle / step - round(cycle / step)) < 1e-3 else 1
        if len(slots) < per_cycle and len(times) >= FEWEST_CYCLES * len(slots) and np.ptp(times) > 2 * cycle:
            return cls(cycle, slots.tolist(), len(slots), day_of_month)
        season = 52 if step == 7 and not day_of_month else max(per_cycle, 1)
        return cls(step, [float(times[-1] % step)], season, day_of_month)

    @property
    def seasons(self) -> list[int]:
        """The lengths of the patterns to look for, in steps: the season, and a year of days or a week of hours."""
        if self.season < 2 or self.day_of_month or len(self.slots) > 1 or self.cycle > 1:
            return [self.season] * (self.season > 1)
        return [self.season, 365 if self.cycle == 1 else 7 * self.season]

    def steps(self, times: np.ndarray) -> np.ndarray:
        """The number of the step at each of `times`: a fraction for a time between two steps."""
        cycles, offsets = np.divmod((_months(times) if self.day_of_month else times) - self.slots[0], self.cycle)
        marks = np.append(np.subtract(self.slots, self.slots[0]), self.cycle)
        steps = cycles * len(self.slots) + np.interp(offsets, marks, np.arange(len(marks)))
        return np.where(np.abs(steps - steps.round()) < 0.05, steps.round(), steps)

    def times(self, steps: np.ndarray) -> np.ndarray:
        """The time of each of these whole `steps`."""
        cycles, slots = np.divmod(np.asarray(steps).astype(np.int64), len(self.slots))
        times = cycles * self.cycle + np.array(self.slots)[slots]
        if not self.day_of_month:
            return times
        return np.minimum(first_days(times) + self.day_of_month, first_days(times + 1)) - 1

    def after(self, time: float, count: int) -> np.ndarray:
        """The times of the `count` steps that follow `time`."""
        return self.times(np.floor(self.steps(np.array([time]))) + np.arange(1, count + 1))


def _usual_step(times: np.ndarray) -> float:
    """The commonest step or, if hardly any two are alike, the middle one."""
    steps = np.diff(times)
    ticks = np.round(TICKS_IN_A_DAY * steps)
    if np.allclose(ticks, TICKS_IN_A_DAY * steps, rtol=0, atol=0.05) and ticks.all():
        steps = ticks / TICKS_IN_A_DAY
    sizes, counts = np.unique(steps, return_counts=True)
    return float(sizes[counts.argmax()] if counts.max() > 0.3 * len(steps) else np.quantile(steps, 0.5, method="lower"))


def _months(days: np.ndarray) -> np.ndarray:
    months = np.floor(np.nan_to_num(days)).astype(np.int64).astype("datetime64[D]").astype("datetime64[M]")
    return np.where(np.isnan(days), np.nan, months.astype(float))


def first_days(months: np.ndarray) -> np.ndarray:
    """The day that each of `months` begins on. Both are counted from 1970, and NaN stays NaN."""
    starts = np.round(np.nan_to_num(months)).astype(np.int64).astype("datetime64[M]").astype("datetime64[D]")
    return np.where(np.isnan(months), np.nan, starts.astype(float))
