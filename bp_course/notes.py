"""A message that shows itself as text, and as a box on the page."""

import html
import re
import textwrap
from dataclasses import dataclass
from itertools import groupby

GREEN, RED, GREY, BLUE = "#009E73", "#D55E00", "#8C8C8C", "#56B4E9"


def box(message: str, colour: str) -> str:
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
        return box(self.message, BLUE)


def paragraphs(*parts: str) -> str:
    """The `parts` that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, parts))
