"""What a student waits for on one core: the import, the first slider move, and Run All for each lesson."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

LESSONS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))
OPEN_LAB = "from bp_course import labs; lab = labs.Cockpit()"
FIRST_MOVE = "lab.move(learning_rate=1); lab.press('Step')"


def seconds_in_new_process(code: str, after: str = "", **environment: str) -> float:
    script = f"import time\n{after}\nstart = time.perf_counter()\n{code}\nprint(time.perf_counter() - start)"
    return float(subprocess.check_output([sys.executable, "-c", script], env={**os.environ, **environment}))


def main() -> None:
    process = psutil.Process()
    process.cpu_affinity(process.cpu_affinity()[:1])
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for code in ("import bp_course", "from bp_course import train"):
        print(f"{code:<52}{seconds_in_new_process(code):6.2f} s")
    with tempfile.TemporaryDirectory() as warmed, tempfile.TemporaryDirectory() as empty:
        warm_up = "from bp_course.warm_up import warm_up; warm_up()"
        for name, code, after, cache in [
            ("Compiling, once, in start.py or Binder's build", warm_up, "", warmed),
            ("Opening the first lab after a kernel restart", OPEN_LAB, "", warmed),
            ("Its first move", FIRST_MOVE, OPEN_LAB, warmed),
            ("Opening and moving it with nothing compiled", f"{OPEN_LAB}; {FIRST_MOVE}", "", empty),
        ]:
            print(f"{name:<52}{seconds_in_new_process(code, after, NUMBA_CACHE_DIR=cache):6.2f} s", flush=True)
        os.environ["NUMBA_CACHE_DIR"] = warmed
        for lesson in LESSONS:
            start = time.perf_counter()
            NotebookClient(nbformat.read(lesson, 4), store_widget_state=False).execute(cwd=empty)
            print(f"Run All, {lesson.stem:<43}{time.perf_counter() - start:6.1f} s", flush=True)


if __name__ == "__main__":
    main()
