"""Builds strategies, placements and rules from their YAML files and the user's settings."""

import importlib
import io
import os
import tokenize
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pipeline.config.files import pickles
from pipeline.config.files.inputs import Inputs, current_inputs
from pipeline.config.files.layouts import SUFFIXES, HandedIn, read_layouts
from pipeline.config.files.pattern_files import read_grid
from pipeline.config.groups.options import Option
from pipeline.config.keys.settings import Settings
from pipeline.config.keys.values import plain, text_of
from pipeline.config.supported import supported
from pipeline.errors import BadInput, unknown
from pipeline.parts import Part
from pipeline.support.data_files import DataFile
from pipeline.support.provenance import PACKAGE_ROOT
from sim.own_code import OwnCode
from sim.rules import Rules
from sim.settling import LayoutReading, Settled


def build_part(option: Option, settings: Mapping[str, Any], rules: Rules, run: Settings) -> Part:
    part = _our_part(option, settings, rules) if option.module else _own_part(option, settings, run)
    usual = option.settings
    part = replace(part, unusual=tuple(key for key, value in settings.items() if value != plain(usual.get(key))))
    if "supports" in option.declared:
        part = replace(part, supports=supported(option))
        part.check_suits(rules)
    return part


def _own_part(option: Option, settings: Mapping[str, Any], run: Settings) -> Part:
    inputs, name = current_inputs(), str(option.content.get("file", f"{option.name}.py"))
    how: dict[str, Any] = {
        "debug": run.debug,
        "time_limit": run.time_limit,
        "folder": os.getcwd(),
        "visit": inputs.visit,
    }
    how["compiled"], pickle = option.declared.get("compiled"), None
    if name.endswith(pickles.SUFFIX):
        pickle, path = inputs.data_file(option, name), inputs.find(option, name)
        heading = pickles.heading_of(path, inputs.content(path))
        code = OwnCode(option.name, heading.digest, **how)
    else:
        path = inputs.find(option, name)
        code = OwnCode(str(path), _source(path, inputs.content(path)), **how)
    named = {key: _data_files(option, key, settings) for key in option.declared.get("files", ())}
    files = tuple((key, each) for key, each in sorted(named.items()) if each)
    return Part(option.name, code.name, tuple(sorted(settings.items())), code, files, pickle)


def _data_files(option: Option, key: str, settings: Mapping[str, Any]) -> DataFile | tuple[DataFile, ...] | None:
    if key not in settings:
        raise unknown(f"setting under `files` in {option.path}:", key, settings)
    if isinstance(value := settings[key], tuple):
        return tuple(current_inputs().data_file(option, text_of(each)) for each in value)
    return None if value is None else current_inputs().data_file(option, text_of(value))


def _our_part(option: Option, settings: Mapping[str, Any], rules: Rules) -> Part:
    """No kernel is imported, so that bad input is refused before Numba loads."""
    module, inputs = option.content["module"], current_inputs()
    settled = Settled(dict(settings))
    if (PACKAGE_ROOT / f"{module.replace('.', '/')}_settings.py").is_file():
        companion = importlib.import_module(f"{module}_settings")
        settled = companion.settle(rules, dict(settings), _Files(inputs, option, rules))
    return Part.settled(option.name, module, settled)


@dataclass(frozen=True)
class _Files:
    inputs: Inputs
    option: Option
    rules: Rules

    def layouts(self, path: str, reading: LayoutReading) -> dict[str, str]:
        def read() -> HandedIn:
            return read_layouts(self.inputs.file_or_folder(self.option, path, SUFFIXES), self.rules, reading)

        # What a shooter is told makes no layout legal or illegal.
        found = self.inputs.once((self.option.path, path, replace(self.rules, feedback="named"), reading), read)
        self.inputs.left_out |= found.left_out
        return found.layouts

    def pattern(self, path: str) -> str:
        return self.inputs.parsed(read_grid, self.inputs.find(self.option, path), self.rules)


def _source(path: Path, content: bytes) -> str:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        return io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (SyntaxError, UnicodeError) as error:
        raise BadInput(f"Can't read {path}: {error}. Save it as UTF-8 text.") from None
