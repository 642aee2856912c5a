"""A user's placement, inside the host."""

import time
from types import ModuleType
from typing import Any

import numpy as np

from sim.engine.layouts import Dealing, encode
from sim.engine.past import Past, PastGame
from sim.engine.rng import stream
from sim.errors import PlayerError, SettingError
from sim.players.hiding import build_sampler
from sim.players.own import generators
from sim.players.own.forms import takes_past
from sim.players.own.hosted import Hosted
from sim.players.own.link import Link
from sim.players.own.messages import Activity, Effort, Subject
from sim.players.settings import check_settings
from sim.rules import Layout, Position


class HostedPlacement(Hosted):
    """Its module has `place(rules, rng)`, or one of the functions that `sim.players.hiding` describes."""

    def __init__(self, subject: Subject, module: ModuleType, link: Link) -> None:
        super().__init__(subject, module, link)
        name = self._code.name
        forms = [form for form in ("sampler", "allows", "place") if hasattr(module, form)]
        if not forms:
            raise PlayerError(f"{name} has neither `allows(rules, position)` nor `place(rules, rng)`. Add one.")
        self._remembers = takes_past(getattr(module, forms[0]), self._settings)
        self._sample = None
        if forms[0] == "place":
            check_settings(module.place, 2, self._settings_after(()), name)
        else:
            self._sample = build_sampler(module, self._rules, self._settings_after(()))

    def play_trial(self) -> None:
        self.place(stream("trial", "layouts"), np.arange(1), None)

    def dealings(self) -> tuple[Dealing, ...]:
        """Returns our own dealing, if that is what draws the layouts, as it is for code that has `allows`."""
        return (self._sample,) if type(self._sample) is Dealing else ()

    def place(self, key: np.uint64, numbers: np.ndarray, past: Past | None) -> tuple[np.ndarray, Effort]:
        """Returns a layout for each game. With `past`, each has a series of its own. Without, they are consecutive."""
        began = time.perf_counter()
        with self._playing(None):
            if self._sample and not past:
                layouts = np.asarray(self._sample(key, int(numbers[0]), len(numbers)), np.int16)
            else:
                pasts = (past.games_of(self._rules, row) if past else () for row in range(len(numbers)))
                rows = [self._layout(key, game, games) for game, games in zip(numbers.tolist(), pasts, strict=True)]
                layouts = np.concatenate(rows, dtype=np.int16)
        seconds = time.perf_counter() - began
        return layouts, Effort(seconds, seconds)

    def _layout(self, key: np.uint64, game: int, games: tuple[PastGame, ...]) -> np.ndarray:
        self._link.report(Activity.PLAYING, game)
        generators.seed(key, game)
        if self._sample:
            return build_sampler(self._module, self._rules, self._settings_after(games))(key, game, 1)
        try:
            rng = np.random.default_rng([int(key), game])
            ships = self._module.place(self._rules, rng, **self._settings_after(games))
            layout: Layout = tuple(map(_in_whole_numbers, ships))
            self._rules.check_layout(layout)
        except SettingError as error:
            raise PlayerError(f"{self._code.name} gave an illegal layout in game {game}: {error}") from None
        return encode([layout])


def _in_whole_numbers(ship: Any) -> Position:
    """NumPy's narrow integers would wrap around, and a fraction be cut off."""
    if not isinstance(ship, Position):
        raise SettingError(f"{ship!r} is not a Position. Give Position(row, column, length, vertical) for each ship.")
    numbers = ship.row, ship.column, ship.length
    if not all(isinstance(each, int | float | np.number) and each % 1 == 0 for each in numbers):
        raise SettingError(
            f"a ship's row, column and length must be whole numbers, not {', '.join(map(str, numbers))}."
        )
    return Position(int(ship.row), int(ship.column), int(ship.length), bool(ship.vertical))
