"""Draw a digit, and watch a network read it."""

from itertools import zip_longest
from math import ceil, sqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.image import AxesImage

import bp_helpers as bp
from bp_course.figures.classification import INK_LOOK, SIGNED_MAP
from bp_course.figures.style import BLUE, GREY, INK, RED
from bp_course.labs import controls
from bp_course.labs.gestures import Pointer
from bp_course.labs.lab import Lab
from bp_course.language import N_, _, pgettext, sentences
from bp_course.problems import pen_styles
from bp_course.problems.handwriting import to_pixels

PEN_WIDTH = 0.03  # of the pad
PIXEL_STEP = 0.02  # the most that a pixel changes in one step
DOT_ROW_WIDTH = 76  # points, shared by the dots of one row
SECOND_CHOICE = -1
EXAMPLES = [style for styles in zip_longest(*pen_styles.STYLES.values()) for style in styles if style]


class DrawDigit(Lab):
    """Draw a digit: the hidden units, the ten probabilities and the pixels' gradient follow the pen.

    Parameters
    ----------
    network : bp.Network, optional
        Your own, with 64 inputs, a hidden layer and 10 softmax outputs. It joins the lab's two in the menu.
    target : int, optional
        The digit whose cross-entropy is sent back. The default is the network's second choice.
    steps : int
        Steps of gradient descent on the pixels, towards the target: 0 to 50.

    Attributes
    ----------
    pixels : array of shape (64,)
        What the network is shown.
    probabilities : array of shape (10,)
        Its outputs.
    pixel_gradient : array of shape (64,)
        ∂E/∂x for the target.
    """

    description = N_(
        "A pad to draw a digit on. Beside it: the digit as 8 by 8 pixels, the hidden units, the ten probabilities, "
        "and the gradient sent back to the hidden units and the pixels."
    )
    size = (9.6, 3.7)

    def __init__(self, network: bp.Network | None = None, target: int | None = None, steps: int = 0) -> None:
        networks = {_("learnt real and made-up digits"): "styles", _("learnt real digits only"): "real"}
        if network is not None:
            _require_digit_reader(network)
            self._yours = network.copy()
            networks = {pgettext("network", "yours"): "yours"} | networks
        targets = {_("the second choice"): SECOND_CHOICE} | {str(digit): digit for digit in range(10)}
        self._show_example(3)
        super().__init__(
            {
                "network": controls.choice(_("network"), next(iter(networks.values())), networks),
                "target": controls.choice(
                    pgettext("digit", "target"), SECOND_CHOICE if target is None else target, targets
                ),
                "steps": controls.int_slider(_("steps on the pixels"), steps, 0, 50),
            },
            {
                "clear": controls.Button(_("Clear"), self._clear, primary=True),
                "undo_stroke": controls.Button(_("Undo stroke"), self._undo_stroke),
                "next_example": controls.Button(_("Next example"), self._next_example),
            },
        )

    def build(self) -> None:
        layout: Any = [["pad", "x", "a", "y"], ["pad", "dx", "delta", "y"]]
        axes = self.figure.subplot_mosaic(layout, width_ratios=[3.2, 1.7, 1.7, 2.1])
        pad = _framed(axes["pad"], _("Draw one digit here"), _("any size, anywhere on the pad"))
        pad.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
        (self._ink,) = pad.plot([], [], "-", color=INK, lw=6, solid_capstyle="round", animated=True)
        self.listen(pad, _("Draw one digit here."), press=self._lower_pen, drag=self._move_pen, ink=PEN_WIDTH)

        signed = {"cmap": SIGNED_MAP, "vmin": -1, "vmax": 1}
        self._pixel_images = [
            _image(_framed(axes["x"], _("inputs x  →"), _("8 × 8 pixels")), INK_LOOK),
            _image(_framed(axes["dx"], _("gradient ∂E/∂x"), _("blue: add ink\norange: remove ink")), signed),
        ]
        self._unit_dots = [
            _dots(_framed(axes["a"], _("activations a  →"), _("a dot for each unit")), signed),
            _dots(_framed(axes["delta"], _("←  hidden δ"), _("orange +, blue −")), signed),
        ]
        bars = axes["y"]
        bars.set(title=_("outputs y"), xlabel=_("probability\n◀ marks the target"), ylabel=_("digit"))
        bars.set(xlim=(0, 1.12), ylim=(9.6, -0.6), xticks=[0, 0.5, 1], yticks=range(10))
        self._bars = bars.barh(range(10), 0, color=BLUE, animated=True)
        (self._target_mark,) = bars.plot([], [], "<", color=RED, ms=9, animated=True)

    def update(self, changed: set[str]) -> None:
        if "network" in changed:
            choice = self.settings["network"]
            self.network = (self._yours if choice == "yours" else pen_styles.reader(choice == "styles")).copy()

    def draw(self) -> str:
        pen_lifted = [(np.nan, np.nan)]
        self._ink.set_data(*np.vstack([pen_lifted, *(part for path in self.strokes for part in (path, pen_lifted))]).T)
        self.pixels = drawn = to_pixels(self.strokes)
        if not drawn.any():
            self.probabilities, self.pixel_gradient = np.zeros(10), np.zeros(64)
            self._show([np.zeros(self.network.sizes[1])] * 2, [])
            return _(
                "Draw a digit on the pad, or press Next example. With keys: Tab to the pad, then Space and arrows."
            )

        target, steps = self.settings["target"], self.settings["steps"]
        if target == SECOND_CHOICE:
            target = int(np.argsort(self.network.predict(drawn)[0])[-2])
        for _step in range(steps):
            self.pixels = (self.pixels - PIXEL_STEP * _scaled(self._send_back(target)[1])).clip(0, 1)
        hidden_deltas, self.pixel_gradient = self._send_back(target)
        outputs = bp.forward(self.network, self.pixels).outputs
        self.probabilities = outputs[-1][0]
        self._show([outputs[1][0], hidden_deltas], [target])

        y = self.probabilities
        first, second = np.argsort(-y)[:2]
        facts = [
            _("The network reads {first}, with probability {probability:.2f}.").format(
                first=first, probability=y[first]
            ),
            _("Next comes {second}, with {probability:.2f}.").format(second=second, probability=y[second]),
            _("For the target ◀ {target}, the largest |∂E/∂x| is {size:.2g}.").format(
                target=target, size=np.abs(self.pixel_gradient).max()
            ),
        ]
        if steps:
            text = _("The steps have changed the pixels by up to {change:.2f}.")
            facts.append(text.format(change=np.abs(self.pixels - drawn).max()))
        return sentences(*facts)

    def _send_back(self, target: int) -> tuple[bp.Array, bp.Array]:
        """The first hidden layer's δs, and ∂E/∂x."""
        (delta,) = bp.deltas(self.network, self.pixels, bp.one_hot([target], 10))[0]
        return delta, delta @ self.network.weights[0]

    def _show(self, unit_values: list[bp.Array], targets: list[int]) -> None:
        for image, values in zip(self._pixel_images, [self.pixels, _scaled(self.pixel_gradient)], strict=True):
            image.set_data(values.reshape(8, 8))
        for dots, values in zip(self._unit_dots, unit_values, strict=True):
            side = ceil(sqrt(len(values)))
            rows, columns = np.divmod(np.arange(len(values)), side)
            places = (np.column_stack([columns, rows]) + 0.5) / side
            dots.set(offsets=places, sizes=[(DOT_ROW_WIDTH / side) ** 2], array=_scaled(values))
        for bar, probability in zip(self._bars, self.probabilities, strict=True):
            bar.set_width(probability)
        self._target_mark.set_data([1.07] * len(targets), targets)

    def _show_example(self, index: int) -> None:
        self._example, self._is_example = index % len(EXAMPLES), True
        self.strokes = [0.2 + 0.07 * path for path in pen_styles.strokes_of(EXAMPLES[self._example])]

    def _next_example(self) -> None:
        self._clear()
        self._show_example(self._example + 1)

    def _clear(self) -> None:
        self.strokes, self._is_example = [], False
        self.move(steps=0)  # or the next digit would be pushed towards the target, and seem to be misread

    def _undo_stroke(self) -> None:
        self.strokes = self.strokes[:-1]

    def _lower_pen(self, pointer: Pointer) -> None:
        if self._is_example or not self.strokes:
            self._clear()
        self.strokes.append(pointer.path)

    def _move_pen(self, pointer: Pointer) -> None:
        self.strokes[-1:] = [np.vstack([*self.strokes[-1:], pointer.path])]


