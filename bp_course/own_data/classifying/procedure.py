"""`classify`: every step from a table to a tested class for each new row."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from bp_course.checks import whole_number
from bp_course.language import N_, _
from bp_course.own_data.learning.columns import MOST_LABELS, places_of
from bp_course.own_data.learning.evidence import Evidence, Probe, Role, Scored, joined
from bp_course.own_data.learning.model import Reader
from bp_course.own_data.learning.networks import layers_of, weights_in
from bp_course.own_data.learning.samples import SCALING_METHOD, Samples, clean, names_in, select_samples
from bp_course.own_data.learning.validation import NAIVE_CANDIDATE, Candidate, checked_hidden, held_back_splits
from bp_course.own_data.tables.notes import first_few, say
from bp_course.own_data.tables.values import spelling_notes
from bp_course.progress import progress_bar
from bp_helpers import Array

from .model import Classifier, ClassModel
from .result import LABELS, Classification
from .selection import USUAL_DECAY, Fit, fit, trained

UNEQUAL = 4  # times as many rows in the commonest class as in the rarest

METHOD = [
    SCALING_METHOD,
    N_(
        "Networks with one hidden layer of tanh units and a softmax output were trained by backpropagation on the "
        "cross-entropy loss, with the Rprop update rule and an L2 penalty. With no hidden layer, that is logistic "
        "regression."
    ),
    N_(
        "Stratified validation compared the commonest class, logistic regression and the networks, by the squared "
        "error of their probabilities."
    ),
    N_(
        "The whole method was repeated without the held-back rows, which hold each class in proportion, and then "
        "tested on them beside both baselines."
    ),
]


def classify(
    table: pd.DataFrame,
    inputs: Any,
    target: Any,
    new: Any = None,
    *,
    hidden: int | None = None,
    missing: Iterable[float] | None = None,
    seed: int = 0,
    quiet: bool = False,
) -> Classification:
    """Learn which class a row belongs to, test that on held-back rows, and classify new rows.

    Parameters
    ----------
    table : pandas.DataFrame
        One row for each sample, as `read_table` gives.
    inputs : list of str
        The columns to learn from: numbers, dates or labels.
    target : str
        The column of classes, as text or as numbers.
    new : DataFrame, dict of columns, or list of rows, optional
        The rows to classify. The default is the table's rows with an empty target.
    hidden : int, optional
        Insists on a network with this many hidden units. By default validation chooses, and may choose none.
    missing : list of numbers, optional
        The numbers that mark a gap, such as ``[-999]``, or ``[]`` for none. By default they are found.
    seed : int, default 0
        Decides the starting weights and which rows are held back.
    quiet : bool, default False
        Whether to leave out the printed notes.

    Returns
    -------
    Classification
        With `predictions`, `probabilities`, `metrics`, `confusion`, `plot()` and `report(path)`.

    Examples
    --------
    >>> from bp_course import datasets
    >>> bird = {"bill_length_mm": 47, "flipper_length_mm": 220}
    >>> classify(datasets.table("penguins"), list(bird), "species", new=bird, quiet=True).predictions
      species
    0  Gentoo
    """
    inputs, targets = names_in(inputs), names_in(target)
    hidden, seed = checked_hidden(hidden), whole_number("seed", seed, 0)
    if len(targets) != 1 or not inputs:
        raise ValueError(_("Choose at least one input, and one column of classes."))
    notes: list[str] = []
    cleaned = clean(table, inputs, targets, notes, series=False, missing=missing, target_kind="label")
    samples = select_samples(cleaned, inputs, targets, notes, predicts_own=new is None)
    classes, labels = _classes(samples, targets[0])
    reader = Reader(samples.inputs)
    rows = reader.as_rows(samples.awaiting if new is None else new)
    range_notes = reader.range_notes(rows)  # this also refuses a bad `new`, before the long work

    X, splits = samples.X, held_back_splits(len(labels), False, seed, labels)
    parts, probes = [], []
    with progress_bar(len(splits) + 1, _("Classify")) as advance:
        for known, held in splits:  # the held-back rows play no part in scaling, training or choosing
            rivals = _rivals(fit(X[known], labels[known], hidden, seed, advance), X[known], labels[known], seed)
            parts.append(_scored(rivals, X, labels, held))
            probes.append(Probe(rivals[Role.CHOSEN].predict, X[held], labels[held]))
        final = fit(X, labels, hidden, seed, advance)
    training = _scored(_rivals(final, X, labels, seed), X, labels, np.arange(len(X)))
    evidence = Evidence(
        targets[0],
        LABELS,
        training,
        joined(parts),
        final.errors,
        final.chosen,
        _architecture(final),
        final.curves,
        probes,
        places_of(samples.inputs),
    )
    notes.append(_("Learnt {count} classes from {rows:,} rows.").format(count=len(classes), rows=len(X)))
    notes.extend([*_choice_notes(evidence, hidden), *_class_notes(evidence, classes), *range_notes])
    notes.extend(spelling_notes(targets[0], map(str, classes)))
    if not quiet:
        say(notes)
    model = ClassModel(samples.inputs, targets, classes, final.classifier)
    probabilities = final.classifier.probabilities(model.encoded(rows))
    return Classification(
        model, rows[inputs], notes, [evidence], samples.rows[[]], METHOD, cleaned.table_notes, probabilities
    )


def _classes(samples: Samples, target: Any) -> tuple[list[Any], np.ndarray]:
    """The classes as the table has them, and the number of each sample's class."""
    values = samples.rows[target].astype(object).infer_objects()
    if values.dtype.kind == "f" and not (values % 1).any():
        values = values.astype("int64")  # a gap turns a column of whole numbers into floats
    labels, classes = pd.factorize(values if values.dtype.kind in "biuf" else samples.values[target], sort=True)
    if len(classes) < 2:
        raise ValueError(
            _("Every row of {target!r} has the class {label!r}, so there is nothing to tell apart.").format(
                target=target, label=classes.tolist()[0]
            )
        )
    if len(classes) > MOST_LABELS or 2 * np.sum(np.bincount(labels) == 1) > len(labels):
        raise ValueError(
            _(
                "{target!r} holds {count:,} different values in {rows:,} rows. Classes must repeat, and there can be "
                "{most} at most. To predict an amount, use forecast."
            ).format(target=target, count=len(classes), rows=len(values), most=MOST_LABELS)
        )
    return classes.tolist(), labels


