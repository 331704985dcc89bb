"""Exercises that are worked by hand."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bp_course.language import _, listed, significant
from bp_helpers import Array

from .blanks import has_blank, unfinished
from .comparison import Compared, Unreadable, as_numbers, named
from .exercise import Mistake
from .matching import Matcher, Results
from .notes import Verdict, not_yet

FOUR_FIGURES = 4e-4  # the relative tolerance of numbers that are given to four significant figures


@dataclass(kw_only=True, eq=False)
class Numbers(Compared):
    """The answer is a number, a list of numbers, or a dict of those. It may be filled in a part at a time.

    Parameters
    ----------
    tolerance : float, default 0.01
        The relative difference that still counts as equal.
    meanings : mapping of str to str, optional
        What each quantity is, in the order in which they are worked out.
    name, title, task, starter, solution, steps, hints, mistakes, alternatives, variable, afterword
        As for every `Exercise`.
    """

    tolerance: float = 0.01  # enough for three significant figures at every step

    @property
    def worked_answer(self) -> str:
        """The solution, and the numbers that it gives."""
        show = partial(np.array2string, separator=", ", formatter={"all": _four_figures})
        values = [f"{name} = {' '.join(show(value).split())}" for name, value in self.expected[0].items()]
        return f"{super().worked_answer}\n# " + _("That gives {values}.").format(values=listed(values))

    def results(self, given: Any) -> Results:
        """The parts of the answer `given` that are filled in, as one test case."""
        return [{name: self._evaluate(name, part) for name, part in self._parts(given).items() if not has_blank(part)}]

    def _parts(self, given: Any) -> dict[str, Any]:
        return named(given, list(self.reference) if isinstance(self.reference, dict) else [self.variable])

    def _evaluate(self, name: str, part: Any) -> Array:
        return as_numbers(name, part)

    def _judge(self, given: Any) -> Verdict:
        try:
            results = self.results(given)
        except Unreadable as problem:
            return not_yet(str(problem))
        filled = self._matcher.names(results)
        if not filled:
            return unfinished(given)
        if wrong := self._wrong(results):
            causes = self._diagnose(given, results) or self._slips(given, wrong[0])
            return not_yet(*causes, self._report(results, wrong[0]))
        if blank := [name for name in self.expected[0] if name not in filled]:
            return not_yet(_("What you have filled in is right. `{name}` is next.").format(name=blank[0]))
        if mistake := self._hidden_by_tolerance(results):
            return not_yet(_("Your numbers are near the right ones, but only by chance."), _(mistake.message))
        return self._correct()

    def _hidden_by_tolerance(self, results: Results) -> Mistake | None:
        """A mistake may change the numbers by less than rounding does. It shows if they are given more exactly."""
        if self.tolerance < FOUR_FIGURES:
            return None
        exact, names = Matcher(FOUR_FIGURES, []), self._matcher.names(results)

        def is_exactly(others: Results) -> bool:
            return all(exact.agree(name, results, others) for name in names)

        fitting = (mistake for mistake, theirs in self._diagnosis.examples if is_exactly(theirs))
        return None if is_exactly(self.expected) else next(fitting, None)

    def _slips(self, given: Any, wrong: str) -> list[str]:
        return []

    def _mismatch(self, quantity: str, got: Array, wanted: Array) -> str:
        # Blame rounding only if the number is near: 0.7 for 0.69, but not 0.1 for 0.14, which may be another mistake.
        is_near = np.allclose(got.ravel(), wanted.ravel(), rtol=0.15, atol=0)
        if is_near and any(np.allclose(got.ravel(), wanted.round(places).ravel()) for places in range(1, 8)):
            return _("{quantity} is close, but rounded too far: keep more digits.").format(quantity=quantity)
        return super()._mismatch(quantity, got, wanted)


def _four_figures(number: Any) -> str:
    return f"{significant(number, 4):g}"  # 11520, not 1.152e+04
