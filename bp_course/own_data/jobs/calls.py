"""`forecast` and `classify`: they check the request, prepare the table, and hand it to a job."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from bp_course.checks import whole_number
from bp_course.language import _
from bp_course.own_data.cleaning.codes import Missing, question_on_codes
from bp_course.own_data.cleaning.sources import from_frame
from bp_course.own_data.cleaning.table import Table
from bp_course.own_data.engine.samples import Request
from bp_course.own_data.results.result import Classification, Forecast
from bp_course.own_data.wording import say

from .classes import classify_rows
from .from_inputs import forecast_from_inputs
from .next_steps import forecast_next_steps

MOST_TARGETS, MOST_HIDDEN_UNITS = 300, 512


def forecast(
    table: pd.DataFrame | Table,
    inputs: Any = None,
    targets: Any = None,
    new: Any = None,
    *,
    horizon: int | None = None,
    hidden: int | None = None,
    series: bool | None = None,
    group: Any = None,
    missing: Missing = None,
    allow_negative: bool = False,
    seed: int = 0,
    quiet: bool = False,
) -> Forecast:
    """Predict columns of numbers from other columns or from their own past, and test that on held-back rows.

    Parameters
    ----------
    table : pandas.DataFrame
        One row for each sample, as `read_table` gives.
    inputs : list of str, optional
        The columns to learn from: numbers, dates or labels. With `horizon` none is needed.
    targets : list of str
        The columns of numbers to predict. Each gets a model of its own.
    new : DataFrame, dict of columns, or list of rows, optional
        The inputs of the rows to predict. The default is the table's rows with an empty target.
    horizon : int, optional
        Continues each target for this many steps after its last value, in the table's own spacing.
    hidden : int, optional
        Insists on networks with this many hidden units. By default validation chooses, and may choose none.
    series : bool, optional
        Whether the rows are in time order, so that each test predicts later rows from earlier ones. By default the
        table's columns of time decide.
    group : str or False, optional
        The column that identifies subjects, whose rows stay on one side of every split. By default it is found.
    missing : list of numbers, or dict of lists, optional
        The numbers that mark a gap: ``[-999]`` in every column, ``{"age": [99]}`` in one, or ``[]`` for none.
    allow_negative : bool, default False
        Whether a series or a count that was never negative may be forecast below zero.
    seed : int, default 0
        Decides the starting weights and the random splits.
    quiet : bool, default False
        Whether to leave out the printed notes.

    Returns
    -------
    Forecast
        With `predictions`, `low`, `high`, `metrics`, `plot()` and `report(path)`.

    Examples
    --------
    >>> table = pd.DataFrame({"year": range(2015, 2025), "sales": range(100, 200, 10)})
    >>> forecast(table, targets=["sales"], horizon=2, quiet=True).predictions["sales"].round().to_dict()
    {2025: 200.0, 2026: 210.0}
    """
    inputs, targets = _names_in(inputs, table), _names_in(targets, table)
    if horizon is None and not inputs:
        raise ValueError(_("Choose at least one input, or give horizon= to forecast a column from its own past."))
    if horizon is not None and series is False:
        raise ValueError(_("A horizon continues a series, so it cannot be used with series=False."))
    if horizon is not None:  # a target's own past is always used
        inputs = [name for name in inputs if name not in targets]
    request = Request(inputs, targets, new, hidden, series, group, seed, allow_negative)
    table = _prepared(table, request, missing, [])
    for name in targets:
        if table.columns[name].kind == "label":
            text = _("A target must hold numbers, but '{name}' holds labels. To predict a label, use classify.")
            raise ValueError(text.format(name=name))
        if table.columns[name].kind == "date":
            raise ValueError(_("A target must hold numbers, but '{name}' holds dates.").format(name=name))
        if table.columns[name].kind == "duration":
            request.notes.append(_("'{name}' is predicted in seconds.").format(name=name))
    if horizon is None:
        result = forecast_from_inputs(table, request)
    else:
        result = forecast_next_steps(table, request, whole_number("horizon", horizon, 1))
    say([] if quiet else result.notes)
    return result


def classify(
    table: pd.DataFrame | Table,
    inputs: Any,
    target: Any,
    new: Any = None,
    *,
    hidden: int | None = None,
    series: bool | None = None,
    group: Any = None,
    missing: Missing = None,
    seed: int = 0,
    quiet: bool = False,
) -> Classification:
    """Learn which class a row belongs to, test that on held-back rows, and classify new rows.

    `target` is the column of classes, as text or as numbers. `table`, `inputs`, `new`, `hidden`, `series`, `group`,
    `missing`, `seed` and `quiet` are as in `forecast`.

    Returns
    -------
    Classification
        With `predictions`, `probabilities`, `metrics`, `confusion`, `plot()` and `report(path)`.

    Examples
    --------
    >>> from bp_course import datasets
    >>> bird = {"bill_length_mm": 47, "flipper_length_mm": 220}
    >>> classify(datasets.table("penguins"), list(bird), "species", new=bird, quiet=True).predictions
      species
    0  Gentoo
    """
    request = Request(_names_in(inputs, table), _names_in(target, table), new, hidden, series, group, seed)
    if len(request.targets) != 1 or not request.inputs:
        raise ValueError(_("Choose at least one input, and one column of classes."))
    result = classify_rows(_prepared(table, request, missing, request.targets), request)
    say([] if quiet else result.notes)
    return result


def _names_in(given: Any, table: Any) -> list[Any]:
    """`given` as a list of the names of columns of `table`. It may be one name, or None."""
    is_one = isinstance(given, str) or (isinstance(given, tuple) and given in list(getattr(table, "columns", ())))
    return [] if given is None else [given] if is_one or not isinstance(given, Iterable) else list(given)


def _prepared(table: pd.DataFrame | Table, request: Request, missing: Missing, classes: list[Any]) -> Table:
    """Checks the `request`, and gives its `table`. The lab's has been prepared already."""
    whole_number("seed", request.seed, 0)
    if request.hidden is not None and whole_number("hidden", request.hidden, 1) > MOST_HIDDEN_UNITS:
        text = _("hidden is limited to {most} units; got {hidden}.")
        raise ValueError(text.format(most=MOST_HIDDEN_UNITS, hidden=request.hidden))
    if not 0 < len(request.targets) <= MOST_TARGETS:
        raise ValueError(_("Name from 1 to {most} columns to predict, with targets=[...].").format(most=MOST_TARGETS))
    chosen = request.inputs + request.targets
    for name, count in Counter(chosen).items():
        if count > 1:
            raise ValueError(
                _("'{name}' is named twice. A column is either an input or a target, once.").format(name=name)
            )
    if not isinstance(table, Table):
        groups = [] if request.group is None or request.group is False else [request.group]
        table = from_frame(table, chosen + groups, request.targets, classes, missing)
    if likely := {name: codes for name, codes in table.likely_codes.items() if name in chosen and name not in classes}:
        raise question_on_codes(likely, table.columns)
    request.notes.extend(table.notes)
    return table
