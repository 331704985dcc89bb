"""A learning rate that steers itself."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bp_course.language import _

from .still import panels, picture
from .style import BLUE, RED


@picture
def error_and_rate(errors: ArrayLike, rates: ArrayLike) -> tuple[Figure, str]:
    """Draws the error and the learning rate after each epoch, side by side."""
    figure, (left, right) = panels(2)
    epochs = np.arange(1, np.size(errors) + 1)
    left.plot(epochs, errors, color=BLUE)
    right.plot(epochs, rates, "-", color=RED)
    left.set(xlabel=_("epoch"), ylabel=_("error E"), ylim=(0, None))
    right.set(xlabel=_("epoch"), ylabel=_("learning rate η"), ylim=(0, None))
    left.grid()
    right.grid()
    return figure, _("The error after each epoch, beside the learning rate that the rule had reached by then.")
