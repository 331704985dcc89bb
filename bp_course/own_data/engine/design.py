"""The question chooses the split, so that a model is tested as it will be used."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bp_course.language import _, sentences
from bp_course.own_data.cleaning.columns import Column
from bp_course.own_data.cleaning.timeline import is_one_series, panel_keys
from bp_course.own_data.models.fitted import or_next_steps, subjects_of
from bp_course.own_data.wording import Question, quoted
from bp_helpers import Array

from .leaks import copies, subject_column
from .samples import Request, Samples
from .splits import Split, blocks_in_time, later_times, nearest_rows, random_folds


class Design(NamedTuple):
    """How a model is tested: the `splits`, and their `description`. The rest is for a series only."""

    splits: list[Split]
    description: str
    subjects: np.ndarray | None = None  # which series each sample belongs to
    subject: Column | None = None  # the column that says so, in a panel
    distances: Array | None = None  # of each row to predict from the known rows, if a model may be anchored to those


def design_for(samples: Samples, request: Request, classes: np.ndarray | None, has_lag: bool = False) -> Design:
    """The test that the rows to predict call for. `has_lag` says that an input holds the target's past."""
    is_series = bool(samples.calendar or request.series or (has_lag and request.series is None))
    others = samples.table.frame.drop(columns=[*request.targets, *samples.table.time_columns], errors="ignore")
    group = subject_column(others, request.inputs, classes) if request.group is None else request.group
    if group is not None and group is not False and not (is_series and _follows(samples, request, group)):
        return _at_random(samples, request, classes, group, is_series)
    if not is_series:
        return _at_random(samples, request, classes, None, False)
    given = samples.new if len(samples.new) else request.inputs
    keys = [name for name in panel_keys(others, samples.steps) if name in given and not others[name].hasnans]
    subject = samples.table.columns[group if group in keys else keys[0]] if keys else None
    can_anchor = classes is None and not has_lag and bool(subject or is_one_series(samples.steps))
    return _in_time(samples, request, subject, can_anchor)


def describe_backtest(farthest: float) -> str:
    """A rolling-origin backtest that looked at most `farthest` steps ahead, in words."""
    return _(
        "The rows are in time order. A rolling-origin backtest forecast from each of the later times, with models that "
        "had learnt from earlier rows only. The longest step ahead was {steps:.0f}."
    ).format(steps=np.ceil(farthest))


def _follows(samples: Samples, request: Request, group: Any) -> bool:
    """Whether the question is about more times of the subjects that the table has, and not about new subjects."""
    if samples.new.empty:
        return group in request.inputs
    if group not in samples.new or (request.new is not None and (samples.ahead <= 0).any()):
        return False
    return bool(samples.table.columns[group].read(samples.new[group]).isin(samples.table.frame[group]).all())


def _at_random(samples: Samples, request: Request, classes: np.ndarray | None, group: Any, is_series: bool) -> Design:
    frame, splits = samples.table.frame, []
    # A row's copy with another class would teach the opposite of the truth, so for classes the inputs alone decide.
    twins = copies(samples.X, frame[request.targets if classes is None else []])
    groups = twins if group is None else pd.factorize(frame[group], use_na_sentinel=False)[0]
    is_late = samples.steps > np.quantile(samples.steps, 0.6)
    for train, test, *_rest in random_folds(groups, classes, request.seed):
        train, test = (train[~is_late[train]], test[is_late[test]]) if is_series else (train, test)
        splits.append(Split(train[~np.isin(twins[train], twins[test])], test))
    words = _("The rows are separate cases, and were dealt at random into parts for cross-validation.")
    if group is not None:
        words = _(
            "Rows with the same '{name}' count as one subject. The {count:,} subjects were dealt into parts for "
            "cross-validation, so the scores are for new subjects."
        ).format(name=group, count=groups.max() + 1)
    later = _("Only their later times were tested, by models that had learnt from earlier times.") * is_series
    repeats = _("No row was tested by a model that had learnt a copy of it.") * bool(twins.max() + 1 < len(twins))
    return Design(splits, sentences(words, later, repeats))


def _in_time(samples: Samples, request: Request, subject: Column | None, can_anchor: bool) -> Design:
    if samples.calendar and can_anchor and not request.series and np.isnan(samples.ahead).sum() > 1:
        reason = _("The table is a series, and the rows to predict have no time. Give {names} for each of them.")
        answers = {_("They are the next steps, in order"): {"series": True}, _("Time plays no part"): {"series": False}}
        raise Question(reason.format(names=quoted(*samples.table.time_columns)), answers)
    steps, subjects, asked = samples.steps, subjects_of(samples.table.frame, subject), subjects_of(samples.new, subject)
    ahead = or_next_steps(samples.ahead, asked)
    distances, before, after = nearest_rows(steps, subjects, ahead, asked)
    gaps, future = np.where(before == after, 2 * distances, steps[after] - steps[before] - 1), ahead[ahead > 0]
    # A stray empty cell does not change what the table as a whole is tested for.
    if len(ahead) and not len(future) and (request.new is not None or gaps.max() > 1):
        # Rows at times that are known ask "what if", and must not be helped by their neighbours.
        splits = blocks_in_time(
            steps, subjects, max(1, round(gaps.mean())) if distances.all() else np.inf, (before == after).any()
        )
        words = _(
            "The rows to predict lie among the known times. So blocks of consecutive times were left out in turn, and "
            "predicted from the rows on both sides."
        )
        can_anchor &= bool(distances.all())
    elif (
        can_anchor
        and len(future)
        and (splits := later_times(steps, subjects, (min(future.min(), np.ptp(steps) / 6), future.max())))
    ):
        words = describe_backtest(max(split.steps.max() for split in splits))
    else:
        splits = later_times(steps, subjects, None)
        words = _("The rows are in time order. Each part of the later half was predicted from earlier rows only.")
    return Design(splits, words, subjects, subject, distances if can_anchor else None)
