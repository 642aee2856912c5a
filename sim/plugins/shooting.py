"""Turns a strategy's module into something that plays.

A strategy is a module with `choose(view, state, params)`, which returns the cell to fire at. It may also have:

- `prepare(rules, **settings)`, plain Python, which returns `params`. Without it, `params` is a record of the settings.
- `state_fields(rules)`, the NumPy fields of `state`, a record that lasts for a game.
- `start(view, state, params)`, called before each game.
- `heat(view, state, params)`, plain Python, which returns what the last `choose` thought of each cell.
- `VERSION`, which is raised with any change to how it plays.
- `GAMES_AT_ONCE`, for speed; see `sim.engine.game.game_loop`.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

from sim.compiling.jit import kernel, uncached_kernel
from sim.compiling.records import new_records
from sim.engine.game import VACANT, Games, game_loop, seat_type
from sim.engine.view import new_view
from sim.errors import PlayerError
from sim.plugins import loading
from sim.plugins.blame import blamed, is_own
from sim.rules import STRIDE, Rules, SquareCode, square_name

_loops: dict[ModuleType, Any] = {}


class Strategy:
    """A strategy with its settings, under one set of rules."""

    def __init__(self, module: ModuleType, rules: Rules, settings: Mapping[str, Any]) -> None:
        self.module, self.rules = module, rules
        with blamed(module):
            self.start, self.choose = loading.strategy_functions(module)
            if prepare := getattr(module, "prepare", None):
                loading.check_settings(prepare, 1, settings)
            self.params = prepare(rules, **settings) if prepare else loading.settings_record(settings)
            fields = module.state_fields(rules) if hasattr(module, "state_fields") else []
            self.state_type = np.dtype(fields or [("unused", np.int64)], align=True)
        self._seat_type, self._fresh_view = seat_type(self.state_type), new_view(rules)
        self._games_at_once = 1 if is_own(module) else getattr(module, "GAMES_AT_ONCE", 1)

    def play(
        self, layouts: np.ndarray, key: np.uint64, first: int = 0, *, calls: int = 0, sinkings: bool = False
    ) -> Games:
        """Plays games `first`, `first + 1`, ... of a stream, one on each layout.

        With `calls`, each game stops after that many shots, and they are recorded.
        """
        count = len(layouts)
        games = Games(
            shots=np.zeros(count, np.uint16),
            calls=np.full((count, calls), -1, np.int16),
            sunk_at=np.zeros((count, len(self.rules.fleet) * sinkings), np.uint16),
            first=first,
        )
        seats = new_records(self._seat_type, self._games_at_once)
        seats["known"], seats["game"] = self._fresh_view, VACANT
        inputs = self.params, np.ascontiguousarray(layouts, np.int16), np.uint64(key), int(first)
        with blamed(self.module, lambda: first + seats[0].game):
            stopped = self._loop()(seats, *inputs, calls or self.rules.cells, games.shots, games.calls, games.sunk_at)
        if stopped >= 0:
            raise self.illegal_shot(int(seats[stopped].cell), first + int(seats[stopped].game))
        return games

    def illegal_shot(self, cell: SquareCode, game: int) -> PlayerError:
        row, column = divmod(cell, STRIDE)
        if 0 <= row < self.rules.rows and column < self.rules.columns:
            fault = f"fired at {square_name((row, column))} a second time"
        else:
            fault = f"returned {cell}, which is not a cell of the {self.rules.size} board"
        return PlayerError(
            f"{self.module.__file__} made an illegal shot in game {game}: it {fault}. "
            "Return cell_at(row, column) for a cell that has not been fired at."
        )

    def _loop(self) -> Any:
        if self.module not in _loops:
            loop = game_loop(self.start, self.choose, self._games_at_once)
            if not is_own(self.module):
                loop.__qualname__ = f"play_{self.module.__name__}"
                loop = kernel(loop)
            elif not loading.is_debugged(self.module):
                loop = uncached_kernel(loop)
            _loops[self.module] = loop
        return _loops[self.module]
