"""A lesson survives its student: any answer that passes, any short name, a cell run again, and a changed number."""

import ast
import random
import re

import numpy as np
import pytest
from lab_driver import play
from lesson_cells import LESSONS, an_answer_may_use, cells_of, reserved_names, run, shared_names, with_needs
from other_styles import OTHER_STYLES

from bp_course.figures import still

each_lesson = pytest.mark.parametrize("lesson", LESSONS)

# What a student would try is known by the last word of its name.
AMOUNTS = {"epochs", "steps", "count", "seeds", "trials", "generations", "patience", "budgets"}
SETTINGS = {"eta", "rate", "rates", "lr", "alpha", "momentum", "mc", "mu", "std", "noise", "change", "temperature"}
SIZES = {"seed", "hidden", "width", "widths", "size", "depth"}


@pytest.fixture(autouse=True)
def no_pixels(monkeypatch):
    """The pictures are built but not painted, which takes longer than the training."""
    monkeypatch.setattr(still, "_png", lambda figure: b"")


@each_lesson
def test_no_cell_depends_on_a_name_that_an_answer_may_use(lesson):
    assert sorted(name for name in shared_names(lesson) if an_answer_may_use(name, lesson)) == []


@each_lesson
def test_a_name_that_cells_share_is_set_in_one_cell(lesson):
    names = shared_names(lesson) | cells_of(lesson)[0].imports
    setters = {name: [cell for cell in cells_of(lesson) if name in cell.sets] for name in names}
    assert {name: cells for name, cells in setters.items() if len(cells) != 1} == {}
    assert [cell for cell in cells_of(lesson) if cell.sets & cell.reads] == [], "a cell reads its own last result"


@each_lesson
def test_no_cell_stops_on_an_assertion(lesson):
    """A comparison prints True or False, so the lesson goes on when the student's numbers are not ours."""
    assert [cell for cell in cells_of(lesson) if re.search(r"^ *assert ", cell.source, re.MULTILINE)] == []


def named_numbers(node):
    """Pairs of a name and the expression that gives it a value, in the piece of code `node`."""
    match node:
        case ast.Call(func=ast.Attribute(attr="random"), args=[ast.List(elts=[_, *hidden, _]), *_]):
            yield "hidden", ast.List(hidden)
        case ast.keyword(arg=str(name), value=value):
            yield name, value
        case ast.arguments(args=arguments, defaults=defaults):
            yield from zip([argument.arg for argument in arguments[::-1]], defaults[::-1], strict=False)
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            yield name, value
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            yield from zip(map(ast.unparse, names), values, strict=True)
        case ast.For(target=target, iter=values) | ast.comprehension(target=target, iter=values):
            match values, ast.unparse(target):
                case ast.Call(func=ast.Name(id="range"), args=[count]), "_" | "seed":
                    yield "count", count
                case _, name:
                    yield name, values


