"""Single machine instructions that Python has no spelling for. They work in compiled code only."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sim.compiling import internals


@intrinsic
def count_bits(_context: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_context: Any, mask: Any) -> Any:
    """The index of the lowest set bit; 64 if there is none."""
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.cttz(args[0], ir.IntType(1)(0))


@intrinsic
def highest_bit(_context: Any, mask: Any) -> Any:
    """The index of the highest set bit; -1 if there is none."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.sub(ir.IntType(64)(63), builder.ctlz(args[0], ir.IntType(1)(0)))

    return types.int64(types.int64), build


@intrinsic
def scale(_context: Any, bits: Any, bound: Any) -> Any:
    """`floor(bits / 2**64 * bound)`: uniform below `bound`, to within one part in `2**64 / bound`."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(builder.zext(args[0], wide), builder.zext(args[1], wide))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.int64(types.uint64, types.int64), build


@intrinsic
def zero_bytes(_context: Any, record: Any) -> Any:
    """Sets every field of a record to zero."""
    return types.void(record), lambda _c, builder, _s, args: internals.zero_bytes(builder, args[0], record.size)
