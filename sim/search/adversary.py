"""Searches for the layout on which a strategy takes most shots, knowing only the results of its games.

A restart has two stages. A population of layouts is bred first, on one game for each layout in each generation: that
tests every ship's position at once, and luck averages out over the generations. The best of the population is then
raced, again and again, against its own mutants.
"""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from sim.engine.layouts import dealt, encode
from sim.engine.rng import stream
from sim.players.strategy import Strategy
from sim.rules import Layout
from sim.search.mutation import offspring

_BREEDING_SHARE = 0.45
_GAMES_PER_POPULATION = 90_000  # A larger budget buys both more populations and more games for each.
_MUTATION_RATES = (0.03, 0.05, 0.1)  # Low suits a noisy strategy and high a predictable one, so populations differ.
_CROSSING_RATE = 0.3


def climb(strategy: Strategy, key: np.uint64, games: int) -> Layout:
    """One restart of the search, which plays about `games` games."""
    breeding = int(games * _BREEDING_SHARE)
    populations = max(isqrt(breeding // _GAMES_PER_POPULATION), 1)
    races = max(isqrt(isqrt(games)) // 2 - 1, 1)
    each = (games - breeding) // (races + 2)
    entrants = max(isqrt(each) * 2 // 3, 2)

    bred = [_breed(strategy, stream(key, "breed", number), breeding // populations) for number in range(populations)]
    favourites = [_commonest(survivors, max(entrants // (4 * populations), 2)) for survivors in bred]
    winners = [_race(strategy, np.vstack(favourites), stream(key, "heat"), each)]
    for race in range(races):
        best = winners[-1][None]
        mutants = offspring(strategy.rules, best, stream(key, "mutants", race), entrants, crossing=0, mutation=1)
        winners.append(_race(strategy, np.vstack([best, mutants]), stream(key, "race", race), each))
    # A good layout can lose an early round by bad luck, so past winners get a second chance.
    return strategy.rules.decode(_race(strategy, np.array(winners), stream(key, "final"), each).tolist())


def hardest_of(strategy: Strategy, layouts: Sequence[Layout], key: np.uint64, games: int) -> Layout:
    """The layout that costs most, judged on about `games` games in all."""
    best = _race(strategy, encode(list(layouts)), key, games)
    return strategy.rules.decode(best.tolist())


def _breed(strategy: Strategy, key: np.uint64, games: int) -> np.ndarray:
    """The survivors of the last generation."""
    rules, size = strategy.rules, max(isqrt(games // 4), 4)
    rate = _MUTATION_RATES[int(key) % len(_MUTATION_RATES)]
    survivors = dealt(rules)(stream(key, "founders"), 0, size)
    for generation in range(games // size):
        layouts = offspring(rules, survivors, stream(key, generation), size, crossing=_CROSSING_RATE, mutation=rate)
        shots = strategy.play(layouts, key, generation * size).shots
        survivors = layouts[_best_first(shots)[: size // 2]]
    return survivors


def _commonest(layouts: np.ndarray, most: int) -> np.ndarray:
    distinct, counts = np.unique(layouts, axis=0, return_counts=True)
    return distinct[_best_first(counts)[:most]]


def _best_first(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores.astype(np.int64), kind="stable")


def _race(strategy: Strategy, layouts: np.ndarray, key: np.uint64, games: int) -> np.ndarray:
    """Successive halving. Every layout meets the same random numbers, which sharpens the comparison."""
    layouts = np.unique(layouts, axis=0)
    rounds = (len(layouts) - 1).bit_length()
    totals, played = np.zeros(len(layouts), np.int64), 0
    for _ in range(rounds):
        each = max(games // (rounds * len(layouts)), 1)
        totals += [int(strategy.play(np.tile(layout, (each, 1)), key, played).shots.sum()) for layout in layouts]
        kept = _best_first(totals)[: (len(layouts) + 1) // 2]
        layouts, totals, played = layouts[kept], totals[kept], played + each
    return layouts[0]
