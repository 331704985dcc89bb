"""What is known of how good a model is: its predictions for rows with known answers, beside its baselines'."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bp_course.language import N_, _
from bp_helpers import Array

from .validation import Candidate

SHUFFLES = 5
MOST_SHUFFLED_ROWS = 2000


class Role(Enum):
    """Who made a prediction."""

    CHOSEN = auto()
    LINEAR = auto()
    NAIVE = auto()


class Scored(NamedTuple):
    """Predictions for the samples at the positions `rows`. In a backtest over origins, each is some `steps` ahead."""

    rows: np.ndarray
    actual: np.ndarray
    predicted: dict[Role, Array]
    steps: np.ndarray | None = None

    def rmse(self, role: Role) -> float:
        """The root mean square error of the predictions in this `role`."""
        return rms(self.predicted[role] - self.actual)

    def at(self, places: np.ndarray) -> "Scored":
        """The predictions at these `places` alone."""
        return Scored(self.rows[places], self.actual[places], {role: y[places] for role, y in self.predicted.items()})


class Probe(NamedTuple):
    """A model that can `predict` held-back rows again from other inputs than their true `X`."""

    predict: Callable[[Array], Array]
    X: Array
    actual: np.ndarray


@dataclass(frozen=True, eq=False)
class Evidence:
    """Everything that the metrics, the pictures and the report say about the model of one `target`."""

    target: Any
    labels: Mapping[Role, str]  # what each role is called, in English
    training: Scored
    held_back: Scored
    validation: dict[Candidate, float]
    chosen: Candidate
    architecture: str
    curves: list[Array] = field(default_factory=list)  # the training loss by epoch, of the chosen or the best network
    probes: list[Probe] = field(default_factory=list)
    places: dict[Any, slice] = field(default_factory=dict)  # the columns of a probe's X that belong to each input

    @property
    def parts(self) -> dict[str, Scored]:
        """The training and the held-back predictions, under their English names in a table of metrics."""
        return {N_("training"): self.training, N_("held back"): self.held_back}

    @property
    def separate_parts(self) -> dict[str, Scored]:
        """`parts` with each row once: as held back if it ever was, and then as forecast from the nearest origin."""
        held = self.held_back
        if held.steps is not None:
            held = held.at(np.argsort(held.steps, kind="stable"))
        rest = self.training.at(~np.isin(self.training.rows, held.rows))
        parts = zip(self.parts, (rest, held.at(np.unique(held.rows, return_index=True)[1])), strict=True)
        return {name: part for name, part in parts if len(part.rows)}

    def validation_notes(self) -> list[str]:
        """A note if a candidate with no network beat the chosen one in validation."""
        plain = min((error for candidate, error in self.validation.items() if not candidate.hidden), default=np.inf)
        if plain >= self.validation.get(self.chosen, 0):
            return []
        return [
            _(
                "{target!r}: a plain model with no network did better in validation (error {plain:,.5g} against "
                "{chosen:,.5g})."
            ).format(target=self.target, plain=plain, chosen=self.validation[self.chosen])
        ]

    def importance(self, error: Callable[[Array, np.ndarray], float]) -> pd.Series:
        """How much the held-back `error` rises when each input alone is shuffled between the rows."""
        rng = np.random.default_rng(0)
        probes = [Probe(predict, X[:MOST_SHUFFLED_ROWS], t[:MOST_SHUFFLED_ROWS]) for predict, X, t in self.probes]
        actual = np.concatenate([probe.actual for probe in probes])

        def error_with(place: slice) -> float:
            predicted = []
            for predict, X, _actual in probes:
                shuffled = X.copy()
                shuffled[:, place] = X[rng.permutation(len(X)), place]
                predicted.append(predict(shuffled))
            return error(np.concatenate(predicted), actual)

        usual = error_with(slice(0))
        rises = [np.mean([error_with(place) - usual for _ in range(SHUFFLES)]) for place in self.places.values()]
        return pd.Series(rises, pd.Index(list(self.places), tupleize_cols=False), float, self.target)


class Outlook(NamedTuple):
    """The known values of a target and its forecasts, along the column that shows them best."""

    known_x: pd.Series
    known: Array
    new_x: pd.Series
    middle: Array
    low: Array
    high: Array
    is_time: bool


def rms(residuals: Array) -> float:
    """The root mean square of `residuals`."""
    return float(np.sqrt(np.mean(residuals**2)))


def joined(parts: Sequence[Scored]) -> Scored:
    """Several `parts` of a backtest as one, in the order of their rows."""
    order = np.argsort(np.concatenate([part.rows for part in parts]))
    rows, actual = (np.concatenate([part[at] for part in parts])[order] for at in (0, 1))
    predicted = {role: np.concatenate([part.predicted[role] for part in parts])[order] for role in parts[0].predicted}
    return Scored(rows, actual, predicted)
