"""Runs JavaScript: in the browser's own engine under Pyodide, and elsewhere in the V8 that mini-racer brings."""

import atexit
import json
import os
import sys
import threading
from collections.abc import Sequence
from functools import cache
from importlib import resources
from itertools import accumulate
from typing import Any

import numpy as np

from bp_helpers import Array

_SOURCE = (resources.files(__package__) / "engine.js").read_text(encoding="utf-8")


class _Browser:
    # What one call costs, and how much longer NumPy takes than `MatrixBackend` estimates.
    call_nanoseconds, numpy_slowdown = 20_000, 3

    def __init__(self) -> None:
        from pyodide.code import run_js

        self._engine = run_js(_SOURCE)

    def add(self, source: str) -> int:
        return int(self._engine.add(source))

    def memory(self, size: int) -> Array:
        return np.empty(size)

    def call(self, memory: Array, request: str) -> None:
        self._engine.callOnProxy(memory, request)


class _Embedded:
    call_nanoseconds, numpy_slowdown = 100_000, 1.3

    def __init__(self) -> None:
        from py_mini_racer import MiniRacer

        self._v8: Any = MiniRacer()
        atexit.register(self._v8.close)
        self._v8.eval(f"var memory, engine = {_SOURCE}")
        self._memory = np.empty(0)

    def add(self, source: str) -> int:
        return int(self._v8.eval(f"engine.add({json.dumps(source)})"))

    def memory(self, size: int) -> Array:
        if size > len(self._memory):
            self._memory = np.frombuffer(self._v8.eval(f"(memory = new Float64Array({2 * size})).buffer"))
        return self._memory[:size]

    def call(self, memory: Array, request: str) -> None:
        try:
            self._v8.eval(f"engine.call(memory, ...{request})")
        except BaseException:
            self._memory = np.empty(0)  # after an interrupt, V8 goes on writing to it
            raise


ENGINE = _Browser() if sys.platform == "emscripten" else _Embedded()
_PROCESS, _LOCK = os.getpid(), threading.Lock()


def is_running() -> bool:
    """False in a forked process, where V8 has lost its threads."""
    return os.getpid() == _PROCESS


@cache
def compiled(source: str) -> int:
    """The number by which `call` knows this program. The engine tunes it as it runs, so it is kept."""
    return ENGINE.add(source)


def call(program: int, name: str, changed: Sequence[Array], read: Sequence[Array], *numbers: int) -> None:
    """Calls a program's function `name` with the arrays to be `changed`, then those to be `read`, then `numbers`."""
    arrays = [*changed, *read]
    ends = list(accumulate(array.size for array in arrays))
    with _LOCK:
        memory = np.concatenate(arrays, axis=None, out=ENGINE.memory(ends[-1]))
        ENGINE.call(memory, json.dumps([program, name, ends, numbers]))
        for array, end in zip(changed, ends, strict=False):
            array[...] = memory[end - array.size : end].reshape(array.shape)
