"""The two ways in: from a path, and from bytes."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _, pgettext
from bp_course.own_data.time import Timeline, find_timeline, has_day_first, named, unread_times_that_fall

from .cells import read_cells, read_file
from .layout import find_table, note_skipped
from .notes import SHOWN, first_few, say, with_detail
from .numerals import SHARES, decimal_mark_shown, sign_of
from .screening import screen
from .values import is_word, refuse_unread_numbers, typed_columns


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Iterable[float] | None = None,
) -> pd.DataFrame:
    """Read a CSV, text, xlsx or xls file as a table, and print what was skipped, turned or unreadable.

    Parameters
    ----------
    path : str or path
        The file.
    sheet : str, optional
        The sheet of a workbook. The default is the largest.
    decimal : {".", ","}, optional
        The decimal mark, for numbers such as 1,234 where the rest of the table does not show it.
    day_first : bool, optional
        Whether 01/02/2024 is 1 February, where the other dates do not show it.
    missing : list of numbers, optional
        The numbers that mark a gap, such as ``[-999]``, or ``[]`` for none. By default they are found.

    Returns
    -------
    pandas.DataFrame
        One row for each sample, with the oldest first in a series. A missing or unreadable cell is NaN.
        The printed notes are kept in ``table.attrs["notes"]``.
    """
    table = parse_table(read_file(path), sheet=sheet, decimal=decimal, day_first=day_first, missing=missing)
    say(table.attrs["notes"])
    return table


def parse_table(
    data: bytes,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Iterable[float] | None = None,
) -> pd.DataFrame:
    """`read_table` for `data`, the content of a file. The other arguments are the same, and nothing is printed.

    Examples
    --------
    >>> parse_table(b"year;sales\\n2024;2,5\\n2023;1,5\\nTotal;4")
       year  sales
    0  2023    1.5
    1  2024    2.5
    """
    if decimal not in (None, ".", ","):
        raise ValueError(_('decimal must be "." or ","; got {decimal!r}.').format(decimal=decimal))
    notes: list[str] = []
    cells = read_cells(data, sheet, notes)
    text = find_table(cells, notes)
    typed = typed_columns(text, cells.separator, decimal, day_first, notes)
    timeline = find_timeline(typed)
    screened = screen(typed, timeline, missing, notes)
    skipped = screened.is_summary | _without_a_time(text, timeline, screened.times)
    note_skipped(text[skipped], notes)
    order = screened.order[~skipped[screened.order]]
    if timeline is None and any(named(name).alone for name in unread_times_that_fall(typed.iloc[order])):
        order = order[::-1]
    if (np.diff(order) < 0).any():
        notes.append(_("Put the rows in order of time, oldest first."))
    for name in typed.columns[typed.isna().any() & (typed.dtypes == "float64")]:
        refuse_unread_numbers(text.loc[~skipped, name], typed.loc[~skipped, name])
    _note_gaps(text[~skipped], typed[~skipped], notes)

    table = screened.table.iloc[order].reset_index(drop=True)
    whole = [name for name, values in table.items() if values.dtype.kind == "f" and _are_whole(values.to_numpy())]
    table = table.astype(dict.fromkeys(whole, "int64"))
    table.attrs["notes"] = notes
    if missing is not None:
        table.attrs["missing"] = []  # they are gaps now, and `forecast` must not look for more
    table.attrs |= _spelling(text.iloc[order[:200]], table.head(200), decimal)
    return table


def _spelling(text: pd.DataFrame, table: pd.DataFrame, decimal: str | None) -> dict[str, Any]:
    """How `text` writes what `table` holds, so that a typed row can be read in the same way."""
    found: dict[str, Any] = {"decimal": ","} if decimal == "," else {}
    for name, values in table.items():
        cells = text[name]
        if values.dtype.kind == "f" and (sign := sign_of("".join(cells))) in SHARES:
            found.setdefault("shares", {})[name] = sign
        if values.dtype.kind in "if" and "," in "".join(cells) and decimal_mark_shown(cells) == ",":
            found["decimal"] = ","
        if values.dtype.kind == "M" and (day_first := has_day_first(cells, values)) is not None:
            found["day_first"] = day_first
    return found


def _are_whole(numbers: np.ndarray) -> bool:
    return bool(((numbers % 1 == 0) & (np.abs(numbers) < 2**53)).all())


def _without_a_time(text: pd.DataFrame, timeline: Timeline | None, times: np.ndarray) -> np.ndarray:
    """Rows of a series that have words for their time, or are full but for it and lie outside the series."""
    found = np.zeros(len(text), dtype=bool)
    if timeline is None:
        return found
    timed, rows = np.flatnonzero(~np.isnan(times)), np.flatnonzero(np.isnan(times))
    cells = text.iloc[rows]
    has_words = cells[timeline.columns].map(is_word).to_numpy(bool)
    is_full = (cells.drop(columns=timeline.columns) != "").all(axis=1).to_numpy(bool)
    is_undated = (cells[timeline.columns[-1]] == "").to_numpy(bool)
    found[rows] = has_words.any(axis=1) | (is_full & is_undated & ((rows < timed[0]) | (rows > timed[-1])))
    return found


def _note_gaps(text: pd.DataFrame, typed: pd.DataFrame, notes: list[str]) -> None:
    with_gaps = typed.columns[typed.isna().any()]
    for name in with_gaps[:SHOWN]:
        gaps = text.loc[typed[name].isna(), name]
        cells = (
            with_detail(place, repr(cell) if cell else pgettext("a cell", "empty")) for place, cell in gaps.items()
        )
        places = first_few(cells, len(gaps))
        if typed[name].dtype.kind == "f":
            notes.append(
                _("{name!r} has no readable number in {places}: left as a gap.").format(name=name, places=places)
            )
        elif typed[name].dtype.kind == "M":
            notes.append(
                _("{name!r} has no readable date in {places}: left as a gap.").format(name=name, places=places)
            )
        else:
            notes.append(
                _("{name!r} has no readable label in {places}: left as a gap.").format(name=name, places=places)
            )
    if len(with_gaps) > SHOWN:
        notes.append(_("Further columns with gaps: {count:,}.").format(count=len(with_gaps) - SHOWN))
