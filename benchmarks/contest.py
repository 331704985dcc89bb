"""Lesson 07's contest, with the 50 starts as one array axis, against one start after another."""

import time
from collections.abc import Callable

import numpy as np

from bp_course import Run, contest
from bp_course.methods import Method
from bp_helpers import Network

SEEDS = 50
CHECKED_EPOCHS = 10  # some rules are chaotic, so later on the two orders of rounding drift apart


def together(problem: contest.Problem, rule: Method, starts: list[Network], epochs: int) -> list[Run]:
    return problem.trainer(starts, rule).advance(epochs).runs()


def in_turn(problem: contest.Problem, rule: Method, starts: list[Network], epochs: int) -> list[Run]:
    return [together(problem, rule, [start], epochs)[0] for start in starts]


def seconds(way: Callable[..., list[Run]], *arguments: object) -> float:
    began = time.process_time()
    way(*arguments, contest.EPOCHS)
    return time.process_time() - began


def main() -> None:
    total = np.zeros(2)
    print(f"{'':28}{'together, s':>12}{'in turn, s':>12}{'ratio':>8}")

    def report(label: str, times: np.ndarray) -> None:
        print(f"{label:28}{times[0]:12.3f}{times[1]:12.3f}{times[1] / times[0]:8.1f}")

    for problem in contest.PROBLEMS.values():
        starts, subtotal = [problem.start(seed) for seed in range(SEEDS)], np.zeros(2)
        for name, rule in contest.classic_rules(problem).items():
            both = (way(problem, rule, starts, CHECKED_EPOCHS) for way in (together, in_turn))
            for stacked, alone in zip(*both, strict=True):
                np.testing.assert_allclose(stacked.errors, alone.errors, rtol=1e-7)
            times = np.array([seconds(way, problem, rule, starts) for way in (together, in_turn)])
            report(f"  {name}", times)
            subtotal += times
        report(problem.name, subtotal)
        total += subtotal
    report("whole contest", total)


if __name__ == "__main__":
    main()
