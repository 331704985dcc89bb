"""Hand-calculation sheets and their key, as HTML that prints one A4 page for each student and question."""

import re
import secrets
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import jinja2

from bp_course.language import _, current_language, listed, locale_of
from bp_course.questions import FIRST_DRAW, KINDS, TOLERANCE, page_for
from bp_course.questions.arithmetic import printed
from bp_course.questions.page import Page, typeset

from .files import write_new

LONGEST_NAME = 100  # characters; more could push a sheet onto a second page


def write_sheets(
    students: Sequence[str],
    folder: str | Path,
    seed: int | None = None,
    questions: str | Sequence[str] = "sigmoid",
    closed_book: bool = False,
) -> tuple[Path, Path]:
    """Write hand-calculation sheets for each student, and a worked key, in the language in use.

    Parameters
    ----------
    students : sequence of str
        Each student, as the sheet should name them. No two may be the same.
    folder : str or Path
        Where ``sheets.html`` and ``key.html`` go. If either exists already, nothing is written.
    seed : int, optional
        The default is a fresh secret one, which is printed on the key only. Give that to write the same pages again.
    questions : str or sequence of str, default "sigmoid"
        One or more of "sigmoid", "tanh", "relu", "two-outputs", "momentum", "softmax" and "stability".
        Each takes one page.
    closed_book : bool, default False
        Whether to leave the formulas off the sheets. The numbers are the same.

    Returns
    -------
    sheets, key : Path
        The blank pages, and the same pages with the working and the answers.
    """
    _check_students(students)
    kinds = _kinds(questions)
    seed = fresh_seed() if seed is None else seed
    pages = {student: [page_for(kind, student, seed) for kind in kinds] for student in students}
    _check_numbers_differ(pages)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"typeset": typeset, "printed": printed, "pieces": _pieces}
    language = locale_of(current_language()).replace("_", "-") if current_language() != "en" else "en"
    shared = {"_": _, "pages": pages, "language": language, "tolerance": TOLERANCE}
    template = environment.get_template("document.html", globals=shared)
    sheets, key = Path(folder) / "sheets.html", Path(folder) / "key.html"
    write_new(
        {
            sheets: template.render(name=_("Exam") if closed_book else _("Homework"), closed_book=closed_book),
            key: template.render(name=_("Key (seed {seed})").format(seed=seed), is_key=True),
        }
    )
    return sheets, key


def fresh_seed() -> int:
    """A secret seed of 15 digits. A student could find a short one, by trying each until their own sheet appears."""
    return 10**14 + secrets.randbelow(9 * 10**14)


def _check_students(students: Sequence[str]) -> None:
    if isinstance(students, str) or len(students) == 0:
        raise ValueError(_("A list of one or more students is needed, and none was found."))
    for student, count in Counter(students).items():
        if count > 1:
            message = _("{student} is listed {count} times. Add student numbers, so that each gets other numbers.")
            raise ValueError(message.format(student=student, count=count))
        if len(student) > LONGEST_NAME:
            message = _("{start}… is too long for a name. Put each student on a line of their own.")
            raise ValueError(message.format(start=student[:30]))


def _kinds(questions: str | Sequence[str]) -> list[str]:
    """Each kind once, in the order given. A command line may bring commas, capitals or an underscore."""
    typed = questions if isinstance(questions, str) else " ".join(questions)
    kinds = list(dict.fromkeys(re.findall(r"[^\s,，、]+", typed.casefold().replace("_", "-"))))
    if not kinds or not set(kinds) <= {*KINDS, FIRST_DRAW}:
        raise ValueError(_("Choose questions from {kinds}; got {typed!r}.").format(kinds=listed(KINDS), typed=typed))
    return kinds


def _check_numbers_differ(pages: dict[str, list[Page]]) -> None:
    """Drawing again for one of the two would make a student's numbers depend on who else is in the class."""
    owners: dict[tuple[object, ...], str] = {}
    for student, own in pages.items():
        for page in own:
            other = owners.setdefault(tuple(line.answer for line in page.lines), student)
            if other != student:
                message = _("By chance, {one} and {other} would get the same numbers. Choose another seed.")
                raise ValueError(message.format(one=other, other=student))


def _pieces(working: str) -> list[str]:
    """The `working`, divided where a line may break: before its outermost plus signs, or else its times signs."""
    for sign in "+×":
        starts = [found.start() for found in re.finditer(f"[{sign}]", working)]
        if outermost := [n for n in starts if working.count("(", 0, n) == working.count(")", 0, n)]:
            return [working[start:end].strip() for start, end in pairwise([0, *outermost, len(working)])]
    return [working]
