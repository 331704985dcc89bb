import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def notebook(jupyter):
    cell = """
import bp_helpers as bp
from bp_course import labs
lab = labs.Microscope(bp.Network.random([3, 4, 3], ["tanh", "sigmoid"]))
lab
"""
    with jupyter.notebook(cell) as opened:
        yield opened


def place(notebook, *quantity):
    return notebook.value(f"list(map(float, lab._diagram.places[{quantity}]))")


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_a_click_on_a_unit_or_a_weight_goes_to_its_stage(notebook, by):
    lab = notebook.lab(0)
    lab.click(place(notebook, "a", 1, 2, 0), by=by)
    expect(lab.status).to_contain_text("Forward: hidden unit 3")
    lab.click(place(notebook, "delta", 2, 1, 0), by=by)
    expect(lab.status).to_contain_text("the δ of output unit 2")
    lab.click(place(notebook, "w", 2, 0, 3), by=by)
    expect(lab.number("stage")).to_have_value("19")


def test_the_keyboard_reaches_the_numbers(notebook):
    lab, keys = notebook.lab(0), notebook.page.keyboard
    lab.area(0).focus()
    for key in ["ArrowRight"] * 3 + ["Enter"]:
        keys.press(key)
    expect(lab.status).to_contain_text("Forward: hidden unit 1")
