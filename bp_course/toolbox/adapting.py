"""`adapt`: one update for each sample, by the network's `learnFcn`."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import _
from bp_course.methods import State
from bp_course.methods.wrapper import Wrapper
from bp_course.training import Trainer
from bp_helpers import Array

from .caller import Results
from .data import configured, prepare
from .measures import Performance
from .net import Net, with_weights
from .trainers import momentum_rule


@dataclass
class _Learner(Wrapper):
    """Starts `rule` at full speed, and keeps the output that each sample last met."""

    full_rate: float = 0.0
    outputs: Array = field(default_factory=lambda: np.empty(0))

    def step(self, now: State) -> Array:
        self.outputs[now.samples] = now.objective.network(now.weights).predict(now.objective.X[now.samples])
        return super().step(now if now.update else replace(now, last_step=-self.full_rate * now.gradient))


def adapt(net: Net, P: ArrayLike, T: ArrayLike) -> Results:
    """`net, Y, E = adapt(net, P, T)` takes a copy of `net` through the samples in order, updating after each.

    It uses `learnFcn`, `learnParam` and `adaptParam.passes`. `Y` has the output for each column of the inputs `P` just
    before its last update, and `E` is the targets `T` less `Y`.
    """
    net = configured(net, P, T)
    data, settings, performance = prepare(net, P, T), net.learnParam, Performance(net)
    if performance.regularization or net.performFcn == "mae":
        raise ValueError(_("adapt provides neither mae nor regularization. Use train."))
    scale = performance.per_error(net.output.size)
    rule = momentum_rule(settings.lr, settings.mc if net.learnFcn == "learngdm" else 0, scale)
    learner = _Learner(rule, settings.lr * scale, np.empty_like(data.T))
    trainer = Trainer(
        [net.network], data.X, data.T, learner, loss=performance.loss, batch_size=1, allow_unreachable=True
    )
    (run,) = trainer.advance(net.adaptParam.passes, progress=True).runs()
    if run.outcome == "diverged":
        raise ValueError(_("adapt diverged. Scale P and T with mapminmax, or make net.learnParam.lr smaller."))
    Y = net.output._outwards(trainer.method.outputs)
    return Results([with_weights(net, run.network), Y.T, (data.targets - Y).T])
