"""Ways to split the samples into rows to train on and rows to test on. A dated table is oldest first."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from bp_helpers import Array

FOLDS = 5
MOST_TRAINING_ROWS, MOST_TEST_ROWS = 4000, 1000  # in one split. The final model learns from every row


class Split(NamedTuple):
    """The positions of the rows to `train` on and to `test` on. In a series, a row may be tested from several origins.

    A test row of a series lies some `steps` from the nearest row that is known when it is predicted. `before` and
    `after` are the known rows on each side of it, or the same row if only one side has any.
    """

    train: np.ndarray
    test: np.ndarray
    steps: Array = np.empty(0)
    before: np.ndarray = np.empty(0, dtype=int)
    after: np.ndarray = np.empty(0, dtype=int)


def random_folds(groups: np.ndarray, classes: np.ndarray | None, seed: int) -> list[Split]:
    """Folds of whole `groups`, stratified only if the `classes` are equally large by design.

    Where their sizes came by chance, stratified folds would let the commonest class score above chance.
    """
    turns = np.random.default_rng(seed).permutation(groups.max() + 1)
    if classes is not None and np.ptp(np.bincount(classes)) <= 1:
        turns = np.lexsort((turns, classes[np.unique(groups, return_index=True)[1]])).argsort()
    folds = turns[groups] % FOLDS
    enough = max(2, int(np.ceil(2 * MOST_TEST_ROWS * FOLDS / len(groups))))  # a large table needs fewer folds
    tested = np.unique(folds)[:enough]
    return [
        Split(np.flatnonzero(folds != fold), evenly(np.flatnonzero(folds == fold), MOST_TEST_ROWS)) for fold in tested
    ]


def later_times(
    steps: Array, subjects: np.ndarray, reach: tuple[float, float] | None, first: int = 0, folds: int = FOLDS
) -> list[Split]:
    """Splits that train on earlier times and test on later ones. `steps` is each row's time, in one of the `subjects`.

    The origins are the times from the `first`-th on, by default the later half, and there is a split for each of
    `folds` blocks of them. From each origin, the rows within `reach` are tested: from so many to so many steps ahead.
    With no `reach`, each block is tested from its first origin.
    """
    times, splits = np.unique(steps), []
    places = np.arange(min(first or max(len(times) // 2, 3), len(times) - 1) - 1, len(times) - 1)
    for block in np.array_split(places, min(folds, len(places))):
        origins = times[block] if reach else times[block[:1]]
        known = np.searchsorted(steps, origins, side="right")
        starts = np.maximum(known, np.searchsorted(steps, origins + reach[0] - 0.5)) if reach else known
        ends = np.searchsorted(steps, origins + reach[1] + 0.5 if reach else times[block[-1:] + 1], side="right")
        # The pairs of an origin and a row are numbered, and only some of the numbers are turned into pairs.
        totals = np.cumsum(np.maximum(ends - starts, 0))
        pairs = np.sort(np.random.default_rng(0).choice(totals[-1], min(totals[-1], MOST_TEST_ROWS), replace=False))
        origin = np.searchsorted(totals, pairs, side="right")
        test = ends[origin] - (totals[origin] - pairs)
        before = _neighbours(steps, subjects, origins[origin], subjects[test], "backward")
        if (kept := before >= 0).any():
            ahead = steps[test] - origins[origin]
            splits.append(Split(np.arange(known[0]), test[kept], ahead[kept], before[kept], before[kept]))
    return splits


def blocks_in_time(steps: Array, subjects: np.ndarray, length: float, at_the_ends: bool) -> list[Split]:
    """Folds of blocks that are `length` steps long, predicted from both sides, or from one `at_the_ends`."""
    blocks = (steps - steps[0]) // min(length, (np.ptp(steps) + 1e-6) / FOLDS)
    folds, splits = np.unique(blocks, return_inverse=True)[1] % FOLDS, []
    for fold in np.unique(folds):
        train, test = np.flatnonzero(folds != fold), evenly(np.flatnonzero(folds == fold), MOST_TEST_ROWS)
        distance, before, after = nearest_rows(steps[train], subjects[train], steps[test], subjects[test])
        kept = before >= 0 if at_the_ends else before != after
        splits.append(Split(train, test[kept], distance[kept], train[before[kept]], train[after[kept]]))
    return splits


def all_rows(steps: Array, subjects: np.ndarray | None) -> Split:
    """The split for the final model, which is scored on its own training rows. In a series, each follows the last."""
    rows = np.arange(len(steps))
    if subjects is None:
        return Split(rows, rows)
    before = _neighbours(steps, subjects, steps - 1e-6, subjects, "backward")
    test, before = rows[before >= 0], before[before >= 0]
    return Split(rows, test, steps[test] - steps[before], before, before)


def nearest_rows(steps: Array, subjects: np.ndarray, at: Array, of: np.ndarray) -> tuple[Array, np.ndarray, np.ndarray]:
    """For each time `at` of a subject `of`: the steps to its nearest row, and its rows before and after."""
    before, after = _neighbours(steps, subjects, at, of, "backward"), _neighbours(steps, subjects, at, of, "forward")
    before, after = np.where(before < 0, after, before), np.where(after < 0, before, after)
    return np.minimum(np.abs(at - steps[before]), np.abs(steps[after] - at)), before, after


def evenly(rows: np.ndarray, most: int) -> np.ndarray:
    """At `most` so many of `rows`, evenly spaced."""
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).round().astype(int)]


def _neighbours(
    steps: Array, subjects: np.ndarray, at: Array, of: np.ndarray, direction: Literal["backward", "forward"]
) -> np.ndarray:
    """For each time `at` and subject `of`, the nearest row in that `direction` with the same subject, or −1."""
    order, codes = np.argsort(at, kind="stable"), pd.factorize(np.concatenate([subjects, of]))[0]
    asked = pd.DataFrame({"step": at[order].astype(float), "subject": codes[len(steps) :][order]})
    known = pd.DataFrame({"step": steps.astype(float), "subject": codes[: len(steps)], "row": np.arange(len(steps))})
    found = pd.merge_asof(asked, known, on="step", by="subject", direction=direction)["row"]
    return found.fillna(-1).to_numpy(dtype=int)[np.argsort(order)]