def _require_digit_reader(network: bp.Network) -> None:
    if not isinstance(network, bp.Network):
        raise TypeError(_("network must be a bp.Network. After training, that is `run.network`."))
    inputs, *hidden, outputs = network.sizes
    if (inputs, outputs, network.activations[-1]) != (64, 10, "softmax") or not hidden:
        text = _(
            "The network needs 64 inputs, a hidden layer and 10 softmax outputs. "
            "This one has sizes {sizes} and activations {activations}."
        )
        raise ValueError(text.format(sizes=network.sizes, activations=network.activations))
    if not all(np.isfinite(part).all() for part in network.weights + network.biases):
        raise ValueError(_("The network's weights are not all finite. Train it again with a lower learning rate."))


def _scaled(values: bp.Array) -> bp.Array:
    """`values` divided by the largest of their sizes."""
    return values / (np.abs(values).max() or 1)


def _framed(axes: Axes, title: str, caption: str) -> Axes:
    axes.set(title=title, xticks=[], yticks=[])
    axes.set_xlabel(caption, size=9.5)
    axes.spines[:].set(visible=True, position=("outward", 1.5))
    return axes


def _image(axes: Axes, look: dict[str, Any]) -> AxesImage:
    return axes.imshow(np.zeros((8, 8)), interpolation="nearest", animated=True, **look)


def _dots(axes: Axes, look: dict[str, Any]) -> PathCollection:
    axes.set(xlim=(0, 1), ylim=(1, 0), aspect="equal")
    return axes.scatter([], [], c=[], edgecolors=GREY, linewidths=0.4, animated=True, **look)
