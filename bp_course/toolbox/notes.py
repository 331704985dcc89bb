"""What a user should know about a finished run."""

import numpy as np

from bp_course.training import Run

from .data import Data
from .network import Net
from .parameters import unused

LARGE_TARGET = 100  # starting weights give outputs of about 1
DIVERGED = "Training diverged, and the network is of no use. Scale P and T with mapminmax, or make lr smaller."
ALL_NOISE = "trainbr took them for noise. Call init, train 5 epochs with trainlm, and go on with trainbr."


def notes_on(net: Net, data: Data, run: Run, error: float) -> list[str]:
    """`error` is E of the network that is returned, on the training `data`."""
    notes = []
    if net._inputs.processFcns:
        notes.append(
            f"P and T were scaled by mapminmax: print(net) shows how. The {net.performFcn} is in scaled units."
        )
    elif _far_outside(data.X, net._inputs.range):
        notes.append("P lies far outside the ranges given to newff, so the units began saturated. Is only one scaled?")
    if run.outcome != "goal" and (largest := np.abs(data.T).max()) > LARGE_TARGET:
        notes.append(f"The targets reach {largest:g}. Scaled by mapminmax, they would be far easier to learn.")
    if names := unused(net.trainParam):
        notes.append(f"{net.trainFcn} does not use {', '.join(names)}.")
    if run.outcome == "diverged":
        notes.append(DIVERGED)
    elif _no_better_than_the_mean(data.T, error):
        cure = ALL_NOISE if net.trainFcn == "trainbr" else "Scale P and T, train longer, or call init."
        notes.append(f"The network fits no better than the targets' mean. {cure}")
    return notes


def _far_outside(X: np.ndarray, ranges: np.ndarray) -> bool:
    """Whether the inputs reach more than a whole range beyond it."""
    low, high = ranges.min(), ranges.max()
    return bool(X.min() < 2 * low - high or X.max() > 2 * high - low)


def _no_better_than_the_mean(T: np.ndarray, error: float) -> bool:
    spread = T - T.sum(axis=0) / len(T)
    return bool(0 < 0.99 * np.vdot(spread, spread) <= 2 * error)
