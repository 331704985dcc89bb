"""The object that `newff` and its like make, and `sim`, which runs it."""

import copy
from typing import Any

from numpy.typing import ArrayLike

import bp_helpers as bp
from bp_course.language import N_, _, listed
from bp_helpers import Array, Network

from .division import DIVIDERS
from .fields import Strict, choose
from .matrices import samples
from .parameters import Parameters, in_use
from .parts import NOT_CONFIGURED, Cells, Layer
from .ports import Port
from .trainers import ANY_TRAINERS_FIELDS, LEARNERS, PERFORMANCE_FUNCTIONS, TRAINERS

NOT_UNPACKED = N_("Python returns all of a function's results, so write net, tr = train(net, P, T).")


class Choice:
    """A field that names one of the functions in `defaults`. As in MATLAB, assigning it resets their parameters.

    `complaint` is as for `choose`, and `tolerated` as for `Parameters`.
    """

    def __init__(self, complaint: str, defaults: dict[str, dict[str, Any]], tolerated: tuple[str, ...] = ()) -> None:
        self.complaint, self.defaults, self.tolerated = complaint, defaults, tolerated

    def __set_name__(self, _owner: type, name: str) -> None:
        self.name, self.parameters = name, name.replace("Fcn", "Param")

    def __get__(self, net: Any, _owner: type) -> Any:
        return self if net is None else vars(net)[self.name]

    def __set__(self, net: Any, value: Any) -> None:
        chosen = vars(net)[self.name] = choose(value or "", self.defaults, self.complaint)
        vars(net)[f"_{self.parameters}"] = Parameters(f"net.{self.parameters}", self.defaults[chosen], self.tolerated)


class Net(Strict):
    """A `bp.Network` under MATLAB's field names. Make one with `newff`, `fitnet` or `patternnet`.

    Parameters
    ----------
    network : bp.Network
        The weights. Until the network is configured, it has no inputs and no output units.
    inputs, outputs : Port
        Their ranges and their scaling.
    division_seed : int
        Fixes the random division, so that training again never learns from the test samples.
    weight_seed : int, optional
        Fixes the weights that `configure` draws.
    """

    _called = "net"
    _trainParam: Parameters
    _divideParam: Parameters
    _learnParam: Parameters
    _performParam: Parameters

    trainFcn = Choice(
        N_("{name!r} is not a supported trainer."),
        {name: fcn.defaults for name, fcn in TRAINERS.items()},
        ANY_TRAINERS_FIELDS,
    )
    divideFcn = Choice(N_("{name!r} is not a supported way to divide the samples."), DIVIDERS)
    learnFcn = Choice(N_("{name!r} is not a supported learning function."), LEARNERS, ("mc",))
    performFcn = Choice(N_("{name!r} is not a supported performance function."), PERFORMANCE_FUNCTIONS)
    name = ""
    plotFcns: Any = ()  # the buttons of MATLAB's training window

    def __init__(
        self, network: Network, inputs: Port, outputs: Port, division_seed: int, weight_seed: int | None = None
    ) -> None:
        self._network, self._inputs, self._outputs = network, inputs, outputs
        self._division_seed, self._weight_seed = division_seed, weight_seed
        self._adaptParam = Parameters("net.adaptParam", {"passes": 1})
        self.trainFcn, self.learnFcn, self.performFcn, self.divideFcn = "trainlm", "learngdm", "mse", ""

    @property
    def network(self) -> Network:
        """The same weights as the rest of the course holds them. It does no scaling, and its samples are rows."""
        return self._network

    @property
    def IW(self) -> Cells:
        """`IW[0, 0]` holds the first layer's weights, with a row for each unit."""
        return Cells("IW", {(0, 0): self._network.weights[0]})

    @property
    def LW(self) -> Cells:
        """`LW[i, i - 1]` holds the weights of layer i, counting from 0."""
        return Cells("LW", {(below + 1, below): W for below, W in enumerate(self._network.weights[1:])})

    @property
    def b(self) -> Cells:
        """`b[i]` holds the biases of layer i, as a column."""
        return Cells("b", {(layer,): b[:, None] for layer, b in enumerate(self._network.biases)})

    @property
    def layers(self) -> Cells:
        """`layers[i]` has the `size` and the `transferFcn` of layer i."""
        return Cells("layers", {(at,): Layer(self._network, at, self._outputs) for at in range(self.numLayers)})

    @property
    def numLayers(self) -> int:
        """The number of layers, the output layer included."""
        return len(self._network.weights)

    @property
    def numWeightElements(self) -> int:
        """The number of weights and biases."""
        return sum(part.size for part in self._network.weights + self._network.biases)

    @property
    def input(self) -> Port:
        """The inputs' `size`, `range`, `processFcns` and `processSettings`."""
        return self._inputs

    @property
    def output(self) -> Port:
        """The targets' `size`, `range`, `processFcns` and `processSettings`."""
        return self._outputs

    @property
    def inputs(self) -> Cells:
        """`inputs[0]` is `input`."""
        return Cells("inputs", {(0,): self._inputs})

    @property
    def outputs(self) -> Cells:
        """`outputs[-1]` is `output`."""
        return Cells("outputs", {(self.numLayers - 1,): self._outputs})

    @property
    def divideMode(self) -> str:
        """Always "sample": whole columns are held out."""
        return "sample"

    @divideMode.setter
    def divideMode(self, mode: str) -> None:
        # "sampletime" is the same as "sample" in a network that has no delays.
        choose(mode, ["sample", "sampletime"], N_("{name!r} is not a supported divideMode."))

    @property
    def trainParam(self) -> Parameters:
        """The settings of `trainFcn`, such as `epochs` and `goal`."""
        return self._trainParam

    @property
    def divideParam(self) -> Parameters:
        """The settings of `divideFcn`, such as `trainRatio`."""
        return self._divideParam

    @property
    def performParam(self) -> Parameters:
        """The settings of `performFcn`: `regularization` and `normalization`."""
        return self._performParam

    @property
    def learnParam(self) -> Parameters:
        """The settings of `learnFcn`, which `adapt` uses."""
        return self._learnParam

    @property
    def adaptParam(self) -> Parameters:
        """The `passes` of `adapt`."""
        return self._adaptParam

    def __call__(self, P: ArrayLike) -> Array:
        return sim(self, P)

    def __repr__(self) -> str:
        shares = [f"{name} {value}" for name, value in in_use(self.divideParam).items() if isinstance(value, float)]
        division = listed([self.divideFcn, *shares]) if DIVIDERS[self.divideFcn] else _("none held out")
        layers = " → ".join(map(repr, self.layers))
        lines = [
            _("layers:   {inputs} in → {layers}").format(inputs=self._inputs.size, layers=layers),
            _("training: {trainer} on {measure}").format(trainer=self.trainFcn, measure=self.performFcn),
            _("inputs:   {scaling}").format(scaling=self._inputs),
            _("targets:  {scaling}").format(scaling=self._outputs),
            _("samples:  {division}").format(division=division),
        ]
        return "\n".join(lines)


