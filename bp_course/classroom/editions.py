"""Where the lessons and pages of each language lie."""

from pathlib import Path, PurePosixPath

from bp_course.language import ENGLISH, _, in_language, languages

FIRST_LESSON = "00_start_here.ipynb"

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the lessons inside the package. In a checkout they lie beside it.
COURSE = _PACKAGE / "course" if (_PACKAGE / "course").is_dir() else _PACKAGE.parent
HELPERS = _PACKAGE.parent / "bp_helpers.py"


def first_lesson(language: str) -> str:
    """The path in the repository of the first lesson in `language`."""
    return in_language(f"notebooks/{FIRST_LESSON}", language)


def require_lessons(language: str) -> None:
    """Refuses a `language` that has catalogues, but whose lessons have not been built from them."""
    if not (COURSE / first_lesson(language)).exists():
        problem = _("There are no lessons in {language!r} yet. In a clone, `python3 start.py translate` builds them.")
        raise ValueError(problem.format(language=language))


def language_of_lesson(address: str) -> str | None:
    """The language of the lesson at the path or URL `address`, in a clone or a copy. None if it is not a lesson.

    >>> [language_of_lesson(path) for path in ("/lab/tree/zh/04_xor.ipynb", "04_xor.ipynb", "zh/mine.ipynb")]
    ['zh', 'en', None]
    """
    path = PurePosixPath(address)
    if path.name not in {lesson.name for lesson in COURSE.glob("notebooks/*.ipynb")}:
        return None
    return path.parent.name if path.parent.name in languages() else ENGLISH
