"""Searches for the layout on which a strategy takes most shots, knowing only the results of its games.

A restart has two stages. A population of layouts is bred first, on one game for each layout in each generation: that
tests every ship's position at once, and luck averages out over the generations. The best of the population is then
raced, again and again, against its own mutants.
"""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from sim.layouts import dealt, encode
from sim.mutation import offspring
from sim.rng import stream
from sim.rules import Layout
from sim.strategy import Strategy

_BREEDING_SHARE = 0.6
_FOUNDERS = 64  # Few, because a crowded fleet is slow to draw.
_SURVIVING_SHARE = 0.25
_MUTATION_RATES = (0.1, 0.2, 0.4)  # Low suits a noisy strategy and high a predictable one, so restarts differ.
_CROSSING_RATE = 0.5
_MOST_RACES = 8


def climb(strategy: Strategy, key: np.uint64, games: int) -> Layout:
    """One restart of the search, which plays about `games` games."""
    rules = strategy.rules
    breeding = int(games * _BREEDING_SHARE)
    population = _breed(strategy, stream(key, "breed"), breeding)
    races = min(max(isqrt(games) // 64, 1), _MOST_RACES)
    each = (games - breeding) // (races + 1)
    entrants = max(isqrt(each) // 2, 2)
    best = _race(strategy, _commonest(population, entrants), stream(key, "heat"), each)
    for race in range(races):
        mutants = offspring(rules, best[None], stream(key, "mutants", race), entrants, crossing=0, mutation=1)
        best = _race(strategy, np.unique(np.vstack([best, mutants]), axis=0), stream(key, "race", race), each)
    return rules.decode(best.tolist())


def hardest_of(strategy: Strategy, layouts: Sequence[Layout], key: np.uint64, games: int) -> Layout:
    """The layout that costs most, judged on about `games` games in all."""
    best = _race(strategy, np.unique(encode(list(layouts)), axis=0), key, games)
    return strategy.rules.decode(best.tolist())


def _breed(strategy: Strategy, key: np.uint64, games: int) -> np.ndarray:
    """The survivors of the last generation."""
    rules, size = strategy.rules, max(isqrt(2 * games), 4)
    rate = _MUTATION_RATES[int(key) % len(_MUTATION_RATES)]
    survivors = dealt(rules)(stream(key, "founders"), 0, min(size, _FOUNDERS))
    for generation in range(games // size):
        mutation = rate if generation else 1.0
        layouts = offspring(rules, survivors, stream(key, generation), size, crossing=_CROSSING_RATE, mutation=mutation)
        shots = strategy.play(layouts, key, generation * size).shots
        survivors = layouts[_best_first(shots)[: int(size * _SURVIVING_SHARE)]]
    return survivors


def _commonest(layouts: np.ndarray, most: int) -> np.ndarray:
    distinct, counts = np.unique(layouts, axis=0, return_counts=True)
    return distinct[_best_first(counts)[:most]]


def _best_first(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores.astype(np.int64), kind="stable")


def _race(strategy: Strategy, layouts: np.ndarray, key: np.uint64, games: int) -> np.ndarray:
    """Successive halving. Every layout meets the same random numbers, which sharpens the comparison."""
    rounds = (len(layouts) - 1).bit_length()
    totals, played = np.zeros(len(layouts), np.int64), 0
    for _ in range(rounds):
        each = max(games // (rounds * len(layouts)), 1)
        totals += [int(strategy.play(np.tile(layout, (each, 1)), key, played).shots.sum()) for layout in layouts]
        kept = _best_first(totals)[: (len(layouts) + 1) // 2]
        layouts, totals, played = layouts[kept], totals[kept], played + each
    return layouts[0]