def with_other_numbers(cell):
    """Changes each amount, setting and size by a factor of its own, so that no two stay equal by chance."""
    if "labs." in cell.source:  # a lab has sliders, and tests of its own
        return cell.source
    tree, rng = ast.parse(cell.source), random.Random(cell.index)
    for name, value in (pair for node in ast.walk(tree) for pair in named_numbers(node)):
        kind = name.lower().rpartition("_")[2]
        for number in value.elts if isinstance(value, ast.Tuple | ast.List) else [value]:
            match getattr(number, "value", None):
                case int(old) if kind in AMOUNTS and old > 2:
                    number.value = max(2, old // rng.randint(5, 15))  # less work also keeps this test quick
                case int(old) if kind in SIZES and (old > 1 or kind == "seed"):
                    number.value = old + rng.randint(1, 2)
                case int(old) | float(old) if kind in SETTINGS:
                    number.value = round(old * rng.uniform(0.5, 0.9), 8)
    return ast.unparse(tree)


def right_answers(exercise):
    return [*exercise.alternatives, *OTHER_STYLES.get(exercise.name, []), exercise.solution]


def answered(cell, answer):
    return f"{answer}\n{cell.source.splitlines()[-1]}"


# This compares with numbers that were published, so other settings rightly fail it.
MAY_DIFFER = "The same weights as Mazur's: False"


@each_lesson
def test_a_lesson_with_other_numbers_and_every_answer_can_be_run_again_in_any_order(lesson):
    cells, variables = cells_of(lesson), {"__name__": "__main__"}
    kept = reserved_names(lesson) | {cell.exercise.variable for cell in cells if cell.exercise}
    sources = {cell: with_other_numbers(cell) for cell in cells if not cell.exercise}

    def run_and_take_the_short_names(source):
        shown = run(source, variables)
        variables.update({name: ... for name in variables.keys() - kept if an_answer_may_use(name, lesson)})
        return shown

    first = {}
    for cell in cells:
        if cell.exercise:
            for answer in right_answers(cell.exercise):
                assert run_and_take_the_short_names(answered(cell, answer)).startswith("Correct"), answer
        else:
            first[cell] = run_and_take_the_short_names(sources[cell])
            assert not re.search(r"(?<!=)False", first[cell].replace(MAY_DIFFER, "")), cell  # group=False is a setting

    # Going back, a cell meets what later ones have left. Going back again, it meets objects older than their class.
    shared = shared_names(lesson)
    linked = [cell for cell in reversed(first) if (cell.sets | cell.reads) & shared]
    with_classes = [
        cell for cell in linked if any("\nclass " in f"\n{need.source}" for need in with_needs([cell], lesson))
    ]
    for cell in linked + with_classes:
        assert run_and_take_the_short_names(sources[cell]) == first[cell], cell


USED_LATER = [
    pytest.param(lesson, cell, user, id=f"{lesson}-{cell.exercise.name}")
    for lesson in LESSONS
    for cell in cells_of(lesson)
    for user in cells_of(lesson)
    if cell.exercise and not user.exercise and cell.exercise.variable in user.reads
    if cell.exercise.name != "reverse_mode"  # it works on nodes, not arrays; test_tape_lesson.py tries its forms
]
FORMS = {
    "lists": lambda part: np.asarray(part).tolist(),
    "rows": np.atleast_2d,
    "columns": lambda part: np.reshape(part, (-1, 1)) if np.ndim(part) < 2 else part,
    "squeezed": np.squeeze,
    "matrices": np.asmatrix,
    "objects": lambda part: np.array(part, dtype=object),
}


def prepared(lesson, user):
    variables = {"__name__": "__main__"}
    for cell in with_needs([user], lesson):
        run(cell.source if cell.exercise else with_other_numbers(cell), variables)
    return variables


def use(user, source, variables):
    """What the cell `user` shows. If that is a lab, it is what the lab says after Play, with each hidden size."""
    shown = run(source, variables)
    if lab := variables.get(user.source.splitlines()[-1]):
        for hidden in (1, 3):
            lab.move(hidden=hidden)
            play(lab, 3)
            shown += f"{lab.status} {lab.errors[-1]:.6f}"
    return shown


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize(("lesson", "cell", "user"), USED_LATER)
def test_every_accepted_form_of_a_function_works_where_the_lesson_uses_it(lesson, cell, user):
    exercise, variables, source = cell.exercise, prepared(lesson, user), with_other_numbers(user)
    right, unanswered = exercise.reference, use(user, source, variables)
    forms = [
        *map(exercise.run, right_answers(exercise)),
        *(lambda *given, form=form: [form(part) for part in right(*given)] for form in FORMS.values()),
        lambda *given: dict(zip(exercise.returns, right(*given), strict=True)),
    ]
    shown = set()
    for function in forms:
        assert exercise.check(function).passed
        variables[exercise.variable] = function
        shown.add(use(user, source, variables))
    assert len(shown) == 1 and shown != {unanswered}


def kinds_of_value(calls):
    """For each argument, which of these it ever holds: whole numbers, or values below 0, at 0, up to 1 and above 1."""
    found = set()
    for arguments in calls:
        for place, argument in enumerate(map(np.asarray, arguments)):
            found |= {(place, kind) for kind in np.unique(np.sign(argument) + (argument > 1))}
            found |= {(place, "whole")} if argument.dtype.kind == "i" else set()
    return found


@pytest.mark.parametrize(("lesson", "cell", "user"), USED_LATER)
def test_the_test_cases_hold_every_kind_of_value_that_the_lesson_meets(lesson, cell, user):
    exercise, variables, calls = cell.exercise, prepared(lesson, user), []

    def watched(*arguments):
        calls.append([np.copy(argument) for argument in arguments])
        return exercise.reference(*arguments)

    variables[exercise.variable] = watched
    use(user, user.source, variables)
    assert len(calls) > len(exercise.arguments)
    assert kinds_of_value(calls) - kinds_of_value(exercise.arguments) == set()
