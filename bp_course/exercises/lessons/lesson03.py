"""Exercises of lesson 03: the delta rules, one at a time."""

from bp_course.exercises import Expression, Function, Mistake, Numbers

from .common import NO_HIDDEN_SLOPE, SENDING_BACK, SKIPPING, SLOPE_AS_A_MATRIX, brackets, sigmoid_slope, tanh_slope

chain_by_hand = Numbers(
    name="chain_by_hand",
    title="go back along a chain",
    task=r"""
        Another chain of two sigmoid units has $w^{(2)} = -2$. Its forward pass took $x = 3$ and gave $a = 0.8$ and
        $y = 0.4$. The target is $t = 1$. Work out both δs, and then the gradients of $w^{(2)}$, $w^{(1)}$ and
        $b^{(1)}$. Keep three significant figures. You can check after each number.
    """,
    starter='chain_by_hand = {"delta2": ..., "delta1": ..., "dw2": ..., "dw1": ..., "db1": ...}',
    solution="""
        x, a, y, t, w2 = 3, 0.8, 0.4, 1, -2
        delta2 = (y - t) * y * (1 - y)
        delta1 = delta2 * w2 * a * (1 - a)
        chain_by_hand = {"delta2": delta2, "delta1": delta1, "dw2": delta2 * a, "dw1": delta1 * x, "db1": delta1}
    """,
    mistakes=[
        Mistake("The residual is y − t, output minus target. Here it is negative.", {"(y - t)": "(t - y)"}),
        Mistake("The output unit's slope, y(1 − y), is missing.", {" * y * (1 - y)": ""}),
        Mistake(NO_HIDDEN_SLOPE, {" * a * (1 - a)": ""}),
        Mistake("On its way back, δ passes through the weight w⁽²⁾: multiply by it.", {"delta2 * w2": "delta2"}),
        Mistake(
            "What goes back is δ⁽²⁾, slope included, not the residual y − t alone.", {"delta2 * w2": "(y - t) * w2"}
        ),
        Mistake(
            "A weight's gradient is δ times that weight's input: a for w⁽²⁾, and x for w⁽¹⁾.",
            {"delta2 * a": "delta2 * y"},
            {"delta2 * a": "delta2 * x"},
            {"delta1 * x": "delta1 * a"},
        ),
        *sigmoid_slope(y="", a=""),
        Mistake(
            "The hidden δ has the hidden unit's own slope, a(1 − a), not the output's.",
            {" * a * (1 - a)": " * y * (1 - y)"},
        ),
    ],
    hints=[
        "Start at the output: δ⁽²⁾ = (y − t) · y(1 − y).",
        "Go back through the weight and then the hidden slope: δ⁽¹⁾ = δ⁽²⁾ · w⁽²⁾ · a(1 − a).",
        "A weight's gradient is its unit's δ times the weight's input. A bias's gradient is δ itself.",
    ],
)

TANH_SYMBOLS = 'a_, u_, v_, delta_u_, delta_v_ = sp.symbols("a u v delta_u delta_v")\n'

tanh_delta = Expression(
    name="tanh_delta",
    title="a hidden tanh unit",
    task=r"""
        A hidden unit uses tanh, and its activation is $a$. It feeds two output units, through weights $u$ and $v$.
        Their δs are $\delta_u$ and $\delta_v$. Write the hidden unit's δ in terms of these five symbols.
        The slope of tanh is $1 - a^2$.
    """,
    starter=TANH_SYMBOLS + "tanh_delta = ...",
    steps="""
        The activation a reaches E by two paths. It adds u·a to one net input, and v·a to the other.
        Each path gives that unit's δ times the weight, and paths add: ∂E/∂a = δᵤ·u + δᵥ·v.
        Then δ = ∂E/∂z = ∂E/∂a · ∂a/∂z, with ∂a/∂z = 1 − a².
    """,
    solution=TANH_SYMBOLS + "tanh_delta = (delta_u_ * u_ + delta_v_ * v_) * (1 - a_**2)",
    definitions={"a": "tanh(z)"},
    ranges=dict.fromkeys(["z", "u", "v", "delta_u", "delta_v"], (-2, 2)),
    mistakes=[
        *tanh_slope(a_=""),
        Mistake("That is ∂E/∂a. One more link, the unit's own slope, leads to ∂E/∂z.", {" * (1 - a_**2)": ""}),
        Mistake(
            "The unit reaches E by two paths, and (3.3) adds them: one term for each unit that it feeds.",
            {" + delta_v_ * v_": ""},
            {"delta_u_ * u_ + ": ""},
            {"u_ + delta_v_": "u_ * delta_v_"},
        ),
        Mistake("Each δ comes back through its own weight.", {"delta_u_ * u_ + delta_v_ * v_": "delta_u_ + delta_v_"}),
        brackets("delta_u_ * u_ + delta_v_ * v_", "1 - a_**2"),
    ],
    hints=[
        "Write out the sum in (3.3). It has two terms.",
        "Each term is a δ times the weight that it comes back through.",
    ],
)

