"""Gives one of our strategies a memory that lasts for a series.

Its `params` are a record with a field `memory`, which is what each series starts from, and its module has:

- `learn(params, memories, layouts, calls)`, a kernel that adds a finished game to each memory.
- `recall(params, memory)`, a kernel that readies `params` for the next game. Both write to it, so they get a copy.
- `lessons(rules, params, memory)`, plain Python, which returns what has been `Learned`.
"""

from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from sim.compiling.records import new_records
from sim.engine.past import Past
from sim.rules import Rules


class Lesson(NamedTuple):
    habit: str
    """A name that lasts, such as `border`."""
    words: str
    """What is expected, such as "ships on the border"."""
    trust: float
    """From 0 to 1: how far the next game is played as if that were so."""


class Learned(NamedTuple):
    lessons: tuple[Lesson, ...]
    """The most trusted first."""
    shares: np.ndarray
    """By row and column: roughly the chance that the next fleet covers each square."""


class Memories:
    """One for each of some series."""

    def __init__(self, module: ModuleType, params: Any, count: int) -> None:
        copies = new_records(params.dtype, 1)
        copies[0] = params
        self.params, self.records = copies[0], np.repeat(np.asarray(copies["memory"]), count)
        self._module, self._games = module, 0

    def catch_up(self, past: Past) -> "Memories":
        for game in range(self._games, past.games):
            layouts, calls = (np.ascontiguousarray(each[:, game]) for each in (past.layouts, past.calls))
            self._module.learn(self.params, self.records, layouts, calls)
        self._games = past.games
        return self

    def recalled(self) -> Any:
        """The `params` for the first series' next game."""
        self._module.recall(self.params, self.records[0])
        return self.params

    def learned(self, rules: Rules) -> Learned:
        return self._module.lessons(rules, self.recalled(), self.records[0])
