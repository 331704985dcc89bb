"""Mistakes that several exercises share. Their solutions use the same words, so that the same edits apply."""

from bp_course.exercises import Mistake

NO_HIDDEN_SLOPE = "The hidden layer's slope is left out. A hidden δ has its own unit's slope as a factor: see (3.3)."
BIAS_SUM, RETURNED = ".sum(axis=0)", "return dW1, db1, dW2, db2"
GRADIENTS = {
    "dW2": "the output layer's weight gradient",
    "db2": "the output layer's bias gradient",
    "dW1": "the hidden layer's weight gradient",
    "db1": "the hidden layer's bias gradient",
}


def brackets(*terms: str) -> Mistake:
    """The mistake of leaving out the brackets round one of the `terms`, or round them all."""
    edits = [{f" ({term})": f" {term}"} for term in terms]
    return Mistake(
        "A pair of brackets is missing. Python does `**` first, then `*`, `/` and `@`, and only then `+` and `-`. "
        "So `u * 1 - v` is not `u * (1 - v)`.",
        *edits,
        {old: new for edit in edits for old, new in edit.items()},
    )


def sigmoid_slope(**net_inputs: str) -> list[Mistake]:
    """Wrong forms of `a * (1 - a)`. Each keyword is such an `a`, and its value is that unit's z, if there is one."""
    return _wrong_forms(
        "{a} * (1 - {a})",
        net_inputs,
        {
            "The sigmoid is applied twice in a slope: a formula that expects z was given the unit's output. At z = 2 "
            "the slope is 0.1050, not 0.2071. It is just output × (1 − output), as in (1.4).": [
                "np.e**{a} / (1 + np.e**{a}) ** 2"
            ],
            "A slope is worked out as z(1 − z). That can be negative, and a sigmoid's slope never is. "
            "It is output × (1 − output), as in (1.4).": ["{z} * (1 - {z})"],
            "The sigmoid's slope has two factors, output × (1 − output), and one of them is missing.": [
                "{a}",
                "(1 - {a})",
            ],
            "1 − a² is the slope of tanh. A sigmoid's is a(1 − a): see (2.1).": ["(1 - {a} * {a})"],
        },
    )


def tanh_slope(**net_inputs: str) -> list[Mistake]:
    """Wrong forms of `1 - a**2`. The keywords are as for `sigmoid_slope`."""
    return _wrong_forms(
        "1 - {a}**2",
        net_inputs,
        {
            "a(1 − a) belongs to the sigmoid. Each activation has its own slope, and these units use tanh.": [
                "{a} * (1 - {a})"
            ],
            "The activation a is tanh z already, so its slope needs no second tanh.": [
                "4 / (np.e**{a} + np.e**-{a}) ** 2"
            ],
            "The slope of tanh takes the activation a, not the net input z.": ["1 - {z} ** 2"],
            "In the slope of tanh, a is squared, and nothing else is.": ["(1 - {a}) ** 2", "1 - {a}"],
        },
    )


def _wrong_forms(right: str, net_inputs: dict[str, str], forms: dict[str, list[str]]) -> list[Mistake]:
    found = []
    for message, wrong in forms.items():
        usable = [(form, a, z) for form in wrong for a, z in net_inputs.items() if z or "{z}" not in form]
        found.append(Mistake(message, *({right.format(a=a): form.format(a=a, z=z)} for form, a, z in usable)))
    return [mistake for mistake in found if mistake.edits]


SKIPPING = Mistake(
    "The hidden δ skips the output weights. In (3.7), each output's δ comes back through `W2`.",
    {"(delta2 @ W2)": "delta2"},
    {"(delta2 @ W2)": "delta2.sum(axis=1, keepdims=True)"},
)
SLOPE_AS_A_MATRIX = Mistake(
    "Each δ meets only its own slope, so that product is `*`, not `@`.", {") * A * (1 - A)": ") @ (A * (1 - A))"}
)
SENDING_BACK = [
    Mistake(
        "The hidden δ sums over the wrong index. (3.3) sums over the outputs k, which are the columns of `delta2` and "
        "the rows of `W2`. That is `delta2 @ W2`, in this order and with no transpose.",
        *({"delta2 @ W2": product} for product in ("delta2 @ W2.T", "W2 @ delta2", "W2.T @ delta2")),
    ),
    Mistake("`*` multiplies entry by entry and adds nothing. The sum in (3.7) needs `@`.", {"2 @ W2": "2 * W2"}),
]

