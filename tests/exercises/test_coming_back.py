"""`progress`, `practice`, and the steps of a derivation."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest

from bp_course.exercises import Expression, answer, check, declared, practice, progress
from bp_course.exercises.fresh import MISTAKES
from bp_course.language import using_language
from bp_course.questions import KINDS

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def save_answer(lesson, name, given, save_as=None):
    """Saves the verdict in the exercise's cell, as Jupyter would."""
    notebook, verdict = nbformat.read(lesson, 4), check(name, given)
    cell = next(cell for cell in notebook.cells if f'\ncheck("{name}"' in cell.source)
    shown = {"text/plain": repr(verdict), "text/html": verdict._repr_html_()}
    cell.outputs = [nbformat.v4.new_output("execute_result", shown, execution_count=1)]
    nbformat.write(notebook, save_as or lesson)


@pytest.mark.parametrize(("language", "folder"), [("en", NOTEBOOKS), ("zh", NOTEBOOKS / "zh")])
def test_progress_follows_the_saved_verdicts(language, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start, _first, second = (Path(shutil.copy(file, ".")) for file in sorted(folder.glob("0[012]_*.ipynb")))
    with using_language(language):
        save_answer(start, "miss_to_error", lambda y, t: (y - t) ** 2 / 2)
        save_answer(second, "collapsed", {"w": 4, "b": 0})
    message = progress().message
    assert "Lesson 00: 1 of 1 passed.\nLesson 02: 0 of" in message and "Not started: 01." in message
    assert message.endswith(f"Next: `collapsed`, in {second.name}.")
    save_answer(second, "collapsed", {"w": 4, "b": 7}, save_as=f"{second.stem}-Copy1.ipynb")
    Path("03_damaged.ipynb").write_text("{", encoding="utf-8")
    message = progress().message
    assert "Lesson 02: 1 of" in message and "`collapsed`" not in message and "03_damaged.ipynb cannot be" in message


def test_progress_with_no_answers_and_with_no_lessons(tmp_path):
    assert progress(NOTEBOOKS).message.endswith("no answers yet.\n\nNext: `miss_to_error`, in 00_start_here.ipynb.")
    assert "no saved lessons" in progress(tmp_path).message


@pytest.mark.parametrize("kind", KINDS)
def test_the_working_of_a_practice_question_passes_and_a_changed_number_does_not(kind):
    for seed in range(3):
        question = practice(kind, seed)
        printed = re.findall(r"^\$.* = (\S+)$", question.answer().message.replace("−", "-"), re.MULTILINE)
        worked = {line.name: float(number) for line, number in zip(question.page.lines, printed, strict=True)}
        answers = {name: worked[name] for name in re.findall(r'"(\w+)": \.\.\.', repr(question))}
        assert question.check(answers).passed and question.check(question.reference).passed
        first, *_others, last = answers
        assert "is next" in question.check({first: answers[first]}).message
        assert f"`{last}`" in question.check(answers | {last: answers[last] + 0.1}).message
    assert repr(practice(kind, 2)) == repr(question) and practice(kind).solution != practice(kind).solution


def test_every_known_mistake_is_named_and_none_is_named_falsely():
    named = set()
    for question in (practice(kind, seed=1) for kind in KINDS):
        for mistake in question.mistakes:
            verdict = question.check(question.run(*mistake.sources(question.solution)))
            said = {message for *_edit, message in MISTAKES if message in verdict.message}
            assert not verdict.passed and said <= {mistake.message}
            named |= said
    assert named == {message for *_edit, message in MISTAKES}


def test_practice_explains_a_wrong_kind_or_key():
    with pytest.raises(ValueError, match="softmax"):
        practice("soft max")
    assert "z1_1" in practice().check({"z": 1}).message
    assert not practice().check({}).attempted
    assert "<code>z1_1</code>" in practice()._repr_html_() and "<svg" in practice()._repr_html_()


def test_the_answer_to_every_derivation_has_steps():
    for exercise in (each for lesson in declared().values() for each in lesson if isinstance(each, Expression)):
        steps = answer(exercise.name).message.partition("One right answer")[0]
        assert len(steps.strip().splitlines()) >= 2, exercise.name
