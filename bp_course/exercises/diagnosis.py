"""Which known mistakes give an answer's results. Where two explanations fit equally well, neither is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, takewhile
from typing import NamedTuple

import numpy as np

from bp_course.language import _
from bp_helpers import Array

from .exercise import Mistake
from .matching import Matcher, Results

MOST_FACTORS = 3  # such as a sign, a 2 and a mean

Likeness = Callable[[str, Results, Results], bool]


class Example(NamedTuple):
    """The `results` of one way to make a `mistake`."""

    mistake: Mistake
    results: Results


@dataclass(frozen=True)
class Diagnosis:
    """Explains results that are not the `expected` ones by the `examples` of known mistakes, using `matcher`."""

    matcher: Matcher
    expected: Results
    examples: Sequence[Example]

    def messages(self, results: Results, recognised: Mistake | None) -> list[str]:
        """What to say of `results`. `recognised` is a mistake that its own test has found already."""
        match = self.matcher
        wrong = self._first_unlike(results, match.agree)
        exact = self._closest(results, match.agree)
        found = recognised or (exact.mistake if exact else None)
        if wrong is None or (found and not match.proportional(wrong, results, self.expected)):
            return [_(found.message)] if found else []

        # A sign, a 2 or a mean multiplies everything after it, and must not hide another mistake.
        likenesses = [] if recognised else [match.proportional, match.constant_multiple]
        hidden = next(filter(None, (self._closest(results, alike) for alike in likenesses)), None)
        factors = match.factors(wrong, results, hidden.results if hidden else self.expected)
        named, unexplained = ([exact.mistake], None) if exact else self._explain(wrong, factors)
        mistakes = dict.fromkeys(filter(None, [recognised, hidden.mistake if hidden else None, *named]))
        messages = [_(mistake.message) for mistake in mistakes]
        if messages and unexplained is not None:
            messages.append(self._extra_factor(unexplained))
        return messages

    def _first_unlike(self, results: Results, alike: Likeness) -> str | None:
        return next((name for name in self.matcher.names(results) if not alike(name, results, self.expected)), None)

    def _closest(self, results: Results, alike: Likeness) -> Example | None:
        """The known mistake that matches the most quantities in order, the first wrong one included. None in a tie."""
        reaches = []
        for example in self.examples:
            shared = [mine if theirs else None for mine, theirs in zip(results, example.results, strict=True)]
            names = self.matcher.names(shared)
            followed = list(takewhile(lambda name: alike(name, shared, example.results), names))  # noqa: B023
            if followed and self._first_unlike(shared, alike) in followed:
                reaches.append((len(followed), example))
        best = [example for reach, example in reaches if reach == max(reach for reach, _ in reaches)]
        return best[0] if len({example.mistake for example in best}) == 1 else None

    def _explain(self, name: str, factors: Array | None) -> tuple[list[Mistake], Array | None]:
        """The fewest known mistakes that multiply the quantity `name` by `factors`, and any factor that is left."""
        match = self.matcher
        if factors is None or np.allclose(factors[~np.isnan(factors)], 1, rtol=match.tolerance):
            return [], None
        known = [
            (mistake, own)
            for mistake, results in self.examples
            if self._first_unlike(results, match.agree) == name
            and (own := match.factors(name, results, self.expected)) is not None
            and not np.isnan(own).any()
        ]
        fits = []
        for size in range(MOST_FACTORS + 1):
            for chosen in combinations(known, size):
                mistakes = [mistake for mistake, _ in chosen]
                left = match.constant(factors / np.prod([own for _, own in chosen], axis=0))
                if left is not None and len(set(mistakes)) == size:
                    is_left = not np.isclose(left, 1, rtol=match.tolerance)
                    is_step = any(mistake.any_rate for mistake in mistakes) and not (factors > 0).any() and left > 0
                    unexplained = np.array([left]) if is_left and not is_step else None
                    fits.append(((unexplained is not None, is_left, size, is_step), mistakes, unexplained))
        best = [fit for fit in fits if fit[0] == min(rank for rank, _, _ in fits)]
        return best[0][1:] if len({frozenset(mistakes) for _, mistakes, _ in best}) == 1 else ([], factors)

    def _extra_factor(self, factors: Array) -> str:
        factor = self.matcher.constant(factors)
        if factor is None:
            return _("Apart from that, there is an extra factor, which changes from test to test.")
        if np.isclose(factor, -1):
            return _("Apart from that, the sign is wrong.")
        return _("Apart from that, there is an extra factor of {factor:.4g}.").format(factor=factor)
