"""Inputs that are another column moved by some rows, as `shift` makes them."""

from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_helpers import Array

LONGEST_LAG = 400


def shift_between(moved: Array, source: Array) -> int:
    """The k for which `moved` is `source.shift(k)`, or 0 if there is none. A lag is preferred to a lead."""
    known = np.flatnonzero(~np.isnan(moved) & ~np.isnan(source) & (moved != source))
    if len(known) < 4:
        return 0
    probes = known[[len(known) // 3, len(known) // 2]]
    shifts = {
        int(k) for probe in probes for k in probe - np.flatnonzero(source == moved[probe]) if abs(k) <= LONGEST_LAG
    }
    # Any two straight lines of one slope are shifts of each other. Only the gap that `shift` leaves tells.
    is_parallel = np.ptp(moved[known] - source[known]) <= 1e-9 * np.abs(source[known]).max()
    for k in sorted(shifts, key=lambda k: (k < 0, abs(k))):
        rows = known[(known >= k) & (known - k < len(source))][:2000]
        rows = rows[~np.isnan(source[rows - k])]
        is_shift = len(rows) >= max(4, min(len(known), 2000) / 2) and np.mean(moved[rows] == source[rows - k]) >= 0.9
        is_varied = len(rows) >= 20 or len(np.unique(moved[rows])) > 3
        if is_shift and is_varied and (not is_parallel or np.isnan(moved[0 if k > 0 else -1])):
            return k
    return 0


def in_time_order(
    table: pd.DataFrame, order: np.ndarray, inputs: list[Any], targets: list[Any], notes: list[str]
) -> pd.DataFrame:
    """The rows of `table` in this `order`, where none of the `inputs` holds the future of one of the `targets`.

    An input that was made with `shift` while the rows stood in another order is made again, which `notes` then says.
    """
    ordered = table.iloc[order].copy()
    numbers = {name: _floats(table[name]) for name in table.columns if table[name].dtype.kind in "iuf"}
    for name in (name for name in inputs if name in numbers):
        moved = numbers[name]
        empty_rows = int(np.argmax(~np.isnan(moved)))
        if (np.diff(order) < 0).any():
            for source in [*targets, *(numbers if empty_rows else [])]:
                k = shift_between(moved, numbers[source]) if source in numbers and source != name else 0
                if k > 0 and (source in targets or (k == empty_rows and not np.isnan(numbers[source][0]))):
                    ordered[name] = pd.Series(numbers[source][order]).shift(k).to_numpy()
                    notes.append(
                        _(
                            "{name!r} is {source!r} shifted by {k}, but the rows were not oldest first, so it did not "
                            "hold the past. It was made again from the rows in order of time."
                        ).format(name=name, source=source, k=k)
                    )
                    break
        for target in (target for target in targets if target in numbers):
            if _holds_the_future(_floats(ordered[name]), numbers[target][order]):
                raise ValueError(
                    _(
                        "The input {name!r} is made from later values of {target!r}, which a forecast cannot know. "
                        "Sort the table oldest first, and then make it with shift(1)."
                    ).format(name=name, target=target)
                )
    return ordered


def _floats(values: pd.Series) -> Array:
    return values.to_numpy(dtype=float, na_value=np.nan)


def _holds_the_future(moved: Array, target: Array) -> bool:
    """A lead, or a moving average or difference that looks ahead. Each leaves the newest rows empty."""
    if shift_between(moved, target) < 0:
        return True
    ahead = int(np.argmax(~np.isnan(moved[~np.isnan(target)][::-1]))) if (~np.isnan(target)).any() else 0
    if not 0 < ahead <= min(LONGEST_LAG, len(target) // 3):
        return False
    windows = np.lib.stride_tricks.sliding_window_view(target, ahead + 1)
    rows = np.column_stack([windows, moved[: len(windows)]])[:2000]
    rows = rows[~np.isnan(rows).any(axis=1)]
    if len(rows) < ahead + 5 or np.linalg.matrix_rank(rows[:, :-1]) <= ahead:
        return False
    weights = np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0]
    return bool(np.abs(weights[1:]).max() > 1e-6 and np.allclose(rows[:, :-1] @ weights, rows[:, -1], rtol=1e-9))
