"""Each lesson's kernel, with its labs open: the most memory that it takes, and its growth over 2,000 frames."""

import ast
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
LIMIT = 450  # MB, which Binder guarantees
GROWTH_LIMIT = 8  # MB: the allocator keeps or frees a frame buffer or two, of 3.5 MB each.
WARM_UP, FRAMES = 500, 2000

MEASURE = f"""
import gc, resource, sys
import psutil
from bp_course.labs.controls import Slider
from bp_course.labs.lab import Lab

def open_labs():
    return [thing for thing in gc.get_objects() if Lab in type(thing).__mro__]

def megabytes_after(frames):
    # The lesson's labs share the frames. One that can play does so; any other has its first slider, if any, moved.
    sizes = []
    for lab in (shown := open_labs()):
        sliders = [item for item in lab.controls.items() if isinstance(item[1], Slider)]
        for frame in range(frames // len(shown)):
            if "play" in lab.buttons:
                lab.refresh(lab.advance if frame % 500 else lab.restart)
            else:
                lab.move(**{{name: slider.ends[frame % 2] for name, slider in sliders[:1]}})
            sizes.append(psutil.Process().memory_info().rss / 1e6)
    return min(sizes[-50:])  # frame buffers of a few MB come and go

before, after = megabytes_after({WARM_UP}), megabytes_after({FRAMES})
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
len(open_labs()), peak, after - before
"""


def measure(path: Path) -> tuple[int, float, float]:
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(MEASURE))
    # The frames may still be arriving long after the kernel has finished.
    NotebookClient(notebook, iopub_timeout=600, resources={"metadata": {"path": NOTEBOOKS}}).execute()
    return ast.literal_eval(notebook.cells[-1].outputs[-1].data["text/plain"])


def main() -> None:
    """`python benchmarks/memory.py 05 06` measures only those lessons. All of them take about a quarter of an hour."""
    print(f"Targets: a peak under {LIMIT} MB, and growth under {GROWTH_LIMIT} MB in {FRAMES:,} frames.")
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        if path.name.startswith(tuple(sys.argv[1:]) or ""):
            labs, peak, growth = measure(path)
            verdict = "met" if peak < LIMIT and growth < GROWTH_LIMIT else "MISSED"
            print(f"{path.stem:<34} labs {labs}, peak {peak:4.0f} MB, growth {growth:+5.1f} MB ({verdict})", flush=True)


if __name__ == "__main__":
    main()
