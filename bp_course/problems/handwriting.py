"""Turns the strokes of a pen into 8 × 8 pixels like those of `datasets.digits`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bp_helpers import Array

SIDE, BLOCK = 32, 4  # the data set's makers counted the inked points of a 32 × 32 bitmap in blocks of 4 × 4
# Their digits are upright, as tall as the bitmap and about 20 points wide. Each has about 310 inked points, even a 1.
INKED_POINTS = 310
WIDTH, HEIGHT = 17, 28  # of the pen's path, which the ink surrounds
MOST_STRETCH = 1.25  # of the width, so that the wobble of a narrow 1 does not fill the frame
MOST_SLANT = 1  # across, for each step up
SAMPLES = 80  # points along the path: they lie much closer together than the pen is wide


def to_pixels(strokes: Sequence[ArrayLike]) -> Array:
    """The 64 inputs for a digit drawn as `strokes`, each with a row (x, y) for each point, where y points up.

    The drawing is set upright, scaled to fill a 32 × 32 bitmap, inked as heavily as the data set's digits, and counted
    in 4 × 4 blocks. So its place and size make no difference.
    """
    points = _evenly_spaced(strokes)
    if not len(points):
        return np.zeros((SIDE // BLOCK) ** 2)
    x, y = _fill_frame(points).T.astype(np.float32)
    centres = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2
    across, down = (centres - x[:, None]) ** 2, (centres + y[:, None]) ** 2
    distances = (down[:, :, None] + across[:, None, :]).min(axis=0)
    bitmap = distances <= np.partition(distances.ravel(), INKED_POINTS)[INKED_POINTS]
    return bitmap.reshape(SIDE // BLOCK, BLOCK, -1, BLOCK).mean(axis=(1, 3)).ravel()


def _evenly_spaced(strokes: Sequence[ArrayLike]) -> Array:
    """Points at equal distances along `strokes`, so that the pen's speed does not count. A stray dot gets none."""
    paths = [np.reshape(np.asarray(stroke, float), (-1, 2)) for stroke in strokes]
    travelled = [np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum()) for path in paths]
    spacing = sum(along[-1] for along in travelled) / SAMPLES
    points = [np.empty((0, 2))]
    for path, along in zip(paths, travelled, strict=True):
        if along[-1] > spacing:
            stops = np.linspace(0, along[-1], round(along[-1] / spacing) + 1)
            points.append(np.column_stack([np.interp(stops, along, coordinate) for coordinate in path.T]))
    return np.vstack(points)


def _fill_frame(points: Array) -> Array:
    """`points` without their slant, scaled to the frame, and centred on (0, 0)."""
    x, y = (points - points.mean(axis=0)).T
    if y.any():
        x = x - y * np.clip(x @ y / (y @ y), -MOST_SLANT, MOST_SLANT)
    width, height = np.ptp(x), np.ptp(y)
    x = (x - (x.min() + x.max()) / 2) / max(width / WIDTH, height / HEIGHT / MOST_STRETCH)
    y = (y - (y.min() + y.max()) / 2) / max(height / HEIGHT, width / WIDTH / 4)  # a dash stays flat
    return np.column_stack([x, y])
