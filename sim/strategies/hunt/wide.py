"""Keeps the counts on a board that is too wide for `vector`.

The counts along a line come from a table, by the ships afloat and the length of each run of open cells. A miss splits
one run in its row and one in its column, and changes only the cells within a ship's length of it.
"""

from functools import lru_cache

import numpy as np

from sim.compiling.byte_vectors import Bytes, add, filled, loader, store, subtract
from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import FIRST_COLUMN, LINES, column_of, room_after, room_before, row_of
from sim.engine.view import MAX_CELLS, View
from sim.rules import MAX_SIDE, STRIDE, Line, Rules
from sim.strategies.hunt import lines
from sim.strategies.hunt.blocks import BLOCK, hunter_with, load_block
from sim.strategies.hunt.draw import follows_one_miss
from sim.strategies.hunt.tables import Hunter, LineTables, draw_order

_MOST_BLOCKS = -(-MAX_CELLS // BLOCK)
_RUN_BYTES = 2 * STRIDE  # Zeros come first, so that loading from further back moves a run along its line.
_load_line = loader(STRIDE)


def hunter_type(rules: Rules) -> np.dtype:
    """`along` is about to be added to the cells of one line. `reach` is how far from a miss a count can change."""
    return hunter_with(_MOST_BLOCKS, ("along", np.uint8, STRIDE), ("reach", np.int64))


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
def update_counts(view: View, hunter: Hunter, tables: LineTables) -> None:
    if follows_one_miss(view, hunter):
        row, column, state = row_of(view.last_cell), column_of(view.last_cell), hunter.fleet_state
        _split_run(view, hunter, tables, row, column, state, view.columns)
        _split_run(view, hunter, tables, FIRST_COLUMN + column, row, state + tables.column_step, view.rows)
    else:
        _count_all(view, hunter, tables)
    hunter.seen = view.shots
