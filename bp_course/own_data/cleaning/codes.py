"""Numbers that may stand for "not measured", such as −999. Each column is judged on its own."""

import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from bp_course.language import _, listed
from bp_course.own_data.wording import Question, first_few, quoted, with_detail
from bp_helpers import Array

from .columns import Column

Missing = Iterable[float] | Mapping[Any, Iterable[float]] | None

# Runs of nines, a survey's 97 and 98 for "refused" and "does not know", and the ends of a two-byte counter.
_CODE_SHAPE = re.compile(r"99+(\.9+)?|9+[678]|777+|888+|3276[78]|65535")
_NEVER_REAL = re.compile(r"-999+(\.9+)?|-3276[78]")


def named_codes(missing: Missing, name: Any) -> list[float] | None:
    """The codes that the argument `missing` gives for the column `name`, or None if it does not speak of it."""
    named = missing.get(name) if isinstance(missing, Mapping) else missing
    if named is None:
        return None
    codes = list(named) if isinstance(named, Iterable) else [named]
    if not all(isinstance(code, Real) for code in codes):
        raise ValueError(
            _("missing must be a list of numbers, such as [-999], or [] for none; got {named!r}.").format(named=named)
        )
    return [float(code) for code in codes]


def certain_codes(values: Array) -> list[float]:
    """The `values` that can hardly be real: −999 or the like, where no other is negative."""
    negative = np.unique(values[values < 0])
    is_plain = (values >= 0).any() and all(_NEVER_REAL.fullmatch(f"{value:.10g}") for value in negative)
    return negative.tolist() if is_plain else []


def question_on_codes(likely: dict[Any, list[float]], columns: Mapping[Any, Column]) -> Question:
    """Asks whether the `likely` codes of some `columns` are codes."""
    reason = _("These numbers are unlike the others in their column: {items}. Do they mark gaps, or are they real?")
    kept = {name: columns[name].codes for name in likely}
    erased = {name: kept[name] + [int(code) if code % 1 == 0 else code for code in likely[name]] for name in likely}
    answers = {_("They mark gaps"): {"missing": erased}, _("They are real values"): {"missing": kept}}
    return Question(reason.format(items=describe_codes(likely)), answers)


def describe_codes(codes: Mapping[Any, Iterable[float]]) -> str:
    """Lists the columns in `codes`, each with its own."""
    items = (with_detail(quoted(name), listed(f"{code:.10g}" for code in each)) for name, each in codes.items())
    return first_few(items, len(codes))


def likely_codes(values: Array) -> list[float]:
    """The `values` that look like codes, and stand apart from the others. Only their owner knows what they are."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    shaped = np.zeros(len(distinct), dtype=bool)
    large = np.abs(distinct) >= 96
    shaped[large] = [bool(_CODE_SHAPE.fullmatch(f"{abs(value):.10g}")) for value in distinct[large]]
    repeated_below_zero = (distinct < 0) & (counts > 1) & (distinct % 1 == 0)
    suspect = shaped.copy()
    suspect[np.flatnonzero(~shaped)[:1]] = repeated_below_zero[~shaped][:1]
    rest = distinct[~suspect]
    if len(rest) < 2:
        return []
    is_far = np.abs(distinct) > 2 * np.abs(rest).max()
    is_alone_below_zero = (rest[0] >= 0) & (distinct < min(0, rest[0] - 5 * np.median(np.diff(rest))))
    is_commonest = (distinct >= 999) & (counts > counts[~suspect].max()) & (len(rest) >= 10)
    return distinct[suspect & (is_far | is_alone_below_zero | is_commonest)].tolist()
