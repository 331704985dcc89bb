"""Lesson 14: automatic differentiation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bp_course.exercises import Function, Mistake, Numbers
from bp_course.exercises.calls import Call
from bp_course.exercises.comparison import Unreadable
from bp_course.exercises.matching import Quantities
from bp_course.language import _

TOO_SOON = (
    "A node passes its gradient on before that is complete, or passes it on twice, as happens in depth-first order. "
    "Its children must all have their turn first, so read the tape once, from its end."
)

graph_by_hand = Numbers(
    name="graph_by_hand",
    title="go back through a graph",
    task=r"""
        A program works out $p = uv$, then $q = p + u$, and then $E = pq$. Draw its graph. With $u = 2$ and $v = 3$, use
        (14.2) to find $\bar q$, $\bar p$, $\bar v$ and $\bar u$, in that order.
    """,
    starter='graph_by_hand = {"q": ..., "p": ..., "v": ..., "u": ...}',
    solution="""
        u, v = 2, 3
        p = u * v
        q = p + u
        q_bar = p
        p_bar = q + q_bar
        graph_by_hand = {"q": q_bar, "p": p_bar, "v": p_bar * u, "u": p_bar * v + q_bar}
    """,
    mistakes=[
        Mistake("The local slope of a product is the other factor, so the slope of pq for q is p.", {"= p\n": "= q\n"}),
        Mistake(
            "p is used twice, by q and by E. In (14.2), add what comes back along both arrows.",
            {"q + q_bar": "q"},
            {"q + q_bar": "q_bar"},
        ),
        Mistake(TOO_SOON, {"p_bar * ": "q * "}, {"p_bar * ": "q_bar * "}, {"p_bar * ": "(p_bar + q) * "}),
        Mistake("The slope of uv for v is the other factor, u.", {"p_bar * u": "p_bar * v"}),
        Mistake(
            "u is used twice, by p and by q. In (14.2), add what comes back along both arrows.",
            {"v + q_bar": "v"},
            {"p_bar * v + q_bar": "q_bar"},
        ),
        Mistake(
            "Each local slope must be multiplied by the upstream gradient, which is that of the child: see (14.2).",
            {"q + q_bar": "q + 1"},
            {"p_bar * u": "u"},
            {"v + q_bar": "v + 1"},
        ),
    ],
    hints=[
        "Go forward first: p = 6, q = 8 and E = 48. Then write a local slope on each of the six arrows.",
        "Two arrows leave p, and two leave u. Each brings back its slope times the gradient at its other end.",
    ],
)

quotient = Function(
    name="quotient",
    title="a new operation",
    task=r"""
        Our `/` records two nodes, a power and a product. Make it one, by giving its result and its slopes.
        For two plain numbers, return $q = u / v$, $\partial q / \partial u$ and $\partial q / \partial v$.
    """,
    starter="""
        def quotient(u, v):
            return ..., ..., ...
    """,
    solution="""
        def quotient(u, v):
            return u / v, 1 / v, -u / v**2
    """,
    cases=lambda rng: [(rng.uniform(-3, 3), sign * rng.uniform(1.5, 3)) for sign in (1, -1, 1)] + [(3, 4)],
    returns=["q", "slope_for_u", "slope_for_v"],
    mistakes=[
        Mistake("The slope of 1/v is −1/v², so the slope for v has a minus sign.", {"-u": "u"}),
        Mistake("The slope of 1/v is −1/v², with a square.", {"v**2": "v"}),
    ],
    hints=["Write q as u times v⁻¹, and hold one of them still at a time.", "The derivative of v⁻¹ is −v⁻²."],
    afterword="Run the next cell to divide with it.",
)


# The parents of each node. A shared parent comes first and last, so that no depth-first order is right by chance.
TAPES = [
    [[], [], [0, 1], [2], [2, 3], [4, 0]],
    [[], [0], [1], [2, 1], [1, 3, 2], [4]],
    [[], [0, 0], [1, 1], [], [], []],
]


@dataclass(eq=False)
class Node:
    """Stands for the lesson's `Value`, at this `place` on a tape."""

    number: float
    parents: list[tuple["Node", float]]
    place: int


def _tapes(rng: np.random.Generator, graphs: Any = TAPES) -> Iterator[tuple[list[Node], Node]]:
    for graph, result in zip(graphs, (5, 4, 2), strict=False):
        tape: list[Node] = []
        for parents in graph:
            tape.append(Node(rng.uniform(2, 3), [(tape[place], rng.uniform(-2, 2)) for place in parents], len(tape)))
        yield tape, tape[result]


