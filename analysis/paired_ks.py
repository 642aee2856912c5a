"""The Kolmogorov-Smirnov test for games played in pairs on shared boards.

Under the null hypothesis the two results of a pair could as well have been swapped. A pair with results i < j adds
+1 or -1 to the difference of the running tallies at i, ..., j - 1, and a swap flips that sign.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from analysis.tails import P_FLOOR

#: Up to this many unequal pairs are swapped one by one. Beyond it, their sum is drawn from its normal limit.
SWAP_LIMIT = 1_000

_BATCH = 2_000  # redraws held in memory at once

Sampler = Callable[[np.random.Generator, int], NDArray[np.float32]]


def paired_ks_test(joint: NDArray[np.int64], *, redraws: int, seed: int) -> tuple[float, float]:
    """The largest distance between the two ECDFs, and its p-value. `joint[i, j]` pairs took i and j shots."""
    gap = int(np.abs(np.cumsum(joint.sum(axis=1) - joint.sum(axis=0))).max())
    if gap == 0:
        return 0.0, 1.0
    distance = gap / int(joint.sum())
    unequal = np.triu(joint + joint.T, 1)
    covariance = _covariance(unequal)
    # Hoeffding's inequality at each result. Where it is below what redraws can resolve, it says more than they would.
    bound = 2 * float(np.exp(-(gap**2 / 2) / np.diag(covariance)).sum())
    if bound <= 1 / (redraws + 1):
        return distance, max(bound, P_FLOOR)

    sampler = swap_sampler(unequal) if unequal.sum() <= SWAP_LIMIT else partial(_draw_normal, _root(covariance))
    rng = np.random.default_rng(seed)
    as_extreme = 0
    for done in range(0, redraws, _BATCH):
        gaps = np.abs(sampler(rng, min(_BATCH, redraws - done))).max(axis=0)
        # Swaps move a gap in steps of two, so one less is the normal limit's continuity correction.
        as_extreme += int(np.count_nonzero(gaps > gap - 1))
    return distance, (as_extreme + 1) / (redraws + 1)


def swap_sampler(unequal: NDArray[np.int64]) -> Sampler:
    """Draws the differences of the running tallies, as (results, redraws), with every pair swapped by a coin."""
    lower, upper = (np.repeat(ends, unequal[unequal > 0]) for ends in np.nonzero(unequal))
    results = np.arange(lower.min(), upper.max())[:, None]
    spans = ((lower <= results) & (results < upper)).astype(np.float32)

    def draw(rng: np.random.Generator, redraws: int) -> NDArray[np.float32]:
        coins = rng.integers(2, size=(lower.size, redraws), dtype=np.bool_)
        return 2 * (spans @ coins.astype(np.float32)) - spans.sum(axis=1, keepdims=True)

    return draw


def _covariance(unequal: NDArray[np.int64]) -> NDArray[np.float64]:
    """The number of pairs that span both of two results, for the results that any pair spans."""
    at_or_beyond = np.cumsum(np.cumsum(unequal, axis=0)[:, ::-1], axis=1)[:, ::-1]
    spanning = np.triu(at_or_beyond[:-1, 1:]).astype(np.float64)
    spanned = np.flatnonzero(np.diag(spanning))
    return (spanning + np.triu(spanning, 1).T)[np.ix_(spanned, spanned)]


def _root(covariance: NDArray[np.float64]) -> NDArray[np.float32]:
    variances, axes = np.linalg.eigh(covariance)
    return ((axes * np.sqrt(np.maximum(variances, 0))) @ axes.T).astype(np.float32)


def _draw_normal(root: NDArray[np.float32], rng: np.random.Generator, redraws: int) -> NDArray[np.float32]:
    return root @ rng.standard_normal((len(root), redraws), dtype=np.float32)
