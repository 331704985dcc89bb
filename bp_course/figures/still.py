"""Still figures. Each is drawn without pyplot, so none can leak, and each carries a description."""

import base64
import functools
import inspect
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ParamSpec

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image

from bp_course.language import pgettext

from .style import STYLE

Arguments = ParamSpec("Arguments")

SCREEN_DPI = 90
SHARPNESS = 1.6  # image pixels to a screen pixel, for projectors


@dataclass(frozen=True, repr=False)
class Picture:
    """A Matplotlib `figure`, its `description` in words, and the `png` that shows as the last line of a cell."""

    figure: Figure
    description: str
    png: bytes

    def __repr__(self) -> str:
        return self.description

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png).decode("ascii"), "text/plain": self.description}
        return data, {"image/png": {"alt": self.description, "width": round(self.figure.get_figwidth() * SCREEN_DPI)}}


def panels(columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None, **grid: Any) -> tuple[Figure, Any]:
    """A figure and its axes, as from `plt.subplots`, which takes `grid`. A lesson's column is 9.6 inches wide."""
    figure = Figure(figsize=size or (min(3 + 3.3 * columns, 9.6), 3.5 * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, **grid)


def picture(draw: Callable[Arguments, tuple[Figure, str]]) -> Callable[Arguments, Picture]:
    """Makes `draw`, which returns a figure and its description, use the course's style and return a `Picture`."""

    @functools.wraps(draw)
    def drawn(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        with matplotlib.style.context(STYLE, after_reset=True):
            figure, description = draw(*args, **kwargs)
            return Picture(figure, description, _png(figure))

    # Shift+Tab shows this signature, which a student can read more easily without the types.
    plain = [part.replace(annotation=part.empty) for part in inspect.signature(draw).parameters.values()]
    drawn.__signature__ = inspect.Signature(plain)  # type: ignore[attr-defined]
    return drawn


def in_turn(names: Iterable[object]) -> str:
    """The `names` of panels or curves, for a description. They may hold commas, so semicolons part them."""
    return pgettext("between the names of panels or curves", "; ").join(map(str, names))


def small_png(image: Image.Image) -> bytes:
    """`image` as a PNG file with a palette, which makes the saved notebook a third of the size."""
    encoded = io.BytesIO()
    image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(encoded, format="png")
    return encoded.getvalue()


def _png(figure: Figure) -> bytes:
    full_colour = io.BytesIO()
    figure.savefig(full_colour, format="png", dpi=SCREEN_DPI * SHARPNESS, pil_kwargs={"compress_level": 0})
    return small_png(Image.open(full_colour))
