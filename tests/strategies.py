"""Random networks with data, for property tests."""

import numpy as np
from hypothesis import strategies as st

import bp_helpers as bp
from bp_course.training import flatten

SMOOTH = ["sigmoid", "tanh", "linear"]


@st.composite
def problems(draw, activations=tuple(bp.ACTIVATIONS), widest=19):
    sizes = draw(st.lists(st.integers(1, widest), min_size=2, max_size=4))
    names = [draw(st.sampled_from(activations)) for _ in sizes[1:]]
    samples, seed = draw(st.integers(1, 21)), draw(st.integers(0, 1000))
    rng = np.random.default_rng(seed)
    X, T = rng.normal(size=(samples, sizes[0])), rng.uniform(size=(samples, sizes[-1]))
    return bp.Network.random(sizes, names, seed=seed + 1), X, T


def flat(net):
    return flatten(net.weights, net.biases)