TWO_LAYERS = [
    *SENDING_BACK,
    Mistake(
        "The sign is flipped. t − y goes with `+=` in a whole step, but a gradient is ∂E/∂w, which has y − t.",
        {"Y - T": "T - Y"},
    ),
    Mistake(
        "That is a step, −η times the gradient. Return the gradient itself: the training loop takes the step.",
        {"Y - T": "-0.5 * (Y - T)"},
        any_rate=True,
    ),
    Mistake(
        "Those are the weights after a step. Return the gradients themselves: the training loop takes the step.",
        *(
            {RETURNED: f"return [old - {rate} * new for old, new in zip((W1, b1, W2, b2), (dW1, db1, dW2, db2))]"}
            for rate in (0.01, 0.05, 0.1, 0.2, 0.5, 1, 2)
        ),
    ),
    Mistake(
        "There is a factor of 1/samples, which comes from taking a mean. Our E is a sum over the samples, "
        "so its gradient is a sum too.",
        {"Y - T": "(Y - T) / len(X)"},
        {"Y - T": "2 * (Y - T) / len(X)"},
        {BIAS_SUM: ".mean(axis=0)"},
        {"delta1.sum": "delta1.mean"},
    ),
    Mistake(
        "Your code suits another layout of the arrays. Here each sample is a row, and weights have shape "
        "(units, inputs). So the net input is `X @ W1.T + b1`, and the gradients are as in (3.7) to (3.9).",
        {"W1.T": "W1", "@ W2)": "@ W2.T)", "W2.T +": "W2 +", "delta2.T @ A": "A.T @ delta2"}
        | {"delta1.T @ X": "X.T @ delta1"},
        *(
            {"X @ W1.T + b1": f"W1 @ X + b1{column}", "A @ W2.T + b2": f"W2 @ A + b2{column}", "axis=0": "axis=1"}
            | {"delta2 @ W2": "W2.T @ delta2", "delta2.T @ A": "delta2 @ A.T", "delta1.T @ X": "delta1 @ X.T"}
            for column in ("", "[:, None]")
        ),
    ),
    Mistake(
        "`*` multiplies entry by entry and adds nothing. The sum over the samples in (3.8) needs `@`.",
        {"delta2.T @ A": "delta2.T * A"},
        {"delta2.T @ A": "delta2 * A"},
    ),
    Mistake(
        "The forward pass is missing a transpose. Weights have shape (units, inputs), so the net input is "
        "`X @ W1.T + b1`, and likewise for the output layer.",
        {"X @ W1.T": "X @ W1"},
        {"A @ W2.T": "A @ W2"},
        {"X @ W1.T": "X @ W1", "A @ W2.T": "A @ W2"},
        {"X @ W1.T": "W1 @ X", "A @ W2.T": "W2 @ A"},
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
        "A bias is ignored in the forward pass. Each net input is the weighted sum plus b: see (1.1).",
        {" + b1": ""},
        {" + b2": ""},
        {" + b1": "", " + b2": ""},
    ),
    Mistake(
        "The biases are subtracted, as a threshold θ would be. Here z = Σwx + b: see (1.1).",
        *({bias: bias.replace("+", "-")} for bias in ("+ b", "+ b1", "+ b2")),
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
        "The gradients come back in another order. It must be `dW1, db1, dW2, db2`.",
        {RETURNED: "return dW1, dW2, db1, db2"},
        {RETURNED: "return dW2, db2, dW1, db1"},
    ),
    Mistake(
        "The hidden δ comes back through `W1`. In (3.7) it comes through the weights above it, `W2`.",
        {"delta2 @ W2": "delta2 @ W1"},
        {"delta2 @ W2": "delta2 @ W1.T"},
    ),
]
