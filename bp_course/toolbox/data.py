"""A script's P and T, checked and made ready for `Trainer`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import _, sentences, written
from bp_course.training.checks import count_unreachable
from bp_helpers import ACTIVATIONS, Array

from .creation import configure
from .division import DIVIDERS, Division, divide
from .matrices import is_empty, paired
from .net import Net, require_net
from .transfers import TRANSFER_OF


class Data(NamedTuple):
    """Samples in rows: `X` and `T` scaled as the network sees them, and the `targets` in their own units."""

    X: Array
    T: Array
    targets: Array


def configured(net: Net, P: ArrayLike, T: ArrayLike) -> Net:
    """`net` itself if it has weights, and otherwise a copy that is configured for `P` and `T`."""
    require_net(net)
    return net if net.input.size else configure(net, P, T)


def prepare(net: Net, P: ArrayLike, T: ArrayLike) -> Data:
    """The inputs `P` and the targets `T`, if `net` can learn them."""
    inputs, targets = paired(P, T, net.input.size, net.output.size)
    scaled = net.input._inwards(inputs), net.output._inwards(targets), targets
    data = Data(*map(np.ascontiguousarray, scaled))  # training reads rows, and is far slower on a transposed view
    _check_probabilities(net, targets)
    _check_reachable(net, data.T)
    return data


def split(net: Net, data: Data, VV: Any, TV: Any) -> tuple[Division, Data, Data | None, Data | None]:
    """How `net` divides the `data`, and the training, validation and test data. `VV` and `TV` replace the last two."""
    division = divide(len(data.X), net.divideFcn, net.divideParam, net._division_seed)
    if not DIVIDERS[net.divideFcn]:
        return division, data, _given(net, VV, "VV"), _given(net, TV, "TV")
    if not (is_empty(VV) and is_empty(TV)):
        raise ValueError(
            _('VV and TV take the place of {divideFcn}: set net.divideFcn = "" to use them.').format(
                divideFcn=net.divideFcn
            )
        )
    training, validation, test = (Data(*(values[part] for values in data)) for part in division)
    return division, training, validation if len(validation.X) else None, test if len(test.X) else None


def _check_probabilities(net: Net, T: Array) -> None:
    output = net.network.activations[-1]
    if net.performFcn == "crossentropy" and output not in ("softmax", "sigmoid"):
        raise ValueError(
            _(
                'crossentropy needs probabilities. Write net.layers[-1].transferFcn = "softmax", or "logsig" for one '
                'output. Or use net.performFcn = "mse".'
            )
        )
    if (output == "softmax" or net.performFcn == "crossentropy") and not 0 <= T.min() <= T.max() <= 1:
        raise ValueError(
            _(
                "The targets of a classifier must be 0 or 1, but these run from {lowest} to {highest}. Turn class "
                "numbers into targets with ind2vec, and make the network again. To predict amounts, use fitnet."
            ).format(lowest=written(T.min()), highest=written(T.max()))
        )
    if output == "softmax" and (T.shape[1] == 1 or np.abs(T.sum(axis=1) - 1).max() > 1e-5):
        raise ValueError(
            _(
                "A softmax output needs a row of T for each class, and each column of T must add up to 1. For one row, "
                'or if a sample can be in several classes or in none, write net.layers[-1].transferFcn = "logsig".'
            )
        )


def _check_reachable(net: Net, T: Array) -> None:
    output = net.network.activations[-1]
    if output == "linear" or not (count := count_unreachable(output, T)):
        return
    low, high, name = ACTIVATIONS[output].lowest, ACTIVATIONS[output].highest, TRANSFER_OF[output]
    problem = _(
        "{count} of the {total} targets are out of reach: a {name} output stays between {low:g} and {high:g}."
    ).format(count=count, total=T.size, name=name, low=low, high=high)
    if net.output._settings:
        advice = _(
            "Once the network has scaled them, they run from {lowest} to {highest}. Make the last transfer "
            'function "purelin", or make the network again from these targets, with mapminmax.'
        ).format(lowest=written(T.min()), highest=written(T.max()))
    else:
        advice = _(
            'They run from {lowest} to {highest}. Make the last transfer function "purelin", or scale the targets '
            "with mapminmax(T, {low:g}, {high:g})."
        ).format(lowest=written(T.min()), highest=written(T.max()), low=low, high=min(high, 1))
    raise ValueError(sentences(problem, advice))


def _given(net: Net, held_out: Any, name: str) -> Data | None:
    if is_empty(held_out):
        return None
    fields = held_out if isinstance(held_out, Mapping) else getattr(held_out, "__dict__", {})
    if not {"P", "T"} <= set(fields):
        raise TypeError(
            _(
                '{name} needs the fields P and T, such as {{"P": val_p, "T": val_t}}. Error weights are not provided.'
            ).format(name=name)
        )
    return prepare(net, fields["P"], fields["T"])
