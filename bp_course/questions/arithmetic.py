"""Arithmetic that can be both printed and calculated, so that a key's working and its answer cannot differ.

It is decimal, as a calculator's is: a half is rounded away from zero, and every machine gives the same digits.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

PLACES = 4
TOLERANCE = Decimal("0.0005")  # between the key and a student, who may round at each line or never
SMALLEST = 4 * TOLERANCE  # so that a wrong sign, or a 0, is never within the tolerance
SUM, PRODUCT, ATOM = range(3)  # how tightly a term binds


def rounded(value: Decimal, places: int = PLACES) -> Decimal:
    """The `value` to so many decimal `places`."""
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def printed(value: Decimal | float) -> str:
    """The `value`, with a true minus sign and no sign on zero."""
    return format(value, "zf" if isinstance(value, Decimal) else "zg").replace("-", "−")


class Term(ABC):
    """A number, or a calculation. Terms are combined with +, −, * and /."""

    binding = ATOM

    @abstractmethod
    def value(self, places: int | None = None) -> Decimal:
        """The result, from numbers that are first rounded to so many `places`, if that is given."""

    @abstractmethod
    def text(self, places: int = PLACES) -> str:
        """The term as it is printed, with at most so many `places` in each number, or with names if that is 0."""

    def __add__(self, other: "Term") -> "Term":
        return Calculation("{} + {}", operator.add, (self, SUM), (other, PRODUCT), binding=SUM)

    def __sub__(self, other: "Term") -> "Term":
        return Calculation("{} − {}", operator.sub, (self, SUM), (other, PRODUCT), binding=SUM)

    def __mul__(self, other: "Term") -> "Term":
        return Calculation("{} × {}", operator.mul, (self, PRODUCT), (other, ATOM), binding=PRODUCT)

    def __truediv__(self, other: "Term") -> "Term":
        return Calculation("{} / {}", operator.truediv, (self, PRODUCT), (other, ATOM), binding=PRODUCT)

    def __neg__(self) -> "Term":
        return Calculation("−{}", operator.neg, (self, ATOM), binding=PRODUCT)

    def squared(self) -> "Term":
        """The term times itself."""
        return Calculation("{}²", lambda value: value * value, (self, ATOM))


class Number(Term):
    """The `number`. A float is taken as it is written, so 0.1 is exactly a tenth."""

    def __init__(self, number: Decimal | float, name: str = "") -> None:
        self._name = name
        self._number = number if isinstance(number, Decimal) else Decimal(f"{number:g}")

    def value(self, places: int | None = None) -> Decimal:
        """The number, rounded if it has more than so many `places`."""
        is_long = places is not None and int(self._number.as_tuple().exponent) < -places
        return rounded(self._number, places) if places and is_long else self._number

    def text(self, places: int = PLACES) -> str:
        """The number, with at most so many `places`."""
        return self._name if self._name and not places else printed(self.value(places))


class Calculation(Term):
    """A `function` of `operands`, printed in `form`. Each operand comes with the `binding` that needs no brackets."""

    def __init__(
        self, form: str, function: Callable[..., Decimal], *operands: tuple[Term, int], binding: int = ATOM
    ) -> None:
        self._form, self._function, self._operands, self.binding = form, function, operands, binding

    def value(self, places: int | None = None) -> Decimal:
        """The result, from numbers that are first rounded to so many `places`, if that is given."""
        return self._function(*(term.value(places) for term, _binding in self._operands))

    def text(self, places: int = PLACES) -> str:
        """The calculation, with at most so many `places` in each number."""
        texts: list[str] = []
        for (term, binding), before in zip(self._operands, self._form.split("{}"), strict=False):
            text = term.text(places)
            sign_misleads = text.startswith("−") and (binding == ATOM or (binding == PRODUCT and before != ""))
            texts.append(f"({text})" if term.binding < binding or sign_misleads else text)
        return self._form.format(*texts)


def _function(form: str, function: Callable[[Decimal], Decimal]) -> Callable[[Term], Term]:
    return lambda term: Calculation(form, function, (term, SUM))


def total(terms: list[Term]) -> Term:
    """The sum of the `terms`."""
    return sum(terms[1:], terms[0])


ONE, TWO = Number(1), Number(2)
exp = _function("exp({})", Decimal.exp)
ln = _function("ln({})", Decimal.ln)
sigmoid = _function("σ({})", lambda z: 1 / (1 + (-z).exp()))
tanh = _function("tanh({})", lambda z: 1 - 2 / (1 + (2 * z).exp()))
relu = _function("max(0, {})", lambda z: max(Decimal(0), z))
