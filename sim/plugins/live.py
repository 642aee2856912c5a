"""A strategy in the middle of one game. It is told the answers, and never sees the fleet, which may be a real one."""

from typing import Any

import numpy as np

from sim.compiling.records import Record, new_record
from sim.engine.referee import is_legal
from sim.engine.rng import game_key, stream
from sim.engine.stepwise import Answer, tell
from sim.engine.view import View, begin, new_view
from sim.plugins.blame import blamed
from sim.plugins.shooting import Strategy
from sim.rules import STRIDE, Square

_HEAT_DRAWS = 500


class Shooter:
    """Given the same answers, it fires as it would in that game of `Strategy.play`."""

    def __init__(self, strategy: Strategy, key: np.uint64, game: int = 0) -> None:
        self._strategy, self._game, self._state = strategy, game, new_record(strategy.state_type)
        self.view = new_view(strategy.rules)
        begin(self.view, np.uint64(game_key(key, game)))
        with self._blamed():
            strategy.start(self.view, self._state, strategy.params)

    def aim(self) -> Square:
        """The next shot. Call this once for each shot, and then `hear` its answer."""
        return self._choose(self.view, self._state)

    def hear(self, square: Square, answer: Answer) -> None:
        tell(self.view, square, answer)

    def heat(self) -> np.ndarray:
        """The strategy's own scores for its next shot or, if it keeps none, an estimate of each square's chance."""
        strategy, rules = self._strategy, self._strategy.rules
        chances = np.zeros((rules.rows, rules.columns))
        for draw in range(_HEAT_DRAWS):
            view, state = self.view.copy(), self._state.copy()
            view.rng = stream("heat", draw)
            chances[self._choose(view, state)] += 1 / _HEAT_DRAWS
            if hasattr(strategy.module, "heat"):
                with self._blamed():
                    return np.asarray(strategy.module.heat(view, state, strategy.params), float).reshape(chances.shape)
        return chances

    def _blamed(self) -> Any:
        return blamed(self._strategy.module, lambda: self._game)

    def _choose(self, view: View, state: Record) -> Square:
        with self._blamed():
            code = int(self._strategy.choose(view, state, self._strategy.params))
        if not is_legal(view, code):
            raise self._strategy.illegal_shot(code, self._game)
        return divmod(code, STRIDE)
