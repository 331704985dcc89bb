"""One step of backpropagation under the microscope."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

import bp_helpers as bp
from bp_course.figures.network import subscript
from bp_course.figures.style import BLUE, RED
from bp_course.labs import controls
from bp_course.labs.diagnosis import Advice, Choose, Lower, Press
from bp_course.labs.gestures import Pointer
from bp_course.labs.lab import Lab
from bp_course.language import N_, _, pgettext, sentences
from bp_course.methods.saturation import saturated_units

from .microscope_diagram import NumberedNetwork
from .worked_step import WorkedStep, number

EXAMPLE = bp.Network(
    [np.array([[0.6, -0.4], [-0.8, 1]]), np.array([[1.5, -1]])],
    [np.array([0.3, -0.1]), np.array([-0.5])],
    ["sigmoid", "sigmoid"],
)
MOST_UNITS, MOST_LAYERS = 4, 3
LARGEST_INPUT = 10
LOWEST_RATE = 0.01
HUGE_ERROR = 1e12

RULES = {
    "1.1": r"$z = \Sigma\, w x + b, \quad a = FUNCTION(z)$",
    "1.2": r"$E = \frac{1}{2} \Sigma\, (y - t)^2$",
    "3.2": r"$\delta_k = (y_k - t_k)\, FUNCTION'(z_k)$",
    "3.3": r"$\delta_j = (\Sigma_k\, \delta_k w_{kj})\, FUNCTION'(z_j)$",
    "3.4": r"$\partial E/\partial w_{ji} = \delta_j\, a_i$",
    "3.5": r"$\partial E/\partial b_j = \delta_j$",
    "1.3": r"$w \leftarrow w - \eta\, \partial E/\partial w$",
}
RULES_WIDTH = 2.85  # inches
LONGEST_LINE = 62  # characters of arithmetic


class Microscope(Lab):
    """Steps forward and back through one update of a small network, one calculation at a time.

    Click a number in the network to go to the stage that computes it: a unit's output or δ, a weight or a bias.
    With the keyboard, Tab to the picture, choose a number with the arrow keys, and press Enter.
    **Another step** starts again from the new weights. **Reset** restores the first weights, sample and rate.

    Parameters
    ----------
    network : Network, optional
        The weights before the step; it is not changed. It may have up to two hidden layers, up to four units in each
        layer, and any activation but softmax. The default is the 2-2-1 sigmoid network of lesson 03.
    x : sequence of float, optional
        The sample's inputs, each from −10 to 10. The default is as many as are needed of 1, 0.5, −0.5 and −1.
    t : float or sequence of float, optional
        Its targets, which the output's activation must be able to reach. The default is 1 for each output.
    learning_rate : float, default 1
        η, from 0.01 to 100.
    stage : int, default 0
        The stage to open at.

    Attributes
    ----------
    network : Network
        The weights at the stage on show.
    advice : Advice
        What the status line says about saturation or overshooting.
    """

    description = N_(
        "One step of backpropagation: a small network with the part in use lit up, the rule that applies, "
        "and that rule with this step's numbers."
    )
    size = (9.6, 3.7)

    def __init__(
        self,
        network: bp.Network = EXAMPLE,
        x: Sequence[float] | None = None,
        t: Sequence[float] | float | None = None,
        learning_rate: float = 1,
        stage: int = 0,
    ) -> None:
        _check_network(network)
        sizes = network.sizes
        inputs = np.ravel([1, 0.5, -0.5, -1][: sizes[0]] if x is None else x).tolist()
        targets = np.ravel([1] * sizes[-1] if t is None else t).tolist()
        if (len(inputs), len(targets)) != (sizes[0], sizes[-1]):
            text = _("Give one sample: {inputs} numbers in x and {outputs} in t; got {x} and {t}.")
            raise ValueError(text.format(inputs=sizes[0], outputs=sizes[-1], x=x, t=t))
        output = bp.ACTIVATIONS[network.activations[-1]]
        low, high = max(output.lowest, -LARGEST_INPUT), min(output.highest, LARGEST_INPUT)
        self._inputs = {
            f"x{i}": controls.slider(
                _("input x{index}").format(index=subscript(i)), value, -LARGEST_INPUT, LARGEST_INPUT, 0.05
            )
            for i, value in enumerate(inputs, start=1)
        }
        self._targets = {
            f"t{k}": controls.slider(_("target t{index}").format(index=subscript(k)), value, low, high)
            for k, value in enumerate(targets, start=1)
        }
        sample = {**self._inputs, **self._targets}
        self._first, self._start = network.copy(), network.copy()
        self._first_settings = dict(zip([*sample, "learning_rate"], [*inputs, *targets, learning_rate], strict=True))
        if max(sizes) > 2:
            self.size = (9.6, 4.4)
        last_stage = len(WorkedStep(network, inputs, targets, 1).stages) - 1
        super().__init__(
            {
                "stage": controls.int_slider(_("stage"), stage, 0, last_stage),
                "learning_rate": controls.log_slider(_("learning rate η"), learning_rate, LOWEST_RATE, 100),
                **sample,
            },
            {
                **stage_buttons(self),
                "another_step": controls.Button(_("Another step"), self._step_again),
                "reset": controls.Button(_("Reset"), self._reset),
            },
            folded=list(sample) if len(sample) > 4 else [],
        )

    def build(self) -> None:
        self.figure.set_layout_engine("none")
        (width, height), sizes = self.size, self._start.sizes
        is_wide = max(sizes) > 2
        bottom = (0.95 if is_wide else 0.85) / height
        # Two hidden layers need the whole width. The band then names the rules in use.
        divide = 1 - RULES_WIDTH / width if len(sizes) <= 3 else 1
        axes = self.figure.add_axes((0, bottom, divide, 1 - bottom))
        self._diagram = NumberedNetwork(axes, sizes, self._start.activations)
        self._lamps = (
            self._build_rules(self.figure.add_axes((divide, bottom, 1 - divide, 1 - bottom))) if divide < 1 else {}
        )
        self._band = Rectangle((0.008, 0.01), 0.984, bottom - 0.02, alpha=0.12, linewidth=0, animated=True)
        self.figure.add_artist(self._band)
        equals = 0.44 if is_wide else 0.36
        self._workings = [
            [
                self.figure.text(left, share * bottom, "", size=size, ha=side, va="center", animated=True)
                for left, side, size in [(equals - 0.008, "right", 12), (equals, "left", 10 if is_wide else 11.5)]
            ]
            for share in (0.7, 0.25)
        ]
        self._equations = self.figure.text(0.016, 0.2 * bottom, "", animated=True)
        self.listen(
            axes,
            _("Click a number in the network to go to the stage that computes it."),
            click=self._go_to,
            handles=lambda: list(self._diagram.places.values()),
            step_through=True,
        )

    def _build_rules(self, axes: Axes) -> dict[str, Rectangle]:
        axes.set(xlim=(0, 1), ylim=(len(RULES) - 0.3, -0.7))
        axes.set_axis_off()
        function = r"\sigma" if set(self._start.activations) == {"sigmoid"} else r"f\,"
        lamps = {}
        for row, (rule, formula) in enumerate(RULES.items()):
            axes.text(0.05, row, f"({rule})", va="center")
            axes.text(0.22, row, formula.replace("FUNCTION", function), va="center", size=12)
            lamps[rule] = Rectangle((0.02, row - 0.45), 0.954, 0.9, alpha=0.2, linewidth=0, animated=True)
            axes.add_patch(lamps[rule])
        return lamps

    def update(self, changed: set[str]) -> None:
        if changed != {"stage"}:
            self._work()

    def draw(self) -> str:
        stage = self.worked.stages[self.settings["stage"]]
        self.network, colour = stage.network, RED if stage.backward else BLUE
        known, old = self.worked.known_at(self.settings["stage"]), self.worked.known_at(len(self.worked.stages) - 2)
        old |= self.worked.known_at(0)
        changed = [quantity for quantity, value in known.items() if value != old[quantity]]
        caption = f"t = {', '.join(map(number, self.worked.t))}     η = {number(self.worked.learning_rate)}"
        self._diagram.show(stage, known, changed, caption)
        for rule, lamp in self._lamps.items():
            lamp.set(visible=rule in stage.rules, color=colour)
        self._band.set(visible=bool(stage.workings), color=colour)
        self._equations.set_text("" if self._lamps else " ".join(f"({rule})" for rule in stage.rules))
        lines = [(f"${formula}$", f"= {numbers}") for formula, numbers in stage.workings] + [("", "")] * 2
        for (left, right), (formula, numbers) in zip(self._workings, lines, strict=False):
            left.set_text(formula)
            right.set_text(_wrapped(numbers))
        facts, is_last = [stage.words], stage is self.worked.stages[-1]
        if is_last:
            text = _("E went from {before} to {after}.")
            facts.append(text.format(before=number(self.worked.error_before), after=number(self.worked.error_after)))
        self.advice = self._advise(is_last)
        return sentences(*facts, self.advice.text)

    def _advise(self, is_last: bool) -> Advice:
        if self._has_diverged():
            text = _("Diverged: this step blows the error up. Press Reset, and set the learning rate to {rate}.")
            lower = (Choose("learning_rate", LOWEST_RATE),) * (self._first_settings["learning_rate"] > LOWEST_RATE)
            return Advice("diverged", text.format(rate=LOWEST_RATE), (Press("reset"), *lower))
        if is_last and self.worked.error_after > self.worked.error_before * (1 + 1e-9) + 1e-20:
            if self.worked.learning_rate > LOWEST_RATE:
                return Advice("overshot", _("The step overshot. Lower the learning rate."), (Lower("learning_rate"),))
            return Advice("overshot", _("The step overshot, even at the lowest learning rate."))
        x = np.array(self.worked.x)
        if not _has_flat_unit(self._start, x):
            return Advice("fine", "")
        saturated = Advice("saturated", _("A unit is saturated: its slope is nearly zero, so it hardly learns."))
        # Only a remedy that has been tried here is offered.
        for i in np.argsort(-np.abs(x)):
            smaller = np.where(np.arange(len(x)) == i, x.clip(-1, 1), x)
            if not _has_flat_unit(self._start, smaller):
                remedy = _("Set x{index} to {value}.").format(index=subscript(i + 1), value=number(smaller[i]))
                return saturated.then(remedy, Choose(f"x{i + 1}", float(smaller[i])))
        if not _has_flat_unit(self._start, x.clip(-1, 1)):
            steps = tuple(Choose(f"x{i + 1}", float(np.sign(x[i]))) for i in np.flatnonzero(np.abs(x) > 1))
            return saturated.then(_("Bring every input back to between −1 and 1."), *steps)
        if not _has_flat_unit(self._first, [self._first_settings[name] for name in self._inputs]):
            return saturated.then(_("Press Reset to go back to the first weights."), Press("reset"))
        return saturated

    def _work(self) -> None:
        x, t = ([self.settings[name] for name in names] for names in (self._inputs, self._targets))
        self.worked = WorkedStep(self._start, x, t, self.settings["learning_rate"])

    def _go_to(self, pointer: Pointer) -> None:
        if quantity := self._diagram.quantity_at(pointer.x, pointer.y):
            self.move(stage=self.worked.stage_of(quantity))

    def _begin(self, network: bp.Network) -> None:
        self._start = network.copy()
        self.move(stage=0)
        self._work()

    def _step_again(self) -> None:
        if not self._has_diverged():
            self._begin(self.worked.stages[-1].network)

    def _has_diverged(self) -> bool:
        """Unbounded activations can blow up, and one more step would then overflow."""
        return not self.worked.error_after < HUGE_ERROR

    def _reset(self) -> None:
        self.move(**self._first_settings)
        self._begin(self._first)


def stage_buttons(lab: Lab) -> dict[str, controls.Button]:
    """Back and Next, which move the `lab`'s slider "stage"."""
    return {
        "back": controls.Button(pgettext("stage", "Back"), lambda: lab.slide(stage=lab.settings["stage"] - 1)),
        "next": controls.Button(pgettext("stage", "Next"), lambda: lab.slide(stage=lab.settings["stage"] + 1), True),
    }


def _wrapped(numbers: str) -> str:
    """Breaks a long sum after its second term."""
    terms = numbers.split(" + ")
    if len(numbers) <= LONGEST_LINE or len(terms) < 3:
        return numbers
    return f"{' + '.join(terms[:2])}\n   + {' + '.join(terms[2:])}"


def _has_flat_unit(net: bp.Network, x: Sequence[float] | bp.Array) -> bool:
    return any(layer.any() for layer in saturated_units(net, np.array([x])))


def _check_network(network: bp.Network) -> None:
    if not isinstance(network, bp.Network):
        raise ValueError(_("network must be a bp.Network; got {network!r}.").format(network=network))
    if max(network.sizes) > MOST_UNITS or len(network.weights) > MOST_LAYERS:
        text = _(
            "The microscope has room for {layers} hidden layers, and for {units} units in each layer; "
            "got sizes {sizes}."
        )
        raise ValueError(text.format(layers=MOST_LAYERS - 1, units=MOST_UNITS, sizes=network.sizes))
    if "softmax" in network.activations:
        raise ValueError(_("The microscope works through squared error, so it cannot show a softmax output."))
