"""Answers the supervisor's requests, inside the host. Under `debug=true`, it does so in the supervisor's process."""

import os
import sys
import threading
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import replace
from functools import cache, lru_cache
from types import ModuleType
from typing import Any, NamedTuple

from sim.compiling.internals import around_compiling
from sim.engine.rng import stream
from sim.errors import PlayerError, SettingError
from sim.own_code import OwnCode
from sim.players.host_process import this_thread
from sim.players.own import generators, loading
from sim.players.own.blame import blamed
from sim.players.own.dependencies import Found, watcher_of
from sim.players.own.hosted import Hosted
from sim.players.own.hosted_placement import HostedPlacement
from sim.players.own.hosted_strategy import HostedStrategy
from sim.players.own.link import Link
from sim.players.own.messages import Activity, Outcome, Subject


class Surroundings(NamedTuple):
    """A host outlasts a command, so it takes these from each new one."""

    folder: str
    search_path: list[str]
    environment: dict[str, str]


def serve(surroundings: Surroundings | None, subject: Subject, method: str, *arguments: Any) -> Outcome:
    """Answers one request. This is the function that the supervisor has the host run."""
    if threading.current_thread() is not threading.main_thread():
        with _setting_up:
            _set_up_lanes(surroundings, subject.code)
    elif surroundings:
        _move_into(surroundings)
    try:
        return Outcome(_server().answer(subject, method, *arguments))
    except (PlayerError, SettingError) as error:
        return Outcome(fault=type(error)(str(error)))


def _move_into(surroundings: Surroundings) -> None:
    with suppress(OSError):
        os.chdir(surroundings.folder)
    sys.path[:] = surroundings.search_path
    os.environ.clear()
    os.environ.update(surroundings.environment)


_setting_up = threading.Lock()
_for_good: list[ExitStack] = []


def _set_up_lanes(surroundings: Surroundings | None, code: OwnCode) -> None:
    """All the lanes of a host run one strategy. Any helper that it imports only as it plays is shared among them."""
    if surroundings and not _for_good:
        _move_into(surroundings)
        _for_good.append(ExitStack())
        _for_good[0].enter_context(watcher_of(replace(code, copy=-1)).modules.active())


def _server() -> "Server":
    def ask(question: Any) -> Any:
        caller.send(question)
        caller.wait()
        return caller.receive()

    caller = this_thread.caller
    if not hasattr(this_thread, "server"):
        _excuse_compiling()
        this_thread.server = Server(Link(caller.send, ask))
    return this_thread.server


@cache
def _excuse_compiling() -> None:
    """Code is compiled when it is first called, which may be during a move, but that time is not the player's."""

    def compiling() -> AbstractContextManager[None]:
        return this_thread.server.link.during(Activity.COMPILING) if hasattr(this_thread, "server") else nullcontext()

    around_compiling(compiling)


def _seed_for(step: str, code: OwnCode) -> None:
    if not code.is_recorded:  # Other lanes may be playing, and would then all draw the same numbers.
        generators.seed(stream(step), 0)


class Server:
    def __init__(self, link: Link) -> None:
        self.link = link
        self._built = lru_cache(maxsize=6)(self._build)  # It keeps few, because each may hold a large model.
        self._trial_copy = -1

    def answer(self, subject: Subject, method: str, *arguments: Any) -> Any:
        if method == "dependencies":
            return self._dependencies(subject)
        with nullcontext() if _for_good else watcher_of(subject.code).watching(subject.expected):
            return getattr(self._built(subject), method)(*arguments)

    def _dependencies(self, subject: Subject) -> Found:
        """Finds what the code imports and reads as it loads, prepares and plays one game. Recorded code plays none."""
        code = replace(subject.code, copy=self._trial_copy)
        watcher, on_loading = watcher_of(code), None
        try:
            with watcher.watching(None):
                self._load(code)
            on_loading = watcher.found()
            with watcher.watching(None):
                hosted = self._build(replace(subject, code=code))
                with suppress(PlayerError):  # It need not cope with this layout, but only with those of its cells.
                    if not code.is_recorded:
                        hosted.play_trial()
        finally:
            # A copy that has kept something from these settings would not read it again for the next.
            if (found := watcher.found()) != on_loading:
                self._trial_copy -= 1
        return found

    def _load(self, code: OwnCode) -> ModuleType:
        with self.link.during(Activity.PREPARING), blamed(code):
            _seed_for("loading", code)
            if not _for_good:
                return loading.load(code)
            with _setting_up, watcher_of(code).modules.active():  # Each lane gets its own copy of each helper.
                return loading.load(code)

    def _build(self, subject: Subject) -> Hosted:
        module = self._load(subject.code)
        with self.link.during(Activity.PREPARING), blamed(subject.code):
            _seed_for("preparing", subject.code)
            return (HostedStrategy if subject.is_strategy else HostedPlacement)(subject, module, self.link)
