"""The points of a curve over exponents, and the chance that noise alone explains a contrast between them."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage, special

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

ROUNDING = 1e-9  # in shots: without it, rounding error is a sure slope between cells that played the same games
_MOST_LANDMARKS = 200  # finer steps than this would cost time and memory, and tell little more
_NEIGHBOURS = 9
_APART = (
    1.0  # in log exponent: how far 0 and inf stand from the other points, which is further than any smoothing reaches
)


@dataclass(frozen=True)
class Points:
    """Means in order of exponent, with their errors."""

    exponents: Floats
    means: Floats
    variances: Floats
    weights: Floats
    degrees_of_freedom: Floats  # of each variance
    games: Floats  # behind each mean
    covariance: Floats | None  # None for independent means
    estimated_together: bool  # from the same units, so that a sum of variances gains no degrees of freedom

    @classmethod
    def of(
        cls,
        exponents: ArrayLike,
        means: ArrayLike,
        errors: ArrayLike,
        degrees_of_freedom: ArrayLike,
        games: ArrayLike = 1,
    ) -> Self:
        """The points that have an exponent from 0 to inf, a mean and an error."""
        grid, y, given = (np.asarray(values, dtype=np.float64) for values in (exponents, means, errors))
        if grid.ndim != 1 or y.shape != grid.shape or given.shape not in (grid.shape, grid.shape * 2):
            raise ValueError(f"exponents, means and errors do not match: shapes {grid.shape}, {y.shape}, {given.shape}")
        paired = given.ndim == 2
        variances = np.diag(given) if paired else given**2
        usable = np.flatnonzero((grid >= 0) & np.isfinite(y) & np.isfinite(variances))
        usable = usable[np.argsort(grid[usable], kind="stable")]
        variances = variances[usable]
        # Beside cells that vary, an error of zero is the luck of a few equal games, not certainty.
        variances = np.where(variances > 0, variances, variances.max(initial=0))
        covariance = None
        if paired:
            covariance = given[np.ix_(usable, usable)]
            if not np.isfinite(covariance).all():
                raise ValueError("the covariance matrix lacks a number for two means whose variances it has")
            np.fill_diagonal(covariance, variances)
        freedom, sizes = (np.full(grid.shape, each, np.float64)[usable] for each in (degrees_of_freedom, games))
        weights = _weights(variances, freedom, sizes)
        return cls(grid[usable], y[usable], variances, weights, freedom, sizes, covariance, estimated_together=paired)

    def __len__(self) -> int:
        return self.exponents.size

    @property
    def has_log(self) -> NDArray[np.bool_]:
        """True for every exponent but 0 and inf."""
        return (self.exponents > 0) & (self.exponents < math.inf)

    @property
    def logs(self) -> Floats:
        """Each point's place on a log axis. Exponents 0 and inf stand apart, at the two ends."""
        ordinary = np.log(self.exponents[self.has_log])
        least, most = (ordinary.min(), ordinary.max()) if ordinary.size else (0.0, 0.0)
        logs = np.where(self.exponents == 0, least - _APART, most + _APART)
        logs[self.has_log] = ordinary
        return logs

    def only(self, kept: NDArray[np.bool_]) -> Self:
        return replace(
            self,
            exponents=self.exponents[kept],
            means=self.means[kept],
            variances=self.variances[kept],
            weights=self.weights[kept],
            degrees_of_freedom=self.degrees_of_freedom[kept],
            games=self.games[kept],
            covariance=None if self.covariance is None else self.covariance[np.ix_(kept, kept)],
        )

    def with_scatter(self, variances: Floats, degrees_of_freedom: float) -> Self:
        """These points with further, independent noise, whose size was estimated from all of them."""
        return replace(
            self,
            variances=self.variances + variances,
            weights=1 / (1 / self.weights + variances),
            degrees_of_freedom=np.minimum(self.degrees_of_freedom, degrees_of_freedom),
            covariance=None if self.covariance is None else self.covariance + np.diag(variances),
            estimated_together=True,
        )

    def guarded(self) -> Self:
        """These points, with no estimated variance below what is usual among its neighbours.

        A cell whose units all missed a rare outcome has a mean that is off and an error that is far too small.
        """
        if self.covariance is not None or np.isinf(self.degrees_of_freedom).all():
            return self
        return replace(self, variances=np.maximum(self.variances, _usual(self.variances, self.games)))

    def mirrored(self) -> Self:
        """These points from last to first, which turns each question about a rise into one about a fall."""
        return replace(
            self,
            exponents=self.exponents[::-1],
            means=self.means[::-1],
            variances=self.variances[::-1],
            weights=self.weights[::-1],
            degrees_of_freedom=self.degrees_of_freedom[::-1],
            games=self.games[::-1],
            covariance=None if self.covariance is None else np.ascontiguousarray(self.covariance[::-1, ::-1]),
        )

    def landmarks(self) -> Indices:
        """Every index, or on a long curve some that are spread evenly both by rank and in log exponent."""
        if len(self) <= _MOST_LANDMARKS:
            return np.arange(len(self))
        shares = np.linspace(0, 1, _MOST_LANDMARKS // 2)
        distances = np.abs(self.logs - self.logs[0])
        by_rank = (shares * (len(self) - 1)).astype(np.intp)
        spread = np.union1d(by_rank, np.searchsorted(distances, shares * distances[-1]))
        # A run of pooled points begins at each landmark, and exponent 0 is pooled with no other.
        return spread if self.has_log[0] else np.union1d(spread, [1])

    def distinct(self) -> Self:
        """One point for each exponent."""
        return self.pooled(np.unique(self.logs, return_index=True)[1])

    def pooled(self, starts: Indices) -> Self:
        """One point for each run of points that begins at one of `starts`. A curve with one valley keeps one."""
        if starts.size == len(self):
            return self
        weights = np.add.reduceat(self.weights, starts)
        shares = self.weights / np.repeat(weights, np.diff(starts, append=len(self)))
        parts = shares**2 * self.variances
        variances, covariance = np.add.reduceat(parts, starts), None
        if self.covariance is not None:
            rows = np.add.reduceat(self.covariance * shares[:, None], starts)
            covariance = np.add.reduceat(rows * shares, starts, axis=1)
            variances = np.diag(covariance)
        freedom = self.degrees_of_freedom[starts]
        if not self.estimated_together and np.isfinite(freedom).all():
            freedom = 1 / np.add.reduceat(shares**2 / self.degrees_of_freedom, starts)
        firsts = np.repeat(self.logs[starts], np.diff(starts, append=len(self)))
        offsets = np.add.reduceat(shares * (self.logs - firsts), starts)
        return replace(
            self,
            exponents=np.where(offsets > 0, unlog(self.logs[starts] + offsets), self.exponents[starts]),
            means=np.add.reduceat(shares * self.means, starts),
            variances=variances,
            weights=weights,
            degrees_of_freedom=freedom,
            games=np.maximum.reduceat(self.games, starts),
            covariance=covariance,
        )

    def covariances_with(self, sums: Floats) -> Floats:
        """The covariance of each weighted sum of the means (a row of `sums`) with each mean."""
        return sums * self.variances if self.covariance is None else sums @ self.covariance

    def p_values(self, contrasts: Floats, bound: float = 0) -> Floats:
        """Tests each row of weights, which add up to 0, against its true sum being at most `bound`."""
        errors = standard_errors(np.einsum("ij,ij->i", self.covariances_with(contrasts), contrasts))
        scores = (contrasts @ (self.means - self.means.min()) - bound) / errors
        freedom = self.degrees_of_freedom.min()
        if not self.estimated_together and math.isfinite(freedom):
            parts = contrasts**2 / self.weights
            parts /= parts.sum(axis=1, keepdims=True)
            freedom = 1 / (parts**2 @ (1 / self.degrees_of_freedom))  # Satterthwaite's
        return special.stdtr(freedom, -scores)

    def p_values_above(self, others: Indices, one: int) -> Floats:
        """`p_values` for each of the others less this one, with no row of weights for each."""
        shared = 0 if self.covariance is None else self.covariance[others, one]
        errors = standard_errors(self.variances[others] + self.variances[one] - 2 * shared)
        freedom = self.degrees_of_freedom.min()
        if not self.estimated_together and math.isfinite(freedom):
            own, theirs = self.weights[one], self.weights[others]
            parts = np.array([own / (own + theirs), theirs / (own + theirs)]) ** 2
            freedom = 1 / (parts[0] / self.degrees_of_freedom[others] + parts[1] / self.degrees_of_freedom[one])
        return special.stdtr(freedom, (self.means[one] - self.means[others]) / errors)


def standard_errors(variances: Floats) -> Floats:
    return np.sqrt(np.maximum(variances, 0)) + ROUNDING


def unlog(logs: Floats) -> Floats:
    """Exponents from their logarithms, which rounding must not carry past the largest float."""
    return np.exp(np.minimum(logs, np.nextafter(math.log(np.finfo(np.float64).max), 0)))


def _usual(variances: Floats, games: Floats) -> Floats:
    """The median around each point, among those that have played about as many games."""
    usual, sizes = np.empty_like(variances), np.log2(games).round()
    for size in np.unique(sizes):
        usual[sizes == size] = ndimage.median_filter(variances[sizes == size], _NEIGHBOURS, mode="reflect")
    return usual


def _weights(variances: Floats, freedom: Floats, games: Floats) -> Floats:
    """Each point's precision. An estimated variance counts as its neighbours' does, as far as chance allows.

    Weights taken from each point's own estimate would favour those that came out too small, and overstate precision.
    """
    if np.isfinite(freedom).all():
        most, least = np.maximum(special.chdtri(freedom, [[0.001], [0.999]]) / freedom, ROUNDING)
        variances = np.clip(_usual(variances, games), variances / most, variances / least)
    return 1 / (variances + ROUNDING**2)
