"""`classify` beside scikit-learn's MLPClassifier, with scaled inputs and a grid search.

python benchmarks/forecast_classes.py [tuning]

Each table is cut into three stratified parts, and each part is predicted from the other two.
"""

import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd
from forecast import timed
from forecast_tables import CLASSES_HELD_BACK, CLASSES_TUNED_ON, Task
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bp_course import classify
from bp_course.own_data.jobs.classes import DECAYS, SIZE, SMALL_SIZE


def tuned_network(solver: str) -> GridSearchCV:
    """The same sizes, L2 penalties and five folds, with the library's own limit of 200 iterations."""
    grid = {"mlpclassifier__hidden_layer_sizes": [(SMALL_SIZE,), (SIZE,)], "mlpclassifier__alpha": DECAYS}
    network = MLPClassifier(solver=solver, learning_rate_init=0.01, random_state=0)
    return GridSearchCV(make_pipeline(StandardScaler(), network), grid, cv=5)


def scores(task: Task) -> pd.Series:
    X, labels, parts = task.as_numbers(), task.table[task.target].to_numpy(), []
    for known, new in StratifiedKFold(3).split(X, labels):
        past, rows = task.table.iloc[known], task.table.iloc[new]
        result, seconds = timed(partial(classify, past, task.inputs, task.target, rows, quiet=True))
        found = {"classify": 100 * np.mean(result.predictions[task.target] == labels[new]), "classify, s": seconds}
        for solver in ("lbfgs", "adam"):
            network, seconds = timed(partial(tuned_network(solver).fit, X[known], labels[known]))
            found |= {solver: 100 * network.score(X[new], labels[new]), f"{solver}, s": seconds}
        parts.append(found)
    return pd.DataFrame(parts).mean()


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    tasks = CLASSES_TUNED_ON if "tuning" in sys.argv else CLASSES_HELD_BACK
    found = pd.DataFrame({name: scores(task()) for name, task in tasks.items()}).T
    found.loc["mean"] = found.mean()
    print(f"Accuracy in per cent, and seconds\n{found.round(2).to_string()}")


if __name__ == "__main__":
    main()
