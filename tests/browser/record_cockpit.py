"""Records docs/cockpit.gif, the README's animation, in real JupyterLab. Run this file as a script."""

import io
from pathlib import Path

from harness import jupyterlab
from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"

# The lab's own timer is taken away, and the script calls for each frame, so that a busy machine gives the same film.
CELL = """
from bp_course import labs
lab = labs.Cockpit("spirals", learning_rate=0.02)
lab._schedule = lambda delay: None
lab
"""
FRAMES, DRAG, MILLISECONDS = 52, range(9, 16), 130


def main() -> None:
    frames = []
    with jupyterlab() as jupyter, jupyter.notebook(CELL) as notebook:
        lab = notebook.lab(0)
        slider = lab.slider("learning rate")
        lab.button("Play").click()
        lab.grab(slider)
        for frame in range(FRAMES):
            if frame in DRAG:
                lab.pull(slider, lab.position(slider) + 0.04, steps=1)
            notebook.page.wait_for_timeout(200)
            notebook.value("lab.refresh(lambda: [lab.advance() for _ in range(3)])")
            notebook.page.wait_for_timeout(300)
            frames.append(Image.open(io.BytesIO(lab.root.locator(".bp-lab").screenshot())).convert("RGB"))
    # One palette and no dithering, so that what stands still costs nothing after the first frame.
    palette = frames[-1].quantize(96, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [MILLISECONDS] * len(rest) + [2500]
    first.save(DOCS / "cockpit.gif", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
