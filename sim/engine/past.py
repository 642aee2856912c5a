"""What both sides of a series may remember: the fleets of its earlier games, and the shots that were fired at them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.rules import NOWHERE, STRIDE, Layout, Rules, Square, square_code


class PastGame(NamedTuple):
    """An earlier game of the same series."""

    layout: Layout
    """A `Position` for each ship."""
    shots: tuple[Square, ...]
    """The row and column of each shot, oldest first. A duel may have ended before they sank the fleet."""


@dataclass(frozen=True)
class Past:
    """The earlier games of some series that have all had the same number of them.

    >>> rules = Rules(rows=2, columns=3, fleet=(2,))
    >>> game = PastGame(rules.parse_layout("A1-A2"), ((1, 2), (0, 0), (0, 1)))
    >>> Past.of(rules, [game]).games_of(rules, 0) == (game,)
    True
    """

    layouts: np.ndarray
    """By series, game and ship."""
    calls: np.ndarray
    """By series, game and shot, with -1 for a wasted shot and after the last."""

    @classmethod
    def of(cls, rules: Rules, games: Sequence[PastGame] = ()) -> "Past":
        """Makes the past of one series."""
        layouts = np.zeros((1, len(games), len(rules.fleet)), np.int16)
        calls = np.full((1, len(games), rules.cells), -1, np.int16)
        for number, (layout, shots) in enumerate(games):
            layouts[0, number] = [position.code for position in layout]
            fired = [square_code(square) for square in shots if square != NOWHERE]
            calls[0, number, : len(fired)] = fired
        return cls(layouts, calls)

    @property
    def games(self) -> int:
        return self.layouts.shape[1]

    def __getitem__(self, series: slice | np.ndarray) -> "Past":
        return Past(self.layouts[series], self.calls[series])

    def games_of(self, rules: Rules, series: int) -> tuple[PastGame, ...]:
        return tuple(
            PastGame(rules.decode(layout), tuple(divmod(call, STRIDE) for call in calls if call >= 0))
            for layout, calls in zip(self.layouts[series].tolist(), self.calls[series].tolist(), strict=True)
        )
