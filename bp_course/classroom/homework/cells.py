"""The cells of an nbgrader source notebook. Each has a `name`, which nbgrader shows beside its mark."""

from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bp_course.language import ENGLISH, current_language

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def text_cell(name: str, text: str) -> NotebookNode:
    """Read-only `text`."""
    return new_markdown_cell(text, **_role(name))


def imports_cell(code: str) -> NotebookNode:
    """The read-only `code` that runs first. It also chooses the language that is now in use."""
    if current_language() != ENGLISH:
        code = f'import bp_course\n\nbp_course.set_language("{current_language()}")\n\n{code}'
    return new_code_cell(code, **_role("imports"))


def answer_cell(name: str, starter: str, solution: str) -> NotebookNode:
    """The `starter` for the student to complete, and the `solution`, which nbgrader removes."""
    code = f"{starter}\n\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    return new_code_cell(code, **_role(name, solution=True, locked=False))


def marked_cell(name: str, marks: int, visible: str, hidden: str = "") -> NotebookNode:
    """Gives so many `marks` if its `visible` and its `hidden` tests both pass."""
    code = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS" if hidden else visible
    return new_code_cell(code, **_role(name, grade=True, points=marks))


def notebook(cells: list[NotebookNode]) -> str:
    """The text of the file that holds the `cells`."""
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}))


def _role(name: str, **role: Any) -> dict[str, Any]:
    """What tells nbgrader a cell's part. A cell is read-only unless `role` says otherwise."""
    read_only = {"schema_version": 3, "grade": False, "solution": False, "task": False, "locked": True}
    return {"id": name, "metadata": {"nbgrader": {**read_only, "grade_id": name, **role}}}
