"""Lesson 14: automatic differentiation."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from bp_course.exercises import Function, Mistake, Numbers
from bp_course.exercises.calls import Call

TOO_SOON = (
    "A node passes its gradient on before that is complete, or passes it on twice, as happens in depth-first order. "
    "Its users must all have their turn first, so read the tape once, from its end."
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
            "Each local slope must be multiplied by the gradient of the node that its arrow leads to: see (14.2).",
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
    title="teach it to divide",
    task=r"""
        A new operation needs only its result and its slopes. For two plain numbers, return $q = u / v$,
        $\partial q / \partial u$ and $\partial q / \partial v$.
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
        Mistake("A larger v makes a positive q smaller, so the slope for v has a minus sign.", {"-u": "u"}),
        Mistake("The slope of 1/v is −1/v², with a square.", {"v**2": "v"}),
    ],
    hints=["Write q as u times v⁻¹, and hold one of them still at a time.", "The derivative of v⁻¹ is −v⁻²."],
    afterword="Run the next cell, and `Value` will divide.",
)


def _tapes(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    # A shared node comes first among its user's sources, and last, so that no depth-first order is right by chance.
    for sources in ([[], [], [0, 1], [2], [2, 3], [4, 0]], [[], [0], [1], [2, 1], [1, 3, 2]], [[], [0, 0], [1, 1]]):
        yield ([[(source, rng.uniform(-2, 2)) for source in entry] for entry in sources],)


def _is_right_on_a_tree(function: Callable[..., Any]) -> bool:
    """Where only the inputs are used twice, every order that starts at E is right."""
    tree = [[], [(0, 2), (0, 3)], [(0, 5)], [(1, 7), (2, 11)]]
    return np.array_equal(Call.make(function, (tree,)).value, [90, 7, 11, 1])


play_back = Function(
    name="play_back",
    title="find the bug in a tape",
    task="""
        Here the nodes are numbered in order, and the last is $E$. `links[node]` lists that node's sources, each as a
        pair (source, local slope). This function is right for a simple chain, and wrong for our graph. Mend it.
    """,
    starter="""
        def play_back(links):
            gradient = [0.0] * (len(links) - 1) + [1.0]
            for node in reversed(range(len(links))):
                for source, slope in links[node]:
                    gradient[source] = gradient[node] * slope
            return gradient
    """,
    solution="""
        def play_back(links):
            gradient = [0.0] * (len(links) - 1) + [1.0]
            for node in reversed(range(len(links))):
                for source, slope in links[node]:
                    gradient[source] += gradient[node] * slope
            return gradient
    """,
    cases=_tapes,
    returns=["gradient"],
    mistakes=[
        Mistake(
            "A node's gradient must be complete before it is passed on, so the tape must be read backwards.",
            {"reversed(range(len(links)))": "range(len(links))"},
        ),
        Mistake(TOO_SOON, {"reversed(range(len(links)))": "[-1, *range(1, len(links) - 1)]"}, when=_is_right_on_a_tree),
        Mistake("Multiply along a path: the slope needs the gradient of its own node.", {"gradient[node] * ": ""}),
        Mistake(
            "A node that is used twice still keeps only one of its two shares: see (14.2).",
            {"+= gradient[node] * slope": "= slope * gradient[node]"},
        ),
    ],
    hints=[
        "Try y = x + x, which is `play_back([[], [(0, 1), (0, 1)]])`. What should the gradient of x be?",
        "(14.2) is a sum.",
    ],
)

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
            "A local slope must be multiplied by the gradient that arrives, `A_bar`.",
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
        Mistake("That is the correct loop. In this one, `w.grad` still holds the earlier gradients.", {"+= w": "= w"}),
        Mistake("Each new gradient is taken at the new w, not at the first one.", {"+= w": "+= 8"}),
        Mistake("The step goes against the gradient.", {"w -=": "w +="}),
    ],
    hints=[
        "The gradient of E is w. In step 2, `w.grad` is 8 plus the new gradient.",
        "Step 1 gives w = 8 − 0.25 × 8 = 6. So in step 2, `w.grad` is 8 + 6.",
    ],
    afterword="This is momentum with α = 1: w swings from side to side for ever, and no error is raised.",
)

EXERCISES = [graph_by_hand, quotient, play_back, prelu_back, forgotten_zero]