class OnATape(Function):
    """The answer returns a dictionary from nodes to gradients. It may leave out a node whose gradient is 0."""

    def _quantities(self, call: Call) -> Quantities:
        if call.value is not None:
            if not isinstance(call.value, dict) or not all(isinstance(node, Node) for node in call.value):
                raise Unreadable(_("Return the whole dictionary `bars`. Its keys are the nodes themselves."))
            bars = {node.place: bar for node, bar in call.value.items()}
            call = replace(call, value=[bars.get(place, 0) for place in range(len(TAPES[0]))])
        return super()._quantities(call)

    def _usable(self, given: Callable[..., Any]) -> Callable[..., Any]:
        return lambda tape, result: dict.fromkeys(tape, 0.0) | given(tape, result)


def _is_right_on_a_tree(function: Callable[..., Any]) -> bool:
    """Where only the inputs have two children, every order that starts at the result is right."""
    (tree,) = _tapes(np.random.default_rng(0), [[[], [], [0, 0], [0, 1], [2], [3, 4], [5]]])
    given, right = (reverse_mode._read(Call.make(each, tree)) for each in (function, reverse_mode.reference))
    return bool(given and right and np.array_equal(given["bars"].round(9), right["bars"].round(9)))


reverse_mode = OnATape(
    name="reverse_mode",
    title="write the backward pass",
    task=r"""
        `tape` lists the nodes in the order in which they were made, and `result` is one of them. `node.parents` holds a
        pair (parent, local slope) for each arrow into `node`. Use (14.2) to fill the dictionary `bars`, so that
        `bars[s]` is $\bar s$, the derivative of `result` with respect to node `s`. It takes about four lines.
    """,
    starter="""
        def reverse_mode(tape, result):
            bars = dict.fromkeys(tape, 0.0)  # a zero for each node
            ...
            return bars
    """,
    solution="""
        def reverse_mode(tape, result):
            bars = dict.fromkeys(tape, 0.0)  # a zero for each node
            bars[result] = 1.0
            for node in reversed(tape):
                for parent, slope in node.parents:
                    bars[parent] += bars[node] * slope
            return bars
    """,
    cases=_tapes,
    returns=["bars"],
    mistakes=[
        Mistake(
            "The pass must begin with `bars[result] = 1`, the derivative of the result with respect to itself. "
            "The result need not be the last node on the tape.",
            {"= 1.0": "= 0.0"},
            {"= 1.0": "= result.number"},
            {"bars[result]": "bars[tape[-1]]"},
        ),
        Mistake(
            "A node's gradient must be complete before it is passed on, so the tape must be read backwards.",
            {"reversed(tape)": "tape"},
        ),
        Mistake(TOO_SOON, {"reversed(tape)": "[result, *tape[4::-1]]"}, when=_is_right_on_a_tree),
        Mistake(
            "Multiply along a path: each share is the upstream gradient, `bars[node]`, times the local slope.",
            *({"bars[node] * slope": share} for share in ("slope", "bars[node]", "bars[node] + slope")),
            *({"bars[node] * slope": f"{factor} * slope"} for factor in ("node.number", "parent.number")),
        ),
        Mistake("A node with two children keeps only one of its two shares. (14.2) adds them.", {"+=": "="}),
        Mistake(
            "That sends the gradient from parent to child, as forward mode does. Here the parent receives it.",
            *({"bars[parent] += bars[node]": f"bars[node] {sign} bars[parent]"} for sign in ("+=", "=")),
        ),
        Mistake("The function returns too soon. Put `return` after both loops.", {"    return": "        return"}),
    ],
    hints=[
        "Do what the lab did. Which gradient is known at the start, and in which order did the nodes take their turns?",
        "`reversed(tape)` reads the tape from its end. Inside that loop, write `for parent, slope in node.parents:`.",
        "Each arrow adds one term of (14.2) to `bars[parent]`: the upstream gradient times the local slope.",
    ],
    afterword="Run the next cell, and the lesson will use your function.",
)
worked_reverse_mode = reverse_mode.reference

