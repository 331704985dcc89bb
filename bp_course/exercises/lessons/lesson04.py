"""Exercises of lesson 04: all of backpropagation, and XOR trained with it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import bp_course
import bp_helpers as bp
from bp_course.exercises.calls import Call
from bp_course.exercises.exercise import Mistake
from bp_course.exercises.function import Function
from bp_course.exercises.numbers import Numbers
from bp_course.exercises.target import Target
from bp_course.language import _, listed, sentences
from bp_course.methods.momentum import Momentum
from bp_course.methods.saturation import is_saturated
from bp_course.problems import datasets
from bp_helpers import Array

SOLVED_WITHIN = 0.4
PATIENCE = 3000  # epochs for which a learner may be asked to wait

second_hidden_unit = Numbers(
    name="second_hidden_unit",
    title="the other hidden unit",
    task=r"""
        Do the same for hidden unit 2, by hand, from the numbers above. Find $\partial E/\partial a_2$ (its key is
        `"blame"`), $\delta^{(1)}_2$, the gradient of the weight $w^{(1)}_{21}$, and that weight's step $\Delta w$ at
        $\eta = 0.5$. Keep three significant figures.
    """,
    starter='second_hidden_unit = {"blame": ..., "delta": ..., "gradient": ..., "step": ...}',
    solution="""
        blame = 0.1385 * 0.45 + -0.0381 * 0.55  # each output's δ, times the weight from unit 2 to it
        delta = blame * 0.5969 * (1 - 0.5969)
        gradient = delta * 0.05  # the weight to unit 2 from input 1 carries x₁
        second_hidden_unit = {"blame": blame, "delta": delta, "gradient": gradient, "step": -0.5 * gradient}
    """,
    meanings={"blame": "∂E/∂a₂"},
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
        Mistake("The hidden slope, a(1 − a), is missing: see (3.3).", {" * 0.5969 * (1 - 0.5969)": ""}),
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
    alternatives=['second_hidden_unit = {"blame": 0.0414, "delta": 0.00996, "gradient": 0.000498, "step": -0.000249}'],
)


def _two_layer_cases(rng: np.random.Generator) -> list[tuple[Array, ...]]:
    """Sizes that all differ expose wrong shapes. In the square case a missing transpose runs, and can be recognised."""
    cases = []
    for samples, inputs, hidden, outputs in [(7, 2, 3, 1), (5, 3, 4, 2), (6, 5, 2, 3), (4, 4, 4, 4), (1, 2, 5, 3)]:
        shapes = [(hidden, inputs), (hidden,), (outputs, hidden), (outputs,), (samples, inputs)]
        cases.append((*(rng.normal(size=shape) for shape in shapes), rng.uniform(size=(samples, outputs))))
    return cases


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
BIAS_SUM, RETURNED = ".sum(axis=0)", "return dW1, db1, dW2, db2"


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
    meanings={
        "dW2": "the output layer's weight gradient",
        "db2": "the output layer's bias gradient",
        "dW1": "the hidden layer's weight gradient",
        "db1": "the hidden layer's bias gradient",
    },
    mistakes=[
        Mistake(
            "The sigmoid is applied twice in a slope: a function that expects z was given a. At z = 2 the slope is "
            "0.1050, not 0.2071. From the activation, the slope is just a(1 − a): see (2.1).",
            {OUTPUT_SLOPE: " * bp.sigmoid(Y) * (1 - bp.sigmoid(Y))"},
            {HIDDEN_SLOPE: " * bp.sigmoid(A) * (1 - bp.sigmoid(A))"},
        ),
        Mistake(
            "A slope is worked out as z(1 − z). That can be negative, and a sigmoid's slope never is. "
            "(2.1) takes the activation: a(1 − a).",
            {OUTPUT_SLOPE: " * (A @ W2.T + b2) * (1 - (A @ W2.T + b2))"},
            {HIDDEN_SLOPE: " * (X @ W1.T + b1) * (1 - (X @ W1.T + b1))"},
        ),
        Mistake(
            "The output layer's slope is left out. δ = y − t is right for cross-entropy, but this error is squared: "
            "see (3.6).",
            {OUTPUT_SLOPE: ""},
        ),
        Mistake("The hidden layer's slope, a(1 − a), is left out: see (3.7).", {HIDDEN_SLOPE: ""}),
        Mistake("The hidden δ uses the output layer's slope. In (3.7) it has its own.", {HIDDEN_SLOPE: OUTPUT_SLOPE}),
        Mistake(
            "The output layer is right, and the hidden layer is not: the raw error, the residual y − t, was sent back. "
            "(3.7) sends back the output's δ, which includes its slope.",
            {"delta2 @ W2": "(Y - T) @ W2"},
        ),
        MOVED_FIRST,
        Mistake(
            "The forward pass is missing a transpose. Weights have shape (units, inputs), so the net input is "
            "`X @ W1.T + b1`, and likewise for the output layer.",
            {"X @ W1.T": "X @ W1"},
            {"A @ W2.T": "A @ W2"},
            {"X @ W1.T": "X @ W1", "A @ W2.T": "A @ W2"},
            {"X @ W1.T": "W1 @ X", "A @ W2.T": "W2 @ A"},
        ),
        Mistake(
            "The hidden δ sums over the wrong index. (3.3) sums over the outputs k, in w[k, j]. "
            "As matrices that is `delta2 @ W2`, with no transpose.",
            {"delta2 @ W2": "delta2 @ W2.T"},
            {"delta2 @ W2": "W2.T @ delta2"},
        ),
        Mistake(
            "A transpose is missing or misplaced in a weight gradient. (3.8) sums over the samples: "
            "δ transposed is (units, samples), and it multiplies the layer's input, (samples, inputs).",
            {"delta2.T @ A": "delta2 @ A"},
            {"delta1.T @ X": "delta1 @ X"},
            {"delta2.T @ A": "A.T @ delta2"},
            {"delta1.T @ X": "X.T @ delta1"},
            {"delta2.T @ A": "delta2 @ A.T"},
        ),
        Mistake(
            "A weight's gradient is δ times that weight's input: the hidden activations for `W2`, and `X` for "
            "`W1`. See (3.8).",
            {"delta2.T @ A": "delta2.T @ Y"},
            {"delta2.T @ A": "delta2.T @ X"},
            {"delta2.T @ A": "delta2.T @ (X @ W1.T + b1)"},
            {"delta1.T @ X": "delta1.T @ A"},
        ),
        Mistake(
            "The sign is flipped. t − y goes with `+=` in a whole step, but a gradient is ∂E/∂w, "
            "which has y − t: see (3.6).",
            {"(Y - T)": "(T - Y)"},
        ),
        Mistake(
            "There is a factor of 1/samples, which comes from taking a mean. Our E is a sum over the samples, "
            "so its gradient is a sum too.",
            {"(Y - T)": "(Y - T) / len(X)"},
            {"(Y - T)": "2 * (Y - T) / len(X)"},
            {BIAS_SUM: ".mean(axis=0)"},
        ),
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
            "A bias is ignored in the forward pass. Each net input is the weighted sum plus b: see (1.1).",
            {" + b1": ""},
            {" + b2": ""},
            {" + b1": "", " + b2": ""},
        ),
        Mistake(
            "The biases are subtracted, as a threshold θ would be. Here z = Σwx + b: see (1.1).",
            {"+ b1": "- b1", "+ b2": "- b2"},
        ),
        Mistake(
            "A bias's gradient is left at zero, so that bias would never learn. It is δ, summed over samples: (3.9).",
            {"delta2.sum(axis=0)": "np.zeros_like(b2)"},
            {"delta1.sum(axis=0)": "np.zeros_like(b1)"},
        ),
        Mistake(
            "A bias gradient is summed over all axes. Each unit has its own bias, so (3.9) sums over the samples "
            "alone: `axis=0`.",
            {BIAS_SUM: ".sum()"},
            {"delta1.sum(axis=0)": "delta1.sum()"},
        ),
        Mistake(
            "A bias gradient is summed over the units. (3.9) sums over the samples, which are the rows: `axis=0`.",
            {BIAS_SUM: ".sum(axis=1)"},
            {"delta1.sum(axis=0)": "delta1.sum(axis=1)"},
        ),
        Mistake(
            "A bias gradient is not summed: it still has a row for each sample. (3.9) adds the rows.",
            {BIAS_SUM: ""},
            {"delta1.sum(axis=0)": "delta1"},
        ),
        Mistake(
            "Only one sample counts. The gradient is the sum over all of them: in a loop, add each share with `+=`.",
            {"    A =": "    X, T = X[-1:], T[-1:]\n    A ="},
            {"    A =": "    X, T = X[:1], T[:1]\n    A ="},
        ),
        Mistake(
            "The residual became n × n. With one output, a flat array of shape (n,) met a column of shape (n, 1), and "
            "NumPy paired every entry with every other. Keep `Y` and `T` two-dimensional.",
            {"(Y - T)": "(Y - T.ravel())"},
            {"(Y - T)": "(Y.squeeze() - T)"},
            when=_error_became_square,
        ),
        Mistake(
            "The gradients come back in another order. It must be `dW1, db1, dW2, db2`.",
            {RETURNED: "return dW1, dW2, db1, db2"},
            {RETURNED: "return dW2, db2, dW1, db1"},
        ),
        Mistake(
            "The hidden δ skips the output weights. In (3.7), each output's δ comes back through `W2`.",
            {"(delta2 @ W2)": "delta2"},
            {"(delta2 @ W2)": "delta2.sum(axis=1, keepdims=True)"},
        ),
        Mistake(
            "The hidden δ comes back through `W1`. In (3.7) it comes through the weights above it, `W2`.",
            {"delta2 @ W2": "delta2 @ W1"},
            {"delta2 @ W2": "delta2 @ W1.T"},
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
            "1 − a² is the slope of tanh. These units are sigmoids: see (2.1).",
            {OUTPUT_SLOPE: " * (1 - Y**2)"},
            {HIDDEN_SLOPE: " * (1 - A**2)"},
        ),
        Mistake(
            "A sigmoid is missing from the forward pass. Both layers have one.",
            {"A = bp.sigmoid": "A = "},
            {"Y = bp.sigmoid": "Y = "},
        ),
        Mistake(
            "`*` multiplies entry by entry and adds nothing. The sums in (3.7) and (3.8) need `@`.",
            {"delta2 @ W2": "delta2 * W2"},
            {"delta2.T @ A": "delta2.T * A"},
            {"delta2.T @ A": "delta2 * A"},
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
    ],
    hints=[
        "The signs are right: `T - Y` with `+=` is the same as `Y - T` with `-=`.",
        "Every line is right by itself. Look at their order.",
        "Which `W2` does `d1` see: the one that the forward pass used?",
    ],
    alternatives=[
        two_layer_gradients.solution
        + """
