"""Each of MATLAB's trainers as one of the course's rules, with its defaults."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bp_course.methods import AdaptiveRate, BayesianRegularisation, LevenbergMarquardt, Method, Momentum, Rprop

from .parameters import Parameters


class TrainFcn(NamedTuple):
    defaults: dict[str, Any]
    # The second argument is perf / E. MATLAB's gradient is that of perf, so its rates are multiplied by this.
    rule: Callable[[Parameters, float], Method]
    traces: dict[str, str] = {}  # fields of the training record, and the rule's attributes that fill them


def perf_per_error(performFcn: str, errors: int) -> float:
    """perf / E. The course's E is ½Σe², sse is Σe², and mse is Σe² over the number of errors."""
    return 2 / errors if performFcn == "mse" else 2


def momentum_rule(lr: float, mc: float, scale: float) -> Momentum:
    return Momentum((1 - mc) * lr * scale, mc)


def _adaptive(p: Parameters, mc: float, scale: float) -> Method:
    return AdaptiveRate(p.lr * scale, mc, grow=p.lr_inc, shrink=p.lr_dec, most_rise=p.max_perf_inc)


def _resilient(p: Parameters, _: float) -> Method:
    # The first epoch counts as "same sign", so the step has grown once before it is first taken.
    return Rprop(p.delta0 * p.delt_inc, p.delt_inc, p.delt_dec, smallest_step=0, largest_step=p.deltamax, undo=False)


_ALL = {
    "epochs": 1000,
    "goal": 0.0,
    "time": np.inf,
    "min_grad": 1e-5,
    "max_fail": 6,
    "show": np.inf,
    "showWindow": True,
    "showCommandLine": False,
}
_ADAPTIVE = {**_ALL, "lr": 0.01, "lr_inc": 1.05, "lr_dec": 0.7, "max_perf_inc": 1.04}
_DAMPED = {**_ALL, "min_grad": 1e-7, "mu": 0.001, "mu_dec": 0.1, "mu_inc": 10.0, "mu_max": 1e10}

TRAINERS = {
    "traingd": TrainFcn({**_ALL, "lr": 0.01}, lambda p, scale: momentum_rule(p.lr, 0, scale)),
    "traingdm": TrainFcn({**_ALL, "lr": 0.01, "mc": 0.9}, lambda p, scale: momentum_rule(p.lr, p.mc, scale)),
    "traingda": TrainFcn(_ADAPTIVE, lambda p, scale: _adaptive(p, 0, scale), {"lr": "learning_rate"}),
    "traingdx": TrainFcn({**_ADAPTIVE, "mc": 0.9}, lambda p, scale: _adaptive(p, p.mc, scale), {"lr": "learning_rate"}),
    "trainrp": TrainFcn({**_ALL, "delta0": 0.07, "delt_inc": 1.2, "delt_dec": 0.5, "deltamax": 50.0}, _resilient),
    "trainlm": TrainFcn(_DAMPED, lambda p, _: LevenbergMarquardt(p.mu, p.mu_dec, p.mu_inc, p.mu_max), {"mu": "mu"}),
    "trainbr": TrainFcn(
        {**_DAMPED, "mu": 0.005, "max_fail": np.inf},
        lambda p, _: BayesianRegularisation(p.mu, p.mu_dec, p.mu_inc, p.mu_max),
        {"mu": "mu", "gamk": "effective_parameters"},
    ),
}

# Scripts often set another trainer's field, such as lr for trainlm. `train` says that it had no effect.
ANY_TRAINERS_FIELDS = (*(name for trainer in TRAINERS.values() for name in trainer.defaults), "mem_reduc")

LEARNERS: dict[str, dict[str, Any]] = {"learngd": {"lr": 0.01}, "learngdm": {"lr": 0.01, "mc": 0.9}}
