"""A mean with its error, and Student's t on it."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from analysis.tails import P_FLOOR

FEWEST_UNITS = 10
"""With fewer independent units, Student's t leans too hard on their being bell-shaped, and no verdict is given."""


class HasError(Protocol):
    @property
    def mean(self) -> float: ...
    @property
    def se(self) -> float: ...
    @property
    def degrees_of_freedom(self) -> float: ...


class Mean(NamedTuple):
    """
    >>> found = Mean.of([1, 2, 3, 6])
    >>> found.mean, round(found.margin(), 3), round(found.p, 3)
    (3.0, 3.437, 0.069)
    """

    mean: float
    se: float
    degrees_of_freedom: float

    @classmethod
    def of(cls, values: ArrayLike) -> "Mean":
        """Takes the mean of independent values, leaving out nan. The error is nan with fewer than two."""
        known = np.asarray(values, dtype=np.float64)
        known = known[~np.isnan(known)]
        se = float(known.std(ddof=1)) / math.sqrt(known.size) if known.size > 1 else math.nan
        return cls(float(known.mean()) if known.size else math.nan, se, known.size - 1)

    @classmethod
    def difference(cls, a: HasError, b: HasError) -> "Mean":
        """Subtracts independent means, with Welch's degrees of freedom."""
        se = math.hypot(a.se, b.se)
        if math.isnan(se) or se == 0:
            return cls(a.mean - b.mean, se, math.inf)
        doubt = a.se**4 / a.degrees_of_freedom + b.se**4 / b.degrees_of_freedom
        return cls(a.mean - b.mean, se, se**4 / doubt if doubt else math.inf)

    @classmethod
    def average(cls, means: Sequence["Mean"], weights: Sequence[float]) -> "Mean":
        """Averages independent means."""
        values, errors, freedom = np.array(means).T
        parts = np.array(weights) / sum(weights)
        return cls(float(parts @ values), float(np.linalg.norm(parts * errors)), float(freedom.min()))

    def margin(self, level: float = 0.95) -> float:
        return self.se * float(special.stdtrit(self.degrees_of_freedom, (1 + level) / 2))

    def interval_at(self, level: float) -> tuple[float, float]:
        margin = self.margin(level)
        return self.mean - margin, self.mean + margin

    @property
    def interval(self) -> tuple[float, float]:
        return self.interval_at(0.95)

    def resting_on(self, units: int) -> "Mean":
        """This mean, but with no error if that many independent units are too few to judge it by."""
        return self if units >= FEWEST_UNITS else self._replace(se=math.nan)

    @property
    def p(self) -> float:
        """Two-sided, against a true mean of 0. `P_FLOOR` is a bound."""
        if self.se == 0:
            return P_FLOOR if self.mean else 1.0
        return float(np.maximum(2 * special.stdtr(self.degrees_of_freedom, -abs(self.mean / self.se)), P_FLOOR))
