"""Builds the real site once, and reads it in Chromium from its folder."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urldefrag

import nbformat
import pytest
from browser.harness import NO_BROWSER, SCREEN, _launch, find_browser
from playwright.sync_api import expect, sync_playwright

from bp_course.language import languages

pytest.importorskip("myst_nb", reason="The site's tools are missing. `python3 start.py site` installs them.")

ROOT = Path(__file__).parents[2]
TOKEN = "not-a-real-token"
EDITIONS = ["", *(f"{code}/" for code in languages() if (ROOT / f"README.{code}.md").exists())]
LESSONS = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))
needs_chinese = pytest.mark.skipif("zh/" not in EDITIONS, reason="There is no README.zh.md.")

SURVEY = r"""async () => {
  await window.MathJax?.startup.promise;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  all("details").forEach((answers) => (answers.open = true));
  const prose = document.querySelector("article").cloneNode(true);
  all("pre, code, style, mjx-container", prose).forEach((part) => part.remove());
  return {
    ids: all("[id]").map((part) => part.id),
    links: all("a[href]").map((link) => link.href),
    twins: all("a.twin").map((link) => link.href),
    in_browser: all("a.run").map((link) => link.href),
    binder: all("a.binder").map((link) => link.href),
    downloads: all("a.download").map((link) => link.href),
    descriptions: all(".cell_output img").map((picture) => picture.alt),
    labs: all(".lab-note").length,
    formulas_in_tables: all("td mjx-container svg").length,
    formulas_in_answers: all("details mjx-container svg").length,
    bad_formulas: [
      ...all("[data-mjx-error], mjx-container [fill=red]").map((part) => part.closest("mjx-container").textContent),
      ...(prose.textContent.match(/.{0,30}(\$|\\[([]|\\[a-z]+\{).{0,30}/g) || []),
    ],
    wide_formulas: all(".math-wrapper").filter((part) => part.scrollWidth > part.clientWidth + 1).length,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  };
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The site of a clone whose remote holds a token, moved elsewhere as if to a USB stick."""
    clone = tmp_path_factory.mktemp("teacher") / "course"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "_site"))
    remote = f"https://teacher:{TOKEN}@github.com/school/bp.git"
    for command in (["init", "--quiet", "--initial-branch", "spring"], ["remote", "add", "origin", remote]):
        subprocess.run(["git", *command], cwd=clone, check=True)
    # -P runs this checkout's package, not the copy.
    subprocess.run([sys.executable, "-P", "-m", "bp_course.classroom.site"], cwd=clone, check=True)
    return (clone / "_site").rename(tmp_path_factory.mktemp("stick") / "课程 site")


@pytest.fixture(scope="module")
def browser():
    if find_browser() is None:
        (pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip)(NO_BROWSER)
    with sync_playwright() as playwright, _launch(playwright, firefox=False) as chromium:
        yield chromium


@pytest.fixture
def tab(browser):
    with browser.new_context(viewport=SCREEN, offline=True) as context:
        yield context.new_page()


@pytest.fixture(scope="module")
def pages(site, browser):
    """What a phone finds on each page, by the page's path in the site."""
    found, requests, errors = {}, [], []
    with browser.new_context(viewport={"width": 375, "height": 667}, offline=True) as context:
        tab = context.new_page()
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("requestfailed", lambda request: errors.append(request.url))
        tab.on("pageerror", lambda error: errors.append(error.message))
        for file in sorted({*site.rglob("*.html")} - {*site.glob("run/**/*.html")}):
            tab.goto(file.as_uri(), timeout=0)
            survey = tab.evaluate(SURVEY)
            found[file.relative_to(site).as_posix()] = survey | {"requests": requests[:], "errors": errors[:]}
            del requests[:], errors[:]
    return found


def inside(site, address):
    """The path in `site` of the file at `address`, or None if it is elsewhere."""
    file, folder = unquote(urldefrag(address).url.partition("?")[0]), unquote(site.as_uri()) + "/"
    return file.removeprefix(folder) if file.startswith(folder) else None


def faults(pages, find):
    return {name: fault for name, page in pages.items() if (fault := find(page))}


def search(tab, front_page, query):
    """Types `query` into the search box, and returns the pages found, best first."""
    tab.goto(front_page.as_uri())
    tab.locator("input.sidebar-search").fill(query)
    tab.keyboard.press("Enter")
    expect(tab.locator(".search-summary")).not_to_be_empty()
    return [urldefrag(link.get_attribute("href")).url for link in tab.locator("ul.search a").all()]


def test_nothing_is_loaded_from_outside_the_folder(site, pages):
    assert all(page["requests"] for page in pages.values())
    assert faults(pages, lambda page: [url for url in page["requests"] if not inside(site, url)]) == {}
    assert faults(pages, lambda page: page["errors"]) == {}


def test_every_formula_is_drawn(pages):
    assert faults(pages, lambda page: page["bad_formulas"]) == {}
    assert any(page["formulas_in_tables"] for page in pages.values())
    assert any(page["formulas_in_answers"] for page in pages.values())


def test_no_link_or_anchor_is_broken(site, pages):
    def is_broken(link):
        path, anchor = inside(site, link), unquote(urldefrag(link).fragment)
        return not (path and (site / path).is_file()) or (anchor and anchor not in pages[path]["ids"])

    local = {name: [link for link in page["links"] if link.startswith("file:")] for name, page in pages.items()}
    assert faults(local, lambda links: list(filter(is_broken, links))) == {}


def test_no_page_scrolls_sideways_on_a_phone(pages):
    assert faults(pages, lambda page: page["overflow"]) == {}


@pytest.mark.parametrize("edition", EDITIONS)
def test_few_formulas_of_the_derivation_scroll_on_a_phone(pages, edition):
    assert pages[f"{edition}notebooks/03_deriving_backpropagation.html"]["wide_formulas"] <= 3


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_reference_page_links_to_the_full_entries(site, tab, edition):
    for name, entry in [("train", "bp_course.train"), ("forward(net, X)", "bp_helpers.forward")]:
        tab.goto((site / edition / "docs/reference.html").as_uri())
        tab.locator("article").get_by_role("link", name=name, exact=True).click()
        expect(tab.locator("dt:target")).to_have_id(entry)


def test_the_site_carries_the_licence_of_mathjax(site):
    assert "TERMS AND CONDITIONS" in (site / "files/docs/MathJax-LICENSE.txt").read_text(encoding="utf-8")


def test_no_file_holds_the_token_or_a_path_of_this_machine(site):
    private = [TOKEN, str(ROOT), sys.prefix + os.sep, str(site.parents[1]), os.path.join(tempfile.gettempdir(), "tmp")]
    files = {path.name: path.read_bytes() for path in site.rglob("*") if path.is_file()}
    assert faults(files, lambda content: [text for text in private if text.encode() in content]) == {}


@pytest.mark.parametrize("edition", EDITIONS)
def test_each_lesson_has_its_pictures_its_notebook_and_its_buttons(site, pages, edition):
    for name in LESSONS:
        page, path = pages[f"{edition}notebooks/{name}.html"], f"notebooks/{edition}{name}.ipynb"
        assert page["binder"] == [f"https://mybinder.org/v2/gh/school/bp/spring?urlpath=lab/tree/{path}"]
        assert page["in_browser"] == [
            f"{site.as_uri()}/run/lab{'-' if edition else '/'}{edition}index.html?path={path}"
        ]
        assert (site / "run/files" / path).read_bytes() == (ROOT / path).read_bytes()
        assert [(site / inside(site, link)).read_bytes() for link in page["downloads"]] == [(ROOT / path).read_bytes()]
        saved = [out.get("data", {}) for cell in nbformat.read(ROOT / path, 4).cells for out in cell.get("outputs", [])]
        assert page["descriptions"] == [data["text/plain"] for data in saved if "image/png" in data]
        assert page["labs"] == sum("bp-asleep" in data.get("text/html", "") for data in saved)
    assert pages[f"{edition}notebooks/04_xor.html"]["labs"]


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_menu_has_the_lessons_in_order_and_the_whole_manual(site, tab, edition):
    tab.goto((site / edition / "index.html").as_uri())
    menu = [link.get_attribute("href") for link in tab.locator(".sidebar-tree a").all()]
    assert [link for link in menu if link.startswith("notebooks/")] == [
        f"notebooks/{name}.html"
        for name in [*LESSONS, *(f"templates/{name}" for name in ("regression", "classification", "series", "ga_pso"))]
    ]
    assert {f"docs/{page.stem}.html" for page in ROOT.glob("docs/*.md")} <= set(menu)
    tab.locator("a.start").click()
    expect(tab.locator("h1")).to_contain_text("00")


def test_search_finds_a_term_and_a_docstring(site, tab):
    assert "notebooks/05_learning_rate_and_momentum.html" in search(tab, site / "index.html", "momentum")
    assert search(tab, site / "index.html", "zebrafish") == []
    assert search(tab, site / "index.html", "train_many")[0] == "api/bp_course.html"
    tab.locator("ul.search a").first.click()
    expect(tab.locator("dt:target + dd")).to_contain_text("Parameters")


@needs_chinese
def test_each_page_links_to_its_twin(site, pages):
    for name in [name for name in pages if f"zh/{name}" in pages]:
        assert f"zh/{name}" in [inside(site, link) for link in pages[name]["twins"]]
        assert name in [inside(site, link) for link in pages[f"zh/{name}"]["twins"]]
    assert {f"zh/{name}" for name in pages if name.startswith(("notebooks/", "docs/", "api/"))} <= set(pages)


@needs_chinese
@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("学习率", ["学习率"]),
        ("动量", ["动量"]),
        ("交叉熵", ["交叉熵"]),
        ("熵", ["熵"]),
        ("学习率和动量", ["学习率", "动量"]),
        ("隐含神经元", ["隐含神经元"]),
        ("softmax交叉熵", ["softmax", "交叉熵"]),
    ],
)
def test_chinese_search_finds_words_inside_sentences(site, tab, query, words):
    found = search(tab, site / "zh/index.html", query)
    texts = {}
    for name in LESSONS:
        cells = nbformat.read(ROOT / f"notebooks/zh/{name}.ipynb", 4).cells
        texts[f"notebooks/{name}.html"] = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    expected = {page for page, text in texts.items() if all(word in text for word in words)}
    assert expected and expected <= set(found)
    # No page is found that lacks a part of the query.
    shown = {page: (site / "zh" / page).read_text(encoding="utf-8").partition("<article")[2].lower() for page in found}
    assert faults(shown, lambda text: [word for word in words if word[:2] not in text]) == {}


@needs_chinese
def test_the_chinese_edition_has_chinese_buttons(site, tab):
    tab.goto((site / "notebooks/04_xor.html").as_uri())
    tab.get_by_role("link", name="中文", exact=True).click()
    expect(tab.locator("html")).to_have_attribute("lang", "zh-CN")
    expect(tab.locator("a.download")).to_have_text("下载笔记本")
    expect(tab.locator(".toc-title")).to_have_text("本页目录")
    expect(tab.locator("input.sidebar-search")).to_have_attribute("placeholder", "搜索")
