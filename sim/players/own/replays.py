"""Plays some of a user's games again. A game must depend on its number alone, or results would depend on the tasks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sim.errors import PlayerError
from sim.own_code import OwnCode

OR_RECORD = "If it can't be seeded, put `recorded: true` in its YAML, and each game is played once and kept."
_ONE_IN = 64
_FOR_PYTHON = (
    "Let a game change nothing that outlasts it, such as globals or what `prepare` returned, and draw on the generator "
    "that you are given, or on `random` or `np.random`. To learn within a series, take an argument `past`."
)

Again = Callable[[int], np.ndarray]
"""Plays the first so many of some games again, and returns a row of shots, or a layout, for each."""


class _Witness(NamedTuple):
    """Some games as they were first played."""

    rows: np.ndarray
    again: Again
    numbers: np.ndarray


class Replays:
    def __init__(self, code: OwnCode, remedy: str = _FOR_PYTHON) -> None:
        self._code, self._remedy = code, remedy
        self._first: _Witness | None = None
        self._earliest: _Witness | None = None
        self._unchecked = 0

    def check(self, rows: np.ndarray, again: Again, numbers: np.ndarray) -> None:
        """The earliest games since the last check are played again after the latest, so any drift in between shows.

        So is the very first game. Code may change between two checks, in games that are played only to be thrown away.
        """
        if self._code.is_recorded:
            return
        self._first = self._first or _Witness(rows[:1].copy(), again, numbers)
        self._earliest = self._earliest or _Witness(rows[: max(len(numbers) // _ONE_IN, 1)].copy(), again, numbers)
        self._unchecked += len(numbers)
        if self._unchecked >= _ONE_IN:
            witnesses, self._earliest, self._unchecked = (self._earliest, self._first), None, 0
            for each in witnesses:
                self.compare(each.rows, each.again(len(each.rows)), each.numbers)

    def compare(self, rows: np.ndarray, rows_again: np.ndarray, numbers: np.ndarray) -> None:
        if not np.array_equal(rows, rows_again):
            game = numbers[(rows != rows_again).any(axis=1).argmax()]
            raise PlayerError(
                f"{self._code.name} does not replay game {game}: it remembers earlier games, or has random "
                f"numbers of its own. {self._remedy} {OR_RECORD}"
            )
