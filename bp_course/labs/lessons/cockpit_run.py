"""The cockpit's training run, which goes on through changes to its rate, its batches and its samples."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

import bp_helpers as bp
from bp_course.language import _, listed
from bp_course.methods.base import State
from bp_course.methods.momentum import Momentum
from bp_course.training import Trainer, flatten
from bp_helpers import Array

from .cockpit_samples import SampleSet

GradientFunction = Callable[..., Any]

# Limits on one frame's work, which keep Play live with small batches or many samples.
MOST_UPDATES, MOST_PRODUCTS = 400, 10_000_000


class Change(NamedTuple):
    """The learning rate and momentum that were chosen at this epoch."""

    epoch: int
    learning_rate: float
    momentum: float

    def __str__(self) -> str:
        return f"η = {self.learning_rate:.3g}, α = {self.momentum:.2g}"


class SteeredRun:
    """Trains a copy of `start` on `samples` by `loss`, in batches of `batch_size`, with a learner's `gradients` if any.

    `errors` and `held_out_errors` hold E at the start and after each epoch. The second is scaled to the number of
    training samples, so that the two can be compared, and is NaN where nothing was held out.
    """

    def __init__(
        self,
        start: bp.Network,
        samples: SampleSet,
        loss: str,
        batch_size: int | str,
        gradients: GradientFunction | None,
    ) -> None:
        self.network, self.loss, self._gradients = start.copy(), loss, gradients
        self.errors = self.held_out_errors = np.empty(1)
        self.changes: list[Change] = []
        self.resumed_at: list[int] = []
        self._begin(samples, batch_size)

    @property
    def epoch(self) -> int:
        """How many epochs are done."""
        return len(self.errors) - 1

    @property
    def has_diverged(self) -> bool:
        """Whether the error has blown up, so that training cannot go on."""
        return self._trainer.finished

    @property
    def has_own_gradients(self) -> bool:
        """Whether it trains with a learner's function."""
        return self._gradients is not None

    @property
    def gradients_differ(self) -> bool:
        """Whether the learner's function has given a gradient that backpropagation does not."""
        return isinstance(self._trainer.method, _OwnGradients) and self._trainer.method.has_differed

    @property
    def most_epochs_in_a_frame(self) -> int:
        """How many epochs can be trained without holding up the picture."""
        products = len(self.X) * self._trainer.weights.size
        return max(1, min(MOST_UPDATES * self._batch_size // len(self.X), MOST_PRODUCTS // products))

    def train(self, epochs: int) -> None:
        """Trains for this many more `epochs`."""
        (run,) = self._trainer.advance(epochs).runs()
        self.network, done = run.network, self._first_epoch + 1
        held_out = run.validation_errors * self._held_out_scale if self._held_out_scale else run.errors * np.nan
        self.errors = np.append(self.errors[:done], run.errors)
        self.held_out_errors = np.append(self.held_out_errors[:done], held_out)

    def steer(self, learning_rate: float, momentum: float, same_move: bool = False) -> None:
        """Sets `learning_rate` and `momentum`. If it is the `same_move` as the last, they share that one's mark."""
        self._trainer.method.learning_rate, self._trainer.method.momentum = learning_rate, momentum
        epoch = self.changes[-1].epoch if same_move else self.epoch
        earlier = [change for change in self.changes if change.epoch < epoch]
        self.changes = [*earlier, Change(epoch, learning_rate, momentum)]

    def resume(self, samples: SampleSet, batch_size: int | str) -> None:
        """Goes on from the same weights and last step, with other `samples` or another `batch_size`."""
        before = self._trainer
        self._begin(samples, batch_size)
        if not before.finished:
            self._trainer.last_step[:] = before.last_step
        self._trainer.method.learning_rate, self._trainer.method.momentum = self.changes[-1][1:]
        if self.epoch:
            self.resumed_at.append(self.epoch)

    def gradients(self) -> tuple[list[Array], list[Array]]:
        """∂E/∂W and ∂E/∂b over all the training samples, from the function that the run trains with."""
        if self._gradients is None:
            return bp.gradients(self.network, self.X, self.T, loss=self.loss)
        return _call(self._gradients, self.network, self.X, self.T)

    def _begin(self, samples: SampleSet, batch_size: int | str) -> None:
        X, T, held = samples.scaled(samples.X), samples.T, samples.held
        self.X, self.T, self._first_epoch = X[~held], T[~held], self.epoch
        self._batch_size = len(self.X) if batch_size == "all" else min(int(batch_size), len(self.X))
        self._held_out_scale = len(self.X) / held.sum() if held.any() else 0.0
        self._trainer = Trainer(
            [self.network],
            self.X,
            self.T,
            Momentum(0.0) if self._gradients is None else _OwnGradients(0.0, gradients=self._gradients),
            loss=self.loss,
            batch_size=self._batch_size,
            shuffle=True,
            validation=(X[held], T[held]) if held.any() else None,
        )
        held_out = bp.error(self.network, X[held], T[held], loss=self.loss) if held.any() else np.nan
        self.errors = np.append(self.errors[:-1], self._trainer.errors)
        self.held_out_errors = np.append(self.held_out_errors[:-1], held_out * self._held_out_scale)


@dataclass
class _OwnGradients(Momentum):
    """The momentum step, on gradients from a learner's function."""

    gradients: Any = field(kw_only=True)
    has_differed: bool = field(default=False, init=False)

    def step(self, now: State) -> Array:
        X, T = now.objective.X[now.samples], now.objective.T[now.samples]
        gradient = flatten(*_call(self.gradients, now.objective.network(now.weights), X, T))
        self.has_differed |= not np.allclose(gradient, now.gradient, rtol=1e-3, atol=1e-6)
        return bp.momentum_step(gradient, now.last_step, self.learning_rate, self.momentum)


def _call(function: GradientFunction, net: bp.Network, X: Array, T: Array) -> tuple[list[Array], list[Array]]:
    """Calls a learner's function on copies, and checks what it returns."""
    given = [part.copy() for layer in zip(net.weights, net.biases, strict=True) for part in layer]
    names = [f"d{letter}{layer + 1}" for layer in range(len(net.weights)) for letter in "Wb"]
    found = function(*given, X.copy(), T.copy())
    parts = [np.asarray(part) for part in found] if isinstance(found, tuple | list) else []
    if len(parts) != len(names) or any(part.dtype.kind not in "biuf" for part in parts):
        text = _("Your function must return these arrays of numbers: {names}. Is it finished?")
        raise ValueError(text.format(names=listed(names)))
    for name, part, like in zip(names, parts, given, strict=True):
        if part.squeeze().shape != like.squeeze().shape:
            text = _("Your function's {name} has shape {shape}, but {needed} is needed.")
            raise ValueError(text.format(name=name, shape=part.shape, needed=like.shape))
        if not np.isfinite(part).all():
            raise ValueError(_("Your function returned a gradient that is NaN or infinite."))
    shaped = [part.reshape(like.shape) for part, like in zip(parts, given, strict=True)]
    return shaped[::2], shaped[1::2]
