"""The toolbox's random numbers. As in MATLAB, each call draws new ones, and a fresh start repeats the same series."""

import numpy as np

from bp_course.checks import whole_number
from bp_course.language import N_

from .fields import choose

_NAMED_SEEDS = {"default": 0, "shuffle": None}
_shared = np.random.default_rng(0)


def rng(seed: int | str, generator: str = "twister") -> None:
    """Seeds the starting weights and the random divisions from now on. It does not seed `np.random`.

    `seed` is a whole number, "default" for 0, or "shuffle" for a new one. NumPy's `generator` is used, whatever is
    named.
    """
    global _shared
    if isinstance(seed, str):
        _shared = np.random.default_rng(_NAMED_SEEDS[choose(seed, _NAMED_SEEDS, N_("{name!r} is not a seed."))])
    else:
        _shared = generator_for(seed)


setdemorandstream = rng  # MathWorks' examples call it so


def generator_for(seed: int | None) -> np.random.Generator:
    """A generator of its own for a `seed`, and for None the one that `rng` seeds."""
    return _shared if seed is None else np.random.default_rng(whole_number("seed", seed, 0))
