"""Times several ways of doing one job, turn about, so that a busy moment hurts them alike."""

import time
from collections.abc import Callable


def best_seconds(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """The shortest wall time of each job. A first, untimed call lets it compile."""
    for job in jobs:
        job()
    rounds = [[_seconds(job) for job in jobs] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def _seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def report(work: str, ours: float, peer: str, theirs: float, unit: str, target: float) -> None:
    verdict = "met" if theirs / ours >= target else "MISSED"
    print(
        f"{work:<44} ours {ours:8.1f} {unit}, {peer} {theirs:8.1f} {unit}: {theirs / ours:6.2f}x "
        f"(target {target:g}x, {verdict})",
        flush=True,
    )
