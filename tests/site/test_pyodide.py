"""The Python that the browser edition carries."""

import io
import json
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

pytest.importorskip("jupyterlite_pyodide_kernel", reason="`python3 start.py site` installs the site's tools.")

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

from bp_course.classroom.site.pyodide import LOCK, RUNTIME, unpack_distribution, write_wheels

DEPENDS = {"numpy": [], "pandas": ["numpy", "python_dateutil"], "python-dateutil": [], "astropy": ["numpy"]}


def archive(folder, leave_out=None):
    lock = {name: {"depends": depends, "file_name": f"{name}.whl"} for name, depends in DEPENDS.items()}
    files = dict.fromkeys([*RUNTIME, *(f"{name}.whl" for name in lock)], b"x")
    files[LOCK] = json.dumps({"packages": lock}).encode()
    with tarfile.open(folder / "pyodide.tar.bz2", "w:bz2") as packed:
        for name in files.keys() - {leave_out}:
            member = tarfile.TarInfo(f"pyodide/{name}")
            member.size = len(files[name])
            packed.addfile(member, io.BytesIO(files[name]))
    return str(folder / "pyodide.tar.bz2")


def test_only_the_packages_that_the_course_uses_are_kept(tmp_path):
    unpack_distribution(archive(tmp_path), tmp_path, kept := tmp_path / "kept")
    used = DEPENDS.keys() - {"astropy"}
    assert {file.name for file in kept.iterdir()} == {*RUNTIME, LOCK, *(f"{name}.whl" for name in used)}
    assert json.loads((kept / LOCK).read_bytes())["packages"].keys() == used


@pytest.mark.parametrize("missing", [LOCK, "numpy.whl", RUNTIME[0]])
def test_an_archive_that_lacks_a_file_is_refused(tmp_path, missing):
    with pytest.raises(ValueError, match=f"not a whole Pyodide distribution.*{missing}"):
        unpack_distribution(archive(tmp_path, missing), tmp_path, tmp_path / "kept")


def test_a_file_that_is_no_archive_is_refused(tmp_path):
    with pytest.raises(ValueError, match="not a whole Pyodide distribution"):
        unpack_distribution(__file__, tmp_path, tmp_path / "kept")


def test_the_wheels_make_a_lab_in_chinese_with_no_compiled_code(tmp_path):
    for wheel in write_wheels(tmp_path / "wheels"):
        zipfile.ZipFile(wheel).extractall(tmp_path)
    assert not [*tmp_path.rglob("*.so"), *tmp_path.rglob("*.pyd")]
    script = "import bp_course as c, babel; c.set_language('zh'); c.labs.Neuron(); print(c.__file__, babel.__file__)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.count(tmp_path.name) == 2


def test_the_manual_names_the_pyodide_that_the_kernel_asks_for():
    manual = (Path(__file__).parents[2] / "docs/site.md").read_text(encoding="utf-8")
    assert f"pyodide-{PYODIDE_VERSION}.tar.bz2" in manual
