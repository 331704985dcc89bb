"""Rules that set the learning rate by a recipe: from the data, from the clock, or from the sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bp_course.checks import require_between
from bp_course.language import _
from bp_helpers import Array, momentum_step

from .base import BuiltIn, State


@dataclass
class EatonOlivier(BuiltIn):
    """Momentum, with η = 1.5 / √(N₁² + … + Nₘ²), where Nᵢ counts the samples of class i. It refuses regression.

    Parameters
    ----------
    momentum : float
        α, from 0 to 1.
    """

    momentum: Any = 0.9

    needs_whole_batch = vectorised = True
    learning_rate = np.nan

    def __post_init__(self) -> None:
        require_between("momentum", self.momentum, 0, 1)

    def step(self, now: State) -> Array:
        if now.update == 0:
            self.learning_rate = self.rate_for(now.objective.T)
        return momentum_step(now.gradient, now.last_step, self.learning_rate, self.momentum)

    @staticmethod
    def suits(T: Array) -> bool:
        """Whether the targets `T` are classes: they have two values in all, or else their rows mostly repeat."""
        return len(np.unique(T)) <= 2 or len(np.unique(T, axis=0)) <= len(T) / 2

    @classmethod
    def rate_for(cls, T: Array) -> float:
        """η for the targets `T`. Samples with the same targets are one class."""
        if not cls.suits(T):
            raise ValueError(
                _(
                    "EatonOlivier needs classes, but most of these samples have a target of their own. "
                    "For regression, choose another rule, such as Rprop."
                )
            )
        return float(1.5 / np.linalg.norm(np.unique(T, axis=0, return_counts=True)[1]))


@dataclass
class DarkenMoody(BuiltIn):
    """A learning rate that falls: η = η₀ / (1 + n/r), where n counts the updates.

    Parameters
    ----------
    learning_rate : float
        η₀.
    halved_after : float
        r, the number of updates after which η is half of η₀.
    momentum : float
        α, from 0 to 1.
    """

    learning_rate: Any = 2.0
    halved_after: Any = 1000
    momentum: Any = 0.0

    vectorised = True

    def __post_init__(self) -> None:
        require_between("learning_rate", self.learning_rate, 0)
        require_between("halved_after", self.halved_after, 1)
        require_between("momentum", self.momentum, 0, 1)

    def step(self, now: State) -> Array:
        rate = self.learning_rate / (1 + now.update / self.halved_after)
        return momentum_step(now.gradient, now.last_step, rate, self.momentum)


@dataclass
class PerPatternRate(BuiltIn):
    """For one epoch, raises the rate of the sample that had the largest error in the epoch before.

    The idea of a rate for each pattern is Cater's. This formula is the course's own. It needs batch_size=1.

    Parameters
    ----------
    learning_rate : float
        η of every other sample.
    boost : float
        What η is multiplied by for that sample.
    """

    learning_rate: Any = 1.7
    boost: Any = 2.0

    vectorised = True
    errors = worst = np.array(-1)

    def __post_init__(self) -> None:
        require_between("learning_rate", self.learning_rate, 0)
        require_between("boost", self.boost, 1)

    def step(self, now: State) -> Array:
        if len(now.samples) > 1:
            raise ValueError(_("PerPatternRate gives each sample an update of its own: use batch_size=1."))
        patterns = len(now.objective.X)
        if now.update % patterns == 0:
            if now.update:
                self.worst = self.errors.argmax(axis=-1, keepdims=True)
            self.errors = np.zeros((*now.weights.shape[:-1], patterns))
        self.errors[..., now.samples] = now.error
        return -self.learning_rate * np.where(self.worst == now.samples, self.boost, 1) * now.gradient
