"""Installs the course into .venv, then opens it or tests it. It needs only Python, version 3.11 to 3.14.

python3 start.py [JupyterLab options]     open the course
python3 start.py --language zh            open it in Chinese
python3 start.py update                   take the newest version, and keep your work
python3 start.py test [pytest options]    run the tests and every lesson
python3 start.py site                     build the lessons and the manual into _site/
python3 start.py translate [options]      rebuild the other languages' lessons and pages from their catalogues
python3 start.py install                  only install, with the test tools
"""

import hashlib
import os
import re
import runpy
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST, NEWEST = (3, 11), (3, 14)  # the pinned packages have wheels for these
COPIED_BY_INSTALL = "bp_course/classroom/jupyter_server_config.d/*"

# How pip begins a command's script, and a beginning that finds Python without naming the folder.
NAMES_PYTHON = re.compile(rb"\A#!(/bin/sh\n'''exec' .*\n' '''|.*/python[\d.]*)\n")
FINDS_PYTHON = b"""#!/bin/sh\n'''exec' "$(dirname -- "$(realpath -- "$0")")/python" "$0" "$@"\n' '''\n"""


def require_supported_python() -> None:
    """Refuses, before pip spends minutes on it, a Python that the pinned packages do not support."""
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        sys.exit(
            "The course needs Python {}.{} to {}.{}, and this is {}.{}. ".format(*OLDEST, *NEWEST, *sys.version_info)
            + "Install one of those, and name it: `python3.13 start.py`, or `py -3.13 start.py` on Windows."
        )
    if sys.maxsize < 2**32:
        sys.exit("The course needs a 64-bit Python, and this one is 32-bit. Install the 64-bit version.")


def require_readable_folder_name() -> None:
    """On Linux, a folder's name may be in another encoding than the locale's. A UTF-8 name can still be read."""
    if os.name == "nt" or bytes(ROOT) == str(ROOT).encode("utf-8", "replace"):
        return
    if bytes(ROOT).decode("utf-8", "ignore").encode() == bytes(ROOT):
        os.environ["PYTHONUTF8"] = "1"  # for pip, JupyterLab and the kernels too
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.argv])
    if str(ROOT).encode(sys.getfilesystemencoding(), "ignore") != bytes(ROOT):
        sys.exit(f"Python cannot read the name of the folder {ROOT}. Rename or move it, then run this again.")


def install(requirements: str) -> None:
    """Installs the pins in the file `requirements`. If they are installed already, it needs no network."""
    remove_folder_name()
    sources = [ROOT / "pyproject.toml", *ROOT.glob("requirements*.txt"), *ROOT.glob(COPIED_BY_INSTALL)]
    recipe = b"".join(path.read_bytes() for path in sorted(sources))
    # The editable install points at this folder, so moving the folder calls for a new one.
    receipt = ENVIRONMENT / f"{requirements}.installed"
    fingerprint = hashlib.sha256(recipe + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and receipt.exists() and receipt.read_bytes() == fingerprint.encode():
        return
    print(f"Installing into {ENVIRONMENT.name}. This takes a few minutes, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    # Where there is no wheel, building llvmlite would only fail more slowly.
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--only-binary", "llvmlite,numba,numpy"]
    if subprocess.call([*pip, "-r", requirements, "-e", "."], cwd=ROOT):
        sys.exit("The install failed; pip's message is above. See docs/troubleshooting.md, then run this again.")
    remove_folder_name()
    receipt.write_bytes(fingerprint.encode())


def remove_folder_name() -> None:
    """pip writes this folder's name in UTF-8, also into files that are read in the locale's encoding, such as GBK."""
    for packages in [ENVIRONMENT / "Lib/site-packages", *ENVIRONMENT.glob("lib/python*/site-packages")]:
        for pointer in packages.glob("*bp_course.pth"):
            if not pointer.read_bytes().isascii():
                pointer.write_text(os.path.relpath(ROOT, packages), encoding="ascii")
    as_written = str(ENVIRONMENT).encode()
    if as_written != bytes(ENVIRONMENT):  # never on Windows
        for script in PYTHON.parent.glob("*"):
            content = script.read_bytes() if script.is_file() and not script.is_symlink() else b""
            if as_written in content:
                script.write_bytes(NAMES_PYTHON.sub(FINDS_PYTHON, content).replace(as_written, bytes(ENVIRONMENT)))


def hand_over(*arguments: str) -> None:
    """Runs `python -m` with `arguments` in the environment, and leaves Ctrl+C to it."""
    os.chdir(ROOT)
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":
        # Ctrl+C reaches every program in the console. A KeyboardInterrupt here would kill the one that is closing.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main(arguments: "list[str]") -> None:
    """Does what the command line's `arguments` ask for."""
    action = arguments[0] if arguments else ""
    if action in ("-h", "--help"):
        print(__doc__)
        return
    if action not in ("", "update", "test", "install", "site", "translate") and not action.startswith("-"):
        sys.exit(f"Unknown command {action!r}.\n\n{__doc__}")
    require_supported_python()
    require_readable_folder_name()
    if action == "update":
        if arguments[1:]:
            sys.exit(f"update takes no options.\n\n{__doc__}")
        runpy.run_path(str(ROOT / "update.py"))["main"](ROOT)
    elif action in ("test", "install"):
        install("requirements-dev.txt")
        if action == "test":
            hand_over("pytest", "--nbval", "--nbval-current-env", *arguments[1:])
    elif action == "site":
        install("requirements-site.txt")
        hand_over("bp_course.classroom.site", *arguments[1:])
    elif action == "translate":
        install("requirements-dev.txt")
        hand_over("bp_course.translating", *arguments[1:])
    else:
        install("requirements.txt")
        hand_over("bp_course.classroom.open_clone", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to continue.")
