"""An entrant as a player. It has a process for its Python files, one for its command, or both."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress

from pipeline.config.entrants import PLACER, SHOOTER, Entrant
from pipeline.config.tournament import Limits
from pipeline.run.entries.faults import Forfeit
from pipeline.run.entries.guarded import Guarded
from pipeline.run.entries.sandbox import Sandbox, python_path
from pipeline.support.spelling import show
from sim.compiling.jit import cache_folder
from sim.engine.past import PastGame
from sim.errors import SettingError
from sim.game.player import ONE_SHOT, Player, Start, Turn
from sim.players.own import speaker
from sim.players.programs import lines
from sim.players.programs.replies import BadReply, Replies
from sim.rules import Answer, Layout, Rules, Square

SECONDS_TO_LOAD, SECONDS_TO_START = 20.0, 5.0
"""Python files are given the first to load, and a command the second for its first reply."""
_BOOT = """
import os, shutil, sys
description, cache, *sys.path[:] = sys.argv[1:]
copy = os.path.expanduser(os.path.join("~/.cache/battleship", os.path.basename(cache)))
shutil.copytree(cache, copy, copy_function=os.symlink)  # Numba reads only a cache that it could write to.
from pipeline.run.own_players import built_in
from sim.players.own.speaker import speak
speak(description, built_in)
"""


class _Python:
    """The process for its Python files. Starting one takes seconds, so it lasts, and loads them afresh instead."""

    def __init__(self, entrant: Entrant, rules: Rules, sandbox: Sandbox, limits: Limits) -> None:
        files = [f"{role}.py" for role in entrant.roles if role not in entrant.of_command]
        settings = {} if SHOOTER in entrant.of_command else dict(entrant.settings)
        described = json.dumps(
            {"rules": rules.identity, "files": files, "settings": settings, "declared": dict(entrant.declared)}
        )
        words = [sys.executable, "-P", "-s", "-u", "-c", _BOOT, described, str(cache_folder()), *python_path()]
        self._starting = entrant, words, sandbox, limits
        self.talk: Guarded | None = None
        self._told: int | None = None
        """How many lines of the series' past it has had since it loaded the files."""

    def forget(self) -> None:
        self._told = None

    def ready(self, past: Sequence[str], in_series: bool) -> Guarded:
        if not (self.talk and self.talk.is_open):
            self.talk, self._told = Guarded(*self._starting), None
        if self._told is None:
            try:
                _unless_fault(self.talk, self.talk.ask_off_the_clock(speaker.LOAD, SECONDS_TO_LOAD))
            except Forfeit as forfeit:
                self.talk.close()
                raise Forfeit("start", forfeit.fault.detail, was_stopped=True) from None
        for line in past[self._told or 0 :]:
            self.talk.tell(line, is_shown=False)
        self._told = len(past)
        return self.talk

    def ask(self, line: str) -> str:
        assert self.talk
        return _unless_fault(self.talk, self.talk.ask(line))


def _unless_fault(talk: Guarded, reply: str) -> str:
    if not reply.startswith(speaker.FAULT):
        return reply
    kind, _, message = reply.removeprefix(speaker.FAULT).strip().partition(" ")
    with suppress(ValueError, RecursionError):
        message = str(json.loads(message)).encode(errors="replace").decode()
    if kind == "memory":  # What it has filled is freed only with its process.
        talk.close()
    raise talk.forfeit(kind if kind in ("illegal", "memory") else "crash", message, shows_exchange=False)


class _Program:
    """The process for its command. It forgets by being ended."""

    def __init__(self, entrant: Entrant, rules: Rules, sandbox: Sandbox, limits: Limits) -> None:
        self._starting, self._rules, self._settings = (
            (entrant, entrant.command, sandbox, limits),
            rules,
            entrant.settings,
        )
        self.talk: Guarded | None = None
        self._is_new = True

    def forget(self) -> None:
        if self.talk:
            self.talk.close()

    def ready(self, past: Sequence[str], in_series: bool) -> Guarded:
        if not (self.talk and self.talk.is_open):
            self.talk, self._is_new = Guarded(*self._starting), True
            self.talk.tell(lines.about_rules(self._rules))
            for name, value in self._settings:
                self.talk.tell(lines.about_setting(name, show(value)), is_shown=False)
            if in_series:
                self.talk.tell(lines.SERIES, is_shown=False)
        return self.talk

    def ask(self, line: str) -> str:
        assert self.talk
        if not self._is_new:
            return self.talk.ask(line)
        self._is_new = False
        return self.talk.ask_off_the_clock(line, SECONDS_TO_START)


