"""Records docs/cockpit.gif, the README's animation, in real JupyterLab. Run this file as a script."""

import io
from pathlib import Path

from harness import jupyterlab
from PIL import Image, ImageDraw
from playwright.sync_api import expect

DOCS = Path(__file__).parents[2] / "docs"

# The page's requests train nothing, and the script calls for each frame, so that a busy machine gives the same film.
CELL = """
from bp_course import labs
lab = labs.Cockpit("spirals", learning_rate=0.02)
advance, lab.advance = lab.advance, lambda: None
lab
"""
ARROW = [(0, 0), (0, 16), (4, 12), (7, 18), (10, 17), (7, 11), (12, 11)]  # a screenshot has no mouse pointer


class Film:
    def __init__(self, notebook):
        self.notebook, self.lab, self.frames, self.durations = notebook, notebook.lab(0), [], []

    def shoot(self, advances=0, milliseconds=140, mouse=None):
        status = self.notebook.value(f"[lab.refresh(lambda: [advance() for _ in range({advances})]), lab.status][1]")
        expect(self.lab.status).to_have_text(status)
        self.lab.wait_until_sharp()
        whole = self.lab.root.locator(".bp-lab")
        frame = Image.open(io.BytesIO(whole.screenshot())).convert("RGB")
        if mouse:
            box = whole.bounding_box()
            outline = [(mouse[0] - box["x"] + x, mouse[1] - box["y"] + y) for x, y in ARROW]
            ImageDraw.Draw(frame).polygon(outline, fill="white", outline="black")
        self.frames.append(frame)
        self.durations.append(milliseconds)

    def save(self, path):
        # One palette and no dithering, so that what stands still costs nothing after the first frame.
        palette = self.frames[-1].quantize(96, Image.Quantize.MAXCOVERAGE, kmeans=3)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        page = 3 * first.getpixel((first.width - 1, 0))  # the palette's nearest colour to the white page
        colours = first.getpalette()
        colours[page : page + 3] = [255] * 3
        for frame in (first, *rest):
            frame.putpalette(colours)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def main() -> None:
    with jupyterlab() as jupyter, jupyter.notebook(CELL) as notebook:
        film = Film(notebook)
        lab, slider = film.lab, film.lab.slider("learning rate")
        lab.button("Play").click()
        for _ in range(3):
            film.shoot(6)
        lab.grab(slider)
        for _ in range(3):
            rate = notebook.value("lab.settings['learning_rate']")
            lab.pull(slider, lab.position(slider) + 0.04, steps=1)
            notebook.wait_until(f"lab.settings['learning_rate'] > {rate}")
            film.shoot(6, mouse=lab.place(slider)(lab.position(slider)))
        lab.release()
        while notebook.value("lab.advice.kind != 'solved' and lab.epoch < 1500"):
            film.shoot(notebook.value("14 if lab.errors[-1] > 8.5 else 4"))  # quickly over the plateau
        for place in notebook.value("lab.areas[1].handles()[[1, 4]].tolist()"):
            before = lab.status.inner_text()
            lab.hover(place, area=1)
            expect(lab.status).not_to_have_text(before)
            film.shoot(milliseconds=900, mouse=lab.point(place, area=1))
        place = (1.12, -0.12)
        lab.click(place)
        expect(lab.status).to_contain_text("of 81")
        film.shoot(milliseconds=700, mouse=lab.point(place))
        for _ in range(5):
            film.shoot(3)
        film.shoot(4, milliseconds=2500)
    film.save(DOCS / "cockpit.gif")


if __name__ == "__main__":
    main()
