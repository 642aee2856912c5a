"""How results change over the games of a series. Series are independent, and the games within one are not."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.estimates import Mean
from analysis.grouped import Grouped
from analysis.units import MOST_GROUPS


def tally_series(values: ArrayLike, numbers: NDArray[np.int64], length: int) -> NDArray[np.int64]:
    """Tallies that add up across batches: sums and games, by group of series and by game within the series."""
    slots = numbers // length % MOST_GROUPS * length + numbers % length
    tallies = [np.bincount(slots, weights, MOST_GROUPS * length) for weights in (np.asarray(values, np.float64), None)]
    return np.array(tallies, np.int64).reshape(2, MOST_GROUPS, length)


class LearningCurve(NamedTuple):
    """How results change through a series. It is made from `tally_series`, of whole series.

    >>> curve = LearningCurve(*tally_series([9, 5, 4, 7, 4, 4], np.arange(6), 3))
    >>> [each.mean for each in curve.means], curve.later_games, curve.change.mean, round(curve.change.se, 9)
    ([8.0, 4.5, 4.0], range(1, 3), -3.75, 0.75)
    """

    sums: NDArray[np.int64]
    games: NDArray[np.int64]

    @property
    def means(self) -> list[Mean]:
        return [Grouped(*each).mean() for each in zip(self.sums.T, self.games.T, strict=True)]

    @property
    def later_games(self) -> range:
        """The second half."""
        return range(self.sums.shape[1] // 2, self.sums.shape[1])

    @property
    def later(self) -> Mean:
        return Grouped(self.sums[:, self.later_games].sum(axis=1), self.games[:, self.later_games].sum(axis=1)).mean()

    @property
    def change(self) -> Mean:
        """The later games' mean less the first game's, within each series."""
        count = len(self.later_games)
        sums = self.sums[:, self.later_games].sum(axis=1) - count * self.sums[:, 0]
        return Grouped(sums, count * self.games[:, 0]).mean()
