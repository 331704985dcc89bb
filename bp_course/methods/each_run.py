"""Lets a rule that was written for one run move many."""

import copy
from functools import partial
from typing import Any

import numpy as np

from bp_course.language import _
from bp_helpers import Array

from .base import Method, State
from .wrapper import Wrapper


def for_runs(rule: Method, runs: int) -> Method:
    """A copy of `rule` whose `step` moves this many `runs` at once."""
    if not rule.vectorised:
        return EachRun([copy.deepcopy(rule) for _ in range(runs)])
    rule = copy.deepcopy(rule)
    if isinstance(rule, Wrapper):
        rule.rule = for_runs(rule.rule, runs)
    return rule


def checked_step(rule: Method, now: State) -> Array:
    """What `rule` returns for the state `now`, or a refusal if that is not a step."""
    step = rule.step(now)
    if getattr(step, "shape", None) == now.weights.shape or np.shape(step) == now.weights.shape:
        return np.asarray(step, dtype=now.weights.dtype)
    name = type(rule).__name__
    if step is None:
        raise ValueError(_("{name}.step returned nothing. Is a `return` missing?").format(name=name))
    raise ValueError(
        _("{name}.step must return shape {needed}, like now.weights; got {shape}.").format(
            name=name, needed=now.weights.shape, shape=np.shape(step)
        )
    )


class EachRun(Method):
    """Steps each run by its own rule in `copies`. A setting is read from the first copy, and set on all."""

    vectorised = True

    def __init__(self, copies: list[Method]) -> None:
        self.copies = copies

    @property
    def slope_offset(self) -> float:  # type: ignore[override]
        return self.copies[0].slope_offset

    def step(self, now: State) -> Array:
        steps = np.empty_like(now.weights)
        for run, rule in enumerate(self.copies):
            # The rule may keep or change what it is given.
            own = State(
                now.weights[run].copy(), now.gradient[run].copy(), now.error[run, 0], now.last_step[run].copy(),
                now.update, now.epoch, now.samples, now.rng, now.objective, partial(_error_at, now, run),
            )  # fmt: skip
            try:
                steps[run] = checked_step(rule, own)
            except IndexError as problem:
                problem.add_note(
                    _(
                        "{rule}.step is given one run, so its arrays have one axis. Leave out any axis=1, "
                        "or put `vectorised = True` in the class to be given a row for each run."
                    ).format(rule=type(rule).__name__)
                )
                raise
        stalled = [bool(rule.stalled) for rule in self.copies]
        self.stalled = any(stalled) and np.array(stalled)[:, None]
        if any(stalled):
            self.stall_reason = self.copies[stalled.index(True)].stall_reason
        return steps

    def keep_runs(self, keep: Any) -> None:
        self.copies = [rule for rule, kept in zip(self.copies, keep, strict=True) if kept]

    def __getattr__(self, name: str) -> Any:
        if name == "copies" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.copies[0], name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("copies", "stalled", "stall_reason"):
            super().__setattr__(name, value)
        else:
            for rule in self.copies:
                setattr(rule, name, value)


def _error_at(now: State, run: int, weights: Array, only: Any = None) -> float:
    trial = np.asarray(weights)[None]
    return now.error_at(trial if len(now.weights) == 1 else np.broadcast_to(trial, now.weights.shape), run)[run, 0]
