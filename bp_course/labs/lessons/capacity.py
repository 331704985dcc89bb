"""Lesson 09's lab: how the hidden size and the noise decide whether a network underfits or overfits."""

from collections.abc import Iterable
from typing import Any

import numpy as np

import bp_helpers as bp
from bp_course.figures.capacity import WAVE_GRID, draw_wave
from bp_course.figures.style import BLUE, GREY, INK, RED
from bp_course.labs import controls
from bp_course.labs.diagnosis import Advice, Choose, Lower, Raise
from bp_course.labs.gestures import Pointer
from bp_course.labs.remedies import AdvisingLab, Plan, Remedy
from bp_course.language import N_, _, sentences
from bp_course.methods import Rprop, WeightDecay
from bp_course.problems.baselines import root_mean_square
from bp_course.problems.generalisation import Split, noisy_wave, rms_error, wave
from bp_course.training.trainer import Trainer

EPOCHS, PATIENCE = 3000, 200
EPOCHS_IN_MOTION = 600  # while the hand moves; the same run goes on to EPOCHS when it rests
CLOSE = 0.06  # an RMSE that is hard to see in the picture
ENOUGH_BEND = 0.8  # a fit with less than this share of BEND is too straight

# The wave minus its best straight line.
BEND = wave(WAVE_GRID) - np.polyval(np.polyfit(WAVE_GRID, wave(WAVE_GRID), 1), WAVE_GRID)

MORE_UNITS = Remedy(Raise("hidden", 3), N_("Add hidden units: try {value}."))
FEWER_UNITS = Remedy(Lower("hidden", 3), N_("Use fewer hidden units: try 3."))
SOME_DECAY = Remedy(Raise("decay", 0.02), N_("Raise the weight decay: try {value}."))
MORE_DECAY = Remedy(Raise("decay", 0.1), N_("Raise the weight decay: try {value}."))
DECAY_AS_WELL = Remedy(MORE_DECAY.step, N_("To keep them from following the noise, raise the weight decay: try 0.1."))
LESS_DECAY = Remedy(Lower("decay", 0.01), N_("Lower the weight decay: try {value}."))
A_LITTLE_LESS_DECAY = Remedy(Lower("decay", 0.03), LESS_DECAY.text)
NO_DECAY = Remedy(Lower("decay", 0), N_("Lower the weight decay to 0."))
STOP_EARLY = Remedy(Choose("stop_early", True), N_("Turn on early stopping."))
TRAIN_ON = Remedy(Choose("stop_early", False), N_("Turn off early stopping."))
AGAINST_UNDERFITTING = [
    [MORE_UNITS],
    [LESS_DECAY],
    [A_LITTLE_LESS_DECAY],
    [TRAIN_ON],
    [MORE_UNITS, LESS_DECAY, TRAIN_ON],
    [NO_DECAY],
    [MORE_UNITS, DECAY_AS_WELL],
]
AGAINST_OVERFITTING = [[FEWER_UNITS], [SOME_DECAY], [STOP_EARLY], [MORE_DECAY]]


