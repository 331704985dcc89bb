"""The training cockpit: steer a network while it learns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.checks import whole_number
from bp_course.figures.style import GREY
from bp_course.labs import controls
from bp_course.labs.animated import AnimatedLab
from bp_course.labs.gestures import Pointer
from bp_course.language import N_, _, sentences

from .cockpit_advice import HIDDEN, HIGHEST_RATE, LOWEST_RATE, MOST_UNITS, advise, suited_rate
from .cockpit_curve import ErrorPanel
from .cockpit_panels import HiddenPanel, Plane, input_names
from .cockpit_run import Change, GradientFunction, SteeredRun
from .cockpit_samples import TASKS, SampleSet, own_task
from .cockpit_weights import Part, WeightsPanel, describe

BATCH_SIZES = (1, 2, 5, 10, 20, 50)
FOLDED = ["hidden_2", "hidden_3", "noise", "held_out", "activation", "loss", "batch_size", "click_adds"]

PAUSE_EVERY = 20_000  # epochs, so that a forgotten lab stops using the processor
FRAMES_IN_A_MOVE = 20  # moves with fewer frames between them share one mark, as do those of one drag
CROWD, REACH_IN_A_CROWD = 20, 0.035  # with over CROWD samples, a click must be this near one to remove it


class Cockpit(AnimatedLab):
    """Gradient descent with momentum on a network of two inputs and one sigmoid output, steered while it learns.

    The learning rate, the momentum, the batch size and changes to the samples take effect in mid-run. Any other
    control starts the run again. **More controls** opens the settings from `hidden_2` on.

    Click the left panel to add a sample (with Shift, one of the other class), and click a sample to remove it. Point
    at a weight or a unit to read its value and gradient; the left panel then shows that unit's output. With the
    keyboard, Tab to a panel, move with the arrow keys or with N and P, and press Enter to click.

    Step is one epoch. Play speeds up to 20 epochs a frame, and pauses after every 20,000. The hidden space is that of
    the last hidden layer. With other than two units, its axes are weighted means of the units with a positive and
    with a negative weight to the output, so the straight boundary is still exact.

    Parameters
    ----------
    problem : {"XOR", "circles", "spirals"}, default "XOR"
        The samples to learn, unless `X` and `T` are given.
    hidden : int or sequence of int, optional
        Units in the first hidden layer, from 1 to 12, or a list of up to three such sizes. The default is enough for
        the problem: 2, 4 or 8.
    learning_rate : float, optional
        η, from 0.0001 to 100. Gradients are summed over a batch. The default is 0.2 for one sigmoid layer with squared
        error on the three problems. Until you set it, the slider moves to suit other networks, losses and samples.
    momentum : float, default 0.9
        α, from 0 to 0.99.
    seed : int, default 0
        Chooses the starting weights, between −1 and 1. **New start** adds one to it.
    network : Network, optional
        Weights to start from instead; it is not changed. It sets `hidden` and `activation`.
    gradients : callable, optional
        Your own ``f(W1, b1, W2, b2, X, T) -> dW1, db1, dW2, db2``, to train with. For each further hidden layer it
        takes and returns one more pair. The controls that would need another function are switched off.
    hidden_2, hidden_3 : int, default 0
        Units in a second and a third hidden layer, up to 12. A layer of 0 is left out.
    activation : {"sigmoid", "tanh", "relu", "linear"}, optional
        The activation of the hidden layers. The default is "sigmoid".
    loss : {"squared", "cross_entropy"}, default "squared"
        The error E that training lowers.
    batch_size : int or "all", default "all"
        Samples in each update, shuffled in each epoch.
    noise : float, default 0
        The standard deviation of a random shift of each input, from 0 to 0.4 of half its range. With noise, each of
        XOR's corners becomes a cloud of 15 samples.
    held_out : float, default 0
        The share of the samples that is kept out of training, up to 0.5. They are drawn hollow, and their error has a
        curve of its own, scaled to the number of training samples.
    click_adds : {0, 1}, default 1
        The target of a sample that a click adds.
    X : array_like of shape (samples, 2), optional
        Your own inputs, up to 5,000 rows. Unless `network` is given, large or very small inputs are scaled to
        between −1 and 1 for training. The left panel and `lab.network` still take them in your units.
    T : array_like of shape (samples,), optional
        Their classes: any two numbers or names. The one that sorts first gets the target 0, and the other 1.

    Attributes
    ----------
    network : Network
        The network as it is now.
    X, T : ndarray
        The samples that it trains on.
    errors, held_out_errors : ndarray
        E at the start and after each epoch, on the training samples and on those held out.
    advice : Advice
        What the status line says to do.
    """

    description = N_(
        "Training cockpit: the network's output over the plane of inputs, the samples as the hidden layer sees them, "
        "the weights, and the error after each epoch."
    )
    size = (9.6, 4.4)
    live_settings = ("learning_rate", "momentum", "batch_size", "click_adds")

    def __init__(
        self,
        problem: str = "XOR",
        hidden: int | Sequence[int] | None = None,
        learning_rate: float | None = None,
        momentum: float = 0.9,
        seed: int = 0,
        network: bp.Network | None = None,
        gradients: GradientFunction | None = None,
        *,
        hidden_2: int = 0,
        hidden_3: int = 0,
        activation: str | None = None,
        loss: str = "squared",
        batch_size: int | str | None = "all",
        noise: float = 0,
        held_out: float = 0,
        click_adds: int = 1,
        X: ArrayLike | None = None,
        T: ArrayLike | None = None,
    ) -> None:
        self._tasks, names = dict(TASKS), controls.translated(TASKS)
        if X is not None or T is not None:
            self._tasks["own"], names[_("your data")], problem = own_task(X, T, network is None), "own", "own"
        if not isinstance(problem, str):
            raise ValueError(_("problem is a name, such as 'circles'. Give your own samples as Cockpit(X=X, T=T)."))
        problem = {name.lower(): name for name in self._tasks}.get(problem.lower(), problem)
        problems = controls.choice(_("problem"), problem, names)
        if hidden is None:
            hidden = self._tasks[problem].enough_hidden if network is None else network.sizes[1:-1]
        layers = _three_layers(hidden, hidden_2, hidden_3)
        activation = str(activation or (network.activations[0] if network else "sigmoid")).lower()
        if network is not None and (network.sizes, network.activations) != (shape := _shape(layers, activation)):
            text = _("The cockpit needs a network of sizes {sizes} with {kinds}; got {got_sizes} with {got_kinds}.")
            raise ValueError(
                text.format(sizes=shape[0], kinds=shape[1], got_sizes=network.sizes, got_kinds=network.activations)
            )
        if gradients is not None and not callable(gradients):
            raise ValueError(_("gradients must be your function itself, with no brackets after its name."))
        self._seed, self._gradients = whole_number("seed", seed, 0), gradients
        self._given_start = None if network is None else network.copy()
        self._chosen_rate = 0.2 if learning_rate is None else None  # the lab's own choice, until the learner makes one
        batches = {str(size): size for size in BATCH_SIZES}
        if batch_size in (None, "all"):
            batch_size = "all"
        else:
            batch_size = whole_number("batch_size", batch_size, 1)
            batches = {str(size): size for size in sorted({*BATCH_SIZES, batch_size})}
        rate = 0.2 if learning_rate is None else learning_rate
        activations = {"sigmoid": "sigmoid", "tanh": "tanh", "ReLU": "relu", _("linear"): "linear"}
        losses = {_("squared error"): "squared", _("cross-entropy"): "cross_entropy"}
        super().__init__(
            {
                "learning_rate": controls.log_slider(_("learning rate η"), rate, LOWEST_RATE, HIGHEST_RATE),
                "momentum": controls.slider(_("momentum α"), momentum, 0, 0.99),
                "hidden": controls.int_slider(_("hidden units"), layers[0], 1, MOST_UNITS),
                "problem": problems,
                "hidden_2": controls.int_slider(_("units in layer 2"), layers[1], 0, MOST_UNITS),
                "hidden_3": controls.int_slider(_("units in layer 3"), layers[2], 0, MOST_UNITS),
                "noise": controls.slider(_("noise"), noise, 0, 0.4),
                "held_out": controls.slider(_("share held out"), held_out, 0, 0.5, 0.05),
                "activation": controls.choice(_("activation"), activation, activations),
                "loss": controls.choice(_("loss"), loss, losses),
                "batch_size": controls.choice(_("batch size"), batch_size, {_("all samples"): "all", **batches}),
                "click_adds": controls.choice(_("a click adds"), click_adds, {_("a circle"): 0, _("a square"): 1}),
            },
            {
                "new_start": controls.Button(_("New start"), self._new_start),
                "pin_run": controls.Button(_("Pin run"), self._pin),
                "unpin": controls.Button(_("Unpin"), self._unpin),
                "restore_samples": controls.Button(_("Restore samples"), self._restore_samples),
            },
            folded=FOLDED,
        )
        for name in ("hidden_2", "hidden_3", "activation", "loss"):
            self.controls[name].disabled = gradients is not None

    @property
    def settings(self) -> dict[str, Any]:
        """The value of every control, by name, and the seed."""
        return {**super().settings, "seed": self._seed}

    @property
    def epoch(self) -> int:
        """How many epochs are done."""
        return self._run.epoch

    @property
    def errors(self) -> bp.Array:
        """E on the training samples, at the start and after each epoch."""
        return self._run.errors

    @property
    def held_out_errors(self) -> bp.Array:
        """E on the held-out samples, scaled to the number of training samples. It is NaN if there are none."""
        return self._run.held_out_errors

    @property
    def changes(self) -> list[Change]:
        """The epoch, learning rate and momentum at the start and at each mark on the curve."""
        return self._run.changes

    def build(self) -> None:
        self.figure.set_layout_engine("none")

        def panel(*inches: float) -> Axes:  # left, bottom, width, height
            return self.figure.add_axes(tuple(np.divide(inches, self.size * 2)))

        plane, weights = panel(0.7, 2.15, 1.98, 1.98), panel(6.5, 1.98, 3.05, 2.15)
        self._surface = Plane(plane, _("Output y"))
        plane.text(1.06, 0.02, _("Click to add\nor remove\na sample."), color=GREY, size=9, transform=plane.transAxes)
        self._hidden = HiddenPanel(panel(4.4, 2.15, 1.98, 1.98))
        self._weights = WeightsPanel(weights)
        source = _("built-in\ngradients") if self._gradients is None else _("your\ngradients")
        weights.text(0.99, 0.04, source, ha="right", color=GREY, size=9, transform=weights.transAxes)
        self._curve = ErrorPanel(panel(0.7, 0.48, 8.6, 1))
        self.listen(
            plane,
            _("Click to add a sample, or click a sample to remove it. Hold Shift to add one of the other class."),
            click=self._add_or_remove,
            handles=lambda: self._samples.X,
        )
        self.listen(
            weights,
            _("Point at a weight or a unit to read its value and its gradient."),
            hover=self._point,
            handles=self._weights.places,
            step_through=True,
        )

    def update(self, changed: set[str]) -> None:
        settings = self.settings
        if "problem" in changed:
            self._samples = SampleSet(self._tasks[settings["problem"]])
        if changed & {"problem", "loss"}:
            self._unpin()  # the pinned curve is of another problem or loss
        if changed & {"problem", "noise", "held_out"}:
            self._samples.arrange(settings["noise"], settings["held_out"])
        if settings["learning_rate"] != self._chosen_rate:
            self._chosen_rate = None
        if changed.difference(self.live_settings):
            self.restart()
        else:
            if "batch_size" in changed:
                self._resume()
            if changed & {"learning_rate", "momentum"}:
                self._steer()
        if self._chosen_rate and changed - {"learning_rate", "momentum", "click_adds"}:
            self._chosen_rate = suited_rate(self._run)
            self.move(learning_rate=self._chosen_rate)

    def restart(self) -> None:
        settings, start = self.settings, self._given_start
        shape = _shape([settings[name] for name in HIDDEN], settings["activation"])
        if start is None or (start.sizes, start.activations) != shape:
            start = bp.Network.random(*shape, self._seed, low=-1, high=1)
        self._run = SteeredRun(start, self._samples, settings["loss"], settings["batch_size"], self._gradients)
        self._run.steer(settings["learning_rate"], settings["momentum"])
        self._frames_left_in_move = 0
        self._last_touch: str | None = None
        self._pointed: Part | None = None
        self._publish()

    def advance(self) -> None:
        """Trains for one frame: slowly at first, where most happens, and then faster."""
        to_pause = PAUSE_EVERY - self.epoch % PAUSE_EVERY
        self._run.train(min(1 + self.epoch // 50, 20, self._run.most_epochs_in_a_frame, to_pause))
        self._frames_left_in_move -= 1
        self._publish()
        if self._run.has_diverged or self.epoch % PAUSE_EVERY == 0:
            self.pause()

    def step(self) -> None:
        self._run.train(1)
        self._frames_left_in_move = 0
        self._publish()

    def draw(self) -> str:
        run, samples = self._run, self._samples
        X, T, held = samples.scaled(samples.X), samples.T, samples.held
        caption, pointed = describe(self._pointed, run) if self._pointed else ("", "")
        self._surface.paint(self._surface_values(), samples.X, T, held)
        self._surface.name_axes(*samples.task.inputs or input_names())
        self._surface.name_classes(samples.task.classes, bool(held.any()))
        self._hidden.show(run.network, X, T, held)
        self._weights.show(run.network, self._pointed, caption)
        self._curve.show(run)
        self.buttons["restore_samples"].hidden = not samples.is_edited

        is_right = np.abs(run.network.predict(X) - T)[:, 0] < 0.5
        score = _("Epoch {epoch:,}, E = {error:.3g}, {right} of {count} samples on the correct side.")
        facts = [score.format(epoch=self.epoch, error=self.errors[-1], right=is_right[~held].sum(), count=len(run.X))]
        if held.any():
            facts.append(_("Held out: {right} of {count}.").format(right=is_right[held].sum(), count=held.sum()))
        if self._gradients is not None:
            facts.append(_("The gradients come from your function."))
        self.advice = advise(run, samples, self.settings)
        return sentences(*facts, self.advice.text, pointed)

    def _surface_values(self) -> bp.Array:
        """The output over the plane, or the activation of the unit that is pointed at, from 0 to 1."""
        net, grid = self._run.network, self._samples.scaled(self._surface.span(self._samples.limits))
        layer, unit = self._pointed if self._pointed and len(self._pointed) == 2 else (len(net.weights), 0)
        title = _("Output y") if layer == len(net.weights) else _("Output of this unit")
        if self._surface.axes.get_title() != title:
            self._surface.axes.set_title(title)
        passed = bp.forward(net, grid)
        values, z = passed.outputs[layer][:, unit], passed.net_inputs[layer - 1][:, unit]
        if net.activations[layer - 1] == "sigmoid":
            return values
        # White is 0. The tiny share of z puts the boundary at z = 0 where a ReLU unit is flat.
        return 0.5 + 0.5 * values / max(np.abs(values).max(), 1) + 1e-3 * np.tanh(z)

    def _publish(self) -> None:
        self.network = self._samples.for_raw_inputs(self._run.network)
        self.X, self.T = self._samples.X[~self._samples.held], self._run.T.copy()

    def _steer(self) -> None:
        same_move = self._frames_left_in_move > 0 or (self.touch is not None and self.touch == self._last_touch)
        self._run.steer(self.settings["learning_rate"], self.settings["momentum"], same_move)
        if self.epoch:  # the mark at epoch 0 keeps the settings that the run began with
            self._frames_left_in_move, self._last_touch = FRAMES_IN_A_MOVE, self.touch

    def _resume(self) -> None:
        self._run.resume(self._samples, self.settings["batch_size"])
        self._publish()

    def _add_or_remove(self, pointer: Pointer) -> None:
        samples, point, row = self._samples, (pointer.x, pointer.y), pointer.handle
        reach = REACH_IN_A_CROWD if len(samples.X) > CROWD else np.inf
        if row is not None and np.hypot(*(samples.X[row] - point) / np.ptp(samples.limits, axis=0)) < reach:
            samples.remove(row)
        else:
            samples.add(point, float(self.settings["click_adds"] != pointer.shift))
        self._resume()

    def _restore_samples(self) -> None:
        self._samples.restore()
        self._resume()

    def _point(self, pointer: Pointer | None) -> None:
        self._pointed = None if pointer is None else self._weights.part_at(pointer.x, pointer.y)

    def _new_start(self) -> None:
        self._seed, self._given_start = self._seed + 1, None
        self.restart()

    def _pin(self) -> None:
        net = self._run.network
        run = f"{'-'.join(map(str, net.sizes))} {_(net.activations[0])}, {self.changes[0]}"
        label = _("pinned: {run}, then steered") if len(self.changes) > 1 else _("pinned: {run}")
        self._curve.pin(self.errors, label.format(run=run))

    def _unpin(self) -> None:
        self._curve.pin(np.empty(0), "")


def _three_layers(hidden: int | Sequence[int], second: int, third: int) -> list[Any]:
    """The size of each of the three hidden layers, with 0 for one that is left out."""
    sizes = np.ravel(hidden).tolist()
    if not 1 <= len(sizes) <= 3:
        raise ValueError(_("The cockpit takes one to three hidden layers; got the sizes {sizes}.").format(sizes=sizes))
    if len(sizes) > 1 and (second or third):
        raise ValueError(_("Give the hidden layers' sizes either as a list in hidden, or as hidden_2 and hidden_3."))
    return [*sizes, second, third][:3]


def _shape(hidden: Sequence[int], activation: str) -> tuple[list[int], list[str]]:
    """The sizes and activations of the cockpit's network."""
    layers = [size for size in hidden if size]
    return [2, *layers, 1], [activation] * len(layers) + ["sigmoid"]
