"""A result for others to read: as a web page, as CSV, and in a cell. In each, a user's text stays text."""

import base64
from collections.abc import Mapping
from functools import partial
from importlib import resources
from itertools import count
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup

from bp_course.figures.still import SCREEN_DPI
from bp_course.files import FilePath, csv_for_excel
from bp_course.language import _, current_language, listed, sentences
from bp_course.own_data.engine.explanation import training_method
from bp_course.own_data.wording import decimals_for, first_few

MOST_ROWS = 2000


def page(result: Any, title: str | None) -> str:
    """The report of `result`, in the order of a paper: the result, the data, the method and the evaluation."""
    table, first, is_classes = result.table, result.evidence[0], hasattr(result, "confusion")
    targets, (learnt, _test, *findings) = first_few(result.model.targets, len(result.evidence)), result.findings
    data = [
        learnt,
        _("Inputs: {names}.").format(
            names=listed(_("its own past values") if name not in table.frame else name for name in first.task.places)
        ),
    ]
    if table.timeline and not np.isnan(table.times).all():
        start, end = map(table.timeline.describe, (np.nanmin(table.times), np.nanmax(table.times)))
        data.insert(1, _("They run from {first} to {last}.").format(first=start, last=end))
    unit = _("The file states the unit: {unit}.").format(unit=table.unit) if table.unit else ""
    pictures = (
        [result.plot_training()] if is_classes else [result.plot_fit(), result.plot_residuals(), result.plot_training()]
    )
    if len(first.task.places) > 1 and not first.chosen.baseline:  # or else importance has nothing to compare
        pictures.append(result.plot_importance())
    metrics = result.metrics.rename(columns={"MAPE": "MAPE (%)"})
    decimals = (
        dict.fromkeys(metrics, 3) | dict.fromkeys(["RMSE", "MAE"], max(result.decimals().values())) | {"MAPE (%)": 1}
    )
    scores = {_("Errors of each method. The row of this model scores the whole procedure, with its choice"): metrics}
    caption = _("The forecast, with the low and high ends of its 90% band")
    meaning = _(
        "RMSE and MAE are in the target's units. MAPE leaves out rows whose actual value is 0. R² is 1 for exact "
        "predictions, and 0 for the mean of the same rows. Judge the model by the held-back rows."
    )
    if is_classes:
        scores = {_("Scores of each method, with precision and recall averaged over the classes"): metrics}
        scores[_("The classifier's scores for each class, on the held-back rows")] = result.per_class
        caption = _("The likeliest class of each row, and the probability P of each class")
        meaning = _(
            "Accuracy is the share of rows that are classified correctly. A class's precision is the share of its "
            "predictions that are right, and its recall is the share of its rows that are found. Judge the model by "
            "the held-back rows."
        )
    more = _("Further rows, which the CSV export holds: {count}.").format(count=len(result.new) - MOST_ROWS)
    predictions = html_table(result.summary.head(MOST_ROWS), result.decimals())
    sections = {
        _("Result"): [
            *[(caption, predictions, unit)] * bool(len(result.new)),
            *[more] * (len(result.new) > MOST_ROWS),
            *findings,
            result.plot(),
        ],
        _("Data"): [sentences(*data, unit)],
        _("Method"): [result.method[0], sentences(*result.method[1:]), *training_method(first)],
        _("Evaluation"): [
            meaning,
            *((words, html_table(each.reset_index(), decimals), "") for words, each in scores.items()),
            *pictures,
        ],
        _("Notes"): [*table.file_notes, *result.cautions, *(offer.reason for offer in result.offers)],
    }
    title = title or (_("Classification of {targets}") if is_classes else _("Forecast of {targets}")).format(
        targets=targets
    )
    source = (resources.files(__package__) / "report.html").read_text(encoding="utf-8")
    return jinja2.Template(source, autoescape=True).render(
        language=current_language(),
        title=title,
        sections=sections,
        table_caption=partial(_numbered, _("Table {number}. {words}"), count(1)),
        figure_caption=partial(_numbered, _("Figure {number}. {words}"), count(1)),
        base64=base64,
        dpi=SCREEN_DPI,
    )


def in_a_cell(result: Any, notes: list[str]) -> str:
    """The first and last predictions of `result`, and then these `notes`."""
    table = html_table(result.summary, result.decimals(), max_rows=12) if len(result.new) else ""
    items = Markup().join(Markup("<li>{}</li>").format(note) for note in notes)
    return f'<div class="mathjax_ignore tex2jax_ignore" style="overflow-x: auto">{table}<ul>{items}</ul></div>'


def spreadsheet_csv(result: Any, path: FilePath = "") -> bytes:
    """The summary of `result`, rounded to suit its error, as CSV for the file at `path`."""
    decimals = result.decimals()
    rounded = [values.round(decimals[name]) if name in decimals else values for name, values in result.summary.items()]
    return csv_for_excel(pd.concat(rounded, axis=1), path)


def html_table(table: pd.DataFrame, decimals: Mapping[Any, int], max_rows: int | None = None) -> Markup:
    """`table` without its index. The numbers of a column have the same `decimals`, by default as many as they need."""
    shown = pd.concat([_written(values, decimals.get(name)) for name, values in table.items()], axis=1)
    return Markup(shown.to_html(index=False, max_rows=max_rows, max_cols=max_rows and 30, na_rep="–", border=0))


def _written(values: pd.Series, decimals: int | None) -> pd.Series:
    if values.dtype.kind != "f":
        return values
    if decimals is None:
        most, known = decimals_for(values.abs().max(), 7), values.dropna()
        decimals = next((count for count in range(most) if np.allclose(known, known.round(count), 1e-12, 0)), most)
    return values.map(lambda value: f"{value:z.{decimals}f}", na_action="ignore")


def _numbered(caption: str, numbers: Any, words: str) -> str:
    return caption.format(number=next(numbers), words=words)
