"""What a student sees after each way of starting, in Chromium."""

import sys
from contextlib import contextmanager

import pytest
from browser.harness import NO_BROWSER, PATIENCE, SCREEN, find_browser
from classroom.launched import jupyterlab, posix_only
from classroom.stand_in import write_course
from playwright.sync_api import expect, sync_playwright

pytestmark = [posix_only, pytest.mark.skipif(find_browser() is None, reason=NO_BROWSER)]

ON_THE_STAND_IN = """
import pathlib, runpy, sys
from bp_course.classroom import editions
editions.COURSE = pathlib.Path("course").resolve()
if sys.argv.pop(1) == "start.py":
    runpy.run_module("bp_course.classroom.open_clone", run_name="__main__")
from bp_course.classroom.cli import main
main()
"""


@contextmanager
def started(folder, *arguments, address=""):
    """A page at `address` of the JupyterLab that the command line `arguments` starts."""
    write_course(folder / "course")
    command = [sys.executable, "-c", ON_THE_STAND_IN, *arguments, "--LabApp.extension_manager=readonly"]
    # As when it is started from a terminal. Otherwise Jupyter opens a login shell, which may reset PATH.
    command.append("--ServerApp.terminado_settings=shell_command=sh")
    with (
        jupyterlab(folder, command, PATH="/usr/bin:/bin") as (_, server),
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser(), args=["--disable-background-networking"]) as browser,
    ):
        page = browser.new_page(viewport=SCREEN)
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{server['url']}{address}?token={server['token']}")
        yield page


def choose(page, menu, *items):
    page.locator(".lm-MenuBar-item").get_by_text(menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu").last.get_by_text(item, exact=True).click()


def expect_menus(page, run, run_all):
    page.get_by_role("link", name="the manual").wait_for()  # the commands' names depend on what is open
    choose(page, run)
    expect(page.locator(".lm-Menu").get_by_text(run_all, exact=True)).to_be_visible()
    page.keyboard.press("Escape")


def follow(page, link):
    page.get_by_role("link", name=link, exact=True).click()


def test_a_chinese_copy_and_then_an_english_one(tmp_path):
    with started(tmp_path, "bp-course", "start", "mine", "--language", "zh") as page:
        expect_menus(page, "运行", "运行所有单元格")
        follow(page, "the manual")
        expect(page.get_by_role("heading", name="在 Binder 上")).to_be_in_viewport()
        follow(page, "front page")
        expect(page.get_by_role("heading", name="课程 2")).to_be_visible()
    assert not list(tmp_path.rglob("translation-extension"))

    with started(tmp_path, "bp-course", "start", "mine") as page:
        expect_menus(page, "Run", "Run All Cells")
        follow(page, "the manual")
        expect(page.get_by_role("heading", name="Far down")).to_be_in_viewport()
        page.locator(".jp-DirListing-item", has_text="index.md").dblclick()
        expect(page.get_by_role("heading", name="Course 2")).to_be_visible()

        # The environment was not activated, and yet the manual's commands are found.
        choose(page, "File", "New", "Terminal")
        page.locator(".xterm-screen").click()
        page.keyboard.type("python -c 'import bp_course' && bp-course copy ../again; exit")
        page.keyboard.press("Enter")
        expect(page.locator(".xterm-screen")).to_have_count(0)
        assert list(tmp_path.rglob("again/index.md"))


def test_a_link_to_a_chinese_lesson_gives_chinese_menus_as_on_binder(tmp_path):
    with started(tmp_path, "start.py", address="lab/tree/notebooks/zh/00_start_here.ipynb") as page:
        expect_menus(page, "运行", "运行所有单元格")
        follow(page, "the manual")
        expect(page.locator(".jp-MarkdownViewer mjx-container")).to_be_attached()


def test_a_language_chosen_in_jupyterlab_comes_first(tmp_path):
    settings = tmp_path / "lab/user-settings/@jupyterlab/translation-extension/plugin.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"locale": "en"}', encoding="utf-8")
    with started(tmp_path, "start.py", "--language=zh") as page:
        expect(page.get_by_role("heading", name="课程")).to_be_visible()
        expect_menus(page, "Run", "Run All Cells")
    assert settings.read_text(encoding="utf-8") == '{"locale": "en"}'
