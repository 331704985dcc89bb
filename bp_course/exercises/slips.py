"""Slips in Python rather than in the mathematics, known by the error's type and the code that raised it."""

import ast
import re
import unicodedata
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


def unreadable_sign(problem: BaseException) -> str:
    """The advice if `problem` is a syntax error on a line whose code holds a sign such as ，, − or ３."""
    line = problem.text or "" if isinstance(problem, SyntaxError) else ""
    code = re.sub(r"""("|').*?\1|#.*""", "", line)
    sign = next((sign for sign in code if not (sign.isascii() or sign.isidentifier())), "")
    if not sign.isprintable():
        return _("That line holds a wide or invisible space. Switch your input method to English, and type it again.")
    if sign and (unicodedata.east_asian_width(sign) in ("F", "W") or sign in "“”‘’"):
        return _("Python cannot read `{sign}` in code. Switch your input method to English, and type it again.").format(
            sign=sign
        )
    return sign and _(
        "Python cannot read `{sign}` in code. It comes from printed text, such as a lab's labels or a formula. "
        "Type it with the keyboard's own signs: `-`, `*`, `/`, and `**` for a power."
    ).format(sign=sign)


def explain(problem: BaseException, code: ast.AST | None, variables: Mapping[str, Any]) -> str:
    """The slip behind `problem`, or "" if none is known. `code` raised it, and could see `variables`."""
    nodes = list(ast.walk(code)) if code else []
    if isinstance(problem, TypeError):
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        if code and (advice := caret(code)):
            return advice
        if "ellipsis" in str(problem):
            return _("A formula still holds a blank. Replace every `...` in it.")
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
