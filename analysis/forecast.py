"""About how many games it would take to name an optimum, on a curve that does not show one yet."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from analysis.points import Floats, Points
from analysis.slopes import sure_ends

_FACTORS = 2.0 ** np.arange(13)


class Forecast(NamedTuple):
    depth: float
    """Of a valley among the values that might be the best, in shots."""
    games: float
    """With so many in each cell, there is about an even chance that such a valley would show."""


def forecast(points: Points, margin: float) -> Forecast | None:
    """Takes the points that might be the best, and their neighbours. Returns None if more games are unlikely to help.

    The valley is the one that a parabola through the means suggests. If they suggest none, it is as deep as the margin,
    unless that too would have shown already.
    """
    points = points.only(points.has_log)
    if len(points) < 3:
        return None
    x = points.logs
    parabola, _ = Polynomial.fit(x, points.means, 2, w=np.sqrt(points.weights), full=True)
    suggested, supposed = parabola(x), margin * ((2 * x - x[0] - x[-1]) / (x[-1] - x[0])) ** 2
    games = float(np.median(points.games))
    if factor := _factor_to_show(points, suggested):
        return Forecast(_depth(suggested), max(factor, 2) * games)  # The present games have not shown it.
    factor = _factor_to_show(points, supposed)
    return Forecast(_depth(supposed), factor * games) if factor > 1 else None


def _depth(means: Floats) -> float:
    return float(min(means[0], means[-1]) - means.min())


def _factor_to_show(points: Points, means: Floats) -> float:
    """How many times the games would show both sides of these true means. It is 0 if no likely number would."""
    if means.argmin() in (0, len(means) - 1):
        return 0
    for factor in _FACTORS:
        # Stretching the means does the same as shrinking their errors.
        stretched = replace(points, means=means * factor**0.5, degrees_of_freedom=points.degrees_of_freedom * factor)
        if None not in sure_ends(stretched):
            return float(factor)
    return 0
