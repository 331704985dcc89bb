"""Lesson 10: Levenberg–Marquardt and newff."""

import numpy as np

from bp_course.exercises import Function, Mistake, Numbers

from .common import NO_HIDDEN_SLOPE, brackets, tanh_slope

damped_valley = Numbers(
    name="damped_valley",
    title="a damped step by hand",
    task=r"""
        In lesson 05's valley, $J^\top J$ has 1 and 20 on its diagonal and zeros elsewhere. At $(w_1, w_2) = (-2, 1)$
        the gradient is $(-2, 20)$. Use (10.5) with $\mu = 4$ to find each weight's step, $\Delta w$.
    """,
    starter='damped_valley = {"step_w1": ..., "step_w2": ...}',
    solution='damped_valley = {"step_w1": 2 / (1 + 4), "step_w2": -20 / (20 + 4)}',
    mistakes=[
        Mistake("That is the undamped step. Add μ to each curvature: see (10.5).", {" + 4": ""}),
        Mistake("That is plain descent with η = 1/μ. The curvatures count too.", {"1 + 4": "4", "20 + 4": "4"}),
        Mistake("μ is added to each curvature, not multiplied by it: see (10.5).", {" + 4": " * 4"}),
        Mistake(
            "That step goes uphill. The right side of (10.5) is minus the gradient.",
            {": 2 /": ": -2 /", "-20 /": "20 /"},
        ),
    ],
    hints=["The matrix is diagonal, so (10.5) is two separate equations.", "The first is (1 + 4) Δw₁ = −(−2)."],
    afterword="Undamped, the step is (2, −1). So μ cut the step in w₁ to a fifth, and that in w₂ only a little.",
)

lm_step = Function(
    name="lm_step",
    title="find the bug in a damped step",
    task=r"""
        This function should solve (10.5) for any number of weights. It runs, and it is right when `mu` is 0. But a
        large `mu` does not make its step short. Mend it. `np.eye(n)` is the identity matrix with `n` rows.
    """,
    starter="""
        def lm_step(J, e, mu):
            return np.linalg.solve(J.T @ J + mu, -J.T @ e)
    """,
    solution="""
        def lm_step(J, e, mu):
            return np.linalg.solve(J.T @ J + mu * np.eye(J.shape[1]), -J.T @ e)
    """,
    cases=lambda rng: [
        (rng.normal(size=shape), rng.normal(size=shape[0]), rng.uniform(0.2, 3)) for shape in [(5, 2), (3, 3), (4, 5)]
    ],
    returns=["step"],
    mistakes=[
        Mistake(
            "That scales the diagonal, which is Marquardt's own variant. (10.5) adds μ times the identity.",
            {"np.eye(J.shape[1])": "np.diag(np.diag(J.T @ J))"},
        ),
        Mistake("μ is added to the diagonal, not subtracted: see (10.5).", {"+ mu": "- mu"}),
        Mistake(
            "The identity has a row for each residual. It needs one for each weight: `J.shape[1]`.",
            {"J.shape[1]": "len(J)"},
        ),
        Mistake(
            "μ is still added to every entry of the matrix. It belongs on the diagonal alone.",
            {"np.eye(J.shape[1])": "1"},
        ),
        Mistake(
            "The identity is added without μ. (10.5) adds μ times the identity.", {"mu * ": ""}, {"mu * ": "mu + "}
        ),
        Mistake("The step goes uphill. The right side of (10.5) is −Jᵀe.", {"-J.T": "J.T"}),
    ],
    hints=[
        "What does NumPy do when you add a number to a matrix?",
        "JᵀJ has a row for each weight, and J has a column for each: that number is `J.shape[1]`.",
    ],
    afterword="The damping belongs on the diagonal alone.",
)

jacobian_row = Function(
    name="jacobian_row",
    title="one row of the Jacobian",
    task=r"""
        A network has one input `x`, tanh hidden units with weights `W1` and biases `b1`, and one linear output with
        weights `W2`. All three are flat arrays, with one number for each hidden unit. Use (10.6) to find
        $\partial y/\partial w$ for each of them. The output's weights are done for you.
    """,
    starter="""
        def jacobian_row(W1, b1, W2, x):
            a = np.tanh(W1 * x + b1)
            by_W2 = a
            by_b1 = ...
            by_W1 = ...
            return by_W1, by_b1, by_W2
    """,
    solution="""
        def jacobian_row(W1, b1, W2, x):
            a = np.tanh(W1 * x + b1)
            delta1 = W2 * (1 - a**2)
            by_W1, by_b1, by_W2 = delta1 * x, delta1, a
            return by_W1, by_b1, by_W2
    """,
    cases=lambda rng: [(*rng.normal(size=(3, units)), x) for units, x in [(2, 0.7), (3, -1.3), (5, 0.4)]],
    returns=["by_W1", "by_b1", "by_W2"],
    mistakes=[
        Mistake(NO_HIDDEN_SLOPE, {"W2 * (1 - a**2)": "W2"}),
        *tanh_slope(a="(W1 * x + b1)"),
        Mistake("The output's δ comes back through the weights W2: see (3.3).", {"W2 * (1": "(1"}),
        Mistake("A weight's entry is δ times the input to that weight: see (10.6).", {"delta1 * x": "delta1"}),
        brackets("1 - a**2"),
        Mistake(
            "The output's δ comes back through W2, the weights above the hidden units, not W1.", {"W2 * (1": "W1 * (1"}
        ),
        Mistake(
            "A bias is a weight whose input is 1, so its entry is δ itself: see (10.6).",
            {"x, delta1, a": "x, delta1 * x, a"},
            {"x, delta1, a": "x, delta1 * b1, a"},
            {"x, delta1, a": "x, 1, a"},
            {"x, delta1, a": "x, np.ones_like(a), a"},
        ),
    ],
    hints=[
        "The output is linear, so its δ is 1. There is no y − t anywhere.",
        "Send that 1 back through W2, and multiply by the slope of tanh, 1 − a².",
    ],
    afterword="No target appears: J belongs to the network and its inputs alone.",
)


