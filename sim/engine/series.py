"""Plays series of games, within which either side may remember.

Many series go in step, a game at a time, so that each side is asked once for a whole batch. They don't affect one
another, so a series depends on its streams and its number alone.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.game import Games
from sim.engine.past import Past
from sim.rules import Rules

Hider = Callable[[np.uint64, np.ndarray, Past], np.ndarray]
"""Given a stream, the number of the next game of each series, and their past, gives the layouts."""
Hunter = Callable[[np.ndarray, np.uint64, np.ndarray, Past], Games]
"""Given those layouts too, plays the games, with their calls and sinkings. It serves one batch of series, in order."""
Ending = Callable[[np.ndarray, Sequence[Games]], Sequence[np.ndarray]]
"""Given the games' numbers and each side's games, the shots that each side got to fire."""


class Contest(NamedTuple):
    """A hider against a shooter. A duel has two."""

    hide: Hider
    layout_key: np.uint64
    keep: int
    """The hider is asked for a new fleet every so many games."""
    hunt: Hunter
    shot_key: np.uint64


class Played(NamedTuple):
    """By series and game."""

    layouts: np.ndarray
    shots: np.ndarray
    calls: np.ndarray
    sunk_at: np.ndarray
    seconds: float


def play_series(
    rules: Rules, contests: Sequence[Contest], firsts: np.ndarray, games: int, ending: Ending | None = None
) -> list[Played]:
    """So many games of each series, from those with the numbers in `firsts`."""
    shape = len(contests), len(firsts), games
    layouts, seen = np.zeros((*shape, len(rules.fleet)), np.int16), np.zeros((*shape, rules.cells), np.int16)
    rounds: list[list[Games]] = []
    for game in range(games):
        numbers, results = firsts + game, []
        for side, (hide, layout_key, keep, hunt, shot_key) in enumerate(contests):
            past = Past(layouts[side, :, :game], seen[side, :, :game])
            layouts[side, :, game] = past.layouts[:, -1] if game % keep else hide(layout_key, numbers, past)
            results.append(hunt(layouts[side, :, game], shot_key, numbers, past))
        fired = ending(numbers, results) if ending else [each.shots for each in results]
        for side, (each, shots) in enumerate(zip(results, fired, strict=True)):
            seen[side, :, game] = np.where(np.arange(rules.cells) < shots[:, None], each.calls, -1)
        rounds.append(results)
    return [_gathered(own, results) for own, results in zip(layouts, zip(*rounds, strict=True), strict=True)]


def _gathered(layouts: np.ndarray, rounds: Sequence[Games]) -> Played:
    shots, calls, sunk_at = (
        np.stack([getattr(each, name) for each in rounds], axis=1) for name in ("shots", "calls", "sunk_at")
    )
    return Played(layouts, shots, calls, sunk_at, sum(each.seconds for each in rounds))
