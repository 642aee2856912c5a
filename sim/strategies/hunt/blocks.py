"""The draw of the two fast kernels, on *blocks* of 128 counts: a byte for each cell, in the order of their ranks.

By running totals of the weights, a ticket finds its block, its group of eight cells, and then its cell.
"""

import numpy as np

from sim.compiling.byte_vectors import (
    GROUP,
    TABLE_LANES,
    Bytes,
    count_at_most,
    filled,
    group_sums,
    highest_even_and_odd,
    in_odd_lanes,
    load_table,
    loader,
    lookup,
    maximum,
    minimum,
    running_totals,
    store,
    subtract,
    total_of,
    where_above,
)
from sim.compiling.instructions import scale
from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.rng import random_bits
from sim.engine.view import View
from sim.rules import SquareCode
from sim.strategies.hunt.draw import accepts, odd_floor, top_count
from sim.strategies.hunt.tables import WIDEST_GAP, Hunter, Tables

BLOCK = 128
_GROUPS = BLOCK // GROUP
load_block, _load_groups, _load_group = loader(BLOCK), loader(_GROUPS), loader(GROUP)


def hunter_with(blocks: int, *more_fields: tuple[object, ...]) -> np.dtype:
    fields = [
        ("counts", np.uint8, blocks * BLOCK),
        ("weights", np.uint8, BLOCK),  # Of the block that is being drawn from.
        ("before", np.uint16, 2 * _GROUPS),  # The weight before each group, from entry _GROUPS - 1, for alignment.
        *((name, np.int64) for name in ("top", "floor", "fleet_state", "seen")),
        ("block_before", np.int64, blocks),
    ]
    return np.dtype([*fields, *more_fields], align=True)


@kernel
def find_top(hunter: Hunter, parity: int, blocks: int) -> None:
    highest = load_block(hunter.counts, 0)
    for block in range(1, blocks):
        highest = maximum(highest, load_block(hunter.counts, block * BLOCK))
    even_top, odd_top = highest_even_and_odd(highest)
    hunter.top, hunter.floor = top_count(parity, even_top, odd_top), odd_floor(parity, even_top, odd_top)


@kernel
def _weights_of(hunter: Hunter, tables: Tables, block: int) -> Bytes:
    counts = load_block(hunter.counts, block * BLOCK)
    gaps = minimum(subtract(filled(counts, hunter.top), counts), filled(counts, WIDEST_GAP))
    bounds = lookup(load_table(tables.bounds, hunter.top * TABLE_LANES), gaps)
    return where_above(counts, in_odd_lanes(counts, hunter.floor), bounds)


@kernel
def add_up(hunter: Hunter, tables: Tables, block: int) -> None:
    weights = _weights_of(hunter, tables, block)
    store(hunter.weights, 0, weights)
    store(hunter.before, _GROUPS, running_totals(group_sums(weights)))


@kernel
def _rank_of(hunter: Hunter, ticket: int) -> np.uint64:
    """Within the block that was added up."""
    group = count_at_most(_load_groups(hunter.before, _GROUPS), ticket)
    ticket -= hunter.before[np.uint64(_GROUPS - 1 + group)]
    return np.uint64(group * GROUP + count_at_most(running_totals(_load_group(hunter.weights, group * GROUP)), ticket))


@kernel
def pick(owner: Record, hunter: Hunter, tables: Tables) -> SquareCode:
    """On a board of one block, once that is added up."""
    total = widen(hunter.before[2 * _GROUPS - 1])
    while True:
        bits = random_bits(owner)
        rank = _rank_of(hunter, scale(bits, total))
        if accepts(tables, hunter.top, widen(hunter.counts[rank]), bits, total):
            return widen(tables.order[rank])


@kernel
def draw_from_one(view: View, hunter: Hunter, tables: Tables) -> SquareCode:
    find_top(hunter, tables.parity, widen(1))
    add_up(hunter, tables, widen(0))
    return pick(view, hunter, tables)


@kernel
def draw_from_several(view: View, hunter: Hunter, tables: Tables) -> SquareCode:
    used, total = min((len(tables.order) + BLOCK - 1) // BLOCK, len(hunter.block_before)), 0
    find_top(hunter, tables.parity, used)
    for block in range(len(hunter.block_before)):
        hunter.block_before[block] = total
        if block < used:
            total += total_of(_weights_of(hunter, tables, block))
    while True:
        bits = random_bits(view)
        ticket, block = scale(bits, total), 0
        for later in range(1, len(hunter.block_before)):
            block += hunter.block_before[later] <= ticket
        add_up(hunter, tables, block)
        rank = np.uint64(block * BLOCK) + _rank_of(hunter, ticket - hunter.block_before[np.uint64(block)])
        if accepts(tables, hunter.top, widen(hunter.counts[rank]), bits, total):
            return widen(tables.order[rank])
