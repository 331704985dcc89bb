"""The course's problems and tables. Each problem is a pair (X, T) with one row for each sample."""

from collections.abc import Sequence
from importlib import resources
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from bp_course.language import _, listed
from bp_helpers import Array

if TYPE_CHECKING:
    import pandas as pd

Samples = tuple[Array, Array]

GATES = {"AND": [0, 0, 0, 1], "OR": [0, 1, 1, 1], "XOR": [0, 1, 1, 0]}
GATE_GOAL = 0.01  # a unit has learnt a gate when E is below this


def _bit_patterns(bits: int) -> Array:
    return np.array(list(product([0.0, 1.0], repeat=bits)))


def gate(name: str) -> Samples:
    """The truth table of the gate called `name`, "AND", "OR" or "XOR", as X of shape (4, 2) and T of shape (4, 1)."""
    if name.upper() not in GATES:
        raise ValueError(_("Unknown gate {name!r}. Choose from {names}.").format(name=name, names=listed(GATES)))
    return _bit_patterns(2), np.array(GATES[name.upper()], dtype=float)[:, None]


def xor() -> Samples:
    """The truth table of XOR, as X and T."""
    return gate("XOR")


def mirror_symmetry() -> Samples:
    """All 64 patterns of six bits. The target is 1 where a pattern reads the same backwards."""
    X = _bit_patterns(6)
    return X, 1.0 * np.all(np.equal(X, X[:, ::-1]), axis=1, keepdims=True)


def encoder(size: int = 10) -> Samples:
    """`size` one-hot patterns, which are their own targets."""
    return np.eye(size), np.eye(size)


def circles(samples: int = 60, seed: int = 0) -> Samples:
    """So many `samples` of a disc of ones inside a ring of zeros, within [−1, 1]². `seed` sets their radii."""
    rng = np.random.default_rng(seed)
    inside = np.arange(samples) % 2
    radius = np.where(inside, rng.uniform(0.05, 0.4, samples), rng.uniform(0.7, 0.95, samples))
    return _from_polar(radius, np.linspace(0, 2 * np.pi, samples, endpoint=False), inside)


def spirals(samples: int = 80) -> Samples:
    """So many `samples` of two arms of one turn each, wound round each other, within [−1, 1]²."""
    arm = np.arange(samples) % 2
    along = np.linspace(0, 1, samples)
    return _from_polar(0.15 + 0.8 * along, 2 * np.pi * along + np.pi * arm, arm)


def _from_polar(radius: Array, angle: Array, label: np.ndarray) -> Samples:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), label[:, None].astype(float)


def traffic() -> Samples:
    """1990 to 2009, unscaled. Inputs: people, vehicles, road area. Targets: passengers, freight."""
    columns = numbers("traffic")
    return columns[:, 1:4], columns[:, 4:]


def digits() -> Samples:
    """1,797 handwritten digits from Alpaydin and Kaynak's collection at UCI, and their labels from 0 to 9.

    A row of X has 8 × 8 pixels, row by row, from 0 (paper) to 1 (ink).
    """
    columns = numbers("digits")
    return columns[:, :-1] / 16, columns[:, -1].astype(int)


def numbers(name: str, columns: Sequence[str] = ()) -> Array:
    """Some `columns` of the table `name`, or all, with NaN for a gap. It needs no pandas."""
    with (resources.files(__package__) / "data" / f"{name}.csv").open(encoding="utf-8") as file:
        header = file.readline().strip().split(",")
        places = [header.index(column) for column in columns] or None
        return np.loadtxt(file, delimiter=",", usecols=places, converters=lambda cell: float(cell or "nan"))


def table(name: str) -> "pd.DataFrame":
    """The table called `name`, "traffic", "sunspots", "penguins" or "digits". data/README.md gives the credits."""
    import pandas as pd

    files = {file.name.removesuffix(".csv"): file for file in (resources.files(__package__) / "data").iterdir()}
    names = sorted(stem for stem, file in files.items() if file.name.endswith(".csv"))
    if name not in names:
        raise ValueError(_("Unknown table {name!r}. Choose from {names}.").format(name=name, names=listed(names)))
    with files[name].open("rb") as file:
        return pd.read_csv(file, encoding="utf-8")
