"""Expands the keys of the model into cells and duels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from typing import Any, Generic, TypeVar

from pipeline.cells import Cell, Duel, Job, in_whole_series
from pipeline.config.groups.catalogue import Catalogue
from pipeline.config.keys.declaring import checked
from pipeline.config.keys.settings import KEYS, MAX_SEED, Settings
from pipeline.config.keys.values import text_of
from pipeline.config.mixes import strategy_of
from pipeline.config.series import check_series, series_lengths
from pipeline.config.syntax.grammar import check_size
from pipeline.config.syntax.overrides import Overrides, chosen, single
from pipeline.config.variants import keys_of_variant, part_of, rule_sets, variants_of
from pipeline.errors import BadInput
from pipeline.support.activity import busy
from pipeline.support.messages import warn
from pipeline.support.spelling import show
from sim.rules import BLIND, Rules, Turns

JobT = TypeVar("JobT", Cell, Duel)
MAIN_KEYS = ("strategy", "exponent", "placement")
_SEEDS_FOR_A_RUN = 100_000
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
        _checked(Duel.between(a, b, each, {**a.keys, **keys("a", a), **keys("b", b), **each._asdict()}))
        for players in tables.values()
        for each, a, b in product(turns(grid), *players)
    ]


def _checked(duel: Duel) -> Duel:
    if duel.a.paired and not all(side.units.are_games for side in duel.sides):
        raise BadInput(
            "paired=true has the players swap boards from one duel to the next, which can't be done in a series or "
            "against a placement that scouts. Leave it out."
        )
    return duel


def turns(grid: Overrides) -> list[Turns]:
    def salvo(value: Any) -> bool | str:
        try:
            return BLIND if value == BLIND else KEYS["salvo"].read("salvo", value)
        except BadInput:
            raise BadInput(f"salvo is '{text_of(value)}'. Give true or false, or blind.") from None

    again = [KEYS["again"].read("again", each) for each in chosen("again", grid["again"], [])]
    return [Turns(*each) for each in product(map(salvo, chosen("salvo", grid["salvo"], [])), again)]


def seeds(grid: Overrides) -> list[int]:
    return [KEYS["seed"].read("seed", seed) for seed in chosen("seed", grid["seed"], [])]


def later_seed(seed: int, number: int) -> int:
    """Returns the seed for one of the rounds of a run with this seed, so that each round has games of its own."""
    return ((seed + 1) * _SEEDS_FOR_A_RUN + number) % (MAX_SEED + 1)


def _cells(catalogue: Catalogue, settings: Settings, grid: Overrides) -> list[Cell]:
    grid = {"strategy.exponent" if key == "exponent" else key: grid[key] for key in grid}
    strategies, placements = variants_of(catalogue, "strategy", grid), variants_of(catalogue, "placement", grid)
    all_rules, all_seeds, all_series = rule_sets(catalogue, grid), seeds(grid), series_lengths(grid)
    check_size(len(strategies) * len(placements) * len(all_rules) * len(all_seeds) * len(all_series))
    cells = []
    for rules, rule_keys in all_rules.items():
        shooters = [
            (strategy_of(catalogue, variant, rules, settings), keys_of_variant("strategy", variant))
            for variant in strategies
        ]
        hiders = [
            (part_of("placement", variant, rules, settings), keys_of_variant("placement", variant))
            for variant in placements
        ]
        for seed, series, (hider, hider_keys), (shooter, shooter_keys) in product(
            all_seeds, all_series, hiders, shooters
        ):
            keys = {**shooter_keys, **hider_keys, **rule_keys, "seed": seed} | (
                {"series": series} if "series" in grid else {}
            )
            cells.append(Cell(shooter, hider, rules, seed, settings.paired, keys=keys, series=series))
    return cells
