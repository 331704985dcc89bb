"""What is wrong with a run, and what to try, in the same words in every lab."""

import numpy as np
from numpy.typing import ArrayLike

import bp_helpers as bp

DIVERGED = "Diverged: each step overshoots, and the error has blown up. Lower the learning rate."
SATURATED = (
    "Saturated: units sit on the flat ends of their activation, where the slope is nearly zero, so they hardly learn. "
    "Start again, with a lower learning rate or smaller weights."
)
OSCILLATING = "Oscillating: the error goes up and down without falling. Lower the learning rate."
STALLED = "Stalled: the error has almost stopped falling. Try a higher learning rate, more momentum or a new start."

BLOWN_UP = 1000  # times the first error
FEWEST_ERRORS = 20  # before that, it is too early to call a run stuck
FLAT_SLOPE = 0.01


def diagnose(errors: ArrayLike, network: bp.Network | None = None, X: ArrayLike | None = None) -> str:
    """One of the sentences above, or "" while the error is falling. `errors` runs from the start to now.

    A run that has succeeded stops falling too, so test for success first. Saturation needs `network` and `X`.
    """
    history = np.asarray(errors, dtype=float)
    if not np.isfinite(history).all() or history[-1] > BLOWN_UP * history[0]:
        return DIVERGED
    if len(history) < FEWEST_ERRORS:
        return ""
    earlier, later = np.array_split(history[len(history) // 2 :], 2)
    if later.mean() < 0.995 * earlier.mean():
        return ""
    if np.diff(later).clip(min=0).sum() > 0.1 * later.mean():
        return OSCILLATING
    if network is not None and X is not None and is_saturated(network, X):
        return SATURATED
    return STALLED


def is_saturated(network: bp.Network, X: ArrayLike) -> bool:
    """Whether some layer is flat for nine in ten of its units and samples."""
    passed = bp.forward(network, X)
    layers = zip(network.activations, passed.net_inputs, passed.outputs[1:], strict=True)
    return any(np.mean(bp.ACTIVATIONS[name].slope(z, a) < FLAT_SLOPE) >= 0.9 for name, z, a in layers)
