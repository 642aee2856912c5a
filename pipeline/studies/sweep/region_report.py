"""What a report says and shows of the best combination of two or more settings."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import polars as pl

from analysis import figures
from analysis.results import Result
from analysis.rounding import rounded_mean, rounded_verdict
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.output.report import Method, Opening, Picture, Section, Table
from pipeline.output.tables import both_means, frame, key_values
from pipeline.output.wording import ABOUT_SHOTS, comparison, left_out, shots
from pipeline.studies.sweep import names, scope
from pipeline.studies.sweep.measure import Measurements
from pipeline.studies.sweep.regions import FEWEST, MINIMAX, MOST, Region
from pipeline.support.messages import listed
from pipeline.support.spelling import show

_MOST_MAPS, _MOST_SAID = 6, 2
_WINNERS = {
    FEWEST: "Against {hider}, {shooter} took the fewest shots with {place}.",
    MOST: "Against {shooter}, {hider} held out longest with {place}.",
    MINIMAX: "The strategy, {shooter}, wants few shots, while {hider} wants many. If each chooses its best settings "
    "against the other, those are {place}.",
}
_AIMS = {
    FEWEST: "The strategy wants the lowest.",
    MOST: "The placement wants the highest.",
    MINIMAX: "The star is not on the lowest mean, since the placement has a say too. It marks the strategy's "
    "best choice, when the placement makes its own best reply.",
}
_METHOD = (
    "A combination might be the best unless the games show that it is worse than another. A winner's own mean is a "
    "little too good by luck, so it is played again on fresh games. For a strategy's settings the best is the fewest "
    "shots, and for a placement's it is the most. Where both are swept, the strategy takes the settings whose worst "
    "case is least, and the placement takes its best reply to those."
)


def _subject(grid: Grid[Cell], region: Region) -> str:
    return names.with_keys(region.winner, (key for key in grid.swept if key not in region.keys))


def _place(region: Region, cell: Cell) -> str:
    return listed(names.values_in_words(cell, region.keys))


def _extent(region: Region) -> str:
    def span(key: str) -> str:
        values = [cell.keys[key] for cell in region.inside]
        return f"{names.setting_name(key)} {' to '.join(dict.fromkeys(map(show, (min(values), max(values)))))}"

    return listed(map(span, region.keys))


def opening(grid: Grid[Cell], found: Sequence[Region]) -> Opening | None:
    if not found:
        return None
    if len(found) > _MOST_SAID:
        settings = listed(map(names.setting_name, found[0].keys))
        first = _winner(grid, found[0])
        answer = [
            f"The best {settings} were sought in {len(found):,} cases, which the table lists. This is the first.",
            first,
        ]
        return Opening(ABOUT_SHOTS, answer, table=_shown(grid, found)[:, :3])
    reasons = [_lead(region) for region in found if region.verdict.is_judged]
    return Opening(ABOUT_SHOTS, [_winner(grid, region) for region in found], reasons)


def _winner(grid: Grid[Cell], region: Region) -> str:
    cell, tried = region.winner, f"the {len(region.cells):,} combinations tried"
    shooter, hider = names.shooter(grid, cell, region.keys), scope.against(grid, cell, region.keys)
    winner = _WINNERS[region.goal].format(shooter=shooter, hider=hider, place=_place(region, cell))
    fresh = "That is not confirmed on fresh games, which only `sweep` plays."
    if region.fresh:
        fresh = f"Played again on fresh games, that gives {shots(region.fresh[cell].estimate)}."
    if len(region.inside) == 1:
        return f"{winner} {fresh} We can be 95% confident that these settings are the best of {tried}."
    return f"{winner} {fresh} Of {tried}, {len(region.inside):,} might be the best, and they have {_extent(region)}."


def _lead(region: Region) -> str:
    assert region.runner_up
    runner_up = f"the runner-up ({_place(region, region.runner_up)})"
    return f"On fresh games, {comparison(f'the winner ({_place(region, region.winner)})', runner_up, region.verdict)}."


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


def _shown(grid: Grid[Cell], found: Sequence[Region]) -> pl.DataFrame:
    def row(region: Region) -> dict[str, object]:
        fresh = region.fresh.get(region.winner)
        return {
            "case": _subject(grid, region),
            "winner": _place(region, region.winner),
            "its mean on fresh games": fresh and str(rounded_mean(fresh.estimate)),
            "might be the best": f"{len(region.inside):,} of {len(region.cells):,}",
            "those have": _extent(region),
            "goal": region.goal,
            "its shots less the runner-up's": region.lead and str(rounded_verdict(region.verdict, is_signed=True)),
        }

    return frame(list(map(row, found)))


def section(grid: Grid[Cell], found: Sequence[Region], results: Mapping[Cell, Result]) -> Section:
    pictures = []
    views = [(region, pair) for region in found for pair in combinations(region.keys, 2)]
    for number, (region, pair) in enumerate(views[:_MOST_MAPS], 1):
        held = names.values_in_words(region.winner, (key for key in region.keys if key not in pair))
        caption = f"Mean shots for {_subject(grid, region)}" + (f", with the winner's {listed(held)}." if held else ".")
        figure = partial(figures.heat_map_figure, _map(region, *pair, results))
        pictures.append(
            Picture(
                f"heat-map-{number}",
                figure,
                f"{caption} {_AIMS[region.goal]} The map's means are not from the fresh games, so the two may "
                "differ a little.",
            )
        )
    missing = left_out(len(pictures), len(views), "map", "region.csv").strip()
    table = Table("winner", _shown(grid, found), lead=5)
    return Section("The best settings", [*pictures, *filter(None, [missing]), table, Method(_METHOD)])
