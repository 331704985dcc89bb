"""The object that `newff` makes, and `sim`, which runs it."""

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_helpers import Array, Network

from .division import DIVIDERS
from .fields import Strict, choose
from .matrices import samples
from .parameters import Parameters
from .parts import Cells, Layer, Port
from .trainers import ANY_TRAINERS_FIELDS, LEARNERS, TRAINERS


class Choice:
    """A field that names a function. As in MATLAB, assigning it resets that function's parameters."""

    def __init__(self, what: str, defaults: dict[str, dict[str, Any]], tolerated: tuple[str, ...] = ()) -> None:
        self.what, self.defaults, self.tolerated = what, defaults, tolerated

    def __set_name__(self, _: type, name: str) -> None:
        self.name, self.parameters = name, name.replace("Fcn", "Param")

    def __get__(self, net: Any, _: type) -> Any:
        return self if net is None else vars(net)[self.name]

    def __set__(self, net: Any, value: Any) -> None:
        chosen = vars(net)[self.name] = choose(value or "", self.defaults, self.what)
        vars(net)[f"_{self.parameters}"] = Parameters(f"net.{self.parameters}", self.defaults[chosen], self.tolerated)


class Net(Strict):
    """A `bp.Network` under MATLAB's field names. Make one with `newff`."""

    _called = "net"
    _trainParam: Parameters
    _divideParam: Parameters
    _learnParam: Parameters

    trainFcn = Choice("trainer", {name: fcn.defaults for name, fcn in TRAINERS.items()}, ANY_TRAINERS_FIELDS)
    divideFcn = Choice("way to divide the samples", DIVIDERS)
    learnFcn = Choice("learning function", LEARNERS, ("mc",))
    performFcn = Choice("performance function", {"mse": {}, "sse": {}})

    def __init__(self, network: Network, inputs: Port, outputs: Port, division_seed: int) -> None:
        self._network, self._inputs, self._outputs, self._division_seed = network, inputs, outputs, division_seed
        self._adaptParam = Parameters("net.adaptParam", {"passes": 1})

    @property
    def network(self) -> Network:
        """The same weights as the rest of the course holds them. It knows nothing of the newer form's scaling."""
        return self._network

    @property
    def IW(self) -> Cells:
        return Cells("IW", {(0, 0): self._network.weights[0]})

    @property
    def LW(self) -> Cells:
        return Cells("LW", {(below + 1, below): W for below, W in enumerate(self._network.weights[1:])})

    iw, lw = IW, LW  # MATLAB lets these pass, and many scripts use them

    @property
    def b(self) -> Cells:
        return Cells("b", {(layer,): b[:, None] for layer, b in enumerate(self._network.biases)})

    @property
    def layers(self) -> Cells:
        return Cells("layers", {(layer,): Layer(self._network, layer) for layer in range(self.numLayers)})

    @property
    def numLayers(self) -> int:
        return len(self._network.weights)

    @property
    def inputs(self) -> Cells:
        return Cells("inputs", {(0,): self._inputs})

    @property
    def outputs(self) -> Cells:
        return Cells("outputs", {(self.numLayers - 1,): self._outputs})

    @property
    def trainParam(self) -> Parameters:
        return self._trainParam

    @property
    def divideParam(self) -> Parameters:
        return self._divideParam

    @property
    def learnParam(self) -> Parameters:
        return self._learnParam

    @property
    def adaptParam(self) -> Parameters:
        return self._adaptParam

    def __call__(self, P: ArrayLike) -> Array:
        return sim(self, P)

    def __repr__(self) -> str:
        shares = [f"{name} {getattr(self.divideParam, name)}" for name in DIVIDERS[self.divideFcn] if "Ratio" in name]
        division = ", ".join([self.divideFcn, *shares]) if DIVIDERS[self.divideFcn] else "none held out"
        return (
            f"layers:   {self._network.sizes[0]} in → {' → '.join(map(repr, self.layers))}\n"
            f"training: {self.trainFcn} on {self.performFcn}\n"
            f"inputs:   {self._inputs}\n"
            f"targets:  {self._outputs}\n"
            f"samples:  {division}"
        )


def with_weights(net: Net, network: Network) -> Net:
    """A copy of `net` round another network. MATLAB's functions leave their argument as it was."""
    fresh = copy.copy(net)
    fresh._network = network
    for name, value in vars(net).items():
        if isinstance(value, Parameters):
            setattr(fresh, name, copy.copy(value))
    return fresh


def require_net(net: Any) -> None:
    if not isinstance(net, Net):
        raise TypeError(
            f"This needs a network made by newff, not a {type(net).__name__}. "
            "Python returns all of a function's results, so write net, tr = train(net, P, T)."
        )


def sim(net: Net, P: ArrayLike) -> Array:
    """The outputs, one column for each sample, in the targets' own units."""
    require_net(net)
    try:
        return net._outputs.outwards(net._network.predict(net._inputs.inwards(np.asarray(P).T))).T
    except ValueError as problem:
        refusal = problem
    samples(P, net._network.sizes[0], "P")  # `predict` complains in the course's layout, and this in MATLAB's
    raise refusal
