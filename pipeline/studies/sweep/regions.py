"""Where two or more numeric settings are swept: the winner, the region that may hold the best, and fresh games."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from analysis import tuning
from analysis.estimates import Mean
from analysis.results import Result
from analysis.verdicts import UNJUDGED, Verdict, judge
from pipeline.cells import Cell, Confirmation
from pipeline.config.grid import Grid
from pipeline.run.adjusting import results_of
from pipeline.run.session import Session
from pipeline.studies.sweep.allocator import Allocator
from pipeline.studies.sweep.family import Landscape, landscapes
from pipeline.studies.sweep.fitting import FEWEST_GAMES_TO_FIT
from pipeline.studies.sweep.pairing import errors_of

FEWEST, MOST, MINIMAX = "the fewest shots", "the most shots", "the least worst case"
"""The goals: those of a strategy's settings, of a placement's, and of both together."""


@dataclass(frozen=True)
class Region:
    keys: Sequence[str]
    cells: Sequence[Cell]
    inside: Sequence[Cell]
    winner: Cell
    runner_up: Cell | None
    goal: str
    fresh: Mapping[Cell, Result] = field(default_factory=dict)
    verdict: Verdict = UNJUDGED
    """On `lead`."""

    @property
    def lead(self) -> Mean | None:
        """The winner's mean less the runner-up's, on fresh games."""
        if not self.runner_up or not self.fresh:
            return None
        return Mean.difference(self.fresh[self.winner], self.fresh[self.runner_up])


def regions(played: Allocator, grid: Grid[Cell]) -> list[Region]:
    session = played.session
    found = [_region(session, each, played.results) for each in landscapes(grid)]
    finalists = [[cell for cell in (each.winner, each.runner_up) if cell] for each in found]
    # Games that other code played can't be confirmed by this code's.
    borrowed = session.borrowed
    own = (cell for cells in finalists for cell in cells if cell not in borrowed)
    games: dict[Cell, int] = {Confirmation.of(cell): played.games(cell) for cell in own}
    games = session.fill_if_able(
        games, "Confirming the best settings on fresh games.", lambda job: f"{grid.label(job)}, on fresh games"
    )
    fresh = results_of(session, session.histograms(games))
    found = [
        replace(region, fresh={cell: fresh[Confirmation.of(cell)] for cell in cells})
        if all(Confirmation.of(cell) in fresh for cell in cells)
        else region
        for region, cells in zip(found, finalists, strict=True)
    ]
    leads = {
        index: region.lead.resting_on(min(each.units for each in region.fresh.values()))
        for index, region in enumerate(found)
        if region.lead
    }
    verdicts = dict(zip(leads, judge(list(leads.values())), strict=True))
    return [replace(region, verdict=verdicts.get(index, UNJUDGED)) for index, region in enumerate(found)]


def _region(session: Session, landscape: Landscape, results: Mapping[Cell, Result]) -> Region:
    keys, cells = landscape
    means, (errors, each_freedom) = np.array([results[cell].mean for cell in cells]), errors_of(session, cells, results)
    errors = errors * (math.nan if min(results[cell].games for cell in cells) < FEWEST_GAMES_TO_FIT else 1)
    freedom = max(float(each_freedom.min()), 1)
    sides = {key.startswith("placement.") for key in keys}
    runner_up = None
    if len(sides) == 2:
        numbers = {part: number for number, part in enumerate(dict.fromkeys(cell.strategy for cell in cells))}
        shooters = np.array([numbers[cell.strategy] for cell in cells])
        inside, winner = tuning.might_be_minimax(means, errors, freedom, shooters), tuning.minimax(means, shooters)
        goal = MINIMAX
    else:
        costs, goal = (-means, MOST) if True in sides else (means, FEWEST)
        inside, (winner, second) = tuning.might_be_lowest(costs, errors, freedom), np.argsort(costs, kind="stable")[:2]
        runner_up = cells[second]
    return Region(
        keys, cells, [cells[index] for index in np.flatnonzero(inside).tolist()], cells[winner], runner_up, goal
    )
