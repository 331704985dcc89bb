"""A script's first and last lines: numbers from a workbook, and a table for Excel."""

import re
from typing import TYPE_CHECKING

import numpy as np

from bp_course.files import FilePath, csv_for_excel, write_numbered
from bp_course.language import _
from bp_course.own_data.reading.cells import read_cells, read_file
from bp_course.own_data.reading.workbooks import column_number, sheet_names
from bp_helpers import Array

if TYPE_CHECKING:
    import pandas as pd

_RANGE = re.compile(r"([A-Z]+)([1-9]\d*)?:([A-Z]+)([1-9]\d*)?")


def xlsread(path: FilePath, sheet: int | str = 1, cells: str | None = None) -> Array:
    """The numbers of a sheet, as a matrix. Outer rows and columns with no number are left out, and other text is NaN.

    Parameters
    ----------
    path : str or Path
        A workbook, or a CSV or text file.
    sheet : int or str
        The sheet's name, or its number, which counts from 1 as in MATLAB. It may be left out before `cells`.
    cells : str, optional
        A range, such as "A2:H104" or "B:D".
    """
    if isinstance(sheet, str) and ":" in sheet:  # which no sheet's name may hold
        return xlsread(path, 1, sheet)
    data = read_file(path)
    names = dict(enumerate(sheet_names(data) or [""], 1))
    if not isinstance(sheet, str) and sheet not in names:
        raise ValueError(_("sheet counts from 1 to {count}; got {sheet}.").format(count=len(names), sheet=sheet))
    rows = read_cells(data, (sheet if isinstance(sheet, str) else names[sheet]) or None, []).rows
    numbers = np.full((len(rows), max(map(len, rows), default=0)), np.nan)
    for place, row in enumerate(rows):
        numbers[place, : len(row)] = list(map(_number, row))
    if cells is not None:
        if not (corners := _RANGE.fullmatch(cells.upper())):
            raise ValueError(_('A range is written as "A2:H104" or "B:D"; got {cells!r}.').format(cells=cells))
        left, top, right, bottom = corners.groups()
        numbers = numbers[int(top or 1) - 1 : int(bottom or len(rows)), column_number(left) - 1 : column_number(right)]
    down, across = np.nonzero(~np.isnan(numbers))
    if not down.size:
        raise ValueError(_("Found no numbers there. To read labels and dates, use bp_course.read_table."))
    return numbers[down.min() : down.max() + 1, across.min() : across.max() + 1]


def writetable(table: "pd.DataFrame", path: FilePath) -> None:
    """Writes a table as CSV that Excel opens, and prints where. No file is replaced: the name gets a number instead.

    Parameters
    ----------
    table : pandas.DataFrame
        The table. Its index is left out.
    path : str or Path
        The file, such as "predictions.csv".
    """
    print(_("Saved as {name}.").format(name=write_numbered(path, csv_for_excel(table, path))))


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan
