"""Validate, choose, refit and compare: once, for all three jobs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bp_course.language import N_, _
from bp_helpers import Array, Network, one_hot

from .splits import MOST_TRAINING_ROWS, Split, evenly

LEAST_GAIN = 0.02  # the best of many candidates wins a little by luck alone
FEWEST_ROWS_TO_JUDGE = 12  # with fewer, a network is trained and scored, but never chosen
SHUFFLES = 3
NETWORK, LINEAR, NAIVE, LAST_VALUE = N_("network"), N_("linear regression"), N_("naive"), N_("last value")


class Candidate(NamedTuple):
    """A model that validation tries."""

    hidden: int = 0  # none: the plain model alone
    decay: float = 0.0
    variant: str = ""  # something that a job may add, such as "anchored"
    baseline: str = ""  # the name of a baseline, which is none of the job's own models


class Fitted(NamedTuple):
    """A candidate, fitted on one split. `predict` takes `X`, the inputs of the split's test rows."""

    X: Array
    predict: Callable[[Array], Array] = np.copy
    model: Any = None
    words: str = ""  # what it is, apart from its networks
    networks: Sequence[Network] = ()
    curves: Sequence[Array] = ()  # each network's training loss, by epoch


class Task(NamedTuple):
    """What a job tells the engine about one `target`, whose values or class numbers in the samples are `t`."""

    target: Any
    t: np.ndarray
    candidates: list[Candidate]  # the models to choose from, the simplest first
    baselines: dict[str, list[Candidate]]  # each is the best of its candidates
    fit: Callable[[Split, list[Candidate], bool], dict[Candidate, Fitted]]  # the flag asks for the final model
    places: dict[Any, slice]  # the columns of a fitted candidate's `X` that belong to each input
    insists: bool  # on a network
    least_gain: float = LEAST_GAIN  # by what share a network must lower the error
    fewest_rows: int = FEWEST_ROWS_TO_JUDGE


class Predictions(NamedTuple):
    """What each method predicted for the samples at the positions `rows`, which in a series lie some `steps` ahead."""

    rows: np.ndarray
    actual: np.ndarray
    steps: Array
    by_method: dict[str, Array]

    @property
    def chosen(self) -> Array:
        """The predictions of the chosen model, which come first."""
        return next(iter(self.by_method.values()))

    @property
    def errors(self) -> dict[str, float]:
        """Each method's RMSE, or its share of wrong classes."""
        return {name: error(predicted, self.actual) for name, predicted in self.by_method.items()}


@dataclass(frozen=True, eq=False)
class Evidence:
    """The `final` model of one target, and everything that is known of how good it is."""

    task: Task
    chosen: Candidate
    final: Fitted
    network: Fitted  # the final model if that has networks, and else the best network of the last split
    validation: dict[Candidate, float]  # each candidate's RMSE over all the splits
    training: Predictions
    held_back: Predictions
    tested: list[Fitted]  # the models that made the held-back predictions

    def importance(self) -> pd.Series:
        """How much the held-back error rises when each input alone is shuffled between the rows."""
        rng, places = np.random.default_rng(0), self.task.places

        def error_with(place: slice) -> float:
            predicted = []
            for fitted in self.tested:
                shuffled = fitted.X.copy()
                shuffled[:, place] = fitted.X[rng.permutation(len(shuffled)), place]
                predicted.append(fitted.predict(shuffled))
            return error(np.concatenate(predicted), self.held_back.actual)

        rises = [np.mean([error_with(place) for _shuffle in range(SHUFFLES)]) for place in places.values()]
        return pd.Series(rises, pd.Index(list(places), tupleize_cols=False), float) - error_with(slice(0))


def evaluate(task: Task, splits: list[Split], whole: Split, advance: Callable[[], None]) -> Evidence:
    """Tries every candidate of `task` on each of `splits`, and refits the best on the `whole`. `advance` shows work.

    The best of many would flatter itself. So each split is scored with the candidate that did best on the other rows.
    """
    if not (splits := [split for split in splits if len(split.train) > 1 and len(split.test)]):
        raise ValueError(_("The table has too few different rows, subjects or times to test a model on."))
    networks = [candidate for candidate in task.candidates if candidate.hidden]
    ours = N_("classifier") if task.t.dtype.kind == "i" else N_("forecast")
    methods = {ours: networks if task.insists else task.candidates, **task.baselines}
    methods |= {} if task.insists else {NETWORK: networks}
    tried, fits = list(dict.fromkeys(sum(methods.values(), task.candidates))), []
    for split in splits:
        fits.append(task.fit(split._replace(train=evenly(split.train, MOST_TRAINING_ROWS)), tried, False))
        advance()
    rows = np.concatenate([split.test for split in splits])
    predicted = {one: [fit[one].predict(fit[one].X) for fit in fits] for one in tried}
    losses = {one: _losses(np.concatenate(predicted[one]), task.t[rows]) for one in tried}

    def choose(judged: np.ndarray) -> dict[str, Candidate]:
        errors = {one: np.sqrt(losses[one][judged].mean()) if judged.any() else 1 for one in tried}
        return {name: _best(task, family, errors) for name, family in methods.items()}

    choices, best = [choose(~np.isin(rows, split.test)) for split in splits], choose(rows >= 0)
    best_network = best.pop(NETWORK, best[ours])
    final = task.fit(whole, list(dict.fromkeys(best.values())), True)
    advance()
    trained = {name: final[one].predict(final[one].X) for name, one in best.items()}
    held = {name: np.concatenate([predicted[each[name]][at] for at, each in enumerate(choices)]) for name in methods}
    return Evidence(
        task,
        best[ours],
        final[best[ours]],
        final[best[ours]] if best[ours].hidden else fits[-1][best_network],
        {one: float(np.sqrt(losses[one].mean())) for one in tried},
        Predictions(whole.test, task.t[whole.test], whole.steps, trained),
        Predictions(rows, task.t[rows], np.concatenate([split.steps for split in splits]), held),
        [fit[choice[ours]] for fit, choice in zip(fits, choices, strict=True)],
    )


def error(predicted: Array, actual: np.ndarray) -> float:
    """The RMSE of `predicted` numbers or, if they are probabilities, the share of rows whose class is wrong."""
    if predicted.ndim > 1:
        return float(np.mean(predicted.argmax(axis=1) != actual))
    return float(np.sqrt(np.mean((predicted - actual) ** 2)))


def _losses(predicted: Array, actual: np.ndarray) -> Array:
    """Squared errors. For probabilities that is Brier's score, which moves less by luck than accuracy does."""
    if predicted.ndim > 1:
        return np.sum((predicted - one_hot(actual, predicted.shape[1])) ** 2, axis=1)
    return (predicted - actual) ** 2


def _best(task: Task, family: list[Candidate], errors: Mapping[Candidate, float]) -> Candidate:
    """The member of `family` with the lowest of `errors`, where a network or a variant must earn its place."""
    rounding = 1e-9 * np.abs(task.t).max()

    def rank(one: Candidate) -> tuple[bool, float]:
        allowed = (1 - task.least_gain * bool(one.hidden)) * (1 - LEAST_GAIN * bool(one.variant))
        return bool(one.hidden) and len(task.t) < task.fewest_rows, max(errors[one], rounding) / allowed

    return min(family, key=rank)
