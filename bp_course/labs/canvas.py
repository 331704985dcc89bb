"""A figure that is redrawn many times a second, by drawing only the parts that move."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from bp_course.figures.still import SCREEN_DPI, SHARPNESS, small_png

DPI_LIMITS = (SCREEN_DPI / 2, SCREEN_DPI * 2.5)  # text cannot be read below, and drawing is slow above


class Canvas:
    """Artists made with `animated=True` are drawn in every frame. The rest is kept as a backdrop until it changes.

    `size` is the figure's width and height in inches.
    """

    def __init__(self, size: tuple[float, float]) -> None:
        self.figure = Figure(figsize=size, dpi=SCREEN_DPI * SHARPNESS, layout="constrained")
        self.page_size = round(size[0] * SCREEN_DPI), round(size[1] * SCREEN_DPI)  # in CSS pixels
        self._agg = FigureCanvasAgg(self.figure)
        self._backdrop: Any = None
        self._backdrop_artists: list[Artist] = []

    def set_width(self, pixels: int) -> None:
        """Draws the next frames `pixels` wide, so that the screen need not stretch them."""
        dpi = (pixels + 0.01) / self.figure.get_figwidth()  # Matplotlib rounds the size down
        self.figure.set_dpi(float(np.clip(dpi, *DPI_LIMITS)))

    def show(self) -> None:
        """Draws a frame."""
        artists = [artist for parent in (self.figure, *self.figure.axes) for artist in parent.get_children()]
        still = [artist for artist in artists if not artist.get_animated()]
        moving = [artist for artist in artists if artist.get_animated() and artist.get_visible()]
        # The figure is stale when anything in it has changed, unless that thing is animated.
        if self.figure.stale or still != self._backdrop_artists:
            self._draw_backdrop(moving)
            self._backdrop_artists = still
        else:
            self._agg.restore_region(self._backdrop)
        for artist in sorted(moving, key=Artist.get_zorder):
            if artist.axes is None or artist.axes.get_visible():
                self.figure.draw_artist(artist)
        self.figure.stale = False

    def packed_pixels(self) -> NDArray[np.uint32]:
        """The last frame, not copied, with one number for each pixel's four bytes."""
        return np.asarray(self._agg.buffer_rgba()).view(np.uint32)[..., 0]

    def pixels(self) -> NDArray[np.uint8]:
        """The last frame, as rows of (red, green, blue)."""
        return np.array(self._agg.buffer_rgba())[..., :3]

    def png(self) -> bytes:
        """The last frame, for a saved notebook."""
        return small_png(Image.fromarray(self.pixels()))

    def _draw_backdrop(self, moving: list[Artist]) -> None:
        if self._backdrop is None:
            # Lay out once: it is slow, and panels that shift between frames are hard to watch.
            self.figure.draw_without_rendering()
            self.figure.set_layout_engine("none")
        for artist in moving:
            artist.set_visible(False)  # or Matplotlib would leave animated images in the backdrop
        self._agg.draw()
        for artist in moving:
            artist.set_visible(True)
        self._backdrop = self._agg.copy_from_bbox(self.figure.bbox)
        self._watch(self.figure)

    def _watch(self, parent: Artist) -> None:
        """Matplotlib does not tell the figure of a change inside a legend, or to an axis's label. This makes it."""
        for artist in parent.get_children():
            if not artist.get_animated():
                artist.stale_callback = artist.stale_callback or self._mark_stale
                self._watch(artist)

    def _mark_stale(self, _artist: Artist, _is_stale: bool) -> None:
        self.figure.stale = True