def _rivals(fitted: Fit, X: Array, labels: np.ndarray, seed: int) -> dict[Role, Classifier]:
    baselines = {Role.LINEAR: Candidate(0, USUAL_DECAY), Role.NAIVE: NAIVE_CANDIDATE}
    return {Role.CHOSEN: fitted.classifier} | {
        role: trained(X, labels, each, seed)[0] for role, each in baselines.items()
    }


def _scored(rivals: dict[Role, Classifier], X: Array, labels: np.ndarray, rows: np.ndarray) -> Scored:
    return Scored(rows, labels[rows], {role: each.predict(X[rows]) for role, each in rivals.items()})


def _architecture(fitted: Fit) -> str:
    networks = fitted.classifier.networks
    if fitted.chosen.naive:
        return _("The commonest class, with no network.")
    if not fitted.chosen.hidden:
        shape = layers_of(networks[0])
        return _("Logistic regression: a softmax layer of shape {shape}, with L2 penalty {decay:g}.").format(
            shape=shape, decay=fitted.chosen.decay
        )
    return _(
        "The mean of {count} BP networks of shape {shape} (tanh hidden units, a softmax output, {weights:,} weights "
        "and biases, L2 penalty {decay:g})."
    ).format(
        count=len(networks), shape=layers_of(networks[0]), weights=weights_in(networks[0]), decay=fitted.chosen.decay
    )


def _choice_notes(evidence: Evidence, insisted: int | None) -> list[str]:
    target, (hidden, decay, _anchored, naive), held = evidence.target, evidence.chosen, evidence.held_back
    if naive:
        notes = [
            _("{target!r}: no model beat the commonest class in validation, so every row gets that class.").format(
                target=target
            )
        ]
    elif insisted:
        notes = [
            _(
                "{target!r}: as asked, these are networks with {hidden} hidden units. Validation chose weight decay "
                "{decay:g}."
            ).format(target=target, hidden=hidden, decay=decay)
        ]
    elif hidden:
        notes = [
            _("{target!r}: validation chose networks with {hidden} hidden units and weight decay {decay:g}.").format(
                target=target, hidden=hidden, decay=decay
            )
        ]
    else:
        notes = [
            _(
                "{target!r}: no network clearly beat logistic regression in validation, so this is logistic regression."
            ).format(target=target)
        ]
    ours, linear, commonest = (np.mean(held.predicted[role] == held.actual) for role in LABELS)
    notes.append(
        _(
            "Of {rows:,} held-back rows, {ours:.1%} were classified correctly. Logistic regression with weight decay 1 "
            "gets {linear:.1%}, and the commonest class {commonest:.1%}."
        ).format(rows=len(held.rows), ours=ours, linear=linear, commonest=commonest)
    )
    if insisted and max(linear, commonest) > ours:
        notes.append(_("{target!r}: a model with no network did better on the held-back rows.").format(target=target))
    return notes + (evidence.validation_notes() if insisted else [])


def _class_notes(evidence: Evidence, classes: list[Any]) -> list[str]:
    counts, held, notes = np.bincount(evidence.training.actual), evidence.held_back, []
    if untested := [repr(name) for at, name in enumerate(classes) if at not in held.actual]:
        notes.append(
            _("These classes have too few rows to test, so do not trust what is said of them: {items}.").format(
                items=first_few(untested, len(untested))
            )
        )
    rarest = min(np.unique(held.actual), key=counts.__getitem__)
    if counts.max() >= UNEQUAL * counts[rarest]:
        found = held.predicted[Role.CHOSEN][held.actual == rarest] == rarest
        notes.append(
            _(
                "The classes are unequal, so read each one's recall, and not only the accuracy. Of {rows:,} held-back "
                "rows of {label!r}, {found:,} were found."
            ).format(rows=len(found), label=classes[rarest], found=found.sum())
        )
    return notes
