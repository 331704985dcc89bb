"""The training record, `tr`, and its plot."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from bp_helpers import Array

if TYPE_CHECKING:
    from bp_course.figures import Picture


def _nothing() -> Any:
    return field(default_factory=lambda: np.empty(0))


@dataclass(eq=False, repr=False)
class TrainingRecord:
    """Each series has an entry for every epoch, after entry 0 for the start. One that does not apply is empty."""

    trainFcn: str
    performFcn: str
    goal: float
    stop: str
    best_epoch: int  # the epoch of the network that `train` returned
    trainInd: Any
    valInd: Any
    testInd: Any
    notes: list[str]
    perf: Array
    vperf: Array = _nothing()
    tperf: Array = _nothing()
    lr: Array = _nothing()
    mu: Array = _nothing()
    gamk: Array = _nothing()  # trainbr's effective number of parameters

    @property
    def epoch(self) -> Any:
        return np.arange(len(self.perf))

    @property
    def num_epochs(self) -> int:
        return len(self.perf) - 1

    @property
    def best_perf(self) -> float:
        return float(self.perf[self.best_epoch])

    @property
    def best_vperf(self) -> float:
        return float(self.vperf[self.best_epoch]) if len(self.vperf) else np.nan

    @property
    def best_tperf(self) -> float:
        return float(self.tperf[self.best_epoch]) if len(self.tperf) else np.nan

    def __repr__(self) -> str:
        lines = [
            f"{self.trainFcn}, epoch {self.num_epochs}: {self.stop} "
            f"The {self.performFcn} went from {self.perf[0]:.3g} to {self.perf[-1]:.3g}."
        ]
        for purpose, columns in (("validation", self.valInd), ("testing", self.testInd)):
            if len(columns):
                listed = ", ".join(map(str, columns[:10])) + (
                    f", … ({len(columns)} in all)" if len(columns) > 10 else ""
                )
                lines.append(f"Held out for {purpose}: columns {listed}.")
        if self.best_epoch < self.num_epochs:
            lines.append(f"The network is from epoch {self.best_epoch}, the best in validation.")
        return "\n".join(lines + self.notes)


def plotperform(tr: TrainingRecord) -> "Picture":
    """The error against the epoch. As the last line of a cell it shows itself; `.figure.savefig` writes it out."""
    from bp_course.figures.performance import performance

    series = {"training": tr.perf, "validation": tr.vperf, "test": tr.tperf}
    shown = {name: values for name, values in series.items() if len(values)}
    return performance(shown, tr.performFcn, tr.goal, tr.best_epoch, f"{tr.trainFcn}: {tr.stop}")
