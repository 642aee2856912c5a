"""The paper's adversary: watch the shooter's openings, then keep off the cells that it calls most."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.engine.bits import CELL_SLOTS
from sim.engine.layouts import Dealing, InTurn, Sampler, dealt, dealt_off
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.placements.avoid_settings import UNLIMITED, banned_squares
from sim.players.strategy import Strategy
from sim.rules import STRIDE, Rules, square_name

VERSION = 1

_BATCH = 20_000
_USUAL_SHOTS = 45


def opening_calls(strategy: Strategy, key: np.uint64, games: int, shots: int) -> np.ndarray:
    """How often each square is among the first `shots` of a game against `random`."""
    rules, tally = strategy.rules, np.zeros(CELL_SLOTS, np.int64)
    sample = dealt(rules)
    for first in range(0, games, _BATCH):
        layouts = sample(stream(key, "layouts"), first, min(_BATCH, games - first))
        calls = strategy.play(layouts, stream(key, "shots"), first, calls=min(shots, rules.cells)).calls
        tally += np.bincount(calls[calls >= 0], minlength=CELL_SLOTS)
    return tally.reshape(-1, STRIDE)[: rules.rows, : rules.columns]


def study_games(*, scout_games: int, scout_shots: int, **_: Any) -> int:
    return scout_games * min(scout_shots, _USUAL_SHOTS) // _USUAL_SHOTS


def study(
    strategy: Strategy, key: np.uint64, leads: object, *, scout_games: int, scout_shots: int, bans: int, **_: Any
) -> str:
    tally = opening_calls(strategy, key, scout_games, scout_shots)
    most_called = np.argsort(-tally.ravel(), kind="stable")[:bans]
    squares = strategy.rules.squares()
    return " ".join(square_name(squares[index]) for index in sorted(most_called))


def sampler(rules: Rules, *, banned: str | Sequence[str] | None, **_: Any) -> Sampler:
    return dealt(rules) if banned is None else _keeping_off(rules, banned)


def sampler_in_turn(rules: Rules, studies: Sequence[str]) -> Sampler:
    return InTurn([_keeping_off(rules, banned) for banned in studies])


def _keeping_off(rules: Rules, banned: str | Sequence[str]) -> Dealing:
    squares = banned_squares(rules, banned)
    try:
        return dealt_off(rules, squares)
    except SettingError:
        raise SettingError(
            f"Banning {' '.join(map(square_name, sorted(squares)))} leaves no layout that can be drawn on a "
            f"{rules.size} board. Lower placement.bans, or use placement=random."
        ) from None


def probe(shooter: Strategy, key: np.uint64) -> object:
    sizes = [(3, 17, 10), (40, 5, 3), (_BATCH + 500, 2, 10)]
    found = [study(shooter, key, [], scout_games=games, scout_shots=shots, bans=bans) for games, shots, bans in sizes]
    return found, sampler_in_turn(shooter.rules, found)(key, 4, 9).tolist(), UNLIMITED.at_once, UNLIMITED.round_games
