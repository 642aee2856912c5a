"""Plays some of a user's games again. A game must depend on its number alone, or results would depend on the tasks."""

from collections.abc import Callable

import numpy as np

from sim.errors import PlayerError
from sim.plugins.own.hosting import Batch

_ONE_IN = 64

Request = Callable[[int], Batch]
"""Gives the first so many of some games."""


class Replays:
    def __init__(self, name: str, own_dice: str) -> None:
        """`own_dice` says where random numbers should come from."""
        self._name, self._own_dice = name, own_dice
        self._witness: tuple[Request, np.ndarray, np.ndarray] | None = None
        self._unchecked = 0

    def checked(self, request: Request, numbers: np.ndarray) -> Batch:
        """The earliest games since the last check are played again after the latest, so any drift in between shows."""
        batch = request(games := len(numbers))
        if batch.dice:  # It may have been seeded from the view, and may matter to one game in thousands.
            self.compare(batch.rows, request(games), numbers, batch.dice)
        self._witness = self._witness or (request, numbers, batch.rows[: max(games // _ONE_IN, 1)].copy())
        self._unchecked += games
        if self._unchecked >= _ONE_IN:
            (earlier, their_numbers, rows), self._witness, self._unchecked = self._witness, None, 0
            self.compare(rows, earlier(len(rows)), their_numbers)
        return batch

    def compare(self, rows: np.ndarray, again: Batch, numbers: np.ndarray, dice: str | None = None) -> None:
        if np.array_equal(rows, again.rows):
            return
        game = numbers[(rows != again.rows).any(axis=1).argmax()]
        if dice := dice or again.dice:
            cause = f"it draws on `{dice}`. Take random numbers from {self._own_dice} alone"
        else:
            cause = (
                "it remembers earlier games, or has random numbers of its own. Let a game change nothing that "
                f"outlasts it, such as globals or what `prepare` returned, and draw on {self._own_dice} alone. "
                "To learn within a series, take an argument `past`"
            )
        raise PlayerError(f"{self._name} does not replay game {game}: {cause}.")
