"""Processor seconds for each lesson's Run All with numba, without it, and in Pyodide; then the labs in Pyodide.

`python benchmarks/without_numba.py 06 labs --pyodide FOLDER` measures a part. FOLDER is an unpacked distribution,
which Node.js runs. A lesson's text outputs are compared with those that it gave with numba.
"""

import argparse
import contextlib
import io
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).parent.parent
LESSONS = {path.name[:2]: path for path in sorted((ROOT / "notebooks").glob("*.ipynb"))}
PLAYED = ["Cockpit('spirals')", "Cockpit('circles', activation='relu', batch_size=1)", "Neuron()", "Race()", "Depth()"]
DRAGGED = ["Activations()", "Microscope()", "Landscape()", "RateMap('XOR')", "Annealing()", "Capacity()", "Damping()"]

# The widgets' packages are pure Python, so Pyodide takes them from this environment.
IN_NODE = """
const [folder, root, packages, job] = process.argv.slice(1);
const py = await (await import(`${folder}/pyodide.mjs`)).loadPyodide();
await py.loadPackage(["ipython", "matplotlib", "sympy"], { messageCallback() {} });
py.mountNodeFS("/course", root);
py.mountNodeFS("/packages", packages);
py.runPython(`
import sys
sys.dont_write_bytecode, sys.modules["numba"] = True, None
sys.path = ["/course", "/course/benchmarks", *sys.path, "/packages"]
from without_numba import work
work`)(job, () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6);
"""


def lesson(number: str, clock: Callable[[], float]) -> dict[str, Any]:
    from IPython.core.interactiveshell import InteractiveShell

    shell, printed, start, core = InteractiveShell.instance(), io.StringIO(), clock(), None
    shell.display_formatter.active_types = shell.display_formatter.format_types  # so that figures are drawn
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.redirect_stdout(printed):
        for cell in json.loads(LESSONS[number].read_bytes())["cells"]:
            source = "".join(cell["source"])
            if source.startswith("## Going further"):
                core = clock() - start
            if cell["cell_type"] == "code" and not shell.run_cell(source).success:
                return {}
    whole = clock() - start
    return {"core": core or whole, "whole": whole, "printed": printed.getvalue()}


def lab_times(clock: Callable[[], float]) -> dict[str, list[float]]:
    """The kernel's time to answer the page's requests, with a sharp picture 960 pixels wide."""
    from bp_course import labs

    def answer(lab: Any, **request: Any) -> float:
        start = clock()
        lab._view._answer({"id": 0, "touch": None, "sharp": False, "budget": 1e6, **request})
        return clock() - start

    def move(lab: Any, name: str, value: float, **request: Any) -> float:
        text = str(lab.controls[name].nearest_stop(value))
        return answer(lab, events=[{"control": name, "text": text}], **request)

    times = {}
    for code in [*PLAYED, *DRAGGED, "Traffic('published')", "Traffic('repaired')"]:
        lab = eval(f"labs.{code}", {"labs": labs})
        answer(lab, width=960)
        if code in PLAYED:
            lab.play()
            times[f"{code}, playing"] = [answer(lab, advance=True) for _ in range(100) if lab.playing]
        elif code in DRAGGED:
            name, slider = next(item for item in lab.controls.items() if hasattr(item[1], "nearest_stop"))
            low, high = slider.ends
            stops = [low + (high - low) * step / 8 for step in range(1, 9)]
            times[f"{code}, dragging"] = [move(lab, name, value, moving=True) for value in stops]
        else:
            rates = [1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
            times[f"{code}, with its advice"] = [move(lab, "learning_rate", rate) for rate in rates]
    return times


def work(job: str, clock: Callable[[], float] = time.process_time) -> None:
    print(json.dumps(lab_times(clock) if job == "labs" else lesson(job, clock)))


def in_python(job: str, **environment: str) -> Any:
    command = [sys.executable, "-c", f"from without_numba import work; work({job!r})"]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", **environment}
    return json.loads(subprocess.check_output(command, cwd=ROOT / "benchmarks", env=environment))


def in_pyodide(job: str, folder: Path) -> Any:
    places = folder.resolve(), ROOT.resolve(), sysconfig.get_path("purelib")
    return json.loads(subprocess.check_output(["node", "--input-type=module", "-e", IN_NODE, *places, job]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=[*LESSONS, "labs"])
    parser.add_argument("--pyodide", type=Path)
    arguments = parser.parse_args()
    subprocess.check_call([sys.executable, "-m", "bp_course.warm_up"])
    for job in filter(LESSONS.__contains__, arguments.jobs):
        first, second = in_python(job), in_python(job, NUMBA_DISABLE_JIT="1")
        line = f"{job}: numba {first['whole']:4.1f} s, without {second['whole']:4.1f} s"
        line += f" ({second['whole'] / first['whole']:.1f}x)"
        if third := arguments.pyodide and in_pyodide(job, arguments.pyodide):
            line += f", Pyodide {third['whole']:4.1f} s, of which the core {third['core']:4.1f} s"
        elif arguments.pyodide:
            line += ", in Pyodide a cell FAILED"
        same = all(other["printed"] == first["printed"] for other in filter(None, [second, third]))
        print(f"{line}; outputs {'the same' if same else 'DIFFER'}", flush=True)
    if arguments.pyodide and "labs" in arguments.jobs:
        for name, times in in_pyodide("labs", arguments.pyodide).items():
            print(f"{name:<62} median {1000 * median(times):4.0f} ms, longest {1000 * max(times):5.0f} ms")


if __name__ == "__main__":
    main()
