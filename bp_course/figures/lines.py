"""The plot that every lesson needs: a few named curves."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .still import Picture, panels, picture


@picture
def curves(
    lines: Mapping[str, ArrayLike], x: ArrayLike | None = None, *, xlabel: str, ylabel: str, **axis_settings: Any
) -> tuple[Figure, str]:
    """Draws each line against `x`, or against 1, 2, 3, … Other settings, such as `yscale`, go to the axes."""
    figure, axes = panels()
    for name, values in lines.items():
        axes.plot(np.arange(1, np.size(values) + 1) if x is None else x, values, label=name)
    axes.set(xlabel=xlabel, ylabel=ylabel, **axis_settings)
    axes.grid()
    if len(lines) > 1:
        axes.legend()
    return figure, f"Line chart of {ylabel} against {xlabel}, for: {'; '.join(lines)}."


def error_curves(errors: Mapping[str, ArrayLike], **axis_settings: Any) -> Picture:
    """E after each epoch, on a logarithmic scale."""
    return curves(errors, **{"xlabel": "epoch", "ylabel": "error E", "yscale": "log", **axis_settings})
