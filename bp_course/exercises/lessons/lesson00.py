"""Lesson 00: one exercise, to show how they all work."""

from bp_course.exercises import Function, Mistake

EXERCISES = [
    Function(
        name="miss_to_error",
        title="try the checker",
        task=(
            r"A network gives the output $y$ where the target was $t$. Its error is half the square of the residual "
            r"$y - t$, so $E = \frac12 (y - t)^2$. Replace the `...` with that formula, and run the cell."
        ),
        starter="""
            def miss_to_error(y, t):
                return ...
        """,
        solution="""
            def miss_to_error(y, t):
                return 0.5 * (y - t) ** 2
        """,
        cases=lambda rng: [(rng.uniform(0.1, 0.9), t) for t in (0.0, 1.0, 0.5, 1.0, -2.5)],
        returns=["E"],
        mistakes=[
            Mistake("The ½ is missing. It is there to cancel the 2 that differentiating brings down.", {"0.5 * ": ""}),
            Mistake(
                "The residual y − t is not squared. In Python, a square is `** 2`.",
                {" ** 2": ""},
                {" ** 2": " * 2"},
                {"(y - t) ** 2": "abs(y - t)"},
            ),
            Mistake(
                "Subtract first, and then square. That needs brackets round y − t.",
                {"(y - t) ** 2": "(y**2 - t**2)"},
                {"(y - t) ** 2": "(y - t**2)"},
                {"(y - t)": "y - t"},
            ),
            Mistake("The ½ is squared too. Square first, and then halve.", {"0.5 * (y - t)": "(0.5 * (y - t))"}),
        ],
        hints=[
            "In Python, `*` multiplies and `**` raises to a power. MATLAB's `^` means something else here.",
            "The residual is `(y - t)`, with its brackets. Square that, and multiply by 0.5.",
        ],
        afterword="This is the E that the lab plots, added up over the samples.",
    )
]
