"""Training in one call: one run, many starts, or a grid of settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_course.methods.base import Method
from bp_course.methods.momentum import Momentum
from bp_helpers import Array, Network

from .record import Run
from .stopping import DIVERGED
from .trainer import Trainer


def train(net: Network, X: ArrayLike, T: ArrayLike, method: Method, epochs: int = 1000, **options: Any) -> Run:
    """Trains a copy of `net` on inputs X and targets T, one row for each sample.

    Options:
        batch_size: samples in each update. 1 is per sample; None, the default, is all of them.
        goal: stop when E is this low.
        tolerance: stop when every output is this close to its target.
        min_gradient: stop when ‖∂E/∂w‖ is below this. Whole batches only.
        shuffle, seed: take the samples in a new, seeded order each epoch.
        validation, patience: record E on (X, T) that are not trained on. With `patience`, stop after that many
            epochs that are worse than the best, and return the best network.
        allow_unreachable: train even on targets that the output layer cannot give.
        monitor: "last_sample" records and tests the last sample's error alone, as the script of lesson 06 does.
    """
    return train_many([net], X, T, method, epochs, **options)[0]


def train_many(
    nets: Sequence[Network], X: ArrayLike, T: ArrayLike, method: Method, epochs: int = 1000, **options: Any
) -> list[Run]:
    """`train` for each of `nets`, all at once. They see the samples in the same order."""
    return Trainer(nets, X, T, method, **options).advance(epochs, progress=True).runs()


@dataclass(frozen=True, eq=False)
class Grid:
    learning_rates: Array
    momenta: Array
    errors: Array  # the final E, as (rates, momenta); inf where a run diverged


def sweep(
    net: Network,
    X: ArrayLike,
    T: ArrayLike,
    learning_rates: ArrayLike,
    momenta: ArrayLike,
    epochs: int = 1000,
    **options: Any,
) -> Grid:
    """Trains `net` with every pair of a learning rate and a momentum. The options are those of `train`."""
    rates, alphas = np.ravel(learning_rates), np.ravel(momenta)
    if not (rates.size and alphas.size):
        raise ValueError("A sweep needs at least one learning rate and one momentum.")
    method = Momentum(np.repeat(rates, len(alphas))[:, None], np.tile(alphas, len(rates))[:, None])
    trainer = Trainer([net] * (len(rates) * len(alphas)), X, T, method, keep_history=False, **options)
    trainer.advance(epochs, progress=True)
    errors = np.where(trainer.verdicts == DIVERGED, np.inf, trainer.errors)
    return Grid(rates, alphas, errors.reshape(len(rates), -1))
