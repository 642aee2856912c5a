"""Which cells the replication plays, how many games each gets, and which pairs are tested."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.keys.settings import MAX_SEED, SETTINGS
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.studies.paper import published
from pipeline.studies.paper.published import MAX, OPTIMUM
from pipeline.studies.sweep.family import Pair
from pipeline.support.spelling import show

# The paper's exponents, 200 for its guess about 200, and 16 and 40 to outline the valley.
EXPONENTS = tuple(sorted({*published.TABLE_6, 16.0, 20.0, OPTIMUM, 30.0, 40.0, 200.0, MAX}))
SEARCHED_EXPONENTS = (1.0, 5.0, OPTIMUM)
VARIED_EXPONENTS = (1.0, 25.0, MAX)
AS_SHIPPED = "defaults"

LEAST_GAMES = 30
"""Below this, the intervals' normal approximation is poor."""
_LEAST_SHARE_GAMES = 200
_REPEATED_EXPONENTS = (20.0, OPTIMUM, 25.0, 30.0)
_LEAST_REPEATS, _MOST_REPEATS = 4, 12
_SEEDS_APART = 1_000_000
_ADVERSARY_SHARE = published.ADVERSARY_GAMES / published.GAMES
_SIDE_SHARE, _SLOW_SHARE = 0.2, 0.05

_Keys = dict[str, Any]
"""A value for each key, or a list of them to sweep it."""
_VARIATIONS: list[_Keys] = [
    *({"strategy.parity": "only"}, {"strategy.parity": "ignore"}, {"strategy.finish": "room"}),
    *({"placement": "uniform"}, {"placement": "edges"}, {"placement": "ring"}),
    *({"rules.feedback": "sunk"}, {"rules.feedback": "silent"}),
]
_AVOID: _Keys = {"placement": "avoid"}
_DEFAULT: _Keys = {"strategy": "checkerboard"}
_DEFAULT_READINGS: list[_Keys] = [
    {"strategy.finish": "room"},
    {"strategy.skip_dead": True},
    {"strategy.finish": "room", "strategy.skip_dead": True},
]


@dataclass(frozen=True)
class Variation:
    """The cells behind the paper's main conclusions, with one setting changed."""

    default: Cell
    double_spiral: Cell
    weighted: Mapping[float, Cell]
    avoided: Mapping[float, Cell]
    """Empty if the setting is the placement."""


@dataclass(frozen=True)
class Design:
    size: int
    """The games in a cell for which the paper played a million."""
    grid: Grid[Cell]
    games: Mapping[Cell, int]
    default: Cell
    default_again: Cell
    default_readings: Mapping[str, Cell]
    patterns: Mapping[str, Cell]
    weighted: Mapping[float, Cell]
    avoided: Mapping[float, Cell]
    scouted_once: Mapping[float, Sequence[Cell]]
    """The paper's own experiment, repeated: for each exponent, cells of one scouting that differ only in their seed."""
    hardest: Mapping[float, Cell]
    hunt_target: Cell
    density_against: Mapping[str, Cell]
    density_told: Mapping[str, Cell]
    on_uniform: Mapping[str, Cell]
    variations: Mapping[str, Variation]

    @property
    def is_full_size(self) -> bool:
        return self.size >= published.GAMES

    @property
    def scoutings(self) -> int:
        cell = self.avoided[OPTIMUM]
        return cell.units.count(self.games[cell])

    @property
    def pairs(self) -> list[Pair]:
        avoided, weighted, once = self.avoided, self.weighted, self.scouted_once
        return [
            *(Pair(cell, self.default, "baseline") for cell in (self.default_again, *self.patterns.values())),
            *(Pair(weighted[b], weighted[a], "neighbour") for a, b in pairwise(EXPONENTS)),
            *(Pair(avoided[exponent], weighted[exponent], "placement") for exponent in EXPONENTS),
            *(Pair(b, a, "neighbour") for a, b in zip(once[OPTIMUM], once[25], strict=True)),
            Pair(avoided[25], avoided[OPTIMUM], "neighbour"),
            *(Pair(b, a, "other") for a, b in self.rescoutings),
        ]

    @property
    def rescoutings(self) -> list[tuple[Cell, Cell]]:
        """Pairs with one exponent and two scoutings: what KS finds in them is not the exponent's doing."""
        return [
            pair
            for cells in (self.scouted_once[OPTIMUM], self.scouted_once[25])
            for pair in zip(cells[::2], cells[1::2], strict=False)
        ]


