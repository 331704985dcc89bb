"""From MATLAB's layout, where columns are samples, to the course's, where rows are."""

import numpy as np
from numpy.typing import ArrayLike

from bp_helpers import Array


def matrix(data: ArrayLike, name: str) -> Array:
    """`data` as a finite two-dimensional array. A flat list is one row."""
    try:
        values = np.array(data, dtype=float, copy=None, ndmin=2)
    except (TypeError, ValueError):
        several = " If it came from mapminmax or premnmx, unpack it: pn, ps = mapminmax(p)."
        raise ValueError(
            f"{name} must be a matrix of numbers, with rows of equal length.{several * isinstance(data, tuple)}"
        ) from None
    if values.ndim > 2 or values.size == 0:
        raise ValueError(f"{name} must be a row or a matrix, with something in it; got shape {np.shape(data)}.")
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise ValueError(f"{name} holds {values[row, column]} in row {row}, column {column} (counting from 0).")
    return values


def samples(data: ArrayLike, rows: int, name: str) -> Array:
    """A matrix of `rows` rows, turned so that its rows are samples. A flat list is one row, or else one sample."""
    values = matrix(data, name)
    if len(values) == rows:
        return values.T
    if np.shape(data) == (rows,):
        return values
    cure = "If your samples are in rows, transpose them before minmax and newff too."
    raise ValueError(
        f"{name} has shape {values.shape}, but shape ({rows}, samples) is needed: as in MATLAB, each column is one "
        f"sample. {f'To mend it, transpose it: {name}.T.' if values.shape[1] == rows else cure}"
    )


def check_paired(X: Array, T: Array) -> None:
    if len(X) != len(T):
        raise ValueError(
            f"P has shape {X.T.shape} and T has shape {T.T.shape}, but both need one column for each sample. "
            "If your samples are in rows, transpose them, as P.T and T.T, before minmax and newff too."
        )
