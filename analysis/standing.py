"""Where one mean stands among others, when all are measured with error."""

from collections.abc import Sequence
from typing import NamedTuple

from analysis.estimates import Mean


class Standing(NamedTuple):
    """How many of the others it exceeds. Ranking the measured means alone would pass off noise as a place."""

    at_least: int
    """Those whose difference from it has a 95% interval that lies below zero."""
    at_most: int
    """All but those whose interval lies above."""


def standing(own: Mean, others: Sequence[Mean]) -> Standing:
    """
    >>> standing(Mean(50, 0.1, 99), [Mean(mean, 1, 99) for mean in (40, 45, 49, 51, 60)])
    Standing(at_least=2, at_most=4)
    """
    intervals = [Mean.difference(other, own).interval for other in others]
    return Standing(sum(high < 0 for _, high in intervals), sum(low <= 0 for low, _ in intervals))
