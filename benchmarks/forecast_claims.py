"""What `forecast` and `classify` claim, beside the truth, on simulated tables.

python benchmarks/forecast_claims.py [SEEDS] [FIRST SEED] [NAME ...]

Each process gives a table, and further rows whose targets the model never sees. The claimed score is the held-back
one, and the true score is that on the further rows. An RMSE is pooled over the seeds. The aims: accuracy within 5
points, RMSE within a quarter, and 83% to 96% of the true values in the 90% band.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from bp_course import classify, forecast


class Case(NamedTuple):
    """The target is the column y. With no `inputs`, the `further` rows are the next steps."""

    table: pd.DataFrame
    further: pd.DataFrame
    inputs: list[str]
    is_classes: bool = False


def days(count: int, frequency: str = "D") -> pd.DatetimeIndex:
    return pd.date_range("2020-01-01", periods=count, freq=frequency)


def noise(rng: Generator, rows: int) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("abc"))


def cut(rows: pd.DataFrame, last: int, inputs: str, is_classes: bool = False) -> Case:
    return Case(rows[:-last], rows[-last:], inputs.split(), is_classes)


def subjects(
    rng: Generator, count: int, visits: int, is_classes: bool, name: str = "subject", dated: bool = False
) -> Case:
    """Each subject's visits are nearly equal, and its target has nothing to do with them."""
    own = noise(rng, count + 200).assign(
        y=rng.integers(2, size=count + 200) if is_classes else rng.normal(0, 3, count + 200)
    )
    rows = own.loc[own.index.repeat(visits)].reset_index(names=name)
    rows[list("abc")] += 0.02 * noise(rng, len(rows))
    rows["y"] += 0 if is_classes else rng.normal(0, 0.2, len(rows))
    if dated:
        rows["date"] = np.tile(days(visits, "MS"), count + 200)
    return cut(rows, 200 * visits, "a b c", is_classes)


def copied(rng: Generator, copies: int) -> Case:
    rows = noise(rng, 1100).assign(y=rng.integers(2, size=1100))
    return Case(pd.concat([rows[:100]] * copies, ignore_index=True), rows[100:], list("abc"), True)


def numbered(rng: Generator) -> Case:
    rows = noise(rng, 1100).assign(y=rng.integers(2, size=1100))
    rows = pd.concat([rows[:100].sort_values("y"), rows[100:]]).assign(学号=range(2023001, 2024101))
    return cut(rows, 1000, "学号 a b", True)


def equal_classes(rng: Generator) -> Case:
    return cut(noise(rng, 1089).assign(y=list("ABC") * 363), 999, "a b c", True)


def circle(rng: Generator) -> Case:
    rows = noise(rng, 1200)
    return cut(rows.assign(y=rows["a"] ** 2 + rows["b"] ** 2 + rng.normal(0, 0.5, 1200) > 1.4), 1000, "a b c", True)


def up_in_ten_days(rng: Generator) -> Case:
    price = rng.normal(size=510).cumsum()
    return cut(noise(rng, 500).cumsum().assign(date=days(500), y=price[10:] > price[:-10]), 100, "a b c", True)


def two_shops(rng: Generator, inputs: str) -> Case:
    rows = noise(rng, 320).assign(date=days(160).repeat(2), shop=["north", "south"] * 160)
    level = 50 + rng.normal(size=(160, 2)).cumsum(axis=0).ravel()
    rows["b"] = rng.normal(size=160).cumsum().repeat(2)
    return cut(rows.assign(y=level + 2 * rows["a"] + rng.normal(0, 0.5, 320)), 20, inputs)


def drifting(rng: Generator, rows: int) -> pd.DataFrame:
    table = noise(rng, rows).cumsum().assign(date=days(rows))
    return table.assign(y=50 + 0.5 * table["a"] + rng.normal(0, 0.5, rows).cumsum() + rng.normal(0, 0.3, rows))


def gap(rng: Generator, length: int) -> Case:
    rows = drifting(rng, 300)
    missing = rows.index[rng.integers(40, 240) :][:length]
    return Case(rows.drop(missing), rows.loc[missing], list("abc"))


def steady(rng: Generator, rows: int, ahead: int) -> Case:
    table = noise(rng, rows + ahead).assign(date=days(rows + ahead))
    return cut(
        table.assign(y=20 + 3 * np.sin(2 * table["a"]) + table["b"] + rng.normal(size=len(table))), ahead, "a b c"
    )


def trend(rng: Generator) -> Case:
    rows = pd.DataFrame({"year": range(1990, 2018), "a": 20 + rng.normal(2, 1, 28).cumsum()})
    return cut(rows.assign(y=3 * rows["a"] + rng.normal(0, 2, 28).cumsum()), 3, "a")


