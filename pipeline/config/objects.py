"""Turns the classes and functions of a Python call into the files that they would otherwise have been."""

import inspect
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from pipeline.config.files.pickles import SUFFIX, pickled
from pipeline.config.groups.options import BUILT_IN
from pipeline.config.groups.yaml_files import REQUIRED, as_yaml
from pipeline.errors import BadInput
from sim.own_code import PAST

_CHOOSER = re.compile(r"((a|b|baseline)\.)?(strategy|placement)|a|b|baseline")
_DECLARED: dict[str, Any] = {
    "allowed": dict,
    "files": list | tuple,
    "recorded": bool,
    "sees_race": bool,
    "secrets": list | tuple,
    "supports": dict,
}
_LONGEST_NAME = 60


class Objects:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        """By their paths within a conf/ folder."""
        self.secrets: dict[str, str] = {}
        """What each placeholder in their pickles stands for."""
        self._names: dict[tuple[str, int], str] = {}

    def named(self, value: Any, key: str = "") -> Any:
        """Keywords, or one key's value, with a name in place of each object."""
        if isinstance(value, Mapping):
            return {name: self.named(each, f"{key}.{name}".lstrip(".+")) for name, each in value.items()}
        if _CHOOSER.fullmatch(key) and (callable(value) or hasattr(value, "choose")):
            return self._name("placement" if key.endswith("placement") else "strategy", value)
        if _CHOOSER.fullmatch(key) and isinstance(value, list | tuple):
            return [each if isinstance(each, list | tuple) else self.named(each, key) for each in value]
        return value

    def _name(self, group: str, thing: Any) -> str:
        if (group, id(thing)) not in self._names:
            name = stem = _own_name(thing)
            if (BUILT_IN / group / f"{name}.yaml").exists():
                raise BadInput(f"Your {name} has the name of a built-in {group}. Rename it.")
            number = 1
            while f"{group}/{name}.yaml" in self.files:
                name = f"{stem}_{(number := number + 1)}"
            role, settings = (_placement if group == "placement" else _strategy)(name, thing)
            declared = {key: _as_data(getattr(thing, key)) for key in _DECLARED if _is_declared(thing, key)}
            content = {"file": name + SUFFIX, **({} if group == "placement" else {"compiled": False})}
            self.files[f"{group}/{name}{SUFFIX}"], secrets = pickled(name, role, thing)
            self.secrets |= secrets
            self.files[f"{group}/{name}.yaml"] = as_yaml(content | settings | declared).encode()
            self._names[group, id(thing)] = name
        return self._names[group, id(thing)]


def _own_name(thing: Any) -> str:
    inner = thing.func if isinstance(thing, partial) else thing
    name = getattr(thing, "name", None)
    name = name if isinstance(name, str) else getattr(inner, "__name__", type(inner).__name__)
    plain = re.sub(r"[^A-Za-z0-9_]+", "_", name).strip("_")[:_LONGEST_NAME]
    is_word = plain[:1].isalpha() and plain.lower() not in (
        "true",
        "false",
        "null",
        "inf",
        "nan",
        "yes",
        "no",
        "on",
        "off",
    )
    return plain if is_word else f"my_{plain}"


def _is_declared(thing: Any, key: str) -> bool:
    return isinstance(getattr(thing, key, None), _DECLARED[key])


def _as_data(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_data(each) for key, each in value.items()}
    return list(map(_as_data, value)) if isinstance(value, list | tuple | range) else value


def _strategy(name: str, thing: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(thing, type) and not hasattr(thing, "choose"):
        raise BadInput(f"{name} has no method `choose(self, view)`. Add one, which returns a row and a column.")
    if hasattr(thing, "prepare"):
        return "choose", _settings(_parameters(name, thing.prepare)[1:])
    if isinstance(thing, type):
        return "choose", _settings([each for each in _parameters(name, thing) if each.name != "rules"])
    others = [] if hasattr(thing, "choose") else _parameters(name, thing)[1:]
    return "choose", {} if [each.name for each in others] == ["state", "params"] else _settings(others)


def _placement(name: str, thing: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(thing, type) or len(parameters := _parameters(name, thing)) < 2:
        raise BadInput(f"{name} is no placement. Give a function of (rules, rng), or of (rules, position).")
    return "allows" if parameters[1].name == "position" else "place", _settings(parameters[2:])


def _parameters(name: str, function: Any) -> list[inspect.Parameter]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise BadInput(f"Can't tell what arguments {name} takes. Wrap it in a function of your own.") from None
    return [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def _settings(parameters: list[inspect.Parameter]) -> dict[str, Any]:
    """An argument whose default no YAML could hold, such as a model, just keeps it."""
    settings = {each.name: REQUIRED if each.default is each.empty else each.default for each in parameters}
    if isinstance(past := settings.get(PAST), str | tuple) and past in (REQUIRED, ()):
        del settings[PAST]
    for key in settings.keys() & {
        "description",
        "module",
        "file",
        "defaults",
        "compiled",
        "allowed",
        "files",
        "supports",
    }:
        raise BadInput(f"A setting can't be called '{key}', which means something else. Rename that argument.")
    return {key: _as_data(value) for key, value in settings.items() if _is_data(value)}


def _is_data(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(map(_is_data, value))
    return type(value) in (bool, int, float, str, type(None)) and "${" not in str(value)
