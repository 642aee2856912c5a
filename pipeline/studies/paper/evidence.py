"""Plays the design, and holds everything that the claims, tables and figures are drawn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.histogram import Histogram
from pipeline.cells import Cell
from pipeline.run import players
from pipeline.run.session import Session
from pipeline.studies.paper import published
from pipeline.studies.paper.design import Design
from pipeline.studies.paper.estimates import Estimate, mean_of
from pipeline.studies.sweep.allocator import Allocator
from pipeline.studies.sweep.family import Along
from pipeline.studies.sweep.fitting import FittedCurve
from pipeline.studies.sweep.measure import Measurements, PairTest, measure
from pipeline.support.activity import busy
from sim.engine.rng import stream
from sim.placements.avoid import opening_calls
from sim.rules import Square

_WATCHED_EXPONENTS = (1.0, 5.0, published.OPTIMUM, published.MAX)


@dataclass(frozen=True)
class Opening:
    """A shooter's first shots, in games that its adversary's scouting never saw."""

    games: int
    called: np.ndarray
    """The share of games in which each square is among them."""
    banned: Sequence[Square]


@dataclass(frozen=True)
class Evidence:
    design: Design
    measured: Measurements
    """Its two fits are the curve against `random`, and the one against `avoid`."""
    openings: Mapping[float, Opening]
    first_games: Mapping[int, Histogram]
    """Default's first ten games, its first hundred, and so on."""

    def __getitem__(self, cell: Cell) -> Histogram:
        return self.measured.histograms[cell]

    def mean(self, cell: Cell) -> Estimate:
        return mean_of(self[cell])

    def saving(self, by: Cell, over: Cell) -> Estimate:
        return self.mean(over) - self.mean(by)

    def avoided(self, exponent: float) -> Estimate:
        return self.mean(self.design.avoided[exponent])

    def test(self, a: Cell, b: Cell) -> PairTest:
        return self._tests[frozenset((a, b))]

    @cached_property
    def _tests(self) -> dict[frozenset[Cell], PairTest]:
        return {frozenset((test.pair.a, test.pair.b)): test for test in self.measured.tests}

    @property
    def avoid_fit(self) -> FittedCurve:
        return self.measured.fits[1]


def gather(session: Session, design: Design) -> Evidence:
    played = Allocator(session, design.grid.label)
    played.play(design.games)
    curves = [Along("exponent", list(each.values())) for each in (design.weighted, design.avoided)]
    measured = measure(played, design.grid, design.pairs, curves)
    fits = [
        replace(fit, details={}, curve=replace(fit.curve, label=f"weighted against {fit.cells[0].placement.name}"))
        for fit in measured.fits
    ]
    sizes = [10**power for power in range(1, len(str(design.size)))]
    return Evidence(
        design,
        replace(measured, fits=fits),
        {exponent: _watch(design.avoided[exponent], measured, design.size) for exponent in _WATCHED_EXPONENTS},
        {size: session.histograms({design.default: size})[design.default] for size in sizes},
    )


@busy("Watching the opening shots")
def _watch(cell: Cell, measured: Measurements, size: int) -> Opening:
    games, strategy = min(size, published.ADVERSARY_GAMES), players.strategy_of(cell.strategy, cell.rules)
    calls = opening_calls(strategy, stream(cell.id, "openings"), games, published.SCOUTED_SHOTS)
    banned = [cell.rules.parse_square(name) for name in measured.decided(cell)["banned"].split()]
    return Opening(games, calls / games, banned)
