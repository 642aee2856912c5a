"""Measured values with their intervals."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from analysis.histogram import Histogram

LEVEL = 0.01
"""The paper tests at 99%. So do the verdicts, of which there are too many for 95%."""
Z = float(ndtri(1 - LEVEL / 2))


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, se: float, degrees_of_freedom: float = math.inf) -> "Estimate":
        margin = se * float(stdtrit(degrees_of_freedom, 1 - LEVEL / 2))
        return cls(value, value - margin, value + margin)

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        """Subtracts an independent estimate. Their margins add in quadrature."""
        other = other if isinstance(other, Estimate) else Estimate(other, other, other)
        value = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Estimate(value, value - below, value + above)

    def __mul__(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, *sorted((self.low * factor, self.high * factor)))

    def __format__(self, spec: str) -> str:
        spec = spec or ".2f"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def mean_of(histogram: Histogram) -> Estimate:
    return Estimate.around(histogram.mean, histogram.se, histogram.degrees_of_freedom)


def sd_of(histogram: Histogram) -> Estimate:
    fourth = float(histogram.counts @ (np.arange(histogram.counts.size) - histogram.mean) ** 4) / histogram.games
    variance_error = math.sqrt(max(fourth - histogram.sd**4, 0) / histogram.games)
    return Estimate.around(histogram.sd, variance_error / (2 * histogram.sd))


def quantile_of(histogram: Histogram, share: float) -> Estimate:
    """Estimates a quantile, with a margin from the order statistics on either side."""
    margin = Z * math.sqrt(share * (1 - share) / histogram.games)
    return Estimate(*(histogram.quantile(min(max(share + step, 0), 1)) for step in (0, -margin, margin)))


def noise_in_tallies(histogram: Histogram, games: int) -> Estimate:
    """The paper's summed absolute differences between two samples of one distribution: its mean and its range."""
    generator, shares = np.random.default_rng(0), histogram.counts / histogram.games
    first, second = generator.multinomial(games, shares, (2, 4000))
    sums = np.abs(first - second).sum(axis=1)
    return Estimate(float(sums.mean()), *np.quantile(sums, [LEVEL / 2, 1 - LEVEL / 2]).tolist())
