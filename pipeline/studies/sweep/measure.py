"""From stored games to a sweep's statistics."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from analysis.comparison import Comparison, compare, compare_paired, holm, redraws_for
from analysis.figures import Curve
from analysis.histogram import Histogram
from analysis.optimum import fit_optimum
from pipeline.cells import Cell, digest
from pipeline.config.grid import MAIN_KEYS, Grid
from pipeline.config.settings import MAX_GAMES
from pipeline.run import players
from pipeline.run.session import Session
from pipeline.studies.sweep.family import Pair, curves
from pipeline.studies.sweep.pairing import covariance_of_means, joint_tallies
from pipeline.support.messages import counted, warn

PILOT_GAMES = 2_000


@dataclass(frozen=True)
class PairTest:
    pair: Pair
    comparison: Comparison
    ks_p_holm: float
    randomization_p_holm: float


@dataclass(frozen=True)
class FittedCurve:
    cells: Sequence[Cell]
    curve: Curve
    details: Mapping[str, object] = field(default_factory=dict)
    """The swept keys that tell it from other curves of the same strategy and placement."""


@dataclass(frozen=True)
class Measurements:
    grid: Grid[Cell]
    histograms: Mapping[Cell, Histogram]
    decisions: Mapping[Cell, Mapping[str, str]]
    codes: Mapping[Cell, str]
    tests: Sequence[PairTest]
    fits: Sequence[FittedCurve]
    redraws: int


def play(session: Session, grid: Grid[Cell], cap: int = MAX_GAMES) -> dict[Cell, Histogram]:
    """Plays `games` games in each cell or, given a `precision`, as many as that takes, up to the cap.

    Each round's size follows from the games before it, so the result doesn't depend on what the store already held.
    """
    settings = session.settings
    games = dict.fromkeys(grid.jobs, min(PILOT_GAMES, cap)) if settings.precision else grid.games(settings.games)
    histograms: dict[Cell, Histogram] = {}
    while games:
        session.fill(games, grid.label)
        histograms |= session.histograms(games)
        games = _more_games(histograms, settings.precision, cap, settings.paired) if settings.precision else {}
    if short := [cell for cell in grid.jobs if settings.precision and not histograms[cell].se <= settings.precision]:
        warn(f"{counted(len(short), 'cell')} reached the cap of {cap:,} games before precision={settings.precision:g}.")
    return histograms


def _more_games(histograms: Mapping[Cell, Histogram], precision: float, cap: int, paired: bool) -> dict[Cell, int]:
    wanted = {
        cell: min(math.ceil((histogram.sd / precision) ** 2 * 1.01 / 1000) * 1000, cap)
        for cell, histogram in histograms.items()
        if histogram.se > precision and histogram.games < cap
    }
    return dict.fromkeys(histograms, max(wanted.values())) if paired and wanted else wanted


def measure(
    session: Session, grid: Grid[Cell], histograms: Mapping[Cell, Histogram], pairs: Sequence[Pair]
) -> Measurements:
    redraws = redraws_for(len(pairs), session.settings.redraws) if pairs else session.settings.redraws

    def compared(pair: Pair) -> Comparison:
        a, b, seed = histograms[pair.a], histograms[pair.b], int(digest([pair.a.id, pair.b.id]), 16)
        if pair.a.stream_name != pair.b.stream_name:
            return compare(a, b, redraws=redraws, seed=seed)
        return compare_paired(joint_tallies(session, pair.a, pair.b, min(a.games, b.games)), redraws=redraws, seed=seed)

    comparisons = [compared(pair) for pair in pairs]
    adjusted = holm([each.ks_p for each in comparisons]), holm([each.randomization_p for each in comparisons])
    return Measurements(
        grid,
        histograms,
        decisions={cell: session.decisions(cell)[0] for cell in grid.jobs},
        codes={cell: session.code(cell) for cell in grid.jobs},
        tests=[PairTest(*each) for each in zip(pairs, comparisons, *(p.tolist() for p in adjusted), strict=True)],
        fits=[_fit(session, grid, cells, histograms) for cells in curves(grid.jobs)],
        redraws=redraws,
    )


def curve_details(grid: Grid[Cell], cell: Cell) -> dict[str, object]:
    return {key: cell.keys[key] for key in grid.swept if key not in MAIN_KEYS and cell.keys.get(key) is not None}


def curve_label(grid: Grid[Cell], cell: Cell) -> str:
    others = grid.label(cell, curve_details(grid, cell))
    return f"{cell.strategy.name} against {cell.placement.name}" + (f" ({others})" if others else "")


def _fit(
    session: Session, grid: Grid[Cell], cells: Sequence[Cell], histograms: Mapping[Cell, Histogram]
) -> FittedCurve:
    exponents = np.array([cell.exponent for cell in cells])
    means, errors = np.array([(histograms[cell].mean, histograms[cell].se) for cell in cells]).T
    spread = errors
    if cells[0].paired:
        spread = covariance_of_means(session, cells, min(histograms[cell].games for cell in cells))
    optimum = fit_optimum(exponents, means, spread, scouted=players.needs_study(cells[0]))
    return FittedCurve(
        cells, Curve(curve_label(grid, cells[0]), exponents, means, errors, optimum), curve_details(grid, cells[0])
    )
