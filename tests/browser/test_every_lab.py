"""Each lab in real JupyterLab: it fits a laptop's screen, opens as it was asked to, and follows every slider."""

import pytest
from playwright.sync_api import expect

from bp_course import labs

NAMES = [name for name in labs.__all__ if name[0].isupper()]


@pytest.fixture(scope="module")
def notebook(jupyter):
    cells = [f"{name} = labs.{name}()\nasked['{name}'] = {name}.settings\n{name}" for name in NAMES]
    with jupyter.notebook("from bp_course import labs\nasked = {}", *cells) as opened:
        yield opened


@pytest.mark.parametrize("name", NAMES)
def test_it_opens_paused_with_its_settings_and_fits_the_window(notebook, name):
    lab = notebook.lab(1 + NAMES.index(name))
    assert notebook.value(f"{name}.settings == asked['{name}'] and not getattr({name}, 'playing', False)")
    window = notebook.page.locator(".jp-WindowedPanel-outer").bounding_box()
    top, status = lab.root.bounding_box()["y"], lab.status.bounding_box()
    assert status["y"] + status["height"] - top <= window["height"]
    clipped = "parts => parts.filter(part => part.scrollWidth > part.clientWidth + 1).map(part => part.innerText)"
    assert lab.root.locator(".bp-lab, .widget-label, .widget-readout, button").evaluate_all(clipped) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_drag_of_each_slider_changes_the_picture_before_release(notebook, name):
    lab = notebook.lab(1 + NAMES.index(name))
    for slider in lab.sliders.all():
        before, readout = lab.pixels(), slider.locator(".widget-readout")
        first_value = readout.inner_text()
        lab.grab(slider)
        lab.pull(slider, 0.3 if lab.position(slider) > 0.5 else 0.7)
        expect(readout).not_to_have_text(first_value)
        lab.wait_for_other_pixels(before)
        lab.release()
        expect(lab.root.get_by_role("alert")).to_have_count(0)
