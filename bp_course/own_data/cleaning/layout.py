"""Finds the table among a sheet's cells: its header, its rows, and what merely stands around it."""

import re
from collections import Counter
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_course.own_data.reading.cells import Cells
from bp_course.own_data.reading.limits import SPARE_ROWS
from bp_course.own_data.wording import quoted

from .header import find_header, joined_names, wide_rows
from .rows import CAPTION
from .table import note_skipped
from .time_names import named
from .timeline import times_across
from .values import is_value, is_word

_UNIT = re.compile(r"[(（]?(?:单 ?位|units?) ?[:：] ?(.{1,20}?)[)）]?", re.IGNORECASE)
_REMARK = re.compile(r"[:：]|^(?:[*#(（注]|notes?\b|source)", re.IGNORECASE)


def find_table(cells: Cells, notes: list[str]) -> tuple[pd.DataFrame, pd.Index]:
    """The text of `cells` under its column names, one row a sample, and what messages call each row's place."""
    rows = {number: row for number, row in enumerate(cells.rows, start=1) if any(row)}
    if not rows:
        raise ValueError(_("The file is empty."))
    columns = {at: column for at, column in enumerate(zip_longest(*rows.values(), fillvalue="")) if any(column)}
    grid = pd.DataFrame(columns, list(rows), dtype=object)
    header, value_columns = find_header(grid.head(SPARE_ROWS))
    start = header[-1] + 1 if header else wide_rows(grid.head(SPARE_ROWS)).index[0]
    names = joined_names(grid.loc[header]) if header else pd.Series("", grid.columns, object)
    body = _without_notes(_with_merged_cells(grid.loc[start:], cells), value_columns)
    for row in header:  # a long table repeats its header on each page
        first: Any = grid.loc[row].ne("").idxmax()
        suspects = body[body[first] == grid.loc[row, first]]
        body = body.drop(index=suspects.index[(suspects == grid.loc[row]).all(axis=1)])
    times = _times_among(names)
    if header and len(body):
        _refuse_a_second_table(grid, header, body, names, value_columns)
    if len(body) and re.fullmatch(r"[(（]1[)）]([(（]\d+[)）])+", "".join(body[value_columns].iloc[0])):
        body = body.iloc[1:]  # an official form numbers its columns (1), (2) and so on, under their names
    if body.empty:
        raise ValueError(_("The table has no rows of numbers."))
    if cells.separator:
        _check_row_lengths(cells, body.index, header)

    skipped = grid.drop(index=[*header, *body.index])
    note_skipped(skipped.set_axis(_places(_("row {number}"), skipped.index)), notes)
    if empty := body.index[-1] - body.index[0] + 1 - len(grid.loc[body.index[0] : body.index[-1]]):
        notes.append(_("Skipped empty rows inside the table: {empty}.").format(empty=empty))
    in_use = (names != "") | (body != "").any()
    names, body = names[in_use], body.loc[:, in_use]
    if empty := int(body.columns[-1]) + 1 - body.shape[1]:
        notes.append(_("Skipped empty columns: {empty}.").format(empty=empty))
    if len(header) > 1:
        notes.append(
            _("Joined rows {first} to {last} to make the column names.").format(first=header[0], last=header[-1])
        )

    if times is not None and (turned := _turned_by_times(times, names, body, value_columns, notes)) is not None:
        return turned
    if (
        not header
        and value_columns == list(body.columns[1:])
        and body.shape[1] > len(body) + 1
        and body.iloc[:, 0].is_unique
    ):
        return _turned(list(body.iloc[:, 0]), body.iloc[:, 1:].T, notes)
    if not header:
        notes.append(_("Found no row of names, so the columns are called 'column 1', 'column 2' and so on."))
    return body.set_axis(_distinct(list(names), notes), axis=1), _places(_("row {number}"), body.index)


def stated_unit(cells: Cells) -> str:
    """The unit that a line above the table in `cells` states, as yearbooks do: 单位：万人."""
    return next((found[1] for row in cells.rows[:8] for cell in row if (found := _UNIT.fullmatch(cell))), "")


def _places(name: str, numbers: pd.Index) -> pd.Index:
    return pd.Index([name.format(number=number) for number in numbers], dtype=object)


def _refuse_a_second_table(
    grid: pd.DataFrame, header: list[int], body: pd.DataFrame, names: pd.Series, value_columns: list[int]
) -> None:
    """Its rows would be read under the first table's names, or its half of a series would be overlooked."""
    used = [name for name in names if name]
    if len(used) >= 2 * len(set(used)) > 2 and named(used[0]).alone and used.count(used[0]) > 1:
        raise ValueError(
            _(
                "The names come again from the second '{name}' on, so the table seems to be in parts side by side. Put "
                "the parts under one another, or give each column a name of its own."
            ).format(name=used[0])
        )
    corner = grid.loc[header[-1]].iloc[0]
    begins_alike = (body.iloc[:, 0] == corner).to_numpy() & bool(corner)
    follows_a_gap = ~np.isin(body.index - 1, grid.index[(grid != "").sum(axis=1) > 1])
    for place, row in body[begins_alike | follows_a_gap].head(SPARE_ROWS).iterrows():
        cells = row[value_columns]
        has_names = cells.is_unique and all(map(is_word, cells)) and len(cells) + (row.iloc[0] == corner) > 1
        if has_names or (_times_among(names) is not None and _times_among(row) is not None and row.iloc[0] == corner):
            raise ValueError(
                _(
                    "Row {place} seems to be the header of a second table: {cells}. Give each table a sheet or a file "
                    "of its own."
                ).format(place=place, cells=quoted(*row))
            )


