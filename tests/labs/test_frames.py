"""What is sent to the page."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bp_course import labs
from bp_course.labs.encoding import RIM, Encoder


def packed(grey):
    return grey.astype(np.uint32) * 0x010101 | 0xFF000000


def paint(page, box, file):
    """Does what view.js does."""
    left, top, right, bottom = box
    page[top:bottom, left:right] = Image.open(io.BytesIO(file)).convert("L").resize((right - left, bottom - top))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 150), st.integers(1, 150), st.integers(100, 5000), st.integers(0, 999))
def test_the_rectangles_add_up_to_the_picture_once_it_is_sharpened(height, width, budget, seed):
    rng, encoder = np.random.default_rng(seed), Encoder(width)
    picture, page = np.full((height, width), 200), np.zeros((height, width))
    for frame in range(4):
        row, column = rng.integers(height), rng.integers(width)
        picture[row : row + 40, column : column + 3 + 30 * frame : 2] = rng.integers(256)
        if box := encoder.changed_box(packed(picture)):
            paint(page, *encoder.encode(box, budget, must_be_sharp=False))
    if not encoder.is_sharp:
        paint(page, *encoder.encode([], budget, must_be_sharp=True))
    assert encoder.is_sharp
    assert np.abs(page - picture).max() < 30


def test_only_what_changed_is_sent_and_within_the_budget():
    picture, encoder = np.random.default_rng(0).integers(256, size=(320, 640)), Encoder(640)
    assert encoder.changed_box(packed(picture)) == [0, 0, 640, 320]
    assert encoder.changed_box(packed(picture)) == []

    picture[40, 100] ^= 1
    box, _file = encoder.encode(encoder.changed_box(packed(picture)), 5000, must_be_sharp=False)
    assert box == [100 - RIM, 40 - RIM, 101 + RIM, 41 + RIM] and encoder.is_sharp

    _box, file = encoder.encode(encoder.changed_box(packed(255 - picture)), 8000, must_be_sharp=False)
    assert len(file) < 8000 and not encoder.is_sharp


@pytest.mark.parametrize("name", [name for name in labs.__all__ if name != "OwnData"])
def test_a_frame_leaves_the_backdrop_fit_for_the_next(name):
    lab = getattr(labs, name)()
    lab.refresh()
    assert not lab.figure.stale
    lab.close()
