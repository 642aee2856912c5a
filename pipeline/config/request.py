"""One use of a command: its arguments, read and checked."""

import os
import re
import shlex
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from pipeline.cells import Cell, Duel
from pipeline.config.arguments import key_of
from pipeline.config.grid import Grid, baseline_of, expand_cells, expand_duels
from pipeline.config.groups.catalogue import Catalogue
from pipeline.config.groups.experiments import read_experiment
from pipeline.config.keys.checks import check_keys
from pipeline.config.keys.commands import COMMANDS
from pipeline.config.keys.effects import warn_of_idle_settings
from pipeline.config.keys.settings import GAMES_UNTIL_DECIDED, KEYS, MAX_GAMES, Settings, build_settings, setting_of
from pipeline.config.keys.values import Interval, text_of
from pipeline.config.objects import Objects
from pipeline.config.series import series_lengths
from pipeline.config.syntax.habits import MULTIRUN
from pipeline.config.syntax.keywords import from_keywords, with_lists_decided
from pipeline.config.syntax.overrides import (
    Overrides,
    as_arguments,
    chosen,
    joined,
    parse,
    short_key,
    shortened,
    single,
)
from pipeline.config.variants import has_dear_strategy, takes_list
from pipeline.credentials import redact
from pipeline.errors import BadInput
from pipeline.support.paths import user_path


@dataclass(frozen=True)
class Request:
    command: str
    arguments: tuple[str, ...]
    settings: Settings
    catalogue: Catalogue
    grids: tuple[Overrides, ...]
    """The keys of the model. An experiment can have several grids, each with a `share` and a baseline of its own."""
    baseline: dict[str, Any]
    given: frozenset[str]
    """The keys that the user or the experiment set, each by its short name."""
    began: float = field(default_factory=time.time, compare=False)

    @property
    def cap(self) -> int:
        """The most games that a cell may play for `precision` or `until`."""
        if "games" in self.given:
            return self.settings.games
        return GAMES_UNTIL_DECIDED if self.settings.until and not self.settings.precision else MAX_GAMES

    def cells(self, changes: Overrides | None = None) -> Grid[Cell]:
        """The grid, with these values in place of the user's."""
        changes = shortened(changes or {})
        return expand_cells(self.catalogue, self.settings, [grid | changes for grid in self.grids])

    def with_values(self, changes: Overrides) -> "Request":
        """Returns the request as it would be if the user had given these keys of the model too."""
        changes = shortened(changes)
        kept = [word for word in self.arguments if short_key(key_of(word)) not in changes]
        grids, arguments = tuple(grid | changes for grid in self.grids), (*kept, *as_arguments(changes))
        return replace(self, grids=grids, arguments=arguments, given=self.given | set(changes))

    def always_has(self, key: str, group: str, name: str) -> bool:
        """Says whether every grid gives this key a certain option of a group, among others or alone."""
        return all(name in chosen(key, grid.get(key, []), self.catalogue.names(group)) for grid in self.grids)

    def cell(self) -> Cell:
        first, *others = self.cells().jobs
        if others:
            raise BadInput(
                f"`{self.command}` takes one cell, but this is a grid of {len(others) + 1}. Give each key one value."
            )
        return first

    def duels(self) -> Grid[Duel]:
        return expand_duels(self.catalogue, self.settings, self.grids)

    def stored_grid(self) -> Grid[Cell] | Grid[Duel]:
        """Returns the duels if a player or a rule of turns was given, and otherwise the cells."""
        firsts = {key.partition(".")[0] for key in self.given}
        if not firsts & {"a", "b", "salvo", "again"}:
            return self.cells()
        if solo := firsts & {"strategy", "exponent", "placement"}:
            raise BadInput(
                f"'{min(solo)}' is for a solo game, and a, b, salvo and again for a duel. Give one kind or the other."
            )
        return self.duels()

    def command_line(self, command: str | None = None) -> str:
        words = [redact(argument) for argument in self.arguments]
        line = shlex.join(["python", "-m", "pipeline", command or self.command, *words])
        if names := ", ".join(dict.fromkeys(path.stem for path in self.catalogue.unwritten)):
            return f"{line}  # {names} came from Python. In a shell, add conf=OUTPUT_FOLDER/inputs/conf"
        return line

    def resolved(self) -> dict[str, Any]:
        settings = self.settings.model_dump()
        settings["cluster"]["address"] = (
            redact(f"address={self.settings.cluster.address or ''}").partition("=")[2] or None
        )
        return {"command": self.command_line(), **settings, "baseline": self.baseline}


