"""From stored games to a sweep's statistics."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.comparison import Comparison, compare, compare_paired, holm, redraws_for
from analysis.figures import Curve
from analysis.histogram import Histogram
from analysis.optimum import fit_optimum
from pipeline import worker
from pipeline.cells import Cell, digest
from pipeline.config.grid import Grid
from pipeline.config.settings import MAX_GAMES
from pipeline.progress import counted, warn
from pipeline.session import Session
from pipeline.sweeps.family import Pair, curves
from pipeline.sweeps.pairing import covariance_of_means, joint_tallies

PILOT_GAMES = 2_000


@dataclass(frozen=True)
class Tested:
    pair: Pair
    comparison: Comparison
    ks_p_holm: float
    randomization_p_holm: float


@dataclass(frozen=True)
class Fitted:
    cells: Sequence[Cell]
    curve: Curve


@dataclass(frozen=True)
class Measured:
    grid: Grid[Cell]
    histograms: Mapping[Cell, Histogram]
    studies: Mapping[Cell, Mapping[str, str]]
    codes: Mapping[Cell, str]
    tests: Sequence[Tested]
    fits: Sequence[Fitted]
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
) -> Measured:
    redraws = redraws_for(len(pairs), session.settings.redraws) if pairs else session.settings.redraws

    def compared(pair: Pair) -> Comparison:
        a, b, seed = histograms[pair.a], histograms[pair.b], int(digest([pair.a.id, pair.b.id]), 16)
        if pair.a.stream_name != pair.b.stream_name:
            return compare(a, b, redraws=redraws, seed=seed)
        return compare_paired(joint_tallies(session, pair.a, pair.b, min(a.games, b.games)), redraws=redraws, seed=seed)

    comparisons = [compared(pair) for pair in pairs]
    adjusted = holm([each.ks_p for each in comparisons]), holm([each.randomization_p for each in comparisons])
    return Measured(
        grid,
        histograms,
        studies={cell: session.studies(cell)[0] for cell in grid.jobs},
        codes={cell: session.code(cell) for cell in grid.jobs},
        tests=[Tested(*each) for each in zip(pairs, comparisons, *(p.tolist() for p in adjusted), strict=True)],
        fits=[_fit(session, grid, cells, histograms) for cells in curves(grid.jobs)],
        redraws=redraws,
    )


def curve_label(grid: Grid[Cell], cell: Cell) -> str:
    others = grid.label(cell, [key for key in grid.swept if key not in ("strategy", "exponent", "placement")])
    return f"{cell.strategy.name} against {cell.placement.name}" + (f" ({others})" if others else "")


def _fit(session: Session, grid: Grid[Cell], cells: Sequence[Cell], histograms: Mapping[Cell, Histogram]) -> Fitted:
    exponents = np.array([cell.exponent for cell in cells])
    means, errors = np.array([(histograms[cell].mean, histograms[cell].se) for cell in cells]).T
    spread = errors
    if cells[0].paired:
        spread = covariance_of_means(session, cells, min(histograms[cell].games for cell in cells))
    optimum = fit_optimum(exponents, means, spread, scouted=worker.needs_study(cells[0]))
    return Fitted(cells, Curve(curve_label(grid, cells[0]), exponents, means, errors, optimum))
