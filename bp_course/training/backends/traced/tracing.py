"""Runs `bp_helpers` on symbols in the place of numbers, and notes each operation as a line of JavaScript."""

import json
from collections.abc import Callable
from importlib import resources
from string import Template
from typing import Any

import numpy as np

import bp_helpers as bp
from bp_course.training.backends.matrix import MatrixBackend
from bp_course.training.backends.task import Task
from bp_helpers import Array

_LOOP = Template((resources.files(__package__) / "loop.js").read_text(encoding="utf-8"))

# Calling Math.exp would take a third of all the time. eˣ = eᵏ eʳ, where the engine has a table of eᵏ, and r is so small
# that six terms of its series are exact to rounding. Beyond ±746, eˣ is infinite or zero.
_EXP = (
    "(r = {0} > 746 ? 746 : {0} < -746 ? -746 : {0}, k = (r * 64 + 746 * 64 + 0.5) | 0, r -= k / 64 - 746, "
    "EXP[k] * (1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120)))))))"
)


def _operation(form: str) -> Callable[..., Any]:
    def apply(*operands: Any) -> Any:
        if isinstance(operands[-1], np.ndarray):
            return NotImplemented  # NumPy then comes back with each element
        names = [it.name if isinstance(it, Symbol) else f"({json.dumps(float(it))})" for it in operands]
        lines = operands[0].lines
        lines.append(f"const v{len(lines)} = {form.format(*names)};")
        return Symbol(f"v{len(lines) - 1}", lines)

    return apply


class Symbol:
    """A number that JavaScript will know by `name`. Arithmetic on it adds to `lines`, and anything else is refused."""

    def __init__(self, name: str, lines: list[str]) -> None:
        self.name, self.lines = name, lines

    __add__ = __radd__ = _operation("{} + {}")
    __mul__ = __rmul__ = _operation("{} * {}")
    __sub__, __rsub__, __neg__ = _operation("{0} - {1}"), _operation("{1} - {0}"), _operation("-{}")
    __truediv__, __rtruediv__ = _operation("{0} / {1}"), _operation("{1} / {0}")
    __abs__ = _operation("Math.abs({})")
    # NumPy's functions of an array of objects call the method of the same name.
    exp = _operation(_EXP)

    def tanh(self) -> Any:
        return 1 - 2 / ((2 * self).exp() + 1)

    def __pow__(self, power: Any) -> Any:
        return self * self if power == 2 else NotImplemented

    def __bool__(self, *_: Any) -> bool:
        raise TypeError("A trace cannot follow a branch.")

    __eq__ = __bool__


def program(task: Task, slope_offset: float) -> str:
    """loop.js for the network and loss of `task`, with `slope_offset` added to every activation's slope."""
    matrix, lines = MatrixBackend(task), list[str]()

    def symbols(array: str, count: int) -> Array:
        return np.array([[Symbol(f"{array}[{place}]", lines) for place in range(count)]])

    net, t = matrix.stack(symbols("w", matrix.parameters), slope_offset), symbols("t", task.sizes[-1])
    z, a = passed = bp.forward(net, symbols("x", task.sizes[0]), check=False)
    at_output = net.functions[-1], z[-1], a[-1], t
    lines.append(f"tally[0] += {task.loss.terms(*at_output).sum().name};")
    for size in np.abs(a[-1] - t).flat:
        lines.append(f"if ({size.name} > tally[1]) tally[1] = {size.name};")  # Math.max is slow in newer engines
    measure = "\n".join(lines)

    layers = zip(
        *bp.gradients_from_deltas(passed, bp.backpropagate(net, passed, task.loss.delta(*at_output))), strict=True
    )
    gradient = np.concatenate([part.ravel() for layer in layers for part in layer])
    last_step, (rate, kept) = symbols("step", matrix.parameters)[0], symbols("rule", 2)[0]
    lines.extend(
        [f"step[{place}] = {it.name};" for place, it in enumerate(bp.momentum_step(gradient, last_step, rate, kept))]
    )
    move = "\n".join(f"w[{place}] += step[{place}];" for place in range(matrix.parameters))
    sizes = {"inputs": task.sizes[0], "outputs": task.sizes[-1], "parameters": matrix.parameters}
    return _LOOP.substitute(sizes, measure=measure, move=move, learn="\n".join(lines))
