"""Lesson 14's picture: a computational graph, drawn from the nodes on a tape."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import count, pairwise
from typing import Any

from matplotlib.figure import Figure

from bp_course.language import _, listed, with_minus

from .still import panels, picture
from .style import BLUE, FAINT, GREY, INK, RED

Node = Any  # lesson 14's Value: it has a `number`, and `sources`, which are pairs (node, local slope)
Point = tuple[float, float]
APART = 0.44  # the distance between arrows that would otherwise meet halfway
LANE = 0.65  # rows between the arrows that pass below all the nodes


def places(nodes: list[Node]) -> dict[Node, tuple[int, int]]:
    """A (column, row) for each of `nodes`, so that arrows point right. An input stands just before its first use."""

    def depth(node: Node) -> int:
        return 1 + max((depth(source) for source, _slope in node.sources), default=-1)

    columns = {node: depth(node) for node in nodes}
    for node in nodes:
        if not node.sources:
            columns[node] = min((columns[user] for user in nodes if node in dict(user.sources)), default=1) - 1
    taken: Counter[int] = Counter()
    found = {}
    for node in sorted(nodes, key=lambda node: not node.sources):
        found[node] = columns[node], taken[columns[node]]
        taken[columns[node]] += 1
    return found


def routes(place: Mapping[Node, tuple[int, int]]) -> list[tuple[Node, Node, float, list[Point]]]:
    """The source, node, slope and corners of each arrow. None passes through a `place`, and no two share a middle."""
    taken: set[Point] = set(place.values())
    arrows, halfway = [], defaultdict(list)
    for node, (right, top) in place.items():
        for source, slope in node.sources:
            left, bottom = place[source]
            corners: list[Point] = [(left, bottom), (right, top)]
            if passed := range(left + 1, right):
                lanes = (lane for step in count(1) for lane in (bottom, top, -LANE * step, max(bottom, top) + step))
                lane = next(lane for lane in lanes if taken.isdisjoint((column, lane) for column in passed))
                corners[1:1] = [(column, lane) for column in passed]
                taken.update(corners)
            else:
                halfway[left + 0.5, (bottom + top) / 2].append(corners)
            arrows.append((source, node, slope, corners))
    for meeting in halfway.values():
        ends = [tuple(corners) for corners in meeting]
        crossing = list(dict.fromkeys(ends))
        for index, ((x0, y0), (x1, y1)) in enumerate(ends):
            # Arrows that cross have their middles at different points along them. Twins are bent apart.
            along = 0.5 + APART * (crossing.index(ends[index]) - (len(crossing) - 1) / 2) * 2 / len(crossing)
            aside = APART * (ends[:index].count(ends[index]) - (ends.count(ends[index]) - 1) / 2)
            meeting[index].insert(1, (x0 + along * (x1 - x0), y0 + along * (y1 - y0) + aside))
    return arrows


@picture
def computational_graph(
    nodes: Mapping[str, Node], forward: Mapping[Node, float] | None = None, reverse: Mapping[Node, float] | None = None
) -> tuple[Figure, str]:
    """Draws each node with its value, and each arrow with its local slope.

    `nodes` maps a name, or a step such as "z = wx", to a `Value`. The derivatives from a `forward` or a `reverse` sweep
    take the place of the values.
    """
    place = places(list(nodes.values()))
    names = {node: step.partition("=")[0].strip() for step, node in nodes.items()}
    if unnamed := [name for node, name in names.items() if any(source not in place for source, _slope in node.sources)]:
        raise ValueError(
            _("A source of {name} is not among the nodes. Give each step of the formula a name.").format(
                name=unnamed[0]
            )
        )
    arrows = routes(place)
    across, up = zip(*place.values(), *(corner for *_ends, corners in arrows for corner in corners), strict=True)
    figure, axes = panels(size=(min(2.4 * (max(across) + 1), 9.6), 1.1 + 1.1 * (max(up) - min(up))))
    axes.set(xlim=(-0.35, max(across) + 0.35), ylim=(min(up) - 0.35, max(up) + 0.45))
    axes.set_axis_off()
    numbers = reverse or forward or {node: node.number for node in place}
    mark, colour = (r"\bar", RED) if reverse else (r"\dot", BLUE) if forward else ("", INK)
    centred: dict[str, Any] = {"ha": "center", "va": "center"}
    boxes = {}
    for step, node in nodes.items():
        box = {"boxstyle": "round,pad=0.35", "facecolor": "white" if node.sources else FAINT, "edgecolor": GREY}
        heading = f"{mark}{{{names[node]}}}" if mark else step
        label = f"${heading}$\n{_short(numbers[node])}"
        boxes[node] = axes.text(*place[node], label, size=13 if mark else 11.5, color=INK, bbox=box, **centred)
    for source, node, slope, corners in arrows:
        for start, end in pairwise(corners):
            is_first, is_last = start == corners[0], end == corners[-1]
            arrow = {
                "arrowstyle": "<|-" if reverse and is_first else "-|>" if is_last and not reverse else "-",
                "color": colour,
                "patchA": boxes[source].get_bbox_patch() if is_first else None,
                "patchB": boxes[node].get_bbox_patch() if is_last else None,
                "shrinkA": 2 * is_first,
                "shrinkB": 2 * is_last,
            }
            axes.annotate("", end, start, arrowprops=arrow)
        (left, bottom), (x, y), (right, top) = corners[0], corners[1], corners[-1]
        fall = bottom - top if right - left == 1 else 0  # a label stands clear of a slanted arrow
        side = "left" if fall > 0 else "right" if fall < 0 else "center"
        # Only a sweep multiplies by the slopes. Beside the values, a × would read as the forward calculation.
        label = f"×{_short(slope)}" if mark else _("slope\n{slope}").format(slope=_short(slope))
        if x % 0.5:  # among arrows that cross, it stands on its own
            axes.text(x, y, label, size=9, bbox={"color": "white", "pad": 0.5}, zorder=4, **centred)
        else:
            axes.text(x + 0.02 * fall, y + 0.04, label, size=10.5 if mark else 9.5, ha=side, va="bottom")
    shown = listed(f"{name} {_short(numbers[node])}" for node, name in names.items())
    if reverse:
        return figure, _("The graph in reverse mode, with the derivative of the result for each node: {shown}.").format(
            shown=shown
        )
    if forward:
        return figure, _("The graph in forward mode, with each node's derivative for one input: {shown}.").format(
            shown=shown
        )
    return figure, _("A computational graph, with a local slope on each arrow. Its values are: {shown}.").format(
        shown=shown
    )


def _short(number: float) -> str:
    return with_minus(number, ".3g")
