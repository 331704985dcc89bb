"""Second-order steps over the contours of two weights."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..landscapes import tanh_net
from .descent import PATH, START_MARK, draw_contours
from .still import panels, picture
from .style import INK

MINIMUM = 1, 1.2


@picture
def network_paths(paths: Mapping[str, ArrayLike]) -> tuple[Figure, str]:
    """Each path has a row (w1, w2) for each step."""
    figure, row = panels(len(paths), size=(min(5.5 * len(paths), 9.6), 3.8), sharey=True, squeeze=False)
    for axes, (title, path) in zip(row[0], paths.items(), strict=True):
        draw_contours(axes, tanh_net())
        w1, w2 = np.transpose(path)
        axes.plot(*MINIMUM, "*", color=INK, markersize=11, markerfacecolor="none", zorder=3)
        axes.plot(w1, w2, **PATH)
        axes.plot(w1[0], w2[0], **START_MARK)
        axes.set(title=title, xlim=(-1, 2.5), ylim=(-1.2, 2))
        axes.label_outer()
    return figure, f"Paths over the error contours of the network y = w2 tanh(w1 x), for: {'; '.join(paths)}."
