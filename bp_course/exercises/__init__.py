"""Exercises with a checker that names the mistake. docs/writing-exercises.md shows how to declare one."""

from .catalogue import answer, check, declared, hint
from .cell_watch import watch_cells
from .exercise import Exercise, Mistake
from .expression import Expression
from .fresh import practice
from .function import Function
from .notes import Verdict
from .numbers import Numbers
from .saved import progress
from .target import Target

watch_cells()

__all__ = [
    "Exercise",
    "Expression",
    "Function",
    "Mistake",
    "Numbers",
    "Target",
    "Verdict",
    "answer",
    "check",
    "declared",
    "hint",
    "practice",
    "progress",
]
