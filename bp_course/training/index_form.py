"""The delta rules in index form, as lesson 03 derives them, for one sample at a time.

Unit i is in the layer below, and a row holds the units j. `packing.py` says what the lanes are.
"""

from typing import Any

from bp_helpers import Array

from .lane_activations import activate, inlined
from .lanes import WIDTH, Lanes, load, repeat, store
from .packing import (
    ACTIVATION,
    FIRST_UNIT,
    FIRST_WEIGHT,
    ROWS,
    UNITS,
    Layout,
    data_row,
    unit,
    units_in_row,
    with_sum,
)


@inlined
def _shape(layers: Any, layer: int) -> tuple[int, int, int, int, int]:
    """Its inputs, its rows, and where the units below, its own units and its weights begin."""
    own, below = layer, layer - 1
    return (
        layers[below, UNITS],
        layers[own, ROWS],
        layers[below, FIRST_UNIT],
        layers[own, FIRST_UNIT],
        layers[own, FIRST_WEIGHT],
    )


@inlined
def forward(net: Layout, X: Array, sample: int) -> None:
    """zⱼ = Σᵢ wⱼᵢ aᵢ + bⱼ and aⱼ = f(zⱼ), layer by layer."""
    for row in range(net.layers[0, ROWS]):
        store(net.outputs, WIDTH * row, data_row(net.packing, X, sample, net.layers[0, UNITS], row, 0.0))
    for layer in range(1, len(net.layers)):
        inputs, rows, below, here, first_weight = _shape(net.layers, layer)
        for row in range(rows):
            weights = first_weight + WIDTH * row * (inputs + 1)
            z = load(net.weights, weights + WIDTH * inputs)
            for i in range(inputs):
                z = z + load(net.weights, weights + WIDTH * i) * unit(net.packing, net.outputs, below, i)
            a, slope = activate(net.layers[layer, ACTIVATION], z)
            store(net.outputs, here + WIDTH * row, a)
            store(net.slopes, here + WIDTH * row, slope)


@inlined
def miss(net: Layout, T: Array, sample: int, row: int) -> Lanes:
    """y − t for one row of the output layer."""
    last = len(net.layers) - 1
    y = load(net.outputs, net.layers[last, FIRST_UNIT] + WIDTH * row)
    return y - data_row(net.packing, T, sample, net.layers[last, UNITS], row, y)


@inlined
def _set_delta(net: Layout, place: int, blame: Lanes, slope_offset: float) -> None:
    store(net.deltas, place, blame * (load(net.slopes, place) + slope_offset))


@inlined
def backward(net: Layout, T: Array, sample: int, slope_offset: float) -> None:
    """δⱼ = (yⱼ − tⱼ) f'(zⱼ) at the output, then δᵢ = f'(zᵢ) Σⱼ wⱼᵢ δⱼ in each layer below."""
    last = len(net.layers) - 1
    for row in range(net.layers[last, ROWS]):
        _set_delta(net, net.layers[last, FIRST_UNIT] + WIDTH * row, miss(net, T, sample, row), slope_offset)
    per_row = units_in_row(net.packing)
    for layer in range(last, 1, -1):
        inputs, rows, below, here, first_weight = _shape(net.layers, layer)
        for row_below in range(net.layers[layer - 1, ROWS]):
            blame = repeat(0)
            for place in range(min(per_row, inputs - per_row * row_below)):
                weights = first_weight + WIDTH * (per_row * row_below + place)
                terms = load(net.weights, weights) * load(net.deltas, here)
                for row in range(1, rows):
                    terms = terms + load(net.weights, weights + WIDTH * row * (inputs + 1)) * load(
                        net.deltas, here + WIDTH * row
                    )
                blame = with_sum(net.packing, blame, place, terms)
            _set_delta(net, below + WIDTH * row_below, blame, slope_offset)


@inlined
def _step(net: Layout, place: int, change: Lanes, kept: Lanes, move: bool) -> None:
    step = kept * load(net.steps, place) + change
    store(net.steps, place, step)
    if move:
        store(net.weights, place, load(net.weights, place) + step)


@inlined
def add_to_steps(net: Layout, factor: Lanes, kept: Lanes, move: bool) -> None:
    """Δwⱼᵢ ← factor · δⱼ aᵢ + kept · Δwⱼᵢ, and then w ← w + Δw if `move`. A bias's input is 1."""
    for layer in range(1, len(net.layers)):
        inputs, rows, below, here, first_weight = _shape(net.layers, layer)
        for row in range(rows):
            weights = first_weight + WIDTH * row * (inputs + 1)
            scaled_delta = factor * load(net.deltas, here + WIDTH * row)
            _step(net, weights + WIDTH * inputs, scaled_delta, kept, move)
            for i in range(inputs):
                _step(net, weights + WIDTH * i, scaled_delta * unit(net.packing, net.outputs, below, i), kept, move)
