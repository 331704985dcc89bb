"""Judging an answer by its results: which quantity is the first to go wrong, how, and which known mistake does that."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np

from bp_helpers import Array

from .exercise import Exercise, Mistake

Quantities = dict[str, Array]
Results = list[Quantities | None]  # one entry a test case; None where the answer gave no numbers


class Unreadable(Exception):
    """The answer has the wrong form. The text is for the learner."""


def named(value: Any, names: Sequence[str]) -> dict[str, Any]:
    """Gives each part of an answer its name. The answer may be a dict, a sequence in order, or one value."""
    wanted = ", ".join(f"`{name}`" for name in names)
    if isinstance(value, Mapping):
        if missing := [name for name in names if name not in value]:
            raise Unreadable(f"`{missing[0]}` is missing. The answer needs {wanted}.")
        return {name: value[name] for name in names}
    if len(names) == 1:
        return {names[0]: value}
    count = len(value) if isinstance(value, list | tuple) or np.ndim(value) > 0 else 1
    if count != len(names):
        raise Unreadable(f"The answer needs {len(names)} values, {wanted}, but yours has {count}.")
    return dict(zip(names, value, strict=True))


def as_numbers(name: str, value: Any) -> Array:
    if value is None or isinstance(value, str):
        raise Unreadable(f"`{name}` should hold numbers, but it is {value!r}.")
    try:
        return np.array(value).astype(float, casting="same_kind" if np.iscomplexobj(value) else "unsafe")
    except (TypeError, ValueError):
        raise Unreadable(f"`{name}` should be a real number, or an array of them with rows of equal length.") from None


@dataclass(kw_only=True, eq=False)
class Compared(Exercise):
    """An exercise whose answer must give the same numbers as the solution."""

    tolerance: float = 1e-6  # relative
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the quantities, in the order they are worked out

    @abstractmethod
    def results(self, given: Any) -> Results: ...

    @cached_property
    def reference(self) -> Any:
        return self.run(self.solution)

    @cached_property
    def expected(self) -> list[Quantities]:
        found = [case for case in self.results(self.reference) if case is not None]
        if not found:
            raise ValueError(f"The solution of {self.name} gives no results.")
        return found

    @cached_property
    def _mistaken_results(self) -> list[tuple[Mistake, Results]]:
        by_results = [mistake for mistake in self.mistakes if mistake.when is None]
        return [(m, self.results(self.run(source))) for m in by_results for source in m.sources(self.solution)]

    def _same(self, got: Array, wanted: Array) -> bool:
        """Axes of length 1 do not count, so (n,), (1, n) and (n, 1) are alike."""
        got, wanted = got.squeeze(), wanted.squeeze()
        return got.shape == wanted.shape and np.allclose(got, wanted, rtol=self.tolerance, atol=1e-9, equal_nan=True)

    def _names(self, results: Results) -> list[str]:
        present = dict.fromkeys(name for case in results if case for name in case)
        return [name for name in {**self.meanings, **present} if name in present]

    def _agree(self, name: str, results: Results, others: Sequence[Quantities | None]) -> bool:
        return all(self._same(a[name], b[name]) for a, b in zip(results, others, strict=True) if a and b)

    def _first_wrong(self, results: Results) -> str | None:
        return next((name for name in self._names(results) if not self._agree(name, results, self.expected)), None)

    def _diagnose(self, given: Any, results: Results) -> str:
        """The message of the one known mistake that follows the answer furthest, past its first wrong quantity."""
        if recognised := self._recognise(given):
            return recognised
        reach: dict[str, int] = {}
        for mistake, mistaken in self._mistaken_results:
            shared = [mine if theirs else None for mine, theirs in zip(results, mistaken, strict=True)]
            alike = list(takewhile(lambda name: self._agree(name, shared, mistaken), self._names(shared)))  # noqa: B023
            if self._first_wrong(shared) in alike:
                reach[mistake.message] = max(len(alike), reach.get(mistake.message, 0))
        best = [message for message, length in reach.items() if length == max(reach.values())]
        return best[0] if len(best) == 1 else ""

    def _report(self, results: Results, wrong: str) -> str:
        """Says what is right so far, and how the first wrong quantity differs."""
        right = [f"`{name}`" for name in takewhile(lambda name: name != wrong, self._names(results))]
        pairs = [(got[wrong], wanted[wrong]) for got, wanted in zip(results, self.expected, strict=True) if got]
        meaning = f" ({self.meanings[wrong]})" if wrong in self.meanings else ""
        so_far = f"Right so far: {', '.join(right)}. " if right else ""
        return f"{so_far}`{wrong}`{meaning} {self._difference(pairs)}."

    def _difference(self, pairs: list[tuple[Array, Array]]) -> str:
        for got, wanted in pairs:
            if got.squeeze().shape != wanted.squeeze().shape:
                transposed = ": it is transposed" if self._same(got.T, wanted) else ""
                return f"has shape {got.shape} where shape {wanted.shape} is needed{transposed}"
        got, wanted = (np.concatenate([part.ravel() for part in side]) for side in zip(*pairs, strict=True))
        if not np.isfinite(got).all():
            return f"is not finite: it holds {got[~np.isfinite(got)][0]}"
        if not got.any():
            return "is zero, and should not be"
        if self._same(-got, wanted):
            return "has the right size but the wrong sign"
        if factor := self._factor(got, wanted):
            return f"is {factor:.4g} times the right value: a constant factor"
        if all(factors := [self._factor(mine.ravel(), right.ravel()) for mine, right in pairs]):
            listed = ", ".join(f"{factor:.4g}" for factor in factors)
            return f"is the right value times a factor that changes from test to test: {listed}"
        return self._mismatch(*next(pair for pair in pairs if not self._same(*pair)))

    def _factor(self, got: Array, wanted: Array) -> float:
        """What `wanted` was multiplied by, or 0 if no one number fits. A single entry is no evidence."""
        if np.count_nonzero(wanted) < 2:
            return 0
        factor = float(got @ wanted / (wanted @ wanted))
        return factor if self._same(got, factor * wanted) else 0

    def _mismatch(self, got: Array, wanted: Array) -> str:
        return "does not have the right value"
