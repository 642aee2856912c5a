"""Where two or more numeric settings are swept: the winner, the region that may hold the best, and fresh games."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, islice
from typing import Any

import numpy as np
import polars as pl

from analysis import figures, tuning
from analysis.estimates import Mean
from analysis.results import Result
from analysis.verdicts import UNJUDGED, Verdict, judge
from pipeline.cells import Cell, Confirmation
from pipeline.config.grid import Grid
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import both_means, frame, key_values, reported_means
from pipeline.output.wording import evidence, relation, verdict_figures
from pipeline.run.adjusting import results_of
from pipeline.run.session import Session
from pipeline.studies.sweep import names, words
from pipeline.studies.sweep.allocator import Allocator
from pipeline.studies.sweep.family import Landscape, landscapes
from pipeline.studies.sweep.fitting import FEWEST_GAMES_TO_FIT
from pipeline.studies.sweep.measure import Measurements
from pipeline.studies.sweep.pairing import errors_of
from pipeline.support.spelling import show

_MOST_MAPS = 6
_METHOD = (
    "The region holds every cell that the games don't show to be worse than another. With 95% confidence the best of "
    "those tried is in it. A winner's own mean is a little too good by luck, so it is played again on fresh games. "
    "For a strategy's settings the best is the fewest shots, and for a placement's the most. Where both are swept, it "
    "is the placement's best reply to the strategy that suffers least from one."
)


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
        goal = "the least worst case"
    else:
        costs, goal = (-means, "the most shots") if True in sides else (means, "the fewest shots")
        inside, (winner, second) = tuning.might_be_lowest(costs, errors, freedom), np.argsort(costs, kind="stable")[:2]
        runner_up = cells[second]
    return Region(
        keys, cells, [cells[index] for index in np.flatnonzero(inside).tolist()], cells[winner], runner_up, goal
    )


def _subject(grid: Grid[Cell], region: Region) -> str:
    return names.with_keys(region.winner, (key for key in grid.swept if key not in region.keys))


def _place(region: Region, cell: Cell) -> str:
    return " and ".join(names.values_in_words(cell, region.keys))


def _extent(region: Region) -> str:
    def span(key: str) -> str:
        values = [cell.keys[key] for cell in region.inside]
        return f"{names.setting_name(key)} {' to '.join(dict.fromkeys(map(show, (min(values), max(values)))))}"

    return " and ".join(map(span, region.keys))


def finding(grid: Grid[Cell], region: Region) -> str:
    winner, tried = region.winner, f"the {len(region.cells):,} tried"
    which = "that one" if len(region.inside) == 1 else f"one of {len(region.inside):,}, within {_extent(region)}"
    scope = words.scope_of(winner, "cell")
    sentences = [
        f"{_subject(grid, region)}{scope}: {region.goal} seen came with {_place(region, winner)}.",
        f"With 95% confidence, the best of {tried} is {which}.",
    ]
    if not region.fresh:
        return " ".join([*sentences, "It is not confirmed on fresh games: `sweep` does that."])
    sentences.append(f"On fresh games the winner takes {words.shots(region.fresh[winner], winner.units.name)}.")
    if region.runner_up and region.verdict.is_judged:
        runner_up = f"the runner-up, {_place(region, region.runner_up)}"
        sentences.append(f"There it {relation(region.verdict)} {runner_up}: difference {evidence(region.verdict)}.")
    return " ".join(sentences)


def tables(measured: Measurements, found: Sequence[Region]) -> dict[str, pl.DataFrame]:
    grid = measured.grid

    def row(cell: Cell) -> dict[str, Any]:
        keys = {"cell": grid.label(cell), **key_values(cell, grid.columns)}
        return keys | both_means(measured.histograms[cell], measured.results[cell])

    def winner(region: Region) -> dict[str, Any]:
        fresh, lead = region.fresh.get(region.winner), region.lead
        return (
            row(region.winner)
            | {"goal": region.goal, "cells": len(region.cells), "in_region": len(region.inside)}
            | {"fresh_mean": fresh and fresh.mean, "fresh_se": fresh and fresh.se}
            | {"runner_up": region.runner_up and grid.label(region.runner_up), "fresh_difference": lead and lead.mean}
            | dict(zip(("low", "high"), lead.interval if lead else (None, None), strict=True))
            | {"holm_low": region.verdict.low, "holm_high": region.verdict.high}
        )

    if not found:
        return {}
    inside = {cell for region in found for cell in region.inside}
    cells = [row(cell) | {"in_region": cell in inside} for region in found for cell in region.cells]
    return {"winner": frame(list(map(winner, found))), "region": frame(cells)}


def _map(region: Region, across: str, up: str, results: Mapping[Cell, Result]) -> figures.HeatMap:
    """The slice through the winner."""
    held = [key for key in region.keys if key not in (across, up)]
    cells = [cell for cell in region.cells if all(cell.keys[key] == region.winner.keys[key] for key in held)]
    inside = set(region.inside)

    def place(cell: Cell) -> tuple[float, float]:
        return cell.keys[across], cell.keys[up]

    means = {place(cell): results[cell].mean for cell in cells}
    axes = names.setting_name(across), names.setting_name(up)
    return figures.HeatMap(*axes, means, [place(cell) for cell in cells if cell in inside], place(region.winner))


def section(
    grid: Grid[Cell], found: Sequence[Region], results: Mapping[Cell, Result], winners: pl.DataFrame
) -> Section:
    pictures = []
    views = ((region, pair) for region in found for pair in combinations(region.keys, 2))
    for number, (region, pair) in enumerate(islice(views, _MOST_MAPS), 1):
        held = names.values_in_words(region.winner, (key for key in region.keys if key not in pair))
        caption = f"Mean shots for {_subject(grid, region)}"
        if held:
            caption += f", at the winner's {' and '.join(held)}"
        figure = partial(figures.heat_map_figure, _map(region, *pair, results))
        pictures.append(Picture(f"heat-map-{number}", figure, f"{caption}."))
    shown = winners.select(
        pl.Series("cells compared", [_subject(grid, each) for each in found]),
        pl.Series("winner", [_place(each, each.winner) for each in found]),
        pl.Series("region", [_extent(each) for each in found]),
        reported_means()[0],
        *("fresh_mean", "fresh_se", "goal", "cells", "in_region", "fresh_difference"),
        pl.Series("its 95% interval", [verdict_figures(each.verdict, 3)[1] for each in found]),
    )
    return Section("The best settings", [*pictures, _METHOD, Table("winner", shown, lead=6)])
