"""Writing files so that a full disk or an interrupt leaves whole files or none."""

import os
import uuid
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from bp_course.language import _

FilePath = str | os.PathLike[str]


def typed_path(text: str) -> Path:
    """The path that was typed as `text` on a command line. Windows shells leave ~ as it is."""
    return Path(text).expanduser()


def write_whole(path: FilePath, content: bytes, overwrite: bool = False) -> None:
    """Writes `content` to `path`, which is afterwards either complete or untouched.

    A file with other content is refused unless `overwrite` is set. The same content is no loss, so a cell can be rerun.
    """
    target = Path(path).expanduser()
    if target.exists() and not overwrite and target.read_bytes() != content:
        raise FileExistsError(
            _("{target} already exists. Choose another name, or pass overwrite=True to replace it.").format(
                target=target
            )
        )
    write_together({target: content})


def write_numbered(path: FilePath, content: bytes) -> Path:
    """Writes `content` to `path`, or to name-2, name-3, … if a file with other content is there. Returns where."""
    first = Path(path).expanduser()
    paths = (first.with_stem(f"{first.stem}-{number}") if number > 1 else first for number in count(1))
    write_whole(free := next(each for each in paths if not each.exists() or each.read_bytes() == content), content)
    return free


def csv_for_excel(table: Any, path: FilePath = "") -> bytes:
    """The DataFrame `table` as CSV for the file at `path`. It tells Excel that it is UTF-8, and holds no formula."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell

    if Path(path).suffix.lower() in (".xlsx", ".xls"):
        raise ValueError(_("An export is CSV, which Excel opens only under a name that ends in .csv."))
    safe = table.map(as_text).rename(columns=as_text)
    return safe.to_csv(index=False, lineterminator="\r\n", float_format="%.15g").encode("utf-8-sig")


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Writes each path in `contents`, replacing what is there. None is touched until all are safely on the disk."""
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}.tmp") for path in contents}
    for path in contents:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        for path, draft in drafts.items():
            with draft.open("xb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as problem:
        raise OSError(problem.errno, problem.strerror, str(path)) from None  # the draft's name would mean nothing
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def is_start_of(path: Path, content: bytes) -> bool:
    """Whether the file at `path` holds only the start of `content`, so that completing it loses nothing."""
    return path.is_file() and path.stat().st_size < len(content) and content.startswith(path.read_bytes())
