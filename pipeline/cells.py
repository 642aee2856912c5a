"""What is played, as frozen values with an identity.

A *cell* is one point of a sweep's grid: a strategy against a placement, under one set of rules. A *job* is a cell or a
duel. A job says where its games are filed and which columns they have, so workers and the store treat both alike.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from pipeline.parts import Part
from pipeline.support.data_files import DataFile
from pipeline.support.spelling import digest, show
from sim.rules import Rules, Turns
from sim.units import Units

if TYPE_CHECKING:
    import numpy as np

    from sim.engine.games import Games

LIMITED, BOUTS = "limited", "bouts"
"""Two of the store's tables."""
MOST_RECORDED = 200_000
"""The games on one tape. They all lie within one shard, and so within an adversary's first round."""

Columns = dict[str, "np.ndarray"]
"""Results by the name of their column in the store, with an entry for each game."""

Outcomes = dict[str, tuple["np.ndarray", int]]
"""What is tallied, the main thing first: a whole number for each game, and a bound that they are all below."""


def typed_rules(rules: Rules) -> list[str]:
    """The arguments that give these rules.

    >>> typed_rules(Rules(fleet=(3, 2), feedback="sunk"))
    ['rules.fleet=[3,2]', 'rules.feedback=sunk']
    """
    usual = asdict(Rules())
    return [f"rules.{key}={show(value)}" for key, value in asdict(rules).items() if value != usual[key]]


@lru_cache(maxsize=64)
def _shared_layouts(strategy: Part, placement: Part) -> tuple[tuple[str, ...], ...]:
    if not (strategy.layouts and placement.layouts):
        return ()
    given, played = ({_ships(text) for text in part.layouts} for part in (strategy, placement))
    spellings: dict[str, list[str]] = {ships: [] for ships in sorted(given & played, key=digest)}
    for text in dict.fromkeys([*strategy.layouts, *placement.layouts]):
        spellings.get(_ships(text), []).append(text)
    return tuple(map(tuple, spellings.values()))


def _ships(layout: str) -> str:
    """The same whichever of two ships of one length comes first."""
    return " ".join(sorted(layout.split()))


@dataclass(frozen=True)
class Cell:
    """One strategy against one placement. Game i depends on the cell's identity and on i alone."""

    strategy: Part
    placement: Part
    rules: Rules
    seed: int = 0
    paired: bool = False
    role: str = ""
    """Keeps the two sides of a duel independent of each other and of solo games."""
    keys: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The value of every key of the model, as the user would give it."""
    series: int = 1
    """The games in each series. Game i is in series `i // series`."""

    @property
    def table(self) -> str:
        """Games that may have stopped short have more columns, and their shots must never be pooled with others'."""
        return LIMITED if self.rules.may_stop_short else "games"

    @property
    def sides(self) -> tuple["Cell", ...]:
        return (self,)

    @property
    def kind(self) -> object:
        """Jobs of one kind play at much the same rate."""
        return self.strategy.kind, self.placement.kind, self.rules, self.series

    @property
    def units(self) -> Units:
        return Units("series", 1, self.series) if self.series > 1 else self.placement.units

    @cached_property
    def shared_layouts(self) -> tuple[tuple[str, ...], ...]:
        """The layouts that the strategy starts from and the placement plays, each in all its spellings."""
        return _shared_layouts(self.strategy, self.placement)

    def played_by(self, code: str) -> "Cell":
        return replace(self, strategy=replace(self.strategy, played_by=code), keys={**self.keys, "code": code})

    @property
    def partitions(self) -> dict[str, object]:
        return {"strategy": self.strategy.name, "exponent": self.exponent, "placement": self.placement.name}

    def columns(self, *sides: "Games") -> Columns:
        (games,) = sides
        if not self.rules.may_stop_short:
            return {"shots": games.shots}
        return {"shots": games.shots, "hits": games.arrays["hits"], "sunk": games.ships_sunk, "wasted": games.wasted}

    def outcomes(self, columns: Columns) -> Outcomes:
        rules, ships = self.rules, len(self.rules.fleet)
        bounds = {"shots": rules.room, "hits": sum(rules.fleet), "sunk": ships, "wasted": rules.room}
        found = {name: (columns[name], most + 1) for name, most in bounds.items() if name in columns}
        return found | ({"finished": (columns["sunk"] == ships, 2)} if rules.may_stop_short else {})

    @property
    def exponent(self) -> float | None:
        value = self.strategy.options.get("exponent")
        return float(value) if isinstance(value, int | float) else None

    @cached_property
    def identity(self) -> dict[str, Any]:
        return {
            "strategy": self.strategy.identity,
            "placement": self.placement.identity,
            "rules": self.rules.identity,
            "seed": self.seed,
            "paired": self.paired,
            "role": self.role,
        } | ({"series": self.series} if self.series > 1 else {})

    @cached_property
    def id(self) -> str:
        return digest(self.identity)

    @property
    def stream_name(self) -> str:
        """Paired cells share their boards and their random draws. So do the two sides of a paired duel."""
        return f"paired {self.role.partition(' ')[2] or self.seed}" if self.paired else self.id


@dataclass(frozen=True)
class Confirmation(Cell):
    """A cell once more, on games that played no part in choosing it. They are filed apart from a sweep's own."""

    @property
    def table(self) -> str:
        return "confirmations"

    @classmethod
    def of(cls, cell: Cell) -> "Confirmation":
        return cls(cell.strategy, cell.placement, cell.rules, cell.seed, False, "confirmation", cell.keys, cell.series)


