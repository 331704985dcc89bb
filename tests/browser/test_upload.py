"""Lesson 11's upload button, in real JupyterLab."""

from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

GBK_FILE = Path(__file__).parents[1] / "data" / "tables" / "excel-gbk.csv"


def test_an_uploaded_gbk_file_is_forecast(jupyter):
    with jupyter.notebook("from bp_course import labs\nlab = labs.OwnData()\nlab") as notebook:
        lab = notebook.lab(0)
        before = lab.pixels()
        with notebook.page.expect_file_chooser() as chooser:
            lab.root.get_by_role("button", name="Upload a table").click()
        chooser.value.set_files(GBK_FILE)
        expect(lab.status).to_contain_text("'客运量(万人)'")
        lab.wait_for_other_pixels(before)
        expect(lab.root.locator("table")).to_contain_text("12506.")

        lab.root.get_by_role("checkbox", name="年份").check()
        expect(lab.root.locator("table")).to_contain_text("2024")
        with notebook.page.expect_download() as download:
            lab.root.get_by_role("link", name="Download the forecast").click()
        saved = pd.read_csv(download.value.path(), encoding="utf-8-sig")
        assert saved["年份"].tolist() == [2024] and 12_000 < saved["客运量(万人)"][0] < 13_000

        # The same file again, as after mending it, is read afresh.
        with notebook.page.expect_file_chooser() as chooser:
            lab.root.get_by_role("button", name="Upload a table").click()
        chooser.value.set_files(GBK_FILE)
        expect(lab.root.get_by_role("checkbox", name="年份")).not_to_be_checked()
