"""Advice that is true because the lab has tried it: it trains with a change before it recommends the change."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from bp_course.language import N_, _

from .diagnosis import Advice, Choose, Lower, Raise
from .lab import Lab


class Remedy(NamedTuple):
    """A change to one control: the `step`, which names its value, and the sentence `text` that asks for it.

    The text is English, marked with `N_`. Any {value} in it is filled in when it is shown.
    """

    step: Raise | Lower | Choose
    text: str

    @property
    def value(self) -> Any:
        """Where the control ends up."""
        return self.step.value if isinstance(self.step, Choose) else self.step.to

    def is_possible(self, settings: Mapping[str, Any]) -> bool:
        """Whether, from `settings`, the control would move, and in the direction that the text says."""
        now = settings[self.step.setting]
        if isinstance(self.step, Choose):
            return bool(self.value != now)
        return bool(self.value > now if isinstance(self.step, Raise) else self.value < now)


Plan = Sequence[Remedy]  # to be done together


def change_rate(now: float, to: float) -> Remedy:
    """The remedy that takes the learning rate from `now` to `to`."""
    if to > now:
        return Remedy(Raise("learning_rate", to), N_("Raise the learning rate: try {value:g}."))
    return Remedy(Lower("learning_rate", to), N_("Lower the learning rate: try {value:g}."))


def change_momentum(now: float, to: float) -> Remedy:
    """The remedy that takes the momentum from `now` to `to`."""
    if to > now:
        return Remedy(Raise("momentum", to), N_("Raise the momentum: try {value:g}."))
    return Remedy(Lower("momentum", to), N_("Lower the momentum: try {value:g}."))


def recommend(finding: Advice, plan: Plan) -> Advice:
    """`finding`, followed by the sentences and steps of `plan`."""
    for remedy in plan:
        finding = finding.then(_(remedy.text).format(value=remedy.value), remedy.step)
    return finding


def alone_then_together(remedies: Sequence[Remedy], first: Plan = ()) -> Iterator[Plan]:
    """Plans in order of size: each of `remedies`, and then more and more of them. Every plan begins with `first`."""
    yield first
    yield from ([*first, remedy] for remedy in remedies)
    yield from ([*first, *remedies[:count]] for count in range(2, len(remedies) + 1))


class AdvisingLab(Lab):
    """A subclass writes `helps`, calls `report` in `update`, and puts `advise()` in its status line."""

    advice: Advice

    @abstractmethod
    def helps(self, settings: dict[str, Any]) -> bool:
        """Whether a run with `settings` is clearly better than the one on show."""

    def report(self, finding: Advice, plans: Iterable[Plan] = ()) -> None:
        """Notes the `finding` about a new run, and the `plans` that may mend it, the likeliest first."""
        self.advice, self._untried = finding, list(plans)

    def advise(self) -> str:
        """The finding, and the first plan that helps. The trials wait until the learner's hand is at rest."""
        if self._untried and not self.in_motion:
            self.advice, self._untried = self._try(self._untried), []
        return self.advice.text

    def _try(self, plans: Iterable[Plan]) -> Advice:
        settings = self.settings
        tried = [settings]
        for plan in plans:
            # Of two remedies for one control, the later one counts.
            possible = {remedy.step.setting: remedy for remedy in plan if remedy.is_possible(settings)}
            trial = settings | {name: remedy.value for name, remedy in possible.items()}
            if trial not in tried:
                if self.helps(trial):
                    return recommend(self.advice, list(possible.values()))
                tried.append(trial)
        return self.advice.then(_("None of the usual remedies clearly improves on this."))
