"""What a learner has passed, read from the verdicts in their saved lessons."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from bp_course.language import _, listed, sentences
from bp_course.notes import GREEN, RED, Note, paragraphs

NEW, TRIED, PASSED = range(3)


def _exercises_in(lesson: Path) -> Iterator[tuple[str, int]]:
    """Each exercise's name and state. A verdict's colour is the same in every language."""
    for cell in json.loads(lesson.read_bytes())["cells"]:
        if "outputs" in cell and (call := re.search(r"""^check\(["'](\w+)""", "".join(cell["source"]), re.MULTILINE)):
            shown = json.dumps(cell["outputs"])
            yield call[1], PASSED if GREEN in shown else TRIED if RED in shown or '"traceback"' in shown else NEW


def progress(folder: str | Path = ".") -> Note:
    """Show which exercises you have passed, and what to do next. Only verdicts in saved lessons count.

    Parameters
    ----------
    folder : str or Path, optional
        Where the lessons are. The default is the folder of the notebook that is running.
    """
    best: dict[str, tuple[int, str]] = {}  # a lesson may have copies
    said, lessons = [], dict[str, list[str]]()
    for file in sorted(Path(folder).glob("[0-9][0-9]_*.ipynb"), key=lambda file: file.stem):
        try:
            for name, state in _exercises_in(file):
                if state > best.get(name, (-1, ""))[0]:
                    best[name] = state, file.name
        except (OSError, ValueError, LookupError, TypeError):
            said.append(_("{file} cannot be read.").format(file=file.name))
    for name, (_state, where) in best.items():
        lessons.setdefault(where[:2], []).append(name)
    if not best:
        return Note(paragraphs(*said, _("There are no saved lessons in this folder.")))
    touched = [name for name in best if best[name][0] != NEW]
    lines = []
    for number in dict.fromkeys(best[name][1][:2] for name in touched):
        names = lessons.pop(number)
        left = [f"`{name}`" for name in names if best[name][0] != PASSED]
        count = _("Lesson {number}: {passed} of {count} passed.")
        rest = _("Still to do: {names}.").format(names=listed(left)) if left else ""
        lines.append(sentences(count.format(number=number, passed=len(names) - len(left), count=len(names)), rest))
    if touched and lessons:
        lines.append(_("Not started: {lessons}.").format(lessons=listed(lessons)))
    said.append("\n".join(lines) or _("The saved lessons have no answers yet."))
    order = list(best)
    furthest = order.index(touched[-1]) if touched else 0
    if waiting := [name for name in order[furthest:] + order if best[name][0] != PASSED]:
        said.append(_("Next: `{name}`, in {file}.").format(name=waiting[0], file=best[waiting[0]][1]))
    return Note(paragraphs(*said))
