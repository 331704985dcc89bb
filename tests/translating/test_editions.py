"""Each language, as it is committed, is in step with the English."""

import ast
from functools import cache

import nbformat
import pytest
import unmarked

from bp_course.language import LOCALES, languages
from bp_course.translating.agreement import numbers_in
from bp_course.translating.catalogues import catalogue_faults, rival_translations
from bp_course.translating.documents import ROOT, documents, read_cells, templates
from bp_course.translating.messages import PACKAGE

ADVICE = "Run `python3 start.py translate`."
# Exercises declare their texts without marks. The other two are for maintainers.
EXEMPT = ("exercises/lessons/", "translating/", "training/backends/compiled/", "training/backends/traced/")

english = cache(templates)
each_language = pytest.mark.parametrize("language", languages()[1:])


def each(chosen):
    return pytest.mark.parametrize("document", chosen, ids=lambda document: document.place.name)


each_lesson = each([document for document in documents() if document.is_lesson])


def test_chinese_is_one_of_the_languages():
    assert "zh" in languages()


@each_language
def test_everything_is_translated_and_agrees_with_the_english(language):
    faults = [fault for name, template in english().items() for fault in catalogue_faults(language, name, template)]
    assert [*faults, *rival_translations(language, english())] == [], ADVICE


@each_language
def test_no_catalogue_or_built_file_has_lost_its_english(language):
    assert {f"{path.parent.name}/{path.stem}" for path in (LOCALES / language).glob("*/*.po")} == set(english())
    built = [*ROOT.glob(f"notebooks/{language}/[0-9][0-9]_*.ipynb"), *ROOT.glob(f"docs/{language}/*")]
    assert set(built) <= {ROOT / document.place_in(language) for document in documents()}


@each_language
@each(documents())
def test_a_built_file_is_up_to_date(document, language):
    assert read_cells(ROOT / document.place_in(language)) == document.cells_in(language), ADVICE


def both_editions(document, language):
    notebooks = [nbformat.read(ROOT / place, 4) for place in (document.place, document.place_in(language))]
    return zip(*(notebook.cells for notebook in notebooks), strict=True)


class WithoutStrings(ast.NodeTransformer):
    def visit_Constant(self, node):
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node):
        fields = [self.visit(part.value) for part in node.values if isinstance(part, ast.FormattedValue)]
        return ast.Constant(str(sorted({ast.dump(field) for field in fields})))


@each_language
@each_lesson
def test_a_lesson_has_the_english_code_and_one_call_more(document, language):
    preamble = f'import bp_course\nbp_course.set_language("{language}")\n'
    for original, built in both_editions(document, language):
        assert built.metadata == original.metadata, ADVICE
        if original.cell_type == "code":
            trees = [WithoutStrings().visit(ast.parse(code)) for code in (preamble + original.source, built.source)]
            assert ast.dump(trees[0]) == ast.dump(trees[1])
            preamble = ""


def shown(cell):
    texts = [output.get("text") or output.data.get("text/plain", "") for output in cell.get("outputs", [])]
    return "\n".join(texts)


@each_language
@each_lesson
def test_a_lesson_prints_the_same_numbers(document, language):
    for original, built in both_editions(document, language):
        assert numbers_in(shown(built)) == numbers_in(shown(original)), built.source


def test_no_message_of_the_package_is_left_unmarked():
    names = [path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py")]
    faults = {name: unmarked.faults(PACKAGE / name) for name in names if not name.startswith(EXEMPT)}
    assert {name: found for name, found in faults.items() if found} == {}


@pytest.mark.parametrize(
    "source",
    [
        'def f(n):\n    raise ValueError(f"There are {n} rows.")',
        'TITLE = _("error")',
        'def f(label=_("epoch")): ...',
        'def f(pair):\n    _, b = pair\n    return _("epoch")',
    ],
)
def test_the_search_for_unmarked_messages_finds_them(source, tmp_path):
    (tmp_path / "module.py").write_text(source, encoding="utf-8")
    assert len(unmarked.faults(tmp_path / "module.py")) == 1
