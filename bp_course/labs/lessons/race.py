"""The race: up to four update rules, from the same fifty starts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import StrMethodFormatter

from bp_course.figures.fonts import users_label
from bp_course.labs import controls
from bp_course.labs.animated import AnimatedLab
from bp_course.labs.diagnosis import Advice, trouble
from bp_course.labs.remedies import change_rate, recommend
from bp_course.language import N_, _, listed, sentences
from bp_course.methods.base import Method
from bp_course.problems import contest
from bp_course.training import Run
from bp_helpers import Array

STARTS = 50
LANES = ("lane_1", "lane_2", "lane_3", "lane_4")
EMPTY = N_("(empty)")  # the setting of a lane with no rule
USUAL_RULES = ("plain", "momentum", "Chan–Fallside", "Rprop")
HEAD_START = 20  # epochs: enough for a first picture, too few to give the result away
LONGEST_PLATEAU = 1000  # epochs; before this, a flat curve is not called stalled
LONGEST_NAME = 16  # characters in the legend


class Race(AnimatedLab):
    """A race between up to four update rules, from the same fifty starts, for up to 2,000 epochs.

    Parameters
    ----------
    rules : list of str, or dict of str to Method, default ("plain", "momentum", "Chan–Fallside", "Rprop")
        One to four names from the lab's menus. Or rules of your own, as `{"mine": Mine()}`: they join the menus, and
        the usual rules fill the other lanes. A name may be in any language.
    problem : {"encoder", "XOR", "traffic"}, default "encoder"
        The problem to race on, as in `contest.PROBLEMS`.
    learning_rate : float, default 0.5
        η of "plain", "momentum" and "flat-spot fix", from 0.01 to 20. The other rules keep their own settings.
    start : int, default 0
        Which start the left panel follows, from 0 to 49. Changing it does not restart the race.

    Attributes
    ----------
    epoch : int
        How far the race has gone.
    network : Network
        The one with the lowest E from the start in the left panel.
    advice : Advice
        What the status line says about that start, as data. Any rate that it recommends has been tried.
    """

    description = N_(
        "A race between update rules: the error of each from one start, and how many of fifty starts each has solved, "
        "against the epoch."
    )
    live_settings = ("start",)

    def __init__(
        self,
        rules: Sequence[str] | Mapping[str, Method] = USUAL_RULES,
        problem: str = "encoder",
        learning_rate: float = 0.5,
        start: int = 0,
    ) -> None:
        if isinstance(rules, str) or not isinstance(rules, Sequence | Mapping) or not 0 < len(rules) <= len(LANES):
            raise ValueError(
                _('rules must be one to four names, as ["plain", "Rprop"], or your own, as {"mine": Mine()}.')
            )
        self._own = dict(rules) if isinstance(rules, Mapping) else {}
        rivals = [name for name in USUAL_RULES if name not in rules] if self._own else []
        chosen = [*rules, *rivals, *[EMPTY] * len(LANES)]
        names = [EMPTY, *self._own, *contest.RULES_WITH_A_RATE, *contest.default_rules(contest.XOR)]
        # A rule of the learner's own keeps its name, and no other rule may be shown under that name.
        self._labels = {name: str(name) if name in self._own or _(name) in self._own else _(name) for name in names}
        menu = {label: name for name, label in self._labels.items()}
        self._solving_rates: dict[tuple[str, str, int], Array] = {}
        super().__init__(
            {
                **{
                    lane: controls.choice(_("rule {number}").format(number=n + 1), chosen[n], menu)
                    for n, lane in enumerate(LANES)
                },
                "problem": controls.choice(_("problem"), problem, controls.translated(contest.PROBLEMS)),
                "learning_rate": controls.log_slider(_("η of plain, momentum, flat-spot"), learning_rate, 0.01, 20),
                "start": controls.int_slider(_("start in left panel"), start, 0, STARTS - 1),
            }
        )
        self.refresh(lambda: self._train(HEAD_START))

    @property
    def results(self) -> contest.Results:
        """The contest so far. It shows itself as a table."""
        scores = {name: contest.Score(trainer.runs()) for name, trainer in self._trainers.items()}
        return contest.Results(self._problem, self.epoch, scores)

    def build(self) -> None:
        one, every = self.figure.subplots(1, 2)
        one.set(title=_("From one start"), ylabel=_("error E"), yscale="log")
        every.set(
            title=_("From all {starts} starts").format(starts=STARTS), ylabel=_("starts solved"), ylim=(-1, STARTS + 1)
        )
        for axes in (one, every):
            axes.set_xscale("symlog", linthresh=1, linscale=0.3)  # logarithmic, with room for epoch 0
            axes.set(xlabel=_("epoch"), xlim=(-0.2, 1.1 * contest.EPOCHS))
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
            axes.grid()
        self._errors = [one.plot([], [], marker="o", markevery=[-1], animated=True)[0] for _lane in LANES]
        self._counts = [every.plot([], [], drawstyle="steps-post", animated=True)[0] for _lane in LANES]
        self._legend = self.figure.legend(self._counts, LANES, loc="outside upper center", ncols=len(LANES))
        self._legend.set_frame_on(False)

    def update(self, changed: set[str]) -> None:
        if "problem" in changed:
            self._problem = contest.PROBLEMS[self.settings["problem"]]
            self._starts = [self._problem.start(seed) for seed in range(STARTS)]
            # From just below the goal to the largest E that sigmoid outputs can have.
            self.figure.axes[0].set_ylim((self._problem.goal or 0.1) / 2, self._problem.T.size / 2)
        super().update(changed)

    def restart(self) -> None:
        rated = {name: rule(self.settings["learning_rate"]) for name, rule in contest.RULES_WITH_A_RATE.items()}
        rules = rated | contest.default_rules(self._problem) | self._own
        self._names = [self.settings[lane] for lane in LANES]
        self._trainers = {
            name: self._problem.trainer(self._starts, rules[name]) for name in self._names if name in rules
        }
        self.epoch, self.network = 0, self._starts[self.settings["start"]].copy()
        for label, name in zip(self._legend.get_texts(), self._names, strict=True):
            wanted = users_label(self._labels[name] if name in rules else "–", longest=LONGEST_NAME)
            if label.get_text() != wanted["text"]:  # any change to the legend redraws the whole figure
                label.set(**wanted)

    def advance(self) -> None:
        self._train(1 + self.epoch // 30)  # an even pace along the logarithmic axis

    def step(self) -> None:
        self._train(1)

    def draw(self) -> str:
        scores, start = self.results.scores, self.settings["start"]
        shown = {name: score.runs[start] for name, score in scores.items()}
        for name, errors, counts in zip(self._names, self._errors, self._counts, strict=True):
            for line in (errors, counts):
                line.set_visible(name in scores)
            if name in scores:
                errors.set_data(np.arange(shown[name].epochs + 1), _history(shown[name]))
                finishes = np.sort(scores[name].epochs)[: scores[name].solved]
                counts.set_data([0, *finishes, self.epoch], [*range(len(finishes) + 1), len(finishes)])
        if shown:
            self.network = min(shown.values(), key=lambda run: _history(run)[-1]).network
        self.advice = self._advise(shown)
        tally = listed(f"{self._labels[name]} {score.solved}" for name, score in scores.items())
        progress = _("Epoch {epoch:,}. Solved, of {starts}: {tally}.")
        unfit = [self._labels[name] for name in dict.fromkeys(self._names) if name not in scores and name != EMPTY]
        return sentences(
            progress.format(epoch=self.epoch, starts=STARTS, tally=tally) if scores else "",
            *(_("{rule} needs classes, so it cannot run on this problem.").format(rule=rule) for rule in unfit),
            _("The race is over. Press Reset to run it again.") if scores and self._is_over() else "",
            self.advice.text,
        )

    def _train(self, epochs: int) -> None:
        epochs = 0 if self._is_over() else min(epochs, contest.EPOCHS - self.epoch)
        for trainer in self._trainers.values():
            trainer.advance(epochs)
        self.epoch += epochs
        if self._is_over():
            self.pause()

    def _is_over(self) -> bool:
        return self.epoch == contest.EPOCHS or all(trainer.finished for trainer in self._trainers.values())

    def _advise(self, shown: dict[str, Run]) -> Advice:
        """About the first rule that is in trouble from the start in the left panel."""
        if not shown:
            return Advice("empty", _("Choose a rule."))
        for name, run in shown.items():
            if finding := self._trouble(name, run):
                has_rate = name in contest.RULES_WITH_A_RATE and name not in self._own
                return self._with_better_rate(finding, name) if has_rate else finding
        return Advice("running", "") if self.playing or self._is_over() else Advice("paused", _("Press Play."))

    def _trouble(self, name: str, run: Run) -> Advice | None:
        facts = {"start": self.settings["start"], "rule": self._labels[name], "epoch": run.epochs + 1}
        if run.outcome == "diverged":  # sigmoid outputs keep E bounded, so no finite step can do this
            text = _(
                "From start {start}, {rule} stopped at epoch {epoch:,}: its step was NaN or infinite. "
                "Look in its code for a division by zero, an overflow, or the root or logarithm of a negative number."
            )
            return Advice("not_finite", text.format(**facts))
        if run.outcome == "goal" or (run.outcome != "stalled" and self.epoch < LONGEST_PLATEAU):
            return None
        kind = "stalled" if run.outcome == "stalled" else trouble(_history(run), run.network, self._problem.X)
        texts = {
            "saturated": _("From start {start}, {rule} has saturated: its units sit on the sigmoid's flat ends."),
            "oscillating": _("From start {start}, {rule} oscillates: its error goes up and down."),
            "stalled": _("From start {start}, {rule} has stalled: its error has almost stopped falling."),
        }
        if kind in texts:
            return Advice(kind, texts[kind].format(**facts))
        text = _("From start {start}, {rule} ran out of epochs.")
        return Advice("slow", text.format(**facts)) if self._is_over() else None

    def _with_better_rate(self, finding: Advice, name: str) -> Advice:
        """Adds a rate at which the rule `name` solves the start in the left panel, if there is one."""
        rate, start = self.settings["learning_rate"], self.settings["start"]
        key = self.settings["problem"], name, start
        if key not in self._solving_rates:
            if self.in_motion:  # the trial waits until the hand rests
                return finding
            rates: Any = np.array(contest.RATES)
            rule = contest.RULES_WITH_A_RATE[name](rates[:, None])  # one run for each rate
            runs = self._problem.trainer([self._starts[start]] * len(rates), rule).advance(contest.EPOCHS).runs()
            self._solving_rates[key] = rates[[run.outcome == "goal" for run in runs]]
        solving = self._solving_rates[key]
        if rate in solving:
            return finding.then(_("It will solve this start if the race goes on."))
        if not len(solving):
            return finding.then(_("Other learning rates fail from this start too."))
        return recommend(finding, [change_rate(rate, float(solving[len(solving) // 2]))])  # the median rate that works


def _history(run: Run) -> np.ndarray:
    return np.append(run.start_error, run.errors)
