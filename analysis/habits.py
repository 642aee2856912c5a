"""How fleets are laid out: on the border or not, touching or not, and which layouts stand out.

A batch of *boards* has, for each layout, row and column, the number of the ship there from 1, or 0 for water.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.estimates import Mean
from analysis.grouped import Grouped
from analysis.proportion import share_interval, wilson

Boards = NDArray[np.uint8]
FEWEST_GAMES_TO_RANK = 30
"""With fewer, the far tails of Student's t can't be trusted."""


class Rate(NamedTuple):
    """A rate, with its 95% interval."""

    value: float
    low: float = math.nan
    high: float = math.nan

    def less(self, other: "Rate") -> "Rate":
        """Subtracts an independent rate, by squaring and adding the margins (Newcombe, 1998).

        >>> [round(each, 4) for each in Rate(0.8, *wilson(56, 70)).less(Rate(0.6, *wilson(48, 80)))]
        [0.2, 0.0524, 0.3339]
        """
        difference = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Rate(difference, difference - below, difference + above)


def rates(boards: Boards, units: NDArray[np.integer] | None = None) -> dict[str, Rate]:
    """The share of ships' squares that are on the `border`, and of layouts with ships `touching` or `side_by_side`.

    Layouts are independent, unless `units` numbers the groups that are.
    """
    squares = np.count_nonzero(boards[0])
    on_border = squares - np.count_nonzero(boards[:, 1:-1, 1:-1], axis=(1, 2))
    sides = _meet(boards[:, :-1], boards[:, 1:]) | _meet(boards[:, :, :-1], boards[:, :, 1:])
    corners = _meet(boards[:, :-1, :-1], boards[:, 1:, 1:]) | _meet(boards[:, :-1, 1:], boards[:, 1:, :-1])
    return {
        "border": _mean_share(on_border, int(squares), units),
        "touching": _share(sides | corners, units),
        "side_by_side": _share(sides, units),
    }


def _meet(one: Boards, other: Boards) -> NDArray[np.bool_]:
    return np.asarray(((one != other) & (one > 0) & (other > 0)).any(axis=(1, 2)))


def _grouped(values: NDArray[np.generic], units: NDArray[np.integer]) -> Mean:
    return Grouped(np.bincount(units, values).astype(np.int64), np.bincount(units)).mean()


def _share(has: NDArray[np.bool_], units: NDArray[np.integer] | None) -> Rate:
    interval = wilson(int(has.sum()), len(has)) if units is None else share_interval(_grouped(has, units), len(has))
    return Rate(float(has.mean()), *interval)


def _mean_share(counts: NDArray[np.integer], most: int, units: NDArray[np.integer] | None) -> Rate:
    mean = Mean.of(counts) if units is None else _grouped(counts, units)
    if mean.se == 0:
        # That all agree leaves room for a few that don't, which may be anywhere.
        others, share = wilson(0, len(counts))[1], mean.mean / most
        return Rate(share, share * (1 - others), share + (1 - share) * others)
    return Rate(*np.clip(np.array([mean.mean, *mean.interval]) / most, 0, 1).tolist())


def extremes(games: NDArray[np.integer], means: np.ndarray, errors: np.ndarray, count: int) -> dict[int, Rate]:
    """The layouts with the highest means and those with the lowest, by index, from the highest down.

    Their means flatter them, since they were picked by those means. So the intervals are Bonferroni's: they hold for
    all the layouts at once, and therefore for any that are picked.
    """
    ranked = np.flatnonzero(games >= FEWEST_GAMES_TO_RANK)
    ranked = ranked[np.argsort(-means[ranked], kind="stable")]
    each = min(count, len(ranked) // 2)
    found = {}
    # Results are skewed, so a layout's own spread is often low just when its mean is lucky.
    typical = float(np.mean(errors[ranked] ** 2 * games[ranked])) if each else 0.0
    for index in [*ranked[:each].tolist(), *ranked[len(ranked) - each :].tolist()]:
        mean = float(means[index])
        error = max(float(errors[index]), math.sqrt(typical / games[index]))
        margin = Mean(mean, error, int(games[index]) - 1).margin(1 - 0.05 / len(ranked))
        found[index] = Rate(mean, mean - margin, mean + margin)
    return found
