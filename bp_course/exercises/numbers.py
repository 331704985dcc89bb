"""Exercises that are worked by hand."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bp_helpers import Array

from .comparison import Compared, Results, Unreadable, as_numbers, named
from .notes import Verdict, not_attempted, not_yet


@dataclass(kw_only=True, eq=False)
class Numbers(Compared):
    """The answer is a number, a list of numbers, or a dict of those. It may be filled in a part at a time."""

    tolerance: float = 0.01  # enough for three significant figures at every step

    @property
    def worked_answer(self) -> str:
        show = partial(np.array2string, separator=", ", formatter={"all": "{:.4g}".format})
        values = [f"{name} = {' '.join(show(value).split())}" for name, value in self.expected[0].items()]
        return f"{self.solution}\n# That gives {', '.join(values)}."

    def results(self, given: Any) -> Results:
        return [{name: self._evaluate(name, part) for name, part in self._parts(given).items() if not _is_blank(part)}]

    def _parts(self, given: Any) -> dict[str, Any]:
        return named(given, list(self.reference) if isinstance(self.reference, dict) else [self.variable])

    def _evaluate(self, name: str, part: Any) -> Array:
        return as_numbers(name, part)

    def _judge(self, given: Any) -> Verdict:
        try:
            results = self.results(given)
        except Unreadable as problem:
            return not_yet(str(problem))
        filled = self._names(results)
        if not filled:
            return not_attempted()
        if wrong := self._first_wrong(results):
            return not_yet(self._diagnose(given, results), self._report(results, wrong))
        if blank := [name for name in self.expected[0] if name not in filled]:
            return not_yet(f"What you have filled in is right. `{blank[0]}` is next.")
        return self._correct()

    def _mismatch(self, got: Array, wanted: Array) -> str:
        if any(np.allclose(got.ravel(), wanted.round(places).ravel()) for places in range(1, 6)):
            return "is close, but rounded too far: keep more digits"
        return super()._mismatch(got, wanted)


def _is_blank(part: Any) -> bool:
    return part is ... or (isinstance(part, list | tuple) and any(map(_is_blank, part)))
