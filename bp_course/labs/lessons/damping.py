"""One Levenberg–Marquardt step, as μ turns it from Gauss–Newton to gradient descent."""

from typing import Any

import numpy as np

from bp_course.figures.descent import PATH, START_MARK
from bp_course.figures.style import BLUE, GREEN, GREY, INK, RED
from bp_course.labs import controls
from bp_course.labs.diagnosis import Advice, Press
from bp_course.labs.lab import Lab
from bp_course.language import N_, _, sentences
from bp_course.methods.gauss_newton import GaussNewton
from bp_course.problems.landscapes import GOAL
from bp_helpers import Array

from .descent import let_start_be_dragged, move_start, off_the_map, show_surface, start_and_surface
from .scales import ScaleLine

MUS = np.geomspace(1e-4, 1e3, 57)
START = (2.0, 0.5)
ERROR_LIMITS = (1e-5, 1e3)
OFFER: dict[str, Any] = {"color": RED, "linestyle": "", "marker": "D", "markeredgecolor": "white", "markersize": 9}


class Damping(Lab):
    """The Levenberg–Marquardt step that each damping μ offers, over the contours of two weights.

    **Try the step** applies the rule once: if E falls, take the step and divide μ by 10; if not, multiply μ by 10.
    Drag the square to start somewhere else. With the keyboard, Tab to the map and use the arrow keys.

    Parameters
    ----------
    mu : float, default 1
        The damping μ, from 0.0001 (nearly Gauss–Newton) to 1000 (a short step of gradient descent).
    w1, w2 : float, default 2 and 0.5
        The starting weights, within ±3 and ±2.
    surface : {"network", "valley"}, default "network"
        The error of the network y = w₂ tanh(w₁ x), or E = ½ (w₁² + 20 w₂²).

    Attributes
    ----------
    path : ndarray of shape (points, 2)
        The points reached so far, from the start on.
    network : Network
        It has the last point's weights.
    advice : Advice
        What the status line says about the step, as data.
    """

    description = N_(
        "The Levenberg–Marquardt step for every μ over the contours of two weights, beside the error that it leads to."
    )
    size = (9.6, 4.0)

    def __init__(self, mu: float = 1.0, w1: float = START[0], w2: float = START[1], surface: str = "network") -> None:
        damping, others = controls.log_slider(_("damping μ"), mu, MUS[0], MUS[-1]), start_and_surface(w1, w2, surface)
        super().__init__(
            {"mu": damping, "surface": others.pop("surface"), **others},  # this order keeps w₁ and w₂ in one row
            {
                "try_the_step": controls.Button(_("Try the step"), self._try_step),
                "reset": controls.Button(_("Reset"), self._restart),
            },
        )

    def build(self) -> None:
        self._map, chart = self.figure.subplots(1, 2, width_ratios=[3, 2])
        (self._path,) = self._map.plot([], [], animated=True, **{**PATH, "color": GREY})
        (self._downhill,) = self._map.plot(
            [], [], ":", color=INK, linewidth=1.5, label=_("downhill, −g"), animated=True
        )
        (self._steps,) = self._map.plot([], [], "--", color=GREEN, label=_("the step for every μ"), animated=True)
        (self._offer,) = self._map.plot([], [], markevery=[1], animated=True, **{**OFFER, "linestyle": "-"})
        (self._here,) = self._map.plot([], [], animated=True, label=_("here: drag it"), **START_MARK)

        chart.set(xscale="log", yscale="log", xlim=MUS[[0, -1]], ylim=ERROR_LIMITS, ylabel=_("error E"))
        chart.set(xlabel=_("← Gauss–Newton       μ       descent →"), title=_("E after the step"))
        chart.minorticks_off()
        (self._now,) = chart.plot([], [], "-", color=GREY, linewidth=1, label=_("E now"), animated=True)
        (self._hoped,) = chart.plot([], [], "-.", color=BLUE, label=_("predicted E"), animated=True)
        (self._real,) = chart.plot([], [], "--", color=GREEN, label=_("real E"), animated=True)
        self._chosen = ScaleLine(chart, label=_("your μ"), **OFFER)
        self._map.legend(loc="lower right")
        chart.legend(loc="upper right", ncols=2, columnspacing=1)
        let_start_be_dragged(self, self._map, lambda: self.path[-1])

    def update(self, changed: set[str]) -> None:
        if "surface" in changed:
            self._surface = show_surface(self._map, self.settings["surface"])
            self._map.set_title(_("Where the step lands: lighter is lower"))
        if changed != {"mu"}:
            self._restart()

    @property
    def step(self) -> Array:
        """The change to (w₁, w₂) that the present μ offers."""
        return self._system.step(self.settings["mu"])[self._surface.free]

    def _restart(self) -> None:
        self.path = np.empty((0, 2))
        self._arrive(np.array([self.settings["w1"], self.settings["w2"]]))

    def _arrive(self, point: Array) -> None:
        objective, free = self._surface.objective, self._surface.free
        self.path, self.network = np.vstack([self.path, point]), self._surface.network(point)
        self._error, self._gradient = float(self._surface.error(point)), self._surface.gradient(point)
        whole_gradient = np.zeros(objective.parameters)
        whole_gradient[free] = self._gradient
        frozen = [place for place in range(objective.parameters) if place not in free]
        self._system = GaussNewton(self.network, objective.X, objective.T, whole_gradient, frozen)
        self._all_steps = np.array([self._system.step(mu)[free] for mu in MUS])

    def _try_step(self) -> None:
        target, mu = self.path[-1] + self.step, self.settings["mu"]
        if falls := self._surface.error(target) < self._error:
            self._arrive(target)
        self.move(mu=round(float(np.clip(mu * (0.1 if falls else 10), MUS[0], MUS[-1])), 10))

    def draw(self) -> str:
        here, step, mu, gradient = self.path[-1], self.step, self.settings["mu"], self._gradient
        after, length = float(self._surface.error(here + step)), np.linalg.norm(gradient)
        # The bowl's value at its own step d, simplified by (JᵀJ + μI)d = −g.
        promised = self._error + (self._all_steps @ gradient - MUS * np.sum(self._all_steps**2, axis=1)) / 2
        self._path.set_data(*self.path.T)
        self._here.set_data(*here[:, None])
        self._downhill.set_data(*np.transpose([here, here - 1.5 * gradient / (length or 1)]))
        self._steps.set_data(*(here + self._all_steps).T)
        self._offer.set_data(*np.transpose([here, here + step]))
        self._now.set_data(MUS[[0, -1]], [self._error] * 2)
        self._hoped.set_data(MUS, promised)
        self._real.set_data(MUS, self._surface.error(here + self._all_steps))
        self._chosen.show([mu], [after])

        self.advice = self._advise(step, after)
        return sentences(
            _("Steps taken: {count}.").format(count=len(self.path) - 1), off_the_map(here), self.advice.text
        )

    def _advise(self, step: Array, after: float) -> Advice:
        steepness, length = np.linalg.norm(self._gradient), np.linalg.norm(step)
        if self._error < GOAL:
            return Advice("converged", _("Converged: E is below {goal}.").format(goal=GOAL))
        if steepness < 1e-6:
            return move_start(Advice("level", _("The gradient is zero here, so no μ gives a step.")), self, *START)
        angle = np.degrees(np.arccos(np.clip(-self._gradient @ step / (steepness * length), -1, 1)))
        offer = _("The proposed step is {length:.2g} long, and {angle:.0f}° from downhill.").format(
            length=length, angle=angle
        )
        if after < self._error:
            kind = "falls"
            verdict = _("E falls from {before:.3g} to {after:.3g}, so the rule takes it and divides μ by 10.")
        else:
            kind = "rises"
            verdict = _("E rises from {before:.3g} to {after:.3g}, so the rule stays and multiplies μ by 10.")
        return Advice(kind, offer).then(verdict.format(before=self._error, after=after), Press("try_the_step"))
