"""The statistics that people write under a table: their captions, their values, and rows that hold them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _

# A caption only says which statistic to test for. Max may be a pupil, and Total a firm.
CAPTIONS = {
    "sum": r"(?:grand |sub)?totals?|sum|[合总小] ?计|总和",
    "mean": r"mean|average|avg|平均[值分数]?|均值",
    "median": r"median|中位数",
    "max": r"max(?:imum)?|最[高大][值分]",
    "min": r"min(?:imum)?|最[低小][值分]",
    "count": r"count",
    "sd": r"std|st?d?\.? ?d(?:ev)?\.?|standard deviation|标准差",  # not translated
}
CAPTION = re.compile(f"(?:{'|'.join(CAPTIONS.values())})[:：]?", re.IGNORECASE)
_CAPTION_FIRST = re.compile(
    "^(?:" + "|".join(f"(?P<{name}>{words})" for name, words in CAPTIONS.items()) + ")(?:$|[:： (（])", re.IGNORECASE
)
SPREADS: dict[str, Callable[..., Any]] = {"sd": partial(np.nanstd, ddof=1), "population_sd": np.nanstd}
BY_CHANCE = 2e-4  # a real row matches a statistic of the others less often than this
LONGEST_BLOCK = 12  # pandas' describe() writes up to 11 rows
MOST_CAPTIONS = 200
NEARLY = 0.05  # a published total may include a small remainder that is not listed


def last_digits(numbers: np.ndarray) -> np.ndarray:
    """The size of the last digit that each of `numbers` is written with: 0.1 for 2.5, and 1 for 20."""
    scaled = numbers[..., None] * 10.0 ** np.arange(7)
    decimals = np.sum(~np.logical_or.accumulate(np.abs(scaled - scaled.round()) < 1e-6, axis=-1), axis=-1)
    return np.maximum(10.0**-decimals, 1e-9 * np.abs(numbers))


def statistics_of(X: np.ndarray) -> dict[str, np.ndarray]:
    """Each statistic of the columns of `X`. It is NaN for a column that does not vary, which would prove nothing."""
    varies = np.fmax.reduce(X) > np.fmin.reduce(X)
    X = np.where(varies, X, 0)
    quantiles = np.nanquantile(X, [0, 0.25, 0.5, 0.75, 1], axis=0)
    found = dict(zip(["min", "lower_quartile", "median", "upper_quartile", "max"], quantiles, strict=True))
    found |= {"count": np.isfinite(X).sum(axis=0), "sum": np.nansum(X, axis=0), "mean": np.nanmean(X, axis=0)}
    found |= {name: spread(X, axis=0) for name, spread in SPREADS.items()}
    return {name: np.where(varies, values, np.nan) for name, values in found.items()}


def block_at_the_foot(X: np.ndarray, marked: np.ndarray, captions: pd.DataFrame) -> int:
    """How many last rows of `X` are a block of statistics of the rows above.

    `marked` rows stand out from the others, and `captions` holds each row's labels.
    """
    X = X[:, :20]
    is_captioned = np.array([any(map(CAPTION.fullmatch, row)) for row in captions.tail(LONGEST_BLOCK).to_numpy()])
    for start in range(max(3, len(X) - LONGEST_BLOCK), len(X)):
        statistics, digits = statistics_of(X[:start]), last_digits(X[start:])
        held = {name: _holds(X[start:], values, 0.501 * digits) for name, values in statistics.items()}
        is_held = np.any(list(held.values()), axis=0)
        if not (is_held[0] and (is_held[-1] or marked[start:].all())):
            continue
        if 2 * is_held.sum() <= np.isfinite(X[start:]).any(axis=1).sum():
            continue
        # Real rows often repeat a smallest or a largest value, so only a caption and these statistics are evidence.
        chances = np.where(is_held & is_captioned[-len(is_held) :], 0.1, 1)
        for name in ["count", "sum", "mean", *SPREADS]:
            if (name in SPREADS or len(is_held) > 1) and held[name].any():
                row = int(held[name].argmax())
                chances[row] = min(chances[row], _chance(X[start + row], X[:start], statistics, name))
        # The more rows a block has, the more ways there are to match, and a mistake costs more.
        doubt = (1 if marked[start:].all() else 100) * (1 if len(is_held) == 1 else 10)
        if (chances[0] < 1 or (marked[start] and X.shape[1] > 1)) and doubt * chances.prod() < BY_CHANCE:
            return len(X) - start
    return 0


def confirmed_captions(X: np.ndarray, captions: pd.DataFrame, notes: list[str]) -> np.ndarray:
    """Which rows of `X` hold the statistic that a cell of `captions` names. `notes` gains the rows that do not."""
    found = np.zeros(len(X), dtype=bool)
    for _name, cells in captions.items():
        named = {cell: match.lastgroup for cell in cells.unique() if (match := _CAPTION_FIRST.match(cell))}
        places = np.flatnonzero(cells.isin(list(named)))
        if not 0 < len(places) <= MOST_CAPTIONS:
            continue
        plain = np.delete(X, places, axis=0)
        for cell, name in named.items():
            rows = np.flatnonzero(cells == cell).tolist()
            if all(
                any(_is_named_rightly(X[row], others, str(name)) for others in [*_runs_beside(X, row, places), plain])
                for row in rows
            ):
                found[rows] = True
            elif len(rows) == 1 and CAPTION.fullmatch(cell) and len(plain):
                if name == "sum" and np.mean(X[rows[0]] > 1.5 * np.fmax.reduce(np.abs(plain))) > 0.5:
                    raise ValueError(
                        _(
                            "The row called {cell!r} is far larger than the others, but it is not their sum. Delete it "
                            "if it is a total, or give it another name if it is a sample."
                        ).format(cell=cell)
                    )
                notes.append(
                    _("Kept the row called {cell!r}: its numbers are not that statistic of the other rows.").format(
                        cell=cell
                    )
                )
    return found


def _runs_beside(X: np.ndarray, row: int, captioned: np.ndarray) -> list[np.ndarray]:
    """The rows of `X` just above `row` and just below it, as far as the next `captioned` row."""
    return [
        X[max(captioned[captioned < row], default=-1) + 1 : row],
        X[row + 1 : min(captioned[captioned > row], default=len(X))],
    ]


def _holds(rows: np.ndarray, values: np.ndarray, slack: np.ndarray) -> np.ndarray:
    """Which `rows` equal `values` wherever both have a number."""
    distance = np.abs(rows - values)
    return (distance <= slack).any(axis=1) & ~(distance > slack).any(axis=1)


def _chance(row: np.ndarray, others: np.ndarray, statistics: dict[str, np.ndarray], name: str) -> float:
    """How likely a sample like the `others` is to have the numbers of `row`, which are the statistic `name`."""
    digit, sd, freedom = last_digits(row), statistics["sd"], statistics["count"] - 1
    if name in SPREADS:  # where the others have decimals, a sample is seldom a round number
        digit = np.minimum(digit, np.fmin.reduce(last_digits(others[-50:])))
    students_t = (1 + ((row - statistics["mean"]) / sd) ** 2 / freedom) ** (-(freedom + 1) / 2)
    chances = np.minimum(1, digit / (2.5 * sd)) * np.maximum(students_t, 1e-3)
    repeats = np.mean(others == row, axis=0)  # among round numbers, such as doses, a match is likelier
    return float(np.nanprod(np.where(row == 0, 1, np.maximum(chances, repeats))))


def _is_named_rightly(row: np.ndarray, others: np.ndarray, name: str) -> bool:
    if len(others) < 2:
        return False
    statistics, digit = statistics_of(others), last_digits(row)
    if name == "sum":  # one column is enough, since rates and prices are not summed
        sums = np.nansum(others, axis=0)
        slack = np.where(np.abs(row) > 1.5 * np.fmax.reduce(np.abs(others)), NEARLY * np.abs(sums), 0.501 * digit)
        if ((np.abs(row - sums) <= slack) & (row != 0)).any():
            return True
    # A row of totals often holds means.
    kinds = {"sum": ["mean"], "sd": list(SPREADS)}.get(name, [name])
    distance = np.fmin.reduce([np.abs(row - statistics[kind]) for kind in kinds])
    return bool(np.isnan(row).all() or np.sum(distance <= 0.6 * digit) > np.sum(distance > 0.6 * digit))
