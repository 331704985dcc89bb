"""Watches the exercises' cells, for slips that stop one before `check` and for names that the lesson still needs."""

import ast
import builtins
import sys
from collections.abc import Iterator
from typing import Any

from bp_course.language import _

from . import slips
from .notes import Note, Verdict, paragraphs

_reserved = dict(vars(builtins))  # and what the lesson imports


def watch_cells() -> None:
    """In a notebook, looks at every cell after it has run. Elsewhere it does nothing."""
    ipython = sys.modules.get("IPython")  # a script should not pay for importing it
    if shell := ipython and ipython.get_ipython():
        shell.events.register("post_run_cell", _explain_cell)


def _explain_cell(outcome: Any) -> None:
    from IPython import get_ipython
    from IPython.display import display

    if outcome and (advice := paragraphs(*_advice_on(outcome, get_ipython()))):
        display(Note(advice))


def _advice_on(outcome: Any, shell: Any) -> Iterator[str]:
    if outcome.error_before_exec:
        yield slips.unreadable_sign(outcome.error_before_exec)
    if outcome.error_before_exec or "check" not in outcome.info.raw_cell:
        return
    cell, variables = ast.parse(shell.transform_cell(outcome.info.raw_cell)), shell.user_ns
    nodes = list(ast.walk(cell))
    if any(isinstance(node, ast.ImportFrom) and node.module == __package__ for node in nodes):
        imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
        _reserved.update({name: variables[name] for name in imported & variables.keys()})
    if not any(isinstance(node, ast.Call) and ast.unparse(node.func) == "check" for node in nodes):
        return
    functions = [statement for statement in cell.body if isinstance(statement, ast.FunctionDef)]
    cell.body = [statement for statement in cell.body if statement not in functions]  # `check` explains their slips
    if outcome.error_in_exec:
        yield slips.explain(outcome.error_in_exec, cell, variables)
    elif isinstance(outcome.result, Verdict) and not outcome.result:
        yield slips.caret(cell)
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for name in sorted((assigned | {function.name for function in functions}) & _reserved.keys() & variables.keys()):
        if variables[name] is not _reserved[name]:
            variables[name] = _reserved[name]
            advice = _("`{name}` has its usual meaning again, as later cells may need it. Give yours another name.")
            yield advice.format(name=name)
