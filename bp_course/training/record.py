"""What training leaves behind."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bp_helpers import Array, Network

from .stopping import Outcome


@dataclass(frozen=True, eq=False)
class Run:
    network: Network = field(repr=False)
    errors: Array = field(repr=False)  # E after each epoch
    start_error: float = field(repr=False)  # E before the first
    epochs: int
    outcome: Outcome
    stop_reason: str
    validation_errors: Array = field(repr=False)  # like `errors`; empty with no validation data
    trials: int = field(repr=False)  # how often the rule measured E at a trial point


class History:
    """One number for each epoch of each run."""

    def __init__(self, runs: int) -> None:
        self._values = np.empty((0, runs))

    def write(self, epoch: int, runs: Any, values: Array) -> None:
        """`values` has a line for each epoch from `epoch` on, and a column for each of `runs`."""
        end = epoch + len(values)
        if end > len(self._values):
            grown = np.empty((max(end, 2 * len(self._values)), self._values.shape[1]))
            grown[: len(self._values)] = self._values
            self._values = grown
        self._values[epoch:end, runs] = values

    def read(self, run: int, epochs: int) -> Array:
        return self._values[:epochs, run].copy()
