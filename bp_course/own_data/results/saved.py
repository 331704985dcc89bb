"""Reads a saved model of any kind and any version."""

import json
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from bp_course.files import FilePath
from bp_course.language import _
from bp_course.own_data.models.fitted import FORMAT, VERSION, ClassModel, HorizonModel, Model, RegressionModel
from bp_course.own_data.reading.cells import existing_file
from bp_helpers import Array

KINDS = {kind.KIND: kind for kind in (RegressionModel, HorizonModel, ClassModel)}


def load_model(path: FilePath) -> Model:
    """Read the model that `save` wrote to `path`, in this release or an earlier one. No code in the file is run.

    It has `predict(new)` and `outside(new)`. A classifier has `probabilities(new)` too.
    """
    try:
        saved = json.loads(existing_file(path).read_bytes())
        if saved["format"] != FORMAT or saved["version"] not in range(1, VERSION + 1):
            text = _("It is '{format}' version {version}, and this course reads versions 1 to {latest}.")
            raise ValueError(text.format(format=saved["format"], version=saved["version"], latest=VERSION))
        for migrate in [_from_version_1, _from_version_2][saved["version"] - 1 :]:
            saved = migrate(saved)
        model = _built(KINDS[saved["kind"]], saved)
        if model.predict(model.example(), quiet=True).isna().any(axis=None):
            raise ValueError(_("Its numbers give no prediction."))
    except (ValueError, TypeError, LookupError, AttributeError) as problem:
        cause = _("It lacks {key}.").format(key=problem) if isinstance(problem, KeyError) else problem
        raise ValueError(
            _("{path} cannot be read as a saved model. {problem}").format(path=path, problem=cause)
        ) from None
    return model


def _built(kind: Any, data: Any) -> Any:
    """The plain `data` as the type `kind`."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind == Array:
        return np.array(data, dtype=float)
    if origin is UnionType:
        return None if data is None else _built(parts[0], data)
    if origin is list:
        return [_built(parts[0], each) for each in data]
    if origin is dict:
        return {key: _built(parts[1], each) for key, each in data.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        # A field with neither kind of default must be there.
        names = [one.name for one in fields(kind) if one.name in data or one.default is one.default_factory]
        return kind(**{name: _built(get_type_hints(kind)[name], data[name]) for name in names})
    return tuple(data) if kind is Any and isinstance(data, list) else data  # JSON writes a tuple name as a list


def _from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had one predictor for each target, with its scaling among its other fields."""
    by_place = [{"undated": predictor | {"scaling": predictor, "drift": 0}} for predictor in saved["predictors"]]
    return saved | {"kind": RegressionModel.KIND, "by_placing": by_place, "floors": [None] * len(by_place)}


def _from_version_2(saved: dict[str, Any]) -> dict[str, Any]:
    """Version 2 took every row with no time as one step ahead, and mixed the naive forecast into a horizon's."""
    clock, continuations = saved.get("clock"), saved.get("continuations", [])
    dates = (
        [{"name": name, "kind": unit} for unit, name in clock["timeline"]["parts"].items() if unit == "date"]
        if clock
        else []
    )
    saved = {"floors": [each["floor"] for each in continuations]} | saved
    saved |= {"calendar": clock and clock | {"columns": dates}, "predictors": []}
    for old in saved.get("by_placing", []):
        old["undated"] |= {"level": old["undated"]["level"] + old["undated"]["drift"], "drift": 0}
        saved["predictors"].append([old[place] for place in ("undated", "ahead", "within") if place in old])
    for at, continuation in enumerate(continuations):
        share, features = continuation["naive_share"], np.array(saved["features"][at])
        features[:, 0] += share * (features[:, 1] - features[:, 0])
        saved["features"][at] = np.delete(features, 1, axis=1)
        continuation["slopes"] = (1 - share) * np.array(continuation["slopes"])
        if continuation["correction"]:
            continuation["correction"]["residual_scale"] *= 1 - share
    return saved
