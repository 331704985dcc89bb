"""Through a slow connection, frames are small and few are under way, and the picture still ends sharp and current."""

import pytest
from browser.harness import PANEL, SLIGHT, difference
from browser.slow_link import slow_link
from playwright.sync_api import expect

MOST_UNDER_WAY = 5
CELL = "from bp_course import labs\nlab = labs.Cockpit('spirals')\nlab"
WATCH = "window.frames_ = []; document.addEventListener('bp-frame', event => frames_.push(event.detail))"


@pytest.fixture(scope="module")
def notebook(jupyter):
    with slow_link(jupyter) as link, jupyter.notebook(CELL, device_scale_factor=2) as opened:
        opened.lab(0)
        link.throttle()  # the lab has met the fast link, and must notice the change
        opened.page.evaluate(WATCH)
        yield opened


def test_play_is_coarse_and_rest_is_sharp(notebook):
    lab = notebook.lab(0)
    assert lab.picture.evaluate("canvas => canvas.width / canvas.clientWidth") == 2
    lab.button("Play").click()
    notebook.page.wait_for_function("frames_.length > 30")
    assert notebook.value("lab._view._frames") - int(lab.picture.get_attribute("data-frame")) <= MOST_UNDER_WAY
    notebook.page.wait_for_function("frames_.slice(-10).every(frame => frame.bytes < 20000 && !frame.sharp)")
    assert notebook.page.evaluate("frames_.slice(-20).filter(frame => frame.fresh).length") >= 15
    lab.button("Pause").click()
    notebook.wait_until("not lab.playing")
    expect(lab.status).to_contain_text(f"Epoch {notebook.value('lab.epoch'):,},")
    assert difference(lab, notebook, "lab") < SLIGHT


def test_late_answers_do_not_pull_a_slider_from_under_the_hand(notebook):
    lab = notebook.lab(0)
    slider = lab.slider("momentum")
    readout = lab.number("momentum")
    lab.grab(slider)
    shown = []
    for step in range(30):
        lab.pull(slider, 0.85 - step / 40, steps=1)
        notebook.page.wait_for_timeout(20)
        shown.append(float(readout.input_value()))
    lab.release()
    assert shown == sorted(set(shown), reverse=True)
    notebook.wait_until(f"lab.settings['momentum'] == {shown[-1]}")
    assert float(readout.input_value()) == shown[-1]


@pytest.mark.parametrize("lost", [1, MOST_UNDER_WAY + 1])
def test_frames_that_are_lost_are_made_good(notebook, lost):
    lab = notebook.lab(0)
    lab.wait_until_sharp()
    notebook.value("setattr(lab._view, 'send', lambda *message: None)")
    epoch = notebook.value("lab.epoch") + lost
    for _ in range(lost):
        lab.button("Step").click()
    notebook.wait_until(f"lab.epoch == {epoch}")
    notebook.value("delattr(lab._view, 'send')")
    notebook.page.evaluate(f"{PANEL}.sessionContext.session.kernel.reconnect()")
    expect(lab.status).to_contain_text(f"Epoch {epoch:,},")
    assert difference(lab, notebook, "lab") < SLIGHT
