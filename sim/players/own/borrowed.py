"""One of our strategies, as a user's code calls on it."""

from typing import Any

import numpy as np

from sim.engine.view import MISS
from sim.players.live import LocalShooter
from sim.players.steps import Steps
from sim.rules import MAX_SHIPS, Square, square_code


class BuiltIn(LocalShooter):
    """A built-in strategy that looks at your game. You may ask it on some turns only, and need not take its advice.

    It draws from the view's own random numbers, so it never gets the same ones as you.
    """

    def __init__(self, steps: Steps, views: np.ndarray) -> None:
        super().__init__(steps, views, game=0)
        self._shots_seen, self._hits_seen, self._state_if_followed = (
            int(self.view.shots),
            int(self.view.hits),
            self._state,
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> "BuiltIn":
        return self

    def choose(self) -> Square:
        """Returns the row and the column that it would fire at now."""
        self._look_at_board()
        self._state_if_followed = self._state.copy()
        self._aimed = self._choose(self._state_if_followed)
        return self._aimed

    def choose_volley(self, size: int) -> list[Square]:
        """Returns the squares that it would call as a blind volley of this size."""
        if not 0 < size <= min(MAX_SHIPS, self._steps.rules.cells - self.view.shots) or self.view.supposed:
            raise ValueError(f"No volley of {size} shots can be called now. Pass on the size that `volley` was given.")
        self._look_at_board()
        self._aimed = None
        return self._volley(self._state.copy(), size)

    def heat(self) -> np.ndarray:
        """Returns its heat map for this shot, as `replay` shows it: a number for each row and column."""
        self._look_at_board()
        return super().heat()

    def _look_at_board(self) -> None:
        """Keeps its plans only if the one shot since it last looked is the one that it chose."""
        shots, hits = int(self.view.shots), int(self.view.hits)
        if (shots, hits) == (self._shots_seen, self._hits_seen):
            return
        is_next = shots == self._shots_seen + 1 and hits == self._hits_seen + (self.view.last_answer != MISS)
        if is_next and self._aimed and self.view.last_cell == square_code(self._aimed):
            self._state = self._state_if_followed
        else:
            self._start_again()
        self._shots_seen, self._hits_seen, self._aimed = shots, hits, None
