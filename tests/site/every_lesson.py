"""Runs each English notebook in the browser edition. It takes minutes, so pytest does it only when given this file."""

import json
import os
import re
from pathlib import Path

import pytest
from browser.edition import SITE, needs_site, outputs, reader
from browser.harness import PANEL

from bp_course import on_demand
from bp_course.language import languages

pytestmark = needs_site

FILES = Path(SITE or "", "run/files")
NOTEBOOKS = [
    path.relative_to(FILES).as_posix() for path in sorted(FILES.rglob("*.ipynb")) if path.parent.name not in languages()
]
# A distribution that is made for tests lacks some packages. The one that is published may lack none.
MAY_LACK = os.environ.get("BP_PARTIAL_PYODIDE")
LONGEST = 1800  # seconds, after which a lesson is taken to have hung


@pytest.fixture(scope="module")
def student():
    with reader() as one:
        yield one


def count_labs(bundles):
    return sum("bp-asleep" in "".join(bundle["data"].get("text/html", "")) for bundle in bundles)


@pytest.mark.parametrize("path", NOTEBOOKS)
def test_it_runs_to_its_end_with_all_its_labs(student, path):
    notebook = student.open(path)
    with notebook.page:
        labs = count_labs(outputs(notebook, "display_data"))
        notebook.command("notebook:clear-all-cell-outputs")
        notebook.page.evaluate(
            "void jupyterapp.commands.execute('notebook:run-all-cells').then(() => window.ran = true)"
        )
        notebook.page.wait_for_function("window.ran", polling=500, timeout=1000 * LONGEST)
        errors = [f"{error['evalue']}\n" + "\n".join(error["traceback"]) for error in outputs(notebook, "error")]
        lacking = re.search(r"No module named '(\w+)'", "".join(errors))
        if MAY_LACK and lacking and on_demand.lock_name(lacking[1]) in on_demand.PACKAGES:
            lock = json.loads(Path(SITE, "run/static/pyodide/pyodide-lock.json").read_bytes())
            if on_demand.lock_name(lacking[1]) not in lock["packages"]:
                pytest.skip(f"This distribution lacks {lacking[1]}.")
        assert not errors, errors[0]
        cells = notebook.page.evaluate(f"{PANEL}.content.model.toJSON().cells")
        assert all(cell["execution_count"] for cell in cells if cell["cell_type"] == "code" and cell["source"])
        assert count_labs(outputs(notebook, "display_data")) == labs
        assert [output["text"] for output in outputs(notebook, "stream") if output["name"] == "stderr"] == []
