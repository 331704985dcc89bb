"""Which files become pages, where their links lead, and the order in which the README lists them."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

import nbformat
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...language import ENGLISH, _, in_language, languages
from ...markdown_links import slug
from ..editions import first_lesson
from ..links import binder_link

HOME = "index"
BROWSER_EDITION = "run"  # its folder in the site
# A linked file of one of these kinds is shown on a page, with this highlighting. Other kinds are downloads.
LISTINGS = {".py": "python", ".toml": "toml", ".yml": "yaml", ".txt": "text", "": "text"}
_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, double_inline=True)


def edition_folder(code: str) -> str:
    """The folder of the site that holds the language `code`."""
    return "." if code == ENGLISH else code


def app_folder(code: str) -> str:
    """The folder of the browser edition whose page has its menus in the language `code`."""
    return "lab" if code == ENGLISH else f"lab-{code}"  # JupyterLite opens a path only if the name begins so


def anchors(headings: Iterable[str]) -> list[str]:
    """The anchors of a page's `headings`, where a repeated one is numbered."""
    slugs = [slug(heading) for heading in headings]
    return [f"{name}-{count}" if (count := slugs[:place].count(name)) else name for place, name in enumerate(slugs)]


def is_external(link: str) -> bool:
    """Whether `link` leads out of the repository."""
    return any(urlsplit(link)[:2])


def link_target(path: str, link: str) -> tuple[str, str]:
    """The path in the repository, and the anchor, that `link` names when it stands in the file `path`."""
    parts = urlsplit(link)
    target = posixpath.join(posixpath.dirname(path), unquote(parts.path)) if parts.path else path
    return posixpath.normpath(target), slug(unquote(parts.fragment))


@dataclass(frozen=True)
class Source:
    """The file at `path` in the repository. It is in `language`, and has the same `name` in every edition."""

    path: str
    name: str
    language: str = ENGLISH

    @property
    def suffix(self) -> str:
        """The file's extension, with its dot."""
        return PurePosixPath(self.path).suffix

    @property
    def is_lesson(self) -> bool:
        """Whether it is one of the lessons."""
        return self.name.startswith("notebooks/")

    @property
    def has_prose(self) -> bool:
        """Whether it is shown as rendered Markdown."""
        return self.is_lesson or self.suffix == ".md"

    @property
    def is_page(self) -> bool:
        """Whether it is shown on a page."""
        return self.has_prose or self.suffix in LISTINGS

    @property
    def download(self) -> str:
        """Where an edition keeps a copy of the file itself."""
        return self.name + self.suffix if self.has_prose else self.name


