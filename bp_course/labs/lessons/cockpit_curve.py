"""The cockpit's error curve."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from bp_course.figures.style import BLUE, GREEN, GREY, RED
from bp_course.language import _
from bp_helpers import Array

from .cockpit_run import SteeredRun

MOST_POINTS = 1000
LABEL_WIDTH = 0.19  # of the panel
SMALLEST_ERROR = 1e-12


class ErrorPanel:
    """Draws E against the epoch on `axes`, with the held-out error, a pinned run, and a mark for each change."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        axes.set(ylabel=_("error E"), yscale="log")
        axes.set_xlabel(_("epoch"), loc="right", labelpad=1)
        axes.yaxis.set_major_locator(LogLocator(numticks=5))
        axes.minorticks_off()
        axes.grid()
        upright: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "animated": True}
        curve: dict[str, Any] = {"markersize": 5, "markevery": [-1], "animated": True}
        (self._pinned,) = axes.plot([], [], "--", color=GREY, linewidth=1.5)
        (self._marks,) = axes.plot([], [], "-", color=RED, linewidth=0.8, **upright)
        (self._resumed,) = axes.plot([], [], ":", color=GREY, linewidth=1, **upright)
        (self._held_out,) = axes.plot(
            [], [], "o-.", color=GREEN, mfc="white", linewidth=1.6, label=_("held out"), **curve
        )
        (self._curve,) = axes.plot([], [], "o-", color=BLUE, label=_("training"), **curve)
        place: dict[str, Any] = {"bbox_to_anchor": (0.93, -0.22), "borderaxespad": 0, "frameon": False}
        self._legend = axes.legend(handles=[self._curve, self._held_out], ncols=2, loc="upper right", **place)
        for line in self._legend.get_lines():
            line.set_animated(False)
        text: dict[str, Any] = {"fontsize": 9.5, "transform": axes.transAxes}
        self._pinned_label = axes.text(0, -0.42, "", color=GREY, **text)
        self._labels = [axes.text(0, 1.04, "", color=RED, animated=True, **text) for _label in range(5)]

    def pin(self, errors: Array, label: str) -> None:
        """Keeps the curve of these `errors` on show, with its `label`."""
        self._pinned_errors = errors
        self._pinned.set_data(*_thinned(errors))
        self._pinned_label.set_text(label and f"- - {label}")

    def show(self, run: SteeredRun) -> None:
        """Draws the curves and marks of `run`."""
        last_epoch, has_held_out = self._fit_limits(run), bool(np.isfinite(run.held_out_errors[-1]))
        self._curve.set_data(*_thinned(run.errors))
        self._held_out.set_data(*_thinned(run.held_out_errors))
        if self._legend.get_visible() != has_held_out:
            self._legend.set_visible(has_held_out)
        for line, epochs in [(self._marks, [change.epoch for change in run.changes]), (self._resumed, run.resumed_at)]:
            line.set_data(np.repeat(epochs, 3), [0, 1, np.nan] * len(epochs))
        # The latest change is always named, and earlier ones where there is room.
        named, free_up_to = [], np.inf
        for change in reversed(run.changes):
            x = min(change.epoch / last_epoch, 1.03 - LABEL_WIDTH)
            if x + LABEL_WIDTH <= free_up_to:
                named.append((x, str(change)))
                free_up_to = x
        for label, (x, text) in zip(self._labels, named + [(0, "")] * len(self._labels), strict=False):
            label.set(x=x, text=text)

    def _fit_limits(self, run: SteeredRun) -> float:
        """Limits move in jumps, because each move redraws the whole figure."""
        epochs = max(run.epoch, len(self._pinned_errors) - 1, 250)
        last_epoch = 250 * 2 ** np.ceil(np.log2(epochs / 250))
        errors = np.concatenate([run.errors, run.held_out_errors, self._pinned_errors])
        bottom = 100 ** np.floor(np.log10(np.clip(np.nanmin(errors), SMALLEST_ERROR, 0.01)) / 2)
        top = len(run.X) * 10 ** np.ceil(np.log10(max(np.nanmax(errors) / len(run.X), 1)))
        if (0, last_epoch, bottom, top) != (*self.axes.get_xlim(), *self.axes.get_ylim()):
            self.axes.axis((0, last_epoch, bottom, top))
        return last_epoch


def _thinned(errors: Array) -> tuple[np.ndarray, Array]:
    """The lowest and highest error in each stretch, so that an oscillation is not lost between points."""
    stretch = max(1, 2 * len(errors) // MOST_POINTS)
    starts = np.arange(0, len(errors) - stretch + 1, stretch)
    stretches = errors[: len(starts) * stretch].reshape(-1, stretch)
    last = np.arange(len(errors))[-1:]
    kept = np.unique(np.concatenate([starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1), last]))
    return kept, errors[kept].clip(min=SMALLEST_ERROR)
