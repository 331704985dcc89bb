"""Turns a typed expression into a tape of nodes. The text is only parsed, and never run as Python."""

import ast
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

import bp_helpers as bp
from bp_course.figures.graph import short
from bp_course.language import _, listed

MOST_INPUTS, MOST_STEPS, MOST_CHARACTERS = 6, 10, 200
PRINTED_SIGNS = str.maketrans({"^": "**", "²": "**2", "³": "**3", "×": "*", "·": "*", "÷": "/", "−": "-", "。": "."})
SPARE_NAMES = "pqrsuvcdfghjkmnab"

# How each operation is written, and a function that gives its result and then its local slopes.
OPERATIONS: dict[Any, tuple[str, Callable[..., tuple[Any, ...]]]] = {
    ast.Add: ("{} + {}", lambda u, v: (u + v, 1, 1)),
    ast.Sub: ("{} − {}", lambda u, v: (u - v, 1, -1)),
    ast.Mult: ("{}·{}", lambda u, v: (u * v, v, u)),
    ast.Div: ("{}/{}", lambda u, v: (u / v, 1 / v, -u / v**2)),
    ast.Pow: ("{}^{}", lambda u, v: (u**v, v * u ** (v - 1) if v else 0, u**v * np.log(u))),
    ast.USub: ("−{}", lambda u: (-u, -1)),
    "sigmoid": ("σ({})", lambda u: (bp.sigmoid(u), bp.sigmoid(u) * bp.sigmoid(-u))),
    "tanh": ("tanh({})", lambda u: (np.tanh(u), 1 / np.cosh(u) ** 2)),
    "relu": ("ReLU({})", lambda u: (np.maximum(u, 0), u > 0)),
    "exp": ("exp({})", lambda u: (np.exp(u), np.exp(u))),
    "log": ("log({})", lambda u: (np.log(u), 1 / u)),
    "sin": ("sin({})", lambda u: (np.sin(u), np.cos(u))),
    "cos": ("cos({})", lambda u: (np.cos(u), -np.sin(u))),
}


@dataclass(eq=False)
class Node:
    """An input, or an `operation` on `operands`. A plain number has no name, and is nobody's parent."""

    name: str = ""
    number: float = 0.0
    gradient: float = 0.0
    operation: Any = None
    operands: list["Node"] = field(default_factory=list)
    parents: list[tuple["Node", float]] = field(default_factory=list)

    def work_out(self) -> None:
        with np.errstate(all="ignore"):  # the lab reports a NaN or an infinity itself
            self.number, *slopes = map(
                float, OPERATIONS[self.operation][1](*np.array([u.number for u in self.operands]))
            )
        self.parents = [(operand, slope) for operand, slope in zip(self.operands, slopes, strict=True) if operand.name]

    def formula(self, with_numbers: bool = False) -> str:
        form = OPERATIONS[self.operation][0].replace("·", " × " if with_numbers else "·")
        written = short if form.endswith(")") else bracketed
        return form.format(*(written(u.number) if with_numbers or not u.name else u.name for u in self.operands))

    @property
    def step(self) -> str:
        return f"{self.name} = {self.formula()}" if self.parents else self.name

    def leaving(self, arrows: list["Arrow"]) -> list["Arrow"]:
        return [arrow for arrow in arrows if arrow.parent is self]


class Arrow(NamedTuple):
    parent: Node
    child: Node
    place: int  # among the child's parents, which in u·u are the same node twice

    @property
    def slope(self) -> float:
        return self.child.parents[self.place][1]

    @property
    def share(self) -> float:
        return self.child.gradient * self.slope


