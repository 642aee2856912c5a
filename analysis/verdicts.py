"""The one rule by which comparisons get their verdicts: Holm's procedure, carried out on intervals.

A verdict is read off its interval, so the two can't disagree.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

SIGNIFICANCE = 0.05


class Estimate(Protocol):
    @property
    def mean(self) -> float: ...

    def interval_at(self, level: float) -> tuple[float, float]:
        """Both ends are nan if there is too little to judge by."""


class Verdict(NamedTuple):
    """An estimate, and its interval after the correction. That is never narrower than a plain 95% interval."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    level_with: float = 0.0
    """The value that means no difference."""
    family: int = 1
    """How many comparisons were judged together."""

    @property
    def is_judged(self) -> bool:
        return not math.isnan(self.low)

    @property
    def sign(self) -> int:
        """1 if the interval lies above `level_with`, -1 if it lies below, and otherwise 0."""
        return int(self.low > self.level_with) - int(self.high < self.level_with)

    @property
    def margin(self) -> float:
        """The distance to the further end."""
        return max(self.high - self.value, self.value - self.low)

    def turned(self) -> "Verdict":
        """Returns the same verdict as the other side sees it."""
        value, low, high = (2 * self.level_with - each for each in (self.value, self.high, self.low))
        return self._replace(value=value, low=low, high=high)


UNJUDGED = Verdict()


def judge(estimates: Sequence[Estimate], level_with: float = 0.0) -> list[Verdict]:
    """Verdicts on a family of comparisons. The chance that any of them finds a difference where there is none is 5%.

    The comparisons that are still open share the 5% equally. Those whose intervals then leave out `level_with` are
    decided, and the rest are tried again with their larger shares, until a round decides none.

    >>> from analysis.estimates import Mean
    >>> found = judge([Mean(mean, 1, math.inf) for mean in (-5, 2.3, 1.9)])
    >>> [(each.sign, round(each.low, 2), round(each.high, 2)) for each in found]
    [(-1, -7.39, -2.61), (1, 0.06, 4.54), (0, -0.06, 3.86)]
    """
    verdicts = [Verdict(each.mean, *each.interval_at(1 - SIGNIFICANCE), level_with) for each in estimates]
    undecided = [index for index, each in enumerate(verdicts) if each.is_judged]
    family = len(undecided)
    while undecided:
        level = 1 - SIGNIFICANCE / len(undecided)
        for index in undecided:
            verdicts[index] = Verdict(estimates[index].mean, *estimates[index].interval_at(level), level_with, family)
        remaining = [index for index in undecided if verdicts[index].sign == 0]
        if len(remaining) == len(undecided):
            break
        undecided = remaining
    return verdicts
