"""A user's strategy or placement, in the process that runs it."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from sim.compiling.jit import uncached_kernel
from sim.engine.layouts import Sampler, dealt, encode
from sim.engine.past import Past, PastGame
from sim.engine.rng import stream
from sim.engine.view import new_views
from sim.errors import PlayerError, SettingError
from sim.own_code import PAST, OwnCode
from sim.plugins.hiding import build_sampler
from sim.plugins.live import Shooter
from sim.plugins.own import loading
from sim.plugins.own.blame import Foul, blamed
from sim.plugins.own.dependencies import Expected, Found, watcher_of
from sim.plugins.own.dice import dice_states
from sim.plugins.own.forms import remembers, steps_of, takes_past
from sim.plugins.own.loop import GUARDED, ILLEGAL, TAMPERED, new_tables, own_loop
from sim.plugins.own.pulse import IDLE, PLAYING, PREPARING, enter, game_of
from sim.plugins.settings import check_settings
from sim.plugins.steps import Steps
from sim.rules import Answer, Layout, Position, Rules, Square

History = Sequence[tuple[Square, Answer]]


@dataclass(frozen=True)
class Subject:
    """What a request is about."""

    kind: type["Hosted"]
    code: OwnCode
    rules: Rules
    settings: tuple[tuple[str, Any], ...] = field(repr=False)
    expected: Expected | None = None
    """None until its trial game has shown what it depends on."""


@dataclass(frozen=True)
class Batch:
    rows: np.ndarray
    """A game's shots, or its layout, in each."""
    seconds: float
    dice: str | None
    """The name of a shared generator that was drawn on meanwhile."""


class Host:
    def __init__(self, pulse: np.ndarray) -> None:
        self._pulse = pulse
        self._built = lru_cache(maxsize=6)(self._build)  # Few, because each may hold a large model.
        self._trial_copy = -1

    def answer(self, subject: Subject, method: str, *arguments: Any) -> Any:
        if method == "dependencies":
            return self._dependencies(subject)
        with watcher_of(subject.code).watching(subject.expected):
            return getattr(self._built(subject), method)(*arguments)

    def _dependencies(self, subject: Subject) -> Found:
        """What the code imports and reads as it loads, prepares and plays one game."""
        code = replace(subject.code, copy=self._trial_copy)
        watcher, on_loading = watcher_of(code), None
        try:
            enter(self._pulse, PREPARING)
            with watcher.watching(None), blamed(code):
                loading.load(code)
            on_loading = watcher.found()
            with watcher.watching(None):
                hosted = self._build(replace(subject, code=code))
                with suppress(PlayerError):  # It need not cope with this layout, but only with those of its cells.
                    hosted.play_trial()
        finally:
            enter(self._pulse, IDLE)
            # A copy that has kept something from these settings would not read it again for the next.
            if (found := watcher.found()) != on_loading:
                self._trial_copy -= 1
        return found

    def _build(self, subject: Subject) -> "Hosted":
        enter(self._pulse, PREPARING)
        with blamed(subject.code):
            return subject.kind(subject.code, subject.rules, dict(subject.settings), self._pulse)


class Hosted:
    def __init__(self, code: OwnCode, rules: Rules, settings: Mapping[str, Any], pulse: np.ndarray) -> None:
        self._code, self._rules, self._settings, self._pulse = code, rules, settings, pulse
        self._remembers = False

    def remembers(self) -> bool:
        return self._remembers

    def play_trial(self) -> None:
        raise NotImplementedError

    def _settings_after(self, games: tuple[PastGame, ...]) -> Mapping[str, Any]:
        return {**self._settings, PAST: games} if self._remembers else self._settings

    def _playing(self) -> AbstractContextManager[None]:
        enter(self._pulse, PLAYING)
        return blamed(self._code, lambda: game_of(self._pulse))

    def _batch(self, make: Callable[[], np.ndarray]) -> Batch:
        before, began = dice_states(), time.perf_counter()
        with self._playing():
            rows = make()
        enter(self._pulse, IDLE)
        seconds, after = time.perf_counter() - began, dice_states()
        return Batch(rows, seconds, next((name for name in before if before[name] != after[name]), None))


@lru_cache(maxsize=16)
def _compiled_loop(start: Any, choose: Any) -> Any:
    return uncached_kernel(own_loop(start, choose))


