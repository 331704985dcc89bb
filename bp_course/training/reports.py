"""What a run says about how it ended."""

from functools import cached_property, reduce
from typing import Any, Literal

import numpy as np

import bp_helpers as bp
from bp_course.language import N_, _, sentences
from bp_course.methods.saturation import is_saturated_layer
from bp_helpers import Array

from .objective import Objective
from .stopping import Outcome

Trouble = Literal["worse", "guessing", "saturated"]

# Both are shares of the E of a constant output.
GUESSING = 0.98  # above this, a run has learnt nothing
WELL_LEARNT = 0.1  # below this, saturated units are a sign of success
SAMPLES_FOR_SATURATION = 200
STUCK_DELTA = 0.01  # an output is stuck if its residual is above a half while its δ is below this
STUCK_SHARE = 0.05  # a run is saturated if an output is stuck on this share of the samples

_ENDINGS: dict[Outcome, str] = {
    "epochs": N_("Training ran all {epochs} epochs."),
    "goal": N_("Training reached the goal at epoch {epochs}."),
    "diverged": N_("Training diverged at epoch {next_epoch}: try a smaller learning rate, and scale the data."),
    "validation": N_("Training stopped early at epoch {epochs}, as the validation error had stopped falling."),
    "stalled": N_("Training stalled at epoch {epochs}."),
    "flat": N_("Training stopped, as the gradient fell below min_gradient at epoch {epochs}."),
}
_TROUBLES: dict[Trouble, str] = {
    "worse": N_("E is higher than at the start: try a smaller learning rate."),
    "guessing": N_("The network is no better than guessing the mean target for every sample."),
    "saturated": N_(
        "Units are saturated: their slopes are nearly zero, so they hardly learn. "
        "Scale the inputs, or start again with smaller weights or a smaller learning rate."
    ),
}


def stop_reason(
    outcome: Outcome, epochs: int, troubles: tuple[Trouble, ...], stall_reason: str, best_epoch: int | None
) -> str:
    """Words for an `outcome` after so many `epochs`, its `troubles`, a rule's `stall_reason` and any `best_epoch`."""
    parts = [_(_ENDINGS[outcome]).format(epochs=epochs, next_epoch=epochs + 1)]
    if outcome == "stalled":
        parts.append(_(stall_reason))  # a learner's own reason is in no catalogue, and stays as it is
    if best_epoch is not None:
        parts.append(_("The network is from epoch {epoch}, the best in validation.").format(epoch=best_epoch))
    elif outcome == "diverged":
        parts.append(_("The network is from the epoch before."))
    return sentences(*parts, *(_(_TROUBLES[trouble]) for trouble in troubles))


class Examiner:
    """Finds the troubles of runs on one `objective`."""

    def __init__(self, objective: Objective) -> None:
        self._objective = objective

    @cached_property
    def guessing_error(self) -> float:
        """E of a network whose output is always the mean target."""
        task = self._objective.task
        mean = task.T.sum(axis=0, keepdims=True, dtype=float) / len(task.T)
        # Cross-entropy reads the net input that gives this output.
        chance = np.minimum(np.maximum(mean, 1e-12), 1 - 1e-12)
        z = np.log(chance if task.activations[-1] == "softmax" else chance / (1 - chance))
        blocks = (task.T[start : start + 10_000] for start in range(0, len(task.T), 10_000))
        return float(sum(task.loss.terms(task.functions[-1], z, mean, T).sum() for T in blocks))

    def troubles(self, weights: Array, errors: Array, start_errors: Array, solved: Any) -> list[tuple[Trouble, ...]]:
        """For each row of `weights`, from its E now (`errors`) and in `start_errors`, and whether it is `solved`."""
        count, guess = len(self._objective.X), self.guessing_error
        unlearnt = (errors > WELL_LEARNT * max(guess, 1e-6 * count)) & ~solved
        saturated = np.zeros(len(weights), dtype=bool)
        if unlearnt.any():
            saturated[unlearnt] = self._is_saturated(weights[unlearnt])
        worse = errors > start_errors * (1 + 1e-6)
        guessing = (errors >= GUESSING * guess) & (guess > 1e-12 * count)
        found = zip(worse.tolist(), guessing.tolist(), saturated.tolist(), strict=True)
        return [tuple(name for name, has in zip(_TROUBLES, flags, strict=True) if has) for flags in found]

    def _is_saturated(self, weights: Array) -> Any:
        """For each run, whether a hidden layer is saturated, or outputs are saturated far from their targets."""
        task, nets = self._objective.task, self._objective.backends.matrix.stack(weights)
        X, T = (part[:: -(-len(part) // SAMPLES_FOR_SATURATION)] for part in (task.X, task.T))
        z, a = bp.forward(nets, X, check=False)
        stuck = (np.abs(a[-1] - T) > 0.5) & (np.abs(task.loss.delta(nets.functions[-1], z[-1], a[-1], T)) < STUCK_DELTA)
        found = stuck.any(axis=2).sum(axis=1) >= STUCK_SHARE * len(X)
        return reduce(np.logical_or, map(is_saturated_layer, task.activations, z[:-1]), found)
