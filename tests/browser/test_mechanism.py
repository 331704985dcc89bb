"""What every lab promises, tried on the cockpit in real JupyterLab, in Notebook 7 and in Firefox."""

import numpy as np
import pytest
from browser.harness import EVERYWHERE, SCREEN, SLIGHT, decoded, difference
from playwright.sync_api import expect

pytestmark = pytest.mark.parametrize("jupyter", EVERYWHERE, indirect=True)

SET_UP = """
from bp_course import labs
made = []
def broken(*weights_and_data):
    raise ValueError("<b>no</b> gradient")
"""
FIRST, SECOND, BROKEN = 1, 2, 3


@pytest.fixture(scope="module")
def opened(jupyter):
    cells = (
        "first = labs.Cockpit()\nmade.append(first)\nfirst",
        "second = labs.Cockpit('circles')\nsecond",
        "labs.Cockpit(gradients=broken)",
    )
    with jupyter.notebook(SET_UP, *cells) as notebook:
        yield notebook


@pytest.fixture
def notebook(opened):
    opened.run_afresh(FIRST)
    yield opened
    opened.page.mouse.up()
    opened.value("first.pause(), second.pause()")


def test_a_drag_steers_the_run_before_the_mouse_is_released(notebook):
    lab = notebook.lab(FIRST)
    lab.button("Play").click()
    notebook.wait_until("first.epoch > 5")
    slider, before, (epoch, errors) = lab.slider("learning rate"), lab.pixels(), progress(notebook)
    lab.grab(slider)
    lab.pull(slider, 0.7)
    notebook.wait_until("first.changes[-1].learning_rate > 0.8")
    lab.wait_for_other_pixels(before)
    notebook.wait_until("first.epoch > first.changes[-1].epoch + 10")
    lab.release()
    assert notebook.value("first.playing")
    assert notebook.value("first.changes[1].epoch") >= epoch
    assert progress(notebook)[1][: len(errors)] == errors


def progress(notebook):
    return notebook.value("first.epoch, first.errors[:200].tolist()")


def test_running_a_cell_again_leaves_one_loop_and_spares_other_cells(notebook):
    notebook.lab(SECOND).button("Play").click()
    notebook.lab(FIRST).button("Play").click()
    notebook.wait_until("first.epoch and second.epoch")
    notebook.run_afresh(FIRST)
    old, other = notebook.value("made[-2].epoch, second.epoch")
    notebook.lab(FIRST).button("Play").click()
    notebook.wait_until(f"first.epoch > 10 and second.epoch > {other}")
    assert notebook.value("made[-2].epoch") == old
    assert notebook.value("sum(lab.playing for lab in made)") == 1


@pytest.mark.parametrize("stop", ["Pause", "clear the output"])
def test_a_lab_that_is_paused_or_off_the_page_is_sent_no_frames(notebook, stop):
    lab = notebook.lab(FIRST)
    lab.button("Play").click()
    notebook.wait_until("first.epoch > 5")
    if stop == "Pause":
        lab.button("Pause").click()
    else:
        notebook.select(FIRST)
        notebook.command("notebook:clear-cell-output")
    counts = []
    while len(counts) < 5 or counts[-1] != counts[-5]:
        assert len(counts) < 100, "the frames go on"
        counts.append(notebook.value("first._view._frames"))
        notebook.page.wait_for_timeout(100)


def test_each_number_typed_beside_a_slider_replaces_the_last(notebook):
    lab, keyboard = notebook.lab(FIRST), notebook.page.keyboard
    for label, name, texts in [("learning rate", "learning_rate", ["0.5", "2"]), ("hidden units", "hidden", "12")]:
        for text in texts:
            lab.type(lab.slider(label), text)
            notebook.wait_until(f"first.settings['{name}'] == {text}")
    for keys in ("7 Enter", "9 Escape Enter"):  # with no further click
        for key in keys.split():
            keyboard.press(key)
    lab.button("Step").click()
    expect(lab.status).to_contain_text("Epoch 1,")
    expect(lab.number("hidden units")).to_have_value("7")
    assert notebook.value("first.settings['hidden']") == 7


def test_a_refusal_stays_through_play_until_the_next_touch(notebook):
    lab = notebook.lab(FIRST)
    lab.button("Play").click()
    lab.type(lab.slider("momentum"), "7")
    refusal = lab.slider("momentum").get_by_role("alert")
    expect(refusal).to_contain_text("must be a number from 0 to 0.99; got 7")
    lab.wait_for_other_pixels(lab.pixels())
    expect(refusal).to_be_visible()
    expect(lab.number("momentum")).to_have_value("0.90")
    lab.button("Pause").click()
    expect(refusal).to_be_hidden()


def test_each_lab_keeps_its_own_state(notebook):
    notebook.run_afresh(SECOND)
    notebook.lab(FIRST).button("Step").click()
    expect(notebook.lab(FIRST).status).to_contain_text("Epoch 1,")
    assert notebook.value("second.epoch, second.settings['problem'], len(first.X)") == (0, "circles", 4)