prelu_back = Function(
    name="prelu_back",
    title="extend the tape",
    task=r"""
        A **parametric ReLU** gives $a = z$ where $z > 0$, and $a = sz$ elsewhere. Each unit learns
        its own slope $s$. `Z` and `A_bar`, which is $\bar A$, have shape (samples, units). `s` has shape (units,),
        and is broadcast over the samples. Return $\bar Z$ and $\bar s$. `np.where(test, p, q)` takes `p` where `test`
        is true, and `q` elsewhere.
    """,
    starter="""
        def prelu_back(Z, s, A_bar):
            Z_bar = ...
            s_bar = ...
            return Z_bar, s_bar
    """,
    solution="""
        def prelu_back(Z, s, A_bar):
            Z_bar = A_bar * np.where(Z > 0, 1, s)
            s_bar = (A_bar * np.where(Z > 0, 0, Z)).sum(axis=0)
            return Z_bar, s_bar
    """,
    cases=lambda rng: [
        (rng.normal(size=(samples, len(s))), np.array(s), rng.normal(size=(samples, len(s))))
        for samples, s in [(5, [0.2, 0.5, 0.1]), (4, [0.3, -0.4, 1.5, -1.2]), (6, [0.0, -0.1])]
    ],
    returns=["Z_bar", "s_bar"],
    mistakes=[
        Mistake("Where z is negative, the slope for z is s, not 0.", {"1, s)": "1, 0)"}),
        Mistake(
            "The test must be on z itself. Training makes some slopes negative, and then a is positive on both sides.",
            {"Z > 0": "np.where(Z > 0, Z, s * Z) > 0"},
            {"Z > 0": "np.where(Z > 0, Z, s * Z) >= 0"},
            {"Z > 0": "Z > s * Z"},
        ),
        Mistake("That is the output a. The rule needs its slope for z, which is 1 or s.", {"1, s)": "Z, s * Z)"}),
        Mistake(
            "A local slope must be multiplied by the upstream gradient, `A_bar`.",
            {"Z_bar = A_bar * ": "Z_bar = "},
            {"(A_bar * ": "("},
        ),
        Mistake(
            "s was copied to every sample, so its gradient is a sum over the samples, which is axis 0: see (14.4).",
            {".sum(axis=0)": ""},
            {"axis=0": "axis=1"},
            {"axis=0": ""},
        ),
        Mistake("The copies of s add their gradients. It is a sum, not a mean: see (14.4).", {".sum(": ".mean("}),
        Mistake("Where z is positive, a does not depend on s.", {"np.where(Z > 0, 0, Z)": "Z"}),
        Mistake("The slope of sz for s is the other factor, z.", {"0, Z)": "0, 1)"}, {"0, Z)": "0, s)"}),
    ],
    hints=[
        "Take one entry. What are ∂a/∂z and ∂a/∂s where z > 0? What are they elsewhere?",
        "Multiply each by `A_bar`. The gradient of s must then be brought to the shape of s.",
    ],
    afterword="Run the next cell, and your operation will train a network.",
)

forgotten_zero = Numbers(
    name="forgotten_zero",
    title="a forgotten line",
    task=r"""
        A PyTorch loop minimises $E = \frac12 w^2$ by SGD with $\eta = 0.25$, from $w = 8$. Its author forgot
        `zero_grad()`, so each `backward()` adds the new gradient to what `w.grad` already holds. Find $w$ after each of
        the first three steps, to three significant figures.
    """,
    starter='forgotten_zero = {"step 1": ..., "step 2": ..., "step 3": ...}',
    solution="""
        w, grad, forgotten_zero = 8, 0, {}
        for step in (1, 2, 3):
            grad += w
            w -= 0.25 * grad
            forgotten_zero[f"step {step}"] = w
    """,
    mistakes=[
        Mistake("You reset the gradient. In this loop, `w.grad` still holds the earlier gradients.", {"+= w": "= w"}),
        Mistake("Each new gradient is taken at the new w, not at the first one.", {"+= w": "+= 8"}),
        Mistake("The step goes against the gradient.", {"w -=": "w +="}),
    ],
    hints=[
        "The gradient of E is w. In step 2, `w.grad` is 8 plus the new gradient.",
        "Step 1 gives w = 8 − 0.25 × 8 = 6. So in step 2, `w.grad` is 8 + 6.",
    ],
    afterword="This is momentum with α = 1: w swings from side to side for ever, and no error is raised.",
)

EXERCISES = [graph_by_hand, reverse_mode, prelu_back, forgotten_zero, quotient]
