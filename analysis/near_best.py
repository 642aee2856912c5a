"""Each exponent against the best one tried: which are as good to within a margin, and which might be the best."""

import math

import numpy as np
from numpy.typing import NDArray

from analysis.points import Floats, Indices, Points, standard_errors
from analysis.slopes import ANNOUNCEMENT_RATE, Ends

_END_RATE = 0.025
_ALONE_RATE = 0.005  # of `_END_RATE`, for a point on its own where it is also tested with its neighbours
_RIVAL_RATE = 0.025
_NEIGHBOURHOOD = math.log(1.2)
_WEIGHTS_AT_ONCE = 100_000  # Each point tested takes a weight for every point of the curve.


def as_good(points: Points, margin: float, may_be_best: NDArray[np.bool_]) -> tuple[int, int] | None:
    """The first and last of the points that are all, with 95% confidence, within `margin` of the best.

    It assumes one valley. Any point that may be the best might dip alone, so each end is held against all of those.
    """
    places, rivals = np.arange(len(points)), np.flatnonzero(may_be_best)
    first = _first_good(points.only(places <= max(rivals[-1], 1)), margin)
    last = len(points) - 1 - _first_good(points.only(places >= min(rivals[0], len(points) - 2)).mirrored(), margin)
    return (first, last) if first <= last else None


def as_good_on_any_curve(points: Points, margin: float) -> tuple[int, int] | None:
    """Like `as_good`, without the assumption: the run around the lowest point, with Bonferroni's correction."""
    lowest = int(np.argmin(points.means))

    def good(index: int) -> bool:
        p_value = _worst_p_values(points, np.eye(1, len(points), index), np.arange(len(points)) != index, margin)
        return bool(p_value[0] < 2 * _END_RATE / len(points))

    if not good(lowest):
        return None
    first = last = lowest
    while first > 0 and good(first - 1):
        first -= 1
    while last < len(points) - 1 and good(last + 1):
        last += 1
    return first, last


def ends_on_any_curve(points: Points) -> Ends:
    """The points just outside all that might be the best, however many valleys the curve has."""
    return _around(np.flatnonzero(_level_with_best(points, ANNOUNCEMENT_RATE / (len(points) - 1))), len(points))


def with_far_rivals(points: Points, ends: Ends, sure: Ends) -> Ends:
    """The ends, moved out past any point beyond the sure ends that is not shown to be higher than those between them.

    On a curve with one valley those points are clearly higher, so this seldom moves an end. It guards against a second
    valley whose slope is too slight to be sure of, such as a dip at exponent inf.
    """
    places = np.arange(len(points))
    inside = _inside(places, ends)
    average = inside * points.weights / (inside @ points.weights)
    far = places[~_inside(places, sure) & ~inside]
    if not far.size:
        return ends
    rivals = far[points.p_values(np.eye(len(points))[far] - average) >= _RIVAL_RATE]
    return _around(np.append(places[inside], rivals), len(points))


def contenders(points: Points, sure: Ends) -> NDArray[np.bool_]:
    """The points that might be the best: all between the sure ends, and any other that is not surely higher."""
    return _level_with_best(points, ANNOUNCEMENT_RATE) | _inside(np.arange(len(points)), sure)


def _level_with_best(points: Points, rate: float) -> NDArray[np.bool_]:
    """The point that is most surely low, and those that a test at this rate does not show to be higher."""
    best = int(np.argmin(points.means + 3 * standard_errors(points.variances)))
    return points.p_values_above(np.arange(len(points)), best) >= rate


def _inside(places: Indices, ends: Ends) -> NDArray[np.bool_]:
    low = -1 if ends.low is None else ends.low
    high = len(places) if ends.high is None else ends.high
    return (low < places) & (places < high)


def _around(places: Indices, count: int) -> Ends:
    low, high = int(places.min()) - 1, int(places.max()) + 1
    return Ends(low if low >= 0 else None, high if high < count else None)


def _first_good(points: Points, margin: float) -> int:
    """Step back from the last point for as long as each is surely within `margin` of all the points after it.

    If the best lies after a point, those before it are no lower than it is, so their average bounds it too.
    """
    tested = points.landmarks()[:-1]
    batches = np.array_split(tested, min(math.ceil(tested.size * len(points) / _WEIGHTS_AT_ONCE), tested.size))
    good = np.concatenate([_are_good(points, batch, margin) for batch in batches])
    passed = int(np.logical_and.accumulate(good[::-1]).sum())
    return int(tested[-passed]) if passed else len(points) - 1


def _are_good(points: Points, tested: Indices, margin: float) -> NDArray[np.bool_]:
    after = np.arange(len(points)) > tested[:, None]
    alone = (np.arange(len(points)) == tested[:, None]).astype(np.float64)
    near = ~after & (np.abs(points.logs - points.logs[tested, None]) <= _NEIGHBOURHOOD)
    together = near * points.weights / (near @ points.weights)[:, None]
    rate = np.where(near.sum(axis=1) > 1, _END_RATE - _ALONE_RATE, _END_RATE)
    good = _worst_p_values(points, together, after, margin) < rate
    return good | (_worst_p_values(points, alone, after, margin) < _ALONE_RATE)


def _worst_p_values(points: Points, averages: Floats, rivals: NDArray[np.bool_], margin: float) -> Floats:
    """Tests each row of `averages` against being `margin` or more above the strongest of its rivals."""
    shared = points.covariances_with(averages)
    variances = np.einsum("ij,ij->i", shared, averages)[:, None] + points.variances - 2 * shared
    scores = (points.means + margin - (averages @ points.means)[:, None]) / standard_errors(variances)
    contrasts = -averages
    contrasts[np.arange(len(averages)), np.argmin(np.where(rivals, scores, np.inf), axis=1)] += 1
    return points.p_values(contrasts, -margin)
