"""The rules summary's method: always fire at the cell that most positions cover.

While no hit is live, positions lie wholly on open cells. Otherwise only those that explain hits are counted. Under
`named` these are the positions of a wounded ship that cover all its hits. With less feedback, any ship afloat may
explain any live hit, and a position counts 32 times over for each hit that it explains. Ties are broken at random.
"""

from typing import Any

import numpy as np

from sim.compiling.instructions import count_bits, highest_bit, lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import (
    CELL_SLOTS,
    FIRST_COLUMN,
    cell_at,
    cell_on,
    column_of,
    nth_bit,
    room_after,
    room_before,
    row_of,
    span,
    starts,
)
from sim.engine.rng import random_below
from sim.engine.view import MAX_CELLS, NAMED, View, is_afloat, is_live
from sim.engine.volleys import NO_CHOICE, has_open, suppose_miss
from sim.rules import MAX_SHIPS, STRIDE, Line, Rules, SquareCode
from sim.strategies import express
from sim.strategies.finishing import NO_SHOT
from sim.strategies.hunt import hunter_type, hunting_shot, prepare_hunt
from sim.strategies.hunt.tables import Tables

VERSION = 1
GAMES_AT_ONCE = 2

_BITS_PER_HIT = 5
_MOST_HITS_REWARDED = 10  # Keeps a score within 64 bits.
_WORST_IN_A_VOLLEY = 2
"""While other ships are hidden, a volley leaves out a square whose score is this many times less than the best."""
_SCORES: list[tuple[object, ...]] = [
    ("scored", np.int64),
    ("scored_cells", np.int16, MAX_CELLS + 1),
    ("scores", np.int64, CELL_SLOTS),  # All zero between shots.
]


def prepare(rules: Rules) -> Tables:
    return prepare_hunt(rules, np.inf, "ignore")


def state_fields(rules: Rules) -> list[tuple[object, ...]]:
    # No hit before `oldest` can be explained by a ship afloat.
    return [("hunter", hunter_type(rules)), ("oldest", np.int64), *_SCORES]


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
def _score_named(view: View, state: Record, ships: int) -> None:
    while ships:
        ship, ships = lowest_bit(ships), ships & ships - 1
        rows, columns = widen(view.wound_rows[ship]), widen(view.wound_columns[ship])
        if count_bits(rows) == 1:
            _score_wounded(view, state, ship, lowest_bit(rows), columns)
        if count_bits(columns) == 1:
            _score_wounded(view, state, ship, FIRST_COLUMN + lowest_bit(columns), rows)


@kernel
def _most_covered(open_cells: int, wounds: int, length: int) -> tuple[int, int]:
    """Finds the most positions that cover one cell, and such cells, for a ship along a line with these wounds."""
    low, high = lowest_bit(wounds), highest_bit(wounds)
    first = max(high - length + 1, low - room_before(open_cells, low))
    last = min(low, high + room_after(open_cells, high) - length + 1)
    in_all = (1 << first + length) - (1 << max(last, 0)) & ~wounds
    in_all_but_one = 1 << first + length | 1 << max(last - 1, 0)
    return last - first + (in_all != 0), in_all if in_all else in_all_but_one


@kernel
def _finish_alone(view: View, ship: np.uint64) -> SquareCode:
    """What scoring would give when just one ship is wounded, and named."""
    rows, columns, length = widen(view.wound_rows[ship]), widen(view.wound_columns[ship]), view.lengths[ship]
    row, column = lowest_bit(rows) & STRIDE - 1, lowest_bit(columns) & STRIDE - 1
    across, in_row = _most_covered(widen(view.open[row]), columns, length)
    down, in_column = _most_covered(widen(view.open[FIRST_COLUMN + column]), rows, length)
    across, down = across * (count_bits(rows) == 1), down * (count_bits(columns) == 1)
    tied = in_row * (across >= down) | in_column * (down >= across) << STRIDE
    chosen = nth_bit(tied, random_below(view, count_bits(tied)))
    return cell_at(row, chosen) if chosen < STRIDE else cell_at(chosen - STRIDE, column)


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
def _finish_named(view: View, state: Record, wounded: int) -> SquareCode:
    if count_bits(wounded) == 1:
        return _finish_alone(view, np.uint64(lowest_bit(wounded)))
    _score_named(view, state, wounded)
    return _take_best(view, state)


@kernel
def choose(view: View, state: Record, tables: Tables) -> SquareCode:
    if view.feedback == NAMED:
        if view.wounded & view.afloat:
            return _finish_named(view, state, view.wounded & view.afloat)
    elif state.oldest < view.hits:
        _score_unnamed(view, state)
        cell = _take_best(view, state)
        if cell != NO_SHOT:
            return cell
        state.oldest = view.hits
    return hunting_shot(view, state.hunter, tables)


@kernel
def _highest(view: View, state: Record) -> int:
    """Returns the index of a scored cell with the highest score. Ties are broken at random."""
    chosen = best = tied = 0
    for index in range(state.scored):
        score = state.scores[state.scored_cells[index]]
        best, tied = (score, 1) if score > best else (best, tied + (score == best))
        if score == best and random_below(view, tied) == 0:
            chosen = index
    return chosen


@kernel
def volley(view: View, state: Record, tables: Tables, size: int, cells: np.ndarray) -> None:
    """Takes the squares that score best around the hits, and hunts with the rest as if each shot before had missed."""
    if view.feedback == NAMED:
        _score_named(view, state, view.wounded & view.afloat)
        has_hidden = view.afloat & ~view.wounded != 0
    else:
        _score_unnamed(view, state)
        has_hidden = count_bits(view.afloat) > 1
    shots = best = 0
    while shots < size and state.scored:
        chosen = _highest(view, state)
        cell = widen(state.scored_cells[chosen])
        score, best = state.scores[cell], max(best, state.scores[cell])
        if has_hidden and score * _WORST_IN_A_VOLLEY < best:
            break
        state.scored -= 1
        state.scores[cell], state.scored_cells[chosen] = 0, state.scored_cells[state.scored]
        cells[shots], shots = suppose_miss(view, cell), shots + 1
    _take_best(view, state)  # It leaves all scores at zero.
    state.hunter.seen = -1
    for shot in range(shots, size):
        cells[shot] = suppose_miss(view, hunting_shot(view, state.hunter, tables) if has_open(view) else NO_CHOICE)


def shortcut(rules: Rules, tables: Tables) -> express.Loop | None:
    wounds = [(name, np.int64, MAX_SHIPS) for name in ("wound_rows", "wound_columns")]
    return express.loop(rules, tables, _finish, [*wounds, *_SCORES]) if express.applies(rules) else None


@kernel
def _finish(game: Any, tables: Tables) -> None:
    """The game stands in for both the view and the state."""
    cell, wounded, game.hits = game.cell, 0, 0
    while True:
        if game.occupant[np.uint64(cell)]:
            ship = widen(game.occupant[np.uint64(cell)]) - 1
            survives, at = express.wounds(game, cell, tables), np.uint64(ship)
            wounded = wounded & ~(1 << ship) | survives << ship
            game.wound_rows[at] = (game.wound_rows[at] | 1 << row_of(cell)) * survives
            game.wound_columns[at] = (game.wound_columns[at] | 1 << column_of(cell)) * survives
        if not wounded:
            return
        express.ready_rng(game)
        cell = _finish_named(game, game, wounded)
        express.fire(game, cell)
