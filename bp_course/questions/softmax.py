"""One step of a softmax layer with cross-entropy."""

from itertools import combinations

from bp_course.language import _

from .arithmetic import exp, ln, total
from .givens import Dice
from .page import Page
from .training import Training, numbered


def softmax(page: Page, dice: Dice) -> None:
    """Fills `page` for two inputs and three classes, with numbers from `dice`."""
    net, label = dice.network([2, 3], ["softmax"]), int(dice.pick(range(3)))
    one_hot = [int(unit == label) for unit in range(3)]
    training = Training(page, net, dice.two_inputs().tolist(), one_hot, dice.pick([0.2, 0.3, 0.4, 0.5]))
    training.describe(
        _("softmax with cross-entropy"),
        training.one_step(),
        _("The three outputs are a softmax layer. The loss $E$ is the cross-entropy, with the natural logarithm."),
    )
    page.part(
        _("Forward pass"), ["$z = Σ w x + b$", "$S = Σ_k exp(z_k)$", "$y_k = exp(z_k) / S$", "$E = −Σ_k t_k ln(y_k)$"]
    )
    z = training.net_inputs(0, training.x)
    powers = page.row({f"exp(z_{unit})": exp(z_k) for unit, z_k in enumerate(z, start=1)}, is_hint=True)
    (S,) = page.row({"S": total(powers)}, is_hint=True)
    y = page.row(numbered("y", [power / S for power in powers]))
    page.row({"E": -ln(y[label])})
    page.part(_("Backward pass, before any weight is changed"), ["$δ_k = y_k − t_k$"])
    deltas = page.row(numbered("δ^(1)", [y_k - t_k for y_k, t_k in zip(y, training.t, strict=True)]))
    training.update([training.x], [deltas])
    page.require([*z, *(one - other for one, other in combinations(z, 2))], 0.1, 2.5)
    page.require(y, 0.1, 0.7)
    # Another way to y, such as shifting z first, may change its last place. The logarithm divides that change by y.
    page.require([y[label]], 0.25, 0.7)
