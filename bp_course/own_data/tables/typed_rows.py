"""Rows that a user types into one line, with their cells written as the table's file writes them."""

import csv
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from bp_course.language import _
from bp_course.own_data.time import read_dates, times_in_full

from .notes import row_names
from .numerals import SHARES, decimal_mark_shown, read_numbers, sign_of


def split_rows(line: str, widths: Sequence[int]) -> list[list[str]] | None:
    """The rows in `line`, or None unless all have the same one of `widths`. Semicolons end rows, and commas cells.

    A comma with no space after it may be part of a number. With one cell in a row, commas end rows too.
    """
    parts = [part.strip() for part in re.sub("[，、]", ", ", line).replace("；", ";").split(";") if part.strip()]
    for keeps_numbers in (True, False):
        guarded = [re.sub(r"(?<=\d),(?=\d{1,3}\b)", "\ue000", part) if keeps_numbers else part for part in parts]
        rows = [
            [cell.strip().replace("\ue000", ",") for cell in row] for row in csv.reader(guarded, skipinitialspace=True)
        ]
        if list(widths) == [1]:
            return [[cell] for row in rows for cell in row if cell]
        if any(all(len(row) == width for row in rows) for width in widths):
            return rows
    return None


def read_rows(rows: list[list[str]], table: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
    """`rows` of text as the columns of `table` with these `names`."""
    cells = pd.DataFrame(rows, row_names(range(1, len(rows) + 1)), names, object)
    return pd.DataFrame({name: _read_like(cells[name], table) for name in names}).reset_index(drop=True)


def write_cell(value: Any, table: pd.DataFrame, name: Any) -> str:
    """`value` as it would be typed for the column of `table` with this `name`."""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        sign = table.attrs.get("shares", {}).get(name, "")
        return f"{value * SHARES.get(sign, 1):.6g}{sign}".replace(".", table.attrs.get("decimal", "."))
    return f'"{value}"' if "," in str(value) else str(value)


def _read_like(cells: pd.Series, table: pd.DataFrame) -> pd.Series:
    kind = table[cells.name].dtype.kind
    if kind == "M":
        typed = read_dates(times_in_full(cells, [], is_time=True), table.attrs.get("day_first"), [])
    elif kind in "iuf":
        sign = table.attrs.get("shares", {}).get(cells.name, "")
        if any(sign_of(cell) != sign for cell in cells if sign or sign_of(cell) in SHARES):
            example = write_cell(float(table[cells.name].dropna().iloc[-1]), table, cells.name)
            raise ValueError(
                _("Write {name!r} as the table does, such as {example}.").format(name=cells.name, example=example)
            )
        cells = times_in_full(cells, [], is_time=True) if cells.str.fullmatch(r"\d{4}[-/]\d+").all() else cells
        typed = read_numbers(cells, decimal_mark_shown(cells) or table.attrs.get("decimal", "."), [])
        typed = typed.astype("int64") if kind != "f" and ((typed % 1 == 0) & (typed.abs() < 2**53)).all() else typed
    else:
        return cells
    if typed.hasnans:
        raise ValueError(
            _("{cell!r} cannot be read as a value of {name!r}.").format(
                cell=cells[typed.isna()].iloc[0], name=cells.name
            )
        )
    return typed
