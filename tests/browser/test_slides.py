"""The lessons as slides, worked with a clicker on a small projector, behind a hub's base URL and with no network."""

import json
import os
import secrets
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from browser.harness import NO_BROWSER, PANEL, PATIENCE, SCREEN, Notebook, find_browser, jupyterlab
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from bp_course.classroom import slides

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted([*NOTEBOOKS.glob("[0-9]*.ipynb"), *NOTEBOOKS.glob("[a-z][a-z]/[0-9]*.ipynb")])
BASE_URL = "/user/teacher"
WALK = Path(__file__).with_name("slide_walk.js").read_text(encoding="utf-8")
CLICKERS = [("PageDown", "PageUp"), ("Space", "Shift+Space"), ("ArrowRight", "ArrowLeft")]
START = ".jp-NotebookPanel [data-command='bp-course:slides']"

pytestmark = pytest.mark.skipif(find_browser() is None, reason=NO_BROWSER)


@contextmanager
def browser_page(config, front_end="jupyterlab"):
    """A server that takes the extension from this checkout and has JupyterLab's default settings, and a page."""
    (config / "jupyter_server_config.json").write_text(json.dumps({"ServerApp": {"base_url": BASE_URL}}), "utf-8")
    source = Path(slides.__file__).parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(source))
        patch.setenv("JUPYTER_CONFIG_PATH", str(config))
        patch.setenv("JUPYTER_CONFIG_PATH", str(source.parent), prepend=os.pathsep)
        with jupyterlab(front_end) as server, server.browser.new_page(viewport=SCREEN) as page:
            page.set_default_timeout(PATIENCE * 1000)
            yield server, page


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    with browser_page(tmp_path_factory.mktemp("config")) as (server, page):
        page.goto(f"{server.address}{BASE_URL}/lab?token={server._token}")
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        yield server, page


