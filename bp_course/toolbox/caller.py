"""What the calling line asks for. A MATLAB function knows how many results are wanted, and scripts rely on it."""

import dis
import sys
from collections.abc import Iterator
from typing import Any


class Results(tuple):
    """A tuple of the `usual` first few `results`. An assignment to several names gets as many as it names."""

    _all: tuple

    def __new__(cls, results: Any, usual: int | None = None) -> "Results":
        self = super().__new__(cls, results[:usual])
        self._all = tuple(results)
        return self

    def __iter__(self) -> Iterator[Any]:
        operation, names = _instruction(calls_back=1)
        if operation == "UNPACK_EX":  # a starred name takes the rest
            return iter(self._all)
        return iter(self._all[:names]) if operation == "UNPACK_SEQUENCE" else super().__iter__()


def caller_is_importing() -> bool:
    """Whether the function that asks was called by a `from … import` statement."""
    return _instruction(calls_back=2)[0] == "IMPORT_FROM"


def _instruction(calls_back: int) -> tuple[str, int]:
    """The name and the argument of the instruction that is running so many `calls_back`."""
    frame = sys._getframe(calls_back + 1)
    operation, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return dis.opname[operation], argument