def with_weights(net: Net, network: Network) -> Net:
    """A copy of `net` that holds `network`. MATLAB's functions leave their argument as it was."""
    fresh = object.__new__(Net)
    parts = {name: copy.copy(value) for name, value in vars(net).items() if isinstance(value, Parameters | Port)}
    vars(fresh).update(vars(net), **parts, _network=network)
    return fresh


def require_net(net: Any, configured: bool = False) -> None:
    """Refuses `net` unless it is a toolbox network, and one that has weights if `configured` is set."""
    if isinstance(net, tuple):
        raise TypeError(_(NOT_UNPACKED))
    if not isinstance(net, Net):
        raise TypeError(
            _("This needs a network made by newff, fitnet or patternnet; got a {kind}.").format(kind=type(net).__name__)
        )
    if configured and not net.input.size:
        raise ValueError(_(NOT_CONFIGURED))


def outputs_of(net: Net, network: Network, X: Array) -> Array:
    """The outputs of `network` for the scaled samples in the rows of `X`, in the units of the targets of `net`."""
    return net._outputs._outwards(bp.forward(network, X, check=False).outputs[-1])


def sim(net: Net, P: ArrayLike) -> Array:
    """The outputs of `net` for the inputs `P`, as outputs × samples, in the targets' units. `net(P)` is the same.

    Each column of `P` is a sample. A flat list is one row, or else one sample.
    """
    require_net(net, configured=True)
    return outputs_of(net, net._network, net._inputs._inwards(samples(P, net._inputs.size, "P"))).T


def view(net: Net) -> None:
    """Prints the layers, the trainer, the scaling and the division of `net`, where MATLAB draws a diagram."""
    require_net(net)
    print(net)