class Course:
    """The README, lessons and manual in the folder `root`, and every file that they link to.

    Raises ValueError if a link or its anchor is broken.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        readmes = {code: in_language("README.md", code) for code in languages()}
        self.languages = [code for code, readme in readmes.items() if (root / readme).exists()]
        if ENGLISH not in self.languages or not (root / "notebooks").is_dir():
            raise ValueError(
                _("{folder} is not a clone of the course: it lacks README.md or notebooks/.").format(folder=root)
            )
        self.sources: dict[str, Source] = {}
        for code in self.languages:
            self.sources[readmes[code]] = Source(readmes[code], HOME, code)
            for folder, suffix in [("notebooks", "ipynb"), ("notebooks/templates", "ipynb"), ("docs", "md")]:
                for file in sorted((root / folder / edition_folder(code)).glob(f"[!.]*.{suffix}")):
                    path = file.relative_to(root).as_posix()
                    self.sources[path] = Source(path, f"{folder}/{file.stem}", code)
        self._follow_links()

    def parse(self, source: Source) -> list[SyntaxTreeNode]:
        """The headings, paragraphs, tables and other blocks of `source`."""
        file = self.root / source.path
        if source.is_lesson:
            texts = [cell.source for cell in nbformat.read(file, 4).cells if cell.cell_type == "markdown"]
        else:
            texts = [file.read_text(encoding="utf-8-sig")] if source.has_prose else []
        return [block for text in texts for block in SyntaxTreeNode(_MARKDOWN.parse(text)).children]

    def _follow_links(self) -> None:
        links, known_anchors, waiting = [], {}, list(self.sources.values())
        while waiting:
            source = waiting.pop()
            blocks = self.parse(source)
            headings = [_text(node) for block in blocks for node in block.walk() if node.type == "heading"]
            known_anchors[source.path] = anchors(headings)
            for link in (link for block in blocks for link in _links(block)):
                target, anchor = link_target(source.path, link)
                links.append((source.path, link, target, anchor))
                is_in_course = not target.startswith(("../", "/")) and (self.root / target).is_file()
                if is_in_course and target not in self.sources:
                    # GitHub Pages leaves out names that begin with a dot.
                    self.sources[target] = Source(target, f"files/{target}".replace("/.", "/"))
                    waiting.append(self.sources[target])
        broken = [
            f"\n  {path}: {unquote(link)}"
            for path, link, target, anchor in links
            if not (self.root / target).is_dir()
            and (target not in self.sources or (anchor and anchor not in known_anchors[target]))
        ]
        if broken:
            raise ValueError(_("These links lead to no file or heading of the course:") + "".join(sorted(broken)))


@dataclass
class Edition:
    """The site of `course` in `language`. `repository` is the public address and branch, if there are any."""

    course: Course
    language: str
    repository: tuple[str, str] | None

    @cached_property
    def sources(self) -> dict[str, Source]:
        """Each source, by its name. The English one stands in where there is no translation."""
        everything = self.course.sources.values()
        return {one.name: one for code in (ENGLISH, self.language) for one in everything if one.language == code}

    @property
    def title(self) -> str:
        """The README's first heading."""
        return next(_text(block) for block in self.course.parse(self.sources[HOME]) if block.type == "heading")

    def address(self, page: str, file: str, language: str | None = None) -> str:
        """The link from this edition's `page` to `file`, in this edition or in that of `language`."""
        start = posixpath.join("/", edition_folder(self.language), posixpath.dirname(page))
        return quote(posixpath.relpath(posixpath.join("/", edition_folder(language or self.language), file), start))

    def follow(self, page: str, link: str) -> str | None:
        """What `link`, as written in the source of `page`, becomes on the site. A folder has no address."""
        path, anchor = link_target(self.sources[page].path, link)
        target = self.course.sources.get(path)
        if target is None:
            return None
        language = self.language if self.sources.get(target.name) == target else target.language
        file = f"{target.name}.html" if target.is_page else target.download
        return self.address(page, file, language) + (f"#{anchor}" if anchor else "")

    def binder(self, source: Source) -> str | None:
        """The link that opens `source` on Binder, if it is a lesson and the repository is public."""
        return binder_link(*self.repository, source.path) if self.repository and source.is_lesson else None

    def in_browser(self, source: Source) -> str | None:
        """The link from the page of `source` that runs it in the reader's browser. The front page's runs lesson 00."""
        path = first_lesson(self.language) if source.name == HOME else source.path
        page = self.address(source.name, f"{BROWSER_EDITION}/{app_folder(self.language)}/index.html", ENGLISH)
        return f"{page}?path={quote(path)}" if path.endswith(".ipynb") else None

    def navigation(self) -> dict[str, list[str]]:
        """The names of the lessons and the manual's pages, in the order of the README's tables, by caption.

        A row's caption is its first cell or, if that is a link, the heading above the table.
        """
        readme = self.sources[HOME]
        unlisted = [name for name in self.sources if name.startswith(("notebooks/", "docs/"))]
        groups: dict[str, list[str]] = {}
        heading = ""
        for node in (node for block in self.course.parse(readme) for node in block.walk()):
            if node.type == "heading":
                heading = _text(node)
            elif node.type == "tr":
                caption = heading if _links(node.children[0]) else _text(node.children[0]) or heading
                for link in _links(node):
                    target = self.course.sources.get(link_target(readme.path, link)[0])
                    if target and target.name in unlisted:
                        unlisted.remove(target.name)
                        groups.setdefault(caption, []).append(target.name)
        if unlisted:
            groups.setdefault(_("More pages"), []).extend(unlisted)
        return groups


def _text(node: SyntaxTreeNode) -> str:
    return "".join(part.content for part in node.walk() if part.type in ("text", "code_inline", "math_inline"))


def _links(node: SyntaxTreeNode) -> list[str]:
    """The addresses of the links and images in `node` that stay in the repository."""
    found = [
        str(part.attrs.get("href", part.attrs.get("src"))) for part in node.walk() if part.type in ("link", "image")
    ]
    return [link for link in found if not is_external(link)]
