"""Wording shared by the notes about a table."""

from collections.abc import Iterable
from itertools import islice

SHOWN = 8


def first_few(items: Iterable[object], count: int) -> str:
    """Lists the first of `count` items, and counts the rest."""
    return ", ".join(map(str, islice(items, SHOWN))) + (f" and {count - SHOWN:,} more" if count > SHOWN else "")
