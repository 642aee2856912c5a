"""The interval of a share, such as a win rate."""

import math
from statistics import NormalDist
from typing import NamedTuple

from analysis.estimates import FEWEST_UNITS, HasError, Mean

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(successes: float, trials: float, level: float = 0.95) -> tuple[float, float]:
    """Wilson's interval. Without trials it is (0, 1).

    >>> [round(end, 4) for end in wilson(81, 263)]
    [0.2553, 0.3662]
    """
    if not 0 <= successes <= trials:
        raise ValueError(f"successes must be from 0 to the {trials} trials, not {successes}")
    if trials == 0:
        return 0.0, 1.0
    z = NormalDist().inv_cdf((1 + level) / 2)
    centre = (successes + z**2 / 2) / (trials + z**2)
    margin = z * math.sqrt(successes * (1 - successes / trials) + z**2 / 4) / (trials + z**2)
    return 0.0 if successes == 0 else centre - margin, 1.0 if successes == trials else centre + margin


def share_interval(share: HasError, trials: int, level: float = 0.95) -> tuple[float, float]:
    """Returns Wilson's interval for as many independent trials as would give these dependent ones' margin."""
    if math.isnan(share.se):
        return math.nan, math.nan
    z = NormalDist().inv_cdf((1 + level) / 2)
    margin = Mean(share.mean, share.se, share.degrees_of_freedom).margin(level)
    worth = share.mean * (1 - share.mean) * (z / margin) ** 2 if margin > 1e-12 else trials
    return wilson(share.mean * worth, worth, level)


class Share(NamedTuple):
    """A share to be judged, of trials that come in so many independent units."""

    found: Mean
    trials: int
    units: int

    @property
    def mean(self) -> float:
        return self.found.mean

    def interval_at(self, level: float) -> tuple[float, float]:
        if self.units < FEWEST_UNITS:
            return math.nan, math.nan
        if self.units == self.trials:
            return wilson(self.mean * self.trials, self.trials, level)
        return share_interval(self.found, self.trials, level)
