"""A workbook may store the student number 001 as 1, with the format 000. The table reader sees only the 1."""

import io
import re
import zipfile
from xml.etree import ElementTree

from bp_course.language import _

ZEROS = re.compile(r"(0{2,})(_.)?")
# An .xls file's record of such a format: its type, length and number, then the text in one of two encodings.
XLS_ZEROS = re.compile(rb"\x1e\x04.{6}(\x000{2,}|\x01(0\x00){2,})(?![.:0])", re.DOTALL)


def restore_leading_zeros(data: bytes, rows: list[list[str]]) -> list[list[str]]:
    """The `rows` that were read from the file `data`, with whole numbers as the spreadsheet shows them."""
    if data.startswith(b"\xd0\xcf\x11\xe0") and XLS_ZEROS.search(data):
        raise ValueError(
            _("This .xls file shows numbers with leading zeros that it does not store. Save it as .xlsx or CSV.")
        )
    widths = _widths(zipfile.ZipFile(io.BytesIO(data))) if data.startswith(b"PK\x03\x04") else {}
    return [[cell.zfill(widths.get((place, cell), 0)) for cell in row] for place, row in enumerate(rows, start=1)]


def _widths(workbook: zipfile.ZipFile) -> dict[tuple[int, str], int]:
    """How many digits each padded cell shows, by its row and value."""
    if "xl/styles.xml" not in workbook.namelist():
        return {}
    styles = ElementTree.fromstring(workbook.read("xl/styles.xml"))
    codes = {form.get("numFmtId"): form.get("formatCode", "") for form in styles.iterfind("{*}numFmts/*")}
    padded = {
        str(style): len(zeros[1])
        for style, entry in enumerate(styles.iterfind("{*}cellXfs/*"))
        if (zeros := ZEROS.fullmatch(codes.get(entry.get("numFmtId"), "")))
    }
    sheets = [name for name in workbook.namelist() if padded and re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
    return {
        (int(row.get("r", 0)), cell.findtext("{*}v", "").removesuffix(".0")): padded[cell.attrib["s"]]
        for sheet in sheets
        for row in ElementTree.fromstring(workbook.read(sheet)).iterfind("{*}sheetData/*")
        for cell in row
        if cell.get("s") in padded and cell.get("t", "n") == "n" and cell.findtext("{*}v")
    }
