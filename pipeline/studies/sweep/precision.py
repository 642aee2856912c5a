"""The question of `precision`: how many games each cell needs for its standard error to be that small.

An error that is estimated from a few scoutings or series is often low by luck. To stop as soon as it is small enough
would pick those very cases, and understate the error. So such a cell first plays a number of games that owes nothing to
its own error, and that is nearly always enough.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

from analysis.results import Result
from pipeline.cells import Cell, Confirmation
from pipeline.studies.sweep.allocator import Allocator, Question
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


def first_sizes(allocator: Allocator, precision: float) -> Question:
    """Asks for the games that each cell plays before its error is looked at. Only their spread so far is used."""
    return lambda results: _in_thousands(results, _first_sizes(allocator, precision), spare=0)


def still_needed(precision: float) -> Question:
    def question(results: Mapping[Cell, Result]) -> dict[Cell, int]:
        return _in_thousands(results, {cell: _needed(cell, each, precision) for cell, each in results.items()}, 0.01)

    return question


def warn_if_short(allocator: Allocator, precision: float) -> None:
    short, cap = [each for each in allocator.results.values() if not each.se <= precision], allocator.cap
    if capped := [each for each in short if each.games >= cap]:
        warn(f"{counted(len(capped), 'cell')} reached the cap of {cap:,} games before precision={precision:g}.")
    if len(short) > len(capped):
        warn(
            f"{counted(len(short) - len(capped), 'cell')} can't reach precision={precision:g} with so few "
            "scoutings, however many games are played. Raise placement.scoutings, or leave it out."
        )


def _in_thousands(results: Mapping[Cell, Result], needed: Mapping[Cell, float], spare: float) -> dict[Cell, int]:
    short = {cell: games for cell, games in needed.items() if results[cell].games < games}
    return {cell: math.ceil(games * (1 + spare) / 1000) * 1000 for cell, games in short.items()}


def _first_sizes(allocator: Allocator, precision: float) -> dict[Cell, float]:
    sizes: dict[Cell, float] = {}
    pilots: dict[Cell, Cell] = {}
    pilot_games: dict[Cell, int] = {}
    for cell, results in allocator.results.items():
        units, for_games = cell.units, (results.sd / precision) ** 2
        if units.are_games or units.at_once >= _MANY_UNITS:
            continue
        if not units.round_games:
            sizes[cell] = _FIXED_MULTIPLE * for_games
        elif cell.series > 1:
            sizes[cell] = max(for_games, _MANY_UNITS * cell.series)
        else:
            sizes[cell] = max(for_games, _MANY_UNITS / units.at_once * units.round_games)
            if (least := _LEAST_MULTIPLE * for_games) < min(sizes[cell], allocator.cap):
                pilots[cell] = replace(Confirmation.of(cell), role="pilot")
                pilot_games[pilots[cell]] = min(max(math.ceil(least), FIRST_GAMES), units.round_games)
    for cell, found in _play_pilots(allocator, pilots, pilot_games).items():
        sizes[cell] = min(sizes[cell], _planned(found, cell.units, precision))
    return sizes


def _play_pilots(allocator: Allocator, pilots: Mapping[Cell, Cell], games: Mapping[Cell, int]) -> dict[Cell, Result]:
    """A cell's pilot has other scoutings and other games, and is no part of any result."""
    if not pilots:
        return {}
    session, borrowed = allocator.session, allocator.session.borrowed
    for cell, pilot in pilots.items():
        if cell in borrowed:  # Other code played the cell, and so its pilot too.
            session.use(pilot, session.code(cell))
    note("Sizing the cells on pilot games, to see how much their scoutings differ.")
    apart = Allocator(session, lambda job: f"{allocator.label(job)}, pilot games")
    apart.play(games)
    return {cell: apart.results[pilot] for cell, pilot in pilots.items()}


def _planned(pilot: Result, units: Units, precision: float) -> float:
    """The games that a pilot calls for. Within a round, more games reduce the games' own variance and no other."""
    assert units.round_games
    allowed, of_scoutings = _PLANNED_SHARE * precision**2, pilot.unit_sd**2 / units.at_once
    of_a_round = pilot.sd**2 / units.round_games + of_scoutings
    if of_a_round >= allowed:
        games = float(math.ceil(of_a_round / allowed) * units.round_games)
    else:
        games = pilot.sd**2 / (allowed - of_scoutings)
    return max(games, _LEAST_MULTIPLE * (pilot.sd / precision) ** 2)


def _needed(cell: Cell, result: Result, precision: float) -> float:
    # An error from a few units may be low by luck, so the games' own error has to be small enough too.
    for_games = (result.sd / precision) ** 2
    if cell.units.are_games or result.se <= precision or result.games < for_games:
        return for_games
    if not (round_games := cell.units.round_games):
        return _FIXED_MULTIPLE * for_games
    # Within a round, more games only deepen the same units.
    games = result.games * min((result.se / precision) ** 2, 4)
    return games if games <= round_games else max(games, 1.2 * result.games)
