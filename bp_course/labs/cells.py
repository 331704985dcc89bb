"""Ties a lab to the cell that made it, so that running the cell again does not leave the old lab running."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

_closers: defaultdict[str, list[Callable[[], None]]] = defaultdict(list)


def close_with_this_cell(close: Callable[[], None]) -> None:
    """Calls `close` when the running cell is next run, or has been deleted. Outside a notebook it does nothing."""
    if cell := _request_metadata().get("cellId"):
        _closers[cell].append(close)
        get_ipython().events.register("pre_run_cell", _close_replaced)  # type: ignore[union-attr]


def _close_replaced(_: object) -> None:
    request = _request_metadata()
    for cell in [request.get("cellId", ""), *request.get("deletedCells", [])]:
        for close in _closers.pop(cell, []):
            close()


def _request_metadata() -> dict[str, Any]:
    kernel = getattr(get_ipython(), "kernel", None)
    metadata = kernel.get_parent().get("metadata", {}) if kernel else {}
    return {"cellId": metadata.get("colab", {}).get("cell_id")} | metadata
