"""Compresses the rectangle of a frame that has changed, as sharply as a budget of bytes allows."""

import io
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

RIM = 8  # pixels around a change, so that what compression smears lies inside the rectangle


class Encoding(NamedTuple):
    """Pillow's `options`, and the picture's `scale` against its size in CSS pixels. None keeps every pixel."""

    scale: float | None
    options: dict[str, Any]


def _webp(scale: float | None, quality: int) -> Encoding:
    return Encoding(scale, {"format": "webp", "quality": quality, "method": 2})


# JPEG is the quickest to make, and keeps the colour of thin lines. WebP is a third of the size.
SHARP = (Encoding(None, {"format": "jpeg", "quality": 92, "subsampling": "4:4:4"}), _webp(None, 85))
COARSE = (_webp(1, 50), _webp(1, 25), _webp(1, 10), _webp(0.8, 10), _webp(0.5, 20), _webp(0.3, 20))


class Encoder:
    """Remembers what a page has been sent of frames that it shows `page_width` CSS pixels wide."""

    def __init__(self, page_width: int) -> None:
        self._page_width = page_width
        self._pixels = np.zeros((1, 1), np.uint32)  # no frame has a transparent pixel, so all of the first differs
        self._coarse: list[int] = []  # the rectangle that is not sharp
        self._bytes_per_pixel: dict[int, float] = {}  # for each encoding, so that it seldom has to try two

    @property
    def is_sharp(self) -> bool:
        """Whether the page has all of the last frame sharp."""
        return not self._coarse

    def changed_box(self, pixels: NDArray[np.uint32]) -> list[int]:
        """The left, top, right and bottom of what differs from the last call's `pixels`, or [] if nothing does."""
        differs, self._pixels = pixels != self._pixels, pixels.copy()
        across, down = (np.flatnonzero(differs.any(axis=axis)) for axis in (0, 1))
        if not len(down):
            return []
        box = [across[0] - RIM, down[0] - RIM, across[-1] + 1 + RIM, down[-1] + 1 + RIM]
        return np.clip(box, 0, pixels.shape[::-1] * 2).tolist()

    def encode(self, box: list[int], budget: float, must_be_sharp: bool) -> tuple[list[int], bytes]:
        """`box`, widened to hold all that is coarse, and the best file of it within `budget`, or else the smallest."""
        corners = np.reshape(box + self._coarse, (-1, 2))
        left, top, right, bottom = box = [*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()]
        part, encodings = self._pixels[top:bottom, left:right], SHARP if must_be_sharp else SHARP + COARSE
        for rank, encoding in enumerate(encodings):
            if self._bytes_per_pixel.get(rank, 0) * part.size <= budget or encoding is encodings[-1]:
                file = self._saved(part, encoding)
                self._bytes_per_pixel[rank] = len(file) / part.size
                if len(file) <= budget:
                    break
        self._coarse = [] if encoding in SHARP else box
        return box, file

    def _saved(self, part: NDArray[np.uint32], encoding: Encoding) -> bytes:
        image = Image.frombuffer("RGBX", part.shape[::-1], part.tobytes(), "raw", "RGBX", 0, 1)
        if encoding.scale and (factor := encoding.scale * self._page_width / self._pixels.shape[1]) < 1:
            image = image.resize((ceil(factor * image.width), ceil(factor * image.height)), Image.Resampling.HAMMING)
        file = io.BytesIO()
        image.save(file, **encoding.options)
        return file.getvalue()
