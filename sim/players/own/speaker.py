"""Runs an entrant's `shooter.py` and `placer.py` as a program, so that nothing but lines ever leaves its sandbox.

It knows a few lines beyond the usual ones. `load` has it load the files afresh, and it replies `ready`. In a series,
`hunted` and `hidden` tell it of a finished game. In place of any reply, it may send `fault`, a kind and a message.
"""

import gc
import json
import os
import sys
import tokenize
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from sim.compiling.jit import kernel
from sim.engine.past import Past, PastGame
from sim.engine.rng import game_key
from sim.engine.view import HIT, MISS, SUNK, UNKNOWN, begin, hear, new_views
from sim.errors import PlayerError, SettingError
from sim.own_code import OwnCode
from sim.players.own import generators, loading
from sim.players.own.blame import NOT_A_SQUARE, Foul, blamed
from sim.players.own.dependencies import watcher_of
from sim.players.own.hosted_placement import HostedPlacement
from sim.players.own.hosted_strategy import HostedStrategy
from sim.players.own.link import Link
from sim.players.own.messages import BuiltInWanted, Subject
from sim.players.own.move_by_move import BuiltIns
from sim.players.own.plain_view import PlainView
from sim.players.programs import lines
from sim.rules import Rules, layout_text, square_code, square_name

LOAD, READY, FAULT, HUNTED, HIDDEN = "load", "ready", "fault", "hunted", "hidden"
SHOOTER, PLACER = "shooter.py", "placer.py"
_LONGEST_MESSAGE = 300
_OUTCOMES = {"miss": MISS, "hit": HIT, "sunk": SUNK}
_VIEW_PARTS = ("board", "open", "counts", "afloat", "history", "observation", "rng")


def about_past(word: str, game: PastGame) -> str:
    return f"{word} {layout_text(game.layout)} / {' '.join(map(square_name, game.shots))}"


def speak(description: str, built_ins: BuiltIns) -> None:
    """Answers lines until they end. What the entrant itself prints goes to standard error, and it can read nothing."""
    requests, replies = os.fdopen(os.dup(0)), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    speaker = _Speaker(built_ins, **json.loads(description))
    for line in requests:
        try:
            reply = speaker.answer(line)
        except BaseException as error:
            reply = speaker.fault(error)
        if reply:
            os.write(replies, f"{reply}\n".encode())


def warm_up(rules: Rules) -> None:
    """Compiles, or loads from the cache, what any plain strategy may use. That time is then nobody's."""
    views, key = new_views(rules), np.uint64(0)
    generators.seed(key, 0)
    _begin(views, key)
    _hear(views, 0, MISS, UNKNOWN)
    view = PlainView(rules, views, lambda name, settings: sys.exit())
    for part in _VIEW_PARTS:
        getattr(view, part)
    view.random_below(1)


