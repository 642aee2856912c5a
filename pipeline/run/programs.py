"""Builds the players that are outside programs, and finds the folder that each can run in on this machine."""

import os
from dataclasses import replace
from functools import cache, partial

from pipeline.credentials import MASK, known_secrets
from pipeline.errors import BadInput
from pipeline.parts import Dependencies, Part
from pipeline.support import data_files
from pipeline.support.messages import warn
from pipeline.support.spelling import show
from sim.own_code import OwnCode
from sim.players.own.reading import digest_of
from sim.players.programs.placement import ProgramPlacement
from sim.players.programs.strategy import ProgramStrategy
from sim.rules import Rules

UNSEEN = Dependencies(helpers=(), files=(), uncopied=(), is_complete=False)
"""What a program reads can't be seen, so its stored games are checked before they are used."""
_warn_once = cache(warn)


def strategy_of(part: Part, rules: Rules) -> ProgramStrategy:
    return ProgramStrategy(_code(part), rules, _settings(part), partial(_folder, part), _warn_once)


def placement_of(part: Part, rules: Rules) -> ProgramPlacement:
    return ProgramPlacement(_code(part), rules, _settings(part), partial(_folder, part), _warn_once)


def _code(part: Part) -> OwnCode:
    assert part.own
    secrets = {*(show(value) for _, value in part.secrets), *known_secrets()}
    return replace(part.own, secrets=tuple((MASK, each) for each in sorted(secrets, key=len, reverse=True)))


def _settings(part: Part) -> dict[str, str]:
    """Returns the settings as they are typed, with their secrets."""
    texts = {key: show(value) for key, value in (part.options | dict(part.secrets)).items()}
    for key, text in texts.items():
        if len(key.split()) != 1 or len(text.splitlines()) > 1 or text.endswith(("\n", "\r")):
            raise BadInput(
                f"A program gets each setting on one line, so {part.name} can't be given '{key}'. Name it with one "
                "word, and put any text of several lines in a file."
            )
    return texts


def _folder(part: Part) -> str:
    """Returns the YAML's folder if it has the files as the command first read them, and otherwise a copy of them."""
    assert part.own
    code = part.own
    files = {os.path.normpath(file.name): file for file in part.data_files if not os.path.isabs(file.name)}
    program = files.get(os.path.normpath(code.command[0]))
    is_whole = os.path.isdir(code.folder) and all(digest_of(code.located(name)) == files[name].digest for name in files)
    if is_whole and (not program or os.access(code.located(program.name), os.X_OK)):
        return code.folder
    if program and program.path != program.original:
        program.path.chmod(0o500)
    return str(data_files.folder_with(list(files.values()), ""))
