"""Which samples are trained on, which stop the training, and which are kept for a test."""

from typing import Any, NamedTuple

import numpy as np

from .parameters import Parameters

_RATIOS = {"trainRatio": 0.7, "valRatio": 0.15, "testRatio": 0.15}
DIVIDERS: dict[str, dict[str, Any]] = {
    "": {},
    "dividetrain": {},
    "dividerand": _RATIOS,
    "divideblock": _RATIOS,
    "divideind": {"trainInd": (), "valInd": (), "testInd": ()},
}


class Division(NamedTuple):
    train: Any
    validation: Any
    test: Any


def divide(count: int, divider: str, settings: Parameters, seed: int) -> Division:
    """Column numbers for each of the three parts."""
    if not DIVIDERS[divider]:
        return Division(np.arange(count), np.arange(0), np.arange(0))
    parts = _by_index(count, settings) if divider == "divideind" else _by_ratio(count, divider, settings, seed)
    if len(parts.train) == 0:
        raise ValueError('net.divideParam leaves no sample to train on. Mend it, or set net.divideFcn = "".')
    return parts


def _by_index(count: int, settings: Parameters) -> Division:
    parts = Division(*(np.array(getattr(settings, name), dtype=int) for name in DIVIDERS["divideind"]))
    if (last := np.concatenate(parts).max(initial=0)) >= count:
        raise ValueError(f"net.divideParam names column {last}, but they count from 0 to {count - 1}.")
    return parts


def _by_ratio(count: int, divider: str, settings: Parameters, seed: int) -> Division:
    total = (settings.trainRatio + settings.valRatio + settings.testRatio) or 1
    validation, test = (int(count * ratio / total + 0.5) for ratio in (settings.valRatio, settings.testRatio))
    order = np.random.default_rng(seed).permutation(count) if divider == "dividerand" else np.arange(count)
    train = max(count - validation - test, 0) if settings.trainRatio else 0
    return Division(*map(np.sort, np.split(order, [train, train + validation])))
