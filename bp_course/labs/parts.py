"""The labs' own widgets, whose scripts and style sheet are in web/."""

from pathlib import Path

import anywidget
import traitlets


def source(*names: str) -> str:
    """The files of web/ with these `names`, joined."""
    return "\n".join((Path(__file__).with_name("web") / name).read_text(encoding="utf-8") for name in names)


class PagePart(anywidget.AnyWidget):
    """A widget whose script reads its settings from `facts`."""

    facts = traitlets.Dict().tag(sync=True)
