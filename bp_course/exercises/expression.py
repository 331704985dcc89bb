"""Exercises whose answer is a formula."""

import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from keyword import iskeyword
from typing import Any, ClassVar

import numpy as np

from bp_course.language import _, listed, sentences, translate_comments
from bp_helpers import Array

from .comparison import Unreadable
from .matching import Results
from .numbers import Numbers

POINTS = 8


@dataclass(kw_only=True, eq=False)
class Expression(Numbers):
    """The answer is a SymPy expression, or a dict of them.

    Formulas are compared by their values at random points, so every equivalent form passes.

    Parameters
    ----------
    ranges : mapping of str to (float, float), optional
        By a symbol's name, the range that its values are drawn from. It is (0.1, 0.9) for the others.
    definitions : mapping of str to str, optional
        Symbols that stand for formulas in the others, as in ``{"a": "tanh(z)"}``. An answer may use either.
    name, title, task, starter, solution, steps, hints, mistakes, alternatives, variable, afterword, tolerance, meanings
        As for every `Exercise`, and for `Numbers`.
    """

    tolerance: float = 1e-6
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    definitions: Mapping[str, str] = field(default_factory=dict)

    imports: ClassVar[str] = "import numpy as np\nimport sympy as sp\n\nimport bp_helpers as bp"  # not translated

    @property
    def worked_answer(self) -> str:
        """The solution alone, since a formula gives no numbers to show."""
        return translate_comments(self.solution)

    def _instructions(self) -> str:
        symbols = listed(f"`{variable}`" for variable in self._variables.values())
        return sentences(_(self.task), _("In the code, use {symbols}.").format(symbols=symbols))

    def _evaluate(self, name: str, part: Any) -> Array:
        import sympy as sp

        if isinstance(part, np.ndarray) and part.ndim:
            raise Unreadable(
                sentences(
                    _("`{name}` is an array, and should be one formula.").format(name=name), self._use_the_symbols()
                )
            )
        try:
            return self._values(_formula(part))
        except (sp.SympifyError, AttributeError, TypeError):
            raise Unreadable(
                _(
                    "`{name}` should be one formula made of the given symbols, with no quotes round it. "
                    "Write powers with `**`, and take functions from SymPy, as in `sp.exp`."
                ).format(name=name)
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

    @cached_property
    def _variables(self) -> dict[str, str]:
        """The variable that holds each symbol in the starter, by the symbol's name: {"a": "a_"}."""
        import sympy as sp

        return {value.name: name for name, value in self._execute(self.starter).items() if isinstance(value, sp.Symbol)}

    def _use_the_symbols(self, symbols: Collection[str] = ()) -> str:
        chosen = {symbol: held for symbol, held in self._variables.items() if symbol in symbols or not symbols}
        advice = [
            _("The symbol for {symbol} is `{variable}`.").format(symbol=symbol, variable=held)
            for symbol, held in chosen.items()
        ]
        if lookalikes := [symbol for symbol, held in chosen.items() if held != symbol and not iskeyword(symbol)]:
            advice.append(_("A plain `{name}` may hold a number from an earlier cell.").format(name=lookalikes[0]))
        return sentences(*advice)

    def _diagnose(self, given: Any, results: Results) -> list[str]:
        """Looks for a leftover variable first if the formula holds a number, such as 0.7884, that nobody would type."""
        import sympy as sp

        wrong = self._wrong(results)[0]
        has_stray_number = any(8 * float(number) % 1 for number in _formula(self._parts(given)[wrong]).atoms(sp.Float))
        return (self._slips(given, wrong) if has_stray_number else []) or super()._diagnose(given, results)

    def _slips(self, given: Any, wrong: str) -> list[str]:
        """A variable that is left from an earlier cell gives no error: its number takes the symbol's place."""
        import sympy as sp

        used, needed = (_symbols_in(self._parts(answer)[wrong]) for answer in (given, self.reference))
        defining = {name for formula in self.definitions.values() for name in _symbols_in(sp.sympify(formula))}
        if unknown := sorted(used - needed - self._variables.keys() - defining):
            slip = _("`{name}` holds {symbol}, which is not a symbol of this task.").format(
                name=wrong, symbol=unknown[0]
            )
            return [sentences(slip, self._use_the_symbols())]
        if needed and not used:
            slip = _("`{name}` is a plain number, with no symbol in it.").format(name=wrong)
            return [sentences(slip, self._use_the_symbols(needed))]
        if (missing := sorted(needed - used)) and not used & defining:
            slip = _("`{name}` does not depend on {symbols}, and should.").format(name=wrong, symbols=listed(missing))
            return [sentences(slip, self._use_the_symbols(missing))]
        return []

    def _mismatch(self, quantity: str, got: Array, wanted: Array) -> str:
        return _("{quantity} is not equal to the right formula.").format(quantity=quantity)


def _formula(part: Any) -> Any:
    import sympy as sp

    return sp.sympify(part.rhs if isinstance(part, sp.Eq) else part, strict=True).doit()


def _symbols_in(part: Any) -> set[str]:
    return {symbol.name for symbol in _formula(part).free_symbols}
