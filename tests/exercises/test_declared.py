"""What must hold for every exercise of every lesson."""

import ast
import copy
import json
import random
import re
import textwrap
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from other_styles import OTHER_STYLES

from bp_course.exercises import Expression, Function, Target, answer, catalogue, check, declared, hint
from bp_course.language import ENGLISH, _, languages, set_language

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSON_OF = {exercise: lesson for lesson, exercises in declared().items() for exercise in exercises}
MUTANTS = 30


def each(exercises):
    return pytest.mark.parametrize("exercise", [pytest.param(e, id=f"{LESSON_OF[e]}-{e.name}") for e in exercises])


def test_names_are_unique():
    assert len({exercise.name for exercise in LESSON_OF}) == len(LESSON_OF)


@pytest.fixture(params=languages())
def language(request):
    set_language(request.param)
    return request.param


@each(LESSON_OF)
def test_the_shown_answer_and_other_styles_pass(exercise, language):
    shown = textwrap.dedent(answer(exercise.name).message.partition(_("One right answer:"))[2]).strip()
    for source in (
        [shown, *exercise.alternatives, *OTHER_STYLES.get(exercise.name, [])] if language == ENGLISH else [shown]
    ):
        verdict = check(exercise.name, exercise.run(source))
        assert verdict.passed, f"{source}\n{verdict}"
        assert verdict.message.endswith(_(exercise.afterword))


@each(LESSON_OF)
def test_the_starter_is_not_attempted(exercise, language, monkeypatch):
    monkeypatch.setattr(catalogue, "_hints_asked", Counter())
    starter = exercise.code_cell.rpartition("\n")[0]
    assert ast.dump(ast.parse(starter)) == ast.dump(ast.parse(exercise.starter))
    verdict = check(exercise.name, exercise.run(starter))
    assert not verdict.passed and not verdict.attempted
    assert verdict.message.startswith(_("This exercise is not attempted yet."))
    assert _(exercise.hints[0]) in hint(exercise.name).message
    assert _(exercise.hints[1]) in hint(exercise.name).message, "the exercise's text offers a next hint"


@each(LESSON_OF)
def test_each_mistake_gets_its_own_diagnosis_and_no_other(exercise, language):
    """English tries every way to make a mistake. One is enough to see that another language says the same."""
    for mistake in exercise.mistakes:
        assert mistake.edits, mistake.message
        for source in mistake.sources(exercise.solution)[: None if language == ENGLISH else 1]:
            verdict = check(exercise.name, exercise.run(source))
            assert not verdict.passed, source
            named = [known.message for known in exercise.mistakes if _(known.message) in verdict.message]
            assert named == [mistake.message], f"{source}\n{verdict}"


@each(LESSON_OF)
@pytest.mark.parametrize("nonsense", ["text", 1e99, [[1, 2], [3]], {}, object(), lambda: 0], ids=lambda _value: "")
def test_nonsense_gets_a_verdict(exercise, nonsense):
    assert not check(exercise.name, nonsense).passed


def mutate(source, rng):
    """Changes one operator, number or name."""
    tree = ast.parse(source)
    names = sorted({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)})
    numbers = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and type(node.value) in (int, float)]
    node = rng.choice(numbers + [n for n in ast.walk(tree) if isinstance(n, ast.BinOp | ast.AugAssign | ast.Name)])
    if isinstance(node, ast.Constant):
        node.value = rng.choice([node.value + 1, node.value * 2, -node.value])
    elif isinstance(node, ast.Name):
        node.id = rng.choice(names)
    else:
        node.op = rng.choice([ast.Add, ast.Sub, ast.Mult, ast.Div])()
    return ast.unparse(tree)


def flat_values(exercise, thing):
    """The numbers that an answer stands for, found without the checker."""
    if hasattr(exercise, "cases"):
        return np.concatenate([flat_values(None, thing(*copy.deepcopy(case))) for case in exercise.arguments])
    if isinstance(thing, dict | list | tuple):
        return np.concatenate([flat_values(exercise, p) for p in (thing.values() if type(thing) is dict else thing)])
    if hasattr(thing, "free_symbols"):
        for _step in getattr(exercise, "definitions", ()):
            thing = thing.subs({s: exercise.definitions.get(s.name, s) for s in thing.free_symbols})
        thing = thing.subs({s: random.Random(s.name).uniform(0.2, 0.8) for s in thing.free_symbols})
    return np.ravel(np.array(thing, dtype=float))


@each(exercise for exercise in LESSON_OF if not isinstance(exercise, Target))
def test_mutated_solutions_that_change_the_result_never_pass(exercise):
    rng, right, caught = random.Random(0), flat_values(exercise, exercise.reference), 0
    for source in sorted({mutate(exercise.solution, rng) for _mutant in range(MUTANTS)}):
        with warnings.catch_warnings(action="ignore"):
            try:
                mutant = exercise.run(source)
            except Exception:
                continue  # the learner's cell stops before it reaches `check`
            try:
                values = flat_values(exercise, mutant)
                changed = not np.allclose(values, right, rtol=2 * exercise.tolerance, atol=1e-8)
            except Exception:
                changed = True
            if changed:
                assert not check(exercise.name, mutant).passed, source
                caught += 1
    assert caught > 0


@each(exercise for exercise in LESSON_OF if isinstance(exercise, Function | Expression))
def test_a_missing_pair_of_brackets_is_named(exercise):
    for pair in re.finditer(r"(?<= )\(([^(),]* [-+] [^(),]*)\)", re.sub(r"#.*", "", exercise.solution)):
        verdict = check(exercise.name, exercise.run(exercise.solution.replace(pair[0], pair[1])))
        assert verdict.passed or any(mistake.message in verdict.message for mistake in exercise.mistakes), pair[0]


@each(LESSON_OF)
def test_the_notebook_holds_the_exercise(exercise):
    (path,) = NOTEBOOKS.glob(f"{LESSON_OF[exercise].removeprefix('lesson')}_*.ipynb")
    cells = ["".join(cell["source"]) for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]]
    assert exercise.markdown_cell in cells
    code = cells[cells.index(exercise.markdown_cell) + 1]
    assert ast.dump(ast.parse(code)) == ast.dump(ast.parse(exercise.code_cell))
