"""One use of a command: its arguments, read and checked."""

import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, cast

from pipeline.cells import Cell, Duel
from pipeline.config.catalogue import Catalogue
from pipeline.config.commands import COMMANDS
from pipeline.config.grid import Grid, expand_cells, expand_duels
from pipeline.config.keywords import from_keywords
from pipeline.config.overrides import Overrides, chosen, joined, parse, spelt
from pipeline.config.settings import KEYS, Settings, build_settings, setting_of
from pipeline.errors import BadInput, redact, unknown
from sim.rules import Rules

_GRID_KEYS = ("strategy", "exponent", "placement", "rules", "share")
_OFTEN_MEANT = {"strategy.parity", "strategy.finish", "placement.bans", "placement.path"} | {
    f"rules.{key}" for key in Rules.__dataclass_fields__
}


@dataclass(frozen=True)
class Request:
    command: str
    arguments: tuple[str, ...]
    settings: Settings
    catalogue: Catalogue
    grids: tuple[Overrides, ...]
    """The keys of the model. An experiment can have several grids."""
    baseline: dict[str, Any]
    given: frozenset[str]
    """The keys that the user or the experiment set."""

    def cells(self, changes: Overrides | None = None) -> Grid[Cell]:
        """The grid, with these values in place of the user's."""
        return expand_cells(self.catalogue, self.settings, [grid | (changes or {}) for grid in self.grids])

    def with_values(self, changes: Overrides) -> "Request":
        """As if the user had given these keys of the model too."""
        grids, arguments = tuple(grid | changes for grid in self.grids), (*self.arguments, *spelt(changes))
        return replace(self, grids=grids, arguments=arguments, given=self.given | set(changes))

    def cell(self) -> Cell:
        first, *others = self.cells().jobs
        if others:
            raise BadInput(
                f"`{self.command}` takes one cell, but this is a grid of {len(others) + 1}. Give each key one value."
            )
        return first

    def duels(self) -> Grid[Duel]:
        return expand_duels(self.catalogue, self.settings, self.grids[0])

    def command_line(self, command: str | None = None) -> str:
        words = [redact(argument) for argument in self.arguments]
        return shlex.join(["python", "-m", "pipeline", command or self.command, *words])

    def resolved(self) -> dict[str, Any]:
        settings = asdict(self.settings)
        settings["tracking"]["uri"] = redact(settings["tracking"]["uri"])
        settings["cluster"]["address"] = redact(settings["cluster"]["address"] or "") or None
        return {"command": self.command_line(), **settings, "baseline": self.baseline}


def read_request(command: str, arguments: Sequence[str], keywords: Mapping[str, object] | None = None) -> Request:
    from_python = from_keywords(keywords or {})
    typed = joined(parse(arguments), from_python)
    _check_keys(command, typed)
    folder = Path(str(_single(typed, "conf") or KEYS["conf"].default)).expanduser()
    if "conf" in typed and not folder.is_dir():
        raise BadInput(f"conf={folder} is not a folder. Give the folder that holds strategy/ or placement/.")
    catalogue = Catalogue(folder)

    defaults = cast(Overrides, dict(COMMANDS[command].defaults))
    common, grids = _experiment(catalogue, command, _single(defaults | typed, "experiment"))
    given = frozenset([*common, *typed, *(key for grid in grids for key in grid)])
    merged = defaults | common | typed
    # Inside a submitted job, the cluster that runs it is the one that is meant.
    cluster = "remote" if "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ else catalogue.default("cluster")
    base = catalogue.defaults | {"cluster": catalogue.option("cluster", _single(merged, "cluster") or cluster).settings}
    settings = build_settings(base, {key: chosen(key, merged[key], []) for key in merged if setting_of(key)})
    if settings.cluster.address and settings.cluster.kind == "local":
        raise BadInput("cluster.address is for a cluster that is already running. Add cluster=remote.")

    def model(overrides: Overrides) -> Overrides:
        apart = ("baseline", "cluster", "conf", "experiment")
        return {key: overrides[key] for key in overrides if not setting_of(key) and key.partition(".")[0] not in apart}

    usual: Overrides = {key: [catalogue.defaults.get(key, KEYS[key].default)] for key in ("seed", "salvo")}
    baseline = {
        key.partition(".")[2] or "strategy": _single(merged, key) for key in merged if key.startswith("baseline")
    }
    expanded = tuple(model(usual | defaults | common | grid | typed) for grid in grids)
    return Request(command, (*arguments, *spelt(from_python)), settings, catalogue, expanded, baseline, given)


def _single(overrides: Overrides, key: str) -> Any:
    values = overrides.get(key, [None])
    if not isinstance(values, list) or len(values) > 1:
        raise BadInput(f"{key} takes one value, and can't be swept. Run the command once for each.")
    return values[0]


def _experiment(catalogue: Catalogue, command: str, name: Any) -> tuple[Overrides, list[Overrides]]:
    if name is None:
        return {}, [{}]
    option = catalogue.option("experiment", name)
    for key in option.settings.keys() - {"command", "overrides", "grids"}:
        raise unknown(f"key in {option.path}:", key, ["command", "description", "grids", "overrides"])
    meant = option.settings.get("command", "sweep")
    if meant != command.replace("analyze", meant):
        raise BadInput(
            f"experiment={name} belongs to `{meant}`. TrackedRun: python -m pipeline {meant} experiment={name}"
        )
    lists = [option.settings.get("overrides", []), *(option.settings.get("grids") or [[]])]
    if not all(isinstance(overrides, list) for overrides in lists):
        raise BadInput(f"In {option.path}, `overrides` and each of `grids` must be a list of key=value texts.")
    common, *grids = (parse(map(str, overrides)) for overrides in lists)
    for overrides in (common, *grids):
        _check_keys(command, overrides, _GRID_KEYS if command == "regress" else ("share",))
    for key in (key for grid in grids for key in grid if setting_of(key)):
        raise BadInput(f"In {option.path}, {key} can't differ between grids. Move it to `overrides`.")
    return common, grids


def _first_names(keys: Iterable[str]) -> set[str]:
    return {key.partition(".")[0] for key in keys}


def _check_keys(command: str, overrides: Overrides, also: tuple[str, ...] = ()) -> None:
    known = {*COMMANDS[command].keys, *also}
    accepted = _first_names(known)
    for key in overrides:
        first = key.partition(".")[0]
        is_known = key in also or any(KEYS[name].answers_to(name, key) for name in COMMANDS[command].keys)
        if is_known or (first in accepted and first in ("strategy", "placement", "rules", "baseline", "a", "b")):
            continue
        if first not in accepted and (
            users := [name for name in COMMANDS if first in _first_names(COMMANDS[name].keys)]
        ):
            raise BadInput(f"`{command}` has no use for '{key}', which is for: {', '.join(users)}. Leave it out.")
        raise unknown("key", key, known | {name for name in _OFTEN_MEANT if name.partition(".")[0] in accepted})
