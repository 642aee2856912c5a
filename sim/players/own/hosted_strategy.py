"""A user's strategy, inside the host. It is sent answers, and never a layout."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from sim.compiling.jit import uncached_kernel
from sim.engine.past import Past
from sim.engine.rng import stream
from sim.fast.side_by_side import Views
from sim.players.live import LocalShooter
from sim.players.own import generators
from sim.players.own.blame import Foul
from sim.players.own.forms import remembers, steps_of
from sim.players.own.hosted import Hosted
from sim.players.own.link import Link
from sim.players.own.messages import Activity, BuiltInWanted, Effort, Settings, Subject
from sim.players.steps import Steps

Event = tuple[str, tuple[Any, ...]]
"""A method of a shooter, and its arguments."""
_MOST_WAITING = 8
_QUESTIONS = ("shoot", "volley")


class HostedStrategy(Hosted):
    def __init__(self, subject: Subject, module: ModuleType, link: Link) -> None:
        super().__init__(subject, module, link)
        self._remembers = remembers(self._code, module, self._settings)
        self._built_in = cache(self._prepare_built_in)
        self._steps, self._is_for_compiling = self._steps_of(())
        self._is_compiled = self._is_for_compiling and not self._code.debug
        self._make_room(1)
        self._waiting: dict[np.uint64, tuple[tuple[int, int], tuple[Event, ...], LocalShooter]] = {}
        """On each stream, a game that can go on, with the events that it has had."""

    def _steps_of(self, games: tuple[Any, ...]) -> tuple[Steps, bool]:
        return steps_of(self._code, self._module, self._rules, self._settings_after(games), self._built_in)

    def steps_after(self, past: Past | None, series: int) -> Steps:
        """Code that takes `past` is prepared again for each later game of a series."""
        return self._steps_of(past.games_of(self._rules, series))[0] if past and past.games else self._steps

    def _prepare_built_in(self, name: str, settings: Settings) -> Steps:
        with self._link.during(Activity.PREPARING):
            reply = self._link.ask(BuiltInWanted(name, settings))
            if isinstance(reply, str):
                raise Foul(reply)
            module = import_module(reply[0])
            return Steps.of_ours(name, module, self._rules, reply[1])

    def _make_room(self, games: int) -> None:
        """Views and states are kept from one request to the next, since making them costs as much as a quick game."""
        self._views = Views(self._rules, games)
        self._views.records["race"]["is_seen"] = self._code.sees_race
        self._states = np.zeros(games, self._steps.new_state().dtype) if self._is_compiled else None
        self._seats: list[tuple[Any, Any]] = []
        """The view and the state of each game, as Python code is handed them."""

    def is_for_compiling(self) -> bool:
        return self._is_for_compiling

    def play_trial(self) -> None:
        if not self._is_for_compiling:  # Compiled code can neither import nor read.
            self.play(stream("trial", "shots"), np.arange(1), None)

    def play(self, key: np.uint64, numbers: np.ndarray, past: Past | None) -> Effort:
        """Plays games side by side, and asks the caller to answer each round of shots.

        The global generators are seeded for the first game. So the others are sound only if nothing draws on those.
        """
        game, has_company = int(numbers[0]), len(numbers) > 1
        if len(numbers) > len(self._views.records):
            self._make_room(2 ** (len(numbers) - 1).bit_length())
        with self._playing(None):
            self._compile()
        with self._playing(game):
            generators.seed(key, game)
            if has_company:
                first_draws = generators.draw()
                generators.seed(key, game)
            began, waited = time.perf_counter(), 0.0
            self._views.begin(key, numbers)
            choose_all = self._start_all(len(numbers), past)
            while len(self._views.in_play):
                choose_all()
                asked = time.perf_counter()
                answers = self._link.ask(self._views.squares.tobytes())
                waited += time.perf_counter() - asked
                self._views.hear(answers)
            seconds = time.perf_counter() - began
            return Effort(seconds - waited, seconds, has_company and generators.draw() != first_draws)

    def _compile(self) -> None:
        """Runs the compiled loop on no games, so that compiling counts in no game's time."""
        if self._is_compiled:
            loop, nothing = _compiled_loop(self._steps.start, self._steps.choose), np.arange(0)
            loop(self._views.records, self._states, self._steps.params, nothing, nothing, False)

    def _start_all(self, games: int, past: Past | None) -> Callable[[], None]:
        """Starts so many games. Returns a function that writes down the next shot of each one that is in play."""
        views, steps = self._views, self._steps
        if self._is_compiled and not (past and past.games):
            loop = partial(_compiled_loop(steps.start, steps.choose), views.records, self._states, steps.params)
            loop(views.in_play, views.squares, True)
            return lambda: loop(views.in_play, views.squares, False)

        for row in range(len(self._seats), games):
            self._seats.append((steps.shown(views.records[row : row + 1]), steps.new_state()))
        choosers = []
        for row, (view, state) in enumerate(self._seats[:games]):
            steps = self.steps_after(past, row)
            steps.start(view, state, steps.params)
            choosers.append(partial(steps.choose, view, state, steps.params))

        def choose_all() -> None:
            views.squares[views.in_play] = [choosers[row]() for row in views.in_play.tolist()]

        return choose_all

    def play_on(self, key: np.uint64, game: int, past: Past | None, events: tuple[Event, ...]) -> Any:
        """Brings one game of the plain match up to its last event, and returns the reply to that.

        The game can always be made again from its events, so the host can be lost.
        """
        with self._playing(game):
            shooter, done = self._shooter(key, game, past, events)
            for number, (name, arguments) in enumerate(events[done:], done + 1):
                # A recorded strategy is not asked again: it may cost money, and would not choose the same.
                if number == len(events) or not (self._code.is_recorded and name in _QUESTIONS):
                    reply = getattr(shooter, name)(*arguments)
        if name != "heat":
            self._waiting[key] = (self._epoch(), game), events, shooter
        if len(self._waiting) > _MOST_WAITING:
            del self._waiting[next(iter(self._waiting))]
        return reply

    def _epoch(self) -> int:
        """A game can go on while this stays the same. A recorded one need not keep its place in the generators."""
        return 0 if self._code.is_recorded else generators.times_seeded

    def _shooter(
        self, key: np.uint64, game: int, past: Past | None, events: tuple[Event, ...]
    ) -> tuple[LocalShooter, int]:
        """Returns the game's shooter, and how many of the events it has had."""

        def choose(*arguments: Any) -> Any:
            self._link.report(Activity.PLAYING, game)  # Each choice has the whole time limit.
            return steps.choose(*arguments)

        if waiting := self._waiting.pop(key, None):
            which, had, shooter = waiting
            if which == (self._epoch(), game) and len(had) < len(events) and events[: len(had)] == had:
                return shooter, len(had)
        generators.seed(key, game)
        steps = self.steps_after(past, 0)
        return LocalShooter.for_game(replace(steps, choose=choose), key, game), 0


@lru_cache(maxsize=16)
def _compiled_loop(start: Any, choose: Any) -> Any:
    def for_each_game(
        views: np.ndarray, states: np.ndarray, params: Any, rows: np.ndarray, squares: np.ndarray, is_start: bool
    ) -> None:
        for row in rows:
            if is_start:
                start(views[row], states[row], params)
            else:
                squares[row] = choose(views[row], states[row], params)

    return uncached_kernel(for_each_game)
