"""What is common to rules that add something to another rule."""

from dataclasses import dataclass, field

from bp_helpers import Array

from .base import Method, Position
from .momentum import Momentum


@dataclass
class Wrapper(Method):
    """Needs what `rule` needs, and stalls when it stalls."""

    rule: Method = field(default_factory=Momentum)

    def __post_init__(self) -> None:
        if not isinstance(self.rule, Method):
            raise TypeError(
                f"{type(self).__name__} takes another rule first, such as methods.Momentum(0.1, 0.9); "
                f"got {self.rule!r}."
            )
        self.needs_whole_batch, self.slope_offset = self.rule.needs_whole_batch, self.rule.slope_offset

    def step(self, now: Position) -> Array:
        step = self.rule.step(now)
        self.stalled, self.stall_reason = self.rule.stalled, self.rule.stall_reason
        return step
