"""The sheets of an Excel or WPS workbook."""

import inspect
import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from bp_course.language import _
from bp_course.own_data.wording import quoted

from . import limits

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ElementTree.ParseError)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')


def sheet_names(data: bytes) -> list[str]:
    """The visible sheets of the file whose content is `data`. A file that cannot be read as a workbook has none."""
    try:
        return _visible(_opened(data)) if data.startswith((ZIP, OLD_EXCEL)) else []
    except (ValueError, *DAMAGE):
        return []


def column_number(letters: str) -> int:
    """The number of the column with these `letters`: 1 for A, and 27 for AA."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _opened(data: bytes) -> CalamineWorkbook:
    if data.startswith(ZIP):
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > limits.MAX_UNPACKED_BYTES:
            limit = limits.MAX_UNPACKED_BYTES // 10**6
            raise ValueError(_("Unpacked, the workbook is larger than the limit of {limit} MB.").format(limit=limit))
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def choose_sheet(data: bytes, name: str | None, notes: list[str]) -> CalamineSheet:
    """The sheet of the workbook in `data` that has this `name`, or else the largest, which `notes` then names."""
    workbook = _opened(data)
    if name is not None and name not in workbook.sheet_names:
        raise ValueError(
            _("The workbook has no sheet '{name}'. Its sheets are {sheet_names}.").format(
                name=name, sheet_names=quoted(*workbook.sheet_names)
            )
        )
    names = [name] if name else _visible(workbook) or workbook.sheet_names
    has_merged_cells = True
    if data.startswith(ZIP):
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_extents(archive, names)
        has_merged_cells = "content.xml" not in archive.namelist()  # calamine cannot give those of OpenDocument
    must_ask = "load_merged_cells" in inspect.signature(workbook.get_sheet_by_name).parameters  # not in Pyodide's
    options = {"load_merged_cells": has_merged_cells} if must_ask else {}
    sheets = (workbook.get_sheet_by_name(each, **options) for each in names)
    chosen = max(sheets, key=lambda candidate: candidate.height * candidate.width)
    if len(names) > 1:
        notes.append(
            _("Read '{name}', the largest of the sheets {names}.").format(name=chosen.name, names=quoted(*names))
        )
    limits.check_size(chosen.total_height + 1, chosen.total_width + 1)
    return chosen


def _visible(workbook: CalamineWorkbook) -> list[str]:
    return [entry.name for entry in workbook.sheets_metadata if entry.visible == SheetVisibleEnum.Visible]


def _check_extents(archive: zipfile.ZipFile, names: list[str]) -> None:
    """calamine sets memory aside for every cell up to the furthest one, so that one must be found first."""
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        return
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet"):
        file = next((files.get(value) for key, value in sheet.items() if key.endswith("}id")), None)
        parts = [part for part in archive.namelist() if part.endswith(f"/{file}")]
        if sheet.get("name") in names and parts:
            row, letters = _furthest_cell(archive, parts[0])
            if not limits.fits(row, column_number(letters.decode())):
                raise ValueError(
                    _(
                        "The sheet '{name}' reaches row {row:,} and column {column}, which is beyond the limit of "
                        "{max_rows:,} rows and {max_cells:,} cells. If the table is smaller, delete the stray cell "
                        "there: Ctrl+End goes to it."
                    ).format(
                        name=sheet.get("name"),
                        row=row,
                        column=letters.decode(),
                        max_rows=limits.MAX_ROWS,
                        max_cells=limits.MAX_CELLS,
                    )
                )


def _furthest_cell(archive: zipfile.ZipFile, part: str) -> tuple[int, bytes]:
    row, columns, tail = 0, {b"A"}, b""
    with archive.open(part) as file:
        while piece := file.read(1 << 20):
            if cells := _FILLED_CELL.findall(tail + piece):
                letters, rows = zip(*cells, strict=True)
                row = max(row, *map(int, set(rows)))
                columns.update(letters)
            tail = piece[-200:]
    return row, max(columns, key=lambda letters: (len(letters), letters))
