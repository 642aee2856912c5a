"""The points around the minimum of a curve with one valley: the last that it falls from, the first that it rises to.

Every test is of a weighted sum over a window, with weights that add up to 0 and are positive first. On a stretch that
never falls, whatever its shape, such a sum has no positive expectation.
"""

from typing import NamedTuple

import numpy as np

from analysis.points import Floats, Indices, Points

#: A false rise on a level curve would announce an optimum that is not there, so that a curve rises (or falls) at all
#: takes stronger evidence than where it does. This is for all windows and both directions together.
ANNOUNCEMENT_RATE = 0.001

#: For each step inward. It leaves a tenth of the 5% for the announcement, and for errors that are only estimated.
STEP_RATE = 0.045

#: The share of the way to the valley's far side that a step's window covers. From d before a parabola's vertex, the
#: strongest test ends at d/2 beyond it, and the far side is announced about 3d/2 beyond it: 1.5 of 2.5.
_REACH = 0.6

_WIDTH_RATIO = 1.5


class Ends(NamedTuple):
    """The last point that the curve falls from and the first that it rises to, as indices, where there are any."""

    low: int | None
    high: int | None

    @property
    def cross(self) -> bool:
        """Whether they leave no point between them, which one valley cannot do."""
        return self.low is not None and self.high is not None and self.high - self.low < 2


def sure_ends(points: Points) -> Ends:
    """The ends that hold at `ANNOUNCEMENT_RATE`, from windows of every position and many widths."""
    points = points.guarded()
    low, high = _last_sure_fall(points), _last_sure_fall(points.mirrored())
    return Ends(low, None if high is None else len(points) - 1 - high)


def closer_ends(points: Points, sure: Ends) -> Ends:
    """Move each sure end inward, a point at a time, until a test fails.

    To pass the minimum, an end must pass the one test that starts just beyond it, so the steps need no correction for
    their number. Nor is the rate halved for the two ends: an end is at full risk only where the curve drops steeply
    onto a level stretch, and there the other end is at none.
    """
    last = len(points) - 1
    low, high = sure
    if sure.low is not None:
        low = _step_in(points, sure.low, sure.high)
    if sure.high is not None:
        high = last - _step_in(points.mirrored(), last - sure.high, None if sure.low is None else last - sure.low)
    if low is not None and high is not None and Ends(low, high).cross:
        return Ends(high - 2, low + 2)  # one of them is wrong, so allow for either
    return Ends(low, high)


def _last_sure_fall(points: Points) -> int | None:
    count = len(points)
    sizes = np.unique(np.minimum(np.round(2 * _WIDTH_RATIO ** np.arange(count)), count)).astype(np.intp)
    starts = np.concatenate([np.arange(count - size + 1) for size in sizes])
    p_values = _fall_p_values(points, starts, np.repeat(sizes, count - sizes + 1))
    sure = starts[p_values < ANNOUNCEMENT_RATE / (2 * starts.size)]
    return int(sure.max()) if sure.size else None


def _step_in(points: Points, near_side: int, far_side: int | None) -> int:
    starts = np.arange(near_side + 1, (len(points) if far_side is None else far_side) - 1)
    room = (len(points) if far_side is None else far_side + 1) - starts
    sizes = np.maximum(np.round(_REACH * room), 2).astype(np.intp)
    return near_side + int(np.logical_and.accumulate(_fall_p_values(points, starts, sizes) < STEP_RATE).sum())


def _fall_p_values(points: Points, starts: Indices, sizes: Indices) -> Floats:
    """Tests each window against the curve never falling in it. This is keenest for a fall that levels off."""
    left = 1 - (np.arange(len(points)) - starts[:, None] + 0.5) / sizes[:, None]
    weights = ((left > 0) & (left < 1)) * points.weights
    shape = left * left * left
    contrasts = weights * (shape - (np.einsum("ij,ij->i", weights, shape) / weights.sum(axis=1))[:, None])
    # One point may outweigh the rest by more than a float can tell, and rounding then leaves a sum that is not 0.
    contrasts -= weights * (contrasts.sum(axis=1) / weights.sum(axis=1))[:, None]
    return points.p_values(contrasts / np.abs(contrasts).sum(axis=1, keepdims=True))
