"""A fair comparison of update rules: the same starts and the same finish for all, with failures counted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

import numpy as np

from bp_course import methods
from bp_course.checks import whole_number
from bp_course.language import N_, _
from bp_course.methods.base import Method
from bp_course.progress import progress_bar
from bp_course.training import Run, Trainer
from bp_course.training.stopping import GOAL, RUNNING
from bp_helpers import Array, Network

from . import datasets, traffic

EPOCHS = 2000
RATES = (0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 15, 20)
PRACTICE_SEEDS = range(1000, 1024)  # for tuning, so that no rule has seen the starts that it is judged on
# The names of problems and rules are keys, so they are translated only where they are shown.
_OWN_NAMES = {
    N_("XOR"), N_("encoder"), N_("traffic"), N_("per-pattern rate"), N_("adaptive rate"),
    N_("plain"), N_("momentum"), N_("flat-spot fix"),
    N_("plain, tuned"), N_("momentum, tuned"), N_("flat-spot fix, tuned"),
}  # fmt: skip


def shown_name(name: object) -> str:
    """The `name` of one of this module's problems or rules in the language in use, and any other as it is."""
    return _(str(name)) if name in _OWN_NAMES else str(name)


@dataclass(frozen=True, eq=False)
class Problem:
    """Data, a shape of network, and the condition for a solved run.

    Parameters
    ----------
    name : str
        The heading of the results.
    X, T : array
        The inputs and the targets.
    sizes, activations : list
        As for `bp.Network.random`. Every start is drawn from ±1.
    goal : float, optional
        A run is solved when E is this low.
    tolerance : float, optional
        A run is solved when every output is this close to its target.
    loss : str, optional
        As for `train`.
    """

    name: str
    X: Array
    T: Array
    sizes: Sequence[int]
    activations: Sequence[str] = ("sigmoid", "sigmoid")
    goal: float | None = None
    tolerance: float | None = None
    loss: str | None = None

    def __post_init__(self) -> None:
        if self.goal is None and self.tolerance is None:
            raise ValueError(_("A problem needs a finish: give it a goal for E, or a tolerance for the outputs."))

    def start(self, seed: int) -> Network:
        """The starting network for this `seed`."""
        return Network.random(self.sizes, self.activations, seed, low=-1, high=1)

    def trainer(self, starts: Sequence[Network], rule: Method, batch_size: int | None = None) -> Trainer:
        """A `Trainer` that takes `starts` by `rule` to the finish, with this `batch_size`."""
        size = 1 if isinstance(rule, methods.PerPatternRate) else batch_size  # it has no batch form
        return Trainer(
            starts, self.X, self.T, rule, loss=self.loss, batch_size=size, goal=self.goal, tolerance=self.tolerance
        )


_TRAFFIC_DATA = traffic.scale(*datasets.traffic(), target_range=(0.1, 0.9))

XOR = Problem("XOR", *datasets.xor(), [2, 2, 1], tolerance=0.4)
ENCODER = Problem("encoder", *datasets.encoder(), [10, 5, 10], tolerance=0.4)
TRAFFIC = Problem("traffic", _TRAFFIC_DATA.X, _TRAFFIC_DATA.T, traffic.SIZES, goal=0.01)
PROBLEMS = {problem.name: problem for problem in (XOR, ENCODER, TRAFFIC)}


@dataclass(frozen=True, eq=False)
class Score:
    """How one rule did in its `runs`, one from each start. An epoch is one gradient evaluation for each sample."""

    runs: list[Run]

    @property
    def epochs(self) -> Array:
        """What each start needed. A failure counts as infinity, so that an early stop cannot look fast."""
        return np.array([run.epochs if run.outcome == "goal" else np.inf for run in self.runs])

    @property
    def solved(self) -> int:
        """How many starts reached the finish."""
        return int(np.isfinite(self.epochs).sum())

    @property
    def quartiles(self) -> list[float]:
        """The epochs by which a quarter, a half and three quarters of the starts had finished."""
        return np.quantile(self.epochs, [0.25, 0.5, 0.75], method="inverted_cdf").astype(float).tolist()

    @property
    def median(self) -> float:
        """The epochs by which half of the starts had finished."""
        return self.quartiles[1]

    @property
    def trials(self) -> float:
        """Evaluations of E at trial points, for each epoch."""
        return sum(run.trials for run in self.runs) / max(sum(run.epochs for run in self.runs), 1)

    def __repr__(self) -> str:
        return _("{solved} of {starts} solved, median {median:g} epochs").format(
            solved=self.solved, starts=len(self.runs), median=self.median
        )