@pytest.fixture
def open_deck(classroom):
    """Opens a copy of a notebook. Afterwards, checks that the slides raised no error and asked no other host."""
    server, page = classroom
    faults = []
    listeners = {
        "pageerror": lambda error: "bp-course-slides" in (error.stack or "") and faults.append(error.stack),
        "request": lambda sent: sent.url.startswith((server.address, "data:", "blob:")) or faults.append(sent.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def open_(content, kernel=False):
        path = server.folder / f"{secrets.token_hex(3)}.ipynb"
        nbformat.write(content, path)
        page.evaluate(
            """async ([path, kernel]) => {
                const kernelPreference = kernel ? {} : {shouldStart: false, canStart: false};
                const panel = await jupyterapp.commands.execute('docmanager:open', {path, kernelPreference});
                await panel.revealed;
            }""",
            [path.name, kernel],
        )
        if kernel:
            page.wait_for_function(f"{PANEL}.sessionContext.session?.kernel?.status === 'idle'")
        return Deck(page, path)

    yield open_
    page.evaluate(f"async () => {{ const panel = {PANEL}; await panel.sessionContext.shutdown(); panel.dispose(); }}")
    expect(page.locator(".bp-slides-bar, .bp-slides-holder")).to_have_count(0)
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []


class Deck(Notebook):
    def start(self):
        self.page.locator(START).click()
        self.wait_for_cells()
        self.page.evaluate(WALK)

    def wait_for_cells(self):
        expect(self.page.locator(".bp-slides-bar")).to_have_attribute("aria-busy", "false")

    def look(self):
        """What is on the screen, as the cell, the height and the text of each line, picture and control."""
        return self.page.evaluate("audience.look()")

    def cells_in_view(self):
        return sorted({int(thing.split(":")[0]) for thing in self.look()})

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.look()

    def walk(self, key="PageDown"):
        """Presses the key until nothing changes. Gives each slide."""
        seen = [self.look()]
        while (slide := self.press(key)) != seen[-1]:
            seen.append(slide)
            assert len(seen) < 300
        return seen

    def go_to(self, index):
        before = None
        while index not in self.cells_in_view():
            before, earlier = self.press("PageDown"), before
            assert before != earlier

    def assert_all_was_seen(self, count):
        report = self.page.evaluate("audience.report()")
        assert report["order"] == list(range(count))
        assert report["cut"] == report["missed"] == []
        assert report["smallest"] >= 1, "smaller than in the notebook"

    def content(self):
        return self.page.evaluate(f"{PANEL}.model.toJSON()")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.relative_to(NOTEBOOKS).as_posix())
def test_page_down_shows_all_of_a_lesson_in_order_with_nothing_cut_off(open_deck, lesson):
    content = nbformat.read(lesson, 4)
    deck = open_deck(content)
    deck.select(len(content.cells) - 1)  # as after Run All
    before = deck.content()
    deck.start()
    assert deck.cells_in_view() == [0]
    deck.walk()
    deck.assert_all_was_seen(len(content.cells))
    deck.page.keyboard.press("Escape")
    expect(deck.page.locator(".jp-Cell.jp-mod-active")).to_be_in_viewport()
    assert deck.content() == before


def test_one_click_wakes_the_labs_of_lesson_04_and_the_clicker_works_after_each_is_touched(open_deck):
    content = nbformat.read(NOTEBOOKS / "04_xor.ipynb", 4)
    deck = open_deck(content, kernel=True)
    deck.start()
    assert deck.cells_in_view() == [0]

    def show(name):
        index = next(n for n, cell in enumerate(content.cells) if f"= labs.{name}(" in cell.source)
        deck.go_to(index)
        deck.press("PageDown")  # from the code to its lab
        assert deck.cells_in_view() == [index]
        return index, deck.lab(index)

    def assert_keys_leave_and_return(index, forward, back):
        deck.press(forward)
        assert deck.cells_in_view()[0] == index + 1
        deck.press(back)
        assert deck.cells_in_view() == [index]

    index, lab = show("Microscope")
    slider = lab.slider("learning rate")
    for fraction, keys in zip([0.2, 0.8, 0.4], CLICKERS, strict=True):
        before = deck.value("microscope.settings")
        lab.grab(slider)
        lab.pull(slider, fraction)
        lab.release()
        deck.wait_until(f"microscope.settings != {before}")
        assert_keys_leave_and_return(index, *keys)
        assert lab.position(slider) == pytest.approx(fraction, abs=0.05)
    lab.type(slider, "0.25")
    deck.wait_until("microscope.settings['learning_rate'] == 0.25")
    deck.press("Space")
    assert deck.cells_in_view()[0] == index + 1

    index, lab = show("Cockpit")
    for epoch, keys in enumerate(CLICKERS, 1):
        lab.button("Step").click()
        expect(lab.status).to_contain_text(f"Epoch {epoch},")
        assert_keys_leave_and_return(index, *keys)
    expect(lab.status).to_contain_text("Epoch 3,")  # Space did not press the button again
    lab.click((0.5, 0.5))
    expect(lab.status).to_contain_text("of 5 samples")
    lab.wait_until_sharp()
    assert lab.picture.evaluate("canvas => canvas.width / canvas.getBoundingClientRect().width") > 0.95
    lab.button("More controls").click()
    expect(lab.root.locator(".bp-folded")).to_be_visible()
    deck.look()
    lab.button("Play").click()
    expect(lab.status).not_to_contain_text("Epoch 3,")
    lab.button("Pause").click()
    deck.walk()
    deck.assert_all_was_seen(len(content.cells))

    # A second showing does not run the cells again, so the cockpit keeps its network.
    deck.page.keyboard.press("Escape")
    cockpit = deck.value("id(cockpit)")
    deck.start()
    assert deck.value("id(cockpit)") == cockpit
    assert [cell["source"] for cell in deck.content()["cells"]] == [cell.source for cell in content.cells]


def test_a_lesson_that_was_begun_is_run_from_where_it_stopped(open_deck):
    sources = ["from bp_course import language\nruns = []", "runs.append(2)", "runs.append(3)"]
    content = small_deck()
    content.cells = [new_code_cell(source, execution_count=n) for n, source in enumerate(sources, 1)]
    deck = open_deck(content, kernel=True)
    deck.run(0)
    deck.value("runs.append('by hand')")
    deck.start()
    assert deck.value("runs") == ["by hand", 2, 3]


def small_deck():
    lines = [f"line_{n} = {n}" for n in range(70)]
    printed = nbformat.v4.new_output("stream", text="\n".join(lines))
    rows = "\n".join(f"| {n} | {n * n} |" for n in range(40))
    cells = [
        new_markdown_cell("# Title"),
        new_markdown_cell("## Question\n\nWhy?\n\n<details><summary>Answers</summary>\n\nBecause.\n\n</details>"),
        new_markdown_cell("## Code"),
        new_code_cell("total = 0"),
        new_markdown_cell(f"## Long <b>cells</b>\n\n| n | square |\n|---|---|\n{rows}"),
        new_code_cell("\n".join(lines), outputs=[printed]),
        new_markdown_cell("## End"),
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})


@pytest.mark.parametrize("windowing", ["full", "defer", "none"])
def test_long_cells_are_stepped_through_both_ways_however_jupyterlab_hides_distant_cells(open_deck, windowing):
    deck = open_deck(small_deck())
    config = f"({PANEL}).content.notebookConfig"
    deck.page.evaluate(f"windowingMode => {{ {config} = {{...{config}, windowingMode}} }}", windowing)
    deck.start()
    forward = deck.walk("ArrowDown")
    deck.assert_all_was_seen(7)
    assert deck.walk("ArrowUp") == forward[::-1]
    deck.page.keyboard.press("Escape")
    assert deck.page.evaluate(f"{config}.windowingMode") == windowing


def test_a_long_code_cell_is_drawn_whole_before_its_slides_are_counted(open_deck):
    deck = open_deck(small_deck())
    deck.start()
    deck.go_to(4)  # the table, three slides above the code
    assert deck.cell(5).locator(".cm-line").count() == 70


