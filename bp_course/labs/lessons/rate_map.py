"""The rate × momentum map: how 1,024 runs end, with the sliders as a cursor on it."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LogNorm
from matplotlib.patches import Patch

import bp_helpers as bp
from bp_course.figures.style import ERROR_MAP, FAINT, GREY, INK, RED
from bp_course.labs import controls
from bp_course.labs.lab import Lab
from bp_course.language import N_, _, sentences
from bp_course.methods.momentum import Momentum
from bp_course.problems import datasets, landscapes
from bp_course.training import Trainer, sweep
from bp_helpers import Array

from .descent import MOMENTA, RATES, ErrorCurve, advise_on_descent, describe_descent, rate_and_momentum, walk

STEPS = {N_("valley"): landscapes.STEPS, N_("XOR"): 1000}
COLOUR_LIMITS = (1e-6, 1)
STEEPEST = landscapes.CURVATURES.max()


class RateMap(Lab):
    """The final E for 32 learning rates by 32 momenta, beside the error curve of one run.

    Click or drag on the map to choose that run. With the keyboard, Tab to the map and use the arrow keys.

    Parameters
    ----------
    problem : {"valley", "XOR"}, default "valley"
        100 steps on E = ½ (w₁² + 20 w₂²), or 1,000 epochs on XOR with a 2-4-1 network and a linear output.
    learning_rate : float, default 0.01
        η of the run on show, from 0.001 to 1.
    momentum : float, default 0.3
        α of the run on show, from 0 to 0.99.

    Attributes
    ----------
    learning_rates, momenta : ndarray of shape (32,)
        The settings of the map's cells.
    final_errors : ndarray of shape (32, 32)
        The map, as (learning_rates, momenta), with inf where a run diverged.
    errors : ndarray
        E at the start and after each step of a run at exactly the sliders' settings.
    network : Network
        The network at the end of that run.
    advice : Advice
        The status line as data. Any change that it recommends has been tried.
    """

    description = N_(
        "A map of the final error over learning rate and momentum, with a cursor at the sliders' values, "
        "beside the error curve of that run."
    )
    size = (9.6, 3.9)
    learning_rates, momenta = np.geomspace(*RATES, 32), np.linspace(*MOMENTA, 32)

    def __init__(self, problem: str = "valley", learning_rate: float = 0.01, momentum: float = 0.3) -> None:
        self._valley = landscapes.valley()
        self._xor = bp.Network.random([2, 4, 1], ["sigmoid", "linear"], low=-1, high=1), *datasets.xor()
        problems = controls.choice(_("problem"), problem, controls.translated(STEPS))
        super().__init__({**rate_and_momentum(learning_rate, momentum), "problem": problems})

    def build(self) -> None:
        self._map, curve = self.figure.subplots(1, 2, width_ratios=[3, 2])
        axes, self._curve = self._map, ErrorCurve(curve)
        edges = _edges(np.log(self.learning_rates)), _edges(self.momenta)
        colours = colormaps[ERROR_MAP].reversed().with_extremes(bad=(0, 0, 0, 0))
        blank = np.ones((len(self.momenta), len(self.learning_rates)))
        self._cells = axes.pcolormesh(np.exp(edges[0]), edges[1], blank, cmap=colours, norm=LogNorm(*COLOUR_LIMITS))
        self.figure.colorbar(self._cells, label=_("final E"), extend="both", pad=0.02)
        axes.set(xscale="log", xlabel=_("learning rate η"), ylabel=_("momentum α"))
        axes.xaxis.set_major_formatter("{x:g}")

        # A run that diverged has no colour, so the hatched ground shows through.
        hatched: dict[str, Any] = {"facecolor": FAINT, "edgecolor": GREY, "hatch": "//", "linewidth": 0}
        axes.patch.set(**hatched)
        self._diverged_key = Patch(label=_("diverged"), **hatched)
        limits = 2 * (1 + self.momenta) / STEEPEST
        (self._boundary,) = axes.plot(limits, self.momenta, "--", color=RED, linewidth=2.5, label="ηλ = 2(1 + α)")
        (self._cursor,) = axes.plot([], [], "P", ms=13, mfc="white", mec=INK, clip_on=False, animated=True)
        self.listen(
            axes,
            _("Click or drag on the map to choose the learning rate and the momentum."),
            drag=lambda pointer: self.slide(learning_rate=pointer.x, momentum=pointer.y),
            handles=self._cursor.get_xydata,
            anywhere=True,
        )

    def update(self, changed: set[str]) -> None:
        problem, rate, momentum = (self.settings[name] for name in ("problem", "learning_rate", "momentum"))
        if "problem" in changed:
            self._show_map(problem)
        if problem == "valley":
            self._run_valley(rate, momentum)
        else:
            self._run_xor(rate, momentum)

    def draw(self) -> str:
        rate, momentum = self.settings["learning_rate"], self.settings["momentum"]
        self._cursor.set_data([rate], [momentum])
        self._curve.show(self.errors)
        if self.settings["problem"] != "valley":
            return self.advice.text
        limit = _("Across the valley ηλ = {product:.3g}, and the limit 2(1 + α) is {limit:.3g}.")
        return sentences(self.advice.text, limit.format(product=rate * STEEPEST, limit=2 * (1 + momentum)))

    def _run_valley(self, rate: float, momentum: float) -> None:
        path, self.errors, self.advice = walk(self._valley, landscapes.START, rate, momentum)
        self.network = self._valley.network(path[-1])

    def _run_xor(self, rate: float, momentum: float) -> None:
        (start, X, T), epochs = self._xor, STEPS["XOR"]
        trainer = Trainer([start], X, T, Momentum(rate, momentum))
        (run,) = trainer.advance(epochs).runs()
        overflow = [np.inf] if run.outcome == "diverged" else []
        self.errors, self.network = np.concatenate([[run.start_error], run.errors, overflow]), run.network
        found = describe_descent(self.errors, trainer.advance(epochs).runs()[0].errors[epochs:], self.network, X)
        self.advice = advise_on_descent(found, self.errors, rate, momentum, self._trials_on_xor)

    def _trials_on_xor(self, rates: Array, momenta: Array) -> Array:
        return sweep(*self._xor, rates, momenta, STEPS["XOR"]).errors

    def _show_map(self, problem: str) -> None:
        on_valley = problem == "valley"
        if on_valley:
            paths = self._valley.descend(landscapes.START, self.learning_rates[:, None, None], self.momenta[:, None])
            errors = self._valley.error(paths)
            self.final_errors = np.where(landscapes.has_diverged(errors), np.inf, errors[-1])
        else:
            self.final_errors = self._trials_on_xor(self.learning_rates, self.momenta)
        self._cells.set_array(np.ma.masked_invalid(self.final_errors.T).clip(*COLOUR_LIMITS))
        self._boundary.set_visible(on_valley)
        keys = [self._diverged_key, self._boundary] if on_valley else [self._diverged_key]
        self._map.legend(handles=keys, loc="lower left", framealpha=1)
        self._map.set_title(
            _("E after {steps:,} steps: yellow has converged, dark has not").format(steps=STEPS[problem])
        )
        self._curve.axes.set_xlim(0, STEPS[problem])


def _edges(centres: Array) -> Array:
    """The borders of evenly spaced cells."""
    half = (centres[1] - centres[0]) / 2
    return np.append(centres - half, centres[-1] + half)
