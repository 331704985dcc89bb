"""Writes a lesson or a page in another language. A lesson is run, for its outputs."""

import hashlib
import json

import nbformat
from nbclient import NotebookClient

from bp_course.files import write_whole

from .documents import ROOT, Cell, Document, read_cells

LIVE_VIEW = "application/vnd.jupyter.widget-view+json"  # dead once the kernel stops. Each lab also shows a picture.
CELL_SECONDS = 600


def write_edition(document: Document, language: str, keep_outputs: bool = False) -> None:
    """Writes `document` in `language`. With `keep_outputs`, a lesson whose code is unchanged is not run again."""
    path, cells = ROOT / document.place_in(language), document.cells_in(language)
    if not document.is_lesson:
        write_whole(path, cells[0][1].encode(), overwrite=True)
        return
    old = nbformat.read(path, 4) if path.exists() else None
    if old and old.metadata.get("built_from") != _fingerprint(read_cells(path)):
        raise ValueError(
            f"{document.place_in(language)} was edited after it was built, and those edits would be lost. "
            "Rename it, put any corrections into its catalogue, and run this again."
        )
    notebook = nbformat.read(ROOT / document.place, 4)
    notebook.metadata["built_from"] = _fingerprint(cells)
    for cell, (_, source) in zip(notebook.cells, cells, strict=True):
        cell.source = source
    if keep_outputs and old and [cell.source for cell in _code(old)] == [cell.source for cell in _code(notebook)]:
        for cell, old_cell in zip(_code(notebook), _code(old), strict=True):
            cell.outputs = old_cell.outputs
    else:
        path.parent.mkdir(exist_ok=True)
        NotebookClient(
            notebook, timeout=CELL_SECONDS, record_timing=False, store_widget_state=False, coalesce_streams=True
        ).execute(cwd=str(path.parent))
        for cell in _code(notebook):
            cell.outputs = [output for output in cell.outputs if _is_worth_saving(output)]
    write_whole(path, f"{nbformat.writes(notebook)}\n".encode(), overwrite=True)


def _code(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _is_worth_saving(output: nbformat.NotebookNode) -> bool:
    return "data" not in output or bool(output.data and LIVE_VIEW not in output.data)


def _fingerprint(cells: list[Cell]) -> str:
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:16]
