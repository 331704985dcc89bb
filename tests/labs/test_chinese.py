"""Every lab in Chinese: nothing is left in English, unfilled or without a glyph."""

import re

import pytest
from lab_driver import hover, play
from matplotlib.text import Text

from bp_course import labs, methods, set_language
from bp_course.labs.animated import AnimatedLab
from bp_course.language import using_language

pytestmark = pytest.mark.filterwarnings("error:Glyph .* missing from")

NAMES = [name for name in labs.__all__ if name != "OwnData"]
ENGLISH_WORD = re.compile("[A-Za-z]{3,}(?![A-Za-z=])")  # but not a keyword argument
KEPT = {
    *("sigmoid", "tanh", "ReLU", "softmax", "AND", "XOR", "MAPE", "MAE", "RMS", "RMSE", "Shift", "Tab"),
    *("Adam", "Rprop", "Polyak", "Chan", "Fallside", "Darken", "Moody", "Eaton", "Olivier", "Silva", "Almeida"),
    *("delta", "bar"),  # delta-bar-delta
}


@pytest.fixture(autouse=True)
def chinese():
    set_language("zh")


def texts_of(lab):
    """The words on the controls and buttons of `lab`."""
    for control in [*lab.controls.values(), lab.fold]:
        yield from [control.description, *control.options]
    yield from (button.label for button in lab.buttons.values())


def faults(lab):
    """Each text of `lab` that has an English word or a placeholder."""
    hints = [facts["hint"] for area in lab.areas if (facts := area.describe())]
    drawn = [re.sub(r"\$.*?\$", "", text.get_text()) for text in lab.figure.findobj(Text)]
    return {
        text
        for text in [lab.status, repr(lab), *hints, *drawn, *texts_of(lab)]
        if set(ENGLISH_WORD.findall(text)) - KEPT or re.search("[{}]", text)
    }


def states_of(lab):
    """Yields at the start, at the ends of each control, after each button, and while the picture is pointed at."""
    yield
    for name, control in lab.controls.items():
        first, values = control.value, control.ends
        for value in values if len(values) <= 5 else [values[0], values[-1]]:
            if value != first:
                lab.move(**{name: value})
                if isinstance(lab, AnimatedLab):
                    play(lab, frames=3)
                yield
        lab.move(**{name: first})
    for key in lab.buttons:
        lab.press(key)
        yield
    for area in lab.areas:
        if "hover" in area.handlers:
            for point in area.handles()[::4] if area.handles else [(1, 1)]:
                hover(lab, point, area.axes)
                yield


@pytest.mark.parametrize("name", NAMES)
def test_it_is_wholly_in_chinese(name, no_system_fonts, caplog):
    lab = getattr(labs, name)()
    assert {text for _ in states_of(lab) for text in faults(lab)} == set()
    assert not caplog.records  # mathtext logs a missing glyph, where plain text warns of it


def test_a_lab_in_english_would_fail_that_check():
    set_language("en")
    lab = labs.Landscape()
    assert faults(lab) >= {lab.status, lab.description, "surface", "valley", "error E"}


def test_code_keeps_its_english_keys_and_values():
    lab = labs.Cockpit("circles", activation="linear")
    lab.move(loss="cross_entropy")
    for key in ("New start", "Step", "单步", "Play", "Pause"):
        lab.press(key)
    assert (lab.epoch, lab.playing, lab.settings["seed"], lab.settings["problem"]) == (2, False, 1, "circles")
    assert lab.controls["loss"].options["交叉熵"] == "cross_entropy"
    with pytest.raises(ValueError, match=r"“动量 α”必须是 0 到 0\.99 之间的数"):
        lab.move(momentum=2)


def test_a_lab_keeps_the_language_that_it_was_made_in():
    lab = labs.Neuron()
    with using_language("en"):
        lab.press("Play")
    assert faults(lab) == set()


def chosen(menu):
    return list(menu.options)[menu.shown()["position"]]


def test_a_learners_rule_keeps_its_name():
    usual = chosen(labs.Race(["momentum"], "XOR").controls["lane_1"])
    lab = labs.Race({"network": methods.Adam(), usual: methods.Rprop()}, "XOR")
    lab.move(lane_3="momentum")
    assert [chosen(lab.controls[f"lane_{n}"]) for n in (1, 2, 3)] == ["network", usual, "momentum"]
    assert "network" in lab.status
