"""The error landscape: a path over the contours of two weights."""

import numpy as np

from bp_course.figures.descent import PATH, START_MARK
from bp_course.labs.lab import Lab
from bp_course.language import N_, _, sentences
from bp_course.problems import landscapes

from .descent import (
    ErrorCurve,
    let_start_be_dragged,
    move_start,
    off_the_map,
    rate_and_momentum,
    show_surface,
    start_and_surface,
    walk,
)

TITLES = {
    "valley": N_("E = ½ (w₁² + 20 w₂²): lighter is lower"),
    "network": N_("E of the network y = w₂ tanh(w₁ x): lighter is lower"),
}
FAR_AWAY = 1000  # a path is drawn until it gets this far from the map


class Landscape(Lab):
    """A hundred steps of gradient descent with momentum, over the contours of two weights.

    Drag the square to move the start. With the keyboard, Tab to the map and use the arrow keys.

    Parameters
    ----------
    surface : {"valley", "network"}, default "valley"
        The error E = ½ (w₁² + 20 w₂²), or that of the network y = w₂ tanh(w₁ x).
    learning_rate : float, default 0.01
        η, from 0.001 to 1.
    momentum : float, default 0
        α, from 0 to 0.99.
    w1, w2 : float, default -2.5 and 1
        The starting weights, within ±3 and ±2.

    Attributes
    ----------
    path : ndarray of shape (101, 2)
        The two weights at the start and after each step.
    errors : ndarray of shape (101,)
        E at each point of the path.
    network : Network
        It has the last weights on the path, or the last before the path left the map far behind.
    advice : Advice
        The status line as data. Any change that it recommends has been tried.
    """

    description = N_("The path of gradient descent over the contours of two weights, beside the error after each step.")

    def __init__(
        self,
        surface: str = "valley",
        learning_rate: float = 0.01,
        momentum: float = 0.0,
        w1: float = landscapes.START[0],
        w2: float = landscapes.START[1],
    ) -> None:
        super().__init__({**rate_and_momentum(learning_rate, momentum), **start_and_surface(w1, w2, surface)})

    def build(self) -> None:
        self._map, curve = self.figure.subplots(1, 2, width_ratios=[3, 2])
        self._curve = ErrorCurve(curve)
        curve.set_xlim(0, landscapes.STEPS)
        (self._path,) = self._map.plot([], [], animated=True, **PATH)
        (self._start,) = self._map.plot([], [], animated=True, label=_("start: drag it"), **START_MARK)
        self._map.legend(loc="lower right")
        let_start_be_dragged(self, self._map, lambda: self.path[0])

    def update(self, changed: set[str]) -> None:
        settings = self.settings
        if "surface" in changed:
            self._surface = show_surface(self._map, settings["surface"])
            self._map.set_title(_(TITLES[settings["surface"]]))
        start = settings["w1"], settings["w2"]
        self.path, self.errors, self.advice = walk(
            self._surface, start, settings["learning_rate"], settings["momentum"]
        )
        self._shown = self.path[np.maximum.accumulate(np.abs(self.path).max(axis=1)) < FAR_AWAY]
        self.network = self._surface.network(self._shown[-1])
        if not (self.advice.steps or self.advice.kind in ("converged", "converging")):
            self.advice = move_start(self.advice, self, *landscapes.START)

    def draw(self) -> str:
        self._path.set_data(*self._shown.T)
        self._start.set_data(*self.path[:1].T)
        self._curve.show(self.errors)
        return sentences(self.advice.text, "" if self.advice.kind == "diverged" else off_the_map(self.path[-1]))
