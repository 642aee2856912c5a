"""Duels of two built-in strategies in blind volleys. Some duels go side by side, a turn at a time.

Each strategy has a kernel of its own, which plays one turn of each duel, so no pair has to be compiled together.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from sim.compiling.records import on_cache_lines
from sim.engine.games import Games
from sim.engine.referee import BOARD, fire, set_up
from sim.engine.rng import game_key
from sim.engine.view import MISS, VIEW, begin
from sim.engine.volleys import take_back
from sim.fast.loop import write_down
from sim.rules import MAX_SHIPS, Rules

AT_ONCE = 16
"""More would not stay in the processor's cache."""


def volley_seat_type(state: np.dtype) -> np.dtype:
    own = [("state", state), ("known", VIEW), ("board", BOARD), ("cells", np.dtype((np.int64, MAX_SHIPS)))]
    return on_cache_lines([*own, ("game", np.int64), ("first_rng", np.uint64)])


def turn_loop(start: Callable[..., None], volley: Callable[..., None], restarts: bool) -> Callable[..., None]:
    """Returns one strategy's kernel, ready to compile.

    With `restarts`, its state has counted on a volley's supposed misses, and so is made again if any was a hit.
    """

    def play_turns(
        seats: np.ndarray,
        params: Any,
        layouts: np.ndarray,
        key: np.uint64,
        numbers: np.ndarray,
        sizes: np.ndarray,
        again: bool,
        limit: int,
        afloat: np.ndarray,
        shots: np.ndarray,
        calls: np.ndarray,
        sunk_at: np.ndarray,
    ) -> None:
        """Plays a turn of each size. A game that has had no shot yet is begun first."""
        for game in range(len(sizes)):
            seat, size = seats[game], min(sizes[game], limit - shots[game])
            view = seat.known
            if size and not shots[game]:
                set_up(seat.board, view, layouts[game])
                begin(view, np.uint64(game_key(key, numbers[game])))
                seat.game, seat.first_rng = game, view.rng
                start(view, seat.state, params)
            while size:
                volley(view, seat.state, params, size, seat.cells)
                take_back(view)
                hits = 0
                for shot in range(size):
                    if seat.board.afloat:
                        fire(seat.board, view, seat.cells[shot])
                        hits += view.last_answer != MISS
                if restarts and hits:
                    view.rng = seat.first_rng
                    start(view, seat.state, params)
                    view.rng = view.key
                afloat[game], shots[game] = seat.board.afloat, view.shots
                if view.shots == limit or not seat.board.afloat:
                    write_down(seat, shots, calls, sunk_at)
                size = min(hits, limit - view.shots) if again and seat.board.afloat else 0

    return play_turns


class Battery(NamedTuple):
    """One side of the duels."""

    play_turns: Callable[..., None]
    seats: np.ndarray
    params: Any


def blind_duels(
    rules: Rules,
    batteries: Sequence[Battery],
    layouts: Sequence[np.ndarray],
    keys: Sequence[np.uint64],
    numbers: Sequence[np.ndarray],
    a_starts: np.ndarray,
    again: bool,
) -> list[Games]:
    """Returns each side's games, with their calls. All but the rules and the last two have an entry for each side."""
    sides = [Games.blank(rules, own, rules.room, sinkings=True) for own in numbers]
    seconds, limit = [0.0, 0.0], min(rules.most_shots, rules.cells)
    for first in range(0, len(a_starts), AT_ONCE):
        rows = slice(first, first + AT_ONCE)
        afloat = np.full((2, len(a_starts[rows])), len(rules.fleet))
        sizes, games = afloat.copy(), [side.take(rows) for side in sides]
        side, may_fire = 0, a_starts[rows]  # The rest wait for b's first turn.
        while (is_due := (afloat > 0) & (np.stack([each.shots for each in games]) < limit)).any():
            play_turns, seats, params = batteries[side]
            # A side whose fleet has sunk plays on alone, with turns of the size of its last.
            sizes[side] = np.where((afloat[1 - side] > 0) & may_fire, afloat[1 - side], sizes[side])
            began, own = perf_counter(), games[side]
            batch = layouts[side][rows], keys[side], numbers[side][rows], sizes[side] * (is_due[side] & may_fire)
            play_turns(seats, params, *batch, again, limit, afloat[side], own.shots, own.calls, own.sunk_at)
            seconds[side] += perf_counter() - began
            side, may_fire = 1 - side, may_fire | True
    return [replace(side, seconds=own) for side, own in zip(sides, seconds, strict=True)]
