"""Why a run stops."""

from typing import Literal, get_args

Outcome = Literal["epochs", "goal", "diverged", "validation", "stalled"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
RUNNING, GOAL, DIVERGED, VALIDATION, STALLED = range(len(OUTCOMES))

# A run has diverged when E is this many times its first value, or this many times 1 if that is more.
BLOW_UP = 1e8


def judge(error: float, largest_miss: float, limit: float, goal: float, tolerance: float) -> int:
    """What one epoch's result means for a run. The compiled loop calls this too."""
    if not error <= limit:  # true of NaN
        return DIVERGED
    return GOAL if error <= goal or largest_miss <= tolerance else RUNNING
