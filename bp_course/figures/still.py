"""Still figures. Each is drawn without pyplot, so none can leak, and each carries a description."""

import base64
import functools
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ParamSpec

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image

from .style import STYLE

Arguments = ParamSpec("Arguments")

SCREEN_DPI = 90
SHARPNESS = 1.6  # image pixels to a screen pixel, for projectors


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawn figure. As the last line of a cell it shows itself; `figure` is there to change or save."""

    figure: Figure
    description: str
    png: bytes

    def __repr__(self) -> str:
        return self.description

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png).decode("ascii"), "text/plain": self.description}
        return data, {"image/png": {"alt": self.description, "width": round(self.figure.get_figwidth() * SCREEN_DPI)}}


def panels(
    columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, as from `plt.subplots`. A lesson's column is 9.6 inches wide."""
    figure = Figure(figsize=size or (min(3 + 3.3 * columns, 9.6), 3.5 * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def picture(draw: Callable[Arguments, tuple[Figure, str]]) -> Callable[Arguments, Picture]:
    """Decorates a function that returns a figure and a sentence describing it, and runs it in the course's style."""

    @functools.wraps(draw)
    def drawn(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        with matplotlib.style.context(STYLE, after_reset=True):
            figure, description = draw(*args, **kwargs)
            return Picture(figure, description, _png(figure))

    return drawn


def small_png(image: Image.Image) -> bytes:
    """A palette makes the saved notebook a third of the size."""
    encoded = io.BytesIO()
    image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(encoded, format="png")
    return encoded.getvalue()


def _png(figure: Figure) -> bytes:
    full_colour = io.BytesIO()
    figure.savefig(full_colour, format="png", dpi=SCREEN_DPI * SHARPNESS, pil_kwargs={"compress_level": 0})
    return small_png(Image.open(full_colour))
