"""Lab 2: an activation, its slope, and what a small network can fit with it."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

import bp_helpers as bp
from bp_course.figures.activations import contributions
from bp_course.figures.style import BLUE, COLOURS, DASHES, GREY, INK, RED
from bp_course.labs import controls
from bp_course.labs.diagnosis import Advice, Choose, Lower, Raise, finding, trouble
from bp_course.labs.remedies import AdvisingLab, Plan, Remedy, alone_then_together, change_rate
from bp_course.language import N_, _, pgettext, sentences
from bp_course.methods import Momentum
from bp_course.methods.saturation import is_flat, saturated_units
from bp_course.training import Run, train
from bp_course.training.checks import count_unreachable

from .scales import make_room

CURVES: dict[str, Callable[[bp.Array], bp.Array]] = {
    N_("wave"): lambda x: 0.8 * np.sin(1.5 * x),
    N_("hill"): lambda x: 0.1 + 0.8 * np.exp(-(x**2)),
    N_("V"): lambda x: 0.6 * np.abs(x),
}
OUTPUT = [N_("linear"), "sigmoid", "tanh", N_("relu")]
HIDDEN = [*OUTPUT, N_("piecewise")]
INPUTS = np.linspace(-3, 3, 31)[:, None]
EPOCHS = 5000
GOOD_FIT = 0.05  # E
LARGEST_Z = 6  # net inputs beyond it are drawn at the edge
USUAL_RATE, MOST_UNITS, STARTS = 0.002, 12, 10

LINEAR_OUTPUT = Remedy(Choose("output", "linear"), N_("Choose the linear output."))
TANH_UNITS = Remedy(Choose("hidden", "tanh"), N_("Choose tanh hidden units."))
SMALL_WEIGHTS = Remedy(Lower("weight_size", 1), N_("Start from smaller weights: try ±1."))
LARGER_WEIGHTS = Remedy(Raise("weight_size", 1), N_("Start from larger weights: try ±1."))


class Activations(AdvisingLab):
    """An activation, its slope, and what a network with one hidden layer can fit with it.

    Each move trains a new network for 5,000 epochs, with a momentum of 0.9.

    Parameters
    ----------
    curve : {"wave", "hill", "V"}, default "wave"
        The curve to fit, from 31 samples.
    hidden : {"tanh", "linear", "sigmoid", "relu", "piecewise"}, default "tanh"
        The activation of the hidden units.
    output : {"linear", "sigmoid", "tanh", "relu"}, default "linear"
        The activation of the output unit.
    units : int, default 4
        The number of hidden units, from 1 to 12.
    weight_size : float, default 1
        The hidden layer's weights and biases start within ± this, from 0.1 to 100.
    learning_rate : float, default 0.002
        η, from 0.0001 to 0.1.
    seed : int, default 0
        Which random start to use, from 0 to 9.

    Attributes
    ----------
    X, T : ndarray of shape (31, 1)
        The inputs and the targets.
    run : Run
        The training run.
    network : Network
        The trained network or, if training diverged, the one that it started from.
    advice : Advice
        The status line's verdict, as data. Any change that it recommends has been tried.
    """

    description = N_("An activation and its slope, the curves of the hidden units, and the trained network's fit.")
    size = (9.6, 3.3)

    def __init__(
        self,
        curve: str = "wave",
        hidden: str = "tanh",
        output: str = "linear",
        units: int = 4,
        weight_size: float = 1.0,
        learning_rate: float = USUAL_RATE,
        seed: int = 0,
    ) -> None:
        super().__init__(
            {
                "curve": controls.choice(_("curve"), curve, controls.translated(CURVES)),
                "hidden": controls.choice(pgettext("the activation of", "hidden"), hidden, controls.translated(HIDDEN)),
                "output": controls.choice(pgettext("the activation of", "output"), output, controls.translated(OUTPUT)),
                "units": controls.int_slider(_("hidden units"), units, 1, MOST_UNITS),
                "weight_size": controls.log_slider(_("first hidden weights ±"), weight_size, 0.1, 100),
                "learning_rate": controls.log_slider(_("learning rate η"), learning_rate, 0.0001, 0.1),
                "seed": controls.int_slider(_("random start"), seed, 0, STARTS - 1),
            }
        )

    def build(self) -> None:
        shape, pieces, fit = self.figure.subplots(1, 3)
        shape.set(title=_("Hidden activation"), xlabel=_("net input z"), xlim=(-6.3, 6.3), ylim=(-1.6, 2.6))
        shape.set_ylabel(_("f(z) and f′(z)"))
        (self._function,) = shape.plot([], [], "-", color=BLUE, label="f", animated=True)
        (self._slope,) = shape.plot([], [], "--", color=RED, label=_("slope f′"), animated=True)
        (self._in_use,) = shape.plot([], [], "|", color=INK, ms=9, alpha=0.4, label=_("z in use"), animated=True)
        shape.legend(loc="upper left", frameon=False)

        pieces.set(title=_("What each hidden unit adds"), xlabel=_("input x"), xlim=(-3, 3), ylim=(-3, 3))
        pieces.set_ylabel(_("$w_j^{(2)} a_j$, minus its mean"))
        self._pieces = LineCollection([], colors=COLOURS, linestyles=DASHES, linewidths=1.5, animated=True)
        pieces.add_collection(self._pieces, autolim=False)

        fit.set(xlabel=_("input x"), ylabel=_("output y"), xlim=(-3.2, 3.2), ylim=(-1.2, 2.6))
        (self._targets,) = fit.plot([], [], "o", color=INK, mfc="white", ms=4.5, label=_("target t"), animated=True)
        (self._fit,) = fit.plot([], [], "-", color=BLUE, label=_("output y"), animated=True)
        fit.legend(loc="upper center", ncols=2, frameon=False, columnspacing=0.8, handletextpad=0.4)
        self._fit_title = fit.title
        for panel in (shape, pieces, fit):
            panel.axhline(0, color=GREY, linestyle="-", linewidth=0.5)

    def update(self, changed: set[str]) -> None:
        settings = self.settings
        self.X, self.T = INPUTS.copy(), CURVES[settings["curve"]](INPUTS)
        self.run = _train(settings)
        diverged = self.run.outcome == "diverged"
        self.network = _start(settings) if diverged else self.run.network  # the last weights would be off the page
        title = _("The start, before it diverged") if diverged else _("After {epochs:,} epochs").format(epochs=EPOCHS)
        if self._fit_title.get_text() != title:
            self._fit_title.set_text(title)  # this redraws the whole figure
        self.report(*self._judge())

    def helps(self, settings: dict[str, Any]) -> bool:
        error = _final_error(_train(settings))
        return error < max(GOOD_FIT, 0.5 * min(_final_error(self.run), self.run.start_error))

    def draw(self) -> str:
        function, slope = bp.ACTIVATIONS[self.settings["hidden"]][:2]
        z, x = np.linspace(-LARGEST_Z, LARGEST_Z, 240), np.linspace(-3, 3, 121)
        self._function.set_data(z, function(z))
        self._slope.set_data(z, slope(z, function(z)))
        in_use = bp.forward(self.network, self.X).net_inputs[0].ravel().clip(-LARGEST_Z, LARGEST_Z)
        self._in_use.set_data(in_use, np.full_like(in_use, -1.4))
        pieces = contributions(self.network, x)
        pieces -= pieces.mean(axis=0)
        self._pieces.set_segments([np.column_stack([x, piece]) for piece in pieces.T])
        make_room(self.figure.axes[1], pieces, (-3, 3))
        self._targets.set_data(self.X, self.T)
        self._fit.set_data(x, self.network.predict(x))
        make_room(self.figure.axes[2], self._fit.get_ydata(), (-1.2, 2.6))
        if self.run.outcome == "diverged":
            return self.advise()
        return sentences(_("E = {error:.3f}.").format(error=self.run.errors[-1]), self.advise())

    def _judge(self) -> tuple[Advice, Iterable[Plan]]:
        if _final_error(self.run) < GOOD_FIT:
            return Advice("good", _("A good fit.")), []
        settings = self.settings
        rate, units, seed = settings["learning_rate"], settings["units"], settings["seed"]
        count, other_seed = min(max(2 * units, 4), MOST_UNITS), (seed + 1) % STARTS
        more_units = Remedy(Raise("units", count), N_("Add hidden units: try {value}."))
        new_start = Remedy(Choose("seed", other_seed), N_("Try random start {value}."))
        usual_rate = change_rate(rate, USUAL_RATE)
        lower_rate = usual_rate if rate > USUAL_RATE else change_rate(rate, 0.0005 if rate > 0.0005 else rate)
        # Together, these lead back to settings that fit every curve.
        general = [usual_rate, SMALL_WEIGHTS, LARGER_WEIGHTS, more_units, LINEAR_OUTPUT, TANH_UNITS, new_start]
        found, cure = self._cause(lower_rate, more_units)
        return found, alone_then_together(general, first=cure)

    def _cause(self, lower_rate: Remedy, more_units: Remedy) -> tuple[Advice, Plan]:
        """Why the fit is poor, and the remedy that follows from that, if one does."""
        if self.run.outcome == "diverged":
            text = _("Diverged at epoch {epoch:,}: the error is now huge. The picture shows the start.")
            return Advice("diverged", text.format(epoch=self.run.epochs + 1)), [lower_rate]
        hidden, output = self.network.activations
        if count := count_unreachable(output, self.T):
            text = _("Out of reach: a {output} output cannot give {count} of the {total} targets.")
            return Advice("unreachable", text.format(output=_(output), count=count, total=len(self.T))), [LINEAR_OUTPUT]
        if hidden == "linear":
            text = _("Linear hidden units add up to one straight line, however many there are.")
            return Advice("linear", text), [TANH_UNITS]
        flat_hidden, flat_output = saturated_units(self.network, self.X)
        if flat_output.all():
            text = _("Saturated: the output unit is flat for most samples, so little gradient passes through it.")
            return Advice("flat_output", text), [LINEAR_OUTPUT]
        kind = trouble(np.append(self.run.start_error, self.run.errors))
        if kind in ("oscillating", "diverged"):
            return finding(kind), [lower_rate]
        if hidden == "relu":  # a ReLU unit that is flat for some samples is at work
            dead = is_flat(hidden, bp.forward(self.network, self.X).net_inputs[0]).all(axis=0)
            if dead.any():
                text = _("Dead units: {count} of {total}. They have z < 0, and no slope, for every sample.")
                return Advice("dead", text.format(count=dead.sum(), total=dead.size)), []
        elif flat_hidden.mean() > 0.5:
            text = _("Saturated units: {count} of {total}. Most of their z lie where f is flat.")
            return Advice("saturated", text.format(count=flat_hidden.sum(), total=flat_hidden.size)), [SMALL_WEIGHTS]
        return (finding(kind), [more_units]) if kind else (finding("crawling"), [])


def _start(settings: dict[str, Any]) -> bp.Network:
    sizes, activations = [1, settings["units"], 1], [settings["hidden"], settings["output"]]
    start = bp.Network.random(sizes, activations, settings["seed"], low=-1, high=1)
    start.weights[0] *= settings["weight_size"]
    start.biases[0] *= settings["weight_size"]
    return start


def _train(settings: dict[str, Any]) -> Run:
    rule, targets = Momentum(settings["learning_rate"], momentum=0.9), CURVES[settings["curve"]](INPUTS)
    return train(_start(settings), INPUTS, targets, rule, EPOCHS, allow_unreachable=True)


def _final_error(run: Run) -> float:
    return np.inf if run.outcome == "diverged" else float(run.errors[-1])
