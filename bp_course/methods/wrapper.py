"""What is common to rules that add something to another rule."""

from dataclasses import dataclass, field
from typing import Any

from bp_course.language import _
from bp_helpers import Array

from .base import BuiltIn, Method, State
from .momentum import Momentum


@dataclass
class Wrapper(BuiltIn):
    """Needs what `rule` needs, and stalls when it stalls. The settings of `rule` can be read and set on the wrapper."""

    rule: Method = field(default_factory=Momentum)

    vectorised = True

    def __post_init__(self) -> None:
        if not isinstance(self.rule, Method):
            raise TypeError(
                _("{rule} takes another rule first, such as methods.Momentum(0.1, 0.9); got {value!r}.").format(
                    rule=type(self).__name__, value=self.rule
                )
            )
        self.needs_whole_batch, self.needs_least_squares = self.rule.needs_whole_batch, self.rule.needs_least_squares

    @property
    def slope_offset(self) -> float:  # type: ignore[override]
        return self.rule.slope_offset

    def step(self, now: State) -> Array:
        step = self.rule.step(now)
        self.stalled, self.stall_reason = self.rule.stalled, self.rule.stall_reason
        return step

    def __getattr__(self, name: str) -> Any:
        if name == "rule" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.rule, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not self._declares(name) and hasattr(self, name):
            setattr(self.rule, name, value)
        else:
            super().__setattr__(name, value)
