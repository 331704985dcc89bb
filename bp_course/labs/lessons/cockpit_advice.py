"""What the cockpit advises, and the learning rate that suits its network and samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import bp_helpers as bp
from bp_course.labs.diagnosis import Advice, Choose, Lower, Press, trouble
from bp_course.language import _

from .cockpit_run import SteeredRun
from .cockpit_samples import SampleSet

HIDDEN = ("hidden", "hidden_2", "hidden_3")
MOST_UNITS = 12
LOWEST_RATE, HIGHEST_RATE = 0.0001, 100

SOLVED_WITHIN = 0.4
SETTLING = 50  # epochs in which momentum rocks the error, and a verdict would flicker
LONGEST_PLATEAU = 2000  # epochs; a flat stretch before this often ends by itself
CREEPING = 0.8  # a long run that keeps more than this of its error through its second half is going nowhere
PART_LEARNT = 0.9  # of the error of guessing: a stall below that is seldom cured by larger steps
NEARLY_ALL = 0.85  # of the samples that lie among their own class
OVERFITTED = 1.25  # times the lowest held-out error

# Each activation's rate with one hidden layer, against a sigmoid's, and the factor for each further layer.
RATE_FACTORS = {"sigmoid": (1, 0.7), "tanh": (0.4, 0.4), "relu": (0.2, 0.4), "linear": (0.1, 0.3)}


def suited_rate(run: SteeredRun) -> float:
    """A learning rate at which the network of `run` usually learns its samples, with a momentum of 0.9."""
    return _rounded(min(0.2, _stable_rate(run)))


def advise(run: SteeredRun, samples: SampleSet, settings: Mapping[str, Any]) -> Advice:
    """Says how `run` is going on its `samples`, and what to change in the cockpit's `settings`."""
    if run.epoch == 0 and not run.has_diverged:
        return Advice("ready", _("Press Play. You can move η and α while it learns."))
    residuals = np.abs(run.network.predict(run.X) - run.T)
    if residuals.max() < SOLVED_WITHIN:
        text = _("Solved: every output is within {distance} of its target.").format(distance=SOLVED_WITHIN)
        return Advice("solved", text).then(_overfitting(run))
    if run.gradients_differ:
        text = _("They differ from those of backpropagation, so check your function before you change any setting.")
        return Advice("wrong_gradients", text)
    errors = run.errors[max(run.resumed_at, default=0) :]
    if run.has_diverged:
        kind: str | None = "diverged"
    elif len(errors) <= SETTLING:
        return Advice("learning", _("Learning."))
    else:
        is_creeping = len(errors) > LONGEST_PLATEAU and errors[-1] > CREEPING * errors[len(errors) // 2]
        kind = trouble(errors, run.network, run.X) or ("creeping" if is_creeping else None)
    if kind and settings["activation"] == "linear" and kind != "diverged":
        text = _("Stalled: linear layers can draw only one straight line. Choose tanh as the activation.")
        return Advice("linear", text, (Choose("activation", "tanh"),))
    return (
        _on_large_steps(kind, run, settings)
        or _on_size(kind, samples, settings)
        or _on_rate(kind, run, settings)
        or _on_stall(kind, run, samples, settings, float(np.mean(residuals < 0.5)))
    )


def _on_large_steps(kind: str | None, run: SteeredRun, settings: Mapping[str, Any]) -> Advice | None:
    rate, good = settings["learning_rate"], _good_rate(run, settings["momentum"])
    set_rate = (Choose("learning_rate", good),) if rate != good else ()
    # A run that was caught at a moderate rate is not freed by going back to one, whatever the rate is now.
    blamed = run.changes[:1] if _has_learnt_part(run) and kind not in ("diverged", "oscillating") else run.changes
    if kind and any(change.learning_rate > 2 * _good_rate(run, change.momentum) for change in blamed):
        fact = {
            "diverged": _("Diverged: each step overshoots, and the error is now huge."),
            "oscillating": _("Oscillating: the error goes up and down without falling."),
            "saturated": _("Saturated: large steps have pushed units onto the flat parts of their activation."),
        }.get(kind, _("Stalled: large steps have moved the weights too far."))
        remedy = _("Set the learning rate to {rate:g}, and press Reset.").format(rate=good)
        return Advice(kind, fact).then(remedy, *set_rate, Press("reset"))
    if kind == "diverged":
        text = _("Diverged: each step overshoots, and the error is now huge. Lower the learning rate, and press Reset.")
        return Advice(kind, text, (Lower("learning_rate"), Press("reset")))
    return None


def _on_rate(kind: str | None, run: SteeredRun, settings: Mapping[str, Any]) -> Advice | None:
    rate, good = settings["learning_rate"], _good_rate(run, settings["momentum"])
    since_change = run.errors[run.changes[-1].epoch :]
    if kind == "oscillating" and len(since_change) <= SETTLING:
        return Advice("learning", _("Learning."))
    if kind == "oscillating" and trouble(since_change) == kind and rate > max(good / 8, LOWEST_RATE):
        text = _("Oscillating: the error goes up and down without falling. Lower the learning rate.")
        return Advice(kind, text, (Lower("learning_rate"),))
    if any(change.learning_rate >= good for change in run.changes[:-1]) and rate > good / 20:
        return None  # it was lowered on purpose
    set_rate = (Choose("learning_rate", good),)
    if kind == "stalled" and rate < good / 2 and not _has_learnt_part(run):
        text = _("On a plateau: the error is hardly falling. Raise the learning rate to {rate:g}.")
        return Advice("slow", text.format(rate=good), set_rate)
    if (kind is None and rate < good / 10) or (kind == "creeping" and rate < good / 2):
        return Advice("slow", _("Learning slowly. Raise the learning rate to {rate:g}.").format(rate=good), set_rate)
    return None


def _on_size(kind: str | None, samples: SampleSet, settings: Mapping[str, Any]) -> Advice | None:
    enough, too_small = (
        samples.task.enough_hidden,
        Advice("too_small", _("The network may be too small for these samples.")),
    )
    if settings["hidden"] < enough:
        return too_small.then(_("Try {count} hidden units.").format(count=enough), Choose("hidden", enough))
    for layer, name in enumerate(HIDDEN[1:], start=2):
        if kind and 0 < settings[name] < min(enough, 4):
            return too_small.then(_("Try 4 units in layer {layer}.").format(layer=layer), Choose(name, 4))
    return None


def _on_stall(
    kind: str | None, run: SteeredRun, samples: SampleSet, settings: Mapping[str, Any], share_right: float
) -> Advice:
    if kind is None:
        return Advice("learning", _("Learning.")).then(_overfitting(run))
    plateau = Advice("plateau", _("On a plateau: the error is hardly falling. That often ends by itself, so wait."))
    if samples.may_overlap and _has_learnt_part(run) and share_right >= NEARLY_ALL * samples.share_unmixed():
        if share_right < NEARLY_ALL and run.epoch < LONGEST_PLATEAU:
            return plateau
        text = _("The error has stopped falling. The samples that are still wrong may lie among the other class.")
        return Advice("levelled", text).then(_overfitting(run))
    if not _has_learnt_part(run):
        if run.epoch < LONGEST_PLATEAU:
            return plateau
        if settings["activation"] == "sigmoid" and len(run.network.weights) > 2 and not run.has_own_gradients:
            text = _(
                "Stalled: the gradient shrinks in each sigmoid layer on its way back. Choose tanh as the activation."
            )
            return Advice("vanishing", text, (Choose("activation", "tanh"),))
    stuck = Advice("stuck", _("Stuck: the error has almost stopped falling, and larger steps seldom free such a run."))
    narrowest = min((name for name in HIDDEN if settings[name]), key=settings.__getitem__)
    if settings[narrowest] == MOST_UNITS:
        return stuck.then(_("Press New start."), Press("new_start"))
    remedy = (
        _("Add a hidden unit, or press New start.")
        if len(run.network.weights) == 2
        else _("Add a unit to the smallest hidden layer, or press New start.")
    )
    return stuck.then(remedy, Choose(narrowest, settings[narrowest] + 1))


def _overfitting(run: SteeredRun) -> str:
    first = max(run.resumed_at, default=0)
    errors = run.held_out_errors[first:]
    # The second test leaves out the rocking of a curve that is near zero.
    if len(errors) > SETTLING and errors[-SETTLING:].min() > max(OVERFITTED * errors.min(), 0.05 * _guess(run)):
        text = _("It is overfitting: the held-out error was lowest at epoch {epoch:,}.")
        return text.format(epoch=first + errors.argmin())
    return ""


def _stable_rate(run: SteeredRun) -> float:
    """The gradient is a sum over the samples, so the rate must fall as their number grows."""
    one_layer, each_further = RATE_FACTORS[run.network.activations[0]]
    for_loss = 1 if run.loss == "squared" else 0.15
    return 16 / len(run.X) * one_layer * each_further ** (len(run.network.weights) - 2) * for_loss


def _good_rate(run: SteeredRun, momentum: float) -> float:
    """On a plateau only η / (1 − α) counts, but with little momentum a stable η is not that much larger."""
    return _rounded(min(suited_rate(run) * (1 - momentum) / 0.1, 2 * _stable_rate(run)))


def _rounded(rate: float) -> float:
    return max(float(f"{rate:.1g}"), LOWEST_RATE)


def _guess(run: SteeredRun) -> float:
    """E when every output is the mean target, which is where a first plateau lies."""
    mean = np.clip(run.T.mean(), 1e-9, 1 - 1e-9)
    constant = bp.Network([np.zeros((1, 2))], [np.log([mean / (1 - mean)])], ["sigmoid"])
    return bp.error(constant, run.X, run.T, loss=run.loss)


def _has_learnt_part(run: SteeredRun) -> bool:
    return bool(run.errors[-1] < PART_LEARNT * _guess(run))
