"""The small networks that `forecast` and `classify` average, and the linear fit whose residuals they learn."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bp_course import methods
from bp_course.problems.baselines import least_squares
from bp_course.training import train_many
from bp_helpers import Array, Network

START_RANGE, START_RANGE_OF_ONE_INPUT = 0.5, 4.0
MOST_DIRECT_INPUTS, COMPONENTS = 200, 30
MOST_UNPENALISED_INPUTS = 10

Trained = tuple[list[Network], list[Array]]  # networks from different starts, and the loss of each after every epoch


@dataclass(frozen=True, eq=False)
class Scaling:
    """Each input's mean (`centre`), standard deviation (`scale`) and range, from the training rows alone."""

    centre: Array
    scale: Array
    lowest: Array
    highest: Array

    @classmethod
    def fit(cls, X: Array) -> "Scaling":
        """The scaling of the training rows `X`."""
        lowest, highest = X.min(axis=0), X.max(axis=0)
        varies = highest > lowest
        return cls(np.where(varies, X.mean(axis=0), lowest), np.where(varies, X.std(axis=0), 1), lowest, highest)

    def __call__(self, X: Array) -> Array:
        """An unknown label arrives in `X` as NaN, and is put at the centre: the average of the known ones."""
        return np.nan_to_num((X - self.centre) / self.scale)


@dataclass(frozen=True, eq=False)
class Classifier:
    """The mean of some softmax `networks` on inputs with this `scaling`. With no hidden layer, logistic regression."""

    scaling: Scaling
    networks: list[Network]

    def probabilities(self, X: Array) -> Array:
        """A row for each row of inputs `X`, and a column for each class."""
        if not len(X):
            return np.empty((0, self.networks[0].sizes[-1]))
        return np.mean([net.predict(self.scaling(X)) for net in self.networks], axis=0)


@dataclass(frozen=True, eq=False)
class Predictor:
    """Predicts `level + slopes · x + drift × (steps ahead) + residual_scale × (the mean of the networks)`."""

    scaling: Scaling
    slopes: Array
    level: float
    residual_scale: float = 0.0
    networks: list[Network] = field(default_factory=list)
    drift: float = 0.0
    # If it is anchored: for each subject, the steps of the known rows and their residuals.
    anchors: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def linear(cls, X: Array, t: Array) -> "Predictor":
        """The least-squares fit of `t` to `X`. With too few rows for its inputs, an L2 penalty shrinks its slopes."""
        scaling = Scaling.fit(X)
        scaled, centred = scaling(X), t - t.mean()
        is_wide = X.shape[1] > max(MOST_UNPENALISED_INPUTS, len(X) / 3)
        slopes = _ridge(scaled, centred) if is_wide else least_squares(scaled, centred, rcond=1e-10)[:-1]
        return cls(scaling, slopes, float(t.mean()), float(np.std(centred - scaled @ slopes)))

    def with_networks(
        self, X: Array, t: Array, hidden: int, decays: Sequence[float], starts: int, seed: int, epochs: int
    ) -> dict[float, tuple["Predictor", list[Array]]]:
        """For each of `decays`, this predictor plus networks that learn its residuals, and their losses."""
        residuals = (t - self.predict(X))[:, None] / (self.residual_scale or 1)
        trained = train_networks(self.scaling(X), residuals, hidden, decays, starts, seed, "linear", epochs)
        return {decay: (replace(self, networks=networks), curves) for decay, (networks, curves) in trained.items()}

    def predict(self, X: Array, ahead: Array | float = 0.0) -> Array:
        """The predictions, with no anchor, for inputs `X` that lie `ahead` steps after the last training row."""
        return self.each(X, ahead).mean(axis=0)

    def each(self, X: Array, ahead: Array | float = 0.0) -> Array:
        """As `predict`, but one line of predictions for each network, or a single line if there are none."""
        line = self.level + self.scaling(X) @ self.slopes + self.drift * ahead
        if not self.networks or not len(X):
            return line[None]
        # Outside the training range a network holds its last value, and the line goes on.
        inside = self.scaling(np.clip(X, self.scaling.lowest, self.scaling.highest))
        return line + self.residual_scale * np.array([net.predict(inside)[:, 0] for net in self.networks])


def train_networks(
    X: Array,
    T: Array,
    hidden: int,
    decays: Sequence[float],
    starts: int,
    seed: int,
    output: str,
    epochs: int,
    whitened: bool = False,
) -> dict[float, Trained]:
    """For each of `decays`, so many `starts` of a network that learns `T` from scaled inputs `X` by Rprop.

    With `whitened` it sees uncorrelated combinations of the inputs, and so can find small differences between them.
    """
    basis = _principal_components(X, whitened) if whitened or X.shape[1] > MOST_DIRECT_INPUTS else None
    X = X if basis is None else X @ basis.T
    sizes = [X.shape[1], *([hidden] if hidden else []), T.shape[1]]
    untrained = [
        _start(sizes, output, int(own)) for own in np.random.SeedSequence(seed).generate_state(starts * len(decays))
    ]
    method = methods.WeightDecay(methods.Rprop(), decay=np.repeat(decays, starts)[:, None])
    trained: dict[float, Trained] = {decay: ([], []) for decay in decays}
    for at, run in enumerate(train_many(untrained, X, T, method, epochs=epochs, batch_size=None)):
        net, (networks, curves) = run.network, trained[decays[at // starts]]
        first = net.weights[0] if basis is None else net.weights[0] @ basis
        networks.append(Network([first, *net.weights[1:]], net.biases, net.activations))
        curves.append(np.asarray(run.errors) / len(X))
    return trained


def _principal_components(X: Array, whitened: bool) -> Array:
    """Hundreds of inputs, as in a spectrum, vary together. Their first principal components carry what they know."""
    sample = X[:: len(X) // 1000 + 1]
    _, strengths, directions = np.linalg.svd(sample / np.sqrt(len(sample)), full_matrices=False)
    if whitened:
        return directions / np.where(strengths > 1e-6, strengths, np.inf)[:, None]
    return directions[:COMPONENTS] * 3 / (strengths[0] or 1)


def _start(sizes: list[int], output: str, seed: int) -> Network:
    """With few inputs the hidden units start steep and spread out. Otherwise all would begin as nearly one line."""
    net = Network.random(sizes, [*["tanh"] * (len(sizes) - 2), output], seed, low=-START_RANGE, high=START_RANGE)
    gain = max(min(1, 4 / np.sqrt(sizes[0])), START_RANGE_OF_ONE_INPUT / START_RANGE / sizes[0])
    net.weights[0] *= gain
    net.biases[0] *= gain
    return net


def _ridge(X: Array, t: Array) -> Array:
    """Slopes with the L2 penalty that predicts best when each row in turn is left out."""
    left, strengths, right = np.linalg.svd(X, full_matrices=False)
    penalties = (strengths[0] or 1) ** 2 * np.logspace(-8, 1, 19)[:, None]
    kept = strengths**2 / (strengths**2 + penalties)
    residuals = (t - kept * (left.T @ t) @ left.T) / np.maximum(1 - 1 / len(t) - kept @ left.T**2, 1e-12)
    penalty = penalties[np.argmin(np.sum(residuals**2, axis=1))]
    return strengths / (strengths**2 + penalty) * (left.T @ t) @ right
