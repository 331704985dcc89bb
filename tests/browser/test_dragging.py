"""The gestures of the landscape, the rate map, the damping lab and the capacity lab, by mouse, touch and keyboard."""

import pytest
from playwright.sync_api import expect

CELLS = ["Landscape()", "Damping()", "RateMap()", "Capacity(noise=0)"]
HANDS = ["mouse", "touch"]


@pytest.fixture(scope="module")
def notebook(jupyter):
    cells = [f"lab{index} = labs.{call}\nlab{index}" for index, call in enumerate(CELLS, 1)]
    with jupyter.notebook("from bp_course import labs", *cells, has_touch=True) as opened:
        opened.lab(len(CELLS))
        yield opened


@pytest.mark.parametrize("by", HANDS)
@pytest.mark.parametrize("cell", [1, 2])
def test_the_start_follows_a_drag(notebook, cell, by):
    notebook.value(f"lab{cell}.move(w1=-2, w2=1)")
    lab = notebook.lab(cell)
    lab.wait_until_sharp()
    lab.drag((-2, 1), (0, 0), (1.5, -0.5), by=by)
    notebook.wait_until(f"lab{cell}.path[0].round(6).tolist() == [1.5, -0.5]")
    expect(lab.number("start w₁")).to_have_value("1.50")


@pytest.mark.parametrize("cell", [1, 2])
def test_the_arrow_keys_move_the_start(notebook, cell):
    notebook.value(f"lab{cell}.move(w1=-2, w2=1)")
    press(notebook, cell, "ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown")
    notebook.wait_until(f"-2 < lab{cell}.path[0, 0] < -1 and 0 < lab{cell}.path[0, 1] < 1")


@pytest.mark.parametrize("by", HANDS)
def test_a_click_or_a_drag_on_the_map_chooses_the_run(notebook, by):
    lab = notebook.lab(3)
    lab.click((0.5, 0.2), by=by)
    expect(lab.status).to_contain_text("Diverged")
    lab.drag((0.003, 0.8), (0.12, 0.4), by=by)
    expect(lab.status).to_contain_text("from step 16 on")
    assert notebook.value("lab3.settings") == {"learning_rate": 0.12, "momentum": 0.4, "problem": "valley"}


def test_the_arrow_keys_move_the_cursor_on_the_map(notebook):
    notebook.value("lab3.move(learning_rate=0.01, momentum=0.3)")
    press(notebook, 3, "ArrowRight", "ArrowRight", "ArrowUp")
    notebook.wait_until("0.01 < lab3.settings['learning_rate'] < 0.05 and 0.3 < lab3.settings['momentum'] < 0.5")


@pytest.mark.parametrize("by", HANDS)
def test_the_fit_follows_a_dragged_sample_and_advice_comes_at_rest(notebook, by):
    lab = notebook.lab(4)
    lab.button("Reset samples").click()
    expect(lab.status).to_contain_text("A good fit")
    lab.drag((0, 0), (0, -1.5), by=by)
    notebook.wait_until("lab4.run.epochs == 3000 and abs(lab4.network.predict([0]).item() + 1.5) < 0.2")
    notebook.wait_until("lab4.advice.kind == 'overfitting' and lab4.advice.steps")
    expect(lab.status).to_contain_text(notebook.value("lab4.advice.text"))


def test_the_keys_choose_a_sample_and_move_it(notebook):
    notebook.value("lab4.press('Reset samples')")
    before = notebook.value("lab4.data.training[1].ravel().tolist()")
    press(notebook, 4, "n", "Shift+ArrowUp", "Shift+ArrowUp")
    notebook.wait_until(f"(lab4.data.training[1].ravel() - {before} > 0.3).sum() == 1")


def press(notebook, cell, *keys):
    lab = notebook.lab(cell)
    lab.wait_until_sharp()
    lab.area().focus()
    for key in keys:
        notebook.page.keyboard.press(key)
