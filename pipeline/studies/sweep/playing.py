"""Plays a grid to a number of games, or to a precision.

An error that is estimated from a few scoutings or series is often low by luck. To stop as soon as it is small enough
would pick those very cases, and understate the error. So such a cell first plays a number of games that owes nothing to
its own error, and that is nearly always enough.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

from analysis.histogram import Histogram
from analysis.units import UnitHistogram
from pipeline.cells import Cell, Confirmation, in_whole_series
from pipeline.config.grid import Grid
from pipeline.config.keys.settings import MAX_GAMES
from pipeline.run.session import Session
from pipeline.support.messages import counted, note, warn
from sim.units import Units

FIRST_GAMES = 2_000
_MANY_UNITS = 100
"""An error from this many units is steady enough to stop on."""
_PLANNED_SHARE = 0.5
"""A plan aims at this share of the variance allowed, since the pilot's estimate and the final one are both noisy."""
_LEAST_MULTIPLE = 2.5
"""A plan has at least this many times the games that would do if all scoutings were alike."""
_FIXED_MULTIPLE = 4
"""The same, where no new scoutings are to come. An error that is still too large by then is theirs."""


def play(session: Session, grid: Grid[Cell], cap: int = MAX_GAMES) -> dict[Cell, Histogram]:
    """Plays `games` games in each cell or, given a `precision`, as many as that takes, up to the cap.

    Each round's size follows from the games before it, so the result doesn't depend on what the store already held.
    """
    settings = session.settings

    def played(games: Mapping[Cell, int]) -> dict[Cell, Histogram]:
        games = {cell: in_whole_series(cell, count) for cell, count in games.items()}
        session.fill(games, grid.label)
        return session.histograms(games)

    if not (precision := settings.precision):
        return played(grid.games(settings.games))
    histograms = played(dict.fromkeys(grid.jobs, min(FIRST_GAMES, cap)))
    sizes = _first_sizes(session, grid, histograms, precision, cap)
    if games := _more_games(histograms, sizes, cap, settings.paired, spare=0):
        histograms |= played(games)
    while games := _more_games(histograms, _still_needed(histograms, precision), cap, settings.paired, spare=0.01):
        histograms |= played(games)
    short = [cell for cell in grid.jobs if not histograms[cell].se <= precision]
    if capped := [cell for cell in short if histograms[cell].games >= cap]:
        warn(f"{counted(len(capped), 'cell')} reached the cap of {cap:,} games before precision={precision:g}.")
    if len(short) > len(capped):
        warn(
            f"{counted(len(short) - len(capped), 'cell')} can't reach precision={precision:g} with so few "
            "scoutings, however many games are played. Raise placement.scoutings, or leave it out."
        )
    return histograms


def _first_sizes(
    session: Session, grid: Grid[Cell], first: Mapping[Cell, Histogram], precision: float, cap: int
) -> dict[Cell, float]:
    """The games that each cell plays before its error is looked at. Only the spread of its `first` games is used."""
    sizes: dict[Cell, float] = {}
    pilots: dict[Cell, Cell] = {}
    pilot_games: dict[Cell, int] = {}
    for cell, results in first.items():
        units, for_games = cell.units, (results.sd / precision) ** 2
        if units.are_games or units.at_once >= _MANY_UNITS:
            continue
        if not units.round_games:
            sizes[cell] = _FIXED_MULTIPLE * for_games
        elif cell.series > 1:
            sizes[cell] = max(for_games, _MANY_UNITS * cell.series)
        else:
            sizes[cell] = max(for_games, _MANY_UNITS / units.at_once * units.round_games)
            if (least := _LEAST_MULTIPLE * for_games) < min(sizes[cell], cap):
                pilots[cell] = replace(Confirmation.of(cell), role="pilot")
                pilot_games[pilots[cell]] = min(max(math.ceil(least), FIRST_GAMES), units.round_games)
    for cell, found in _play_pilots(session, grid, pilots, pilot_games).items():
        sizes[cell] = min(sizes[cell], _planned(found, cell.units, precision))
    return sizes


def _play_pilots(
    session: Session, grid: Grid[Cell], pilots: Mapping[Cell, Cell], games: Mapping[Cell, int]
) -> dict[Cell, UnitHistogram]:
    """A cell's pilot has other scoutings and other games, and is no part of any result."""
    if not pilots:
        return {}
    borrowed = session.borrowed
    for cell, pilot in pilots.items():
        if cell in borrowed:  # Other code played the cell, and so its pilot too.
            session.use(pilot, session.code(cell))
    note("Sizing the cells on pilot games, to see how much their scoutings differ.")
    session.fill(games, lambda job: f"{grid.label(job)}, pilot games")
    return {cell: session.by_units(pilot, games[pilot], pilot.units) for cell, pilot in pilots.items()}


def _planned(pilot: UnitHistogram, units: Units, precision: float) -> float:
    """The games that a pilot calls for. Within a round, more games reduce the games' own variance and no other."""
    assert units.round_games
    allowed, of_scoutings = _PLANNED_SHARE * precision**2, pilot.unit_sd**2 / units.at_once
    of_a_round = pilot.sd**2 / units.round_games + of_scoutings
    if of_a_round >= allowed:
        games = float(math.ceil(of_a_round / allowed) * units.round_games)
    else:
        games = pilot.sd**2 / (allowed - of_scoutings)
    return max(games, _LEAST_MULTIPLE * (pilot.sd / precision) ** 2)


def _more_games(
    histograms: Mapping[Cell, Histogram], needed: Mapping[Cell, float], cap: int, paired: bool, *, spare: float
) -> dict[Cell, int]:
    wanted = {
        cell: min(math.ceil(games * (1 + spare) / 1000) * 1000, cap)
        for cell, games in needed.items()
        if histograms[cell].games < min(games, cap)
    }
    return dict.fromkeys(histograms, max(wanted.values())) if paired and wanted else wanted


def _still_needed(histograms: Mapping[Cell, Histogram], precision: float) -> dict[Cell, float]:
    return {cell: _needed(cell, each, precision) for cell, each in histograms.items()}


def _needed(cell: Cell, histogram: Histogram, precision: float) -> float:
    # An error from a few units may be low by luck, so the games' own error has to be small enough too.
    for_games = (histogram.sd / precision) ** 2
    if cell.units.are_games or histogram.se <= precision or histogram.games < for_games:
        return for_games
    if not (round_games := cell.units.round_games):
        return _FIXED_MULTIPLE * for_games
    # Within a round, more games only deepen the same units.
    games = histogram.games * min((histogram.se / precision) ** 2, 4)
    return games if games <= round_games else max(games, 1.2 * histogram.games)
