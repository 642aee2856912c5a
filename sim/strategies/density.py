"""The rules summary's method: always fire at the cell that most positions cover.

While no hit is live, positions lie wholly on open cells. Otherwise only those that explain hits are counted. Under
`named` these are the positions of a wounded ship that cover all its hits. With less feedback, any ship afloat may
explain any live hit, and a position counts 32 times over for each hit that it explains. Ties are broken at random.
"""

import numpy as np

from sim.compiling.instructions import count_bits, lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import CELL_SLOTS, FIRST_COLUMN, cell_on, column_of, row_of, span, starts
from sim.engine.rng import random_below
from sim.engine.view import MAX_CELLS, NAMED, View, is_afloat, is_live
from sim.rules import Line, Rules, SquareCode
from sim.strategies.finishing import NO_SHOT
from sim.strategies.hunt import hunter_type, hunting_shot, prepare_hunt
from sim.strategies.hunt.tables import Tables

VERSION = 1
GAMES_AT_ONCE = 2

_BITS_PER_HIT = 5
_MOST_HITS_REWARDED = 10  # Keeps a score within 64 bits.


def prepare(rules: Rules) -> Tables:
    return prepare_hunt(rules, np.inf, "ignore")


def state_fields(rules: Rules) -> list[tuple[object, ...]]:
    return [
        ("hunter", hunter_type(rules)),
        ("oldest", np.int64),  # No hit before this one can be explained by a ship afloat.
        ("scored", np.int64),
        ("scored_cells", np.int16, MAX_CELLS + 1),
        ("scores", np.int64, CELL_SLOTS),  # All zero between shots.
    ]


@kernel
def start(view: View, state: Record, tables: Tables) -> None:
    state.hunter.seen, state.oldest = -1, 0


@kernel
def _score(state: Record, line: Line, cells: int, weight: int) -> None:
    while cells:
        cell = cell_on(line, lowest_bit(cells)) & CELL_SLOTS - 1
        state.scored_cells[np.uint64(state.scored)] = cell
        state.scored += state.scores[cell] == 0
        state.scores[cell] += weight
        cells &= cells - 1


@kernel
def _score_wounded(view: View, state: Record, ship: int, line: Line, wounds: int) -> None:
    fits = starts(view.open[line] | wounds, view.lengths[ship])
    while fits:
        cells = span(lowest_bit(fits), view.lengths[ship])
        if cells & wounds == wounds:
            _score(state, line, cells & ~wounds, 1)
        fits &= fits - 1


@kernel
def _score_named(view: View, state: Record) -> None:
    for ship in range(view.ships):
        rows, columns = widen(view.wound_rows[ship]), widen(view.wound_columns[ship])
        if rows and is_afloat(view, ship):
            if count_bits(rows) == 1:
                _score_wounded(view, state, ship, lowest_bit(rows), columns)
            if count_bits(columns) == 1:
                _score_wounded(view, state, ship, FIRST_COLUMN + lowest_bit(columns), rows)


@kernel
def _score_through(view: View, state: Record, line: Line, at: int) -> None:
    """Scores the positions along a line whose first live hit is at this offset."""
    live = view.hit[line] & ~view.settled[line]
    usable = view.open[line] | live & -(1 << at)
    for ship in range(view.ships):
        length = view.lengths[ship]
        if is_afloat(view, ship):
            for offset in range(max(at - length + 1, 0), at + 1):
                cells = span(offset, length)
                if cells & ~usable == 0:
                    explained = min(count_bits(cells & live), _MOST_HITS_REWARDED)
                    _score(state, line, cells & ~live, 1 << _BITS_PER_HIT * explained)


@kernel
def _score_unnamed(view: View, state: Record) -> None:
    for hit in range(state.oldest, view.hits):
        if is_live(view, hit):
            row, column = row_of(view.hit_cells[hit]), column_of(view.hit_cells[hit])
            _score_through(view, state, row, column)
            _score_through(view, state, FIRST_COLUMN + column, row)


@kernel
def _take_best(view: View, state: Record) -> SquareCode:
    best = tied = 0
    for index in range(state.scored):
        cell = state.scored_cells[index]
        score, state.scores[cell] = state.scores[cell], 0
        if score > best:
            best, tied = score, 0
        state.scored_cells[tied] = cell
        tied += score == best
    state.scored = 0
    return widen(state.scored_cells[random_below(view, tied)]) if tied else NO_SHOT


@kernel
def choose(view: View, state: Record, tables: Tables) -> SquareCode:
    if state.oldest < view.hits:
        if view.feedback == NAMED:
            _score_named(view, state)
        else:
            _score_unnamed(view, state)
        cell = _take_best(view, state)
        if cell != NO_SHOT:
            return cell
        state.oldest = view.hits
    return hunting_shot(view, state.hunter, tables)
