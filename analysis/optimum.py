"""The exponent with the lowest mean, and how closely the games pin it down.

The estimate is the vertex of a local parabola. Its interval does not come from that parabola, whose bias outgrows its
error as games are added. It assumes only that the curve has one valley: the minimum then lies beyond the start of any
window that surely falls, and before the end of any that surely rises.
"""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike, NDArray

from analysis.scatter import scouting_scatter
from analysis.slopes import precisions, slope_scores, sure, windows

PAPER_EXPONENTS = (20.0, 25.0, 30.0)

# Half-widths, in log exponent.
_SMOOTHING = math.log(1.2)
_FIT_WINDOW = math.log(1.5)

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Optimum:
    """What a curve of means over exponents says about its minimum.

    `interior`: it surely falls and then surely rises, and low <= exponent <= high.
    `edge`: it surely falls (the minimum is above `low`) or surely rises (below `high`), but not both.
    `flat`: no slope is sure. `too_few_points`: fewer than three positive, finite exponents have an error.
    """

    status: Literal["interior", "edge", "flat", "too_few_points"]
    exponent: float | None = None
    low: float | None = None
    high: float | None = None
    mean: float | None = None  # the fitted mean at `exponent`
    paper_parabola: float | None = None
    scatter: float | None = None  # the sd that scouting adds near the lowest point
    fitted: tuple[Floats, Floats] | None = field(default=None, compare=False, repr=False)  # (exponents, means)


def fit_optimum(exponents: ArrayLike, means: ArrayLike, errors: ArrayLike, *, scouted: bool = False) -> Optimum:
    """Locate the minimum, with an interval of at least 95%.

    `errors` holds the means' standard errors, or their covariance matrix if the cells shared boards. `scouted` says
    that each point also has scatter of its own. Exponents 0 and inf, and points whose error is nan, are left out.

    >>> found = fit_optimum([10, 20, 40], [47, 45, 46], [0.01, 0.01, 0.01])
    >>> found.status, round(found.exponent, 5), found.low, found.high
    ('interior', 22.44924, 10.0, 40.0)
    """
    grid, y, covariance = _usable_points(exponents, means, errors)
    paper = paper_parabola(exponents, means)
    if np.unique(grid).size < 3:
        return Optimum("too_few_points", paper_parabola=paper)

    x = np.log(grid)
    ends = windows(x)
    estimate, allowance = scouting_scatter(x, y, covariance, len(ends)) if scouted else (None, np.zeros(x.size))
    covariance = covariance + np.diag(allowance**2)
    weights = precisions(covariance)
    lowest = _smoothed_minimum(x, y, weights)
    scatter = None if estimate is None else float(estimate[lowest])

    # Only slopes that lead down to the lowest point count, so the ends cannot cross.
    scores = slope_scores(x, y, covariance, ends)
    falls_from = ends[sure(-scores * (ends[:, 0] < x[lowest]), len(ends)), 0]
    rises_to = ends[sure(scores * (ends[:, 1] > x[lowest]), len(ends)), 1]
    low = float(grid[np.searchsorted(x, falls_from.max())]) if falls_from.size else None
    high = float(grid[np.searchsorted(x, rises_to.min())]) if rises_to.size else None
    if low is None or high is None:
        status: Literal["edge", "flat"] = "flat" if low is None and high is None else "edge"
        return Optimum(status, low=low, high=high, paper_parabola=paper, scatter=scatter)

    valley = _valley(x, y, weights, x[lowest])
    if valley is None:
        return Optimum("interior", float(grid[lowest]), low, high, float(y[lowest]), paper, scatter)
    exponent = min(max(math.exp(_vertex(valley)), low), high)
    drawn_x, drawn_y = valley.linspace(50)
    mean = float(valley(math.log(exponent)))
    return Optimum("interior", exponent, low, high, mean, paper, scatter, (np.exp(drawn_x), drawn_y.real))


