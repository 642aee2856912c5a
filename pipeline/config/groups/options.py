"""One YAML file of a group, and the types and limits of its settings."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pipeline.config.groups.yaml_files import REQUIRED
from pipeline.config.keys.declaring import checked
from pipeline.config.keys.values import plain, text_of
from pipeline.errors import BadInput
from pipeline.parts import Traits

_PACKAGE = Path(__file__).resolve().parents[2]
# Ours is inside an installed package, and beside a checkout's. Ray puts a checkout's on its workers' search path.
_PLACES = [folder / "conf" for folder in (_PACKAGE, _PACKAGE.parent, *map(Path, sys.path))]
BUILT_IN = next((folder for folder in _PLACES if (folder / "config.yaml").is_file()), _PLACES[0])
NOT_SETTINGS = ("description", "module", "file", "allowed")


@dataclass(frozen=True)
class Option:
    name: str
    path: Path
    content: dict[str, Any]
    built_in: "Option | None" = None
    """For a user's file that runs our code: our own file for that code, whose types and limits hold."""
    inherited: Mapping[str, Any] = field(default_factory=dict)
    """Each setting's value in the first file that gave it one."""
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """For a notebook's object: what the placeholders in its pickle stand for."""
    has_python: bool = False
    """Whether there is a Python file of its name."""

    @property
    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in self.content.items() if key not in (*NOT_SETTINGS, *self.declared)}

    @cached_property
    def declared(self) -> dict[str, Any]:
        """The keys that say something of the code. In any but their documented forms, they are just settings."""
        compiled, supports = plain(self.content.get("compiled")), self.content.get("supports")
        declared: dict[str, Any] = {"compiled": compiled} if isinstance(compiled, bool) else {}
        for key in ("files", "secrets"):
            names = [self.content[key]] if isinstance(self.content.get(key), str) else self.content.get(key)
            if isinstance(names, list) and (not names or any(text_of(each) in self.content for each in names)):
                declared[key] = list(map(text_of, names))
        if self._is_program:
            declared["command"] = list(map(text_of, self.content["command"]))
        may_be_recorded = "command" in declared or self.path.parent.name == "strategy"
        if may_be_recorded and isinstance(recorded := plain(self.content.get("recorded")), bool):
            declared["recorded"] = recorded
        if self.path.parent.name == "strategy" and isinstance(sees_race := plain(self.content.get("sees_race")), bool):
            declared["sees_race"] = sees_race
        if "module" in self.content and isinstance(self.content.get("traits"), dict):
            declared["traits"] = self.content["traits"]
        return declared | ({"supports": supports} if isinstance(supports, dict) else {})

    @property
    def _is_program(self) -> bool:
        """Where there is Python to run, and the command doesn't name it, `command` is one of that code's settings."""
        command, python = self.content.get("command"), f"{self.name}.py"
        if not (isinstance(command, list) and command) or self.content.keys() & {"file", "module"}:
            return False
        return not self.has_python or any(os.path.basename(text_of(word)) == python for word in command)

    @property
    def is_recorded(self) -> bool:
        return not self.module and self.declared.get("recorded", "command" in self.declared)

    @cached_property
    def traits(self) -> Traits:
        """A user's file has those of the built-in that it runs, if it runs one."""
        if self.is_own:
            return self.built_in.traits if self.built_in else Traits()
        stated = self.content.get("traits", {})
        return Traits(
            **{key: plain([*each.items()] if isinstance(each, dict) else each) for key, each in stated.items()}
        )

    @property
    def description(self) -> str:
        return str(self.content.get("description", ""))

    @property
    def is_own(self) -> bool:
        return not self.path.is_relative_to(BUILT_IN)

    @property
    def module(self) -> str | None:
        """The module of ours that it runs, if it has no Python file."""
        module = self.content.get("module")
        return None if module is None or "file" in self.content else text_of(module)

    def like(self, key: str) -> Any:
        """A value of the setting's type, or None if it may have any."""
        own = self.settings[key]
        if key == "exponent":
            return 0.0
        if key == "path" and self.module and own is not None:
            return ""
        if key in self.declared.get("files", ()) and not isinstance(own, list):
            return None
        if self.built_in and key in self.built_in.settings:
            like = self.built_in.like(key)
            # A switch that was set by number keeps that spelling, by which its stored games are known.
            return plain(own) if isinstance(like, bool) and _is_switch_by_number(own) else like
        if isinstance(plain(own), str) and isinstance(first := plain(self.inherited.get(key)), int | float):
            with suppress(BadInput):
                return checked(key, own, first)
        return None if own == REQUIRED else plain(own)

    def takes_list(self, key: str) -> bool:
        return key in self.settings and (isinstance(self.like(key), tuple) or key in self.traits.lists)

    def allowed(self, key: str) -> Any:
        """This file's list of choices, or its mapping with `min` and `max`, in the setting's type."""
        stated, like = self.content.get("allowed", {}).get(key), self.like(key)
        where = f"In {self.path}, allowed.{key}"
        if isinstance(stated, list) and stated:
            return [_as_choice(choice, like) for choice in stated]
        if not isinstance(stated, dict) or isinstance(like, bool | str | tuple):
            return None
        ends = {end: stated[end] for end in ("min", "max") if stated.get(end) is not None}
        return {end: checked(f"{where}.{end}", at, 0 if isinstance(at, int) else 0.0) for end, at in ends.items()}

    def choices(self, key: str) -> list[str]:
        """What a `glob(...)` chooses from."""
        own, ours = (each if isinstance(each, list) else None for each in (self.allowed(key), self._ours(key)))
        return [text_of(choice) for choice in own or ours or [] if ours is None or choice in ours]

    def read(self, name: str, key: str, value: Any) -> Any:
        """A value for a setting, typed and checked. `name` is the key as it is typed."""
        like = self.like(key)
        if value is None and like is None:
            return None
        if ours := self._ours(key):
            checked(name, value, like, ours)
        return checked(name, value, like, self.allowed(key))

    def _ours(self, key: str) -> Any:
        return self.built_in.allowed(key) if self.built_in and key in self.built_in.settings else None

    def idle_limits(self) -> Iterator[str]:
        """Says what in the `allowed` section has no effect."""
        for key, stated in self.content.get("allowed", {}).items():
            if key not in self.settings:
                yield f"allowed.{key} has no effect, since there is no such setting"
            elif stated is not None and self.allowed(key) is None:
                yield f"allowed.{key} has no effect. Give a list of choices, or for a number {{min: ..., max: ...}}"
            elif isinstance(stated, dict) and (others := stated.keys() - {"min", "max"}):
                yield f"allowed.{key}.{min(others)} has no effect. The limits are called min and max"
            elif _is_wider(self.allowed(key), self._ours(key)):
                yield f"allowed.{key} is wider than the built-in's, which still holds"

    def doubtful_values(self) -> Iterator[str]:
        """Says which values are taken as written, though the setting had another type."""
        for key, value in self.settings.items():
            first = plain((self.built_in.settings if self.built_in else self.inherited).get(key))
            if isinstance(first, bool) and not isinstance(self.like(key), bool) and value != REQUIRED:
                yield f"{key} is '{text_of(value)}', where true or false is usual. It is passed on as it is"


def _is_switch_by_number(value: Any) -> bool:
    return value is None or (not isinstance(value, bool) and value in (0, 1))


def _as_choice(choice: Any, like: Any) -> Any:
    with suppress(BadInput):
        return checked("", choice, like)
    return plain(choice)


def _is_wider(own: Any, ours: Any) -> bool:
    if own is None or ours is None:
        return False
    values: Sequence[Any] = own if isinstance(own, list) else list(own.values())
    if isinstance(ours, list):
        return any(value not in ours for value in values)
    numbers = [value for value in values if isinstance(value, int | float)]
    return any(not ours.get("min", value) <= value <= ours.get("max", value) for value in numbers)
