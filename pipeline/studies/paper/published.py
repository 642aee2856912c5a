"""The published figures, all from Cameron Bennage's paper. Nothing here was measured by this project."""

import math
from typing import NamedTuple

GAMES = 1_000_000
ADVERSARY_GAMES = 200_000
REDRAWS = 10_000
SCOUTED_SHOTS = 17
OPTIMUM = 23.0
MAX = math.inf
"""The exponent of the paper's "Prob Max"."""


class Statistics(NamedTuple):
    """A field is None where the paper gives no figure."""

    mean: float
    sd: float | None
    min: int | None
    q1: int | None
    median: int
    q3: int | None
    max: int | None


class Pattern(NamedTuple):
    title: str
    statistics: Statistics
    """Table 1, and the quartiles of Table 5."""
    tally_difference: int
    """Table 2."""
    randomization_p: float
    """0 stands for no redraw as extreme."""
    ks_differs: bool
    """From Default, at 99%."""


DEFAULT = Statistics(49.051, 8.472, 19, 43, 50, 56, 70)

PATTERNS = {
    "quadrants": Pattern("Quadrants", Statistics(48.962, 8.491, 18, None, 50, None, 71), 9836, 0, True),
    "mixed_halves": Pattern("Mixed Halves", Statistics(49.048, 8.498, 18, None, 50, None, 71), 7518, 0.7959, False),
    "x": Pattern("X Pattern", Statistics(49.041, 8.512, 17, None, 50, None, 71), 7788, 0.3801, False),
    "top_down": Pattern("Top Down", Statistics(49.017, 8.495, 18, None, 50, None, 70), 7557, 0.0034, False),
    "spiral": Pattern("Spiral", Statistics(48.885, 8.511, 18, None, 50, None, 71), 14789, 0, True),
    "double_spiral": Pattern("Double Spiral", Statistics(48.726, 8.530, 18, 43, 49, 56, 70), 31317, 0, True),
    "scorpion": Pattern("Scorpion", Statistics(49.027, 8.478, 18, None, 50, None, 70), 6380, 0.0433, False),
    "x_half": Pattern("X Pattern Half", Statistics(49.139, 8.463, 18, None, 50, None, 71), 10650, 0, True),
}

NAME_ALONE = ("mixed_halves", "top_down", "scorpion")
"""The patterns that the text names but does not describe."""

TABLE_6 = {
    1.0: Statistics(48.262, 8.33, None, 42, 49, 55, 70),
    2.0: Statistics(47.267, 8.35, None, 41, 48, 54, 68),
    3.0: Statistics(46.658, 8.36, None, 41, 47, 53, 68),
    4.0: Statistics(46.290, 8.39, None, 40, 46, 53, 68),
    5.0: Statistics(46.038, 8.42, None, 40, 46, 53, 68),
    10.0: Statistics(45.335, 8.42, None, 39, 45, 52, 68),
    25.0: Statistics(44.706, 8.44, None, 38, 45, 51, 69),
    50.0: Statistics(44.678, 8.65, None, 38, 44, 51, 73),
    100.0: Statistics(44.714, 8.74, None, 38, 44, 51, 73),
}

PROB_MAX = Statistics(44.83, None, None, 38, 44, 51, None)

OPENINGS = (
    (44, 55, 33, 66, 26, 73, 37, 62, 48, 58, 68, 78, 38, 28, 18, 67, 69),
    (44, 55, 45, 65, 54, 56, 57, 33, 73, 74, 75, 76, 77, 26, 27, 28, 29),
    (44, 55, 66, 33, 73, 62, 37, 26, 84, 48, 15, 22, 77, 67, 87, 76, 75),
    (55, 44, 66, 33, 73, 74, 75, 76, 77, 72, 26, 37, 22, 48, 15, 16, 25),
    (44, 45, 46, 43, 57, 52, 75, 64, 65, 66, 67, 68, 22, 23, 32, 12, 83),
    (55, 45, 65, 75, 85, 34, 26, 36, 46, 42, 53, 57, 13, 21, 71, 48, 94),
    (44, 55, 33, 66, 56, 76, 86, 96, 62, 37, 25, 73, 48, 51, 41, 31, 61),
    (44, 45, 54, 64, 33, 34, 43, 53, 23, 13, 3, 76, 26, 37, 72, 68, 85),
    (55, 44, 45, 46, 43, 62, 37, 74, 75, 76, 73, 72, 71, 22, 67, 31, 32),
    (44, 45, 53, 54, 55, 66, 56, 76, 67, 65, 64, 63, 32, 26, 27, 36, 25),
)
"""The appendix: the first shots of ten games of Prob Max, each as 10 * row + column, counted from zero."""


def gain(pattern: str) -> float:
    """The shots that a pattern saves over Default."""
    return DEFAULT.mean - PATTERNS[pattern].statistics.mean


def difference_error(a: Statistics, b: Statistics) -> float:
    """The standard error of the difference of two published means. A missing sd is taken to be the other's."""
    spreads = [sd for sd in (a.sd, b.sd) if sd is not None]
    return math.hypot(spreads[0], spreads[-1]) / math.sqrt(GAMES)
