"""Seeded work for the training benchmarks."""

import numpy as np

from bp_course import datasets, traffic
from bp_course.training import flatten
from bp_helpers import Array, Network


def random_problem(sizes: list[int], samples: int, output: str) -> tuple[Network, Array, Array]:
    """A sigmoid network, and targets made by another of the same shape."""
    activations = ["sigmoid"] * (len(sizes) - 2) + [output]
    spread = 1 / np.sqrt(max(sizes[:-1]))
    X = np.random.default_rng(0).uniform(-1, 1, (samples, sizes[0]))
    teacher, net = (Network.random(sizes, activations, seed, -spread, spread) for seed in (1, 2))
    return net, X, teacher.predict(X)


def published_traffic() -> tuple[Network, Array, Array]:
    data = traffic.scale(*datasets.traffic())
    return traffic.random_starts(1)[0], data.X, data.T


def assert_same(ours: Network, theirs: Network) -> None:
    np.testing.assert_allclose(flatten(ours.weights, ours.biases), flatten(theirs.weights, theirs.biases), atol=1e-9)


def shape_name(sizes: list[int]) -> str:
    return "-".join(map(str, sizes))
