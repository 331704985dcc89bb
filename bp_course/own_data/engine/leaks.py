"""What could give a test its answers: row numbers, subjects with several rows, copies, and inputs from the future."""

import re
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_course.own_data.cleaning.table import Table
from bp_helpers import Array

from .splits import FOLDS

_ID = r"id|no|nr|num|number|code|name"
_NAMES_A_ROW = re.compile(rf"(\w+ )*({_ID}|index|serial|row)|unnamed 0|#|.*([序编学工考卡]号|编码|代码)")
_NAMES_A_SUBJECT = re.compile(
    rf"(subject|subj|patient|participant|person|student|user|customer|animal|speaker|specimen)s?( ?({_ID}))?"
    r"|(\w+ )*id|name|.*([编学工]号|姓名|受试者|被试|患者|病人)"
)
FEWEST_UNNAMED_SUBJECTS = 10  # with fewer values, a column is more likely to hold kinds of thing
FEW_LEVELS, FEW_COMBINATIONS = 8, 32
LONGEST_LAG = 400


def is_row_number(values: pd.Series, by_count: bool) -> bool:
    """Whether `values` number the rows: their name says so and each is different, or `by_count`, they go 1, 2, 3."""
    if not (_are_whole(values) and values.dropna().is_unique):
        return False
    return bool(_NAMES_A_ROW.fullmatch(_words(values.name)) or (by_count and (values.diff() == 1).mean() > 0.75))


def subject_column(frame: pd.DataFrame, inputs: list[Any], classes: np.ndarray | None) -> Any:
    """The column of `frame` that identifies subjects with several rows each, or None.

    Its name says so, or else it is not among the `inputs` and holds many labels, or numbers in runs or equally often.
    """
    fewest, found = max(FEWEST_UNNAMED_SUBJECTS, 0 if classes is None else 3 * len(set(classes))), {}
    for name, values in frame.items():
        if (values.dtype.kind == "O" or _are_whole(values)) and FOLDS <= (count := values.nunique()) < values.count():
            is_regular = (values != values.shift()).sum() == count or values.value_counts().nunique() == 1
            if _NAMES_A_SUBJECT.fullmatch(_words(name)):
                found[name] = (0, count)
            elif name not in inputs and fewest <= count <= len(values) / 2 and (is_regular or values.dtype.kind == "O"):
                found[name] = (1, -count)
    return min(found, key=found.__getitem__, default=None)


def copies(X: Array, targets: pd.DataFrame) -> np.ndarray:
    """A number for each row of inputs `X` and `targets`, which it shares with its copies.

    Where a few levels make up all the inputs, as in a designed experiment, equal rows are no copies: new rows will
    equal them too.
    """
    levels = pd.DataFrame(X[:2000]).nunique()
    if levels.max() <= FEW_LEVELS:
        combinations = len(np.unique(X, axis=0))
        if combinations <= FEW_COMBINATIONS or np.log(2 * combinations) >= np.log(levels).sum():
            return np.arange(len(X))
    rows = pd.concat([pd.DataFrame(X), targets.reset_index(drop=True)], axis=1, ignore_index=True)
    return pd.factorize(pd.util.hash_pandas_object(rows, index=False))[0]


def nearest_lag(table: Table, inputs: list[Any], target: Any) -> Any:
    """The one of `inputs` that holds the most recent past of `target` in `table`, or None.

    An input that holds the future is refused. `shift(1)` makes one, if the table has its newest row first.
    """
    numbers = {name: values.to_numpy(float) for name, values in table.frame.items() if values.dtype.kind in "iuf"}
    shifts = {name: _shift(numbers[name], numbers[target]) for name in inputs if {name, target} <= numbers.keys()}
    for name, shift in shifts.items():
        # A lag or a moving average leaves the oldest rows empty, unless it was made with the newest first.
        is_empty = np.isnan(numbers[name][~np.isnan(numbers[target])])
        if shift < 0 or (table.was_sorted and is_empty[-1] and not is_empty[: len(is_empty) // 2].any()):
            raise ValueError(
                _(
                    "The input '{name}' seems to be made from later rows, which a forecast cannot know. Sort the table "
                    "oldest first, and then make it with shift(1)."
                ).format(name=name)
            )
    return min((name for name in shifts if shifts[name]), key=shifts.__getitem__, default=None)


def _shift(moved: Array, source: Array) -> int:
    """The k for which `moved` is `source.shift(k)`, or 0 if there is none. A lag is preferred to a lead."""
    known = np.flatnonzero(~np.isnan(moved) & ~np.isnan(source) & (moved != source))[:2000]
    if len(known) < 4:
        return 0
    # Any two straight lines of one slope are shifts of each other. Only the gap that `shift` leaves tells.
    is_parallel = np.ptp(moved[known] - source[known]) <= 1e-9 * np.abs(source[known]).max()
    middle = known[len(known) // 2]
    shifts = [int(k) for k in middle - np.flatnonzero(source == moved[middle]) if abs(k) <= LONGEST_LAG]
    for k in sorted(shifts, key=lambda k: (k < 0, abs(k))):
        rows = known[(known >= k) & (known - k < len(source))]
        is_shift = len(rows) >= max(4, len(known) / 2) and np.mean(moved[rows] == source[rows - k]) >= 0.85
        is_varied = len(rows) >= 20 or len(np.unique(moved[rows])) > 3
        if is_shift and is_varied and (not is_parallel or np.isnan(moved[0 if k > 0 else -1])):
            return k
    return 0


def _are_whole(values: pd.Series) -> bool:
    return values.dtype.kind in "iuf" and not (values.dropna() % 1).any()


def _words(name: Any) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold()))
