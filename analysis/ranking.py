"""Judges every pair among many means, without a test for each: 10,000 cells have 50 million pairs.

Each mean gets a *multiplier*. The interval of a difference reaches the larger of its two multipliers, times its
standard error, to either side.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special

from analysis.estimates import Mean
from analysis.points import ROUNDING, Floats, standard_errors
from analysis.sequential import reach
from analysis.verdicts import SIGNIFICANCE


def multipliers(means: Sequence[Mean], margin: float | None = None) -> Floats:
    """Returns multipliers with Bonferroni's correction for every pair.

    Give a `margin` if play stopped on the results. They then follow `analysis.sequential`.
    """
    _, errors, freedom = np.array(means, dtype=np.float64).T
    pairs = _pairs(errors)
    if not margin:
        return _students(freedom, pairs)
    # A pair's error is from 1 to 1.42 times that of its less precise mean, whose multiplier must serve for them all.
    joint_errors = np.outer(np.linspace(1, 2**0.5, 8), np.maximum(errors, ROUNDING))
    least_freedom = freedom.min(initial=np.inf, where=~np.isnan(errors))
    return (reach(joint_errors, least_freedom, margin, pairs) / joint_errors).max(axis=0)


def holm_multipliers(means: Sequence[Mean]) -> Floats:
    """Returns the multipliers of the last round of `analysis.verdicts.judge`, had it been given every pair."""
    values, errors, freedom = np.array(means, dtype=np.float64).T
    undecided = pairs = _pairs(errors)
    while True:
        found = _students(freedom, undecided)
        decided = sum(int(_differs(values, errors, found, index, slice(index)).sum()) for index in range(len(means)))
        if pairs - decided == undecided:
            return found
        undecided = pairs - decided


def ties(means: Sequence[Mean], each: Floats, tested: Mapping[tuple[int, int], bool]) -> Iterator[NDArray[np.intp]]:
    """Yields, for each mean, the indices of the others that are too close to call with it.

    `each` has their multipliers. `tested` says whether some pairs differ, and overrules them.

    >>> means = [Mean(1, 0.1, 99), Mean(1.1, 0.1, 99), Mean(3, 0.1, 99)]
    >>> [tied.tolist() for tied in ties(means, holm_multipliers(means), {})]
    [[1], [0], []]
    """
    values, errors, _ = np.array(means, dtype=np.float64).T
    verdicts: list[dict[int, bool]] = [{} for _ in means]
    for (a, b), differ in tested.items():
        verdicts[a][b] = verdicts[b][a] = differ
    for index, known in enumerate(verdicts):
        row = _differs(values, errors, each, index, slice(None))
        row[[*known, index]] = [*known.values(), True]
        yield np.flatnonzero(~row)


def tied_shares(
    shares: Sequence[Mean], between: Sequence[Mapping[int, float]], margin: float | None = None
) -> Iterator[NDArray[np.intp]]:
    """Does what `ties` does, for players' shares of wins, each of which is an average over the others that it met.

    `between[i][j]` is the variance of i's share against j. What one of them wins the other loses, so their own meeting
    moves the difference of their shares further than it would move that of two independent ones.
    """
    values, errors, _ = np.array(shares, dtype=np.float64).T
    multiplier = multipliers(shares, margin).max()
    for index, met in enumerate(between):
        variances = errors**2 + errors[index] ** 2
        for other, variance in met.items():
            variances[other] += 2 * variance / (len(met) * len(between[other]))
        differs = np.abs(values - values[index]) > multiplier * standard_errors(variances)
        differs[index] = True
        yield np.flatnonzero(~differs)


def _pairs(errors: Floats) -> int:
    judged = int(np.count_nonzero(~np.isnan(errors)))
    return judged * (judged - 1) // 2


def _students(freedom: Floats, pairs: int) -> Floats:
    return special.stdtrit(np.maximum(freedom, 1), 1 - SIGNIFICANCE / 2 / max(pairs, 1))


def _differs(values: Floats, errors: Floats, each: Floats, index: int, others: slice) -> NDArray[np.bool_]:
    margins = np.maximum(each[others], each[index]) * standard_errors(errors[others] ** 2 + errors[index] ** 2)
    return np.abs(values[others] - values[index]) > margins
