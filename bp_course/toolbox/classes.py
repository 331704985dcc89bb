"""Classes as numbers and as columns of 0 and 1. Class numbers are data, so they count from 1, as in MATLAB."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_course.checks import whole_number
from bp_course.figures.evaluation import confusion_counts
from bp_course.language import _
from bp_helpers import Array, one_hot

from .caller import Results
from .matrices import matrix, same_shape

MOST_CLASSES = 10_000


def ind2vec(ind: ArrayLike, N: int | None = None) -> Array:
    """A column for each class number in `ind`, counting from 1, with 1 in that row and 0 in the others.

    `N` is the number of classes. The default is the largest in `ind`.
    """
    labels = matrix(ind, "ind")
    if 1 not in labels.shape or np.any(labels % 1) or labels.min() < 1 or labels.max() > MOST_CLASSES:
        raise ValueError(
            _(
                "ind must be one row of class numbers from 1 to {most:,}; got shape {shape}, with numbers from "
                "{lowest:g} to {highest:g}. If yours count from 0, write ind2vec(ind + 1)."
            ).format(most=MOST_CLASSES, shape=labels.shape, lowest=labels.min(), highest=labels.max())
        )
    largest = int(labels.max())
    return one_hot(labels.ravel() - 1, largest if N is None else whole_number("N", N, largest)).T


def vec2ind(vec: ArrayLike) -> Any:
    """A row with the class of each column of `vec`, which is the place of its largest entry, counting from 1."""
    return matrix(vec, "vec").argmax(axis=0)[None] + 1


def full(x: ArrayLike) -> Array:
    """The matrix `x` itself. Scripts call it on the result of `ind2vec`, which in MATLAB is sparse."""
    return matrix(x, "x", finite=False)


def confusion(T: ArrayLike, Y: ArrayLike) -> Results:
    """`c, cm = confusion(T, Y)` or `c, cm, ind, per = confusion(T, Y)` judges a classifier.

    Parameters
    ----------
    T, Y : matrix
        The targets and the outputs, with a row for each class. A single row means two classes: 1, and then 0.
        Columns with a NaN are left out.

    Returns
    -------
    c : float
        The share of the samples that are put in the wrong class.
    cm : array of shape (classes, classes)
        Entry [i, j] counts the samples of class i that were put in class j.
    ind : list of lists
        `ind[i][j]` has the column numbers of those samples.
    per : array of shape (classes, 4)
        For each class: false negatives over the outputs that are negative, false and true positives over those that
        are positive, and true negatives over those that are negative.
    """
    T, Y, columns = by_class(T, Y)
    actual, predicted, classes = T.argmax(axis=0), Y.argmax(axis=0), range(len(T))
    counts = confusion_counts(actual, predicted, len(T))
    indices = [[columns[(actual == i) & (predicted == j)] for j in classes] for i in classes]
    right, positive = np.diag(counts), counts.sum(axis=0)
    missed, negative = counts.sum(axis=1) - right, len(columns) - positive
    wholes = np.maximum([negative, positive, positive, negative], 1)
    shares = np.array([missed, positive - right, right, negative - missed]) / wholes
    return Results([float(np.mean(actual != predicted)), counts, indices, shares.T])


def by_class(T: ArrayLike, Y: ArrayLike) -> tuple[Array, Array, Any]:
    """The columns of the targets `T` and outputs `Y` that hold no NaN, with a row for each class, and their numbers."""
    T, Y = same_shape(T, Y)
    (columns,) = np.nonzero(~np.isnan(T + Y).any(axis=0))
    T, Y = T[:, columns], Y[:, columns]
    if len(T) == 1:
        T, Y = np.vstack([T, 1 - T]), np.vstack([Y, 1 - Y])
    if not len(columns) or T.min() < 0 or T.max() > 1 or np.any(np.sum(T >= 0.5, axis=0) != 1):
        raise ValueError(
            _(
                "Each column of T must have 1 in the row of its class, and 0 in the others. For class numbers, use "
                "ind2vec. The targets come first, and then the outputs."
            )
        )
    return T, Y, columns
