"""Works a lab's controls as a learner would, with no browser. An error in the lab is raised."""

import matplotlib
import numpy as np

from bp_course.figures.style import STYLE
from bp_course.labs.gestures import Gesture

REACH = 12  # CSS pixels, as for a mouse


def play(lab, frames):
    """Presses Play, and runs until the lab pauses itself or `frames` have passed. Only the last frame is drawn."""

    def run():
        for _ in range(frames):
            if lab.playing:
                lab.advance()

    lab.play()
    lab.refresh(run)


def is_up_to_date(lab):
    """Whether the last frame, which reuses a backdrop, is what drawing the whole figure gives."""
    shown = lab.canvas.pixels()
    lab.figure.stale = True
    with matplotlib.rc_context(STYLE):
        lab.canvas.show()
    return np.array_equal(shown, lab.canvas.pixels())


def each_end(lab, frames=0):
    """Moves each control to both ends (a choice, to every option), yields (name, value) there, and moves it back.

    At each stop the lab must hold the value, say something and show what a full redraw would. Each control must
    change the picture. An animated lab is first reset and played for `frames` frames at each stop.
    """
    for name, control in lab.controls.items():
        original, values, pictures = control.value, control.ends, set()
        for value in values:
            lab.move(**{name: value})
            if frames:
                lab.press("Reset")
                play(lab, frames)
            held = lab.settings[name]
            assert held == value or np.isclose(held, value), f"{name} holds {held}, not {value}"
            assert lab.status, f"no status at {name} = {value}"
            assert np.ptp(lab.canvas.pixels()) > 0, f"a blank picture at {name} = {value}"
            pictures.add(lab.canvas.pixels().tobytes())
            assert is_up_to_date(lab), f"a part of the picture is out of date at {name} = {value}"
            yield name, value
        if len(values) > 1:
            assert len(pictures) > 1, f"{name} does not change the picture"
            lab.move(**{name: original})


def drag(lab, start, *points, area=0, shift=False):
    """Presses at `start`, moves through `points` and lets go. `area` is an index in `lab.areas`, or an axes."""
    _gesture(lab, area, "press", [start], shift)
    for point in points:
        _gesture(lab, area, "drag", [point], shift)
    _gesture(lab, area, "release", [], shift)


def click(lab, point, area=0, shift=False):
    """Presses and lets go at `point`, in data coordinates."""
    drag(lab, point, area=area, shift=shift)
    _gesture(lab, area, "click", [point], shift)


def hover(lab, point, area=0):
    """Points at `point`, or leaves the axes if it is None."""
    _gesture(lab, area, "hover", [] if point is None else [point])


def _gesture(lab, area, kind, points, shift=False):
    index = area if isinstance(area, int) else [each.axes for each in lab.areas].index(area)
    area = lab.areas[index]
    facts, fractions = area.describe(), area.fractions(points)
    reach = REACH / (np.array(facts["box"][2:]) * lab.canvas.page_size)
    if kind == "press" and not facts["anywhere"]:  # the page reports a press only on a handle
        distances = np.hypot(*((np.reshape(facts["handles"], (-1, 2)) - fractions) / reach).T)
        if not (facts["drags"] and (distances <= 1).any()):
            return
    lab.refresh(lambda: area.handle(Gesture(index, kind, fractions.tolist(), tuple(reach), shift)))
