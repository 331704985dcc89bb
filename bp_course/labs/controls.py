"""The controls of a lab. Each refuses a value that it cannot show, where a bare widget would clamp it."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import ipywidgets


def slider(label: str, value: float, low: float, high: float, step: float = 0.01) -> ipywidgets.FloatSlider:
    decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
    control = ipywidgets.FloatSlider(min=low, max=high, step=step, readout_format=f".{decimals}f")
    return _prepared(control, label, value)


def log_slider(label: str, value: float, low: float, high: float) -> ipywidgets.FloatLogSlider:
    """Equal distances are equal factors. It has a hundred steps."""
    first, last = math.log10(low), math.log10(high)
    control = ipywidgets.FloatLogSlider(min=first, max=last, step=(last - first) / 100, readout_format=".3g")
    return _prepared(control, label, value)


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
    if isinstance(control, ipywidgets.FloatLogSlider):
        return [float(f"{control.base**exponent:.12g}") for exponent in (control.min, control.max)]
    if isinstance(control, ipywidgets.FloatSlider | ipywidgets.IntSlider):
        return [control.min, control.max]
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    return [option[1] if isinstance(option, tuple) else option for option in getattr(control, "options", [])]


def check(control: ipywidgets.Widget, value: Any) -> None:
    """Raises ValueError unless `control` can take `value` as it is."""
    allowed = ends(control)
    if isinstance(control, ipywidgets.FloatLogSlider | ipywidgets.FloatSlider | ipywidgets.IntSlider):
        low, high = allowed
        whole = isinstance(control, ipywidgets.IntSlider)
        slack = 1e-11 * (high - low)  # the ends of a logarithmic slider are rounded
        if not (isinstance(value, Real) and low - slack <= value <= high + slack) or (whole and value % 1):
            kind = "a whole number" if whole else "a number"
            raise ValueError(
                f"In this lab, {control.description} must be {kind} from {low:g} to {high:g}; got {value!r}."
            )
    elif allowed and value not in allowed:
        listed = ", ".join(map(repr, allowed))
        raise ValueError(f"In this lab, {control.description} must be one of {listed}; got {value!r}.")


def _prepared(control: ipywidgets.Widget, label: str, value: Any) -> Any:
    control.description = label
    control.style.description_width = "initial"  # the default cuts a label short
    check(control, value)
    control.value = value
    return control
