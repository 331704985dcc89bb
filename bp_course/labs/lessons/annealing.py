"""Lesson 08's lab: Cauchy training against backpropagation alone, from the same fifty starts."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

import bp_helpers as bp
from bp_course.figures.style import BLUE, GREY, RED
from bp_course.labs import controls
from bp_course.labs.diagnosis import Advice, Choose, Lower, Raise
from bp_course.labs.remedies import AdvisingLab, Plan, Remedy
from bp_course.language import N_, _, sentences
from bp_course.methods import Cauchy, Method, Momentum, Squashing
from bp_course.methods.saturation import is_saturated
from bp_course.problems import datasets
from bp_course.training.record import Run
from bp_course.training.trainer import Trainer

STARTS, EPOCHS, TOLERANCE = 50, 2000, 0.1
EPOCHS_IN_MOTION = 500  # while the hand moves; the same runs go on to EPOCHS when it rests
TRACED = 12  # the most error curves that are drawn
LOWEST_SHOWN = 0.004
MOST, CLEAR_GAIN = 40, 4  # solved starts that count as success, and as an improvement
HOT, COLD = 10, 0.005  # a last temperature beyond these is too high or too low

SQUASH = Remedy(Choose("squash", True), N_("Turn on squashing."))
NO_LIMIT = Remedy(Choose("limit", False), N_("Remove the limit on jumps."))
NO_JUMPS = Remedy(Raise("mix", 1), N_("Raise the mix to 1, which is BP alone."))
COOLER = Remedy(Lower("temperature", 1000), N_("Lower the temperature: try 1000."))
WARMER = Remedy(Raise("temperature", 1000), N_("Raise the temperature: try 1000."))
MORE_BP = Remedy(Raise("mix", 0.9), N_("Raise the mix: try 0.9."))
LESS_BP = Remedy(Lower("mix", 0.9), N_("Lower the mix: try 0.9."))


class Annealing(AdvisingLab):
    """Cauchy training against backpropagation (BP) alone, on XOR, from the same fifty starts.

    Each move trains fifty 2-2-1 networks for up to 2,000 epochs. A start is solved when every output is within 0.1 of
    its target.

    Parameters
    ----------
    temperature : float, default 1000
        The first temperature τ₀, from 0.1 to a million. After n epochs it is τ₀/(1 + n). A higher temperature gives
        longer jumps, and accepts more of those that raise the error.
    mix : float, default 0.9
        The share m of each step that comes from BP, from 0 to 1. The rest is a random jump.
    width : {1, 5, 20}, default 5
        The weights and biases start within ± this. At 20, most units start saturated.
    limit : bool, default True
        Whether each weight's jump is limited to ±1.
    squash : bool, default False
        Whether the weights into saturated units are shrunk every 100 epochs.

    Attributes
    ----------
    runs : list of Run
        The fifty runs.
    solved, solved_by_bp : int
        How many starts these settings solve, and how many BP alone solves.
    network : Network
        The one with the lowest final error.
    advice : Advice
        The status line's verdict, as data. Any change that it recommends has been tried.
    """

    description = N_(
        "XOR from fifty starts: error curves under Cauchy training, and the starts solved beside BP alone."
    )

    def __init__(
        self, temperature: float = 1000, mix: float = 0.9, width: int = 5, limit: bool = True, squash: bool = False
    ) -> None:
        self.X, self.T = datasets.xor()
        super().__init__(
            {
                "temperature": controls.log_slider(_("first temperature τ₀"), temperature, 0.1, 1e6),
                "mix": controls.slider(_("mix m (0 jumps, 1 BP)"), mix, 0, 1, 0.05),
                "width": controls.choice(
                    _("starting weights"), width, {_("within ±{width}").format(width=w): w for w in (1, 5, 20)}
                ),
                "limit": controls.checkbox(_("limit jumps to ±1"), limit),
                "squash": controls.checkbox(_("squashing"), squash),
            }
        )

    def build(self) -> None:
        left, right = self.figure.subplots(1, 2)
        left.set(
            title=_("The first {count} starts").format(count=TRACED),
            xlabel=_("epoch"),
            ylabel=_("error E"),
            xscale="log",
            yscale="log",
        )
        left.set(xlim=(1, EPOCHS), ylim=(LOWEST_SHOWN, 2.5))
        self._traces = {
            True: LineCollection([], color=BLUE, linewidth=1, label=_("solved"), animated=True),
            False: LineCollection([], color=RED, linewidth=1.2, linestyle="--", label=_("not solved"), animated=True),
        }
        for traces in self._traces.values():
            left.add_collection(traces, autolim=False)
        right.set(title=_("All {starts} starts").format(starts=STARTS), xlabel=_("epoch"), ylabel=_("starts solved"))
        right.set(xlim=(0, EPOCHS), ylim=(-1, STARTS + 1))
        right.grid()
        (self._bp_count,) = right.step([], [], "--", where="post", color=GREY, label=_("BP alone"), animated=True)
        (self._count,) = right.step([], [], "-", where="post", color=BLUE, label=_("your settings"), animated=True)
        self.figure.legend(loc="outside lower center", ncols=4)

    def update(self, changed: set[str]) -> None:
        settings = self.settings
        if "width" in changed:
            width = settings["width"]
            self._starts = [
                bp.Network.random([2, 2, 1], ["sigmoid"] * 2, seed, low=-width, high=width) for seed in range(STARTS)
            ]
            self._bp_runs = self._runs_of(Momentum(Cauchy.learning_rate, Cauchy.momentum))
            self.solved_by_bp = len(_solved_at(self._bp_runs))
        self._trainer, self._epochs = self._trainer_for(_rule(settings)), 0

    def helps(self, settings: dict[str, Any]) -> bool:
        return len(_solved_at(self._runs_of(_rule(settings)))) >= min(self.solved + CLEAR_GAIN, MOST)

    def draw(self) -> str:
        self._train(EPOCHS_IN_MOTION if self.in_motion else EPOCHS)
        for solved, traces in self._traces.items():
            traces.set_segments([_trace(run) for run in self.runs[:TRACED] if (run.outcome == "goal") == solved])
        for line, runs, last in ((self._count, self.runs, self._epochs), (self._bp_count, self._bp_runs, EPOCHS)):
            epochs = _solved_at(runs)
            line.set_data([0, *epochs, last], [*range(len(epochs) + 1), len(epochs)])
        if self._epochs < EPOCHS:
            return _("Solved {solved} of {starts} in the first {epochs} epochs.").format(
                solved=self.solved, starts=STARTS, epochs=self._epochs
            )
        tally = _("Solved {solved} of {starts}; BP alone solves {by_bp}.")
        return sentences(tally.format(solved=self.solved, starts=STARTS, by_bp=self.solved_by_bp), self.advise())

    def _trainer_for(self, method: Method) -> Trainer:
        return Trainer(self._starts, self.X, self.T, method, tolerance=TOLERANCE)

    def _runs_of(self, method: Method) -> list[Run]:
        return self._trainer_for(method).advance(EPOCHS).runs()

    def _train(self, epochs: int) -> None:
        if self._epochs < epochs:
            self.runs, self._epochs = self._trainer.advance(epochs - self._epochs).runs(), epochs
            self.solved = len(_solved_at(self.runs))
            self.network = min(self.runs, key=lambda run: run.errors[-1]).network
            if epochs == EPOCHS:
                self.report(*self._judge())

    def _judge(self) -> tuple[Advice, Iterable[Plan]]:
        if self.solved >= MOST:
            return Advice("good", _("Most starts are solved.")), []
        settings, failed = self.settings, [run.network for run in self.runs if run.outcome != "goal"]
        jumps, last_temperature = settings["mix"] < 1, Cauchy(settings["temperature"]).temperature_after(EPOCHS)
        saturated = sum(is_saturated(net, self.X) for net in failed)
        # Lesson 08's best method: unlimited jumps leave a minimum, and squashing undoes the saturation they cause.
        best = [SQUASH, NO_LIMIT, COOLER, WARMER, MORE_BP, LESS_BP]
        if jumps and last_temperature > HOT:
            text = _("Too hot: at the last epoch the jumps are still long, and rises are accepted.")
            return Advice("hot", text), [[COOLER], best]
        if jumps and settings["width"] == 1 and self.solved <= self.solved_by_bp - CLEAR_GAIN and settings["mix"] > 0:
            return Advice("harmful_jumps", _("From small starting weights, these jumps do harm.")), [[NO_JUMPS], best]
        if jumps and last_temperature < COLD:
            return Advice("cold", _("Too cold: the jumps become tiny before they find a solution.")), [[WARMER], best]
        if saturated > len(failed) / 2:
            text = _("Saturated: in {saturated} of the other {failed}, a layer sits on the sigmoid's flat ends.")
            finding = Advice("saturated", text.format(saturated=saturated, failed=len(failed)))
            return finding, [[SQUASH], [SQUASH, NO_LIMIT], best]
        text = _("The other {failed} have stalled, or need more time.").format(failed=len(failed))
        first = [NO_JUMPS] if settings["width"] == 1 else [SQUASH]
        return Advice("stalled", text), [first, [SQUASH, NO_LIMIT], best]


def _rule(settings: dict[str, Any]) -> Method:
    rule = Cauchy(settings["temperature"], settings["mix"], largest_jump=1 if settings["limit"] else None)
    return Squashing(rule) if settings["squash"] else rule


def _solved_at(runs: list[Run]) -> list[int]:
    return sorted(run.epochs for run in runs if run.outcome == "goal")


def _trace(run: Run) -> bp.Array:
    epochs = np.unique(np.geomspace(1, run.epochs, 150).round().astype(int))
    return np.column_stack([epochs, run.errors[epochs - 1]])
