"""Works a lab's controls as a learner would, with no browser. An error in the lab is raised."""

import numpy as np

from bp_course.labs.controls import ends


def play(lab, frames):
    """Presses Play, and runs until the lab pauses itself or `frames` have passed. Only the last frame is drawn."""

    def run():
        for _ in range(frames):
            if lab.playing:
                lab.advance()

    lab.play()
    lab.refresh(run)


def each_end(lab, frames=0):
    """Moves each control to both ends (a choice, to every option), yields (name, value) there, and moves it back.

    At each stop the lab must hold the value, say something and draw something, and each control must change the
    picture. An animated lab is first reset and played for `frames` frames at each stop.
    """
    for name, control in lab.controls.items():
        original, values, pictures = control.value, ends(control), set()
        for value in values:
            lab.move(**{name: value})
            if frames:
                lab.press("Reset")
                play(lab, frames)
            held = lab.settings[name]
            assert held == value or np.isclose(held, value), f"{name} holds {held}, not {value}"
            assert lab.status, f"no status at {name} = {value}"
            assert np.ptp(lab.canvas.pixels()) > 0, f"a blank picture at {name} = {value}"
            pictures.add(bytes(lab.canvas.widget.value))
            yield name, value
        if len(values) > 1:
            assert len(pictures) > 1, f"{name} does not change the picture"
            lab.move(**{name: original})
