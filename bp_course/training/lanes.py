"""A numba type that holds eight floats and computes on all of them in one instruction.

numba vectorises a loop by itself only when the loop is long, and a teaching network's loops are 2 to 10 long.
LLVM maps these vectors on to whatever the processor has: AVX-512, AVX2 or NEON.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8

Lanes = Any  # how the type is annotated in compiled code

_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(64), WIDTH)
_INDICES = ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _repeat(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    first = builder.insert_element(ir.Constant(ir.VectorType(value.type, WIDTH), None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INDICES(None))


def _lanewise(emit: Callable[..., ir.Value], *kinds: Any, result: Any = _LANES) -> tuple[Any, Any]:
    """The signature and code of an operation on lanes, in which a plain number stands for eight copies."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, values: Any) -> ir.Value:
        vectors = [
            value if kind == _LANES else _repeat(builder, context.cast(builder, value, kind, types.float64))
            for value, kind in zip(values, kinds, strict=True)
        ]
        return emit(builder, *vectors)

    return result(*kinds), generate


def _define_operator(function: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        # "contract" lets a multiplication and an addition fuse; nothing is reordered.
        return _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]), left, right)

    @overload(function, jit_options={"forceinline": True})
    def choose(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202 (numba compares the two signatures)
        return (lambda left, right: apply(left, right)) if _LANES in (left, right) else None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


@intrinsic
def repeat(_: Any, number: Any) -> Any:
    return _lanewise(lambda builder, vector: vector, number)


@intrinsic
def if_less(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then` if left < right. A NaN gives `otherwise`."""

    def emit(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, yes: ir.Value, no: ir.Value) -> ir.Value:
        return builder.select(builder.fcmp_ordered("<", a, b), yes, no)

    return _lanewise(emit, left, right, then, otherwise)


@intrinsic
def lane_numbers(_: Any) -> Any:
    return _lanewise(lambda builder: _FLOATS([float(lane) for lane in range(WIDTH)]))


@intrinsic
def sum_of_lanes(_: Any, vector: Any) -> Any:
    """The sum of the eight, in every lane."""

    def emit(builder: ir.IRBuilder, total: ir.Value) -> ir.Value:
        for distance in (1, 2, 4):
            partners = _INDICES([lane ^ distance for lane in range(WIDTH)])
            total = builder.fadd(total, builder.shuffle_vector(total, total, partners))
        return total

    return _lanewise(emit, vector)


@intrinsic
def as_exponent(_: Any, vector: Any) -> Any:
    """Moves the lowest bits of each float into its exponent field."""

    def emit(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
        return builder.bitcast(builder.shl(builder.bitcast(value, _INTEGERS), _INTEGERS([52] * WIDTH)), _FLOATS)

    return _lanewise(emit, vector)


# Memory. An offset counts floats from the start of a contiguous array, and is not checked.


def _address(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    return builder.gep(context.make_array(signature.args[0])(context, builder, values[0]).data, [values[1]])


def _vector_address(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    return builder.bitcast(_address(context, builder, signature, values), _FLOATS.as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, *call: Any) -> ir.Value:
        return builder.load(_vector_address(context, builder, *call), align=8)

    return _LANES(array, types.intp), generate


@intrinsic
def load_one(_: Any, array: Any, offset: Any) -> Any:
    """One float, in every lane."""

    def generate(context: Any, builder: ir.IRBuilder, *call: Any) -> ir.Value:
        return _repeat(builder, builder.load(_address(context, builder, *call)))

    return _LANES(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        builder.store(values[2], _vector_address(context, builder, signature, values), align=8)

    return types.void(array, types.intp, _LANES), generate
