"""The lessons and pages that are translated, and their text in another language."""

import posixpath
import re
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePosixPath

import nbformat
from babel.messages import Catalog

from bp_course.exercises import declared
from bp_course.language import ENGLISH, in_language, translate_comments, using_language
from bp_course.markdown_links import anchors, rewrite_links

from .catalogues import read_catalogue
from .messages import PACKAGE, message_templates
from .passages import Translate, translate_code, translate_prose

ROOT = PACKAGE.parent
MAINTAINERS_PAGES = {"architecture", "speed", "translating", "writing-exercises", "writing-labs"}  # not translated
Cell = tuple[str, str]  # "markdown" or "code", and the source. A page is one Markdown cell.
_EXAMPLE_THAT_IMPORTS = re.compile(r"^```python\n(?=(?:(?!```).*\n)*?(?:from|import) bp_course\b)", re.MULTILINE)
_COMMAND = re.compile(r"^(?:bp-course|python3 start\.py)(?: [!-\"$-~]+)+(?= +#|$)", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    """An English lesson or page. `place` is its path in the repository."""

    place: PurePosixPath

    @property
    def is_lesson(self) -> bool:
        """Whether it is a notebook."""
        return self.place.suffix == ".ipynb"

    @property
    def catalogue_name(self) -> str:
        """The name of its catalogue in each language."""
        return f"{'lessons' if self.is_lesson else 'pages'}/{self.place.stem}"

    def place_in(self, language: str) -> PurePosixPath:
        """The path of its edition in `language`."""
        return PurePosixPath(in_language(str(self.place), language))

    def template(self) -> Catalog:
        """Its English passages."""
        template = Catalog()
        self._translated(lambda passage, context: str(template.add(passage, context=context).id), ENGLISH)
        return template

    def cells_in(self, language: str) -> list[Cell]:
        """Its cells in `language`, with links to that edition. Its code and its examples choose the language."""
        cells, preamble = [], f'import bp_course\n\nbp_course.set_language("{language}")\n\n'
        for kind, source in self._looked_up(language):
            if not self.is_lesson:
                source = _EXAMPLE_THAT_IMPORTS.sub(rf"\g<0>{preamble}", source)
                source = _COMMAND.sub(rf"\g<0> --language {language}", source)
            if kind == "code":
                cells.append((kind, preamble + source))
                preamble = ""
            else:
                cells.append((kind, rewrite_links(source, partial(self._relinked, language))))
        return cells

    def _looked_up(self, language: str) -> list[Cell]:
        catalogue = read_catalogue(language, self.catalogue_name)

        def look_up(passage: str, context: str | None) -> str:
            message = catalogue.get(passage, context)
            return str(message and message.string or passage)

        return self._translated(look_up, language)

    def _translated(self, translate: Translate, language: str) -> list[Cell]:
        with using_language(ENGLISH):
            exercises = {exercise.markdown_cell: exercise for lesson in declared().values() for exercise in lesson}
        cells, previous = [], ""
        # An exercise's two cells are among the messages, because `hint` and the assignments show them too.
        with using_language(language):
            for kind, source in read_cells(ROOT / self.place):
                if source in exercises:
                    cells.append((kind, exercises[source].markdown_cell))
                elif previous in exercises:
                    cells.append((kind, translate_comments(source)))
                else:
                    cells.append((kind, (translate_code if kind == "code" else translate_prose)(source, translate)))
                previous = source
        return cells

    def _relinked(self, language: str, link: str) -> str:
        file, _, anchor = link.partition("#")
        here = self.place_in(language)
        target = PurePosixPath(posixpath.normpath(self.place.parent / file)) if file else self.place
        if target == here:  # in a list of languages, English takes the place of the reader's own
            target = self.place
        elif (linked := Document(target)) in documents():
            target = linked.place_in(language)
            if anchor:
                anchor = linked._anchor_in(language, anchor)
        path = posixpath.relpath(f"/{target}", f"/{here.parent}") if file else ""
        return f"{path}#{anchor}" if anchor else path

    def _anchor_in(self, language: str, anchor: str) -> str:
        english, translated = (
            anchors("\n\n".join(source for kind, source in cells if kind == "markdown"), self.is_lesson)
            for cells in (read_cells(ROOT / self.place), self._looked_up(language))
        )
        if anchor not in english:
            raise ValueError(f"A link leads to {self.place}#{anchor}, and there is no such heading.")
        return translated[english.index(anchor)]


@cache
def documents() -> list[Document]:
    """Every lesson and template, the README, and the pages for students and teachers."""
    patterns = ["notebooks/[0-9][0-9]_*.ipynb", "notebooks/templates/*.ipynb", "README.md", "docs/*.md"]
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    places = [PurePosixPath(path.relative_to(ROOT).as_posix()) for path in paths]
    return [Document(place) for place in places if place.stem not in MAINTAINERS_PAGES]


def templates() -> dict[str, Catalog]:
    """All the English that is translated, by the name of its catalogue."""
    return message_templates() | {document.catalogue_name: document.template() for document in documents()}


def read_cells(path: Path) -> list[Cell]:
    """The cells of the notebook or page at `path`."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".ipynb":
        return [("markdown", text)]
    return [(cell.cell_type, cell.source) for cell in nbformat.v4.reads(text).cells]
