"""Checks many layouts at once, as `Rules.check_layout` checks one."""

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import FIRST_COLUMN, LINES, claim, clear, is_clear, line_of, position_on, span
from sim.engine.view import new_views
from sim.rules import Rules


def first_illegal(rules: Rules, layouts: np.ndarray, games: int) -> int | None:
    """Returns the row of the first layout that breaks the rules, if one does. There should be `games` of them."""
    if layouts.shape != (games, len(rules.fleet)):
        return 0
    game = _first_illegal(new_views(rules), np.zeros(LINES, np.int32), layouts)
    return None if game < 0 else game


@kernel
def _first_illegal(views: np.ndarray, claimed: np.ndarray, layouts: np.ndarray) -> int:
    view = views[0]
    for game in range(len(layouts)):
        clear(claimed)
        for ship in range(view.ships):
            position, length = widen(layouts[game, ship]), view.lengths[ship]
            is_on_board = span(position, length) & ~view.board[line_of(position)] == 0
            if not (0 <= position < position_on(2 * FIRST_COLUMN, 0) and is_on_board):
                return game
            if not is_clear(claimed, position, length):
                return game
            claim(claimed, position, length, view.touching)
    return -1