def read_request(command: str, arguments: Sequence[str], keywords: Mapping[str, object] | None = None) -> Request:
    arguments = [word for word in arguments if not isinstance(word, str) or word not in MULTIRUN]
    objects = Objects()
    from_python = from_keywords(objects.named(keywords or {}))
    typed = joined(parse(arguments), from_python)
    if command == "advise":  # A log is read with the keys that layouts are read with, under either name.
        typed = {re.sub(r"^placement\.(?=(count_from|x|letters)$)", "", key): typed[key] for key in typed}
    check_keys(command, typed)
    catalogue = Catalogue(_own_folder(typed), objects.files, objects.secrets)

    defaults = cast(Overrides, dict(COMMANDS[command].defaults))
    name = single(defaults | typed, "experiment")
    common, grids = ({}, [{}]) if name is None else read_experiment(catalogue.option("experiment", name), command)
    typed, common, *grids = map(shortened, (typed, common, *grids))
    is_list = partial(takes_list, catalogue, [defaults | common | grid | typed for grid in grids])
    from_python, typed, common, *grids = (
        with_lists_decided(each, is_list) for each in (from_python, typed, common, *grids)
    )
    given = frozenset([*common, *typed, *(key for grid in grids for key in grid)])
    merged = defaults | common | typed
    if command != "tune":
        _refuse_intervals([merged, *grids])
    if "placement" in defaults and series_lengths(merged) != [1]:
        names = COMMANDS[command].defaults["placement"]
        defaults["placement"] = [catalogue.option("placement", name).traits.in_series or name for name in names]
    if "placement" in defaults and has_dear_strategy(catalogue, [merged | grid | typed for grid in grids]):
        names = cast(list[str], defaults["placement"])
        defaults["placement"] = [
            name for name in names if not catalogue.option("placement", name).traits.studied
        ] or names
    settings = _settings(command, catalogue, merged, given)

    usual: Overrides = {key: [KEYS[key].default] for key in ("seed", "salvo", "again")}
    # The command line's baseline wins over those of the grids.
    own_baselines = [{} if baseline_of(typed) else _baseline_keys(grid) for grid in grids]
    expanded = tuple(
        _model(usual | defaults | common | grid | typed) | own for grid, own in zip(grids, own_baselines, strict=True)
    )
    return Request(
        command, (*arguments, *as_arguments(from_python)), settings, catalogue, expanded, baseline_of(merged), given
    )


def _refuse_intervals(grids: Sequence[Overrides]) -> None:
    for key, values in (item for grid in grids for item in grid.items()):
        if isinstance(values, list) and any(isinstance(value, Interval) for value in values):
            raise BadInput(
                f"{key} is an interval, which has no end of values. Give a list or range(start,stop,step), "
                "or let the command `tune` search it."
            )


def _own_folder(typed: Overrides) -> Path:
    name = single(typed, "conf")
    folder = user_path(KEYS["conf"].default if name is None else text_of(name), "conf")
    if name is not None and not folder.is_dir():
        raise BadInput(f"conf={folder} is not a folder. Give the folder that holds strategy/ or placement/.")
    return folder


def _settings(command: str, catalogue: Catalogue, overrides: Overrides, given: frozenset[str]) -> Settings:
    # Inside a submitted job, the cluster that runs it is the one that is meant.
    usual = "remote" if "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ else catalogue.default("cluster")
    name = single(overrides, "cluster")
    cluster = catalogue.option("cluster", usual if name is None else name).settings
    values = {key: chosen(key, overrides[key], []) for key in overrides if setting_of(key)}
    settings = build_settings({f"cluster.{key}": [value] for key, value in cluster.items()} | values)
    if settings.cluster.address and settings.cluster.kind == "local":
        raise BadInput("cluster.address is for a cluster that is already running. Add cluster=remote.")
    warn_of_idle_settings(command, settings, given, single(overrides, "cluster.kind") or cluster.get("kind", "local"))
    return settings


def _model(overrides: Overrides) -> Overrides:
    apart = ("baseline", "cluster", "conf", "experiment")
    return {key: overrides[key] for key in overrides if not setting_of(key) and key.partition(".")[0] not in apart}


def _baseline_keys(overrides: Overrides) -> Overrides:
    return {key: values for key, values in overrides.items() if key.startswith("baseline.")}
