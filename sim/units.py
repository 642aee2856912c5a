"""Which games belong together. Errors and tests count what is independent, and that is not always the game."""

import math
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Units:
    """`at_once` units take the games in turn. After `round_games` games, if that is given, new units take over.

    >>> scoutings = Units("scouting", at_once=3, round_games=6)
    >>> [scoutings.of(game) for game in range(8)], scoutings.count(8)
    ([0, 1, 2, 0, 1, 2, 3, 4], 5)
    """

    name: str = "game"
    at_once: int = 1
    round_games: int | None = 1
    """A multiple of `at_once`."""

    @property
    def are_games(self) -> bool:
        return self.round_games == 1

    def round_of(self, game: Any) -> Any:
        return game // self.round_games if self.round_games else 0

    def of(self, game: Any) -> Any:
        """The unit of a game, or of each in an array of game numbers."""
        return self.round_of(game) * self.at_once + game % self.at_once

    def count(self, games: int) -> int:
        """The units among the first so many games."""
        rounds, rest = divmod(games, self.round_games) if self.round_games else (0, games)
        return rounds * self.at_once + min(rest, self.at_once)

    def joined(self, other: "Units") -> "Units":
        """Units that are independent when each game depends on a unit of both kinds, as in a duel."""
        if self.are_games or other.are_games:
            return other if self.are_games else self
        rounds = math.lcm(self.round_games, other.round_games) if self.round_games and other.round_games else None
        return Units(self.name, math.gcd(self.at_once, other.at_once), rounds)


GAMES = Units()
LONGEST_SERIES = 1000
