"""Turns one of our strategies into something that plays.

Its module has the functions that `sim.plugins.steps` lists, as kernels, and:

- `VERSION`, which is raised with any change to how it plays.
- perhaps `GAMES_AT_ONCE`, for speed; see `sim.engine.game.game_loop`.
"""

import time
from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import new_records
from sim.engine.game import VACANT, Games, game_loop, seat_type
from sim.engine.view import new_view
from sim.plugins.live import AnyShooter, Shooter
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

    def shooter(self, key: np.uint64, game: int = 0) -> AnyShooter:
        """That game, a shot at a time."""


class Strategy:
    is_for_compiling = True

    def __init__(self, module: ModuleType, rules: Rules, settings: Mapping[str, Any]) -> None:
        self.name, self.rules, self._module = module.__name__, rules, module
        self._steps = Steps.of(self.name, module, rules, settings, module.start, module.choose)
        self._seat_type, self._fresh_view = seat_type(self._steps.new_state().dtype), new_view(rules)

    def play(
        self, layouts: np.ndarray, key: np.uint64, first: int = 0, *, calls: int = 0, sinkings: bool = False
    ) -> Games:
        count, loop = len(layouts), _loop(self._module)
        shots, called = np.zeros(count, np.uint16), np.full((count, calls), -1, np.int16)
        sunk_at = np.zeros((count, len(self.rules.fleet) * sinkings), np.uint16)
        seats = new_records(self._seat_type, _games_at_once(self._module))
        seats["known"], seats["game"] = self._fresh_view, VACANT
        inputs = self._steps.params, np.ascontiguousarray(layouts, np.int16), np.uint64(key), int(first)
        began = time.perf_counter()
        if (stopped := loop(seats, *inputs, calls or self.rules.cells, shots, called, sunk_at)) >= 0:
            raise self._steps.illegal_shot(int(seats[stopped].cell), first + int(seats[stopped].game))
        return Games(shots, called, sunk_at, first, time.perf_counter() - began)

    def shooter(self, key: np.uint64, game: int = 0) -> Shooter:
        return Shooter(self._steps, key, game)


def _games_at_once(module: ModuleType) -> int:
    return getattr(module, "GAMES_AT_ONCE", 1)


@cache
def _loop(module: ModuleType) -> Any:
    loop = game_loop(module.start, module.choose, _games_at_once(module))
    loop.__qualname__ = f"play_{module.__name__}"
    return kernel(loop)
