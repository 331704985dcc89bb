"""Exercises of lesson 04: all of backpropagation, and XOR trained with it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import bp_helpers as bp
from bp_course.checks import require_between, whole_number
from bp_course.exercises import Function, Mistake, Numbers, Target
from bp_course.exercises.calls import Call
from bp_course.language import _
from bp_course.problems import datasets
from bp_helpers import Array

from .common import (
    BIAS_SUM,
    GRADIENTS,
    NO_HIDDEN_SLOPE,
    SKIPPING,
    SLOPE_AS_A_MATRIX,
    TWO_LAYERS,
    brackets,
    sigmoid_slope,
)

SOLVED_WITHIN, MOST_EPOCHS = 0.4, 2000

second_hidden_unit = Numbers(
    name="second_hidden_unit",
    title="the other hidden unit",
    task=r"""
        Do the same for hidden unit 2, by hand, from the numbers above. Find its upstream gradient
        $\partial E/\partial a_2$, its $\delta^{(1)}_2$, the gradient of the weight $w^{(1)}_{21}$, and that weight's
        step $\Delta w$ at $\eta = 0.5$. Keep three significant figures.
    """,
    starter='second_hidden_unit = {"upstream": ..., "delta": ..., "gradient": ..., "step": ...}',
    solution="""
        upstream = 0.1385 * 0.45 + -0.0381 * 0.55  # each output's δ, times the weight from unit 2 to it
        delta = upstream * 0.5969 * (1 - 0.5969)
        gradient = delta * 0.05  # the weight to unit 2 from input 1 carries x₁
        second_hidden_unit = {"upstream": upstream, "delta": delta, "gradient": gradient, "step": -0.5 * gradient}
    """,
    meanings={"upstream": "∂E/∂a₂"},
    mistakes=[
        Mistake(
            "Those are the weights into output 2. (3.3) needs the weights out of hidden unit 2: a column of W⁽²⁾.",
            {"0.45": "0.50"},
        ),
        Mistake("The unit feeds both outputs, so the sum in (3.3) has two terms.", {" + -0.0381 * 0.55": ""}),
        Mistake("The second output's δ is negative.", {"+ -0.0381": "+ 0.0381"}),
        Mistake("Send back the outputs' δs, not their residuals y − t.", {"0.1385": "0.7414", "0.0381": "0.2171"}),
        Mistake(
            "Those are the output weights after the step. Every δ is worked out with the old weights.",
            {"0.45": "0.4087", "0.55": "0.5614"},
        ),
        Mistake(NO_HIDDEN_SLOPE, {" * 0.5969 * (1 - 0.5969)": ""}),
        Mistake("That is hidden unit 1's slope. Unit 2 has a₂ = 0.5969.", {"0.5969": "0.5933"}),
        Mistake("w₂₁ runs to unit 2 from input 1, so it carries x₁, not x₂.", {"delta * 0.05": "delta * 0.10"}),
        Mistake("The step goes against the gradient: see (1.3).", {"-0.5 * gradient": "0.5 * gradient"}),
        Mistake("That is the new weight. The step is only the change.", {"-0.5 * gradient": "0.25 - 0.5 * gradient"}),
    ],
    hints=[
        "Hidden unit 2 feeds the outputs through the weights 0.45 and 0.55.",
        "δ is ∂E/∂a₂ times a₂(1 − a₂), with a₂ = 0.5969.",
        "The gradient is δ times x₁, and the step is −η times the gradient.",
    ],
)


def _two_layer_cases(rng: np.random.Generator) -> list[tuple[Array, ...]]:
    """Sizes that all differ expose wrong shapes. In the square case a missing transpose runs, and can be recognised."""
    cases = []
    for samples, inputs, hidden, outputs in [(7, 2, 3, 1), (5, 3, 4, 2), (6, 5, 2, 3), (4, 4, 4, 4), (1, 2, 5, 3)]:
        shapes = [(hidden, inputs), (hidden,), (outputs, hidden), (outputs,), (samples, inputs)]
        cases.append((*(rng.normal(size=shape) for shape in shapes), rng.uniform(size=(samples, outputs))))
    # The cockpit has inputs and targets of 0 and 1, and may have a single hidden unit.
    return [*cases, (*(3 * rng.normal(size=shape) for shape in [(1, 2), (1,), (1, 1), (1,)]), *datasets.xor())]


def _error_became_square(function: Callable[..., Any]) -> bool:
    one_output = two_layer_gradients.arguments[0]
    place, samples = Call.make(function, one_output).place, len(one_output[-1])
    variables = place[0].f_locals.values() if place else []
    return any(getattr(value, "shape", None) == (samples, samples) for value in variables)


def _output_weights_moved_first(function: Callable[..., Any]) -> bool:
    """Whatever the learning rate and any constant factor were, dW1 is a sum of the right value and one known gap."""
    example = two_layer_gradients.run(MOVED_FIRST.sources(two_layer_gradients.solution)[0])
    given, mistaken = (two_layer_gradients.results(f)[1] for f in (function, example))
    right = two_layer_gradients.expected[1]["dW1"]
    if given is None or mistaken is None or given["dW1"].shape != right.shape or not np.isfinite(given["dW1"]).all():
        return False
    parts = np.column_stack([right.ravel(), (mistaken["dW1"] - right).ravel()])
    amounts = np.linalg.lstsq(parts, given["dW1"].ravel())[0]
    fits = np.allclose(parts @ amounts, given["dW1"].ravel(), rtol=1e-8, atol=1e-14)
    return bool(fits and abs(amounts[1]) > 1e-5 * abs(amounts[0]))


MOVED_FIRST = Mistake(
    "The output weights were updated before the hidden δ was worked out. (3.7) needs the weights that the forward pass "
    "used: compute every δ first. This function should change no weight at all.",
    {"    delta1 =": "    W2 = W2 - 0.5 * delta2.T @ A\n    delta1 ="},
    {"    delta1 =": "    W2 -= 0.01 * delta2.T @ A\n    delta1 ="},
    when=_output_weights_moved_first,
)

OUTPUT_SLOPE, HIDDEN_SLOPE = " * Y * (1 - Y)", " * A * (1 - A)"


def _slopes_of_biases() -> Iterator[dict[str, str]]:
    """The slope of a bias, in either form, in place of a unit's slope, of δ, or as a further factor of δ."""
    for layer, unit_slope in [(2, OUTPUT_SLOPE), (1, HIDDEN_SLOPE)]:
        for value in (f"b{layer}", f"bp.sigmoid(b{layer})"):
            slope, summed = f"{value} * (1 - {value})", f"delta{layer}{BIAS_SUM}"
            yield from [{unit_slope: f" * {slope}"}, {summed: slope}, {summed: f"{summed} * {slope}"}]
            back = "(Y - T)" if layer == 2 else "(delta2 @ W2)"
            yield {summed: f"{back}{BIAS_SUM} * {slope}"}