class _Plan:
    """Collects cells. One that serves several experiments gets the most games that any of them asks for."""

    def __init__(self, request: Request, size: int) -> None:
        self._request, self._size, self._seed = request, size, request.cell().seed
        self.games: dict[Cell, int] = {}
        self.keys: dict[str, None] = {}

    def cells(self, share: float, keys: _Keys) -> tuple[Cell, ...]:
        grid = self._request.cells({key: value if isinstance(value, list) else [value] for key, value in keys.items()})
        games = max(round(self._size * share), min(self._size, _LEAST_SHARE_GAMES))
        self.games |= {cell: max(games, self.games.get(cell, 0)) for cell in grid.jobs}
        self.keys |= dict.fromkeys(grid.mentioned)
        return grid.jobs

    def cell(self, share: float, keys: _Keys) -> Cell:
        return self.cells(share, keys)[0]

    def each(self, share: float, key: str, values: Sequence[Any], keys: _Keys) -> dict[Any, Cell]:
        return dict(zip(values, self.cells(share, {key: list(values)} | keys), strict=True))

    def seed(self, repeat: int) -> _Keys:
        """Repeats lie far apart, so that runs with neighbouring seeds share no games."""
        return {"seed": (self._seed + repeat * _SEEDS_APART) % (MAX_SEED + 1)}

    def scouted_once(self, repeats: int) -> dict[float, list[Cell]]:
        against = [_AVOID | {"placement.scoutings": 1} | self.seed(repeat) for repeat in range(repeats)]
        curves = [self.each(_ADVERSARY_SHARE, "exponent", _REPEATED_EXPONENTS, each) for each in against]
        return {exponent: [curve[exponent] for curve in curves] for exponent in _REPEATED_EXPONENTS}

    def variation(self, changed: _Keys) -> Variation:
        for_patterns = {key: value for key, value in changed.items() if key != "strategy.parity"}
        default, double_spiral = self.cells(_SIDE_SHARE, {"strategy": ["checkerboard", "double_spiral"]} | for_patterns)
        weighted = self.each(_SIDE_SHARE, "exponent", VARIED_EXPONENTS, changed)
        if "placement" in changed:
            return Variation(default, double_spiral, weighted, {})
        avoided = self.each(_SIDE_SHARE, "exponent", VARIED_EXPONENTS, _AVOID | changed)
        return Variation(default, double_spiral, weighted, avoided)


def _name(keys: _Keys) -> str:
    return " ".join(f"{key}={show(value)}" for key, value in keys.items()) or AS_SHIPPED


def design_for(request: Request) -> Design:
    size = request.settings.games if "games" in request.given else published.GAMES
    if size < LEAST_GAMES:
        raise BadInput(f"games={size} is too few for an interval. `reproduce` needs at least games={LEAST_GAMES}.")
    plan, scale = _Plan(request, size), min(size / published.GAMES, 1)
    repeats = max(round(_MOST_REPEATS * math.sqrt(scale)), _LEAST_REPEATS)
    searching = {"placement": "hardest", "placement.effort": max(scale, SETTINGS["effort"].low)}
    density, uniform = {"strategy": "density"}, {"placement": "uniform"}
    return Design(
        size=size,
        default=plan.cell(1, _DEFAULT),
        patterns=plan.each(1, "strategy", list(published.PATTERNS), {}),
        default_again=plan.cell(1, _DEFAULT | plan.seed(1)),
        default_readings={_name(reading): plan.cell(1, _DEFAULT | reading) for reading in [{}, *_DEFAULT_READINGS]},
        weighted=plan.each(1, "exponent", EXPONENTS, {}),
        avoided=plan.each(1, "exponent", EXPONENTS, _AVOID),
        scouted_once=plan.scouted_once(repeats),
        hardest=plan.each(_SLOW_SHARE, "exponent", SEARCHED_EXPONENTS, searching),
        hunt_target=plan.cell(_SIDE_SHARE, {"strategy": "hunt_target"}),
        density_against=plan.each(_SIDE_SHARE, "placement", ["random", "ring", "edges"], density),
        density_told=plan.each(_SIDE_SHARE, "rules.feedback", ["named", "sunk", "silent"], density),
        on_uniform=plan.each(_SLOW_SHARE, "strategy", ["density", "posterior"], uniform)
        | {"weighted": plan.cell(_SIDE_SHARE, {"exponent": OPTIMUM, **uniform})},
        variations={_name(changed): plan.variation(changed) for changed in [{}, *_VARIATIONS]},
        # Last, once the plan holds every cell.
        grid=Grid(tuple(plan.games), tuple(plan.keys)),
        games=plan.games,
    )
