"""Lets a long formula take several lines on a phone. MathJax 3 breaks no lines, so it gets each piece apart."""

import re
from itertools import pairwise

from docutils import nodes

TAG = re.compile(r"\\tag\{(.*?)\}")
SIGN = re.compile(r"\\(?:q?quad|left|right|begin|end)\b|\\.|[{}=]")
DEPTH = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}


def lay_out(formula: nodes.math_block) -> None:
    """Rewrites the displayed `formula` as its pieces, or whole if it has only one."""
    # Sphinx would put a formula of several lines into an environment that forbids \tag.
    formula["no-wrap"] = True
    source = formula.astext()
    parts, tags = pieces(TAG.sub("", source)), TAG.findall(source)
    if len(parts) == 1:
        formula[:] = [nodes.Text(rf"\[{source}\]")]
    else:
        formula["classes"] += ["pieces", "numbered"] if tags else ["pieces"]
        parts += [rf"\text{{({tag})}}" for tag in tags]
        formula[:] = [nodes.Text("".join(rf"\(\displaystyle {part}\)" for part in parts))]


def pieces(source: str) -> list[str]:
    r"""The TeX `source`, divided after each wide space, and before each equals sign but the first of an equation.

    >>> pieces(r"a = \sum_{i=1} b = c, \quad d = \left(e \quad f\right)")
    ['a = \\sum_{i=1} b ', '{}= c, \\quad', ' d = \\left(e \\quad f\\right)']
    """
    cuts, depth, is_chain = [0], 0, False
    for sign in SIGN.finditer(source):
        depth += DEPTH.get(sign[0], 0)
        if depth == 0 and sign[0] == "=":
            cuts += [sign.start()] if is_chain else []
            is_chain = True
        elif depth == 0 and sign[0].endswith("quad"):
            cuts.append(sign.end())
            is_chain = False
    parts = (source[start:end] for start, end in pairwise([*cuts, len(source)]))
    return [re.sub("^=", "{}=", part) for part in parts]  # the braces keep the space before the sign
