"""Lesson 06: the traffic forecast."""

from typing import Any

import numpy as np

from bp_course.exercises import Function, Mistake, Numbers, Target
from bp_course.language import _

from .common import brackets

lowest_answer = Numbers(
    name="lowest_answer",
    title="the lowest answer",
    task="""
        What is the lowest value that this network's output units can approach? Freight runs from 1,237 to 21,804, and
        was scaled to $[-1, 1]$. Use (6.2) to turn that lowest output into freight, in real units.
    """,
    starter='lowest_answer = {"output": ..., "freight": ...}',
    solution="""
        y = 0  # a sigmoid stays above this
        lowest_answer = {"output": y, "freight": 1237 + (y + 1) / 2 * (21804 - 1237)}
    """,
    mistakes=[
        Mistake("−1 is the lowest target. The output units are sigmoids: can one give −1?", {"y = 0": "y = -1"}),
        Mistake("0.5 is the middle of a sigmoid's range, not its bottom.", {"y = 0": "y = 0.5"}),
        Mistake("The least freight was scaled to −1, not to 0. Put s = 0 into (6.2).", {"(y + 1) / 2": "y"}),
        Mistake("Add the smallest value back at the end: see (6.2).", {"1237 + ": ""}),
    ],
    hints=["The output units are sigmoids. Between which two numbers does a sigmoid stay?", "Put s = 0 into (6.2)."],
    afterword="That is the height of the flat line for freight. The same formula gives 24,294 for passengers.",
)


def _judge_repair(settings: dict[str, Any]) -> tuple[bool, str]:
    from bp_course.problems import datasets, traffic

    X, T = datasets.traffic()
    fitted = traffic.fit(X, T, output=settings["output"], momentum=settings["momentum"], monitor="all")
    errors = traffic.percentage_errors(fitted.predict(X), T)
    words = _("The fit's MAPE is {passengers:.1f}% for passengers and {freight:.1f}% for freight.").format(
        passengers=errors[0], freight=errors[1]
    )
    return bool((errors < traffic.GOOD_FIT).all()), words


third_repair = Target(
    name="third_repair",
    title="a repair of your own",
    task=r"""
        Keep the published $\eta = 0.035$ and the targets in $[-1, 1]$. With the error of all samples, and start 0, find
        an output, `"sigmoid"` or `"linear"`, and a momentum that bring the MAPE below 2% for passengers and 6% for
        freight. Use (5.2).
    """,
    starter='third_repair = {"output": ..., "momentum": ...}',
    solution='third_repair = {"output": "linear", "momentum": 0}',
    judge=_judge_repair,
    needs='an "output", "sigmoid" or "linear", and a "momentum" between 0 and 1',
    mistakes=[
        Mistake(
            "No momentum can take a sigmoid below zero, where 28 of the targets lie.",
            {"linear": "sigmoid"},
            when=lambda settings: settings["output"] == "sigmoid",
        ),
        Mistake(
            "The effective rate η/(1 − α) of (5.2) is still too high, so the steps overshoot. Lower the momentum.",
            {": 0}": ": 0.9}"},
            when=lambda settings: settings["output"] == "linear",
        ),
    ],
    hints=[
        "The repaired run has η/(1 − α) = 0.0035/0.1 = 0.035.",
        "Which α gives the same effective rate when η = 0.035? And which output can go below zero?",
    ],
)


