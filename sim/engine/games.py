"""The results of a batch of games, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.game.referee import Fleet
from sim.rules import NOWHERE, STRIDE, WASTED, Rules, Square, square_code

VERSION = 1
"""Raise this with any change to how games are played or layouts drawn, so that old and new games are never pooled."""

_ARRAYS = ("shots", "calls", "sunk_at", "won", "hits", "fired", "forfeited", "faults")


@dataclass(frozen=True)
class Games:
    """Each array has a row for each game. A shooter who loses a duel plays on alone, to the end of its game."""

    shots: np.ndarray
    calls: np.ndarray
    """The squares fired at, or WASTED, in order and padded with -1. It has no columns unless they were asked for."""
    sunk_at: np.ndarray
    """The shot that sank each ship, or 0. It has no columns unless sinkings were asked for."""
    first: int = 0
    """The number of the first game."""
    seconds: float = 0.0
    """The time that playing them took."""
    won: np.ndarray | None = None
    """In duels, whether this shooter won."""
    hits: np.ndarray | None = None
    """Where a game can end with ships afloat, the shots that hit."""
    fired: np.ndarray | None = None
    """In duels, the shots that this shooter had fired when the duel ended."""
    forfeited: np.ndarray | None = None
    """In a tournament, when this player forfeited, or 0 if it did not."""
    faults: np.ndarray | None = None
    """In a tournament, a text that says why."""

    @classmethod
    def blank(cls, rules: Rules, numbers: np.ndarray, calls: int, sinkings: bool) -> "Games":
        """Makes room for the games with these numbers, and for so many calls of each."""
        count, ships = len(numbers), len(rules.fleet) if sinkings else 0
        arrays = np.zeros(count, np.uint16), np.full((count, calls), -1, np.int16), np.zeros((count, ships), np.uint16)
        return cls(*arrays, int(numbers[0]) if count else 0)

    @classmethod
    def joined(cls, parts: Sequence["Games"]) -> "Games":
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in parts[0].arrays
        }
        return replace(parts[0], seconds=sum(part.seconds for part in parts), **arrays)

    @classmethod
    def interleaved(cls, parts: Sequence["Games"], rows: Sequence[np.ndarray], first: int) -> "Games":
        """Puts together a batch that was played in parts. `rows` says which rows of it each part has."""
        return replace(cls.joined(parts).take(np.argsort(np.concatenate(rows))), first=first)

    def take(self, rows: slice | np.ndarray) -> "Games":
        """Returns these rows alone. `first` and `seconds` stay as they are."""
        return replace(self, **{name: array[rows] for name, array in self.arrays.items()})

    @property
    def arrays(self) -> dict[str, Any]:
        """Those that it has, by name."""
        return {name: getattr(self, name) for name in _ARRAYS if getattr(self, name) is not None}

    @property
    def numbers(self) -> np.ndarray:
        return np.arange(self.first, self.first + len(self.shots))

    def squares(self, row: int) -> list[Square]:
        """Returns the squares that one game fired at, in order."""
        calls = self.calls[row, : self.shots[row]].tolist()
        return [NOWHERE if call == WASTED else divmod(call, STRIDE) for call in calls]

    @property
    def wasted(self) -> np.ndarray:
        return (self.calls == WASTED).sum(axis=1, dtype=np.uint16)

    @property
    def ships_sunk(self) -> np.ndarray:
        return (self.sunk_at > 0).sum(axis=1, dtype=np.uint16)

    def write_down(self, row: int, fleet: Fleet) -> None:
        """Fills in one row from a plain game."""
        self.shots[row] = len(fleet.calls)
        calls = [WASTED if square == NOWHERE else square_code(square) for square in fleet.calls][: self.calls.shape[1]]
        self.calls[row, : len(calls)] = calls
        self.sunk_at[row] = [fleet.sunk_at.get(ship, 0) for ship in range(self.sunk_at.shape[1])]
