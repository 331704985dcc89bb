"""`forecast` from inputs, beside linear regression, naive baselines and a tuned MLPRegressor; and its growth.

python benchmarks/forecast.py [tuning | held-back | growth]
"""

import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from forecast_tables import HELD_BACK, TUNED_ON, Task
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bp_course import classify, forecast
from bp_course.own_data.cleaning.sources import from_file
from bp_course.own_data.engine.splits import FOLDS
from bp_course.own_data.jobs.from_inputs import DECAYS, EPOCHS, HIDDEN_SIZES


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """What `work` returns, and the processor time that it takes."""
    start = time.process_time()
    return work(), time.process_time() - start


def scaled(regressor: Any) -> TransformedTargetRegressor:
    return TransformedTargetRegressor(make_pipeline(StandardScaler(), regressor), transformer=StandardScaler())


def tuned_network(is_series: bool) -> GridSearchCV:
    """The same sizes, decays, folds and epochs, by L-BFGS, which suits small tables better than Adam does."""
    grid = {
        "regressor__mlpregressor__hidden_layer_sizes": [(size,) for size in HIDDEN_SIZES],
        "regressor__mlpregressor__alpha": DECAYS,
    }
    network = MLPRegressor(activation="tanh", solver="lbfgs", max_iter=EPOCHS, random_state=0)
    folds = TimeSeriesSplit(FOLDS) if is_series else FOLDS
    return GridSearchCV(scaled(network), grid, cv=folds, scoring="neg_mean_squared_error")


def errors(task: Task) -> dict[str, float]:
    """Root mean square errors on the last fifth, which nothing sees until it is scored."""
    cut = len(task.table) * 4 // 5
    X, t = task.as_numbers(), task.table[task.target].to_numpy(dtype=float)
    past, new = task.table.iloc[:cut], task.table.iloc[cut:].drop(columns=task.target)
    result, ours = timed(lambda: forecast(past, task.inputs, task.target, new, series=task.is_series, quiet=True))
    network, theirs = timed(lambda: tuned_network(task.is_series).fit(X[:cut], t[:cut]))

    def error(predicted: Any) -> float:
        return float(np.sqrt(np.mean((predicted - t[cut:]) ** 2)))

    naive: list[Any] = [t[:cut].mean()]
    if task.is_series:
        naive += [t[cut - 1], t[cut - 1] + np.diff(t[:cut]).mean() * np.arange(1, len(new) + 1)]
    if "1 before" in task.inputs:  # a baseline knows what the model knows
        naive.append(t[cut - 1 : -1])
    return {
        "forecast": error(result.predictions[task.target].to_numpy()),
        "linear": error(scaled(LinearRegression()).fit(X[:cut], t[:cut]).predict(X[cut:])),
        "naive": min(map(error, naive)),
        "MLP": error(network.predict(X[cut:])),
        "in band": np.mean((result.low[task.target] <= t[cut:]) & (t[cut:] <= result.high[task.target])),
        "s": ours,
        "MLP, s": theirs,
    }


def accuracy(title: str, tasks: dict[str, Callable[[], Task]]) -> None:
    found = pd.DataFrame({name: errors(task()) for name, task in tasks.items()}).T
    found["/ better baseline"] = found["forecast"] / found[["linear", "naive"]].min(axis=1)
    found["/ MLP"] = found["forecast"] / found["MLP"]
    print(f"\n{title}\n{found.round(2).to_string()}")
    for name, ratios in found[["/ better baseline", "/ MLP"]].items():
        print(f"error {name}: geometric mean {np.exp(np.log(ratios).mean()):.3f}, worst {ratios.max():.2f}")
    print(f"The grid search takes {found['MLP, s'].sum() / found['s'].sum():.1f} times as long, with no backtest.")


def growth() -> None:
    print("\nSeconds, and peak MB, for five inputs and a curved target")
    for rows in (100, 2_000, 20_000, 200_000):
        rng = np.random.default_rng(0)
        table = pd.DataFrame(rng.uniform(-2, 2, (rows, 5)), columns=list("abcde"))
        table["y"] = np.sin(2 * table["a"]) + table["b"] * table["c"] + rng.normal(0, 0.1, rows)
        series = pd.DataFrame({"hour": pd.date_range("2000", periods=rows, freq="h"), "y": table["y"].cumsum()})
        jobs = {
            "read": partial(from_file, table.round(4).to_csv(index=False).encode()),
            "forecast": partial(forecast, table, list("abcde"), "y", table.head(), quiet=True),
            "horizon": partial(forecast, series, targets="y", horizon=12, quiet=True),
            "classify": partial(classify, table.assign(y=table["y"] > 0), list("abcde"), "y", table.head(), quiet=True),
        }
        found = []
        for name, job in jobs.items():
            seconds = timed(job)[1]
            tracemalloc.start()  # in a second run, because tracing slows it
            job()
            found.append(f"{name} {seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
            tracemalloc.stop()
        print(f"{rows:7,} rows: {'; '.join(found)}", flush=True)


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    warm_up = TUNED_ON["traffic"]()
    forecast(warm_up.table, warm_up.inputs, warm_up.target, horizon=1, hidden=3, quiet=True)
    parts = {
        "tuning": lambda: accuracy("Tables used in tuning", TUNED_ON),
        "held-back": lambda: accuracy("Tables held back", HELD_BACK),
        "growth": growth,
    }
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
