"""Games that come in units, such as those that follow one scouting. Units are independent, and their games are not."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.histogram import Histogram

MOST_GROUPS = 200
"""More units than this are tallied in so many groups. Groups of whole units are still independent."""


@dataclass(frozen=True, eq=False)
class UnitHistogram(Histogram):
    """A histogram whose error counts units. `groups[g, k]` games of group g took k shots.

    >>> steady, lucky = [0, 0, 50, 50], [50, 50, 0, 0]
    >>> results = UnitHistogram.from_groups([steady, lucky])
    >>> results.mean, round(results.se, 3), round(results.games_se, 3)
    (1.5, 1.0, 0.079)
    """

    narrow_groups: NDArray[np.integer]
    """`groups` in the smallest type that holds them, since they are most of what a large grid keeps in memory."""
    unit_count: int

    @classmethod
    def from_groups(cls, groups: ArrayLike, units: int | None = None) -> UnitHistogram:
        """Each row is a unit, unless `units` says that there are more. Empty rows are dropped."""
        rows = np.asarray(groups, dtype=np.int64)
        rows = rows[rows.any(axis=1)]
        counts = Histogram(rows.sum(axis=0)).counts
        return cls(counts, rows[:, : counts.size].astype(np.min_scalar_type(rows.max(initial=0))), units or len(rows))

    @property
    def groups(self) -> NDArray[np.int64]:
        return self.narrow_groups.astype(np.int64)

    def __add__(self, other: Histogram) -> Histogram:
        if not isinstance(other, UnitHistogram):
            return super().__add__(other)
        return UnitHistogram.from_groups(np.vstack(aligned_groups(self, other)), self.units + other.units)

    def regrouped(self, groups: int) -> UnitHistogram:
        rows = np.zeros((groups, self.counts.size), np.int64)
        np.add.at(rows, np.arange(len(self.sizes)) % groups, self.groups)
        return UnitHistogram.from_groups(rows, self.units)

    @property
    def units(self) -> int:
        return self.unit_count

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return self.groups.sum(axis=1)

    @property
    def group_means(self) -> NDArray[np.float64]:
        return self.groups @ np.arange(self.counts.size) / self.sizes

    def deviations(self, scores: ArrayLike) -> NDArray[np.float64]:
        """Returns a term for each group. Their squares sum to the variance of the mean of `scores[shots]`.

        `scores` may have several columns. The terms are those of the bias-reduced cluster estimate (Bell and McCaffrey,
        2002), which for groups of one size is the usual error of their means. They are nan below two groups.
        """
        shares = self.sizes / self.games
        residuals = self.groups / self.games - np.outer(shares, self.counts / self.games)
        scale = 1 / np.sqrt(1 - shares) if len(shares) > 1 else np.full(1, math.nan)
        return residuals * scale[:, None] @ np.asarray(scores, dtype=np.float64)[: self.counts.size]

    @cached_property
    def se(self) -> float:
        return float(np.linalg.norm(self.deviations(np.arange(self.counts.size))))

    @property
    def games_se(self) -> float:
        """What the error would be if the games were independent."""
        return super().se

    @property
    def degrees_of_freedom(self) -> float:
        """One less than the number of groups, where small groups count for less."""
        return max(round(1 / float(((self.sizes / self.games) ** 2).sum()) - 1, 9), 1)


def aligned_groups(a: UnitHistogram, b: UnitHistogram) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Returns both histograms' groups, padded to one width."""
    width = max(a.counts.size, b.counts.size)
    first, second = (np.pad(each.groups, ((0, 0), (0, width - each.counts.size))) for each in (a, b))
    return first, second


def tally_groups(shots: ArrayLike, units: ArrayLike, width: int) -> NDArray[np.int64]:
    """Tallies that add up across batches of games. Each game has its result, below `width`, and its unit's number."""
    slots = np.asarray(units, dtype=np.int64) % MOST_GROUPS * width + np.asarray(shots)
    return np.bincount(slots, minlength=MOST_GROUPS * width).reshape(MOST_GROUPS, width)
