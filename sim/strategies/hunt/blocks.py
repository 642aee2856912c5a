"""The draw of the two fast kernels, on *blocks* of 128 counts: a byte for each cell, in the order of their ranks.

A ticket finds its group of eight cells by the groups' running totals, and then its cell within the group.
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
    minimum,
    running_totals,
    store,
    subtract,
    where_above,
)
from sim.compiling.jit import kernel
from sim.strategies.hunt.draw import odd_floor, top_count
from sim.strategies.hunt.tables import WIDEST_GAP, Hunter, Tables

BLOCK = 128
GROUPS = BLOCK // GROUP
FIELDS = [
    ("weights", np.uint8, BLOCK),  # Of the block that is being drawn from.
    ("before", np.uint16, 2 * GROUPS),  # Entry GROUPS - 1 + g is the weight before group g. Stores are aligned so.
    ("top", np.int64),
    ("floor", np.int64),
]
load_block, _load_groups, _load_group = loader(BLOCK), loader(GROUPS), loader(GROUP)


@kernel
def find_top(hunter: Hunter, parity: int, counts: Bytes) -> None:
    even_top, odd_top = highest_even_and_odd(counts)
    hunter.top, hunter.floor = top_count(parity, even_top, odd_top), odd_floor(parity, even_top, odd_top)


@kernel
def weights_of(hunter: Hunter, tables: Tables, counts: Bytes) -> Bytes:
    gaps = minimum(subtract(filled(counts, hunter.top), counts), filled(counts, WIDEST_GAP))
    bounds = lookup(load_table(tables.bounds, hunter.top * TABLE_LANES), gaps)
    return where_above(counts, in_odd_lanes(counts, hunter.floor), bounds)


@kernel
def add_up(hunter: Hunter, weights: Bytes) -> None:
    store(hunter.weights, 0, weights)
    store(hunter.before, GROUPS, running_totals(group_sums(weights)))


@kernel
def rank_of(hunter: Hunter, ticket: int) -> np.uint64:
    """Within the block that was added up."""
    group = count_at_most(_load_groups(hunter.before, GROUPS), ticket)
    ticket -= hunter.before[np.uint64(GROUPS - 1 + group)]
    return np.uint64(group * GROUP + count_at_most(running_totals(_load_group(hunter.weights, group * GROUP)), ticket))
