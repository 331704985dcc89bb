"""Lab 1: one unit, moved by hand or by the delta rule."""

import numpy as np

import bp_helpers as bp
from bp_course.figures.style import BLUE, CLASS_COLOURS, CLASS_MARKERS, GREY, INK, RED
from bp_course.labs import controls
from bp_course.labs.animated import AnimatedLab
from bp_course.labs.diagnosis import Advice, Choose, Lower, Press, Raise, finding, trouble
from bp_course.labs.gestures import Pointer
from bp_course.language import N_, _, listed, pgettext, sentences
from bp_course.methods.saturation import is_flat
from bp_course.problems import datasets

from .cockpit_panels import Plane, input_names

WEIGHTS = {"w1": N_("weight w₁"), "w2": N_("weight w₂"), "b": N_("bias b")}
LARGEST_WEIGHT = 10  # the sliders' ends, which move out if a weight passes them
LARGEST_Z = 12  # points beyond it are drawn at the edge
LAST_EPOCH = 5000
SETTLING = 30  # epochs in which a large rate may make the error oscillate and still succeed
SAFE_RATE = 10  # up to this, a step does not throw the unit into saturation

PLANE = np.array([[-0.25, -0.25], [1.25, 1.25]])
CENTRE = np.array([0.5, 0.5])
KNOBS = np.array([0, -0.4, 0.4])  # distances along the line: the first knob slides it, and the others turn it


def _unit(weights: bp.Array) -> bp.Network:
    return bp.Network([weights[None, :2]], [weights[2:]], ["sigmoid"])


