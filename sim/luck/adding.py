"""Adds up games' lengths and terms as whole numbers, so that no total depends on how the games were shared out."""

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_record, widen
from sim.engine.games import Games
from sim.engine.rng import game_key, random_fraction
from sim.luck.terms import TERMS

WIDTH = 2 + TERMS
"""A game's *row* is the number 1, its length, and its terms."""
_SCALE = 4096
"""The terms are counted in parts of this size. Their products then add up within 64 bits, over ten billion games."""


class Work(Record):
    """One game's row, and the random state that rounds it."""


def add_up(
    games: Games, terms: np.ndarray, key: np.uint64, groups: np.ndarray, sums: np.ndarray, products: np.ndarray
) -> None:
    """Adds each game's row to its group's `sums`. Groups take turns in `products`, which add up each pair of entries.

    A term is rounded up or down at random, by the stream `key`, in such a way that its mean stays zero.
    """
    work = new_record([("row", np.int32, WIDTH), ("rng", np.uint64)])
    _add_up(work, games.shots, terms, key, games.first, groups, sums, products)


@kernel
def _add_up(
    work: Work,
    shots: np.ndarray,
    terms: np.ndarray,
    key: np.uint64,
    first: int,
    groups: np.ndarray,
    sums: np.ndarray,
    products: np.ndarray,
) -> None:
    for game in range(len(shots)):
        work.rng = game_key(key, first + game)
        nudge = random_fraction(work)
        work.row[0], work.row[1] = 1, shots[game]
        for term in range(TERMS):
            work.row[2 + term] = np.floor(terms[game, term] * np.float64(_SCALE) + nudge)
        group = groups[game]
        fold = group % len(products)
        for one in range(WIDTH):
            value = widen(work.row[one])
            sums[group, one] += value
            for other in range(products.shape[2]):  # With a constant, it would be unrolled and not vectorised.
                products[fold, one, other] += value * work.row[other]