def training_step(W1, b1, W2, b2, X, T, learning_rate):
    gradients = two_layer_gradients(W1, b1, W2, b2, X, T)
    return [old - learning_rate * gradient for old, gradient in zip((W1, b1, W2, b2), gradients)]
"""
    ],
)


def _judge_xor(given: dict[str, Any]) -> tuple[bool, str]:
    verdict = two_layer_gradients.check(given["gradients"])
    if not verdict.passed:
        return False, _("The gradient function must pass its own exercise first. Its verdict:") + f"\n\n{verdict}"
    X, T = datasets.xor()
    network = given["network"]
    outputs = network.predict(X)
    result = _("For the targets 0, 1, 1, 0 the network gives {outputs}.").format(
        outputs=listed(f"{y:.2f}" for y in outputs.ravel())
    )
    if np.abs(outputs - T).max() < SOLVED_WITHIN:
        keep = _("The cockpit forgets it at the next Run All. To keep it, paste this in place of `cockpit.network`:")
        return True, f"{sentences(result, keep)}\n\n{_as_code(network)}"
    if all(np.abs(W).max() <= 1 for W in network.weights):  # the range of the cockpit's starting weights
        result = sentences(
            result, _("It looks untrained. Run All, or running the cockpit's cell, starts a new network.")
        )
    return False, result


def _as_code(network: bp.Network) -> str:
    """An indented expression that builds `network` again."""
    weights, biases = ([part.round(6).tolist() for part in parts] for parts in (network.weights, network.biases))
    return f"    bp.Network(\n        {weights},\n        {biases},\n        {network.activations},\n    )"


def _with_right_gradients(test: Callable[[bp.Network], Any]) -> Callable[[dict[str, Any]], bool]:
    """Nothing is said of the network while the code may be the cause."""
    return lambda given: two_layer_gradients.check(given["gradients"]).passed and bool(test(given["network"]))


def _has_identical_units(network: bp.Network) -> bool:
    units = np.column_stack([network.weights[0], network.biases[0], network.weights[1].T])
    return bool(np.allclose(units, units[0], rtol=0, atol=1e-12))


def _will_learn(network: bp.Network) -> bool:
    """Tries the advice before giving it."""
    if not all(np.isfinite(part).all() for part in [*network.weights, *network.biases]):
        return False
    rule = Momentum(0.2, momentum=0.9)
    return bp_course.train(network.copy(), *datasets.xor(), rule, PATIENCE, tolerance=SOLVED_WITHIN).outcome == "goal"


my_xor = Target(
    name="my_xor",
    title="XOR with your own gradients",
    task="""
        Get the cockpit above to solve XOR: every output within 0.4 of its target. Then hand in your function,
        `two_layer_gradients`, and the network that it trained, `cockpit.network`. Run this cell alone, because
        Run All makes a new, untrained cockpit. When you pass, the checker shows how to keep your network.
    """,
    starter='my_xor = {"gradients": ..., "network": ...}',
    solution=two_layer_gradients.solution
    + """


