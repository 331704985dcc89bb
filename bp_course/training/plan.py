"""The options of a run, checked."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from bp_course.checks import require_between, require_one_of, whole_number
from bp_course.language import _

Monitor = Literal["all", "running", "last_sample"]

DEFAULT_EPOCHS = 1000
# With no rule named, more samples than this are taken in shuffled batches, for about so many updates.
MOST_SAMPLES_IN_ONE_BATCH, DEFAULT_BATCH_SIZE, DEFAULT_UPDATES = 256, 64, 4000
FEWEST_DEFAULT_EPOCHS = 10


@dataclass(frozen=True)
class Plan:
    """How the samples are taken and when a run stops. A threshold that is not set is minus infinity."""

    batch_size: int
    whole_batch: bool
    shuffle: bool
    monitor: Monitor
    goal: float
    tolerance: float
    min_gradient: float
    every_epoch: bool  # False: E is wanted at the end alone
    default_epochs: int


def make_plan(
    samples: int,
    *,
    rule_named: bool,
    batch_size: int | Literal["auto"] | None,
    shuffle: bool | None,
    monitor: Monitor,
    thresholds: dict[str, float | None],
    every_epoch: bool,
) -> Plan:
    """The plan for this many `samples`. `thresholds` has goal, tolerance and min_gradient; see `train` for the rest."""
    if batch_size == "auto":
        in_batches = not rule_named and samples > MOST_SAMPLES_IN_ONE_BATCH and thresholds["min_gradient"] is None
        batch_size = DEFAULT_BATCH_SIZE if in_batches else None
    size = samples if batch_size is None else min(whole_number("batch_size", batch_size, 1), samples)
    require_one_of("monitor", monitor, get_args(Monitor))
    if monitor == "last_sample" and size > 1:
        raise ValueError(_('monitor="last_sample" needs batch_size=1.'))
    if thresholds["min_gradient"] is not None and (size < samples or monitor != "all"):
        raise ValueError(_('min_gradient needs all the samples in each update: use batch_size=None and monitor="all".'))
    given = {name: _threshold(name, value) for name, value in thresholds.items()}
    enough = min(max(DEFAULT_UPDATES * size // samples, FEWEST_DEFAULT_EPOCHS), DEFAULT_EPOCHS)
    return Plan(
        batch_size=size,
        whole_batch=size == samples,
        shuffle=size < samples and (not rule_named if shuffle is None else shuffle),
        monitor=monitor,
        every_epoch=every_epoch or any(value is not None for value in thresholds.values()),
        default_epochs=DEFAULT_EPOCHS if rule_named else enough,
        **given,
    )


def _threshold(name: str, value: float | None) -> float:
    if value is None:
        return -np.inf
    require_between(name, value, 0)
    return float(value)