class _Speaker:
    def __init__(
        self, built_ins: BuiltIns, rules: dict[str, Any], files: Sequence[str], settings: Any, compiled: bool | None
    ) -> None:
        self._rules = Rules.from_identity(rules)
        self._built_ins, self._files, self._compiled = built_ins, files, compiled
        self._settings = tuple((key, tuple(each) if isinstance(each, list) else each) for key, each in settings.items())
        self._names = {square_code(square): square_name(square) for square in self._rules.squares()}
        self._views, self._copies, self._helpers = new_views(self._rules), count(), ExitStack()
        self._modules: list[str] = []
        self._past: dict[str, list[PastGame]] = {}
        self._choose: Callable[[], Any] | None = None
        self._running, self._key = OwnCode(files[0], ""), np.uint64(0)
        """The code that a fault is blamed on."""
        self._heard = cache(self._read_answer)
        warm_up(self._rules)
        gc.freeze()  # Collecting the entrant's earlier copies is then quick.

    def answer(self, line: str) -> str | None:
        """The lines of every shot come first, since they must be quick."""
        if line.startswith(lines.ANSWER):
            return _hear(self._views, *self._heard(line))
        if line.startswith(lines.SHOOT):
            if (name := self._names.get((self._choose or self._start)())) is None:
                raise PlayerError(f"{SHOOTER}: {NOT_A_SQUARE}")
            return name
        word, _, rest = line.strip().partition(" ")
        if word == LOAD:
            return self._load()
        if word == lines.PLACE:
            self._running = self._codes[PLACER]
            layouts, _ = self._placer.place(self._key, np.arange(1), self._past_of(HIDDEN))
            return layout_text(self._rules.decode(layouts[0]))
        if word == "game":
            self._key, self._choose = np.uint64(rest.removeprefix("seed=")), None
        elif word in self._past:
            layout, _, shots = rest.partition("/")
            squares = tuple(map(self._rules.parse_square, shots.split()))
            self._past[word].append(PastGame(self._rules.parse_layout(layout), squares))
        return None

    def _read_answer(self, line: str) -> tuple[int, int, int]:
        _, square, outcome, *more = line.split()
        ship = int(more[0].removeprefix("ship=")) - 1 if more else UNKNOWN
        return square_code(self._rules.parse_square(square)), _OUTCOMES[outcome], ship

    def _load(self) -> str:
        copy, link = next(self._copies), Link(tell=lambda progress: None, ask=self._lend)
        self._codes = {
            name: OwnCode(name, _source(name), name, self._compiled, folder=os.getcwd(), copy=copy)
            for name in self._files
        }
        self._past = {HUNTED: [], HIDDEN: []}
        self._unload()
        self._helpers.enter_context(watcher_of(self._codes[self._files[0]]).modules.active())
        generators.seed(np.uint64(0), 0)
        for name, code in self._codes.items():
            self._running = code
            module = loading.load(code)
            self._modules.append(module.__name__)
            if name == PLACER:
                self._placer = HostedPlacement(Subject(False, code, self._rules, ()), module, link)
            else:
                self._shooter = HostedStrategy(Subject(True, code, self._rules, self._settings), module, link)
                if self._shooter.is_for_compiling():
                    self._start()
        return READY

    def _unload(self) -> None:
        """Frees the earlier copy, which would count against the entrant's memory. Compiled code is kept."""
        self._helpers.close()
        if not (hasattr(self, "_shooter") and self._shooter.is_for_compiling()):
            for name in self._modules:
                sys.modules.pop(name, None)
        self._modules, self._choose = [], None
        for name in ("_shooter", "_placer"):
            vars(self).pop(name, None)
        loading.load.cache_clear()
        watcher_of.cache_clear()
        gc.collect()

    def _lend(self, wanted: BuiltInWanted) -> Any:
        try:
            return self._built_ins(wanted.name, dict(wanted.settings), self._rules)
        except SettingError as error:
            return str(error)

    def _past_of(self, word: str) -> Past | None:
        return Past.of(self._rules, self._past[word]) if self._past[word] else None

    def _start(self) -> Any:
        """Begins the shooter's game, and returns its first shot."""
        self._running = self._codes[SHOOTER]
        generators.seed(self._key, 1)
        steps = self._shooter.steps_after(self._past_of(HUNTED) if self._shooter.remembers() else None, 0)
        _begin(self._views, self._key)
        view, state, params, choose = steps.shown(self._views), steps.new_state(), steps.params, steps.choose
        steps.start(view, state, params)
        self._choose = lambda: choose(view, state, params)
        return self._choose()

    def fault(self, error: BaseException) -> str:
        try:
            with blamed(self._running):
                raise error
        except BaseException as explained:
            message = str(explained)[:_LONGEST_MESSAGE]
        is_memory = isinstance(error, MemoryError) or isinstance(error.__cause__, MemoryError)
        is_illegal = isinstance(error, Foul) or (isinstance(error, PlayerError) and not error.__cause__)
        return f"{FAULT} {'memory' if is_memory else 'illegal' if is_illegal else 'crash'} {json.dumps(message)}"


def _source(name: str) -> str:
    with tokenize.open(name) as file:
        return file.read()


@kernel
def _begin(views: np.ndarray, key: np.uint64) -> None:
    begin(views[0], game_key(key, 0))


@kernel
def _hear(views: np.ndarray, cell: int, answer: int, ship: int) -> None:
    hear(views[0], cell, answer, ship)
