"""Random changes to layouts that keep them legal: the moves of the search in `sim.search.adversary`."""

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_record
from sim.engine.bits import (
    FIRST_COLUMN,
    LINES,
    cell_on,
    claim,
    clear,
    column_of,
    is_clear,
    line_of,
    offset_of,
    position_on,
    row_of,
)
from sim.engine.rng import game_key, random_below, random_fraction
from sim.rules import MAX_SHIPS, TOUCHING, PositionCode, Rules

_TRIES = 24
_OFF_BOARD = -1
# A move is drawn below _KINDS. The lowest put a ship anywhere, and the highest shifts two ships together.
_BESIDE_ANOTHER, _BESIDE_ITSELF, _SWAP, _SHIFT_ONE, _KINDS = 4, 6, 7, 8, 10
_BREEDER = [
    ("claimed", np.int32, LINES),
    ("rows", np.int64),
    ("columns", np.int64),
    ("touching", np.int64),
    ("ships", np.int64),
    ("lengths", np.int64, MAX_SHIPS),
    ("trial", np.int64, MAX_SHIPS),
    ("rng", np.uint64),  # Last, or Numba takes a record of just this field for our base type, and warns.
]


class Breeder(Record):
    """The rules and a layout on trial, with the fields of _BREEDER."""


def offspring(
    rules: Rules, parents: np.ndarray, key: np.uint64, count: int, *, crossing: float, mutation: float
) -> np.ndarray:
    """`count` layouts, from each parent in turn. The two rates are the chances of mixing in a mate and of a move."""
    breeder = new_record(_BREEDER)
    breeder.rows, breeder.columns, breeder.ships = rules.rows, rules.columns, len(rules.fleet)
    breeder.touching = TOUCHING.index(rules.touching)
    breeder.lengths[: len(rules.fleet)] = rules.fleet
    children = parents[np.arange(count) % len(parents)]
    _breed(breeder, np.ascontiguousarray(parents), key, float(crossing), float(mutation), children)
    return children


@kernel
def _position(breeder: Breeder, ship: int, row: int, column: int, vertical: bool) -> PositionCode:
    length = breeder.lengths[ship]
    height, width = (length, 1) if vertical else (1, length)
    if row < 0 or column < 0 or row + height > breeder.rows or column + width > breeder.columns:
        return _OFF_BOARD
    return position_on(FIRST_COLUMN + column, row) if height > 1 else position_on(row, column)


@kernel
def _parts(position: PositionCode) -> tuple[int, int, bool]:
    cell = cell_on(line_of(position), offset_of(position))
    return row_of(cell), column_of(cell), line_of(position) >= FIRST_COLUMN


@kernel
def _near(breeder: Breeder, ship: int, other: int, reach: int) -> PositionCode:
    """A position with a cell at most `reach` rows and columns from a cell of the other ship, or of itself."""
    there = breeder.trial[other]
    cell = cell_on(line_of(there), offset_of(there) + random_below(breeder, breeder.lengths[other]))
    row = row_of(cell) + random_below(breeder, 2 * reach + 1) - reach
    column = column_of(cell) + random_below(breeder, 2 * reach + 1) - reach
    back, vertical = random_below(breeder, breeder.lengths[ship]), random_below(breeder, 2) == 1
    return _position(breeder, ship, row - back * vertical, column - back * (1 - vertical), vertical)


@kernel
def _in_place_of(breeder: Breeder, ship: int, other: int) -> PositionCode:
    """A position along the other ship's, with one end in common."""
    row, column, vertical = _parts(breeder.trial[other])
    slack = (breeder.lengths[other] - breeder.lengths[ship]) * random_below(breeder, 2)
    return _position(breeder, ship, row + slack * vertical, column + slack * (1 - vertical), vertical)


@kernel
def _shift(breeder: Breeder, ships: int, reach: int) -> None:
    """Moves a set of ships as one, so that they stay in touch."""
    down, across = random_below(breeder, 2 * reach + 1) - reach, random_below(breeder, 2 * reach + 1) - reach
    for ship in range(breeder.ships):
        if ships >> ship & 1:
            row, column, vertical = _parts(breeder.trial[ship])
            breeder.trial[ship] = _position(breeder, ship, row + down, column + across, vertical)


@kernel
def _move(breeder: Breeder, kind: int) -> None:
    ship, other = random_below(breeder, breeder.ships), random_below(breeder, breeder.ships)
    trial = breeder.trial
    if kind < _BESIDE_ANOTHER:
        row, column = random_below(breeder, breeder.rows), random_below(breeder, breeder.columns)
        trial[ship] = _position(breeder, ship, row, column, random_below(breeder, 2) == 1)
    elif kind <= _BESIDE_ITSELF:
        trial[ship] = _near(breeder, ship, other if kind < _BESIDE_ITSELF else ship, 1 + min(breeder.touching, 1))
    elif kind == _SWAP:
        trial[ship], trial[other] = _in_place_of(breeder, ship, other), _in_place_of(breeder, other, ship)
    else:
        reach = 1 if kind == _SHIFT_ONE else 1 + random_below(breeder, max(breeder.rows, breeder.columns))
        _shift(breeder, 1 << ship if kind == _SHIFT_ONE else 1 << ship | 1 << other, reach)


@kernel
def _adopt(breeder: Breeder, layout: np.ndarray) -> bool:
    """Replaces the layout by the trial, if that is legal and differs."""
    clear(breeder.claimed)
    changed = False
    for ship in range(breeder.ships):
        position, length = breeder.trial[ship], breeder.lengths[ship]
        if position == _OFF_BOARD or not is_clear(breeder.claimed, position, length):
            return False
        claim(breeder.claimed, position, length, breeder.touching)
        changed |= position != layout[ship]
    for ship in range(breeder.ships):
        layout[ship] = breeder.trial[ship]
    return changed


@kernel
def _breed(
    breeder: Breeder, parents: np.ndarray, key: np.uint64, crossing: float, mutation: float, children: np.ndarray
) -> None:
    for index in range(len(children)):
        child, breeder.rng = children[index], game_key(key, index)
        if random_fraction(breeder) < crossing:
            mate = parents[random_below(breeder, len(parents))]
            for ship in range(breeder.ships):
                breeder.trial[ship] = mate[ship] if random_below(breeder, 2) else child[ship]
            _adopt(breeder, child)
        if random_fraction(breeder) < mutation:
            for _ in range(_TRIES):
                for ship in range(breeder.ships):
                    breeder.trial[ship] = child[ship]
                _move(breeder, random_below(breeder, _KINDS))
                if _adopt(breeder, child):
                    break
