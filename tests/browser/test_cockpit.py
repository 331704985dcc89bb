import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def notebook(jupyter):
    with jupyter.notebook("from bp_course import labs\nlab = labs.Cockpit()\nlab") as opened:
        yield opened


@pytest.fixture
def lab(notebook):
    page = notebook.lab(0)
    notebook.value("[lab.pause(), lab.press('Restore samples'), lab.press('Reset')]")
    expect(page.status).to_contain_text("Epoch 0, E = 0.567")
    return page


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_a_click_adds_a_sample_and_another_removes_one(notebook, lab, by):
    expect(lab.button("Restore samples")).to_be_hidden()
    lab.click((0.5, 0.5), by=by)
    expect(lab.status).to_contain_text("of 5 samples")
    lab.click((0, 0), by=by)
    expect(lab.status).to_contain_text("of 4 samples")
    assert notebook.value("lab.X.round(1).tolist()") == [[0, 1], [1, 0], [1, 1], [0.5, 0.5]]
    lab.button("Restore samples").click()
    notebook.wait_until("lab.X[0].tolist() == [0, 0]")


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_pointing_reads_a_unit_and_a_weight(notebook, lab, by):
    places = notebook.value("lab.areas[1].handles().tolist()")
    for place, words in [(places[1], "Unit a₂ gives"), (places[3], "The weight from x₁ to a₁ is 0.274")]:
        lab.hover(place, area=1) if by == "mouse" else lab.click(place, area=1, by=by)
        expect(lab.status).to_contain_text(words)


def test_the_keyboard_removes_adds_and_points(notebook, lab):
    keys = notebook.page.keyboard
    lab.button("More controls").focus()
    keys.press("Tab")
    expect(lab.area(0)).to_be_focused()
    keys.press("Enter")
    expect(lab.status).to_contain_text("of 3 samples")
    for key in ["Shift+ArrowRight"] * 3 + ["Enter"]:
        keys.press(key)
    expect(lab.status).to_contain_text("of 4 samples")
    keys.press("Tab")
    expect(lab.status).to_contain_text("Unit a₁ gives")
    for _ in range(3):
        keys.press("ArrowRight")
    expect(lab.status).to_contain_text("The weight from x₁ to a₁")


def test_one_drag_in_mid_run_leaves_one_mark_however_slow_it_is(notebook, lab):
    slider = lab.slider("learning rate")
    lab.button("Play").click()
    notebook.wait_until("lab.epoch > 2")
    lab.grab(slider)
    for fraction in (0.5, 0.55, 0.6):
        lab.pull(slider, fraction)
        notebook.wait_until(f"lab.epoch > {notebook.value('lab.epoch') + 30}")
    lab.release()
    notebook.wait_until("lab.changes[-1].learning_rate == lab.settings['learning_rate'] > 0.3")
    assert notebook.value("len(lab.changes)") == 2


def test_the_further_controls_are_behind_the_fold(notebook, lab):
    expect(lab.sliders).to_have_count(3)
    lab.button("More controls").click()
    lab.type(lab.slider("units in layer 2"), "3")
    lab.root.get_by_label("activation", exact=True).select_option("tanh")
    lab.root.get_by_label("batch size").select_option("2")
    notebook.wait_until("lab.network.activations == ['tanh', 'tanh', 'sigmoid'] and lab.settings['batch_size'] == 2")
    lab.root.get_by_label("batch size").select_option("all samples")
    notebook.wait_until("lab.settings['batch_size'] == 'all'")


def test_a_busy_kernel_and_a_busy_page_are_not_taken_for_a_slow_link(jupyter):
    slow_kernel = "import time\ndraw = lab.draw\nlab.draw = lambda: time.sleep(0.12) or draw()"
    with jupyter.notebook("from bp_course import labs\nlab = labs.Cockpit('spirals')\nlab", slow_kernel) as notebook:
        lab = notebook.lab(0)
        notebook.page.evaluate("window.frames_ = []; addEventListener('bp-frame', event => frames_.push(event.detail))")
        notebook.page.evaluate("setInterval(() => { for (const end = Date.now() + 90; Date.now() < end; ); }, 130)")
        lab.button("Play").click()
        notebook.page.wait_for_function("frames_.length > 20")
        assert notebook.page.evaluate("frames_.every(frame => frame.sharp)")
