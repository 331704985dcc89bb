import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def notebook(jupyter):
    with jupyter.notebook("from bp_course import labs\nlab = labs.Neuron()\nlab") as opened:
        yield opened


@pytest.fixture
def lab(notebook):
    page = notebook.lab(0)
    notebook.value("lab.move(w1=1, w2=-1, b=0.5, learning_rate=2)")
    expect(page.status).to_contain_text("Epoch 0: outputs 0.62, 0.38, 0.82, 0.62")
    return page


def wait_for_the_line(notebook, *points):
    notebook.wait_until(f"abs(lab.network.predict({list(points)}) - 0.5).max() < 0.01")


def test_sliders_that_follow_the_run_do_not_disturb_it(lab):
    lab.button("Play").click()
    expect(lab.status).to_contain_text("Solved", timeout=120_000)
    expect(lab.status).to_contain_text("Epoch 282:")
    expect(lab.number("bias")).to_have_value("−7.29")


def test_a_bias_past_the_sliders_end_is_shown_and_the_slider_still_works(notebook, lab):
    lab.type(lab.slider("learning rate"), "50")
    notebook.wait_until("lab.settings['learning_rate'] == 50")
    lab.button("Step").click()
    expect(lab.number("bias")).to_have_value("−12.91")
    expect(lab.status).to_contain_text("Epoch 1:")
    lab.grab(lab.slider("bias"))
    lab.pull(lab.slider("bias"), 0.5)
    lab.release()
    notebook.wait_until("len(lab.errors) == 1 and abs(lab.network.biases[0][0] - lab.settings['b']) < 1e-9")
    assert abs(notebook.value("lab.settings['b']")) < 1


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_the_line_is_slid_and_turned(notebook, lab, by):
    lab.drag((0.25, 0.75), (0.5, 0.5), by=by)
    wait_for_the_line(notebook, (0.5, 0.5), (0, 0))
    lab.drag((0.78, 0.78), (0.9, 0.5), by=by)
    wait_for_the_line(notebook, (0.5, 0.5), (0.9, 0.5))


def test_the_keyboard_slides_and_turns_the_line(notebook, lab):
    keys = notebook.page.keyboard
    lab.button("Reset").focus()
    keys.press("Tab")
    expect(lab.area(0)).to_be_focused()
    keys.press("Shift+ArrowDown")
    wait_for_the_line(notebook, (0.25, 0.6), (0.65, 1))
    # N goes to the knob where the page shows it, so the page must have the moved line.
    expect(lab.status).to_have_text(notebook.value("lab.status"))
    lab.wait_until_sharp()
    keys.press("n")
    keys.press("Shift+ArrowDown")
    notebook.wait_until("abs(lab.settings['w1'] + lab.settings['w2']) > 0.2")
