"""The compiled loops over runs, epochs and samples. They take and give flat weights, one line for each run."""

from typing import Any

from numba import njit

from bp_helpers import Array

from . import stopping
from .index_form import add_to_steps, backward, forward, miss
from .lane_activations import absolute, inlined
from .lanes import WIDTH, Lanes, if_less, load, load_one, repeat, store
from .packing import ROWS, Layout, units_in_row

# numba keeps the cache beside this file or, if that is read-only, in the user's cache folder.
compiled = njit(cache=True, nogil=True, _nrt=False, no_cfunc_wrapper=True, error_model="numpy")
judge = inlined(stopping.judge)

# A step with no gradient decays for ever. It is cleared well before it becomes a slow denormal number.
NEGLIGIBLE_STEP = 1e-100
SAMPLES_BETWEEN_CLEARINGS = 256


@inlined
def _pack(net: Layout, flat: Array, first: int, count: int, packed: Array) -> None:
    for lane in range(count):
        for parameter in range(len(net.slots)):
            packed[net.slots[parameter] + lane] = flat[first + lane, parameter]


@inlined
def _unpack(net: Layout, packed: Array, lane: int, flat: Array, run: int) -> None:
    for parameter in range(len(net.slots)):
        flat[run, parameter] = packed[net.slots[parameter] + lane]


@inlined
def _per_run(net: Layout, values: Array, first: int) -> Lanes:
    return load(values, first) if units_in_row(net.packing) == 1 else load_one(values, first)


@inlined
def _tally(net: Layout, T: Array, sample: int, squares: Lanes, largest: Lanes) -> tuple[Lanes, Lanes]:
    for row in range(net.layers[len(net.layers) - 1, ROWS]):
        size = absolute(miss(net, T, sample, row))
        squares, largest = squares + size * size, if_less(largest, size, size, largest)
    return squares, largest


@inlined
def _result(net: Layout, lane: int) -> tuple[float, float]:
    """The error and the largest miss of the run in this lane."""
    squares = largest = 0.0
    for place in range(lane, lane + units_in_row(net.packing)):
        squares, largest = squares + net.results[place], max(largest, net.results[WIDTH + place])
    return squares / 2, largest


@compiled
def evaluate(
    buffers: tuple,
    weights: Array,
    X: Array,
    T: Array,
    samples: Any,
    slope_offset: float,
    results: Array,
    gradients: Array,
) -> None:
    """Fills `results` with each run's error and largest miss and, unless it is empty, `gradients` with ∂E/∂w."""
    net = Layout(*buffers)
    at_once = WIDTH // units_in_row(net.packing)
    for first in range(0, len(weights), at_once):
        count = min(at_once, len(weights) - first)
        _pack(net, weights, first, count, net.weights)
        for place in range(0, len(net.steps), WIDTH):
            store(net.steps, place, repeat(0))
        squares = largest = repeat(0)
        for position in range(len(samples)):
            forward(net, X, samples[position])
            squares, largest = _tally(net, T, samples[position], squares, largest)
            if len(gradients):
                backward(net, T, samples[position], slope_offset)
                add_to_steps(net, 1.0, 1.0, False)
        store(net.results, 0, squares)
        store(net.results, WIDTH, largest)
        for lane in range(count):
            results[0, first + lane], results[1, first + lane] = _result(net, lane)
            if len(gradients):
                _unpack(net, net.steps, lane, gradients, first + lane)


@inlined
def _learn_epoch(
    net: Layout, X: Array, T: Array, orders: Any, epoch: int, batch_size: int, rate: Lanes, momentum: Lanes
) -> None:
    samples, line = orders.shape[1], epoch % len(orders)
    in_batch = 0
    for position in range(samples):
        forward(net, X, orders[line, position])
        backward(net, T, orders[line, position], -0.0)  # x + −0.0 is always x, so the addition is compiled away
        kept = momentum if in_batch == 0 else repeat(1)
        in_batch += 1
        if in_batch == batch_size or position == samples - 1:
            add_to_steps(net, 0 - rate, kept, True)
            in_batch = 0
        else:
            add_to_steps(net, 0 - rate, kept, False)
        if (epoch * samples + position) % SAMPLES_BETWEEN_CLEARINGS == 0:
            for place in range(0, len(net.steps), WIDTH):
                step = load(net.steps, place)
                store(net.steps, place, if_less(absolute(step), NEGLIGIBLE_STEP, 0, step))


@inlined
def _measure_epoch(net: Layout, X: Array, T: Array, orders: Any, epoch: int, last_sample_only: bool) -> None:
    squares = largest = repeat(0)
    if last_sample_only:
        squares, largest = _tally(net, T, orders[epoch % len(orders), orders.shape[1] - 1], squares, largest)
    else:
        for sample in range(orders.shape[1]):
            forward(net, X, sample)
            squares, largest = _tally(net, T, sample, squares, largest)
    store(net.results, 0, squares)
    store(net.results, WIDTH, largest)


@compiled
def descend(
    buffers: tuple,
    weights: Array,
    steps: Array,
    X: Array,
    T: Array,
    orders: Any,
    batch_size: int,
    rates: Array,
    momenta: Array,
    limits: Array,
    goal: float,
    tolerance: float,
    last_sample_only: bool,
    errors: Array,
    verdicts: Any,
) -> None:
    """Gradient descent with momentum, for as many epochs as `errors` has lines, changing `weights` and `steps`.

    A run that stops gets its verdict, and its later errors are left alone. One that diverges keeps its last sound
    weights. `orders` has one line of sample numbers for each epoch, or one line for all.
    """
    net = Layout(*buffers)
    at_once = WIDTH // units_in_row(net.packing)
    for first in range(0, len(weights), at_once):
        running = count = min(at_once, len(weights) - first)
        _pack(net, weights, first, count, net.weights)
        _pack(net, steps, first, count, net.steps)
        rate, momentum = _per_run(net, rates, first), _per_run(net, momenta, first)
        for epoch in range(len(errors)):
            for place in range(0, len(net.weights), WIDTH):
                store(net.weights_before, place, load(net.weights, place))
            _learn_epoch(net, X, T, orders, epoch, batch_size, rate, momentum)
            _measure_epoch(net, X, T, orders, epoch, last_sample_only)
            for lane in range(count):
                run = first + lane
                if verdicts[run] != stopping.RUNNING:
                    continue
                error, largest_miss = _result(net, lane)
                verdicts[run] = judge(error, largest_miss, limits[run], goal, tolerance)
                running -= verdicts[run] != stopping.RUNNING
                if verdicts[run] == stopping.DIVERGED:
                    _unpack(net, net.weights_before, lane, weights, run)
                    continue
                errors[epoch, run] = error
                if verdicts[run] == stopping.GOAL or epoch == len(errors) - 1:
                    _unpack(net, net.weights, lane, weights, run)
                    _unpack(net, net.steps, lane, steps, run)
            if running == 0:
                break


@compiled
def judge_all(results: Array, limits: Array, goal: float, tolerance: float, verdicts: Any) -> None:
    for run in range(len(verdicts)):
        verdicts[run] = judge(results[0, run], results[1, run], limits[run], goal, tolerance)
