"""`trainParam`, `divideParam` and their like: named numbers with defaults, checked as they are assigned."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from bp_course.checks import require_between, require_one_of, whole_number
from bp_course.language import _

from .fields import refuse_field

# Each output's residuals are measured as if its targets spanned this much.
NORMALIZATIONS = {"none": None, "standard": 2, "percent": 1}


def _between(low: float, high: float = np.inf) -> Callable[[str, Any], float]:
    def checked(name: str, value: Any) -> float:
        if np.size(value) != 1:
            raise ValueError(_("{name} must be one number; got {value!r}.").format(name=name, value=value))
        require_between(name, value, low, high)
        return float(np.ravel(value)[0])

    return checked


def _limit(check: Callable[[str, Any], float]) -> Callable[[str, Any], float]:
    """Lets infinity or NaN, MATLAB's two ways to say "never", through as infinity."""
    return lambda name, value: np.inf if isinstance(value, float) and not value < np.inf else check(name, value)


def _switch(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise ValueError(_("{name} must be True or False; got {value!r}.").format(name=name, value=value))
    return bool(value)


def _indices(name: str, value: Any) -> Any:
    return np.array([whole_number(f"{name}[i]", index, 0) for index in np.ravel(value)], dtype=int)


def _normalization(name: str, value: Any) -> str:
    require_one_of(name, value, NORMALIZATIONS)
    return str(value)


CHECKS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(["goal", "min_grad", "lr", "lambda_", "trainRatio", "valRatio", "testRatio"], _between(0)),
    **dict.fromkeys(["mc", "lr_dec", "delt_dec", "mu_dec"], _between(0, 1)),
    **dict.fromkeys(["lr_inc", "max_perf_inc", "delt_inc", "mem_reduc"], _between(1)),
    **dict.fromkeys(["mu", "mu_max", "delta0", "deltamax"], _between(1e-20)),
    **dict.fromkeys(["showWindow", "showCommandLine"], _switch),
    **dict.fromkeys(["trainInd", "valInd", "testInd"], _indices),
    "mu_inc": _between(1.01),
    "sigma": _between(1e-12),
    "regularization": _between(0, 0.9999),
    "ratio": _between(0.0001, 1),
    "normalization": _normalization,
    "epochs": partial(whole_number, least=0),
    "passes": partial(whole_number, least=1),
    "max_fail": _limit(partial(whole_number, least=0)),
    "show": _limit(partial(whole_number, least=1)),
    "time": _limit(_between(0)),
}


class Parameters:
    """The fields of `defaults`, and no others but `tolerated` ones, which scripts set to no effect.

    `called` is how a script refers to the object.
    """

    def __init__(self, called: str, defaults: Mapping[str, Any], tolerated: Sequence[str] = ()) -> None:
        vars(self).update(defaults, _called=called, _defaults=defaults, _tolerated=tolerated)

    def __getattr__(self, name: str) -> Any:
        refuse_field(vars(self).get("_called", ""), name, vars(self).get("_defaults", ()))

    def __setattr__(self, name: str, value: Any) -> None:
        if not self._defaults:
            raise AttributeError(
                _('{owner} has no fields yet. First set net.divideFcn, to "dividerand" say.').format(owner=self._called)
            )
        if name not in self._defaults and name not in self._tolerated:
            refuse_field(self._called, name, dict.fromkeys([*self._defaults, *self._tolerated]))
        vars(self)[name] = CHECKS[name](f"{self._called}.{name}", value)

    def __copy__(self) -> "Parameters":
        fresh = object.__new__(Parameters)
        vars(fresh).update(vars(self))
        return fresh

    def __repr__(self) -> str:
        return "\n".join(f"{name:>16}: {value}" for name, value in in_use(self).items())


def in_use(parameters: Parameters) -> dict[str, Any]:
    """The fields of `parameters` that have an effect, with their values."""
    return {name: getattr(parameters, name) for name in parameters._defaults}


def unused(parameters: Parameters) -> list[str]:
    """The tolerated fields of `parameters` that have been assigned."""
    return [name for name in vars(parameters) if name not in parameters._defaults and name[0] != "_"]
