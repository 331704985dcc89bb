"""The one preparation that every table passes through, whether it comes from a file or a DataFrame."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _, pgettext
from bp_course.own_data.wording import SHOWN, first_few, quoted, with_detail
from bp_helpers import Array

from .codes import Missing, certain_codes, describe_codes, likely_codes, named_codes
from .columns import Column, as_stored, as_text, decide, is_text, require_columns, stored_kind, usual_decimal_mark
from .rows import LABEL_COLUMNS, captioned_rows, statistic_rows, untimed_rows
from .time_names import named
from .timeline import Timeline, find_timeline, is_one_series
from .values import read_labels, refuse_unread_numbers


@dataclass(frozen=True, eq=False)
class Table:
    """The samples of a table as a typed `frame`, oldest first in a series, and all that was decided about them."""

    frame: pd.DataFrame
    places: pd.Index  # what messages call each row: its row in the file, or its index in the DataFrame
    columns: dict[Any, Column]
    timeline: Timeline | None
    times: Array  # NaN for a row with no time
    likely_codes: dict[Any, list[float]]  # still in the frame. The user is asked before such a column is used
    notes: list[str]
    was_sorted: bool
    file_notes: Sequence[str] = ()  # the notes on reading its file, which the user has seen already
    unit: str = ""  # as a line above the table gives it

    @property
    def time_columns(self) -> list[Any]:
        """The columns that give the time."""
        return self.timeline.columns if self.timeline else []

    def as_dataframe(self, missing: Missing) -> pd.DataFrame:
        """The table for its user. It carries what a report quotes, and `missing`, so that nobody is asked twice."""
        frame = self.frame.reset_index(drop=True).copy()  # in one block, or pandas warns of a wide table
        frame.attrs = {"notes": list(self.file_notes), "unit": self.unit, "missing": missing}
        return frame

    def take(self, rows: np.ndarray) -> "Table":
        """The same table with only the `rows` at these positions, or that are marked."""
        return replace(self, frame=self.frame.iloc[rows], places=self.places[rows], times=self.times[rows])


@dataclass(frozen=True)
class Options:
    """What the user, or the file's format, says about how to read a table."""

    missing: Missing = None
    decimal: str | None = None
    day_first: bool | None = None
    separator: str | None = ","
    used: Collection[Any] | None = None  # the columns that matter. Another that cannot be read stays as labels
    targets: Collection[Any] = ()  # never the time
    classes: Collection[Any] = ()  # labels, whatever they look like


def prepare(source: pd.DataFrame, places: pd.Index, options: Options, notes: list[str]) -> Table:
    """Types the columns of `source`, skips the rows that are no samples, and sorts a series. It adds to `notes`.

    `places` names its rows for messages.
    """
    labels, source = source.index, source.set_axis(places)
    text = _frame({name: as_text(values) for name, values in source.items() if is_text(values)}, places)
    rows = np.flatnonzero(~captioned_rows(text))
    remarks: list[str] = []
    columns, frame = _typed(source.iloc[rows], text.iloc[rows], options, remarks)

    timeline = find_timeline(frame.drop(columns=list(options.targets)))
    times = timeline.read(frame) if timeline else np.full(len(frame), np.nan)
    is_sample = ~untimed_rows(source.iloc[rows], timeline, times) if timeline else np.ones(len(frame), dtype=bool)
    measured = [name for name in frame if frame[name].dtype.kind in "iuf"]
    measured = [name for name in measured if not timeline or name not in timeline.columns]
    numbers = frame[measured].to_numpy(dtype=float, na_value=np.nan)[is_sample]
    is_sample[is_sample] = ~statistic_rows(
        _row_labels(text, labels).iloc[rows[is_sample]], numbers, times[is_sample], remarks
    )
    rows, frame, times = rows[is_sample], frame[is_sample].copy(), times[is_sample]
    note_skipped(source.iloc[np.delete(np.arange(len(source)), rows)], notes)
    if frame.empty:
        raise ValueError(_("The table has no rows of numbers."))
    notes.extend(remarks[:SHOWN])
    if len(remarks) > SHOWN:
        notes.append(_("Further notes on how cells were read: {count:,}.").format(count=len(remarks) - SHOWN))

    used = [name for name in frame if options.used is None or name in options.used]
    _check_gaps(text.iloc[rows], frame[used], notes if options.used is None else [])
    measured = [name for name in measured if name in used and name not in options.classes]
    likely = _erase_codes(frame, columns, measured, options.missing, notes)
    order = _oldest_first(times) if timeline and is_one_series(times) else np.arange(len(frame))
    if was_sorted := bool((np.diff(order) < 0).any()):
        notes.append(_("Sorted the rows by time, oldest first."))
    frame = frame.astype({name: "int64" for name in text if _are_whole(frame[name])}).set_axis(labels[rows])
    return Table(frame, places[rows], columns, timeline, times, likely, notes, was_sorted).take(order)


