"""The delta rules in index form, as lesson 03 derives them.

Unit i is in the layer below, and a row holds the units j. `packing.py` says what rows, lanes and tiles hold.
Each function works on `count` samples, from `order[start]` on: one sample, or as many as a tile takes.
"""

from typing import Any

from bp_helpers import Array

from .compiling import inlined
from .lane_activations import absolute, activate
from .lanes import WIDTH, Lanes, add_up, fill, if_less, load, repeat, store
from .packing import (
    ACTIVATION,
    FIRST_ROW,
    FIRST_WEIGHT,
    ROWS,
    UNITS,
    Layout,
    data_row,
    output_of_unit,
    row_start,
    samples_at_once,
    units_in_row,
    with_sum,
)

# x + −0.0 is always x, so the compiler drops such an addition.
NOTHING = -0.0


@inlined
def _shape(layers: Any, layer: int) -> tuple[int, int, int, int, int]:
    """Its number of inputs and of rows, then the first row below, its own first row and its first weight."""
    below, here = layers[layer - 1], layers[layer]
    return below[UNITS], here[ROWS], below[FIRST_ROW], here[FIRST_ROW], here[FIRST_WEIGHT]


@inlined
def forward(net: Layout, X: Array, order: Any, start: int, count: int) -> None:
    """zⱼ = Σᵢ wⱼᵢ aᵢ + bⱼ and aⱼ = f(zⱼ), layer by layer."""
    by_runs, tiled = net.by_runs, net.tiled
    for member in range(samples_at_once(tiled)):
        sample = order[start + min(member, count - 1)]
        for row in range(net.layers[0, ROWS]):
            x = data_row(by_runs, X, sample, net.layers[0, UNITS], row, 0.0)
            store(net.outputs, row_start(tiled, row) + WIDTH * member, x)
    for layer in range(1, len(net.layers)):
        inputs, rows, below, here, first_weight = _shape(net.layers, layer)
        for row in range(rows):
            weights = first_weight + WIDTH * row * (inputs + 1)
            z = fill(tiled, load(net.weights, weights + WIDTH * inputs, None))
            other_half = fill(tiled, repeat(NOTHING))
            for i in range(inputs):
                w = load(net.weights, weights + WIDTH * i, None)
                z = z + w * output_of_unit(by_runs, tiled, net.outputs, below, i)
                if samples_at_once(tiled) == 1:
                    z, other_half = other_half, z  # two sums in turn, so that neither waits for the last addition
            a, slope = activate(net.layers[layer, ACTIVATION], z + other_half)
            store(net.outputs, row_start(tiled, here + row), a)
            store(net.slopes, row_start(tiled, here + row), slope)


@inlined
def output_deltas(net: Layout, T: Array, order: Any, start: int, count: int, slope_offset: float) -> None:
    """δⱼ = (yⱼ − tⱼ) f'(zⱼ). The residuals yⱼ − tⱼ also go into the tallies."""
    last = net.layers[len(net.layers) - 1]
    squares, largest = load(net.tallies, 0, None), load(net.tallies, WIDTH, None)
    for member in range(samples_at_once(net.tiled)):
        for row in range(last[ROWS]):
            place = row_start(net.tiled, last[FIRST_ROW] + row) + WIDTH * member
            residual = repeat(0)
            if member == 0 or member < count:
                y = load(net.outputs, place, None)
                residual = y - data_row(net.by_runs, T, order[start + member], last[UNITS], row, y)
            store(net.deltas, place, residual * (load(net.slopes, place, None) + slope_offset))
            size = absolute(residual)
            squares, largest = squares + size * size, if_less(largest, size, size, largest)
    store(net.tallies, 0, squares)
    store(net.tallies, WIDTH, largest)


@inlined
def hidden_deltas(net: Layout, slope_offset: float) -> None:
    """δᵢ = f'(zᵢ) Σⱼ wⱼᵢ δⱼ, from the last hidden layer down to the first."""
    tiled, per_row = net.tiled, units_in_row(net.by_runs)
    for layer in range(len(net.layers) - 1, 1, -1):
        inputs, rows, below, here, first_weight = _shape(net.layers, layer)
        for row_below in range(net.layers[layer - 1, ROWS]):
            upstream = fill(tiled, repeat(0))
            for place in range(min(per_row, inputs - per_row * row_below)):
                weights = first_weight + WIDTH * (per_row * row_below + place)
                terms = load(net.weights, weights, None) * load(net.deltas, row_start(tiled, here), tiled)
                for row in range(1, rows):
                    w = load(net.weights, weights + WIDTH * row * (inputs + 1), None)
                    terms = terms + w * load(net.deltas, row_start(tiled, here + row), tiled)
                upstream = with_sum(net.by_runs, upstream, place, terms)
            units = row_start(tiled, below + row_below)
            store(net.deltas, units, upstream * (load(net.slopes, units, tiled) + slope_offset))


@inlined
def _step(net: Layout, place: int, changes: Lanes, kept: Lanes, move: bool) -> None:
    step = add_up(kept * load(net.steps, place, None), changes)
    store(net.steps, place, step)
    if move:
        store(net.weights, place, load(net.weights, place, None) + step)


@inlined
def add_to_steps(net: Layout, factor: Lanes, kept: Lanes, move: bool) -> None:
    """Δwⱼᵢ ← kept · Δwⱼᵢ + factor · δⱼ aᵢ, and then w ← w + Δw if `move`. A bias's input is 1."""
    by_runs, tiled = net.by_runs, net.tiled
    for layer in range(1, len(net.layers)):
        inputs, rows, below, here, first_weight = _shape(net.layers, layer)
        for row in range(rows):
            weights = first_weight + WIDTH * row * (inputs + 1)
            scaled_delta = factor * load(net.deltas, row_start(tiled, here + row), tiled)
            _step(net, weights + WIDTH * inputs, scaled_delta, kept, move)
            for i in range(inputs):
                a = output_of_unit(by_runs, tiled, net.outputs, below, i)
                _step(net, weights + WIDTH * i, scaled_delta * a, kept, move)
