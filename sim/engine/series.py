"""Plays series of games, within which either side may remember.

Many series go in step, a game at a time, so that each side is asked once for a whole batch. They don't affect one
another, so a series depends on its streams and its number alone.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.games import Games
from sim.engine.past import Past
from sim.rules import Rules

Hider = Callable[[np.uint64, np.ndarray, Past], np.ndarray]
"""Takes a stream, the number of the next game of each series, and their past. It returns the layouts."""
Hunter = Callable[[np.ndarray, np.uint64, np.ndarray, Past], Games]
"""Takes those layouts too, and returns the games with their calls and sinkings. It serves one batch, in order."""
Round = Callable[[Sequence[np.ndarray], np.ndarray, Sequence[Past]], list[Games]]
"""Takes each side's layouts, the games' numbers and each side's past. It returns each side's games."""
Side = tuple[np.ndarray, Games]
"""Some layouts, and the games that were played on them. A duel has two sides."""


class Hiding(NamedTuple):
    hide: Hider
    key: np.uint64
    keep: int
    """The hider is asked for a new fleet every so many games."""


def play_series(
    rules: Rules, hidings: Sequence[Hiding], play_round: Round, firsts: np.ndarray, games: int
) -> list[Side]:
    """Plays so many games of each of the series that begin at `firsts`. They come back one series after another."""
    shape = len(hidings), len(firsts), games
    layouts, seen = np.zeros((*shape, len(rules.fleet)), np.int16), np.zeros((*shape, rules.room), np.int16)
    rounds: list[list[Games]] = []
    for game in range(games):
        numbers = firsts + game
        pasts = [Past(layouts[side, :, :game], seen[side, :, :game]) for side in range(len(hidings))]
        for side, (hide, key, keep) in enumerate(hidings):
            layouts[side, :, game] = layouts[side, :, game - 1] if game % keep else hide(key, numbers, pasts[side])
        rounds.append(play_round(list(layouts[:, :, game]), numbers, pasts))
        for side, played in enumerate(rounds[-1]):
            fired = played.shots if played.fired is None else played.fired  # Nobody sees a shot after a duel's end.
            seen[side, :, game] = np.where(np.arange(rules.room) < fired[:, None], np.maximum(played.calls, -1), -1)
    by_series = np.arange(games * len(firsts)).reshape(games, -1).T.ravel()
    return [
        (own_layouts.reshape(-1, len(rules.fleet)), Games.joined(own_rounds).take(by_series))
        for own_layouts, own_rounds in zip(layouts, zip(*rounds, strict=True), strict=True)
    ]
