"""The checker's verdicts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bp_course.language import _, sentences
from bp_course.notes import GREEN, GREY, RED, Note, box, paragraphs


@dataclass(frozen=True, repr=False)
class Verdict(Note):
    """The result of `check`. It is true when the answer passed.

    Parameters
    ----------
    message : str
        What the checker says.
    passed : bool
        Whether the answer is right.
    attempted : bool
        False while the exercise is as it was given.
    function : callable or None
        If the answer is a function that passed, that function, with its results put into arrays of the usual shapes.
    """

    passed: bool = False
    attempted: bool = True
    function: Callable[..., Any] | None = None

    def __bool__(self) -> bool:
        return self.passed

    def _repr_html_(self) -> str:
        return box(self.message, GREEN if self.passed else RED if self.attempted else GREY)


def not_yet(*parts: str) -> Verdict:
    """The verdict on a wrong answer, with a paragraph for each of the `parts` that is not empty."""
    return Verdict(sentences(_("Not yet."), paragraphs(*parts)))


def not_attempted(what_to_do: str = "") -> Verdict:
    """The verdict on an untouched exercise. The sentence `what_to_do` is for one that has no blanks."""
    what_to_do = what_to_do or _("Replace each `...` and run the cell again.")
    return Verdict(sentences(_("This exercise is not attempted yet."), what_to_do), attempted=False)