class Capacity(AdvisingLab):
    """Underfitting and overfitting: a network with one tanh hidden layer, on 15 noisy samples of sin πx.

    Each move trains a new network with Rprop, for up to 3,000 epochs. Drag a sample, and the fit follows it. With the
    keyboard, Tab to the left panel, choose a sample with N and P, and use the arrow keys. Moved samples stay until you
    change the noise or the data set, or press **Reset samples**.

    Parameters
    ----------
    hidden : int, default 20
        The number of hidden units, from 1 to 30.
    noise : float, default 0.2
        The standard deviation of the noise on the targets, from 0 to 0.5.
    decay : float, default 0
        The weight decay λ, from 0 to 0.5. Training minimises E plus the L2 penalty ½λ Σw².
    seed : int, default 2
        Which data set to use, from 0 to 9. The data sets differ only in their noise.
    stop_early : bool, default False
        Whether to stop 200 epochs after the lowest validation error, and keep the network that had it.

    Attributes
    ----------
    data : Split
        The training, validation and test samples, with any that you have moved.
    run : Run
        The training run.
    network : Network
        The trained network.
    errors : list of float
        Its RMSE on the training, validation and test samples.
    advice : Advice
        The status line's verdict, as data. Any change that it recommends has been tried.
    """

    description = N_("A network's curve over noisy samples of a wave, beside its training and validation errors.")
    data: Split

    def __init__(
        self, hidden: int = 20, noise: float = 0.2, decay: float = 0, seed: int = 2, stop_early: bool = False
    ) -> None:
        super().__init__(
            {
                "hidden": controls.int_slider(_("hidden units"), hidden, 1, 30),
                "noise": controls.slider(_("noise on the targets"), noise, 0, 0.5, 0.05),
                "decay": controls.slider(_("weight decay λ"), decay, 0, 0.5, 0.005),
                "seed": controls.int_slider(_("data set"), seed, 0, 9),
                "stop_early": controls.checkbox(_("early stopping"), stop_early),
            },
            {"reset_samples": controls.Button(_("Reset samples"), self._reset_samples)},
        )

    def build(self) -> None:
        left, right = self.figure.subplots(1, 2)
        draw_wave(left)
        left.set(ylabel=_("output y"), ylim=(-2.6, 2.6))
        (self._curve,) = left.plot([], [], "-", color=BLUE, label=_("output y"), animated=True)
        (self._targets,) = left.plot(
            [], [], "o", color=INK, mfc="white", ms=6, label=_("target t: drag it"), animated=True
        )
        right.set(xlabel=_("epoch"), ylabel="RMSE", xscale="log", xlim=(1, EPOCHS), ylim=(0, 0.9))
        right.grid()
        (self._training,) = right.plot([], [], "-", color=BLUE, label=_("training"), animated=True)
        (self._validation,) = right.plot([], [], "--", color=RED, label=_("validation"), animated=True)
        self._noise = right.axhline(0, color=GREY, linestyle=":", label=_("the noise"), animated=True)
        for axes in (left, right):
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
        self.listen(
            left,
            _("Drag a sample, and the network is trained again."),
            drag=self._move_sample,
            handles=lambda: np.hstack(self.data.training),
        )

    def update(self, changed: set[str]) -> None:
        if changed & {"noise", "seed"}:
            self._reset_samples()
        else:
            self._restart()

    def helps(self, settings: dict[str, Any]) -> bool:
        network = self._trainer_for(settings).advance(EPOCHS).runs()[0].network
        is_nearer = _distance_from_wave(network) < 0.9 * _distance_from_wave(self.network)
        return is_nearer and rms_error(network, *self.data.validation) < self.errors[1]

    def draw(self) -> str:
        self._train(EPOCHS_IN_MOTION if self.in_motion else EPOCHS)
        self._curve.set_data(WAVE_GRID, self.network.predict(WAVE_GRID))
        self._targets.set_data(*self.data.training)
        self._noise.set_ydata([self.settings["noise"]] * 2)
        for line, errors, (_X, T) in (
            (self._training, self.run.errors, self.data.training),
            (self._validation, self.run.validation_errors, self.data.validation),
        ):
            line.set_data(np.arange(1, len(errors) + 1), np.sqrt(2 * errors / T.size))
        text = _("RMSE: training {training:.2f}, validation {validation:.2f}.")
        facts = [text.format(training=self.errors[0], validation=self.errors[1])]
        if self.settings["stop_early"]:
            facts.append(_("Kept epoch {epoch}.").format(epoch=self.run.validation_errors.argmin() + 1))
        return sentences(*facts, self.advise())

    def _move_sample(self, pointer: Pointer) -> None:
        X, T = (part.copy() for part in self.data.training)  # a learner may hold the old ones
        X[pointer.handle], T[pointer.handle] = np.clip(pointer.x, -1, 1), pointer.y
        self.data = self.data._replace(training=(X, T))
        self._restart()

    def _reset_samples(self) -> None:
        self.data = noisy_wave(self.settings["noise"], self.settings["seed"])
        self._drawn_noise = _noise_in(*self.data.training)
        self._restart()

    def _restart(self) -> None:
        self._trainer, self._epochs = self._trainer_for(self.settings), 0

    def _trainer_for(self, settings: dict[str, Any]) -> Trainer:
        start = bp.Network.random([1, settings["hidden"], 1], ["tanh", "linear"], low=-1, high=1)
        rule = WeightDecay(Rprop(), settings["decay"]) if settings["decay"] else Rprop()
        patience = PATIENCE if settings["stop_early"] else None
        return Trainer([start], *self.data.training, rule, validation=self.data.validation, patience=patience)

    def _train(self, epochs: int) -> None:
        if self._epochs < epochs:
            (self.run,) = self._trainer.advance(epochs - self._epochs).runs()
            self.network, self._epochs = self.run.network, epochs
            self.errors = [rms_error(self.network, *part) for part in self.data]
            self.report(*self._judge())

    def _judge(self) -> tuple[Advice, Iterable[Plan]]:
        """Judged against the true curve, which only a made-up problem can be."""
        curve, training, noise = self.network.predict(WAVE_GRID)[:, 0], self.errors[0], _noise_in(*self.data.training)
        # Heavy noise can hide an underfit from the errors, but not from the curve's shape.
        turns = np.ptp(np.sign(np.diff(curve))) == 2
        is_stiff = not turns or (curve @ BEND < ENOUGH_BEND * (BEND @ BEND) and training > 0.9 * noise)
        if not is_stiff and _distance_from_wave(self.network) < max(CLOSE, 0.7 * self._drawn_noise + CLOSE / 2):
            return Advice("good", _("A good fit: it stays near the true curve.")), []
        if is_stiff or training > noise:
            return Advice("underfitting", _("Underfitting: it does not follow the wave.")), AGAINST_UNDERFITTING
        if training >= self.errors[1]:  # an overfitted network does better on its own samples than on new ones
            text = _("Some samples lie far from the true curve, and pull the fit towards them.")
            return Advice("outliers", text), AGAINST_OVERFITTING
        return Advice("overfitting", _("Overfitting: it follows the noise.")), AGAINST_OVERFITTING


def _noise_in(X: bp.Array, T: bp.Array) -> float:
    return root_mean_square(T - wave(X))


def _distance_from_wave(network: bp.Network) -> float:
    return rms_error(network, WAVE_GRID, wave(WAVE_GRID))
