"""Writing homework without replacing any."""

from collections.abc import Mapping
from pathlib import Path

from bp_course.files import is_start_of, write_together
from bp_course.language import _


def write_new(texts: Mapping[Path, str]) -> None:
    """Writes each path in `texts`, or none if any exists, so that a key never lies beside another run's sheets.

    The same run is completed if it was cut off.
    """
    contents = {path: text.encode() for path, text in texts.items()}
    cut_off = {path for path, content in contents.items() if is_start_of(path, content)}
    for path, content in contents.items():
        if path.exists() and not (cut_off and content.startswith(path.read_bytes())):
            message = _("{path} already exists, so nothing was written. Move it, or choose another place.")
            raise FileExistsError(message.format(path=path))
    write_together(contents)