@dataclass(frozen=True, eq=False)
class Results:
    """The `scores` on a `problem` within `most_epochs`, shown as a table. `results[name]` is that entrant's Score."""

    problem: Problem
    most_epochs: int
    scores: dict[str, Score]

    def __getitem__(self, name: str) -> Score:
        return self.scores[name]

    @property
    def columns(self) -> dict[str, dict[str, str]]:
        """The table as text, by heading and then by entrant. Trials are left out if no entrant made any."""
        cells: dict[str, Callable[[Score], str]] = {
            N_("solved"): lambda score: _("{solved} of {starts}").format(solved=score.solved, starts=len(score.runs)),
            N_("median"): lambda score: self._in_words(score.median),
            N_("middle half"): lambda score: self._range_in_words(*score.quartiles[::2]),
        }
        if any(score.trials for score in self.scores.values()):
            cells[N_("trials/epoch")] = lambda score: f"{score.trials:.2g}"
        return {head: {name: cell(score) for name, score in self.scores.items()} for head, cell in cells.items()}

    def __repr__(self) -> str:
        corner = _("{problem}, in epochs").format(problem=shown_name(self.problem.name))
        names = [corner, *map(shown_name, self.scores)]
        table = [[name + gap for name, gap in zip(names, _gaps(names), strict=True)]]
        for heading, cells in self.columns.items():
            column = [_(heading), *cells.values()]
            table.append([gap + cell for cell, gap in zip(column, _gaps(column), strict=True)])
        return "\n".join(map("   ".join, zip(*table, strict=True)))

    def _range_in_words(self, fewest: float, most: float) -> str:
        low, high = self._in_words(fewest), self._in_words(most)
        return low if low == high else _("{low} to {high}").format(low=low, high=high)

    def _in_words(self, epochs: float) -> str:
        return f"{epochs:.0f}" if np.isfinite(epochs) else f">{self.most_epochs}"


def _gaps(column: list[str]) -> list[str]:
    """The spaces that make the cells of a `column` equally wide.

    In a browser a Chinese character is not as wide as two letters, so wide and narrow characters are padded separately.
    """
    wide = np.array([sum(east_asian_width(character) in "WF" for character in cell) for cell in column])
    narrow = np.array([len(cell) for cell in column]) - wide
    return ["\u3000" * w + " " * n for w, n in zip(wide.max() - wide, narrow.max() - narrow, strict=True)]


def run(
    problem: Problem,
    entrants: Mapping[str, Method],
    seeds: int | Iterable[int] = 50,
    epochs: int = EPOCHS,
    batch_size: int | None = None,
) -> Results:
    """Trains every entrant from the same starts, and gives the `Results`.

    Parameters
    ----------
    problem : Problem
        Such as `contest.XOR`.
    entrants : dict
        Names and rules, as in {"Rprop": methods.Rprop()}.
    seeds : int or list of int
        The number of starts, or their seeds.
    epochs : int
        The most that a start may take.
    batch_size : int or None
        The samples in each update. None is all.
    """
    starts, scores = _starts(problem, seeds), {}
    if not isinstance(entrants, Mapping) or not entrants:
        raise TypeError(
            _("entrants must map names to rules, as in {example}.").format(example='{"Rprop": methods.Rprop()}')
        )
    with progress_bar(len(entrants), _("Rules tried on {problem}").format(problem=shown_name(problem.name))) as advance:
        for name, rule in entrants.items():
            scores[name] = Score(problem.trainer(starts, rule, batch_size).advance(epochs).runs())
            advance()
    return Results(problem, epochs, scores)


