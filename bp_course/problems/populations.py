"""Searches that use no gradient, and the test of GA-BP and PSO-BP against plain restarts, for lesson 08.

A population is an array of shape (members, parameters), with flat weights in each row. With a further axis in front,
several searches run at once.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bp_course.checks import whole_number
from bp_course.language import _
from bp_course.methods import Method
from bp_course.training import Objective, train_many
from bp_helpers import Array, Network

from .datasets import Samples
from .generalisation import rms_error

Score = Callable[[Array], Array]

# Clerc and Kennedy's constants (2002), with which a swarm neither scatters nor stops at once.
INERTIA, PULL = 0.73, 1.5
MUTATION_CHANCE, MUTATION_SIZE, CROSSOVER_MARGIN = 0.1, 0.3, 0.5


def swarm(score: Score, population: ArrayLike, generations: int, seed: int = 0) -> Array:
    """Particle swarm optimisation: each member is pulled towards its own best position and towards the best of all.

    Parameters
    ----------
    score : function
        Gives E for one member's flat weights. It may instead take many rows at once, as `Objective.errors` does.
    population : array of shape (members, parameters), or (searches, members, parameters)
        The first generation.
    generations : int
        How many generations are scored, the first included.
    seed : int
        Sets the random numbers.

    Returns
    -------
    array of shape (parameters,), or (searches, parameters)
        The best weights that were seen.
    """
    w, rng = _checked(population, generations), np.random.default_rng(seed)
    velocity, own_best, own_errors = np.zeros_like(w), w, _errors(score, w)
    for _generation in range(generations - 1):
        r1, r2 = rng.random((2, *w.shape))
        velocity = INERTIA * velocity + PULL * (r1 * (own_best - w) + r2 * (_best(own_best, own_errors) - w))
        w = w + velocity
        errors = _errors(score, w)
        own_best, own_errors = np.where(errors < own_errors, w, own_best), np.minimum(errors, own_errors)
    return _best(own_best, own_errors)[..., 0, :]


def genetic(score: Score, population: ArrayLike, generations: int, seed: int = 0) -> Array:
    """A genetic algorithm on real numbers, with tournament selection, blend crossover, mutation and elitism.

    `score`, `population`, `generations`, `seed` and the result are as for `swarm`.
    """
    w, rng = _checked(population, generations), np.random.default_rng(seed)
    errors = _errors(score, w)
    for _generation in range(generations - 1):
        first, second = (_tournament_winners(w, errors, rng) for _ in range(2))
        children = first + rng.uniform(-CROSSOVER_MARGIN, 1 + CROSSOVER_MARGIN, w.shape) * (second - first)
        children += (rng.random(w.shape) < MUTATION_CHANCE) * rng.normal(0, MUTATION_SIZE, w.shape)
        children[..., :1, :] = _best(w, errors)
        w, errors = children, _errors(score, children)
    return _best(w, errors)[..., 0, :]


class Errors(NamedTuple):
    """The RMSE of each trial's network, on the `training` samples and on the `held_out` ones."""

    training: Array
    held_out: Array


class Experiment:
    """So many independent `trials` of a way to train networks shaped like `net`, where BP always uses `rule`.

    The searches, BP and the choice among restarts see only the `training` samples, never those `held_out`. `seed` sets
    the starting weights and the searches.
    """

    def __init__(
        self, net: Network, training: Samples, held_out: Samples, rule: Method, trials: int, seed: int = 0
    ) -> None:
        self._objective, self._sets, self._rule = Objective(net, *training), (training, held_out), rule
        self._trials, self._seed = whole_number("trials", trials, 1), seed

    def restarts(self, starts: int, epochs: int) -> Errors:
        """Each trial trains `starts` networks from within ±1 for `epochs`, and keeps the best in training."""
        return self._trained(self._draw(starts), epochs)

    def search_then_train(self, search: Callable[..., Array], members: int, generations: int, epochs: int) -> Errors:
        """Each trial runs `search` from `members` within ±1 for `generations`, and trains its best for `epochs`."""
        found = search(self._objective.errors, self._draw(members), generations, self._seed + 1)
        return self._trained(found[:, None], epochs)

    def _draw(self, members: int) -> Array:
        shape = whole_number("members", members, 1), self._trials, self._objective.parameters
        return np.random.default_rng(self._seed).uniform(-1, 1, shape).swapaxes(0, 1)

    def _trained(self, starts: Array, epochs: int) -> Errors:
        nets = [self._objective.network(weights) for weights in starts.reshape(-1, starts.shape[-1])]
        runs = train_many(nets, *self._sets[0], self._rule, epochs)
        errors = [[rms_error(run.network, *part) for part in self._sets] for run in runs]
        by_trial = np.reshape(errors, (self._trials, -1, 2))
        return Errors(*_best(by_trial, by_trial[..., :1])[:, 0].T)


def _checked(population: ArrayLike, generations: int) -> Array:
    whole_number("generations", generations, 1)
    w = np.array(population, dtype=float)
    if w.ndim < 2 or w.size == 0:
        raise ValueError(
            _("population needs a row of weights for each member; got shape {shape}.").format(shape=w.shape)
        )
    return w


def _errors(score: Score, w: Array) -> Array:
    """E of each member, as (…, members, 1). NaN counts as the worst."""
    members, shape = w.reshape(-1, w.shape[-1]), (*w.shape[:-1], 1)
    try:
        errors = np.reshape([score(member) for member in members], shape)
    except (ValueError, IndexError):  # it needs rows
        errors = np.reshape(score(members), shape)
    return np.where(np.isnan(errors), np.inf, errors)


def _best(w: Array, errors: Array) -> Array:
    return np.take_along_axis(w, errors.argmin(axis=-2, keepdims=True), axis=-2)


def _tournament_winners(w: Array, errors: Array, rng: np.random.Generator) -> Array:
    """For each member, the better of two that are drawn at random."""
    one, other = rng.integers(w.shape[-2], size=(2, *errors.shape))
    wins = np.take_along_axis(errors, one, axis=-2) <= np.take_along_axis(errors, other, axis=-2)
    return np.take_along_axis(w, np.where(wins, one, other), axis=-2)
