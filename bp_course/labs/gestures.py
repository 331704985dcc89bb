"""Hands in the picture: turns what the page reports of a mouse, finger, pen or key into calls in data coordinates."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bp_course.language import N_, _, sentences
from bp_helpers import Array

KEYS_TO_DRAG = N_("The arrow keys drag it.")
KEYS_TO_CHOOSE = N_("N and P choose the next and the previous point.")
KEYS_TO_DRAW = N_("The arrow keys move the cursor. Space lowers and lifts the pen.")
KEYS_TO_STEP = N_("The arrow keys go from one to the next.")
KEYS_TO_POINT = N_("The arrow keys move the cursor.")


@dataclass(frozen=True)
class Pointer:
    """Where a hand is, in the data coordinates of an axes.

    Parameters
    ----------
    x, y : float
        The place, kept inside the axes. While a handle is dragged, the place where that handle should now be.
    handle : int or None
        The index of the nearest handle within reach, if any. It stays the same for a whole drag.
    start : tuple of float
        Where the drag began.
    path : array of shape (n, 2)
        Every point of the drag since the last call, beginning with the last call's point.
    shift : bool
        Whether Shift was held.
    """

    x: float
    y: float
    handle: int | None
    start: tuple[float, float]
    path: Array
    shift: bool = False


@dataclass
class Gesture:
    """One report from the page, about the area with index `area`.

    `kind` is "press", "drag", "release", "click" or "hover". `points` are fractions of the axes, and there are none
    when a hover ends. `reach` is how near to a handle counts as on it, across and up. `shift` is the Shift key.
    """

    area: int
    kind: str
    points: list[list[float]]
    reach: tuple[float, float]
    shift: bool = False


@dataclass
class Area:
    """An axes that takes gestures. `handlers` maps each kind to its function; `Lab.listen` explains the rest."""

    axes: Axes
    label: str
    handlers: dict[str, Callable[[Any], object]]
    handles: Callable[[], ArrayLike] | None = None
    anywhere: bool = False
    step_through: bool = False
    ink: float = 0
    _held: Pointer | None = field(default=None, init=False)
    _offset: Array = field(default_factory=lambda: np.zeros(2), init=False)

    def fractions(self, points: ArrayLike) -> Array:
        """Turns `points` in data coordinates into fractions of the axes."""
        return (self.axes.transData - self.axes.transAxes).transform(np.reshape(points, (-1, 2)))

    def describe(self) -> dict[str, Any] | None:
        """What the page needs to know, or None while the axes is hidden."""
        if not self.axes.get_visible():
            return None
        drags = not self.handlers.keys().isdisjoint(["press", "drag", "release"])
        if drags:
            keys = KEYS_TO_DRAG if self.handles else KEYS_TO_DRAW
        else:
            keys = KEYS_TO_STEP if self.step_through else KEYS_TO_POINT
        to_click = _("Enter clicks.") if "click" in self.handlers and keys != KEYS_TO_DRAW else ""
        handles = self._handle_fractions()
        to_choose = _(KEYS_TO_CHOOSE) if len(handles) > 1 and not self.step_through else ""
        # `get_position` would mark the figure as changed, and so have all of it drawn in every frame.
        box = self.axes.bbox.transformed(self.axes.figure.transFigure.inverted())
        return {
            "box": np.round(box.bounds, 5).tolist(),
            "hint": sentences(self.label, _(keys), to_choose, to_click),
            "drags": drags,
            "clicks": "click" in self.handlers,
            "hovers": "hover" in self.handlers,
            "anywhere": drags and self._takes_any_press,
            "stepThrough": self.step_through,
            "handles": handles[np.isfinite(handles).all(axis=1)].clip(0, 1).round(4).tolist(),
            "ink": self.ink / abs(np.diff(self.axes.get_xlim())[0]),
        }

    def handle(self, gesture: Gesture) -> None:
        """Calls the functions that listen for `gesture`."""
        points = np.reshape(gesture.points, (-1, 2)).astype(float)
        if gesture.kind == "press":
            self._press(points[0], gesture)
        elif gesture.kind in ("drag", "release"):
            if held := self._held:
                path = np.vstack([[held.x, held.y], self._data(points + self._offset)])
                x, y = path[-1].tolist()
                pointer = Pointer(x, y, held.handle, held.start, path, gesture.shift)
                self._held = pointer if gesture.kind == "drag" else None
                self._call(gesture.kind, pointer)
        elif len(points):
            self._call(gesture.kind, self._at(points[-1], self._nearest(points[-1], gesture.reach), gesture))
        else:
            self._call(gesture.kind, None)

    @property
    def _takes_any_press(self) -> bool:
        return self.anywhere or self.handles is None

    def _press(self, point: Array, gesture: Gesture) -> None:
        self._held, self._offset = None, np.zeros(2)
        if self._takes_any_press:
            self._held = self._at(point, self._nearest(point, gesture.reach), gesture)
            self._call("press", self._held)
            self._call("drag", self._held)
        # The page saw a handle here, which may have moved on since, so the reach is generous.
        elif (handle := self._nearest(point, np.multiply(gesture.reach, 3))) is not None:
            self._offset = self._handle_fractions()[handle].clip(0, 1) - point
            self._held = self._at(point + self._offset, handle, gesture)
            self._call("press", self._held)

    def _call(self, kind: str, pointer: Pointer | None) -> None:
        if kind in self.handlers:
            self.handlers[kind](pointer)

    def _at(self, point: Array, handle: int | None, gesture: Gesture) -> Pointer:
        path = self._data(point[None])
        x, y = path[0].tolist()
        return Pointer(x, y, handle, (x, y), path, gesture.shift)

    def _data(self, fractions: Array) -> Array:
        points = (self.axes.transAxes - self.axes.transData).transform(fractions.clip(0, 1))
        low, high = np.sort([self.axes.get_xlim(), self.axes.get_ylim()]).T
        return points.clip(low, high)  # rounding can leave an edge just outside

    def _handle_fractions(self) -> Array:
        return self.fractions(np.asarray(self.handles() if self.handles else [], float))

    def _nearest(self, point: Array, reach: ArrayLike) -> int | None:
        distances = np.nan_to_num(np.hypot(*((self._handle_fractions().clip(0, 1) - point) / reach).T), nan=np.inf)
        return int(distances.argmin()) if distances.min(initial=np.inf) <= 1 else None
