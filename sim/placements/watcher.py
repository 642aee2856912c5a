"""The paper's adversary, with the earlier games of its series for a scouting. With none, it hides as `random` does."""

from typing import Any

import numpy as np

from sim.engine.bits import CELL_SLOTS
from sim.engine.layouts import Sampler, dealt, dealt_around
from sim.engine.past import Past
from sim.engine.series import Hider
from sim.players.fallback import Fallback
from sim.rules import Rules

VERSION = 1


def fallback(rules: Rules, series: int, **_: Any) -> Fallback | None:
    if series == 1:
        return Fallback("as the placement random", "in single games", "it has nothing to watch outside a series")
    return None


def sampler(rules: Rules, **_: Any) -> Sampler:
    return dealt(rules)


def hider(rules: Rules, *, scout_shots: int, bans: int) -> Hider:
    def hide(key: np.uint64, numbers: np.ndarray, past: Past) -> np.ndarray:
        return dealt_around(rules, key, numbers, most_called(past.calls[:, :, :scout_shots], bans))

    return hide


def most_called(calls: np.ndarray, count: int) -> np.ndarray:
    """Lists up to so many squares for each series, padded with -1. Ties go to the sooner, then the top left."""
    series, games, shots = calls.shape
    # One call outweighs any difference in how soon the others came.
    worth = np.broadcast_to(games * shots + shots - np.arange(shots), calls.shape)
    slots = np.arange(series)[:, None, None] * CELL_SLOTS + calls
    tally = np.bincount(slots[calls >= 0], worth[calls >= 0], series * CELL_SLOTS).reshape(series, CELL_SLOTS)
    order = np.argsort(-tally, axis=1, kind="stable")[:, :count]
    return np.where(np.take_along_axis(tally, order, axis=1) > 0, order, -1)
