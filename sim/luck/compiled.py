"""The luck in many games, in compiled code. `plain` is its twin.

A ship's open positions are kept as a mask of offsets for each row and column, so a shot touches just two masks. All the
terms are worked on together, as the lanes of one vector.
"""

from collections.abc import Sequence

import numpy as np

from sim.compiling.float_vectors import Floats, load_half, store
from sim.compiling.instructions import count_bits
from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_record, on_cache_lines, widen
from sim.engine.bits import (
    CELL_SLOTS,
    FIRST_COLUMN,
    LINES,
    cell_on,
    claim,
    column_of,
    line_of,
    offset_of,
    row_of,
)
from sim.engine.games import Games
from sim.engine.layouts import Dealing
from sim.engine.rng import stream
from sim.luck import tables
from sim.luck.tables import Factors, Fleet
from sim.luck.terms import HUNTING, TERMS
from sim.rules import MAX_SHIPS, STRIDE, TOUCHING, PositionCode

_TRIAL_LAYOUTS = 64
_HUNTING_TERMS = len(HUNTING)


class Work(Record):
    """Working space for one game, with the fields of _WORK."""


_WORK = on_cache_lines(
    [
        ("claims", (np.int32, (MAX_SHIPS, LINES))),  # The squares that each ship denies to the others.
        ("earlier", (np.int32, (MAX_SHIPS + 1, LINES))),  # Those that the ships before each one deny to it.
        ("later", (np.int32, LINES)),
        ("denied", (np.int32, LINES)),
        ("open", (np.int32, LINES)),  # The offsets that are still open to the ship in hand.
        ("fired_at", (np.int16, CELL_SLOTS)),  # The number of the shot at each square.
        ("found", (np.int16, CELL_SLOTS)),  # The stealth of the ship that each shot was the first to hit, or zero.
        ("first_hit", (np.int64, MAX_SHIPS)),
        ("last_hit", (np.int64, MAX_SHIPS)),
        ("zeros", (np.float32, TERMS)),
        ("is_hunting", (np.float32, TERMS)),  # For each term, 1 or 0.
        ("is_finishing", (np.float32, TERMS)),
    ]
)


class Luck:
    """Measures the luck of games whose layouts come from these dealings, each in its turn."""

    def __init__(self, dealings: Sequence[Dealing]) -> None:
        rules = dealings[0].rules
        self._fleet, self._factors = tables.fleet(rules), tables.factors(rules)
        self._touching, self._is_uniform = TOUCHING.index(rules.touching), dealings[0].is_uniform
        self._offsets, self._rarity = tables.offsets_and_rarity(dealings)
        self._work = new_record(_WORK)
        self._work.is_hunting[:_HUNTING_TERMS], self._work.is_finishing[_HUNTING_TERMS:] = 1, 1
        self.usual_room = np.zeros((len(dealings), len(rules.fleet)), np.float32)
        """For each dealing, about how many positions each ship has when its turn comes."""
        for dealing, offsets, room in zip(dealings, self._offsets, self.usual_room, strict=True):
            layouts = dealing(stream("usual room"), 0, _TRIAL_LAYOUTS)
            _add_room(self._work, self._fleet, self._touching, offsets, layouts, room)
        self.usual_room /= _TRIAL_LAYOUTS

    def terms(self, layouts: np.ndarray, games: Games) -> np.ndarray:
        """Returns a row of terms for each game. The games must be whole, and have their calls."""
        terms = np.empty((len(layouts), TERMS), np.float32)
        chances = self._touching, self._is_uniform, self._offsets, self._rarity, self.usual_room
        played = np.ascontiguousarray(layouts, np.int16), np.ascontiguousarray(games.calls), games.shots, games.first
        _measure(self._work, self._fleet, self._factors, *chances, *played, terms.reshape(-1))
        return terms


@kernel
def _claim_all(work: Work, fleet: Fleet, touching: int, layout: np.ndarray) -> None:
    for ship in range(len(layout)):
        for line in range(LINES):
            work.claims[ship, line] = 0
        claim(work.claims[ship], widen(layout[ship]), fleet.lengths[ship], touching)
    for ship in range(len(layout)):
        for line in range(LINES):
            work.earlier[ship + 1, line] = work.earlier[ship, line] | work.claims[ship, line]


@kernel
def _open_around(work: Work, fleet: Fleet, ship: int, offsets: np.ndarray, denied: np.ndarray) -> int:
    """Sets `open` to the ship's positions that keep off the denied squares, and counts them."""
    shifts, count = fleet.shifts[ship], np.int32(0)
    one, two, four = np.int32(shifts[0] & 31), np.int32(shifts[1] & 31), np.int32(shifts[2] & 31)
    eight, sixteen = np.int32(shifts[3] & 31), np.int32(shifts[4] & 31)
    for line in range(LINES):
        blocked = np.uint32(denied[line])
        blocked = np.uint32(blocked | blocked >> one)
        blocked = np.uint32(blocked | blocked >> two)
        blocked = np.uint32(blocked | blocked >> four)
        blocked = np.uint32(blocked | blocked >> eight)
        blocked = np.uint32(blocked | blocked >> sixteen)
        fits = np.uint32(offsets[ship, line] & ~blocked)
        work.open[line] = fits
        count = np.int32(count + count_bits(fits))
    return widen(count)


