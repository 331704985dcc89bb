"""The plot of a toolbox training record."""

from collections.abc import Mapping

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bp_helpers import Array

from .still import panels, picture
from .style import GREY, INK


@picture
def performance(series: Mapping[str, Array], measure: str, goal: float, kept: int, title: str) -> tuple[Figure, str]:
    figure, axes = panels()
    for name, values in series.items():
        axes.plot(values, label=name)
    axes.plot(kept, series.get("validation", series["training"])[kept], "o", ms=11, mfc="none", c=INK, label="returned")
    if goal:
        axes.axhline(goal, color=GREY, linestyle=":", linewidth=1.5, label="goal")
    axes.set(xlabel="epoch", ylabel=measure, yscale="log" if series["training"].any() else "linear", title=title)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid()
    axes.legend()
    return figure, f"The {measure} against the epoch, for: {'; '.join(series)}. A ring marks the network returned."
