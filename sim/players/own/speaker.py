"""Runs an entrant's `shooter.py` and `placer.py` as a program, so that nothing but lines ever leaves its sandbox.

It knows a few lines beyond the usual ones. `load` has it load the files afresh, and it replies `ready`. In a series,
`hunted` and `hidden` tell it of a finished game, and `turn` tells a shooter that sees the race how large its turn is.
In place of any reply, it may send `fault`, a kind and a message.
"""

import gc
import json
import os
import sys
import tokenize
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache, partial
from itertools import count
from typing import Any

import numpy as np

from sim.engine.past import Past, PastGame
from sim.errors import PlayerError
from sim.game.player import ONE_SHOT, Start, Turn
from sim.own_code import OwnCode
from sim.players.live import LocalShooter
from sim.players.own import generators, loading
from sim.players.own.blame import Foul, blamed
from sim.players.own.dependencies import watcher_of
from sim.players.own.hosted_placement import HostedPlacement
from sim.players.own.hosted_strategy import HostedStrategy
from sim.players.own.link import Link
from sim.players.own.messages import Subject
from sim.players.own.move_by_move import BuiltIns, lend
from sim.players.own.plain_view import PlainView
from sim.players.programs import lines
from sim.players.steps import Steps
from sim.rules import CLASSIC_TURNS, NOWHERE, Answer, Rules, layout_text, square_name

LOAD, READY, FAULT, HUNTED, HIDDEN, TURN = "load", "ready", "fault", "hunted", "hidden", "turn"
SHOOTER, PLACER = "shooter.py", "placer.py"
_LONGEST_MESSAGE = 300
_VIEW_PARTS = ("board", "open", "counts", "afloat", "history", "observation", "rng")


def about_past(word: str, game: PastGame) -> str:
    return f"{word} {layout_text(game.layout)} / {' '.join(map(square_name, game.shots))}"


def speak(description: str, built_ins: BuiltIns) -> None:
    """Answers lines until they end. What the entrant itself prints goes to standard error, and it can read nothing."""
    requests, replies = os.fdopen(os.dup(0)), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    speaker = _Speaker(built_ins, **json.loads(description))
    fault = None
    for line in requests:
        fault = None if line.startswith(("game", LOAD)) else fault
        try:
            reply = fault or speaker.answer(line.strip())
        except BaseException as error:
            reply = fault = speaker.fault(error)
        if line.startswith(("shoot", lines.PLACE, LOAD)):  # A fault waits for the next question.
            os.write(replies, f"{reply}\n".encode())


def warm_up(rules: Rules) -> None:
    """Compiles, or loads from the cache, what any plain strategy may use. That time is then nobody's."""

    def choose(views: np.ndarray, state: None, params: None) -> int:
        view = PlainView(rules, views, lambda name, settings: sys.exit())
        for part in _VIEW_PARTS:
            getattr(view, part)
        return view.random_below(1)

    key, steps = np.uint64(0), Steps("", rules, lambda *_: None, choose, None, None, lambda: None, lambda views: views)
    generators.seed(key, 0)
    shooter = LocalShooter.for_game(steps, key, 0)
    shooter.volley(Turn(is_blind=True))
    for answer in (Answer(hit=False, wasted=True), Answer(hit=False)):
        shooter.hear((0, 0), answer)


class _Speaker:
    def __init__(
        self, built_ins: BuiltIns, rules: dict[str, Any], files: Sequence[str], settings: Any, declared: dict[str, Any]
    ) -> None:
        self._rules = Rules.from_identity(rules)
        self._lend, self._files, self._declared = partial(lend, built_ins, self._rules), files, declared
        self._settings = tuple((key, tuple(each) if isinstance(each, list) else each) for key, each in settings.items())
        self._names = {square: square_name(square) for square in self._rules.squares()} | {NOWHERE: "?"}
        self._copies, self._helpers = count(), ExitStack()
        self._modules: list[str] = []
        self._past: dict[str, list[PastGame]] = {}
        self._player: LocalShooter | None = None
        self._turns, self._turn = CLASSIC_TURNS, ONE_SHOT
        self._meeting: Start | None = None
        self._running, self._key = OwnCode(files[0], ""), np.uint64(0)
        """The code that a fault is blamed on."""
        self._heard = cache(partial(lines.read_shot, self._rules))
        warm_up(self._rules)
        gc.freeze()  # Collecting the entrant's earlier copies is then quick.

    def answer(self, line: str) -> str | None:
        """The lines of every shot come first, since they must be quick."""
        word, _, rest = line.partition(" ")
        if word == lines.ANSWER:
            (self._player or self._start()).hear(*self._heard(rest))
            return None
        if word == "shoot":
            player = self._player or self._start()
            if self._turns.is_blind:
                return " ".join(self._names[square] for square in player.volley(Turn(int(rest), is_blind=True)))
            return self._names[player.shoot(self._turn)]
        if word == LOAD:
            return self._load()
        if word == lines.PLACE:
            self._running = self._codes[PLACER]
            layouts, _ = self._placer.place(self._key, np.arange(1), self._past_of(HIDDEN))
            return layout_text(self._rules.decode(layouts[0]))
        if word == "game":
            self._key, self._player = np.uint64(rest.removeprefix("seed=")), None
            self._turns, self._turn, self._meeting = CLASSIC_TURNS, ONE_SHOT, None
        elif word == lines.WATCH:
            (self._player or self._start()).watch(*self._heard(rest))
        elif word == lines.WASTED:
            (self._player or self._start()).hear(NOWHERE, Answer(hit=False, wasted=True))
        elif word == lines.DUEL:
            self._meeting = lines.read_duel(self._rules, rest)
            self._turns = self._meeting.turns
        elif word == TURN:
            size, fired = map(int, rest.split())
            self._turn = Turn(size, fired)
        elif word in self._past:
            layout, _, shots = rest.partition("/")
            squares = tuple(map(self._rules.parse_square, shots.split()))
            self._past[word].append(PastGame(self._rules.parse_layout(layout), squares))
        return None

    def _load(self) -> str:
        copy, link = next(self._copies), Link(tell=lambda progress: None, ask=self._lend)
        self._codes = {
            name: OwnCode(name, _source(name), name, folder=os.getcwd(), copy=copy, **self._declared)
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
                    self._start().shoot()
        return READY

    def _unload(self) -> None:
        """Frees the earlier copy, which would count against the entrant's memory. Compiled code is kept."""
        self._helpers.close()
        if not (hasattr(self, "_shooter") and self._shooter.is_for_compiling()):
            for name in self._modules:
                sys.modules.pop(name, None)
        self._modules, self._player = [], None
        for name in ("_shooter", "_placer"):
            vars(self).pop(name, None)
        loading.load.cache_clear()
        watcher_of.cache_clear()
        gc.collect()

    def _past_of(self, word: str) -> Past | None:
        return Past.of(self._rules, self._past[word]) if self._past[word] else None

    def _start(self) -> LocalShooter:
        """Begins the shooter's game."""
        self._running = self._codes[SHOOTER]
        generators.seed(self._key, 1)
        steps = self._shooter.steps_after(self._past_of(HUNTED) if self._shooter.remembers() else None, 0)
        self._player = LocalShooter.for_game(steps, self._key, 0, is_numbered=False)
        if self._meeting:
            self._player.meet(self._meeting)
        return self._player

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
