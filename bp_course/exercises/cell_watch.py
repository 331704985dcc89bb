"""A slip in an exercise's cell, as in `1 - a_^2`, raises an error before `check` is reached. This explains it."""

import ast
import re
import sys
from typing import Any

from . import slips
from .notes import Note, Verdict


def watch_cells() -> None:
    """In a notebook, explains the slips in every cell that calls `check`. Elsewhere it does nothing."""
    ipython = sys.modules.get("IPython")  # a script should not pay for importing it
    if shell := ipython and ipython.get_ipython():
        shell.events.register("post_run_cell", _explain_cell)


def _explain_cell(outcome: Any) -> None:
    from IPython.display import display

    if outcome and (advice := _advice_on(outcome)):
        display(Note(advice))


def _advice_on(outcome: Any) -> str:
    from IPython import get_ipython

    if outcome.error_before_exec:  # the cell cannot be parsed, so its call of `check` is found as text
        return slips.full_width(outcome.error_before_exec) if re.search(r"\bcheck[(（]", outcome.info.raw_cell) else ""
    problem, verdict = outcome.error_in_exec, outcome.result
    if problem is None and not (isinstance(verdict, Verdict) and not verdict.passed):
        return ""
    shell: Any = get_ipython()
    try:
        cell = ast.parse(shell.transform_cell(outcome.info.raw_cell))
    except SyntaxError:
        return ""
    if not any(isinstance(node, ast.Call) and ast.unparse(node.func) == "check" for node in ast.walk(cell)):
        return ""
    # `check` explains the slips inside functions.
    cell.body = [statement for statement in cell.body if not isinstance(statement, ast.FunctionDef)]
    return slips.explain(problem, cell, shell.user_ns) if problem else slips.caret(cell)
