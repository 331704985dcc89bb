"""The cockpit's samples: a problem's own, with noise, a held-out share, and the learner's changes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import N_, _
from bp_course.problems import datasets
from bp_helpers import Array

MOST_SAMPLES = 5000
MARGIN = 0.24  # round the frame, as a share of half its width
CLOUD = 15  # noisy copies of each of XOR's corners
FEWEST_ASKED, MOST_ASKED = 20, 200  # the fewest and most samples used to measure the classes' overlap


class Task(NamedTuple):
    """Samples of two classes, and what the cockpit needs to know to show and learn them."""

    X: Array
    T: Array
    frame: Array  # the lowest and the highest value of each input on show, as (2, 2)
    enough_hidden: int  # units in one sigmoid layer that can usually learn it
    classes: tuple[str, str] = ("t = 0", "t = 1")
    inputs: tuple[str, ...] = ()  # their names, if the learner gave any
    copies_with_noise: int = 1
    is_scaled: bool = False  # whether the network sees the frame as −1 to 1


def _built_in(make: Callable[[], datasets.Samples], low: float, enough_hidden: int, copies: int = 1) -> Task:
    return Task(*make(), np.array([[low, low], [1.0, 1.0]]), enough_hidden, copies_with_noise=copies)


TASKS = {
    N_("XOR"): _built_in(datasets.xor, 0, 2, CLOUD),
    N_("circles"): _built_in(datasets.circles, -1, 4),
    N_("spirals"): _built_in(datasets.spirals, -1, 8),
}


def own_task(X: ArrayLike | None, T: ArrayLike | None, may_scale: bool) -> Task:
    """Checks a learner's `X` and `T`. If `may_scale`, inputs that are not of about unit size will be scaled."""
    if X is None or T is None:
        raise ValueError(_("Give both X, with two inputs in each row, and T, with a class for each row."))
    inputs, labels = bp.as_samples(X, 2, "X").copy(), np.asarray(T)
    if len(inputs) > MOST_SAMPLES:
        text = _("The cockpit takes at most {most:,} samples; X has {count:,}.")
        raise ValueError(text.format(most=MOST_SAMPLES, count=len(inputs)))
    if labels.shape not in [(len(inputs),), (len(inputs), 1)]:
        text = _("T needs one class for each of the {count} rows of X; it has shape {shape}.")
        raise ValueError(text.format(count=len(inputs), shape=labels.shape))
    given = labels.ravel().tolist()
    # A gap is None, or a value such as NaN that does not equal itself.
    gaps = [row for row, label in enumerate(given) if label is None or (label == label) is not True]
    if gaps:
        raise ValueError(_("T has no class in row {row} (counting from 0).").format(row=gaps[0]))
    classes = sorted(set(given), key=lambda label: (isinstance(label, str), label))
    if len(classes) != 2:
        text = _("The cockpit separates two classes, but the number of different values in T is {count}.")
        raise ValueError(text.format(count=len(classes)))
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    frame = np.array([low, high]) + np.outer([-1, 1], low == high)
    is_unit_sized = np.abs(frame).max() <= 1.5 and np.ptp(frame, axis=0).min() >= 0.5
    first, second = (label if isinstance(label, str) else f"t = {label:g}" for label in classes)
    targets = np.array([[float(label == classes[1])] for label in given])
    names = tuple(map(str, getattr(X, "columns", ())))
    return Task(inputs, targets, frame, 8, (first, second), names, is_scaled=may_scale and not is_unit_sized)