two_layer_gradients: Function = Function(
    name="two_layer_gradients",
    title="all of backpropagation",
    task=r"""
        Write the gradients of $E = \frac12 \sum\sum (y - t)^2$ for two sigmoid layers, using (3.6) to (3.9). Each
        gradient has the shape of the thing that it belongs to. Leave the arguments unchanged.

        | `W1` | `b1` | `W2` | `b2` | `X` | `T` |
        |---|---|---|---|---|---|
        | (hidden, inputs) | (hidden,) | (outputs, hidden) | (outputs,) | (samples, inputs) | (samples, outputs) |
    """,
    starter="""
        def two_layer_gradients(W1, b1, W2, b2, X, T):
            # Go forward to find A and Y, with bp.sigmoid. Then go back to find delta2 and delta1.
            dW2, db2 = ..., ...
            dW1, db1 = ..., ...
            return dW1, db1, dW2, db2
    """,
    solution="""
        def two_layer_gradients(W1, b1, W2, b2, X, T):
            A = bp.sigmoid(X @ W1.T + b1)
            Y = bp.sigmoid(A @ W2.T + b2)
            delta2 = (Y - T) * Y * (1 - Y)  # (3.6)
            delta1 = (delta2 @ W2) * A * (1 - A)  # (3.7)
            dW2, db2 = delta2.T @ A, delta2.sum(axis=0)  # (3.8), (3.9)
            dW1, db1 = delta1.T @ X, delta1.sum(axis=0)
            return dW1, db1, dW2, db2
    """,
    cases=_two_layer_cases,
    returns=["dW1", "db1", "dW2", "db2"],
    meanings=GRADIENTS,
    mistakes=[
        *sigmoid_slope(Y="(A @ W2.T + b2)", A="(X @ W1.T + b1)"),
        Mistake(
            "The output layer's slope is left out. δ = y − t is right for cross-entropy, but this error is squared: "
            "see (3.6).",
            {OUTPUT_SLOPE: ""},
        ),
        Mistake(NO_HIDDEN_SLOPE, {HIDDEN_SLOPE: ""}),
        Mistake("The hidden δ uses the output layer's slope. In (3.7) it has its own.", {HIDDEN_SLOPE: OUTPUT_SLOPE}),
        Mistake(
            "The output layer is right, and the hidden layer is not: the raw error, the residual y − t, was sent back. "
            "(3.7) sends back the output's δ, which includes its slope.",
            {"delta2 @ W2": "(Y - T) @ W2"},
        ),
        MOVED_FIRST,
        *TWO_LAYERS,
        SKIPPING,
        SLOPE_AS_A_MATRIX,
        brackets("Y - T", "1 - Y", "1 - A"),
        Mistake(
            "There is a factor of 1/(samples × outputs), which comes from the mean squared error. "
            "Our E is half the sum of the squares: see (1.2).",
            {"(Y - T)": "(Y - T) / T.size"},
            {"(Y - T)": "2 * (Y - T) / T.size"},
        ),
        Mistake(
            "It is wrong by a factor of 2. The square brings down a 2, and the ½ in E cancels it: neither is left.",
            {"(Y - T)": "2 * (Y - T)"},
            {"(Y - T)": "0.5 * (Y - T)"},
        ),
        Mistake(
            "The residual became n × n. With one output, a flat array of shape (n,) met a column of shape (n, 1), and "
            "NumPy paired every entry with every other. Keep `Y` and `T` two-dimensional.",
            {"(Y - T)": "(Y - T.ravel())"},
            {"(Y - T)": "(Y.squeeze() - T)"},
            when=_error_became_square,
        ),
        Mistake(
            "A slope is taken of the bias. The slope belongs to the unit's activation, a(1 − a), and is part of δ. "
            "A bias's gradient is then δ itself, summed over the samples: see (3.9).",
            *_slopes_of_biases(),
        ),
        Mistake(
            "A slope is counted twice in a bias gradient. δ holds it already, and (3.9) only sums δ.",
            {"delta2.sum": f"(delta2{OUTPUT_SLOPE}).sum"},
            {"delta1.sum": f"(delta1{HIDDEN_SLOPE}).sum"},
        ),
        Mistake(
            "A bias gradient sums the residuals, or what is sent back, without the slope. (3.9) sums δ.",
            {"delta2.sum": "(Y - T).sum"},
            {"delta1.sum": "(delta2 @ W2).sum"},
        ),
        Mistake(
            "A sigmoid is missing from the forward pass. Both layers have one.",
            {"A = bp.sigmoid": "A = "},
            {"Y = bp.sigmoid": "Y = "},
        ),
    ],
    hints=[
        "Go forward first: `A = bp.sigmoid(X @ W1.T + b1)`, and `Y` from `A` in the same way.",
        "`delta2` is the residual `Y - T` times the slope `Y * (1 - Y)`, entry by entry.",
        "`delta1` is `delta2 @ W2` times the hidden layer's slope.",
        "A weight gradient is `delta.T @ below`, where `below` is the layer's input. A bias gradient sums δ's rows.",
    ],
    afterword="You have written backpropagation. If a run with these gradients gets stuck, the code is not the cause.",
)

