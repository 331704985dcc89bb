import subprocess
import sys

import nbformat

from bp_course import progress

SLOW_CELL = """
from bp_course import progress
progress.DELAY_SECONDS = 0
with progress.progress_bar(2, "Work") as advance:
    advance()
"""


def test_a_bar_that_appears_does_not_fail_strict_nbval(tmp_path):
    cell = nbformat.v4.new_code_cell(SLOW_CELL, execution_count=1)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "slow.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "slow.ipynb"]
    assert b"1 passed" in subprocess.run(command, cwd=tmp_path, capture_output=True).stdout


def test_a_script_gets_no_bar(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    with progress.progress_bar(2, "Work") as advance:
        advance()
    assert capsys.readouterr() == ("", "")
