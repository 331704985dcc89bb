"""Training in one call: one run, many starts, or a grid of settings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import _
from bp_course.methods.base import Method
from bp_course.methods.momentum import Momentum
from bp_helpers import Array, Network

from .options import documented
from .plan import Monitor
from .record import Run
from .stopping import DIVERGED
from .trainer import Trainer


@documented
def train(
    net: Network,
    X: ArrayLike,
    T: ArrayLike,
    method: Method | None = None,
    epochs: int | None = None,
    *,
    loss: str | None = None,
    batch_size: int | Literal["auto"] | None = "auto",
    shuffle: bool | None = None,
    seed: int | None = 0,
    goal: float | None = None,
    tolerance: float | None = None,
    min_gradient: float | None = None,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = None,
    monitor: Monitor = "all",
    allow_unreachable: bool = False,
) -> Run:
    """Trains a copy of a network, and says why it stopped.

    Parameters
    ----------
    net : bp.Network
        The start. It is left unchanged.
    {data}
    {method}
    {epochs}
    {options}

    Returns
    -------
    Run
        With the trained `network`, its `errors` and the `stop_reason`.

    Examples
    --------
    >>> from bp_course import datasets
    >>> X, labels = datasets.digits()
    >>> run = train(Network.random([64, 32, 10], ["relu", "softmax"]), X, labels, epochs=20)
    >>> bool(np.mean(run.network.predict(X).argmax(axis=1) == labels) > 0.97)
    True
    """
    options = _options(locals())
    return train_many([net], X, T, method, epochs, **options)[0]


@documented
def train_many(
    nets: Sequence[Network],
    X: ArrayLike,
    T: ArrayLike,
    method: Method | None = None,
    epochs: int | None = None,
    *,
    loss: str | None = None,
    batch_size: int | Literal["auto"] | None = "auto",
    shuffle: bool | None = None,
    seed: int | None = 0,
    goal: float | None = None,
    tolerance: float | None = None,
    min_gradient: float | None = None,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = None,
    monitor: Monitor = "all",
    allow_unreachable: bool = False,
) -> list[Run]:
    """Trains copies of many networks at once. They see the samples in the same order, and each stops by itself.

    Parameters
    ----------
    nets : list of bp.Network
        The starts, all with the same layers. They are left unchanged.
    {data}
    {method}
    {epochs}
    {options}

    Returns
    -------
    list of Run
    """
    trainer = Trainer(nets, X, T, method, **_options(locals()))
    return trainer.advance(trainer.plan.default_epochs if epochs is None else epochs, progress=True).runs()


@dataclass(frozen=True, eq=False)
class Grid:
    """What `sweep` found.

    Attributes
    ----------
    learning_rates, momenta : array
        The settings that were tried.
    errors : array of shape (rates, momenta)
        The final E, or infinity where a run diverged.
    """

    learning_rates: Array
    momenta: Array
    errors: Array


@documented
def sweep(
    net: Network,
    X: ArrayLike,
    T: ArrayLike,
    learning_rates: ArrayLike,
    momenta: ArrayLike,
    epochs: int = 1000,
    *,
    loss: str | None = None,
    batch_size: int | Literal["auto"] | None = "auto",
    shuffle: bool | None = None,
    seed: int | None = 0,
    goal: float | None = None,
    tolerance: float | None = None,
    min_gradient: float | None = None,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = None,
    monitor: Monitor = "all",
    allow_unreachable: bool = False,
) -> Grid:
    """Trains one start by `methods.Momentum`, with every pair of a learning rate and a momentum.

    Parameters
    ----------
    net : bp.Network
        The start of every run.
    {data}
    learning_rates, momenta : list of float
        The values of η and of α to try.
    epochs : int
        The most passes through the data.
    {options}

    Returns
    -------
    Grid
        With each run's final E in `errors`.
    """
    options = _options(locals())
    rates, alphas = np.array(learning_rates).ravel(), np.array(momenta).ravel()
    if not (rates.size and alphas.size):
        raise ValueError(_("A sweep needs at least one learning rate and one momentum."))
    method = Momentum(np.repeat(rates, len(alphas))[:, None], np.tile(alphas, len(rates))[:, None])
    trainer = Trainer([net] * (len(rates) * len(alphas)), X, T, method, keep_history=False, **options)
    trainer.advance(epochs, progress=True)
    errors = np.where(trainer.verdicts == DIVERGED, np.inf, trainer.errors)
    return Grid(rates, alphas, errors.reshape(len(rates), -1))


def _options(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of a call's `arguments` that go to `Trainer` as they are."""
    return {name: value for name, value in arguments.items() if name in (Trainer.__init__.__kwdefaults__ or ())}
