"""The results of a contest between update rules."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from bp_course.language import _
from bp_course.problems.contest import Results, shown_name

from .still import in_turn, panels, picture
from .style import BLUE, FAINT, INK, RED

FAILED_BAND = 1.3, 2.0  # where failures are drawn, as multiples of the most epochs allowed


@picture
def scoreboard(results: Results) -> tuple[Figure, str]:
    """Draws a row for each rule in the `results` of `contest.run`: a dot for each start, and the median."""
    names = sorted(results.scores, key=lambda name: (results[name].median, -results[name].solved))
    figure, axes = panels(size=(9.6, 1.5 + 0.3 * len(names)))
    limit = max(results.most_epochs, 1)
    for row, name in enumerate(names):
        _draw_row(axes, row, results[name].epochs, results[name].quartiles, limit)
    axes.axvline(limit, color=INK, linewidth=1, linestyle=":")
    axes.set(xscale="log", ylim=(len(names) - 0.5, -0.5), xlabel=_("gradient evaluations (epochs) to finish"))
    axes.set_xlim(right=limit * FAILED_BAND[1] * 1.15)
    axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
    axes.set_yticks(range(len(names)), list(map(shown_name, names)), parse_math=False)
    axes.set_ylabel(_("rule"))
    axes.set_title(
        _("{problem}: up to {epochs:,} epochs").format(
            problem=shown_name(results.problem.name), epochs=results.most_epochs
        ),
        loc="left",
        parse_math=False,
    )
    axes.grid(axis="x", which="both", color=FAINT, linewidth=0.5)
    axes.set_axisbelow(True)
    _write_columns(axes, results, names)
    figure.legend(*(part[:4] for part in axes.get_legend_handles_labels()), loc="outside lower center", ncols=4)
    return figure, (
        _("Epochs needed on {problem} from each start, with medians and failures, for: {names}.").format(
            problem=shown_name(results.problem.name), names=in_turn(map(shown_name, results.scores))
        )
    )


def _draw_row(axes: Axes, row: int, epochs: np.ndarray, quartiles: list[float], limit: int) -> None:
    rng, solved = np.random.default_rng(0), np.isfinite(epochs)
    heights = row + rng.uniform(-0.25, 0.25, len(epochs))
    failures = limit * rng.uniform(*FAILED_BAND, np.sum(~solved))
    axes.plot(epochs[solved], heights[solved], "o", color=BLUE, markersize=3, alpha=0.6, label=_("one start"))
    axes.plot(np.minimum(quartiles[::2], limit), [row, row], "-", color=INK, linewidth=1.5, label=_("middle half"))
    axes.plot(quartiles[1], row, "D", color=INK, markerfacecolor="white", markersize=7, label=_("median"))
    axes.plot(failures, heights[~solved], "x", color=RED, markersize=4, label=_("a start that failed"))


def _write_columns(axes: Axes, results: Results, names: list[str]) -> None:
    solved, median, _middle_half, *trials = results.columns.items()  # that one is drawn as a line
    for column, (heading, cells) in enumerate([solved, median, *trials], 1):
        for row, text in enumerate([_(heading).replace("/", "/\n"), *(cells[name] for name in names)], -1):
            axes.annotate(
                text,
                (1, row),
                (56 * column, -4),
                xycoords=axes.get_yaxis_transform(),
                textcoords="offset points",
                ha="right",
                va="baseline",
                weight="bold" if row < 0 else "normal",
                annotation_clip=False,
            )
