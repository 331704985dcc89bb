"""A class for each row: logistic regression, and networks with a softmax output."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import N_, _
from bp_course.own_data.cleaning.table import Table
from bp_course.own_data.engine.design import design_for
from bp_course.own_data.engine.evaluation import LAST_VALUE, Candidate, Evidence, Fitted, Task, evaluate
from bp_course.own_data.engine.samples import Request, select_samples
from bp_course.own_data.engine.splits import Split, all_rows
from bp_course.own_data.models.fitted import ClassModel
from bp_course.own_data.models.inputs import MOST_LABELS, places_of
from bp_course.own_data.models.networks import Classifier, Scaling, train_networks
from bp_course.own_data.results.result import Classification
from bp_course.own_data.wording import quoted
from bp_course.progress import progress_bar
from bp_helpers import Array, Network, one_hot

SMALL_SIZE, SIZE = 6, 24  # only the larger is tried if the rows can judge it: the penalty does the rest
DECAYS, EPOCHS, STARTS = (3.0, 0.3, 0.03), 60, 4
NEARLY_COLLINEAR = 0.1  # the weakest direction of the scaled inputs, over the strongest
UNEQUAL = 4  # times as many rows in the commonest class as in the rarest
COMMONEST = Candidate(baseline=N_("commonest class"))


def classify_rows(table: Table, request: Request) -> Classification:
    """`classify`, for a prepared `table`."""
    samples, target = select_samples(table, request, is_classes=True), request.targets[0]
    classes, t = _classes(samples.table.frame[target])
    design, variants = design_for(samples, request, t), ["", N_("whitened")][: 1 + _is_nearly_collinear(samples.X)]
    logistic = [Candidate(0, decay, variant) for variant in variants for decay in DECAYS]
    size = request.hidden or (SIZE if len(t) >= 2 * SIZE else SMALL_SIZE)
    candidates = [*logistic, *(each._replace(hidden=size) for each in logistic), COMMONEST]
    baselines = {N_("logistic regression"): logistic, COMMONEST.baseline: [COMMONEST]}
    baselines |= {} if design.subjects is None else {LAST_VALUE: [Candidate(baseline=LAST_VALUE)]}
    fit = partial(_fit, samples.X, one_hot(t, len(classes)), request.seed)
    task = Task(target, t, candidates, baselines, fit, places_of(samples.inputs), bool(request.hidden))
    with progress_bar(len(design.splits) + 1, _("Classify")) as advance:
        evidence = evaluate(task, design.splits, all_rows(samples.steps, design.subjects), advance)
    model = ClassModel(samples.inputs, request.targets, classes, evidence.final.model)
    models = _(
        "The candidates were the commonest class, logistic regression, and networks with a softmax output and the "
        "cross-entropy loss. Their validation error is the squared error of their probabilities."
    )
    whitening = _("Some inputs move closely together, so each fit was also tried on whitened principal components.")
    method = [design.description, models, whitening][: 1 + len(variants)]
    return Classification(
        model, samples.shown, [evidence], samples.table, method, request.notes + _class_notes(evidence, classes)
    )


def _fit(
    X: Array, T: Array, seed: int, split: Split, candidates: list[Candidate], is_final: bool
) -> dict[Candidate, Fitted]:
    scaling, unseen, known = Scaling.fit(X[split.train]), X[split.test], T[split.train]
    # With no weights, each class's probability is its share of the rows.
    shares = Classifier(
        scaling, [Network([0 * known.T @ X[split.train]], [np.log(known.mean(0) + 1e-12)], ["softmax"])]
    )
    fitted = {COMMONEST: Fitted(unseen, shares.probabilities, shares, _("The commonest class"))}
    fitted[Candidate(baseline=LAST_VALUE)] = Fitted(T[split.before])
    for hidden, variant in {(each.hidden, each.variant) for each in candidates if not each.baseline}:
        decays = [decay for decay in DECAYS if Candidate(hidden, decay, variant) in candidates]
        starts, words = STARTS if is_final and hidden else 1, "" if hidden else _("Logistic regression")
        trained = train_networks(
            scaling(X[split.train]), known, hidden, decays, starts, seed, "softmax", EPOCHS, bool(variant)
        )
        for decay, (networks, curves) in trained.items():
            model = Classifier(scaling, networks)
            fitted[Candidate(hidden, decay, variant)] = Fitted(
                unseen, model.probabilities, model, words, networks * bool(hidden), curves
            )
    return fitted


def _classes(values: pd.Series) -> tuple[list[Any], np.ndarray]:
    """The classes as the table has them, and the number of each sample's class."""
    values = values.astype(object).infer_objects()
    if values.dtype.kind == "f" and not (values % 1).any():
        values = values.astype("int64")  # a gap turns a column of whole numbers into floats
    t, classes = pd.factorize(values if values.dtype.kind in "biuf" else values.map(str), sort=True)
    if len(classes) < 2:
        text = _("Every row of '{target}' has the class '{label}', so there is nothing to tell apart.")
        raise ValueError(text.format(target=values.name, label=classes[0]))
    if len(classes) > MOST_LABELS or 2 * np.sum(np.bincount(t) == 1) > len(t):
        text = _(
            "'{target}' holds {count:,} different values in {rows:,} rows. Classes must repeat, and there can be "
            "{most} at most. To predict an amount, use forecast."
        )
        raise ValueError(text.format(target=values.name, count=len(classes), rows=len(values), most=MOST_LABELS))
    return classes.tolist(), t


def _is_nearly_collinear(X: Array) -> bool:
    """Whether the inputs differ in a direction so weak that an L2 penalty would hide it, with rows enough to see it."""
    if len(X) < 10 * X.shape[1]:
        return False
    strengths = np.linalg.svd(Scaling.fit(X)(X)[:: len(X) // 2000 + 1], compute_uv=False)
    return bool(((strengths > 1e-6 * strengths[0]) & (strengths < NEARLY_COLLINEAR * strengths[0])).any())


def _class_notes(evidence: Evidence, classes: list[Any]) -> list[str]:
    counts, held, notes = np.bincount(evidence.task.t), evidence.held_back, []
    if untested := [name for at, name in enumerate(classes) if at not in held.actual]:
        note = _("No held-back row has these classes, so do not trust what is said of them: {items}.")
        notes.append(note.format(items=quoted(*untested)))
    rarest = min(np.unique(held.actual), key=counts.__getitem__)
    if counts.max() >= UNEQUAL * counts[rarest]:
        found = held.chosen[held.actual == rarest].argmax(axis=1) == rarest
        note = _(
            "The classes are unequal, so read each one's recall, and not only the accuracy. Of {rows:,} held-back "
            "rows of '{label}', {found:,} were found."
        )
        notes.append(note.format(rows=len(found), label=classes[rarest], found=found.sum()))
    return notes
