"""From the bytes of a file to rows of text cells."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
from python_calamine import CalamineError

from bp_course.language import N_, _

from . import limits
from .matlab import MAT_FILE, as_columns
from .spaces import WORD, split_at_spaces
from .workbooks import DAMAGE, OLD_EXCEL, ZIP, choose_sheet

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
NOT_A_TABLE = N_(
    "This is not a table: the file is neither a workbook nor text in rows and columns. Copy the table into Excel or "
    "WPS, and save it as .xlsx or CSV."
)
# Documents that are text, or begin as text: PDF, PostScript, RTF and JSON.
_DOCUMENT = re.compile(r'\s*(%PDF|%!PS|\{\\rtf|(\[\s*)?\{\s*")')
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
_NUMBERS_IN_ONE_CELL = re.compile(r"-?[\d.]+( {2,}-?[\d.]+| -?(?!\d{3}\b)[\d.]+| (?<=\.\d )[\d.]+)( +-?[\d.]+)*")


class Cells(NamedTuple):
    """A sheet as text. Rows and columns are numbered as a spreadsheet numbers them where it says so below."""

    rows: list[list[str]]  # rows[0] is the spreadsheet's row 1
    separator: str | None  # None for a workbook
    merged_down: Collection[tuple[int, int, int]] = ()  # the first and last row, from 1, and the column, from 0
    unplaced: Collection[int] = ()  # rows, from 1, that lack a cell without showing which


def existing_file(path: str | PathLike[str]) -> Path:
    """`path` with ~ expanded. If nothing is there, the error says where it was looked for."""
    file = Path(path).expanduser()
    if not file.exists():
        raise FileNotFoundError(
            _("There is no file '{name}' in the folder {parent}.").format(name=file.name, parent=file.absolute().parent)
        )
    return file


def read_file(path: str | PathLike[str]) -> bytes:
    """At most one byte beyond the limit from `path`, which is enough for `read_cells` to refuse a larger file."""
    with existing_file(path).open("rb") as file:
        return file.read(limits.MAX_BYTES + 1)


def read_cells(data: bytes, sheet: str | None, notes: list[str]) -> Cells:
    """The cells of `sheet` in the file whose content is `data`. Its extension is often wrong, and plays no part."""
    if len(data) > limits.MAX_BYTES:
        raise ValueError(_("The file is larger than the limit of {limit} MB.").format(limit=limits.MAX_BYTES // 10**6))
    if data.startswith((ZIP, OLD_EXCEL)):
        try:
            return _workbook_cells(data, sheet, notes)
        except DAMAGE as problem:
            raise ValueError(
                _(
                    "This is not a table: the file is not a workbook that can be read ({problem}). Open it in Excel or "
                    "WPS and save it as .xlsx or CSV."
                ).format(problem=problem)
            ) from None
    if data.startswith(MAT_FILE):
        columns = as_columns(data, sheet, notes)
        return Cells([list(columns), *(list(map(cell_text, row)) for row in zip(*columns.values(), strict=True))], None)
    if sheet is not None:
        raise ValueError(_("The file is plain text, so it has no sheet '{sheet}'.").format(sheet=sheet))
    return _text_cells(_text(data, notes))


def _tidy(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isascii() else unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text))


def _text(data: bytes, notes: list[str]) -> str:
    readings = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1)
    if not readings:
        raise ValueError(_(NOT_A_TABLE))
    # They come best first, but a table has few words to judge by, and a lone Δ counts against UTF-8.
    reading = min(readings, key=lambda reading: reading.encoding != "utf_8")
    text = str(reading)
    if _DOCUMENT.match(text) or _CONTROL_CHARACTER.search(text[:2000].rstrip("\x00")):
        raise ValueError(_(NOT_A_TABLE))
    if text.lstrip().lower().startswith(("<html", "<!doctype", "<?xml", "<table", "<meta")):
        raise ValueError(
            _(
                "The file is a web page (HTML or XML), whatever its name says. Open it in Excel or WPS and save it as "
                ".xlsx or CSV."
            )
        )
    if not reading.encoding.startswith("utf"):
        notes.append(
            _("Read the text as {encoding}. If a name looks wrong, save the file as xlsx or CSV UTF-8.").format(
                encoding=reading.encoding
            )
        )
    return text


def _text_cells(text: str) -> Cells:
    separator = _separator(text[:50_000])
    if separator == " ":
        lines = text.splitlines()
        limits.check_size(len(lines), 1)
        limits.check_size(len(lines), max(len(line.split()) for line in lines))
        placed, unplaced = split_at_spaces(lines)
        return Cells([[_tidy(cell) for cell in row] for row in placed], separator, unplaced=unplaced)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    widest = 0
    try:
        for row in reader:
            widest = max(widest, len(row))
            limits.check_size(len(rows) + 1, widest)
            rows.append([_tidy(cell) for cell in row])
    except csv.Error as problem:
        raise ValueError(
            _("Row {row} cannot be read ({problem}). Look for a stray quotation mark.").format(
                row=len(rows) + 1, problem=problem
            )
        ) from None
    return Cells(rows, separator)


def _separator(text: str) -> str:
    """The mark that splits most rows into the same number of cells. A space stands for any run of spaces and tabs."""
    splits = {
        mark: list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True), 200))
        for mark in "\t;,，|"
    }
    splits[" "] = [WORD.findall(line) for line in text.splitlines()[:200]]
    agreeing = {mark: _rows_that_agree(rows) for mark, rows in splits.items()}
    best = max(agreeing, key=lambda mark: agreeing[mark] / (1 + (mark == " ")))  # spaces also stand inside names
    if best == "\t" and agreeing["\t"]:
        crowded = sum(any(_NUMBERS_IN_ONE_CELL.fullmatch(cell.strip()) for cell in row) for row in splits["\t"])
        width = Counter(map(len, splits["\t"])).most_common(1)[0][0]
        padded = any(len(row) > width == sum(map(bool, row)) and any(row[width:]) for row in splits["\t"])
        if 2 * crowded > agreeing["\t"] or (padded and agreeing[" "] > agreeing["\t"]):
            return " "
    return best


def _rows_that_agree(rows: list[list[str]]) -> int:
    widths = Counter(map(len, rows))
    agreeing = max((count for width, count in widths.items() if width > 1), default=0)
    return 0 if agreeing < widths[1] / 4 else agreeing  # or else one column, with the odd separator in its name


def _workbook_cells(data: bytes, name: str | None, notes: list[str]) -> Cells:
    sheet = choose_sheet(data, name, notes)
    margin = [""] * (sheet.start or (0, 0))[1]  # the rows begin at row 1, but at the first filled column
    rows = sheet.iter_rows() if sheet.height else iter([])
    text = [[*margin, *map(cell_text, row)] if row.count("") < len(row) else [] for row in rows]
    try:
        merged = [
            (top + 1, bottom + 1, left) for (top, left), (bottom, _right) in sheet.merged_cell_ranges if bottom > top
        ]
    except CalamineError:
        merged = []
    return Cells(text, None, merged)


def cell_text(cell: object) -> str:
    """A `cell` of a workbook or a DataFrame, as text."""
    if not isinstance(cell, float):
        return _tidy(str(cell))
    text = repr(float(cell)).removesuffix(".0")
    # A stored 1.234 is written 1.2340, which nobody can take for a thousand and more.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