hidden_deltas = Function(
    name="hidden_deltas",
    title="send the δs back",
    task="""
        Write (3.7) for a hidden layer of sigmoid units. `delta2` has shape (samples, outputs), `W2` has shape
        (outputs, hidden), and the activations `A` have shape (samples, hidden). Use loops or matrices, as you like.
    """,
    starter="""
        def hidden_deltas(delta2, W2, A):
            delta1 = ...
            return delta1
    """,
    solution="""
        def hidden_deltas(delta2, W2, A):
            delta1 = (delta2 @ W2) * A * (1 - A)
            return delta1
    """,
    cases=lambda rng: [
        (rng.normal(size=(samples, outputs)), rng.normal(size=(outputs, hidden)), rng.uniform(size=(samples, hidden)))
        for samples, hidden, outputs in [(5, 3, 2), (4, 4, 4), (2, 5, 3), (6, 2, 1)]
    ],
    returns=["delta1"],
    mistakes=[
        Mistake(NO_HIDDEN_SLOPE, {" * A * (1 - A)": ""}),
        *sigmoid_slope(A=""),
        *SENDING_BACK,
        SKIPPING,
        SLOPE_AS_A_MATRIX,
        brackets("1 - A"),
    ],
    hints=[
        "First the sum over k. Which product of `delta2` and `W2` has shape (samples, hidden)?",
        "Then multiply, entry by entry, by the sigmoid's slope. By (2.1) it needs only `A`.",
    ],
)

output_deltas = Function(
    name="output_deltas",
    title="find the bug",
    task="""
        This is meant to be (3.6) for a network with one sigmoid output. `Y` is a column, of shape (samples, 1). The
        targets `t` are a flat array, with one index only: NumPy writes its shape as (samples,). The function raises no
        error, and it is wrong. Call it on three made-up samples, look at the result, and fix it.
    """,
    starter="""
        def output_deltas(Y, t):
            residual = Y - t
            return residual * Y * (1 - Y)
    """,
    solution="""
        def output_deltas(Y, t):
            residual = Y - t.reshape(-1, 1)  # a column, like Y
            return residual * Y * (1 - Y)
    """,
    cases=lambda rng: [(rng.uniform(size=(samples, 1)), rng.uniform(size=samples)) for samples in (4, 7, 2)],
    returns=["delta2"],
    mistakes=[
        Mistake(
            "The residual became n × n. Given a column of shape (n, 1) and a flat array of shape (n,), NumPy pairs "
            "every entry of one with every entry of the other. Give them the same shape.",
            {"t.reshape(-1, 1)": "t.T"},
            {"Y - t.reshape(-1, 1)": "Y.T - t"},
            {"Y - t.reshape(-1, 1)": "Y.ravel() - t"},
        ),
        Mistake(
            "The sign of the residual was right: (3.6) has Y − T.", {"Y - t.reshape(-1, 1)": "t.reshape(-1, 1) - Y"}
        ),
        brackets("1 - Y"),
    ],
    hints=["The formula is right. Print `residual.shape`.", "`t.reshape(-1, 1)` is a column."],
)

EXERCISES = [chain_by_hand, tanh_delta, hidden_deltas, output_deltas]
