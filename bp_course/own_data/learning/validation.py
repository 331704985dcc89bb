"""Which rows test which, and how a model is chosen from their errors."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bp_course.checks import whole_number
from bp_course.language import _

FOLDS = 5
LEAST_GAIN = 0.02  # the best of many candidates wins a little by luck alone
FEWEST_ROWS_FOR_A_NETWORK = 12
FEWEST_HELD_BACK = 20  # separate cases. With fewer, a baseline would often win by luck
MOST_HIDDEN_UNITS = 512

Split = tuple[np.ndarray, np.ndarray]  # the positions of the rows to train on, and of those to test on


class Candidate(NamedTuple):
    """A model that validation tries."""

    hidden: int = 0  # none: the plain model alone
    decay: float = 0.0
    anchored: bool = False  # moved to pass through the last row of a series
    naive: bool = False  # the baseline that learns nothing from the inputs


NAIVE_CANDIDATE = Candidate(naive=True)


def checked_hidden(hidden: int | None) -> int | None:
    """The argument `hidden`, as a number of units or None."""
    if hidden is not None and whole_number("hidden", hidden, 1) > MOST_HIDDEN_UNITS:
        raise ValueError(
            _("hidden is limited to {most} units; got {hidden}.").format(most=MOST_HIDDEN_UNITS, hidden=hidden)
        )
    return None if hidden is None else int(hidden)


def sizes_to_try(usual: tuple[int, ...], rows: int, hidden: int | None) -> list[int]:
    """The size `hidden` if one is insisted on, and otherwise those of the `usual` sizes that `rows` rows can judge."""
    if hidden:
        return [hidden]
    return [size for size in usual if 2 * size <= rows] if rows >= FEWEST_ROWS_FOR_A_NETWORK else []


def folds(
    count: int, is_series: bool, seed: int, classes: np.ndarray | None = None, parts: int = FOLDS
) -> Iterator[Split]:
    """Splits `count` rows into `parts`. In a series, each block of the later half is predicted from its past.

    With `classes`, each part has its share of each class, and a class's only row is always trained on.
    """
    rows = np.arange(count)
    if is_series:
        later = rows[max(count // 2, 3) :]
        yield from ((rows[: block[0]], block) for block in np.array_split(later, min(parts, len(later))))
        return
    dealt = np.random.default_rng(seed).permutation(count)
    if classes is not None:
        dealt = dealt[np.argsort(classes[dealt], kind="stable")]
        dealt = dealt[np.bincount(classes)[classes[dealt]] > 1]
    for part in range(min(parts, len(dealt))):
        yield np.delete(rows, dealt[part::parts]), np.sort(dealt[part::parts])


def held_back_splits(count: int, is_series: bool, seed: int, classes: np.ndarray | None = None) -> list[Split]:
    """The last fifth of a series of `count` rows, or else a random fifth. A small table holds back several in turn."""
    if is_series:
        known, held = np.split(np.arange(count), [count * 4 // 5])
        return [(known, held)]
    splits = list(folds(count, False, seed + 1, classes))
    held_so_far = np.cumsum([len(held) for _, held in splits])
    return splits[: 1 + np.count_nonzero(held_so_far < FEWEST_HELD_BACK)]


def choose(errors: Mapping[Candidate, float], hidden: int | None, rounding: float = 0.0) -> Candidate:
    """The candidate with the lowest of `errors`, where each addition must earn its place.

    `hidden` insists on a network, and errors below `rounding` count as equal.
    """

    def handicapped(candidate: Candidate) -> float:
        additions = bool(candidate.hidden) + candidate.anchored
        return max(errors[candidate], rounding) / (1 - LEAST_GAIN) ** additions

    return min((candidate for candidate in errors if candidate.hidden or not hidden), key=handicapped)
