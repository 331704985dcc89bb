"""Finds the exercises in the lessonNN modules, and serves them by name."""

import difflib
import importlib
import pkgutil
import textwrap
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from bp_course.language import _, listed, sentences

from .exercise import Exercise
from .notes import Note, Verdict, paragraphs

_hints_asked: Counter[str] = Counter()


@cache
def declared() -> dict[str, list[Exercise]]:
    """Every exercise, by lesson: {"lesson01": [...], ...}."""
    modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).with_name("lessons"))])]
    return {
        name: importlib.import_module(f".lessons.{name}", __package__).EXERCISES
        for name in modules
        if name.startswith("lesson")
    }


def _find(name: str) -> Exercise:
    by_name = {exercise.name: exercise for lesson in declared().values() for exercise in lesson}
    if not isinstance(name, str):
        raise TypeError(_('The exercise\'s name comes first, in quotes, as in check("two_layer_gradients", f).'))
    if name not in by_name:
        nearest = difflib.get_close_matches(name, by_name, cutoff=0)
        raise ValueError(
            _("There is no exercise called {name!r}. The nearest names are {nearest}.").format(
                name=name, nearest=listed(nearest)
            )
        )
    return by_name[name]


def check(name: str, given: Any) -> Verdict:
    """Judge your answer to an exercise.

    Parameters
    ----------
    name : str
        The exercise's name, as in the last line of its cell.
    given : object
        Your answer: numbers, a formula, or the function itself, with no brackets after its name.

    Returns
    -------
    Verdict
        It has `passed` and `message`, and shows itself as the last line of a cell.

    Examples
    --------
    >>> check("collapsed", {"w": 4, "b": 7})
    Correct.
    >>> check("collapsed", {"w": 4, "b": ...})
    Not yet. What you have filled in is right. `b` is next.
    """
    return _find(name).check(given)


def hint(name: str) -> Note:
    """Shows a hint for the exercise called `name`, and one more at each further call."""
    hints = _find(name).hints
    _hints_asked[name] += 1
    shown = [
        sentences(_("Hint {number} of {count}.").format(number=number, count=len(hints)), _(text))
        for number, text in enumerate(hints[: _hints_asked[name]], start=1)
    ]
    if len(shown) == len(hints):
        shown.append(_('That is the last hint. `answer("{name}")` shows the worked answer.').format(name=name))
    return Note("\n\n".join(shown))


def answer(name: str) -> Note:
    """Shows one right answer to the exercise called `name`, which stands in the last line of its cell."""
    exercise = _find(name)
    return Note(paragraphs(_(exercise.steps), _("One right answer:"), textwrap.indent(exercise.worked_answer, "    ")))
