"""Keeps the counts on a board of one block or two.

The counts along a line come from a table, by the ships afloat and the line's open cells. One `lookup` spreads them
over a block. After a miss only one row and one column change, so only their differences are added.
"""

from functools import lru_cache

import numpy as np

from sim.compiling.byte_vectors import BLANK, TABLE_LANES, Bytes, add, filled, load_table, lookup, store, subtract
from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import FIRST_COLUMN, LINES, column_of, row_of
from sim.engine.view import View
from sim.rules import STRIDE, Rules, SquareCode
from sim.strategies.hunt import lines
from sim.strategies.hunt.blocks import BLOCK, hunter_with, load_block
from sim.strategies.hunt.draw import follows_one_miss
from sim.strategies.hunt.tables import Hunter, LineTables, draw_order


def applies(rules: Rules) -> bool:
    side = max(rules.rows, rules.columns)
    return side <= TABLE_LANES and lines.fit(rules, TABLE_LANES << side)


def _blocks(rules: Rules) -> int:
    return -(-rules.cells // BLOCK)


def hunter_type(rules: Rules) -> np.dtype:
    return hunter_with(_blocks(rules))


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
    places = np.full((LINES, _blocks(rules) * BLOCK), BLANK, np.uint8)
    places[rows, ranks], places[FIRST_COLUMN + columns, ranks] = columns, rows
    return lines.for_every_fleet(rules, one_ship, places)


@kernel
def _spread(hunter: Hunter, tables: LineTables, along: Bytes, line: int, first: int) -> Bytes:
    return lookup(along, load_block(tables.places, line * len(hunter.counts) + first))


@kernel
def count_all(hunter: Hunter, tables: LineTables, open_cells: np.ndarray, rows: int, columns: int) -> None:
    for row in range(rows):  # A row's cells have consecutive ranks. The zeros after them may run into `weights`.
        along = load_table(tables.counts, hunter.fleet_state + open_cells[row] * TABLE_LANES)
        places = load_table(tables.places, row * (len(hunter.counts) + columns))
        store(hunter.counts, row * columns, lookup(along, places))
    for first in range(0, len(hunter.counts), BLOCK):
        state, counts = hunter.fleet_state + tables.column_step, filled(load_block(hunter.counts, 0), 0)
        for line in range(FIRST_COLUMN, FIRST_COLUMN + columns):
            along = load_table(tables.counts, state + open_cells[np.uint64(line)] * TABLE_LANES)
            counts = add(counts, _spread(hunter, tables, along, line, first))
        store(hunter.counts, first, add(counts, load_block(hunter.counts, first)))


@kernel
def count_after_miss(hunter: Hunter, tables: LineTables, cell: SquareCode, in_row: int, in_column: int) -> None:
    """Updates the counts after a miss, given the cells that are still open in its row and its column."""
    row, column, table = row_of(cell), column_of(cell), tables.counts
    across = hunter.fleet_state + in_row * TABLE_LANES
    down = hunter.fleet_state + tables.column_step + in_column * TABLE_LANES
    lost_across = subtract(load_table(table, across + (1 << column) * TABLE_LANES), load_table(table, across))
    lost_down = subtract(load_table(table, down + (1 << row) * TABLE_LANES), load_table(table, down))
    for first in range(0, len(hunter.counts), BLOCK):
        counts = subtract(load_block(hunter.counts, first), _spread(hunter, tables, lost_across, row, first))
        store(hunter.counts, first, subtract(counts, _spread(hunter, tables, lost_down, FIRST_COLUMN + column, first)))


@kernel
def update_counts(view: View, hunter: Hunter, tables: LineTables) -> None:
    if follows_one_miss(view, hunter):
        cell = view.last_cell
        in_row, in_column = widen(view.open[row_of(cell)]), widen(view.open[FIRST_COLUMN + column_of(cell)])
        count_after_miss(hunter, tables, cell, in_row, in_column)
    else:
        hunter.fleet_state = lines.fleet_state(tables, view.afloat)
        count_all(hunter, tables, view.open, view.rows, view.columns)
    hunter.seen = view.shots
