"""What an update rule is given, and what it must provide."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Protocol

import numpy as np

from bp_course.language import N_, _, listed
from bp_helpers import Array, Network


class Objective(Protocol):
    """What a rule may know of the problem. Weights are flat: W then b of the first layer, W then b of the next, …"""

    X: Array
    T: Array
    template: Network  # a network of the shape that is trained
    parameters: int

    def network(self, weights: Array) -> Network:
        """The network with one run's `weights`. It shares their memory."""

    def evaluate(self, weights: Array, samples: Any = None) -> tuple[Array, Array]:
        """E and the largest |y − t|, as (2, runs), and ∂E/∂w, for each row of `weights` on these `samples`."""


@dataclass(slots=True)
class State:
    """Where a run stands. It is the argument `now` of `Method.step`.

    Attributes
    ----------
    weights : array of shape (parameters,)
        Every weight and bias: W then b of the first layer, W then b of the next, and so on.
    gradient : array like `weights`
        ∂E/∂w on this batch.
    error : float
        E on this batch.
    last_step : array like `weights`
        What `step` returned last time. It is zero at first.
    update, epoch : int
        How many updates, and how many epochs, came before this one.
    samples : array of int
        The row numbers of this batch.
    rng : numpy.random.Generator
        Seeded random numbers.
    objective : Objective
        The data `X` and `T`, and `network(weights)`, which turns flat weights into a network.
    error_at : function
        `error_at(weights)` is E on this batch at a trial point.

    Notes
    -----
    A `vectorised` rule gets one row for each run: `weights` is (runs, parameters), and errors are (runs, 1).
    Its `error_at(weights, only=mask)` measures some runs, and gives infinity for the others.
    """

    weights: Array
    gradient: Array
    error: Any
    last_step: Array
    update: int
    epoch: int
    samples: Any
    rng: np.random.Generator
    objective: Objective
    error_at: Callable[..., Any]


class Method:
    """An update rule. Write `step` for one run, and keep on `self` whatever the rule must remember.

    Each run trains with its own copy, so your object stays as it was and can be used again.

    Attributes
    ----------
    needs_whole_batch : bool
        Set it on a rule that compares one update's error or gradient with the last.
    needs_least_squares : bool
        Set it on a rule that solves a least-squares system. It gets float64, and other losses are refused.
    slope_offset : float
        Added to every activation's slope when the gradient is computed.
    stalled : bool
        `step` sets it to end a run that it can take no further, and `stall_reason` says why.
    vectorised : bool
        Set it on a rule whose one `step` moves all the runs at once, as `State` describes. Whatever differs between
        runs is then kept in two-dimensional arrays with a row for each. The rows of runs that stop are dropped for
        you. A subclass with a new `step` must set it again.
    """

    needs_whole_batch: bool = False
    needs_least_squares: bool = False
    slope_offset: float = 0.0
    stalled: Any = False
    stall_reason: str = N_("The rule found no step that lowers E.")
    vectorised: bool = False

    def __init_subclass__(cls) -> None:
        if "step" in vars(cls) and "vectorised" not in vars(cls):
            cls.vectorised = False

    def step(self, now: State) -> Array:
        """The change to add to the weights, shaped like `now.weights`, given the `State` `now`."""
        raise NotImplementedError(
            _("{rule} needs a method step(self, now) that returns the change.").format(rule=type(self).__name__)
        )

    def keep_runs(self, keep: Any) -> None:
        """Makes a vectorised rule forget the runs that have stopped. `keep` holds True or False for each run."""
        for name, value in vars(self).items():
            if isinstance(value, Method):
                value.keep_runs(keep)
            elif isinstance(value, np.ndarray) and value.ndim > 1 and len(value) == len(keep):
                setattr(self, name, value[keep])


@dataclass
class BuiltIn(Method):
    """A rule of this package. Its class declares all that it keeps, so a setting that it lacks can be refused.

    It replaces the arrays that it keeps and never changes them, so saving its state takes no copy.
    """

    is_built_in = True

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.is_built_in = cls.__module__.startswith(f"{__package__}.")  # a learner's subclass may keep anything

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.__dict__ and self.is_built_in and not self._declares(name):
            settings = listed(field.name for field in fields(self))
            raise AttributeError(
                _("{rule} has no setting called {name}. Its settings are {settings}.").format(
                    rule=type(self).__name__, name=name, settings=settings
                )
            )
        self.__dict__[name] = value

    def _declares(self, name: str) -> bool:
        return name in self.__dict__ or name in self.__dataclass_fields__ or hasattr(type(self), name)


def length(vectors: Array) -> Array:
    """The length of each run's row of `vectors`, as (runs, 1)."""
    return np.sqrt(np.vecdot(vectors, vectors))[..., None]
