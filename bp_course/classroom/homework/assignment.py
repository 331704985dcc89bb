"""An nbgrader source assignment, made from the lessons' own exercises. nbgrader does all the running and marking."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from bp_course.exercises import Exercise, Expression, declared
from bp_course.files import is_start_of
from bp_course.language import N_, _, translate_comments

from .cells import answer_cell, imports_cell, marked_cell, notebook, text_cell
from .digits import digits_notebook
from .files import write_new

DIGITS = "digits"
TEST = 'verdict = check("{name}", {answer})\nassert verdict.passed, verdict.message\nprint(verdict)'  # not translated
INTRODUCTION = N_("""\
# Homework for lesson {number:02}

Keep the lesson open: the tasks use its equations and labs. Each exercise is worth one mark, and the cell after your
answer tells you whether you have earned it. Before you hand in, restart the kernel and run every cell.""")


def write_assignment(name: str, lessons: Iterable[int | str], course: str | Path = ".") -> list[Path]:
    """Write an nbgrader assignment, with one notebook for each lesson, in the language in use.

    Parameters
    ----------
    name : str
        The assignment's name, such as "week1". The notebooks go into ``course/source/name``.
    lessons : iterable of int or str
        The numbers of the lessons whose exercises are set. "digits" sets the digit classifier, which has hidden tests.
    course : str or Path, default "."
        nbgrader's folder. It is given an ``nbgrader_config.py`` if it has none.

    Returns
    -------
    list of Path
        The files that were written. If one of the notebooks exists already, nothing is written.
    """
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError(
            _("An assignment's name may hold only letters, digits, - and _; got {name!r}.").format(name=name)
        )
    by_number = {int(lesson.removeprefix("lesson")): exercises for lesson, exercises in declared().items()}
    typed = [lessons] if isinstance(lessons, str) else map(str, lessons)
    chosen = [int(text) if text.isdecimal() else text.casefold() for text in typed]
    if not chosen or not {*by_number, DIGITS} >= set(chosen):
        message = _("Choose from the lessons that have exercises, {lessons}, or `digits`; got {chosen}.")
        raise ValueError(message.format(lessons=sorted(by_number), chosen=chosen))
    source, config = Path(course) / "source" / name, Path(course) / "nbgrader_config.py"
    texts = {source / f"lesson{n:02}.ipynb": _notebook(n, by_number[n]) for n in sorted(by_number) if n in chosen}
    if DIGITS in chosen:
        texts[source / f"{DIGITS}.ipynb"] = digits_notebook()
    if not config.exists() or is_start_of(config, _config().encode()):
        texts[config] = _config()
    write_new(texts)
    return list(texts)


def _config() -> str:
    reason = _("Each answer cell has a starter of its own, so the solution needs no stand-in that raises an error.")
    stub = json.dumps({"python": "# " + _("Complete or mend the code above.")}, ensure_ascii=False)
    return f"c = get_config()  # noqa: F821\n\n# {reason}\nc.ClearSolutions.code_stub = {stub}\n"


def _notebook(number: int, exercises: list[Exercise]) -> str:
    cells = [
        text_cell("introduction", _(INTRODUCTION).format(number=number)),
        imports_cell(f"{Expression.imports}\nfrom bp_course.exercises import check, hint"),  # not translated
    ]
    for exercise in exercises:
        name = exercise.name
        cells += [
            text_cell(f"{name}-task", exercise.markdown_cell),
            answer_cell(f"{name}-answer", translate_comments(exercise.starter), exercise.worked_answer),
            marked_cell(name, 1, TEST.format(name=name, answer=exercise.variable)),
        ]
    return notebook(cells)