def _with_merged_cells(body: pd.DataFrame, cells: Cells) -> pd.DataFrame:
    """A cell that is merged down several rows belongs to each."""
    for first, last, column in cells.merged_down:
        if first in body.index and column in body.columns:
            body.loc[(body.index > first) & (body.index <= last), [column]] = str(body.loc[first, column])
    return body


def _without_notes(body: pd.DataFrame, value_columns: list[int]) -> pd.DataFrame:
    def is_sample(place: int) -> bool:
        row = body.iloc[place]
        if not value_columns:
            return 2 * sum(map(bool, row)) > len(row)
        if any(map(is_value, row[value_columns])):
            return True
        # With no number, it is a sample that awaits one if it has all its labels, and they are like the other rows'.
        labels, others = row.drop(value_columns), body.drop(index=body.index[place], columns=value_columns).head(200)
        is_adjacent = {body.index[place] - 1, body.index[place] + 1} & set(body.index)
        longest = others[(body.loc[others.index, value_columns] != "").any(axis=1)].map(len).max()
        is_like = all(
            0 < len(cell) <= most + 4 and not _REMARK.search(cell) for cell, most in zip(labels, longest, strict=True)
        )
        return bool(len(labels) and is_adjacent and is_like)

    places = range(len(body))
    return body.iloc[next(filter(is_sample, places), 0) : next(filter(is_sample, reversed(places)), -1) + 1]


def _check_row_lengths(cells: Cells, body: pd.Index, header: list[int]) -> None:
    """A separator inside a cell, as in 7,700 without quotes, would shift the cells after it."""
    if unplaced := body.intersection(list(cells.unplaced)).tolist():
        raise ValueError(
            _(
                "Row {row} has too few cells, and its spaces do not show which is empty: {cells}. Write NA in the "
                "empty cell."
            ).format(row=unplaced[0], cells=quoted(*cells.rows[unplaced[0] - 1]))
        )
    samples = [cells.rows[number - 1] for number in body]
    usual = Counter(map(len, samples)).most_common(1)[0][0]
    models = [cells.rows[number - 1] for number in header] or [next(row for row in samples if len(row) == usual)]
    if not header and cells.separator == "," and usual == 2 and body[0] > 1 and len(cells.rows[body[0] - 2]) == 1:
        models = [cells.rows[body[0] - 2]]  # one name over rows like 20,5
    length = max(map(len, models))
    last_name = max((place + 1 for row in models for place, cell in enumerate(row) if cell), default=0)
    for number, row in zip(body, samples, strict=True):
        if len(row) > length and any(row[last_name:]):
            raise ValueError(
                _(
                    "Row {number} has {count} cells where {length} are expected: {cells}. If a cell holds "
                    "'{separator}', perhaps between thousands, remove it or put the cell in quotes."
                ).format(number=number, count=len(row), length=length, cells=quoted(*row), separator=cells.separator)
            )


def _times_among(names: pd.Series) -> pd.Series | None:
    across = names[[name[:1].isdigit() or is_value(name) or name.startswith("FY") for name in names]]
    return times_across(across, names.iloc[0]) if len(across) > 1 else None


def _turned_by_times(
    times: pd.Series, names: pd.Series, body: pd.DataFrame, value_columns: list[int], notes: list[str]
) -> tuple[pd.DataFrame, pd.Index] | None:
    """A table with `times` across the top, turned. None unless it has labels down the side, and nothing else."""
    across = times.index
    before, others = names.index[names.index < across[0]], names.index[names.index > across[0]].difference(across)
    labels = [column for column in before if column not in value_columns]
    # Beside another column of data, such as a class to predict, the years are more likely to be inputs,
    # unless there are too few rows to learn from.
    data = [at for at in others if (body[at] != "").mean() > 0.5 and not CAPTION.fullmatch(names[at])]
    if not labels or (data and len(body) >= len(across)) or len(across) < len(before):
        if len(across) > 2:
            notes.append(
                _("The names include times, but the table has other columns of data too, so it is not turned.")
            )
        return None
    naming = next(([at] for at in labels if body[at].is_unique and all(body[at])), None)
    naming = naming or [at for at in labels if body[at].nunique() > 1] or labels[:1]
    if len(dropped := names.drop([*across, *naming])):
        notes.append(_("Left out these columns in turning the table: {items}.").format(items=quoted(*dropped)))
    parts = body[naming].copy()
    if len(naming) > 1:  # a group's name is often written beside its first row only
        parts[naming[0]] = parts[naming[0]].mask(parts[naming[0]] == "").ffill().fillna("")
    quantities = [" ".join(filter(None, row)) for row in parts.to_numpy()]
    return _turned([str(times.name), *quantities], pd.concat([times, body[across].T], axis=1), notes)


def _turned(names: list[str], samples: pd.DataFrame, notes: list[str]) -> tuple[pd.DataFrame, pd.Index]:
    notes.append(_("Turned the table, so that each row is one sample."))
    samples = samples.set_axis(_distinct(names, notes), axis=1).set_axis(samples.index + 1)
    return samples, _places(_("the file's column {number}"), samples.index)


def _distinct(names: list[str], notes: list[str]) -> list[str]:
    found: dict[str, None] = {}
    renamed = []
    for place, name in enumerate(names, start=1):
        chosen = name or f"column {place}"  # not translated: programs use the name
        while chosen in found:
            chosen += f" ({place})"
        if name and chosen != name:
            renamed.append(chosen)
        found[chosen] = None
    if renamed:
        notes.append(
            _("Added its column's number to each name that came twice: {items}.").format(items=quoted(*renamed))
        )
    return list(found)
