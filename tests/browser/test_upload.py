"""The upload control, alone and in lesson 11's lab, in real JupyterLab."""

import random
import zlib
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

GBK_FILE = Path(__file__).parents[1] / "data" / "tables" / "excel-gbk.csv"


def test_an_uploaded_gbk_file_is_forecast(jupyter):
    with jupyter.notebook("from bp_course import labs\nlab = labs.OwnData()\nlab") as notebook:
        form = notebook.cell(0).locator(".bp-form")
        with notebook.page.expect_file_chooser() as chooser:
            form.get_by_role("button", name="Upload a table").click()
        chooser.value.set_files(GBK_FILE)
        expect(form).to_contain_text("The model of '客运量(万人)'")
        assert "客运量(万人)" in form.locator("img").get_attribute("alt")
        expect(form.locator(".bp-file")).to_have_text(GBK_FILE.name)
        expect(form.locator("table")).to_contain_text("2024")
        with notebook.page.expect_download() as download:
            form.get_by_role("link", name="Download the forecast").click()
        saved = pd.read_csv(download.value.path(), encoding="utf-8-sig")
        assert saved["年份"].tolist() == [2024, 2025, 2026, 2027, 2028] and 12_000 < saved["客运量(万人)"][0] < 13_000

        # The same file again, as after mending it, is read afresh.
        notebook.value("globals().update(first=lab.table)")
        with notebook.page.expect_file_chooser() as chooser:
            form.get_by_role("button", name="Upload a table").click()
        chooser.value.set_files(GBK_FILE)
        notebook.wait_until("lab.table is not first")


ALONE = """
import zlib
from bp_course.labs import controls
upload, files = controls.upload("Choose", most_bytes=13_000_000), []
upload.observe(lambda change: files.append((change.new.name, zlib.crc32(change.new.content))), "value")
upload
"""


def test_a_large_file_comes_whole_and_a_larger_one_is_refused_in_the_page(jupyter, tmp_path):
    def choose(name, size):
        (tmp_path / name).write_bytes(content := random.Random(0).randbytes(size))
        with notebook.page.expect_file_chooser() as chooser:
            cell.get_by_role("button", name="Choose").click()
        chooser.value.set_files(tmp_path / name)
        return name, zlib.crc32(content)

    with jupyter.notebook(ALONE) as notebook:
        cell = notebook.cell(0)
        large = choose("客运 & $x$.csv", 13_000_000)  # Jupyter drops the connection at a message of 10 MB
        notebook.page.wait_for_function("document.querySelector('.bp-upload progress').value > 0")
        notebook.wait_until(f"files == [{large}]")
        expect(cell.get_by_role("progressbar")).to_be_hidden()

        choose("huge.csv", 13_000_001)
        expect(cell.get_by_role("alert")).to_have_text(
            "huge.csv was not uploaded: it is larger than the limit of 13 MB."
        )
        expect(cell.locator(".bp-file")).to_have_text(large[0])

        empty = choose("empty.csv", 0)
        notebook.wait_until(f"files == [{large}, {empty}]")
        choose("empty.csv", 0)
        notebook.wait_until("len(files) == 3")
        expect(cell.get_by_role("alert")).to_be_hidden()
        expect(cell.locator(".bp-file")).to_have_text("empty.csv")