def test_every_kind_of_control_works_by_keyboard(notebook):
    lab, keyboard = notebook.lab(FIRST), notebook.page.keyboard
    lab.slider("learning rate").get_by_role("slider").focus()
    for key, result in [
        ("ArrowRight", "first.settings['learning_rate'] > 0.2"),
        ("Tab Tab ArrowLeft", "first.settings['momentum'] == 0.89"),
        ("Tab Tab ArrowUp", "first.settings['hidden'] == 3"),
        ("Tab Tab ArrowDown", "first.settings['problem'] == 'circles'"),
        ("Tab Space", "first.playing"),
        ("Tab Enter", "not first.playing"),
    ]:
        for press in key.split():
            keyboard.press(press)
        notebook.wait_until(result)


def test_an_error_in_a_callback_appears_on_the_page_as_text(notebook):
    lab = notebook.lab(BROKEN)
    lab.button("Play").click()
    expect(lab.root.get_by_role("alert")).to_contain_text("ValueError: <b>no</b> gradient")
    expect(lab.button("Play")).to_be_visible()


def test_a_reload_in_mid_run_finds_the_lab_running_and_in_hand(notebook):
    lab = notebook.lab(FIRST)
    lab.type(lab.slider("momentum"), "0.123")  # between two stops, where a new page would round it
    lab.button("Play").click()
    notebook.wait_until("first.epoch > 5 and first.settings['momentum'] == 0.123")
    notebook.command("docmanager:save")
    notebook.reload()
    lab = notebook.lab(FIRST)
    lab.wait_for_other_pixels(lab.pixels())
    lab.button("Pause").click()
    notebook.wait_until("not first.playing")
    expect(lab.status).to_contain_text(f"Epoch {notebook.value('first.epoch'):,},")
    expect(lab.number("momentum")).to_have_value("0.123")
    assert notebook.value("first.settings['momentum']") == 0.123
    assert difference(lab, notebook, "first") < SLIGHT


def test_the_picture_has_the_pixels_of_the_screen_at_any_size(notebook):
    lab = notebook.lab(FIRST)
    assert lab.picture.bounding_box()["width"] > SCREEN["width"] / 2
    has_side_bar = notebook.page.locator("#jp-left-stack:visible").count()  # Notebook 7 has none, so more room
    for width in (1000 if has_side_bar else 800, SCREEN["width"]):
        before = lab.picture.get_attribute("width")
        notebook.page.set_viewport_size(SCREEN | {"width": width})
        expect(lab.picture).not_to_have_attribute("width", before)
        fits = "canvas => Math.abs(canvas.width - canvas.clientWidth) <= 1"
        notebook.page.wait_for_function(fits, arg=lab.picture.element_handle())


def test_the_next_day_shows_the_picture_that_was_left_and_how_to_wake_it(jupyter):
    with jupyter.notebook("from bp_course import labs\nlab = labs.Landscape()\nlab") as notebook:
        lab, cell = notebook.lab(0), notebook.cell(0)
        still, note = cell.locator(".jp-RenderedImage img"), cell.get_by_text("To start the lab")
        expect(note).to_be_hidden()
        expect(still).to_be_hidden()
        first = lab.pixels()
        lab.type(lab.slider("learning rate"), "0.09")
        lab.wait_for_other_pixels(first)
        lab.wait_until_sharp()
        left = notebook.value("__import__('base64').b64encode(lab.canvas.png()).decode()")
        expect(still).to_have_attribute("src", f"data:image/png;base64,{left}")
        expect(still).to_be_hidden()
        notebook.command("docmanager:save")
        notebook.restart()
        expect(note).to_be_visible()
        expect(lab.sliders).to_have_count(0)
        notebook.reload()
        expect(cell.get_by_text("model not found")).to_be_attached()
        expect(cell.get_by_text("model not found")).to_be_hidden()
        expect(note).to_be_visible()
        expect(still).to_be_visible()
        assert np.array_equal(decoded(still.get_attribute("src")), decoded(left))
        assert not np.array_equal(decoded(left), decoded(first))

        notebook.command("notebook:run-all-cells")
        notebook.lab(0)
        expect(note).to_be_hidden()


def test_a_live_lab_hides_its_stand_ins_in_a_page_that_has_other_class_names(jupyter):
    with jupyter.notebook("from bp_course import labs\nlabs.Landscape()", "labs.Damping()") as notebook:
        notebook.page.evaluate("""() => new MutationObserver(() => {
            for (const part of document.querySelectorAll('[class*=jp-OutputArea-], [class*=jp-Rendered]'))
                part.className = part.className.replaceAll('jp-', 'other-');
        }).observe(document.body, {childList: true, subtree: true})""")
        for index in (1, 0):
            notebook.run_afresh(index)
            lab = notebook.lab(index)
            assert not lab.root.locator(".jp-OutputArea-child").count()
            for stand_in in (lab.root.locator("img"), lab.root.get_by_text("To start the lab")):
                expect(stand_in).to_be_attached()
                expect(stand_in).to_be_hidden()
