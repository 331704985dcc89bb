"""Lesson 07: faster learning."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from bp_course.exercises import Expression, Function, Mistake, Numbers, Target
from bp_course.exercises.calls import Call
from bp_course.language import _

ADAM_GOAL = 90
SIGN_PAIRS = [(now, last) for now in (-1, 0, 1) for last in (-1, 0, 1)]


def _judge_adam(rate: float) -> tuple[bool, str]:
    from bp_course import methods
    from bp_course.problems import contest

    results = contest.run(contest.TRAFFIC, {"Adam": methods.Adam(float(rate))}, epochs=600)
    score = results["Adam"]
    measured = (
        _("It solves {solved} of {starts} starts in 600 epochs, too few to give a median.")
        if np.isinf(score.median)
        else _("It solves {solved} of {starts} starts in 600 epochs, with a median of {median:.0f}.")
    ).format(solved=score.solved, starts=len(score.runs), median=score.median)
    return score.median < ADAM_GOAL, measured


def _contest_cases(rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    """Odd and even numbers of runs, of which none, some, half, most or all fail. Some runs are very long."""
    counts = [(7, 3), (9, 2), (15, 6), (5, 0), (8, 3), (6, 0), (20, 7), (10, 5), (7, 4), (4, 4)]
    cases = [(rng.permutation(90)[:runs] + 10.0, rng.permutation(runs) >= failures) for runs, failures in counts]
    return [*cases, (cases[0][0] * 1000, cases[0][1])]


def _counts_a_failure_as_finite(function: Callable[..., Any]) -> bool:
    """It gives the slowest of the solved runs, or more, where most runs fail, and is right where few do."""
    few, most = (np.array([20.0, 30, 5]), np.arange(3) < 2), (np.array([20.0, 8, 5]), np.arange(3) < 1)
    values = [Call.make(function, case).value for case in (few, most)]
    return all(isinstance(value, Real) for value in values) and values[0] == 30 and 20 <= values[1] < np.inf


EXERCISES = [
    Function(
        name="typical_epochs",
        title="find the bug in the median",
        task="""
            `epochs` holds the epoch at which each run stopped, and `solved` holds True or False for each run.
            `epochs[solved]` picks out the entries where it is True. This function should give the median epochs
            that a start needs, but it makes a rule that often fails look fast. Mend it. A failed run never
            finishes, so the median may be `np.inf`.
        """,
        starter="""
            def typical_epochs(epochs, solved):
                return np.median(epochs[solved])
        """,
        solution="""
            def typical_epochs(epochs, solved):
                return np.median(np.where(solved, epochs, np.inf))
        """,
        cases=_contest_cases,
        returns=["median"],
        mistakes=[
            Mistake(
                "A run that diverged at epoch 12 now counts as solved in 12 epochs. A failure never finishes.",
                {"np.where(solved, epochs, np.inf)": "epochs"},
            ),
            Mistake("One failure makes a mean infinite. That is why we take the median.", {"np.median": "np.mean"}),
            Mistake(
                "A failure now counts as the fastest run of all. It should be the slowest.",
                {"np.inf": "0"},
            ),
            Mistake(
                "A failure counts as a finite number of epochs, so a rule that mostly fails still gets a median. "
                "A failure never finishes: count it as `np.inf`.",
                {"np.inf": "2000"},
                {"np.inf": "epochs.max()"},
                {"np.inf": "1e9"},
                when=_counts_a_failure_as_finite,
            ),
            Mistake(
                "With an even number of runs, the median is the mean of the two in the middle. `np.median` does that.",
                {"np.median(": "np.sort(", "inf))": "inf))[len(epochs) // 2]"},
                {"np.median(": "np.sort(", "inf))": "inf))[(len(epochs) - 1) // 2]"},
            ),
            Mistake(
                "The failures are still left out, so only the lucky starts count.",
                {"np.median": "np.nanmedian", "np.inf": "np.nan"},
            ),
            Mistake(
                "NaN means unknown, and makes the median NaN too. A failure is known to be slow: use `np.inf`.",
                {"np.inf": "np.nan"},
            ),
        ],
        hints=[
            "What does it say of a rule that solves one start in 10 epochs and fails on the other 49?",
            "Keep the failures, and count each as `np.inf` epochs. `np.where(test, a, b)` chooses a or b for each run.",
        ],
    ),
    Numbers(
        name="recipes",
        title="two rates by hand",
        task=r"""
            A training set has 30 samples of one class and 40 of another. Find Eaton and Olivier's rate. Then find
            Darken and Moody's rate after 300 updates, for $\eta_0 = 2$ and $r = 100$.
        """,
        starter='recipes = {"eaton_olivier": ..., "darken_moody": ...}',
        solution="""
            recipes = {
                "eaton_olivier": 1.5 / np.sqrt(30**2 + 40**2),  # 0.03
                "darken_moody": 2 / (1 + 300 / 100),  # 0.5
            }
        """,
        mistakes=[
            Mistake("Square each class's size before you add them: see (7.3).", {"30**2 + 40**2": "30 + 40"}),
            Mistake("The root of a sum is not the sum of the roots: see (7.3).", {"np.sqrt(30**2 + 40**2)": "70"}),
            Mistake("The square root is missing: see (7.3).", {"np.sqrt": ""}),
            Mistake(
                "The rate does not halve every r updates. It is a half after r, and a third after 2r: see (7.4).",
                {"(1 + 300 / 100)": "2**3"},
            ),
            Mistake("The 1 in the denominator of (7.4) is missing.", {"1 + 300": "300"}),
        ],
        hints=[
            "In (7.3), N₁ = 30 and N₂ = 40. In (7.4), n = 300.",
            "The square root in (7.3) is 50. In (7.4), n / r is 3.",
        ],
    ),
    Expression(
        name="polyak_in_a_bowl",
        title="Polyak's step in a bowl",
        task=r"""
            Take lesson 05's bowl, $E = \frac12 \lambda w^2$. Find the rate that (7.6) chooses there, with no cap, and
            the weight after one step. Does it reach the minimum?
        """,
        starter="""
            w_, lambda_ = sp.symbols("w lambda")
            polyak_in_a_bowl = {"rate": ..., "new_w": ...}
        """,
        steps="""
            E = ½λw² gives g = λw. So by (7.6), η = E / g² = ½λw² / (λ²w²) = 1 / (2λ).
            The new weight is w − ηg = w − λw / (2λ) = w / 2.
        """,
        solution="""
            w_, lambda_ = sp.symbols("w lambda")
            E_, g_ = lambda_ * w_**2 / 2, lambda_ * w_
            rate_ = E_ / g_**2
            polyak_in_a_bowl = {"rate": rate_, "new_w": w_ - rate_ * g_}
        """,
        ranges={"w": (-2, 2)},
        mistakes=[
            Mistake("The ½ in E is missing.", {"w_**2 / 2": "w_**2"}),
            Mistake("In (7.6) the gradient is squared.", {"g_**2": "g_"}),
            Mistake("That is the step Δw. Add it to w.", {"w_ - rate_": "-rate_"}),
            Mistake("The step is −η times the gradient, λw: see (1.3).", {"rate_ * g_": "rate_ * w_"}),
        ],
        hints=["The gradient is g = λw. With one weight, ‖g‖² is just g².", "The new weight is w − ηg."],
        afterword="It goes halfway, because the slope falls on the way down. But it does so in any bowl, untuned.",
    ),
    Function(
        name="new_step_sizes",
        title="Rprop's step sizes",
        task="""
            Each argument is an array with one number for each weight. Return the new step sizes: times 1.2 where the
            gradient kept its sign, times 0.5 where it flipped, and unchanged where either gradient is zero. Leave out
            the limits and the undoing. An `if` takes one number at a time, so use a loop, or `np.where(test, a, b)`,
            which chooses `a` or `b` for each entry.
        """,
        starter="""
            def new_step_sizes(sizes, gradient, last_gradient):
                return ...
        """,
        solution="""
            def new_step_sizes(sizes, gradient, last_gradient):
                agreement = gradient * last_gradient
                return sizes * np.where(agreement > 0, 1.2, np.where(agreement < 0, 0.5, 1))
        """,
        cases=lambda rng: [
            (rng.uniform(0.1, 1, 9), *(rng.uniform(0.1, 2, (2, 9)) * size * rng.permutation(SIGN_PAIRS).T))
            for size in (1, 100, 1e-9)
        ],
        returns=["new_sizes"],
        mistakes=[
            Mistake(
                "It does not matter whether the gradient is positive, but whether it has the same sign as last time.",
                {"gradient * last_gradient": "gradient"},
            ),
            Mistake("A zero has no sign to keep: leave that size as it is.", {"agreement > 0": "agreement >= 0"}),
            Mistake(
                "Two zeros do not count as the same sign. Where either gradient is zero, leave the size as it is.",
                {"agreement > 0": "np.sign(gradient) == np.sign(last_gradient)"},
                {"agreement > 0": "np.sign(gradient) == np.sign(last_gradient)", "0.5, 1": "0.5, 0.5"},
            ),
            Mistake(
                "A zero is not a change of sign: leave that size as it is.",
                {"agreement < 0": "agreement <= 0"},
                {"agreement < 0": "np.sign(gradient) != np.sign(last_gradient)"},
            ),
            Mistake(
                "The factors are swapped. A flip means that the last step went too far.",
                {"> 0, 1.2": "> 0, 0.5", "< 0, 0.5": "< 0, 1.2"},
            ),
            Mistake("Those are the factors. Multiply the old sizes by them.", {"sizes * ": ""}),
            Mistake(
                "A step size is always positive. The gradient's sign comes in later, in the step.",
                {"sizes * ": "-np.sign(gradient) * sizes * "},
                {"sizes * ": "np.sign(gradient) * sizes * "},
            ),
            Mistake(
                "Where either gradient is zero, the size stays as it is. It does not become zero.",
                {"0.5, 1)": "0.5, 0)"},
            ),
        ],
        hints=[
            "Two numbers have the same sign exactly when their product is positive.",
            "There are three cases: the product is positive, negative or zero. So use `np.where` twice.",
        ],
    ),
    Target(
        name="adam_rate",
        title="tune Adam",
        task=f"""
            Adam ran untuned, at a rate of 0.05, against three tuned rules. Find a rate that brings its median on the
            traffic data below {ADAM_GOAL} epochs. The check runs all 50 starts.
        """,
        starter="adam_rate = ...",
        solution="adam_rate = 0.5  # contest.tune(contest.TRAFFIC, methods.Adam) finds it",
        judge=_judge_adam,
        needs="one number of 0 or more, the learning rate",
        mistakes=[
            Mistake(
                "Each weight moves about η in a step, and that is too little. Try a higher rate.",
                {"0.5": "0.05"},
                when=lambda r: r < 0.5,
            ),
            Mistake(
                "Each weight moves about η in a step, and that is too much. Try a lower rate.",
                {"0.5": "10"},
                when=lambda rate: rate > 0.5,
            ),
        ],
        hints=[
            "Try rates a factor of three apart.",
            "`contest.tune(contest.TRAFFIC, methods.Adam)` tries them for you.",
        ],
        afterword="That beats every other rule on the traffic data. Always ask which rules were tuned.",
    ),
]
