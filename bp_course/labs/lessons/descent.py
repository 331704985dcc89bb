"""What the landscape, the rate map and the damping lab share: controls, panels, and the advice about a path."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bp_course.figures.descent import HEIGHT, WIDTH, draw_contours
from bp_course.figures.style import BLUE, GREY
from bp_course.labs import controls
from bp_course.labs.diagnosis import Advice, Choose, finding, last_quarter, rebounds, trouble
from bp_course.labs.gestures import Pointer
from bp_course.labs.lab import Lab
from bp_course.labs.remedies import Plan, change_momentum, change_rate, recommend
from bp_course.language import N_, _, pgettext
from bp_course.problems import landscapes
from bp_course.problems.landscapes import GOAL, Surface
from bp_helpers import Array, Network

SURFACES = {N_("valley"): landscapes.valley, N_("network"): landscapes.tanh_net}
RATES, MOMENTA = (0.001, 1), (0, 0.99)
ERROR_LIMITS = (1e-8, 1e3)

# The values that advice may name.
ROUND_RATES = np.append(np.outer([0.001, 0.01, 0.1], [1, 1.5, 2, 3, 5, 7]).round(4), 1)
ROUND_MOMENTA = np.append(np.arange(10) / 10, 0.95)
LAST_STEPS = 10  # a trial is judged by its highest E in these, since an oscillating path may end on a low one
SMALLEST_STEP = 1e-9  # below this, a change of direction may be rounding
SHORTEST_SWING = 0.05  # a stretch of path that is shorter than this cannot be seen on the map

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


def off_the_map(point: Array) -> str:
    """Says where a path is, if its last `point` cannot be seen."""
    if (np.abs(point) <= (WIDTH, HEIGHT)).all():
        return ""
    return _("The path ends off the map, at ({w1:.3g}, {w2:.3g}).").format(w1=point[0], w2=point[1])


def describe_descent(errors: Array, sequel: Array, network: Network, X: Array, path: Array | None = None) -> Advice:
    """What a run with these `errors` did. It ended in `network`, on the inputs `X`, and would go on with `sequel`.

    E can fall smoothly while the weights zigzag, so the `path` is read too, if there is one.
    """
    swung = _("On the way it oscillates.") if path is not None and _reversals(path) >= 3 else ""
    if (settled := landscapes.steps_to_settle(errors)) is not None:
        text = _("Converged: E stays below {goal} from step {step} on.")
        return Advice("converged", text.format(goal=GOAL, step=settled)).then(swung)
    if _final_error(longer := np.append(errors, sequel)) < GOAL:
        text = _("Converging: with more steps, E would stay below {goal} from step {step} on.")
        return Advice("converging", text.format(goal=GOAL, step=landscapes.steps_to_settle(longer))).then(swung)
    if path is not None and np.array_equal(path[1], path[0]):
        return Advice("level", _("Stalled: the gradient is zero here, so no learning rate or momentum will help."))
    kind = trouble(errors, network, X)
    if kind in ("diverged", "saturated"):
        return finding(kind)
    if rebounds(last_quarter(errors)):
        return finding("oscillating")
    if path is not None and _goes_back_and_forth(last_quarter(path)):
        return Advice("oscillating", _("Oscillating: the path goes back and forth."))
    return finding(kind or "crawling")


def advise_on_descent(found: Advice, errors: Array, rate: float, momentum: float, trials: Trials) -> Advice:
    """What was `found` of a run with these `errors`, `rate` and `momentum`, and a change that `trials` show to help."""
    if found.kind in ("converged", "level"):
        return found
    return recommend(found, _best_change(rate, momentum, float(_final_error(errors)), trials))


def walk(surface: Surface, start: ArrayLike, rate: float, momentum: float) -> tuple[Array, Array, Advice]:
    """The path from `start` on `surface` with this `rate` and `momentum`, its errors, and the advice about it."""
    steps = landscapes.STEPS
    longer = surface.descend(start, rate, momentum, 2 * steps)
    path, (errors, sequel) = longer[: steps + 1], np.split(surface.error(longer), [steps + 1])
    end = surface.network(path[np.isfinite(path).all(axis=1)][-1])
    found = describe_descent(errors, sequel, end, surface.objective.X, path)

    def trials(rates: Array, momenta: Array) -> Array:
        return _final_error(surface.error(surface.descend(start, rates[:, None, None], momenta[:, None])))

    return path, errors, advise_on_descent(found, errors, rate, momentum, trials)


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


def _goes_back_and_forth(path: Array) -> bool:
    length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    return bool(length > max(2 * np.linalg.norm(path[-1] - path[0]), SHORTEST_SWING))


def _reversals(path: Array) -> int:
    """How often a weight turns round, for the weight that does so most."""
    steps = np.diff(path, axis=0)
    directions = np.sign(steps) * (np.abs(steps) > SMALLEST_STEP)
    return int((directions[1:] * directions[:-1] < 0).sum(axis=0).max())
