"""Judging an answer by its results: which quantity is the first to go wrong, and how."""

import contextlib
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import permutations, takewhile
from typing import Any

import numpy as np

from bp_course.language import _, listed, sentences
from bp_helpers import Array

from .diagnosis import Diagnosis, Example
from .exercise import Exercise, Mistake, edited
from .matching import Matcher, Quantities, Results, pairs


class Unreadable(Exception):
    """The answer has the wrong form. The text is for the learner."""


def named(value: Any, names: Sequence[str]) -> dict[str, Any]:
    """Gives the parts of the answer `value` their `names`. It may be a dict, a sequence in order, or one value."""
    wanted = listed(f"`{name}`" for name in names)
    if isinstance(value, Mapping):
        if missing := [name for name in names if name not in value]:
            raise Unreadable(_("`{name}` is missing. The answer needs {names}.").format(name=missing[0], names=wanted))
        return {name: value[name] for name in names}
    if len(names) == 1:
        return {names[0]: value}
    count = len(value) if isinstance(value, list | tuple) or np.ndim(value) > 0 else 1
    if count != len(names):
        raise Unreadable(
            _("The answer needs {needed} values, {names}, but yours has {count}.").format(
                needed=len(names), names=wanted, count=count
            )
        )
    return dict(zip(names, value, strict=True))


def as_numbers(name: str, value: Any) -> Array:
    """`value` as an array of floats. A refusal calls it `name`."""
    if value is None or isinstance(value, str):
        raise Unreadable(_("`{name}` should hold numbers, but it is {value!r}.").format(name=name, value=value))
    try:
        return np.array(value).astype(float, casting="same_kind" if np.iscomplexobj(value) else "unsafe")
    except (TypeError, ValueError):
        raise Unreadable(
            _("`{name}` should be a real number, or an array of them with rows of equal length.").format(name=name)
        ) from None


@dataclass(kw_only=True, eq=False)
class Compared(Exercise):
    """An exercise whose answer must give the same numbers as the solution, to the relative `tolerance`.

    `meanings` says what each quantity is, in the order in which they are worked out.
    """

    tolerance: float = 1e-6
    meanings: Mapping[str, str] = field(default_factory=dict)

    def texts(self) -> Iterator[str]:
        """The texts of every exercise, and the meanings."""
        yield from (*super().texts(), *self.meanings.values())

    @abstractmethod
    def results(self, given: Any) -> Results:
        """The numbers that the answer `given` gives in each test case."""

    @cached_property
    def reference(self) -> Any:
        """The solution's value."""
        return self.run(self.solution)

    @cached_property
    def expected(self) -> list[Quantities]:
        """The solution's results."""
        found = [case for case in self.results(self.reference) if case is not None]
        if not found:
            raise ValueError(f"The solution of {self.name} gives no results.")  # not translated
        return found

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.tolerance, list(self.meanings))

    @cached_property
    def _diagnosis(self) -> Diagnosis:
        examples = [
            Example(mistake, self._scalable(self.results(self.run(source))))
            for mistake in self.mistakes
            if mistake.when is None
            for source in mistake.sources(self.solution)
        ]
        return Diagnosis(self._matcher, self._scalable(self.expected), examples)

    def _scalable(self, results: Results) -> Results:
        """The part of each result that a wrong sign or factor would multiply."""
        return results

    def _diagnose(self, given: Any, results: Results) -> list[str]:
        return self._diagnosis.messages(self._scalable(results), self._recognise(given)) or self._two_mistakes(results)

    def _two_mistakes(self, results: Results) -> list[str]:
        """Names a pair of mistakes that gives all the `results`. One wrong number could fit by chance, so two must."""
        match, wrong = self._matcher, self._wrong(results)
        if sum(got.size for name in wrong for got, _wanted in pairs(name, results, self.expected).values()) < 2:
            return []
        fitting = [
            pair
            for pair, theirs in self._pairs_that_spoil(wrong[0])
            if all(pairs(name, results, theirs) and match.agree(name, results, theirs) for name in match.names(results))
        ]
        return [_(each.message) for each in self.mistakes if fitting and all(each in pair for pair in fitting)]

    @cache  # noqa: B019  An exercise lasts as long as the program.
    def _pairs_that_spoil(self, name: str) -> list[tuple[set[Mistake], Results]]:
        """Each pair of mistakes whose first wrong quantity is `name`, with the results of making both."""
        ways = [
            (mistake, edit, source)
            for mistake in self.mistakes
            for edit, source in zip(mistake.edits, mistake.sources(self.solution), strict=True)
            if self._wrong(self.results(self.run(source)))[:1] == [name]
        ]
        sources = {
            edited(source, edit): {first, second} for (first, _, source), (second, edit, _) in permutations(ways, 2)
        }
        found = []
        for both in filter(None, sources):
            with contextlib.suppress(Exception), np.errstate(all="ignore"):  # two edits may make no sense together
                found.append((sources[both], self.results(self.run(both))))
        return found

    def _wrong(self, results: Results) -> list[str]:
        return [name for name in self._matcher.names(results) if not self._matcher.agree(name, results, self.expected)]

    def _report(self, results: Results, wrong: str) -> str:
        """Says what is right so far, and how the first wrong quantity differs."""
        right = [f"`{name}`" for name in takewhile(lambda name: name != wrong, self._matcher.names(results))]
        quantity = f"`{wrong}`"
        if wrong in self.meanings:
            quantity = _("`{name}` ({meaning})").format(name=wrong, meaning=_(self.meanings[wrong]))
        so_far = _("Right so far: {names}.").format(names=listed(right)) if right else ""
        return sentences(so_far, self._difference(quantity, wrong, results))

    def _difference(self, quantity: str, name: str, results: Results) -> str:
        match, compared = self._matcher, pairs(name, results, self.expected).values()
        unequal = [pair for pair in compared if not match.same(*pair)]
        for got, wanted in unequal:
            if got.squeeze().shape != wanted.squeeze().shape:
                return (
                    _("{quantity} has shape {shape} where shape {needed} is needed: it is transposed.")
                    if match.same(got.T, wanted)
                    else _("{quantity} has shape {shape} where shape {needed} is needed.")
                ).format(quantity=quantity, shape=got.shape, needed=wanted.shape)
        values = np.concatenate([got.ravel() for got, _wanted in unequal])
        if len(not_finite := values[~np.isfinite(values)]):
            return _("{quantity} is not finite: it holds {value}.").format(quantity=quantity, value=not_finite[0])
        if not any(got.any() for got, _wanted in compared):
            return _("{quantity} is zero, and should not be.").format(quantity=quantity)
        if all(match.same(-got, wanted) for got, wanted in compared):
            return _("{quantity} has the right size but the wrong sign.").format(quantity=quantity)
        factors = match.factors(name, results, self.expected)
        if factors is None:
            return self._mismatch(quantity, *unequal[0])
        if factor := match.constant(factors):
            return _("{quantity} is {factor:.4g} times the right value: a constant factor.").format(
                quantity=quantity, factor=factor
            )
        return _("{quantity} is the right value times a factor that changes from test to test: {factors}.").format(
            quantity=quantity, factors=listed(f"{factor:.4g}" for factor in factors)
        )

    def _mismatch(self, quantity: str, got: Array, wanted: Array) -> str:
        return _("{quantity} does not have the right value.").format(quantity=quantity)
