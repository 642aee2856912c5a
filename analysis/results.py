"""A cell's mean as a report gives it: with the luck taken out where that can be done, and as played otherwise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from analysis.estimates import Mean
from analysis.grouped import Grouped
from analysis.histogram import Histogram


@dataclass(frozen=True)
class Result:
    mean: float
    se: float
    degrees_of_freedom: float
    sd: float
    """Of a single game."""
    games: int
    units: int
    """How many independent things the games are."""
    is_adjusted: bool = False
    why_plain: str = ""
    """A clause that says why it is not adjusted, if that was wanted."""
    groups: Grouped | None = field(default=None, compare=False)
    """The adjusted lengths, added up in groups of games. Cells that shared their boards are compared by these."""

    @classmethod
    def as_played(cls, played: Histogram, why: str = "") -> "Result":
        return cls(played.mean, played.se, played.degrees_of_freedom, played.sd, played.games, played.units, False, why)

    @property
    def estimate(self) -> Mean:
        return Mean(self.mean, self.se, self.degrees_of_freedom)

    @property
    def games_se(self) -> float:
        """What the error would be if the games were independent."""
        return self.sd / math.sqrt(self.games)

    @property
    def unit_sd(self) -> float:
        """How far one unit moves the mean, apart from the luck of its games."""
        return math.sqrt(max(self.se**2 - self.games_se**2, 0) * self.units)


def pooled(results: Sequence[Result]) -> Result:
    """Joins independent results of one strategy against one placement. Each game counts alike.

    >>> both = pooled([Result(44, 0.3, 99, 3, 100, 100), Result(46, 0.3, 99, 3, 100, 100)])
    >>> both.mean, round(both.se, 3), round(both.degrees_of_freedom), both.games
    (45.0, 0.212, 198, 200)
    """
    games, units = sum(each.games for each in results), sum(each.units for each in results)
    shares = np.array([each.games for each in results]) / games
    means, errors, freedom, sds = np.array([(*each.estimate, each.sd) for each in results]).T
    parts = (shares * errors) ** 2
    freedom = parts.sum() ** 2 / (parts**2 / freedom).sum() if parts.any() else freedom.sum()  # Satterthwaite's
    mean, se, sd = float(shares @ means), math.sqrt(parts.sum()), math.sqrt(shares @ sds**2)
    why_plain = next((each.why_plain for each in results if each.why_plain), "")
    return Result(mean, se, float(freedom), sd, games, units, any(each.is_adjusted for each in results), why_plain)


def have_same_groups(results: Sequence[Result]) -> bool:
    """Whether all are adjusted, with as many games in each group."""
    first = results[0].groups
    return all(first and each.groups and np.array_equal(each.groups.games, first.games) for each in results)


def covariance_by_groups(results: Sequence[Result]) -> tuple[NDArray[np.float64], float]:
    """Returns the covariance of the means of results that `have_same_groups`, and its degrees of freedom."""
    groups = [each.groups for each in results if each.groups]
    deviations = np.array([each.deviations() for each in groups])
    return deviations @ deviations.T, groups[0].mean().degrees_of_freedom
