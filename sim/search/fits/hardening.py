"""Hardens the styles of `robust` together, against the layouts that are hardest for their mix.

Each round makes a few searches for the hardest layout, just as an opponent would, and keeps all that they find. The
styles then play the hardest of those twice, nudged in opposite directions, which gives the slope of their cost (an
evolution strategy). A cheaper opponent won't do: the styles learn to hide their weak spots where it doesn't look.
"""

import math
from typing import NamedTuple

import numpy as np

from sim.engine.layouts import encode, weighted_indices
from sim.engine.rng import stream
from sim.rules import Rules
from sim.search.adversary import climb
from sim.search.fits import Fitting
from sim.search.fits.styles import Draft, nudges
from sim.strategies import robust
from sim.strategies.robust import Style

_ROUNDS, _FIRST_SEARCHES, _SEARCHES, _SLOPE_TASKS = 32, 16, 4, 8
_GAMES_OF_A_SEARCH, _GAMES_OF_A_FIND = 200_000, 5_000
_PAIRS_IN_A_TASK, _GAMES_OF_A_PAIR = 120, 300
_FIRST_STEP, _LAST_STEP, _LONGEST_STEP = 2.0, 1.2, 0.7  # In nudges: for each shot that one saves, and in all.
_OWN_SLOPE = 0.3  # A style's own slope is noisy, so the rest of its step follows the mean slope of all.
_SOFTNESS, _SPREAD = 0.0025, 0.09
"""As shares of the squares: the shortfall at which a layout counts e times less, and a game's standard deviation."""
_MEMORY = 0.9  # What a round's games count for in the next, since the styles move on.


class _Finds(NamedTuple):
    """Hard layouts, each with the games that were played on it and the shots that those took."""

    layouts: np.ndarray
    games: np.ndarray
    shots: np.ndarray

    def chances(self, rules: Rules) -> np.ndarray:
        """The hardest are played most. One that has had few games of late gets the benefit of the doubt."""
        scores = self.shots / self.games / rules.cells + _SPREAD / np.sqrt(self.games)
        odds = np.exp((scores - scores.max()) / _SOFTNESS)
        return odds / odds.sum()


def harden(fitting: Fitting, draft: Draft) -> list[Style]:
    """More effort buys both more rounds and more games in each."""
    rules, key = fitting.rules, fitting.key
    rounds = max(round(_ROUNDS * math.sqrt(fitting.effort)), 1)
    scale = fitting.effort * _ROUNDS / rounds
    earlier: list[_Finds] = []
    history = []
    for round_ in fitting.rounds(rounds):
        searches = range(_SEARCHES if earlier else _FIRST_SEARCHES)
        new = fitting.run(_search, [(draft, stream(key, round_, "search", each), scale) for each in searches])
        finds = _Finds(*map(np.concatenate, zip(*earlier, *new, strict=True)))
        tasks = [(draft, finds, stream(key, round_, "slope", each), scale) for each in range(_SLOPE_TASKS)]
        slopes, games, shots = (sum(each) for each in zip(*fitting.run(_slopes, tasks), strict=True))
        earlier = [_Finds(finds.layouts, _MEMORY * finds.games + games, _MEMORY * finds.shots + shots)]
        size = _FIRST_STEP * (_LAST_STEP / _FIRST_STEP) ** (round_ / rounds) * min(Rules().cells / rules.cells, 1)
        draft = _downhill(draft, size * slopes / _SLOPE_TASKS)
        history.append(draft.vectors)
    return draft._replace(vectors=np.mean(history[rounds * 2 // 3 :], axis=0)).families(stream(key, "families"))


def _downhill(draft: Draft, slopes: np.ndarray) -> Draft:
    """While a few layouts stand far above the rest, a whole step would overshoot. So its length is limited."""
    steps = _OWN_SLOPE * len(slopes) * slopes + (1 - _OWN_SLOPE) * slopes.sum(axis=0)
    steps *= _LONGEST_STEP / np.linalg.norm(steps, axis=1, keepdims=True).clip(_LONGEST_STEP)
    return draft._replace(vectors=(draft.vectors - steps @ nudges(draft.rules)).round(6))


def _search(draft: Draft, key: np.uint64, scale: float) -> _Finds:
    strategy, games = draft.playing(draft.families(key)), math.ceil(_GAMES_OF_A_FIND * scale)
    layout = encode([climb(strategy, key, math.ceil(_GAMES_OF_A_SEARCH * scale))])
    shots = strategy.play(layout.repeat(games, axis=0), stream(key, "fresh")).shots.sum(dtype=float)
    return _Finds(layout, np.array([games]), np.array([shots]))


def _slopes(draft: Draft, finds: _Finds, key: np.uint64, scale: float) -> tuple[np.ndarray, ...]:
    """Returns the shots that each nudge of each style adds to the mix's mean, and each layout's games and shots."""
    rules, count, pairs = draft.rules, len(finds.layouts), math.ceil(_PAIRS_IN_A_TASK * scale)
    strategy, chances = draft.playing(draft.starts[:1]), finds.chances(rules)
    slopes, games, shots = np.zeros((len(draft.starts), len(nudges(rules)))), np.zeros(count), np.zeros(count)
    for pair in range(pairs):
        style, first = (int(key) + pair) % len(slopes), pair * _GAMES_OF_A_PAIR
        drawn = weighted_indices(stream(key, "draws"), first, _GAMES_OF_A_PAIR, chances)
        signs = draft.random_signs(stream(key, "signs", pair))
        for side in (signs, -signs):
            robust.set_style(strategy.params, 0, draft.nudged(style, side), rules)
            played = strategy.play(finds.layouts[drawn], key, first).shots
            slopes[style] += side * played.mean() / (2 * pairs)
            games += np.bincount(drawn, minlength=count)
            shots += np.bincount(drawn, played, count)
    return slopes, games, shots