def _starts(problem: Problem, seeds: int | Iterable[int]) -> list[Network]:
    if not isinstance(problem, Problem):
        raise TypeError(
            _("problem must be contest.XOR, ENCODER, TRAFFIC or a contest.Problem; got {problem!r}.").format(
                problem=problem
            )
        )
    chosen = seeds if isinstance(seeds, Iterable) else range(whole_number("seeds", seeds, 1))
    starts = [problem.start(seed) for seed in chosen]
    if not starts:
        raise ValueError(_("A contest needs at least one seed."))
    return starts


def plain(learning_rate: float) -> Method:
    """Backpropagation with this `learning_rate` and no momentum."""
    return methods.Momentum(learning_rate, momentum=0)


def tune(
    problem: Problem,
    rule: Callable[[float], Method] = plain,
    rates: Sequence[float] = RATES,
    seeds: int | Iterable[int] = PRACTICE_SEEDS,
    epochs: int = EPOCHS,
    batch_size: int | None = None,
) -> Method:
    """The `rule(rate)` that needs the fewest epochs in all on practice starts, where a failure costs the limit.

    Parameters
    ----------
    problem, epochs, batch_size
        As for `run`.
    rule : function
        Makes a rule from a rate. It may be a class whose first setting is a rate, such as `methods.Adam`.
    rates : list of float
        The rates to try.
    seeds : int or list of int
        The practice starts. By default they are not among those of `run`.
    """
    rules, starts = [rule(rate) for rate in rates], _starts(problem, seeds)
    trainers = [problem.trainer(starts, each, batch_size) for each in rules]
    # A cost only grows, so always train the rate that has cost least so far. The first to end in the lead is the best.
    costs, done = np.zeros(len(rules)), np.zeros(len(rules), dtype=int)
    with progress_bar(len(rules) * epochs, _("Epochs")) as advance:
        while done[best := costs.argmin()] < whole_number("epochs", epochs, 0) and not trainers[best].finished:
            more = min(done[best] // 4 + 20, epochs - done[best])
            trainer = trainers[best].advance(more)
            costs[best] = np.where(np.isin(trainer.verdicts, (RUNNING, GOAL)), trainer.epochs, epochs).sum()
            done[best] += more
            advance(more)
    if GOAL not in trainers[best].verdicts:
        raise ValueError(
            _("No rate solved {problem} in {epochs} epochs: try more, or other rates.").format(
                problem=shown_name(problem.name), epochs=epochs
            )
        )
    return rules[best]


RULES_WITH_A_RATE: dict[str, Callable[[float], Method]] = {
    "plain": plain,
    "momentum": lambda rate: methods.Momentum(rate, momentum=0.9),
    "flat-spot fix": lambda rate: methods.FlatSpot(plain(rate)),
}


def default_rules(problem: Problem) -> dict[str, Method]:
    """The rules of lesson 07 that run at their defaults. Eaton–Olivier is left out if `problem` has no classes."""
    for_classes = {"Eaton–Olivier": methods.EatonOlivier()} if methods.EatonOlivier.suits(problem.T) else {}
    return for_classes | {
        "Darken–Moody": methods.DarkenMoody(),
        N_("per-pattern rate"): methods.PerPatternRate(),
        N_("adaptive rate"): methods.AdaptiveRate(),
        "Chan–Fallside": methods.ChanFallside(),
        "Polyak": methods.Polyak(),
        "delta-bar-delta": methods.DeltaBarDelta(),
        "Silva–Almeida": methods.SilvaAlmeida(),
        "Rprop": methods.Rprop(),
        "Adam": methods.Adam(),
    }


def classic_rules(problem: Problem) -> dict[str, Method]:
    """Every entrant of lesson 07: three tuned for `problem`, then the rest."""
    tuned = {f"{name}, tuned": tune(problem, rule) for name, rule in RULES_WITH_A_RATE.items()}
    return tuned | default_rules(problem)


def run_classics(seeds: int = 50) -> dict[str, Results]:
    """The contest of lesson 07: `classic_rules` on each of `PROBLEMS`, from this many `seeds`."""
    results = {}
    with progress_bar(len(PROBLEMS), _("Problems tuned and run")) as advance:
        for name, problem in PROBLEMS.items():
            results[name] = run(problem, classic_rules(problem), seeds)
            advance()
    return results