def lagged(rng: Generator) -> Case:
    rows = pd.DataFrame({"date": days(230), "y": 100 + rng.normal(size=230).cumsum()})
    return cut(rows.assign(a=rows["y"].shift(1)), 30, "a")


def proportional(rng: Generator, lowest: float, highest: float) -> Case:
    x = np.append(rng.uniform(1, 100, 300), rng.uniform(lowest, highest, 500))
    return cut(pd.DataFrame({"a": x, "y": 2 * x * (1 + rng.normal(0, 0.1, 800))}), 500, "a")


def separate(rng: Generator, rows: int) -> Case:
    table = noise(rng, rows + 500)
    return cut(table.assign(y=table["a"] * table["b"] + 2 * table["c"] + rng.normal(0, 0.5, len(table))), 500, "a b c")


def walk(rng: Generator, rows: int, horizon: int) -> Case:
    return cut(
        pd.DataFrame({"date": days(rows + horizon, "B"), "y": 100 + rng.normal(0, 1.5, rows + horizon).cumsum()}),
        horizon,
        "",
    )


def seasonal(rng: Generator, fewest: int) -> Case:
    months = np.arange(fewest + rng.integers(4) + 12)
    y = 200 + months + 30 * np.sin(months * np.pi / 6) + rng.normal(0, 6, len(months))
    return cut(pd.DataFrame({"month": days(len(months), "MS"), "y": y}), 12, "")


PROCESSES: dict[str, Callable[[Generator], Case]] = {
    "subjects, classes": partial(subjects, count=30, visits=6, is_classes=True),
    "dated subjects, classes": partial(subjects, count=30, visits=6, is_classes=True, name="mouse", dated=True),
    "subjects, numbers": partial(subjects, count=20, visits=5, is_classes=False),
    "each row twice": partial(copied, copies=2),
    "each row three times": partial(copied, copies=3),
    "row numbers": numbered,
    "three equal classes": equal_classes,
    "a circle": circle,
    "up in ten days": up_in_ten_days,
    "two shops": partial(two_shops, inputs="a b shop"),
    "two shops, by date": partial(two_shops, inputs="a date"),
    "a gap of 20": partial(gap, length=20),
    "a gap of 3": partial(gap, length=3),
    "drifting, 8 ahead": lambda rng: cut(drifting(rng, 108), 8, "a b c"),
    "drifting, 40 ahead": lambda rng: cut(drifting(rng, 240), 40, "a b c"),
    "steady, 10 ahead": partial(steady, rows=150, ahead=10),
    "25 years of growth": trend,
    "a lag": lagged,
    "proportional, top fifth": partial(proportional, lowest=80, highest=100),
    "proportional, bottom fifth": partial(proportional, lowest=1, highest=20),
    "200 cases": partial(separate, rows=200),
    "25 cases": partial(separate, rows=25),
    "a walk of 120": partial(walk, rows=120, horizon=5),
    "a walk of 20": partial(walk, rows=20, horizon=5),
    "24 to 27 months": partial(seasonal, fewest=24),
    "36 to 39 months": partial(seasonal, fewest=36),
}


def trial(case: Case) -> dict[str, float]:
    """The claimed and the true accuracy or squared error, and the share in the band."""
    t, new = case.further["y"].to_numpy(), case.further.drop(columns="y")
    if case.is_classes:
        classes = classify(case.table, case.inputs, "y", new, quiet=True)
        return {"claimed": classes.backtest["y"].iloc[0], "true": np.mean(classes.predictions["y"].to_numpy() == t)}
    question: dict[str, Any] = {"new": new} if case.inputs else {"horizon": len(t)}
    result = forecast(case.table, case.inputs, "y", quiet=True, **question)
    y, low, high = (part["y"].to_numpy() for part in (result.predictions, result.low, result.high))
    in_band = np.mean((low <= t) & (t <= high))
    return {"claimed": result.backtest["y"].iloc[0] ** 2, "true": np.mean((y - t) ** 2), "in band": in_band}


def measure(name: str, seeds: range) -> pd.Series:
    """The claimed and the true score of the process `name`: accuracy in per cent, or else RMSE and the band's share."""
    found = pd.DataFrame([trial(PROCESSES[name](np.random.default_rng(seed))) for seed in seeds]).mean()
    if "in band" not in found:
        return 100 * found
    return pd.concat([np.sqrt(found[["claimed", "true"]]), 100 * found[["in band"]]])


def main() -> None:
    count, first, *_rest = [*(int(word) for word in sys.argv[1:] if word.isdigit()), 0, 0]
    words = [word for word in sys.argv[1:] if not word.isdigit()]
    for name in (name for name in PROCESSES if not words or any(word in name for word in words)):
        found = measure(name, range(first, first + (count or 30)))
        print(f"{name:28}" + ", ".join(f"{measure} {value:.3g}" for measure, value in found.items()), flush=True)


if __name__ == "__main__":
    main()
