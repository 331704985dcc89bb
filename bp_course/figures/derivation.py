"""The pictures that go with the derivation of backpropagation."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bp_course.language import _, pgettext

from .network import Diagram
from .still import panels, picture
from .style import BLUE, GREY, INK, RED


def arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float], colour: str, dash: str = "-") -> None:
    """Draws an arrow of a computational graph."""
    style = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.8, "linestyle": dash, "mutation_scale": 14}
    axes.annotate("", end, start, arrowprops=style)


@picture
def chain() -> tuple[Figure, str]:
    """Draws the computational graph of two units in a chain, with the local derivative on each arrow."""
    figure, axes = panels(size=(9.6, 2.9))
    axes.set(xlim=(-0.35, 5.3), ylim=(-1.15, 1.5))
    axes.set_axis_off()
    centred = {"ha": "center", "va": "center"}
    box = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": GREY}
    for place, name in enumerate(["x", "z^{(1)}", "a", "z^{(2)}", "y", "E"]):
        axes.annotate(f"${name}$", (place, 0), size=15, bbox=box, **centred)
    slopes = ["w^{(1)}", r"\sigma'(z^{(1)})", "w^{(2)}", r"\sigma'(z^{(2)})", "y - t"]
    for place, slope in enumerate(slopes):
        arrow(axes, (place + 0.19, 0), (place + 0.81, 0), BLUE)
        axes.text(place + 0.5, -0.3, f"${slope}$", size=13, color=BLUE, ha="center", va="center")
    for layer, place, carried in [(1, 1, "x"), (2, 3, "a")]:
        for side, name, slope in [(-1, "w", carried), (1, "b", "1")]:
            axes.annotate(f"${name}^{{({layer})}}$", (place + 0.4 * side, 1.2), size=15, bbox=box, **centred)
            arrow(axes, (place + 0.33 * side, 0.92), (place + 0.08 * side, 0.28), BLUE)
            axes.text(place + 0.31 * side, 0.55, f"${slope}$", size=13, color=BLUE, ha="center", va="center")
    for layer, start, end in [(2, 5, 3), (1, 3, 1)]:
        arrow(axes, (start - 0.2, -0.8), (end + 0.17, -0.8), RED, "--")
        axes.text(end, -0.8, rf"$\delta^{{({layer})}}$", size=15, color=RED, ha="center", va="center")
    return figure, (
        _(
            "The computational graph from x through z(1), a, z(2) and y to E, with the weights and biases feeding "
            "each z. Each arrow carries its local derivative. Dashed arrows run back from E to delta(2) and on to "
            "delta(1)."
        )
    )


@picture
def why_a_sum() -> tuple[Figure, str]:
    """Draws the paths from one hidden unit to E, forward and backward, to show why its δ is a sum."""
    figure, both = panels(2, size=(9.6, 3.4))
    for axes, backward in zip(both, (False, True), strict=True):
        diagram = Diagram(axes, [1, 3, 1], layer_gap=2.1)
        diagram.light([(0, 0)], diagram.arrows, backward)
        diagram.label_unit((0, 0), "$a_j$", size=13)
        diagram.label_unit((2, 0), "$E$", size=13)
        for k in (1, 2, 3):
            diagram.label_unit((1, k - 1), f"$z_{k}$", size=13)
            diagram.label_link(
                (1, k - 1, 0), rf"$\delta_{k}\, w_{{{k}j}}$" if backward else f"$w_{{{k}j}}$", 0.6, size=13
            )
            diagram.label_link((2, 0, k - 1), rf"$\delta_{k}$", 0.4, size=13)
    both[0].set_title(_("Forward: one change reaches E by three paths"))
    both[1].set_title(_("Backward: the three terms add up"))
    total = r"$\partial E/\partial a_j = \delta_1 w_{1j} + \delta_2 w_{2j} + \delta_3 w_{3j}$"
    both[1].text(2.1, -1.65, total, ha="center", va="center", size=13, color=RED)
    return figure, (
        _(
            "Hidden unit j feeds three output units, and each of them feeds E. Going back, each path brings "
            "its delta times its weight, and the three are added."
        )
    )


def _matrix(axes: Axes, left: float, name: str, sides: tuple[str, str], lit: tuple[int | None, int | None]) -> float:
    """Draws a grid with a row, a column or one entry shaded, and returns its right edge."""
    rows, columns = ({"samples": 4, "hidden": 3, "outputs": 2}[side] for side in sides)
    words = {"samples": _("samples"), "hidden": pgettext("a side of a matrix", "hidden"), "outputs": _("outputs")}
    for row in range(rows):
        for column in range(columns):
            shaded = lit[0] in (None, row) and lit[1] in (None, column)
            corner = (left + column, rows / 2 - row - 1)
            axes.add_patch(Rectangle(corner, 1, 1, facecolor="#F2CF7F" if shaded else "white", edgecolor=GREY))
    axes.text(left + columns / 2, 2.3, name, ha="center", size=13)
    axes.text(left + columns / 2, -rows / 2 - 0.2, words[sides[1]], ha="center", va="top", color=GREY, size=9.5)
    axes.text(left - 0.1, 0, words[sides[0]], ha="right", va="center", rotation=90, color=GREY, size=9.5)
    return left + columns


@picture
def matrix_products() -> tuple[Figure, str]:
    """Draws the matrix products of (3.7) and (3.8) as grids, to show which index each sums over."""
    figure, (back, gradient) = panels(2, size=(9.6, 2.5), width_ratios=[13.5, 15.5], gridspec_kw={"wspace": 0.12})
    products = {
        back: [
            (r"$\delta^{(2)}$", ("samples", "outputs"), (1, None)),
            ("$W^{(2)}$", ("outputs", "hidden"), (None, 2)),
            (r"$\partial E/\partial A$", ("samples", "hidden"), (1, 2)),
        ],
        gradient: [
            (r"$\delta^{(2)\top}$", ("outputs", "samples"), (0, None)),
            ("$A$", ("samples", "hidden"), (None, 2)),
            (r"$\partial E/\partial W^{(2)}$", ("outputs", "hidden"), (0, 2)),
        ],
    }
    for axes, matrices in products.items():
        left = 0.0
        for matrix, sign in zip(matrices, ["×", "=", ""], strict=True):
            left = _matrix(axes, left, *matrix) + 2
            axes.text(left - 1.35, 0, sign, ha="center", va="center", size=14, color=INK)
        axes.set(xlim=(-1, left - 1.5), ylim=(-3, 3.6), aspect="equal")
        axes.set_axis_off()
    back.set_title(_("In (3.7): the sum runs over the outputs"))
    gradient.set_title(_("In (3.8): the sum runs over the samples"))
    return (
        figure,
        _("Two matrix products drawn as grids. In each, one row times one column gives one entry of the result."),
    )
