"""Hunts through groups of cells in turn, and finishes along a line.

Each hunting shot is a uniform open cell of the next group that has one; once no group has, it is any open cell.
`grid` gives the groups: a number for each cell, or `.` for none, with groups taken in numerical order. It may also be
`even` (one group, the even cells) or `all` (one group, every cell), which suit any board.
With `skip_dead`, a cell is passed over when no ship afloat fits on it.
"""

from typing import NamedTuple

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import FIRST_COLUMN, column_of, row_of, starts
from sim.engine.rng import random_below
from sim.engine.view import MAX_CELLS, View, is_afloat, random_open_cell
from sim.rules import STRIDE, Rules, SquareCode, square_code
from sim.strategies.finishing import FINISHER, NO_SHOT, finishing_shot, reset_finisher
from sim.strategies.pattern_settings import parse_groups

VERSION = 1


class Params(NamedTuple):
    cells: np.ndarray
    """The groups' cells, one group after another."""
    firsts: np.ndarray
    sizes: np.ndarray
    always_reverse: bool
    skip_dead: bool


def prepare(rules: Rules, *, grid: str, finish: str = "axis", skip_dead: bool = False) -> Params:
    groups = parse_groups(rules, grid)
    cells = np.array([square_code(square) for group in groups for square in group], np.int16)
    sizes = np.array([len(group) for group in groups], np.int16)
    return Params(cells, np.cumsum(sizes, dtype=np.int16) - sizes, sizes, finish == "axis", skip_dead)


def state_fields(rules: Rules) -> list[tuple[object, ...]]:
    return [("cells", np.int16, MAX_CELLS), ("left", np.int16, MAX_CELLS), ("turn", np.int64), ("finisher", FINISHER)]


@kernel
def start(view: View, state: Record, params: Params) -> None:
    for index in range(len(params.cells)):
        state.cells[index] = params.cells[index]
    for group in range(len(params.sizes)):
        state.left[group] = params.sizes[group]
    state.turn = 0
    reset_finisher(state.finisher)


@kernel
def _some_ship_fits(view: View, row: int, column: int) -> bool:
    for ship in range(view.ships):
        length = view.lengths[ship]
        # Bit k is set when a ship starting at k covers the last offset.
        reach = ((1 << length) - 1) << (STRIDE - length)
        across, down = starts(view.open[row], length), starts(view.open[FIRST_COLUMN + column], length)
        if is_afloat(view, ship) and (across << (STRIDE - 1 - column) | down << (STRIDE - 1 - row)) & reach:
            return True
    return False


@kernel
def choose(view: View, state: Record, params: Params) -> SquareCode:
    cell = finishing_shot(view, state.finisher, params.always_reverse)
    if cell != NO_SHOT:
        return cell
    groups = len(params.sizes)
    for _ in range(groups):
        group = np.uint64(state.turn)
        state.turn = state.turn + 1 if state.turn + 1 < groups else 0
        first = params.firsts[group]
        # Cells leave their group when drawn, so one that finishing has closed costs just one more draw.
        while state.left[group]:
            pick = np.uint64(first + random_below(view, state.left[group]))
            state.left[group] -= 1
            cell, state.cells[pick] = widen(state.cells[pick]), state.cells[np.uint64(first + state.left[group])]
            row, column = row_of(cell), column_of(cell)
            if view.open[row] >> column & 1 and (not params.skip_dead or _some_ship_fits(view, row, column)):
                return cell
    return random_open_cell(view)