STEP_FORWARD = """\
def training_step(W1, b1, W2, b2, X, T, learning_rate):
    A = bp.sigmoid(X @ W1.T + b1)
    Y = bp.sigmoid(A @ W2.T + b2)
    d2 = (T - Y) * Y * (1 - Y)
"""
STEP_BACK = "    d1 = (d2 @ W2) * A * (1 - A)\n"
MOVE_OUTPUT_LAYER = "    W2 += learning_rate * d2.T @ A\n    b2 += learning_rate * d2.sum(axis=0)\n"
MOVE_HIDDEN_LAYER = "    W1 += learning_rate * d1.T @ X\n    b1 += learning_rate * d1.sum(axis=0)\n"
STEP_RETURN = "    return W1, b1, W2, b2"

training_step = Function(
    name="training_step",
    title="find the bug",
    task="""
        This whole step is written in the style of many textbooks, and it may update its arguments in place. It usually
        learns XOR. It is still not gradient descent. Find the one bug, and fix it.
    """,
    starter=STEP_FORWARD + MOVE_OUTPUT_LAYER + STEP_BACK + MOVE_HIDDEN_LAYER + STEP_RETURN,
    solution=STEP_FORWARD + STEP_BACK + MOVE_OUTPUT_LAYER + MOVE_HIDDEN_LAYER + STEP_RETURN,
    cases=lambda rng: [(*case, rng.uniform(0.3, 1.5)) for case in _two_layer_cases(rng)],
    returns=["W1", "b1", "W2", "b2"],
    may_change=["W1", "b1", "W2", "b2"],
    updates={name: name for name in ("W1", "b1", "W2", "b2")},
    meanings={
        "W2": "the new output weights",
        "b2": "the new output biases",
        "W1": "the new hidden weights",
        "b1": "the new hidden biases",
    },
    mistakes=[
        Mistake(
            "The hidden δ is worked out from output weights that have already moved. Compute every δ first.",
            {STEP_BACK + MOVE_OUTPUT_LAYER: MOVE_OUTPUT_LAYER + STEP_BACK, "(T - Y)": "(Y - T)", "+=": "-="},
        ),
        Mistake(
            "The step now goes uphill. t − y goes with `+=`, and y − t with `-=`. Either pair is right.",
            {"(T - Y)": "(Y - T)"},
            {"+=": "-="},
        ),
        brackets("T - Y", "1 - Y", "1 - A"),
    ],
    hints=[
        "The signs are right: `T - Y` with `+=` is the same as `Y - T` with `-=`.",
        "Every line is right by itself. Look at their order.",
        "Which `W2` does `d1` see: the one that the forward pass used?",
    ],
)


