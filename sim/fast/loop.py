"""The compiled loop that plays many solo games of a built-in strategy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, on_cache_lines
from sim.engine.referee import BOARD, fire, is_legal, set_up
from sim.engine.rng import game_key
from sim.engine.view import VIEW, begin

VACANT = -1


class Seat(Record):
    """One game in progress, with the fields of `seat_type`."""


def seat_type(state: np.dtype) -> np.dtype:
    """All that belongs to one game in progress. `known` is the shooter's view; Numba keeps that word for itself."""
    fields = [("state", state), ("known", VIEW), ("board", BOARD), ("game", np.int64), ("cell", np.int64)]
    return on_cache_lines(fields)


@kernel
def recall_nothing(params: Any, memory: Any) -> None:
    pass


def game_loop(
    start: Callable[..., None], choose: Callable[..., int], recall: Callable[..., None], games_at_once: int
) -> Callable[..., int]:
    """Returns the loop for one strategy, ready to compile. The strategy is handed the view, never the board.

    Where choosing is one long chain of steps, games take turns: the processor then works on one game's choice while
    another's is still under way. Games don't affect one another, so the results are the same. A strategy that
    remembers plays one game at once, and recalls that game's row of `memories`, if there are any, before it starts.
    """

    def play(
        seats: np.ndarray,
        params: Any,
        memories: np.ndarray,
        layouts: np.ndarray,
        key: np.uint64,
        numbers: np.ndarray,
        shot_limit: int,
        shots: np.ndarray,
        calls: np.ndarray,
        sunk_at: np.ndarray,
    ) -> int:
        """Returns -1, or the seat whose illegal shot stopped play."""
        started = finished = 0
        while finished < len(layouts):
            for number in range(games_at_once):
                seat = seats[number]
                if seat.game != VACANT:
                    if not is_legal(seat.known, seat.cell):
                        return number
                    fire(seat.board, seat.known, seat.cell)
                    if (seat.board.afloat == 0) | (seat.known.shots == shot_limit):
                        write_down(seat, shots, calls, sunk_at)
                        seat.game, finished = VACANT, finished + 1
                if seat.game == VACANT:
                    if started == len(layouts):
                        continue
                    seat.game, started = started, started + 1
                    set_up(seat.board, seat.known, layouts[seat.game])
                    begin(seat.known, np.uint64(game_key(key, numbers[seat.game])))
                    if len(memories):
                        recall(params, memories[seat.game])
                    start(seat.known, seat.state, params)
                seat.cell = choose(seat.known, seat.state, params)
        return -1

    return play


@kernel
def write_down(seat: Seat, shots: np.ndarray, calls: np.ndarray, sunk_at: np.ndarray) -> None:
    shots[seat.game] = seat.known.shots
    for shot in range(min(calls.shape[1], seat.known.shots)):
        calls[seat.game, shot] = seat.known.calls[shot]
    for ship in range(sunk_at.shape[1]):
        sunk_at[seat.game, ship] = seat.board.sunk_at[ship]
