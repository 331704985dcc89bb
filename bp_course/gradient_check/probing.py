"""What the loss alone can tell: which arrays it reads, their order, and its slopes with their uncertainty."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bp_helpers import Array

from .holders import Leaf

Loss = Callable[[], float]
NUDGES = 2.0**-17, 2.0**-10, 2.0**-24, 2.0**-5  # powers of two, which float32 adds exactly
WHOLE, SAMPLE = 500, 24  # up to WHOLE weights, each is measured; beyond, SAMPLE of each array


def loss_at(loss: Loss, values: dict[Leaf, Array]) -> float:
    """The loss while some arrays have other `values`."""
    before = {leaf: leaf.read() for leaf in values}
    for leaf in values:
        leaf.write(values[leaf])
    result = loss()
    for leaf in values:
        leaf.write(before[leaf])
    return result


def depths(loss: Loss, arrays: list[Leaf], rng: np.random.Generator) -> dict[Leaf, int]:
    """How many layers lie between each array and the output: those that cut it off when their weights are zero."""
    if len(arrays) > 40:
        return dict.fromkeys(arrays, 0)
    # Small positive weights leave no unit dead or saturated, and a penalty does not see a change of sign or order.
    alive = {leaf: rng.uniform(0.2, 1, leaf.read().shape) / max((1, *leaf.read().shape)) for leaf in arrays}
    cuts = set()
    for upper in arrays:
        cut = alive | {upper: 0 * alive[upper]}
        level = loss_at(loss, cut)
        for leaf in arrays:
            other = -np.roll(cut[leaf], 1) if cut[leaf].size > 1 else 2 * cut[leaf]
            if abs(loss_at(loss, cut | {leaf: other}) - level) <= 1e-15 * abs(level):
                cuts.add((upper, leaf))
    # With no bias between them, two layers cut each other off. Then the order of `arrays` decides.
    unsure = {upper for upper, leaf in cuts if upper is not leaf and (leaf, upper) in cuts}
    counts = {
        leaf: sum((upper, leaf) in cuts and (j < i or upper not in unsure | {leaf}) for j, upper in enumerate(arrays))
        for i, leaf in enumerate(arrays)
    }
    return {leaf: sorted(set(counts.values())).index(count) for leaf, count in counts.items()}


def _rounding_noise(loss: Loss, arrays: list[Leaf], rng: np.random.Generator) -> float:
    """The size of the rounding errors in the loss: all that fourth differences leave of a smooth function."""
    moves = {leaf: 1e-6 * leaf.read() * rng.normal(size=leaf.read().shape) for leaf in arrays}
    losses = [loss_at(loss, {leaf: leaf.read() + k * moves[leaf] for leaf in arrays}) for k in range(1, 14)]
    precision = 1e-7 if all(value == float(np.float32(value)) for value in losses) and np.ptp(losses) else 2e-16
    return float(max(np.median(np.abs(np.diff(losses, 4))) / 4, precision * abs(losses[0]), 1e-300))


@dataclass
class Slopes:
    """∂E/∂w at the flat indices `where` of an array of `weights`. Each is within its `doubt` of the truth."""

    weights: Array
    where: Array
    values: Array
    doubt: Array

    @property
    def clear(self) -> Array:
        return np.abs(self.values) > 10 * self.doubt


def measure(loss: Loss, arrays: list[Leaf], rng: np.random.Generator) -> dict[Leaf, Slopes]:
    """The slopes of the loss along the weights of each array, or along a sample of them."""
    noise, whole = _rounding_noise(loss, arrays, rng), sum(leaf.read().size for leaf in arrays) <= WHOLE
    return {leaf: _slopes(loss, leaf, noise, whole, rng) for leaf in arrays}


def _slopes(loss: Loss, leaf: Leaf, noise: float, whole: bool, rng: np.random.Generator) -> Slopes:
    """Central differences, with other nudges for each weight at which a kink or rounding spoils the first."""
    weights, here = leaf.read(), loss()
    where = np.arange(weights.size)
    if not whole and weights.size > SAMPLE:
        where = np.r_[0, rng.choice(where[1:-1], SAMPLE - 2, replace=False), where[-1]]
    values, doubt = np.zeros(len(where)), np.full(len(where), np.inf)
    for nudge in NUDGES:
        for i in np.flatnonzero(doubt > 1e-5 * np.abs(values).max()):
            index, rises = tuple(map(int, np.unravel_index(where[i], weights.shape))), []
            for k in (-2, -1, 1, 2):
                leaf.put(index, weights[index] + k * nudge)
                rises.append((loss() - here) / nudge)
            leaf.put(index, weights[index])
            near, far = (rises[2] - rises[1]) / 2, (rises[3] - rises[0]) / 4
            kink = abs(rises[0] + rises[3] - 4 * (rises[1] + rises[2]))
            unsure = 4 * (abs(near - far) + kink + 2 * noise / nudge)
            if unsure < doubt[i] and abs(near - values[i]) <= doubt[i] + unsure:
                values[i], doubt[i] = (4 * near - far) / 3, unsure
    return Slopes(weights, where, values, doubt)
