"""Faster learning."""

from . import Expression, Function, Mistake, Numbers, Target

ADAM_GOAL = 90


def _judge_adam(rate: float) -> tuple[bool, str]:
    from .. import contest, methods

    results = contest.run(contest.TRAFFIC, {"Adam": methods.Adam(float(rate))}, epochs=600)
    solved, median = (results.columns[heading]["Adam"] for heading in ("solved", "median"))
    return results["Adam"].median < ADAM_GOAL, f"It solves {solved} starts in 600 epochs, and the median is {median}."


EXERCISES = [
    Function(
        name="typical_epochs",
        title="find the bug in the scorekeeper",
        task="""
            `epochs` holds the epoch at which each run stopped, and `solved` whether it had reached the finish. This
            function should give the median epochs that a start needs. It flatters a rule that often fails. Mend it.
        """,
        starter="""
            def typical_epochs(epochs, solved):
                return np.median(epochs[solved])
        """,
        solution="""
            def typical_epochs(epochs, solved):
                return np.median(np.where(solved, epochs, np.inf))
        """,
        cases=lambda rng: [
            (rng.permutation(90)[:runs] + 10.0, rng.permutation(runs) >= failures)
            for runs, failures in [(7, 3), (9, 2), (15, 6), (21, 8), (5, 0)]
        ],
        returns=["median"],
        mistakes=[
            Mistake(
                "A run that diverged at epoch 12 now counts as solved in 12 epochs. A failure never finishes.",
                {"np.where(solved, epochs, np.inf)": "epochs"},
            ),
            Mistake(
                "A failure now counts as the fastest run of all. It should be the slowest.",
                {"np.inf": "0"},
            ),
        ],
        hints=[
            "What does it say of a rule that solves one start in 10 epochs and fails on the other 49?",
            "Keep the failures, and give each one more epochs than any success: `np.inf`, with `np.where`.",
        ],
        alternatives=[
            """
            def typical_epochs(epochs, solved):
                return np.median([n if done else float("inf") for n, done in zip(epochs, solved)])
            """
        ],
    ),
    Numbers(
        name="recipes",
        title="two recipes by hand",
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
            Mistake("Square each class's size before you add them: see (7.2).", {"30**2 + 40**2": "30 + 40"}),
            Mistake("The square root is missing: see (7.2).", {"np.sqrt": ""}),
            Mistake(
                "The rate does not halve every r updates. It is a half after r, and a third after 2r: see (7.3).",
                {"(1 + 300 / 100)": "2**3"},
            ),
            Mistake("The 1 in the denominator of (7.3) is missing.", {"1 + 300": "300"}),
        ],
        hints=["In (7.2), N₁ = 30 and N₂ = 40. In (7.3), n = 300."],
    ),
    Expression(
        name="rate_to_zero",
        title="a rate from the error itself",
        task=r"""
            Two weights have the gradients $g_1$ and $g_2$. If the slope stayed as it is, a step would change the error
            by $g_1 \Delta w_1 + g_2 \Delta w_2$. Put in $\Delta w = -\eta g$, and find the $\eta$ that takes the error
            from $E$ to exactly zero.
        """,
        starter='E, g1, g2 = sp.symbols("E g1 g2")\nrate_to_zero = ...',
        solution="""
            E, g1, g2 = sp.symbols("E g1 g2")
            # The new error is E - eta * g1**2 - eta * g2**2. Set it to zero.
            rate_to_zero = E / (g1**2 + g2**2)
        """,
        mistakes=[
            Mistake(
                "Each g comes in twice: once as the slope, and once in the step.",
                {"(g1**2 + g2**2)": "(g1 + g2)"},
            ),
            Mistake(
                "That is the length of the step. The step is η times the gradient, so divide by its length once more.",
                {"(g1**2 + g2**2)": "sp.sqrt(g1**2 + g2**2)"},
            ),
            Mistake("Square each gradient, and then add.", {"(g1**2 + g2**2)": "(g1 + g2) ** 2"}),
        ],
        hints=["The first weight changes the error by g1 × (−η g1).", "Solve E − η (g1² + g2²) = 0 for η."],
    ),
    Function(
        name="new_step_sizes",
        title="the heart of Rprop",
        task="""
            Each argument is an array with one number for each weight. Return the new step sizes: times 1.2 where the
            gradient kept its sign, times 0.5 where it flipped, and unchanged where either gradient is zero. Leave out
            the limits and the undoing.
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
            (rng.uniform(0.1, 1, n), *(rng.normal(size=(2, n)) * rng.choice([0, 1, 1, 1], (2, n)))) for n in (9, 14, 20)
        ],
        returns=["new_sizes"],
        mistakes=[
            Mistake(
                "It does not matter whether the gradient is positive, but whether it has the same sign as last time.",
                {"gradient * last_gradient": "gradient"},
            ),
            Mistake("A zero is no agreement: leave that size as it is.", {"agreement > 0": "agreement >= 0"}),
            Mistake("A zero is no flip: leave that size as it is.", {"agreement < 0": "agreement <= 0"}),
            Mistake(
                "The factors are swapped. A flip means that the last step went too far.",
                {"> 0, 1.2": "> 0, 0.5", "< 0, 0.5": "< 0, 1.2"},
            ),
        ],
        hints=[
            "Two numbers have the same sign exactly when their product is positive.",
            "`np.where(test, a, b)` chooses a or b for each weight. There are three cases, so use it twice.",
        ],
        alternatives=[
            """
            def new_step_sizes(sizes, gradient, last_gradient):
                factors = {1: 1.2, -1: 0.5, 0: 1.0}
                return [s * factors[np.sign(g * h)] for s, g, h in zip(sizes, gradient, last_gradient)]
            """
        ],
    ),
    Target(
        name="adam_rate",
        title="be fair to Adam",
        task=f"""
            Adam ran at its default rate, 0.05, against three tuned rivals. Find a rate that brings its median on the
            traffic data below {ADAM_GOAL} epochs. The check runs all 50 starts.
        """,
        starter="adam_rate = ...",
        solution="adam_rate = 0.5  # contest.tune(contest.TRAFFIC, methods.Adam) finds it",
        judge=_judge_adam,
        needs="one number of 0 or more, the learning rate",
        mistakes=[
            Mistake(
                "Each weight moves about η in a step, and that is too little.", {"0.5": "0.05"}, when=lambda r: r < 0.5
            ),
            Mistake("Steps that long throw the units into saturation.", {"0.5": "10"}, when=lambda rate: rate > 0.5),
        ],
        hints=[
            "Try rates a factor of three apart.",
            "`contest.tune(contest.TRAFFIC, methods.Adam)` tries them for you.",
        ],
        afterword="That beats every rule on the traffic scoreboard. Always ask who was tuned.",
    ),
]
