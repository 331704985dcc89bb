"""The one look of every figure and lab."""

from typing import Any

from cycler import cycler
from matplotlib.colors import LinearSegmentedColormap

from .fonts import FONTS

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
INK, GREY, FAINT = "#222222", "#6E6E6E", "#E3E3E3"

COLOURS = [BLUE, RED, GREEN, PURPLE, ORANGE, SKY, INK]
DASHES: list[Any] = ["-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 3))]

# Class 0 is a blue circle and class 1 an orange square, on a surface that runs between the two.
CLASS_COLOURS, CLASS_MARKERS = (BLUE, ORANGE), ("o", "s")
OUTPUT_MAP = LinearSegmentedColormap.from_list("output", ["#7FB8D8", "#FFFFFF", "#F2CF7F"])
ERROR_MAP = "viridis"

STYLE: dict[Any, Any] = {
    "figure.facecolor": "white",
    "savefig.facecolor": "white",
    "font.family": FONTS,
    "font.size": 10.5,
    "axes.titlesize": 11.5,
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS) + cycler(linestyle=DASHES),
    "grid.color": FAINT,
    "lines.linewidth": 2,
    "legend.fontsize": 9.5,
    "legend.edgecolor": FAINT,
    "legend.framealpha": 0.9,
}
