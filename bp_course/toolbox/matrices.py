"""From MATLAB's layout, where columns are samples, to the course's, where rows are."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import _, listed, sentences
from bp_helpers import Array


def is_empty(argument: Any) -> bool:
    """Whether `argument` is skipped, for which scripts write []."""
    return argument is None or (isinstance(argument, list | np.ndarray) and len(argument) == 0)


def matrix(data: ArrayLike, name: str, finite: bool = True) -> Array:
    """`data`, called `name` in errors, as a two-dimensional array, `finite` by default. A flat list is one row."""
    try:
        values = np.array(data, dtype=float, copy=None, ndmin=2)
    except (TypeError, ValueError):
        problem = _("{name} must be a matrix of numbers, with rows of equal length.").format(name=name)
        unpack = _("If it came from mapminmax or premnmx, unpack it: pn, ps = mapminmax(p).")
        raise ValueError(sentences(problem, unpack) if isinstance(data, tuple) else problem) from None
    if values.ndim > 2 or values.size == 0:
        raise ValueError(
            _("{name} must be a row or a matrix, with something in it; got shape {shape}.").format(
                name=name, shape=np.shape(data)
            )
        )
    if finite and not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise ValueError(
            _("{name} holds {value} in row {row}, column {column} (counting from 0).").format(
                name=name, value=values[row, column], row=row, column=column
            )
        )
    return values


def samples(data: ArrayLike, rows: int, name: str) -> Array:
    """`data`, called `name`, which must have so many `rows`, turned so that its rows are samples."""
    values = _columns(data, rows, name)
    if len(values) == rows:
        return values.T
    problem = _("{name} has shape {shape}, but shape ({rows}, samples) is needed: each column is one sample.").format(
        name=name, shape=values.shape, rows=rows
    )
    if values.shape[1] == rows:
        advice = _(
            "If its samples are in rows, transpose it: {name}.T. If they are in columns, then the network or the "
            "scaling was made from transposed data, and must be made again."
        ).format(name=name)
    else:
        advice = _("If your samples are in rows, transpose them before minmax and newff too.")
    raise ValueError(sentences(problem, advice))


def paired(P: ArrayLike, T: ArrayLike, inputs: int | None = None, outputs: int | None = None) -> tuple[Array, Array]:
    """`P` and `T` with their samples in rows. They must suit a network's `inputs` and `outputs`, if those are known."""
    given, P, T = (P, T), _columns(P, inputs, "P"), _columns(T, outputs, "T")

    def fit(p: Array, t: Array) -> bool:
        return p.shape[1] == t.shape[1] and inputs in (None, len(p)) and outputs in (None, len(t))

    if fit(P, T):
        return P.T, T.T
    P, T = (np.atleast_2d(np.asarray(part, dtype=float)) for part in given)  # in the message, a flat list is a row
    shapes = _("P has shape {p_shape} and T has shape {t_shape}.").format(p_shape=P.shape, t_shape=T.shape)
    agree = P.shape[1] == T.shape[1]
    transposes = {"P.T, T": (P.T, T), "P, T.T": (P, T.T), "P.T, T.T": (P.T, T.T)}
    mended = next((written for written, pair in transposes.items() if fit(*pair)), None)
    # A transpose is advised only if it is known to work, and P and T do not already look right.
    if mended and not (agree and P.shape[1] > max(len(P), len(T))):
        advice = _("Each column must be one sample, so transpose: give {mended}.").format(mended=mended)
    elif not agree:
        advice = _(
            "Both need one column for each sample. If your samples are in rows, transpose them before minmax and newff "
            "too."
        )
    elif len(P) != inputs == P.shape[1]:
        advice = _(
            "But the network has {inputs} inputs, one for each sample, so newff was given the transpose, as in "
            "minmax(P.T). Make the network again from P as it is here, with minmax(P)."
        ).format(inputs=inputs)
    else:
        advice = _(
            "That means {p_rows} input(s) and {t_rows} output(s), but the network has {inputs} and {outputs}. Make it "
            "again from these data. In newff(minmax(P), S), the last size in S is the number of outputs."
        ).format(p_rows=len(P), t_rows=len(T), inputs=inputs, outputs=outputs)
    raise ValueError(sentences(shapes, advice))


def same_shape(T: ArrayLike, Y: ArrayLike) -> tuple[Array, Array]:
    """The targets `T` and the outputs `Y` as matrices of one shape. They may hold NaN."""
    T, Y = matrix(T, "T", finite=False), matrix(Y, "Y", finite=False)
    if T.shape != Y.shape:
        raise ValueError(
            _("The targets have shape {t_shape} and the outputs {y_shape}. Does one need a transpose?").format(
                t_shape=T.shape, y_shape=Y.shape
            )
        )
    return T, Y


def first_few(items: Any, most: int = 10) -> str:
    """The `items`, such as column numbers, as a list in prose, with … for any after the first `most`."""
    return listed([*items[:most], *["…"] * (len(items) > most)])


def _columns(data: ArrayLike, rows: int | None, name: str) -> Array:
    """A flat list is one row, or else one sample of so many `rows`."""
    values = matrix(data, name)
    return values.T if values.shape == (1, rows) and np.ndim(data) == 1 else values
