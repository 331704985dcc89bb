import asyncio
import base64
import io
import threading

import ipywidgets
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import colormaps
from PIL import Image

from bp_course.labs import controls
from bp_course.labs.animated import AnimatedLab
from bp_course.labs.canvas import Canvas
from bp_course.labs.heat_map import HeatMap
from bp_course.labs.lab import Lab


class Counter(AnimatedLab):
    description = "A dot that walks to the right."
    size = (2, 1.5)
    frames_per_second = 1000
    live_settings = ("stride",)

    def __init__(self):
        self.frames, self.threads = 0, set()
        super().__init__(
            {"stride": controls.slider("stride", 1, 0, 5), "top": controls.log_slider("top", 1, 0.1, 10)},
            {"Break": lambda: 1 / 0},
        )

    def build(self):
        self.axes = self.figure.add_subplot(xlim=(0, 10))
        (self.dot,) = self.axes.plot([], [], "o", animated=True)

    def restart(self):
        self.x = 0
        self.axes.set_ylim(0, self.settings["top"])

    def advance(self):
        self.x += self.settings["stride"]

    def draw(self):
        self.frames += 1
        self.threads.add(threading.current_thread())
        self.dot.set_data([self.x], [0.05])
        return f"x = {self.x:g}"


def ask(lab, **request):
    """Sends a request as a page does, and returns the changes that the answer brings."""
    sent = [{"changes": None}]
    lab._view.send = lambda message, buffers=(): sent.append(message)
    lab._view._handle_custom_msg({"id": ["a", 1], "touch": "a 1", "sharp": True, "budget": 1e6, **request}, [])
    return [message["changes"] for message in sent if "changes" in message][-1]


def test_a_blitted_frame_equals_one_drawn_afresh_even_after_the_limits_change():
    moved, fresh = Counter(), Counter()
    moved.press("Step")
    moved.move(top=10)
    moved.press("Step")
    moved.press("Step")
    fresh.move(top=10, stride=2)
    fresh.press("Step")
    assert np.array_equal(moved.canvas.pixels(), fresh.canvas.pixels())


def test_a_frame_redraws_only_what_moves():
    lab, whole_draws = Counter(), []
    lab.figure.canvas.mpl_connect("draw_event", whole_draws.append)
    lab.press("Step")
    assert len(whole_draws) == 0
    lab.move(top=2)
    assert len(whole_draws) == 1


def test_the_still_picture_is_the_current_frame():
    lab = Counter()
    lab.press("Step")
    bundle, _ = lab.picture()._repr_mimebundle_()
    assert bundle["text/plain"] == repr(lab) == Counter.description
    saved = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
    assert np.abs(np.array(saved.convert("RGB"), float) - lab.canvas.pixels()).mean() < 1


def test_an_error_is_shown_and_raised_and_the_lab_recovers():
    lab = Counter()
    lab.play()
    with pytest.raises(ZeroDivisionError):
        lab.press("Break")
    assert "ZeroDivisionError" in lab.status
    assert not lab.playing
    lab.press("Step")
    assert lab.status == "x = 1"


def test_a_refused_move_changes_nothing():
    lab = Counter()
    for values, message in [({"stride": 2, "top": 11}, "0.1 to 10"), ({"strid": 2}, "stride, top")]:
        with pytest.raises(ValueError, match=message):
            lab.move(**values)
    with pytest.raises(ValueError, match="Play, Step, Reset, Break"):
        lab.press("Go")
    assert lab.settings == {"stride": 1, "top": 1}


def test_requests_from_another_thread_are_answered_on_the_labs_own():
    async def drag():
        lab = Counter()
        mover = threading.Thread(target=lambda: ask(lab, events=[{"control": "stride", "text": "4"}]))
        mover.start()
        mover.join()
        await asyncio.sleep(0)
        return lab

    lab = asyncio.run(drag())
    assert (lab.frames, lab.settings["stride"], lab.threads) == (2, 4, {threading.current_thread()})


def test_it_advances_at_a_pages_request_only_while_it_plays():
    lab = Counter()
    assert ask(lab, events=[{"button": "play"}])["framesPerSecond"] == 1000
    assert ask(lab, advance=True)["status"] == ["x = 1", False]
    assert ask(lab, advance=True, events=[{"button": "play"}])["framesPerSecond"] == 0
    assert lab.x == 1


def test_a_change_by_code_is_announced_and_no_frame_is_sent_unasked():
    lab, sent = Counter(), []
    ask(lab, width=180)
    lab._view.send = sent.append
    lab.controls["stride"].value = 2
    assert sent == [{"changed": True}]
    assert ask(lab)["values"]["stride"] == {"position": 2, "text": "2.00"}


