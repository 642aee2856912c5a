"""What cells that shared their boards have in common, tallied a shard at a time."""

from collections.abc import Sequence

import numpy as np

from pipeline.cells import Cell
from pipeline.run.session import Session

_GAMES_AT_ONCE = 10_000


def joint_tallies(session: Session, a: Cell, b: Cell, games: int) -> np.ndarray:
    """Entry [i, j] counts the games in which `a` took i shots and `b` took j."""
    size = max(a.rules.cells, b.rules.cells) + 1
    tallies = np.zeros(size * size, np.int64)
    for of_a, of_b in zip(session.games(a, games), session.games(b, games), strict=True):
        tallies += np.bincount(of_a["shots"].astype(np.int64) * size + of_b["shots"], minlength=size * size)
    return tallies.reshape(size, size)


def covariance_of_means(session: Session, cells: Sequence[Cell], games: int) -> np.ndarray:
    sums, products = np.zeros(len(cells), np.int64), np.zeros((len(cells), len(cells)), np.int64)
    for shards in zip(*(session.games(cell, games) for cell in cells), strict=True):
        for first in range(0, len(shards[0]["shots"]), _GAMES_AT_ONCE):
            # Whole numbers this small multiply and add exactly as floats, and much faster.
            shots = np.array([shard["shots"][first : first + _GAMES_AT_ONCE] for shard in shards], np.float64)
            sums += shots.sum(axis=1).astype(np.int64)
            products += (shots @ shots.T).astype(np.int64)
    if games < 2:
        return np.full(products.shape, np.nan)
    means = sums / games
    return (products / games - np.outer(means, means)) / (games - 1)
