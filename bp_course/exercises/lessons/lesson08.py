"""Lesson 08: local minima and paralysis."""

import numpy as np

from bp_course.exercises import Function, Mistake, Numbers

from .common import sigmoid_slope

EXERCISES = [
    Numbers(
        name="paralysed_delta",
        title="very wrong, and hardly learning",
        task=r"""
            A sigmoid output unit has the target $t = 0$. Use (3.2) to find its $\delta$ when $z = 1$, and again when
            $z = 10$. Before you start, guess which is larger. Keep three significant figures.
        """,
        starter='paralysed_delta = {"at_1": ..., "at_10": ...}',
        solution="""
            y = bp.sigmoid([1, 10])
            delta = (y - 0) * y * (1 - y)
            paralysed_delta = {"at_1": delta[0], "at_10": delta[1]}
        """,
        meanings={"at_1": "δ when z = 1", "at_10": "δ when z = 10"},
        mistakes=[
            Mistake("That is y − t alone. Multiply it by the slope y(1 − y): see (3.2).", {" * y * (1 - y)": ""}),
            Mistake("That is the slope alone. Multiply it by the residual y − t: see (3.2).", {"(y - 0) * ": ""}),
            Mistake("The sign is flipped: in this course δ begins with y − t. See (3.2).", {"(y - 0)": "(0 - y)"}),
            *sigmoid_slope(y="np.array([1, 10])")[:2],  # with t = 0, a lost factor looks like the slope alone
        ],
        hints=["First find y = σ(z), with `bp.sigmoid`.", "δ = (y − t) · y(1 − y). Do not round y to 1."],
        afterword="The unit that is more wrong learns about 3,000 times more slowly.",
    ),
    Numbers(
        name="restarts",
        title="how many restarts?",
        task="""
            From wide starts a run succeeds with probability $p = 0.4$. What is the chance that at least one of three
            runs succeeds? What is the smallest number of runs that makes this chance 99% or more?
        """,
        starter='restarts = {"chance_with_three": ..., "runs_for_99": ...}',
        solution="""
            fails = 1 - 0.4
            restarts = {"chance_with_three": 1 - fails**3, "runs_for_99": np.ceil(np.log(0.01) / np.log(fails))}
        """,
        meanings={"chance_with_three": "a probability, from 0 to 1", "runs_for_99": "a whole number of runs"},
        mistakes=[
            Mistake("That is the chance that all three fail. Take it from 1: see (8.2).", {"1 - fails**3": "fails**3"}),
            Mistake(
                "Chances of success do not add up. Chances of failure multiply: see (8.2).", {"1 - fails**3": "1.2"}
            ),
            Mistake("Nine runs all fail 1.008% of the time, just too often. Round up.", {"np.ceil": "np.floor"}),
            Mistake(
                "Give the chance as a number from 0 to 1, not as a percentage.",
                {"1 - fails**3": "100 * (1 - fails**3)"},
            ),
            Mistake("0.4 is the chance of success. One run fails with probability 0.6: see (8.2).", {"1 - 0.4": "0.4"}),
            Mistake("That is the chance that all three succeed. One is enough: see (8.2).", {"1 - fails**3": "0.4**3"}),
        ],
        hints=[
            "One run fails with probability 0.6. How likely is it that three do?",
            "Find the first n with 0.6ⁿ ≤ 0.01.",
        ],
    ),
    Numbers(
        name="chance_to_accept",
        title="when to go uphill",
        task=r"""
            Take $\tau_0 = 1000$ and $k = 10^{-4}$. A jump would raise $E$ by 0.002. Use (8.3) and (8.5) to find the
            chance that it is accepted at $n = 9$, and at $n = 99$. What if, at $n = 99$, it would lower $E$ by 0.002?
            Keep three significant figures.
        """,
        starter='chance_to_accept = {"rise_at_9": ..., "rise_at_99": ..., "fall_at_99": ...}',
        solution="""
            def chance(rise, n):
                temperature = 1000 / (1 + n)
                return min(1, np.exp(-rise / (1e-4 * temperature)))

            chance_to_accept = {
                "rise_at_9": chance(0.002, 9),  # 0.819
                "rise_at_99": chance(0.002, 99),  # 0.135
                "fall_at_99": chance(-0.002, 99),  # 1
            }
        """,
        mistakes=[
            Mistake("A fall in E is always accepted, and a probability cannot exceed 1: see (8.5).", {"min(1, ": "("}),
            Mistake("The sign is flipped: a larger rise must be less likely. See (8.5).", {"-rise": "rise"}),
            Mistake("The temperature has fallen since the first update: see (8.3).", {"1000 / (1 + n)": "1000"}),
            Mistake("The constant k is missing: see (8.5).", {"1e-4 * ": ""}),
            Mistake("The 1 in the denominator of (8.3) is missing.", {"(1 + n)": "n"}),
        ],
        hints=["First find the two temperatures, from (8.3).", "At n = 9, kτ = 0.01, so the exponent is −0.2."],
        afterword="The same rise is usually accepted at a high temperature, and seldom at a low one.",
    ),
    Function(
        name="squash_layer",
        title="find the bug in a squash",
        task="""
            This function should apply (8.7) to the weights into each saturated unit, and leave the other units alone.
            `W` has shape (units, inputs) and `z` has shape (samples, units). `saturated[:, None]` is a column, with
            True or False for each row of `W`. The function rescues some paralysed units and never others. Mend it.
        """,
        starter="""
            def squash_layer(W, z):
                saturated = np.mean(z > 5, axis=0) >= 0.75
                return np.where(saturated[:, None], 5 * np.tanh(W / 10), W)
        """,
        solution="""
            def squash_layer(W, z):
                saturated = np.mean(np.abs(z) > 5, axis=0) >= 0.75
                return np.where(saturated[:, None], 5 * np.tanh(W / 10), W)
        """,
        cases=lambda rng: [(rng.uniform(-20, 20, (8, inputs)), _net_inputs(rng)) for inputs in (2, 3, 8)],
        returns=["new_W"],
        mistakes=[
            Mistake("Now only the low end is caught. A sigmoid is flat at both ends.", {"np.abs(z) > 5": "z < -5"}),
            Mistake("Every unit is squashed, healthy ones too. Keep the test.", {">= 0.75": ">= 0"}),
            Mistake(
                "Only the high end is caught, as before. Take the size of z first: `np.abs(z) > 5`.",
                {"np.abs(z) > 5": "np.abs(z > 5)"},
            ),
            Mistake(
                "A unit can be flat at the high end on some samples and at the low end on others. Count both together.",
                {"np.mean(np.abs(z) > 5, axis=0)": "np.maximum(np.mean(z > 5, axis=0), np.mean(z < -5, axis=0))"},
            ),
            Mistake(
                "That tests the mean of z, which one far sample can decide. Count the samples with |z| > 5.",
                {"np.mean(np.abs(z) > 5, axis=0) >= 0.75": "np.abs(z).mean(axis=0) > 5"},
                {"np.mean(np.abs(z) > 5, axis=0) >= 0.75": "np.abs(z.mean(axis=0)) > 5"},
            ),
        ],
        hints=["Which values of z make σ′(z) tiny?", "A unit with z = −30 is as flat as one with z = 30."],
    ),
]


def _net_inputs(rng: np.random.Generator) -> np.ndarray:
    """Four samples of eight units, which are flat on 4, 4, 3, 3, 2 and 0 of them, at either end of the sigmoid.

    Of the last two, one is flat at both ends, and one has a single far sample, which misleads a mean.
    """
    is_flat = np.arange(4)[:, None] < [4, 4, 3, 3, 2, 0]
    z = np.where(is_flat, rng.uniform(5.1, 5.9, (4, 6)), rng.uniform(4.1, 4.9, (4, 6))) * [1, -1, 1, -1, 1, -1]
    return np.column_stack([z, [9, -8, 7, -9], [40, 1, -2, 0.5]])
