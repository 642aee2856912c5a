"""The exponent with the lowest mean, how closely the games pin it down, and which exponents are as good.

The estimate is the vertex of a local parabola. Its interval does not come from that parabola, whose bias outgrows its
error as games are added. It assumes only that the curve has one valley: see `analysis.slopes`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike
from scipy import ndimage, special

from analysis.forecast import Forecast, forecast
from analysis.near_best import as_good, as_good_on_any_curve, contenders, ends_on_any_curve, with_far_rivals
from analysis.points import Floats, Indices, Points, unlog
from analysis.rounding import decimals_for
from analysis.scatter import allow_for_scatter
from analysis.slopes import closer_ends, sure_ends

PAPER_EXPONENTS = (20.0, 25.0, 30.0)

# Half-widths, in log exponent.
_SMOOTHING = math.log(1.2)
_FIT_WINDOW = math.log(1.5)

# Where a parabola is forced onto a flat floor between steep sides, its minimum lies below every true mean.
_MISFIT_RATES = (0.05, 0.001)  # p-values at which the usual window, and then the narrower one, is given up


@dataclass(frozen=True)
class Optimum:
    """What a curve of means over exponents says about its minimum.

    With 95% confidence the minimum is above `low` and below `high`, where those are given. Either may be 0 or inf.

    `interior`: there is one valley, and two positive, finite exponents enclose it. Only then is `exponent` given.
    `edge`: the minimum is bounded on one side or both, but can't be estimated.
    `flat`: it has no bound. `too_few_points`: there are fewer than three exponents, or one of them has no error.

    With 95% confidence, every exponent tried from `good_low` to `good_high` is within `margin` shots of the best tried.

    `one_valley` is false if the curve surely rises and later surely falls. `low` and `high` then enclose every exponent
    that might be the best tried.
    """

    status: Literal["interior", "edge", "flat", "too_few_points"]
    exponent: float | None = None
    low: float | None = None
    high: float | None = None
    mean: float | None = None  # the fitted mean at `exponent`
    paper_parabola: float | None = None
    scatter: float | None = None  # the sd that a single scouting adds near the lowest point
    fitted: tuple[Floats, Floats] | None = field(default=None, compare=False, repr=False)  # (exponents, means)
    good_low: float | None = None
    good_high: float | None = None
    margin: float = 0.1
    one_valley: bool = True
    contenders: tuple[float, ...] = field(default=(), compare=False)  # the exponents tried that might be the best
    forecast: Forecast | None = field(default=None, compare=False)  # where no optimum is named, what it would take

    def is_decided(self, most_games: float) -> bool:
        """Says whether more games would be wasted on this curve.

        That is so if only one exponent might be the best. It is also so if all that might be are within the margin,
        and no valley has shown or is forecast to show within `most_games` in each cell.
        """
        if len(self.contenders) == 1:
            return True
        has_valley = self.status == "interior" or (self.forecast and self.forecast.games <= most_games)
        if has_valley or self.good_low is None or self.good_high is None:
            return False
        return all(self.good_low <= each <= self.good_high for each in self.contenders)

    def in_words(self) -> str:
        """Says where the minimum lies, with no more digits than its interval supports.

        >>> Optimum("interior", 22.42, 17, 29).in_words(), Optimum("edge", low=3).in_words(), Optimum("flat").in_words()
        ('about 22', 'above 3', 'not found')
        """
        if self.exponent is None or self.low is None or self.high is None:
            return self.bounds() or "not found"
        decimals = decimals_for((self.high - self.low) / 2)
        while not self.low <= round(self.exponent, decimals) <= self.high and decimals < 20:
            decimals += 1
        return f"about {round(self.exponent, decimals):g}"

    def bounds(self, show: Callable[[float], str] = "{:g}".format) -> str:
        """Where the minimum lies, in words. It is empty if that is not known.

        >>> Optimum("edge", low=3).bounds(), Optimum("edge", low=0, high=20).bounds()
        ('above 3', 'between 0 and 20')
        """
        if self.low is None:
            return "" if self.high is None else f"below {show(self.high)}"
        if self.high is None:
            return f"above {show(self.low)}"
        return f"between {show(self.low)} and {show(self.high)}"


def fit_optimum(
    exponents: ArrayLike,
    means: ArrayLike,
    errors: ArrayLike,
    *,
    degrees_of_freedom: ArrayLike = math.inf,
    games: ArrayLike = 1,
    scouted: bool = False,
    margin: float = 0.1,
) -> Optimum:
    """Locate the minimum, with an interval of at least 95%, and the exponents within `margin` shots of the best.

    `errors` holds the means' standard errors, or their covariance matrix if the cells shared boards, as estimated with
    `degrees_of_freedom` from so many `games`. Each of those is one number, or one for each point.
    `scouted` says that each point also has scatter of its own, which `errors` leaves out.
    Exponents 0 and inf count like any other, except that no parabola is fitted through them.

    >>> found = fit_optimum([10, 20, 40], [47, 45, 46], [0.01, 0.01, 0.01], margin=1.5)
    >>> found.status, round(found.exponent, 5), found.low, found.high, found.good_low, found.good_high
    ('interior', 22.44924, 10.0, 40.0, 20.0, 40.0)
    >>> found = fit_optimum([10, 20, 40, math.inf], [47, 45, 46, 44], [0.01] * 4)
    >>> found.status, found.exponent, found.low, found.good_low, found.good_high
    ('edge', None, 40.0, inf, inf)
    """
    if not np.all(np.asarray(degrees_of_freedom) > 0):
        raise ValueError(f"degrees_of_freedom must be above 0, not {degrees_of_freedom!r}")
    if not 0 <= margin < math.inf:
        raise ValueError(f"margin must be a number of shots, 0 or more, not {margin}")
    given = Points.of(exponents, means, errors, degrees_of_freedom, games)
    found = Optimum("too_few_points", paper_parabola=paper_parabola(exponents, means), margin=margin)
    # A point without an error might be the best, so nothing can be said of the others.
    if len(given) < np.size(means) or np.unique(given.logs).size < 2:
        return found
    given, scatter = allow_for_scatter(given) if scouted else (given, None)
    points = given.distinct()
    if len(points) < 3:
        return _with_good_range(found, points)

    starts = points.landmarks()
    coarse = points.pooled(starts)
    if (sure := sure_ends(coarse)).cross:
        first, last = ends_on_any_curve(points)
    else:
        first, last = with_far_rivals(coarse, closer_ends(coarse, sure), sure)
        first = None if first is None else int(starts[first])
        last = None if last is None else int(np.append(starts, len(points))[last + 1]) - 1
    low, high = (None if end is None else float(points.exponents[end]) for end in (first, last))
    is_open = contenders(coarse, sure)
    still_open = points.exponents[np.repeat(is_open, np.diff(starts, append=len(points)))]
    found = replace(found, low=low, high=high, one_valley=not sure.cross, contenders=tuple(still_open.tolist()))
    found = _with_good_range(found, points)

    between = _between(coarse, low, high)
    lowest = _smoothed_minimum(coarse, between)
    if scatter is not None:
        found = replace(found, scatter=float(scatter[np.argmin(np.abs(given.logs - coarse.logs[lowest]))]))
    if sure.cross or low is None or high is None or low == 0 or high == math.inf:
        ahead = None if sure.cross else forecast(coarse.only(ndimage.binary_dilation(is_open)), margin)
        return replace(found, status="flat" if low is None and high is None else "edge", forecast=ahead)
    found = replace(found, status="interior")
    if (valley := _valley(coarse, lowest, low, high)) is None:
        lowest = int(between[np.argmin(coarse.means[between])])
        exponent = min(max(float(coarse.exponents[lowest]), low), high)
        return replace(found, exponent=exponent, mean=float(coarse.means[lowest]))
    vertex = _vertex(valley)
    drawn_x, drawn_y = valley.linspace(50)
    return replace(
        found, exponent=math.exp(vertex), mean=float(valley(vertex)), fitted=(unlog(drawn_x.real), drawn_y.real)
    )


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
    shares = np.linspace(0, 1, count) if count > 1 else np.array([0.5])
    ideal = np.clip(unlog(math.log(start) * (1 - shares) + math.log(stop) * shares), start, stop)
    for decimals in (0, 1):
        rounded = np.unique([round(exponent, decimals) for exponent in ideal.tolist()])
        rounded = rounded[(lowest <= rounded) & (rounded <= highest)]
        if rounded.size == count:
            break
    return rounded.tolist() or [float(start)]


def _with_good_range(found: Optimum, points: Points) -> Optimum:
    if found.one_valley:
        good = as_good(points, found.margin, np.isin(points.exponents, found.contenders or points.exponents))
    else:
        good = as_good_on_any_curve(points, found.margin)
    if good is None:
        return found
    return replace(found, good_low=float(points.exponents[good[0]]), good_high=float(points.exponents[good[1]]))


def _between(points: Points, low: float | None, high: float | None) -> Indices:
    """The points between the ends. On a long curve pooling may have left none, and the next stands in."""
    above = points.exponents > (-math.inf if low is None else low)
    between = np.flatnonzero(above if high is None else above & (points.exponents < high))
    return between if between.size else np.argmax(above, keepdims=True)


def _smoothed_minimum(points: Points, between: Indices) -> int:
    """Which of `between` has the lowest local average. The triangular kernel leaves a sparse grid as it is."""
    x = points.logs[between]
    kernel = np.maximum(1 - np.abs(x[:, None] - x) / _SMOOTHING, 0) * points.weights[between]
    return int(between[np.argmin(kernel @ points.means[between] / kernel.sum(axis=1))])


def _valley(points: Points, lowest: int, low: float, high: float) -> Polynomial | None:
    """A weighted parabola that fits the points around the lowest, and has its minimum between `low` and `high`.

    It is fitted over the usual window, or failing that over the part of it that lies in the interval.
    """
    x = points.logs
    usual = (np.abs(x - x[lowest]) <= _FIT_WINDOW) | (np.abs(np.arange(x.size) - lowest) <= 1)
    usual &= points.has_log
    for inside, rate in zip(
        (usual, usual & (low <= points.exponents) & (points.exponents <= high)), _MISFIT_RATES, strict=True
    ):
        if (count := inside.sum()) < 3:
            continue
        # With `full`, a poorly conditioned fit raises no warning. The checks below judge it.
        parabola, _ = Polynomial.fit(x[inside], points.means[inside], 2, w=np.sqrt(points.weights[inside]), full=True)
        misfit = points.weights[inside] @ (parabola(x[inside]) - points.means[inside]) ** 2
        fits = count == 3 or special.chdtrc(count - 3, misfit) > rate
        start, stop = max(math.log(low), x[inside][0]), min(math.log(high), x[inside][-1])
        if fits and parabola.coef[2] > 0 and start < _vertex(parabola) < stop:
            return parabola
    return None


def _vertex(parabola: Polynomial) -> float:
    return float(parabola.deriv().roots()[0].real)
