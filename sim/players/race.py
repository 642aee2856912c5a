"""The race: what a strategy that asks for it may know of a duel, beyond its own shots."""

from typing import NamedTuple

import numpy as np

from sim.game.player import Start, Turn
from sim.rules import STRIDE, Answer, Layout, Rules, Square, square_code


class Race(NamedTuple):
    """A duel, as one player sees its own side of it."""

    fleet: Layout
    """Its own, as a `Position` for each ship."""
    shots: tuple[Square, ...]
    """The row and column of each of the other side's shots, oldest first."""
    hits: int
    """How many of those have hit."""
    afloat: int
    """How many of its own ships are."""
    volley: int
    """The number of shots in this turn."""
    began: bool
    """Whether it had the first turn."""

    @classmethod
    def in_view(cls, rules: Rules, views: np.ndarray) -> "Race | None":
        """Returns None in a solo game."""
        if not (race := views["race"][0])["is_on"]:
            return None
        shots = tuple(divmod(call, STRIDE) for call in race["calls"][: race["shots"]].tolist())
        fleet = rules.decode(race["fleet"][: len(rules.fleet)].tolist())
        return cls(fleet, shots, int(race["hits"]), int(race["afloat"]), int(race["volley"]), bool(race["began"]))


class RaceWatch:
    """Keeps the race in an array of one view up to date."""

    def __init__(self, views: np.ndarray) -> None:
        self._race = views["race"][0]
        self._race["is_seen"] = True
        self._unhit: list[set[Square]] = []

    def meet(self, start: Start) -> None:
        race, self._unhit = self._race, [set(position.squares) for position in start.fleet]
        race["is_on"], race["began"], race["afloat"] = True, start.began, len(start.fleet)
        race["fleet"][: len(start.fleet)] = [position.code for position in start.fleet]

    def take_turn(self, turn: Turn) -> None:
        self._race["volley"] = turn.size

    def watch(self, square: Square, answer: Answer) -> None:
        if answer.wasted:
            return
        race, self._unhit = self._race, [ship - {square} for ship in self._unhit] if answer.hit else self._unhit
        race["calls"][race["shots"]] = square_code(square)
        race["shots"] += 1
        race["hits"] += answer.hit
        race["afloat"] = sum(map(bool, self._unhit))
