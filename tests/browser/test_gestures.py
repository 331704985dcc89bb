"""Mouse, touch, pen and keyboard in the picture, on a lab that only writes down what it is told."""

import numpy as np
import pytest
from browser.harness import EVERYWHERE, stroke
from playwright.sync_api import expect

pytestmark = pytest.mark.parametrize("jupyter", EVERYWHERE, indirect=True)

LAB = """
from bp_course.labs import controls
from bp_course.labs.lab import Lab

class Hands(Lab):
    description = "Three axes to touch."

    def __init__(self):
        self.points, self.heard, self.ink = [[2.0, 10.0], [8.0, 100.0]], [], []
        super().__init__({"x": controls.slider("x", 5, 0, 10), "y": controls.slider("y", 5, 0, 10)}, folded=["y"])

    def build(self):
        grab, point, pad = self.figure.subplots(1, 3)
        grab.set(xlim=(0, 10), yscale="log", ylim=(1, 1000))
        (self.dots,) = grab.plot([], [], "o", animated=True)
        self.listen(grab, "Drag a point.", drag=self.pull, release=self.note("release"), handles=lambda: self.points)
        self.listen(point, "Point.", click=self.note("click"), hover=self.note("hover"), handles=lambda: [[0.3, 0.3]])
        self.listen(pad, "Draw.", drag=lambda p: self.ink.extend(p.path[1:].tolist()), ink=0.05)

    def note(self, kind):
        return lambda p: self.heard.append((kind, p and (round(p.x, 1), round(p.y, 1), p.handle)))

    def pull(self, pointer):
        self.points[pointer.handle] = [pointer.x, pointer.y]
        self.slide(x=pointer.x)

    def draw(self):
        self.dots.set_data(*zip(*self.points))
        return f"x = {self.settings['x']}"
"""
SCROLLED = "document.querySelector('.bp-picture').getBoundingClientRect().top"


@pytest.fixture(scope="module")
def opened(jupyter):
    with jupyter.notebook(LAB, "lab = Hands()\nlab", "\n" * 60, has_touch=not jupyter.is_firefox) as notebook:
        notebook.lab(1)
        yield notebook


@pytest.fixture
def notebook(opened):
    opened.run_afresh(1)
    return opened


@pytest.mark.parametrize("by", ["mouse", "touch", "pen"])
def test_a_handle_follows_a_drag_and_the_page_stays_still(notebook, by):
    lab = notebook.lab(1)
    lab.point((8, 100))
    before = notebook.page.evaluate(SCROLLED)
    lab.drag((8, 100), (6, 2), by=by)
    notebook.wait_until("lab.heard and lab.heard[-1][0] == 'release'")
    assert notebook.value("lab.points") == [[2, 10], pytest.approx([6, 2], rel=0.02)]
    assert notebook.page.evaluate(SCROLLED) == before
    expect(lab.number("x")).to_have_value(f"{notebook.value('lab.settings')['x']:.2f}")


def test_a_finger_beside_the_handles_scrolls_the_page(notebook):
    lab = notebook.lab(1)
    lab.point((5, 2))
    before = notebook.page.evaluate(SCROLLED)
    lab.drag((5, 2), (5, 500), by="touch", steps=10)
    notebook.page.wait_for_function(f"{SCROLLED} < {before} - 50")
    assert notebook.value("lab.points, lab.heard") == ([[2, 10], [8, 100]], [])


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_a_click_tells_a_handle_from_empty_ground_and_also_points(notebook, by):
    lab = notebook.lab(1)
    lab.click((0.31, 0.31), area=1, by=by)
    notebook.wait_until("lab.heard[-2:] == [('hover', (0.3, 0.3, 0)), ('click', (0.3, 0.3, 0))]")
    lab.click((0.8, 0.6), area=1, by=by)
    notebook.wait_until("lab.heard[-1] == ('click', (0.8, 0.6, None))")


def test_a_hover_ends_when_the_mouse_leaves(notebook):
    lab = notebook.lab(1)
    lab.hover((0.3, 0.3), area=1)
    notebook.wait_until("lab.heard[-1:] == [('hover', (0.3, 0.3, 0))]")
    lab.status.hover()
    notebook.wait_until("lab.heard[-1] == ('hover', None)")


def test_a_fast_stroke_is_echoed_at_once_and_arrives_whole(notebook):
    lab = notebook.lab(1)
    ink = lab.area(2).locator("path")
    places = np.linspace(lab.point((0.1, 0.1), area=2), lab.point((0.9, 0.8), area=2), 60).tolist()
    # The kernel draws nothing until the stroke is over.
    notebook.value("bool(lab._view._loop.call_later(0.05, __import__('time').sleep, 3))")
    stroke(notebook.page, places, by="pen")
    assert ink.get_attribute("d")
    notebook.wait_until("len(lab.ink) >= 59")
    assert np.array(notebook.value("lab.ink")) == pytest.approx(np.linspace((0.1, 0.1), (0.9, 0.8), 60)[1:], abs=0.01)
    expect(ink).to_have_attribute("d", "")


def test_the_keyboard_drags_points_clicks_and_draws(notebook):
    lab = notebook.lab(1)
    lab.button("More controls").focus()
    for keys, result in [
        ("Tab ArrowRight ArrowRight", "abs(lab.points[0][0] - 2.4) < 0.01"),
        ("n Shift+ArrowLeft", "abs(lab.points[1][0] - 7) < 0.01"),
        ("Tab Enter", "lab.heard[-1] == ('click', (0.3, 0.3, 0))"),
        ("Shift+ArrowUp Space", "lab.heard[-1] == ('click', (0.3, 0.4, None))"),
        ("Tab Space ArrowUp ArrowUp Space ArrowUp", "len(lab.ink) == 2"),
    ]:
        for key in keys.split():
            notebook.page.keyboard.press(key)
        notebook.wait_until(result)
    hint = lab.root.locator(".bp-hint")
    expect(hint).to_contain_text("Draw. The arrow keys")
    status, top = lab.status.bounding_box(), hint.bounding_box()["y"]
    assert top >= status["y"] + status["height"] - 1  # so it covers no control, picture or word


def test_the_fold_holds_further_controls(notebook):
    lab = notebook.lab(1)
    expect(lab.sliders).to_have_count(1)
    lab.button("More controls").click()
    lab.type(lab.slider("y"), "1.234")
    notebook.wait_until("lab.settings['y'] == 1.234")
