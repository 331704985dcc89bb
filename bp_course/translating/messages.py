"""Finds the package's messages: those marked in its code and templates, and those that its exercises declare."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from bp_course.exercises import declared

PACKAGE = Path(__file__).parents[1]
SCRIPTS = [*PACKAGE.parent.glob("start.py"), *PACKAGE.parent.glob("update.py")]  # a clone has them
_MARKERS: Any = {"_": None, "N_": None, "gettext": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}


def message_templates() -> dict[str, Catalog]:
    """The English messages, by the name of their catalogue."""
    templates: dict[str, Catalog] = defaultdict(Catalog)
    seen = {""}  # a text that several lessons declare is translated once, with the first
    for lesson, exercises in declared().items():
        for text in (text for exercise in exercises for text in exercise.texts() if text not in seen):
            seen.add(text)
            templates[f"messages/exercises.{lesson}"].add(text)
    extractors: Any = {".py": _marked_in_python, ".html": "jinja2.ext:babel_extract"}
    for path in [*sorted(PACKAGE.rglob("*.*"), key=Path.as_posix), *SCRIPTS]:
        if path.suffix in extractors:
            options = {"trimmed": "true", "silent": "false"}
            for _, message, _, context in extract_from_file(extractors[path.suffix], path, _MARKERS, options=options):
                templates[f"messages/{_catalogue_name(path)}"].add(message, context=context)
    return dict(templates)


def _marked_in_python(file: IO[bytes], *_: object, **_options: object) -> Iterator[tuple[int, str, Any, list[str]]]:
    """Babel's own extractor would take the key in `_(TITLES["valley"])` for a message, and skip calls in f-strings."""
    calls = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id in _MARKERS:
            texts = tuple(argument.value if isinstance(argument, ast.Constant) else None for argument in call.args)
            yield call.lineno, call.func.id, texts, []


def _catalogue_name(path: Path) -> str:
    if path in SCRIPTS:
        return "start"
    match path.relative_to(PACKAGE).with_suffix("").parts:
        case ["exercises", "lessons", lesson]:
            return f"exercises.{lesson}"
        case ["classroom", "homework_commands"]:
            return "classroom.homework"
        case ["classroom", part, _, *_]:
            return f"classroom.{part}"
        case [folder, _, *_]:
            return folder
        case _:
            return PACKAGE.name