def _toolbox_case(rng: np.random.Generator, inputs: int, units: int, outputs: int, samples: int) -> tuple:
    shapes = [(units, inputs), (units, 1), (outputs, units), (outputs, 1), (inputs, samples)]
    mint = rng.uniform(1, 5, (outputs, 1))
    return *(rng.normal(size=shape) for shape in shapes), mint, mint + rng.uniform(3, 9, (outputs, 1))


sim_by_hand = Function(
    name="sim_by_hand",
    title="a forecast without the toolbox",
    task="""
        Write out `postmnmx(sim(net, pn), mint, maxt)` in NumPy, for a tansig layer and a purelin layer. `IW`, `b1`,
        `LW` and `b2` are `net.IW[0, 0]`, `net.b[0]`, `net.LW[1, 0]` and `net.b[1]`. The samples in `pn` are columns,
        and are already scaled. The biases, `mint` and `maxt` are columns too. Find the hidden outputs, then the
        scaled outputs, then the real ones.
    """,
    starter="""
        def sim_by_hand(IW, b1, LW, b2, pn, mint, maxt):
            return ...
    """,
    solution="""
        def sim_by_hand(IW, b1, LW, b2, pn, mint, maxt):
            hidden = np.tanh(IW @ pn + b1)
            scaled = LW @ hidden + b2
            return mint + (scaled + 1) / 2 * (maxt - mint)
    """,
    cases=lambda rng: [_toolbox_case(rng, *sizes) for sizes in [(3, 4, 2, 5), (3, 3, 3, 3), (2, 5, 1, 4)]],
    returns=["forecast"],
    mistakes=[
        Mistake(
            "These outputs are still scaled. Scale them back with (6.2).",
            {"mint + (scaled + 1) / 2 * (maxt - mint)": "scaled"},
        ),
        Mistake("premnmx scales to [−1, 1], and you have undone [0, 1].", {"(scaled + 1) / 2": "scaled"}),
        brackets("scaled + 1", "maxt - mint"),
        Mistake("That is logsig. tansig is tanh.", {"np.tanh": "bp.sigmoid"}),
        Mistake("purelin leaves the output's net input as it is.", {"LW @ hidden + b2": "np.tanh(LW @ hidden + b2)"}),
        Mistake("The toolbox adds its biases. A threshold θ is subtracted, so θ = −b.", {"+ b": "- b"}),
        Mistake(
            "A bias is missing. Each layer adds its own.", {" + b1": ""}, {" + b2": ""}, {" + b1": "", " + b2": ""}
        ),
        Mistake(
            "The samples are columns here, so the weights go on the left, with no transpose: `IW @ pn`.",
            {"IW @ pn": "pn @ IW.T", "LW @ hidden": "hidden @ LW.T"},
            {"IW @ pn": "pn @ IW", "LW @ hidden": "hidden @ LW"},
            {"IW @": "IW.T @", "LW @": "LW.T @"},
        ),
        Mistake("MATLAB's `*` is a matrix product. In NumPy that is `@`.", {" @ ": " * "}),
        Mistake("Add the smallest value, `mint`, back at the end: see (6.2).", {"mint + ": ""}),
        Mistake("[−1, 1] is 2 wide, so y + 1 must be halved: see (6.2).", {" / 2": ""}),
    ],
    hints=[
        "With samples in columns, the weights go on the left and need no transpose: `IW @ pn + b1`.",
        "A scaled output of −1 means mint, and +1 means maxt.",
    ],
    afterword="Three lines and the weights are all that you need to use a trained network anywhere.",
)

converted_rate = Numbers(
    name="converted_rate",
    title="convert a learning rate",
    task=r"""
        A script trains the traffic network, with 2 outputs and 20 samples, by `traingdm` with `lr = 0.05` and
        `mc = 0.8`. Which $\eta$ gives the same rule in our notation? And which `lr` would match our $\eta = 0.0035$
        with $\alpha = 0.9$, on a whole batch?
    """,
    starter='converted_rate = {"eta": ..., "lr": ...}',
    solution="""
        residuals = 2 * 20
        converted_rate = {"eta": (1 - 0.8) * 0.05 * 2 / residuals, "lr": 0.0035 / (1 - 0.9) * residuals / 2}
    """,
    mistakes=[
        Mistake("The factor 1 − mc is missing: see (10.8).", {"(1 - 0.8)": "1", "(1 - 0.9)": "1"}),
        Mistake("The mse is a mean, and E is half a sum: see (10.8).", {"2 * 20": "2"}),
        Mistake("N counts every residual, and each of the 20 samples has two: see (10.8).", {"2 * 20": "20"}),
    ],
    hints=["N in (10.8) counts every residual: outputs times samples.", "For the second, solve (10.8) for lr."],
    afterword="A learning rate means nothing until you know the rule and the error that it belongs to.",
)

EXERCISES = [damped_valley, lm_step, jacobian_row, sim_by_hand, converted_rate]
