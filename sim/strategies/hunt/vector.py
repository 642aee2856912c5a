"""Counts and draws with the whole board in one block.

The counts along a line come from a table, by the ships afloat and the line's open cells. One `lookup` spreads them
over the board. After a miss only one row and one column change, so only their differences are added.
"""

from functools import lru_cache

import numpy as np

from sim.compiling.byte_vectors import BLANK, TABLE_LANES, Bytes, add, filled, load_table, lookup, store, subtract
from sim.compiling.instructions import scale
from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import FIRST_COLUMN, LINES, column_of, row_of
from sim.engine.rng import random_bits
from sim.engine.view import View
from sim.rules import STRIDE, Rules, SquareCode
from sim.strategies.hunt import blocks, lines
from sim.strategies.hunt.blocks import BLOCK, GROUPS, add_up, find_top, load_block, rank_of, weights_of
from sim.strategies.hunt.draw import accepts, follows_one_miss
from sim.strategies.hunt.tables import Hunter, LineTables, Tables, draw_order

HUNTER = np.dtype(
    [("counts", np.uint8, BLOCK), *blocks.FIELDS, ("fleet_state", np.int64), ("seen", np.int64)], align=True
)


def applies(rules: Rules) -> bool:
    side = max(rules.rows, rules.columns)
    return side <= TABLE_LANES and rules.cells <= BLOCK and lines.fit(rules, TABLE_LANES << side)


@lru_cache(maxsize=4)
def line_tables(rules: Rules) -> LineTables:
    """16 counts for each mask of open cells. `places` has, for each line and rank, where on the line that cell is."""
    side = max(rules.rows, rules.columns)

    def one_ship(length: int) -> np.ndarray:
        counts, masks, run = np.zeros((1 << side, TABLE_LANES), np.uint8), np.arange(1 << side), (1 << length) - 1
        for offset in range(side - length + 1):
            counts[masks >> offset & run == run, offset : offset + length] += 1
        return counts

    (rows, columns), ranks = np.divmod(draw_order(rules), STRIDE), np.arange(rules.cells)
    places = np.full((LINES, BLOCK), BLANK, np.uint8)
    places[rows, ranks], places[FIRST_COLUMN + columns, ranks] = columns, rows
    return lines.for_every_fleet(rules, one_ship, places)


@kernel
def _along(tables: LineTables, state: int, mask: int) -> Bytes:
    return load_table(tables.counts, state + mask * TABLE_LANES)


@kernel
def count_all(hunter: Hunter, tables: LineTables, open_cells: np.ndarray, rows: int, columns: int) -> Bytes:
    counts = filled(load_block(hunter.counts, 0), 0)
    for line in range(rows):
        along = _along(tables, hunter.fleet_state, widen(open_cells[line]))
        counts = add(counts, lookup(along, load_block(tables.places, line * BLOCK)))
    for line in range(FIRST_COLUMN, FIRST_COLUMN + columns):
        along = _along(tables, hunter.fleet_state + tables.column_step, widen(open_cells[np.uint64(line)]))
        counts = add(counts, lookup(along, load_block(tables.places, line * BLOCK)))
    return counts


@kernel
def count_after_miss(hunter: Hunter, tables: LineTables, open_cells: np.ndarray, cell: SquareCode) -> Bytes:
    row, column = row_of(cell), column_of(cell)
    across = hunter.fleet_state + open_cells[row] * TABLE_LANES
    down = hunter.fleet_state + tables.column_step + open_cells[FIRST_COLUMN + column] * TABLE_LANES
    lost_across = subtract(_along(tables, across, 1 << column), load_table(tables.counts, across))
    lost_down = subtract(_along(tables, down, 1 << row), load_table(tables.counts, down))
    counts = subtract(load_block(hunter.counts, 0), lookup(lost_across, load_block(tables.places, row * BLOCK)))
    return subtract(counts, lookup(lost_down, load_block(tables.places, (FIRST_COLUMN + column) * BLOCK)))


@kernel
def pick(owner: Record, hunter: Hunter, tables: Tables) -> SquareCode:
    """Once the weights are added up."""
    total = widen(hunter.before[2 * GROUPS - 1])
    while True:
        bits = random_bits(owner)
        rank = rank_of(hunter, scale(bits, total))
        if accepts(tables, hunter.top, widen(hunter.counts[rank]), bits, total):
            return widen(tables.order[rank])


@kernel
def draw(view: View, hunter: Hunter, tables: Tables) -> SquareCode:
    if follows_one_miss(view, hunter):
        counts = count_after_miss(hunter, tables.lines, view.open, view.last_cell)
    else:
        hunter.fleet_state = lines.fleet_state(tables.lines, view.afloat)
        counts = count_all(hunter, tables.lines, view.open, view.rows, view.columns)
    hunter.seen = view.shots
    store(hunter.counts, 0, counts)
    find_top(hunter, tables.parity, counts)
    add_up(hunter, weights_of(hunter, tables, counts))
    return pick(view, hunter, tables)