def paper_fit(exponents: ArrayLike, means: ArrayLike) -> Polynomial | None:
    """The paper's parabola in the raw exponent, through 20, 25 and 30, if the grid has them and it opens upward."""
    grid, y = np.asarray(exponents, dtype=np.float64), np.asarray(means, dtype=np.float64)
    if not np.isin(PAPER_EXPONENTS, grid).all():
        return None
    left, middle, right = heights = [y[grid == exponent].mean() for exponent in PAPER_EXPONENTS]
    opens_upward = left + right > 2 * middle and not math.isclose(left + right, 2 * middle, rel_tol=1e-12)
    return Polynomial.fit(PAPER_EXPONENTS, heights, 2) if opens_upward else None


def paper_parabola(exponents: ArrayLike, means: ArrayLike) -> float | None:
    """The vertex of `paper_fit`: the optimum by the paper's method, which may lie far outside its three points."""
    parabola = paper_fit(exponents, means)
    return None if parabola is None else _vertex(parabola)


def next_exponents(optimum: Optimum, lowest: float, highest: float, count: int) -> list[float]:
    """Up to `count` exponents, from `lowest` to `highest`, at which more games would best narrow the interval.

    An end moves in only when a window inside the interval shows a sure slope, so they are spread evenly in log
    exponent from end to end. Whole numbers are preferred, so that later rounds add games to the same cells.
    """
    if not (0 <= lowest <= highest < math.inf and highest > 0 and count >= 1):
        raise ValueError(f"cannot choose {count} exponents from {lowest} to {highest}")
    lowest = lowest or min(0.1, highest)
    start, stop = np.clip([optimum.low or lowest, optimum.high or highest], lowest, highest)
    ideal = np.geomspace(start, stop, count) if count > 1 else np.sqrt([start * stop])
    for decimals in (0, 1):
        rounded = np.unique(np.round(ideal, decimals))
        rounded = rounded[(lowest <= rounded) & (rounded <= highest)]
        if rounded.size == count:
            break
    return rounded.tolist() or [float(start)]


def _usable_points(exponents: ArrayLike, means: ArrayLike, errors: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """The exponents, means and covariance that a fit in log exponent can use, sorted by exponent."""
    grid, y, given = (np.asarray(values, dtype=np.float64) for values in (exponents, means, errors))
    if grid.ndim != 1 or y.shape != grid.shape or given.shape not in (grid.shape, grid.shape * 2):
        raise ValueError(f"exponents, means and errors do not match: shapes {grid.shape}, {y.shape}, {given.shape}")
    covariance = np.diag(given**2) if given.ndim == 1 else given
    usable = np.flatnonzero((grid > 0) & np.isfinite(grid) & np.isfinite(y) & np.isfinite(np.diag(covariance)))
    usable = usable[np.argsort(grid[usable], kind="stable")]
    covariance = covariance[np.ix_(usable, usable)]
    # Beside cells that vary, an error of zero is the luck of a few equal games, not certainty.
    varies = np.diag(covariance) > 0
    if varies.any():
        covariance += np.diag(~varies * np.diag(covariance).max())
    return grid[usable], y[usable], covariance


def _smoothed_minimum(x: Floats, y: Floats, weights: Floats) -> int:
    """The index of the lowest local average. The triangular kernel leaves the points of a sparse grid as they are."""
    kernel = np.maximum(1 - np.abs(x[:, None] - x) / _SMOOTHING, 0) * weights
    return int(np.argmin(kernel @ y / kernel.sum(axis=1)))


def _valley(x: Floats, y: Floats, weights: Floats, centre: float) -> Polynomial | None:
    """The weighted parabola around `centre`, over a window widened until it holds the parabola's minimum."""
    below, above = x[x < centre].max(), x[x > centre].min()
    half_width = _FIT_WINDOW
    while True:
        inside = (min(below, centre - half_width) <= x) & (x <= max(above, centre + half_width))
        parabola = Polynomial.fit(x[inside], y[inside], 2, w=np.sqrt(weights[inside]))
        if parabola.coef[2] > 0 and x[inside][0] <= _vertex(parabola) <= x[inside][-1]:
            return parabola
        if inside.all():
            return None
        half_width *= 1.25


def _vertex(parabola: Polynomial) -> float:
    return float(parabola.deriv().roots()[0].real)
