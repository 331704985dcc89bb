"""Does the slow things that are needed only once, so that the first slider answers at once."""

import importlib

from bp_course import methods, train_many
from bp_course.problems import datasets
from bp_helpers import Network


def warm_up() -> None:
    """Lists the fonts and compiles the training loop. Both are kept in caches on the disk."""
    importlib.import_module("matplotlib.font_manager")
    X, T = datasets.circles()
    net = Network.random([2, 8, 1], ["sigmoid", "sigmoid"])
    # One run by samples, one by batches, and many runs: each is compiled separately.
    for runs, samples, batch_size in [(1, 1, 1), (1, len(X), None), (8, 1, 1)]:
        train_many([net] * runs, X[:samples], T[:samples], methods.Momentum(), 1, batch_size=batch_size)


if __name__ == "__main__":
    warm_up()
