"""Writes an estimate with no more digits than its interval supports."""

import math
from typing import NamedTuple

from analysis.estimates import Mean
from analysis.verdicts import Verdict

_USUAL_DECIMALS, _MOST_DECIMALS = 2, 6


class Rounded(NamedTuple):
    """An estimate and the ends of its interval, as text. The ends are empty if there is no interval."""

    value: str
    low: str = ""
    high: str = ""

    @property
    def interval(self) -> str:
        return f"{self.low} to {self.high}" if self.low else ""

    @property
    def in_brackets(self) -> str:
        """The interval, ready to follow the estimate in a sentence."""
        return f" (95% interval {self.interval})" if self.low else ""

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.low else self.value


def decimals_for(margin: float) -> int:
    """Returns the decimals that show a margin of error as a number from 2 to 20 in the last place.

    >>> [decimals_for(margin) for margin in (6, 1.2, 0.04, 0.016)]
    [0, 1, 2, 3]
    """
    if not 0 < margin < math.inf:
        return _USUAL_DECIMALS
    return min(max(math.ceil(-math.log10(margin / 2)), 0), _MOST_DECIMALS)


def rounded(
    value: float,
    low: float = math.nan,
    high: float = math.nan,
    *,
    level_with: float = math.nan,
    is_share: bool = False,
    is_signed: bool = False,
) -> Rounded:
    """Rounds an estimate and its interval alike.

    If the interval leaves out `level_with`, it gets as many decimals as it takes to show that.

    >>> print(rounded(0.4825, 0.4234, 0.5421, is_share=True), rounded(-1.2, -2.4, -0.002, level_with=0))
    48% (42% to 54%) -1.200 (-2.400 to -0.002)
    """
    scale = 100 if is_share else 1
    decimals = 0 if is_share and math.isnan(high) else decimals_for(scale * (high - low) / 2)
    if low > level_with or high < level_with:
        clearance = scale * min(abs(low - level_with), abs(high - level_with))
        while round(clearance, decimals) == 0:
            decimals += 1
    form = f"{'+' if is_signed else ''}z,.{decimals}{'%' if is_share else 'f'}"
    numbers = (value,) if math.isnan(high) else (value, low, high)
    return Rounded(*(format(number, form) for number in numbers))


def rounded_mean(mean: Mean, *, is_signed: bool = False) -> Rounded:
    return rounded(mean.mean, *mean.interval, is_signed=is_signed)


def rounded_verdict(verdict: Verdict, *, is_share: bool = False, is_signed: bool = False) -> Rounded:
    numbers = verdict.value, verdict.low, verdict.high
    return rounded(*numbers, level_with=verdict.level_with, is_share=is_share, is_signed=is_signed)
