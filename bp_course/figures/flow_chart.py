"""The flow chart of the traffic script."""

from matplotlib.figure import Figure

from bp_course.language import N_, _

from .still import panels, picture
from .style import BLUE, GREY, INK, ORANGE

# Each box is at (column, row), counted from the top left.
BOXES = {
    (0, 0): N_("Scale inputs and\ntargets to [−1, 1]"),
    (0, 1): N_("Add a little noise\nto the targets"),
    (0, 2): N_("Draw weights and\nbiases from [0, 1]"),
    (1, 0): N_("Take the next\nyear's sample"),
    (1, 1): N_("Forward: sigmoid a,\nthen sigmoid y"),
    (1, 2): N_("Backward: output δ,\nthen hidden δ"),
    (1, 3): N_("Step every weight,\nwith momentum"),
    (2, 3): N_("Was that the\n20th sample?"),
    (3, 3): N_("Record the error\nof that sample"),
    (3, 1.5): N_("Below 0.00065, or\n50,000 epochs done?"),
    (4, 1.5): N_("Stop, and plot\nthe errors"),
}
QUESTIONS = {(2, 3), (3, 1.5)}
HALF_WIDTH, HALF_HEIGHT = 0.4, 0.3

# Each arrow runs through its corners, from the middle of one box to the middle of another.
ARROWS: list[tuple[str, list[tuple[float, float]]]] = [
    ("", [(0, 0), (0, 1)]),
    ("", [(0, 1), (0, 2)]),
    ("", [(0, 2), (0.48, 2), (0.48, 0), (1, 0)]),
    ("", [(1, 0), (1, 1)]),
    ("", [(1, 1), (1, 2)]),
    ("", [(1, 2), (1, 3)]),
    ("", [(1, 3), (2, 3)]),
    (N_("no"), [(2, 3), (2, 0), (1, 0)]),
    (N_("yes"), [(2, 3), (3, 3)]),
    ("", [(3, 3), (3, 1.5)]),
    (N_("no: a new epoch"), [(3, 1.5), (3, -0.7), (1, -0.7), (1, 0)]),
    (N_("yes"), [(3, 1.5), (4, 1.5)]),
]


@picture
def traffic_script() -> tuple[Figure, str]:
    """Draws the flow chart of the published traffic script."""
    figure, axes = panels(size=(9.6, 3.9))
    axes.set(xlim=(-0.42, 4.42), ylim=(3.4, -0.8))
    axes.axis("off")
    for (x, y), words in BOXES.items():
        colour, dash = (ORANGE, "--") if (x, y) in QUESTIONS else (BLUE, "-")
        size = {"width": 2 * HALF_WIDTH, "height": 2 * HALF_HEIGHT, "bottom": y - HALF_HEIGHT}
        axes.bar(x, **size, facecolor=(colour, 0.12), edgecolor=colour, linestyle=dash)
        axes.text(x, y, _(words), ha="center", va="center", fontsize=9.5, color=INK)
    for label, corners in ARROWS:
        points = [_on_edge(*corners[:2]), *corners[1:-1], _on_edge(corners[-1], corners[-2])]
        axes.plot(*zip(*points[:-1], strict=True), "-", color=GREY, linewidth=1.2)
        tip = {"arrowstyle": "-|>", "color": GREY, "linewidth": 1.2, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", points[-1], points[-2], arrowprops=tip)
        axes.annotate(_(label), points[0], (3, 6), textcoords="offset points", fontsize=9.5, color=INK)
    return figure, (
        _(
            "Flow chart of the script: scale, add noise and draw weights; then for each sample a forward pass, a "
            "backward pass and a step; after each epoch, record the last sample's error, and stop if it is small."
        )
    )


def _on_edge(box: tuple[float, float], towards: tuple[float, float]) -> tuple[float, float]:
    """Where a level or upright line from the middle of a box leaves it."""
    (x, y), (to_x, to_y) = box, towards
    return min(max(to_x, x - HALF_WIDTH), x + HALF_WIDTH), min(max(to_y, y - HALF_HEIGHT), y + HALF_HEIGHT)
