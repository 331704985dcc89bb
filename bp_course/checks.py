"""Refusals of a bad argument, in the same words everywhere."""

from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np

from bp_course.language import _, listed


def whole_number(name: str, value: Any, least: int) -> int:
    """Gives `value` as an int, or refuses the argument called `name` unless it is whole and at least `least`."""
    if not (isinstance(value, Real) and float(value).is_integer() and float(value) >= least):
        raise ValueError(
            _("{name} must be a whole number of {least} or more; got {value!r}.").format(
                name=name, least=least, value=value
            )
        )
    return int(float(value))


def require_between(name: str, value: Any, low: float, high: float = np.inf) -> None:
    """Refuses the argument called `name` unless `value` is a finite number, or array, from `low` to `high`."""
    values = np.asarray(value)
    if values.dtype.kind in "iuf" and np.all(np.isfinite(values) & (low <= values) & (values <= high)):
        return
    got = values.ravel() if values.ndim else repr(value)
    if high == np.inf:
        raise ValueError(
            _("{name} must be a number of {low:g} or more; got {got}.").format(name=name, low=low, got=got)
        )
    raise ValueError(
        _("{name} must be a number from {low:g} to {high:g}; got {got}.").format(name=name, low=low, high=high, got=got)
    )


def require_one_of(name: str, value: Any, choices: Collection[str]) -> None:
    """Refuses the argument called `name` unless `value` is one of the words in `choices`."""
    if not (isinstance(value, str) and value in choices):
        raise ValueError(
            _("{name} must be one of {names}; got {value!r}.").format(
                name=name, names=listed(map(repr, choices)), value=value
            )
        )
