"""What a layer of two hidden units has learnt."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import bp_helpers as bp
from bp_course.language import _, with_minus
from bp_course.problems import datasets

from .network import LABEL_BOX
from .still import in_turn, panels, picture
from .style import BLUE, CLASS_COLOURS, CLASS_MARKERS, GREY, INK, OUTPUT_MAP, RED

LABEL_OFFSETS = [(0, 15), (-19, 0), (19, 0), (0, -16)]  # one side each, because samples may land on one point


def _draw_hidden_space(axes: Axes, net: bp.Network) -> None:
    if net.sizes[1] != 2:  # a student who tries another size still gets to the rest of the lesson
        axes.text(0.5, 0.5, _("This picture needs\ntwo hidden units."), ha="center")
        return
    side = np.linspace(-0.3, 1.3, 100)
    output_layer = bp.Network(net.weights[1:], net.biases[1:], net.activations[1:])
    outputs = output_layer.predict(np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)).reshape(len(side), -1)
    axes.pcolormesh(side, side, outputs, cmap=OUTPUT_MAP, vmin=0, vmax=1)
    axes.contour(side, side, outputs, [0.5], colors=INK, linewidths=1.5)
    X, T = datasets.xor()
    for x, (t,), a, offset in zip(X, T.astype(int), bp.forward(net, X).outputs[1], LABEL_OFFSETS, strict=True):
        axes.plot(*a, CLASS_MARKERS[t], color=CLASS_COLOURS[t], mec=INK, ms=12 if t else 9, zorder=5 - t)
        label = f"{x[0]:.0f},{x[1]:.0f}"
        axes.annotate(label, a, offset, textcoords="offset points", ha="center", va="center", bbox=LABEL_BOX)
    axes.set(xlabel=_("hidden unit $a_1$"), xticks=[0, 1], yticks=[0, 1])


@picture
def hidden_spaces(nets: Mapping[str, bp.Network]) -> tuple[Figure, str]:
    """Draws XOR's samples at their hidden activations, over the output, for each title and 2-2-1 network in `nets`."""
    figure, (row,) = panels(len(nets), size=(0.6 + 3 * len(nets), 3.3), squeeze=False)
    for axes, (title, net) in zip(row, nets.items(), strict=True):
        _draw_hidden_space(axes, net)
        axes.set_title(title)
    row[0].set_ylabel(_("hidden unit $a_2$"))
    return figure, _("XOR's four samples in hidden space, with the output unit's straight boundary: {names}.").format(
        names=in_turn(nets)
    )


@picture
def hidden_weights(net: bp.Network) -> tuple[Figure, str]:
    """Draws a bar for each weight into each hidden unit."""
    figure, (row,) = panels(net.sizes[1], size=(8.5, 3), sharey=True, squeeze=False)
    places = np.arange(1, net.sizes[0] + 1)
    for unit, (axes, weights, bias) in enumerate(zip(row, net.weights[0], net.biases[0], strict=True), start=1):
        bars = axes.bar(places, weights, color=[RED if weight > 0 else BLUE for weight in weights])
        axes.bar_label(bars, fmt=lambda weight: with_minus(weight, ".1f"), padding=2)
        axes.axhline(0, color=GREY, linewidth=1)
        axes.set(
            title=_("hidden unit {unit}, with bias {bias}").format(unit=unit, bias=with_minus(bias, ".1f")),
            xlabel=_("input"),
            xticks=places,
            ymargin=0.15,
        )
    row[0].set_ylabel(_("weight"))
    return figure, _("Bar charts of the weights from each input into each hidden unit.")
