"""Reads a saved model of any kind and any version."""

import json
from typing import Any

from bp_course.files import FilePath
from bp_course.language import _

from .classifying import ClassModel
from .forecasting import HorizonModel, RegressionModel
from .forecasting.model import Placing
from .learning.columns import Input
from .learning.model import FORMAT, VERSION, Model
from .tables.cells import existing_file

KINDS: dict[str, Any] = {kind.KIND: kind for kind in (RegressionModel, HorizonModel, ClassModel)}


def load_model(path: FilePath) -> Model:
    """Read a model that `save` wrote, in this release or an earlier one. It is plain data, so no code is run.

    Parameters
    ----------
    path : str or path
        The JSON file.

    Returns
    -------
    Model
        With `predict(new)` and `outside(new)`. A classifier has `probabilities(new)` too.
    """
    version = None
    try:
        saved = json.loads(existing_file(path).read_bytes())
        version = saved["version"]
        if saved["format"] == FORMAT and version in range(1, VERSION + 1):
            saved = _from_version_1(saved) if version == 1 else saved
            model = KINDS[saved["kind"]].load([Input(**entry) for entry in saved["inputs"]], saved)
            if len(model.targets) and model.check():
                return model
            raise ValueError(_("Its numbers give no prediction."))
    except KeyError as key:
        raise ValueError(
            _("{path} cannot be read as a saved model of version {version}: it lacks {key}.").format(
                path=path, version=version, key=key
            )
        ) from None
    except (ValueError, TypeError, LookupError, AttributeError) as problem:
        raise ValueError(
            _("{path} cannot be read as a saved model. {problem}").format(path=path, problem=problem)
        ) from None
    raise ValueError(
        _("{path} is {format!r} version {version}, and this course reads versions 1 to {latest}.").format(
            path=path, format=saved["format"], version=version, latest=VERSION
        )
    )


def _from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had one predictor for each target, with its scaling among its other fields."""
    by_placing = []
    for predictor in saved["predictors"]:
        scaling = {name: predictor[name] for name in ("centre", "scale", "lowest", "highest")}
        by_placing.append({Placing.UNDATED: predictor | {"scaling": scaling, "drift": 0.0}})
    return saved | {
        "kind": RegressionModel.KIND,
        "by_placing": by_placing,
        "floors": [None] * len(by_placing),
        "clock": None,
    }
