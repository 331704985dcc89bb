"""The parts of a network that MATLAB reaches with braces: `net.IW{1,1}` is `net.IW[0, 0]`, and so on."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import N_, _, sentences
from bp_helpers import Network

from .fields import Strict
from .matrices import matrix
from .ports import Port
from .transfers import TRANSFER_OF, activation_of

NOT_CONFIGURED = N_("The network has no weights yet. Write net = configure(net, P, T), or net, tr = train(net, P, T).")


class Cells:
    """The field of a network that is `called` so. It holds the `parts` themselves, so changes reach the network."""

    def __init__(self, called: str, parts: dict[tuple[int, ...], Any]) -> None:
        self._called, self._parts = called, parts

    def __getitem__(self, index: Any) -> Any:
        key = index if isinstance(index, tuple) else (index,)
        if key == (-1,) and self._parts:  # MATLAB's {end}
            return list(self)[-1]
        for place, part in self._parts.items():
            if place in (key, (*key, 0), key[:1] if key[1:] == (0,) else key):  # a column 0 may be given or left out
                return part
        places = ", ".join(map(self._name, self._parts))
        raise IndexError(
            _("There is no {name}: indices count from 0, not 1. This network has [{places}].").format(
                name=self._name(key), places=places
            )
        )

    def __setitem__(self, index: Any, value: ArrayLike) -> None:
        part, name = self[index], self._name(np.ravel(index))
        if not isinstance(part, np.ndarray):
            raise TypeError(
                _("{name} cannot be replaced. Assign to its fields, or make a new network.").format(name=name)
            )
        if part.size == 0:
            raise ValueError(_(NOT_CONFIGURED))
        given = matrix(value, name)
        is_vector = 1 in part.shape and given.shape == part.shape[::-1]
        if given.shape != part.shape and not is_vector:
            problem = _("{name} has shape {shape}, a row for each unit; got {given}.").format(
                name=name, shape=part.shape, given=np.shape(value)
            )
            raise ValueError(sentences(problem, _("Transpose it.")) if given.shape == part.shape[::-1] else problem)
        part[:] = given.reshape(part.shape)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._parts.values())

    def __len__(self) -> int:
        return len(self._parts)

    def __repr__(self) -> str:
        return "\n".join(f"{self._name(place)} =\n{part}" for place, part in self._parts.items())

    def _name(self, place: Any) -> str:
        return f"net.{self._called}[{', '.join(map(str, place))}]"


class Layer(Strict):
    """The layer of `network` with this `index`. The last one's transfer function decides how `outputs` are scaled."""

    _called = "net.layers[i]"

    def __init__(self, network: Network, index: int, outputs: Port) -> None:
        self._network, self._index, self._outputs = network, index, outputs

    @property
    def size(self) -> int:
        """The number of units."""
        return len(self._network.biases[self._index])

    @property
    def transferFcn(self) -> str:
        """The name of the transfer function. It can be assigned."""
        return TRANSFER_OF[self._network.activations[self._index]]

    @transferFcn.setter
    def transferFcn(self, transfer: Any) -> None:
        self._network.activations[self._index] = activation_of(transfer)
        self._outputs._suit(self._network.activations[-1])

    def __repr__(self) -> str:
        return f"{self.size} {self.transferFcn}"
