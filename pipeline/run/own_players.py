"""Builds users' own shooters and hiders. A run that has none never loads this."""

import os
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pipeline.errors import BadInput
from pipeline.parts import Dependencies, Part
from pipeline.run import programs
from pipeline.support import data_files
from pipeline.support.data_files import DataFile
from pipeline.support.messages import warn
from sim.errors import SettingError
from sim.own_code import OwnCode
from sim.players.own.dependencies import Expected
from sim.players.own.messages import Subject
from sim.players.own.move_by_move import MoveByMove
from sim.players.own.placement import OwnPlacement
from sim.players.own.reading import digest_of
from sim.players.own.strategy import OwnStrategy
from sim.players.own.supervisor import Supervisor
from sim.players.programs.placement import ProgramPlacement
from sim.players.programs.program import Program, Seats
from sim.players.programs.strategy import ProgramStrategy
from sim.rules import Rules

SUPERVISORS = {host: Supervisor(warn) for host in ("strategy", "rival", "placement")}
"""Placements have a host of their own, so that no layout is ever in a strategy's process."""


_this_thread = threading.local()


def strategy_of(part: Part, rules: Rules, host: str = "strategy") -> MoveByMove | ProgramStrategy:
    return _in_this_lane(part, rules) or _shared_strategy(part, rules, "strategy" if part.is_program else host)


def placement_of(part: Part, rules: Rules) -> OwnPlacement | ProgramPlacement:
    return _in_this_lane(part, rules) or _shared_placement(part, rules)


@lru_cache(maxsize=32)
def _shared_strategy(part: Part, rules: Rules, host: str) -> MoveByMove | ProgramStrategy:
    if part.is_program:
        return programs.strategy_of(part, rules)
    return (MoveByMove if part.is_recorded else OwnStrategy)(SUPERVISORS[host], _subject(part, rules), built_in)


@lru_cache(maxsize=32)
def _shared_placement(part: Part, rules: Rules) -> OwnPlacement | ProgramPlacement:
    if part.is_program:
        return programs.placement_of(part, rules)
    return OwnPlacement(SUPERVISORS["placement"], _subject(part, rules))


def _in_this_lane(part: Part, rules: Rules) -> Any:
    return part.is_recorded and hasattr(_this_thread, "player") and _this_thread.player(part, rules)


def play_apart(
    lane: int, seats: Seats, supervisor: Callable[[Part], Supervisor], calling: AbstractContextManager[None]
) -> None:
    """Gives this thread a copy of its own of each recorded player. `calling` is entered for each call on one."""

    def player(part: Part, rules: Rules) -> MoveByMove | Program:
        made: MoveByMove | Program
        if part.is_program:
            made = (programs.strategy_of if part.group == "strategy" else programs.placement_of)(part, rules)
            made.seats = seats
        else:
            subject = _subject(part, rules)
            made = MoveByMove(supervisor(part), replace(subject, code=replace(subject.code, copy=lane)), built_in)
        made.calling = calling
        return made

    _this_thread.player = cache(player)


def built_in(name: str, settings: Mapping[str, Any], rules: Rules) -> tuple[str, dict[str, Any]]:
    return _built_in(name, tuple(settings.items()), rules)


@lru_cache(maxsize=64)  # Each lane asks for itself.
def _built_in(name: str, settings: tuple[tuple[str, Any], ...], rules: Rules) -> tuple[str, dict[str, Any]]:
    from pipeline.config.variants import built_in_strategy  # A worker needs Hydra only for this.

    try:
        part = built_in_strategy(name, dict(settings), rules)
    except BadInput as error:
        raise SettingError(f"view.built_in can't give what it was asked for. {error}") from None
    return part.module, part.options


def _trial_subject(part: Part, rules: Rules) -> Subject:
    return Subject(part.group == "strategy", _code_here(part), rules, tuple(_settings_here(part).items()))


def _subject(part: Part, rules: Rules) -> Subject:
    """Returns the code with all that its trial game has shown it to depend on."""
    subject, found = _trial_subject(part, rules), dependencies_of(part, rules)
    code = replace(subject.code, folder=_folder_for(subject.code, found), helpers=found.helpers)
    if part.is_recorded:  # It has had no trial game, so what it reads as it plays is not known.
        return replace(subject, code=code)
    files: dict[str, str | None] = {code.located(file.name): file.digest for file in found.files}
    files |= dict.fromkeys([*found.uncopied, *_listed(part)])
    return replace(subject, code=code, expected=Expected(tuple(files.items()), found.is_complete))


def _folder_for(code: OwnCode, found: Dependencies) -> str:
    """Returns the user's own folder, unless it is on another machine or a file has changed since the trial."""
    if all(digest_of(code.located(file.name)) == file.digest for file in found.files):
        return code.folder
    return str(data_files.folder_with(found.files, code.path))


def dependencies_of(part: Part, rules: Rules) -> Dependencies:
    """The driver finds them in a trial game. They stay with the part, so a worker is told them."""
    if rules not in part.dependencies:
        part.dependencies[rules] = programs.UNSEEN if part.is_program else _found_in_trial(part, rules)
    return part.dependencies[rules]


def _found_in_trial(part: Part, rules: Rules) -> Dependencies:
    subject, supervisor = _trial_subject(part, rules), SUPERVISORS[part.group]
    player = OwnStrategy(supervisor, subject, built_in) if subject.is_strategy else OwnPlacement(supervisor, subject)
    code, listed, found = subject.code, _listed(part), player.dependencies()
    copied = [path for path in found.files if path not in listed]
    uncopied = [path for path in found.other_files if path not in listed]
    if sum(map(os.path.getsize, copied)) > data_files.MAX_BYTES:
        copied, uncopied = [], [*copied, *uncopied]
    for path in uncopied:
        if not path.startswith(os.path.expanduser("~/.")):  # Those are libraries' settings and caches.
            _warn_of_file(code.name, path, code.run_id)
    files = tuple(
        DataFile.kept(os.path.relpath(path, code.folder), Path(path).read_bytes(), Path(path)) for path in copied
    )
    has_secrets = bool(part.secrets or code.secrets)
    return Dependencies(
        found.helpers, files, tuple(uncopied), not (found.uses_other_libraries or uncopied or has_secrets)
    )


@lru_cache(maxsize=64)
def _warn_of_file(name: str, path: str, _run_id: str) -> None:
    warn(
        f"{name} reads {path}, which is outside the working folder or too large to copy. Other machines, and a rerun, "
        "will need it at that path. To take it along, make its name a setting and list that under `files:`."
    )


def _listed(part: Part) -> list[str]:
    return [str(file.path) for file in (*part.data_files, part.pickle) if file]


def _code_here(part: Part) -> OwnCode:
    assert part.own
    return replace(part.own, pickle=str(part.pickle.path)) if part.pickle else part.own


def _settings_here(part: Part) -> dict[str, Any]:
    """Returns the settings with their secrets, and with the paths of this machine's copies of data files."""
    paths = {
        key: tuple(str(file.path) for file in each) if isinstance(each, tuple) else str(each.path)
        for key, each in part.files
    }
    return part.options | dict(part.secrets) | paths
