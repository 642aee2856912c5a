"""Vectors of bytes, and of their sums. `lookup` and `group_sums` have paths for AVX2, with the same results."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sim.compiling.internals import call, has_avx2
from sim.compiling.vectors import INDEX, Vector, address, concatenate, constant, pieces, repeat, shuffle, zeros

TABLE_LANES = 16
BLANK = 0x80
"""As an index, makes `lookup` give zero."""
GROUP = 8
"""The number of lanes that `group_sums` adds up at a time."""

Bytes = Any
"""For annotations: a vector, which exists in compiled code only."""

_REGISTER_BYTES = 32
_BYTE, _WORD, _LONG = map(ir.IntType, (8, 16, 64))


def _emit(instructions: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _context, builder, _signature, args: instructions(builder, *args)


def _repeat(builder: Any, number: Any, like: Any) -> Any:
    return repeat(builder, builder.trunc(number, like.type.element), like.type.count)


def _as(element: Any, builder: Any, vector: Any) -> Any:
    """The same bits, in lanes of another width."""
    bits = vector.type.count * vector.type.element.width
    return builder.bitcast(vector, ir.VectorType(element, bits // element.width))


def _widened(builder: Any, vector: Any) -> Any:
    return builder.zext(vector, ir.VectorType(_WORD, vector.type.count))


def loader(lanes: int) -> Any:
    """Makes `load(array, first)`, which gives so many elements of a contiguous array. It checks no bounds."""

    @intrinsic
    def load(_context: Any, array: Any, first: Any) -> Any:
        vector = Vector(lanes, array.dtype)

        def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return builder.load(address(context, builder, array, args[0], vector, args[1]), align=1)

        return vector(array, types.int64), build

    return load


load_table = loader(TABLE_LANES)


@intrinsic
def store(_context: Any, array: Any, first: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        builder.store(args[2], address(context, builder, array, args[0], vector, args[1]), align=1)

    return types.void(array, types.int64, vector), build


@intrinsic
def filled(_context: Any, like: Any, value: Any) -> Any:
    return like(like, types.int64), _emit(lambda builder, like, value: _repeat(builder, value, like))


@intrinsic
def in_odd_lanes(_context: Any, like: Any, value: Any) -> Any:
    """Puts it in the odd lanes, and zero in the even ones."""

    def instructions(builder: Any, like: Any, value: Any) -> Any:
        return _as(_BYTE, builder, _repeat(builder, builder.shl(value, _LONG(8)), _as(_WORD, builder, like)))

    return like(like, types.int64), _emit(instructions)


@intrinsic
def add(_context: Any, a: Any, b: Any) -> Any:
    return a(a, a), _emit(lambda builder, a, b: builder.add(a, b))


@intrinsic
def subtract(_context: Any, a: Any, b: Any) -> Any:
    return a(a, a), _emit(lambda builder, a, b: builder.sub(a, b))


@intrinsic
def minimum(_context: Any, a: Any, b: Any) -> Any:
    return a(a, a), _emit(lambda builder, a, b: builder.select(builder.icmp_unsigned("<", a, b), a, b))


def _maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_unsigned(">", a, b), a, b)


@intrinsic
def maximum(_context: Any, a: Any, b: Any) -> Any:
    return a(a, a), _emit(_maximum)


@intrinsic
def where_above(_context: Any, a: Any, b: Any, values: Any) -> Any:
    """`values` where `a > b`, and zero elsewhere."""

    def instructions(builder: Any, a: Any, b: Any, values: Any) -> Any:
        return builder.select(builder.icmp_unsigned(">", a, b), values, zeros(a))

    return a(a, a, a), _emit(instructions)


@intrinsic
def highest_even_and_odd(_context: Any, vector: Any) -> Any:
    """The highest byte in the even lanes, and that in the odd ones."""
    pair = types.UniTuple(types.int64, 2)

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        (vector,) = args
        while vector.type.count > TABLE_LANES:
            vector = _maximum(builder, *pieces(builder, vector, vector.type.count // 2))
        # The highest word has the highest upper byte, which is an odd lane's until the words are shifted.
        words = _as(_WORD, builder, vector)
        both = builder.shl(words, constant(_WORD, [8] * words.type.count)), words
        tops = [call(builder, "llvm.vector.reduce.umax.v8i16", _WORD, each) for each in both]
        return context.make_tuple(builder, pair, [builder.lshr(builder.zext(top, _LONG), _LONG(8)) for top in tops])

    return pair(vector), build


@intrinsic
def lookup(_context: Any, table: Any, indices: Any) -> Any:
    """`table[index]` in each lane, from a table of 16. An index is below 16, or BLANK."""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        table, indices = args
        if has_avx2(context) and indices.type.count == TABLE_LANES:
            return call(builder, "llvm.x86.ssse3.pshuf.b.128", table.type, table, indices)
        if has_avx2(context):
            twice = concatenate(builder, [table, table])
            parts = pieces(builder, indices, _REGISTER_BYTES)
            return concatenate(builder, [call(builder, "llvm.x86.avx2.pshuf.b", p.type, twice, p) for p in parts])
        return concatenate(builder, [_lookup_by_lane(builder, table, p) for p in pieces(builder, indices, 16)])

    return indices(table, indices), build


def _lookup_by_lane(builder: Any, table: Any, indices: Any) -> Any:
    found, inside = zeros(table), builder.and_(indices, constant(_BYTE, [TABLE_LANES - 1] * TABLE_LANES))
    for lane in map(INDEX, range(TABLE_LANES)):
        entry = builder.extract_element(table, builder.extract_element(inside, lane))
        found = builder.insert_element(found, entry, lane)
    return builder.select(builder.icmp_signed("<", indices, zeros(indices)), zeros(found), found)


def _group_sums_avx2(builder: Any, vector: Any) -> Any:
    def packed(*two: Any) -> Any:
        words = ir.VectorType(_WORD, _REGISTER_BYTES // 2)
        return call(builder, "llvm.x86.avx2.packusdw", words, *(_as(INDEX, builder, each) for each in two))

    longs, parts = ir.VectorType(_LONG, _REGISTER_BYTES // GROUP), pieces(builder, vector, _REGISTER_BYTES)
    a, b, c, d = (call(builder, "llvm.x86.avx2.psad.bw", longs, part, zeros(part)) for part in parts)
    # Packing keeps a register's halves apart. They are interleaved once, at the end, since that is slow.
    pairs = _as(INDEX, builder, packed(packed(a, b), packed(c, d)))
    return _as(_WORD, builder, shuffle(builder, pairs, [0, 4, 1, 5, 2, 6, 3, 7]))


@intrinsic
def group_sums(_context: Any, vector: Any) -> Any:
    """The sum of each GROUP of 128 bytes, as 16-bit words."""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        if has_avx2(context):
            return _group_sums_avx2(builder, args[0])
        members = (shuffle(builder, args[0], range(first, vector.lanes, GROUP)) for first in range(GROUP))
        return reduce(builder.add, [_widened(builder, each) for each in members])

    return Vector(vector.lanes // GROUP, types.uint16)(vector), build


@intrinsic
def running_totals(_context: Any, vector: Any) -> Any:
    """The cumulative sums of 8 or 16 lanes, as 16-bit words."""

    def instructions(builder: Any, words: Any) -> Any:
        words, lanes = words if words.type.element == _WORD else _widened(builder, words), words.type.count
        for shift in (1, 2, 4):  # Each eight are summed alone first, since crossing a register's halves is slow.
            earlier = [lane - shift if lane % 8 >= shift else lanes for lane in range(lanes)]
            words = builder.add(words, shuffle(builder, words, earlier))
        return words if lanes == 8 else builder.add(words, shuffle(builder, words, [lanes] * 8 + [7] * 8))

    return Vector(vector.lanes, types.uint16)(vector), _emit(instructions)


@intrinsic
def count_at_most(_context: Any, totals: Any, limit: Any) -> Any:
    """The number of words that are at most `limit`. They rise, the last is above it, and all are below 2 ** 15."""

    def instructions(builder: Any, totals: Any, limit: Any) -> Any:
        above = builder.icmp_signed(">", totals, _repeat(builder, limit, totals))
        mask = builder.zext(builder.bitcast(above, ir.IntType(totals.type.count)), _LONG)
        return builder.cttz(mask, ir.IntType(1)(1))

    return types.int64(totals, types.int64), _emit(instructions)
