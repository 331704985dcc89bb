"""A small network as SVG, with one student's numbers written in."""

from collections.abc import Sequence

import numpy as np

import bp_helpers as bp

from .arithmetic import printed

RADIUS = 20
ACROSS = {2: [150, 500], 3: [70, 330, 570]}  # by the number of columns
DOWN = {1: [110], 2: [45, 175], 3: [30, 110, 190]}  # by the number of units


def diagram(net: bp.Network, x: Sequence[float], t: Sequence[float]) -> str:
    """The network `net`, with its inputs `x` and targets `t`."""

    def text(place: bp.Array, words: str) -> str:
        return f'<text x="{place[0]:.0f}" y="{place[1]:.0f}">{words}</text>'

    sizes, shapes = net.sizes, []
    centres = [
        np.array([(across, down) for down in DOWN[n]]) for across, n in zip(ACROSS[len(sizes)], sizes, strict=True)
    ]
    for layer, weights in enumerate(net.weights):
        for (to, origin), weight in np.ndenumerate(weights):
            start, end = centres[layer][origin], centres[layer + 1][to]
            tip = end - RADIUS * (end - start) / np.hypot(*(end - start))
            shapes.append(f'<path d="M{start[0]} {start[1]} L{tip[0]:.0f} {tip[1]:.0f}" marker-end="url(#tip)"/>')
            shapes.append(text(start + 0.3 * (end - start), printed(weight)))
    for letter, places, values in zip("xay" if len(sizes) == 3 else "xy", centres, [x, *net.biases], strict=True):
        for unit, (centre, value) in enumerate(zip(places, values, strict=True)):
            index = "₁₂₃"[unit] if len(places) > 1 else ""
            note = f"{'x' + index if letter == 'x' else 'b'} = {printed(value)}"
            shapes += [f'<circle cx="{centre[0]}" cy="{centre[1]}" r="{RADIUS}"/>', text(centre, letter + index)]
            if letter == "y":
                shapes += [text(centre + [72, -12], note), text(centre + [72, 12], f"t{index} = {printed(t[unit])}")]
            else:
                shapes.append(text(centre + [0, 33 if centre[1] > 100 else -33], note))
    top, height = (80, 80) if max(sizes) == 1 else (0, 220)
    return f'<svg viewBox="0 {top} 700 {height}" style="height: {height / 5:g}mm">{"".join(shapes)}</svg>'
