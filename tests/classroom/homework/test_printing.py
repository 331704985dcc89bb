import re

import pytest
from browser.harness import NO_BROWSER, find_browser
from playwright.sync_api import sync_playwright

from bp_course import set_language
from bp_course.classroom.homework import write_sheets
from bp_course.questions import KINDS

OVERFLOWING = "[...document.querySelectorAll('section, td, th')].filter(e => e.scrollWidth > e.clientWidth + 1).length"
# The lines of the key's working, as the browser has broken them.
WORKING = """[...document.querySelectorAll('.working')].flatMap(cell => {
    const lines = {}, range = new Range(), texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    for (let text; text = texts.nextNode();) {
        for (const {0: sign, index} of text.data.matchAll(/\\S/g)) {
            range.setStart(text, index);
            range.setEnd(text, index + 1);
            const top = Math.round(range.getBoundingClientRect().top);
            lines[top] = (lines[top] ?? '') + sign;
        }
    }
    return Object.values(lines);
})"""


@pytest.mark.skipif(find_browser() is None, reason=NO_BROWSER)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_question_prints_on_one_a4_page(tmp_path, language):
    set_language(language)
    students = ["张" * 100, "Ann"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=find_browser()) as browser:
        page = browser.new_page()
        for path in write_sheets(students, tmp_path, 888_888_888_888_888, KINDS):
            page.goto(path.as_uri())
            assert page.evaluate(OVERFLOWING) == 0
            lines = page.evaluate(WORKING)
            assert bool(lines) == (path.name == "key.html")
            assert [line for line in lines if line == "=" or line.count("(") != line.count(")")] == []
            sizes = re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", page.pdf(prefer_css_page_size=True))
            assert len(sizes) == len(students) * len(KINDS)
            assert all(abs(int(width) - 595) <= 1 and abs(int(height) - 842) <= 1 for width, height in sizes)
