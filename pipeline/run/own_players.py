"""Builds users' own shooters and hiders, around this process's one enclosure. Runs without any never load this."""

import os
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pipeline.parts import Part
from pipeline.support.data_files import is_copy
from pipeline.support.messages import warn
from sim.own_code import OwnCode
from sim.plugins.own.enclosure import Enclosure
from sim.plugins.own.players import OwnPlacement, OwnStrategy
from sim.rules import Rules


def _hear_of_file(code: OwnCode, path: str) -> None:
    if not is_copy(path):
        _warn_of_file(code.name, path.removeprefix(code.folder + os.sep), code.visit)


@lru_cache(maxsize=64)
def _warn_of_file(name: str, path: str, _visit: str) -> None:
    warn(
        f"{name} reads {path}, which is not under `files:`. So it won't travel to other machines or go into the "
        "record, and a small change to it may go unnoticed."
    )


ENCLOSURE = Enclosure(warn, _hear_of_file)


@lru_cache(maxsize=32)
def strategy_of(part: Part, rules: Rules) -> OwnStrategy:
    return OwnStrategy(ENCLOSURE, _code_here(part), rules, _settings_here(part))


@lru_cache(maxsize=32)
def placement_of(part: Part, rules: Rules) -> OwnPlacement:
    return OwnPlacement(ENCLOSURE, _code_here(part), rules, _settings_here(part))


def _code_here(part: Part) -> OwnCode:
    assert part.own
    return replace(part.own, pickle=str(part.pickle.path)) if part.pickle else part.own


def _settings_here(part: Part) -> dict[str, Any]:
    """With the paths of this machine's copies of data files."""
    return part.options | {
        key: tuple(str(file.path) for file in each) if isinstance(each, tuple) else str(each.path)
        for key, each in part.files
    }