@kernel
def _add_room(
    work: Work, fleet: Fleet, touching: int, offsets: np.ndarray, layouts: np.ndarray, room: np.ndarray
) -> None:
    for layout in layouts:
        _claim_all(work, fleet, touching, layout)
        for ship in range(len(layout)):
            room[ship] += _open_around(work, fleet, ship, offsets, work.earlier[ship])


@kernel
def _time_hits(work: Work, fleet: Fleet, layout: np.ndarray, calls: np.ndarray, shots: int) -> None:
    for shot in range(shots):
        work.fired_at[np.uint64(calls[shot])], work.found[shot] = shot, 0
    for ship in range(len(layout)):
        position, first, last = widen(layout[ship]), shots, 0
        for offset in range(offset_of(position), offset_of(position) + fleet.lengths[ship]):
            shot = widen(work.fired_at[np.uint64(cell_on(line_of(position), offset))])
            first, last = min(first, shot), max(last, shot)
        work.first_hit[ship], work.last_hit[ship] = first, last
        work.found[np.uint64(first)] = fleet.stealths[ship]


@kernel
def _measure(
    work: Work,
    fleet: Fleet,
    factors: Factors,
    touching: int,
    is_uniform: bool,
    offsets: np.ndarray,
    rarity: np.ndarray,
    usual_room: np.ndarray,
    layouts: np.ndarray,
    all_calls: np.ndarray,
    shots: np.ndarray,
    first_game: int,
    terms: np.ndarray,
) -> None:
    ships, all_stealth = len(fleet.lengths), 0
    for ship in range(ships):
        all_stealth += fleet.stealths[ship]
    for game in range(len(layouts)):
        layout, calls, dealing = layouts[game], all_calls[game], (first_game + game) % len(offsets)
        _claim_all(work, fleet, touching, layout)
        _time_hits(work, fleet, layout, calls, widen(shots[game]))
        for line in range(LINES):
            work.later[line] = 0
        total, room_left = load_half(work.zeros, 0), np.float32(1)
        for ship in range(ships - 1, -1, -1):
            for line in range(LINES):
                work.denied[line] = work.earlier[ship, line] | work.later[line]
                work.later[line] |= work.claims[ship, line]
            positions = _open_around(work, fleet, ship, offsets[dealing], work.denied)
            own = _follow_ship(work, fleet, factors, ship, widen(layout[ship]), calls, positions, all_stealth)
            total = total + own * (room_left * rarity[dealing, ship, np.uint64(layout[ship])])
            if ship and not is_uniform:
                room = _open_around(work, fleet, ship, offsets[dealing], work.earlier[ship])
                room_left *= np.float32(room) / usual_room[dealing, ship]
        store(terms, game * TERMS, total)


@kernel
def _follow_ship(
    work: Work,
    fleet: Fleet,
    factors: Factors,
    ship: int,
    position: PositionCode,
    calls: np.ndarray,
    positions: int,
    all_stealth: int,
) -> Floats:
    """Returns one ship's part of the terms. `open` holds its positions before the first shot."""
    windows, first_hit = fleet.windows[ship], work.first_hit[ship]
    row_of_ship = ship * (all_stealth + 1) + all_stealth - fleet.stealths[ship]
    hunting = finishing = load_half(work.zeros, 0)
    across = down = row = column = 0
    for shot in range(first_hit + 1):
        square = widen(calls[np.uint64(shot)])
        row, column = row_of(square), column_of(square)
        across, down = work.open[row] & windows[column], work.open[FIRST_COLUMN + column] & windows[row]
        work.open[row] ^= across
        work.open[FIRST_COLUMN + column] ^= down
        on = count_bits(across | down << STRIDE)
        hunting = hunting + _products(factors, row_of_ship, shot, on, positions, shot == first_hit)
        positions -= on
        row_of_ship -= work.found[np.uint64(shot)]
    row_of_ship += fleet.stealths[ship]
    left = across | down << STRIDE  # From the first hit on, all the positions lie in its row or its column.
    own_bit = 1 << offset_of(position) + (line_of(position) & FIRST_COLUMN)
    for shot in range(first_hit + 1, work.last_hit[ship] + 1):
        square = widen(calls[np.uint64(shot)])
        across = windows[column_of(square)] * (row_of(square) == row)
        down = windows[row_of(square)] * (column_of(square) == column)
        covering = left & (across | down << STRIDE)
        is_hit = covering & own_bit != 0
        finishing = finishing + _products(factors, row_of_ship, shot, count_bits(covering), count_bits(left), is_hit)
        left &= covering ^ (is_hit - 1)  # Keeps those that agree with the answer, without a branch.
        row_of_ship -= work.found[np.uint64(shot)]
    return hunting * load_half(work.is_hunting, 0) + finishing * load_half(work.is_finishing, 0)


@kernel
def _products(factors: Factors, row_of_ship: int, shot: int, on: int, positions: int, is_hit: bool) -> Floats:
    row_of_surprise = (on * (factors.most_positions + 1) + positions) * 2 + is_hit
    of_moment = load_half(factors.of_ship, row_of_ship * TERMS) * load_half(factors.of_shot, shot * TERMS)
    return load_half(factors.of_surprise, row_of_surprise * TERMS) * of_moment
