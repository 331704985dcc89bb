"""Exercises with many right answers, such as reaching a goal with a lab's sliders."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .exercise import Exercise
from .notes import Verdict, not_attempted, not_yet


@dataclass(kw_only=True, eq=False)
class Target(Exercise):
    """`judge(answer)` gives whether the target is reached, and a sentence on how near the answer came."""

    judge: Callable[[Any], tuple[bool, str]]
    needs: str  # what the answer must be, as in "a network, such as `lab.network`"

    def _judge(self, given: Any) -> Verdict:
        parts = given.values() if isinstance(given, dict) else given if isinstance(given, list | tuple) else ()
        if any(part is ... for part in parts):
            return not_attempted()
        try:
            reached, measured = self.judge(given)
            return self._correct(measured) if reached else not_yet(measured, self._recognise(given))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as problem:
            return not_yet(f"This exercise needs {self.needs}.", f"Yours gave {type(problem).__name__}: {problem}")