class HostedStrategy(Hosted):
    def __init__(self, code: OwnCode, rules: Rules, settings: Mapping[str, Any], pulse: np.ndarray) -> None:
        super().__init__(code, rules, settings, pulse)
        self._remembers = remembers(code, settings)
        self._steps, self._is_for_compiling = steps_of(code, rules, self._settings_after(()))
        self._live: tuple[tuple[np.uint64, int, History], Shooter] | None = None
        """A game that waits for the answer to its last shot."""
        self._is_compiled = False

    def play_trial(self) -> None:
        if not self._is_for_compiling:  # Compiled code can neither import nor read.
            layouts = dealt(self._rules)(stream("trial", "layouts"), 0, 1)
            self.fire(layouts, stream("trial", "shots"), np.arange(1), self._rules.cells, None)

    def is_for_compiling(self) -> bool:
        return self._is_for_compiling

    def fire(self, layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, limit: int, past: Past | None) -> Batch:
        """`past` has a series for each game."""

        def alone(series: int) -> np.ndarray:
            steps = self._steps_after(past and past[series : series + 1], int(numbers[series]))
            return self._calls(steps, layouts[series : series + 1], key, numbers[series : series + 1], limit)

        if not self._is_compiled:  # No game is played, so that compiling counts in no game's time.
            with self._playing():
                self._calls(self._steps, np.zeros((0, len(self._rules.fleet)), np.int16), key, np.arange(0), 1)
            self._is_compiled = True
        self._live = None
        if past and past.games:
            return self._batch(lambda: np.concatenate(list(map(alone, range(len(layouts))))))
        return self._batch(lambda: self._calls(self._steps, layouts, key, numbers, limit))

    def _steps_after(self, past: Past | None, game: int) -> Steps:
        if not (past and past.games):
            return self._steps
        enter(self._pulse, PLAYING, game)
        return steps_of(self._code, self._rules, self._settings_after(past.games_of(self._rules, 0)))[0]

    def _calls(self, steps: Steps, layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, limit: int) -> np.ndarray:
        loop = (_compiled_loop if self._is_for_compiling and not self._code.debug else own_loop)(
            steps.start, steps.choose
        )
        tables, copies = new_tables(self._rules), new_views(self._rules)
        calls = np.full((len(layouts), limit), -1, np.int16)
        own = steps.shown(copies), steps.new_state(), steps.params
        outcome, cell = loop(tables, copies, self._pulse, *own, layouts, key, numbers, calls)
        if outcome == ILLEGAL:
            raise steps.illegal_shot(cell, game_of(self._pulse) or 0)
        if outcome == TAMPERED:
            field = next(name for name in GUARDED if not np.array_equal(copies[name], tables["known"][name]))
            raise Foul(f"it wrote to view.{field}. The view can't be changed: keep what you need in `state`.")
        return calls

    def aim(self, key: np.uint64, game: int, past: Past | None, history: History) -> Square:
        with self._playing():
            shooter = self._shooter(key, game, past, history)
            square = shooter.aim()
        self._live = (key, game, history), shooter
        return square

    def heat(self, key: np.uint64, game: int, past: Past | None, history: History) -> np.ndarray:
        with self._playing():
            return self._shooter(key, game, past, history).heat()

    def _shooter(self, key: np.uint64, game: int, past: Past | None, history: History) -> Shooter:
        """One that has heard these answers. Nothing is kept that can't be made again, so this process can be lost."""

        def choose(*arguments: Any) -> Any:
            enter(self._pulse, PLAYING, game)
            return steps.choose(*arguments)

        live, self._live = self._live, None
        if live and history and live[0] == (key, game, history[:-1]):
            live[1].hear(*history[-1])
            return live[1]
        steps = self._steps_after(past, game)
        shooter = Shooter(replace(steps, choose=choose), key, game)
        for square, answer in history:
            shooter.aim()
            shooter.hear(square, answer)
        return shooter


class HostedPlacement(Hosted):
    def __init__(self, code: OwnCode, rules: Rules, settings: Mapping[str, Any], pulse: np.ndarray) -> None:
        super().__init__(code, rules, settings, pulse)
        self._module = module = loading.load(code)
        self._is_by_place = not (hasattr(module, "sampler") or hasattr(module, "allows"))
        names = ("place",) if self._is_by_place else ("sampler", "allows")
        self._remembers = takes_past([getattr(module, name, None) for name in names], settings)
        settings = self._settings_after(())
        self._sample: Sampler = self._place_each
        if hasattr(module, "STUDIED"):
            raise PlayerError(f"{code.name} has STUDIED, but only built-in placements can study the shooter.")
        if not self._is_by_place:
            self._sample = build_sampler(module, rules, settings)
        elif hasattr(module, "place"):
            check_settings(module.place, 2, settings, code.name)
        else:
            raise PlayerError(f"{code.name} has neither `allows(rules, position)` nor `place(rules, rng)`. Add one.")

    def play_trial(self) -> None:
        self.draw(stream("trial", "layouts"), 0, 1)

    def draw(self, key: np.uint64, first: int, games: int) -> Batch:
        return self._batch(lambda: np.asarray(self._sample(key, first, games), np.int16))

    def hide(self, key: np.uint64, numbers: np.ndarray, past: Past) -> Batch:
        def layout(series: int, game: int) -> np.ndarray:
            enter(self._pulse, PLAYING, game)
            games = past.games_of(self._rules, series)
            if self._is_by_place:
                return encode([self._place(key, game, games)])
            return build_sampler(self._module, self._rules, self._settings_after(games))(key, game, 1)

        return self._batch(
            lambda: np.concatenate([layout(*each) for each in enumerate(numbers.tolist())], dtype=np.int16)
        )

    def _place_each(self, key: np.uint64, first: int, games: int) -> np.ndarray:
        return encode([self._place(key, game) for game in range(first, first + games)])

    def _place(self, key: np.uint64, game: int, games: tuple[PastGame, ...] = ()) -> Layout:
        enter(self._pulse, PLAYING, game)
        try:
            rng = np.random.default_rng([int(key), game])
            ships = self._module.place(self._rules, rng, **self._settings_after(games))
            self._rules.check_layout(layout := tuple(map(_in_whole_numbers, ships)))
        except SettingError as error:
            raise PlayerError(f"{self._code.name} gave an illegal layout in game {game}: {error}") from None
        return layout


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
