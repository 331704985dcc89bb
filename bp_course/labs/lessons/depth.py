"""Lesson 13's lab: each layer's activations and gradients, while a deep network learns the digits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from bp_course.figures.depth import label_layer_panels
from bp_course.figures.style import BLUE, GREY, INK, RED
from bp_course.labs import controls
from bp_course.labs.animated import AnimatedLab
from bp_course.labs.diagnosis import Advice, Choose, Lower, Raise
from bp_course.labs.gestures import Pointer
from bp_course.labs.remedies import AdvisingLab, Plan, Remedy, change_rate, recommend
from bp_course.language import N_, _, sentences
from bp_course.methods import Momentum
from bp_course.problems import datasets
from bp_course.problems.depth import layer_sizes, with_gain
from bp_course.training.trainer import Trainer

from .scales import ScaleLine

DIGITS, MEASURED, BATCH, EPOCHS, DEEPEST = 512, 128, 32, 100, 12
GOAL = 0.1  # loss per digit
SIZES_SHOWN, LOSSES_SHOWN = (1e-10, 1e4), (0.05, 20)
VANISHING, EXPLODING = 0.04, 25  # δ of the first hidden layer, over δ of the last
# The gain that keeps δ about level, and a learning rate that suits it.
USUAL = {"sigmoid": (16, 0.02), "tanh": (1, 0.002), "relu": (2, 0.002)}
TANH = Remedy(Choose("activation", "tanh"), N_("Choose tanh."))


class Depth(AnimatedLab, AdvisingLab):
    """A deep network learns 512 digits, while the lab measures each hidden layer.

    It trains by stochastic gradient descent on mini-batches of 32, one epoch a frame, until the loss per digit is 0.1
    or 100 epochs have passed. Every control starts the run again.

    Parameters
    ----------
    depth : int, default 10
        The number of hidden layers, from 2 to 12. Each has 32 units.
    activation : {"sigmoid", "tanh", "relu"}, default "sigmoid"
        The activation of the hidden layers.
    gain : float, default 1
        The variance of a layer's starting weights, times its number of inputs, from 0.1 to 30.
    learning_rate : float, default 0.002
        η, from 0.0001 to 0.1. It multiplies the gradient summed over a mini-batch.
    seed : int, default 0
        Sets the starting weights. **New start** adds one to it.

    Attributes
    ----------
    network : Network
        The network as it is now.
    sizes : LayerSizes
        The root mean square of its `activations`, `deltas` and `gradients` in each hidden layer, on 128 digits.
    steps : array
        The root mean square of the step that each hidden layer's weights would take for the first 32 digits.
    losses : list of float
        The loss per digit at the start, and after each epoch.
    advice : Advice
        The status line's verdict, as data. Any change that it recommends has been tried, and reaches the goal.
    """

    description = N_(
        "A deep network in training: the size of each layer's activations, deltas and gradients, and the loss."
    )
    size = (9.6, 3.3)
    frames_per_second = 12.0

    def __init__(
        self, depth: int = 10, activation: str = "sigmoid", gain: float = 1, learning_rate: float = 0.002, seed: int = 0
    ) -> None:
        X, labels = datasets.digits()
        chosen = np.random.default_rng(0).permutation(len(X))[:DIGITS]
        self.X, self.labels, self.seed = X[chosen], labels[chosen], seed
        self._pointed: int | None = None
        self._proven: dict[str, Any] = {}  # the settings that the advice asks for
        self._advised_at: dict[str, Any] = {}  # the settings of the run that it was given for
        activations = {"sigmoid": "sigmoid", "tanh": "tanh", "ReLU": "relu"}
        super().__init__(
            {
                "depth": controls.int_slider(_("hidden layers"), depth, 2, DEEPEST),
                "gain": controls.log_slider(_("starting gain c"), gain, 0.1, 30),
                "learning_rate": controls.log_slider(_("learning rate η"), learning_rate, 0.0001, 0.1),
                "activation": controls.choice(_("activation"), activation, activations),
            },
            {"new_start": controls.Button(_("New start"), self._new_start)},
        )

    def build(self) -> None:
        """Makes three panels for the layers and one for the loss. Their limits never move, so frames are small."""
        *row, curve = self.figure.subplots(1, 4)
        label_layer_panels(row)
        self._first_lines, self._lines = [], []
        for axes in row:
            axes.set(xlim=(0.5, DEEPEST + 0.5), ylim=SIZES_SHOWN)
            axes.tick_params(labelleft=axes is row[0])
            self._first_lines += axes.plot([], [], "--", color=GREY, label=_("at the start"), animated=True)
            self._lines.append(ScaleLine(axes, color=BLUE, marker="o", linestyle="-", markersize=4, label=_("now")))
            self.listen(axes, _("Point at a layer to read its sizes."), hover=self._point)
        (self._steps,) = row[-1].plot([], [], "-.", color=RED, label=_("step Δw for one mini-batch"), animated=True)
        curve.set(title=_("Loss"), xlabel=_("epoch"), ylabel=_("loss per digit"), yscale="log")
        curve.set(xlim=(0, EPOCHS), ylim=LOSSES_SHOWN)
        curve.yaxis.set_major_formatter("{x:g}")
        goal = curve.axhline(GOAL, color=INK, linestyle=":", linewidth=1, label=_("goal"))
        self._curve = ScaleLine(curve, color=BLUE, marker="o", linestyle="-", markersize=4, markevery=[-1])
        off_scale = Line2D([], [], color=BLUE, marker="^", mfc="white", linestyle="", label=_("off the scale"))
        named = [self._first_lines[0], self._lines[0].line, self._steps, goal, off_scale]
        self.figure.legend(handles=named, loc="outside lower center", ncols=len(named))

    def restart(self) -> None:
        self._trainer = self._new_trainer(self.settings)
        self._measure()
        self._first_sizes = self.sizes

    def play(self) -> None:
        """Goes on with the run, or repeats it if it is over."""
        if self._is_over():
            self.restart()
        super().play()

    def advance(self) -> None:
        if not self._is_over():
            self._proven = {}
            self._trainer.advance(1)
            self._measure()
        if self._is_over():
            self.pause()

    def helps(self, settings: dict[str, Any]) -> bool:
        self.say(_("The run is over. Trying some remedies…"))
        reached = self._new_trainer(settings).advance(EPOCHS).runs()[0].outcome == "goal"
        if reached:
            self._proven, self._advised_at = settings, dict(self.settings)
        return reached

    def draw(self) -> str:
        layers = np.arange(1, self.settings["depth"] + 1)
        for first_line, first, line, now in zip(
            self._first_lines, self._first_sizes, self._lines, self.sizes, strict=True
        ):
            first_line.set_data(layers, first)
            line.show(layers, now)
        self._steps.set_data(layers, self.steps)
        self._curve.show(np.arange(len(self.losses)), self.losses)
        if self._pointed in layers:
            a, delta, gradient = np.array(self.sizes)[:, layers == self._pointed].ravel()
            reading = _("In layer {layer}, a is {a:.2g}, δ is {delta:.2g} and ∂E/∂w is {gradient:.2g}.").format(
                layer=self._pointed, a=a, delta=delta, gradient=gradient
            )
        else:
            reading = _("Epoch {epoch}. The loss per digit is {loss:.3g}.").format(
                epoch=len(self.losses) - 1, loss=self.losses[-1]
            )
        return sentences(reading, self.advise())

    def _new_start(self) -> None:
        self.seed, self._proven = self.seed + 1, {}
        self.restart()

    def _point(self, pointer: Pointer | None) -> None:
        self._pointed = round(pointer.x) if pointer else None

    def _new_trainer(self, settings: dict[str, Any]) -> Trainer:
        start = with_gain(settings["depth"], settings["activation"], settings["gain"], self.seed)
        rule = Momentum(settings["learning_rate"], momentum=0)
        return Trainer([start], self.X, self.labels, rule, batch_size=BATCH, shuffle=True, goal=GOAL * DIGITS)

    def _is_over(self) -> bool:
        return self._trainer.finished or len(self.losses) > EPOCHS

    def _measure(self) -> None:
        (run,) = self._trainer.runs()
        self.network, self.losses = run.network, [error / DIGITS for error in (run.start_error, *run.errors)]
        self.sizes = layer_sizes(run.network, self.X[:MEASURED], self.labels[:MEASURED])
        batch = layer_sizes(run.network, self.X[:BATCH], self.labels[:BATCH])
        self.steps = self.settings["learning_rate"] * BATCH * batch.gradients
        if run.outcome == "goal":
            self.report(Advice("solved", _("The network has reached the goal.")))
        elif run.outcome == "diverged":
            text = sentences(self._flow().text, _("Diverged: in the next epoch, the loss blew up."))
            self.report(Advice("diverged", text), self._plans())
        elif self._is_over():
            text = sentences(_("The run has ended short of the goal."), self._flow().text)
            self.report(Advice("unsolved", text), self._plans())
        elif run.epochs == 0:
            self.report(recommend(self._flow(), self._rest_of_plan()))
        else:
            self.report(self._flow())

    def _flow(self) -> Advice:
        if len(silent := np.flatnonzero(self.sizes.activations == 0)) and self.settings["activation"] == "relu":
            text = _(
                "Dead units: all of layer {layer} gives 0 for every digit measured, so no δ passes back through it."
            )
            return Advice("dead", text.format(layer=silent[0] + 1))
        first, last = self.sizes.deltas[[0, -1]]
        sizes = _("δ is {last:.2g} in the last hidden layer, and {first:.2g} in the first.").format(
            last=last, first=first
        )
        if first <= VANISHING * last:
            return Advice("vanishing", _("The gradient vanishes.")).then(sizes)
        if first >= EXPLODING * last:
            return Advice("exploding", _("The gradient explodes.")).then(sizes)
        return Advice("level", sizes)

    def _plans(self) -> Iterator[Plan]:
        now = self.settings
        gain, rate = USUAL[now["activation"]]
        new_gain, new_rate = _change_gain(now["gain"], gain), change_rate(now["learning_rate"], rate)
        if not 1 / 2 < now["gain"] / gain < 2:
            yield [new_gain]
        yield from ([new_rate], [new_gain, new_rate])
        gain, rate = USUAL["tanh"]
        yield [TANH, _change_gain(now["gain"], gain), change_rate(now["learning_rate"], rate)]

    def _rest_of_plan(self) -> Plan:
        """The first move of a plan restarts the run. The rest stay on show, unless the learner goes another way."""
        now, before, to = self.settings, self._advised_at, self._proven
        left = {name for name in to if now[name] != to[name]}
        if not left or any(before[name] == to[name] for name in left):
            return []
        if now["activation"] not in (before["activation"], to["activation"]):
            return []
        remedies = TANH, _change_gain(now["gain"], to["gain"]), change_rate(now["learning_rate"], to["learning_rate"])
        return [remedy for remedy in remedies if remedy.step.setting in left]


def _change_gain(now: float, to: float) -> Remedy:
    if to > now:
        return Remedy(Raise("gain", to), N_("Raise the gain: try {value:g}."))
    return Remedy(Lower("gain", to), N_("Lower the gain: try {value:g}."))
