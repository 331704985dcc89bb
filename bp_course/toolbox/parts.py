"""The parts of a network that MATLAB reaches with braces: `net.IW{1,1}` is `net.IW[0, 0]`, and so on."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bp_helpers import Array, Network

from .fields import Strict
from .functions import TRANSFER_OF, activation_of
from .matrices import matrix
from .scaling import Settings


class Cells:
    """Named places that hold the parts themselves, so a change to a part is a change to the network."""

    def __init__(self, called: str, parts: dict[tuple[int, ...], Any]) -> None:
        self._called, self._parts = called, parts

    def __getitem__(self, index: Any) -> Any:
        key = index if isinstance(index, tuple) else (index,)
        if key == (-1,) and self._parts:  # MATLAB's {end}
            return list(self)[-1]
        for place, part in self._parts.items():
            if place in (key, (*key, 0), key[:1] if key[1:] == (0,) else key):  # a column 0 may be given or left out
                return part
        places = ", ".join(map(self._name, self._parts)) or "none"
        raise IndexError(f"There is no {self._name(key)}: indices count from 0, not 1. This network has {places}.")

    def __setitem__(self, index: Any, value: ArrayLike) -> None:
        part, name = self[index], self._name(np.ravel(index))
        if not isinstance(part, np.ndarray):
            raise TypeError(f"{name} cannot be replaced. Assign to its fields, or call newff.")
        given = matrix(value, name)
        is_vector = 1 in part.shape and given.shape == part.shape[::-1]
        if given.shape != part.shape and not is_vector:
            cure = " Transpose it." if given.shape == part.shape[::-1] else ""
            raise ValueError(f"{name} has shape {part.shape}, a row for each unit; got {np.shape(value)}.{cure}")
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
    _called = "net.layers[i]"

    def __init__(self, network: Network, index: int) -> None:
        self._network, self._index = network, index

    @property
    def size(self) -> int:
        return len(self._network.biases[self._index])

    @property
    def transferFcn(self) -> str:
        return TRANSFER_OF[self._network.activations[self._index]]

    @transferFcn.setter
    def transferFcn(self, transfer: Any) -> None:
        self._network.activations[self._index] = activation_of(transfer)

    def __repr__(self) -> str:
        return f"{self.size} {self.transferFcn}"


class Port(Strict):
    """The inputs or the outputs: the range that `newff` saw, and how they are scaled."""

    def __init__(self, called: str, ranges: Array, scaled: bool) -> None:
        self._called, self._ranges = called, ranges
        # mapminmax would pass a constant such as 2000 through. Mapped from [1999, 2001] it becomes 0, and does no harm.
        margin = ranges[:, :1] == ranges[:, 1:]
        self._settings = Settings(ranges[:, :1] - margin, ranges[:, 1:] + margin) if scaled else None

    @property
    def range(self) -> Array:
        return self._ranges

    @property
    def processFcns(self) -> list[str]:
        return ["mapminmax"] if self._settings else []

    @property
    def processSettings(self) -> list[Settings]:
        return [self._settings] if self._settings else []

    def inwards(self, rows: Array) -> Array:
        """Samples in rows, from the user's units to the network's."""
        return self._settings.scaler.scale(rows) if self._settings else rows

    def outwards(self, rows: Array) -> Array:
        return self._settings.scaler.unscale(rows) if self._settings else rows

    def __repr__(self) -> str:
        if not self._settings:
            return "not scaled"
        settings = self._settings
        rows = [f"[{low:g}, {high:g}]" for low, high in np.hstack([settings.xmin, settings.xmax])]
        listed = ", ".join(rows[:4]) + (", …" if len(rows) > 4 else "")
        return f"mapminmax, from {listed} to [{settings.ymin:g}, {settings.ymax:g}]"
