"""A maintainer adds a third language to a small copy of the course, and keeps it in step."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from babel.messages import pofile

from bp_course.translating.documents import ROOT

LESSON = "notebooks/fr/00_first.ipynb"
FRENCH = {
    "# First lesson": "# Première leçon",
    "Train for 20 epochs. See [the end](../docs/page.md#the-end), and [speed](../docs/speed.md).": (
        "Entraînez 20 époques. Voir [la fin](../docs/page.md#the-end), et [la vitesse](../docs/speed.md)."
    ),
    "## The end": "## La fin",
    'f"{1 + 1} samples"': 'f"{1 + 1} exemples"',
    "The course is not in the language {language!r}. It is in: {languages}.": "Pas de {language!r} : {languages}.",
}


def translate(course, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "bp_course.translating", *arguments],
        cwd=course,
        env={**os.environ, "PYTHONPATH": str(course), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )


def replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def fill(path):
    """Where FRENCH has no translation, the English with a mark after it stands in."""
    with path.open("rb") as file:
        catalogue = pofile.read_po(file)
    for message in list(catalogue)[1:]:
        if message.pluralizable:
            message.string = (f"{message.id[0]} é", *[f"{message.id[1]} é"] * (catalogue.num_plurals - 1))
        else:
            kept = message.id if message.context == "string in code" else f"{message.id} é"
            message.string = FRENCH.get(message.id, kept)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    shutil.copytree(ROOT / "bp_course", course / "bp_course", ignore=shutil.ignore_patterns("locales", "*.nb?"))
    shutil.copy(ROOT / "bp_helpers.py", course)
    for folder in ("docs", "notebooks"):
        (course / folder).mkdir()
    (course / "README.md").write_text("[Français](README.fr.md) [One](notebooks/00_first.ipynb)\n", encoding="utf-8")
    (course / "docs/page.md").write_text("# Page\n\n## The end\n", encoding="utf-8")
    (course / "docs/speed.md").write_text("# Speed\n", encoding="utf-8")
    refusal = "import bp_course\ntry:\n    bp_course.set_language(7)\nexcept ValueError as error:\n    print(error)"
    cells = [
        nbformat.v4.new_markdown_cell("\n\n".join(list(FRENCH)[:2])),
        nbformat.v4.new_code_cell('print(f"{1 + 1} samples")'),
        nbformat.v4.new_code_cell(refusal),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course / "notebooks/00_first.ipynb")

    assert translate(course, "--add", "fr").returncode == 0
    assert "It has no translation." in translate(course, "00").stderr
    assert not (course / LESSON).exists()
    for path in course.glob("bp_course/locales/fr/*/*.po"):
        fill(path)
    done = translate(course)
    assert done.returncode == 0, done.stderr
    return course


@pytest.fixture
def course(built, tmp_path):
    return shutil.copytree(built, tmp_path / "course")


def test_a_third_language_takes_only_catalogues(built):
    prose, count, refusal = nbformat.read(built / LESSON, 4).cells
    assert prose.source == (
        "# Première leçon\n\n"
        "Entraînez 20 époques. Voir [la fin](../../docs/fr/page.md#la-fin), et [la vitesse](../../docs/speed.md)."
    )
    assert count.outputs[0].text == "2 exemples\n"
    assert refusal.outputs[0].text.startswith("Pas de 7 : en")
    readme = (built / "README.fr.md").read_text(encoding="utf-8")
    assert "(README.md)" in readme and f"({LESSON})" in readme


def test_changed_english_stops_the_build_until_the_translation_follows(course):
    catalogue = course / "bp_course/locales/fr/lessons/00_first.po"
    replace(course / "notebooks/00_first.ipynb", "20 epochs", "30 epochs")
    assert "The English has changed" in translate(course, "00").stderr
    replace(catalogue, "#, fuzzy\n", "")
    assert "lacks 30, and adds 20" in translate(course, "00").stderr
    replace(catalogue, "20 époques", "30 époques")
    assert translate(course, "00", "--keep-outputs").returncode == 0
    prose, count, _ = nbformat.read(course / LESSON, 4).cells
    assert "30 époques" in prose.source and count.outputs[0].text == "2 exemples\n"
    assert "20 epochs" not in catalogue.read_text(encoding="utf-8")


def test_work_in_a_built_lesson_is_not_overwritten(course):
    replace(course / LESSON, "1 + 1", "1 + 41")
    assert "was edited after it was built" in translate(course, "00").stderr
    assert "1 + 41" in (course / LESSON).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--add", "../x"], "not the code of a language"),
        (["99"], "No lesson or page"),
        (["--language", "de"], "en, fr"),
    ],
)
def test_a_wrong_argument_is_named(built, arguments, cause):
    assert cause in translate(built, *arguments).stderr