# In the cockpit, add a hidden unit and press Play. A loop does the same job:
X, T = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0], [1], [1], [0]])
trained = bp.Network.random([2, 3, 1], ["sigmoid", "sigmoid"], seed=11, low=-1, high=1)
parts = trained.weights[0], trained.biases[0], trained.weights[1], trained.biases[1]
for epoch in range(2000):
    for part, gradient in zip(parts, two_layer_gradients(*parts, X, T)):
        part -= 2 * gradient
my_xor = {"gradients": two_layer_gradients, "network": trained}""",
    judge=_judge_xor,
    needs="your gradient function and a network with two inputs and one output, such as `cockpit.network`",
    mistakes=[
        Mistake(
            "Your gradients are right, but one hidden unit can never solve XOR. Start again with two or more.",
            {"[2, 3, 1]": "[2, 1, 1]"},
            when=_with_right_gradients(lambda network: network.sizes[1] == 1),
        ),
        Mistake(
            "Your gradients are right, but the hidden units are all alike, as they are after a start from zeros. "
            "They get the same gradients, so they stay alike. Start again from random weights (New start).",
            {"for epoch in": "for part in parts:\n    part *= 0\nfor epoch in"},
            when=_with_right_gradients(_has_identical_units),
        ),
        Mistake(
            "Your gradients are right, but the units are saturated: their slopes are nearly zero, so they hardly "
            "learn. Start again (New start), with a learning rate near 0.2.",
            {"-= 2 *": "-= 1000 *"},
            when=_with_right_gradients(lambda net: is_saturated(net, datasets.xor()[0]) and not _will_learn(net)),
        ),
        Mistake(
            "Your gradients are right, and this network has not finished learning. With a learning rate of 0.2 and a "
            f"momentum of 0.9, it gets there within {PATIENCE:,} more epochs. Press Play and give it longer.",
            {"range(2000)": "range(0)"},
            when=_with_right_gradients(_will_learn),
        ),
        Mistake(
            "Your gradients are right, but training is unlikely to solve XOR from these weights: the start was unlucky "
            "or the steps were too long. Start again (New start), with a learning rate near 0.2. More hidden "
            "units help too.",
            {"[2, 3, 1]": "[2, 2, 1]"},
            when=_with_right_gradients(lambda network: True),
        ),
    ],
    hints=[
        "Press Play and wait until the error curve is flat. Is the error then near zero?",
        "If it stops at 0.25, more epochs will not help. Press New start, or add a hidden unit.",
    ],
)

EXERCISES = [second_hidden_unit, two_layer_gradients, training_step, my_xor]
