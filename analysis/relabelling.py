"""The KS and randomization tests with whole units relabelled, each taking its histogram with it.

Take the pooled distribution out of every unit's tallies. The difference between the two cells, in mean or in ECDF, is
then a sum of the units' terms, each with the sign of its cell, and a relabelling is another choice of signs.

| Cells | Signs | |
|---|---|---|
| paired | unit j of one cell is swapped with unit j of the other | exact |
| independent, with units of the same sizes | units of one size are dealt out again | exact |
| independent, otherwise | each is flipped by a coin (the wild bootstrap) | approximate |
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from analysis.units import UnitHistogram, aligned_groups

_BATCH = 10_000
_ENOUGH = 200  # Once so many redraws are as extreme as the data, further batches would change nothing that matters.
_TIE = 1 - 1e-5  # Sums that differ only by rounding are equal.
_BYTE_SIGNS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float32) * 2 - 1

_Strata = tuple[int, ...] | int
"""For each term, which others it can change places with; or the number of terms, if each is flipped alone."""


class UnitTests(NamedTuple):
    ks_d: float
    ks_p: float
    randomization_p: float


def unit_tests(a: UnitHistogram, b: UnitHistogram, *, paired: bool, redraws: int) -> UnitTests:
    groups_a, groups_b = aligned_groups(a, b)
    pooled = (groups_a.sum(axis=0) + groups_b.sum(axis=0)) / (a.games + b.games)
    terms_a = (groups_a - np.outer(a.sizes, pooled)) / a.games
    terms_b = (groups_b - np.outer(b.sizes, pooled)) / b.games
    observed = terms_a.sum(axis=0) - terms_b.sum(axis=0)
    strata: _Strata
    if paired:
        terms, strata = terms_a - terms_b, len(terms_a)
    elif np.array_equal(a.sizes, b.sizes):
        terms, strata = np.vstack([terms_a, terms_b]), 2 * tuple(np.unique(a.sizes, return_inverse=True)[1].tolist())
    else:
        terms, strata = np.vstack([terms_a, terms_b]), len(terms_a) + len(terms_b)
    shots = np.arange(pooled.size)
    distance = float(np.abs(observed.cumsum()).max())
    return UnitTests(
        distance,
        _p_value(terms.cumsum(axis=1), distance, strata, redraws),
        _p_value((terms @ shots)[:, None], abs(float(observed @ shots)), strata, redraws),
    )


def _p_value(terms: NDArray[np.float64], observed: float, strata: _Strata, redraws: int) -> float:
    """(b + 1) / (B + 1), where in b of B redraws some column's signed sum is as far from 0 as was observed."""
    if observed < 1e-12:
        return 1.0
    terms = terms[:, np.abs(terms).sum(axis=0) >= observed * _TIE] / observed
    # Signed sums have lighter far tails than the normal curve. Where even that makes one redraw in all most unlikely,
    # none is made.
    if 2 * special.ndtr(-1 / np.linalg.norm(terms, axis=0)).sum() * redraws < 0.001:
        return 1 / (redraws + 1)
    columns, as_extreme, done = terms.T.astype(np.float32), 0, 0
    while done < redraws and as_extreme < _ENOUGH:
        sums = columns @ _signs(strata, done)[:, : redraws - done]
        as_extreme += int(np.count_nonzero(np.abs(sums, out=sums).max(axis=0) >= _TIE))
        done += sums.shape[1]
    return (as_extreme + 1) / (done + 1)


def _signs(strata: _Strata, first: int) -> NDArray[np.float32]:
    """A batch of redraws, one in each column. All pairs share them, which Holm's correction allows."""
    return _BYTE_SIGNS.take(_sign_bits(strata, first), axis=0).reshape(-1, _BATCH)


@lru_cache(maxsize=128)
def _sign_bits(strata: _Strata, first: int) -> NDArray[np.uint8]:
    """Drawing a batch costs far more than using it. As bits, the million redraws of the largest family can be kept."""
    return np.packbits(_drawn_signs(strata, first) > 0, axis=1)


def _drawn_signs(strata: _Strata, first: int) -> NDArray[np.float32]:
    rng = np.random.default_rng(first)
    if isinstance(strata, int):
        return rng.choice(np.array([-1, 1], np.float32), (strata, _BATCH))
    signs = np.empty((len(strata), _BATCH), np.float32)
    for stratum in set(strata):
        members = np.flatnonzero(np.array(strata) == stratum)
        balanced = np.resize(np.array([-1, 1], np.float32), members.size)
        signs[members] = rng.permuted(np.tile(balanced, (_BATCH, 1)), axis=1).T
    return signs
