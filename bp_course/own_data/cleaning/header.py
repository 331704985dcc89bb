"""Finds the rows that hold a table's names, and joins them into one name for each column."""

from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_course.own_data.wording import quoted

from .timeline import times_across
from .values import GAP, is_value

FEWEST_WAVELENGTHS = 20


def wide_rows(top: pd.DataFrame) -> pd.DataFrame:
    """Rows of the table itself fill more than half the usual width of `top`. Titles do not."""
    widths = (top != "").sum(axis=1)
    return top[widths > widths.quantile(0.75, interpolation="lower") / 2]


def find_header(top: pd.DataFrame) -> tuple[list[int], list[int]]:
    """The rows of `top` that hold the names, and the columns that hold numbers or dates."""
    all_values = top.map(is_value)
    all_words = ~all_values & ~top.map(lambda cell: bool(GAP.fullmatch(cell)))
    wide = wide_rows(top)
    values, words = all_values.loc[wide.index], all_words.loc[wide.index]
    with_values = values.any(axis=1)
    columns: list[Any] = list(wide.columns[values.any() & (values.sum() >= words[with_values].sum())])
    columns = [column for column in columns if words[column].sum() <= max(4, 2 * values[column].sum())]
    if not columns:
        return _header_of_labels(wide, top), []
    is_sample = ~words[columns].any(axis=1) & (values[columns].mean(axis=1) > 0.5)
    first_sample: Any = is_sample.idxmax() if is_sample.any() else with_values.idxmax()
    above = wide.index[(wide.index < first_sample) & words[columns].any(axis=1)]
    only_words = [row for row in above if not with_values[row]]
    first = wide.loc[first_sample, columns]
    if not only_words:
        if list(all_words.reindex([first_sample - 1]).iloc[0]) == [False, True]:
            return [first_sample - 1], columns  # one name, beside an index that has none
        has_times = len(columns) < top.shape[1] and times_across(first[first != ""], "") is not None
        return [first_sample] if has_times or _numbers_the_columns(first, wide) else list(above[-1:]), columns

    def continues_header(row: int) -> bool:
        return bool(row in top.index and all_words.loc[row, columns].any() and not all_values.loc[row].any())

    block = [only_words[-1]]
    while continues_header(block[0] - 1):
        block.insert(0, block[0] - 1)
    while continues_header(block[-1] + 1):  # a lower row may name a few columns only
        block.append(block[-1] + 1)
    while len(block) > 1 and all(top.loc[block[-2]]) and _lacks_only_numbers(top.loc[block[-1] :], columns):
        block.pop()
    return _without_titles(top.loc[block], wide.index), columns


def joined_names(header: pd.DataFrame) -> pd.Series:
    """One name for each column of `header`. A name that stands over several columns is written in the first only."""
    cells = header.to_numpy(copy=True)
    filled = cells != ""
    for row in range(len(cells) - 1):
        for column in range(1, cells.shape[1]):
            starts_a_group = filled[: row + 1, column].any()
            if not starts_a_group and filled[row + 1, column] and filled[row + 1, column - 1]:
                cells[row, column] = cells[row, column - 1]
    return pd.Series([" ".join(dict.fromkeys(filter(None, parts))) for parts in cells.T], header.columns, object)


def _lacks_only_numbers(rows: pd.DataFrame, value_columns: list[int]) -> bool:
    """Whether the first of `rows` is a sample such as "Ann, F, absent", and no row of units or translated names."""
    labels, words = rows.drop(columns=value_columns), rows[value_columns].iloc[0]
    if labels.empty or not all(labels.iloc[0]) or labels.iloc[0, 0] in ("unit", "Unit", "units", "Units", "单位"):
        return False
    comes_again = (labels.iloc[1:] == labels.iloc[0]).any(axis=None)
    is_translation = "".join(rows.iloc[0]).isascii() and not "".join(labels.iloc[1:, 0]).isascii()
    return bool(comes_again or (words.nunique() == 1 and words.iloc[0][:1] not in "(（[" and not is_translation))


def _without_titles(block: pd.DataFrame, wide: pd.Index) -> list[int]:
    """Rows below one that names every column give units, which belong in the names. Rows above it are titles."""
    rows, filled = list(block.index), (block != "").sum(axis=1)
    complete = [row for row in rows if filled[row] == block.shape[1] and block.loc[row].is_unique]
    grouping = [row for row in rows if filled[row] >= 3]
    if complete:
        return rows[rows.index(min(complete[:1] + grouping)) :]
    start = next(place for place, row in enumerate(rows) if row in wide)
    names = block.iloc[start]
    lacks_names = not names[names != ""].is_unique or not names.iloc[0]
    while start and lacks_names and filled.iloc[start - 1] > 1:
        start -= 1
        lacks_names = not any(block.iloc[start:, 0])
    return rows[start:]


def _header_of_labels(wide: pd.DataFrame, top: pd.DataFrame) -> list[int]:
    """A table with no numbers is told from prose by labels that repeat. A name does not come again in its column."""
    repeats = wide.apply(lambda column: 2 * column.nunique() <= len(column) and all(column.iloc[:2]))
    if repeats.sum() < 2:
        raise ValueError(
            _("Found no rows of numbers. The file begins with {cells}.").format(
                cells=quoted(*filter(None, top.iloc[0]))
            )
        )
    comes_again = (wide.iloc[1:] == wide.iloc[0]).any()
    return [] if comes_again.mean() > 0.5 else [wide.index[0]]


def _numbers_the_columns(cells: pd.Series, wide: pd.DataFrame) -> bool:
    """0, 1, 2 as pandas writes them, 1, 2, 3 after a name, or the evenly spaced wavelengths over a spectrum."""
    firsts = (0, 1) if len(cells) < wide.shape[1] and len(cells) > 3 else (0,)
    if any(list(cells) == [str(first + at) for at in range(max(len(cells), 3))] for first in firsts):
        return True
    if len(cells) < FEWEST_WAVELENGTHS or len(wide) < 10:
        return False
    steps = np.diff(wide.loc[cells.name :, cells.index].head(2).apply(pd.to_numeric, errors="coerce").to_numpy(float))
    is_even = np.isclose(steps, steps[:, :1]).all(axis=1) & (steps[:, 0] != 0)
    return list(is_even) == [True, False]
