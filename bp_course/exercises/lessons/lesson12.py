"""Exercises of lesson 12: softmax, cross-entropy, and judging a classifier."""

import numpy as np

import bp_helpers as bp
from bp_course.exercises import Expression, Function, Mistake, Numbers

from .common import GRADIENTS, NO_HIDDEN_SLOPE, SKIPPING, TWO_LAYERS, brackets, tanh_slope

NO_SLOPE = "The output δ has a slope in it, or a part of one. With softmax and cross-entropy that cancels: see (12.5)."
ONE_CLASS = "Every class has a δ, not only the true one. Where t = 0, it is y − 0: see (12.5)."
ONE_TOTAL = "The total is that of the whole batch. Each row needs its own: see (12.1)."
OVER_SAMPLES = (
    "`axis=0` runs over the samples, and so does Python's own `sum`. Softmax works within one sample, over its "
    "classes: that is `axis=1`."
)
FLAT = (
    "Without `keepdims=True`, the rows' sums or largest values form a flat array, which NumPy lays along a row. Each "
    "must stay beside its own row, in a column."
)

softmax_by_hand = Numbers(
    name="softmax_by_hand",
    title="three classes by hand",
    task=r"""
        A softmax layer has the net inputs $z = (1, 3, 0.5)$, and the target is $t = (1, 0, 0)$. Work out the three
        outputs, the cross-entropy $E$, and the three δs. Keep three significant figures.
    """,
    starter='softmax_by_hand = {"y": [..., ..., ...], "E": ..., "delta": [..., ..., ...]}',
    solution="""
        z, t = np.array([1, 3, 0.5]), np.array([1, 0, 0])
        y = np.exp(z) / np.exp(z).sum()
        softmax_by_hand = {"y": y, "E": -np.log(y[0]), "delta": y - t}
    """,
    mistakes=[
        Mistake("Take exp of each z first, and then divide by the sum: see (12.1).", {"np.exp(z)": "z"}),
        Mistake(
            "Those are three separate sigmoids. Softmax divides by one shared sum: see (12.1).",
            {"np.exp(z) / np.exp(z).sum()": "bp.sigmoid(z)"},
        ),
        Mistake("The logarithm in (12.2) is the natural one, ln.", {"np.log(": "np.log10("}, {"np.log(": "np.log2("}),
        Mistake("E uses the output of the true class, not the largest output: see (12.2).", {"y[0]": "y[1]"}),
        Mistake("E is minus the logarithm, so it is never negative: see (12.2).", {"-np.log": "np.log"}),
        Mistake("δ is the output minus the target: see (12.5).", {"y - t": "t - y"}),
        Mistake(NO_SLOPE, {"y - t": "(y - t) * y * (1 - y)"}, {"y - t": "(y - t) * y"}),
        Mistake(ONE_CLASS, {"y - t": "(y - t) * t"}),
    ],
    hints=[
        "The three values of exp(z) are 2.718, 20.09 and 1.649. Divide each by their sum.",
        "The true class is the first, so E = −ln y₁. The δs are y − t, and they add up to 0.",
    ],
)

safe_softmax = Function(
    name="safe_softmax",
    title="find the bug",
    task="""
        This is meant to be the safe softmax of a batch `Z`, with one row for each sample. It never overflows, and it is
        right for most batches. Call it on `np.array([[1000.0, 999.0], [1.0, 2.0]])`, explain the result, and fix it.
    """,
    starter="""
        def safe_softmax(Z):
            powers = np.exp(Z - Z.max())
            return powers / powers.sum(axis=1, keepdims=True)
    """,
    solution="""
        def safe_softmax(Z):
            powers = np.exp(Z - Z.max(axis=1, keepdims=True))  # each row's own largest
            return powers / powers.sum(axis=1, keepdims=True)
    """,
    cases=lambda rng: [
        (rng.normal(size=(4, 4)),),
        (rng.normal(size=(5, 3)),),
        (rng.normal(size=(3, 3)) + np.array([[1000], [0], [-1000]]),),
        (rng.normal(size=(2, 4)) + np.array([2000, 2000, 0, -2000]),),
    ],
    returns=["Y"],
    mistakes=[
        Mistake(FLAT, {"1, keepdims=True))": "1))"}, {"sum(axis=1, keepdims=True)": "sum(axis=1)"}),
        Mistake(ONE_TOTAL, {"sum(axis=1, ": "sum("}),
        Mistake("One largest value still serves the whole batch. Each row needs its own.", {"max(axis=1, ": "max("}),
        Mistake(OVER_SAMPLES, {"Z.max(axis=1": "Z.max(axis=0"}, {"sum(axis=1": "sum(axis=0"}, {"axis=1": "axis=0"}),
        Mistake(
            "With nothing subtracted, exp(1000) overflows again: see (12.7).", {" - Z.max(axis=1, keepdims=True)": ""}
        ),
    ],
    hints=[
        "Print `powers`. In the second row, exp(−999) and exp(−998) both underflow to 0, which leaves 0/0.",
        "(12.7) lets each sample have its own M. The last line shows how to work row by row.",
    ],
)


