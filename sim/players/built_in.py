"""Turns one of our strategies into something that plays.

Its module has the functions that `sim.players.steps` lists, as kernels, and:

- `VERSION`, which is raised with any change to how it plays.
- perhaps `GAMES_AT_ONCE`, for speed; see `sim.fast.loop.game_loop`.
- perhaps `shortcut(rules, params)`, which may give a faster loop for the same games.
- perhaps what `sim.players.remembering` lists, to learn within a series.
- perhaps what `sim.players.fallback` describes, if it can't play as itself under all rules.
"""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np

from sim.compiling.jit import kernel, uncached_kernel
from sim.compiling.records import new_records
from sim.engine.games import Games
from sim.engine.past import Past
from sim.engine.series import Hunter
from sim.engine.view import new_view
from sim.engine.volleys import shot_by_shot
from sim.fast.blind import AT_ONCE, Battery, turn_loop, volley_seat_type
from sim.fast.loop import VACANT, game_loop, recall_nothing, seat_type
from sim.players.live import LocalShooter
from sim.players.remembering import Learned, Memories
from sim.players.steps import Steps, illegal_shot
from sim.players.strategy import Strategy
from sim.rules import Rules


class BuiltInStrategy(Strategy):
    def __init__(self, module: ModuleType, rules: Rules, settings: Mapping[str, Any]) -> None:
        self.name, self.rules, self._module = module.__name__, rules, module
        self._steps = Steps.of_ours(self.name, module, rules, settings)
        self._seat_type, self._fresh_view = seat_type(self._steps.new_state().dtype), new_view(rules)
        self._shortcut = module.shortcut(rules, self._steps.params) if hasattr(module, "shortcut") else None
        self._no_memories = np.zeros(0, self._steps.params.dtype["memory"] if self.remembers else np.uint8)

    @property
    def params(self) -> Any:
        """What its `prepare` returned. A fit changes it in place, which is quicker than making another strategy."""
        return self._steps.params

    @property
    def remembers(self) -> bool:
        return hasattr(self._module, "learn")

    def hunter(self, series: int) -> Hunter:
        memories = Memories(self._module, self._steps.params, series) if self.remembers else None

        def hunt(layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, past: Past) -> Games:
            began = time.perf_counter()
            if memories:
                memories.catch_up(past)
            games = self.play_numbered(layouts, key, numbers, self.rules.room, True, memories)
            return replace(games, seconds=time.perf_counter() - began)

        return hunt

    def play_numbered(
        self,
        layouts: np.ndarray,
        key: np.uint64,
        numbers: np.ndarray,
        calls: int,
        sinkings: bool,
        memories: Memories | None = None,
    ) -> Games:
        games, limit = (
            Games.blank(self.rules, numbers, calls, sinkings),
            min(calls or self.rules.cells, self.rules.most_shots),
        )
        loop, began = self._shortcut or partial(self._general_loop, memories), time.perf_counter()
        results = games.shots, games.calls, games.sunk_at
        loop(np.ascontiguousarray(layouts, np.int16), np.uint64(key), numbers, limit, *results)
        return replace(games, seconds=time.perf_counter() - began)

    def _general_loop(
        self, memories: Memories | None, layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, *rest: object
    ) -> None:
        seats = new_records(self._seat_type, _games_at_once(self._module))
        seats["known"], seats["game"] = self._fresh_view, VACANT
        mind = (memories.params, memories.records) if memories else (self._steps.params, self._no_memories)
        if (stopped := _loop(self._module)(seats, *mind, layouts, key, numbers, *rest)) >= 0:
            raise illegal_shot(self.name, self.rules, int(seats[stopped].cell), int(numbers[seats[stopped].game]))

    def battery(self) -> Battery:
        """Returns one side of some duels in blind volleys. It has no memory of a series."""
        seats = new_records(volley_seat_type(self._steps.new_state().dtype), AT_ONCE)
        seats["known"] = self._fresh_view
        return Battery(_turn_loop(self._module), seats.view(np.ndarray), self._steps.params)

    def shooter(self, key: np.uint64, game: int = 0, past: Past | None = None) -> LocalShooter:
        if past and self.remembers:
            return LocalShooter.for_game(replace(self._steps, params=self._memory_of(past).recalled()), key, game)
        return LocalShooter.for_game(self._steps, key, game)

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


@cache
def _turn_loop(module: ModuleType) -> Any:
    has_volley = hasattr(module, "volley")
    loop = turn_loop(
        module.start, module.volley if has_volley else uncached_kernel(shot_by_shot(module.choose)), not has_volley
    )
    loop.__qualname__ = f"play_turns_{module.__name__}"
    return kernel(loop)
