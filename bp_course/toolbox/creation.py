"""Making a network: `newff` in both its forms, the functions that replaced it, `configure` and `init`."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_course.checks import whole_number
from bp_course.language import _, listed
from bp_helpers import Array, Network

from .matrices import is_empty, matrix, paired
from .net import Net, require_net, with_weights
from .nguyen_widrow import nguyen_widrow
from .ports import Port, statistics_of
from .seeding import generator_for
from .transfers import activation_of

INPUTS, OUTPUTS = "net.inputs[0]", "net.outputs[-1]"
NEWFF_ARGUMENTS = ("S", "TF", "BTF", "BLF", "PF", "IPF", "OPF", "DDF")


def newff(
    first: ArrayLike,
    second: ArrayLike,
    *rest: Any,
    S: Any = None,
    TF: Any = None,
    BTF: str | None = None,
    BLF: str | None = None,
    PF: str | None = None,
    IPF: Sequence[str] | None = None,
    OPF: Sequence[str] | None = None,
    DDF: str | None = None,
    seed: int | None = None,
) -> Net:
    """A feed-forward network with Nguyen–Widrow weights.

    Older form, `newff(PR, S, TF, BTF, BLF, PF)`: nothing is scaled or held out, and every layer is tansig by default.

    Newer form, `newff(P, T, S, TF, BTF, BLF, PF, IPF, OPF, DDF)`: a purelin output layer is added. Inputs and targets
    are scaled by mapminmax, and 30% of the samples are held out. Print the network to see how.

    Parameters
    ----------
    first, second
        Older form: PR, which is `minmax(P)`, and S, the size of every layer. Newer form: the inputs P and the
        targets T, with a column for each sample.
    *rest
        The arguments below, in MATLAB's order. [] skips one.
    S : int or list of int
        The newer form's hidden sizes. The default is no hidden layer.
    TF : list of str
        The transfer function of each layer.
    BTF, BLF, PF : str
        The trainer, the learning function and the performance function: "trainlm", "learngdm" and "mse".
    IPF, OPF : list of str
        The `processFcns` of the inputs and of the outputs. Here [] means no scaling.
    DDF : str
        The `divideFcn`, where "" means no division.
    seed : int, optional
        Fixes the weights and the division, in place of `rng`.

    Examples
    --------
    >>> newff([[-2, 2]], [5, 1], ["tansig", "purelin"], "traingdx").numWeightElements
    16
    """
    keywords = zip(NEWFF_ARGUMENTS, (S, TF, BTF, BLF, PF, IPF, OPF, DDF), strict=True)
    named = {name: value for name, value in keywords if value is not None}
    is_newer = "S" in named or _is_newer(matrix(first, "P"), second, rest)
    names = NEWFF_ARGUMENTS if is_newer else NEWFF_ARGUMENTS[1:]
    if len(rest) > len(names) or set(names[: len(rest)]) & set(named):
        raise TypeError(
            _("After its first two arguments, this form of newff takes each of {names} once.").format(
                names=listed(names)
            )
        )
    given = dict(zip(names, rest, strict=False)) | named
    net = (_newer if is_newer else _older)(first, second, given, generator_for(seed))
    for argument, field in (("BTF", "trainFcn"), ("BLF", "learnFcn"), ("PF", "performFcn")):
        if given.get(argument):
            setattr(net, field, given[argument])
    if not is_empty(divider := given.get("DDF")) or is_newer:
        net.divideFcn = "dividerand" if is_empty(divider) else divider
    return net


def feedforwardnet(hiddenSizes: Any = 10, trainFcn: str = "trainlm", *, seed: int | None = None) -> Net:
    """A network with tansig layers of the sizes in `hiddenSizes` and a purelin output, for the trainer `trainFcn`.

    It has no weights until `train` or `configure` sees data. Inputs and targets are scaled by mapminmax, and 30% of the
    samples are held out. A `seed` fixes the weights and the division, in place of `rng`.
    """
    hidden = _sizes(hiddenSizes)
    weights = [np.zeros((units, inputs)) for inputs, units in pairwise([0, *hidden, 0])]
    network = Network(weights, [np.zeros(len(W)) for W in weights], ["tanh"] * len(hidden) + ["linear"])
    inputs, outputs = (Port(called, np.empty((0, 4)), ["mapminmax"]) for called in (INPUTS, OUTPUTS))
    net = Net(network, inputs, outputs, _division_seed(generator_for(seed)), seed)
    net.trainFcn, net.divideFcn = trainFcn, "dividerand"
    return net


def fitnet(hiddenSizes: Any = 10, trainFcn: str = "trainlm", *, seed: int | None = None) -> Net:
    """A network for regression: `feedforwardnet`, with the same `hiddenSizes`, `trainFcn` and `seed`."""
    return feedforwardnet(hiddenSizes, trainFcn, seed=seed)


def patternnet(
    hiddenSizes: Any = 10, trainFcn: str = "trainscg", performFcn: str = "crossentropy", *, seed: int | None = None
) -> Net:
    """A classifier with a softmax output. `hiddenSizes`, `trainFcn` and `seed` are as for `feedforwardnet`.

    `performFcn` names its loss. Its targets have a row for each class, as `ind2vec` gives. One row of 0 and 1 gets a
    logsig output instead.
    """
    net = feedforwardnet(hiddenSizes, trainFcn, seed=seed)
    net.layers[-1].transferFcn, net.performFcn = "softmax", performFcn
    return net


def configure(net: Net, P: ArrayLike, T: ArrayLike) -> Net:
    """A copy of `net` with new weights, and with the sizes and the scaling that suit the inputs `P` and targets `T`."""
    require_net(net)
    P, T = _examples(P, T)
    *hidden, last = net.network.activations
    last = "sigmoid" if last == "softmax" and len(T) == 1 else last
    inputs = Port(INPUTS, statistics_of(P), net.input.processFcns)
    outputs = Port(OUTPUTS, statistics_of(T), net.output.processFcns, last)
    sizes = [*net.network.sizes[1:-1], len(T)]
    fresh = with_weights(net, _start(inputs, sizes, [*hidden, last], generator_for(net._weight_seed)))
    fresh._inputs, fresh._outputs = inputs, outputs
    return fresh


def init(net: Net, seed: int | None = None) -> Net:
    """A copy of `net` with new Nguyen–Widrow weights. A `seed` fixes them, in place of `rng`."""
    require_net(net)
    network = net.network
    if net.input.size:
        return with_weights(net, _start(net.input, network.sizes[1:], network.activations, generator_for(seed)))
    fresh = with_weights(net, network.copy())
    fresh._weight_seed = seed
    return fresh


def _is_newer(first: Array, second: Any, rest: tuple) -> bool:
    """A third argument of numbers is S. With none, it is the newer form unless the first two look like PR and S."""
    if rest and np.size(rest[0]):
        return np.asarray(rest[0]).dtype.kind in "iuf"
    return first.shape[1] != 2 and (bool(rest) or max(first.shape) in np.shape(second))


def _older(PR: ArrayLike, S: Any, given: dict[str, Any], generator: np.random.Generator) -> Net:
    ranges = matrix(PR, "PR")
    if not _are_ranges(ranges):
        raise ValueError(
            _(
                "PR needs a row [min, max] for each input, as minmax(P) gives; got shape {shape}, beginning {first}. "
                "For the newer form, give the targets and the hidden size: newff(P, T, 10)."
            ).format(shape=ranges.shape, first=ranges[0, :3].tolist())
        )
    if not (sizes := _sizes(S)):
        raise ValueError(_("S needs the size of each layer, the output layer included, such as [8, 2]."))
    activations = _activations(given.get("TF"), ["tansig"] * len(sizes))
    inputs = Port(INPUTS, statistics_of(ranges), given.get("IPF", []))
    outputs = Port(OUTPUTS, np.full((sizes[-1], 4), np.nan), given.get("OPF", []), activations[-1])
    return Net(_start(inputs, sizes, activations, generator), inputs, outputs, _division_seed(generator))


def _newer(P: ArrayLike, T: ArrayLike, given: dict[str, Any], generator: np.random.Generator) -> Net:
    P, T = _examples(P, T)
    hidden = _sizes(given.get("S", []))
    activations = _activations(given.get("TF"), ["tansig"] * len(hidden) + ["purelin"])
    inputs = Port(INPUTS, statistics_of(P), given.get("IPF", ["mapminmax"]))
    outputs = Port(OUTPUTS, statistics_of(T), given.get("OPF", ["mapminmax"]), activations[-1])
    return Net(_start(inputs, [*hidden, len(T)], activations, generator), inputs, outputs, _division_seed(generator))


def _examples(P: ArrayLike, T: ArrayLike) -> tuple[Array, Array]:
    """Data to take sizes and ranges from. Scripts also give minmax(P) for P, with T or with minmax(T)."""
    P, T = matrix(P, "P"), matrix(T, "T")
    if _are_ranges(P) and (len(T) < T.shape[1] or _are_ranges(T)):
        return P, T
    paired(P, T)
    if len(P) == len(T) > 2 * P.shape[1]:
        raise ValueError(
            _(
                "P and T both have shape {shape}, which means {inputs} inputs and only {samples} sample(s): each "
                "column is one sample. Transpose them, as P.T and T.T. If you meant it, use newff(minmax(P), sizes)."
            ).format(shape=P.shape, inputs=len(P), samples=P.shape[1])
        )
    return P, T


def _are_ranges(values: Array) -> bool:
    return values.shape[1] == 2 and bool(np.all(values[:, 0] <= values[:, 1]))


def _start(inputs: Port, sizes: Sequence[int], activations: Sequence[str], generator: np.random.Generator) -> Network:
    return nguyen_widrow(inputs._inwards(inputs.range.T).T, sizes, activations, generator)


def _division_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**32))


def _sizes(S: Any) -> list[int]:
    return [whole_number("S[i]", size, 1) for size in np.ravel(S).tolist()]


def _activations(TF: Any, defaults: Sequence[str]) -> list[str]:
    """Layers that TF does not reach keep their default."""
    if isinstance(TF, set):
        raise TypeError(_('Python\'s braces make a set, which loses its order. Write TF as ["tansig", "purelin"].'))
    given = [activation_of(transfer) for transfer in ([] if TF is None else np.ravel(TF).tolist())]
    if len(given) > len(defaults):
        raise ValueError(
            _(
                "TF names {given} transfer functions for {layers} layer(s). In newff(PR, S, TF), S includes the output "
                "layer; in newff(P, T, S, TF) it does not."
            ).format(given=len(given), layers=len(defaults))
        )
    return [*given, *map(activation_of, defaults[len(given) :])]
