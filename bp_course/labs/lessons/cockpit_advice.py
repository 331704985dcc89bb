"""What the cockpit advises, and the learning rate that suits its network and samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import bp_helpers as bp
from bp_course.labs.diagnosis import LOWER_THE_RATE, Advice, Choose, Lower, Press, finding, trouble
from bp_course.language import _, significant

from .cockpit_run import SteeredRun
from .cockpit_samples import SampleSet

HIDDEN = ("hidden", "hidden_2", "hidden_3")
MOST_UNITS = 12
LOWEST_RATE, HIGHEST_RATE = 0.0001, 100

SOLVED_WITHIN = 0.4
SETTLING = 50  # early epochs, in which momentum makes the error oscillate, are not judged
# The epochs for which a flat curve may be only a plateau: at the error of guessing, and at a lower error.
LONGEST_PLATEAU, LONGEST_PAUSE = 2000, 300
CREEPING = 0.8  # a long run is crawling if its error is above this share of what it was halfway
PART_LEARNT = 0.9  # of the error of guessing: a stall below that is seldom cured by larger steps
NEARLY_ALL = 0.85  # share of the samples that do not overlap the other class
OVERFITTED = 1.25  # times the lowest held-out error

# Each activation's rate with one hidden layer, against a sigmoid's, and the factor for each further layer.
RATE_FACTORS = {"sigmoid": (1, 0.7), "tanh": (0.4, 0.4), "relu": (0.2, 0.4), "linear": (0.1, 0.3)}


def suited_rate(run: SteeredRun) -> float:
    """A learning rate at which the network of `run` usually learns its samples, with a momentum of 0.9."""
    return _rounded(min(0.2, _stable_rate(run)))


def advise(run: SteeredRun, samples: SampleSet, settings: Mapping[str, Any]) -> Advice:
    """Says how `run` is going on its `samples`, and then what to change in the cockpit's `settings`."""
    if run.epoch == 0 and not run.has_diverged:
        return Advice("ready", _("Press Play. You can move η and α while it learns."))
    residuals = np.abs(run.network.predict(run.X) - run.T)
    if residuals.max() < SOLVED_WITHIN:
        text = _("Solved: every training output is within {distance} of its target.").format(distance=SOLVED_WITHIN)
        return Advice("solved", text).then(_overfitting(run))
    if run.gradients_differ:
        text = _("They differ from those of backpropagation, so check your function before you change any setting.")
        return Advice("wrong_gradients", text)
    found = _describe(run)
    if found.kind == "learning":
        return _on_rate(found, run, settings) or found.then(_overfitting(run))
    if settings["activation"] == "linear" and found.kind != "diverged":
        text = _("Linear layers can draw only one straight line. Choose tanh as the activation.")
        return found.then(text, Choose("activation", "tanh"))
    return (
        _on_large_steps(found, run, settings)
        or _on_rate(found, run, settings)
        or _on_stall(found, run, samples, settings, float(np.mean(residuals < 0.5)))
    )


