"""The controls of a lab. Each holds exactly the value that it is given, or refuses it. A bare widget would clamp it."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import ipywidgets

from bp_course.language import _, listed

from .upload import Upload

# The stops of a logarithmic slider within each power of ten: round numbers, about 10% apart.
LADDER = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
MOST_DECIMALS = 10
DIGITS_SHOWN = 6

EvenSlider: TypeAlias = ipywidgets.FloatSlider | ipywidgets.IntSlider
Slider: TypeAlias = EvenSlider | ipywidgets.SelectionSlider


@dataclass(frozen=True)
class Button:
    """A button of a lab.

    Parameters
    ----------
    label : str
        The words on it.
    action : callable
        What a press does. The lab redraws afterwards.
    primary : bool
        Whether it is coloured, as the one to press first.
    """

    label: str
    action: Callable[[], object]
    primary: bool = False


class _KeepsItsValue(ipywidgets.Widget):
    """When a page first draws a slider, it rounds the value to a stop and reports that as a move. This ignores it."""

    def set_state(self, sync_data: dict[str, Any]) -> None:
        if not 0 < abs(sync_data.get("value", math.inf) - self.value) < 0.501 * self.step:
            super().set_state(sync_data)


class _FloatSlider(_KeepsItsValue, ipywidgets.FloatSlider):
    pass


class _IntSlider(_KeepsItsValue, ipywidgets.IntSlider):
    pass


def slider(label: str, value: float, low: float, high: float, step: float = 0.01) -> ipywidgets.FloatSlider:
    """A slider with evenly spaced stops.

    Parameters
    ----------
    label : str
        The words beside it.
    value : float
        Its first value, which need not be at a stop.
    low, high : float
        Its ends.
    step : float
        The distance between stops.
    """
    return _prepared(_FloatSlider(min=low, max=high, step=step), label, value)


def log_slider(label: str, value: float, low: float, high: float) -> ipywidgets.SelectionSlider:
    """A slider on which equal distances are about equal factors.

    Parameters
    ----------
    label : str
        The words beside it.
    value : float
        Its first value, which need not be a round number.
    low, high : float
        Its ends, both above zero.
    """
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    rungs = [float(f"{rung}e{power}") for power in powers for rung in LADDER]
    stops = [low, *(rung for rung in rungs if low < rung < high), high]
    return _prepared(ipywidgets.SelectionSlider(options=_labelled(stops)), label, value)


def int_slider(label: str, value: int, low: int, high: int, step: int = 1) -> ipywidgets.IntSlider:
    """A slider for whole numbers.

    Parameters
    ----------
    label : str
        The words beside it.
    value : int
        Its first value.
    low, high : int
        Its ends.
    step : int
        The distance between stops.
    """
    return _prepared(_IntSlider(min=low, max=high, step=step), label, value)


def choice(label: str, value: Any, options: Iterable[Any] | Mapping[str, Any]) -> ipywidgets.Dropdown:
    """A menu.

    Parameters
    ----------
    label : str
        The words beside it.
    value : object
        The option chosen at first.
    options : iterable or mapping
        The values, or a mapping from the words shown to the values.
    """
    entries = list(options.items() if isinstance(options, Mapping) else options)
    return _prepared(ipywidgets.Dropdown(options=entries), label, value)


def translated(values: Iterable[str]) -> dict[str, str]:
    """Options for `choice`: English `values`, each shown in the language in use. Mark them with `N_`."""
    return {_(value): value for value in values}


def checkbox(label: str, value: bool) -> ipywidgets.Checkbox:
    """A box to tick.

    Parameters
    ----------
    label : str
        The words beside it.
    value : bool
        Whether it is ticked at first.
    """
    return _prepared(ipywidgets.Checkbox(indent=False), label, value)


def upload(label: str, most_bytes: int) -> Upload:
    """A button that takes a file, and shows its progress and its name. Its value is None, or an `UploadedFile`.

    Parameters
    ----------
    label : str
        The words on it.
    most_bytes : int
        A larger file is refused in the page, and the value stays as it was.
    """
    return Upload(label, most_bytes)


def ends(control: ipywidgets.Widget) -> list[Any]:
    """The two ends of `control` if it is a slider, every value of a choice or checkbox, and nothing for any other."""
    if isinstance(control, EvenSlider):
        return [control.min, control.max]
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    values = _values(control)
    return [values[0], values[-1]] if isinstance(control, Slider) else values


def check(control: ipywidgets.Widget, value: Any) -> None:
    """Raises ValueError unless `control` can take `value` as it is."""
    allowed, label = ends(control), getattr(control, "description", "")
    if not isinstance(control, Slider):
        if allowed and value not in allowed:
            text = _("In this lab, {label} must be one of {options}; got {value!r}.")
            raise ValueError(text.format(label=label, options=listed(map(repr, allowed)), value=value))
        return
    low, high = allowed
    fits = isinstance(value, Real) and low <= value <= high
    if isinstance(control, ipywidgets.IntSlider) and not (fits and value % 1 == 0):
        text = _("In this lab, {label} must be a whole number from {low:g} to {high:g}; got {value!r}.")
        raise ValueError(text.format(label=label, low=low, high=high, value=value))
    if not fits:
        text = _("In this lab, {label} must be a number from {low:g} to {high:g}; got {value!r}.")
        raise ValueError(text.format(label=label, low=low, high=high, value=value))


def put(control: ipywidgets.Widget, value: Any) -> None:
    """Gives `control` a `value` that has been checked. A slider shows it even if it lies between two stops."""
    with control.hold_sync():
        if isinstance(control, ipywidgets.SelectionSlider) and value not in _values(control):
            control.options = _labelled(sorted([*_values(control), value]))
        elif isinstance(control, ipywidgets.FloatSlider):
            control.readout_format = f".{max(_decimals(control.step), _decimals(value))}f"
        control.value = value


def read(control: ipywidgets.Widget) -> Any:
    """The value of `control`. The browser's arithmetic turns 0.57 into 0.5700000000000001, and that is not a move."""
    return round(control.value, MOST_DECIMALS) if isinstance(control, ipywidgets.FloatSlider) else control.value


