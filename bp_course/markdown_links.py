"""The links and headings of the lessons and the manual, for copies that lie in another folder or language."""

import re
from collections.abc import Callable

FENCE = r"^ *```.*?^ *```"
_CODE_OR_LINK = re.compile(rf"{FENCE}|`[^`\n]*`|\]\((?P<target>[^)\s]+)\)", re.MULTILINE | re.DOTALL)


def rewrite_links(text: str, change: Callable[[str], str]) -> str:
    """The Markdown `text`, with each link's target passed through `change`. Web addresses and code are left alone."""

    def rewritten(found: re.Match[str]) -> str:
        target = found["target"]
        return f"]({change(target)})" if target and "://" not in target else found[0]

    return _CODE_OR_LINK.sub(rewritten, text)


def slug(text: str) -> str:
    """GitHub's anchor for the heading `text`. JupyterLab's anchor for that heading gives the same."""
    return re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def anchors(text: str, in_notebook: bool) -> list[str]:
    """What follows # in a link to each heading of `text`: JupyterLab's form if it is `in_notebook`, else GitHub's."""
    headings = re.findall(r"^#+ (.+)", re.sub(FENCE, "", text, flags=re.MULTILINE | re.DOTALL), re.MULTILINE)
    return [heading.replace(" ", "-") if in_notebook else slug(heading) for heading in headings]
