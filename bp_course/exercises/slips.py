"""Slips in Python rather than in the mathematics, known by the error's type and the code that raised it."""

import ast
from collections.abc import Callable, Iterator, Mapping
from numbers import Number
from typing import Any

import numpy as np

import bp_helpers as bp
from bp_course.language import _


def caret(code: ast.AST) -> str:
    """The advice if `code` uses `^`, which on whole numbers gives a wrong result and no error. Otherwise ""."""
    if any(isinstance(node, ast.BitXor) for node in ast.walk(code)):
        return _("In Python, `^` is not a power, as it is in MATLAB. Write `**`, as in `x ** 2`.")
    return ""


def full_width(problem: BaseException | None) -> str:
    """The advice if `problem` is a syntax error at a sign such as ， or （, which a Chinese input method types."""
    if isinstance(problem, SyntaxError) and problem.text and problem.offset:
        sign = problem.text[problem.offset - 1 : problem.offset]
        if not (sign.isascii() or sign.isalnum()):
            advice = _("Python cannot read `{sign}` in code. Switch your input method to English, and type it again.")
            return advice.format(sign=sign)
    return ""


def explain(problem: BaseException, code: ast.AST | None, variables: Mapping[str, Any]) -> str:
    """The slip behind `problem`, or "" if none is known. `code` raised it, and could see `variables`."""
    nodes = list(ast.walk(code)) if code else []
    if isinstance(problem, TypeError):
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        if code and (advice := caret(code)):
            return advice
        if any(_is_a_value(function, variables) for function in called):
            return _(
                "Python needs a `*` for every product: `2 * (y - t)`, not `2(y - t)`. An index goes in square brackets."
            )
        if any(isinstance(f, ast.Attribute) and ast.unparse(f.value) == "math" for f in called):
            return _(
                "The functions in `math` take one number at a time. Those in `np`, such as `np.exp`, take whole arrays."
            )
    if isinstance(problem, ValueError) and problem.args == _truth_of_an_array():
        return _(
            "`if`, `and`, `or`, `min` and `max` take one number at a time, and were given a whole array. "
            "Use a loop, or `np.where(test, a, b)`."
        )
    if isinstance(problem, AttributeError) and isinstance(problem.obj, list) and hasattr(np.ndarray, str(problem.name)):
        return _("That needs an array, and was given a list. `np.array(...)` turns a list into an array.")
    if isinstance(problem, NameError) or (
        isinstance(problem, AttributeError) and (problem.obj is np or problem.obj is bp)
    ):
        for prefix, module in [("bp", bp), ("np", np)]:
            if callable(getattr(module, str(problem.name), None)):
                return _("Write `{module}.{name}`: that function is in `{module}`.").format(
                    module=prefix, name=problem.name
                )
    return ""


def outside_values(function: Callable[..., Any], code: ast.AST) -> Iterator[str]:
    """A sentence for each number or array that `function`, whose source is `code`, takes from another cell."""
    names = [node for node in ast.walk(code) if isinstance(node, ast.Name)]
    own = {node.arg for node in ast.walk(code) if isinstance(node, ast.arg)}
    own |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    for name in dict.fromkeys(node.id for node in names if node.id not in own):
        if isinstance(getattr(function, "__globals__", {}).get(name), Number | np.ndarray):
            yield _(
                "Your function uses `{name}`, which is not one of its arguments and is not set inside it. "
                "It holds a value from outside, which stays the same in every test."
            ).format(name=name)


def _is_a_value(node: ast.expr, variables: Mapping[str, Any]) -> bool:
    if isinstance(node, ast.Name):
        return node.id in variables and not callable(variables[node.id])
    return isinstance(node, ast.Constant | ast.BinOp)


def _truth_of_an_array() -> tuple[Any, ...]:
    """NumPy's own error, in whatever words this version uses."""
    try:
        bool(np.ones(2))
    except ValueError as problem:
        return problem.args
    return ()
