"""The one game loop, and the tools that run it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.jit import Record
from sim.referee import fire, is_legal, set_up
from sim.rng import game_key
from sim.view import begin

VERSION = 1
"""Raise this with any change to how games are played or layouts drawn, so that old and new games are never pooled."""


@dataclass(frozen=True)
class Games:
    """What a batch of games leaves behind, one row each."""

    shots: np.ndarray
    calls: np.ndarray
    """The cells fired at, in order and padded with -1. It has no columns unless calls were asked for."""
    sunk_at: np.ndarray
    """The shot that sank each ship. It has no columns unless sinkings were asked for."""


def game_loop(start: Callable[..., None], choose: Callable[..., int]) -> Callable[..., int]:
    """The loop for one strategy, ready to compile. The strategy is handed the view, and never the board."""

    def play(
        board: Record,
        view: Record,
        state: Record,
        params: Any,
        layouts: np.ndarray,
        key: np.uint64,
        first_game: int,
        shot_limit: int,
        shots: np.ndarray,
        calls: np.ndarray,
        sunk_at: np.ndarray,
    ) -> int:
        """An illegal shot stops play and is returned; `shots` is left at zero from that game on."""
        for game in range(len(layouts)):
            set_up(board, view, layouts[game])
            begin(view, np.uint64(game_key(key, first_game + game)))
            start(view, state, params)
            while board.afloat and view.shots < shot_limit:
                cell = choose(view, state, params)
                if not is_legal(view, cell):
                    return cell
                fire(board, view, cell)
            shots[game] = view.shots
            for shot in range(min(calls.shape[1], view.shots)):
                calls[game, shot] = view.calls[shot]
            for ship in range(sunk_at.shape[1]):
                sunk_at[game, ship] = board.sunk_at[ship]
        return 0

    return play
