"""Lays out one edition's sources as Sphinx reads them."""

import shutil
from pathlib import Path

import nbformat
from markupsafe import Markup

from ...language import _
from .reference import reference_pages
from .sources import HOME, LISTINGS, Edition, Source

LAB_NOTE = 'class="bp-asleep"'  # marks the line that a lab saves under its picture


def stage(edition: Edition, folder: Path, downloads: Path) -> None:
    """Writes the pages of `edition` into `folder`, and copies the files that readers may save into `downloads`."""
    reference = reference_pages()
    navigation = edition.navigation() | {_("Python API"): list(reference)}
    for name, text in reference.items():
        _place(folder / f"{name}.rst").write_text(text, encoding="utf-8")
    for name, source in edition.sources.items():
        file = edition.course.root / source.path
        if source.suffix != ".md":
            shutil.copyfile(file, _place(downloads / source.download))
        if source.is_lesson:
            nbformat.write(_lesson(file, edition.in_browser(source)), _place(folder / source.download))
        elif source.is_page:
            text = _markdown(file, source) + (_menus(navigation) if name == HOME else "")
            _place(folder / f"{name}.md").write_text(text, encoding="utf-8")


def _place(file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def _markdown(file: Path, source: Source) -> str:
    text = file.read_text(encoding="utf-8-sig")
    if not source.has_prose:
        fence = "~" * 12
        text = f"# `{source.path}`\n\n{fence}{LISTINGS[source.suffix]}\n{text.rstrip()}\n{fence}\n"
    return f"---\norphan: true\n---\n{text}" if source.name.startswith("files/") else text


def _menus(navigation: dict[str, list[str]]) -> str:
    return "".join(
        "\n\n" + "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", "", *names, "```"])
        for caption, names in navigation.items()
    )


def _lesson(file: Path, in_browser: str | None) -> nbformat.NotebookNode:
    """The lesson in `file`, where each lab says that it is live elsewhere."""
    link = Markup('<a href="{}">{}</a>').format(in_browser, _("Run in your browser"))
    note = Markup("{} {}").format(_("This is a picture of the lab."), link)
    lesson = nbformat.read(file, 4)
    for cell in lesson.cells:
        for output in cell.get("outputs", []):
            if LAB_NOTE in output.get("data", {}).get("text/html", ""):
                output.data = {"text/html": f'<p class="lab-note">{note}</p>'}
    return lesson
