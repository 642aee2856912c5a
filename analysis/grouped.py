"""Means, and differences of means, from sums over independent groups of games."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.estimates import Mean


class Grouped(NamedTuple):
    """Something that is added up in each group. A group may be empty.

    >>> found = Grouped(np.array([10, 30, 0]), np.array([10, 10, 0])).mean()
    >>> found.mean, round(found.se, 9), found.degrees_of_freedom
    (2.0, 1.0, 1.0)
    """

    sums: NDArray[np.int64]
    games: NDArray[np.int64]

    def mean(self) -> Mean:
        """Returns the mean, with the error that `analysis.units` gives it. That is nan below two groups."""
        sums, games = self.sums[self.games > 0], self.games[self.games > 0]
        shares, mean = games / games.sum(), int(sums.sum()) / int(games.sum())
        if len(games) < 2:
            return Mean(mean, math.nan, 1)
        se = float(np.linalg.norm((sums - games * mean) / games.sum() / np.sqrt(1 - shares)))
        return Mean(mean, se, max(round(1 / float(shares @ shares) - 1, 9), 1))

    def less(self, other: "Grouped", *, paired: bool) -> Mean:
        """Paired ones have the same games in each group."""
        if paired and np.array_equal(self.games, other.games):
            return Grouped(self.sums - other.sums, self.games).mean()
        return Mean.difference(self.mean(), other.mean())
