"""A lab's advice, as data: what is wrong with a run, and what to do about it with the lab's controls."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import N_, _, sentences
from bp_course.methods.saturation import is_saturated

BLOWN_UP = 1000  # times the first error
FEWEST_ERRORS = 20  # before that, it is too early to call a run stuck
# Shares of the error, in the last quarter of a run.
REBOUND, LEAST_FALL, FALL_AMID_REBOUNDS = 0.05, 0.02, 0.1


@dataclass(frozen=True)
class Raise:
    """Move the slider named `setting` up. `to` is a value that is known to help, if the text names one."""

    setting: str
    to: float | None = None


@dataclass(frozen=True)
class Lower:
    """Move the slider named `setting` down. `to` is a value that is known to help, if the text names one."""

    setting: str
    to: float | None = None


@dataclass(frozen=True)
class Choose:
    """Set the control named `setting` to `value`."""

    setting: str
    value: Any


@dataclass(frozen=True)
class Press:
    """Press `button`, named as `Lab.press` takes it."""

    button: str


Step = Raise | Lower | Choose | Press


@dataclass(frozen=True)
class Advice:
    """What a lab says about its run: a fixed `kind` for code, such as "diverged", and a `text` for the learner.

    `steps` are what the text tells the learner to do, in order.
    """

    kind: str
    text: str
    steps: tuple[Step, ...] = ()

    def then(self, text: str, *steps: Step) -> "Advice":
        """This advice, followed by the sentences in `text` and the `steps` that they ask for."""
        return Advice(self.kind, sentences(self.text, text), self.steps + steps)


# What every lab says of a run, in the same words.
FINDINGS = {
    "diverged": N_("Diverged: the error has grown instead of falling."),
    "oscillating": N_("Oscillating: the error goes up and down."),
    "saturated": N_("Saturated: a layer sits where its activation is flat, and the error has almost stopped falling."),
    "stalled": N_("Stalled: the error has almost stopped falling."),
    "crawling": N_("Crawling: the error is falling, but slowly."),
}
LOWER_THE_RATE = N_("Lower the learning rate.")
_USUAL_REMEDIES = {
    "saturated": N_("Start again, with a lower learning rate or smaller weights."),
    "stalled": N_("Try a higher learning rate or a new start."),
}


def finding(kind: str) -> Advice:
    """The sentence of `FINDINGS` for this `kind`, to which a lab may add its remedy."""
    return Advice(kind, _(FINDINGS[kind]))


def last_quarter(history: bp.Array) -> bp.Array:
    """The part of a run's `history` by which it is judged."""
    return history[-max(len(history) // 4, FEWEST_ERRORS // 2) :]


def rebounds(errors: bp.Array) -> bool:
    """Whether `errors` rise clearly above an earlier low."""
    return bool((errors - np.minimum.accumulate(errors)).max() > REBOUND * errors.mean())


def trouble(errors: ArrayLike, network: bp.Network | None = None, X: ArrayLike | None = None) -> str | None:
    """Names the last quarter of `errors` "diverged", "oscillating", "saturated" or "stalled"; None while they fall.

    Saturation is looked for if the `network` and its inputs `X` are given. A run that has succeeded stops falling
    too, so test for success first.
    """
    history = np.asarray(errors, dtype=float)
    if not np.isfinite(history).all() or history[-1] > BLOWN_UP * history[0]:
        return "diverged"
    if len(history) < FEWEST_ERRORS:
        return None
    late = last_quarter(history)
    if rebounds(late):
        if (np.diff(late) > 0).all() and late[-1] > history[0]:
            return "diverged"
        earlier, later = np.array_split(late, 2)
        return None if later.mean() < (1 - FALL_AMID_REBOUNDS) * earlier.mean() else "oscillating"
    if late[-1] < (1 - LEAST_FALL) * late[0]:
        return None
    if network is not None and X is not None and is_saturated(network, X):
        return "saturated"
    return "stalled"


def diagnose(errors: ArrayLike, network: bp.Network | None = None, X: ArrayLike | None = None) -> str:
    """What `trouble` finds, as sentences with the usual remedy, or "" while the error is falling."""
    kind = trouble(errors, network, X)
    return finding(kind).then(_(_USUAL_REMEDIES.get(kind, LOWER_THE_RATE))).text if kind else ""
