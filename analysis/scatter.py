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
    assumed, smooth = ASSUMED_SHARE * np.abs(points.means), points.only(points.has_log)
    size = min(_NEIGHBOURS, len(smooth))
    if size - _CUBIC_TERMS < _LEAST_DEGREES_OF_FREEDOM:
        return points.with_scatter(assumed**2, math.inf), assumed
    estimate = assumed.copy()  # No cubic reaches 0 or inf, so they keep the assumed scatter.
    estimate[points.has_log] = _unexplained(smooth, size)
    if len(smooth) < _DENSE:
        return points.with_scatter(np.maximum(estimate, assumed) ** 2, math.inf), estimate
    # A stretch may show no scatter by luck, where scoutings have one common outcome and one rare one.
    return points.with_scatter(np.maximum(estimate, np.median(estimate)) ** 2, size - _CUBIC_TERMS), estimate


def _unexplained(points: Points, size: int) -> Floats:
    """Returns the sd of each point's `size` nearest points around a cubic, less the games' own noise."""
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
    return np.sqrt(np.maximum((residuals**2).sum(axis=1) - noise, 0) / (size - _CUBIC_TERMS))
