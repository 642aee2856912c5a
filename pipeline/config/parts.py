"""Builds strategies, placements and rules from their YAML files and the user's settings."""

import tokenize
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from pipeline.cells import Part
from pipeline.config.catalogue import Option
from pipeline.errors import BadInput
from pipeline.own_data import read_grid, read_layouts
from sim.grids import parse_groups
from sim.rules import Rules

_PATTERN = "sim.strategies.pattern"
_AVOID = "sim.placements.avoid"
_LAYOUT_FILE = "sim.placements.file"


def build_part(option: Option, settings: Mapping[str, Any], rules: Rules, *, debug: bool) -> Part:
    """Files are read here and travel as text, so a cell's identity follows their content and not their path."""
    settings, names = dict(settings), ()
    module = option.content.get("module")
    if "file" in option.content or module is None:
        path = _find(option, str(option.content.get("file", f"{option.name}.py")))
        return Part(option.name, str(path), tuple(sorted(settings.items())), _source(path), debug)
    if not (Path(__file__).parents[2] / f"{str(module).replace('.', '/')}.py").is_file():
        raise BadInput(
            f"{option.path} names the module '{module}', which is not ours. For your own, write `file: NAME.py`."
        )
    if module == _LAYOUT_FILE:
        path = _find(option, str(settings.pop("path")))
        names, settings["layouts"] = _layouts(path, path.stat().st_mtime_ns, rules)
    elif module == _AVOID and settings["banned"] is None and rules.cells - settings["bans"] < sum(rules.fleet):
        raise BadInput(
            f"Banning {settings['bans']} of {rules.cells} cells leaves no layout for a fleet of {sum(rules.fleet)} "
            "cells. Lower placement.bans, or use placement=random."
        )
    elif module == _PATTERN:
        if grid_file := settings.pop("path", None):
            settings["grid"] = read_grid(_find(option, str(grid_file)), rules)
        settings["grid"] = "\n".join(" ".join(row.split()) for row in str(settings.get("grid")).strip().splitlines())
        parse_groups(rules, settings["grid"])
    return Part(option.name, module, tuple(sorted(settings.items())), layout_names=names)


@lru_cache(maxsize=8)
def _layouts(path: Path, _modified: int, rules: Rules) -> tuple[Any, str]:
    # Sorted, so that the order of a file's rows changes no game.
    layouts = sorted(read_layouts(path, rules).items(), key=lambda named: named[::-1])
    return tuple(name for name, _ in layouts), "\n".join(text for _, text in layouts)


def _find(option: Option, name: str) -> Path:
    for folder in (option.path.parent, Path.cwd())[:: 1 if option.is_own else -1]:
        if (path := folder / Path(name).expanduser()).is_file():
            return path
    raise BadInput(
        f"There is no file '{name}', which {option.name} needs. Put it in this folder, or beside {option.path}."
    )


def _source(path: Path) -> str:
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        raise BadInput(f"Can't read {path}: {error}. Save it as UTF-8 text.") from None
