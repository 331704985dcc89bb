"""Lesson 14's picture, and the layout of its lab: a computational graph, drawn from the nodes on a tape."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count, pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text

from bp_course.language import _, listed, with_minus

from .still import panels, picture
from .style import BLUE, FAINT, GREY, INK, RED

Node = Any  # lesson 14's Value: it has a `number`, and `parents`, which are pairs (node, local slope)
Point = tuple[float, float]
APART = 0.44  # rows between two arrows that join the same two nodes
BEFORE_CROSSING = 0.36  # arrows that cross halfway have their labels this far along
LANE = 0.65  # rows between the arrows that pass below all the nodes


def _parents(node: Node) -> list[tuple[Node, float]]:
    return node.parents if hasattr(node, "parents") else node.sources  # their name in a lesson saved by version 0.3


def places(nodes: list[Node]) -> dict[Node, tuple[int, int]]:
    """A (column, row) for each of `nodes`, so that arrows point right. A node stands just before its first child."""

    def depth(node: Node) -> int:
        return 1 + max((depth(parent) for parent, _slope in _parents(node)), default=-1)

    children = {node: [child for child in nodes if node in dict(_parents(child))] for node in nodes}
    columns: dict[Node, int] = {}
    for node in sorted(nodes, key=depth, reverse=True):
        columns[node] = min((columns[child] - 1 for child in children[node]), default=depth(node))
    found: dict[Node, tuple[int, int]] = {}

    def height(node: Node) -> tuple[Any, ...]:  # in the order of their children, so that few arrows cross
        return min((found[child] for child in children[node]), default=(0, 0)), not _parents(node)

    for column in sorted(set(columns.values()), reverse=True):
        in_order = sorted((node for node in nodes if columns[node] == column), key=height)
        found |= {node: (column, row) for row, node in enumerate(in_order)}
    return found


def routes(place: Mapping[Node, tuple[int, int]]) -> list[tuple[Node, Node, float, list[Point]]]:
    """The parent, child, slope and corners of each arrow. None passes through a `place`, and no two share a middle."""
    taken: set[Point] = set(place.values())
    arrows, halfway = [], defaultdict(list)
    for node, (right, top) in place.items():
        for parent, slope in _parents(node):
            left, bottom = place[parent]
            corners: list[Point] = [(left, bottom), (right, top)]
            if passed := range(left + 1, right):
                lanes = (lane for step in count(1) for lane in (bottom, top, -LANE * step, max(bottom, top) + step))
                lane = next(lane for lane in lanes if taken.isdisjoint((column, lane) for column in passed))
                corners[1:1] = [(column, lane) for column in passed]
                taken.update(corners)
            else:
                halfway[left + 0.5, (bottom + top) / 2].append(corners)
            arrows.append((parent, node, slope, corners))
    for meeting in halfway.values():
        ends = [tuple(corners) for corners in meeting]
        along = BEFORE_CROSSING if len(set(ends)) > 1 else 0.5
        for index, ((x0, y0), (x1, y1)) in enumerate(ends):
            aside = APART * (ends[:index].count(ends[index]) - (ends.count(ends[index]) - 1) / 2)
            meeting[index].insert(1, (x0 + along * (x1 - x0), y0 + along * (y1 - y0) + aside))
    return arrows


def draw_arrow(
    axes: Axes, corners: list[Point], parent: Any, child: Any, is_backward: bool, colour: str
) -> list[Annotation]:
    """The pieces of an arrow through `corners`, between the patches of its `parent` and its `child`."""
    pieces = []
    for start, end in pairwise(corners):
        is_first, is_last = start == corners[0], end == corners[-1]
        ends = {
            "arrowstyle": "<|-" if is_backward and is_first else "-|>" if is_last and not is_backward else "-",
            "color": colour,
            "patchA": parent if is_first else None,
            "patchB": child if is_last else None,
            "shrinkA": 2 * is_first,
            "shrinkB": 2 * is_last,
        }
        pieces.append(axes.annotate("", end, start, arrowprops=ends))
    return pieces


def slope_label(axes: Axes, corners: list[Point], label: str, size: float) -> Text:
    """Writes `label` beside the arrow through `corners`."""
    (left, bottom), (x, y), (right, top) = corners[0], corners[1], corners[-1]
    fall = bottom - top if right - left == 1 else 0
    if x % 0.5 and fall < 0:  # above it is the label of the arrow that it crosses
        return axes.text(x, y, label, size=size, ha="left", va="top")
    side = "left" if fall > 0 else "right" if fall < 0 else "center"
    return axes.text(x + 0.02 * fall, y + 0.04, label, size=size, ha=side, va="bottom")


@picture
def computational_graph(
    nodes: Mapping[str, Node], forward: Mapping[Node, float] | None = None, reverse: Mapping[Node, float] | None = None
) -> tuple[Figure, str]:
    """Draws `nodes`, a mapping from a step such as "z = wx" to its `Value`, with a local slope on each arrow.

    `forward` or `reverse` gives each node's derivative in that mode, to show in place of its value.
    """
    place = places(list(nodes.values()))
    names = {node: step.partition("=")[0].strip() for step, node in nodes.items()}
    for node, name in names.items():
        if any(parent not in place for parent, _slope in _parents(node)):
            problem = _("A parent of {name} is not among the nodes. Give each step of the formula a name.")
            raise ValueError(problem.format(name=name))
    arrows = routes(place)
    across, up = zip(*place.values(), *(corner for *_ends, corners in arrows for corner in corners), strict=True)
    figure, axes = panels(size=(min(2.4 * (max(across) + 1), 9.6), 1.1 + 1.1 * (max(up) - min(up))))
    axes.set(xlim=(-0.35, max(across) + 0.35), ylim=(min(up) - 0.35, max(up) + 0.45))
    axes.set_axis_off()
    numbers = reverse or forward or {node: node.number for node in place}
    mark, colour = (r"\bar", RED) if reverse else (r"\dot", BLUE) if forward else ("", INK)
    boxes = {}
    for step, node in nodes.items():
        box = {"boxstyle": "round,pad=0.35", "facecolor": "white" if _parents(node) else FAINT, "edgecolor": GREY}
        heading = f"{mark}{{{names[node]}}}" if mark else step
        label = f"${heading}$\n{short(numbers[node])}"
        boxes[node] = axes.text(
            *place[node], label, size=13 if mark else 11.5, color=INK, bbox=box, ha="center", va="center"
        )
    for parent, node, slope, corners in arrows:
        ends = boxes[parent].get_bbox_patch(), boxes[node].get_bbox_patch()
        draw_arrow(axes, corners, *ends, bool(reverse), colour)
        # Beside the values, a × would read as the calculation of the value.
        label = f"×{short(slope)}" if mark else _("slope\n{slope}").format(slope=short(slope))
        slope_label(axes, corners, label, 10.5 if mark else 9.5)
    shown = listed(f"{name} {short(numbers[node])}" for node, name in names.items())
    if reverse:
        text = _("The graph in reverse mode, with the derivative of the result for each node: {shown}.")
    elif forward:
        text = _("The graph in forward mode, with each node's derivative for one input: {shown}.")
    else:
        text = _("A computational graph, with a local slope on each arrow. Its values are: {shown}.")
    return figure, text.format(shown=shown)


def short(number: float) -> str:
    return with_minus(number, ".3g")
