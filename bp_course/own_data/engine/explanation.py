"""What was chosen, why, and how well it did, in words. Every sentence is built from the evidence."""

from collections.abc import Sequence
from itertools import pairwise

from bp_course.language import _, listed, sentences, written
from bp_course.own_data.wording import Question, clauses, quoted

from .evaluation import Evidence


def architecture(evidence: Evidence) -> str:
    """The final model in `evidence`."""
    plain, networks = evidence.final.words, evidence.final.networks
    if not networks:
        return _("{plain}, with no network.").format(plain=plain)
    described = _(
        "{count} BP networks of shape {shape} (tanh hidden units, a {output} output, {weights:,} weights and biases, "
        "L2 penalty {decay:g})"
    ).format(
        count=len(networks),
        shape="-".join(map(str, networks[0].sizes)),
        output=_("linear") if plain else "softmax",
        weights=sum((inputs + 1) * units for inputs, units in pairwise(networks[0].sizes)),
        decay=evidence.chosen.decay,
    )
    text = _("{plain}, plus the mean of {networks}.") if plain else _("The mean of {networks}.")
    return text.format(plain=plain, networks=described)


def finding(evidence: Evidence) -> str:
    """The model in `evidence`, and its score beside the other methods'."""
    task, errors, is_accuracy = evidence.task, evidence.held_back.errors, evidence.held_back.chosen.ndim > 1
    scores = {name: f"{1 - error:.1%}" if is_accuracy else written(error, 3) for name, error in errors.items()}
    text = (
        _("Accuracy of {count:,} held-back predictions: {scores}.")
        if is_accuracy
        else _("RMSE of {count:,} held-back predictions: {scores}.")
    )
    rival = min(
        (name for name, family in task.baselines.items() if evidence.chosen not in family), key=errors.__getitem__
    )
    ours = next(iter(errors))
    has_lost = errors[rival] < errors[ours] - 1e-9 * abs(task.t).max() and scores[rival] != scores[ours]
    return sentences(
        _("The model of '{target}': {architecture}").format(target=task.target, architecture=architecture(evidence)),
        text.format(
            count=len(evidence.held_back.rows), scores=clauses([f"{_(name)} {score}" for name, score in scores.items()])
        ),
        _("So the baseline '{method}' did better in this test.").format(method=_(rival)) * bool(has_lost),
    )


def offer_of_a_network(evidence: Sequence[Evidence]) -> list[Question]:
    """How to get the network, if some target in `evidence` has none."""
    if not (plain := [each for each in evidence if not each.chosen.hidden]):
        return []
    reason = _("A network was trained for {targets}, but it was not chosen. {rule}")
    reason = reason.format(targets=quoted(*(each.task.target for each in plain)), rule=_rule(plain[0]))
    return [Question(reason, {_("Use the network"): {"hidden": plain[0].network.networks[0].sizes[1]}})]


def training_method(evidence: Evidence) -> list[str]:
    """How the networks in `evidence` were trained, and how the model was chosen."""
    tried = [candidate for candidate in evidence.validation if candidate.hidden]
    training = _(
        "The networks have one hidden layer of tanh units. Their inputs were scaled by the mean and standard deviation "
        "of the training rows. They were trained by backpropagation, with the Rprop update rule, for {epochs} epochs. "
        "Hidden units tried: {sizes}. L2 penalties tried: {decays}."
    ).format(
        epochs=len(evidence.network.curves[0]),
        sizes=listed(sorted({each.hidden for each in tried})),
        decays=listed(f"{decay:g}" for decay in sorted({each.decay for each in tried})),
    )
    choice = _(
        "The candidates were compared by their validation error, and the chosen one was fitted to all the rows. To "
        "keep that choice out of the scores, each part of the test was predicted by the candidate that was chosen "
        "without that part."
    )
    return [training, sentences(choice, _rule(evidence))]


def _rule(evidence: Evidence) -> str:
    task = evidence.task
    if task.insists:
        return _("Only networks could be chosen, as the user asked.")
    if len(task.t) < task.fewest_rows:
        return _("Fewer than {rows} rows cannot show that a network is better.").format(rows=task.fewest_rows)
    return _("To be chosen, a network must lower the validation error by {gain:.0%}.").format(gain=task.least_gain)
