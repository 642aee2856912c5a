"""Fires uniformly at the cells not yet fired at, and learns nothing from the answers."""

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.referee import is_legal
from sim.engine.rng import random_below
from sim.engine.view import MAX_CELLS, View
from sim.rules import Rules, SquareCode, square_code

VERSION = 1


def prepare(rules: Rules) -> np.ndarray:
    return np.array(list(map(square_code, rules.squares())), np.int16)


def state_fields(rules: Rules) -> list[tuple[str, object, int]]:
    return [("unfired", np.int16, MAX_CELLS)]


@kernel
def start(view: View, state: Record, cells: np.ndarray) -> None:
    for index in range(len(cells)):
        state.unfired[index] = cells[index]
    if view.shots:  # It takes up somebody else's game.
        kept = 0
        for cell in cells:
            state.unfired[kept] = cell
            kept += is_legal(view, widen(cell))


@kernel
def choose(view: View, state: Record, cells: np.ndarray) -> SquareCode:
    left = len(cells) - view.shots
    pick = random_below(view, left)
    cell, state.unfired[pick] = state.unfired[pick], state.unfired[left - 1]
    return widen(cell)
