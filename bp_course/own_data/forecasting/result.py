"""What `forecast` returns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bp_course.figures.still import Picture
from bp_course.language import N_, _
from bp_course.own_data import plots
from bp_course.own_data.learning.evidence import Evidence, Outlook, Role, rms
from bp_course.own_data.results.base import Result
from bp_helpers import Array

LABELS = {Role.CHOSEN: N_("forecast"), Role.LINEAR: N_("linear regression"), Role.NAIVE: N_("naive")}


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(Result):
    """Predictions with their band, and the evidence for them. `forecast` makes it.

    Attributes
    ----------
    predictions, low, high, spread : pandas.DataFrame
        A row for each new row or future time, and a column for each target.
    summary : pandas.DataFrame
        The time, the inputs, the predictions and the band in one table.
    metrics, backtest, held_back, validation, importance : pandas.DataFrame
        How the model was chosen, and how well it and its baselines did.
    notes : list of str
        The sentences that were printed.
    model : Model
        The fitted model, with `predict` and `save`.
    """

    outlooks: list[Outlook]
    spreads: list[Array]
    times: pd.Series | None  # of the samples of a series

    TITLE = N_("Forecast of {targets}")
    METRICS_MEANING = N_(
        "RMSE and MAE are in the target's units. MAPE is in per cent, and leaves out rows whose actual value is 0. R² "
        "is 1 for exact predictions, and 0 for the mean of the same rows. Judge the model by the held-back rows."
    )
    IMPORTANCE_MEANING = N_("rise in held-back RMSE when shuffled")

    @property
    def is_series(self) -> bool:
        """Whether later rows were predicted from earlier ones in every test."""
        return self.times is not None

    @property
    def predictions(self) -> pd.DataFrame:
        """A row for each new row or future time, and a column for each target, in the table's units."""
        return self.model.per_target([each.middle for each in self.outlooks], self.new.index)

    @property
    def spread(self) -> pd.DataFrame:
        """The standard deviation between networks from different starts. A plain model has none."""
        return self.model.per_target(self.spreads, self.new.index)

    @property
    def low(self) -> pd.DataFrame:
        """The lower end of a band that should hold nine true values in ten."""
        return self.model.per_target([each.low for each in self.outlooks], self.new.index)

    @property
    def high(self) -> pd.DataFrame:
        """The upper end of that band."""
        return self.model.per_target([each.high for each in self.outlooks], self.new.index)

    @property
    def summary(self) -> pd.DataFrame:
        """The time and the inputs, then each prediction with the ends of its band."""
        low = self.low.rename(columns=lambda name: self._word(N_("{target} low")).format(target=name))
        high = self.high.rename(columns=lambda name: self._word(N_("{target} high")).format(target=name))
        parts = [self.predictions, low, high]
        columns = (part.iloc[:, at] for at in range(len(self.evidence)) for part in parts)
        summary = pd.concat([self.new, *columns], axis=1)
        return summary.reset_index(drop=True) if set(summary.index.names) <= set(summary.columns) else summary

    @property
    def backtest(self) -> pd.DataFrame:
        """The RMSE of the forecast and of each baseline on the held-back rows, in each target's units."""
        errors = [np.array([each.held_back.rmse(role) for role in LABELS]) for each in self.evidence]
        return self.model.per_target(errors, self._methods).rename_axis(columns=self._word(N_("backtest error")))

    @property
    def metrics(self) -> pd.DataFrame:
        """RMSE, MAE, MAPE (in per cent) and R², by target, by training or held-back rows, and by method."""
        found = {
            (each.target, self._word(name), self._word(label)): _measures(rows.predicted[role], rows.actual)
            for each in self.evidence
            for name, rows in each.parts.items()
            for role, label in LABELS.items()
        }
        return self._by_rows(found, [N_("target"), N_("rows"), N_("method")])

    def plot(self) -> Picture:
        """The backtest, beside the known rows and the forecast with its band."""
        return plots.forecast_picture(self.evidence, self.outlooks, self.times)

    def plot_fit(self) -> Picture:
        """Predicted against actual values, for the training rows and the held-back rows."""
        return plots.fit_picture(self.evidence)

    def plot_residuals(self) -> Picture:
        """The residuals against the predicted values, and as a histogram. A held-back row counts as held back only."""
        return plots.residuals_picture(self.evidence)

    def _error(self, predicted: Array, actual: np.ndarray) -> float:
        return rms(predicted - actual)

    def _pictures(self) -> list[Picture]:
        return [self.plot_fit(), self.plot_residuals()]


def plain_model_notes(evidence: Evidence) -> list[str]:
    """Says so if, by this `evidence`, a model with no network did better than the one that was insisted on."""
    held, notes = evidence.held_back, []
    best = min(LABELS, key=held.rmse)
    better, worse = held.rmse(best), held.rmse(Role.CHOSEN)
    if best is Role.NAIVE:
        notes.append(
            _(
                "{target!r}: the naive forecast did better on the held-back rows (RMSE {better:,.5g} against "
                "{worse:,.5g})."
            ).format(target=evidence.target, better=better, worse=worse)
        )
    elif best is Role.LINEAR:
        notes.append(
            _(
                "{target!r}: linear regression did better on the held-back rows (RMSE {better:,.5g} against "
                "{worse:,.5g})."
            ).format(target=evidence.target, better=better, worse=worse)
        )
    return notes + evidence.validation_notes()


def _measures(predicted: Array, actual: Array) -> dict[str, float]:
    residuals, nonzero = actual - predicted, actual != 0
    return {
        "RMSE": rms(residuals),
        "MAE": float(np.abs(residuals).mean()),
        "MAPE": 100 * float(np.abs(residuals[nonzero] / actual[nonzero]).mean()) if nonzero.any() else np.nan,
        "R²": 1 - float(np.mean(residuals**2) / actual.var()) if np.ptp(actual) else np.nan,
    }
