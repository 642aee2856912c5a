"""The results of many games, as a count for each number of shots."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special


@dataclass(frozen=True, eq=False)
class Histogram:
    """`counts[k]` games took k shots. Trailing zeros are dropped.

    >>> results = Histogram.of([17, 17, 20]) + Histogram.from_tallies({18: 1})
    >>> results.games, results.mean, results.quantile(0.75)
    (4, 18.0, 18)
    """

    counts: NDArray[np.int64]

    def __post_init__(self) -> None:
        counts = _whole_numbers(self.counts, "counts")
        occupied = np.flatnonzero(counts)
        counts = counts[: occupied[-1] + 1 if occupied.size else 0].copy()
        counts.flags.writeable = False
        object.__setattr__(self, "counts", counts)

    @classmethod
    def of(cls, shots: ArrayLike) -> Histogram:
        """Tally one result per game."""
        return cls(np.bincount(_whole_numbers(shots, "shots")))

    @classmethod
    def from_tallies(cls, tallies: Mapping[int, int]) -> Histogram:
        """Takes the games by number of shots."""
        shots = _whole_numbers(list(tallies), "shots")
        counts = np.zeros(shots.max(initial=0) + 1, dtype=np.int64)
        counts[shots] = _whole_numbers(list(tallies.values()), "counts")
        return cls(counts)

    def __add__(self, other: Histogram) -> Histogram:
        if not isinstance(other, Histogram):
            return NotImplemented
        mine, theirs = aligned(self, other)
        return Histogram(mine + theirs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Histogram):
            return NotImplemented
        return np.array_equal(self.counts, other.counts)

    def __hash__(self) -> int:
        return hash(self.counts.tobytes())

    @cached_property
    def games(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def mean(self) -> float:
        """nan without games."""
        return int(self.counts @ np.arange(self.counts.size)) / self.games if self.games else math.nan

    @cached_property
    def sd(self) -> float:
        """The sample standard deviation; nan below two games."""
        if self.games < 2:
            return math.nan
        return math.sqrt(self.counts @ (np.arange(self.counts.size) - self.mean) ** 2 / (self.games - 1))

    @property
    def se(self) -> float:
        """The standard error of the mean; nan below two games."""
        return self.sd / math.sqrt(self.games) if self.games else math.nan

    @property
    def units(self) -> int:
        """How many independent things the games are. See `analysis.units` for games that are not each their own."""
        return self.games

    @property
    def degrees_of_freedom(self) -> float:
        """The degrees of freedom of `se`."""
        return self.games - 1

    def margin(self, level: float = 0.95) -> float:
        """Half the width of the mean's interval."""
        return self.se * float(special.stdtrit(self.degrees_of_freedom, (1 + level) / 2))

    @property
    def min(self) -> int:
        return self.quantile(0)

    @property
    def max(self) -> int:
        return self.quantile(1)

    def quantile(self, q: float) -> int:
        """The least observed result that at least a share `q` of the games did not exceed."""
        if not 0 <= q <= 1:
            raise ValueError(f"a quantile must be from 0 to 1, not {q}")
        if not self.games:
            raise ValueError("a histogram without games has no quantiles")
        # Through the decimal, because 0.07 * 100 is just above 7 in floating point.
        rank = max(1, math.ceil(Fraction(str(float(q))) * self.games))
        return int(np.searchsorted(np.cumsum(self.counts), rank))


def aligned(a: Histogram, b: Histogram) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Returns both histograms' counts, padded to one length."""
    counts = np.zeros((2, max(a.counts.size, b.counts.size)), dtype=np.int64)
    counts[0, : a.counts.size] = a.counts
    counts[1, : b.counts.size] = b.counts
    return counts[0], counts[1]


def _whole_numbers(values: ArrayLike, name: str) -> NDArray[np.int64]:
    array = np.asarray(values)
    whole = array.dtype.kind in "iu" or np.all(np.isfinite(array) & (array == np.floor(array)))
    if array.ndim != 1 or not whole or array.min(initial=0) < 0:
        raise ValueError(f"{name} must be a flat sequence of whole numbers, none negative")
    return array.astype(np.int64, copy=False)
