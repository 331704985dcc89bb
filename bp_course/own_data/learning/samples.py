"""Picks out of a table the rows to learn from, and the rows that await a prediction."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import N_, _, sentences
from bp_course.own_data.tables.limits import MAX_CELLS, MAX_ROWS
from bp_course.own_data.tables.screening import screen
from bp_course.own_data.tables.summaries import captioned_rows
from bp_course.own_data.tables.values import refuse_unread_numbers
from bp_course.own_data.time import Timeline, find_timeline
from bp_helpers import Array

from .columns import Input, Kind, as_cells, encode, kind_of, name_cells, name_rows, read_as, require_columns
from .lags import in_time_order

SCALING_METHOD = N_(
    "Each input was scaled by the mean and standard deviation of the training rows. A label became a 0/1 input."
)
FEWEST_ROWS = 5
MOST_INPUTS, MOST_TARGETS = 5000, 20  # a text input counts once for each of its labels
CAPTIONED_FOOT = 100  # how many of a DataFrame's last rows are searched for captions


@dataclass(frozen=True, eq=False)
class Cleaned:
    """A private copy of a user's table without its totals and codes, and with its oldest row first."""

    table: pd.DataFrame
    values: pd.DataFrame  # the inputs and targets, read as their kinds
    kinds: dict[Any, Kind]
    codes: dict[Any, list[float]]
    timeline: Timeline | None
    times: Array  # NaN for a row with no time
    is_trusted: np.ndarray  # false of a row that should have a time, and has none
    is_wanted: np.ndarray  # true of a row with an empty target
    table_notes: list[str]  # what `read_table` said


@dataclass(frozen=True, eq=False)
class Samples:
    """A table's complete `rows`, their `values`, `times` and encoded inputs `X`, and the rows `awaiting` a target."""

    rows: pd.DataFrame
    values: pd.DataFrame
    times: Array
    inputs: list[Input]
    X: Array
    awaiting: pd.DataFrame


