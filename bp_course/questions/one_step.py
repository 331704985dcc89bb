"""One step of backpropagation with squared error: sigmoid, tanh, ReLU, and two outputs."""

from bp_course.language import _

from .arithmetic import Term
from .givens import Dice, Givens
from .page import Page
from .training import Training


def sigmoid(page: Page, givens: Givens) -> None:
    """Fills `page` for the 2-2-1 sigmoid network in `givens`."""
    training = Training(page, givens.network, givens.x.tolist(), [givens.t], givens.learning_rate)
    _work(training, _("one step of backpropagation"), _("Every unit is a logistic sigmoid."))


def tanh(page: Page, dice: Dice) -> None:
    """Fills `page` for a 2-2-1 tanh network, with numbers from `dice`."""
    net, t = dice.network([2, 2, 1], ["tanh", "tanh"]), dice.signed(1, range(3, 10))
    training = Training(page, net, dice.two_inputs().tolist(), t.tolist(), dice.pick([0.2, 0.3, 0.4, 0.5]))
    _work(training, _("one step with tanh"), _("Every unit has the activation function tanh."))
    page.require(training.hidden_z + training.output_z, 0.2, 1.5)
    _require_different(page, *training.hidden_z)
    page.require(training.residuals, 0.3, 1.5)


def relu(page: Page, dice: Dice) -> None:
    """Fills `page` for a 2-2-1 network with one active and one inactive ReLU, with numbers from `dice`."""
    net, t = dice.network([2, 2, 1], ["relu", "linear"]), dice.signed(1, range(3, 10))
    training = Training(page, net, dice.two_inputs().tolist(), t.tolist(), dice.pick([0.2, 0.3, 0.4, 0.5]))
    _work(training, _("one step with ReLU"), _("The hidden units are ReLUs, and the output unit is linear."))
    page.zeros = 10  # the inactive unit's output and δ, four gradients, and their steps
    lower, higher = sorted(training.hidden_z, key=lambda z: z.value())
    page.is_fair &= lower.value() < 0 < higher.value() != 1
    page.require(training.hidden_z, 0.2, 2)
    page.require(training.residuals, 0.3, 0.95)


def two_outputs(page: Page, dice: Dice) -> None:
    """Fills `page` for a 2-2-2 sigmoid network, with numbers from `dice`."""
    net, first = dice.network([2, 2, 2], ["sigmoid", "sigmoid"]), dice.pick([0, 1])
    training = Training(page, net, dice.two_inputs().tolist(), [first, 1 - first], dice.pick([0.5, 0.8, 1.5, 2]))
    # If the crossing weights were equal, sending each δ back along the wrong one would give the right answers.
    _require_different(page, training.weights[1][0][1], training.weights[1][1][0])
    _work(training, _("one step with two outputs"), _("Every unit is a logistic sigmoid."))
    _require_different(page, *training.hidden_z)
    page.require(training.hidden_z, 0.2, 2)
    page.require(training.residuals, 0.3, 1)


def _require_different(page: Page, one: Term, other: Term) -> None:
    page.is_fair &= one.value() != other.value()


def _work(training: Training, title: str, units: str) -> None:
    training.describe(title, training.one_step(), units, _("The error $E$ is half the sum of the squared residuals."))
    training.update(*training.passes())
