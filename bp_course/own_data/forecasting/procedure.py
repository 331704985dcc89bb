"""`forecast`: every step from a table to a tested prediction."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from bp_course.checks import whole_number
from bp_course.language import _
from bp_course.own_data.learning.columns import could_be_classes
from bp_course.own_data.learning.samples import clean, names_in
from bp_course.own_data.learning.validation import checked_hidden
from bp_course.own_data.tables.notes import say

from .from_inputs import forecast_from_inputs
from .from_the_past import forecast_from_the_past
from .result import Forecast


def forecast(
    table: pd.DataFrame,
    inputs: Any = None,
    targets: Any = None,
    new: Any = None,
    *,
    horizon: int | None = None,
    hidden: int | None = None,
    series: bool | None = None,
    missing: Iterable[float] | None = None,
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
    missing : list of numbers, optional
        The numbers that mark a gap, such as ``[-999]``, or ``[]`` for none. By default they are found.
    seed : int, default 0
        Decides the starting weights and which rows are held back.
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
    inputs, targets = names_in(inputs), names_in(targets)
    hidden, seed = checked_hidden(hidden), whole_number("seed", seed, 0)
    if horizon is None and not inputs:
        raise ValueError(_("Choose at least one input, or give horizon= to forecast a column from its own past."))
    if horizon is not None and series is False:
        raise ValueError(_("A horizon continues a series, so it cannot be used with series=False."))
    if inputs and not targets:
        raise ValueError(_("Name the columns to predict with targets=[...]."))
    if horizon is not None:  # a target's own past is always used
        inputs = [name for name in inputs if name not in targets]
    notes: list[str] = []
    cleaned = clean(table, inputs, targets, notes, series=True if horizon else series, missing=missing)
    for name in targets:
        if cleaned.kinds[name] == "label":
            raise ValueError(
                _("A target must hold numbers, but {name!r} holds labels. To predict a label, use classify.").format(
                    name=name
                )
            )
        if cleaned.kinds[name] == "date":
            raise ValueError(_("A target must hold numbers, but {name!r} holds dates.").format(name=name))
        if cleaned.kinds[name] == "duration":
            notes.append(_("{name!r} is predicted in seconds.").format(name=name))
        if horizon is None and could_be_classes(cleaned.values[name]):
            notes.append(
                _("{name!r} holds only a few whole numbers. If they are codes for classes, use classify.").format(
                    name=name
                )
            )
    if horizon is None:
        result = forecast_from_inputs(cleaned, inputs, targets, new, notes, series=series, hidden=hidden, seed=seed)
    else:
        steps = whole_number("horizon", horizon, 1)
        result = forecast_from_the_past(cleaned, inputs, targets, new, notes, horizon=steps, hidden=hidden, seed=seed)
    if not quiet:
        say(notes)
    return result
