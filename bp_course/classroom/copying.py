"""A student's copy of the course: the lessons, an index page, and the manual in docs/.

A translation has the same layout, in a folder named after its language, so two languages never share a file.
"""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from urllib.parse import quote

from bp_course.files import is_start_of, write_together
from bp_course.language import ENGLISH, _, current_language, in_language, listed, ngettext, sentences
from bp_course.markdown_links import FENCE, anchors, rewrite_links

from . import editions

INDEX = "index.md"
DISK_BLOCK = 512  # bytes. A full disk cuts a file off at a multiple of this.

_TABLE = re.compile(r"(?:^\|.*\n?)+", re.MULTILINE)


def place_in_copy(path: str, language: str) -> str:
    """Where the repository's English file `path` lies in a copy in `language`.

    >>> place_in_copy("notebooks/04_xor.ipynb", "en"), place_in_copy("docs/labs.md", "zh")
    ('04_xor.ipynb', 'zh/docs/labs.md')
    """
    # Beside the lessons, bp_helpers.py would be imported in place of the installed one.
    place = {"README.md": INDEX, "bp_helpers.py": "docs/bp_helpers.py"}.get(path, path.removeprefix("notebooks/"))
    return place if language == ENGLISH else f"{language}/{place}"


def _copies(language: str) -> Iterator[tuple[str, bytes]]:
    """Each file's place in the copy, and its content with the links to suit. A page with no translation is English."""
    course = editions.COURSE
    patterns = ["notebooks/*.ipynb", "notebooks/templates/*.ipynb", "docs/*.*"]
    files = sorted(file for pattern in patterns for file in course.glob(pattern))
    paths = ["README.md", *(file.relative_to(course).as_posix() for file in files)]
    places = {
        name: place_in_copy(path, language)
        for path in [*paths, "bp_helpers.py"]
        for name in (path, in_language(path, language))
    }
    for path in paths:
        translation = in_language(path, language)
        source = translation if (course / translation).exists() else path
        content = (course / source).read_bytes()
        if path == "README.md":
            content = _index(content.decode()).encode()
        yield places[path], _with_links(content, Path(path).suffix, _link_mover(source, places))
    yield places["bp_helpers.py"], editions.HELPERS.read_bytes()


def _index(readme: str) -> str:
    """The title of `readme`, and those of its tables that list lessons or pages, under their headings."""
    parts = [
        *re.findall(r"^# .*", readme, re.MULTILINE)[:1],
        _(
            "Click a lesson or a page to open it. To type the manual's commands, choose File ▸ New ▸ Terminal. "
            "Those that it gives for a clone need the course's repository, which this folder is not."
        ),
    ]
    for section in re.split(r"^(?=## )", readme, flags=re.MULTILINE)[1:]:
        if tables := [table for table in _TABLE.findall(section) if re.search(r"\]\((notebooks|docs)/", table)]:
            parts += [section.partition("\n")[0], *tables]
    return "\n\n".join(part.strip() for part in parts) + "\n"


def _link_mover(source: str, places: dict[str, str]) -> Callable[[str], str]:
    """What turns a link in the repository's file `source` into one that works when every file is in its place."""

    def moved(link: str) -> str:
        file, sign, anchor = link.partition("#")
        target = places.get(posixpath.normpath(posixpath.join(posixpath.dirname(source), file)))
        return (
            posixpath.relpath(f"/{target}", posixpath.dirname(f"/{places[source]}")) + sign + anchor if target else link
        )

    return moved


def _with_links(content: bytes, suffix: str, change: Callable[[str], str]) -> bytes:
    """The `content` of a file that ends in `suffix`, with each link in its prose passed through `change`."""
    if suffix == ".md":
        return _with_anchors(rewrite_links(content.decode(), change)).encode()
    if suffix != ".ipynb":
        return content
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = rewrite_links("".join(cell["source"]), change).splitlines(keepends=True)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()  # as Jupyter saves it


def _with_anchors(page: str) -> str:
    """Links name a heading as GitHub does. JupyterLab names it otherwise, so `page` gets that name before each."""

    def anchored(found: re.Match[str]) -> str:
        names = anchors(found[0], in_notebook=False)  # none in a block of code
        return "".join(f'<a id="{quote(name)}"></a>\n\n' for name in names) + found[0]

    return re.sub(rf"{FENCE}|^##+ [^\n]+", anchored, page, flags=re.MULTILINE | re.DOTALL)


def _is_cut_off(path: Path) -> bool:
    """Whether the file at `path` stops in the middle, whichever edition it is from."""
    found = path.read_bytes()
    if path.suffix != ".ipynb":
        return len(found) % DISK_BLOCK == 0 and not found.endswith(b"\n")
    try:
        json.loads(found)
    except ValueError:
        return found.startswith(b"{")
    return False


def copy_lessons(folder: Path) -> str:
    """Copies the lessons and the manual, in the language in use, into `folder`, and says what it did.

    A file that is there is kept, unless it is cut off. One that is cut off and may hold someone's work is renamed.
    """
    language = current_language()
    editions.require_lessons(language)
    fresh, kept, notes = {}, [], []
    for place, content in _copies(language):
        path = folder / place
        if not path.exists() or is_start_of(path, content):
            fresh[path] = content
        elif path.read_bytes() == content:
            continue
        elif _is_cut_off(path):
            names = (path.with_name(f"{path.name}.cut-off-{number}") for number in count(1))
            aside = path.rename(next(name for name in names if not name.exists()))
            note = _("{file} was cut off, so it was copied again. The old file is now {name}.")
            notes.append(note.format(file=place, name=aside.name))
            fresh[path] = content
        else:
            kept.append(place)
    write_together(fresh)
    if kept:
        note = _("Kept your own {files}. For a fresh copy of one, rename it and run this again.")
        notes.append(note.format(files=listed(kept)))
    copied = ngettext("Copied {count} file into {folder}.", "Copied {count} files into {folder}.", len(fresh))
    return sentences(copied.format(count=len(fresh), folder=folder / place_in_copy("", language)), *notes)
