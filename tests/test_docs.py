"""Links, examples and the state of the saved lessons."""

import json
import re
import runpy
from pathlib import Path
from urllib.parse import unquote

import pytest

from bp_course.classroom import launch
from bp_course.language import languages, set_language
from bp_course.markdown_links import anchors

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
TRANSLATED_PAGES = sorted([*ROOT.glob("README.*.md"), *ROOT.glob("docs/*/*.md")])
TRANSLATED_LESSONS = sorted(ROOT.glob("notebooks/[!.]*/[0-9]*.ipynb"))
TEMPLATES = sorted([*ROOT.glob("notebooks/templates/*.ipynb"), *ROOT.glob("notebooks/templates/[!.]*/*.ipynb")])
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def cells(lesson, kind):
    return [cell for cell in json.loads(lesson.read_bytes())["cells"] if cell["cell_type"] == kind]


def prose(path):
    if path.suffix == ".ipynb":
        text = "\n".join("".join(cell["source"]) for cell in cells(path, "markdown"))
    else:
        text = path.read_text(encoding="utf-8")
    return re.sub(r"```.*?```", "", text, flags=re.DOTALL)


def place(path):
    return path.relative_to(ROOT).as_posix()


def broken_links(path):
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(path))):
        file, _, anchor = unquote(link).partition("#")
        target = path.parent / file if file else path
        if "://" not in link and not (
            target.exists() and (not anchor or anchor in anchors(prose(target), target.suffix == ".ipynb"))
        ):
            broken.append(link)
    return broken


@pytest.mark.parametrize("path", PAGES + LESSONS + TRANSLATED_PAGES + TRANSLATED_LESSONS + TEMPLATES, ids=place)
def test_no_link_is_broken(path):
    assert broken_links(path) == []


@pytest.mark.parametrize("language", languages())
def test_no_link_is_broken_in_a_students_copy(tmp_path, language):
    set_language(language)
    launch.copy_lessons(tmp_path)
    copies = [*tmp_path.rglob("*.ipynb"), *tmp_path.rglob("*.md")]
    assert len(copies) > len(LESSONS)
    assert {path.name: broken for path in copies if (broken := broken_links(path))} == {}


def test_the_readme_lists_every_page_and_lesson():
    readme = prose(ROOT / "README.md")
    assert [path.name for path in PAGES[1:] + LESSONS if f"/{path.name})" not in readme] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text(encoding="utf-8"))], ids=lambda path: path.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = tmp_path / "examples.py"
    script.write_text("\n".join(EXAMPLE.findall(page.read_text(encoding="utf-8"))), encoding="utf-8")
    runpy.run_path(str(script), run_name="examples")


@pytest.mark.parametrize("lesson", LESSONS + TRANSLATED_LESSONS + TEMPLATES, ids=place)
def test_a_lesson_is_saved_whole_with_described_pictures_and_slides(lesson):
    code = cells(lesson, "code")
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell["outputs"]]
    assert not any(output["output_type"] == "error" or output.get("name") == "stderr" for output in outputs)
    descriptions = [
        "".join(output["data"]["text/plain"]) for output in outputs if "image/png" in output.get("data", {})
    ]
    assert descriptions
    assert min(len(re.findall(r"[A-Za-z0-9]+|\w", description)) for description in descriptions) > 5
    assert lesson in TEMPLATES or cells(lesson, "markdown")[0]["metadata"]["slideshow"]["slide_type"] == "slide"
