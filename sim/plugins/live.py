"""A strategy in the middle of one game. It is told the answers, and never sees the fleet, which may be a real one."""

import math
import time
from typing import Any, Protocol

import numpy as np

from sim.compiling.records import first_of
from sim.engine.referee import is_legal
from sim.engine.rng import game_key, stream
from sim.engine.stepwise import tell
from sim.engine.view import begin, new_views
from sim.plugins.steps import Steps
from sim.rules import STRIDE, Answer, Square

_HEAT_DRAWS = 500
_HEAT_SECONDS = 2.0


class AnyShooter(Protocol):
    """Given the same answers, it fires as it would in that game of its strategy's `play`."""

    def aim(self) -> Square:
        """The next shot. Call this once for each shot, and then `hear` its answer."""

    def hear(self, square: Square, answer: Answer) -> None:
        """If that is not where it aimed, it forgets its plans, and takes up the game from the board as it stands."""

    def heat(self) -> np.ndarray:
        """The strategy's own scores for its next shot or, if it keeps none, an estimate of each square's chance."""


class Shooter:
    def __init__(self, steps: Steps, key: np.uint64, game: int = 0) -> None:
        self._steps, self._game, self._key = steps, game, np.uint64(game_key(key, game))
        self._views = new_views(steps.rules)
        self.view, self._shown = first_of(self._views), steps.shown(self._views)
        self._aimed: Square | None = None
        begin(self.view, self._key)
        self._start()

    def _start(self) -> None:
        self._state = self._steps.new_state()
        self._steps.start(self._shown, self._state, self._steps.params)

    def aim(self) -> Square:
        self._aimed = self._choose(self._state)
        return self._aimed

    def hear(self, square: Square, answer: Answer) -> None:
        tell(self.view, square, answer)
        if square != self._aimed:
            kept, self.view.rng = self.view.rng, self._key  # What it drew for the whole game comes out the same.
            self._start()
            self.view.rng = kept

    def heat(self) -> np.ndarray:
        steps, kept, deadline = self._steps, self.view.rng, math.inf
        chosen = np.zeros((steps.rules.rows, steps.rules.columns))
        try:
            for draw in range(_HEAT_DRAWS):
                self.view.rng = stream("heat", draw)
                chosen[self._choose(state := self._state.copy())] += 1
                if steps.heat:
                    return np.asarray(steps.heat(self._shown, state, steps.params), float).reshape(chosen.shape)
                if time.monotonic() > (deadline := min(deadline, time.monotonic() + _HEAT_SECONDS)):
                    break
        finally:
            self.view.rng = kept
        return chosen / chosen.sum()

    def _choose(self, state: Any) -> Square:
        code = int(self._steps.choose(self._shown, state, self._steps.params))
        if not is_legal(self.view, code):
            raise self._steps.illegal_shot(code, self._game)
        return divmod(code, STRIDE)
