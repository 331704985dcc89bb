"""The Python of the browser edition: Pyodide's own packages, and wheels of those that it lacks."""

import hashlib
import json
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit
from urllib.request import urlretrieve

from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

import bp_helpers

from ... import on_demand
from ...language import _, languages

# Pyodide's packages that the kernel asks for, and those that every lesson needs.
FOR_THE_KERNEL = ["ipython", "jedi", "micropip"]
AT_THE_START = ["lazy-loader", "matplotlib", "numpy", "typing-extensions"]
# These are packed from this environment, so the widgets match their JupyterLab extensions, and no network is needed.
REPACKED = ["anywidget", "babel", "comm", "ipywidgets", "psygnal"]
LOCK = "pyodide-lock.json"
RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
PACKAGE = Path(on_demand.__file__).parent


def unpack_distribution(archive: str, work: Path, folder: Path) -> None:
    """Puts into `folder` what the course uses of the Pyodide distribution in `archive`, a file or an address."""
    file = urlretrieve(archive, work / "download")[0] if urlsplit(archive).scheme in ("http", "https") else archive
    whole = work / "whole"
    whole.mkdir()
    try:
        with tarfile.open(file, "r|*") as members:
            for member in members:
                if member.isfile() and len(parts := PurePosixPath(member.name).parts) == 2:
                    (whole / parts[1]).write_bytes(members.extractfile(member).read())  # type: ignore[union-attr]
        lock = json.loads((whole / LOCK).read_bytes())
        used = on_demand.with_dependencies([*FOR_THE_KERNEL, *AT_THE_START, *on_demand.PACKAGES], lock["packages"])
        lock["packages"] = {name: lock["packages"][name] for name in used}
        folder.mkdir(parents=True)
        for name in [*RUNTIME, *(package["file_name"] for package in lock["packages"].values())]:
            shutil.copyfile(whole / name, folder / name)
    except (tarfile.TarError, EOFError, FileNotFoundError) as cause:
        problem = _("{archive} is not a whole Pyodide distribution, such as pyodide-{version}.tar.bz2: {cause}")
        raise ValueError(problem.format(archive=archive, version=PYODIDE_VERSION, cause=cause)) from None
    (folder / LOCK).write_text(json.dumps(lock), encoding="utf-8")


def write_wheels(folder: Path) -> list[Path]:
    """Writes our package and the `REPACKED` into `folder`. A changed wheel gets a new path, which no cache holds."""
    wheels = []
    for name in ["bp-course", *REPACKED]:
        installed = distribution(name)
        stem = f"{name.replace('-', '_')}-{installed.version}"
        files = dict(sorted(_our_files() if name == "bp-course" else _installed_files(name)))
        files[f"{stem}.dist-info/METADATA"] = (installed.read_text("METADATA") or "").encode()
        files[f"{stem}.dist-info/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        wheel = folder / hashlib.sha256(b"".join(files.values())).hexdigest()[:12] / f"{stem}-py3-none-any.whl"
        wheel.parent.mkdir(parents=True)
        with zipfile.ZipFile(wheel, "w") as packed:
            for path, content in files.items():
                packed.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
        wheels.append(wheel)
    return wheels


def _our_files() -> Iterator[tuple[str, bytes]]:
    yield "bp_helpers.py", Path(bp_helpers.__file__).read_bytes()
    for file in PACKAGE.rglob("*"):
        path = file.relative_to(PACKAGE.parent)
        is_built_in = path.parts[1] == "locales" and "messages" not in path.parts  # into the lessons and pages
        if file.is_file() and "__pycache__" not in path.parts and not is_built_in:
            yield path.as_posix(), file.read_bytes()


def _installed_files(name: str) -> Iterator[tuple[str, bytes]]:
    """Its Python and its licence. Of Babel's thousand locales, only those of the course's languages."""
    locales = {"global", "root", *(code.split("_")[0] for code in languages())}
    for file in distribution(name).files or []:
        is_code = file.suffix in (".py", ".json") and file.parts[0] == name and "labextension" not in file.parts
        if is_code or file.name.startswith("LICENSE") or (file.suffix == ".dat" and file.stem.split("_")[0] in locales):
            yield file.as_posix(), file.read_binary()
