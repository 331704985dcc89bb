"""Lesson 14: automatic differentiation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bp_course.exercises.exercise import Mistake
from bp_course.exercises.function import Function
from bp_course.exercises.numbers import Numbers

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
    alternatives=['graph_by_hand = {"q": 6, "p": 14, "v": 28, "u": 48}'],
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
    cases=lambda rng: [(rng.uniform(-3, 3), sign * rng.uniform(1.5, 3)) for sign in (1, -1, 1)],
    returns=["q", "slope_for_u", "slope_for_v"],
    mistakes=[
        Mistake("A larger v makes a positive q smaller, so the slope for v has a minus sign.", {"-u": "u"}),
        Mistake("The slope of 1/v is −1/v², with a square.", {"v**2": "v"}),
    ],
    hints=["Write q as u times v⁻¹, and hold one of them still at a time.", "The derivative of v⁻¹ is −v⁻²."],
    alternatives=["def quotient(u, v):\n    q = u / v\n    return [q, v**-1, -q / v]"],
    afterword="Run the next cell, and `Value` will divide.",
)


def _tapes(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    for sources in ([[], [0], [0, 1]], [[], [], [0, 1], [2], [2, 3], [4, 0]], [[], [0, 0], [1, 1]]):
        yield ([[(source, rng.uniform(0.5, 2)) for source in entry] for entry in sources],)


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
    alternatives=[
        """
        def play_back(links):
            slopes = np.zeros((len(links), len(links)))
            for node, entry in enumerate(links):
                for source, slope in entry:
                    slopes[source, node] += slope
            return np.linalg.inv(np.eye(len(links)) - slopes)[:, -1]
        """
    ],
)

prelu_back = Function(
    name="prelu_back",
    title="extend the tape",
    task=r"""
        A **parametric ReLU** (参数化 ReLU) gives $a = z$ where $z > 0$, and $a = sz$ elsewhere. Each unit learns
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
        (rng.normal(size=shape), rng.uniform(0.1, 0.6, shape[1]), rng.normal(size=shape))
        for shape in ((5, 3), (4, 4), (6, 2))
    ],
    returns=["Z_bar", "s_bar"],
    mistakes=[
        Mistake("Where z is negative, the slope for z is s, not 0.", {"1, s)": "1, 0)"}),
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
    alternatives=[
        """
        def prelu_back(Z, s, A_bar):
            return A_bar * ((Z > 0) + s * (Z <= 0)), np.einsum("sj,sj->j", A_bar, np.minimum(Z, 0))
        """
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
    alternatives=['forgotten_zero = {"step 1": 6, "step 2": 2.5, "step 3": -1.625}'],
    afterword="This is momentum with α = 1: w swings from side to side for ever, and no error is raised.",
)

EXERCISES = [graph_by_hand, quotient, play_back, prelu_back, forgotten_zero]
