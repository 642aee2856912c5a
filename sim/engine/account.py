"""What became of each shot of some games, from their layouts and their calls. It sees the fleet, as no shooter does.

A miss is *hunting* when no ship afloat has been hit, and *finishing* otherwise.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import CELL_SLOTS, FIRST_COLUMN, cell_on, line_of, offset_of
from sim.engine.games import Games
from sim.rules import STRIDE, Rules

GAMES, HUNTING_MISSES, FINISHING_MISSES, FIRST_HIT, FIRST_SINKING = range(5)
"""The columns of `Account.sums`. After the shot of each sinking in turn, each ship has one for being found last."""
FIRED, OCCUPIED, LASTED, FOUND_LAST = range(4)
"""The planes of `Account.squares`."""
WATER = -1


class Account(NamedTuple):
    """Counts that add up over games."""

    sums: np.ndarray
    """A row for each group of games."""
    lengths: np.ndarray
    """How many games took each number of shots."""
    hits: np.ndarray
    """How many games hit with their first shot, their second, and so on."""
    squares: np.ndarray
    """The games that fired at it; had a ship on it; the shots until that was hit; and had the ship found last on it."""

    @classmethod
    def empty(cls, rules: Rules, groups: int) -> "Account":
        shapes = (groups, FIRST_SINKING + 2 * len(rules.fleet)), rules.cells + 1, rules.cells, (4, rules.rows, STRIDE)
        return cls(*(np.zeros(shape, np.int64) for shape in shapes))

    def add(self, other: "Account") -> None:
        for mine, theirs in zip(self, other, strict=True):
            mine += theirs

    def add_games(
        self, rules: Rules, layouts: np.ndarray, calls: np.ndarray, shots: np.ndarray, groups: np.ndarray
    ) -> None:
        """Wasted shots are left out. Of games that ended with ships afloat, only the hits and the misses hold."""
        if rules.wastes:
            shots = (calls >= 0).sum(axis=1, dtype=np.uint16)
            calls = np.take_along_axis(calls, np.argsort(calls < 0, axis=1, kind="stable"), axis=1)
        fleet, squares = np.array(rules.fleet), self.squares.reshape(4, -1)
        occupant, holes = np.full(CELL_SLOTS, WATER, np.int8), np.zeros_like(fleet)
        _tally(fleet, layouts, calls, shots, groups, occupant, holes, self.sums, self.lengths, self.hits, squares)


def ships_struck(rules: Rules, layouts: np.ndarray, calls: np.ndarray) -> np.ndarray:
    """Returns, for each call, the number of the ship that it hit, or WATER."""
    struck = np.full(calls.shape, WATER, np.int8)
    _strike(np.array(rules.fleet), layouts, calls, np.full(CELL_SLOTS, WATER, np.int8), struck)
    return struck


def scored(rules: Rules, layouts: np.ndarray, games: Games) -> Games:
    """Fills in the hits and the sinkings of games that may have ended with ships afloat. They need their calls."""
    struck, sunk_at = ships_struck(rules, layouts, games.calls), np.zeros(layouts.shape, np.uint16)
    for ship, length in enumerate(rules.fleet):
        is_own = struck == ship
        sunk_at[:, ship] = np.where(is_own.sum(axis=1) == length, is_own.shape[1] - is_own[:, ::-1].argmax(axis=1), 0)
    return replace(games, sunk_at=sunk_at, hits=(struck != WATER).sum(axis=1, dtype=np.uint16))


@kernel
def _square(position: int, along: int) -> int:
    line = line_of(position)
    return cell_on(line, offset_of(position)) + along * (1 if line < FIRST_COLUMN else STRIDE)


@kernel
def _lay(fleet: np.ndarray, layout: np.ndarray, occupant: np.ndarray) -> None:
    """Whoever plays the game through takes each ship off again, square by square or at the end."""
    for ship in range(len(fleet)):
        for along in range(fleet[ship]):
            occupant[np.uint64(_square(widen(layout[ship]), along))] = ship


@kernel
def _take_off(fleet: np.ndarray, layout: np.ndarray, occupant: np.ndarray) -> None:
    for ship in range(len(fleet)):
        for along in range(fleet[ship]):
            occupant[np.uint64(_square(widen(layout[ship]), along))] = WATER


@kernel
def _strike(
    fleet: np.ndarray, layouts: np.ndarray, calls: np.ndarray, occupant: np.ndarray, struck: np.ndarray
) -> None:
    for game in range(len(layouts)):
        _lay(fleet, layouts[game], occupant)
        for shot in range(calls.shape[1]):
            square = calls[game, shot]
            if square >= 0:
                struck[game, shot], occupant[square] = occupant[square], WATER
        _take_off(fleet, layouts[game], occupant)


@kernel
def _tally(
    fleet: np.ndarray,
    layouts: np.ndarray,
    calls: np.ndarray,
    shots: np.ndarray,
    groups: np.ndarray,
    occupant: np.ndarray,
    holes: np.ndarray,
    sums: np.ndarray,
    lengths: np.ndarray,
    hits: np.ndarray,
    squares: np.ndarray,
) -> None:
    ships = len(fleet)
    for game in range(len(layouts)):
        row, length = sums[groups[game]], widen(shots[game])
        _lay(fleet, layouts[game], occupant)
        for ship in range(ships):
            holes[ship] = fleet[ship]
        found = sunk = last_found = last_hit = 0
        for shot in range(length):
            square = np.uint64(calls[game, shot])
            squares[FIRED, square] += 1
            ship = widen(occupant[square])
            if ship == WATER:
                continue
            occupant[square] = WATER
            hits[shot] += 1
            squares[OCCUPIED, square] += 1
            squares[LASTED, square] += shot + 1
            row[HUNTING_MISSES + (found > sunk)] += shot - last_hit
            row[FIRST_HIT] += (shot + 1) * (found == 0)
            last_hit = shot + 1
            if holes[ship] == fleet[ship]:
                found, last_found = found + 1, ship
            holes[ship] -= 1
            if holes[ship] == 0:
                row[FIRST_SINKING + sunk] += shot + 1
                sunk += 1
        row[GAMES] += 1
        row[HUNTING_MISSES + (found > sunk)] += length - last_hit
        if sunk < ships:
            _take_off(fleet, layouts[game], occupant)
        row[FIRST_SINKING + ships + last_found] += 1
        lengths[length] += 1
        for along in range(fleet[last_found]):
            squares[FOUND_LAST, _square(widen(layouts[game, last_found]), along)] += 1
