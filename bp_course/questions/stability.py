"""The largest stable learning rate in a valley, with and without momentum: ηλ < 2(1 + α)."""

from bp_course.language import _, sentences

from .arithmetic import ONE, SMALLEST, TWO, Number
from .givens import Dice
from .momentum import CLASSICAL
from .page import Page
from .training import numbered


def stability(page: Page, dice: Dice) -> None:
    """Fills `page` for a valley of two weights, with numbers from `dice`."""
    gentle, steep = dice.pick(range(55, 146)) / 100, dice.pick(range(300, 901)) / 100
    coefficients = [Number(gentle), Number(steep)][:: int(dice.pick([1, -1]))]
    starts = [Number(start) for start in dice.signed(2, range(30, 96), over=100)]
    alpha = Number(dice.pick(range(30, 96, 5)) / 100)
    # Too large for plain descent, though some momentum below 1 makes it converge.
    rate = Number(dice.pick([n for n in range(10, 61) if 115 < n * steep < 180]) / 100)

    page.title = _("the largest stable learning rate")
    page.task = sentences(
        _("Gradient descent is run on the error ${error}$.").format(
            error=f"E = {coefficients[0].text()} w_1² + {coefficients[1].text()} w_2²"
        ),
        _("A run is stable if it converges to the minimum from every start."),
        _("The weights start at rest."),
        _(CLASSICAL),
    )
    page.part(_("Find the curvature $λ$ (the second derivative) along each weight"), ["$E = ½ λ_1 w_1² + ½ λ_2 w_2²$"])
    curvatures = page.row(numbered("λ", [TWO * coefficient for coefficient in coefficients]))
    largest = max(curvatures, key=lambda curvature: curvature.value())

    page.part(
        _("With no momentum, find the learning rate below which the run is stable, and above which it is not"),
        [_("Stable if $η λ < 2$ for every curvature")],
    )
    (limit,) = page.row({"η_max": TWO / largest})
    page.part(
        _("Find the same limit with momentum $α = {alpha}$").format(alpha=alpha.text()),
        ["$Δw ← −η ∂E/∂w + α Δw$", _("Stable if $η λ < 2 (1 + α)$ for every curvature")],
    )
    page.row({"η_max": TWO * (ONE + alpha) / largest})

    heading = _(
        "Take $η = {rate}$ and no momentum, and start at ${start}$. "
        "Find the factor $r$ by which a step multiplies each weight, and the weights after two steps"
    )
    start = f"w_1 = {starts[0].text()}, w_2 = {starts[1].text()}"
    page.part(heading.format(rate=rate.text(), start=start), ["$r = 1 − η λ$", "$w ← r w$"])
    factors = page.row(numbered("r", [ONE - rate * curvature for curvature in curvatures]))
    page.row(numbered("w", [factor.squared() * w for factor, w in zip(factors, starts, strict=True)]))

    heading = _("Keep $η = {rate}$. Find the momentum above which the run is stable, as long as $α < 1$")
    page.part(heading.format(rate=rate.text()), [])
    (least,) = page.row({"α_min": rate * largest / TWO - ONE})
    page.allow(least, rate / limit - ONE)  # dividing by the rounded limit magnifies its error
    page.require([least - alpha], float(SMALLEST), 1)  # copying the momentum that was given earns nothing
    page.require(factors, 0.2, 3)
