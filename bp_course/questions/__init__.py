"""The kinds of question. A kind is a function that fills a `Page` with numbers from `Dice`, and an entry in `DRAWN`."""

from collections.abc import Callable
from itertools import count

from . import momentum, one_step, softmax, stability
from .arithmetic import SMALLEST, TOLERANCE
from .givens import Dice, draws, problem_for
from .page import Page

DRAWN: dict[str, Callable[[Page, Dice], None]] = {
    "tanh": one_step.tanh,
    "relu": one_step.relu,
    "two-outputs": one_step.two_outputs,
    "momentum": momentum.momentum,
    "softmax": softmax.softmax,
    "stability": stability.stability,
}
KINDS = ["sigmoid", *DRAWN]
FIRST_DRAW = "sigmoid-0.3"  # for the key to sheets that version 0.3 printed, which never drew again


def page_for(kind: str, student: str, seed: int) -> Page:
    """The worked question of this `kind`. Its numbers depend on nothing else but the `student` and the `seed`."""
    if kind not in DRAWN:  # `problem_for` promises these numbers, and keys in use have these unrounded answers
        givens = next(draws(student, seed)) if kind == FIRST_DRAW else problem_for(student, seed)
        one_step.sigmoid(page := Page(rounds=False), givens)
        return page

    def filled(attempt: int, rounds: bool) -> Page:
        DRAWN[kind](page := Page(rounds), Dice(f"{seed} {student} {kind} {attempt}"))
        return page

    for attempt in count():
        page = filled(attempt, rounds=True)
        if page.is_fair and _is_clear_of_zero(page) and _agree(page, filled(attempt, rounds=False)):
            break
    return page


def _is_clear_of_zero(page: Page) -> bool:
    return sum(abs(line.answer) < SMALLEST for line in page.lines) == page.zeros


def _agree(one: Page, other: Page) -> bool:
    return all(abs(a.answer - b.answer) < TOLERANCE for a, b in zip(one.lines, other.lines, strict=True))
