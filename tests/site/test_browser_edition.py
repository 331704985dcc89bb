"""A reader goes from the built site to a lesson that runs in the browser. every_lesson.py runs them all."""

import json
import re
import zlib
from urllib.parse import urlsplit

import nbformat
from browser.edition import needs_site, reader, started
from browser.harness import PANEL, PATIENCE, stroke
from playwright.sync_api import expect

pytestmark = needs_site

LESSON = "notebooks/00_start_here.ipynb"
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}
ANSWER = "return (y - t) ** 2 / 2"


def index_of(notebook, text):
    cells = notebook.page.evaluate(f"{PANEL}.content.model.toJSON().cells")
    return next(index for index, cell in enumerate(cells) if cell["cell_type"] == "code" and text in cell["source"])


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).tap()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).tap()


def answer_the_exercise(notebook):
    cell = notebook.cell(index := index_of(notebook, 'check("miss_to_error"'))
    notebook.page.evaluate(f"{PANEL}.content.scrollToItem({index})")
    cell.locator(".cm-content").fill(f'def miss_to_error(y, t):\n    {ANSWER}\n\ncheck("miss_to_error", miss_to_error)')
    notebook.page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def add_cell(notebook, source):
    index = notebook.page.evaluate(
        f"""source => {{
            const cells = {PANEL}.content.model.sharedModel;
            cells.addCell({{cell_type: "code", source, metadata: {{trusted: true}}}});
            return cells.cells.length - 1;
        }}""",
        source,
    )
    notebook.run(index)
    notebook.page.evaluate(f"{PANEL}.content.scrollToItem({index})")
    return notebook.cell(index).locator(".jp-OutputArea")


def text_of(page):
    page.wait_for_function(f"{PANEL}?.context?.isReady")
    return page.evaluate(f"{PANEL}.content.model.toString()")


def test_on_a_tablet_a_link_leads_to_a_lab_and_an_answer_that_is_kept(tmp_path):
    with reader(**TABLET) as student:
        page = student.visit("notebooks/00_start_here.html")
        student.server.sent.clear()
        page.get_by_role("link", name="Run in your browser").first.tap()
        expect(page.locator("#bp-notice")).to_contain_text("Python is loading")
        page.wait_for_function(f"{PANEL}?.context?.isReady")
        choose(page, "Run", "Run All Cells")  # while Python is still loading
        expect(page.locator("#bp-notice")).to_be_hidden(timeout=5 * PATIENCE * 1000)
        notebook = started(page)
        lab = notebook.lab(index_of(notebook, "labs.Cockpit"))
        expect(page.locator("#filebrowser")).to_be_hidden()
        lab.button("Play").tap()
        expect(lab.status).to_contain_text("Solved")
        assert sum(size for _, size in student.server.sent) <= 50e6
        slider = lab.slider("learning rate")
        stroke(page, [lab.place(slider)(part) for part in (lab.position(slider), 0.7, 0.8)], by="touch")
        notebook.wait_until("cockpit.settings['learning_rate'] > 0.5")

        expect(answer_the_exercise(notebook)).to_contain_text("Correct")
        with page.expect_download() as download:
            choose(page, "File", "Download")
        assert ANSWER in download.value.path().read_text(encoding="utf-8")
        page.wait_for_function(f"!{PANEL}.context.model.dirty")  # nobody pressed Save
        expect(add_cell(notebook, "progress()")).to_contain_text("Lesson 00: 1 of 1 passed")
        page.reload()
        assert ANSWER in text_of(page)
        page.close()

        newer = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("A newer lesson")])
        nbformat.write(newer, tmp_path / "newer.ipynb")
        listing = json.loads((student.server.site / "run/api/contents/notebooks/all.json").read_bytes())
        for entry in listing["content"]:
            entry["last_modified"] = entry["created"] = "2999-01-01T00:00:00Z"
        (tmp_path / "all.json").write_text(json.dumps(listing), encoding="utf-8")
        student.server.replaced[f"run/files/{LESSON}"] = tmp_path / "newer.ipynb"
        student.server.replaced["run/api/contents/notebooks/all.json"] = tmp_path / "all.json"
        page = student.visit(f"run/lab/index.html?path={LESSON}")
        assert ANSWER in text_of(page)

        choose(page, "File", "Rename Notebook…")
        page.locator(".jp-Dialog input").fill("mine.ipynb")
        page.locator(".jp-Dialog .jp-mod-accept").tap()
        expect(page).to_have_url(re.compile("mine.ipynb"))
        page.close()
        assert "A newer lesson" in text_of(student.visit(f"run/lab/index.html?path={LESSON}"))
        assert ANSWER in text_of(student.visit("run/lab/index.html?path=notebooks/mine.ipynb"))
        assert {urlsplit(url.removeprefix("blob:")).hostname for url in student.requests} == {"127.0.0.1"}


UPLOAD = """
import zlib
from bp_course.labs import controls
(upload := controls.upload("Choose", most_bytes=1_000_000))
"""


def test_in_chinese_with_slides_an_upload_and_a_package_that_loads_on_demand(tmp_path):
    with reader() as student:
        page = student.visit("zh/notebooks/00_start_here.html")
        page.locator("a.run").click()
        expect(page.locator("#bp-notice")).to_contain_text("正在加载")
        notebook = started(page)
        expect(page.get_by_role("menuitem", name="运行", exact=True)).to_be_visible()
        notebook.command("notebook:run-all-cells")
        expect(answer_the_exercise(notebook)).to_contain_text("正确")

        cockpit = index_of(notebook, "labs.Cockpit")
        notebook.lab(cockpit)
        notebook.value("globals().update(old=cockpit)")
        notebook.run_afresh(cockpit)
        notebook.wait_until("old._view.comm is None")

        # Pyodide does not see this import, as it does not see those inside the package.
        on_demand = "__import__('sympy').diff('x**2')"
        wheel = next(student.server.site.glob("run/static/pyodide/sympy-*")).relative_to(student.server.site)
        assert not any("sympy" in path for path, _ in student.server.sent)
        student.server.replaced[wheel.as_posix()] = tmp_path / "absent"
        expect(add_cell(notebook, on_demand)).to_contain_text("ImportError: 无法下载 sympy")
        student.server.replaced.clear()
        expect(add_cell(notebook, f"print({on_demand})")).to_have_text("2*x")

        (table := tmp_path / "表.csv").write_bytes(bytes(range(256)) * 2000)
        with page.expect_file_chooser() as chooser:
            add_cell(notebook, UPLOAD).get_by_role("button", name="Choose").click()
        chooser.value.set_files(table)
        notebook.wait_until(f"upload.value and zlib.crc32(upload.value.content) == {zlib.crc32(table.read_bytes())}")

        page.get_by_role("button", name="幻灯片").click()
        expect(page.locator(".bp-slides-bar")).to_be_visible()


def test_from_a_folder_it_says_that_it_needs_a_server():
    with reader() as student:
        page = student.context.new_page()
        page.goto((student.server.site / "index.html").as_uri())
        page.locator("a.run").click()
        expect(page.locator("#bp-notice")).to_contain_text("web server")
