"""What `classify` returns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bp_course.figures import evaluation
from bp_course.figures.still import Picture
from bp_course.language import N_
from bp_course.own_data import plots
from bp_course.own_data.learning.evidence import Role, Scored
from bp_course.own_data.results.base import Result
from bp_helpers import Array

from .model import ClassModel

LABELS = {Role.CHOSEN: N_("classifier"), Role.LINEAR: N_("logistic regression"), Role.NAIVE: N_("commonest class")}


@dataclass(frozen=True, eq=False, repr=False)
class Classification(Result):
    """A class for each new row, and the evidence for it. `classify` makes it.

    Attributes
    ----------
    predictions, probabilities, summary : pandas.DataFrame
        For each new row: its likeliest class, the probability of each class, and both beside its inputs.
    metrics, per_class, confusion, backtest, held_back, validation, importance : pandas.DataFrame
        How the model was chosen, and how well it and its baselines did.
    notes : list of str
        The sentences that were printed.
    model : ClassModel
        The fitted model, with `predict`, `probabilities` and `save`.
    """

    model: ClassModel
    class_probabilities: Array

    TITLE = N_("Classification of {targets}")
    METRICS_MEANING = N_(
        "Accuracy is the share of rows that are classified correctly. A class's precision is the share of its "
        "predictions that are right, and its recall is the share of its rows that are found; the first table averages "
        "each over the classes. The other tables are for the held-back rows, by which the model should be judged."
    )
    IMPORTANCE_MEANING = N_("fall in held-back accuracy when shuffled")

    @property
    def probabilities(self) -> pd.DataFrame:
        """A row for each row of `new`, which sums to 1, and a column for each class."""
        return pd.DataFrame(self.class_probabilities, self.new.index.copy(), list(self.model.classes), copy=True)

    @property
    def predictions(self) -> pd.DataFrame:
        """The likeliest class for each row of `new`, in a column that is named as the target is."""
        return self.model.likeliest(self.probabilities)

    @property
    def summary(self) -> pd.DataFrame:
        """The inputs, then the likeliest class and the probability of each class."""
        return pd.concat([self.new, self.predictions, self.probabilities.rename(columns="P({})".format)], axis=1)

    @property
    def confusion(self) -> pd.DataFrame:
        """How many held-back rows of each actual class (a row) were predicted as each class (a column)."""
        sides = (pd.Index(self.model.classes, name=self._word(name)) for name in (N_("actual"), N_("predicted")))
        return pd.DataFrame(self._counts(self.evidence[0].held_back, Role.CHOSEN), *sides)

    @property
    def per_class(self) -> pd.DataFrame:
        """Each class's precision and recall on the held-back rows, and how many of those rows it has."""
        counts = self.confusion.to_numpy()
        columns = {**_precision_and_recall(counts), N_("held-back rows"): counts.sum(axis=1)}
        return pd.DataFrame(columns, pd.Index(self.model.classes, name=self._word(N_("class")))).rename(
            columns=self._word
        )

    @property
    def metrics(self) -> pd.DataFrame:
        """Accuracy, and precision and recall averaged over the classes, by training or held-back rows and by method."""
        found = {}
        for name, rows in self.evidence[0].parts.items():
            for role, label in LABELS.items():
                counts = self._counts(rows, role)
                present = counts.any(axis=1)  # a class that is never predicted has a precision of 0
                means = {
                    key: np.nan_to_num(each[present]).mean() for key, each in _precision_and_recall(counts).items()
                }
                found[self._word(name), self._word(label)] = {N_("accuracy"): np.trace(counts) / counts.sum(), **means}
        return self._by_rows(found, [N_("rows"), N_("method")]).rename(columns=self._word)

    @property
    def backtest(self) -> pd.DataFrame:
        """The accuracy of the classifier and of each baseline on the held-back rows."""
        held = self.evidence[0].held_back
        accuracies = np.array([1 - self._error(held.predicted[role], held.actual) for role in LABELS])
        return self.model.per_target([accuracies], self._methods).rename_axis(
            columns=self._word(N_("backtest accuracy"))
        )

    def plot(self) -> Picture:
        """The held-back accuracy of the classifier and its baselines, beside its confusion matrix."""
        return plots.classes_picture(self.evidence[0], self.confusion)

    def _counts(self, rows: Scored, role: Role) -> Array:
        return evaluation.confusion_counts(rows.actual, rows.predicted[role], len(self.model.classes))

    def _shown(self, values: np.ndarray) -> np.ndarray:
        return pd.Index(self.model.classes)[values].to_numpy()

    def _error(self, predicted: Array, actual: np.ndarray) -> float:
        return float(np.mean(predicted != actual))

    def _pictures(self) -> list[Picture]:
        return []

    def _metric_tables(self) -> list[pd.DataFrame]:
        return [self.metrics, self.per_class, self.confusion]


def _precision_and_recall(counts: Array) -> dict[str, Array]:
    with np.errstate(invalid="ignore"):
        return {
            N_("precision"): np.diag(counts) / counts.sum(axis=0),
            N_("recall"): np.diag(counts) / counts.sum(axis=1),
        }
