"""The blanks, written `...`, that are left in an answer or in its source."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from bp_course.language import _

from .notes import Verdict, not_attempted, not_yet


def has_blank(value: Any) -> bool:
    """Whether any entry of `value` is `...`."""
    return any(entry is ... for entry in _entries(value))


def is_all_blanks(value: Any) -> bool:
    """Whether `value` holds `...` and nothing else."""
    return {entry is ... for entry in _entries(value)} == {True}


def unfinished(value: Any) -> Verdict:
    """The verdict on an answer `value` that has too many blanks to be judged."""
    if is_all_blanks(value):
        return not_attempted()
    return not_yet(_("There is still a blank to fill in. These numbers are checked together, so replace every `...`."))


def blanks(tree: ast.AST) -> Iterator[ast.stmt]:
    """The statements in `tree` that still hold a `...`. One in an index, as in `x[..., None]`, is NumPy's own."""
    for statement in ast.walk(tree):
        if isinstance(statement, ast.Assign | ast.AugAssign | ast.Return | ast.Expr) and _holds_blank(statement):
            yield statement


def _holds_blank(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return node.value is ...
    return not isinstance(node, ast.Subscript) and any(map(_holds_blank, ast.iter_child_nodes(node)))


def _entries(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    if isinstance(value, dict | list | tuple):
        return [entry for part in (value.values() if isinstance(value, dict) else value) for entry in _entries(part)]
    return [value]
