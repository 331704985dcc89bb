"""Finds the numbers in a learner's objects, changes them, and puts everything back."""

import inspect
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from types import CellType, FunctionType, MethodType, SimpleNamespace
from typing import Any

import numpy as np

from bp_helpers import Array


def _is_library(name: str) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    return name.partition(".")[0] in sys.stdlib_module_names or ("-packages" in file and not name.startswith("bp_"))


def _is_sequence(thing: Any) -> bool:
    return isinstance(thing, list | tuple) or (isinstance(thing, np.ndarray) and thing.dtype == object)


def members(thing: Any) -> dict[Any, Any]:
    """What a container, or an object of the learner's, holds. A function holds the global names that it uses."""
    if isinstance(thing, dict) or _is_sequence(thing):
        return dict(thing if isinstance(thing, dict) else enumerate(thing))
    if isinstance(thing, FunctionType):
        codes = [thing.__code__, *filter(inspect.iscode, thing.__code__.co_consts)]
        names = [] if _is_library(thing.__module__ or "") else [name for code in codes for name in code.co_names]
        return {name: thing.__globals__[name] for name in names if name in thing.__globals__}
    if isinstance(thing, CellType | SimpleNamespace) or not _is_library(type(thing).__module__):
        slots = ["cell_contents"] if isinstance(thing, CellType) else getattr(thing, "__slots__", ())
        with suppress(ValueError):  # an empty cell
            return getattr(thing, "__dict__", {}) | {name: getattr(thing, name, None) for name in slots}
    return {}


def _member(thing: Any, key: Any) -> Any:
    thing = thing.__globals__ if isinstance(thing, FunctionType) else thing
    return thing[key] if isinstance(thing, dict) or _is_sequence(thing) else getattr(thing, key)


def _assign(thing: Any, key: Any, value: Any) -> None:
    if isinstance(thing, FunctionType):
        thing.__globals__[key] = value
    elif isinstance(thing, dict | list | tuple | np.ndarray):
        thing[key] = value  # type: ignore[index]
    else:
        object.__setattr__(thing, key, value)


@dataclass(eq=False)
class Leaf:
    """An array, a nested list of numbers or one number. It is found by its `path`, as a step may replace it."""

    root: Any
    path: tuple[Any, ...]
    name: str

    @property
    def held(self) -> Any:
        return reduce(_member, self.path, self.root)

    def read(self) -> Array:
        return np.array(self.held, dtype=float)

    def put(self, index: tuple[int, ...], value: float) -> None:
        if isinstance(self.held, np.ndarray):
            self.held[index] = value
        else:
            *route, last = self.path + index
            _assign(reduce(_member, route, self.root), last, float(value))

    def write(self, values: Array) -> None:
        if isinstance(self.held, np.ndarray):
            self.held[...] = values
        else:
            for index, value in np.ndenumerate(values):
                self.put(index, value)


def _shape_of_numbers(thing: Any) -> tuple[int, ...] | None:
    if isinstance(thing, np.ndarray | np.generic | float | int):
        return np.shape(thing) if np.asarray(thing).dtype.kind in "fiu" and np.size(thing) else None
    if isinstance(thing, list) and not any(isinstance(item, np.ndarray | dict) for item in thing):
        shapes = set(map(_shape_of_numbers, thing))
        if len(shapes) == 1 and (shape := shapes.pop()) is not None:
            return (len(thing), *shape)
    return None


def leaves(root: Any, in_functions: bool = False) -> list[Leaf]:
    """The numbers in `root`, in order, named as code would reach them."""
    seen = set()

    def below(thing: Any, path: tuple[Any, ...], name: str) -> Iterator[Leaf]:
        if id(thing) in seen or (inspect.isroutine(thing) and not in_functions):
            return
        if not np.isscalar(thing):
            seen.add(id(thing))
        if (path or isinstance(thing, np.ndarray)) and _shape_of_numbers(thing) is not None:
            yield Leaf(root, path, name or "parameters")
            return
        for key, value in members(thing).items():
            inner = f"{name}.{key}".lstrip(".") if isinstance(key, str) else f"{name or 'parameters'}[{key}]"
            yield from below(value, (*path, key), inner)

    return list(below(root, (), ""))


class Snapshot:
    """All that the `roots` can reach, also through a function's variables, where an optimiser's state may be."""

    def __init__(self, *roots: Any) -> None:
        self.holders: list[tuple[Any, dict[Any, Any]]] = []
        self.arrays: list[tuple[Array, Array]] = []
        self.generators: list[partial[None]] = []
        seen, waiting = {}, [*roots, np.random, random]
        while waiting:
            thing = waiting.pop()
            if not (np.isscalar(thing) or id(thing) in seen):
                seen[id(thing)] = thing
                waiting += self._note(thing)

    def _note(self, thing: Any) -> list[Any]:
        """Saves `thing`, and gives what it leads to."""
        if isinstance(thing, np.ndarray) and thing.dtype != object:
            self.arrays.append((thing, thing.copy()))
        elif isinstance(thing, np.random.Generator):
            self.generators.append(partial(setattr, thing.bit_generator, "state", thing.bit_generator.state))
        elif thing is np.random or isinstance(thing, np.random.RandomState):
            self.generators.append(partial(thing.set_state, thing.get_state()))
        elif thing is random or type(thing) is random.Random:
            self.generators.append(partial(thing.setstate, thing.getstate()))
        elif isinstance(thing, MethodType):
            return [thing.__self__, thing.__func__]
        elif isinstance(thing, partial):
            return [thing.func, thing.args, thing.keywords]
        elif (held := members(thing)) or isinstance(thing, list | dict | FunctionType):
            self.holders.append((thing, held))
            if isinstance(thing, FunctionType):
                return [*held.values(), thing.__closure__, thing.__defaults__]
            return [*held.values(), *filter(inspect.isfunction, vars(type(thing)).values())]
        return []

    def again(self) -> "Snapshot":
        """The same things, as they are now."""
        return Snapshot(*(holder for holder, _held in self.holders))

    def replace(self, old: Array, new: Array) -> None:
        """Puts `new` wherever `old` was held, except in a tuple."""
        for holder, held in self.holders:
            for key in [key for key, value in held.items() if value is old and not isinstance(holder, tuple)]:
                _assign(holder, key, new)

    def restore(self) -> None:
        """Puts back every array, attribute and item. Random numbers go on, so that a random loss shows itself."""
        for array, saved in self.arrays:
            if array.flags.writeable:
                array[...] = saved
        for holder, held in self.holders:
            if isinstance(holder, list):
                holder[:] = held.values()
                continue
            now = members(holder)
            for key in now.keys() - held.keys():
                getattr(holder, "__globals__", getattr(holder, "__dict__", holder)).pop(key, None)
            for key in [key for key, value in held.items() if key not in now or now[key] is not value]:
                _assign(holder, key, held[key])

    def __enter__(self) -> "Snapshot":
        return self

    def __exit__(self, *_error: object) -> None:
        self.restore()
        for rewind in self.generators:
            rewind()
