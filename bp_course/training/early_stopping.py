"""Watches the error on samples that are not trained on."""

from typing import Any

import numpy as np

from bp_helpers import Array

from .objective import Objective
from .record import History


class Validation:
    def __init__(self, objective: Objective, weights: Array, patience: int | None) -> None:
        self.objective, self.patience = objective, patience
        self.history = History(len(weights))
        self.best_weights = weights.copy()
        self.best_errors = objective.errors(weights)[:, 0]
        self.best_epochs = np.zeros(len(weights), dtype=int)
        self.failures = np.zeros(len(weights), dtype=int)

    def record(self, epochs_done: int, runs: Any, weights: Array) -> Any:
        """Measures these runs after an epoch, and says which have done worse than their best `patience` times."""
        errors = self.objective.errors(weights)[:, 0]
        self.history.write(epochs_done - 1, runs, errors[None])
        better = errors < self.best_errors[runs]
        improved = runs[better]
        self.best_weights[improved], self.best_errors[improved] = weights[better], errors[better]
        self.best_epochs[improved] = epochs_done
        # A tie is no failure: a rule that refuses its step stays where it was.
        self.failures[runs] = np.where(better, 0, self.failures[runs] + (errors > self.best_errors[runs]))
        return self.failures[runs] >= (self.patience or np.inf)
