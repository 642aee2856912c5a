"""The paper's adversary: watch the shooter's openings, then keep off the cells that it calls most."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.engine.bits import CELL_SLOTS
from sim.engine.layouts import Sampler, dealt
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.plugins.shooting import Strategy
from sim.rules import STRIDE, Rules, square_name

VERSION = 1
STUDIED = "banned"

_BATCH = 20_000


def opening_calls(strategy: Strategy, key: np.uint64, games: int, shots: int) -> np.ndarray:
    """How often each square is among the first `shots` of a game against `random`."""
    rules, tally = strategy.rules, np.zeros(CELL_SLOTS, np.int64)
    sample = dealt(rules)
    for first in range(0, games, _BATCH):
        layouts = sample(stream(key, "layouts"), first, min(_BATCH, games - first))
        calls = strategy.play(layouts, stream(key, "shots"), first, calls=min(shots, rules.cells)).calls
        tally += np.bincount(calls[calls >= 0], minlength=CELL_SLOTS)
    return tally.reshape(-1, STRIDE)[: rules.rows, : rules.columns]


def study_games(*, scout_games: int, **_: Any) -> int:
    return scout_games


def study(
    strategy: Strategy, key: np.uint64, leads: object, *, scout_games: int, scout_shots: int, bans: int, **_: Any
) -> str:
    tally = opening_calls(strategy, key, scout_games, scout_shots)
    most_called = np.argsort(-tally.ravel(), kind="stable")[:bans]
    squares = strategy.rules.squares()
    return " ".join(square_name(squares[index]) for index in sorted(most_called))


def sampler(rules: Rules, *, banned: str | Sequence[str] | None, **_: Any) -> Sampler:
    if banned is None:
        return dealt(rules)
    names = banned.split() if isinstance(banned, str) else [str(name) for name in banned]
    squares = {rules.parse_square(name) for name in names}
    try:
        return dealt(rules, lambda position: squares.isdisjoint(position.squares))
    except SettingError:
        raise SettingError(
            f"Banning {' '.join(names)} leaves no layout that can be drawn on a {rules.size} board. "
            "Lower placement.bans, or use placement=random."
        ) from None
