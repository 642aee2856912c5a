"""The interval of a share, such as a win rate."""

import math
from statistics import NormalDist

from analysis.estimates import HasError, Mean

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(successes: float, trials: float) -> tuple[float, float]:
    """Wilson's 95% interval. Without trials it is (0, 1).

    >>> [round(end, 4) for end in wilson(81, 263)]
    [0.2553, 0.3662]
    """
    if not 0 <= successes <= trials:
        raise ValueError(f"successes must be from 0 to the {trials} trials, not {successes}")
    if trials == 0:
        return 0.0, 1.0
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    margin = Z_95 * math.sqrt(successes * (1 - successes / trials) + Z_95**2 / 4) / (trials + Z_95**2)
    return 0.0 if successes == 0 else centre - margin, 1.0 if successes == trials else centre + margin


def share_interval(share: HasError, trials: int) -> tuple[float, float]:
    """For trials that are not independent: Wilson's, for as many independent trials as would give the same margin."""
    if math.isnan(share.se):
        return math.nan, math.nan
    margin = Mean(share.mean, share.se, share.degrees_of_freedom).margin()
    worth = share.mean * (1 - share.mean) * (Z_95 / margin) ** 2 if margin > 1e-12 else trials
    return wilson(share.mean * worth, worth)
