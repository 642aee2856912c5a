"""Expands the keys of the model into cells and duels."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from typing import Any, Generic, TypeVar

from pipeline.cells import Cell, Duel, Job, in_whole_series, show
from pipeline.config.groups.catalogue import REQUIRED, Catalogue, Option
from pipeline.config.keys.settings import SEEDS, Settings
from pipeline.config.keys.values import checked, text_of
from pipeline.config.parts import build_part
from pipeline.config.series import KEEP, check_series, lengths, series_lengths
from pipeline.config.syntax.grammar import Wildcard, check_size
from pipeline.config.syntax.overrides import Overrides, chosen, single
from pipeline.errors import BadInput, unknown
from pipeline.support.activity import busy
from pipeline.support.messages import warn
from sim.errors import SettingError
from sim.rules import Rules

JobT = TypeVar("JobT", Cell, Duel)
_Variant = tuple[Option, dict[str, Any]]
MAIN_KEYS = ("strategy", "exponent", "placement")
# A copy of our file from before a setting was added goes on without it.
ADDED_LATER = ("scoutings",)
_OF_BOTH_PLAYERS = ("rules", "seed", "series")


@dataclass(frozen=True)
class Grid(Generic[JobT]):
    """Cells or duels, in the order listed."""

    jobs: tuple[JobT, ...]
    mentioned: tuple[str, ...]
    shares: Mapping[Job, float] = field(default_factory=dict)
    """The part of `games` that a job plays, where an experiment gives it less."""
    baselines: Mapping[Job, Mapping[str, Any]] = field(default_factory=dict)
    """The `baseline.*` keys of a job, where its own grid of an experiment has some."""

    @cached_property
    def swept(self) -> tuple[str, ...]:
        """The keys that tell the jobs apart."""
        return tuple(key for key in self.mentioned if len({job.keys[key] for job in self.jobs if key in job.keys}) > 1)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        main: tuple[str, ...] = MAIN_KEYS if isinstance(self.jobs[0], Cell) else ("a", "b")
        return tuple(dict.fromkeys([*main, *self.swept]))

    def label(self, job: Job, keys: Iterable[str] | None = None) -> str:
        keys = self.columns if keys is None else keys
        return " ".join(f"{key}={show(job.keys[key])}" for key in keys if job.keys.get(key) is not None)

    def short_label(self, job: Job) -> str:
        return self.label(job, self.swept or None)

    def games(self, games: int) -> dict[JobT, int]:
        return {job: in_whole_series(job, max(round(games * self.shares.get(job, 1)), 1)) for job in self.jobs}


def expand_cells(catalogue: Catalogue, settings: Settings, grids: Sequence[Overrides]) -> Grid[Cell]:
    """The union of several grids."""
    mentioned = [*MAIN_KEYS, *(key for grid in grids for key in grid)]
    return _union(grids, partial(_cells, catalogue, settings), mentioned)


def expand_duels(catalogue: Catalogue, settings: Settings, grids: Sequence[Overrides]) -> Grid[Duel]:
    return _union(grids, partial(_duels, catalogue, settings), ["a", "b", *(key for grid in grids for key in grid)])


@busy("Listing the cells")
def _union(grids: Sequence[Overrides], expand: Callable[[Overrides], list[JobT]], keys: Iterable[str]) -> Grid[JobT]:
    jobs: dict[JobT, None] = {}
    shares: dict[Job, float] = {}
    baselines: dict[Job, Mapping[str, Any]] = {}
    # Every job then has the key, so that labels tell those in series from the rest.
    usual: Overrides = {"series": [1]} if any("series" in grid for grid in grids) else {}
    for grid in grids:
        share, baseline = _share(grid), baseline_of(grid)
        for job in expand(usual | grid):
            for side in job.sides:
                check_series(side)
            jobs[job] = None
            shares.setdefault(job, share)
            if baseline:
                baselines.setdefault(job, baseline)
        check_size(len(jobs))
    mentioned = tuple(key for key in dict.fromkeys(keys) if not key.startswith("baseline."))
    return Grid(tuple(jobs), mentioned, shares, baselines)


def _share(grid: Overrides) -> float:
    share, *others = chosen("share", grid.get("share", [1]), [])
    if others:
        warn(f"share can't be swept, so only its first value, {text_of(share)}, is used.")
    return checked("share", share, 0.0, {"min": 0.000001, "max": 1})


def baseline_of(overrides: Overrides) -> dict[str, Any]:
    """The `baseline.*` keys, without that prefix."""
    wanted = {key.removeprefix("baseline."): single(overrides, key) for key in overrides if key.startswith("baseline.")}
    return {key: text_of(value) if key == "strategy" else value for key, value in wanted.items()}


def takes_list(catalogue: Catalogue, grids: Sequence[Overrides], key: str) -> bool:
    """Whether a setting is a list in any of the strategies, placements or rules that it goes to."""
    owner, _, setting = key.rpartition(".")
    group = owner.rpartition(".")[2] if owner.endswith(("placement", "rules")) else "strategy"
    chooser = "strategy" if owner == "baseline" else owner
    return any(option.takes_list(setting) for grid in grids for option in _options(catalogue, group, grid.get(chooser)))


def _duels(catalogue: Catalogue, settings: Settings, grid: Overrides) -> list[Duel]:
    def player(name: str) -> list[Cell]:
        own: Overrides = {key: values for key, values in grid.items() if key.partition(".")[0] in _OF_BOTH_PLAYERS}
        for key, values in grid.items():
            first, _, rest = key.partition(".")
            if first == name:
                is_whole = rest.partition(".")[0] in ("placement", "strategy")
                own[rest if is_whole else f"strategy.{rest}".rstrip(".")] = values
        return _cells(catalogue, settings, own)

    def keys(name: str, cell: Cell) -> dict[str, Any]:
        own = {key: value for key, value in cell.keys.items() if key.partition(".")[0] not in _OF_BOTH_PLAYERS}
        return {f"{name}.{key}".replace(".strategy", "", 1): value for key, value in own.items()}

    tables: dict[tuple[Rules, int, int], tuple[list[Cell], list[Cell]]] = {}
    for side, name in enumerate("ab"):
        for cell in player(name):
            tables.setdefault((cell.rules, cell.seed, cell.series), ([], []))[side].append(cell)
    check_size(sum(len(a) * len(b) for a, b in tables.values()) * len(turns(grid)))
    return [
        Duel.between(a, b, salvo, {**a.keys, **keys("a", a), **keys("b", b), "salvo": salvo})
        for players in tables.values()
        for salvo, a, b in product(turns(grid), *players)
    ]


def rule_sets(catalogue: Catalogue, grid: Overrides) -> dict[Rules, dict[str, Any]]:
    """Each set of rules, with the keys that give it."""
    found: dict[Rules, dict[str, Any]] = {}
    for option, values in _variants(catalogue, "rules", grid):
        if extra := values.keys() - Rules.__dataclass_fields__.keys():
            raise unknown(f"key in {option.path}:", min(extra), Rules.__dataclass_fields__)
        found.setdefault(Rules(**values), _keys("rules", (option, values)))
    return found


def turns(grid: Overrides) -> list[bool]:
    return [checked("salvo", salvo, False) for salvo in chosen("salvo", grid["salvo"], [])]


def seeds(grid: Overrides) -> list[int]:
    return [checked("seed", seed, 0, SEEDS) for seed in chosen("seed", grid["seed"], [])]


def _cells(catalogue: Catalogue, settings: Settings, grid: Overrides) -> list[Cell]:
    grid = {"strategy.exponent" if key == "exponent" else key: grid[key] for key in grid}
    strategies, placements = _variants(catalogue, "strategy", grid), _variants(catalogue, "placement", grid)
    all_rules, all_seeds, all_series = rule_sets(catalogue, grid), seeds(grid), series_lengths(grid)
    check_size(len(strategies) * len(placements) * len(all_rules) * len(all_seeds) * len(all_series))
    cells = []
    for rules, rule_keys in all_rules.items():
        shooters = [(_part("strategy", variant, rules, settings), _keys("strategy", variant)) for variant in strategies]
        hiders = [(_part("placement", variant, rules, settings), _keys("placement", variant)) for variant in placements]
        for seed, series, (hider, hider_keys), (shooter, shooter_keys) in product(
            all_seeds, all_series, hiders, shooters
        ):
            keys = {**shooter_keys, **hider_keys, **rule_keys, "seed": seed} | (
                {"series": series} if "series" in grid else {}
            )
            cells.append(Cell(shooter, hider, rules, seed, settings.paired, keys=keys, series=series))
    return cells


def _part(group: str, variant: _Variant, rules: Rules, settings: Settings) -> Any:
    option, values = variant
    if group == "placement" and (lacking := _lacking(option, values)):
        raise BadInput(f"{option.path} has no {', '.join(lacking)}. Give each a value, as {option.module} needs them.")
    try:
        part = build_part(option, {key: values[key] for key in option.settings}, rules, settings)
    except SettingError as error:
        raise BadInput(f"{group}={variant[0].name}: {error}") from None
    keep = 1 if KEEP in option.settings else values.get(KEEP, 1)
    return replace(part, keep=keep, unusual=(*part.unusual, KEEP)) if keep > 1 else part


def _lacking(option: Option, values: Mapping[str, Any]) -> list[str]:
    """What an adversary of ours would need for its study, unless it is told the outcome."""
    ours = option.built_in.settings if option.built_in else {}
    if any(default is None and values[key] is not None for key, default in ours.items()):
        return []
    return [key for key in ours if key not in values and key not in ADDED_LATER]


def _keys(group: str, variant: _Variant) -> dict[str, Any]:
    option, values = variant
    named = {f"{group}.{key}": value for key, value in values.items()}
    return {group: option.name} | {"exponent" if key == "strategy.exponent" else key: named[key] for key in named}


def _options(catalogue: Catalogue, group: str, asked: list[Any] | Wildcard | None) -> list[Option]:
    names = chosen(group, asked or [catalogue.default(group)], catalogue.names(group))
    return [catalogue.option(group, name) for name in names]


def _variants(catalogue: Catalogue, group: str, grid: Overrides) -> list[_Variant]:
    """Each chosen option of a group, under every combination of the swept settings that it has."""
    options = _options(catalogue, group, grid.get(group))
    given = {key.removeprefix(f"{group}."): grid[key] for key in grid if key.startswith(f"{group}.")}

    def lacks(option: Option) -> list[str]:
        return [key for key, value in option.settings.items() if value == REQUIRED and key not in given]

    if isinstance(grid.get(group), Wildcard):
        options = [option for option in options if not lacks(option)] or options
    known = {key for option in options for key in option.settings}
    for key in given.keys() - known - ({KEEP} if group == "placement" else set()):
        raise _unknown_setting(group, key, options)

    variants: list[_Variant] = []
    for option in options:
        for key in lacks(option):
            raise BadInput(f"{group}={option.name} needs a value for {key}. Add {group}.{key}=...")
        axes = {key: _axis(group, option, key, given.get(key)) for key in option.settings}
        if group == "placement" and KEEP not in axes and (KEEP in given or "series" in grid):
            axes[KEEP] = lengths(f"{group}.{KEEP}", given.get(KEEP, [1]))
        if option.module and "grid" in given and all(axes.get("path", [None])):
            warn(f"{group}.grid has no effect on {option.name}, which reads its grid from a file.")
        check_size(len(variants) + math.prod(map(len, axes.values())))
        variants += [(option, dict(zip(axes, values, strict=True))) for values in product(*axes.values())]
    return variants


def _axis(group: str, option: Option, key: str, given: list[Any] | Wildcard | None) -> list[Any]:
    name = "exponent" if key == "exponent" else f"{group}.{key}"
    if given is not None:
        values = chosen(name, given, option.choices(key))
        return list(dict.fromkeys(option.read(name, key, value) for value in values))
    try:
        return [option.read(name, key, option.settings[key])]
    except BadInput as error:
        raise BadInput(str(error) if str(option.path) in str(error) else f"In {option.path}: {error}") from None


def _unknown_setting(group: str, key: str, options: list[Option]) -> BadInput:
    names = " or ".join(option.name for option in options)
    if key == "exponent":
        return BadInput(f"{names} has no exponent. Leave the key out, or add strategy=weighted.")
    if known := {f"{group}.{setting}" for option in options for setting in option.settings}:
        return unknown(f"setting of {names}:", f"{group}.{key}", known)
    return BadInput(
        f"{names} has no setting '{group}.{key}', nor any other. Leave the key out, or choose another {group}."
    )
