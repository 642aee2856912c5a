"""Always the one layout on which a search found that the shooter takes longest."""

from typing import Any

import numpy as np

from sim.engine.layouts import Sampler, dealt, encode, listed
from sim.engine.rng import stream
from sim.players.strategy import Strategy
from sim.rules import Layout, Rules, layout_text
from sim.search.adversary import climb, hardest_of

VERSION = 1

_GAMES_PER_RESTART = 200_000


def _games(effort: float) -> int:
    return max(round(effort * _GAMES_PER_RESTART), 1)


def study_games(*, restarts: int, effort: float, **_: Any) -> int:
    return (restarts + 1) * _games(effort)


def lead(strategy: Strategy, key: np.uint64, *, effort: float, **_: Any) -> Layout:
    return climb(strategy, key, _games(effort))


def study(strategy: Strategy, key: np.uint64, leads: list[Layout], *, effort: float, **_: Any) -> str:
    return layout_text(hardest_of(strategy, leads, key, _games(effort)))


def sampler(rules: Rules, *, layout: str | None, **_: Any) -> Sampler:
    return dealt(rules) if layout is None else listed(encode([rules.parse_layout(str(layout))]))


def probe(shooter: Strategy, key: np.uint64) -> object:
    leads = [lead(shooter, stream(key, restart), effort=0.01) for restart in range(3)]
    return list(map(layout_text, leads)), study(shooter, key, leads, effort=0.01), _games(1)
