"""One step of backpropagation on one sample, cut into stages that can each be checked with a calculator."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

import bp_helpers as bp
from bp_course.figures.network import Link, Unit
from bp_course.language import _, with_minus


class Quantity(NamedTuple):
    """One number in a network: a unit's output "a", "delta" or bias "b", or the weight "w" into it from `origin`.

    Layer 0 is the inputs, and units count from 0.
    """

    kind: Literal["a", "delta", "b", "w"]
    layer: int
    unit: int
    origin: int = 0


class Working(NamedTuple):
    """A `formula` in TeX, and its right-hand side with this step's `numbers`."""

    formula: str
    numbers: str


@dataclass(frozen=True)
class Stage:
    """One small calculation, with the parts of the network that it uses."""

    words: str
    network: bp.Network  # the weights at the end of this stage
    rules: tuple[str, ...] = ()  # the numbers of the equations in use
    workings: tuple[Working, ...] = ()
    units: list[Unit] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    backward: bool = False
    result: Quantity | None = None


class _Notation(NamedTuple):
    name: str
    tex: str
    slope_tex: str  # `{a}` stands for the unit's output
    slope_numbers: str  # each `{}` stands for its value


_NOTATIONS = {
    "sigmoid": _Notation("σ", r"\sigma", "{a}(1 - {a})", "{} × (1 − {})"),
    "tanh": _Notation("tanh", r"\tanh", "(1 - ({a})^2)", "(1 − ({})²)"),
}


def number(value: float) -> str:
    """Writes `value` to four significant digits, with a true minus sign."""
    return with_minus(value, ".4g")


def _put(template: str, *values: float) -> str:
    """Fills each {} with a number. One that is negative and follows an operator gets brackets."""
    text, *pieces = template.split("{}")
    for value, piece in zip(values, pieces, strict=True):
        text += (f"({number(value)})" if value < 0 and text.endswith(("× ", "+ ", "− ")) else number(value)) + piece
    return text


