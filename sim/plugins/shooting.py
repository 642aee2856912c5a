"""Turns one of our strategies into something that plays.

Its module has the functions that `sim.plugins.steps` lists, as kernels, and:

- `VERSION`, which is raised with any change to how it plays.
- perhaps `GAMES_AT_ONCE`, for speed; see `sim.engine.game.game_loop`.
- perhaps `shortcut(rules, params)`, which may give a faster loop for the same games.
- perhaps what `sim.plugins.remembering` lists, to learn within a series.
- perhaps what `sim.plugins.fallback` describes, if it can't play as itself under all rules.
"""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import new_records
from sim.engine.game import VACANT, Games, game_loop, recall_nothing, seat_type
from sim.engine.past import Past
from sim.engine.series import Hunter
from sim.engine.view import new_view
from sim.plugins.live import AnyShooter, Shooter
from sim.plugins.remembering import Learned, Memories
from sim.plugins.steps import Steps
from sim.rules import Rules


class AnyStrategy(Protocol):
    """A strategy with its settings, under one set of rules: ours, or a user's."""

    name: str
    rules: Rules

    @property
    def is_for_compiling(self) -> bool:
        """Unless it is plain Python, and so may be slow."""

    def play(
        self, layouts: np.ndarray, key: np.uint64, first: int = 0, *, calls: int = 0, sinkings: bool = False
    ) -> Games:
        """Plays games `first`, `first + 1`, ... of a stream, one on each layout.

        With `calls`, each game stops after that many shots, and they are recorded.
        """

    @property
    def remembers(self) -> bool:
        """Whether it looks at the earlier games of a series."""

    def hunter(self, series: int) -> Hunter:
        """For a batch of so many series."""

    def shooter(self, key: np.uint64, game: int = 0, past: Past | None = None) -> AnyShooter:
        """That game, a shot at a time. `past` is of its one series."""

    def learned(self, past: Past) -> Learned | None:
        """What it makes of one series so far, if it can say."""


class Strategy:
    is_for_compiling = True

    def __init__(self, module: ModuleType, rules: Rules, settings: Mapping[str, Any]) -> None:
        self.name, self.rules, self._module = module.__name__, rules, module
        self._steps = Steps.of(self.name, module, rules, settings, module.start, module.choose)
        self._seat_type, self._fresh_view = seat_type(self._steps.new_state().dtype), new_view(rules)
        self._shortcut = module.shortcut(rules, self._steps.params) if hasattr(module, "shortcut") else None
        self.remembers = hasattr(module, "learn")
        self._no_memories = np.zeros(0, self._steps.params.dtype["memory"] if self.remembers else np.uint8)

    def play(
        self, layouts: np.ndarray, key: np.uint64, first: int = 0, *, calls: int = 0, sinkings: bool = False
    ) -> Games:
        return self._play(layouts, key, np.arange(first, first + len(layouts)), None, calls, sinkings)

    def hunter(self, series: int) -> Hunter:
        memories = Memories(self._module, self._steps.params, series) if self.remembers else None

        def hunt(layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, past: Past) -> Games:
            began = time.perf_counter()
            games = self._play(layouts, key, numbers, memories and memories.catch_up(past), self.rules.cells, True)
            return replace(games, seconds=time.perf_counter() - began)

        return hunt

    def _play(
        self,
        layouts: np.ndarray,
        key: np.uint64,
        numbers: np.ndarray,
        memories: Memories | None,
        calls: int,
        sinkings: bool,
    ) -> Games:
        count, limit = len(layouts), calls or self.rules.cells
        shots, called = np.zeros(count, np.uint16), np.full((count, calls), -1, np.int16)
        sunk_at = np.zeros((count, len(self.rules.fleet) * sinkings), np.uint16)
        loop, began = self._shortcut or partial(self._general_loop, memories), time.perf_counter()
        loop(np.ascontiguousarray(layouts, np.int16), np.uint64(key), numbers, limit, shots, called, sunk_at)
        return Games(shots, called, sunk_at, int(numbers[0]) if count else 0, time.perf_counter() - began)

    def _general_loop(
        self, memories: Memories | None, layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, *rest: object
    ) -> None:
        seats = new_records(self._seat_type, _games_at_once(self._module))
        seats["known"], seats["game"] = self._fresh_view, VACANT
        mind = (memories.params, memories.records) if memories else (self._steps.params, self._no_memories)
        if (stopped := _loop(self._module)(seats, *mind, layouts, key, numbers, *rest)) >= 0:
            raise self._steps.illegal_shot(int(seats[stopped].cell), int(numbers[seats[stopped].game]))

    def shooter(self, key: np.uint64, game: int = 0, past: Past | None = None) -> Shooter:
        if past and self.remembers:
            return Shooter(replace(self._steps, params=self._memory_of(past).recalled()), key, game)
        return Shooter(self._steps, key, game)

    def learned(self, past: Past) -> Learned | None:
        return self._memory_of(past).learned(self.rules) if self.remembers else None

    def _memory_of(self, past: Past) -> Memories:
        return Memories(self._module, self._steps.params, 1).catch_up(past)


def _games_at_once(module: ModuleType) -> int:
    return getattr(module, "GAMES_AT_ONCE", 1)


@cache
def _loop(module: ModuleType) -> Any:
    loop = game_loop(module.start, module.choose, getattr(module, "recall", recall_nothing), _games_at_once(module))
    loop.__qualname__ = f"play_{module.__name__}"
    return kernel(loop)