class Neuron(AnimatedLab):
    """One sigmoid unit on a logic gate, moved by hand or by the delta rule.

    Drag anywhere in the left panel to slide the boundary line, and drag one of its round knobs to turn it. With the
    keyboard, Tab to the panel, choose a knob with N and P, and use the arrow keys. While the delta rule runs, the
    sliders follow it. **Reset** goes back to the weights last set by hand. The gate is solved when E is below 0.01.

    Parameters
    ----------
    gate : {"AND", "OR", "XOR"}, default "AND"
        The four samples to learn.
    w1, w2 : float, default 1 and −1
        The starting weights, from −10 to 10.
    b : float, default 0.5
        The starting bias, from −10 to 10.
    learning_rate : float, default 2
        η, from 0.05 to 50. It takes effect in mid-run.

    Attributes
    ----------
    network : Network
        The unit as it is now.
    errors : list of float
        E at the start and after each epoch.
    advice : Advice
        What the status line says to do.
    """

    description = N_(
        "One sigmoid unit on a logic gate: its boundary line, its four outputs on the sigmoid, and its error."
    )
    size = (9.6, 3.3)

    def __init__(
        self, gate: str = "AND", w1: float = 1.0, w2: float = -1.0, b: float = 0.5, learning_rate: float = 2.0
    ) -> None:
        self._start = {"w1": w1, "w2": w2, "b": b}
        self._on_sliders = dict(self._start)
        self._weights = np.array([w1, w2, b])
        self._pivot = CENTRE  # the line's middle knob is its nearest point to this
        sliders = {
            name: controls.slider(_(label), self._start[name], -LARGEST_WEIGHT, LARGEST_WEIGHT, 0.1)
            for name, label in WEIGHTS.items()
        }
        rate = controls.log_slider(_("learning rate η"), learning_rate, 0.05, 50)
        gates = {pgettext("gate", "AND"): "AND", pgettext("gate", "OR"): "OR", pgettext("gate", "XOR"): "XOR"}
        super().__init__({"gate": controls.choice(_("gate"), gate, gates), "learning_rate": rate, **sliders})

    def build(self) -> None:
        plane, curve, history = self.figure.subplots(1, 3, width_ratios=[1.15, 1.1, 1])
        self._surface = Plane(plane, _("Output y: drag the line"))
        self._surface.name_axes(*input_names())
        self._grid = self._surface.span(PLANE, [0, 0.5, 1])
        self._surface.name_classes(["t = 0", "t = 1"])
        knob = {"mfc": "white", "mec": INK, "mew": 1.4, "zorder": 1.5, "animated": True}
        self._knob_marks = plane.plot([], [], "D", [], [], "o", ms=7, **knob)
        self.listen(
            plane,
            _("Drag the line to slide it. Drag one of its round knobs to turn it."),
            drag=self._drag_line,
            release=self._let_go,
            handles=self._knobs,
            anywhere=True,
        )

        z = np.linspace(-LARGEST_Z, LARGEST_Z, 200)
        curve.plot(z, bp.sigmoid(z), color=GREY, linewidth=1.5)
        curve.axvline(0, color=INK, linestyle="-", linewidth=1)
        curve.set(title=_("Residuals y − t, in red"), xlabel=_("net input z"), ylabel=_("output y"), yticks=[0, 0.5, 1])
        (self._residuals,) = curve.plot([], [], "-", color=RED, linewidth=2.5, animated=True)
        self._samples = [
            curve.plot([], [], marker, color=colour, mec=INK, mew=0.7, ms=8, animated=True)[0]
            for colour, marker in zip(CLASS_COLOURS, CLASS_MARKERS, strict=True)
        ]

        history.set_xscale("symlog", linthresh=1, linscale=0.5)
        history.set(title=_("Error"), xlabel=_("epoch"), ylabel=_("error E"), xlim=(-0.3, LAST_EPOCH), ylim=(0, 2))
        history.set_xticks([0, 1, 10, 100, 1000], ["0", "1", "10", "100", "1000"])
        history.set_yticks([0, 0.5, 1, 1.5, 2])
        history.grid()
        (self._history,) = history.plot([], [], "o-", color=BLUE, markevery=[-1], clip_on=False, animated=True)
        (self._next,) = history.plot([], [], "o:", color=GREY, mfc="white", markevery=[1], zorder=1.9, animated=True)
        self._next_label = history.text(0.97, 0.92, "", ha="right", transform=history.transAxes, animated=True)

    def update(self, changed: set[str]) -> None:
        by_hand = {name: self.settings[name] for name in WEIGHTS if self.settings[name] != self._on_sliders[name]}
        if by_hand:
            self._start = {**dict(zip(WEIGHTS, self._weights, strict=True)), **by_hand}
        if by_hand or "gate" in changed:
            self.restart()

    def restart(self) -> None:
        self.X, self.T = datasets.gate(self.settings["gate"])
        self.errors: list[float] = []
        self._go_to(np.array(list(self._start.values()), dtype=float))
        self._move_sliders()

    def step(self) -> None:
        self._learn(epochs=1)

    def advance(self) -> None:
        self._learn(epochs=1 + min(len(self.errors) // 20, 50))  # slowly at first, when most happens
        if self._is_learnt() or len(self.errors) > LAST_EPOCH:
            self.pause()

    def draw(self) -> str:
        passed = bp.forward(self.network, self.X)
        z, y, t = passed.net_inputs[0][:, 0].clip(-LARGEST_Z, LARGEST_Z), passed.outputs[1][:, 0], self.T[:, 0]
        self._surface.paint(self.network.predict(self._grid), self.X, self.T)
        for marks, knobs in zip(self._knob_marks, np.split(self._knobs(), [1]), strict=True):
            marks.set_data(*knobs.T)
        self._residuals.set_data(np.repeat(z, 3), np.column_stack([y, t, np.full_like(y, np.nan)]).ravel())
        for target, samples in enumerate(self._samples):
            samples.set_data(z[t == target], y[t == target])
        self._history.set_data(np.arange(len(self.errors)), self.errors)
        epoch, next_error = len(self.errors) - 1, bp.error(_unit(self._stepped()), self.X, self.T)
        self._next.set_data([epoch, epoch + 1], [self.errors[-1], next_error])
        self._next_label.set_text(_("○ next step, η = {rate:.3g}").format(rate=self.settings["learning_rate"]))
        outputs = listed(f"{value:.2f}" for value in y)
        self.advice = self._advise()
        # A solved gate's error is not rounded up to the goal itself.
        error = min(self.errors[-1], datasets.GATE_GOAL - 1e-4) if self._is_learnt() else self.errors[-1]
        state = _("Epoch {epoch}: outputs {outputs}; E = {error:.4f}.")
        ending = _("The lab stops here.") if len(self.errors) > LAST_EPOCH else ""
        return sentences(state.format(epoch=epoch, outputs=outputs, error=error), ending, self.advice.text)

    def _learn(self, epochs: int) -> None:
        for _epoch in range(min(epochs, LAST_EPOCH + 1 - len(self.errors))):
            self._go_to(self._stepped())
            if self._is_learnt():
                break
        self._move_sliders()

    def _stepped(self) -> bp.Array:
        (weight_grads,), (bias_grad,) = bp.gradients(self.network, self.X, self.T)
        return self._weights - self.settings["learning_rate"] * np.append(weight_grads, bias_grad)

    def _go_to(self, weights: bp.Array) -> None:
        self._weights = weights
        self.network = _unit(weights)
        self.errors.append(bp.error(self.network, self.X, self.T))

    def _move_sliders(self) -> None:
        # A weight that was typed is shown in full, and one that was learnt to two decimals.
        shown = [w if w == round(w, 9) else round(w, 2) + 0.0 for w in self._weights.tolist()]
        self._on_sliders = dict(zip(WEIGHTS, shown, strict=True))
        for name, value in self._on_sliders.items():
            end = LARGEST_WEIGHT * max(1.0, np.ceil(abs(value) / LARGEST_WEIGHT))
            self.controls[name].min, self.controls[name].max = -end, end
        self.move(**self._on_sliders)

    def _normal(self) -> bp.Array:
        """The weights w₁ and w₂, which point across the line. If both are nearly 0, a drag needs some others."""
        return self._weights[:2] if np.hypot(*self._weights[:2]) > 0.1 else np.ones(2)

    def _knobs(self) -> bp.Array:
        w, b = self._normal(), self._weights[2]
        middle = self._pivot - w * (w @ self._pivot + b) / (w @ w)
        knobs = middle + np.outer(KNOBS, [-w[1], w[0]]) / np.hypot(*w)
        # If the line is out of view, one knob is shown in the centre. Dragging it brings the line back.
        is_in_view = np.array_equal(w, self._weights[:2]) and np.array_equal(middle.clip(*PLANE), middle)
        return knobs.clip(*PLANE) if is_in_view else CENTRE[None]

    def _drag_line(self, pointer: Pointer) -> None:
        """The length of the weights is kept, so the step across the line stays as steep as it was."""
        w, through = self._normal(), np.array([pointer.x, pointer.y])
        if pointer.handle:
            self._pivot = self._pivot if self._pivot is not CENTRE else self._knobs()[0]
            along, through = (through - self._pivot) * np.sign(KNOBS[pointer.handle]), self._pivot
            if np.hypot(*along) > 0.02:
                w = np.array([along[1], -along[0]]) * np.hypot(*w) / np.hypot(*along)
        self.pause()
        self._start = dict(zip(WEIGHTS, np.append(w, -w @ through).round(2) + 0.0, strict=True))
        self.restart()

    def _let_go(self, _: Pointer) -> None:
        self._pivot = CENTRE

    def _is_learnt(self) -> bool:
        return self.errors[-1] < datasets.GATE_GOAL

    def _is_stuck(self, weights: bp.Array) -> bool:
        """Whether some sample is on the wrong side, and so far out that the sigmoid is flat there."""
        z = self.X @ weights[:2] + weights[2]
        return bool(np.any(is_flat("sigmoid", z) & ((z > 0) != self.T[:, 0])))

    def _advise(self) -> Advice:
        if self._is_learnt():
            return Advice("solved", _("Solved: E is below {goal}.").format(goal=datasets.GATE_GOAL))
        kind = trouble(self.errors) if len(self.errors) > SETTLING else None
        is_over = len(self.errors) > LAST_EPOCH
        rate, again = self.settings["learning_rate"], (Press("reset"),)
        if not (kind or is_over):
            right = np.sum(np.abs(self.network.predict(self.X) - self.T) < 0.5)
            return Advice("learning", _("{right} of 4 on the correct side of the line.").format(right=right))
        if kind in ("oscillating", "diverged"):
            return finding(kind).then(_("Lower the learning rate, and press Reset."), Lower("learning_rate"), *again)
        if self.settings["gate"] == "XOR":
            text = _("Stalled: no straight line separates XOR, so no setting will help. It needs a hidden layer.")
            return Advice("no_line", text)
        if self._is_stuck(self._weights):
            text = _("Saturated: a wrong output sits on a flat end of the sigmoid, so its δ is nearly zero.")
            saturated = Advice("saturated", text)
            if self._is_stuck(np.array(list(self._start.values()))) or rate <= SAFE_RATE:
                zeros = tuple(Choose(name, 0.0) for name in WEIGHTS if self.settings[name])
                return saturated.then(_("Set the weights and the bias to 0."), *zeros)
            remedy = _("Lower the learning rate to {rate}, and press Reset.").format(rate=SAFE_RATE)
            return saturated.then(remedy, Choose("learning_rate", SAFE_RATE), *again)
        slow = finding(kind or "crawling")
        if is_over:
            return slow.then(_("Raise the learning rate, and press Reset."), Raise("learning_rate"), *again)
        if rate < SAFE_RATE:
            return slow.then(_("Raise the learning rate."), Raise("learning_rate"))
        return slow.then(_("Give it more time."))