def _gradient_cases(rng: np.random.Generator) -> list[tuple[bp.Array, ...]]:
    cases: list[tuple[bp.Array, ...]] = []
    for samples, inputs, hidden, classes in [(5, 4, 6, 3), (4, 4, 4, 4), (7, 3, 2, 5)]:
        shapes = [(hidden, inputs), (hidden,), (classes, hidden), (classes,), (samples, inputs)]
        T = bp.one_hot(rng.integers(classes, size=samples), classes)
        W1, b1, W2, b2, X = (rng.uniform(-1.5, 1.5, shape) for shape in shapes)
        cases.append((W1, b1, W2, b2, X.clip(0, 1) if classes == 5 else X, T))  # most pixels are exactly 0 or 1
    return cases


def _softmax_over(total: str) -> dict[str, str]:
    return {"bp.softmax": f"(lambda Z: np.exp(Z) / np.exp(Z).sum({total}))"}


digit_gradients = Function(
    name="digit_gradients",
    title="the gradients of a classifier",
    task="""
        Write the gradients for tanh hidden units, a softmax output and cross-entropy, summed over the samples. `X` and
        the one-hot `T` have a row for each sample. You need (12.5), then (3.7) to (3.9). The slope of tanh is
        $1 - a^2$. Use matrix products: Python's loops are too slow to train with on 1,297 digits.
    """,
    starter="""
        def digit_gradients(W1, b1, W2, b2, X, T):
            # Go forward to find A with np.tanh, and Y with bp.softmax. Then go back to find delta2 and delta1.
            dW2, db2 = ..., ...
            dW1, db1 = ..., ...
            return dW1, db1, dW2, db2
    """,
    solution="""
        def digit_gradients(W1, b1, W2, b2, X, T):
            A = np.tanh(X @ W1.T + b1)
            Y = bp.softmax(A @ W2.T + b2)
            delta2 = Y - T
            delta1 = (delta2 @ W2) * (1 - A**2)
            dW1, db1 = delta1.T @ X, delta1.sum(axis=0)
            dW2, db2 = delta2.T @ A, delta2.sum(axis=0)
            return dW1, db1, dW2, db2
    """,
    cases=_gradient_cases,
    returns=["dW1", "db1", "dW2", "db2"],
    meanings=GRADIENTS,
    mistakes=[
        Mistake(NO_SLOPE, {"Y - T": "(Y - T) * Y * (1 - Y)"}, {"Y - T": "(Y - T) * Y"}),
        Mistake(ONE_TOTAL, _softmax_over("")),
        Mistake(OVER_SAMPLES, _softmax_over("axis=0")),
        Mistake(FLAT, _softmax_over("axis=1")),
        Mistake("The output layer is a softmax here, not sigmoids: see (12.1).", {"bp.softmax": "bp.sigmoid"}),
        Mistake("The hidden units are tanh here, not sigmoids.", {"np.tanh": "bp.sigmoid"}),
        Mistake("−t/y is ∂E/∂y. It must still go through the softmax, which gives (12.5).", {"Y - T": "-T / Y"}),
        Mistake(ONE_CLASS, {"Y - T": "(Y - 1) * T"}),
        Mistake(NO_HIDDEN_SLOPE, {" * (1 - A**2)": ""}),
        *tanh_slope(A="(X @ W1.T + b1)"),
        *TWO_LAYERS,
        Mistake(SKIPPING.message, SKIPPING.edits[0]),  # softmax's δs add up to 0, so their sum is no evidence
        brackets("1 - A**2"),
    ],
    hints=[
        "Forward: `A = np.tanh(X @ W1.T + b1)`, and the same for `Y` with `bp.softmax`.",
        "`delta2` is (12.5) for every sample at once. It needs only `Y` and `T`.",
        "Send it back through `W2`, and multiply entry by entry by the slope of tanh.",
        "The rest is as in lesson 03: `delta1.T @ X`, `delta1.sum(axis=0)`, and the same for layer 2.",
    ],
    afterword="Run the next code cell, and it will train with your function.",
)

