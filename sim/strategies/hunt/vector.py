"""Counts and draws with the whole board in one vector: a byte for each cell, even cells first.

The counts along a line come from a table, by the ships afloat and the line's open cells. One `lookup` spreads them
over the board. After a miss only one row and one column change, so only their differences are added.
"""

import math
from collections import Counter
from functools import lru_cache

import numpy as np

from sim.compiling import byte_vectors as vectors
from sim.compiling.byte_vectors import (
    add,
    filled,
    halves,
    highest,
    join,
    load,
    load_table,
    lookup,
    minimum,
    subtract,
    where_above,
)
from sim.compiling.instructions import scale
from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import FIRST_COLUMN, LINES, column_of, row_of
from sim.engine.rng import random_bits
from sim.engine.view import MISS, View
from sim.rules import STRIDE, Rules, SquareCode
from sim.strategies.hunt.draw import accepts, odd_floor, top_count
from sim.strategies.hunt.tables import WIDEST_GAP, Hunter, LineTables, Tables, draw_order, highest_count

_MOST_TABLE_BYTES = 32 << 20


def applies(rules: Rules) -> bool:
    side = max(rules.rows, rules.columns)
    if side > vectors.TABLE_LANES or highest_count(rules) > 127:
        return False
    fleet_states = math.prod(ships + 1 for ships in Counter(rules.fleet).values()) * (1 + (1 in rules.fleet))
    return fleet_states * vectors.TABLE_LANES << side <= _MOST_TABLE_BYTES


def _lanes(rules: Rules) -> int:
    return 128 if rules.cells <= 128 else 256


def hunter_type(rules: Rules) -> np.dtype:
    lanes = _lanes(rules)
    return np.dtype(
        [
            ("counts", np.uint8, lanes),
            ("selectors", np.uint8, (LINES, lanes)),  # A copy of the tables', in a field whose width Numba knows.
            ("has_selectors", np.int64),
            ("fleet_state", np.int64),
            ("seen", np.int64),
        ],
        align=True,
    )


@lru_cache(maxsize=4)
def line_tables(rules: Rules) -> LineTables:
    if not applies(rules):
        nothing = np.zeros((0, 0), np.uint8)
        return LineTables(nothing, np.zeros(0, np.int64), 0, nothing, np.zeros(0, np.uint8))
    side = max(rules.rows, rules.columns)
    masks = np.arange(1 << side)
    in_rows = in_columns = np.zeros((1 << side, vectors.TABLE_LANES), np.uint8)
    steps = {}
    for length, ships in Counter(rules.fleet).items():
        one_ship = np.zeros((1 << side, vectors.TABLE_LANES), np.uint8)
        run = (1 << length) - 1
        for offset in range(side - length + 1):
            one_ship[masks >> offset & run == run, offset : offset + length] += 1
        steps[length] = len(in_rows)
        added = np.tile(one_ship, (len(in_rows) >> side, 1))
        in_rows = np.concatenate([in_rows + afloat * added for afloat in range(ships + 1)])
        in_columns = np.concatenate([in_columns + afloat * (length > 1) * added for afloat in range(ships + 1)])

    lanes = _lanes(rules)
    lane_of_rank = np.array([vectors.lane_of_rank(rank, lanes) for rank in range(rules.cells)], np.uint8)
    rows, columns = np.divmod(draw_order(rules), STRIDE)
    selectors = np.full((LINES, lanes), vectors.BLANK, np.uint8)
    selectors[rows, lane_of_rank] = columns
    selectors[FIRST_COLUMN + columns, lane_of_rank] = rows
    ship_steps = np.array([steps[length] for length in rules.fleet])
    if 1 in rules.fleet:
        return LineTables(np.concatenate([in_rows, in_columns]), ship_steps, len(in_rows), selectors, lane_of_rank)
    return LineTables(in_rows, ship_steps, 0, selectors, lane_of_rank)


@kernel
def _count_all(view: View, hunter: Hunter, lines: LineTables) -> None:
    if not hunter.has_selectors:
        for line in range(LINES):
            for lane in range(len(hunter.counts)):
                hunter.selectors[line, lane] = lines.selectors[line, lane]
        hunter.has_selectors = True
    fleet_state = 0
    for ship in range(view.ships):
        fleet_state += (view.afloat >> ship & 1) * lines.ship_steps[ship]
    hunter.fleet_state = fleet_state
    counts = filled(load(hunter.counts, 0), 0)
    for line in range(view.rows):
        along = load_table(lines.counts, fleet_state + view.open[line])
        counts = add(counts, lookup(along, load(hunter.selectors, line)))
    for line in range(FIRST_COLUMN, FIRST_COLUMN + view.columns):
        along = load_table(lines.counts, fleet_state + lines.column_step + view.open[line])
        counts = add(counts, lookup(along, load(hunter.selectors, line)))
    vectors.store(hunter.counts, counts)


@kernel
def _count_after_miss(view: View, hunter: Hunter, lines: LineTables) -> None:
    row, column = row_of(view.last_cell), column_of(view.last_cell)
    across = hunter.fleet_state + view.open[row]
    down = hunter.fleet_state + lines.column_step + view.open[FIRST_COLUMN + column]
    lost_across = subtract(load_table(lines.counts, across + (1 << column)), load_table(lines.counts, across))
    lost_down = subtract(load_table(lines.counts, down + (1 << row)), load_table(lines.counts, down))
    counts = subtract(load(hunter.counts, 0), lookup(lost_across, load(hunter.selectors, row)))
    vectors.store(hunter.counts, subtract(counts, lookup(lost_down, load(hunter.selectors, FIRST_COLUMN + column))))


@kernel
def draw(view: View, hunter: Hunter, tables: Tables) -> SquareCode:
    if (view.last_answer == MISS) & (view.shots == hunter.seen + 1) & (view.shots > 0):
        _count_after_miss(view, hunter, tables.lines)
    else:
        _count_all(view, hunter, tables.lines)
    hunter.seen = view.shots

    counts = load(hunter.counts, 0)
    even, odd = halves(counts)
    even_top, odd_top = highest(even), highest(odd)
    top = top_count(tables.parity, even_top, odd_top)
    floors = join(filled(even, 0), filled(odd, odd_floor(tables.parity, even_top, odd_top)))
    gaps = minimum(subtract(filled(counts, top), counts), filled(counts, WIDEST_GAP))
    totals, total = vectors.running_totals(where_above(counts, floors, lookup(load_table(tables.bounds, top), gaps)))
    while True:
        bits = random_bits(view)
        rank = np.uint64(vectors.count_at_most(totals, scale(bits, total)))
        if accepts(tables, top, hunter.counts[tables.lines.lane_of_rank[rank]], bits, total):
            return widen(tables.order[rank])
