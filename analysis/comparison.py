"""Everything that is said about a pair of cells, and about a family of such pairs."""

import math
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, Context

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.estimates import Mean
from analysis.histogram import Histogram, aligned
from analysis.ks import ks_test
from analysis.paired_ks import paired_ks_test
from analysis.randomization import redrawn_p, relabelling_chance, sign_flip_chance
from analysis.relabelling import unit_tests
from analysis.tails import P_FLOOR
from analysis.units import UnitHistogram
from analysis.verdicts import SIGNIFICANCE


@dataclass(frozen=True)
class Comparison:
    """Cell a against cell b. Fewer shots are better, so a negative difference favours a."""

    difference: Mean  # a - b; its error is nan if a cell has one game
    ks_d: float
    ks_p: float
    randomization_p: float  # 1 / (redraws + 1) is a bound
    win_probability: float  # a beats b in a duel on two boards, averaged over who starts
    first_mover_wins: float  # a beats b when a starts: P(A <= B)
    tally_difference: float  # summed absolute differences of the tallies, scaled to the smaller cell's games
    tally_noise: float  # what that sum would average if the cells did not differ
    ks_floor: float = P_FLOOR  # the least that ks_p can be, where it is a bound
    mean_difference: float = field(init=False)
    low: float = field(init=False)  # its 95% interval, before any correction for other comparisons
    high: float = field(init=False)

    def __post_init__(self) -> None:
        values = (self.difference.mean, *self.difference.interval)
        for name, value in zip(("mean_difference", "low", "high"), values, strict=True):
            object.__setattr__(self, name, value)


def compare(a: Histogram, b: Histogram, *, redraws: int = 10_000, seed: int = 0) -> Comparison:
    """Compare cells that were played on independent random streams."""
    _check(min(a.games, b.games), redraws)
    counts_a, counts_b = aligned(a, b)
    pooled = (counts_a + counts_b) / (a.games + b.games)
    return _comparison(
        a,
        b,
        difference=Mean.difference(a, b),
        ks=ks_test(a, b),
        randomization_p=redrawn_p(relabelling_chance(a, b), redraws=redraws, seed=seed),
        share_variances=pooled * (1 - pooled) * (1 / a.games + 1 / b.games),
    )


def compare_paired(joint: ArrayLike, *, redraws: int = 10_000, seed: int = 0) -> Comparison:
    """Compare cells that shared their boards: in `joint[i, j]` games, a took i shots and b took j."""
    pairs = np.asarray(joint)
    if pairs.ndim != 2 or pairs.shape[0] != pairs.shape[1] or pairs.dtype.kind not in "iu" or np.any(pairs < 0):
        raise ValueError("joint must be a square array of whole numbers, none negative")
    pairs = pairs.astype(np.int64, copy=False)
    counts_a, counts_b = pairs.sum(axis=1), pairs.sum(axis=0)
    a, b = Histogram(counts_a), Histogram(counts_b)
    _check(a.games, redraws)
    shots = np.arange(len(pairs))
    shifted = Histogram(np.bincount((shots[:, None] - shots + len(pairs)).ravel(), pairs.ravel()).astype(np.int64))
    return _comparison(
        a,
        b,
        difference=Mean(a.mean - b.mean, shifted.se, shifted.degrees_of_freedom),
        ks=paired_ks_test(pairs, redraws=redraws, seed=seed),
        randomization_p=redrawn_p(sign_flip_chance(pairs), redraws=redraws, seed=seed),
        share_variances=(counts_a + counts_b - 2 * np.diag(pairs)) / float(a.games) ** 2,
    )


def compare_units(a: UnitHistogram, b: UnitHistogram, *, paired: bool = False, redraws: int = 10_000) -> Comparison:
    """Compare cells whose games come in units. Paired cells have the same games in each unit.

    A cell of independent games can be grouped in any way, best as the other is.
    """
    _check(min(a.games, b.games), redraws)
    scores = np.eye(max(a.counts.size, b.counts.size))
    of_a, of_b = a.deviations(scores), b.deviations(scores)
    deviations = of_a - of_b if paired else np.vstack([of_a, of_b])
    difference = Mean.difference(a, b)
    if paired:
        se = float(np.linalg.norm(deviations @ np.arange(len(scores))))
        difference = Mean(difference.mean, se, a.degrees_of_freedom)
    tests = unit_tests(a, b, paired=paired, redraws=redraws)
    found = _comparison(
        a,
        b,
        difference=difference,
        ks=(tests.ks_d, tests.ks_p),
        randomization_p=tests.randomization_p,
        share_variances=(deviations**2).sum(axis=0),
    )
    return replace(found, ks_floor=1 / (redraws + 1))


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's adjusted p-values, in the order given. A nan stays nan, and still counts towards the family.

    >>> holm([0.04, 0.01, 0.03]).tolist()
    [0.06, 0.03, 0.06]
    """
    p = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(p.size, 0, -1)), 1)
    return adjusted


def redraws_for(family_size: int, requested: int) -> int:
    """The requested redraws, or more if their least p-value could not pass Holm at 5% in so large a family.

    >>> redraws_for(300, 10_000), redraws_for(4_950, 10_000)
    (10000, 99000)
    """
    return max(requested, math.ceil(family_size / SIGNIFICANCE))


def format_p(p: float, floor: float = P_FLOOR) -> str:
    """A p-value as text. At or below `floor`, the least that its test can give, it is a bound, rounded up.

    >>> format_p(0.004698), format_p(0.0), format_p(1 / 10_001, floor=1 / 10_001)
    ('0.0047', '< 1e-12', '< 0.0001')
    """
    if math.isnan(p):
        return "n/a"
    floor = floor if floor > 0 else P_FLOOR
    if p > floor * (1 + 1e-9):  # the slack is for a floor that Holm has multiplied
        return f"{p:.3g}" if p >= 0.01 else f"{p:.2g}"
    return f"< {float(Context(prec=2, rounding=ROUND_CEILING).create_decimal(f'{floor:.9g}')):g}"


def _check(games: int, redraws: int) -> None:
    if games < 1:
        raise ValueError("a cell without games cannot be compared")
    if redraws < 1:
        raise ValueError(f"redraws must be at least 1, not {redraws}")


def _comparison(
    a: Histogram,
    b: Histogram,
    *,
    difference: Mean,
    ks: tuple[float, float],
    randomization_p: float,
    share_variances: NDArray[np.float64],
) -> Comparison:
    """Add what depends on the two histograms alone to what depends on how the games were paired."""
    counts_a, counts_b = aligned(a, b)
    b_at_least = np.cumsum(counts_b[::-1])[::-1]
    wins_starting = min(1.0, float(counts_a @ (b_at_least / b.games)) / a.games)
    wins_replying = min(1.0, float(counts_a @ ((b_at_least - counts_b) / b.games)) / a.games)
    games = min(a.games, b.games)
    return Comparison(
        difference=difference,
        ks_d=ks[0],
        ks_p=ks[1],
        randomization_p=randomization_p,
        win_probability=(wins_starting + wins_replying) / 2,
        first_mover_wins=wins_starting,
        tally_difference=float(np.abs(counts_a * (games / a.games) - counts_b * (games / b.games)).sum()),
        tally_noise=games * float(np.sqrt(2 / np.pi * share_variances).sum()),
    )
