"""A lesson's code cells: which names each one sets and reads, and what it shows when it runs."""

import ast
import builtins
import contextlib
import dis
import io
import re
import warnings
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import CodeType

import nbformat
import numpy as np

from bp_course.exercises import Exercise, declared
from bp_course.figures.still import Picture

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
LESSONS = [path.name[:2] for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))]
SHORT = re.compile(r"(new)?_?(?![A-Z][a-z]{3})[A-Za-z]{0,6}\d*_?")  # a, new_W1, delta2, x_, error, but not Value
NOUNS = {"classes", "history", "network", "outputs", "results", "targets", "trained", "training", "weights"}


def _names(code, *operations):
    return [step.argval for step in dis.get_instructions(code) if step.opname in operations]


def _inner_reads(code):
    for inner in (constant for constant in code.co_consts if isinstance(constant, CodeType)):
        yield from set(_names(inner, "LOAD_GLOBAL", "LOAD_NAME")) - set(_names(inner, "STORE_NAME"))
        yield from _inner_reads(inner)


@dataclass(frozen=True, eq=False)
class Cell:
    index: int
    source: str
    exercise: Exercise | None = None

    def __repr__(self):
        return f"cell {self.index} ({self.source.splitlines()[0]})"

    @cached_property
    def _statements(self):
        return [(node, compile(ast.Module([node], []), "cell", "exec")) for node in ast.parse(self.source).body]

    @cached_property
    def imports(self):
        found = [code for node, code in self._statements if isinstance(node, ast.Import | ast.ImportFrom)]
        return {name for code in found for name in _names(code, "STORE_NAME")}

    @cached_property
    def sets(self):
        return {name for _node, code in self._statements for name in _names(code, "STORE_NAME")}

    @cached_property
    def reads(self):
        """The names that it takes from elsewhere, including any that it reads first and sets afterwards."""
        found, own = set(), set()
        for _node, code in self._statements:
            for step in dis.get_instructions(code):
                if step.opname == "STORE_NAME":
                    own.add(step.argval)
                elif step.opname == "LOAD_NAME" and step.argval not in own:
                    found.add(step.argval)
            found |= set(_inner_reads(code)) - self.sets
        return found

    def read_through(self, name):
        """The names that are looked up when a function or class that this cell calls `name` is used later."""
        for node, code in self._statements:
            defers = any(isinstance(part, ast.FunctionDef | ast.Lambda) for part in ast.walk(node))
            if defers and name in _names(code, "STORE_NAME"):
                yield from _inner_reads(code)


@cache
def cells_of(lesson):
    (path,) = NOTEBOOKS.glob(f"{lesson}_*.ipynb")
    tasks = {exercise.markdown_cell: exercise for exercise in declared().get(f"lesson{lesson}", [])}
    cells = nbformat.read(path, 4).cells
    return [
        Cell(index, cell.source, tasks.get(cells[index - 1].source))
        for index, cell in enumerate(cells)
        if cell.cell_type == "code"
    ]


def shared_names(lesson):
    """The names through which one cell depends on another, apart from Python's own, imports and the answers."""
    cells = cells_of(lesson)
    found = {name for cell in cells if not cell.exercise for name in cell.reads}
    while more := {inner for cell in cells for name in found for inner in cell.read_through(name)} - found:
        found |= more
    return found - reserved_names(lesson) - {cell.exercise.variable for cell in cells if cell.exercise}


def reserved_names(lesson):
    """The checker gives these their meaning back, if an answer assigns to one."""
    return cells_of(lesson)[0].imports | set(vars(builtins))


@cache
def exercise_words(lesson):
    """Every word in the code of any exercise, and in this lesson's tasks."""
    code = [text for exercises in declared().values() for each in exercises for text in (each.starter, each.solution)]
    tasks = [each.task for each in declared().get(f"lesson{lesson}", [])]
    return set(re.findall(r"\w+", re.sub(r"#.*", "", "\n".join(code)) + " ".join(["", *tasks])))


def an_answer_may_use(name, lesson):
    return bool(SHORT.fullmatch(name)) or name in NOUNS | exercise_words(lesson)


def with_needs(chosen, lesson):
    """The `chosen` cells and all that they depend on, in the lesson's order."""
    cells, found = cells_of(lesson), set(chosen)
    while more := {cell for cell in cells if any(cell.sets & user.reads for user in found)} - found:
        found |= more
    return [cell for cell in cells if cell in found]


def run(source, variables):
    """Runs a cell's `source`. Gives what it shows: its text, and the numbers behind the lines of its picture."""
    *body, last = ast.parse(source).body
    with contextlib.redirect_stdout(io.StringIO()) as shown, warnings.catch_warnings(action="ignore"):
        exec(compile(ast.Module(body if isinstance(last, ast.Expr) else [*body, last], []), "cell", "exec"), variables)
        value = eval(compile(ast.Expression(last.value), "cell", "eval"), variables) if type(last) is ast.Expr else None
        if value is not None:
            print(getattr(value, "status", value))  # a lab's status line
        for axes in value.figure.axes if isinstance(value, Picture) else []:
            print([np.nansum(line.get_xydata()) for line in axes.lines], len(axes.patches), len(axes.collections))
    return shown.getvalue()
