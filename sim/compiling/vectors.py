"""Vectors as Numba values: what `byte_vectors` and `float_vectors` share.

A vector is a fixed number of *lanes* that one instruction works on together. The operations are written in LLVM's
portable instructions, which it maps to whatever the processor has. Their bodies run while compiling: each names its
types, and says which instructions to emit.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from sim.compiling import internals

INDEX = ir.IntType(32)


class Vector(types.Type):
    def __init__(self, lanes: int, element: Any = types.uint8) -> None:
        self.lanes, self.element = lanes, element
        super().__init__(name=f"Vector({lanes} x {element})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.element).get_value_type(), vector.lanes))


def constant(element: Any, values: Iterable[int]) -> Any:
    constants = [element(value) for value in values]
    return ir.Constant(ir.VectorType(element, len(constants)), constants)


def zeros(vector: Any) -> Any:
    return ir.Constant(vector.type, None)


def shuffle(builder: Any, vector: Any, lanes: Iterable[int], other: Any = None) -> Any:
    """Picks lanes from `vector` followed by `other`, or by zeros."""
    return builder.shuffle_vector(vector, zeros(vector) if other is None else other, constant(INDEX, lanes))


def pieces(builder: Any, vector: Any, lanes: int) -> list[Any]:
    return [shuffle(builder, vector, range(first, first + lanes)) for first in range(0, vector.type.count, lanes)]


def concatenate(builder: Any, parts: list[Any]) -> Any:
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=True)
        parts = [shuffle(builder, low, range(2 * low.type.count), high) for low, high in pairs]
    return parts[0]


def repeat(builder: Any, number: Any, lanes: int) -> Any:
    single = builder.insert_element(ir.VectorType(number.type, lanes)(None), number, INDEX(0))
    return shuffle(builder, single, [0] * lanes)


def address(context: Any, builder: Any, array_type: Any, array: Any, vector: Vector, offset: Any) -> Any:
    """A pointer to the vector that starts so many elements into an array."""
    first = internals.first_element(context, builder, array_type, array)
    return builder.bitcast(builder.gep(first, [offset]), context.get_value_type(vector).as_pointer())
