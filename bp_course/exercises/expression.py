"""Exercises whose answer is a formula."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from bp_helpers import Array

from .comparison import Unreadable
from .numbers import Numbers

POINTS = 8


@dataclass(kw_only=True, eq=False)
class Expression(Numbers):
    """The answer is a SymPy expression, or a dict of them.

    Formulas are compared by their values at random points, so every equivalent form passes.
    """

    tolerance: float = 1e-6
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # by symbol; (0.1, 0.9) unless told
    definitions: Mapping[str, str] = field(default_factory=dict)  # symbols that stand for formulas in the others

    imports: ClassVar[str] = "import numpy as np\nimport sympy as sp\n\nimport bp_helpers as bp"

    @property
    def worked_answer(self) -> str:
        return self.solution

    def _evaluate(self, name: str, part: Any) -> Array:
        import sympy as sp

        try:
            return self._values(sp.sympify(part.rhs if isinstance(part, sp.Eq) else part, strict=True).doit())
        except (sp.SympifyError, AttributeError, TypeError):
            raise Unreadable(
                f"`{name}` should be one formula made of the given symbols, with no quotes round it. "
                "Write powers with `**`, and take functions from SymPy, as in `sp.exp`."
            ) from None

    def _values(self, formula: Any) -> Array:
        columns = {symbol: self._values_of_symbol(symbol.name) for symbol in formula.free_symbols}
        points = [{symbol: values[point] for symbol, values in columns.items()} for point in range(POINTS)]
        found = np.array([complex(formula.subs(point)) for point in points])
        return np.where(found.imag == 0, found.real, np.nan)

    def _values_of_symbol(self, name: str) -> Array:
        """Symbols are known by name alone, whatever assumptions they were made with."""
        import sympy as sp

        if name in self.definitions:
            return self._values(sp.sympify(self.definitions[name]))
        return np.random.default_rng(zlib.crc32(name.encode())).uniform(*self.ranges.get(name, (0.1, 0.9)), POINTS)

    def _mismatch(self, got: Array, wanted: Array) -> str:
        return "is not equal to the right formula"
