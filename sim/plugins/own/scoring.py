"""Judges what users' code has sent out of its enclosure, by the rules alone."""

from dataclasses import replace

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import FIRST_COLUMN, LINES, claim, clear, is_clear, line_of, position_on, span
from sim.engine.referee import BOARD, fire, is_legal, set_up
from sim.engine.view import begin, new_views
from sim.rules import Rules


def score(
    rules: Rules, layouts: np.ndarray, calls: np.ndarray, limit: int, shots: np.ndarray, sunk_at: np.ndarray
) -> int | None:
    """Fills in `shots` and `sunk_at`. Returns the first game whose calls are illegal, or stop too soon or too late."""
    if calls.shape != (len(layouts), limit):
        return 0
    views = new_views(replace(rules, touching="allowed", feedback="silent"))  # These draw no conclusions.
    game = _score(np.zeros(1, BOARD), views, layouts, calls, shots, sunk_at)
    return None if game < 0 else game


@kernel
def _score(
    boards: np.ndarray,
    views: np.ndarray,
    layouts: np.ndarray,
    calls: np.ndarray,
    shots: np.ndarray,
    sunk_at: np.ndarray,
) -> int:
    board, view, limit = boards[0], views[0], calls.shape[1]
    for game in range(len(layouts)):
        set_up(board, view, layouts[game])
        begin(view, np.uint64(0))
        while board.afloat and view.shots < limit:
            cell = widen(calls[game, view.shots])
            if not is_legal(view, cell):
                return game
            fire(board, view, cell)
        if view.shots < limit and calls[game, view.shots] >= 0:
            return game
        shots[game] = view.shots
        for ship in range(sunk_at.shape[1]):
            sunk_at[game, ship] = board.sunk_at[ship]
    return -1


def first_illegal(rules: Rules, layouts: np.ndarray, games: int) -> int | None:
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
