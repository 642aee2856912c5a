"""Vectors of bytes. Only `lookup` has a path of its own for AVX2, and results are the same everywhere."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sim.compiling.internals import call, has_avx2
from sim.compiling.vectors import INDEX, Vector, address, concatenate, constant, pieces, repeat, shuffle, zeros

TABLE_LANES = 16
BLANK = 0x80
"""As an index, makes `lookup` give zero."""
COLUMNS = 16
"""The number of runs into which `running_totals` splits its lanes."""

_REGISTER_BYTES = 32
_BYTE, _WORD, _LONG = map(ir.IntType, (8, 16, 64))


def _emit(instructions: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _context, builder, _signature, args: instructions(builder, *args)


def _repeat(builder: Any, number: Any, like: Any) -> Any:
    return repeat(builder, builder.trunc(number, like.type.element), like.type.count)


def _load(array: Any, vector: Vector) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        offset = builder.mul(args[1], _LONG(vector.lanes))
        return builder.load(address(context, builder, array, args[0], vector, offset), align=1)

    return vector(array, types.int64), build


@intrinsic
def load(_context: Any, field: Any, row: Any) -> Any:
    """A row of a record's byte array, whose fixed width sets the number of lanes."""
    return _load(field, Vector(field.shape[-1]))


@intrinsic
def load_table(_context: Any, array: Any, row: Any) -> Any:
    """A row of a contiguous byte array that is 16 wide."""
    return _load(array, Vector(TABLE_LANES))


@intrinsic
def store(_context: Any, field: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[1], address(context, builder, field, args[0], vector, _LONG(0)), align=1)

    return types.void(field, vector), build


@intrinsic
def filled(_context: Any, like: Any, value: Any) -> Any:
    return like(like, types.int64), _emit(lambda builder, like, value: _repeat(builder, value, like))


@intrinsic
def add(_context: Any, a: Any, b: Any) -> Any:
    return a(a, a), _emit(lambda builder, a, b: builder.add(a, b))


@intrinsic
def subtract(_context: Any, a: Any, b: Any) -> Any:
    return a(a, a), _emit(lambda builder, a, b: builder.sub(a, b))


@intrinsic
def minimum(_context: Any, a: Any, b: Any) -> Any:
    return a(a, a), _emit(lambda builder, a, b: builder.select(builder.icmp_unsigned("<", a, b), a, b))


@intrinsic
def where_above(_context: Any, a: Any, b: Any, values: Any) -> Any:
    """`values` where `a > b`, and zero elsewhere. Both `a` and `b` are below 128."""
    return a(a, a, a), _emit(lambda builder, a, b, kept: builder.select(builder.icmp_signed(">", a, b), kept, zeros(a)))


@intrinsic
def highest(_context: Any, vector: Any) -> Any:
    name = f"llvm.vector.reduce.umax.v{vector.lanes}i8"
    return types.int64(vector), _emit(lambda builder, vector: builder.zext(call(builder, name, _BYTE, vector), _LONG))


@intrinsic
def halves(_context: Any, vector: Any) -> Any:
    pair = types.UniTuple(Vector(vector.lanes // 2), 2)

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return context.make_tuple(builder, pair, pieces(builder, args[0], vector.lanes // 2))

    return pair(vector), build


@intrinsic
def join(_context: Any, low: Any, high: Any) -> Any:
    return Vector(2 * low.lanes)(low, low), _emit(lambda builder, low, high: concatenate(builder, [low, high]))


@intrinsic
def lookup(_context: Any, table: Any, indices: Any) -> Any:
    """`table[index]` in each lane, from a table of 16. An index is below 16, or BLANK."""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        table, indices = args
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


def lane_of_rank(rank: int, lanes: int) -> int:
    """The lane that comes `rank`-th in the sums of `running_totals`.

    Ranks alternate between a vector's two halves. Beyond that, the order is the one that needs fewest shuffles: the
    vector is read as 32-byte registers of 16 words, and a run of ranks goes down one column of words.
    """
    column, depth = divmod(rank, lanes // COLUMNS)
    pair, half = divmod(depth, 2)
    register, byte = divmod(pair, 2)
    return half * lanes // 2 + register * _REGISTER_BYTES + column * 2 + byte


@intrinsic
def running_totals(_context: Any, weights: Any) -> Any:
    """The cumulative sums of 128 or 256 bytes, in the order of `lane_of_rank`, and their total."""
    result = types.Tuple([Vector(weights.lanes, types.uint16), types.int64])

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        words = [builder.bitcast(p, ir.VectorType(_WORD, COLUMNS)) for p in pieces(builder, args[0], _REGISTER_BYTES)]
        low_bytes, eight = constant(_WORD, [255] * COLUMNS), constant(_WORD, [8] * COLUMNS)
        sums = []
        for depth in range(weights.lanes // COLUMNS):
            register, byte = divmod(lane_of_rank(depth, weights.lanes), _REGISTER_BYTES)
            sums.append(builder.lshr(words[register], eight) if byte else builder.and_(words[register], low_bytes))
        sums = _accumulate(builder, sums)
        across = _accumulate_lanes(builder, sums[-1])
        before = builder.sub(across, sums[-1])
        total = builder.zext(builder.extract_element(across, INDEX(COLUMNS - 1)), _LONG)
        totals = concatenate(builder, [builder.add(row, before) for row in sums])
        return context.make_tuple(builder, result, [totals, total])

    return result(weights), build


def _accumulate(builder: Any, rows: list[Any]) -> list[Any]:
    """Running sums down a list of vectors, as a tree, so that few additions wait for one another."""
    if len(rows) == 1:
        return rows
    upper, lower = _accumulate(builder, rows[: len(rows) // 2]), _accumulate(builder, rows[len(rows) // 2 :])
    return upper + [builder.add(row, upper[-1]) for row in lower]


def _accumulate_lanes(builder: Any, words: Any) -> Any:
    """Running sums along 16 lanes. Each half is summed alone first, since crossing halves is slow."""
    for shift in (1, 2, 4):
        words = builder.add(words, shuffle(builder, words, [k - shift if k % 8 >= shift else 16 for k in range(16)]))
    return builder.add(words, shuffle(builder, words, [16] * 8 + [7] * 8))


@intrinsic
def count_at_most(_context: Any, totals: Any, limit: Any) -> Any:
    """The number of 16-bit lanes that are at most `limit`."""

    def instructions(builder: Any, totals: Any, limit: Any) -> Any:
        # The totals of 128 bytes fit a signed word, and signed comparison is the quicker.
        compare = builder.icmp_signed if totals.type.count <= 128 else builder.icmp_unsigned
        count = _LONG(totals.type.count)
        for piece in pieces(builder, totals, 2 * COLUMNS):
            above = compare(">", piece, _repeat(builder, limit, piece))
            # Any order will do for counting, and this is the one in which x86 packs words into bytes.
            packed = shuffle(builder, above, [*range(8), *range(16, 24), *range(8, 16), *range(24, 32)])
            count = builder.sub(count, builder.zext(builder.ctpop(builder.bitcast(packed, INDEX)), _LONG))
        return count

    return types.int64(totals, types.int64), _emit(instructions)
