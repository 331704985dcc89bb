"""Still figures. Each is drawn without pyplot, so none can leak, and each carries a description."""

import base64
import functools
import inspect
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, ParamSpec

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image

from bp_course.language import pgettext

from .style import STYLE

Arguments = ParamSpec("Arguments")
Sharing = bool | Literal["row", "col"]

SCREEN_DPI = 90
SHARPNESS = 1.6  # image pixels to a screen pixel, for projectors


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawn figure. As the last line of a cell, it shows itself.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        The figure, to change or save.
    description : str
        What it shows, in words.
    png : bytes
        The image that a notebook shows.
    """

    figure: Figure
    description: str
    png: bytes

    def __repr__(self) -> str:
        return self.description

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png).decode("ascii"), "text/plain": self.description}
        return data, {"image/png": {"alt": self.description, "width": round(self.figure.get_figwidth() * SCREEN_DPI)}}


def panels(
    columns: int = 1,
    rows: int = 1,
    size: tuple[float, float] | None = None,
    *,
    sharex: Sharing = False,
    sharey: Sharing = False,
    squeeze: bool = True,
    width_ratios: Sequence[float] | None = None,
    height_ratios: Sequence[float] | None = None,
    subplot_kw: dict[str, Any] | None = None,
    gridspec_kw: dict[str, Any] | None = None,
) -> tuple[Figure, Any]:
    """Make a figure and its axes, as ``plt.subplots`` does, and return both.

    Parameters
    ----------
    columns, rows : int, default 1
        The number of panels across and down.
    size : (float, float), optional
        The width and height in inches. A lesson's column is 9.6 inches wide.
    sharex, sharey : bool or {"row", "col"}, default False
        Which panels have the same x axis, or y axis.
    squeeze : bool, default True
        If False, the axes come as a 2-D array even for one row or one panel.
    width_ratios, height_ratios : sequence of float, optional
        The relative sizes of the columns, and of the rows.
    subplot_kw, gridspec_kw : dict, optional
        Matplotlib's settings for each panel, and for their grid.
    """
    figure = Figure(figsize=size or (min(3 + 3.3 * columns, 9.6), 3.5 * rows), layout="constrained")
    return figure, figure.subplots(
        rows,
        columns,
        sharex=sharex,
        sharey=sharey,
        squeeze=squeeze,
        width_ratios=width_ratios,
        height_ratios=height_ratios,
        subplot_kw=subplot_kw,
        gridspec_kw=gridspec_kw,
    )


def picture(draw: Callable[Arguments, tuple[Figure, str]]) -> Callable[Arguments, Picture]:
    """Turn a drawing function into one that draws in the course's style and returns a `Picture`.

    Parameters
    ----------
    draw : callable
        Returns a figure, and a sentence that describes it for those who cannot see it.
    """

    @functools.wraps(draw)
    def drawn(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        with matplotlib.style.context(STYLE, after_reset=True):
            figure, description = draw(*args, **kwargs)
            return Picture(figure, description, _png(figure))

    # Shift+Tab shows this. The docstring gives the types in a form that a student can read.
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
