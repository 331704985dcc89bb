"""Installs the course into .venv, then opens it or tests it. It needs only Python. --help lists the commands."""

import ast
import hashlib
import io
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
# A lesson's cells share a kernel, so each file stays on one worker. Each worker may hold a server and a browser.
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]

# How pip begins a command's script, and a beginning that finds Python without naming the folder.
NAMES_PYTHON = re.compile(rb"\A#!(/bin/sh\n'''exec' .*\n' '''|.*/python[\d.]*)\n")
FINDS_PYTHON = b"""#!/bin/sh\n'''exec' "$(dirname -- "$(realpath -- "$0")")/python" "$0" "$@"\n' '''\n"""
CATALOGUE_ENTRY = re.compile(r'^msgid ((?:".*"\n)+)msgstr ((?:".*"\n)+)', re.MULTILINE)

translations: "dict[str, str]" = {}


def _(message: str) -> str:
    """The English `message` in the chosen language."""
    return translations.get(message) or message


def choose_language(code: str) -> None:
    """Reads this file's catalogue for the language `code`, if it has one. Babel is not installed yet."""
    for folder in (code.replace("-", "_"), re.split("[-_]", code.lower())[0]):
        catalogue = ROOT / "bp_course/locales" / folder / "messages/start.po"
        if catalogue.is_file() and not translations:
            for entry in CATALOGUE_ENTRY.findall(catalogue.read_text(encoding="utf-8")):
                english, translated = (ast.literal_eval(f"({lines})") for lines in entry)
                translations[english] = translated


def split_language(arguments: "list[str]") -> "tuple[list[str], list[str]]":
    """The option --language with its value, wherever it stands, and the other `arguments`."""
    for place, argument in enumerate(arguments):
        if argument == "--language":
            return arguments[place : place + 2], arguments[:place] + arguments[place + 2 :]
        if argument.startswith("--language="):
            return argument.split("=", 1), arguments[:place] + arguments[place + 1 :]
    return [], arguments


def usage() -> str:
    """The list of commands."""
    commands = {
        "[OPTIONS]": _("open the course. The options go to JupyterLab"),
        "update": _("take the newest version, and keep your work"),
        "test [OPTIONS]": _("run the tests and every lesson. The options go to pytest"),
        "site [OPTIONS]": _("build the lessons and the manual into _site/"),
        "translate [OPTIONS]": _("rebuild the other languages' lessons and pages from their catalogues"),
        "install": _("only install, with the test tools"),
    }
    lines = [f"python3 start.py {command:<22}{effect}" for command, effect in commands.items()]
    return "\n".join([*lines, "", _("For Chinese, add --language zh to any of these.")])


def require_supported_python() -> None:
    """Refuses, before pip spends minutes on it, a Python that the pinned packages do not support."""
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        oldest, newest, this = ("{}.{}".format(*version) for version in (OLDEST, NEWEST, sys.version_info))
        problem = _(
            "The course needs Python {oldest} to {newest}, and this is {this}. "
            "Install one of those, and name it: `python3.13 start.py`, or `py -3.13 start.py` on Windows."
        )
        sys.exit(problem.format(oldest=oldest, newest=newest, this=this))
    if sys.maxsize < 2**32:
        sys.exit(_("The course needs a 64-bit Python, and this one is 32-bit. Install the 64-bit version."))


def require_readable_folder_name() -> None:
    """On Linux, a folder's name may be in another encoding than the locale's. A UTF-8 name can still be read."""
    if os.name == "nt" or bytes(ROOT) == str(ROOT).encode("utf-8", "replace"):
        return
    if bytes(ROOT).decode("utf-8", "ignore").encode() == bytes(ROOT):
        os.environ["PYTHONUTF8"] = "1"  # for pip, JupyterLab and the kernels too
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.argv])
    if str(ROOT).encode(sys.getfilesystemencoding(), "ignore") != bytes(ROOT):
        problem = _("Python cannot read the name of the folder {folder}. Rename or move it, then run this again.")
        sys.exit(problem.format(folder=ROOT))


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
    print(_("Installing into .venv. This takes a few minutes, once. If it is slow, see docs/install.md."), flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    # Where there is no wheel, building llvmlite would only fail more slowly.
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--only-binary", "llvmlite,numba,numpy"]
    if subprocess.call([*pip, "-r", requirements, "-e", "."], cwd=ROOT):
        sys.exit(_("The install failed; pip's message is above. See docs/troubleshooting.md, then run this again."))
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
    language, arguments = split_language(arguments)
    if language:
        choose_language(language[-1])
    action = arguments[0] if arguments else ""
    if action in ("-h", "--help"):
        print(usage())
        return
    if action not in ("", "update", "test", "install", "site", "translate") and not action.startswith("-"):
        sys.exit(_('Unknown command "{command}".').format(command=action) + f"\n\n{usage()}")
    require_supported_python()
    require_readable_folder_name()
    if action == "update":
        if arguments[1:]:
            sys.exit(_("update takes no option but --language.") + f"\n\n{usage()}")
        runpy.run_path(str(ROOT / "update.py"))["main"](ROOT, translations)
    elif action in ("test", "install"):
        install("requirements-dev.txt")
        if action == "test":
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers fill the cores already
            hand_over("pytest", "--nbval", "--nbval-current-env", *IN_PARALLEL, *arguments[1:])
    elif action == "site":
        install("requirements-site.txt")
        hand_over("bp_course.classroom.site", *arguments[1:], *language)
    elif action == "translate":
        install("requirements-dev.txt")
        hand_over("bp_course.translating", *arguments[1:], *language)
    else:
        install("requirements.txt")
        hand_over("bp_course.classroom.open_clone", *arguments, *language)


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a message may be beyond the locale
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(_("Interrupted. Run this again to continue."))
