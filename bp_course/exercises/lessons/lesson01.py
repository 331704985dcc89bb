"""One neuron and the delta rule."""

import numpy as np

import bp_helpers as bp
from bp_course.exercises import Expression, Function, Mistake, Numbers, Target
from bp_course.language import _, listed
from bp_course.problems import datasets
from bp_course.problems.datasets import GATE_GOAL

from .common import brackets, sigmoid_slope

NO_BIAS = "The bias is missing from z: see (1.1)."
THRESHOLD = "The bias is subtracted, as a threshold θ would be. In (1.1) it is added."
FIXED_BIAS = "The bias learns too, as a weight whose input is 1."
NO_INPUT = "A weight's step is −ηδ times the input on that weight: see (1.4)."


def _or_outputs(unit: dict[str, float]) -> bp.Array:
    X = datasets.gate("OR")[0]
    w1, w2, b = np.asarray_chkfinite([unit["w1"], unit["w2"], unit["b"]], dtype=float)
    return bp.sigmoid(X @ [w1, w2] + b)


def _judge_or(unit: dict[str, float]) -> tuple[bool, str]:
    y = _or_outputs(unit)
    error = 0.5 * np.sum((y - datasets.GATES["OR"]) ** 2)
    outputs = listed(f"{value:.2f}" for value in y)
    return bool(error < GATE_GOAL), _("The outputs are {outputs}, and E = {error:.4f}.").format(
        outputs=outputs, error=error
    )


def _sides(unit: dict[str, float]) -> list[bool]:
    return (_or_outputs(unit) > 0.5).tolist()


