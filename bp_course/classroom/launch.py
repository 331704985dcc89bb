"""Opens JupyterLab on the lessons, in a student's copy or in a clone."""

import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

from bp_course.language import ENGLISH, _, current_language

from .copying import copy_lessons, place_in_copy
from .editions import COURSE, first_lesson, require_lessons

INTERRUPTED = 130  # the exit status that shells give for Ctrl+C


def start(folder: Path, jupyter_args: list[str]) -> int:
    """Copies the lessons into `folder`, then opens the first in JupyterLab, which is given `jupyter_args`."""
    print(copy_lessons(folder), flush=True)
    return open_jupyterlab(folder, place_in_copy(first_lesson(ENGLISH), current_language()), jupyter_args)


def start_in_clone(jupyter_args: list[str]) -> int:
    """Opens the clone's own first lesson in JupyterLab, which is given `jupyter_args`."""
    require_lessons(current_language())
    return open_jupyterlab(COURSE, first_lesson(current_language()), jupyter_args)


def _warm_up(folder: Path) -> None:
    """This only saves time later, so the course opens whatever becomes of it."""
    print(_("Preparing the training loop. The first time, this takes some seconds."), flush=True)
    command = [sys.executable, "-P", "-m", "bp_course.warm_up"]
    if subprocess.call(command, cwd=folder, stderr=subprocess.DEVNULL):
        failed = _("That failed, so training may start slowly. `python -m bp_course.warm_up` shows the cause.")
        print(failed, flush=True)


def open_jupyterlab(folder: Path, lesson: str, jupyter_args: list[str]) -> int:
    """Runs JupyterLab in `folder`, on `lesson`, with `jupyter_args` and its usual token. Gives its exit status."""
    try:
        _warm_up(folder)
    except KeyboardInterrupt:
        return INTERRUPTED
    command = [
        sys.executable,
        "-P",  # a student's random.py in the folder must not replace Python's own
        "-m",
        "jupyterlab",
        f"--LabApp.default_url=/lab/tree/{lesson}",
        *jupyter_args,
    ]
    # So that `python` and `bp-course` in JupyterLab's terminal are these, also if the environment was not activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in jupyter_args:
        command.append("--allow-root")  # as in a container
    if sys.platform != "win32":
        # Becoming JupyterLab leaves Ctrl+C and shutdown to it.
        os.chdir(folder)
        os.execv(sys.executable, command)
    # Ctrl+C reaches every program in the console. A KeyboardInterrupt here would kill JupyterLab while it closes.
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(command, cwd=folder)
    finally:
        signal.signal(signal.SIGINT, before)
