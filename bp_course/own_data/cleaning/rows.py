"""Rows that are no samples. Each is skipped for a reason that its owner would accept at a glance:

it has no time where the others have one, or its label names a total or a statistic and the numbers agree.
"""

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_helpers import Array

from .dates import MARKED_YEAR, longer_periods
from .numerals import is_number
from .timeline import Timeline, holds_calendar
from .values import is_word, kind_of_text

# A label only says which statistic to test for. Max may be a pupil, and Total a firm.
STATISTICS = {
    "sum": r"(?:grand |sub)?totals?|sum|[合总小累共] ?计|总和|(?:ins)?gesamt|summe|합계",
    "whole": r"all|both|overall|全[国省市县区校部年体]|总体|男女",  # may be a sum or a mean, or a sample of its own
    "mean": r"mean|average|avg|mittel(?:wert)?|ø|平均[值分数]?|均值",
    "median": r"median|中位数",
    "max": r"max(?:imum)?|最[高大][值分]",
    "min": r"min(?:imum)?|最[低小][值分]",
    "count": r"count",
    "sd": r"std|st?d?\.? ?d(?:ev)?\.?|standard deviation|σ|标准差",  # not translated
    "quantile": r"\d\d?%",  # as pandas' describe() writes
}
CAPTION = re.compile(f"(?:{'|'.join(STATISTICS.values())})[:：]?", re.IGNORECASE)
_IN_A_LABEL = re.compile(
    r"(?<![a-z\d.])(?:" + "|".join(f"(?P<{name}>{words})" for name, words in STATISTICS.items()) + ")(?![a-z])",
    re.IGNORECASE,
)
_FORMULAS: dict[str, list[Any]] = {
    "mean": [np.nanmean],
    "median": [np.nanmedian],
    "max": [np.nanmax],
    "min": [np.nanmin],
    "count": [lambda X, axis: np.isfinite(X).sum(axis)],
    "sd": [np.nanstd, partial(np.nanstd, ddof=1)],
}
LABEL_COLUMNS = 3  # a row's label stands in one of the first columns
MOST_NAMED_ROWS = 200
UNLISTED = 0.05  # a published total may include a small remainder that is not listed


def captioned_rows(text: pd.DataFrame) -> np.ndarray:
    """Which rows of `text` have words or a longer period in place of their time, or a statistic's name among numbers.

    These must go before the columns are typed, because they are written unlike the other rows.
    """
    found = np.zeros(len(text), dtype=bool)
    for name, cells in text.iloc[:, :LABEL_COLUMNS].items():
        found |= longer_periods(cells)
        captions = cells.str.fullmatch(CAPTION).to_numpy(bool)
        if kind_of_text(cells[~captions]) == "label":
            continue
        words = ~cells.str.fullmatch(rf"[-\d./: ]*|{MARKED_YEAR}").to_numpy(bool)
        words[words] = [is_word(cell) for cell in cells[words]]
        found |= captions & (captions & words).any()  # 25% is a caption only beside others, such as "mean"
        found |= words & (words.any() and holds_calendar(name, cells[~words]))
    return found


def untimed_rows(text: pd.DataFrame, timeline: Timeline, times: Array) -> np.ndarray:
    """Which rows of `text` lack `times`, and have words there, or are full otherwise and lie outside the series."""
    found = np.zeros(len(text), dtype=bool)
    timed, rows = np.flatnonzero(~np.isnan(times)), np.flatnonzero(np.isnan(times))
    if timeline.is_calendar and len(rows):
        cells = text.iloc[rows].astype(object).fillna("").map(str)
        is_full = (cells.drop(columns=timeline.columns) != "").all(axis=1).to_numpy(bool)
        has_words = cells[timeline.columns].map(is_word).to_numpy(bool).any(axis=1)
        found[rows] = has_words | (is_full & ((rows < timed[0]) | (rows > timed[-1])))
    return found


