"""What `forecast` and `classify` return: the predictions, and the evidence for them as tables and pictures."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from bp_course.figures.evaluation import confusion_counts
from bp_course.figures.still import Picture
from bp_course.files import FilePath, write_whole
from bp_course.language import N_, _
from bp_course.own_data.cleaning.table import Table
from bp_course.own_data.engine import explanation
from bp_course.own_data.engine.evaluation import Evidence, error
from bp_course.own_data.models.fitted import floored
from bp_course.own_data.wording import SHOWN, Question, decimals_for, quoted
from bp_helpers import Array

from . import plots, report

OUR_NAMES = (N_("year"), N_("date"), N_("step"))  # given to columns of time that have none


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A fitted `model`, the rows `new` that it was asked about, and the `evidence` for each target.

    It learnt from `table`, as the sentences in `method` say. The first of those describes the test.
    """

    model: Any
    new: pd.DataFrame
    evidence: list[Evidence]
    table: Table
    method: list[str]
    data_notes: list[str]
    _is_translated: bool = field(default=False, kw_only=True)

    @property
    def summary(self) -> pd.DataFrame:
        """The name, the time and the inputs of each new row, and then what is predicted for it."""
        summary = pd.concat([self.with_our_names(self.new), *self._answers()], axis=1)
        return summary.reset_index(drop=True) if set(summary.index.names) <= set(summary.columns) else summary

    @property
    def findings(self) -> list[str]:
        """How the model was tested, and for the first few targets, what it is and how well it did."""
        learnt = _("Learnt from {count:,} rows.").format(count=max(len(each.task.t) for each in self.evidence))
        return [learnt, self.method[0], *map(explanation.finding, self.evidence[:SHOWN])]

    @property
    def cautions(self) -> list[str]:
        """What to beware of, in the table and in the new rows."""
        return self.data_notes + self.model.cautions(self.new)

    @property
    def offers(self) -> list[Question]:
        """What could be done otherwise."""
        return explanation.offer_of_a_network(self.evidence)

    @property
    def notes(self) -> list[str]:
        """The sentences that were printed."""
        return [*self.findings, *self.cautions, *map(str, self.offers)]

    @property
    def architecture(self) -> str:
        """The model in words, with a line for each target."""
        return "\n".join(map(explanation.architecture, self.evidence))

    @property
    def is_series(self) -> bool:
        """Whether the test kept to the order of time."""
        return len(self.evidence[0].held_back.steps) > 0

    @property
    def translated(self) -> Self:
        """The same result, whose tables have their headings in the language in use. For reading, not for programs."""
        return replace(self, _is_translated=True)

    @property
    def outside(self) -> pd.DataFrame:
        """How far each input of `new` lies outside its training range, in widths of that range."""
        return self.with_our_names(self.model.outside(self.new))

    @property
    def metrics(self) -> pd.DataFrame:
        """How well the model and the other methods predict the training rows and the held-back rows."""
        found = {
            (each.task.target, self.word(name), self.word(method)): _measures(predicted, part.actual)
            for each in self.evidence
            for name, part in ((N_("training"), each.training), (N_("held back"), each.held_back))
            for method, predicted in part.by_method.items()
        }
        # Levels in the order of first use, so that pandas takes the rows for sorted and `loc` does not warn.
        codes, levels = zip(*(pd.factorize(pd.Series(level)) for level in zip(*found, strict=True)), strict=True)
        index = pd.MultiIndex(levels, codes, names=list(map(self.word, (N_("target"), N_("rows"), N_("method")))))
        return pd.DataFrame(list(found.values()), index).rename(columns=self.word)

    @property
    def backtest(self) -> pd.DataFrame:
        """The held-back RMSE of the model and of the other methods, with a column for each target."""
        errors = self._by_target([pd.Series(each.held_back.errors) for each in self.evidence])
        return errors.rename(index=self.word).rename_axis(columns=self.word(N_("backtest error")))

    @property
    def held_back(self) -> pd.DataFrame:
        """Each held-back prediction beside the actual value and the baselines', under its row's label in the table."""
        tables, timeline = [], self.table.timeline
        for each in self.evidence:
            held = each.held_back
            columns: dict[str, Any] = (
                {N_("target"): [each.task.target] * len(held.rows)} if len(self.evidence) > 1 else {}
            )
            columns |= {N_("steps ahead"): pd.to_numeric(held.steps, downcast="integer")} if self.is_series else {}
            columns |= {name: self._shown(y) for name, y in {N_("actual"): held.actual, **held.by_method}.items()}
            times = (
                [self.with_our_names(timeline.write(self.table.times[held.rows]))]
                if timeline and self.is_series
                else []
            )
            table = pd.concat([*times, pd.DataFrame(columns, copy=True).rename(columns=self.word)], axis=1)
            tables.append(table.set_axis(self.table.frame.index[held.rows]))
        return pd.concat(tables)

    @property
    def importance(self) -> pd.DataFrame:
        """Each input's permutation importance: how much the held-back error rises when it alone is shuffled."""
        own_past = N_("(its own past)")
        return self._by_target([each.importance() for each in self.evidence]).rename({own_past: self.word(own_past)})

    @property
    def validation(self) -> pd.DataFrame:
        """The error of each candidate in validation. No hidden units means the plain model alone."""
        variant = max(candidate.variant for candidate in self.evidence[0].validation)
        errors = [
            {(*one[:2], bool(one.variant)): rmse for one, rmse in each.validation.items() if not one.baseline}
            for each in self.evidence
        ]
        table = self._by_target(list(map(pd.Series, errors))).sort_index()
        table = table.rename_axis([self.word(name) for name in (N_("hidden"), N_("decay"), variant)])
        return table if variant else table.droplevel(-1)

    def plot_training(self) -> Picture:
        """The training curve: the loss after each epoch, for each start."""
        return plots.training_picture(self.evidence)

    def plot_importance(self) -> Picture:
        """`importance` as bars, the most important input first."""
        shown = replace(self.translated, evidence=self.evidence[: plots.MOST_TARGETS])
        return plots.importance_picture(shown.importance, isinstance(self, Classification))

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write the model to `path` as JSON, for `load_model`. Only `overwrite` replaces a file with other content."""
        self.model.save(path, overwrite=overwrite)

    def export(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write `summary` to `path` as CSV that Excel opens. Only `overwrite` replaces a file with other content."""
        write_whole(path, report.spreadsheet_csv(self.translated, path), overwrite)

    def report(self, path: FilePath, *, title: str | None = None, overwrite: bool = False) -> None:
        """Write the result, the data, the method and the test to `path`, as one web page with this `title`.

        Only `overwrite` replaces a file with other content.
        """
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(_("A report is a web page, so its name must end in .html. A browser can print it as PDF."))
        write_whole(path, self.report_html(title).encode(), overwrite)

    def report_html(self, title: str | None = None) -> str:
        """The page that `report` writes, with this `title`."""
        return report.page(self.translated, title)

    def word(self, heading: str) -> str:
        """One of the course's own headings, translated if this is the `translated` result."""
        return _(heading) if self._is_translated else heading

    def with_our_names(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`rows`, with `word` applied to the names that the course gives to columns of time."""
        names: dict[Any, str] = {name: self.word(name) for name in OUR_NAMES if name in self.table.time_columns}
        return rows.rename(columns=names).rename_axis(index=names)

    def __repr__(self) -> str:
        with pd.option_context("display.unicode.east_asian_width", True):
            tables = [self.translated.summary, self.translated.backtest][not len(self.new) :]
            return "\n\n".join(["\n".join(self.notes), *map(repr, tables)])

    def _repr_html_(self) -> str:
        return report.in_a_cell(self.translated, self.notes)

    def _answers(self) -> list[pd.Series]:
        raise NotImplementedError

    def _shown(self, values: np.ndarray) -> np.ndarray:
        return values

    def _by_target(self, columns: list[pd.Series]) -> pd.DataFrame:
        names = pd.Index([each.task.target for each in self.evidence], tupleize_cols=False)
        return pd.concat(columns, axis=1).set_axis(names, axis=1)


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(Result):
    """What `forecast` returns: `predictions` with a band from `low` to `high`, and the evidence for them."""

    means: Array  # by target and by row, as are the next two
    margins: Array
    spreads: Array

    @property
    def predictions(self) -> pd.DataFrame:
        """A row for each new row or future time, and a column for each target, in the table's units."""
        return self.model.per_target(floored(self.means, self.model.floors), self.with_our_names(self.new).index)

    @property
    def low(self) -> pd.DataFrame:
        """The lower end of a band that should hold nine true values in ten."""
        return self.model.per_target(
            floored(self.means - self.margins, self.model.floors), self.with_our_names(self.new).index
        )

    @property
    def high(self) -> pd.DataFrame:
        """The upper end of that band."""
        return self.predictions + self.margins.T

    @property
    def spread(self) -> pd.DataFrame:
        """The standard deviation between networks from different starts. A plain model has none."""
        return self.model.per_target(self.spreads, self.with_our_names(self.new).index)

    @property
    def offers(self) -> list[Question]:
        held = self.predictions.columns[(self.predictions != self.means.T).any()]
        reason = _("The forecast of {targets} would be negative. It was held at zero, as no known value is negative.")
        floor = Question(reason.format(targets=quoted(*held)), {_("Allow negative values"): {"allow_negative": True}})
        return [floor] * bool(len(held)) + super().offers

    def decimals(self) -> dict[Any, int]:
        """For the columns of `summary`: enough to show the model's error to three digits, and no more."""
        sizes = [
            max(error(each.held_back.chosen, each.held_back.actual), 1e-5 * abs(each.task.t).max())
            for each in self.evidence
        ]
        return {column.name: decimals_for(sizes[at // 3], 3) for at, column in enumerate(self._answers())}

    def plot(self) -> Picture:
        """The test on held-back rows, beside the known rows and the forecast with its band."""
        return plots.forecast_picture(self.translated)

    def plot_fit(self) -> Picture:
        """Predicted against actual values, for the training rows and the held-back rows."""
        return plots.fit_picture(self.evidence)

    def plot_residuals(self) -> Picture:
        """The held-back residuals against the predicted values, and as a histogram, with each row once."""
        return plots.residuals_picture(self.evidence)

    def _answers(self) -> list[pd.Series]:
        low = self.low.rename(columns=lambda name: self.word(N_("{target} low")).format(target=name))
        high = self.high.rename(columns=lambda name: self.word(N_("{target} high")).format(target=name))
        parts = [self.predictions, low, high]
        return [part.iloc[:, at] for at in range(len(self.evidence)) for part in parts]


@dataclass(frozen=True, eq=False, repr=False)
class Classification(Result):
    """What `classify` returns: `predictions` with their `probabilities`, and the evidence for them."""

    @property
    def probabilities(self) -> pd.DataFrame:
        """A row for each row of `new`, which sums to 1, and a column for each class."""
        return self.model.probabilities(self.new)

    @property
    def predictions(self) -> pd.DataFrame:
        """The likeliest class for each row of `new`, in a column that is named as the target is."""
        return self.model.predict_rows(self.new)

    @property
    def metrics(self) -> pd.DataFrame:
        return super().metrics.droplevel(0)

    @property
    def backtest(self) -> pd.DataFrame:
        """The held-back accuracy of the classifier and of the other methods."""
        return (1 - super().backtest).rename_axis(columns=self.word(N_("backtest accuracy")))

    @property
    def confusion(self) -> pd.DataFrame:
        """How many held-back rows of each actual class (a row) were predicted as each class (a column)."""
        held = self.evidence[0].held_back
        sides = (pd.Index(self.model.classes, name=self.word(name)) for name in (N_("actual"), N_("predicted")))
        return pd.DataFrame(confusion_counts(held.actual, held.chosen.argmax(axis=1), len(self.model.classes)), *sides)

    @property
    def per_class(self) -> pd.DataFrame:
        """Each class's precision and recall on the held-back rows, and how many of those rows it has."""
        counts, classes = self.confusion.to_numpy(), pd.Index(self.model.classes, name=self.word(N_("class")))
        columns = {**_precision_and_recall(counts), N_("held-back rows"): counts.sum(axis=1)}
        return pd.DataFrame(columns, classes).rename(columns=self.word)

    def decimals(self) -> dict[Any, int]:
        """For the columns of `summary` that hold probabilities."""
        return {column.name: 3 for column in self._answers()[1:]}

    def plot(self) -> Picture:
        """The held-back accuracy of the classifier and the other methods, beside its confusion matrix."""
        return plots.classes_picture(self.evidence[0], self.confusion)

    def _answers(self) -> list[pd.Series]:
        return [self.predictions.iloc[:, 0], *(each.rename(f"P({name})") for name, each in self.probabilities.items())]

    def _shown(self, values: np.ndarray) -> np.ndarray:
        return pd.Index(self.model.classes)[values.argmax(axis=1) if values.ndim > 1 else values].to_numpy()


def _measures(predicted: Array, actual: np.ndarray) -> dict[str, float]:
    if predicted.ndim > 1:
        counts = confusion_counts(actual, predicted.argmax(axis=1), predicted.shape[1])
        present = counts.any(axis=1)  # a class that is never predicted has a precision of 0
        means = {name: np.nan_to_num(each[present]).mean() for name, each in _precision_and_recall(counts).items()}
        return {N_("accuracy"): 1 - error(predicted, actual), **means}
    residuals, nonzero = actual - predicted, actual != 0
    return {
        "RMSE": error(predicted, actual),
        "MAE": float(np.abs(residuals).mean()),
        "MAPE": 100 * float(np.abs(residuals[nonzero] / actual[nonzero]).mean()) if nonzero.any() else np.nan,
        "R²": 1 - float(np.mean(residuals**2) / actual.var()) if np.ptp(actual) else np.nan,
    }


def _precision_and_recall(counts: Array) -> dict[str, Array]:
    with np.errstate(invalid="ignore"):
        return {N_("precision"): np.diag(counts) / counts.sum(0), N_("recall"): np.diag(counts) / counts.sum(1)}