def _epochs_to_solve(gradients: Callable[..., Any], hidden: int, seed: int, learning_rate: float) -> int | None:
    """Trains as the cockpit does, from the same start. It is None if XOR is not solved in time."""
    require_between("learning_rate", learning_rate, 0)
    sizes, (X, T) = [2, whole_number("hidden", hidden, 1), 1], datasets.xor()
    net = bp.Network.random(sizes, ["sigmoid", "sigmoid"], whole_number("seed", seed, 0), low=-1, high=1)
    parts = [net.weights[0], net.biases[0], net.weights[1], net.biases[1]]
    steps = [np.zeros_like(part) for part in parts]
    for epoch in range(1, MOST_EPOCHS + 1):
        for n, gradient in enumerate(gradients(*(part.copy() for part in parts), X, T)):
            steps[n] = bp.momentum_step(gradient, steps[n], learning_rate, momentum=0.9)
            parts[n] += steps[n]
        if np.abs(net.predict(X) - T).max() < SOLVED_WITHIN:
            return epoch
    return None


def _judge_xor(given: dict[str, Any]) -> tuple[bool, str]:
    verdict = two_layer_gradients.check(given["gradients"])
    if verdict.function is None:
        return False, _("The gradient function must pass its own exercise first. Its verdict:") + f"\n\n{verdict}"
    if epochs := _epochs_to_solve(verdict.function, given["hidden"], given["seed"], given["learning_rate"]):
        return True, _("Your function trained the network, and solved XOR at epoch {epoch}.").format(epoch=epochs)
    return False, _("Your gradients are right, but XOR is not solved at epoch {epoch}.").format(epoch=MOST_EPOCHS)


def _when_the_start_is(good: bool) -> Callable[[dict[str, Any]], bool]:
    """Tries the usual rate before advising it. Nothing is said of the settings while the code may be the cause."""
    return lambda given: (
        two_layer_gradients.check(given["gradients"]).passed
        and good == bool(_epochs_to_solve(two_layer_gradients.reference, given["hidden"], given["seed"], 0.2))
    )


my_xor = Target(
    name="my_xor",
    title="XOR with your own gradients",
    task=f"""
        Get the cockpit above to solve XOR: every output within {SOLVED_WITHIN} of its target. Then hand in your
        function, `two_layer_gradients`, and three of the numbers in `cockpit.settings`. The checker trains that start
        again with your function, at a momentum of 0.9, for up to {MOST_EPOCHS:,} epochs.
    """,
    starter='my_xor = {"gradients": ..., "hidden": ..., "seed": ..., "learning_rate": ...}',
    solution=two_layer_gradients.solution
    + '\n\n\nmy_xor = {"gradients": two_layer_gradients, "hidden": 3, "seed": 11, "learning_rate": 0.2}',
    judge=_judge_xor,
    needs='your function as "gradients", and the numbers "hidden", "seed" and "learning_rate" from `cockpit.settings`',
    mistakes=[
        Mistake(
            "One hidden unit can never solve XOR. Start again with two or more.",
            {'"hidden": 3': '"hidden": 1'},
            when=lambda given: given["hidden"] == 1,
        ),
        Mistake(
            "The start is good, but the steps are too long or too short. A learning rate of 0.2 solves it.",
            {"0.2}": "1000}"},
            {"0.2}": "0.001}"},
            when=_when_the_start_is(good=True),
        ),
        Mistake(
            "The start was unlucky. Press New start, which takes the next seed, or add a hidden unit.",
            {'"hidden": 3': '"hidden": 2'},
            when=_when_the_start_is(good=False),
        ),
    ],
    hints=[
        "Press Play and wait until the error curve is flat. Is the error then near zero?",
        "If it stops at 0.25, more epochs will not help. Press New start, or add a hidden unit.",
    ],
)

EXERCISES = [second_hidden_unit, two_layer_gradients, training_step, my_xor]