def _tables(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    """Columns of unlike sizes, of either sign, and new rows that lie beyond the old ones at both ends."""
    cases = []
    for old, new, columns in [(5, 2, 3), (3, 4, 2), (3, 3, 3)]:
        sizes = 10.0 ** np.arange(columns)
        cases.append((sizes * rng.uniform(-1, 3, (old, columns)), sizes * rng.uniform(-5, 7, (new, columns))))
    return cases


scale_new = Function(
    name="scale_new",
    title="scale the new years",
    task="""
        A network was trained on the table `old`, with each column scaled to $[-1, 1]$ by (6.1). Scale the rows of `new`
        so that they can be given to that network. Both are arrays with one row a year.
    """,
    starter="""
        def scale_new(old, new):
            scaled = ...
            return scaled
    """,
    solution="""
        def scale_new(old, new):
            lowest, highest = old.min(axis=0), old.max(axis=0)
            return 2 * (new - lowest) / (highest - lowest) - 1
    """,
    cases=_tables,
    returns=["scaled"],
    mistakes=[
        Mistake(
            "You scaled the new data by its own range. (6.1) must use the training range: after fitting on 10, 20, 30, "
            "the values 35, 40 scale to 1.5, 2.0, and not to −1, 1.",
            {"old.m": "new.m"},
        ),
        Mistake(
            "You took the range of old and new together. The network learnt with the range of `old` alone, and (6.1) "
            "must not change after training.",
            {"old.m": "np.vstack([old, new]).m"},
        ),
        Mistake(
            "You used one range for the whole table. In (6.1) each column has its own: use `axis=0`.",
            {"axis=0": ""},
        ),
        Mistake(
            "You clipped the result to [−1, 1], so every later year would look like the last one. (6.1) does not clip.",
            {"return 2": "return np.clip(2", ") - 1": ") - 1, -1, 1)"},
        ),
        Mistake("That scales to [0, 1]. Double it and subtract 1: see (6.1).", {"2 * ": "", ") - 1": ")"}),
        Mistake(
            "You used the range of each row. In (6.1) each column has its own: use `axis=0`.",
            {"axis=0": "axis=1"},
            {"axis=0": "axis=1, keepdims=True"},
        ),
        brackets("new - lowest", "highest - lowest"),
        Mistake("That scales `old`. Take the range from `old`, and apply it to `new`.", {"(new - ": "(old - "}),
        Mistake("That scales to [0, 2]. Subtract 1 at the end: see (6.1).", {") - 1": ")"}),
        Mistake(
            "That standardises by the mean and the standard deviation. (6.1) uses the minimum and the maximum.",
            {"2 * (new - lowest) / (highest - lowest) - 1": "(new - old.mean(axis=0)) / old.std(axis=0)"},
        ),
    ],
    hints=[
        "A scaled value must mean to the network what it meant in training. Whose minimum and maximum, then?",
        "`old.min(axis=0)` gives the minimum of each column.",
    ],
)

year_ahead = Function(
    name="year_ahead",
    title="find the bug in a backtest",
    task="""
        `values` holds one quantity, year by year, and `year` is an index into it, counted from 0. `np.diff` gives the
        changes from each entry to the next. This function should give the naive forecast of `values[year]`, made a
        year before. It runs without an error, but it is not a fair test. Find out why, and fix it.
    """,
    starter="""
        def year_ahead(values, year):
            mean_change = np.diff(values).mean()
            return values[year - 1] + mean_change
    """,
    solution="""
        def year_ahead(values, year):
            mean_change = np.diff(values[:year]).mean()
            return values[year - 1] + mean_change
    """,
    cases=lambda rng: [
        (rng.uniform(-6, 7, years).cumsum(), year) for years, year in [(8, 4), (10, 7), (7, 5), (12, 11), (5, 2)]
    ],
    returns=["forecast"],
    mistakes=[
        Mistake(
            "The mean change is taken over all the years, so the future leaks into the forecast.",
            {"values[:year]": "values[:]"},
        ),
        Mistake(
            "The mean change still includes the year to be forecast. The past ends just before it.",
            {"[:year]": "[: year + 1]"},
            {"(values[:year])": "(values)[:year]"},
        ),
        Mistake(
            "The mean change leaves out the last known year. A slice already stops before its end.",
            {"[:year]": "[: year - 1]"},
        ),
        Mistake(
            "That is the last change alone. The naive forecast adds the mean of all the past changes.",
            {".mean()": "[-1]"},
        ),
    ],
    hints=[
        "Which entries of `values` were known a year before? Which does the function read?",
        "`values[:year]` holds the entries before `values[year]`. The mean change may use only those.",
    ],
    afterword="Using the future is called data leakage. Scaling by the range of all the years is another case.",
)

EXERCISES = [lowest_answer, third_repair, scale_new, year_ahead]
