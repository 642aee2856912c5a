"""A cell's games, taken apart."""

from dataclasses import dataclass

import numpy as np

from analysis.grouped import Grouped
from pipeline.cells import Cell
from sim.engine import account
from sim.engine.account import Account


def ordinal(number: int) -> str:
    """
    >>> [ordinal(each) for each in (1, 2, 3, 4, 11, 20)]
    ['1st', '2nd', '3rd', '4th', '11th', '20th']
    """
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number, 'th') }"


def stretch_name(number: int) -> str:
    """Names the shots that lead up to a sinking."""
    return f"from the {ordinal(number - 1)} sinking to the {ordinal(number)}" if number > 1 else "up to the 1st sinking"


@dataclass(frozen=True)
class Parts:
    cell: Cell
    account: Account

    @property
    def ships(self) -> int:
        return len(self.cell.rules.fleet)

    @property
    def games(self) -> int:
        return int(self.account.lengths.sum())

    @property
    def units(self) -> int:
        return self.cell.units.count(self.games)

    def _column(self, index: int) -> Grouped:
        return Grouped(self.account.sums[:, index], self.account.sums[:, account.GAMES])

    def sinking(self, number: int) -> Grouped:
        """The shot that sinks a ship for that time, counted from one."""
        return self._column(account.FIRST_SINKING + number - 1)

    def stretch(self, number: int) -> Grouped:
        """The shots from the sinking before that one."""
        until = self.sinking(number)
        return until._replace(sums=until.sums - self.sinking(number - 1).sums) if number > 1 else until

    def found_last(self, ship: int) -> Grouped:
        return self._column(account.FIRST_SINKING + self.ships + ship)

    @property
    def measures(self) -> dict[str, Grouped]:
        """Returns the measures by their names in the tables."""
        return {
            "mean": self.sinking(self.ships),
            "hunting_misses": self._column(account.HUNTING_MISSES),
            "finishing_misses": self._column(account.FINISHING_MISSES),
            "first_hit": self._column(account.FIRST_HIT),
        }

    @property
    def times(self) -> dict[str, Grouped]:
        numbers = range(1, self.ships + 1)
        return {f"sinking_{k}": self.sinking(k) for k in numbers} | {f"stretch_{k}": self.stretch(k) for k in numbers}

    @property
    def still_playing(self) -> np.ndarray:
        """The games that fire a first shot, a second, and so on to the last that any does."""
        return np.trim_zeros(np.cumsum(self.account.lengths[::-1])[::-1][1:], "b")

    @property
    def hit_chances(self) -> np.ndarray:
        return self.account.hits[: len(self.still_playing)] / self.still_playing

    @property
    def maps(self) -> dict[str, np.ndarray]:
        """Rows x columns, by their names in the tables."""
        squares = self.account.squares[:, :, : self.cell.rules.columns]
        occupied = squares[account.OCCUPIED]
        survival = np.divide(squares[account.LASTED], occupied, out=np.full(occupied.shape, np.nan), where=occupied > 0)
        shares = {"fired": account.FIRED, "occupied": account.OCCUPIED, "found_last": account.FOUND_LAST}
        return {name: squares[plane] / self.games for name, plane in shares.items()} | {"survival": survival}
