"""How networks are laid out in lanes, so that one loop serves one run or many.

A *row* is one vector of a layer. Packed by units, it holds eight units of one run. Packed by runs, it holds one
unit of eight runs. Either way, a row of units has one vector of weights for each input, then one of biases.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bp_helpers import Array

from .lane_activations import NAMES, inlined
from .lanes import WIDTH, Lanes, if_less, lane_numbers, load, load_one, sum_of_lanes

# numba compiles once for each type of argument, and drops the branches that an `is None` test rules out.
Packing = bool | None
BY_UNITS: Packing = None
BY_RUNS: Packing = True

# The columns of Layout.layers. Its first line describes the inputs, as a layer with no weights.
UNITS, ROWS, FIRST_UNIT, FIRST_WEIGHT, ACTIVATION = range(5)


class Layout(NamedTuple):
    packing: Packing
    layers: Any  # sizes are data, not constants, so a new shape of network needs no new compilation
    slots: Any  # where each flat parameter of the first run lies; packed by runs, the next run's lies one further
    weights: Array
    steps: Array
    weights_before: Array  # as they were one epoch ago
    outputs: Array
    slopes: Array
    deltas: Array
    results: Array  # two vectors: each lane's error, and its largest miss


def lay_out(sizes: list[int], activations: list[str], packing: Packing) -> Layout:
    per_row = units_in_row.py_func(packing)
    rows = [-(-units // per_row) for units in sizes]
    first_unit = WIDTH * np.cumsum([0, *rows])
    weight_rows = [count * (inputs + 1) for count, inputs in zip(rows[1:], sizes, strict=False)]
    first_weight = WIDTH * np.cumsum([0, 0, *weight_rows])
    kinds = [-1, *map(NAMES.index, activations)]
    layers = np.column_stack([sizes, rows, first_unit[:-1], first_weight[:-1], kinds]).astype(np.int64)

    slots = []
    for first, (inputs, units) in zip(first_weight[1:], pairwise(sizes), strict=False):
        row, lane = np.divmod(np.arange(units)[:, None], per_row)
        places = first + WIDTH * (row * (inputs + 1) + np.arange(inputs + 1)) + lane
        slots += [places[:, :-1].ravel(), places[:, -1]]
    buffers = [_aligned_zeros(size) for size in [first_weight[-1]] * 3 + [first_unit[-1]] * 3 + [2 * WIDTH]]
    return Layout(packing, layers, np.concatenate(slots).astype(np.int64), *buffers)


def _aligned_zeros(size: int) -> Array:
    """A vector that straddles two cache lines takes twice as long to move."""
    spare = np.zeros(size + WIDTH)
    skip = -(spare.ctypes.data // spare.itemsize) % WIDTH
    return spare[skip : skip + size]


def padded(samples: Array) -> Array:
    """A flat copy with room at the end, because a whole vector is read at a time."""
    return np.concatenate([samples.ravel(), np.zeros(WIDTH)])


@inlined
def units_in_row(packing: Packing) -> int:
    return WIDTH if packing is None else 1


@inlined
def unit(packing: Packing, values: Array, first: int, index: int) -> Lanes:
    """One unit's value, lined up to multiply a row of weights."""
    if packing is None:
        return load_one(values, first + index)
    return load(values, first + WIDTH * index)


@inlined
def data_row(packing: Packing, data: Array, sample: int, columns: int, row: int, filler: Lanes) -> Lanes:
    """One row of a sample's inputs or targets. Lanes beyond the last column hold `filler`."""
    if packing is None:
        return if_less(lane_numbers(), columns - WIDTH * row, load(data, sample * columns + WIDTH * row), filler)
    return load_one(data, sample * columns + row)


@inlined
def with_sum(packing: Packing, row: Lanes, place: int, terms: Lanes) -> Lanes:
    """`row`, in which the unit at `place` is now the sum of `terms` over the units in a row."""
    if packing is None:
        distance = lane_numbers() - place
        return if_less(distance * distance, 1, sum_of_lanes(terms), row)
    return terms