def _describe(run: SteeredRun) -> Advice:
    """What the error has done since the samples last changed. The settings play no part in this."""
    if run.has_diverged:
        return finding("diverged")
    errors, since_steered = run.errors[max(run.resumed_at, default=0) :], run.errors[run.changes[-1].epoch :]
    kind = trouble(errors, run.network, run.X) if len(errors) > SETTLING else None
    if kind == "oscillating" and len(since_steered) < len(errors):  # a new rate may have ended that
        kind = trouble(since_steered, run.network, run.X) if len(since_steered) > SETTLING else None
    if kind:
        return finding(kind)
    if len(errors) > LONGEST_PLATEAU and errors[-1] > CREEPING * errors[len(errors) // 2]:
        return finding("crawling")
    return Advice("learning", _("Learning."))


def _on_large_steps(found: Advice, run: SteeredRun, settings: Mapping[str, Any]) -> Advice | None:
    rate, good = settings["learning_rate"], _good_rate(run, settings["momentum"])
    # If the run learnt something and then stalled, only its first rate can be the cause.
    blamed = run.changes[:1] if _has_learnt_part(run) and found.kind not in ("diverged", "oscillating") else run.changes
    if any(change.learning_rate > 2 * _good_rate(run, change.momentum) for change in blamed):
        remedy = _("The steps were too large. Set the learning rate to {rate:g}, and press Reset.").format(rate=good)
        return found.then(remedy, *[Choose("learning_rate", good)] * (rate != good), Press("reset"))
    if found.kind == "diverged":
        return found.then(_("Lower the learning rate, and press Reset."), Lower("learning_rate"), Press("reset"))
    if found.kind == "oscillating" and rate > max(good / 8, LOWEST_RATE):
        return found.then(_(LOWER_THE_RATE), Lower("learning_rate"))
    return None


def _on_rate(found: Advice, run: SteeredRun, settings: Mapping[str, Any]) -> Advice | None:
    rate, good = settings["learning_rate"], _good_rate(run, settings["momentum"])
    if run.epoch <= SETTLING or (any(change.learning_rate >= good for change in run.changes[:-1]) and rate > good / 20):
        return None  # it is too early to say, or the rate was lowered on purpose
    is_slow = found.kind == "crawling" or (found.kind == "stalled" and not _has_learnt_part(run))
    if rate < good / (2 if is_slow else 10):
        return found.then(_("Raise the learning rate to {rate:g}.").format(rate=good), Choose("learning_rate", good))
    return None


def _on_stall(
    found: Advice, run: SteeredRun, samples: SampleSet, settings: Mapping[str, Any], share_right: float
) -> Advice:
    has_learnt_part, enough = _has_learnt_part(run), samples.task.enough_hidden
    plateau = found.then(_("A plateau often ends by itself, so wait."))
    if run.epoch < (LONGEST_PAUSE if has_learnt_part else LONGEST_PLATEAU) and found.kind != "saturated":
        return plateau
    if settings["hidden"] < enough:
        text = _("The network may be too small. Try {count} hidden units.")
        return found.then(text.format(count=enough), Choose("hidden", enough))
    for layer, name in enumerate(HIDDEN[1:], start=2):
        if 0 < settings[name] < min(enough, 4):
            text = _("The network may be too small. Try 4 units in layer {layer}.")
            return found.then(text.format(layer=layer), Choose(name, 4))
    if samples.may_overlap and has_learnt_part and share_right >= NEARLY_ALL * samples.share_unmixed():
        if run.epoch < LONGEST_PLATEAU:
            return plateau.then(_overfitting(run))
        text = _("The samples that are still wrong may lie among the other class.") if share_right < 1 else ""
        return Advice("levelled", found.text).then(text).then(_overfitting(run))
    is_deep_sigmoid = settings["activation"] == "sigmoid" and len(run.network.weights) > 2
    if is_deep_sigmoid and not has_learnt_part and not run.has_own_gradients:
        text = _("The gradient shrinks in each sigmoid layer on its way back. Choose tanh as the activation.")
        return found.then(text, Choose("activation", "tanh"))
    stuck = Advice("stuck", found.text).then(_("The run may be stuck, and larger steps seldom free such a run."))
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
    # A rise of an error that is still near zero is not overfitting.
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
    return max(significant(rate, 1), LOWEST_RATE)


def _guess(run: SteeredRun) -> float:
    """E when every output is the mean target, which is where a first plateau lies."""
    mean = np.clip(run.T.mean(), 1e-9, 1 - 1e-9)
    constant = bp.Network([np.zeros((1, 2))], [np.log([mean / (1 - mean)])], ["sigmoid"])
    return bp.error(constant, run.X, run.T, loss=run.loss)


def _has_learnt_part(run: SteeredRun) -> bool:
    return bool(run.errors[-1] < PART_LEARNT * _guess(run))
