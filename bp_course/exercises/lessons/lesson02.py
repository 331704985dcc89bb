"""Why an activation, and which."""

import numpy as np

import bp_helpers as bp
from bp_course.exercises import Expression, Function, Mistake, Numbers, Target
from bp_course.language import _

from .common import brackets, sigmoid_slope, tanh_slope

TENT_INPUTS = np.linspace(-3, 9, 49)
TENT = np.interp(TENT_INPUTS, [1, 3, 4], [0, 2, 0])


def _judge_tent(weights: list[float]) -> tuple[bool, str]:
    y = bp.relu(TENT_INPUTS[:, None] - [1, 3, 4]) @ np.array(weights, dtype=float).reshape(3)
    wrong = np.flatnonzero(~np.isclose(y, TENT, atol=0.01))
    if len(wrong) == 0:
        return True, _("Each weight is the change of slope at its bend.")
    return False, _("It first goes wrong at x = {x:g}: y is {y:g}, not {right:g}.").format(
        x=TENT_INPUTS[wrong[0]], y=y[wrong[0]], right=TENT[wrong[0]]
    )


EXERCISES = [
    Numbers(
        name="collapsed",
        title="collapse a network",
        task=r"""
            A linear 1-2-1 network has the hidden units $a_1 = 2x + 1$ and $a_2 = -3x + 4$, and the output
            $y = 5 a_1 + 2 a_2 - 6$. Find the one unit $y = wx + b$ that does the same.
        """,
        starter='collapsed = {"w": ..., "b": ...}',
        solution="""
            # y = 5(2x + 1) + 2(-3x + 4) - 6 = 4x + 7
            collapsed = {"w": 5 * 2 + 2 * -3, "b": 5 * 1 + 2 * 4 - 6}
        """,
        mistakes=[
            Mistake("Each hidden weight is multiplied by its unit's output weight.", {"5 * 2 + 2 * -3": "2 + -3"}),
            Mistake("The hidden biases are multiplied by the output weights too.", {"5 * 1 + 2 * 4": "1 + 4"}),
            Mistake("The hidden biases reach the output as well as the output's own.", {"5 * 1 + 2 * 4 ": ""}),
            Mistake("The output unit's own bias, −6, is missing.", {"4 - 6}": "4}"}),
        ],
        hints=["Put the formulas for a₁ and a₂ into the one for y.", "Gather the terms with x, and those without."],
    ),
    Target(
        name="tent",
        title="build a tent",
        task=r"""
            Choose the three output weights in

            $$
            y = w_1^{(2)} \operatorname{relu}(x - 1) + w_2^{(2)} \operatorname{relu}(x - 3)
            + w_3^{(2)} \operatorname{relu}(x - 4)
            $$

            so that $y$ is 0 up to $x = 1$, climbs to 2 at $x = 3$, falls back to 0 at $x = 4$, and stays there.
        """,
        starter="tent = [..., ..., ...]",
        solution="""
            # The slope goes 0, 1, -2, 0. Each unit adds its weight to the slope, from its bend onwards.
            tent = [1, -3, 2]
        """,
        judge=_judge_tent,
        needs="a list of three numbers",
        mistakes=[
            Mistake(
                "Those are the slopes of the three intervals. But a unit never switches off again, so each weight "
                "must be the change of slope.",
                {"[1, -3, 2]": "[1, -2, 0]"},
                when=lambda weights: np.allclose(weights, [1, -2, 0]),
            ),
            Mistake(
                "The tent is right up to x = 4, but it is not level after that. The third unit must cancel the slope "
                "of the other two.",
                {"-3, 2]": "-3, 0]"},
                when=lambda weights: np.allclose(weights[:2], [1, -3]),
            ),
        ],
        hints=[
            "Sketch the tent and write down its slope on each interval.",
            "Between 1 and 3 only the first unit is on. Between 3 and 4 the slope is the sum of the first two weights.",
        ],
    ),
    Expression(
        name="tanh_slope",
        title="the slope of tanh",
        task=r"""
            Let $a = \tanh z = \dfrac{e^z - e^{-z}}{e^z + e^{-z}}$. Differentiate it, and write the slope in terms of
            $a$, as (2.1) does for the sigmoid.
        """,
        starter="""
            a_ = sp.symbols("a")
            tanh_slope = ...
        """,
        steps="""
            Write a = u / v, with u = exp(z) − exp(−z) and v = exp(z) + exp(−z). Then u′ = v and v′ = u.
            By the quotient rule, a′ = (u′v − uv′) / v² = (v² − u²) / v² = 1 − (u / v)² = 1 − a².
        """,
        solution="""
            a_ = sp.symbols("a")
            tanh_slope = 1 - a_**2
        """,
        definitions={"a": "tanh(z)"},
        ranges={"z": (-2, 2)},
        mistakes=[
            *tanh_slope(a_=""),
            Mistake("The quotient rule has a minus: (u′v − uv′) / v².", {"1 - a_**2": "1 + a_**2"}),
        ],
        hints=[
            "Call the top u and the bottom v. What are u′ and v′?",
            "u′ = v and v′ = u. Put them into the quotient rule, (u′v − uv′) / v², and remember that u / v = a.",
        ],
    ),
    Function(
        name="sigmoid_and_slope",
        title="find the bug",
        task="""
            This function should return the sigmoid of each net input in the array `z`, and the sigmoid's slope there.
            It runs, and its numbers look plausible, but it has a bug that is common in hand-written programs.
            Fix it.
        """,
        starter="""
            def sigmoid_and_slope(z):
                def slope(u):
                    return bp.sigmoid(u) * (1 - bp.sigmoid(u))

                a = bp.sigmoid(z)
                return a, slope(a)
        """,
        solution="""
            def sigmoid_and_slope(z):
                a = bp.sigmoid(z)
                return a, a * (1 - a)
        """,
        cases=lambda rng: [(np.array([2.0]),), (rng.uniform(-4, 4, 5),), (rng.uniform(-4, 4, (3, 2)),)],
        returns=["a", "slope"],
        mistakes=[
            *sigmoid_slope(a="z"),
            brackets("1 - a"),
            Mistake(
                "The first result must be the sigmoid of z, as it was. The bug is in the slope.",
                {"return a,": "return z,"},
            ),
        ],
        hints=[
            "Try it at z = 0 and at z = 10. What should the slopes be, according to the figure?",
            "Does the inner function expect a net input or an output? Which is it given?",
        ],
        afterword="To prevent this bug, name a slope by what it takes, as `bp.sigmoid_slope_from_output` does.",
    ),
]
