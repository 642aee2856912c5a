"""What a page may choose from, and the cell that a choice stands for. A request gives names, and never a path."""

import os
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from pipeline.cells import Cell
from pipeline.config.files.inputs import Inputs, reading, resumed
from pipeline.config.groups.options import Option
from pipeline.config.groups.yaml_files import REQUIRED
from pipeline.config.keys.values import Verbatim
from pipeline.config.request import Request, read_request
from pipeline.config.variants import rule_sets
from pipeline.errors import BadInput
from pipeline.run import players
from pipeline.store.identities import stored_cell
from pipeline.support.messages import warn
from sim.errors import SettingError
from sim.rules import Rules


class Menus:
    """Keeps the menu in step with the user's files, which may be edited while the server runs."""

    def __init__(self, request: Request) -> None:
        self._request, self._menu, self._lock = request, Menu(request), threading.Lock()
        self._versions: set[str] = set()

    def current(self, versions: Collection[str] = ()) -> "Menu":
        """`versions` are cells' folders in the store. A new one may come of a change to a file that we never read."""
        with self._lock:
            if self._menu.is_outdated() or not self._versions.issuperset(versions):
                self._menu = Menu(self._request)
                self._versions.update(versions)
            return self._menu


class Menu:
    """The user's files as they were at one time."""

    def __init__(self, request: Request) -> None:
        self._request = read_request(request.command, request.arguments)
        self._inputs = Inputs(self._request.catalogue.own_folder)
        self._lock, self._stamps = threading.Lock(), self._stamps_now()
        with reading(self._inputs):
            self.readable = {group: dict(self._readable(group)) for group in ("strategy", "placement", "rules")}
        self.options = {
            group: {name: option for name, option in options.items() if _suits_a_person(option)}
            for group, options in self.readable.items()
        }
        self.rule_sets = dict(self._rule_sets())
        self.cell = lru_cache(maxsize=1024)(self._cell)

    def _stamps_now(self) -> dict[Path, tuple[int, int] | None]:
        conf = self._inputs.conf
        paths = [*conf.glob("*/*.yaml"), *conf.glob("*/*.py"), *self._inputs.found.values()]
        return {path: _stamp(path) for path in paths}

    def is_outdated(self) -> bool:
        with self._lock:
            return self._stamps != self._stamps_now()

    def _readable(self, group: str) -> Iterator[tuple[str, Option]]:
        for name in self._request.catalogue.names(group):
            try:
                yield name, self._request.catalogue.option(group, name)
            except BadInput as error:
                warn(f"{group}={name} is left out. {error}")

    def _rule_sets(self) -> Iterator[tuple[str, Rules]]:
        for name in self.options["rules"]:
            try:
                yield name, next(iter(rule_sets(self._request.catalogue, {"rules": [Verbatim(name)]})))
            except (BadInput, SettingError) as error:
                warn(f"rules={name} is left out. {error}")

    def rules(self, name: str) -> Rules:
        return self.rule_sets[_among("rule set", name, self.rule_sets)]

    def _cell(self, strategy: str, exponent: str | None, rules: Rules, placement: str = "random") -> Cell:
        values: dict[str, Any] = {
            "strategy": Verbatim(_among("strategy", strategy, self.options["strategy"])),
            "placement": Verbatim(_among("placement", placement, self.options["placement"])),
            **({"exponent": exponent} if exponent else {}),
            **{f"rules.{key}": value for key, value in asdict(rules).items()},
        }
        with self._reading():
            cell = self._request.cells({key: [value] for key, value in values.items()}).jobs[0]
        if cell.strategy.is_dear:  # It may be a mix, whose YAML doesn't show that.
            raise BadInput(f"Each call on {strategy} may cost time or money, so it is not played here. Choose another.")
        if not cell.placement.own:  # One of ours finds out only now whether it can hide a fleet under these rules.
            players.sampler_of(cell.placement, rules)
        return cell

    def stored(self, identity: Mapping[str, Any]) -> Cell:
        with self._reading():
            return stored_cell(self._request, identity)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._lock, resumed(self._inputs):
            try:
                yield
            finally:
                self._stamps |= {path: _stamp(path) for path in self._inputs.found.values() if path not in self._stamps}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ctime_ns, status.st_size


def _suits_a_person(option: Option) -> bool:
    """Nobody can be asked for a path here, nor be studied before the game. Nor may a visitor run up a bill."""
    has_to_study = option.traits.studied and option.settings.get(option.traits.studied) is None
    return REQUIRED not in option.settings.values() and not has_to_study and not option.declared.get("recorded")


def _among(what: str, name: str, known: Mapping[str, Any]) -> str:
    if name not in known:
        raise BadInput(f"This server offers no {what} called '{name}'. Choose from: {', '.join(known)}.")
    return name
