"""Plays each game with one of several strategies, drawn at random. They may be ours or a user's."""

from collections.abc import Sequence

import numpy as np

from sim.engine.games import Games
from sim.engine.layouts import weighted_indices
from sim.engine.past import Past
from sim.engine.rng import stream
from sim.engine.series import Hunter
from sim.players.live import StrategyShooter
from sim.players.strategy import Strategy

VERSION = 1


class Mix(Strategy):
    """Game i of the mix is game i of the member that is drawn for it."""

    def __init__(self, name: str, members: Sequence[Strategy], shares: Sequence[float]) -> None:
        self.name, self.rules = name, members[0].rules
        self._members, self._shares = members, shares

    @property
    def remembers(self) -> bool:
        return any(member.remembers for member in self._members)

    @property
    def is_for_compiling(self) -> bool:
        return all(member.is_for_compiling for member in self._members)

    def _drawn(self, key: np.uint64, numbers: np.ndarray) -> np.ndarray:
        """Returns, for each game, the index of the member that plays it."""
        first = int(numbers.min())
        drawn = weighted_indices(stream(key, "mix"), first, int(numbers.max()) + 1 - first, self._shares)
        return drawn[numbers - first]

    def shooter(self, key: np.uint64, game: int = 0, past: Past | None = None) -> StrategyShooter:
        return self._members[self._drawn(key, np.array([game]))[0]].shooter(key, game, past)

    def play_numbered(
        self, layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, calls: int, sinkings: bool
    ) -> Games:
        if not len(numbers):
            return Games.blank(self.rules, numbers, calls, sinkings)
        rows = self._rows(key, numbers)
        parts = [
            self._members[index].play_numbered(layouts[own], key, numbers[own], calls, sinkings)
            for index, own in rows.items()
        ]
        return Games.interleaved(parts, list(rows.values()), int(numbers[0]))

    def hunter(self, series: int) -> Hunter:
        hunters = {index: each.hunter(series) for index, each in enumerate(self._members) if each.remembers}

        def hunt(layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, past: Past) -> Games:
            def games_of(index: int, own: np.ndarray) -> Games:
                if index in hunters:  # It has a memory for each series of the batch, so it goes through them all.
                    return hunters[index](layouts, key, numbers, past).take(own)
                return self._members[index].play_numbered(layouts[own], key, numbers[own], self.rules.room, True)

            rows = self._rows(key, numbers)
            return Games.interleaved([games_of(*each) for each in rows.items()], list(rows.values()), int(numbers[0]))

        return hunt

    def _rows(self, key: np.uint64, numbers: np.ndarray) -> dict[int, np.ndarray]:
        """Returns the rows of a batch that each member plays, for those that play any."""
        drawn = self._drawn(key, numbers)
        return {index: np.flatnonzero(drawn == index) for index in np.unique(drawn).tolist()}
