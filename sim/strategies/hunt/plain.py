"""Counts and draws with ordinary loops, on any board. This is also the reference for `vector` and `wide`."""

import numpy as np

from sim.compiling.instructions import lowest_bit, scale
from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import FIRST_COLUMN, LINES, clear, column_of, row_of, starts
from sim.engine.rng import random_bits
from sim.engine.view import MAX_CELLS, View, is_afloat, random_open_cell
from sim.rules import STRIDE, Line, Rules, SquareCode
from sim.strategies.hunt.draw import accepts, odd_floor, top_count
from sim.strategies.hunt.tables import WIDEST_GAP, Hunter, LineTables, Tables

HUNTER = np.dtype(
    [
        ("along", np.int16, (LINES, STRIDE)),  # Counts of the positions that lie along each line.
        ("counted", np.int32, LINES),  # The open cells for which they were counted.
        ("counts", np.int32, MAX_CELLS),  # By rank.
        ("totals", np.int32, MAX_CELLS),
        ("afloat", np.int64),
        ("seen", np.int64),
    ],
    align=True,
)


def hunter_type(rules: Rules) -> np.dtype:
    return HUNTER


def line_tables(rules: Rules) -> LineTables:
    """It uses none."""
    return LineTables(np.zeros(0, np.uint8), np.zeros(0, np.int64), 0, np.zeros((0, 0), np.uint8))


@kernel
def count_line(view: View, line: Line, counts: np.ndarray) -> None:
    clear(counts)
    for ship in range(view.ships):
        length = view.lengths[ship]
        if is_afloat(view, ship) and (length > 1 or line < FIRST_COLUMN):
            fits = starts(view.open[line], length)
            while fits:
                # Mark where the position begins and ends; the sums below fill in between.
                counts[lowest_bit(fits)] += 1
                counts[lowest_bit(fits) + length] -= 1
                fits &= fits - 1
    for offset in range(1, len(counts)):
        counts[offset] += counts[offset - 1]


@kernel
def update_counts(view: View, hunter: Hunter) -> None:
    """Counts again the lines that have changed."""
    everything = hunter.seen < 0 or hunter.afloat != view.afloat
    for line in range(LINES):
        if view.board[line] and (everything or hunter.counted[line] != view.open[line]):
            count_line(view, line, hunter.along[line])
            hunter.counted[line] = view.open[line]
    hunter.seen, hunter.afloat = view.shots, view.afloat


@kernel
def count_at(hunter: Hunter, cell: SquareCode) -> int:
    return hunter.along[row_of(cell), column_of(cell)] + hunter.along[FIRST_COLUMN + column_of(cell), row_of(cell)]


@kernel
def draw(view: View, hunter: Hunter, tables: Tables) -> SquareCode:
    update_counts(view, hunter)
    cells = len(tables.order)
    even_top = odd_top = 0
    for rank in range(cells):
        count = hunter.counts[rank] = count_at(hunter, widen(tables.order[rank]))
        if rank & 1:
            odd_top = max(odd_top, count)
        else:
            even_top = max(even_top, count)
    top, floor = top_count(tables.parity, even_top, odd_top), odd_floor(tables.parity, even_top, odd_top)
    if not top:  # A blind volley has supposed so many misses that no ship fits.
        return random_open_cell(view)

    total = 0
    for rank in range(cells):
        count = hunter.counts[rank]
        is_candidate = count > floor * (rank & 1)
        total += is_candidate * widen(tables.bounds[top, min(abs(top - count), WIDEST_GAP)])
        hunter.totals[rank] = total
    while True:
        bits = random_bits(view)
        ticket, rank = scale(bits, total), 0
        for earlier in range(cells):
            rank += hunter.totals[earlier] <= ticket
        if accepts(tables, top, widen(hunter.counts[rank]), bits, total):
            return widen(tables.order[rank])
