"""Builds strategies, placements and rules from their YAML files and the user's settings."""

import importlib
import tokenize
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pipeline.cells import Part
from pipeline.config.catalogue import Option
from pipeline.config.data_files import read_grid, read_layouts
from pipeline.errors import BadInput
from pipeline.support.provenance import PACKAGE_ROOT
from sim.rules import Rules
from sim.settling import Settled


def build_part(option: Option, settings: Mapping[str, Any], rules: Rules, *, debug: bool) -> Part:
    module = option.content.get("module")
    if "file" in option.content or module is None:
        path = _find(option, str(option.content.get("file", f"{option.name}.py")))
        return Part(option.name, str(path), tuple(sorted(settings.items())), _source(path), debug)
    if not _is_ours(str(module)):
        raise BadInput(
            f"{option.path} names the module '{module}', which is not ours. For your own, write `file: NAME.py`."
        )
    settled = Settled(dict(settings))
    if _is_ours(companion := f"{module}_settings"):
        settled = importlib.import_module(companion).settle(rules, dict(settings), _Files(option, rules))
    return Part.settled(option.name, module, settled)


def _is_ours(module: str) -> bool:
    return (PACKAGE_ROOT / f"{module.replace('.', '/')}.py").is_file()


@dataclass(frozen=True)
class _Files:
    option: Option
    rules: Rules

    def layouts(self, path: str) -> dict[str, str]:
        found = _find(self.option, path)
        return _layouts(found, found.stat().st_mtime_ns, self.rules)

    def pattern(self, path: str) -> str:
        return read_grid(_find(self.option, path), self.rules)


@lru_cache(maxsize=8)
def _layouts(path: Path, _modified: int, rules: Rules) -> dict[str, str]:
    return read_layouts(path, rules)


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
