"""Puts cells in order, and says which can't be told apart."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special

from analysis.comparison import SIGNIFICANCE
from analysis.estimates import HasError
from analysis.points import standard_errors


def ties(ranked: Sequence[HasError], tested: Mapping[tuple[int, int], bool]) -> Iterator[NDArray[np.intp]]:
    """For each of some means, the indices of the others that it can't be told from.

    `tested` says whether some pairs differ. All others get a t test with Bonferroni's correction over every pair.

    >>> from analysis.estimates import Mean
    >>> [each.tolist() for each in ties([Mean(1, 0.1, 99), Mean(1.1, 0.1, 99), Mean(3, 0.1, 99)], {})]
    [[1], [0], []]
    """
    means, errors, freedom = np.array([(each.mean, each.se, each.degrees_of_freedom) for each in ranked]).T
    pairs = max(len(ranked) * (len(ranked) - 1) // 2, 1)
    least_sure = special.stdtrit(np.maximum(freedom, 1), 1 - SIGNIFICANCE / 2 / pairs)
    verdicts: list[dict[int, bool]] = [{} for _ in ranked]
    for (a, b), differ in tested.items():
        verdicts[a][b] = verdicts[b][a] = differ
    for index, known in enumerate(verdicts):
        margins = np.maximum(least_sure, least_sure[index]) * standard_errors(errors**2 + errors[index] ** 2)
        differs = np.abs(means - means[index]) > margins
        differs[[*known, index]] = [*known.values(), True]
        yield np.flatnonzero(~differs)