@dataclass(frozen=True)
class Duel:
    """Two players. `a` is a's strategy firing at b's placement, and `b` the reverse."""

    a: Cell
    b: Cell
    turns: Turns
    keys: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def between(cls, a: Cell, b: Cell, turns: Turns, keys: Mapping[str, Any]) -> "Duel":
        """A duel of two players, each given as a cell with its own strategy and its own placement."""
        pairing = digest([a.identity, b.identity, turns.salvo, *(["again"] if turns.again else [])])
        a_fires = replace(a, placement=b.placement, role=f"a of {pairing}")
        b_fires = replace(b, placement=a.placement, role=f"b of {pairing}")
        return cls(a_fires, b_fires, turns, keys)

    @property
    def table(self) -> str:
        return LIMITED if self.a.rules.may_stop_short else "duels"

    @property
    def sides(self) -> tuple[Cell, ...]:
        return self.a, self.b

    @property
    def kind(self) -> object:
        return self.a.kind, self.b.kind

    @property
    def units(self) -> Units:
        return Units("pair", 1, 2) if self.a.paired else self.a.units.joined(self.b.units)

    def played_by(self, code: str) -> "Duel":
        return replace(self, a=self.a.played_by(code), keys={**self.keys, "code": code})

    @property
    def partitions(self) -> dict[str, object]:
        return {"a": self.a.strategy.name, "b": self.b.strategy.name, "salvo": self.turns.salvo}

    def a_starts(self, game: Any) -> Any:
        """Takes a game's number, or an array of them. The players take turns to open a game, and a series too."""
        length = self.a.series
        return (game // length + game % length) % 2 == 0

    def columns(self, *sides: "Games") -> Columns:
        a, b = sides
        assert a.won is not None
        own = (cell.columns(games).items() for cell, games in zip(self.sides, sides, strict=True))
        columns = {f"{side}_{name}": values for side, each in zip("ab", own, strict=True) for name, values in each}
        columns |= {"a_starts": self.a_starts(a.numbers), "a_wins": a.won}
        return columns | ({"b_wins": b.arrays["won"]} if self.a.rules.may_stop_short else {})

    def outcomes(self, columns: Columns) -> Outcomes:
        a_wins = columns["a_wins"]
        b_wins = columns.get("b_wins", ~a_wins)
        found = {
            "a_wins": (a_wins, 2),
            "first_mover_wins": (a_wins & columns["a_starts"] | b_wins & ~columns["a_starts"], 2),
        }
        if self.a.rules.may_stop_short:
            found |= {"b_wins": (b_wins, 2), "a_points": (a_wins.astype(int) + ~b_wins, 3)}
        for side, cell in zip("ab", self.sides, strict=True):
            own = {name[2:]: values for name, values in columns.items() if name.startswith(f"{side}_")}
            found |= {f"{side}_{name}": outcome for name, outcome in cell.outcomes(own).items()}
        return found

    @cached_property
    def identity(self) -> dict[str, Any]:
        return {"a": self.a.identity, "b": self.b.identity, "salvo": self.turns.salvo} | (
            {"again": True} if self.turns.again else {}
        )

    @cached_property
    def id(self) -> str:
        return digest(self.identity)


WHILE_SHOOTING, BEFORE_SHOOTING = 1, 2
"""When a player forfeited. The second is for a fault in starting or in placing its fleet."""


@dataclass(frozen=True)
class Bout(Duel):
    """A pairing of a tournament. Either player may forfeit a duel, or both may, and then nobody wins it."""

    @property
    def table(self) -> str:
        return BOUTS

    @property
    def partitions(self) -> dict[str, object]:
        """What entrants are called is in no path."""
        return {"salvo": self.turns.salvo}

    def columns(self, *sides: "Games") -> Columns:
        a, b = (side.arrays for side in sides)
        return super().columns(*sides) | {
            "b_wins": b["won"],
            "a_forfeited": a["forfeited"],
            "b_forfeited": b["forfeited"],
        }


Job = Cell | Duel


def in_whole_series(job: Job, games: int) -> int:
    """Rounded up, since a series that is cut short would count its early games too often. So are paired duels."""
    return games + -games % (2 if isinstance(job, Duel) and job.a.paired else job.sides[0].series)


def parts_of(job: Job) -> list[Part]:
    """Returns all whose code plays in it. A mix is there as its members."""
    return [part for side in job.sides for part in (*side.strategy.players, side.placement)]


def files_of(job: Job) -> tuple[DataFile, ...]:
    """All that a worker needs to have for it."""
    files: list[DataFile | None] = []
    for part in (part for part in parts_of(job) if part.own):
        files += [*part.data_files, part.pickle, *(file for each in part.dependencies.values() for file in each.files)]
    return tuple(filter(None, [*files, tape_of(job)]))


def recorded_parts(job: Job) -> list[Part]:
    """If there are any, the job is a recorded one."""
    return [part for part in parts_of(job) if part.is_recorded]


def tape_name(job: Job) -> str:
    return f"{job.id} {job.sides[0].strategy.played_by}"


def tape_of(job: Job) -> DataFile | None:
    return next((part.tapes.get(tape_name(job)) for part in recorded_parts(job)), None)


Decisions = tuple[Mapping[str, Any], ...]
"""For each side of a job, what its adversary decided: a setting of the placement, or a list with one for each unit."""
