"""The training record, `tr`."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np

from bp_course.language import _, written
from bp_helpers import Array

from .fields import refuse_field
from .matrices import first_few


def _nothing() -> Any:
    return field(default_factory=lambda: np.empty(0))


@dataclass(eq=False, repr=False)
class TrainingRecord:
    """What `train` did. Each series has an entry for the start and for every epoch, or is empty if it does not apply.

    Attributes
    ----------
    trainFcn, performFcn, goal
        The network's settings.
    stop : str
        Why training stopped, in MATLAB's words. They are English in every language, so that scripts can compare them.
    best_epoch : int
        The epoch of the network that `train` returned.
    trainInd, valInd, testInd : array of int
        The columns that were used for training, validation and the test, counting from 0.
    notes : list of str
        The remarks in the summary.
    targets_shape : tuple
        The shape of T, and so of the masks.
    perf, vperf, tperf : array
        The performance on those three sets, in the targets' own units.
    lr, mu, gamk : array
        The learning rate, the damping and trainbr's effective number of parameters.
    """

    trainFcn: str
    performFcn: str
    goal: float
    stop: str
    best_epoch: int
    trainInd: Any
    valInd: Any
    testInd: Any
    notes: list[str]
    targets_shape: tuple[int, ...]
    perf: Array
    vperf: Array = _nothing()
    tperf: Array = _nothing()
    lr: Array = _nothing()
    mu: Array = _nothing()
    gamk: Array = _nothing()

    @property
    def epoch(self) -> Any:
        """0, 1, 2, … for each entry of `perf`."""
        return np.arange(len(self.perf))

    @property
    def num_epochs(self) -> int:
        """How many epochs were run."""
        return len(self.perf) - 1

    @property
    def best_perf(self) -> float:
        """The returned network's performance in training."""
        return self._at_best(self.perf)

    @property
    def best_vperf(self) -> float:
        """The returned network's performance in validation, or NaN."""
        return self._at_best(self.vperf)

    @property
    def best_tperf(self) -> float:
        """The returned network's performance in the test, or NaN."""
        return self._at_best(self.tperf)

    @property
    def trainMask(self) -> list[Array]:
        """`trainMask[0]` is shaped like T, with 1 in the training columns and NaN in the others."""
        return self._mask(self.trainInd)

    @property
    def valMask(self) -> list[Array]:
        """Like `trainMask`, for the validation columns."""
        return self._mask(self.valInd)

    @property
    def testMask(self) -> list[Array]:
        """Like `trainMask`, for the test columns."""
        return self._mask(self.testInd)

    def _at_best(self, series: Array) -> float:
        return float(series[self.best_epoch]) if len(series) else np.nan

    def _mask(self, columns: Any) -> list[Array]:
        mask = np.full(self.targets_shape, np.nan)
        mask[:, columns] = 1
        return [mask]

    def __getattr__(self, name: str) -> NoReturn:
        refuse_field("tr", name, [known for known in dir(self) if not known.startswith("_")])

    def __repr__(self) -> str:
        heading = _("{trainer}, epoch {epoch}: {stop}")
        lines = [heading.format(trainer=self.trainFcn, epoch=self.num_epochs, stop=_(self.stop))]
        if self.best_epoch < self.num_epochs:
            lines.append(_("The network is from epoch {epoch}, the best in validation.").format(epoch=self.best_epoch))
        for series, line in [
            (self.perf, _("Its {measure} in training is {value}.")),
            (self.vperf, _("Its {measure} in validation is {value}.")),
            (self.tperf, _("Its {measure} in the test is {value}.")),
        ]:
            if len(series):
                lines.append(line.format(measure=self.performFcn, value=written(self._at_best(series), 3)))
        if len(self.valInd):
            lines.append(_("Held out for validation: columns {columns}.").format(columns=first_few(self.valInd)))
        if len(self.testInd):
            lines.append(_("Held out for testing: columns {columns}.").format(columns=first_few(self.testInd)))
        return "\n".join(lines + self.notes)
