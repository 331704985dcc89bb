"""A script's P and T, checked and made ready for `Trainer`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bp_course.training.checks import count_unreachable
from bp_helpers import ACTIVATIONS, Array

from .division import DIVIDERS, Division, divide
from .functions import TRANSFER_OF
from .matrices import check_paired, samples
from .network import Net, require_net


class Data(NamedTuple):
    """Samples in rows, scaled as the network sees them."""

    X: Array
    T: Array


def prepare(net: Net, P: ArrayLike, T: ArrayLike) -> Data:
    require_net(net)
    sizes = net.network.sizes
    X, T = samples(P, sizes[0], "P"), samples(T, sizes[-1], "T")
    check_paired(X, T)
    data = Data(net._inputs.inwards(X), net._outputs.inwards(T))
    _check_reachable(net, data.T)
    return data


def _check_reachable(net: Net, T: Array) -> None:
    output = net.network.activations[-1]
    if output != "linear" and (count := count_unreachable(output, T)):
        low, high = ACTIVATIONS[output].lowest, ACTIVATIONS[output].highest
        scaled = bool(net._outputs.processFcns)
        cure = "use newff(minmax(P), …) and scale them" if scaled else "scale the targets"
        raise ValueError(
            f"{count} of the {T.size} targets are out of reach: they run from {T.min():g} to {T.max():g}"
            f"{' once newff has scaled them' * scaled}, and a {TRANSFER_OF[output]} output stays between {low:g} and "
            f'{high:g}. Make the last transfer function "purelin", or {cure} with mapminmax(T, {low:g}, {high:g}).'
        )


def split(net: Net, data: Data, VV: Any, TV: Any) -> tuple[Division, Data, Data | None, Data | None]:
    """The division, and the training, validation and test data. VV and TV are held-out sets given separately."""
    division = divide(len(data.X), net.divideFcn, net.divideParam, net._division_seed)
    if not DIVIDERS[net.divideFcn]:
        return division, data, _given(net, VV, "VV"), _given(net, TV, "TV")
    if not (is_empty(VV) and is_empty(TV)):
        raise ValueError(f'VV and TV take the place of {net.divideFcn}: set net.divideFcn = "" to use them.')
    training, validation, test = (Data(data.X[part], data.T[part]) for part in division)
    return division, training, validation if len(validation.X) else None, test if len(test.X) else None


def is_empty(argument: Any) -> bool:
    """Scripts write [] for an argument that they skip."""
    return argument is None or (isinstance(argument, list | np.ndarray) and len(argument) == 0)


def _given(net: Net, held_out: Any, name: str) -> Data | None:
    if is_empty(held_out):
        return None
    fields = held_out if isinstance(held_out, Mapping) else getattr(held_out, "__dict__", {})
    if not {"P", "T"} <= set(fields):
        raise TypeError(f'{name} needs the fields P and T, such as {{"P": val_p, "T": val_t}}.')
    return prepare(net, fields["P"], fields["T"])
