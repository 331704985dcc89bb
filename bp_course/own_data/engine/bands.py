"""The band round a forecast, which should hold nine true values in ten. It comes from the held-back errors."""

import numpy as np

from bp_helpers import Array

from .evaluation import Predictions

RMSE_FACTOR = 1.8  # a normal distribution needs 1.645, but the future surprises more than the past did


def margins_by_size(held: Predictions, predicted: Array, distances: Array | None) -> Array:
    """Half the band's width for values `predicted` from inputs, at these `distances` in time from the known rows.

    It follows the size of the prediction, if the `held`-back errors clearly do.
    """
    residuals, widths, independent = np.abs(held.actual - held.chosen), np.ones(len(predicted)), len(set(held.rows))
    if distances is not None:
        steps = np.maximum(held.steps.round(), 1)
        power = _growth(residuals**2, steps) / 2
        residuals, widths = residuals / steps**power, np.maximum(distances, 1) ** power
        independent /= steps.max() ** min(2 * power, 1)
    r = np.corrcoef(held.chosen, residuals)[0, 1] if np.ptp(held.chosen) and np.ptp(residuals) else 0.0
    if r**2 * independent > 4:  # twice the standard error of a correlation
        line, least = np.polynomial.Polynomial.fit(held.chosen, residuals, 1), residuals.mean() / 5
        residuals, widths = (
            residuals / np.maximum(line(held.chosen), least),
            widths * np.maximum(line(predicted), least),
        )
    return widths * np.quantile(residuals, 0.9) * (1 + 1.5 / max(independent, 1.5))


def margins_by_step(held: Predictions, sizes: Array, horizon: int) -> Array:
    """Half the band's width at each step of a `horizon`. `sizes` compares the series at each origin with its end."""
    squares = ((held.chosen - held.actual) / sizes) ** 2
    power = _growth(squares, held.steps)
    independent = max(np.sum(held.steps == held.steps.min()) / horizon ** min(power / 2, 0.5), 1)
    spread = np.sqrt(np.mean(squares / held.steps**power) * np.arange(1, horizon + 1) ** power)
    return RMSE_FACTOR * (1 + 0.5 / independent) * spread


def _growth(squares: Array, steps: Array) -> float:
    """The power of the `steps` with which squared errors grow. With few origins it is near 1, as in a random walk."""
    tested, which, counts = np.unique(steps, return_inverse=True, return_counts=True)
    means = np.bincount(which, squares) / counts
    if len(tested) < 2 or not means.all():
        return 1.0
    measured = np.clip(np.polyfit(np.log(tested), np.log(means), 1, w=np.sqrt(counts))[0], 0, 3)
    return float(1 + (measured - 1) * counts.max() / (counts.max() + 3))