def nearest_stop(control: Slider, value: float) -> float:
    """The stop of the slider `control` that is nearest to `value`."""
    if isinstance(control, EvenSlider):
        stop = control.min + control.step * round((value - control.min) / control.step)
        return min(max(round(stop, MOST_DECIMALS), control.min), control.max)
    return min(_values(control), key=lambda stop: abs(stop - value))


def typed_value(control: Slider, text: str) -> Any:
    """The number in `text`, as typed beside the slider `control`. Raises ValueError unless the slider can take it."""
    value: Any = text.strip()
    with suppress(ValueError):
        # A Chinese keyboard gives full-width digits and its own full stop, and the lessons print a true minus sign.
        value = float(unicodedata.normalize("NFKC", text).replace("−", "-").replace("。", "."))
        value = int(value) if value.is_integer() else value
    check(control, value)
    return value


def follow_hand(control: Slider, position: float) -> None:
    """Moves the slider `control` to the `position` that the page reports, and does not send it back.

    The hand has moved on by the time that an answer would arrive, and the answer would pull the slider from under it.
    """
    state = {"value" if isinstance(control, EvenSlider) else "index": position}
    with control._lock_property(**state):
        control.set_trait(*state.popitem())


def _decimals(number: float) -> int:
    rounded = float(f"{number:.{DIGITS_SHOWN}g}")
    return len(f"{rounded:.{MOST_DECIMALS}f}".rstrip("0").partition(".")[2])


def _values(control: ipywidgets.Widget) -> list[Any]:
    return [option[1] if isinstance(option, tuple) else option for option in getattr(control, "options", [])]


def _labelled(stops: Iterable[float]) -> list[tuple[str, float]]:
    return [(f"{stop:.{DIGITS_SHOWN + 1}g}", float(stop)) for stop in stops]


def _prepared(control: ipywidgets.Widget, label: str, value: Any) -> Any:
    control.description = label
    control.style.description_width = "initial"  # the default cuts a label short
    check(control, value)
    put(control, value)
    return control
