"""Where rows come from: a file or a DataFrame, which go to `prepare`, or new rows, which reuse its decisions."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import islice
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _, sentences
from bp_course.own_data.reading.cells import read_cells, read_file
from bp_course.own_data.reading.limits import SPARE_ROWS, check_size
from bp_course.own_data.wording import SHOWN, Question, clauses, first_few, quoted, say, with_detail

from .codes import Missing, question_on_codes
from .columns import Column, require_columns
from .layout import find_table, stated_unit
from .table import Options, Table, prepare
from .timeline import holds_calendar


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Missing = None,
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
    missing : list of numbers, or dict of lists, optional
        The numbers that mark a gap: ``[-999]`` in every column, ``{"age": [99]}`` in one, or ``[]`` for none.

    Returns
    -------
    pandas.DataFrame
        One row for each sample, with the oldest first in a series. A missing or unreadable cell is NaN.
        The printed notes are kept in ``table.attrs["notes"]``.
    """
    table = from_file(read_file(path), sheet=sheet, decimal=decimal, day_first=day_first, missing=missing)
    say(table.file_notes)
    if table.likely_codes:
        say([str(question_on_codes(dict(islice(table.likely_codes.items(), SHOWN)), table.columns))])
    return table.as_dataframe(missing)


def from_file(
    data: bytes,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Missing = None,
) -> Table:
    """The table in `data`, the content of a file. The other arguments are those of `read_table`."""
    if decimal not in (None, ".", ","):
        raise ValueError(_('decimal must be "." or ","; got {decimal!r}.').format(decimal=decimal))
    notes: list[str] = []
    cells = read_cells(data, sheet, notes)
    text, places = find_table(cells, notes)
    table = prepare(text, places, Options(missing, decimal, day_first, cells.separator), notes)
    return replace(table, notes=[], file_notes=notes, unit=stated_unit(cells))


def from_frame(
    frame: Any, used: list[Any], targets: Iterable[Any] = (), classes: Iterable[Any] = (), missing: Missing = None
) -> Table:
    """A private copy of the DataFrame `frame`, which must have the columns `used`. The rest are as in `Options`."""
    if isinstance(frame, pd.Series):
        frame = frame.to_frame()
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(
            _("The table must be a pandas DataFrame, such as read_table(path) gives; got {kind}.").format(
                kind=type(frame).__name__
            )
        )
    check_size(len(frame) + SPARE_ROWS, 0)
    notes, unit, said = list(frame.attrs.get("notes", [])), frame.attrs.get("unit", ""), frame.attrs.get("missing")
    frame = with_its_index(frame, used)
    require_columns(frame, used, "table")
    if isinstance(said, dict):
        said = {name: codes for name, codes in said.items() if name in frame}
        missing = said | missing if isinstance(missing, dict) else missing
    options = Options(said if missing is None else missing, used=used, targets=list(targets), classes=list(classes))
    try:
        table = prepare(frame.loc[:, ~frame.columns.duplicated(keep=False)], places_in(frame), options, [])
    except Question as doubt:  # only `read_table` takes its answer
        advice = _("Convert that column first, or read the file with read_table.")
        raise ValueError(sentences(doubt.reason, advice)) from None
    return replace(table, notes=[note for note in table.notes if note not in notes], file_notes=notes, unit=unit)


def places_in(frame: pd.DataFrame) -> pd.Index:
    """What messages call the rows of `frame`."""
    name = _("index {label}")
    return pd.Index([name.format(label=label) for label in frame.index], dtype=object)


def with_its_index(frame: pd.DataFrame, used: Iterable[Any]) -> pd.DataFrame:
    """A copy of `frame` with a column for each level of its index that gives the time, or is among the `used`."""
    index, frame = frame.index.to_frame(index=False), frame.copy()
    frame.attrs, frame.columns = {}, frame.columns.to_flat_index()
    if frame.index.names == [None]:
        # Row numbers that are left after a filter may look like years, so a column of time comes first.
        is_numbered = frame.index.dtype.kind in "iuf"
        has_time = is_numbered and any(holds_calendar(name, values) for name, values in frame.iloc[:, :3].items())
        if has_time or not holds_calendar("", index[0]):
            return frame
        index.columns = pd.Index(["year" if is_numbered else "date"])
    for name, values in list(index.items())[::-1]:
        if name not in frame and (name in used or isinstance(name, str)):
            frame.insert(0, name, values.array)
    return frame.set_axis(frame.index.to_flat_index().rename(None))


def as_rows(new: Any, names: list[Any]) -> pd.DataFrame:
    """A copy of `new` as a table. Without column names, it must hold the columns `names` in their order."""
    if isinstance(new, pd.Series):
        new = new.to_frame() if new.name in names else new.to_dict()
    if isinstance(new, Mapping):
        new = pd.DataFrame(new if any(map(np.ndim, new.values())) else [new])
    if not isinstance(new, pd.DataFrame):
        new = pd.DataFrame(new if np.iterable(new) and not isinstance(new, str) else [new])
        new = new.reindex(columns=range(len(names))) if new.empty else new
        new = new.T if len(names) > 1 and list(new) == [0] else new  # a flat list is then one row
        if list(new) == list(range(len(names))):
            new = new.set_axis(pd.Index(names, tupleize_cols=False), axis=1)
    return with_its_index(new, names).set_axis(new.index)


def read_rows(rows: pd.DataFrame, needed: Collection[Column], optional: Iterable[Column] = ()) -> pd.DataFrame:
    """`rows` with their columns typed. The `needed` ones must be there with no gap, and the `optional` ones may be."""
    require_columns(rows, [column.name for column in needed], "new")
    typed, places = rows.copy(), places_in(rows)
    for column in [*(column for column in optional if column.name in rows), *needed]:
        try:
            typed[column.name] = column.read(rows[column.name].set_axis(places)).array
        except Question as doubt:
            raise ValueError(sentences(doubt.reason, _("Write a date as 2024-01-31."))) from None
    if gaps := name_cells({column.name: typed[column.name].isna() for column in needed}, places):
        in_a_date = any(column.kind == "date" and typed[column.name].hasnans for column in needed)
        problem = _("The rows to predict have a missing or unreadable value: {cells}.").format(cells=gaps)
        raise ValueError(sentences(problem, _("Write a date as 2024-01-31.") if in_a_date else ""))
    return typed


def name_cells(marked: Mapping[Any, Any], places: pd.Index) -> str:
    """Names the first few cells that are True in the `marked` columns, by their column and their rows' `places`."""
    found = {name: places[np.asarray(cells)] for name, cells in marked.items() if cells.any()}
    return clauses([with_detail(quoted(name), first_few(rows, len(rows))) for name, rows in found.items()])