rare_class = Numbers(
    name="rare_class",
    title="a rare fault",
    task="""
        Of 1,000 machine parts, 20 are faulty. A classifier calls 40 parts faulty, and 15 of those really are. Find its
        accuracy, and its recall and precision for the class "faulty". Then find the accuracy of the baseline that calls
        every part good. Give decimals from 0 to 1.
    """,
    starter='rare_class = {"accuracy": ..., "recall": ..., "precision": ..., "baseline": ...}',
    solution="""
        found, overlooked, false_alarms = 15, 5, 25
        rare_class = {
            "accuracy": 1 - (overlooked + false_alarms) / 1000,
            "recall": found / (found + overlooked),
            "precision": found / (found + false_alarms),
            "baseline": 980 / 1000,
        }
    """,
    tolerance=0.002,
    mistakes=[
        Mistake(
            "There are two kinds of error: faulty parts that are overlooked, and good parts that are called faulty.",
            {"(overlooked + false_alarms)": "overlooked"},
            {"(overlooked + false_alarms)": "false_alarms"},
        ),
        Mistake(
            "Recall divides by the parts that are faulty, and precision by those that are called faulty.",
            {"found + overlooked": "40"},
            {"found + false_alarms": "20"},
            {"found + overlooked": "40", "found + false_alarms": "20"},
        ),
        Mistake("The baseline is right about every good part.", {"980": "20"}),
        Mistake(
            "Those are percentages. Divide each by 100.",
            {"1 - (": "100 - 100 * (", "found /": "100 * found /", "980 / 1000": "98"},
        ),
    ],
    hints=[
        "Write out the 2 × 2 confusion matrix. Its row for the faulty parts holds 15 and 5.",
        "Of the 40 parts that are called faulty, 25 are good. So the classifier is wrong about 5 + 25 parts.",
    ],
    afterword="The baseline has the higher accuracy, and finds no fault at all.",
)

# With two units both paths are equal, so twice the first would pass without the sum.
SYMBOLS = 'y1_, y2_, y3_, t1_, t2_, t3_ = sp.symbols("y1 y2 y3 t1 t2 t3")\n'
OTHER_PATHS = " - (y2_ - t2_) * y2_ * y1_ - (y3_ - t3_) * y3_ * y1_"

squared_softmax_delta = Expression(
    name="squared_softmax_delta",
    title="softmax with squared error",
    task=r"""
        A softmax layer has three units, and the loss is $E = \frac12 \sum_k (y_k - t_k)^2$. Follow the three
        steps of section 3 to find $\delta_1 = \partial E/\partial z_1$. What happens to it as $y_1$ goes to 0?
    """,
    starter=SYMBOLS + "squared_softmax_delta = ...",
    steps="""
        z₁ changes all three outputs, so δ₁ = Σₖ ∂E/∂yₖ · ∂yₖ/∂z₁, with ∂E/∂yₖ = yₖ − tₖ.
        For softmax, ∂y₁/∂z₁ = y₁(1 − y₁), ∂y₂/∂z₁ = −y₂y₁, and ∂y₃/∂z₁ = −y₃y₁.
        Multiply along each path, and add the three products.
    """,
    solution=SYMBOLS + "squared_softmax_delta = (y1_ - t1_) * y1_ * (1 - y1_)" + OTHER_PATHS,
    definitions={"y3": "1 - y1 - y2", "t3": "1 - t1 - t2"},
    mistakes=[
        Mistake(
            "z₁ moves all three outputs. Add a path through each, with its slope from (12.4).",
            {OTHER_PATHS: ""},
            {" - (y3_ - t3_) * y3_ * y1_": ""},
        ),
        brackets("y1_ - t1_", "1 - y1_", "y2_ - t2_", "y3_ - t3_"),
        Mistake("Raising z₁ lowers y₂ and y₃, so those slopes are negative: see (12.4).", {" - (y": " + (y"}),
        Mistake(
            "The slopes cancel only with cross-entropy. Here ∂E/∂y is y − t, and it must still go through (12.4).",
            {" * y1_ * (1 - y1_)" + OTHER_PATHS: ""},
        ),
    ],
    hints=[
        "There are three paths from z₁ to E: through y₁, y₂ and y₃.",
        "∂y₁/∂z₁ = y₁(1 − y₁), ∂y₂/∂z₁ = −y₂y₁, and ∂y₃/∂z₁ = −y₃y₁.",
    ],
    afterword="Every term has the factor y₁, so δ₁ goes to 0 with it, even when t₁ = 1.",
)

EXERCISES = [softmax_by_hand, safe_softmax, digit_gradients, rare_class, squared_softmax_delta]
