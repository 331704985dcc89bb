"""From a slider's move to new pixels in a plain JupyterLab, beside `interact` drawing the same picture.

Each lab is measured on this machine, and through a proxy that gives it 2 Mbit/s and a 100 ms round trip.
`python benchmarks/labs.py Cockpit Landscape --density 2 --link slow` measures a part. The whole takes half an hour.
"""

import argparse
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))

from browser.harness import Notebook, jupyterlab  # noqa: E402
from browser.slow_link import slow_link  # noqa: E402

PLAYING = "Playing"
# How to make each lab, and which of its sliders to move.
LABS = {
    "Cockpit": ("labs.Cockpit('spirals')\nfor _ in range(150): lab.advance()\nlab.refresh()", "learning rate"),
    PLAYING: ("labs.Cockpit('spirals')", "momentum"),
    "Neuron": ("labs.Neuron()", "bias"),
    "Activations": ("labs.Activations()", "first hidden weights"),
    "Microscope": ("labs.Microscope(stage=4)", "input x₁"),
    "Landscape": ("labs.Landscape()", "learning rate"),
    "RateMap": ("labs.RateMap()", "learning rate"),
    "Traffic": ("labs.Traffic('repaired')", "learning rate"),  # as published, it often stops after one epoch
    "Race": ("labs.Race()", "start in left panel"),
    "Annealing": ("labs.Annealing()", "temperature"),
    "Capacity": ("labs.Capacity()", "hidden units"),
    "Damping": ("labs.Damping()", "damping"),
    "Depth": ("labs.Depth(activation='relu', gain=2)", "starting gain"),
    "Graph": ("labs.Graph(stage=20)", "input w"),
    "DrawDigit": ("labs.DrawDigit()", "steps on the pixels"),
}
SET_UP = f"""
import sys, time
sys.path.append({str(ROOT / "benchmarks")!r})
from interact_peer import interact_with_same_picture
from bp_course import labs

def time_updates(lab, seconds):
    update = lab.update
    def timed(changed):
        began = time.perf_counter()
        update(changed)
        seconds.append(time.perf_counter() - began)
    lab.update = timed
"""
MOVES, DRAG_SECONDS, MOUSE_HERTZ = 7, 3, 60

# Notes when the mouse last moved, and when the screen's next refresh begins after each new picture.
WATCH = """() => {
    window.shown = [];
    const note = detail => requestAnimationFrame(() => shown.push({time: performance.now(), ...detail}));
    document.addEventListener('mousemove', event => window.moved = event.timeStamp, true);
    document.addEventListener('bp-frame', event => note(event.detail));
    const isLive = image => image.closest('.widget-output');
    const whole = {bytes: 1, fresh: true, current: true, sharp: true};
    document.addEventListener('load', event => isLive(event.target) && note(whole), true);
}"""


@dataclass
class Result:
    computing: float  # ms of the delay that the lab spends in `update`
    delay: float  # ms from a move to its picture, the median
    rate: float  # new pictures a second, in a steady drag
    settling: float  # ms from the end of the drag to a sharp, current picture


