"""The scatter that a curve shows when each cell rests on one scouting, which the cells' standard errors leave out."""

import math

import numpy as np

from analysis.points import Floats, Points

_NEIGHBOURS = 25
_CUBIC_TERMS = 4
_LEAST_DEGREES_OF_FREEDOM = 3
_DENSE = 16  # points: from here on, the curve alone tells its scatter

#: The least scatter allowed for on a grid too sparse to measure it along the curve, as a share of the mean. On the
#: classic board that is 0.23 shots, where the most seen at any exponent is about 0.16.
ASSUMED_SHARE = 0.005


def allow_for_scatter(points: Points) -> tuple[Points, Floats]:
    """The points with errors that include the scatter, and the estimate of its sd at each.

    The estimate is what a cubic through the point's neighbours leaves unexplained, beyond the games' own noise.
    Any bend that the cubic misses counts as scatter too, which errs on the safe side.
    """
    assumed = ASSUMED_SHARE * np.abs(points.means)
    size = min(_NEIGHBOURS, len(points))
    degrees_of_freedom = size - _CUBIC_TERMS
    if degrees_of_freedom < _LEAST_DEGREES_OF_FREEDOM:
        return points.with_scatter(assumed**2, math.inf), assumed

    x = points.logs
    neighbours = np.clip(np.arange(x.size) - size // 2, 0, x.size - size)[:, None] + np.arange(size)
    basis, _ = np.linalg.qr((x[neighbours] - x[:, None])[:, :, None] ** np.arange(_CUBIC_TERMS))
    heights = points.means[neighbours]
    residuals = heights - np.einsum("pit,pt->pi", basis, np.einsum("pit,pi->pt", basis, heights))
    if points.covariance is None:
        absorbed = np.einsum("pit,pi->p", basis**2, points.variances[neighbours])
    else:
        local = points.covariance[neighbours[:, :, None], neighbours[:, None, :]]
        absorbed = np.einsum("pit,pit->p", local @ basis, basis)
    noise = points.variances[neighbours].sum(axis=1) - absorbed
    estimate = np.sqrt(np.maximum((residuals**2).sum(axis=1) - noise, 0) / degrees_of_freedom)
    if x.size < _DENSE:
        return points.with_scatter(np.maximum(estimate, assumed) ** 2, math.inf), estimate
    # A stretch may show no scatter by luck, where scoutings have one common outcome and one rare one.
    return points.with_scatter(np.maximum(estimate, np.median(estimate)) ** 2, degrees_of_freedom), estimate
