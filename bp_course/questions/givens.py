"""One student's numbers, and how they are drawn."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import bp_helpers as bp

CLEARLY_WRONG = 0.0007  # beyond the key's tolerance, even after a student has rounded at every line


class Dice:
    """Draws numbers that depend only on the text `seed`."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed)

    def pick(self, options: Sequence[float]) -> float:
        """One of the `options`."""
        # Of all the ways to draw, only `random()` is promised not to change between versions of Python.
        return options[int(self._random.random() * len(options))]

    def signed(self, count: int, sizes: Sequence[int], over: int = 10) -> bp.Array:
        """So many numbers (`count`) of either sign. The size of each is one of `sizes`, divided by `over`."""
        return np.array([self.pick([-1, 1]) * self.pick(sizes) / over for _number in range(count)])

    def network(self, sizes: Sequence[int], activations: list[str]) -> bp.Network:
        """A network of these `sizes` and `activations`, with one decimal place in each weight and bias."""
        # No factor is 0 or 1, which would hide its being left out. Larger output weights keep the hidden δ clear of 0.
        weights = [
            self.signed(units * inputs, range(5 if layer else 2, 10)).reshape(units, inputs)
            for layer, (inputs, units) in enumerate(pairwise(sizes))
        ]
        return bp.Network(weights, [self.signed(units, range(1, 6)) for units in sizes[1:]], activations)

    def two_inputs(self) -> bp.Array:
        """An input below 1, and one above 1 in size."""
        return np.array([self.pick([0.4, 0.5, 0.6, 0.7, 0.8]), self.pick([-1.5, -1.2, 1.2, 1.5])])


class Givens(NamedTuple):
    """The 2-2-1 `network`, the input `x`, the target `t` and the `learning_rate` of the question ``sigmoid``."""

    network: bp.Network
    x: bp.Array
    t: float
    learning_rate: float


def problem_for(student: str, seed: int) -> Givens:
    """The numbers of the question ``sigmoid`` for a `student`, named as on the sheet, and the `seed` on the key."""
    return next(filter(_shows_mistakes, draws(student, seed)))


def draws(student: str, seed: int) -> Iterator[Givens]:
    """Numbers for the question `sigmoid`, without end."""
    dice = Dice(f"{seed} {student}")
    while True:
        network = dice.network([2, 2, 1], ["sigmoid", "sigmoid"])
        yield Givens(network, dice.two_inputs(), t=dice.pick([0, 1]), learning_rate=dice.pick([0.5, 0.8, 1.5, 2]))


def _shows_mistakes(givens: Givens) -> bool:
    """Whether the key rejects each common wrong method. A sigmoid's δ is so small that it often would not."""
    net, x, t, learning_rate = givens
    (W, (w,)), passed = net.weights, bp.forward(net, x[None])
    z, a, y = passed.net_inputs[0][0], passed.outputs[-2][0], passed.outputs[-1][0]
    slope = bp.sigmoid_slope_from_output
    delta = (y - t) * slope(y)
    wrong_ways = [
        (w - learning_rate * delta * a) * slope(a),  # the output weights are updated first
        w[::-1] * slope(a),  # the other unit's weight
        w * slope(a[::-1]),  # the other unit's slope
        w * slope(y),  # the output's slope
        w * slope(z),  # z in place of a
        w * slope(bp.sigmoid(a)),  # a in place of z
    ]
    gaps = np.abs(delta * (np.array(wrong_ways) - w * slope(a)))
    # With equal crossing weights, reading W transposed would give the right answers.
    return bool(gaps[0].min() > CLEARLY_WRONG and gaps.max(axis=1).min() > CLEARLY_WRONG and W[0, 1] != W[1, 0])