def test_any_widget_can_be_a_control_or_a_readout():
    class Echo(Lab):
        description = "An echo."

        def build(self):
            pass

        def draw(self):
            readout.value = self.settings["words"].upper()
            return self.settings["words"]

    words, readout = ipywidgets.Text("one"), ipywidgets.Label()
    lab = Echo({"words": words}, readouts=[readout], folded=["words"])
    words.value = "two"
    assert (lab.status, readout.value, words.layout.display) == ("two", "TWO", "none")
    lab.fold.value = True
    assert words.layout.display is None


def test_closing_frees_every_widget():
    def open_widgets():
        return set(ipywidgets.Widget.get_manager_state()["state"])

    before = open_widgets()
    Counter().close()
    assert open_widgets() == before


@given(st.floats(0.001, 30))
def test_a_log_slider_has_a_stop_at_exactly_the_value_given(value):
    slider = controls.log_slider("η", value, 0.001, 30)
    assert (slider.value, slider.ends) == (value, [0.001, 30])


@given(st.integers(-20_000, 20_000))
def test_a_slider_holds_and_shows_exactly_the_value_given(ten_thousandths):
    slider = controls.slider("w", ten_thousandths / 10_000, -2, 2, step=0.05)
    assert slider.value == slider.parsed(slider.shown()["text"]) == ten_thousandths / 10_000


@pytest.mark.parametrize("value", [-1, 11, 2.5, float("nan"), "3", None])
def test_a_slider_refuses_what_it_cannot_hold(value):
    with pytest.raises(ValueError, match="units must be a whole number from 0 to 10"):
        controls.int_slider("units", value, 0, 10)


def test_a_heat_map_has_row_zero_at_the_bottom_and_its_boundary_in_place():
    canvas = Canvas((1, 1))
    canvas.figure.set_layout_engine("none")
    axes = canvas.figure.add_axes((0, 0, 1, 1))
    HeatMap(axes, colormaps["gray"]).show(np.array([[0.0, 0.0], [1.0, 1.0]]), boundary=0.25)
    canvas.show()
    column = canvas.pixels()[:, 70, 0]
    assert column[5] > 240 > 15 > column[-5]
    assert axes.lines[0].get_ydata() == pytest.approx([0.25, 0.25])


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.123", 0.123), (" 2 ", 2), ("1.5e-1", 0.15), ("０．２５", 0.25), ("0。5", 0.5), ("+.7\n", 0.7)],
)
def test_a_typed_number_is_used_exactly(text, value):
    lab = Counter()
    ask(lab, events=[{"control": name, "text": text} for name in lab.controls])
    assert lab.settings == {"stride": value, "top": value}


@pytest.mark.parametrize("text", ["", "fast", "1,5", "11", "−1", "nan", "inf", "1 2"])
def test_other_typing_is_refused_in_view(text):
    lab = Counter()
    name, words = ask(lab, events=[{"control": name, "text": text} for name in lab.controls])["refusal"]
    assert lab.settings == {"stride": 1, "top": 1}
    assert name == "top" and "top must be a number from 0.1 to 10" in words


def test_a_button_is_pressed_by_its_key_in_any_language():
    lab = Counter()
    lab.buttons["step"].label = "单步"
    for name in ("Step", "step", "单步"):
        lab.press(name)
    assert lab.x == 3


def test_slide_stops_at_stops_and_at_the_ends():
    lab = Counter()
    lab.slide(stride=1.2345, top=0.123)
    assert lab.settings == {"stride": 1.23, "top": 0.12}
    lab.slide(stride=-3, top=99)
    assert lab.settings == {"stride": 0, "top": 10}


def test_a_drag_that_outruns_the_lab_is_one_call_with_every_point_and_then_comes_to_rest():
    class Pad(Counter):
        def build(self):
            super().build()
            self.paths, self.motion = [], []
            self.listen(self.axes, "Draw.", drag=lambda pointer: self.paths.append(pointer.path[:, 0].tolist()))

        def draw(self):
            self.motion.append(self.in_motion)
            return super().draw()

    lab = Pad()
    parts = [("press", [[0.1, 0.5]]), ("drag", [[0.2, 0.5], [0.3, 0.5], [1.5, 0.5]])]
    events = [{"area": 0, "kind": kind, "points": points, "reach": [0.1, 0.1]} for kind, points in parts]
    assert ask(lab, events=events, moving=True)["hasty"]
    assert not ask(lab, rest=True)["hasty"]
    assert lab.paths == [pytest.approx([1]), pytest.approx([1, 2, 3, 10])]
    assert lab.motion == [False, True, False]
    assert lab.touch == "a 1"
    lab.move(stride=2)
    assert lab.touch is None
