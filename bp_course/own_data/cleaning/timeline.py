"""Which column or columns of a table give the time, and the time of each row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .dates import (
    DAY,
    DAY_ZERO,
    MARKED_YEAR,
    MONTHS_IN,
    PARTS_OF_A_YEAR,
    TICKS_IN_A_DAY,
    as_days,
    is_date,
    part_of_year,
    read_dates,
    times_in_full,
)
from .spacing import first_days
from .time_names import named

RANGES = {"year": (1000, 2200), "half": (1, 2), "quarter": (1, 4), "month": (1, 12), "week": (1, 53), "day": (1, 366)}
# The columns that may give the time together, the fewest first. A "count" numbers the steps: day 1, 2, 3 and so on.
COMBINATIONS = [
    *(["date", *finer] for finer in ([], ["hour"], ["hour", "minute"])),
    *(["year", *finer] for finer in ([], ["half"], ["quarter"], ["month"], ["week"], ["month", "day"], ["day"])),
    ["year", "month", "day", "hour"],
    ["year", "month", "day", "hour", "minute"],
    *(["count", *finer] for finer in ([], ["hour"], ["quarter"], ["month"])),
    ["month"],
    ["quarter"],
]
IN_A_COUNT = {"hour": (24, 0), "quarter": (4, 1), "month": (12, 1)}  # how many, and the number of the first
MOST_REPEATS = 0.1  # of the rows. With more, several cases share each time, and the table is not one series
SAMPLE = 200
FEWEST_SHARED_TIMES = 5
_LIKE_A_TIME = re.compile(r"(?<![\d.])(?:1[7-9]|20)\d\d(?![\d.])|[\d〇一二三四五六七八九十][年月]")


@dataclass(frozen=True)
class Timeline:
    """The columns that give a table's time. `parts` maps each unit, such as "year" or "quarter", to its column."""

    parts: dict[str, Any]

    @property
    def columns(self) -> list[Any]:
        """The names of the columns, the coarsest first."""
        return list(self.parts.values())

    @property
    def is_calendar(self) -> bool:
        """Whether times have a year. If not, they only count steps."""
        return "date" in self.parts or "year" in self.parts

    @property
    def is_dated(self) -> bool:
        """Whether times are days since 1970. If not, they are plain numbers, such as years."""
        return "date" in self.parts or ("year" in self.parts and len(self.parts) > 1)

    @property
    def possible_seasons(self) -> list[int]:
        """Lengths of season to try where the steps are only counted, so that no calendar suggests one."""
        return [] if self.is_calendar else [4, 7, 12, 24, 52]

    def read(self, table: pd.DataFrame, *, carry_down: bool = True) -> np.ndarray:
        """The time of each row of `table`. NaN for a row that has none, or where a column is absent.

        A year is often written beside its first quarter only. With `carry_down` it holds for the rows below too.
        """
        if not set(self.columns) <= set(table.columns) or table.empty:
            return np.full(len(table), np.nan)
        part = {unit: _read_part(unit, table[name]) for unit, name in self.parts.items()}
        for unit in list(part)[:-1] if carry_down else ():
            blank = table[self.parts[unit]].isna().to_numpy()
            if blank.mean() > 0.4:
                part[unit] = np.where(blank, pd.Series(part[unit]).ffill(), part[unit])
        if "count" in part and len(part) > 1:
            (many, first), finer = IN_A_COUNT[list(part)[1]], list(part.values())[1]
            return part["count"] + (finer - first) / many
        clock = part.get("hour", 0) / 24 + part.get("minute", 0) / 1440
        if "year" not in part or len(part) == 1:
            return next(iter(part.values())) + clock
        if "week" in part:
            fourth = first_days(12 * (part["year"] - 1970)) + 3  # 4 January is always in week 1
            return fourth - (fourth + 3) % 7 + 7 * (part["week"] - 1)
        months = sum(count * (part[unit] - 1) for unit, count in MONTHS_IN.items() if unit in part)
        return first_days(12 * (part["year"] - 1970) + months) + part.get("day", 1) - 1 + clock

    def write(self, times: np.ndarray) -> pd.DataFrame:
        """The columns that give these `times`, as `read` takes them."""
        first = self.columns[0]
        if not self.is_dated:
            parts = {first: np.round(times, 9)}
            if len(self.parts) > 1:
                many, start = IN_A_COUNT[list(self.parts)[1]]
                counts, rest = np.divmod(np.round(many * times, 5), many)
                parts = {first: counts, self.columns[1]: rest + start}
        else:
            exact = pd.Series((100 * np.round(TICKS_IN_A_DAY * times)).astype("int64").astype("datetime64[us]"))
            dates = exact.dt
            week = dates.isocalendar()
            values = {
                "date": dates.normalize() if "hour" in self.parts else exact,
                "year": week["year"] if "week" in self.parts else dates.year,
                "week": week["week"],
                "day": dates.day if "month" in self.parts else dates.day_of_year,
                "hour": dates.hour + (0 if "minute" in self.parts else dates.minute / 60),
                "minute": dates.minute,
                **{unit: (dates.month - 1) // count + 1 for unit, count in MONTHS_IN.items()},
            }
            parts = {name: values[unit].to_numpy() for unit, name in self.parts.items()}
        whole = [name for name, column in parts.items() if column.dtype.kind != "M" and not (column % 1).any()]
        return pd.DataFrame(parts).astype(dict.fromkeys(whole, "int64"))

    def describe(self, time: float) -> str:
        """One `time`, for a message."""
        return " ".join(self.write(np.array([time])).astype(str).iloc[0])

    def for_plotting(self, times: np.ndarray) -> np.ndarray:
        """`times` as dates where they are dates."""
        return (DAY_ZERO + pd.Series(times) * DAY).to_numpy() if self.is_dated else times


def find_timeline(table: pd.DataFrame) -> Timeline | None:
    """The columns that give the time of the rows of a typed `table`, or None if the rows are separate cases.

    In a series, each row has its own time, and the times run one way or are evenly spaced. Rows may also share
    their times, as in a panel of shops, or a log of sales.
    """
    found: dict[str, list[Any]] = {}
    for name, values in table.items():
        for unit in _units_of(name, values):
            found.setdefault(unit, []).append(name)
    if not found:  # only then, since an amount near 2,000 may also move in small steps
        first = table.iloc[:, :2].items()
        found["year"] = [name for at, (name, values) in enumerate(first) if _are_spaced_years(values, evenly=at > 0)]
    shared, most_times = None, FEWEST_SHARED_TIMES - 1
    for timeline in _combinations(found):
        times = timeline.read(table)
        known = times[~np.isnan(times)]
        if len(known) < 2 or 2 * len(known) <= len(table):
            continue
        if is_one_series(known) and _has_order(known, timeline):
            return timeline
        if len(np.unique(known)) > most_times and _dates_the_rows(table, timeline, times):
            shared, most_times = timeline, len(np.unique(known))
    return shared


def is_one_series(times: np.ndarray) -> bool:
    """Whether nearly all of `times` are those of one row alone."""
    known = times[~np.isnan(times)]
    return len(known) - len(np.unique(known)) <= MOST_REPEATS * len(known)


def panel_keys(table: pd.DataFrame, times: np.ndarray) -> list[Any]:
    """The columns of `table`, such as the shop, whose few values tell apart the rows that share one of `times`."""
    if is_one_series(times):
        return []
    few = [name for name, values in table.items() if values.dtype.kind != "f" and 3 * values.nunique() <= len(table)]
    pairs = (pd.DataFrame({0: times, 1: table[name].to_numpy()}).dropna() for name in few)
    return [name for name, pair in zip(few, pairs, strict=True) if pair.duplicated().mean() <= MOST_REPEATS]


def holds_calendar(name: Any, values: pd.Series) -> bool:
    """Whether the column called `name` holds years or dates in any order. Its `values` may still be text."""
    cells = [cell for cell in map(str, values.dropna().iloc[:SAMPLE]) if cell]
    return 2 * sum(map(is_date, cells)) > len(cells) or bool({"year", "date"} & set(_units_of(name, values)))


def unread_time_columns(table: pd.DataFrame) -> list[Any]:
    """The columns that seem to give the time of a `table` in which no timeline was found."""

    def seems_to(name: Any, values: pd.Series) -> bool:
        units = set(_units_of(name, values))
        if units and units <= {"hour", "minute", *PARTS_OF_A_YEAR, "count"} and not values.is_unique:
            return False  # Jan to Dec, again and again, says nothing against the rows' order
        is_like = values.dtype.kind == "O" and values.head(SAMPLE).map(str).str.contains(_LIKE_A_TIME).mean() > 0.5
        return bool(is_like or values.dtype.kind == "M" or named(str(name)).alone)

    return [name for name, values in table.items() if seems_to(name, values)]


def times_across(cells: pd.Series, corner: str) -> pd.Series | None:
    """The `cells` of a header as one column of times, or None unless they are times that run one way.

    The column takes the name in `corner`, the header's first cell, if that is a name of time.
    """
    full = times_in_full(cells.rename("date" if cells.str.fullmatch(r"\d{6}|\d{8}").all() else ""), [])
    if full.str.fullmatch(r"(1[7-9]|20)\d\d").all():
        name, times = "year", full.astype(int)
    elif all(map(is_date, full)):
        name, times = "date", read_dates(full, True, [])  # only their order matters here
    else:
        return None
    if len(times) > 1 and times.is_unique and (name == "date" or _runs_one_way(times.to_numpy())):
        return full.rename(corner if named(corner).unit else name)
    return None


def _dates_the_rows(table: pd.DataFrame, timeline: Timeline, times: np.ndarray) -> bool:
    """Whether `times` that form no series still say when each row was seen. Birthdays and years of building do not."""
    is_named, is_sorted = named(str(timeline.columns[0])).alone, _runs_one_way(times[~np.isnan(times)])
    if (is_named or is_sorted) if timeline.is_dated else (is_named and is_sorted):
        return True
    return bool(panel_keys(table.drop(columns=timeline.columns), times))


def _combinations(found: dict[str, list[Any]]) -> Iterator[Timeline]:
    for units in COMBINATIONS:
        if all(unit in found for unit in units):
            for first in found[units[0]]:
                names = [first, *(found[unit][0] for unit in units[1:])]
                if len(set(names)) == len(names):
                    yield Timeline(dict(zip(units, names, strict=True)))


def _runs_one_way(times: np.ndarray) -> bool:
    steps = np.diff(times)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _has_order(times: np.ndarray, timeline: Timeline) -> bool:
    """Birthdays also differ from row to row, but they are neither sorted nor evenly spaced."""
    if _runs_one_way(times) or not timeline.is_calendar:  # months without a year may run from April to March
        return _runs_one_way(times)
    if len(times) > 8 and (_runs_one_way(times[:-1]) or _runs_one_way(times[1:])):  # one row was added at an end
        return True
    steps = np.diff(np.unique(times))
    is_even = np.mean(steps < 1.15 * steps.min()) >= 0.7
    return bool(len(times) >= 5 and is_even)


def _units_of(name: Any, values: pd.Series) -> list[str]:
    """The parts that a column could play in a timeline."""
    unit, alone = named(str(name))
    if values.dtype.kind == "M" or isinstance(values.dtype, pd.PeriodDtype):
        return ["date"]
    if values.dtype.kind == "b" or (values.dtype.kind in "iuf" and not unit and not 1700 < _middle(values) < 2100):
        return []
    sample = values.dropna().iloc[:SAMPLE]
    if values.dtype.kind == "m":
        return ["hour"] if unit in ("hour", "time") else []

    def mostly(part: str) -> bool:
        return bool(2 * np.isfinite(_read_part(part, sample)).sum() > len(sample))

    cells = list(map(str, sample.unique()))
    if not any(map(str.isdigit, "".join(cells))):  # words alone can only name a part of a year
        return [
            part
            for part in PARTS_OF_A_YEAR
            if any(part_of_year(part, cell, part == unit) > 0 for cell in cells) and mostly(part)
        ]
    if 2 * pd.to_numeric(sample, errors="coerce").count() <= len(sample):
        spelt = [part for part in ("year", "hour", *PARTS_OF_A_YEAR) if mostly(part)]
        return spelt[:1] + ["count"] * (alone and mostly("count"))
    if mostly("year") and (unit == "year" or _counts_years(_read_part("year", sample))):
        return ["year"]
    part = "hour" if unit == "time" and sample.nunique() <= 48 else unit
    return [*([part] if part in (*RANGES, "hour", "minute") and mostly(part) else []), *(["count"] if alone else [])]


def _middle(values: pd.Series) -> float:
    numbers = pd.to_numeric(values.iloc[:SAMPLE], errors="coerce").dropna()
    return float(numbers.median()) if len(numbers) else np.nan


def _counts_years(years: np.ndarray) -> bool:
    """Under any name, or none, 2005, 2006, 2007 and so on are years."""
    distinct = np.unique(years[~np.isnan(years)])
    return bool(
        len(distinct) >= 4 and distinct[0] >= 1700 and distinct[-1] <= 2100 and np.mean(np.diff(distinct) == 1) > 0.8
    )


def _are_spaced_years(values: pd.Series, evenly: bool) -> bool:
    """Whether `values` are years some way apart, as those of censuses are: `evenly`, or else at least in order."""
    if not 1700 < _middle(values) < 2100:
        return False
    years = _read_part("year", values.dropna().iloc[:SAMPLE])
    steps = np.diff(np.unique(years))
    if len(steps) < 3 or not (years.min() >= 1700 and years.max() <= 2100 and np.median(steps) <= 10):
        return False
    return bool(np.mean(steps == np.median(steps)) > 0.8 or (not evenly and len(steps) > 3 and _runs_one_way(years)))


def _read_part(unit: str, values: pd.Series) -> np.ndarray:
    if unit == "date":
        if isinstance(values.dtype, pd.DatetimeTZDtype):
            local = values.dt.tz_localize(None)  # the time on the user's own clock, which repeats an hour in autumn
            values = local.mask(local.duplicated() & ~values.duplicated())
        return as_days(values).to_numpy(dtype=float)
    if values.dtype.kind == "m":
        return values.dt.total_seconds().to_numpy(dtype=float) / 3600
    if values.dtype.kind in "iuf":
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
    else:
        codes, spellings = pd.factorize(values)
        numbers = np.append(_spelt_parts(unit, pd.Series(spellings.astype(object), name=values.name).map(str)), np.nan)[
            codes
        ]
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    if unit == "count":
        return numbers
    low, high = RANGES.get(unit, (0, 24 if unit == "hour" else 59))
    return np.where((low <= numbers) & (numbers <= high) & ((numbers % 1 == 0) | (unit == "hour")), numbers, np.nan)


def _spelt_parts(unit: str, cells: pd.Series) -> np.ndarray:
    numbers = pd.to_numeric(cells, errors="coerce")
    if cells.empty:
        return np.empty(0)
    if unit == "year":
        return times_in_full(cells.str.strip(), [], is_time=True).str.extract(MARKED_YEAR)[0].to_numpy(dtype=float)
    if unit == "hour":
        clock = cells.str.extract(r"(?i)^(\d\d?)(?:[:.](\d\d)(?:[:.](\d\d))?|[时点]|(?= ?[ap]m)) ?([ap]m)?$")
        hours, noon = clock[0].astype(float), clock[3].fillna("").str.lower()
        hours = hours.where(noon == "", hours % 12 + 12 * (noon == "pm"))
        numbers = numbers.fillna(hours + clock[[1, 2]].astype(float).fillna(0) @ [1 / 60, 1 / 3600])
    elif unit == "count":  # one number, with the same words round it in most cells: Day 3, 第3周, FY23
        words, number = cells.str.replace(r"\d+", "0", regex=True), cells.str.extract(r"^\D*(\d+)\D*$")[0]
        numbers = numbers.fillna(number.astype(float).where(words == words.mode()[0]))
    elif unit in PARTS_OF_A_YEAR:
        numbers = numbers.fillna(cells.map(lambda cell: part_of_year(unit, cell, named(str(cells.name)).unit == unit)))
    return numbers.to_numpy(dtype=float)
