"""What the landscape, the rate map and the damping lab share: controls, panels, and the advice about a path."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bp_course.figures.descent import HEIGHT, WIDTH, draw_contours
from bp_course.figures.style import BLUE, GREY
from bp_course.labs import controls
from bp_course.labs.diagnosis import BLOWN_UP, Advice, Choose, Lower
from bp_course.labs.gestures import Pointer
from bp_course.labs.lab import Lab
from bp_course.labs.remedies import Plan, change_momentum, change_rate, recommend
from bp_course.language import N_, _, pgettext
from bp_course.problems import landscapes
from bp_course.problems.landscapes import GOAL, Surface
from bp_helpers import Array

SURFACES = {N_("valley"): landscapes.valley, N_("network"): landscapes.tanh_net}
RATES, MOMENTA = (0.001, 1), (0, 0.99)
ERROR_LIMITS = (1e-8, 1e3)

# The values that advice may name.
ROUND_RATES = np.append(np.outer([0.001, 0.01, 0.1], [1, 1.5, 2, 3, 5, 7]).round(4), 1)
ROUND_MOMENTA = np.append(np.arange(10) / 10, 0.95)
LAST_STEPS = 10  # a trial is judged by its highest E in these, since a path may end as it swings through the bottom
SMALLEST_STEP = 1e-9  # below this, a change of direction may be rounding

FINDINGS = {
    "diverged": N_("Diverged: each step overshoots, and the error has become huge."),
    "crawling": N_("Crawling: the error is falling, but slowly."),
    "zigzag": N_("Oscillating: every step overshoots, so the path zigzags."),
    "swinging": N_("Oscillating: the path keeps passing the minimum, and has not converged."),
    "overshot": N_("Overshot: the steps are too large for the error to settle at a minimum."),
    "level": N_("Stalled: the gradient is zero here, so no learning rate or momentum will help."),
}

# Given learning rates and momenta, the E that each pair ends with, as (rates, momenta), or inf if it diverges.
Trials = Callable[[Array, Array], Array]


def rate_and_momentum(learning_rate: float, momentum: float) -> dict[str, Any]:
    """Sliders for η and α, set to `learning_rate` and `momentum`."""
    return {
        "learning_rate": controls.log_slider(_("learning rate η"), learning_rate, *RATES),
        "momentum": controls.slider(_("momentum α"), momentum, *MOMENTA),
    }


def start_and_surface(w1: float, w2: float, surface: str) -> dict[str, Any]:
    """Sliders for the starting point (`w1`, `w2`), and a choice of `surface`."""
    return {
        "w1": controls.slider(_("start w₁"), w1, -WIDTH, WIDTH, 0.05),
        "w2": controls.slider(_("start w₂"), w2, -HEIGHT, HEIGHT, 0.05),
        "surface": controls.choice(_("surface"), surface, controls.translated(SURFACES)),
    }


def let_start_be_dragged(lab: Lab, axes: Axes, square: Callable[[], Array]) -> None:
    """A drag on `axes` moves the sliders w1 and w2 of `lab`. It takes hold of the point that `square` returns."""

    def drag(pointer: Pointer) -> None:
        lab.slide(w1=pointer.x, w2=pointer.y)

    lab.listen(axes, _("Drag the square to move the starting point."), drag=drag, handles=lambda: [square()])


def move_start(advice: Advice, lab: Lab, w1: float, w2: float) -> Advice:
    """`advice`, followed by the request to move the start of `lab` to (`w1`, `w2`)."""
    steps = [Choose(name, to) for name, to in {"w1": w1, "w2": w2}.items() if lab.settings[name] != to]
    return advice.then(_("Move the start: try ({w1:g}, {w2:g}).").format(w1=w1, w2=w2), *steps)


def show_surface(axes: Axes, name: str) -> Surface:
    """Replaces the contours on `axes` by those of the surface called `name`, and returns that surface."""
    surface = SURFACES[name]()
    for contours in list(axes.collections):
        contours.remove()
    draw_contours(axes, surface)
    return surface


class ErrorCurve:
    """E against the step, on `axes`. Its limits are fixed, so a move redraws one line."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        axes.set(
            title=_("Error"), xlabel=pgettext("axis", "step"), ylabel=_("error E"), yscale="log", ylim=ERROR_LIMITS
        )
        axes.set_yticks([1e-6, 1e-3, 1, 1e3])
        axes.minorticks_off()
        axes.axhline(GOAL, color=GREY, linestyle=":", linewidth=1.2)
        axes.text(0.99, 1.3 * GOAL, _("goal"), color=GREY, ha="right", transform=axes.get_yaxis_transform())
        (self._line,) = axes.plot([], [], "-", color=BLUE, linewidth=1.5, animated=True)

    def show(self, errors: Array) -> None:
        """Draws `errors`, which holds E at the start and after each step."""
        self._line.set_data(np.arange(len(errors)), errors.clip(ERROR_LIMITS[0] / 10, ERROR_LIMITS[1] * 10))


