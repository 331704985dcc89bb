"""Exercises with many right answers, such as reaching a goal with a lab's sliders."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bp_course.language import _

from .blanks import has_blank, unfinished
from .exercise import Exercise
from .notes import Verdict, not_yet


@dataclass(kw_only=True, eq=False)
class Target(Exercise):
    """An exercise with many right answers.

    Parameters
    ----------
    judge : callable
        ``judge(answer)`` gives whether the target is reached, and a sentence on how near the answer came, which it
        marks with `_` for translation.
    needs : str
        What the answer must be, as in "one number, the learning rate". It is shown if `judge` cannot use the answer.
    name, title, task, starter, solution, steps, hints, mistakes, alternatives, variable, afterword
        As for every `Exercise`. Each mistake needs its `when`.
    """

    judge: Callable[[Any], tuple[bool, str]]
    needs: str

    def texts(self) -> Iterator[str]:
        """The texts of every exercise, and what this one needs."""
        yield from (*super().texts(), self.needs)

    def _judge(self, given: Any) -> Verdict:
        if has_blank(given):
            return unfinished(given)
        try:
            with np.errstate(all="ignore"):
                reached, measured = self.judge(given)
                mistake = None if reached else self._recognise(given)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as problem:
            return not_yet(
                _("This exercise needs {what}.").format(what=_(self.needs)),
                _("Yours gave {error}: {reason}").format(error=type(problem).__name__, reason=problem),
            )
        return self._correct(measured) if reached else not_yet(measured, _(mistake.message) if mistake else "")
