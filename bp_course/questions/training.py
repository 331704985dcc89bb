"""Steps of backpropagation by hand, for any small network. Layers and units count from 1, as in the lessons."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import bp_helpers as bp
from bp_course.language import _, sentences

from . import arithmetic
from .arithmetic import ONE, TWO, Number, Term, total
from .diagram import diagram
from .page import Page


class Activation(NamedTuple):
    """A `function`, its `slope` given its output, and the formulas of both. In `slope_formula`, {a} is the output."""

    function: Callable[[Term], Term]
    slope: Callable[[Term], Term]
    formula: str
    slope_formula: str


ACTIVATIONS = {
    "sigmoid": Activation(arithmetic.sigmoid, lambda a: a * (ONE - a), "σ(z) = 1 / (1 + exp(−z))", "{a} (1 − {a})"),
    "tanh": Activation(arithmetic.tanh, lambda a: ONE - a.squared(), "tanh(z)", "(1 − {a}²)"),
    "relu": Activation(arithmetic.relu, lambda a: Number(int(a.value() > 0)), "max(0, z)", "f′(z)"),
    "linear": Activation(lambda z: z, lambda a: ONE, "z", "1"),
}


class Training:
    """Works on `page` with the network `net`, the inputs `x`, the targets `t` and the `learning_rate`."""

    def __init__(
        self, page: Page, net: bp.Network, x: Sequence[float], t: Sequence[float], learning_rate: float
    ) -> None:
        self.page, self.activations, self.learning_rate = page, net.activations, Number(learning_rate)
        self.weights: list[list[list[Term]]] = [[list(map(Number, row)) for row in W] for W in net.weights]
        self.biases: list[list[Term]] = [list(map(Number, b)) for b in net.biases]
        self.x: list[Term] = list(map(Number, x))
        self.t: list[Term] = list(map(Number, t))
        self.last_steps: dict[str, Term] = {}
        self.hidden_z: list[Term] = []  # this and the next two are those of the last forward pass
        self.output_z: list[Term] = []
        self.residuals: list[Term] = []
        page.diagram = diagram(net, x, t)

    def describe(self, title: str, *task: str) -> None:
        """Gives the page its `title` and the sentences of its `task`, then what makes the answers unique."""
        self.page.title = title
        self.page.task = sentences(
            *task,
            _("A target is marked $t$."),
            _("The weight $w_ji$ runs from unit $i$ to unit $j$, and a superscript names the layer."),
            _("A unit's net input $z$ includes its bias $b$, which is added, and its $δ$ is $∂E/∂z$."),
        )

    def one_step(self) -> str:
        """The sentence that sets one plain step."""
        task = _("Train this network on its one sample, for one step, with learning rate $η = {rate}$ and no momentum.")
        return task.format(rate=self.learning_rate.text())

    def net_inputs(self, layer: int, below: list[Term]) -> list[Term]:
        """Adds a row for the net inputs of `layer`, whose inputs are `below`, and gives them."""
        units = zip(self.weights[layer], self.biases[layer], strict=True)
        sums = [total([*(w * a for w, a in zip(weights, below, strict=True)), b]) for weights, b in units]
        return self.page.row(numbered(f"z^({layer + 1})", sums))

    def passes(self) -> tuple[list[list[Term]], list[list[Term]]]:
        """Works the forward and the backward pass, with squared error. Gives each layer's inputs, and its δs."""
        page, (hidden, output) = self.page, (ACTIVATIONS[name] for name in self.activations)
        forward = ["$z = Σ w x + b$", f"$a = {hidden.formula}$", "$z = Σ w a + b$"]
        forward += [f"$y = {output.formula.partition(' =')[0]}$", "$E = ½ Σ (y − t)²$"]
        page.part(_("Forward pass"), forward)
        self.hidden_z = self.net_inputs(0, self.x)
        a = page.row(_as_in_diagram("a", list(map(hidden.function, self.hidden_z))))
        self.output_z = self.net_inputs(1, a)
        y = page.row(_as_in_diagram("y", list(map(output.function, self.output_z))))
        self.residuals = [y_k - t_k for y_k, t_k in zip(y, self.t, strict=True)]
        page.row({"E": total([residual.squared() for residual in self.residuals]) / TWO})

        backward = [
            f"$δ^(2) = (y − t) · {output.slope_formula.format(a='y')}$",
            f"$δ^(1)_j = (Σ_k δ^(2)_k w^(2)_kj) · {hidden.slope_formula.format(a='a_j')}$",
        ]
        if self.activations[0] == "relu":
            backward.append(_("$f′(z)$ is 1 where $z > 0$, and 0 elsewhere"))
        page.part(_("Backward pass, before any weight is changed"), backward)
        above = page.row(numbered("δ^(2)", [r * output.slope(y_k) for r, y_k in zip(self.residuals, y, strict=True)]))
        sums = [total([d * w[j] for d, w in zip(above, self.weights[1], strict=True)]) for j in range(len(a))]
        below = page.row(numbered("δ^(1)", [s * hidden.slope(a_j) for s, a_j in zip(sums, a, strict=True)]))
        return [self.x, a], [below, above]

    def update(self, inputs: list[list[Term]], deltas: list[list[Term]], momentum: Term | None = None) -> None:
        """Changes each weight and bias, from each layer's `inputs` and `deltas`, and with `momentum` if it is given."""
        formulas = [
            _("$∂E/∂w$ = the $δ$ of the unit that the weight enters × the value that it carries (1 for a bias)"),
            "$Δw ← −η ∂E/∂w + α Δw$" if momentum else "$Δw = −η ∂E/∂w$",
        ]
        self.page.part(
            _("Update the weights"), formulas, [_("Parameter"), _("Gradient $∂E/∂w$"), _("Change $Δw$"), _("New value")]
        )

        def new_value(symbol: str, old: Term, gradient: Term) -> Term:
            # After the first step, the old value is one of the answers.
            self.page.row(label=f"${symbol}$" if symbol in self.last_steps else f"${symbol} = {old.text()}$")
            step = -self.learning_rate * self.page.line(f"∂E/∂{symbol}", gradient)
            if momentum:
                step += momentum * self.last_steps[symbol]
            self.last_steps[symbol] = self.page.line(f"Δ{symbol}", step)
            return self.page.line(symbol, old + self.last_steps[symbol])

        for layer in reversed(range(len(deltas))):
            W, b = self.weights[layer], self.biases[layer]
            for j, delta in enumerate(deltas[layer]):
                for i, carried in enumerate(inputs[layer]):
                    W[j][i] = new_value(f"w^({layer + 1})_{j + 1}{i + 1}", W[j][i], delta * carried)
            for j, delta in enumerate(deltas[layer]):
                b[j] = new_value(f"b^({layer + 1})_{j + 1}", b[j], delta)


def numbered(letter: str, terms: list[Term]) -> dict[str, Term]:
    """The `terms`, keyed by `letter` with each unit's number."""
    return {f"{letter}_{unit}": term for unit, term in enumerate(terms, start=1)}


def _as_in_diagram(letter: str, terms: list[Term]) -> dict[str, Term]:
    """A layer's only unit has no number."""
    return numbered(letter, terms) if len(terms) > 1 else {letter: terms[0]}
