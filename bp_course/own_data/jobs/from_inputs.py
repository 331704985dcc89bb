"""A number from other columns of the same row: a linear fit, and networks that learn its residuals."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bp_course.language import N_, _
from bp_course.own_data.cleaning.table import Table
from bp_course.own_data.engine.bands import margins_by_size
from bp_course.own_data.engine.design import Design, design_for
from bp_course.own_data.engine.evaluation import LAST_VALUE, LINEAR, NAIVE, Candidate, Fitted, Task, evaluate
from bp_course.own_data.engine.leaks import nearest_lag
from bp_course.own_data.engine.samples import Request, Samples, select_samples
from bp_course.own_data.engine.splits import Split, all_rows
from bp_course.own_data.models.fitted import RegressionModel
from bp_course.own_data.models.inputs import as_numbers, encode, places_of
from bp_course.own_data.models.networks import Predictor, Scaling
from bp_course.own_data.results.result import Forecast
from bp_course.progress import progress_bar
from bp_helpers import Array

HIDDEN_SIZES, DECAYS = (3, 8, 20), (10.0, 1.0, 0.1, 0.001)
MANY_TARGETS = 10  # from here on only one size is tried, to save time
EPOCHS, STARTS_IN_VALIDATION, STARTS = 300, 2, 8
FEW_VALUES = 10
DOUBLING_DISTANCE = 0.1  # an input this share of its range farther out than those that were tested doubles the band


def forecast_from_inputs(table: Table, request: Request) -> Forecast:
    """`forecast` without a horizon, for a prepared `table`."""
    samples, targets = select_samples(table, request, is_classes=False), request.targets
    lags = [nearest_lag(table, [column.name for column in samples.inputs], target) for target in targets]
    design = design_for(samples, request, None, has_lag=any(lag is not None for lag in lags))
    for name, values in samples.table.frame[targets].items():
        if values.dtype.kind in "iu" and 1 < values.nunique() <= min(FEW_VALUES, len(values) / 4):
            note = _("'{name}' holds only a few whole numbers. If they stand for classes, classify them instead.")
            request.notes.append(note.format(name=name))
    learners = [_Learner(request, samples, design, target, lag) for target, lag in zip(targets, lags, strict=True)]
    with progress_bar(len(targets) * (len(design.splits) + 1), _("Forecast")) as advance:
        whole = all_rows(samples.steps, design.subjects)
        evidence = [evaluate(learner.task(), design.splits, whole, advance) for learner in learners]
    floors = [None if request.allow_negative else _floor(each.task.t) for each in evidence]
    predictors = [[each.final.model] for each in evidence]
    model = RegressionModel(samples.inputs, targets, predictors, floors, samples.calendar, design.subject)
    means, spreads = model.means_and_spreads(samples.new)
    margins = [margins_by_size(each.held_back, y, design.distances) for each, y in zip(evidence, means, strict=True)]
    # Nine tenths of a normal distribution lie within 1.645 standard deviations.
    margins = np.hypot(margins * _widening(samples, design), 1.645 * spreads)
    models = _("The candidates were a linear fit, that fit plus networks that learn its residuals, and the baselines.")
    anchors = _("Each fit was also tried anchored: moved so that it passes through the nearest known rows.")
    naive = _("The baseline 'naive' is this: {words}.").format(words=learners[0].describe(Candidate(baseline=NAIVE)))
    band = _("The 90% band comes from the held-back errors. It is wider for inputs outside the training range.")
    method = [design.description, models, *[anchors] * (design.distances is not None), naive, band]
    return Forecast(model, samples.shown, evidence, samples.table, method, request.notes, means, margins, spreads)


@dataclass(frozen=True, eq=False)
class _Learner:
    """Fits the candidates for one `target`. `lag` names the input that holds its past, if one does."""

    request: Request
    samples: Samples
    design: Design
    target: Any
    lag: Any

    def task(self) -> Task:
        sizes = [size for size in HIDDEN_SIZES if 2 * size <= max(len(self.samples.X), 6)]
        sizes = (
            [self.request.hidden]
            if self.request.hidden
            else sizes[: 3 if len(self.request.targets) < MANY_TARGETS else 1]
        )
        fits = [Candidate(), *(Candidate(size, decay) for size in sizes for decay in DECAYS)]
        anchored = [each._replace(variant=N_("anchored")) for each in fits if self._can_anchor]
        naive = [Candidate(baseline=name) for name in (NAIVE, LAST_VALUE)[: 1 + (self.design.subjects is not None)]]
        baselines = {LINEAR: [Candidate()]} | {each.baseline: [each] for each in naive}
        t, places = as_numbers(self.samples.table.frame[self.target]), places_of(self.samples.inputs)
        candidates = fits + anchored + naive[: 1 + self._can_anchor]
        return Task(self.target, t, candidates, baselines, self.fit, places, bool(self.request.hidden))

    def describe(self, candidate: Candidate) -> str:
        if not candidate.baseline:
            return _("A linear fit, anchored to the nearest known rows") if candidate.variant else _("A linear fit")
        if candidate.baseline == LAST_VALUE:
            return _("The last value")
        if self._can_anchor:
            return _("The last value plus the mean change, or a straight line across a gap")
        return _("The mean") if self.lag is None else _("The last value plus the mean change")

    def fit(self, split: Split, candidates: list[Candidate], is_final: bool) -> dict[Candidate, Fitted]:
        X, t, steps = self.samples.X, as_numbers(self.samples.table.frame[self.target]), self.samples.steps
        line, starts = Predictor.linear(X[split.train], t[split.train]), STARTS if is_final else STARTS_IN_VALIDATION
        models: dict[int, dict[float, tuple[Predictor, list[Array]]]] = {0: {0: (line, [])}}
        for size in {candidate.hidden for candidate in candidates} - {0}:
            decays = list(dict.fromkeys(each.decay for each in candidates if each.hidden == size))
            models[size] = line.with_networks(
                X[split.train], t[split.train], size, decays, starts, self.request.seed, EPOCHS
            )
        fitted, unseen = {}, X[split.test]
        for candidate in candidates:
            model, curves = models[candidate.hidden][candidate.decay]
            model = self._baseline(candidate.baseline, line, t, split.train) if candidate.baseline else model
            offsets = model.drift * steps[split.test]
            if candidate.baseline == LAST_VALUE and self.lag is None:
                offsets = t[split.before] - model.level
            elif self._can_anchor and (candidate.variant or candidate.baseline):
                before, after = (t[rows] - model.predict(X[rows], steps[rows]) for rows in (split.before, split.after))
                widths = np.where(split.before == split.after, np.inf, steps[split.after] - steps[split.before])
                offsets = offsets + before + (after - before) * (steps[split.test] - steps[split.before]) / widths
            if is_final and self._can_anchor and (candidate.variant or candidate.baseline):
                known = pd.DataFrame({"step": steps, "residual": t - model.predict(X, steps)}).groupby(
                    self.design.subjects
                )
                model = replace(model, anchors={str(subject): rows.to_numpy().T for subject, rows in known})
            predict = partial(_shifted, model, offsets)
            fitted[candidate] = Fitted(unseen, predict, model, self.describe(candidate), model.networks, curves)
        return fitted

    @property
    def _can_anchor(self) -> bool:
        return self.design.distances is not None

    def _baseline(self, name: str, line: Predictor, t: Array, train: np.ndarray) -> Predictor:
        """A baseline knows what the model knows: a lag, or the known rows that it will be anchored to."""
        model = replace(line, slopes=0 * line.slopes)
        if self.lag is not None:
            at = places_of(self.samples.inputs)[self.lag].start
            model.slopes[at] = line.scaling.scale[at]
            return model if name == NAIVE else replace(model, level=line.scaling.centre[at])
        if name == NAIVE and self._can_anchor:
            series = (
                pd.DataFrame({0: t, 1: self.samples.steps}).iloc[train].groupby(np.asarray(self.design.subjects)[train])
            )
            change, time = (series.last() - series.first()).sum()
            return replace(model, drift=change / (time or 1))
        return model


def _shifted(model: Predictor, offsets: Array, X: Array) -> Array:
    return model.predict(X) + offsets


def _floor(t: Array) -> float | None:
    """A count, or an amount that stops at zero, is never predicted below zero."""
    return 0.0 if t.min() == 0 or (t.min() > 0 and not (t % 1).any()) else None


def _widening(samples: Samples, design: Design) -> Array:
    """By what factor to widen each new row's band, for lying farther outside the training range than the tests did."""

    def beyond(known: Array, X: Array) -> Array:
        lowest, highest = known.min(axis=0), known.max(axis=0)
        excess = np.abs(X - X.clip(lowest, highest)) / np.where(highest > lowest, highest - lowest, np.nan)
        # A label or a value that training never saw doubles the band.
        return np.where(np.isnan(excess), DOUBLING_DISTANCE * (lowest != X), excess).max(axis=1, initial=0)

    tested = [beyond(samples.X[split.train], samples.X[split.test]) for split in design.splits if len(split.train)]
    scaling, new = Scaling.fit(samples.X), encode(samples.inputs, samples.new)
    widening = 1 + np.maximum(beyond(samples.X, new) - np.median(np.concatenate(tested)), 0) / DOUBLING_DISTANCE
    if len(samples.X) < 3 * samples.X.shape[1]:
        return widening
    # Where inputs that always moved together part, a row's leverage passes 1, though each input is in its range.
    strengths, directions = np.linalg.svd(scaling(samples.X), full_matrices=False)[1:]
    along = scaling(new.clip(scaling.lowest, scaling.highest)) @ directions.T
    return np.maximum(widening, np.linalg.norm(along / (strengths + 0.005 * strengths[0] + 1e-9), axis=1))
