"""Plays a grid to a number of games, or to a precision."""

import math
from collections.abc import Mapping

from analysis.histogram import Histogram
from pipeline.cells import Cell, in_whole_series
from pipeline.config.grid import Grid
from pipeline.config.keys.settings import MAX_GAMES
from pipeline.run.session import Session
from pipeline.support.messages import counted, warn

PILOT_GAMES = 2_000


def play(session: Session, grid: Grid[Cell], cap: int = MAX_GAMES) -> dict[Cell, Histogram]:
    """Plays `games` games in each cell or, given a `precision`, as many as that takes, up to the cap.

    Each round's size follows from the games before it, so the result doesn't depend on what the store already held.
    """
    settings = session.settings
    games = dict.fromkeys(grid.jobs, min(PILOT_GAMES, cap)) if settings.precision else grid.games(settings.games)
    histograms: dict[Cell, Histogram] = {}
    while games := {cell: in_whole_series(cell, count) for cell, count in games.items()}:
        session.fill(games, grid.label)
        histograms |= session.histograms(games)
        games = _more_games(histograms, settings.precision, cap, settings.paired) if settings.precision else {}
    short = [cell for cell in grid.jobs if settings.precision and not histograms[cell].se <= settings.precision]
    if capped := [cell for cell in short if histograms[cell].games >= cap]:
        warn(
            f"{counted(len(capped), 'cell')} reached the cap of {cap:,} games before precision={settings.precision:g}."
        )
    if len(short) > len(capped):
        warn(
            f"{counted(len(short) - len(capped), 'cell')} can't reach precision={settings.precision:g} with so few "
            "scoutings, however many games are played. Raise placement.scoutings, or leave it out."
        )
    return histograms


def _more_games(histograms: Mapping[Cell, Histogram], precision: float, cap: int, paired: bool) -> dict[Cell, int]:
    needed = {cell: _needed(cell, histogram, precision) for cell, histogram in histograms.items()}
    wanted = {
        cell: min(math.ceil(games * 1.01 / 1000) * 1000, cap)
        for cell, games in needed.items()
        if histograms[cell].games < min(games, cap)
    }
    return dict.fromkeys(histograms, max(wanted.values())) if paired and wanted else wanted


def _needed(cell: Cell, histogram: Histogram, precision: float) -> float:
    # An error from a few units may be low by luck, so the games' own error has to be small enough too.
    for_games = (histogram.sd / precision) ** 2
    if cell.units.are_games or histogram.se <= precision or histogram.games < for_games:
        return for_games
    if not (round_games := cell.units.round_games):
        return 4 * for_games  # With no new units to come, an error that is still too large by then is theirs.
    # Within a round, more games only deepen the same units.
    games = histogram.games * min((histogram.se / precision) ** 2, 4)
    return games if games <= round_games else max(games, 1.2 * histogram.games)
