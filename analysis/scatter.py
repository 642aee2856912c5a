"""The scatter that each cell's own scouting adds to a curve, which the cell's standard error does not show."""

import numpy as np
from numpy.typing import NDArray

from analysis.slopes import critical_value

_NEIGHBOURS = 25
_CUBIC_TERMS = 4
_LEAST_DEGREES_OF_FREEDOM = 3
_DENSE = 16  # points: from here on, the curve alone tells its scatter

#: The least scatter allowed for on a grid too sparse to measure it along the curve, as a share of the mean. On the
#: classic board that is 0.23 shots, where the most seen at any exponent is about 0.16.
ASSUMED_SHARE = 0.005


def scouting_scatter(
    x: NDArray[np.float64], y: NDArray[np.float64], covariance: NDArray[np.float64], tests: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each point's extra sd: the estimate, and the larger allowance under which so many slope tests stay valid.

    The estimate is what a cubic through the point's neighbours leaves unexplained, beyond the games' own noise.
    Any bend that the cubic misses counts as scatter too, which errs on the safe side. `x` is sorted.
    """
    assumed = ASSUMED_SHARE * np.abs(y)
    size = min(_NEIGHBOURS, x.size)
    degrees_of_freedom = size - _CUBIC_TERMS
    if degrees_of_freedom < _LEAST_DEGREES_OF_FREEDOM:
        return assumed, assumed

    neighbours = np.clip(np.arange(x.size) - size // 2, 0, x.size - size)[:, None] + np.arange(size)
    basis, _ = np.linalg.qr((x[neighbours] - x[:, None])[:, :, None] ** np.arange(_CUBIC_TERMS))
    leftover = np.eye(size) - basis @ basis.transpose(0, 2, 1)
    unexplained = (np.einsum("pij,pj->pi", leftover, y[neighbours]) ** 2).sum(axis=1) / degrees_of_freedom
    local_covariance = covariance[neighbours[:, :, None], neighbours[:, None, :]]
    noise = np.einsum("pij,pij->p", leftover, local_covariance) / degrees_of_freedom

    estimate = np.sqrt(np.maximum(unexplained - noise, 0))
    if x.size < _DENSE:
        return estimate, np.maximum(estimate, assumed)
    # The variance is itself estimated, so the slopes follow Student's t rather than the normal curve.
    inflation = (critical_value(tests, degrees_of_freedom) / critical_value(tests)) ** 2
    return estimate, np.sqrt(np.maximum(inflation * unexplained - noise, 0))
