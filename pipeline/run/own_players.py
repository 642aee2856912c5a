"""Builds users' own shooters and hiders, around this process's one enclosure. Runs without any never load this."""

import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pipeline.parts import Dependencies, Part
from pipeline.support import data_files
from pipeline.support.data_files import DataFile
from pipeline.support.messages import warn
from sim.own_code import OwnCode
from sim.plugins.own.dependencies import Expected
from sim.plugins.own.enclosure import Enclosure
from sim.plugins.own.players import OwnPlacement, OwnStrategy
from sim.plugins.own.reading import digest_of
from sim.rules import Rules

Player = TypeVar("Player", OwnStrategy, OwnPlacement)
ENCLOSURE = Enclosure(warn)


@lru_cache(maxsize=32)
def strategy_of(part: Part, rules: Rules) -> OwnStrategy:
    return _player(OwnStrategy, part, rules)


@lru_cache(maxsize=32)
def placement_of(part: Part, rules: Rules) -> OwnPlacement:
    return _player(OwnPlacement, part, rules)


def _player(kind: type[Player], part: Part, rules: Rules) -> Player:
    code, settings = _code_here(part), _settings_here(part)
    found: Dependencies = dependencies_of(part, rules)
    code = replace(code, folder=_folder_for(code, found))
    files: dict[str, str | None] = {code.located(file.name): file.digest for file in found.files}
    files |= dict.fromkeys([*found.uncopied, *_listed(part)])
    expected = Expected(tuple(files.items()), found.is_complete)
    return kind(ENCLOSURE, replace(code, helpers=found.helpers), rules, settings, expected)


def _folder_for(code: OwnCode, found: Dependencies) -> str:
    """The user's own, unless it is on another machine or a file in it has changed since the trial."""
    if all(digest_of(code.located(file.name)) == file.digest for file in found.files):
        return code.folder
    return str(data_files.folder_with(found.files, code.path))


def dependencies_of(part: Part, rules: Rules) -> Dependencies:
    """The driver finds them in a trial game. They stay with the part, so a worker is told them."""
    if rules not in part.dependencies:
        part.dependencies[rules] = _found_in_trial(part, rules)
    return part.dependencies[rules]


def _found_in_trial(part: Part, rules: Rules) -> Dependencies:
    code, listed = _code_here(part), _listed(part)
    kind = OwnStrategy if part.group == "strategy" else OwnPlacement
    found = kind(ENCLOSURE, code, rules, _settings_here(part), None).dependencies()
    copied = [path for path in found.files if path not in listed]
    uncopied = [path for path in found.other_files if path not in listed]
    if sum(map(os.path.getsize, copied)) > data_files.MAX_BYTES:
        copied, uncopied = [], [*copied, *uncopied]
    for path in uncopied:
        if not path.startswith(os.path.expanduser("~/.")):  # Those are libraries' settings and caches.
            _warn_of_file(code.name, path, code.visit)
    files = tuple(
        DataFile.kept(os.path.relpath(path, code.folder), Path(path).read_bytes(), Path(path)) for path in copied
    )
    has_secrets = bool(part.secrets or code.secrets)
    return Dependencies(
        found.helpers, files, tuple(uncopied), not (found.uses_other_libraries or uncopied or has_secrets)
    )


@lru_cache(maxsize=64)
def _warn_of_file(name: str, path: str, _visit: str) -> None:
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
    """With the secrets, and with the paths of this machine's copies of data files."""
    paths = {
        key: tuple(str(file.path) for file in each) if isinstance(each, tuple) else str(each.path)
        for key, each in part.files
    }
    return part.options | dict(part.secrets) | paths
