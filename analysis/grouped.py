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

    sums: NDArray[np.int64] | NDArray[np.float64]
    games: NDArray[np.int64]

    def mean(self) -> Mean:
        """Returns the mean, with the error that `analysis.units` gives it. That is nan below two groups."""
        shares, mean = self.games / self.games.sum(), self.sums.sum().item() / self.games.sum().item()
        freedom = max(round(1 / float(shares @ shares) - 1, 9), 1)
        return Mean(mean, float(np.linalg.norm(self.deviations())), freedom)

    def deviations(self) -> NDArray[np.float64]:
        """Returns a term for each group that has games. Their squares add up to the variance of the mean."""
        sums, games = self.sums[self.games > 0], self.games[self.games > 0]
        if len(games) < 2:
            return np.full(len(games), math.nan)
        return (sums - games * (sums.sum() / games.sum())) / games.sum() / np.sqrt(1 - games / games.sum())

    def less(self, other: "Grouped", *, paired: bool) -> Mean:
        """Paired ones have the same games in each group."""
        if paired and np.array_equal(self.games, other.games):
            return Grouped(self.sums - other.sums, self.games).mean()
        return Mean.difference(self.mean(), other.mean())
