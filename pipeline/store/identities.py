"""A cell, from the identity in its stored record. It is known to be the same one if its identity comes out the same."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pipeline.cells import Cell
from pipeline.config.groups.options import Option
from pipeline.config.keys.values import plain
from pipeline.config.parts import build_part
from pipeline.config.request import Request
from pipeline.config.secret_settings import masked, revealed
from pipeline.config.series import KEEP
from pipeline.config.syntax.overrides import read_text
from pipeline.config.variants import as_typed
from pipeline.errors import BadInput
from pipeline.parts import Part
from pipeline.store.migrations import earlier_placement
from pipeline.support.spelling import digest, show
from sim.errors import SettingError
from sim.rules import Rules


def stored_cell(request: Request, identity: Mapping[str, Any]) -> Cell:
    try:
        rules = Rules.from_identity(identity["rules"])
        parts = [_part(request, group, identity[group], rules) for group in ("strategy", "placement")]
    except (BadInput, SettingError) as error:
        raise BadInput(f"This cell needs the files that it was played with. {error}") from None
    cell = Cell(parts[0], parts[1], rules, identity["seed"], identity["paired"], series=identity.get("series", 1))
    if cell.id == digest(identity):
        return cell
    raise BadInput("This cell's settings no longer suit its files. Use the command `replay`, with the sweep's keys.")


def _part(request: Request, group: str, stored: Mapping[str, Any], rules: Rules) -> Part:
    option, texts = request.catalogue.option(group, stored["name"]), dict(stored["settings"])
    keep = 1 if KEEP in option.settings else int(texts.pop(KEEP, 1))
    if "members" in stored:
        members = [_part(request, group, each, rules) for each in stored["members"]]
        mix = Part(option.name, str(option.module), traits=option.traits, members=tuple(members))
        return mix.with_options(
            {"of": tuple(each.name for each in members), "shares": tuple(json.loads(texts["shares"]))}
        )
    # Layouts are stored in place of the path that they came from.
    layouts = {"layouts": texts.pop("layouts")} if option.module and "layouts" in texts else {}
    if layouts and group == "placement":
        return Part(option.name, str(option.module), tuple(layouts.items()), traits=option.traits, keep=keep)
    values = {key: None for key in option.settings if key not in dict(option.traits.if_absent)}
    values |= {key: _value(option, key, text) for key, text in texts.items()}
    part = replace(build_part(option, values, rules, request.settings).with_options(layouts), keep=keep)
    keys = {f"{group}.{key}": value for key, value in values.items()}
    return part if part.identity == stored else earlier_placement(part, keys)


def _value(option: Option, key: str, text: str) -> Any:
    usual = plain(option.settings.get(key))
    if show(masked(option, key, usual)) == text:  # The store has no secrets, and the YAML file may.
        return option.read(key, key, revealed(option.settings[key], f"The setting {key} of {option.name}"))
    return as_typed(option, key, _read(option, key, text))


def _read(option: Option, key: str, text: str) -> Any:
    if key in option.settings and not isinstance(option.like(key), str):
        with suppress(BadInput):
            if isinstance(values := read_text(key, text), list) and len(values) == 1:
                return option.read(key, key, values[0])
    return text
