"""A control that takes a file. It comes in pieces, because Jupyter drops a connection that carries a large message."""

from dataclasses import dataclass, field
from typing import Any

import traitlets

from bp_course.language import _

from .parts import PagePart, source

PIECE = 128_000  # bytes


@dataclass(frozen=True, eq=False)
class UploadedFile:
    """A file from the page. No two are equal, so a file that is uploaded again is read again."""

    name: str
    content: bytes = field(repr=False)


class Upload(PagePart):
    """A button labelled `label` for files of up to `most_bytes`. Its `value` is None, or the last `UploadedFile`."""

    _esm, _css = source("elements.js", "upload.js"), source("lab.css")
    description = traitlets.Unicode().tag(sync=True)
    file_name = traitlets.Unicode().tag(sync=True)
    value = traitlets.Instance(UploadedFile, allow_none=True)

    def __init__(self, label: str, most_bytes: int) -> None:
        facts = {
            "mostBytes": most_bytes,
            "piece": PIECE,
            # The page fills in the name.
            "tooLarge": _("{name} was not uploaded: it is larger than the limit of {limit:g} MB.").format(
                name="{name}", limit=most_bytes / 1e6
            ),
            "failed": _("The upload of {name} stopped before its end. Please try again."),
        }
        super().__init__(description=label, facts=facts)
        self._upload, self._content = "", bytearray()
        self.on_msg(self._receive)

    @traitlets.observe("value")
    def _show_name(self, _: object) -> None:
        self.file_name = self.value.name if self.value else ""

    def _receive(self, _: object, piece: dict[str, Any], buffers: list[memoryview]) -> None:
        if piece["start"] == 0:
            self._upload, self._content = piece["upload"], bytearray()
        follows = (piece["upload"], piece["start"]) == (self._upload, len(self._content))
        if follows:
            self._content += b"".join(buffers)
        self.send({"upload": piece["upload"], "received": len(self._content) if follows else None})
        if follows and len(self._content) == piece["size"]:
            content, self._content = bytes(self._content), bytearray()
            self.value = UploadedFile(piece["name"], content)
