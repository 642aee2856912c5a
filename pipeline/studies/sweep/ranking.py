"""The shooters in order against each opponent, with those that can't be told apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from analysis import figures
from analysis.ranking import ties
from pipeline.cells import Cell
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import frame, interval_text
from pipeline.studies.sweep import names, words
from pipeline.studies.sweep.family import same_opponent
from pipeline.studies.sweep.measure import Measurements

_MOST_OPPONENTS, _MOST_DRAWN, _MOST_NAMED = 8, 20, 2
_METHOD = (
    "Each interval is that of one mean, so two may overlap although their difference is sure. A pair that is among the "
    "tests below has that test's verdict. Any other is judged by the same rule, with a correction for all the "
    "pairs against its opponent. The lowest of many means is a little too low by luck, so confirm a winner with "
    "another seed."
)


@dataclass(frozen=True)
class Place:
    cell: Cell
    rank: int
    tied: int
    """How many others it can't be told from."""
    best_rank: int
    worst_rank: int
    """The span of their ranks and its own."""
    some_tied: Sequence[Cell]
    ties_next: bool


def rankings(measured: Measurements) -> list[list[Place]]:
    """One for each opponent."""
    verdicts: dict[Cell, dict[Cell, bool]] = {}
    for test in measured.tests:
        verdicts.setdefault(test.pair.a, {})[test.pair.b] = test.verdict.sign != 0
    found = []
    for group in same_opponent(measured.grid.jobs):
        cells = sorted(group, key=lambda cell: measured.results[cell].mean)
        at = {cell: index for index, cell in enumerate(cells)}
        tested = {(at[a], at[b]): differ for a in cells for b, differ in verdicts.get(a, {}).items() if b in at}
        results = [measured.results[cell] for cell in cells]
        means = [each.estimate.resting_on(each.units) for each in results]
        places = []
        for index, tied in enumerate(ties(means, tested, measured.margin)):
            span = int(tied.min(initial=index)) + 1, int(tied.max(initial=index)) + 1
            some = [cells[other] for other in tied[:_MOST_NAMED]]
            places.append(Place(cells[index], index + 1, len(tied), *span, some, index + 1 in tied))
        found.append(places)
    return found


def table(measured: Measurements, ranked: Sequence[Sequence[Place]]) -> pl.DataFrame:
    rows = []
    for place in (place for places in ranked for place in places):
        result = measured.results[place.cell]
        rows.append(
            {
                "cell": measured.grid.label(place.cell),
                "against": words.opponent(measured, place.cell),
                "rank": place.rank,
            }
            | dict(zip(("mean", "low", "high"), (result.mean, *result.estimate.interval), strict=True))
            | {"tied": place.tied, "best_rank": place.best_rank, "worst_rank": place.worst_rank}
            | {"adjusted": result.is_adjusted}
        )
    return frame(rows)


def section(measured: Measurements, ranked: Sequence[Sequence[Place]], *, is_drawn: bool) -> Section:
    grid, content = measured.grid, list[str | Picture | Table]()
    if is_drawn:
        is_one_list = all(len(places) == 1 for places in ranked)
        panels = {
            f"Against {names.opponent(grid, places[0].cell)}": [_bar(measured, each) for each in places[:_MOST_DRAWN]]
            for places in ranked[:_MOST_OPPONENTS]
        }
        if is_one_list:
            panels = {
                "": [
                    _bar(measured, places[0])._replace(label=names.full(grid, places[0].cell))
                    for places in ranked[: 2 * _MOST_DRAWN]
                ]
            }
        caption = "Mean shots, with 95% intervals."
        if not is_one_list:
            caption += " A grey bar joins neighbours that can't be told apart."
        if sum(map(len, panels.values())) < len(grid.jobs):
            caption += " Not all are drawn; ranking.csv has them."
        figure = partial(figures.interval_figure, panels, "Mean shots to sink the fleet", drops_far_behind=True)
        content.append(Picture("means", figure, caption))
    for number, places in enumerate(ranked[:_MOST_OPPONENTS], 1):
        if len(places) > 1:
            cell = places[0].cell
            content.append(f"Against {names.opponent(grid, cell)}{words.scope_of(cell, 'strategy')}:")
            content.append(
                Table(f"ranking-{number}", frame([_row(measured, place) for place in places]), first_rows=10)
            )
    if any(isinstance(each, Table) for each in content):
        if len(ranked) > _MOST_OPPONENTS:
            content.append(f"ranking.csv has the other {len(ranked) - _MOST_OPPONENTS:,} opponents.")
        content.append(_METHOD)
    return Section("Ranking", content)


def _bar(measured: Measurements, place: Place) -> figures.Bar:
    results, label = measured.results[place.cell].estimate, names.shooter(measured.grid, place.cell)
    return figures.Bar(label, results.mean, results.margin(), joins_next=place.ties_next)


def _row(measured: Measurements, place: Place) -> dict[str, object]:
    results, grid = measured.results[place.cell].estimate, measured.grid
    tied = "; ".join(names.shooter(grid, cell) for cell in place.some_tied) or "none"
    if place.tied > _MOST_NAMED:
        tied = f"{place.tied:,} others, ranked {place.best_rank:,} to {place.worst_rank:,}"
    interval = interval_text(*results.interval)
    row = {"strategy": names.shooter(grid, place.cell), "rank": place.rank, "mean shots": results.mean}
    return row | {"95% interval": interval, "can't be told from": tied}
