"""The wording that notes, questions and reports share."""

import textwrap
import unicodedata
from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any

import numpy as np

from bp_course.language import _, listed, pgettext, sentences

SHOWN = 8


class Question(ValueError):
    """Something that only the user can settle. `answers` maps each answer's words to the arguments that give it.

    A call raises it, or prints it if the work can go on. The lab shows `reason`, and a button for each answer.
    """

    def __init__(self, reason: str, answers: dict[str, dict[str, Any]]) -> None:
        super().__init__(reason, answers)
        self.reason, self.answers = reason, answers

    def __str__(self) -> str:
        ways = (
            _("{answer}: give {name}={value}.").format(answer=answer, name=name, value=repr(value))
            for answer, arguments in self.answers.items()
            for name, value in arguments.items()
        )
        return sentences(self.reason, *ways)


def say(notes: Iterable[str]) -> None:
    """Prints `notes`, wrapped to the width of a page. Chinese has no spaces to wrap at, so the screen wraps it."""
    for note in notes:
        is_wide = unicodedata.east_asian_width(note[-1]) in "WF"
        print(note if is_wide else textwrap.fill(note, 100, subsequent_indent="  ", break_on_hyphens=False))


def first_few(items: Iterable[object], count: int) -> str:
    """Lists the first of `count` items, and counts the rest."""
    first = listed(islice(items, SHOWN))
    return _("{items} and {count:,} more").format(items=first, count=count - SHOWN) if count > SHOWN else first


def quoted(*names: object) -> str:
    """Lists the first few `names`, each in the language's quotation marks."""
    return first_few((pgettext("quotation marks", "'{name}'").format(name=name) for name in names), len(names))


def clauses(parts: Collection[str]) -> str:
    """Lists the first few `parts`, which may hold commas of their own."""
    first = pgettext("between clauses", "; ").join(islice(parts, SHOWN))
    return (
        _("{items} and {count:,} more").format(items=first, count=len(parts) - SHOWN) if len(parts) > SHOWN else first
    )


def with_detail(item: object, detail: str) -> str:
    """`item`, and then its `detail` in brackets."""
    return _("{item} ({detail})").format(item=item, detail=detail)


def decimals_for(size: float, digits: int) -> int:
    """How many decimals show a number of this `size` to so many significant `digits`."""
    return int(max(0, digits - 1 - np.floor(np.log10(abs(size))))) if size and np.isfinite(size) else 0
