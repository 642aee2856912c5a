"""Builds strategies, placements and rules from their YAML files and the user's settings."""

import importlib
import io
import re
import tokenize
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pipeline.cells import Part
from pipeline.config.files.data_files import read_grid, read_layouts
from pipeline.config.files.inputs import Inputs, current_inputs
from pipeline.config.groups.catalogue import BUILT_IN, Option
from pipeline.errors import BadInput
from pipeline.support.provenance import PACKAGE_ROOT
from sim.rules import Rules
from sim.settling import Settled


def build_part(option: Option, settings: Mapping[str, Any], rules: Rules, *, debug: bool) -> Part:
    module, group, inputs = option.content.get("module"), option.path.parent.name, current_inputs()
    if "file" in option.content or module is None:
        path = inputs.find(option, str(option.content.get("file", f"{option.name}.py")))
        source = _source(path, inputs.content(path))
        return Part(option.name, str(path), tuple(sorted(settings.items())), source, debug)
    if module not in _modules(group):
        raise BadInput(
            f"{option.path} names the module '{module}', which is not ours for a {group}. "
            f"For your own, write `file: NAME.py`. Ours are: {', '.join(_modules(group))}."
        )
    settled = Settled(dict(settings))
    if (PACKAGE_ROOT / f"{module.replace('.', '/')}_settings.py").is_file():
        companion = importlib.import_module(f"{module}_settings")
        settled = companion.settle(rules, dict(settings), _Files(inputs, option, rules))
    return Part.settled(option.name, module, settled)


@cache
def _modules(group: str) -> tuple[str, ...]:
    """Those that our own YAML files name. None is imported, so that bad input is refused before Numba loads."""
    texts = (path.read_text(encoding="utf-8") for path in (BUILT_IN / group).glob("*.yaml"))
    return tuple(sorted({name for text in texts for name in re.findall(r"^module: (\S+)", text, re.MULTILINE)}))


@dataclass(frozen=True)
class _Files:
    inputs: Inputs
    option: Option
    rules: Rules

    def layouts(self, path: str) -> dict[str, str]:
        return self.inputs.parsed(read_layouts, self.inputs.find(self.option, path), self.rules)

    def pattern(self, path: str) -> str:
        return self.inputs.parsed(read_grid, self.inputs.find(self.option, path), self.rules)


def _source(path: Path, content: bytes) -> str:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        return io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (SyntaxError, UnicodeError) as error:
        raise BadInput(f"Can't read {path}: {error}. Save it as UTF-8 text.") from None
