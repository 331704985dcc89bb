"""The controls of a lab. Each holds exactly the value that it is given, or refuses it. A bare widget would clamp it."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import ipywidgets

# The stops of a logarithmic slider within each power of ten: round numbers, about 10% apart.
LADDER = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
MOST_DECIMALS = 4

Slider = ipywidgets.FloatSlider | ipywidgets.IntSlider | ipywidgets.SelectionSlider


def slider(label: str, value: float, low: float, high: float, step: float = 0.01) -> ipywidgets.FloatSlider:
    return _prepared(ipywidgets.FloatSlider(min=low, max=high, step=step), label, value)


def log_slider(label: str, value: float, low: float, high: float) -> ipywidgets.SelectionSlider:
    """Equal distances are about equal factors."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    rungs = [float(f"{rung}e{power}") for power in powers for rung in LADDER]
    stops = [low, *(rung for rung in rungs if low < rung < high), high]
    return _prepared(ipywidgets.SelectionSlider(options=_labelled(stops)), label, value)


def int_slider(label: str, value: int, low: int, high: int, step: int = 1) -> ipywidgets.IntSlider:
    return _prepared(ipywidgets.IntSlider(min=low, max=high, step=step), label, value)


def choice(label: str, value: Any, options: Iterable[Any] | Mapping[str, Any]) -> ipywidgets.Dropdown:
    """`options` lists the values, or maps the words shown to the values."""
    listed = list(options.items() if isinstance(options, Mapping) else options)
    return _prepared(ipywidgets.Dropdown(options=listed), label, value)


def checkbox(label: str, value: bool) -> ipywidgets.Checkbox:
    return _prepared(ipywidgets.Checkbox(indent=False), label, value)


def ends(control: ipywidgets.Widget) -> list[Any]:
    """The two ends of a slider, every value of a choice or checkbox, and nothing for other controls."""
    if isinstance(control, ipywidgets.FloatSlider | ipywidgets.IntSlider):
        return [control.min, control.max]
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    values = _values(control)
    return [values[0], values[-1]] if isinstance(control, Slider) else values


def check(control: ipywidgets.Widget, value: Any) -> None:
    """Raises ValueError unless `control` can take `value` as it is."""
    allowed: list[Any] = ends(control)
    if isinstance(control, Slider):
        (low, high), whole = allowed, isinstance(control, ipywidgets.IntSlider)
        fits = isinstance(value, Real) and low <= value <= high and not (whole and value % 1)
        wanted = f"a {'whole ' * whole}number from {low:g} to {high:g}"
    else:
        fits, wanted = not allowed or value in allowed, f"one of {', '.join(map(repr, allowed))}"
    if not fits:
        raise ValueError(f"In this lab, {control.description} must be {wanted}; got {value!r}.")


def put(control: ipywidgets.Widget, value: Any) -> None:
    """Sets a checked value. A slider first gets a stop there, or the browser would move it to the nearest one."""
    if isinstance(control, ipywidgets.SelectionSlider) and value not in _values(control):
        control.options = _labelled(sorted([*_values(control), value]))
    elif isinstance(control, ipywidgets.FloatSlider | ipywidgets.IntSlider):
        _fit_step(control, value)
    control.value = value


def read(control: ipywidgets.Widget) -> Any:
    """The control's value. The browser's arithmetic turns 0.57 into 0.5700000000000001, and that is not a move."""
    return round(control.value, 10) if isinstance(control, ipywidgets.FloatSlider) else control.value


def _fit_step(control: ipywidgets.FloatSlider | ipywidgets.IntSlider, value: float) -> None:
    decimals = max(_decimals(control.step), _decimals(value - control.min))
    if round((value - control.min) / control.step, 6) % 1:
        control.step = 10**-decimals
    control.readout_format = f".{decimals}f"


def _decimals(number: float) -> int:
    return len(f"{number:.{MOST_DECIMALS}f}".rstrip("0").partition(".")[2])


def _values(control: ipywidgets.Widget) -> list[Any]:
    return [option[1] if isinstance(option, tuple) else option for option in getattr(control, "options", [])]


def _labelled(stops: Iterable[float]) -> list[tuple[str, float]]:
    return [(f"{stop:.5g}", float(stop)) for stop in stops]


def _prepared(control: ipywidgets.Widget, label: str, value: Any) -> Any:
    control.description = label
    control.style.description_width = "initial"  # the default cuts a label short
    check(control, value)
    put(control, value)
    return control
