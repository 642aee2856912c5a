"""What cells that shared their boards have in common, tallied a shard at a time."""

from collections.abc import Mapping, Sequence

import numpy as np

from analysis.results import Result, covariance_by_groups, have_same_groups
from pipeline.cells import Cell
from pipeline.run.session import Session
from pipeline.studies.sweep.family import MOST_PAIRED

_GAMES_AT_ONCE = 10_000


def joint_tallies(session: Session, a: Cell, b: Cell, games: int) -> np.ndarray:
    """Entry [i, j] counts the games in which `a` took i shots and `b` took j."""
    size = max(a.rules.room, b.rules.room) + 1
    tallies = np.zeros(size * size, np.int64)
    for of_a, of_b in zip(session.games(a, games), session.games(b, games), strict=True):
        tallies += np.bincount(of_a["shots"].astype(np.int64) * size + of_b["shots"], minlength=size * size)
    return tallies.reshape(size, size)


def errors_of(session: Session, cells: Sequence[Cell], results: Mapping[Cell, Result]) -> tuple[np.ndarray, np.ndarray]:
    """Returns the errors of the cells' means, and their degrees of freedom.

    They are a covariance matrix if the cells shared their boards and are few enough, and otherwise standard errors.
    """
    own = [results[cell] for cell in cells]
    _, errors, freedom = np.array([each.estimate for each in own]).T
    if not cells[0].paired or len(cells) > MOST_PAIRED:
        return errors, freedom
    if have_same_groups(own):
        covariance, joint_freedom = covariance_by_groups(own)
        return covariance, freedom.clip(max=joint_freedom)
    if any(each.is_adjusted for each in own):
        return errors, freedom
    covariance = covariance_of_means(session, cells, min(each.games for each in own))
    # Scoutings are never shared, so they add to each cell's own variance and to nothing else.
    np.fill_diagonal(covariance, np.fmax(np.diag(covariance), errors**2))
    return covariance, freedom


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
