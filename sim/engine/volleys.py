"""Calling a blind volley. Until it is answered, a shooter's view *supposes* that each of its shots has missed.

That keeps the shots apart, since each is then chosen for the case in which those before it find nothing. A view is told
nothing by the referee meanwhile, so no shot of a volley can depend on that volley's answers.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import FIRST_COLUMN, cell_at, column_of, nth_bit, row_of
from sim.engine.referee import is_legal
from sim.engine.rng import SHOT_STEP
from sim.engine.view import MISS, UNKNOWN, View, hear, random_open_cell
from sim.rules import SquareCode

NO_CHOICE = -1


@kernel
def has_open(view: View) -> bool:
    squares = 0
    for row in range(view.rows):
        squares |= view.open[row]
    return squares != 0


@kernel
def suppose_miss(view: View, cell: SquareCode) -> SquareCode:
    """Adds a square to the volley, and returns it. A random square takes the place of one that can't be fired at."""
    if not is_legal(view, cell):
        cell = random_open_cell(view) if has_open(view) else _first_unfired(view)
    if not view.supposed:
        view.true_answer = view.last_answer
    view.supposed += 1
    hear(view, cell, MISS, UNKNOWN)
    return cell


@kernel
def _first_unfired(view: View) -> SquareCode:
    row = 0
    while view.board[row] == view.fired[row]:
        row += 1
    return cell_at(row, nth_bit(widen(view.board[row] & ~view.fired[row]), 0))


@kernel
def take_back(view: View) -> None:
    """Leaves the view as it was before the volley was called."""
    if view.supposed:
        view.last_answer = view.true_answer
    while view.supposed:
        view.supposed, view.shots, view.key = view.supposed - 1, view.shots - 1, view.key - SHOT_STEP
        cell = widen(view.calls[view.shots])
        row, column = row_of(cell), column_of(cell)
        view.fired[row] &= ~(1 << column)
        view.open[row] |= 1 << column & ~view.excluded[row]
        view.open[FIRST_COLUMN + column] |= 1 << row & ~view.excluded[FIRST_COLUMN + column]
    view.rng, view.last_cell = view.key, widen(view.calls[view.shots - 1]) if view.shots else UNKNOWN


def shot_by_shot(choose: Callable[..., SquareCode]) -> Callable[..., None]:
    """Returns the volley of a strategy that knows only single shots, ready to compile."""

    def volley(view: View, state: Record, params: Any, size: int, cells: np.ndarray) -> None:
        for shot in range(size):
            cells[shot] = suppose_miss(view, choose(view, state, params) if has_open(view) else NO_CHOICE)

    return volley
