"""Lesson 14's picture: a computational graph, drawn from the nodes on a tape."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from bp_course.language import _, listed

from .still import panels, picture
from .style import BLUE, FAINT, GREY, INK, RED

Node = Any  # lesson 14's Value: it has a `number`, and `sources`, which are pairs (node, local slope)
DETOUR = 0.55  # how far an arrow that passes other nodes is bent below them, in rows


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


@picture
def computational_graph(
    nodes: Mapping[str, Node], forward: Mapping[Node, float] | None = None, reverse: Mapping[Node, float] | None = None
) -> tuple[Figure, str]:
    """Draws each node with its value, and each arrow with its local slope.

    Parameters
    ----------
    nodes : mapping
        From a one-letter name, or a step such as "z = wx", to a `Value`. Every source of a node must be among them.
    forward, reverse : mapping, optional
        The derivatives from a sweep of either kind, in place of the steps and values. `reverse` turns the arrows round.
    """
    place = places(list(nodes.values()))
    names = {node: step.partition("=")[0].strip() for step, node in nodes.items()}
    if unnamed := [name for node, name in names.items() if any(source not in place for source, _slope in node.sources)]:
        raise ValueError(
            _("A source of {name} is not among the nodes. Give each step of the formula a name.").format(
                name=unnamed[0]
            )
        )
    columns, rows = (max(side) for side in zip(*place.values(), strict=True))
    figure, axes = panels(size=(9.6, 1.9 + 1.1 * rows))
    axes.set(xlim=(-0.35, columns + 0.35), ylim=(-0.85, rows + 0.35))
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
    for node, (right, top) in place.items():
        for source, slope in node.sources:
            left, bottom = place[source]
            bend = DETOUR if right - left > 1 else 0
            arrow = {
                "arrowstyle": "<|-" if reverse else "-|>",
                "color": colour,
                "connectionstyle": f"arc3,rad={1.7 * bend / (right - left)}",
                "patchA": boxes[source].get_bbox_patch(),
                "patchB": boxes[node].get_bbox_patch(),
            }
            axes.annotate("", (right, top), (left, bottom), arrowprops=arrow)
            middle = (left + right) / 2 + 0.04 * (top != bottom), (top + bottom) / 2 - bend + 0.04
            # Only a sweep multiplies by the slopes. Beside the values, a × would read as the forward calculation.
            label = f"×{_short(slope)}" if mark else _("slope\n{slope}").format(slope=_short(slope))
            axes.text(*middle, label, size=10.5 if mark else 9.5, ha="left" if top != bottom else "center", va="bottom")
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
    return f"{number:z.3g}".replace("-", "−")