def trials_on(surface: Surface, start: Array) -> Trials:
    """Trial runs of descent on `surface`, from `start`."""

    def trials(rates: Array, momenta: Array) -> Array:
        return _final_error(surface.error(surface.descend(start, rates[:, None, None], momenta[:, None])))

    return trials


def advise_on_descent(errors: Array, rate: float, momentum: float, trials: Trials, path: Array | None = None) -> Advice:
    """What a run with this `rate` and `momentum` did, and a change that `trials` shows to help.

    E can fall smoothly while the weights zigzag, so `errors` is read together with the `path`, if there is one.
    """
    if (settled := landscapes.steps_to_settle(errors)) is not None:
        text = _("Converged: E stays below {goal} from step {step} on.").format(goal=GOAL, step=settled)
        if path is not None and _reversals(path) >= 3:
            return Advice("damped", text).then(_("On the way it oscillates: it overshoots, but by less each time."))
        return Advice("converged", text)
    if path is not None and np.abs(path[1] - path[0]).max() == 0:
        return Advice("level", _(FINDINGS["level"]))

    plan = _best_change(rate, momentum, float(_final_error(errors)), trials)
    lowered = {remedy.step.setting for remedy in plan if isinstance(remedy.step, Lower)}
    last_steps = None if path is None else path[-LAST_STEPS:]
    if not errors[-1] < BLOWN_UP * errors[0] or (landscapes.has_diverged(errors) and lowered):
        kind = "diverged"
    elif last_steps is not None and _reversals(last_steps) == LAST_STEPS - 2:
        kind = "zigzag"
    elif "momentum" in lowered:
        kind = "swinging"
    else:
        kind = "overshot" if lowered else "crawling"
    return recommend(Advice(kind, _(FINDINGS[kind])), plan)


def _best_change(rate: float, momentum: float, error: float, trials: Trials) -> Plan:
    """A change of η that converges, or else of α, or else of both. Failing those, whatever halves `error`."""
    if (to := _nearest_converging(rate, ROUND_RATES, trials(ROUND_RATES, np.array([momentum]))[:, 0])) is not None:
        return [change_rate(rate, to)]
    if (to := _nearest_converging(momentum, ROUND_MOMENTA, trials(np.array([rate]), ROUND_MOMENTA)[0])) is not None:
        return [change_momentum(momentum, to)]
    errors = trials(ROUND_RATES, ROUND_MOMENTA)
    if not errors.min() < max(error / 2, GOAL):
        return []
    # The momentum at which most rates converge leaves the most room for a slightly different rate.
    converging = (errors < GOAL).sum(axis=0)
    column = converging.argmax() if converging.any() else errors.min(axis=0).argmin()
    to = _nearest_converging(rate, ROUND_RATES, errors[:, column]) or float(ROUND_RATES[errors[:, column].argmin()])
    plan = [change_rate(rate, to), change_momentum(momentum, float(ROUND_MOMENTA[column]))]
    return [remedy for remedy in plan if remedy.is_possible({"learning_rate": rate, "momentum": momentum})]


def _nearest_converging(now: float, values: Array, errors: Array) -> float | None:
    """Of the `values` that converge, the nearest to `now` on the side that has more of them."""
    converging = values[errors < GOAL]
    below, above = converging[converging < now], converging[converging > now]
    if len(above) > len(below):
        return float(above[0])
    return float(below[-1]) if len(below) else None


def _final_error(errors: Array) -> Array:
    return np.nan_to_num(errors[-LAST_STEPS:].max(axis=0), nan=np.inf, posinf=np.inf)


def _reversals(path: Array) -> int:
    """How often a weight turns round, for the weight that does so most."""
    steps = np.diff(path, axis=0)
    directions = np.sign(steps) * (np.abs(steps) > SMALLEST_STEP)
    return int((directions[1:] * directions[:-1] < 0).sum(axis=0).max())
