"""Wording shared by the notes about a table."""

import textwrap
import unicodedata
from collections.abc import Iterable
from itertools import islice

from bp_course.language import _, listed, pgettext

SHOWN = 8


def say(notes: Iterable[str]) -> None:
    """Prints `notes`, wrapped to the width of a page. Chinese has no spaces to wrap at, so the screen wraps it."""
    for note in notes:
        is_wide = unicodedata.east_asian_width(note[-1]) in "WF"
        print(note if is_wide else textwrap.fill(note, 100, subsequent_indent="  ", break_on_hyphens=False))


def first_few(items: Iterable[object], count: int) -> str:
    """Lists the first of `count` items, and counts the rest."""
    first = listed(islice(items, SHOWN))
    return _("{items} and {count:,} more").format(items=first, count=count - SHOWN) if count > SHOWN else first


def clauses(parts: Iterable[str]) -> str:
    """Lists `parts` that may hold commas of their own."""
    return pgettext("between clauses", "; ").join(parts)


def with_detail(item: object, detail: str) -> str:
    """`item`, and then its `detail` in brackets."""
    return _("{item} ({detail})").format(item=item, detail=detail)


def row_names(numbers: Iterable[int]) -> list[str]:
    """What messages call the rows of a file that have these `numbers`."""
    name = _("row {number}")
    return [name.format(number=number) for number in numbers]
