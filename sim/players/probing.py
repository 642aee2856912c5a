"""Notices a change to how an adversary studies a shooter, which a few fixed games would not show.

The adversary's `probe(shooter, key)` makes small studies of a stand-in, whose results are a hash of what it is asked to
play. A digest of what those find goes into the fingerprint.
"""

import hashlib
from functools import cache
from types import ModuleType

import numpy as np

from sim.engine.games import Games
from sim.engine.rng import stream
from sim.rules import Rules, square_code


class _StandIn:
    rules = Rules()
    _squares = np.array([square_code(square) for square in rules.squares()], np.int16)

    def play(self, layouts: np.ndarray, key: np.uint64, first: int = 0, *, calls: int = 0) -> Games:
        numbers = np.arange(first, first + len(layouts), dtype=np.uint64)
        games = layouts.astype(np.uint64) @ np.arange(3, 3 + layouts.shape[1], dtype=np.uint64) ** 5 + numbers + key
        hashed = games[:, None] * np.arange(3, 5 + 2 * calls, 2, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        drawn = (hashed >> np.uint64(40)) % np.uint64(self.rules.cells)
        return Games(drawn[:, 0].astype(np.uint16), self._squares[drawn[:, 1:]], np.zeros((len(layouts), 0)), first)


@cache
def probed(module: ModuleType) -> str:
    """Returns a digest of what an adversary's probe finds."""
    return hashlib.sha256(repr(module.probe(_StandIn(), stream("probe"))).encode()).hexdigest()[:16]
