"""Turns a tournament's entrants and yardsticks into its players, and those into pairings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from pipeline.cells import Bout, Cell, Duel
from pipeline.config.entrants import PLACER, SHOOTER, Entrant, read_entrants
from pipeline.config.files.inputs import Need, current_inputs
from pipeline.config.grid import Grid, turns
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.parts import Part
from pipeline.support.messages import counted
from sim.own_code import OwnCode
from sim.rules import Turns

_ROSTER = Need("tournament", "entrants", "roster")
_STAND_IN_SHOOTER = "random"


class Limits(NamedTuple):
    """What an entrant may use. They are a part of its identity, since they decide its forfeits."""

    clock: float
    """Seconds for a whole game."""
    time_limit: float
    """Seconds for one reply."""
    memory: int
    """Megabytes."""


class _Roster(NamedTuple):
    """All that a record keeps of the entrants. Their code stays private, and a rerun has no need of it."""

    entrants: Sequence[tuple[str, str, Sequence[str]]]


@dataclass(frozen=True)
class Tournament:
    entrants: Mapping[str, Entrant]
    players: Mapping[str, Cell]
    """The entrants and then the yardsticks, each with its own shooter and its own placement."""
    grid: Grid[Duel]
    limits: Limits

    def without(self, names: Sequence[str]) -> list[Duel]:
        return [job for job in self.grid.jobs if job.keys["a"] not in names and job.keys["b"] not in names]


def read_tournament(request: Request) -> Tournament:
    settings = request.settings
    if not settings.entrants:
        raise BadInput("`tournament` needs entrants=FOLDER, which holds a folder for each entrant.")
    yardsticks, stand_ins, own_turns = _built_ins(request)
    has_clock = "clock" in request.given or "time_limit" not in request.given
    clock = settings.clock if has_clock else math.inf
    limits = Limits(clock, min(settings.time_limit, clock), settings.memory)
    entrants = _entrants(settings.entrants)
    players = {name: _player(entrant, stand_ins, limits) for name, entrant in entrants.items()}
    for cell in yardsticks.jobs if "strategy" in request.given else ():
        details = yardsticks.label(cell, [key for key in yardsticks.swept if key != "strategy"])
        name = f"{cell.strategy.name} ({details})" if details else cell.strategy.name
        players[f"{name} (yardstick)" if name in entrants else name] = cell
    if not entrants or len(players) < 2:
        raise BadInput(
            f"{settings.entrants} has {counted(len(entrants), 'entrant')}. Give it a folder for each, with shooter.py "
            "or placer.py inside. One entrant can play yardsticks, as with strategy=density."
        )
    jobs = []
    for a, b in combinations(sorted(players), 2):  # In order of name, so that a late entry changes no other pairing.
        kind = Bout if a in entrants or b in entrants else Duel
        jobs.append(kind.between(players[a], players[b], own_turns, {"a": a, "b": b}))
    return Tournament(entrants, players, Grid(tuple(jobs), ("a", "b")), limits)


def _built_ins(request: Request) -> tuple[Grid[Cell], Cell, Turns]:
    """Returns the yardsticks, the shooter and the placement of an entrant that lacks one, and the turns."""
    yardsticks, (own_turns, *other_turns) = request.cells(), turns(request.grids[0])
    first = yardsticks.jobs[0]
    if other_turns or len({(cell.placement, cell.rules, cell.seed, cell.series) for cell in yardsticks.jobs}) > 1:
        raise BadInput("A tournament has one placement, one set of rules and one seed. Give each key one value.")
    placement = first.placement
    studies = placement.traits.studied and placement.options.get(placement.traits.studied) is None
    if studies or placement.traits.learns or placement.keep > 1 or placement.is_recorded:
        raise BadInput(
            f"In a tournament, placement={placement.name} would hide the fleets of those who have no placer. It must "
            "draw each from a seed, and can't study, learn or keep one. Give another, such as placement=uniform."
        )
    for dear in (cell.strategy for cell in yardsticks.jobs if cell.strategy.is_dear):
        raise BadInput(
            f"{dear.name} is recorded, and as a yardstick it would be called in every pairing. Use `duel` for it."
        )
    of_strategies = ("strategy", "exponent")
    plain = {key: values for key, values in request.grids[0].items() if not key.startswith(of_strategies)}
    return yardsticks, replace(request, grids=(plain | {"strategy": [_STAND_IN_SHOOTER]},)).cell(), own_turns


def _entrants(folder: str) -> dict[str, Entrant]:
    def read() -> _Roster:
        found.update({entrant.name: entrant for entrant in read_entrants(folder)})
        return _Roster([(each.name, each.version, each.roles) for each in found.values()])

    found: dict[str, Entrant] = {}
    roster = current_inputs().extracted(_ROSTER, _Roster, read)
    return found or {name: Entrant(name, version, tuple(roles)) for name, version, roles in roster.entrants}


def _player(entrant: Entrant, stand_ins: Cell, limits: Limits) -> Cell:
    def part(group: str) -> Part:
        settings = tuple(sorted({"version": entrant.version, **limits._asdict()}.items()))
        code = OwnCode(entrant.name, entrant.version, command=(entrant.name,))
        return Part(entrant.name, entrant.name, settings, code, group=group, is_entrant=True)

    return replace(
        stand_ins,
        strategy=part("strategy") if SHOOTER in entrant.roles else stand_ins.strategy,
        placement=part("placement") if PLACER in entrant.roles else stand_ins.placement,
    )
