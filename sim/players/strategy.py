"""What every strategy can do, whether it is ours or a user's."""

from abc import ABC, abstractmethod

import numpy as np

from sim.engine.games import Games
from sim.engine.past import Past
from sim.engine.series import Hunter
from sim.players.live import StrategyShooter
from sim.players.matches import solo_games
from sim.players.remembering import Learned
from sim.rules import Rules


class Strategy(ABC):
    """A strategy with its settings, under one set of rules."""

    name: str
    rules: Rules

    @property
    @abstractmethod
    def remembers(self) -> bool:
        """Whether it looks at the earlier games of a series."""

    @property
    def is_for_compiling(self) -> bool:
        """False if it is written as plain Python, and so may be slow."""
        return True

    @abstractmethod
    def shooter(self, key: np.uint64, game: int = 0, past: Past | None = None) -> StrategyShooter:
        """Returns its player for one game of a stream. `past` holds the earlier games of that game's series."""

    def play(
        self, layouts: np.ndarray, key: np.uint64, first: int = 0, *, calls: int = 0, sinkings: bool = False
    ) -> Games:
        """Plays games `first`, `first + 1`, ... of a stream, one on each layout.

        With `calls`, each game stops after that many shots, and they are recorded.
        """
        return self.play_numbered(layouts, key, np.arange(first, first + len(layouts)), calls, sinkings)

    def _play_plainly(
        self, layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, calls: int, sinkings: bool
    ) -> Games:
        shooters = (self.shooter(key, game) for game in numbers.tolist())
        return solo_games(self.rules, layouts, numbers, shooters, calls, sinkings)

    def play_numbered(
        self, layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, calls: int, sinkings: bool
    ) -> Games:
        """Gives the games that its shooters would play. A strategy that can use `sim.fast` does so here."""
        return self._play_plainly(layouts, key, numbers, calls, sinkings)

    def hunter(self, series: int) -> Hunter:
        """Returns what plays a batch of so many series. A strategy that can use `sim.fast` does so here too."""

        def hunt(layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, past: Past) -> Games:
            shooters = (self.shooter(key, game, past[row : row + 1]) for row, game in enumerate(numbers.tolist()))
            return solo_games(self.rules, layouts, numbers, shooters, self.rules.room, sinkings=True)

        return hunt

    def learned(self, past: Past) -> Learned | None:
        """Returns what it makes of one series so far, if it can say."""
        return None