EXERCISES = [
    Target(
        name="or_unit",
        title="OR by hand",
        task=f"""
            OR has the targets 0, 1, 1, 1. Choose it in the lab above, and use the sliders to bring $E$ below
            {GATE_GOAL}. Then write your three numbers here.
        """,
        starter='or_unit = {"w1": ..., "w2": ..., "b": ...}',
        solution="""
            # z is -3 for (0, 0), and 3 or more as soon as one input is on.
            or_unit = {"w1": 6, "w2": 6, "b": -3}
        """,
        judge=_judge_or,
        needs='three numbers, as in `{"w1": 1, "w2": -1, "b": 0.5}`',
        mistakes=[
            Mistake(
                "The line is in the right place, but the outputs are too near 0.5. Multiply all three numbers by the "
                "same factor: the line stays, and the step across it gets steeper.",
                {'6, "w2": 6, "b": -3': '2, "w2": 2, "b": -1'},
                when=lambda unit: unit["b"] < 0 and _sides(unit) == [False, True, True, True],
            ),
            Mistake(
                "That is the line of AND. For OR, one input alone must outweigh the bias.",
                {'"b": -3': '"b": -9'},
                when=lambda unit: _sides(unit) == [False, False, False, True],
            ),
            Mistake(
                "At (0, 0) the weights drop out of (1.1), and z = b. For an output near 0 there, b must be negative.",
                {'"b": -3': '"b": 0'},
                when=lambda unit: unit["b"] >= 0,
            ),
        ],
        hints=[
            "Begin with the sample (0, 0). Only one of the three numbers affects it.",
            "σ(−3) is about 0.05 and σ(3) about 0.95. Aim for z = −3 at (0, 0), and z = 3 at (0, 1) and (1, 0).",
        ],
    ),
    Numbers(
        name="unit_by_hand",
        title="one step with pencil and paper",
        task=r"""
            A sigmoid unit has $w_1 = 0.5$, $w_2 = -1$ and $b = 0.3$. It sees the one sample $x = (2, 0.5)$, whose
            target is $t = 1$. Take one step with $\eta = 2$. Keep four decimal places. You can check each number
            before going on to the next.
        """,
        starter='unit_by_hand = {"z": ..., "y": ..., "delta": ..., "new_w1": ..., "new_w2": ..., "new_b": ...}',
        solution="""
            z = 0.5 * 2 - 1 * 0.5 + 0.3  # 0.8
            y = bp.sigmoid(z)  # 0.6900
            delta = (y - 1) * y * (1 - y)  # -0.0663
            unit_by_hand = {
                "z": z,
                "y": y,
                "delta": delta,
                "new_w1": 0.5 - 2 * delta * 2,  # 0.7653
                "new_w2": -1 - 2 * delta * 0.5,  # -0.9337
                "new_b": 0.3 - 2 * delta,  # 0.4326
            }
        """,
        mistakes=[
            Mistake(NO_BIAS, {" + 0.3  #": "  #"}),
            Mistake("The sigmoid has e to the power −z, and you have used +z.", {"sigmoid(z)": "sigmoid(-z)"}),
            Mistake("In (1.4), δ begins with y − t: output minus target.", {"(y - 1)": "(1 - y)"}),
            Mistake("The sigmoid's slope y(1 − y) is missing from δ: see (1.4).", {" * y * (1 - y)": ""}),
            *sigmoid_slope(y="z"),
            Mistake("That step goes uphill. In (1.3) the gradient is subtracted.", {"- 2 * delta": "+ 2 * delta"}),
            Mistake("The learning rate η = 2 is missing: see (1.4).", {"- 2 * delta": "- delta"}),
            Mistake(NO_INPUT, {"delta * 2": "delta", "delta * 0.5": "delta"}),
            Mistake(THRESHOLD, {" + 0.3  #": " - 0.3  #"}),
            Mistake(FIXED_BIAS, {"0.3 - 2 * delta,": "0.3,"}),
            Mistake(
                "That is the step. Add it to the old value to get the new one.",
                {"0.5 - 2 * delta": "-2 * delta", "-1 - 2 * delta": "-2 * delta", "0.3 - 2 * delta": "-2 * delta"},
            ),
            brackets("y - 1", "1 - y"),
        ],
        hints=[
            "Go forward first: z from (1.1), then y = 1 / (1 + e^(−z)).",
            "δ = (y − t) · y · (1 − y). The output is too low, so δ is negative.",
            "The new w₁ is w₁ − η δ x₁. The bias is a weight whose input is 1.",
        ],
    ),
    Expression(
        name="fourth_power_gradient",
        title="change one link of the chain",
        task=r"""
            Suppose that we measured the error of a sample by $E = \frac14 (y - t)^4$, so that large residuals
            count for far more than small ones. The unit is the same. Derive $\partial E / \partial w_1$.
            In Python a power is `**`, not MATLAB's `^`.
        """,
        starter="""
            y_, t_, x1_ = sp.symbols("y t x1")
            fourth_power_gradient = ...
        """,
        steps="""
            By the chain rule, ∂E/∂w₁ = ∂E/∂y · ∂y/∂z · ∂z/∂w₁.
            E = ¼(y − t)⁴ gives ∂E/∂y = (y − t)³.
            The other two links are as before: ∂y/∂z = y(1 − y), and ∂z/∂w₁ = x₁.
        """,
        solution="""
            y_, t_, x1_ = sp.symbols("y t x1")
            fourth_power_gradient = (y_ - t_) ** 3 * y_ * (1 - y_) * x1_
        """,
        ranges={"x1": (-2, 2)},
        mistakes=[
            Mistake("That is the gradient of the squared error. Work out the first link, ∂E/∂y, again.", {" ** 3": ""}),
            Mistake("The middle link is missing: ∂y/∂z = y(1 − y).", {" * y_ * (1 - y_)": ""}),
            *sigmoid_slope(y_=""),
            brackets("y_ - t_", "1 - y_"),
            Mistake("That is δ = ∂E/∂z. One link remains: ∂z/∂w₁.", {" * x1_": ""}),
            Mistake("The 4 that comes down from the power cancels the ¼.", {"= (y_": "= 4 * (y_"}),
            Mistake("Differentiating lowers the power from 4 to 3.", {" ** 3": " ** 4"}),
            Mistake("The first link is (y − t)³: output minus target.", {"(y_ - t_)": "(t_ - y_)"}),
        ],
        hints=[
            "The chain is still ∂E/∂y · ∂y/∂z · ∂z/∂w₁. Which of the three involve E?",
            "The derivative of ¼u⁴ is u³. In Python, that is `u ** 3`.",
        ],
    ),
    Function(
        name="learn_from_one",
        title="learn from one sample",
        task="""
            Write one step of the delta rule (1.4) for one sample. `w` and `x` are arrays of the same length; `b`, `t`
            and `learning_rate` are numbers. Return the new weights and the new bias, and leave the array `w` itself
            unchanged.
        """,
        starter="""
            def learn_from_one(w, b, x, t, learning_rate):
                # Work out y and delta first.
                new_w = ...
                new_b = ...
                return new_w, new_b
        """,
        solution="""
            def learn_from_one(w, b, x, t, learning_rate):
                y = bp.sigmoid(w @ x + b)
                delta = (y - t) * y * (1 - y)
                return w - learning_rate * delta * x, b - learning_rate * delta
        """,
        cases=lambda rng: [
            (rng.normal(size=n), rng.normal(), rng.normal(size=n), rng.uniform(), rng.uniform(0.2, 0.9))
            for n in (2, 3, 5, 1)
        ],
        returns=["new_w", "new_b"],
        updates={"new_w": "w", "new_b": "b"},
        mistakes=[
            Mistake(NO_BIAS, {"w @ x + b": "w @ x"}),
            Mistake("z is one number, the sum of the products. Write `w @ x`, not `w * x`.", {"w @ x": "w * x"}),
            Mistake("The step goes uphill. y − t goes with a minus sign, and t − y with a plus.", {"y - t": "t - y"}),
            Mistake(
                "The sigmoid's slope y(1 − y) is missing from δ. That would be right for the cross-entropy loss of "
                "lesson 03, but this error is squared: see (1.4).",
                {" * y * (1 - y)": ""},
            ),
            Mistake(NO_INPUT, {"delta * x": "delta"}, {"delta * x": "delta * w"}),
            Mistake(FIXED_BIAS, {"b - learning_rate * delta": "b"}),
            Mistake("The learning rate is missing: see (1.3).", {"learning_rate * ": ""}),
            brackets("y - t", "1 - y"),
            *sigmoid_slope(y="(w @ x + b)"),
            Mistake(
                "Those are the gradients. Take the step (1.3) too.",
                {"w - learning_rate * ": "", "b - learning_rate * ": ""},
            ),
            Mistake("The output is y = σ(z), and the sigmoid is missing: see (1.1).", {"bp.sigmoid(": "("}),
            Mistake(THRESHOLD, {"x + b": "x - b"}),
            Mistake(
                "Those are the steps. Add each to its old value.",
                {"w - learning": "-learning", "b - learning": "-learning"},
            ),
        ],
        hints=[
            "`w @ x` is the sum of the products of weights and inputs, and `bp.sigmoid` is σ.",
            "δ is one number, so `delta * x` is the gradient of all the weights at once.",
            "Both returned values have the form: old value − learning rate × gradient.",
        ],
    ),
]
