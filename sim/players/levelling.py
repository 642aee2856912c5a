"""Takes the sampling noise out of a heat map that was made by counting a strategy's choices."""

import math

import numpy as np

_SURPRISE = 10.0
"""Equally likely squares are told apart with a chance of about exp(-10) at most."""


def levelled(counts: np.ndarray) -> np.ndarray:
    """The counts, with each group that differs by no more than chance replaced by its mean.

    >>> levelled(np.array([96, 0, 104, 310, 290])).tolist()
    [100.0, 0.0, 100.0, 300.0, 300.0]
    """
    levels = np.full(len(counts), counts.mean())
    if not _differ(counts):
        return levels
    is_high = counts > _widest_cut(counts)
    for group in (is_high, ~is_high):
        levels[group] = levelled(counts[group])
    return levels


def _differ(counts: np.ndarray) -> bool:
    """Pearson's test, against Laurent and Massart's bound on the tail of chi-squared."""
    freedom = len(counts) - 1
    limit = freedom + 2 * math.sqrt(freedom * _SURPRISE) + 2 * _SURPRISE
    return bool(np.sum((counts - counts.mean()) ** 2) > limit * counts.mean())


def _widest_cut(counts: np.ndarray) -> int:
    """The count that best divides the low from the high. Square roots of counts are all about equally noisy."""
    roots = np.sqrt(counts)

    def spread(cut: int) -> float:
        return sum(len(side) * side.var() for side in (roots[counts <= cut], roots[counts > cut]))

    return min(np.unique(counts)[:-1].tolist(), key=spread)
