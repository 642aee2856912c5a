"""Says which of some ranked means can't be told apart."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special

from analysis.estimates import Mean
from analysis.points import standard_errors
from analysis.sequential import reach
from analysis.verdicts import SIGNIFICANCE


def ties(
    ranked: Sequence[Mean], tested: Mapping[tuple[int, int], bool], margin: float | None = None
) -> Iterator[NDArray[np.intp]]:
    """Returns, for each of some means, the indices of the others that it can't be told from.

    `tested` says whether some pairs differ. The others are judged as `analysis.verdicts.judge` would judge every pair,
    but a row at a time, because 10,000 cells have 50 million pairs. Give a `margin` if play stopped on the results:
    they are then judged as in `analysis.sequential`.

    >>> [each.tolist() for each in ties([Mean(1, 0.1, 99), Mean(1.1, 0.1, 99), Mean(3, 0.1, 99)], {})]
    [[1], [0], []]
    """
    means, errors, freedom = np.array(ranked, dtype=np.float64).T
    variances = errors**2

    def differs(index: int, others: slice, critical: NDArray[np.float64]) -> NDArray[np.bool_]:
        margins = np.maximum(critical[others], critical[index]) * standard_errors(variances[others] + variances[index])
        return np.abs(means[others] - means[index]) > margins

    judged = int(np.count_nonzero(~np.isnan(errors)))
    undecided = pairs = judged * (judged - 1) // 2
    while not margin:
        critical = special.stdtrit(np.maximum(freedom, 1), 1 - SIGNIFICANCE / 2 / max(undecided, 1))
        decided = sum(int(differs(index, slice(index), critical).sum()) for index in range(len(ranked)))
        if pairs - decided == undecided:
            break
        undecided = pairs - decided

    verdicts: list[dict[int, bool]] = [{} for _ in ranked]
    for (a, b), differ in tested.items():
        verdicts[a][b] = verdicts[b][a] = differ
    for index, known in enumerate(verdicts):
        if margin:
            joint_errors, joint_freedom = np.hypot(errors, errors[index]), np.minimum(freedom, freedom[index])
            row = np.abs(means - means[index]) > reach(joint_errors, joint_freedom, margin, pairs)
        else:
            row = differs(index, slice(None), critical)
        row[[*known, index]] = [*known.values(), True]
        yield np.flatnonzero(~row)
