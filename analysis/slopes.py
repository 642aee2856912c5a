"""Where a curve surely falls and where it surely rises: slope tests in windows of many widths, all at once."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

ERROR_RATE = 0.05

#: A false rise on a level curve would announce an optimum that is not there, so that a curve rises (or falls) at all
#: takes stronger evidence than where it does.
ANNOUNCEMENT_RATE = 0.001

_MOST_ENDS = 120  # finer windows than this would cost time and power, and tell no more
_WIDTH_RATIO = 1.4
_ROUNDING = 1e-9  # in shots: without it, rounding error is a sure slope between cells that played the same games


def windows(x: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rows of (left end, right end) over the sorted `x`: every position, at widths that grow geometrically."""
    ends = np.unique(x)
    if ends.size > _MOST_ENDS:
        by_rank = np.linspace(0, ends.size - 1, _MOST_ENDS // 2).astype(int)
        by_position = np.searchsorted(ends, np.linspace(ends[0], ends[-1], _MOST_ENDS // 2))
        ends = ends[np.union1d(by_rank, by_position)]
    widest = ends.size - 1
    widths = np.unique(np.minimum(np.round(_WIDTH_RATIO ** np.arange(_MOST_ENDS)), widest)).astype(int)
    return np.concatenate([np.column_stack([ends[:-width], ends[width:]]) for width in widths])


def critical_value(tests: int, degrees_of_freedom: float = np.inf, *, rate: float = ERROR_RATE) -> float:
    """The score that none of so many tests passes by chance, either way, but at `rate` (Bonferroni)."""
    return -float(special.stdtrit(degrees_of_freedom, rate / (2 * tests)))


def sure(scores: NDArray[np.float64], tests: int) -> NDArray[np.bool_]:
    """Which of these scores, out of so many tested, are surely positive."""
    announced = scores.max(initial=0) > critical_value(tests, rate=ANNOUNCEMENT_RATE)
    return announced & (scores > critical_value(tests))


def slope_scores(
    x: NDArray[np.float64], y: NDArray[np.float64], covariance: NDArray[np.float64], ends: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Each window's weighted slope, in standard errors.

    Whatever the weights, a curve that never falls within a window has no negative expected slope there.
    """
    weights = ((ends[:, :1] <= x) & (x <= ends[:, 1:])) * precisions(covariance)
    contrasts = weights * (x - (weights @ x / weights.sum(axis=1))[:, None])
    contrasts /= np.abs(contrasts).sum(axis=1, keepdims=True)
    variances = np.einsum("ij,ij->i", contrasts @ covariance, contrasts)
    return contrasts @ (y - y.mean()) / (np.sqrt(np.maximum(variances, 0)) + _ROUNDING)


def precisions(covariance: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each point's weight in a fit."""
    return 1 / (np.diag(covariance) + _ROUNDING**2)
