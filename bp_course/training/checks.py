"""Refusals that come before any training."""

from collections.abc import Sequence

import numpy as np

from bp_course.language import _, written
from bp_course.methods.base import Method
from bp_helpers import ACTIVATIONS, Array, Network

# Noise may carry a target this far beyond the output's range, as a share of that range.
NOISE_MARGIN = 0.1


def check_starts(nets: Sequence[Network]) -> None:
    """Refuses `nets` unless they are networks with the same layers."""
    if not isinstance(nets, Sequence) or not nets or not all(isinstance(net, Network) for net in nets):
        raise TypeError(_("train takes one bp.Network; train_many and Trainer take a list of one or more."))
    for net in {id(net): net for net in nets}.values():
        if (net.copy().sizes, net.activations) != (nets[0].sizes, nets[0].activations):
            raise ValueError(
                _(
                    "Runs that train together need the same layers, but one has {sizes} {activations} "
                    "and another {other_sizes} {other_activations}."
                ).format(
                    sizes=nets[0].sizes,
                    activations=nets[0].activations,
                    other_sizes=net.sizes,
                    other_activations=net.activations,
                )
            )


def check_method(method: Method) -> None:
    """Refuses a `method` that is not a rule."""
    if not isinstance(method, Method):
        raise TypeError(
            _("method must be a rule such as methods.Momentum(0.1, 0.9), with its brackets; got {method!r}.").format(
                method=method
            )
        )


def check_needs(method: Method, whole_batch: bool, loss: str) -> None:
    """Refuses to train `method` with a `loss`, or without a `whole_batch`, that it cannot work with."""
    name = type(method).__name__
    if method.needs_whole_batch and not whole_batch:
        raise ValueError(_("{name} needs all the samples in each update: use batch_size=None.").format(name=name))
    if method.needs_least_squares and loss != "squared":
        raise ValueError(
            _(
                "{name} solves a least-squares problem, and {loss} is not a sum of squares. "
                'Pass loss="squared", or use another rule, such as methods.Rprop or methods.Adam.'
            ).format(name=name, loss=loss)
        )


def count_unreachable(activation: str, T: Array) -> int:
    """How many targets in `T` an output with this `activation` cannot reach, or 0 if noise explains them all."""
    lowest, highest = ACTIVATIONS[activation].lowest, ACTIVATIONS[activation].highest
    width = highest - lowest if np.isfinite(highest - lowest) else np.ptp(T)
    if lowest <= T.min() and T.max() <= highest:
        return 0
    excess = np.maximum(lowest - T, T - highest)
    return int(np.sum(excess > 0)) if excess.max() > NOISE_MARGIN * width * (1 + 1e-9) else 0


def check_reachable(activation: str, T: Array, loss: str) -> None:
    """Refuses targets `T` that an output with this `activation` cannot give, or for which `loss` has no minimum."""
    if loss == "cross_entropy" and not 0 <= T.min() <= T.max() <= 1:
        raise ValueError(
            _("Cross-entropy needs targets from 0 to 1, but these run from {least} to {most}.").format(
                least=written(T.min()), most=written(T.max())
            )
        )
    if count := count_unreachable(activation, T):
        raise ValueError(
            _(
                "{count} of the {total} targets are out of reach: they run from {least} to {most}, and a "
                "{activation} output stays between {lowest:g} and "
                "{highest:g}. Scale the targets into that range (bp.MinMaxScaler), or make the "
                'output layer "linear". To watch it fail, pass allow_unreachable=True.'
            ).format(
                count=count,
                total=T.size,
                least=written(T.min()),
                most=written(T.max()),
                activation=activation,
                lowest=ACTIVATIONS[activation].lowest,
                highest=ACTIVATIONS[activation].highest,
            )
        )
