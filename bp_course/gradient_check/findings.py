"""Compares one array's gradient with the measured slopes, and names what the numbers prove."""

from dataclasses import dataclass

import numpy as np

from bp_course.language import N_, _
from bp_helpers import Array

from .probing import Slopes

# For each kind of finding: its words in the table, and its explanation.
WORDS = {
    "right": (N_("right"), ""),
    "signs": (N_("signs right"), ""),
    "unknown": (N_("cannot tell"), ""),
    "differs": (N_("wrong"), ""),
    "infinite": (
        N_("not finite"),
        N_("The gradient holds NaN or infinity. Look for an overflow, or 0 / 0."),
    ),
    "zero": (N_("never updated"), N_("The gradient is zero or missing, but the loss does depend on these numbers.")),
    "part": (N_("partly updated"), N_("Some entries are right and the rest are zero. Check the ranges of the loops.")),
    "unused": (
        N_("not in the loss"),
        N_("The loss does not depend on these numbers. The forward pass omits them, or their units are saturated."),
    ),
    "transposed": (N_("transposed"), N_("The gradient is transposed. Swap the two factors of its product.")),
    "unsummed": (N_("not summed"), N_("The gradient has a part for each sample. Sum it over the samples.")),
    "scalar": (N_("one number"), N_("Every unit gets the same number. Sum over the samples only, with `axis=`.")),
    "shape": (N_("wrong shape"), N_("The gradient has shape {got}, but the array has shape {wanted}.")),
    "sign": (
        N_("wrong sign"),
        N_("The sign is reversed, so the loss rises. y − t goes with `-=`, and t − y goes with `+=`."),
    ),
    "two": (
        N_("× {factor}"),
        N_("The gradient is {factor} times the right one. The derivative of (y − t)² has a 2, which ½ cancels."),
    ),
    "count": (
        N_("× {factor}"),
        N_(
            "The gradient is {factor} times the right one. That happens with a mean in one place and a sum in the "
            "other: look for the number of samples or outputs in this factor."
        ),
    ),
    "factor": (N_("× {factor}"), N_("The gradient is {factor} times the right one, in every entry.")),
    "penalty": (
        N_("L2 penalty"),
        N_("The gradient is off by {factor} times the weights: the loss and the gradient differ in their L2 penalty."),
    ),
}
ACCEPTED = "right", "signs", "unknown"


@dataclass
class Finding:
    """The `kind` of result for one array, with the largest `gap` over the largest gradient, and what its words need."""

    kind: str
    gap: float = np.nan
    factor: str = ""
    shapes: tuple[object, object] = ((), ())

    def words(self, long: bool = False) -> str:
        return _(WORDS[self.kind][long]).format(factor=self.factor, got=self.shapes[0], wanted=self.shapes[1])


def fitted(given: Array, slopes: Slopes, *more: Array) -> Array:
    """The multiples of the slopes, and of any `more` columns, that come nearest to the sampled values `given`."""
    trust = 1 / (slopes.doubt + 1e-5 * np.abs(slopes.values).max() + 1e-150)
    columns = np.column_stack([slopes.values, *more]) * trust[:, None]
    sizes = np.abs(columns).max(axis=0) + 1e-150
    return np.linalg.lstsq(columns / sizes, given * trust, rcond=None)[0] / sizes


def compare(gradient: Array, slopes: Slopes, tolerance: float, rounding: float, signs_only: bool = False) -> Finding:
    """The finding for a `gradient` that may be off by a relative `tolerance`, and by an absolute `rounding`."""
    true, clear, size = slopes.values, slopes.clear, np.abs(slopes.values).max()

    def close(given: Array, factor: float = 1) -> Array:
        return np.abs(given - factor * true) <= abs(factor) * (slopes.doubt + tolerance * size) + rounding

    def multiple(candidate: Array) -> float:
        """The factor by which `candidate` is the true gradient, or 0. One number alone would fit any factor."""
        if np.squeeze(candidate).shape != np.squeeze(slopes.weights).shape or not clear.any():
            return 0
        factor = float(fitted(given := candidate.ravel()[slopes.where], slopes)[0])
        return factor if close(given, factor).all() and (clear.sum() > 1 or _as_fraction(factor)) else 0

    if not np.isfinite(gradient).all():
        return Finding("infinite")
    if np.squeeze(gradient).shape != np.squeeze(slopes.weights).shape:
        kind = "scalar" if gradient.size == 1 else "transposed" if multiple(gradient.T) else "shape"
        if gradient.size > slopes.weights.size and any(multiple(gradient.sum(axis)) for axis in range(gradient.ndim)):
            kind = "unsummed"
        return Finding(kind, shapes=(gradient.shape, slopes.weights.shape))
    given, weights = gradient.ravel()[slopes.where], slopes.weights.ravel()[slopes.where]
    if signs_only:
        agree = (given * true > 0)[clear & (np.abs(true) > tolerance * size)]
        kind = "signs" if agree.all() else "differs" if agree.any() else "sign" if given.any() else "zero"
        return Finding(kind if clear.any() else "unknown")
    gap = float(np.abs(given - true)[clear].max() / max(size, np.abs(given).max())) if clear.any() else np.nan
    if close(given).all():
        return Finding("right", gap) if (clear & (np.abs(true) > 10 * rounding)).any() else Finding("unknown")
    if not true.any():
        return Finding("unused")
    if not gradient.any():
        return Finding("zero", gap)
    if factor := multiple(gradient):
        fraction = _as_fraction(abs(factor))
        kind = "sign" if factor < 0 else "two" if fraction in ("2", "1/2") else "count" if fraction else "factor"
        return Finding(kind, gap, fraction or f"{factor:.4g}")
    if multiple(gradient.T):
        return Finding("transposed", gap)
    if len(given) > 1 and np.ptp(given) <= 1e-6 * abs(given[0]):
        return Finding("scalar", gap)
    if (close(given) | (given == 0)).all() and (close(given) & clear).any():
        return Finding("part", gap)
    scale, penalty = fitted(given, slopes, weights)
    if clear.sum() > 2 and scale > 0 and close(given - penalty * weights, scale).all():
        return Finding("penalty", gap, f"{abs(penalty / scale):.3g}")
    return Finding("differs", gap)


def _as_fraction(factor: float) -> str:
    """The size of `factor` as n, n/2, 1/n or 2/n for a whole number n, or else nothing."""
    for small in (1, 2):
        large = small * max(abs(factor), 1 / max(abs(factor), 1e-9))
        if abs(large - round(large)) < min(2e-4 * large, 0.01):
            return (f"{round(large)}/{small}" if abs(factor) > 1 else f"{small}/{round(large)}").removesuffix("/1")
    return ""
