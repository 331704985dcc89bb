"""MATLAB's data files."""

import io

import numpy as np

from bp_course.language import _, listed
from bp_course.own_data.wording import quoted
from bp_helpers import Array

from . import limits

MAT_FILE = (b"MATLAB 5.0 MAT-file", b"MATLAB 7.3 MAT-file")


def variables(data: bytes) -> dict[str, np.ndarray]:
    """The variables of the .mat file whose content is `data`, by name."""
    from scipy.io import loadmat

    try:
        content = loadmat(io.BytesIO(data), mat_dtype=True)
    except Exception as problem:  # SciPy's reader raises many kinds for a damaged file
        advice = _("This .mat file cannot be read ({problem}). Save it again in MATLAB with save(…, '-v7').")
        raise ValueError(advice.format(problem=problem)) from None
    return {name: value for name, value in content.items() if not name.startswith("__")}


def as_columns(data: bytes, only: str | None, notes: list[str]) -> dict[str, Array]:
    """The matrices of a .mat file, or `only` one, as the columns of a table. Samples run along the size they share."""
    found = {
        name: value
        for name, value in variables(data).items()
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.ndim == 2 and value.size > 1
    }
    chosen = {name: value for name, value in found.items() if only in (None, name)}
    if not chosen:
        problem = _("Found no such matrix of numbers in the .mat file. Its matrices: {names}.")
        raise ValueError(problem.format(names=quoted(*found) or "–"))
    sizes = [size for size in max(chosen.values(), key=np.size).shape if size > 1]
    rows = max(sizes, key=lambda size: sum(size in value.shape for value in chosen.values()))
    chosen = {name: value if len(value) == rows else value.T for name, value in chosen.items() if rows in value.shape}
    limits.check_size(rows, sum(value.shape[1] for value in chosen.values()))
    shapes = listed(f"{name} ({value.shape[0]} × {value.shape[1]})" for name, value in found.items())
    note = _("The file holds {shapes}. Read {names} as {rows:,} rows.")
    notes.append(note.format(shapes=shapes, names=quoted(*chosen), rows=rows))
    return {
        name if value.shape[1] == 1 else f"{name}_{number}": column.astype(float)
        for name, value in chosen.items()
        for number, column in enumerate(value.T, 1)
    }
