"""32 floats as one value, or 16, with `+ - * /`. Each lane is rounded as IEEE 754 says, so all processors agree."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, type_callable

from sim.compiling.internals import call
from sim.compiling.vectors import INDEX, Vector, address, pieces, repeat, zeros

WIDTH = 32
_LANES, _HALF = Vector(WIDTH, types.float32), Vector(WIDTH // 2, types.float32)

Floats = Any
"""For annotations: such a vector, which exists in compiled code only."""


def _vectors(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """The arguments, with any plain number copied to every lane."""
    vector = _HALF if _HALF in signature.args else _LANES

    def widened(value: Any, kind: Any) -> Any:
        return repeat(builder, context.cast(builder, value, kind, types.float32), vector.lanes)

    return [value if kind == vector else widened(value, kind) for value, kind in zip(args, signature.args, strict=True)]


def _lanewise(operation: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, args: operation(builder, *_vectors(context, builder, signature, args))


def _define(symbol: Any, operation: Callable[..., Any]) -> None:
    def result(left: Any, right: Any) -> Vector | None:
        return next((vector for vector in (_LANES, _HALF) if vector in (left, right)), None)

    type_callable(symbol)(lambda _context: result)
    for pair in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(symbol, *pair)(_lanewise(operation))


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _folded(builder: Any, vector: Any, operation: Callable[..., Any]) -> Any:
    """Combines halves until one lane is left. The fixed order fixes the rounding."""
    while vector.type.count > 1:
        vector = operation(builder, *pieces(builder, vector, vector.type.count // 2))
    return builder.extract_element(vector, INDEX(0))


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(address(context, builder, signature.args[0], args[0], signature.return_type, args[1]), align=4)


@intrinsic
def load(_context: Any, field: Any, at: Any) -> Any:
    """`field[at : at + WIDTH]`, unchecked."""
    return _LANES(field, types.int64), _load


@intrinsic
def load_half(_context: Any, field: Any, at: Any) -> Any:
    """Loads half as many. Such a vector takes `+ - * /` and `store`, and nothing else."""
    return _HALF(field, types.int64), _load


@intrinsic
def store(_context: Any, field: Any, at: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], address(context, builder, field, args[0], lanes, args[1]), align=4)

    return types.void(field, types.int64, lanes), build


@intrinsic
def filled(_context: Any, number: Any) -> Any:
    return _LANES(number), _lanewise(lambda _builder, vector: vector)


@intrinsic
def larger(_context: Any, left: Any, right: Any) -> Any:
    return _LANES(left, right), _lanewise(_larger)


@intrinsic
def if_positive(_context: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def select(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", test, zeros(test)), then, otherwise)

    return _LANES(test, then, otherwise), _lanewise(select)


@intrinsic
def root(_context: Any, lanes: Any) -> Any:
    name = f"llvm.sqrt.v{WIDTH}f32"
    return _LANES(lanes), _lanewise(lambda builder, vector: call(builder, name, vector.type, vector))


@intrinsic
def total(_context: Any, lanes: Any) -> Any:
    return types.float32(lanes), _lanewise(lambda builder, vector: _folded(builder, vector, ir.IRBuilder.fadd))


@intrinsic
def largest(_context: Any, lanes: Any) -> Any:
    return types.float32(lanes), _lanewise(lambda builder, vector: _folded(builder, vector, _larger))


@intrinsic
def at_least(_context: Any, lanes: Any, bound: Any) -> Any:
    """A bit mask of the lanes that reach the bound."""

    def compare(builder: Any, vector: Any, bound: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">=", vector, bound), ir.IntType(WIDTH))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(lanes, bound), _lanewise(compare)