def note_skipped(rows: pd.DataFrame, notes: list[str]) -> None:
    """Adds to `notes` that these `rows`, whose index gives their places, were skipped."""
    if len(rows):
        cells = (
            with_detail(place, quoted(" ".join(filter(None, as_text(row)))[:30])) for place, row in rows.iterrows()
        )
        notes.append(_("Skipped as titles, totals or notes: {items}.").format(items=first_few(cells, len(rows))))


def _frame(columns: dict[Any, pd.Series], index: pd.Index) -> pd.DataFrame:
    """Names that are tuples stay names, and do not become levels."""
    frame = pd.DataFrame(dict(enumerate(columns.values())), index)
    return frame.set_axis(pd.Index(list(columns), tupleize_cols=False), axis=1)


def _typed(
    source: pd.DataFrame, text: pd.DataFrame, options: Options, notes: list[str]
) -> tuple[dict[Any, Column], pd.DataFrame]:
    decimal = options.decimal or usual_decimal_mark(text)
    columns, typed = {}, {}
    for name, values in source.items():
        is_used = options.used is None or name in options.used
        if name not in text:
            kind = stored_kind(values) or "label"
            columns[name], typed[name] = Column(name, kind), as_stored(values, kind)
        elif name in options.classes:
            columns[name], typed[name] = Column(name, "label"), read_labels(text[name], notes)
        else:
            try:
                columns[name], typed[name] = decide(
                    text[name], decimal, options.separator, options.day_first, notes if is_used else []
                )
            except ValueError:
                if is_used or named(str(name)).alone:
                    raise
                columns[name], typed[name] = Column(name, "label"), text[name]
    return columns, _frame(typed, source.index)


def _row_labels(text: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    """The cells in which a row's label may stand. A DataFrame may have it in the index."""
    labels = text.iloc[:, :LABEL_COLUMNS].reset_index(drop=True)
    return pd.concat([pd.Series(index.to_flat_index()).map(str), labels], axis=1) if index.dtype.kind == "O" else labels


def _check_gaps(text: pd.DataFrame, typed: pd.DataFrame, notes: list[str]) -> None:
    """Refuses a gap whose cell holds a number after all, and adds the others to `notes`."""
    with_gaps = [name for name in typed if name in text and typed[name].hasnans]
    is_footnote = ((text != "").sum(axis=1).to_numpy() == 1) & (typed.count(axis=1) == 0) & (typed.shape[1] > 1)
    for name in with_gaps:
        if typed[name].dtype.kind == "f":
            refuse_unread_numbers(text[name][~is_footnote], typed[name][~is_footnote])
    for name in with_gaps[:SHOWN]:
        gaps = text[name][typed[name].isna().to_numpy()]
        cells = (with_detail(at, quoted(cell) if cell else pgettext("a cell", "empty")) for at, cell in gaps.items())
        note = _("'{name}' has no readable value in {places}: left as a gap.")
        notes.append(note.format(name=name, places=first_few(cells, len(gaps))))
    if len(with_gaps) > SHOWN:
        notes.append(_("Further columns with gaps: {count:,}.").format(count=len(with_gaps) - SHOWN))


def _erase_codes(
    frame: pd.DataFrame, columns: dict[Any, Column], names: list[Any], missing: Missing, notes: list[str]
) -> dict[Any, list[float]]:
    """Makes gaps in `frame` of the codes in the columns `names`, and stores them. It returns the doubtful ones."""
    if isinstance(missing, Mapping):
        require_columns(frame, list(missing), "table")
    likely, erased = {}, {}
    for name in names:
        values, given = frame[name].to_numpy(dtype=float, na_value=np.nan), named_codes(missing, name)
        codes = certain_codes(values) if given is None else given
        columns[name], is_code = replace(columns[name], codes=codes), np.isin(values, codes)
        if is_code.any():
            frame[name] = np.where(is_code, np.nan, values)
            erased[name] = np.unique(values[is_code])
        if given is None and (doubtful := likely_codes(values[~is_code])):
            likely[name] = doubtful
    if erased:
        notes.append(_("Took these numbers for codes that mark a gap: {items}.").format(items=describe_codes(erased)))
    return likely


def _oldest_first(times: Array) -> np.ndarray:
    order, known = np.arange(len(times)), times[~np.isnan(times)]
    if np.sum(np.diff(known) < 0) > len(known) / 2:
        order = order[::-1]
    # A row with no time stays beside its neighbour.
    return order[np.argsort(pd.Series(times[order]).ffill().fillna(-np.inf).to_numpy(), kind="stable")]


def _are_whole(values: pd.Series) -> bool:
    return values.dtype.kind == "f" and bool(((values % 1 == 0) & (values.abs() < 2**53)).all())