class Tape:
    """The `nodes` of an `expression`, each after its parents, and its `arrows` in the order of the backward pass."""

    def __init__(self, expression: str) -> None:
        self.nodes = _parse(expression)
        self.inputs, self.steps = [u for u in self.nodes if not u.parents], [u for u in self.nodes if u.parents]
        self.arrows = [Arrow(pair[0], u, place) for u in self.steps[::-1] for place, pair in enumerate(u.parents)]
        self.last_stage = len(self.steps) + len(self.arrows) + 2

    def run(self) -> None:
        """The forward pass from the inputs' numbers, and then the backward pass."""
        for node in self.steps:
            node.work_out()
        for node in self.nodes:
            node.gradient = float(node is self.nodes[-1])
        for arrow in self.arrows:
            arrow.parent.gradient += arrow.share

    def derivative(self, node: Node) -> str:
        return f"∂{self.nodes[-1].name}/∂{node.name}"


def bracketed(number: float) -> str:
    return f"({short(number)})" if number < 0 else short(number)


def _parse(expression: str) -> list[Node]:
    too_large = _("There is room for {inputs} inputs and {steps} operations. Type a shorter expression.")
    too_large = too_large.format(inputs=MOST_INPUTS, steps=MOST_STEPS)
    if len(str(expression)) > MOST_CHARACTERS:
        raise ValueError(too_large)
    text = unicodedata.normalize("NFKC", re.sub("[⁰¹⁴-⁹]", "?", str(expression).translate(PRINTED_SIGNS)))
    try:
        statements = ast.parse(text.translate(PRINTED_SIGNS).strip()).body
    except (SyntaxError, ValueError):
        problem = _("That cannot be read. Close each bracket, write * in every product, and put ; between steps.")
        raise ValueError(problem) from None
    tape: list[Node] = []
    spare = [name for name in SPARE_NAMES if not re.search(rf"\b{name}\b", text)]
    for statement in statements or [ast.Expr(ast.Constant(0))]:
        length = len(tape)
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=formula):
                node = _record(formula, tape, spare)
            case _:
                node = _record(statement.value if isinstance(statement, ast.Expr) else statement, tape, spare)
                name = "E" if statement in statements[-1:] and not re.search(r"\bE\b", text) else node.name
        if not node.parents or node not in tape[length:]:
            raise ValueError(_("Each step needs an operation on an input, such as w*x. The sliders set the inputs."))
        if name in [other.name for other in tape if other is not node]:
            raise ValueError(_("The name {name} is used already. Give each step a new name.").format(name=name))
        node.name = _checked_name(name)
    steps = sum(bool(node.parents) for node in tape)
    if steps > MOST_STEPS or len(tape) - steps > MOST_INPUTS:
        raise ValueError(too_large)
    return tape


def _record(formula: ast.AST, tape: list[Node], spare: list[str]) -> Node:
    operation: Any
    match formula:
        case ast.Constant(value=int(number) | float(number)):
            return Node(number=float(number))
        case ast.Name(id=name):
            if name not in [node.name for node in tape]:
                tape.append(Node(_checked_name(name)))
            return next(node for node in tape if node.name == name)
        case ast.BinOp(left, sign, right):
            operation, parts = type(sign), [left, right]
        case ast.UnaryOp(sign, operand):
            operation, parts = type(sign), [operand]
        case ast.Call(ast.Name(id=function), [argument], []):
            operation, parts = {"σ": "sigmoid", "ln": "log"}.get(function, function.lower()), [argument]
        case _:
            operation = None
    if operation not in OPERATIONS:
        problem = _("This lab does not know {part}. It has + − * / ^ and these functions: {functions}.")
        functions = listed(name for name in OPERATIONS if isinstance(name, str))
        raise ValueError(problem.format(part=ast.unparse(formula), functions=functions))
    node = Node(operation=operation, operands=[_record(part, tape, spare) for part in parts])
    node.work_out()
    if node.parents:
        node.name = next((name for name in spare if name not in [each.name for each in tape]), "?")
        tape.append(node)
    return node


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"\D\d{0,2}", name):
        problem = _("{name} is not a name here. Use one letter, as in w or w1, and write * in every product.")
        raise ValueError(problem.format(name=name))
    return name
