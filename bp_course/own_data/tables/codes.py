"""Numbers that stand for "not measured", such as −999. They are known by standing apart from their column."""

import re
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import _, listed

from .notes import first_few, with_detail

# 99, 999.9, 9998, 8888, and the ends of a two-byte counter.
_CODE_SHAPE = re.compile(r"9[9.]*9|999+[78]|([78])\1{3,}|3276[78]|65535")
# A survey's other codes, for "refused" or "does not know". Real values look like these more often.
_SECOND_CODE_SHAPE = re.compile(r"99?[678]|777?|888?")


def missing_codes(table: pd.DataFrame, named: Iterable[float] | float | None) -> dict[Any, list[float]]:
    """For each column of `table` that has any, its codes: those `named` or, if that is None, those that stand out."""
    columns = {
        name: values.to_numpy(dtype=float, na_value=np.nan)
        for name, values in table.items()
        if values.dtype.kind in "iuf"
    }
    if named is not None:
        codes = list(named) if isinstance(named, Iterable) else [named]
        if not all(isinstance(code, Real) for code in codes):
            raise ValueError(
                _("missing must be a list of numbers, such as [-999], or [] for none; got {named!r}.").format(
                    named=named
                )
            )
        return {
            name: held
            for name, values in columns.items()
            if (held := [float(code) for code in codes if code in values])
        }
    found = {name: _codes_in(values[np.isfinite(values)]) for name, values in columns.items()}
    proven = {code for codes in found.values() for code in codes if abs(code) >= 99}
    for name, values in columns.items():  # a file uses one code in all its columns
        ends = {float(np.fmin.reduce(values, initial=np.inf)), float(np.fmax.reduce(values, initial=-np.inf))}
        found[name] = sorted({*found[name], *(code for code in proven & ends if code < 0 or code >= 999)})
    return {name: codes for name, codes in found.items() if codes}


def without_codes(table: pd.DataFrame, codes: dict[Any, list[float]], notes: list[str]) -> pd.DataFrame:
    """`table` with a gap for each of its `codes`, which `notes` then names."""
    if not codes:
        return table
    table = table.copy()
    for name, values in codes.items():
        table[name] = table[name].mask(table[name].isin(values))
    found = (with_detail(repr(name), listed(f"{code:g}" for code in each)) for name, each in codes.items())
    notes.append(
        _("Took these numbers for codes that mark a gap: {items}. If they are real values, give missing=[].").format(
            items=first_few(found, len(codes))
        )
    )
    return table


def _has_code_shape(value: float) -> bool:
    return bool(_CODE_SHAPE.fullmatch(f"{abs(value):.10g}")) and abs(value) >= 99


def _codes_in(values: np.ndarray) -> list[float]:
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 3:
        return []
    ends = {0, 1, 2, *range(len(distinct))[-3:]}
    shaped = [
        at for at in {*ends, *np.flatnonzero(np.isin(distinct, [999, 9999, 99999]))} if _has_code_shape(distinct[at])
    ]
    seconds = [at for at in ends if _SECOND_CODE_SHAPE.fullmatch(f"{abs(distinct[at]):.10g}")]
    shaped += [at for at in seconds if shaped or counts[at] > 1]
    lowest = next((at for at in range(len(distinct)) if at not in shaped), 0)
    found = []
    for at in sorted({*shaped, lowest, len(distinct) - 1}):
        rest = np.ones(len(distinct), dtype=bool)
        rest[[at, *shaped]] = False
        if (
            rest.sum() > 1
            and counts[rest].sum() >= 4
            and _is_code(distinct[at], counts[at], at in shaped, distinct[rest], counts[rest])
        ):
            found.append(float(distinct[at]))
    return found


def _is_code(value: float, count: int, has_shape: bool, rest: np.ndarray, counts: np.ndarray) -> bool:
    """Whether `value`, which occurs `count` times, is a code among the distinct values `rest` and their `counts`."""
    width, distance = np.ptp(rest), max(rest[0] - value, value - rest[-1])
    alone_below_zero = value < 0 <= rest[0] and distance > 5 * np.median(np.diff(rest))
    if has_shape:
        # Prices end in 8 or 9 too, and measurements almost never repeat.
        prices = np.mean(np.floor(rest) % 10 >= 8) > 0.5
        spike = count > 1 and value >= 999 and len(rest) >= max(10, 0.9 * counts.sum()) and count > counts.max()
        # A mark of 99 is possible among marks near 60, however close together those are.
        is_far = distance > (3 if count > 1 or value < 0 else 5) * width and not rest[0] / 2 < value < 2 * rest[-1]
        return bool(alone_below_zero or (not prices and (spike or is_far)))
    if value % 1 or not value or len(rest) < 5:  # a few levels, such as the doses in an experiment, may lie anywhere
        return False
    if value > 0:
        return bool(count > 1 and distance > 100 * width)
    if count == 1:
        return bool(value % 100 == 0 and distance > 10 * width)
    return bool(distance > 2 * width or (alone_below_zero and (value <= -99 or value in (-1, -9))))
