"""Each lab in real JupyterLab: it fits a laptop's screen, opens as it was asked to, and follows every slider."""

import re

import pytest
from playwright.sync_api import expect

from bp_course import labs

NAMES = [name for name in labs.__all__ if name != "OwnData"]


@pytest.fixture(scope="module")
def notebook(jupyter):
    cells = [f"{name} = labs.{name}()\nasked['{name}'] = {name}.settings\n{name}" for name in NAMES]
    with jupyter.notebook(
        "from bp_course import labs\nfrom bp_course.labs import controls\nasked = {}", *cells
    ) as opened:
        yield opened


@pytest.mark.parametrize("name", NAMES)
def test_it_opens_paused_with_its_settings_and_fits_the_window(notebook, name):
    lab = notebook.lab(1 + NAMES.index(name))
    assert notebook.value(f"{name}.settings == asked['{name}'] and not getattr({name}, 'playing', False)")
    window = notebook.page.locator(".jp-WindowedPanel-outer").bounding_box()
    top, status = lab.root.bounding_box()["y"], lab.status.bounding_box()
    assert status["y"] + status["height"] - top <= window["height"]
    clipped = "parts => parts.filter(part => part.scrollWidth > part.clientWidth + 1).map(part => part.innerText)"
    assert lab.root.locator(".bp-lab, label, input, button").evaluate_all(clipped) == []


def unfolded(notebook, name):
    lab = notebook.lab(1 + NAMES.index(name))
    if notebook.value(f"setattr({name}.fold, 'value', True) or bool({name}._folded)"):
        expect(lab.root.locator(".bp-folded")).to_be_visible()
    return lab


@pytest.mark.parametrize("name", NAMES)
def test_a_drag_of_each_slider_changes_the_picture_before_release(notebook, name):
    lab = unfolded(notebook, name)
    for slider in lab.sliders.all():
        before, readout = lab.pixels(), slider.locator(".bp-number")
        first_value = readout.input_value()
        lab.grab(slider)
        lab.pull(slider, 0.3 if lab.position(slider) > 0.5 else 0.7)
        expect(readout).not_to_have_value(first_value)
        lab.wait_for_other_pixels(before)
        lab.release()
        expect(lab.root.get_by_role("alert")).to_have_count(0)


def sliders_of(notebook, name):
    """The name, ends and wholeness of each slider."""
    facts = "key, *each.ends, isinstance(each.value, int)"
    is_shown = "isinstance(each, controls.Slider) and not each.hidden"
    return notebook.value(f"[({facts}) for key, each in {name}.controls.items() if {is_shown}]")


@pytest.mark.parametrize("name", NAMES)
def test_a_number_typed_beside_each_slider_is_used_exactly_or_refused_in_view(notebook, name):
    lab = unfolded(notebook, name)
    for index in range(len(sliders_of(notebook, name))):
        key, low, high, is_whole = sliders_of(notebook, name)[index]  # one slider may have moved the ends of the next
        slider = lab.root.locator(f"[data-name='{key}']")
        readout, refusal = slider.locator(".bp-number"), slider.get_by_role("alert")
        value = float(f"{low + 0.1237 * (high - low):.4g}")  # between two stops
        if is_whole:
            value = low + (notebook.value(f"{name}.settings['{key}']") == low)
        lab.type(slider, str(value))
        notebook.wait_until(f"{name}.settings['{key}'] == {value}")

        lab.type(slider, f"{1000 * high + 1:g}", key="Tab")
        expect(refusal).to_contain_text("must be a")
        assert notebook.value(f"{name}.settings['{key}']") == value == float(readout.input_value().replace("−", "-"))
    expect(lab.root.locator(".bp-error:visible")).to_have_count(0)


def test_a_lab_in_chinese_tells_the_page_its_language_and_answers_its_buttons(jupyter):
    with jupyter.notebook("from bp_course import labs, set_language\nset_language('zh')\nlabs.Neuron()") as notebook:
        lab = notebook.lab(0)
        expect(lab.root.locator(".bp-view")).to_have_attribute("lang", "zh")
        expect(lab.area()).to_have_attribute("aria-label", re.compile("^拖动直线[^a-z]*$"))
        lab.button("单步").click()
        expect(lab.status).to_contain_text("第 1 轮")


def test_an_expression_is_typed_mended_and_stepped_through(notebook):
    lab = notebook.lab(1 + NAMES.index("Graph"))
    field = lab.root.get_by_label("expression")
    field.fill("u*u + 2v")
    field.press("Enter")
    expect(lab.root.get_by_role("alert")).to_contain_text("write * in every product")
    expect(field).to_have_attribute("aria-invalid", "true")
    field.press("ArrowLeft")
    field.press("*")
    field.press("Enter")
    expect(lab.sliders).to_have_text(["stage", "input u", "input v"])
    expect(field).to_have_attribute("aria-invalid", "false")
    lab.type(lab.slider("input u"), "5")
    for _stage in range(10):
        lab.button("Next").click()
    expect(lab.status).to_contain_text("∂E/∂u = 10, ∂E/∂v = 2")
