"""Each link from a lesson to a heading brings that heading into view, in JupyterLab as the course starts it."""

import re
import shutil
import sys

import nbformat
import pytest
from browser.harness import NO_BROWSER, PATIENCE, SCREEN, find_browser
from classroom.launched import ROOT, jupyterlab, posix_only
from playwright.sync_api import sync_playwright

pytestmark = [posix_only, pytest.mark.skipif(find_browser() is None, reason=NO_BROWSER)]

LINKS = [
    (path.relative_to(ROOT).as_posix(), index, text, anchor)
    for path in sorted([*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("notebooks/[!.]*/*.ipynb")])
    for index, cell in enumerate(nbformat.read(path, 4).cells)
    for text, anchor in re.findall(r"\[([^\]`]*)\]\((?!http)[^)#]*#([^)]*)\)", cell.source)
]
# The notebook's own heading has its anchor as it is. In a page of the manual, the anchor is in lower case.
HEADING_AT_THE_TOP = """anchor => [...jupyterapp.shell.currentWidget.node.querySelectorAll("[data-jupyter-id]")].some(
    heading => heading.dataset.jupyterId.toLowerCase() === anchor.toLowerCase()
        && Math.abs(heading.getBoundingClientRect().top - 200) < 150)"""
OPEN_ALONE = """async path => {
    [...jupyterapp.shell.widgets("main")].forEach(widget => widget.dispose());
    const options = { path, kernelPreference: { shouldStart: false } };
    await (await jupyterapp.commands.execute("docmanager:open", options)).revealed;
}"""
SHOW_CELL = "index => jupyterapp.shell.currentWidget.content.scrollToItem(index)"


def test_each_link_to_a_heading_opens_its_passage(tmp_path):
    for folder in ("notebooks", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    command = [sys.executable, "-m", "jupyterlab", "--allow-root", "--expose-app-in-browser"]
    command += ["--LabApp.extension_manager=readonly"]
    with (
        jupyterlab(tmp_path, command) as (_, server),
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser(), args=["--disable-background-networking"]) as browser,
    ):
        page = browser.new_page(viewport=SCREEN)
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{server['url']}lab?token={server['token']}")
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        for path, index, text, anchor in LINKS:
            page.evaluate(OPEN_ALONE, path)
            page.evaluate(SHOW_CELL, index)
            page.get_by_role("link", name=text, exact=True).click()
            page.wait_for_function(HEADING_AT_THE_TOP, arg=anchor)
    assert any(not anchor.isascii() for *_, anchor in LINKS)
