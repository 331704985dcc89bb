"""Two steps, of which the second has momentum."""

import bp_helpers as bp
from bp_course.language import N_, _

from .arithmetic import Number
from .givens import Dice
from .page import Page
from .training import Training

# Other books define momentum in other ways.
CLASSICAL = N_("The momentum is classical: the gradient is taken at the current weights, and is not scaled by $1 − α$.")


def momentum(page: Page, dice: Dice) -> None:
    """Fills `page` for a 1-1-1 network, with numbers from `dice`."""
    # With so few weights, it takes two decimal places to give each student of a large class other numbers.
    weights, biases = dice.signed(2, range(50, 96), over=100), dice.signed(2, range(10, 51), over=100)
    net = bp.Network(list(weights.reshape(2, 1, 1)), list(biases.reshape(2, 1)), ["sigmoid", "linear"])
    x, t = dice.signed(1, [6, 7, 8, 12, 14, 15]), dice.signed(1, range(3, 10))
    training = Training(page, net, x.tolist(), t.tolist(), dice.pick([0.2, 0.25, 0.3, 0.4]))
    alpha = Number(dice.pick([0.6, 0.7, 0.8, 0.9]))
    task = _(
        "Train this network on its one sample, for two steps, with "
        "learning rate $η = {rate}$ and momentum $α = {alpha}$."
    )
    training.describe(
        _("a second step with momentum"),
        task.format(rate=training.learning_rate.text(), alpha=alpha.text()),
        _("The weights and biases start at rest."),
        _(CLASSICAL),
        _("The hidden unit is a logistic sigmoid, and the output unit is linear."),
        _("The error $E$ is half the sum of the squared residuals."),
    )
    training.update(*training.passes())
    page.require(training.hidden_z, 0.2, 2)
    page.require(training.residuals, 0.4, 1.5)
    first = len(page.parts)
    training.update(*training.passes(), momentum=alpha)
    page.require(training.hidden_z, 0.1, 2.5)
    for place, part in enumerate(page.parts):
        if place < first:
            page.parts[place] = part._replace(heading=_("First step: {part}").format(part=part.heading))
        else:  # only the update's formula is new
            formulas = part.formulas[-1:] if part.columns else []
            heading = _("Second step: {part}").format(part=part.heading)
            page.parts[place] = part._replace(heading=heading, formulas=formulas)
