"""Pictures of 8 × 8 digits, and of the weights that read them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import _, listed, pgettext

from .still import panels, picture
from .style import BLUE, GREY, RED

INK_LOOK: dict[str, Any] = {"cmap": "gray_r", "vmin": 0, "vmax": 1}
SIGNED_MAP = LinearSegmentedColormap.from_list("signed", [BLUE, "#FFFFFF", RED])
MOST_MISREAD, MOST_UNITS = 20, 8


def _tiles(images: ArrayLike, titles: Sequence[str], columns: int, row_height: float, **look: Any) -> Figure:
    rows = -(-len(titles) // columns)
    figure, grid = panels(columns, rows, size=(9.6, 0.4 + row_height * rows), squeeze=False)
    for axes, image, title in zip(grid.flat, np.reshape(images, (-1, 8, 8)), titles, strict=False):
        axes.imshow(image, **look)
        axes.set(xticks=[], yticks=[])
        axes.set_title(title, size=10)
        axes.spines[:].set(visible=True, color=GREY)
    for axes in grid.flat[len(titles) :]:
        axes.set_axis_off()
    return figure


@picture
def examples(X: bp.Array, labels: bp.Array, rows: int = 3) -> tuple[Figure, str]:
    """Draws a column of examples for each digit, taken evenly from all of them."""
    of_each = [np.flatnonzero(labels == digit) for digit in range(10)]
    chosen = [found[row * len(found) // rows] for row in range(rows) for found in of_each]
    titles = [_("label {digit}").format(digit=digit) for digit in range(10)] + [""] * (len(chosen) - 10)
    figure = _tiles(X[chosen], titles, 10, 0.95, **INK_LOOK)
    figure.supxlabel(_("class"), size=10)
    figure.supylabel(pgettext("of a digit", "example"), size=10)
    return figure, _("{rows} handwritten examples of each digit from 0 to 9, as 8 by 8 grey pixels.").format(rows=rows)


@picture
def misread(X: bp.Array, labels: bp.Array, Y: bp.Array) -> tuple[Figure, str]:
    """Draws the digits that the probabilities `Y` get wrong: up to 20, the most confident first."""
    wrong = np.flatnonzero(Y.argmax(axis=1) != labels)
    if not len(wrong):
        raise ValueError(_("Every one of these digits is read correctly, so there is nothing to draw."))
    shown = wrong[np.argsort(-Y[wrong].max(axis=1))][:MOST_MISREAD]
    readings = [{"digit": labels[s], "read": Y[s].argmax(), "y": Y[s].max()} for s in shown]
    titles = [_("{digit} read as {read}\ny = {y:.2f}").format(**reading) for reading in readings]
    figure = _tiles(X[shown], titles, min(len(shown), 10), 1.6, **INK_LOOK)
    figure.supxlabel(_("mistakes, from the most confident to the least"), size=10)
    mistakes = listed(_("{digit} as {read}").format(**reading) for reading in readings)
    return figure, _("Digits that the network reads wrongly, the most confident first: {mistakes}.").format(
        mistakes=mistakes
    )


@picture
def hidden_units(net: bp.Network) -> tuple[Figure, str]:
    """The incoming weights, as images, of the eight hidden units with the largest outgoing weights."""
    W1, W2 = net.weights
    units = np.argsort(-np.linalg.norm(W2, axis=0))[:MOST_UNITS]
    title = _("unit {unit}\nfor {favoured}, against {opposed}")
    titles = [title.format(unit=j, favoured=W2[:, j].argmax(), opposed=W2[:, j].argmin()) for j in units]
    limit = np.abs(W1[units]).max()
    figure = _tiles(W1[units], titles, 4, 1.9, cmap=SIGNED_MAP, vmin=-limit, vmax=limit)
    figure.supxlabel(_("each image has a weight for each of the 8 × 8 pixels"), size=10)
    figure.colorbar(figure.axes[0].images[0], ax=figure.axes, label=_("weight from the pixel"), shrink=0.8)
    return figure, _(
        "The 64 weights into each of {count} hidden units, drawn as images: patches of either sign."
    ).format(count=len(units))