def names_in(given: Any) -> list[Any]:
    """`given` as a list of column names. It may be one name, or None."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def clean(
    table: pd.DataFrame,
    inputs: list[Any],
    targets: list[Any],
    notes: list[str],
    *,
    series: bool | None,
    missing: Iterable[float] | None,
    target_kind: Kind | None = None,
) -> Cleaned:
    """Checks the request for `inputs` and `targets`, and screens `table` as `read_table` would. `notes` says how.

    `series` and `missing` are those of `forecast`. `target_kind` insists on how the targets are read.
    """
    table = _with_its_index(table, inputs + targets)
    _check_request(table, inputs, targets)
    missing = table.attrs.get("missing") if missing is None else missing
    table_notes = list(table.attrs.get("notes", []))
    table = table.loc[:, ~table.columns.duplicated(keep=False)].copy()
    table.attrs = {}
    kinds = {name: (name in targets and target_kind) or kind_of(table[name]) for name in inputs + targets}
    timeline = find_timeline(table.drop(columns=targets), insist=series is True)
    if is_captioned := _captioned(table):
        notes.append(_("Left out as totals or notes: {rows}.").format(rows=name_rows(table.index[is_captioned])))
        table = table.iloc[np.delete(np.arange(len(table)), is_captioned)]

    numbers = [name for name, kind in kinds.items() if kind == "number"]
    is_blank = table[targets].isna() | table[targets].isin(["", " "])
    written = table[[name for name in numbers if table[name].dtype.kind == "O"]]
    written = written.drop(columns=timeline.columns if timeline else [], errors="ignore")
    is_footnote = table.count(axis=1).to_numpy() < min(2, table.shape[1])
    for name, cells in written.items():
        table[name] = read_as("number", cells)
    read = table[written.columns]
    labelled = table.astype({name: object for name, kind in kinds.items() if kind == "label"})
    screened = screen(labelled, timeline, missing, notes, numbers)
    for name in screened.codes:
        table[name] = screened.table[name]
    if screened.is_summary.any():
        notes.append(
            _("Left out as sums or means of other rows: {rows}.").format(
                rows=name_rows(table.index[screened.is_summary])
            )
        )
    order = screened.order
    table = in_time_order(table, order, inputs, targets, notes) if timeline else table.iloc[order]
    times = screened.times[order]
    is_trusted = ~np.isnan(times) | (timeline is None)
    if timeline and series is False:  # separate cases need no time, but words in its place are still a caption
        is_trusted |= table[timeline.columns].isna().all(axis=1).to_numpy()
    kept = order[is_trusted & ~is_footnote[order]]
    for name, cells in written.iloc[kept].items():
        refuse_unread_numbers(as_cells(cells), read[name].iloc[kept])
    if (untimed := ~is_trusted & ~is_blank.all(axis=1).to_numpy()[order]).any():
        notes.append(
            _("Not trained on, because the other rows have a time and these have none: {rows}.").format(
                rows=name_rows(table.index[untimed])
            )
        )
    values = pd.DataFrame({name: read_as(kind, table[name]) for name, kind in kinds.items()}, table.index)
    is_wanted = is_blank.any(axis=1).to_numpy()[order]
    return Cleaned(table, values, kinds, screened.codes, timeline, times, is_trusted, is_wanted, table_notes)


def select_samples(
    cleaned: Cleaned, inputs: list[Any], targets: list[Any], notes: list[str], predicts_own: bool
) -> Samples:
    """The rows of `cleaned` that have all their `inputs` and `targets`. `notes` names the others.

    `predicts_own` says that the table's rows with an empty target are the ones to predict.
    """
    gaps = cleaned.values.isna()
    complete = ~gaps.any(axis=1).to_numpy() & cleaned.is_trusted
    wanted, has_inputs = cleaned.is_wanted, ~gaps[inputs].any(axis=1).to_numpy()
    if gaps.any(axis=None):
        notes.append(_("Not trained on, for a missing or unreadable value: {cells}.").format(cells=name_cells(gaps)))
    if complete.sum() < FEWEST_ROWS:
        raise ValueError(
            sentences(
                _("Learning needs {fewest} complete rows, and has {count}.").format(
                    fewest=FEWEST_ROWS, count=complete.sum()
                ),
                *notes,
            )
        )
    if predicts_own and (wanted & ~has_inputs).any():
        notes.append(
            _("Not predicted, because an input is missing too: {cells}.").format(
                cells=name_cells(gaps.loc[wanted, inputs])
            )
        )
    values = cleaned.values[complete]
    columns = fit_inputs(cleaned, inputs, values)
    awaiting = cleaned.table[wanted & has_inputs]
    return Samples(cleaned.table[complete], values, cleaned.times[complete], columns, encode(columns, values), awaiting)


def fit_inputs(cleaned: Cleaned, inputs: list[Any], values: pd.DataFrame) -> list[Input]:
    """The `inputs` of `cleaned`, with the ranges and labels that they have in `values`."""
    columns = [Input.fit(cleaned.kinds[name], values[name].dropna(), cleaned.codes.get(name, ())) for name in inputs]
    width = sum(column.width for column in columns)
    if width > MOST_INPUTS or width * len(values) > MAX_CELLS:
        raise ValueError(
            _(
                "{width} inputs (a text column counts once for each label) in {rows:,} rows are beyond the limit of "
                "{most:,} inputs and {max_cells:,} cells."
            ).format(width=width, rows=len(values), most=MOST_INPUTS, max_cells=MAX_CELLS)
        )
    return columns


def _with_its_index(table: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
    """`table` with a column for its index too, if that gives the time or is among `names`."""
    if isinstance(table, pd.Series):
        table = table.to_frame()
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            _("The table must be a pandas DataFrame, such as read_table(path) gives; got {kind}.").format(
                kind=type(table).__name__
            )
        )
    if table.index.names == [None] and isinstance(table.index, pd.RangeIndex) and table.index.start == 0:
        return table
    index = table.index.to_frame(index=False)
    timeline = find_timeline(index)
    if table.index.names == [None]:
        # Row numbers that are left after a filter may look like years, so a column of time comes first.
        if timeline is None or (table.index.dtype.kind in "iuf" and find_timeline(table)):
            return table
        index.columns = pd.Index(timeline.parts)
    if not (timeline or index.columns.isin(names).any()) or not index.columns.intersection(table.columns).empty:
        return table
    joined = pd.concat([index, table.reset_index(drop=True)], axis=1).set_axis(table.index.to_flat_index().rename(None))
    joined.attrs = table.attrs
    return joined


def _captioned(table: pd.DataFrame) -> list[int]:
    """The positions of the last rows that are captioned as totals or the like, in a column or in the index."""
    foot = table.iloc[-CAPTIONED_FOOT:, :20]
    if table.index.dtype.kind == "O":
        foot = foot.rename(columns=str).reset_index(allow_duplicates=True)
    if foot.empty or all(values.dtype.kind != "O" for _, values in foot.iloc[:, :2].items()):
        return []
    holds_values = [at for at, (_, values) in enumerate(foot.items()) if kind_of(values) != "label"]
    text = foot.astype(object).where(foot.notna(), "").map(str).astype(object).set_axis(range(foot.shape[1]), axis=1)
    return (
        len(table) - len(foot) + np.flatnonzero(captioned_rows(text, pd.Series(foot.columns), holds_values))
    ).tolist()


def _check_request(table: pd.DataFrame, inputs: list[Any], targets: list[Any]) -> None:
    if len(table) > MAX_ROWS or len(targets) > MOST_TARGETS:
        raise ValueError(
            _("Learning is limited to {max_rows:,} rows and {most} targets.").format(
                max_rows=MAX_ROWS, most=MOST_TARGETS
            )
        )
    if not targets:
        raise ValueError(_("Choose at least one column to predict."))
    require_columns(table, inputs + targets, "table")
    for name, count in Counter(inputs + targets).items():
        if count > 1:
            raise ValueError(
                _("{name!r} is named twice. A column is either an input or a target, once.").format(name=name)
            )
