"""What the checker says, as text and as a box on the page."""

import html
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from bp_course.language import _, sentences

GREEN, RED, GREY, BLUE = "#009E73", "#D55E00", "#8C8C8C", "#56B4E9"


def _box(message: str, colour: str) -> str:
    """Only the edge has a colour, so the text follows the page's theme. Indented paragraphs are code."""
    blocks = []
    for is_code, group in groupby(html.escape(message).split("\n\n"), key=lambda part: part.lstrip("\n")[:1] == " "):
        paragraph = "\n\n".join(group)
        if is_code:
            blocks.append(f'<pre style="margin:.3em 0">{textwrap.dedent(paragraph)}</pre>')
        else:
            marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", paragraph)
            blocks.append(f'<div style="margin:.3em 0;white-space:pre-wrap">{marked}</div>')
    style = f"border-left:5px solid {colour};background:{colour}1F;padding:.3em .8em"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(blocks)}</div>'


@dataclass(frozen=True, repr=False)
class Note:
    """A hint or a worked answer, whose text is `message`."""

    message: str

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return _box(self.message, BLUE)


@dataclass(frozen=True, repr=False)
class Verdict(Note):
    """The result of `check`. It is true when the answer passed.

    Parameters
    ----------
    message : str
        What the checker says.
    passed : bool
        Whether the answer is right.
    attempted : bool
        False while the exercise is as it was given.
    function : callable or None
        If the answer is a function that passed, that function, with its results put into arrays of the usual shapes.
    """

    passed: bool = False
    attempted: bool = True
    function: Callable[..., Any] | None = None

    def __bool__(self) -> bool:
        return self.passed

    def _repr_html_(self) -> str:
        return _box(self.message, GREEN if self.passed else RED if self.attempted else GREY)


def paragraphs(*parts: str) -> str:
    """The `parts` that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, parts))


def not_yet(*parts: str) -> Verdict:
    """The verdict on a wrong answer, with a paragraph for each of the `parts` that is not empty."""
    return Verdict(sentences(_("Not yet."), paragraphs(*parts)))


def not_attempted(what_to_do: str = "") -> Verdict:
    """The verdict on an untouched exercise. The sentence `what_to_do` is for one that has no blanks."""
    what_to_do = what_to_do or _("Replace each `...` and run the cell again.")
    return Verdict(sentences(_("This exercise is not attempted yet."), what_to_do), attempted=False)
