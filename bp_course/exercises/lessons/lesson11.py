"""Lesson 11: your own data."""

from bp_course.exercises.exercise import Mistake
from bp_course.exercises.function import Function
from bp_course.exercises.numbers import Numbers

two_parts = Numbers(
    name="two_parts",
    title="a forecast in two parts",
    task=r"""
        The training inputs run from 0 to 10, and their linear fit is $3x + 2$. The network has learnt the residuals
        $r(x) = 0.2\,(x - 4)^2 - 1$. Use (11.1) to forecast for $x = 6$ and for $x = 15$.
    """,
    starter='two_parts = {"at 6": ..., "at 15": ...}',
    solution="""
        def prediction(x):
            nearest = np.clip(x, 0, 10)
            return 3 * x + 2 + (0.2 * (nearest - 4) ** 2 - 1)


        two_parts = {"at 6": prediction(6), "at 15": prediction(15)}
    """,
    tolerance=0.002,
    mistakes=[
        Mistake(
            "The network was asked about x = 15. In (11.1) it sees the nearest training input, 10.",
            {"np.clip(x, 0, 10)": "x"},
        ),
        Mistake(
            "The line has been stopped at x = 10 too. In (11.1) only the network's input is clipped.",
            {"3 * x": "3 * nearest"},
        ),
        Mistake(
            "Outside the range the network is not dropped. In (11.1) it holds its value at x = 10.",
            {"** 2 - 1)": "** 2 - 1) * (x <= 10)"},
        ),
        Mistake("A residual is target minus line, so it is added to the line: see (11.1).", {"+ (0.2": "- (0.2"}),
        Mistake(
            "That is only one of the two parts. In (11.1) the forecast is the line plus the residual.",
            {"3 * x + 2 + ": ""},
            {" + (0.2 * (nearest - 4) ** 2 - 1)": ""},
        ),
    ],
    hints=[
        "Work out the line and the residual separately, then add them.",
        "For x = 15 the line takes 15, and r takes 10.",
    ],
)

lagged = Function(
    name="lagged",
    title="find the leak",
    task="""
        Each row of `X` should hold the `lags` values that came before its target, oldest first. For 1, 2, 3, 4 and two
        lags, `X` is `[[1, 2], [2, 3]]` and `T` is `[3, 4]`. With this version every backtest is perfect. Mend it.
    """,
    starter="""
        def lagged(values, lags):
            X = [values[now - lags + 1 : now + 1] for now in range(lags, len(values))]
            T = values[lags:]
            return X, T
    """,
    solution="""
        def lagged(values, lags):
            X = [values[now - lags : now] for now in range(lags, len(values))]
            T = values[lags:]
            return X, T
    """,
    cases=lambda rng: [(rng.normal(size=count), lags) for count, lags in ((6, 2), (9, 3), (5, 1))],
    returns=["X", "T"],
    mistakes=[
        Mistake(
            "The values are right, but each row has the newest first.", {"now - lags : now]": "now - lags : now][::-1]"}
        ),
        Mistake("Each target is still the last input of its own row.", {"values[lags:]": "values[lags - 1 : -1]"}),
        Mistake(
            "Only one end of the slice has moved. Each row needs exactly `lags` values, so move both ends.",
            {"now - lags : now]": "now - lags + 1 : now]"},
            {"now - lags : now]": "now - lags : now + 1]"},
        ),
    ],
    hints=[
        "Try it on [1, 2, 3, 4]. Where else does each target appear?",
        "The target is `values[now]`, so the slice must stop before `now`.",
    ],
    afterword="When a backtest looks too good, look for the target among the inputs.",
)

EXERCISES = [two_parts, lagged]
