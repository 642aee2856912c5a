"""How far a sum can stray: the bound that lets the exact tests leave out what cannot matter."""

import math

#: Events rarer than exp(-NEGLIGIBLE), about 2e-16, are below the rounding error of a probability.
NEGLIGIBLE = 36.0

#: The least p-value reported. Rounding would spoil smaller ones, so this value means "at most".
P_FLOOR = 1e-12


def reach(variance: float, largest_term: float = 1.0) -> int:
    """The distance from its mean that a sum passes with negligible chance, by Bernstein's inequality.

    The terms are independent, and each stays within `largest_term` of its own mean. The bound also holds for a
    sample without replacement, given the variance that it would have with replacement.
    """
    skew = NEGLIGIBLE * largest_term / 3
    return math.ceil(skew + math.sqrt(skew**2 + 2 * NEGLIGIBLE * variance))
