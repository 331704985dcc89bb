"""Runs a launcher as a program, with Jupyter's settings in a folder of the test's own."""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="stops the launcher with a POSIX signal")


def wait_for(look, process):
    while process.poll() is None:
        with suppress(OSError, ValueError, StopIteration):
            return look()
        time.sleep(0.1)
    pytest.fail(f"The launcher ended with status {process.returncode}.")


@contextmanager
def jupyterlab(folder, command, **variables):
    """Gives the launcher, and the server's own description of itself, once the server answers."""
    # The warm-up dies at once, as it does if a compiled library crashes. That also keeps these tests quick.
    (folder / "broken").mkdir(exist_ok=True)
    (folder / "broken/matplotlib.py").write_text("raise SystemError('broken')", encoding="utf-8")
    variables = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(folder / "broken"), str(ROOT)]),
        "JUPYTER_RUNTIME_DIR": str(folder),
        "JUPYTER_CONFIG_DIR": str(folder),
        "JUPYTER_CONFIG_PATH": str(ROOT / "bp_course/classroom"),  # an editable install's copy of this may be older
        **variables,
    }
    # With port 0 the system picks a free port. Two servers that start together can both choose 8888.
    command = [*command, "--no-browser", "--ip=127.0.0.1", "--port=0"]
    with (folder / "log").open("wb") as log:
        launcher = subprocess.Popen(
            command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
    try:
        server = wait_for(lambda: json.loads(next(folder.glob("jpserver-*.json")).read_bytes()), launcher)
        # The server prints its address before it listens there.
        wait_for(lambda: fetch(f"{server['url']}api").close(), launcher)
        yield launcher, server
    finally:
        with suppress(ProcessLookupError):
            os.killpg(launcher.pid, signal.SIGKILL)
        launcher.wait()
        for description in folder.glob("jpserver-*.json"):
            description.unlink()
