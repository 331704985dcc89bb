"""Calling a learner's function, and saying in their own lines what went wrong."""

import ast
import copy
import inspect
import linecache
import re
import textwrap
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from bp_course.language import _, listed


class Failure(NamedTuple):
    """An error without its wording: its `kind`, and the array `sizes` that it mentions."""

    kind: type
    sizes: frozenset[str]


@dataclass(frozen=True)
class Call:
    """One call of `function`, made on copies of the arguments. It gave `value` or raised `problem`.

    `changed` holds the positions of the arguments that it altered.
    """

    function: Callable[..., Any]
    value: Any
    problem: Exception | None
    changed: list[int]

    @classmethod
    def make(cls, function: Callable[..., Any], arguments: tuple[Any, ...], locked: int | None = None) -> "Call":
        """Calls `function` with `arguments`. Writing to the one at position `locked` fails, which shows the line."""
        copies, value, problem = copy.deepcopy(arguments), None, None
        for array in _arrays_in(() if locked is None else copies[locked]):
            array.flags.writeable = False
        try:
            with warnings.catch_warnings(action="ignore"):
                value = function(*copies)
        except Exception as caught:
            problem = caught
        changed = [place for place, pair in enumerate(zip(arguments, copies, strict=True)) if _differ(*pair)]
        return cls(function, value, problem, changed)

    @property
    def place(self) -> tuple[FrameType, int] | None:
        """The last frame and line of the learner's own code before the error."""
        frames = list(traceback.walk_tb(self.problem.__traceback__))[1:] if self.problem else []
        own = [(frame, line) for frame, line in frames if frame.f_globals is frames[0][0].f_globals]
        return own[-1] if own else None

    @property
    def failure(self) -> Failure | None:
        """What the error has in common with the same mistake in other code."""
        return Failure(type(self.problem), frozenset(re.findall(r"\d+", str(self.problem)))) if self.problem else None

    @property
    def variables(self) -> dict[str, Any]:
        """What the line that failed could see."""
        return {**self.place[0].f_globals, **self.place[0].f_locals} if self.place else {}

    @property
    def statement(self) -> ast.AST | None:
        """The innermost statements that hold the line that failed."""
        if self.place is None:
            return None
        frame, number = self.place
        try:
            tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
        except SyntaxError:
            return None
        statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
        around = [node for node in statements if node.lineno <= number <= (node.end_lineno or 0)]
        return ast.Module([node for node in around if node.lineno == around[-1].lineno], [])

    @property
    def _source_line(self) -> str:
        return linecache.getline(self.place[0].f_code.co_filename, self.place[1]).strip() if self.place else ""

    @property
    def line(self) -> str:
        """The line that failed, with its number, indented as code."""
        if self.place is None:
            return ""
        quoted = _("line {number}:  {source}") if self._source_line else _("line {number}")
        return "    " + quoted.format(number=self.place[1], source=self._source_line.rstrip(": "))

    @property
    def shapes(self) -> str:
        """The shapes of the arrays named on the line that failed."""
        variables = self.variables
        names = dict.fromkeys(re.findall(r"(?<![.\w])[^\W\d]\w*", self._source_line))
        found = [
            _("`{name}` has shape {shape}").format(name=name, shape=variables[name].shape)
            for name in names
            if isinstance(variables.get(name), np.ndarray)
        ]
        return _("On that line {shapes}.").format(shapes=listed(found)) if found else ""


def source_tree(function: Callable[..., Any]) -> ast.stmt | None:
    """The source of `function`, parsed. It is None where Python has kept none, as at a bare prompt."""
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError, SyntaxError):
        return None


def _arrays_in(value: Any) -> Iterator[np.ndarray]:
    if isinstance(value, np.ndarray):
        yield value
    for part in _parts(value):
        yield from _arrays_in(part)


def _parts(value: Any) -> list[Any]:
    return list(vars(value).values() if is_dataclass(value) else value if isinstance(value, list | tuple) else ())


def _differ(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray | float | int):
        return not np.array_equal(before, after)
    old, new = _parts(before), _parts(after)
    return len(old) != len(new) or any(map(_differ, old, new))