def statistic_rows(labels: pd.DataFrame, X: Array, times: Array, notes: list[str]) -> np.ndarray:
    """Which rows of numbers `X` hold the statistic that their `labels` name. `notes` gains the rows that do not."""
    found = np.zeros(len(X), dtype=bool)
    for _name, cells in labels.items():
        named = {cell: match for cell in cells.unique() if (match := _IN_A_LABEL.search(cell))}
        if 2 * sum(map(is_number, named)) > cells.nunique() and not any(map(str.isalpha, named)):
            continue  # a column of percentages
        places = np.flatnonzero(cells.isin(list(named)))
        samples = np.delete(X, places, axis=0)
        for cell, match in list(named.items())[:MOST_NAMED_ROWS] if len(samples) > 1 and X.shape[1] else ():
            rows = np.flatnonzero(cells == cell)
            if np.mean([_is_statistic(match, row, X, times, places) for row in rows[:MOST_NAMED_ROWS]]) > 0.5:
                found[rows] = True
            elif len(rows) == 1 and CAPTION.fullmatch(cell):
                _keep_or_refuse(cell, match.lastgroup == "sum" and _towers(X[rows[0]], samples).mean() > 0.5, notes)
        unlabelled = np.flatnonzero(cells == "")  # an empty label under named rows is a common way to write a total
        if unlabelled.tolist() == [len(X) - 1] and len(X) > 3 and X.shape[1]:
            found[-1] |= (_sums_up(X[-1], X[:-1]) & _towers(X[-1], X[:-1])).all()
    return found


def _is_statistic(match: re.Match[str], row: int, X: Array, times: Array, named: np.ndarray) -> bool:
    """Whether `row` sums up all the samples, those at its time, or those beside it as far as the next `named` row."""
    above, below = max(named[named < row], default=-1), min(named[named > row], default=len(X))
    samples, at_its_time = np.delete(X, named, axis=0), np.delete(times, named) == times[row]
    parts = (X[above + 1 : row], X[row + 1 : below], samples, samples[at_its_time])
    return any(_agrees(match, X[row], part) for part in parts if len(part) > 1)


def _agrees(match: re.Match[str], row: Array, parts: Array) -> bool:
    name = str(match.lastgroup)
    if name in ("sum", "whole") and _sums_up(row, parts).any():  # one column is enough, since rates are not summed
        return True
    varies = np.fmax.reduce(parts) > np.fmin.reduce(parts)  # a constant column would prove nothing
    formulas = _FORMULAS.get(name, [np.nanmean])  # a row of totals often holds means
    if name == "quantile":
        formulas = [partial(np.nanpercentile, q=int(match[0][:-1]))]
    distance = np.fmin.reduce([np.abs(row[varies] - formula(parts[:, varies], axis=0)) for formula in formulas])
    slack = 0.6 * _last_digits(row[varies])
    return bool(np.sum(distance <= slack) > np.sum(distance > slack))


def _sums_up(row: Array, parts: Array) -> np.ndarray:
    """Which columns of `row` are the sums of `parts`, each of which may have been rounded."""
    sums = np.nansum(parts, axis=0)
    slack = np.where(_towers(row, parts), UNLISTED * np.abs(sums), _last_digits(row))
    return (np.abs(row - sums) <= slack) & (row != 0)


def _towers(row: Array, parts: Array) -> np.ndarray:
    return np.abs(row) > 1.5 * np.fmax.reduce(np.abs(parts))


def _last_digits(numbers: Array) -> Array:
    """The size of the last digit that each of `numbers` is written with: 0.1 for 2.5, and 1 for 20."""
    scaled = numbers[:, None] * 10.0 ** np.arange(7)
    decimals = np.sum(~np.logical_or.accumulate(np.abs(scaled - scaled.round()) < 1e-6, axis=1), axis=1)
    return np.maximum(10.0**-decimals, 1e-9 * np.abs(numbers))


def _keep_or_refuse(label: str, is_far_larger: bool, notes: list[str]) -> None:
    if is_far_larger:
        raise ValueError(
            _(
                "The row called '{cell}' is far larger than the others, but it is not their sum. Delete it if it is a "
                "total, or give it another name if it is a sample."
            ).format(cell=label)
        )
    notes.append(
        _("Kept the row called '{cell}': its numbers are not that statistic of the other rows.").format(cell=label)
    )