class Entry(Player):
    """`begin`, `place` and `shoot` raise Forfeit. The next game then starts any process again that had to be ended."""

    def __init__(self, entrant: Entrant, rules: Rules, sandbox: Sandbox, limits: Limits) -> None:
        kinds = {role: _Program if role in entrant.of_command else _Python for role in entrant.roles}
        processes = {kind: kind(entrant, rules, sandbox, limits) for kind in kinds.values()}
        self._rules, self._processes = rules, list(processes.values())
        self._of_role = {role: processes[kind] for role, kind in kinds.items()}
        self._replies, self._sees_race = Replies(rules), dict(entrant.declared).get("sees_race", False)
        self._past: list[str] = []
        self._watchers: list[Guarded] = []
        self._in_series = False

    def forget(self, *, in_series: bool = False) -> None:
        """What it plays next then depends on nothing that it has played."""
        self._past, self._in_series = [], in_series
        for process in self._processes:
            process.forget()

    def begin(self, game: int, line: str) -> None:
        """`line` has the game's seed."""
        self._called: set[Square] = set()
        self._seed = line
        self._watchers = []
        for process in self._processes:
            talk = process.ready(self._past, self._in_series)
            talk.turn_to(game)
            talk.tell(line)
            self._watchers += (
                [talk]
                if isinstance(process, _Program) or (self._sees_race and process is self._of_role.get(SHOOTER))
                else []
            )
            if process is self._of_role.get(SHOOTER):
                self._shooter, self._talk = process, talk

    def place(self) -> Layout:
        process = self._of_role[PLACER]
        reply = process.ask(lines.PLACE)
        try:
            return self._rules.parse_layout(reply)
        except SettingError as error:
            assert process.talk
            raise process.talk.fault("gave an illegal layout", str(error)[:200]) from None

    def meet(self, start: Start) -> None:
        """Python needs it only to see the race, or to know that volleys are blind."""
        is_needed = start.turns.is_blind and SHOOTER in self._of_role
        for talk in {*self._watchers, self._talk} if is_needed else self._watchers:
            talk.tell(lines.about_duel(start))

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        if self._sees_race and isinstance(self._shooter, _Python):
            self._talk.tell(f"{speaker.TURN} {turn.size} {turn.fired}", is_shown=False)
        try:
            return self._replies.shot(self._shooter.ask, self._called)
        except BadReply as bad:
            raise self._forfeit(bad) from None

    def volley(self, turn: Turn) -> list[Square]:
        try:
            return self._replies.volley(self._shooter.ask, self._called, turn.size - turn.fired, self._seed)
        except BadReply as bad:
            raise self._forfeit(bad) from None

    def _forfeit(self, bad: BadReply) -> Forfeit:
        if bad.is_in_step:
            return self._talk.forfeit("illegal", f"It {bad.what}.")
        return self._talk.fault(bad.what, bad.remedy)

    def hear(self, square: Square, answer: Answer) -> None:
        self._called.add(square)
        self._talk.tell(lines.about_shot(lines.ANSWER, square, answer))

    def watch(self, square: Square, answer: Answer) -> None:
        for talk in self._watchers:
            talk.tell(lines.about_shot(lines.WATCH, square, answer))

    def end(self, hunted: PastGame, hidden: PastGame) -> None:
        for talk in self._watchers:
            talk.tell(lines.END)
        if self._in_series:
            self._past += [speaker.about_past(speaker.HUNTED, hunted), speaker.about_past(speaker.HIDDEN, hidden)]

    def close(self) -> None:
        for process in self._processes:
            if process.talk:
                process.talk.close()
