"""Comparing two answers by their results: exactly, or up to a factor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bp_helpers import Array

Quantities = dict[str, Array]
Results = Sequence[Quantities | None]  # one entry a test case; None where the answer gave no numbers


@dataclass(frozen=True)
class Matcher:
    """Compares results to the relative `tolerance`. Quantities are taken in `order`, and then as they come."""

    tolerance: float
    order: Sequence[str]

    def names(self, results: Results) -> list[str]:
        """The quantities that `results` holds."""
        present = dict.fromkeys(name for case in results if case for name in case)
        return [name for name in dict.fromkeys([*self.order, *present]) if name in present]

    def same(self, got: Array, wanted: Array) -> bool:
        """Whether `got` is `wanted`. Axes of length 1 do not count, so (n,), (1, n) and (n, 1) are alike."""
        got, wanted = got.squeeze(), wanted.squeeze()
        return got.shape == wanted.shape and np.allclose(got, wanted, rtol=self.tolerance, atol=1e-9, equal_nan=True)

    def agree(self, name: str, results: Results, others: Results) -> bool:
        """Whether `results` and `others` have the same quantity `name`, in every case where both have numbers."""
        return all(self.same(*pair) for pair in pairs(name, results, others).values())

    def proportional(self, name: str, results: Results, others: Results) -> bool:
        """Whether the quantity `name` in `results` is a multiple of that in `others`."""
        return self.factors(name, results, others) is not None

    def constant_multiple(self, name: str, results: Results, others: Results) -> bool:
        """Whether the quantity `name` in `results` is the same multiple of that in `others`, in every case."""
        factors = self.factors(name, results, others)
        return factors is not None and self.constant(factors) is not None

    def factors(self, name: str, results: Results, others: Results) -> Array | None:
        """For each case, what `name` in `others` was multiplied by to give `results`; None if no factors fit.

        A mean gives each case a factor of its own. A case that either side lacks has NaN.
        """
        shared, found = pairs(name, results, others), np.full(len(results), np.nan)
        if any(got.squeeze().shape != wanted.squeeze().shape for got, wanted in shared.values()):
            return None
        if self.agree(name, results, others):
            found[list(shared)] = 1
            return found
        got, wanted = (np.concatenate([part.ravel() for part in side]) for side in zip(*shared.values(), strict=True))
        # Any number is a multiple of any other, so a single entry is no evidence.
        if np.count_nonzero(wanted) > 1 and (factor := self._fit(got, wanted)):
            found[list(shared)] = factor
        elif any(np.count_nonzero(wanted) > 1 for _, wanted in shared.values()):
            found[list(shared)] = [self._fit(got.ravel(), wanted.ravel()) for got, wanted in shared.values()]
        else:
            return None
        return found if found.all() else None

    def constant(self, factors: Array) -> float | None:
        """The one value that all the `factors` have, if they do."""
        known = factors[~np.isnan(factors)]
        return float(known[0]) if len(known) and np.allclose(known, known[0], rtol=self.tolerance, atol=0) else None

    def _fit(self, got: Array, wanted: Array) -> float:
        with np.errstate(all="ignore"):
            factor = float(got @ wanted / (wanted @ wanted))
        # Both ways round, because any two arrays are the same once they are scaled down to nearly zero.
        fits = 1e-6 < abs(factor) < np.inf and self.same(got / factor, wanted) and self.same(got, wanted * factor)
        return factor if fits else 0


def pairs(name: str, results: Results, others: Results) -> dict[int, tuple[Array, Array]]:
    """The quantity `name` in `results` and in `others`, for each case where both have numbers."""
    return {case: (a[name], b[name]) for case, (a, b) in enumerate(zip(results, others, strict=True)) if a and b}
