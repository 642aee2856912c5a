"""Takes the luck out of a mean, by subtracting a weighted sum of terms whose true means are zero.

Any weights leave the mean unbiased, so long as they owe nothing to the games that they adjust. So the games are dealt
into folds, and each fold is adjusted with weights that were fitted on the others.
"""

import math

import numpy as np
from numpy.typing import NDArray

from analysis.grouped import Grouped
from analysis.histogram import Histogram
from analysis.points import ROUNDING, Floats
from analysis.results import Result

FOLDS = 5
"""Group g of a cell's games is in fold `g % FOLDS`."""
FEWEST_GAMES = 50
"""With fewer, the weights are too rough, and so is the error."""
_PENALTIES = 10 ** np.arange(-8, 4.1, 0.5)
_LEAST_PENALTY, _LEAST_SPREAD = 0.1, 0.1
"""The first is divided by the games, and the second is a share of the widest term's spread.

A small board has few different games, and some terms can explain all that a fit has seen. Without these floors, their
weights would be huge, and one game of a kind that it has not seen would throw the mean far off.
"""
_MOST_LUCK = 7
"""In standard errors. Chance does not give so much, but a shooter that knows the fleet does."""
_ACCURACY = 1e-6
"""Of the terms, which are worked out in single precision. It matters only where they explain the games perfectly."""


def adjust(played: Histogram, sums: NDArray[np.int64], products: NDArray[np.int64]) -> Result:
    """Returns the adjusted mean of these games, or else their plain mean and the reason.

    Each game has a row: the number 1, its length, and its terms. `sums` adds up the rows in each group, and `products`
    adds up each pair of their entries in each fold. Where games come in units, a group holds whole units.
    """
    if (sums[:, 0].sum(), sums[:, 1].sum()) != (played.games, played.counts @ np.arange(played.counts.size)):
        return Result.as_played(played, "the code now plays these games differently from the stored ones")
    by_fold, games = products.astype(np.float64), played.games
    fits = [_fitted(by_fold.sum(axis=0) - own) for own in by_fold]
    luck = np.array([[0, 0, *weights] for weights, _ in fits])
    length_less_luck = np.eye(1, luck.shape[1], 1) - luck

    def sum_of_squares(mixes: Floats) -> float:
        return float(np.einsum("fi,fij,fj->", mixes, by_fold, mixes))

    groups = Grouped(np.einsum("gi,gi->g", sums, length_less_luck[np.arange(len(sums)) % FOLDS]), sums[:, 0])
    mean, se, freedom = groups.mean()
    luck_sd = math.sqrt(max(sum_of_squares(luck), 0) / games)
    if abs(mean - played.mean) > _MOST_LUCK * luck_sd / math.sqrt(games) + ROUNDING:
        return Result.as_played(
            played, "the shooter is luckier or unluckier than chance allows, as if it saw the fleet"
        )
    sd = math.sqrt(max(sum_of_squares(length_less_luck) - games * mean**2, 0) / (games - 1))
    if played.units == games:
        se, freedom = sd / math.sqrt(games), games - 1
    # Each fold helps to fit the others' weights. That ties the folds together, which no spread within them shows.
    spent = np.mean([share for _, share in fits])
    se = math.hypot(se * math.sqrt((1 + 2 * spent) / (1 + spent)), _ACCURACY * luck_sd)
    return Result(mean, se, freedom, sd, games, played.units, is_adjusted=True, groups=groups)


def _fitted(products: Floats) -> tuple[Floats, float]:
    """Returns weights for the terms by ridge regression, and the share of the games' degrees of freedom that it used.

    The penalty is chosen by generalised cross-validation, so the weights shrink to nothing where they don't help.
    """
    games, totals = products[0, 0], products[0, 1:]
    if games < len(products):
        return np.zeros(len(products) - 2), 0.0
    covariance = products[1:, 1:] / games - np.outer(totals, totals) / games**2
    sds = np.sqrt(np.diag(covariance)[1:].clip(1))
    sds, penalties = sds.clip(_LEAST_SPREAD * sds.max()), _PENALTIES[:, None] + _LEAST_PENALTY / games
    variances, directions = np.linalg.eigh(covariance[1:, 1:] / np.outer(sds, sds))
    variances, with_length = variances.clip(0), directions.T @ (covariance[0, 1:] / sds)
    slopes = with_length / (variances + penalties)
    unexplained = (covariance[0, 0] - 2 * slopes @ with_length + slopes**2 @ variances).clip(0)
    spent = (variances / (variances + penalties)).sum(axis=1) / games
    best = np.argmin(unexplained / (1 - spent - 1 / games) ** 2)
    return directions @ slopes[best] / sds, float(spent[best])
