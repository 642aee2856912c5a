"""The draw of the two fast kernels, on *blocks* of 128 counts: a byte for each cell, in the order of their ranks.

By running totals of the weights, a ticket finds its block, its group of eight cells, and then its cell.
"""

import numpy as np

from sim.compiling.byte_vectors import (
    GROUP,
    TABLE_LANES,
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
    where_above,
)
from sim.compiling.instructions import scale
from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.rng import random_bits
from sim.engine.view import View, random_open_cell
from sim.rules import SquareCode
from sim.strategies.hunt.draw import accepts, odd_floor, top_count
from sim.strategies.hunt.tables import WIDEST_GAP, Hunter, Tables

BLOCK = 128
_GROUPS = BLOCK // GROUP
load_block, _load_groups, _load_group = loader(BLOCK), loader(_GROUPS), loader(GROUP)


def hunter_with(blocks: int, *more_fields: tuple[object, ...]) -> np.dtype:
    fields = [
        ("counts", np.uint8, blocks * BLOCK),
        ("weights", np.uint8, blocks * BLOCK),
        ("before", np.uint16, blocks * 2 * _GROUPS),  # For each block, zeros and then its groups' running totals.
        *((name, np.int64) for name in ("top", "floor", "fleet_state", "seen")),
        ("block_before", np.int64, blocks),
    ]
    return np.dtype([*fields, *more_fields], align=True)


@kernel
def _blocks_used(hunter: Hunter, tables: Tables) -> int:
    """A constant, for the compiler, if the hunter has two at most."""
    blocks = len(hunter.block_before)
    return blocks if blocks <= 2 else (len(tables.order) + BLOCK - 1) // BLOCK


@kernel
def find_top(hunter: Hunter, tables: Tables, parity: int) -> None:
    highest = load_block(hunter.counts, 0)
    for block in range(1, _blocks_used(hunter, tables)):
        highest = maximum(highest, load_block(hunter.counts, block * BLOCK))
    even_top, odd_top = highest_even_and_odd(highest)
    hunter.top, hunter.floor = top_count(parity, even_top, odd_top), odd_floor(parity, even_top, odd_top)


@kernel
def _weigh(hunter: Hunter, tables: Tables, block: int) -> None:
    counts = load_block(hunter.counts, block * BLOCK)
    gaps = minimum(subtract(filled(counts, hunter.top), counts), filled(counts, WIDEST_GAP))
    bounds = lookup(load_table(tables.bounds, hunter.top * TABLE_LANES), gaps)
    weights = where_above(counts, in_odd_lanes(counts, hunter.floor), bounds)
    store(hunter.weights, block * BLOCK, weights)
    store(hunter.before, (2 * block + 1) * _GROUPS, running_totals(group_sums(weights)))


@kernel
def add_up(hunter: Hunter, tables: Tables) -> None:
    for block in range(_blocks_used(hunter, tables)):
        _weigh(hunter, tables, block)


@kernel
def _rank_of(hunter: Hunter, block: int, ticket: int) -> np.uint64:
    """Takes a ticket within that block, and returns its rank."""
    totals = (2 * block + 1) * _GROUPS
    group = count_at_most(_load_groups(hunter.before, totals), ticket)
    ticket -= hunter.before[np.uint64(totals - 1 + group)]
    first = block * BLOCK + group * GROUP
    return np.uint64(first + count_at_most(running_totals(_load_group(hunter.weights, first)), ticket))


@kernel
def pick(owner: Record, hunter: Hunter, tables: Tables, bits: np.uint64) -> SquareCode:
    """Once the blocks are added up. `bits` are the first of the owner's random bits."""
    total = 0
    for block in range(len(hunter.block_before)):
        hunter.block_before[block] = total
        total += hunter.before[np.uint64(2 * (block + 1) * _GROUPS - 1)]  # Zero for a block that is not used.
    while True:
        ticket, block = scale(bits, total), 0
        for later in range(1, len(hunter.block_before)):
            block += hunter.block_before[later] <= ticket
        rank = _rank_of(hunter, block, ticket - hunter.block_before[np.uint64(block)])
        if accepts(tables, hunter.top, widen(hunter.counts[rank]), bits, total):
            return widen(tables.order[rank])
        bits = random_bits(owner)


@kernel
def draw(view: View, hunter: Hunter, tables: Tables) -> SquareCode:
    find_top(hunter, tables, tables.parity)
    if not hunter.top:  # A blind volley has supposed so many misses that no ship fits.
        return random_open_cell(view)
    add_up(hunter, tables)
    return pick(view, hunter, tables, random_bits(view))
