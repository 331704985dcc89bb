"""The controls of a lab, which controls.js draws. Each holds exactly the value that it is given, or refuses it."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import traitlets

from bp_course.language import _, listed, significant, with_minus

from .upload import Upload

# The stops of a logarithmic slider within each power of ten: round numbers, about 10% apart.
LADDER = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
MOST_DECIMALS = 10
DIGITS_SHOWN = 6


@dataclass
class Button:
    """A press calls `action`, and the lab redraws. A `primary` button is coloured, and a `hidden` one is not shown."""

    label: str
    action: Callable[[], object]
    primary: bool = False
    hidden: bool = False


class Control(traitlets.HasTraits):
    """A menu with the label `description`, and `options` from words to values. The other controls build on it."""

    kind, disabled, hidden = "menu", False, False
    value: Any = traitlets.TraitType()  # an Any trait would let None pass unchecked

    def __init__(self, description: str, value: Any, options: Mapping[str, Any]) -> None:
        super().__init__()
        self.description, self.options = description, dict(options)
        self.value = value

    @property
    def ends(self) -> list[Any]:
        """Every value of a menu or a checkbox, or the two ends of a slider."""
        return list(self.options.values())

    def checked(self, value: Any) -> Any:
        """`value` as this control would hold it. Raises ValueError if it cannot."""
        if value not in self.ends:
            text = _("In this lab, {label} must be one of {options}; got {value!r}.")
            raise ValueError(text.format(label=self.description, options=listed(map(repr, self.ends)), value=value))
        return self.ends[self.ends.index(value)]

    def parsed(self, text: str) -> Any:
        """The value that the page means by `text`."""
        return self.ends[int(text)]

    def shown(self) -> dict[str, Any]:
        """The value, as the page shows it."""
        return {"position": self.ends.index(self.value)}

    def describe(self) -> dict[str, Any]:
        """What the page needs to draw this control."""
        state = {"disabled": self.disabled, "hidden": self.hidden}
        return {"kind": self.kind, "label": self.description, "options": list(self.options), **state}

    @traitlets.validate("value")
    def _check(self, proposal: dict[str, Any]) -> Any:
        return self.checked(proposal["value"])


class Checkbox(Control):
    """A box to tick, with the label `description`."""

    kind = "checkbox"

    def __init__(self, description: str, value: bool) -> None:
        super().__init__(description, value, {"0": False, "1": True})


class Text(Control):
    """A line to type in. It refuses any text for which `read` raises ValueError."""

    kind = "text"

    def __init__(self, description: str, value: str, read: Callable[[str], object]) -> None:
        self._read = read
        super().__init__(description, value, {})

    def checked(self, value: Any) -> Any:
        self._read(value)
        return value

    def parsed(self, text: str) -> Any:
        return text

    def shown(self) -> dict[str, Any]:
        return {"text": self.value}


class Slider(Control):
    """Holds any number from `low` to `high`. A hand moves it by `step`, or among the `stops` if there are any."""

    kind = "slider"

    def __init__(
        self,
        description: str,
        value: float,
        low: float,
        high: float,
        step: float = 1,
        stops: Sequence[float] = (),
        is_whole: bool = False,
    ) -> None:
        self.min, self.max, self.step, self.is_whole = float(low), float(high), step, is_whole
        super().__init__(description, value, {str(float(stop)): stop for stop in stops})

    @property
    def ends(self) -> list[Any]:
        return [self.checked(self.min), self.checked(self.max)]

    def checked(self, value: Any) -> Any:
        if isinstance(value, Real) and self.min <= float(value) <= self.max and not (self.is_whole and value % 1):
            return round(value) if self.is_whole else float(value)
        if self.is_whole:
            text = _("In this lab, {label} must be a whole number from {low:g} to {high:g}; got {value!r}.")
        else:
            text = _("In this lab, {label} must be a number from {low:g} to {high:g}; got {value!r}.")
        raise ValueError(text.format(label=self.description, low=self.min, high=self.max, value=value))

    def parsed(self, text: str) -> Any:
        with suppress(ValueError):
            # A Chinese keyboard gives full-width digits and its own full stop, and the lessons print a true minus sign.
            number = float(unicodedata.normalize("NFKC", text).replace("−", "-").replace("。", "."))
            return int(number) if number.is_integer() else number
        return text.strip()

    def nearest_stop(self, value: float) -> float:
        """Where a hand that aims at `value` would leave it."""
        if self.options:
            return min(self.options.values(), key=lambda stop: abs(stop - value))
        stop = self.min + self.step * round((value - self.min) / self.step)
        return min(max(round(stop, MOST_DECIMALS), self.min), self.max)

    def shown(self) -> dict[str, Any]:
        stops = list(self.options.values())
        position = stops.index(self.nearest_stop(self.value)) if stops else self.value
        decimals = max(_decimals(self.step), _decimals(self.value))
        return {"position": position, "text": with_minus(self.value, f".{decimals}f")}

    def describe(self) -> dict[str, Any]:
        low, high = (0, len(self.options) - 1) if self.options else self.ends
        return super().describe() | {"min": low, "max": high, "step": self.step, "decimals": _decimals(self.step)}


def slider(label: str, value: float, low: float, high: float, step: float = 0.01) -> Slider:
    """A slider from `low` to `high`, with stops `step` apart. Its first `value` need not be at a stop."""
    return Slider(label, value, low, high, step)


def log_slider(label: str, value: float, low: float, high: float) -> Slider:
    """A slider from `low` to `high`, both above zero, on which equal distances are about equal factors."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    rungs = [float(f"{rung}e{power}") for power in powers for rung in LADDER]
    return Slider(label, value, low, high, stops=[low, *(rung for rung in rungs if low < rung < high), high])


def int_slider(label: str, value: int, low: int, high: int, step: int = 1) -> Slider:
    """A slider for whole numbers from `low` to `high`, with stops `step` apart."""
    return Slider(label, value, low, high, step, is_whole=True)


def choice(label: str, value: Any, options: Iterable[Any] | Mapping[str, Any]) -> Control:
    """A menu. `options` are its values, or a mapping from the words shown to the values."""
    return Control(label, value, options if isinstance(options, Mapping) else {str(each): each for each in options})


def translated(values: Iterable[str]) -> dict[str, str]:
    """Options for `choice`: English `values`, each shown in the language in use. Mark them with `N_`."""
    return {_(value): value for value in values}


def checkbox(label: str, value: bool) -> Checkbox:
    """A box to tick."""
    return Checkbox(label, value)


def upload(label: str, most_bytes: int) -> Upload:
    """A button that takes a file of up to `most_bytes`. Its value is None, or has a `name` and a `content`."""
    return Upload(label, most_bytes)


def _decimals(number: float) -> int:
    rounded = significant(number, DIGITS_SHOWN)
    return len(f"{rounded:.{MOST_DECIMALS}f}".rstrip("0").partition(".")[2])
