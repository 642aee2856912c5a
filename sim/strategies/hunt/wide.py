"""Counts and draws on a board of several blocks.

The counts along a line come from a table, by the ships afloat and the length of each run of open cells. A miss splits
one run in its row and one in its column, and changes only the cells within a ship's length of it.
"""

from functools import lru_cache

import numpy as np

from sim.compiling.byte_vectors import Bytes, add, filled, loader, maximum, store, subtract, total_of
from sim.compiling.instructions import lowest_bit, scale
from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import FIRST_COLUMN, LINES, column_of, room_after, room_before, row_of
from sim.engine.rng import random_bits
from sim.engine.view import MAX_CELLS, View
from sim.rules import MAX_SIDE, STRIDE, Line, Rules, SquareCode
from sim.strategies.hunt import blocks, lines
from sim.strategies.hunt.blocks import BLOCK, add_up, find_top, load_block, rank_of, weights_of
from sim.strategies.hunt.draw import accepts, follows_one_miss
from sim.strategies.hunt.tables import Hunter, LineTables, Tables, draw_order

_MOST_BLOCKS = -(-MAX_CELLS // BLOCK)
_RUN_BYTES = 2 * STRIDE  # Zeros come first, so that loading from further back moves a run along its line.
_load_line = loader(STRIDE)

HUNTER = np.dtype(
    [
        ("counts", np.uint8, _MOST_BLOCKS * BLOCK),
        *blocks.FIELDS,
        ("along", np.uint8, STRIDE),  # What is about to be added to the cells of one line.
        ("block_before", np.int64, _MOST_BLOCKS),  # The weight before each block.
        ("reach", np.int64),  # How far from a miss a count can change.
        ("fleet_state", np.int64),
        ("seen", np.int64),
    ],
    align=True,
)


def applies(rules: Rules) -> bool:
    return lines.fit(rules, (MAX_SIDE + 1) * _RUN_BYTES)


@lru_cache(maxsize=4)
def line_tables(rules: Rules) -> LineTables:
    """The counts in a run of each length. `places` has the rank of the cell at each offset of each line."""

    def one_ship(length: int) -> np.ndarray:
        counts = np.zeros((MAX_SIDE + 1, _RUN_BYTES), np.uint8)
        for offset in range(MAX_SIDE - length + 1):
            counts[offset + length :, STRIDE + offset : STRIDE + offset + length] += 1
        return counts

    rows, columns = np.divmod(draw_order(rules), STRIDE)
    places = np.zeros((LINES, STRIDE), np.uint16)
    places[rows, columns] = places[FIRST_COLUMN + columns, rows] = np.arange(rules.cells)
    return lines.for_every_fleet(rules, one_ship, places)


@kernel
def _in_run(tables: LineTables, state: int, first: int, length: int) -> Bytes:
    return _load_line(tables.counts, state + length * _RUN_BYTES + STRIDE - first)


@kernel
def _add_along(hunter: Hunter, tables: LineTables, line: Line, along: Bytes, first: int, cells: int) -> None:
    store(hunter.along, 0, along)
    ranks = tables.places[np.uint64(line)]
    for step in range(cells):
        offset = np.uint64(first + step)
        hunter.counts[ranks[offset]] += hunter.along[offset]


@kernel
def _count_all(view: View, hunter: Hunter, tables: LineTables) -> None:
    hunter.fleet_state, hunter.reach = lines.fleet_state(tables, view.afloat), 0
    for ship in range(view.ships):
        hunter.reach = max(hunter.reach, (view.afloat >> ship & 1) * (view.lengths[ship] - 1))
    for block in range(_MOST_BLOCKS):
        store(hunter.counts, block * BLOCK, filled(load_block(hunter.counts, 0), 0))
    for number in range(view.rows + view.columns):
        is_row = number < view.rows
        line = number if is_row else FIRST_COLUMN + number - view.rows
        state = hunter.fleet_state + (0 if is_row else tables.column_step)
        mask, along = widen(view.open[np.uint64(line)]), _in_run(tables, state, 0, 0)
        while mask:
            beyond = mask + (mask & -mask)  # The carry clears the lowest run, and sets the bit after it.
            along = add(along, _in_run(tables, state, lowest_bit(mask), lowest_bit(beyond) - lowest_bit(mask)))
            mask &= beyond
        _add_along(hunter, tables, line, along, 0, view.columns if is_row else view.rows)


@kernel
def _split_run(view: View, hunter: Hunter, tables: LineTables, line: Line, at: int, state: int, side: int) -> None:
    mask = widen(view.open[np.uint64(line)])
    before, after = room_before(mask, at), room_after(mask, at)
    parts = add(_in_run(tables, state, at - before, before), _in_run(tables, state, at + 1, after))
    change = subtract(parts, _in_run(tables, state, at - before, before + 1 + after))
    cells = min(2 * hunter.reach + 1, side)  # As many near an edge as anywhere, so that the loop's end is guessed.
    _add_along(hunter, tables, line, change, min(max(at - hunter.reach, 0), side - cells), cells)


@kernel
def draw(view: View, hunter: Hunter, tables: Tables) -> SquareCode:
    if follows_one_miss(view, hunter):
        row, column, state = row_of(view.last_cell), column_of(view.last_cell), hunter.fleet_state
        _split_run(view, hunter, tables.lines, row, column, state, view.columns)
        _split_run(view, hunter, tables.lines, FIRST_COLUMN + column, row, state + tables.lines.column_step, view.rows)
    else:
        _count_all(view, hunter, tables.lines)
    hunter.seen = view.shots

    used, highest, total = (len(tables.order) + BLOCK - 1) // BLOCK, load_block(hunter.counts, 0), 0
    for block in range(1, used):
        highest = maximum(highest, load_block(hunter.counts, block * BLOCK))
    find_top(hunter, tables.parity, highest)
    for block in range(_MOST_BLOCKS):
        hunter.block_before[block] = total
        if block < used:
            total += total_of(weights_of(hunter, tables, load_block(hunter.counts, block * BLOCK)))
    while True:
        bits = random_bits(view)
        ticket, block = scale(bits, total), 0
        for later in range(1, _MOST_BLOCKS):
            block += hunter.block_before[later] <= ticket
        add_up(hunter, weights_of(hunter, tables, load_block(hunter.counts, block * BLOCK)))
        rank = np.uint64(block * BLOCK) + rank_of(hunter, ticket - hunter.block_before[np.uint64(block)])
        if accepts(tables, hunter.top, widen(hunter.counts[rank]), bits, total):
            return widen(tables.order[rank])
