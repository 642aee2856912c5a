"""Builds strategies, placements and rules from their YAML files and the user's settings."""

import importlib
import io
import json
import os
import tokenize
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pipeline import credentials
from pipeline.config.files import pickles
from pipeline.config.files.inputs import CODE, HELPER, LAYOUTS, READ, Inputs, current_inputs, need_of
from pipeline.config.files.text_files import decoded
from pipeline.config.groups.options import Option
from pipeline.config.keys.settings import Settings
from pipeline.config.keys.values import TypedPath, plain, text_of
from pipeline.config.programs import program_of
from pipeline.config.reader.hand_ins import HandedIn, read_layouts
from pipeline.config.reader.opening import SUFFIXES
from pipeline.config.reader.patterns import read_pattern
from pipeline.config.reader.sheet import folded
from pipeline.config.secret_settings import masked, revealed
from pipeline.config.supported import supported
from pipeline.errors import BadInput, unknown
from pipeline.parts import Part
from pipeline.support.data_files import MAX_BYTES, DataFile, folder_with
from pipeline.support.provenance import PACKAGE_ROOT
from pipeline.support.spelling import digest
from sim.errors import SettingError
from sim.own_code import Helper, OwnCode
from sim.players.weights import given_weights
from sim.rules import Rules
from sim.settling import LayoutReading, Settled


def build_part(option: Option, settings: Mapping[str, Any], rules: Rules, run: Settings) -> Part:
    part = _our_part(option, settings, rules) if option.module else _own_part(option, settings, run)
    usual = option.settings
    unusual = tuple(key for key, value in settings.items() if value != plain(usual.get(key)))
    part = replace(part, unusual=unusual, description=option.description)
    if "supports" in option.declared:
        part = replace(part, supports=supported(option))
        part.check_suits(rules)
    return part


def _own_part(option: Option, settings: Mapping[str, Any], run: Settings) -> Part:
    inputs, name = current_inputs(), str(option.content.get("file", f"{option.name}.py"))
    for key in ("files", "secrets"):
        for stranger in sorted(set(option.declared.get(key, ())) - settings.keys()):
            raise unknown(f"setting under `{key}` in {option.path}:", stranger, settings)
    named = {key: _data_files(inputs, option, settings[key]) for key in option.declared.get("files", ())}
    pickle = None
    if "command" in option.declared:
        code, named["command"] = program_of(inputs, option)
    elif name.endswith(pickles.SUFFIX):
        code, pickle = _pickled_code(inputs, option, name), inputs.data_file(option, name)
    else:
        path = _python_file(inputs, option, name)
        code = OwnCode(str(path), _source(path, inputs.content(path)), os.path.relpath(path))
    code = replace(code, compiled=option.declared.get("compiled"), recorded=option.declared.get("recorded"))
    code = replace(code, sees_race=option.declared.get("sees_race", False))
    code = replace(code, debug=run.debug, time_limit=run.time_limit, run_id=inputs.run_id)
    for key, default in option.settings.items():
        masked(option, key, plain(default))  # The record has the YAML file, even where a setting is overridden.
    shown = {key: masked(option, key, value) for key, value in sorted(settings.items())}
    part = Part(
        option.name,
        code.name,
        tuple(shown.items()),
        code if code.command else _placed(inputs, option, code),
        files=tuple((key, each) for key, each in sorted(named.items()) if each),
        pickle=pickle,
        group=option.path.parent.name,
        secrets=tuple((key, settings[key]) for key in shown if shown[key] != settings[key]),
    )
    return inputs.own_parts.setdefault(part, part)  # Equal parts then share what is found of their dependencies.


def _python_file(inputs: Inputs, option: Option, name: str) -> Path:
    try:
        return inputs.find(option, name)
    except BadInput as error:
        if "command" not in option.settings:
            raise
        raise BadInput(f"{error} To run a program, give a list, as in `command: [python3, bot.py]`.") from None


def _pickled_code(inputs: Inputs, option: Option, name: str) -> OwnCode:
    path = inputs.find(option, name, MAX_BYTES)
    heading = pickles.heading_of(path, inputs.content(path))
    is_needed = not inputs.is_never_called(option)
    secrets = tuple(
        (each, option.secrets.get(each) or revealed(each, option.name, is_needed=is_needed))
        for each in heading.placeholders
    )
    for placeholder, secret in secrets if is_needed else ():
        credentials.remember(secret, credentials.PLACEHOLDER.sub(r"\1", placeholder))
    return OwnCode(option.name, heading.digest, imports=tuple(heading.imports), secrets=secrets)


