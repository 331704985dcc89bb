"""From a slider's move to new pixels in real JupyterLab: four labs, each beside `interact` drawing the same picture."""

import sys
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))

from browser.harness import LabOnPage, jupyterlab  # noqa: E402

LABS = {
    "Cockpit": "lab = labs.Cockpit('spirals')\nfor _ in range(150): lab.advance()\nlab.refresh()",
    "Landscape": "lab = labs.Landscape()",
    "RateMap": "lab = labs.RateMap()",
    "Traffic": "lab = labs.Traffic('repaired')",  # as published, it often stops after one epoch
}
SET_UP = f"""
import sys
sys.path.append({str(ROOT / "benchmarks")!r})
from interact_peer import interact_with_same_picture
from bp_course import labs
"""
ROUNDS, MOVES, DRAG_SECONDS = 3, 7, 2

# Notes when the mouse last moved, and when each new picture has been loaded and its frame begins.
WATCH = """() => {
    window.shown = [];
    document.addEventListener('mousemove', event => window.moved = event.timeStamp, true);
    document.addEventListener('load', () => requestAnimationFrame(() => shown.push(performance.now())), true);
}"""


def measure(lab: LabOnPage) -> tuple[float, float]:
    """The median milliseconds from a move to its picture, and the pictures a second in a steady drag."""
    page, slider = lab.page, lab.slider("learning rate")
    lab.picture.scroll_into_view_if_needed()
    lab.grab(slider)
    lab.pull(slider, 0.62)
    page.wait_for_timeout(1000)
    delays = []
    for move in range(MOVES):
        page.wait_for_timeout(150)
        page.evaluate("shown.length = 0")
        lab.pull(slider, 0.1 + 0.07 * move, steps=1)
        page.wait_for_function("shown.length")
        delays.append(page.evaluate("shown[0] - moved"))

    track = slider.locator(".noUi-base").bounding_box()
    page.evaluate("shown.length = 0")
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < DRAG_SECONDS:
        there_and_back = abs(2 * elapsed % 2 - 1)  # once a second
        page.mouse.move(track["x"] + track["width"] * (0.1 + 0.5 * there_and_back), track["y"])
    frames = page.evaluate("shown.length")
    lab.release()
    return float(np.median(delays)), frames / elapsed


def main() -> None:
    print("Targets: a time ratio of at most 0.25 and a frame ratio of at least 4; for Traffic, a time ratio of 1.")
    print(f"{'':<10}{'move to pixels, ms':>28}{'frames a second in a drag':>32}")
    print(f"{'':<10}{'lab':>10}{'interact':>10}{'ratio':>8}{'lab':>14}{'interact':>10}{'ratio':>8}")
    with jupyterlab() as jupyter:
        for name, source in LABS.items():
            with jupyter.notebook(SET_UP, f"{source}\nlab", "interact_with_same_picture(lab)") as notebook:
                notebook.page.evaluate(WATCH)
                # Turn about, and the best round of each, so that a busy moment does not count against one side.
                rounds = np.array([[measure(notebook.lab(cell)) for cell in (1, 2)] for _ in range(ROUNDS)])
                (delay, peer_delay), (rate, peer_rate) = rounds[..., 0].min(axis=0), rounds[..., 1].max(axis=0)
                assert name != "Traffic" or notebook.value("lab.fit.run.epochs") == 50_000
            print(
                f"{name:<10}{delay:>10.0f}{peer_delay:>10.0f}{delay / peer_delay:>8.2f}"
                f"{rate:>14.1f}{peer_rate:>10.1f}{rate / peer_rate:>8.1f}"
            )


if __name__ == "__main__":
    main()