def test_the_other_keys_of_a_clicker_and_the_bar(open_deck):
    deck = open_deck(small_deck())
    page, before = deck.page, deck.content()
    deck.start()
    question, answer = deck.press("Space"), page.locator(".jp-Notebook details p")
    expect(answer).to_be_hidden()
    deck.press("Space")
    expect(answer).to_be_visible()
    assert deck.press("PageUp") == question
    for key in "b.":
        assert deck.press(key) == []
        assert deck.press("PageDown") == question
    assert deck.press("a", "x", "d", "d", "y", "Enter", "F5") == question
    page.locator("p", has_text="Why?").dblclick()
    assert deck.look() == question

    page.keyboard.press("Escape")
    expect(page.locator("#jp-main-dock-panel .lm-TabBar")).to_be_visible()
    assert deck.press("F5") == question
    page.locator(".bp-shown summary").click()
    expect(answer).to_be_visible()
    page.get_by_role("button", name="Next slide").click()
    assert deck.cells_in_view() == [2, 3]
    page.get_by_label("Section", exact=True).select_option(label="Long <b>cells</b>")
    assert deck.cells_in_view() == [4]
    deck.press("End")
    assert deck.cells_in_view() == [6]
    deck.press("Home")
    assert deck.cells_in_view() == [0]
    page.get_by_role("button", name="Leave the slides").click()
    expect(answer).to_be_hidden()
    assert deck.content() == before


def test_esc_and_f5_return_to_the_same_slide(open_deck):
    content = nbformat.read(NOTEBOOKS / "00_start_here.ipynb", 4)
    content.cells += small_deck().cells[1:]
    deck = open_deck(content, kernel=True)
    deck.start()
    before = None
    while (slide := deck.press("PageDown")) != before:
        deck.press("Escape", "F5")
        deck.wait_for_cells()
        assert deck.look() == slide
        before = slide


def test_a_link_to_the_next_lesson_leaves_the_slides(open_deck, classroom):
    server, page = classroom
    (server.folder / "next.md").write_text("# The next page", encoding="utf-8")
    content = small_deck()
    content.cells[-1].source += "\n\nNext: [more](next.md)"
    deck = open_deck(content)
    deck.start()
    deck.press("End")
    page.get_by_role("link", name="more").click()
    expect(page.locator(".bp-slides-bar")).to_have_count(0)
    expect(page.get_by_role("heading", name="The next page")).to_be_visible()
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    page.wait_for_function(f"{PANEL}?.sessionContext")


def test_code_is_typed_and_run_on_its_slide(open_deck):
    deck = open_deck(small_deck(), kernel=True)
    deck.start()
    assert deck.value("'total' in dir()") is False  # only lessons are run unasked
    deck.go_to(3)
    deck.cell(3).locator(".cm-line").click()
    deck.page.keyboard.type("; b = 1.5; b + 4")
    deck.press("ArrowLeft", "2", "Shift+Enter")
    expect(deck.cell(3).locator(".jp-OutputArea-output")).to_have_text("25.5")
    assert deck.cells_in_view() == [2, 3]
    deck.press("Space")
    assert deck.cells_in_view() == [4]
    deck.press("PageUp")
    deck.cell(3).locator(".cm-line").click()
    deck.press("PageDown", "x")
    assert deck.cells_in_view() == [4]
    assert deck.content()["cells"][3]["source"] == "total = 0; b = 1.5; b + 24"


@pytest.mark.parametrize(
    ("place", "locale", "start", "forward"),
    [("notebooks", "en", "Slides", "Next slide"), ("lab/workspaces/zh/tree", "zh_CN", "幻灯片", "下一张")],
    ids=["Notebook 7", "Chinese menus"],
)
def test_the_view_menu_starts_the_slides_in_other_front_ends(classroom, place, locale, start, forward):
    server, _page = classroom
    setting = server.folder.parent / "settings/@jupyterlab/translation-extension/plugin.jupyterlab-settings"
    setting.parent.mkdir(exist_ok=True)
    setting.write_text(json.dumps({"locale": locale}), "utf-8")
    nbformat.write(small_deck(), server.folder / f"{locale}.ipynb")
    with server.browser.new_page(viewport=SCREEN) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{server.address}{BASE_URL}/{place}/{locale}.ipynb?token={server._token}")
        expect(page.locator(START)).to_have_text(start)
        setting.unlink()
        page.locator(".jp-Notebook h1").click()
        page.locator(".lm-MenuBar-item").nth(2).click()
        page.get_by_role("menuitem", name=start, exact=True).click()
        page.get_by_role("button", name=forward).click()
        expect(page.locator(".jp-Notebook h1")).to_be_hidden()
        page.keyboard.press("Space")
        page.locator(".jp-Notebook details p").click()  # fails if anything covers it
        assert page.locator(".jp-Notebook").bounding_box()["width"] == SCREEN["width"]