def _data_files(inputs: Inputs, option: Option, value: Any) -> DataFile | tuple[DataFile, ...] | None:
    def kept(name: Any) -> DataFile:
        return inputs.data_file(option, text_of(name), is_typed=isinstance(name, TypedPath))

    if isinstance(value, tuple):
        return tuple(map(kept, value))
    return None if value is None else kept(value)


def _placed(inputs: Inputs, option: Option, code: OwnCode) -> OwnCode:
    """The code runs in the working folder or, in a rerun, among the record's copies of what it imported and read."""
    helpers, files = [], []
    for need, copy in inputs.recorded_for(option).items():
        if need.kind == CODE:
            code = replace(code, path=need.name)
        elif need.kind == HELPER:
            helpers.append(Helper(need.detail, need.name, copy.read_text("utf-8", "replace")))
        elif need.kind == READ:
            files.append(DataFile.kept(need.name, inputs.content(copy, MAX_BYTES), copy))
    return replace(code, helpers=tuple(helpers), folder=str(folder_with(files, code.path)) if files else os.getcwd())


def _our_part(option: Option, settings: Mapping[str, Any], rules: Rules) -> Part:
    """No kernel is imported, so that bad input is refused before Numba loads."""
    module, inputs = option.content["module"], current_inputs()
    if option.traits.weights_of and settings.get("weights") is not None:
        settings = {**settings, "weights": _weights(inputs, option, settings["weights"], rules)}
    settled = Settled(dict(settings))
    if (PACKAGE_ROOT / f"{module.replace('.', '/')}_settings.py").is_file():
        companion = importlib.import_module(f"{module}_settings")
        files = _Files(inputs, option, rules, is_typed=isinstance(settings.get("path"), TypedPath))
        settled = companion.settle(rules, dict(settings), files)
    return Part.settled(option.name, module, settled, option.traits)


def _weights(inputs: Inputs, option: Option, value: Any, rules: Rules) -> str:
    """Takes a path, or the JSON itself. A cell has the text, so that its identity follows the file's content."""
    text, name = text_of(value), str(option.traits.weights_of)
    if text.lstrip().startswith("{"):
        return text
    if os.path.isdir(text):
        raise BadInput(f"'{text}' is a folder. Give the file of weights in it, {Path(text, f'{name}.json')}.")
    content = inputs.content(inputs.find(option, text, is_typed=isinstance(value, TypedPath)))
    with given_weights(name, decoded(content) or "", rules) as weights:
        return json.dumps(weights)


@dataclass(frozen=True)
class _Files:
    inputs: Inputs
    option: Option
    rules: Rules
    is_typed: bool

    def layouts(self, path: str, reading: LayoutReading) -> dict[str, str]:
        return self._handed_in(path, reading).layouts

    def owners(self, path: str, reading: LayoutReading) -> dict[str, str]:
        owners = self._handed_in(path, reading).owners
        return {name: " ".join(folded(owner).split()) for name, owner in owners.items()}

    def _handed_in(self, path: str, reading: LayoutReading) -> HandedIn:
        def read() -> HandedIn:
            files = self.inputs.file_or_folder(self.option, path, SUFFIXES, is_typed=self.is_typed)
            return read_layouts(files, self.rules, reading, self.option.path.parent.name)

        # Only the board, the fleet and the touching rule make a layout legal or illegal.
        how = digest([Rules(*astuple(self.rules)[:4]).identity, reading], 8)
        need = need_of(self.option, path, is_typed=self.is_typed)._replace(kind=LAYOUTS, detail=how)
        found = self.inputs.extracted(need, HandedIn, read)
        self.inputs.left_out |= found.left_out
        self.inputs.rules_of[need] = self.rules
        return found

    def pattern(self, path: str, corner: str | None) -> str:
        found = self.inputs.find(self.option, path, is_typed=self.is_typed)
        try:
            return _pattern(found.name, self.inputs.content(found), self.rules, corner)
        except SettingError as error:
            raise BadInput(f"{found}: {error}") from None


_pattern = lru_cache(maxsize=16)(read_pattern)


def _source(path: Path, content: bytes) -> str:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        return io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (SyntaxError, UnicodeError) as error:
        raise BadInput(f"Can't read {path}: {error}. Save it as UTF-8 text.") from None