def measure(notebook: Notebook, cell: int, label: str, is_playing: bool = False) -> Result:
    lab = notebook.lab(cell)
    page, slider = lab.page, lab.slider(label).first
    lab.picture.scroll_into_view_if_needed()
    if is_playing:
        lab.button("Reset").click()
        lab.button("Play").click()
    lab.grab(slider)
    lab.pull(slider, 0.62, steps=1)
    page.wait_for_timeout(1500)
    notebook.value("seconds.clear()")
    delays = []
    for move in range(MOVES):
        page.wait_for_timeout(100 + 50 * move)  # so that some moves meet a picture that is being sharpened
        page.evaluate("shown.length = 0")
        lab.pull(slider, 0.1 + 0.07 * move, steps=1)
        answer = "shown.find(frame => frame.current && frame.time > moved)"
        delays.append(page.wait_for_function(f"{answer}?.time - moved").json_value())
    computing = 1000 * float(np.median(notebook.value("seconds or [0]")))

    place = lab.place(slider)
    began, clock = time.perf_counter(), page.evaluate("performance.now()")
    lead_in = 0.5  # seconds, in which the first pictures are still on their way
    while (elapsed := time.perf_counter() - began) < lead_in + DRAG_SECONDS:
        there_and_back = abs(2 * elapsed % 2 - 1)  # once a second
        page.mouse.move(*place(0.1 + 0.5 * there_and_back))
        time.sleep(max(elapsed + 1 / MOUSE_HERTZ - (time.perf_counter() - began), 0))
    lab.release()
    if is_playing:
        lab.button("Pause").click()
    page.wait_for_function("performance.now() - Math.max(moved, shown.at(-1).time) > 1200 && shown.at(-1).sharp")
    shown, moved = page.evaluate("[shown, moved]")
    counted = [
        frame for frame in shown if frame["fresh"] and 0 <= (frame["time"] - clock) / 1000 - lead_in < DRAG_SECONDS
    ]
    settled = max(frame["time"] for frame in shown if frame["bytes"])  # a later frame brings only words of advice
    return Result(computing, float(np.median(delays)), len(counted) / DRAG_SECONDS, max(settled - moved, 0))


def best(results: list[Result]) -> Result:
    """The best of each figure, so that a busy moment does not count against one side."""
    quickest = min(results, key=lambda result: result.delay)
    return Result(quickest.computing, quickest.delay, max(r.rate for r in results), min(r.settling for r in results))


def compare(notebook: Notebook, name: str, link: str, options: argparse.Namespace) -> None:
    ours, theirs = [], []
    for _ in range(options.rounds):
        ours.append(measure(notebook, 1, LABS[name][1], name == PLAYING))
        theirs.append(Result(*[np.nan] * 4) if options.alone else measure(notebook, 2, "position"))
    lab, peer = best(ours), best(theirs)
    print(
        f"{name:<12}{link:<6}{lab.computing:>9.0f}{lab.delay:>9.0f}{peer.delay:>10.0f}{peer.delay / lab.delay:>7.1f}"
        f"{lab.rate:>9.1f}{peer.rate:>10.1f}{lab.rate / (peer.rate or np.nan):>7.1f}{lab.settling:>11.0f}",
        flush=True,
    )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(LABS)}")
    parser.add_argument("--density", type=float, default=1, help="the screen's device pixel ratio")
    parser.add_argument("--link", choices=["local", "slow"], help="only this one")
    parser.add_argument("--rounds", type=int, default=2, help="the best of this many counts")
    parser.add_argument("--alone", action="store_true", help="leave out interact, which takes most of the time")
    options = parser.parse_args(arguments or [])
    print("Targets, local: 6 times interact in both. Slow: 250 ms beyond computing, 10 frames a second, sharp in 1 s.")
    print(f"{'':<18}{'computing':>9}{'move to pixels, ms':>26}{'frames a second':>26}{'sharp':>11}")
    print(f"{'':<18}{'ms':>9}" + f"{'lab':>9}{'interact':>10}{'ratio':>7}" * 2 + f"{'after, ms':>11}")
    with jupyterlab() as jupyter:
        for name in options.names or LABS:
            source = f"lab = {LABS[name][0]}\ntime_updates(lab, seconds := [])\nlab"
            cells = SET_UP, source, "" if options.alone else "interact_with_same_picture(lab)"
            if options.link != "slow":
                with jupyter.notebook(*cells, device_scale_factor=options.density) as notebook:
                    notebook.page.evaluate(WATCH)
                    compare(notebook, name, "local", options)
            if options.link != "local":
                with (
                    slow_link(jupyter) as link,
                    jupyter.notebook(*cells, device_scale_factor=options.density) as notebook,
                ):
                    notebook.page.evaluate(WATCH)
                    notebook.lab(1 if options.alone else 2)
                    link.throttle()
                    notebook.run_afresh(1)  # a new lab, which has never known the fast link
                    compare(notebook, name, "slow", options)


if __name__ == "__main__":
    main(sys.argv[1:])
