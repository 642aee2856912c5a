"""The compiled twin of `sim.game.referee`: where the ships are, and what a shot is told."""

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import CELL_SLOTS, FIRST_COLUMN, cell_on, clear, column_of, line_of, offset_of, row_of
from sim.engine.view import HIT, MISS, NAMED, SHOWN, SILENT, SUNK, UNKNOWN, UNNAMED, View, hear
from sim.rules import MAX_SHIPS, STRIDE, PositionCode, SquareCode


class Board(Record):
    """A hidden fleet and the damage done to it, with the fields of BOARD."""


BOARD = np.dtype(
    [
        ("occupant", np.uint8, CELL_SLOTS),  # A ship's number plus one; zero is water.
        ("holes", np.int64, MAX_SHIPS),
        ("sunk_at", np.int64, MAX_SHIPS),  # The shot that sank each ship, counted from one.
        ("positions", np.int16, MAX_SHIPS),
        ("afloat", np.int64),
    ],
    align=True,
)


@kernel
def lay_ship(occupant: np.ndarray, position: PositionCode, length: int, ship: int) -> None:
    line = line_of(position)
    first, step = cell_on(line, offset_of(position)), 1 if line < FIRST_COLUMN else STRIDE
    for k in range(length):
        occupant[first + k * step & CELL_SLOTS - 1] = ship + 1


@kernel
def set_up(board: Board, view: View, layout: np.ndarray) -> None:
    clear(board.occupant)
    for ship in range(view.ships):
        lay_ship(board.occupant, widen(layout[ship]), view.lengths[ship], ship)
        board.holes[ship], board.positions[ship] = view.lengths[ship], layout[ship]
    board.afloat = view.ships


@kernel
def is_legal(view: View, cell: SquareCode) -> bool:
    """Whether a cell is on the board and has not been fired at."""
    row = row_of(cell)
    return (cell & -CELL_SLOTS == 0) & ((view.board[row] & ~view.fired[row]) >> column_of(cell) & 1 == 1)


@kernel
def fire(board: Board, view: View, cell: SquareCode) -> None:
    """Answers a legal shot, with as much as the feedback rule allows."""
    ship = widen(board.occupant[cell & CELL_SLOTS - 1]) - 1
    if ship < 0:
        hear(view, cell, MISS, UNKNOWN)
        return
    board.sunk_at[ship] = view.shots + 1
    answer, named, wreck = strike(board, ship, view.told)
    if wreck != UNKNOWN:
        view.wrecks[ship] = wreck
    hear(view, cell, answer, named)


@kernel
def strike(board: Board, ship: int, told: int) -> tuple[int, int, PositionCode]:
    """Damages a ship. Returns the answer, and the ship and its position as far as the feedback rule tells them."""
    board.holes[ship] -= 1
    sank = board.holes[ship] == 0
    board.afloat -= sank
    announced = sank & (told != SILENT)
    named = ship if (announced & (told != UNNAMED)) | (told == NAMED) else UNKNOWN
    return SUNK if announced else HIT, named, widen(board.positions[ship]) if sank & (told == SHOWN) else UNKNOWN