class WorkedStep:
    """The `stages` of one step of gradient descent by `net`, on the inputs `x` and targets `t`, at `learning_rate`."""

    def __init__(self, net: bp.Network, x: list[float], t: list[float], learning_rate: float) -> None:
        self.net, self.x, self.t, self.learning_rate = net, x, t, learning_rate
        self._top = len(net.weights)
        passed = bp.forward(net, [x])
        self.z = {layer: z[0] for layer, z in enumerate(passed.net_inputs, start=1)}
        self.a = [a[0] for a in passed.outputs]
        self.delta = {layer: delta[0] for layer, delta in enumerate(bp.deltas(net, [x], [t]), start=1)}
        upwards = [(layer, unit) for layer in self.z for unit in range(net.sizes[layer])]
        downwards = sorted(upwards, key=lambda unit: -unit[0])
        self.stages = [
            Stage(_("The inputs and the target are in place. Press Next, or click any number in the network."), net),
            *(self._forward(*unit) for unit in upwards),
            self._error(net, _("The error measures how far the outputs are from their targets."), ("1.2",)),
            *(self._output_delta(j) if layer == self._top else self._hidden_delta(layer, j) for layer, j in downwards),
            *self._updates(downwards),
        ]
        moved = self.stages[-1].network
        self.stages.append(self._error(moved, _("A new forward pass, with the new weights."), ("1.1", "1.2")))
        self.error_before, self.error_after = (bp.error(each, [x], [t]) for each in (net, moved))

    def stage_of(self, quantity: Quantity) -> int:
        """The stage that computes or updates `quantity`. For an input, that is stage 0."""
        return next((index for index, stage in enumerate(self.stages) if stage.result == quantity), 0)

    def known_at(self, index: int) -> dict[Quantity, float]:
        """Every number that is known once the stage `index` is done.

        The last stage has the outputs of the new weights, and no δ, since those belonged to the old ones.
        """
        net, is_last = self.stages[index].network, index == len(self.stages) - 1
        found = {stage.result for stage in self.stages[: index + 1]}
        known = {}
        for layer, (outputs,) in enumerate(bp.forward(net if is_last else self.net, [self.x]).outputs):
            for j, a in enumerate(outputs):
                if layer == 0 or Quantity("a", layer, j) in found:
                    known[Quantity("a", layer, j)] = a
                if Quantity("delta", layer, j) in found and not is_last:
                    known[Quantity("delta", layer, j)] = self.delta[layer][j]
                if layer > 0:
                    known[Quantity("b", layer, j)] = net.biases[layer - 1][j]
                    known |= {Quantity("w", layer, j, i): w for i, w in enumerate(net.weights[layer - 1][j])}
        return known

    def _symbol(self, layer: int, unit: int) -> str:
        if layer in (0, self._top):
            return f"{'y' if layer else 'x'}_{unit + 1}"
        return f"a_{unit + 1}" if self._top == 2 else f"a{_index(layer, unit)}"

    def _forward(self, layer: int, j: int) -> Stage:
        below, z, a, index = self.a[layer - 1], self.z[layer][j], self.a[layer][j], _index(layer, j)
        terms = [f"w{_index(layer, j, i)} {self._symbol(layer - 1, i)}" for i in range(len(below))]
        products = np.column_stack([self.net.weights[layer - 1][j], below]).ravel()
        weighted_sum = Working(
            f"z{index} = {' + '.join(terms)} + b{index}",
            _put("{} × {} + " * len(below) + "{} = {}", *products, self.net.biases[layer - 1][j], z),
        )
        activation = self.net.activations[layer - 1]
        name, tex = _NOTATIONS.get(activation, (activation, rf"\mathrm{{{activation}}}"))[:2]
        output = Working(f"{self._symbol(layer, j)} = {tex}(z{index})", _put(name + "({}) = {}", z, a))
        words = (
            _("Forward: output unit {unit} adds up its weighted inputs, and applies its activation.")
            if layer == self._top
            else _("Forward: hidden unit {unit} adds up its weighted inputs, and applies its activation.")
        ).format(unit=j + 1)
        links = [(layer, j, i) for i in range(len(below))]
        result = Quantity("a", layer, j)
        return Stage(words, self.net, ("1.1",), (weighted_sum, output), [(layer, j)], links, result=result)

    def _error(self, net: bp.Network, words: str, rules: tuple[str, ...]) -> Stage:
        y = net.predict([self.x])[0]
        formula = " + ".join(f"½(y_{k + 1} - t_{k + 1})^2" for k in range(len(y)))
        squares = " + ".join(_put("½({} − {})²", *pair) for pair in zip(y, self.t, strict=True))
        working = Working(f"E = {formula}", f"{squares} = {number(bp.error(net, [self.x], [self.t]))}")
        return Stage(words, net, rules, (working,), [(self._top, k) for k in range(len(y))])

    def _output_delta(self, k: int) -> Stage:
        y, t = self.a[-1][k], self.t[k]
        first = Working(rf"\partial E/\partial y_{k + 1} = y_{k + 1} - t_{k + 1}", _put("{} − {} = {}", y, t, y - t))
        words = _("Backward: the δ of output unit {unit} is its residual, y − t, times its slope.").format(unit=k + 1)
        workings = first, self._times_slope(self._top, k, y - t)
        return Stage(words, self.net, ("3.2",), workings, [(self._top, k)], [], True, Quantity("delta", self._top, k))

    def _hidden_delta(self, layer: int, j: int) -> Stage:
        pairs = np.column_stack([self.delta[layer + 1], self.net.weights[layer][:, j]])
        upstream, above = pairs.prod(axis=1).sum(), range(len(pairs))
        terms = " + ".join(rf"\delta{_index(layer + 1, k)} w{_index(layer + 1, k, j)}" for k in above)
        products = _put(" + ".join(["{} × {}"] * len(pairs)) + " = {}", *pairs.ravel(), upstream)
        first = Working(rf"\partial E/\partial {self._symbol(layer, j)} = {terms}", products)
        words = _(
            "Backward: the δ of hidden unit {unit} is the weighted sum of the δs that it feeds, times its slope."
        ).format(unit=j + 1)
        workings, links = (first, self._times_slope(layer, j, upstream)), [(layer + 1, k, j) for k in above]
        return Stage(words, self.net, ("3.3",), workings, [(layer, j)], links, True, Quantity("delta", layer, j))

    def _times_slope(self, layer: int, j: int, upstream: float) -> Working:
        symbol, a, activation = self._symbol(layer, j), self.a[layer][j], self.net.activations[layer - 1]
        if notation := _NOTATIONS.get(activation):
            tex, numbers = notation.slope_tex.format(a=symbol), notation.slope_numbers
            values = [a] * numbers.count("{}")
        else:
            tex, numbers = f"f'(z{_index(layer, j)})", "{}"
            values = [bp.ACTIVATIONS[activation].slope(self.z[layer], self.a[layer])[j]]
        return Working(
            rf"\delta{_index(layer, j)} = \partial E/\partial {symbol} \times {tex}",
            _put("{} × " + numbers + " = {}", upstream, *values, self.delta[layer][j]),
        )

    def _updates(self, units: list[Unit]) -> Iterator[Stage]:
        net, (weight_grads, bias_grads) = self.net, bp.gradients(self.net, [self.x], [self.t])
        for layer, j in units:
            index, delta = _index(layer, j), self.delta[layer][j]
            for i, below in enumerate(self.a[layer - 1]):
                net, weight, gradient = net.copy(), f"w{_index(layer, j, i)}", weight_grads[layer - 1][j, i]
                slope = Working(
                    rf"\partial E/\partial {weight} = \delta{index} {self._symbol(layer - 1, i)}",
                    _put("{} × {} = {}", delta, below, gradient),
                )
                workings = slope, self._descend(net.weights[layer - 1][j], i, weight, gradient)
                words = _(
                    "Update: a weight's gradient is the δ of the unit that it feeds, times the input on that weight."
                )
                ends, result = [(layer, j), (layer - 1, i)], Quantity("w", layer, j, i)
                yield Stage(words, net, ("3.4", "1.3"), workings, ends, [(layer, j, i)], result=result)
            net, gradient = net.copy(), bias_grads[layer - 1][j]
            slope = Working(rf"\partial E/\partial b{index} = \delta{index}", number(gradient))
            workings = slope, self._descend(net.biases[layer - 1], j, f"b{index}", gradient)
            words = _("Update: a bias's gradient is its unit's δ.")
            yield Stage(words, net, ("3.5", "1.3"), workings, [(layer, j)], result=Quantity("b", layer, j))

    def _descend(self, values: bp.Array, index: int, symbol: str, gradient: float) -> Working:
        old = values[index]
        values[index] -= self.learning_rate * gradient
        return Working(
            rf"{symbol} \leftarrow {symbol} - \eta\,\partial E/\partial {symbol}",
            _put("{} − {} × {} = {}", old, self.learning_rate, gradient, values[index]),
        )


def _index(layer: int, *units: int) -> str:
    """TeX for the layer above and the units below a symbol."""
    return f"^{{({layer})}}_{{{''.join(str(unit + 1) for unit in units)}}}"