class SampleSet:
    """The samples of `task` as they stand: `X`, `T`, which rows are `held` out, and the plane's `limits`."""

    def __init__(self, task: Task) -> None:
        self.task, self.noise, self._share = task, 0.0, 0.0
        self._half_width = np.ptp(task.frame, axis=0) / 2
        self._unit = self._half_width if task.is_scaled else np.ones(2)
        self._origin = task.frame.mean(axis=0) if task.is_scaled else np.zeros(2)
        self.restore()

    @property
    def is_edited(self) -> bool:
        """Whether the learner has added or removed a sample."""
        return bool(self._added or self._removed)

    @property
    def may_overlap(self) -> bool:
        """Whether the classes may be mixed, so that no sensible boundary gets every sample right."""
        return bool(self.noise or self._added) or not any(self.task is task for task in TASKS.values())

    def share_unmixed(self) -> float:
        """The share of the training samples whose nearest neighbour is of their own class, or 1 if there are few."""
        X, T = self.X[~self.held] / self._half_width, self.T[~self.held]
        if len(X) < FEWEST_ASKED:
            return 1.0
        asked = np.random.default_rng(0).permutation(len(X))[:MOST_ASKED]
        distances = (X**2).sum(axis=1) - 2 * X[asked] @ X.T  # squared, apart from a constant in each row
        distances[np.arange(len(asked)), asked] = np.inf
        return float(np.mean(T[distances.argmin(axis=1)] == T[asked]))

    def arrange(self, noise: float, share: float) -> None:
        """Scatters the samples by `noise` times half the frame's width, and holds out that `share` of them."""
        self.noise, self._share = noise, share
        copies, rng = self.task.copies_with_noise if noise else 1, np.random.default_rng(0)
        X, T = np.tile(self.task.X, (copies, 1)), np.tile(self.task.T, (copies, 1))
        X = X + noise * self._half_width * rng.normal(size=X.shape).clip(-2.2, 2.2)
        # The plane grows with the noise in steps, since each step redraws the axes.
        beyond = np.max(np.abs(X - self.task.frame.mean(axis=0)) / self._half_width) - 1
        margin = MARGIN * max(1, np.ceil(beyond / MARGIN + 0.3))
        self.limits = self.task.frame + np.outer([-margin, margin], self._half_width)
        # A stratified split: each class gets evenly spaced random ranks, and the lowest ranks are held out.
        turn = np.empty(len(X))
        for members in (T[:, 0] == 0, T[:, 0] == 1):
            turn[members] = (rng.permutation(members.sum()) + 0.5) / members.sum()
        held = np.isin(np.arange(len(X)), np.argsort(turn, kind="stable")[: int(np.ceil(round(share * len(X), 6)))])
        self._kept = [row for row in range(len(X)) if row not in self._removed]
        if not (self._kept or self._added):  # the noisy copies have gone, and their originals were removed
            self._kept = [0]
        rows = np.vstack([np.hstack([X, T])[self._kept], np.reshape(self._added, (-1, 3))])
        self.X, self.T = rows[:, :2], rows[:, 2:]
        self.held = np.append(held[self._kept], np.zeros(len(self._added), bool))
        self.held[0] &= not self.held.all()

    def add(self, point: tuple[float, float], target: float) -> None:
        """Adds a training sample at `point`, with this `target`."""
        self._added.append((*point, target))
        self.arrange(self.noise, self._share)

    def remove(self, row: int) -> None:
        """Removes the sample in that `row` of `X`, unless it is the last one to train on."""
        if not self.held[row] and np.sum(~self.held) == 1:
            return
        if row < len(self._kept):
            self._removed.add(self._kept[row])
        else:
            del self._added[row - len(self._kept)]
        self.arrange(self.noise, self._share)

    def restore(self) -> None:
        """Undoes every `add` and `remove`."""
        self._added: list[tuple[float, float, float]] = []
        self._removed: set[int] = set()
        self.arrange(self.noise, self._share)

    def scaled(self, X: Array) -> Array:
        """The points `X` as the network in training sees them."""
        return (X - self._origin) / self._unit

    def for_raw_inputs(self, net: bp.Network) -> bp.Network:
        """A copy of `net` whose first layer does the scaling too."""
        raw = net.copy()
        raw.weights[0] /= self._unit
        raw.biases[0] -= raw.weights[0] @ self._origin
        return raw
