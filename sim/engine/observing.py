"""A view as arrays, for plain Python and for agents that learn.

An *observation* is a stack of planes of zeros and ones, each the size of the board: the four named below, and then one
for each ship. A ship's plane is 1 while it is afloat, except where it was named as hit.
"""

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import ALLOWED, column_of, row_of
from sim.engine.view import HIT, MISS, SUNK, UNKNOWN, View, is_live
from sim.rules import Rules

OPEN_PLANE, MISS_PLANE, HIT_PLANE, SUNK_PLANE, FIRST_SHIP_PLANE = range(5)


def observation_shape(rules: Rules) -> tuple[int, int, int]:
    return FIRST_SHIP_PLANE + len(rules.fleet), rules.rows, rules.columns


@kernel
def draw_board(view: View, board: np.ndarray) -> None:
    """UNKNOWN, MISS, HIT, or SUNK for a hit that surely belongs to a sunk ship."""
    for row in range(view.rows):
        for column in range(view.columns):
            board[row, column] = MISS if view.fired[row] >> column & 1 else UNKNOWN
    for hit in range(view.hits):
        square = widen(view.hit_cells[hit])
        board[row_of(square), column_of(square)] = HIT if is_live(view, hit) else SUNK


@kernel
def observe(view: View, planes: np.ndarray) -> None:
    _draw_open(view, planes)
    for row in range(view.rows):
        for column in range(view.columns):
            planes[MISS_PLANE, row, column] = (view.fired[row] & ~view.hit[row]) >> column & 1
    _fill(planes, HIT_PLANE, 0)
    _fill(planes, SUNK_PLANE, 0)
    for ship in range(view.ships):
        _fill(planes, FIRST_SHIP_PLANE + ship, view.afloat >> ship & 1)
    for hit in range(view.hits):
        _mark_hit(view, hit, planes)


@kernel
def observe_first(views: np.ndarray, planes: np.ndarray) -> None:
    observe(views[0], planes)


@kernel
def observe_last_shot(view: View, planes: np.ndarray) -> None:
    """Brings up to date the observation from before the last shot."""
    row, column = row_of(view.last_cell), column_of(view.last_cell)
    planes[OPEN_PLANE, row, column] = 0
    if view.last_answer == MISS:
        planes[MISS_PLANE, row, column] = 1
    elif view.last_answer == HIT:
        _mark_hit(view, view.hits - 1, planes)
    else:
        if view.touching != ALLOWED:
            _draw_open(view, planes)
        for ship in range(view.ships):
            if not view.afloat >> ship & 1:
                _fill(planes, FIRST_SHIP_PLANE + ship, 0)
        for hit in range(view.hits):
            _mark_hit(view, hit, planes)


@kernel
def _draw_open(view: View, planes: np.ndarray) -> None:
    for row in range(view.rows):
        for column in range(view.columns):
            planes[OPEN_PLANE, row, column] = view.open[row] >> column & 1


@kernel
def _fill(planes: np.ndarray, plane: int, value: int) -> None:
    squares = planes[plane].flat
    for square in range(len(squares)):
        squares[square] = value


@kernel
def _mark_hit(view: View, hit: int, planes: np.ndarray) -> None:
    square, ship, is_afloat = widen(view.hit_cells[hit]), widen(view.hit_ships[hit]), is_live(view, hit)
    row, column = row_of(square), column_of(square)
    planes[HIT_PLANE, row, column], planes[SUNK_PLANE, row, column] = is_afloat, not is_afloat
    if ship != UNKNOWN:
        planes[FIRST_SHIP_PLANE + ship, row, column] = 0
