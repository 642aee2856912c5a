"""Which cells the replication plays, how many games each gets, and which pairs are tested."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pipeline.cells import Cell, show
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.config.settings import KINDS, SEEDS
from pipeline.errors import BadInput
from pipeline.paper import published
from pipeline.paper.published import MAX, OPTIMUM
from pipeline.sweeps.family import Pair

# The paper's exponents, 200 for its guess about 200, and 16 and 40 to outline the valley.
EXPONENTS = tuple(sorted({*published.TABLE_6, 16.0, 20.0, OPTIMUM, 30.0, 40.0, 200.0, MAX}))
SEARCHED_EXPONENTS = (1.0, 5.0, OPTIMUM)
VARIED_EXPONENTS = (1.0, 25.0, MAX)
AS_SHIPPED = "defaults"

LEAST_GAMES = 30
"""Below this, the intervals' normal approximation is poor."""
_LEAST_SHARE_GAMES = 200
_LEAST_SCOUTINGS, _MOST_SCOUTINGS = 4, 12
_SEEDS_APART = 1_000_000
_ADVERSARY_SHARE = published.ADVERSARY_GAMES / published.GAMES
_SIDE_SHARE, _SLOW_SHARE = 0.2, 0.05

_VARIATIONS = (
    *("strategy.parity=only", "strategy.parity=ignore", "strategy.finish=room"),
    *("placement=uniform", "placement=edges", "placement=ring"),
    *("rules.feedback=sunk", "rules.feedback=silent"),
)
_DEFAULT_READINGS = (
    ("strategy.finish=room",),
    ("strategy.skip_dead=true",),
    ("strategy.finish=room", "strategy.skip_dead=true"),
)

Scoutings = Mapping[float, Sequence[Cell]]
"""For each exponent, cells against `avoid` that differ only in their seed."""


@dataclass(frozen=True)
class Variation:
    """The cells behind the paper's main conclusions, with one setting changed."""

    default: Cell
    double_spiral: Cell
    weighted: Mapping[float, Cell]
    avoided: Scoutings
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
    avoided: Scoutings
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
        return len(self.avoided[OPTIMUM])

    @property
    def pairs(self) -> list[Pair]:
        avoided, weighted = self.avoided, self.weighted
        return [
            *(Pair(cell, self.default, "baseline") for cell in (self.default_again, *self.patterns.values())),
            *(Pair(weighted[b], weighted[a], "neighbour") for a, b in pairwise(EXPONENTS)),
            *(Pair(avoided[exponent][0], weighted[exponent], "placement") for exponent in EXPONENTS),
            *(Pair(b, a, "neighbour") for a, b in zip(avoided[OPTIMUM], avoided[25], strict=True)),
            *(Pair(b, a, "other") for a, b in self.rescoutings),
        ]

    @property
    def rescoutings(self) -> list[tuple[Cell, Cell]]:
        """Pairs with one exponent and two scoutings: what KS finds in them is not the exponent's doing."""
        return [
            pair
            for cells in (self.avoided[OPTIMUM], self.avoided[25])
            for pair in zip(cells[::2], cells[1::2], strict=False)
        ]


class _Plan:
    """Collects cells. One that serves several experiments gets the most games that any of them asks for."""

    def __init__(self, request: Request, size: int) -> None:
        self._request, self._size, self._seed = request, size, request.cell().seed
        self.games: dict[Cell, int] = {}
        self.keys: dict[str, None] = {}

    def cells(self, share: float, *overrides: str) -> tuple[Cell, ...]:
        grid = self._request.union(overrides)
        games = max(round(self._size * share), min(self._size, _LEAST_SHARE_GAMES))
        self.games |= {cell: max(games, self.games.get(cell, 0)) for cell in grid.jobs}
        self.keys |= dict.fromkeys(grid.mentioned)
        return grid.jobs

    def cell(self, share: float, *overrides: str) -> Cell:
        return self.cells(share, *overrides)[0]

    def curve(self, share: float, exponents: Sequence[float], *overrides: str) -> dict[float, Cell]:
        cells = self.cells(share, f"exponent={','.join(map(show, exponents))}", *overrides)
        return dict(zip(exponents, cells, strict=True))

    def seed(self, repeat: int) -> str:
        """Repeats lie far apart, so that runs with neighbouring seeds share no games."""
        return f"seed={(self._seed + repeat * _SEEDS_APART) % (SEEDS['max'] + 1)}"

    def scoutings(self, share: float, exponents: Sequence[float], count: int, *overrides: str) -> Scoutings:
        curves = [self.curve(share, exponents, "placement=avoid", self.seed(n), *overrides) for n in range(count)]
        return {exponent: [curve[exponent] for curve in curves] for exponent in exponents}

    def variation(self, *changed: str) -> Variation:
        for_patterns = [override for override in changed if not override.startswith("strategy.parity")]
        default, double_spiral = self.cells(_SIDE_SHARE, "strategy=checkerboard,double_spiral", *for_patterns)
        weighted = self.curve(_SIDE_SHARE, VARIED_EXPONENTS, *changed)
        if any(override.startswith("placement") for override in changed):
            return Variation(default, double_spiral, weighted, {})
        avoided = self.scoutings(_SLOW_SHARE, VARIED_EXPONENTS, _LEAST_SCOUTINGS, *changed)
        return Variation(default, double_spiral, weighted, avoided)


def design_for(request: Request) -> Design:
    size = request.settings.games if "games" in request.given else published.GAMES
    if size < LEAST_GAMES:
        raise BadInput(f"games={size} is too few for an interval. `reproduce` needs at least games={LEAST_GAMES}.")
    plan, scale = _Plan(request, size), min(size / published.GAMES, 1)
    scoutings = max(round(_MOST_SCOUTINGS * math.sqrt(scale)), _LEAST_SCOUTINGS)
    effort = f"placement.effort={max(scale, KINDS['effort'][1]['min'])}"

    def each(share: float, key: str, values: Sequence[str], *overrides: str) -> dict[str, Cell]:
        return {value: plan.cell(share, f"{key}={value}", *overrides) for value in values}

    return Design(
        size=size,
        default=(default := plan.cell(1, "strategy=checkerboard")),
        patterns=each(1, "strategy", list(published.PATTERNS)),
        default_again=plan.cell(1, "strategy=checkerboard", plan.seed(1)),
        default_readings={AS_SHIPPED: default}
        | {" ".join(reading): plan.cell(1, "strategy=checkerboard", *reading) for reading in _DEFAULT_READINGS},
        weighted=plan.curve(1, EXPONENTS),
        avoided=plan.scoutings(_ADVERSARY_SHARE, EXPONENTS, scoutings),
        hardest=plan.curve(_SLOW_SHARE, SEARCHED_EXPONENTS, "placement=hardest", effort),
        hunt_target=plan.cell(_SIDE_SHARE, "strategy=hunt_target"),
        density_against=each(_SIDE_SHARE, "placement", ["random", "ring", "edges"], "strategy=density"),
        density_told=each(_SIDE_SHARE, "rules.feedback", ["named", "sunk", "silent"], "strategy=density"),
        on_uniform=each(_SLOW_SHARE, "strategy", ["density", "posterior"], "placement=uniform")
        | {"weighted": plan.cell(_SIDE_SHARE, f"exponent={OPTIMUM}", "placement=uniform")},
        variations={AS_SHIPPED: plan.variation()} | {changed: plan.variation(changed) for changed in _VARIATIONS},
        # Last, once the plan holds every cell.
        grid=Grid(tuple(plan.games), tuple(plan.keys)),
        games=plan.games,
    )
