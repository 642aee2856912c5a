"""The game loop for users' strategies, compiled or not. It gives only their shots, to be scored elsewhere.

The strategy is handed a copy of the referee's view, which hears the same answers.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine.bits import clear
from sim.engine.referee import BOARD, fire, is_legal, set_up
from sim.engine.rng import game_key
from sim.engine.view import MISS, UNKNOWN, VIEW, View, begin, hear, new_views
from sim.plugins.own.pulse import beat, note_game
from sim.rules import Rules, SquareCode

GOES_ON, OVER, ILLEGAL, TAMPERED = range(4)
_TABLE = np.dtype([("board", BOARD), ("known", VIEW)], align=True)
GUARDED = ("rows", "columns", "ships", "lengths", "touching", "feedback", "afloat", "shots", "hits")
"""The fields that `_agree` compares. Writing to any other can only mislead the writer."""


def new_tables(rules: Rules) -> np.ndarray:
    """The referee's side of one game."""
    tables = np.zeros(1, _TABLE)
    tables["known"] = new_views(rules)
    return tables


def own_loop(start: Callable[..., None], choose: Callable[..., SquareCode]) -> Callable[..., tuple[int, SquareCode]]:
    def play(
        tables: np.ndarray,
        copies: np.ndarray,
        pulse: np.ndarray,
        view: Any,
        state: Any,
        params: Any,
        layouts: np.ndarray,
        key: np.uint64,
        numbers: np.ndarray,
        calls: np.ndarray,
    ) -> tuple[int, SquareCode]:
        """Returns OVER, or else the fault that stopped play and its shot. `view` shows what is in `copies`."""
        for game in range(len(layouts)):
            _deal(tables, copies, pulse, layouts[game], key, numbers[game])
            start(view, state, params)
            for shot in range(calls.shape[1]):
                cell = choose(view, state, params)
                outcome = _shoot(tables, copies, pulse, cell)
                if outcome > OVER:
                    return outcome, cell
                calls[game, shot] = cell
                if outcome == OVER:
                    break
        return OVER, 0

    return play


@kernel
def _deal(
    tables: np.ndarray, copies: np.ndarray, pulse: np.ndarray, layout: np.ndarray, key: np.uint64, game: int
) -> None:
    note_game(pulse, game)
    table, copy = tables[0], copies[0]
    set_up(table.board, table.known, layout)
    begin(table.known, np.uint64(game_key(key, game)))
    # What lies past the ends of these lists would tell of the last game.
    clear(copy.calls)
    clear(copy.hit_cells)
    clear(copy.hit_ships)
    begin(copy, table.known.key)


@kernel
def _shoot(tables: np.ndarray, copies: np.ndarray, pulse: np.ndarray, cell: SquareCode) -> int:
    beat(pulse)
    board, known, copy = tables[0].board, tables[0].known, copies[0]
    if not _agree(known, copy):
        return TAMPERED
    if not is_legal(known, cell):
        return ILLEGAL
    fire(board, known, cell)
    ship = UNKNOWN if known.last_answer == MISS else widen(known.hit_ships[known.hits - 1])
    hear(copy, cell, known.last_answer, ship)
    return GOES_ON if board.afloat else OVER


@kernel
def _agree(known: View, copy: View) -> bool:
    changes = (known.rows ^ copy.rows) | (known.columns ^ copy.columns) | (known.ships ^ copy.ships)
    changes |= (known.touching ^ copy.touching) | (known.feedback ^ copy.feedback)
    changes |= (known.afloat ^ copy.afloat) | (known.shots ^ copy.shots) | (known.hits ^ copy.hits)
    for ship in range(known.ships):
        changes |= known.lengths[ship] ^ copy.lengths[ship]
    return changes == 0
