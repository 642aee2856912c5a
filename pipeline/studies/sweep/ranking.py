"""The shooters in order against each opponent, with those that are too close to call."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from analysis import figures
from pipeline.cells import Cell
from pipeline.output.report import Content, Method, Picture, Section, Table
from pipeline.output.tables import frame, mean_columns
from pipeline.output.wording import TOO_CLOSE, left_out, place_label
from pipeline.run import adversaries
from pipeline.studies.sweep import names, scope
from pipeline.studies.sweep.family import same_opponent
from pipeline.studies.sweep.judging import Judge
from pipeline.studies.sweep.measure import Measurements
from pipeline.support.messages import listed

MOST_SAID = 3
"""With more opponents or curves than this, a few sentences sum them up and one table has them all."""
_MOST_OPPONENTS, _MOST_DRAWN, _MOST_NAMED = 8, 20, 2
_METHOD = (
    "A strategy's place is one more than the number that are surely better, so those that are too close to call can "
    "share a place. Each interval is that of one mean, and two may overlap although their difference is sure. The "
    "lowest of many means is a little too low by luck, so confirm a winner with another seed."
)


@dataclass(frozen=True)
class Place:
    cell: Cell
    rank: int
    """Its position in the order of the means."""
    place: int
    """One more than the number that are surely better."""
    tied: int
    """How many others are too close to call with it."""
    best_rank: int
    worst_rank: int
    """The span of their ranks and its own."""
    some_tied: Sequence[Cell]
    ties_next: bool


Ranking = Sequence[Place]


def rankings(measured: Measurements, judge: Judge) -> list[Ranking]:
    """Returns one for each opponent."""
    found: list[Ranking] = []
    for group in same_opponent(measured.grid.jobs):
        cells, places = sorted(group, key=lambda cell: measured.results[cell].mean), []
        for index, tied in enumerate(judge.ties(cells)):
            rank, place = index + 1, index + 1 - int((tied < index).sum())
            span = int(tied.min(initial=index)) + 1, int(tied.max(initial=index)) + 1
            some = [cells[other] for other in tied[:_MOST_NAMED]]
            places.append(Place(cells[index], rank, place, len(tied), *span, some, index + 1 in tied))
        found.append(places)
    return found


def table(measured: Measurements, ranked: Sequence[Ranking]) -> pl.DataFrame:
    rows = []
    for place in (place for places in ranked for place in places):
        result = measured.results[place.cell]
        rows.append(
            {"cell": measured.grid.label(place.cell), "against": _opponent_as_keys(measured, place.cell)}
            | {"rank": place.rank}
            | dict(zip(("mean", "low", "high"), (result.mean, *result.estimate.interval), strict=True))
            | {"tied": place.tied, "best_rank": place.best_rank, "worst_rank": place.worst_rank}
            | {"adjusted": result.is_adjusted, "place": place.place}
        )
    return frame(rows)


def _opponent_as_keys(measured: Measurements, cell: Cell) -> str:
    grid, given = measured.grid, adversaries.given_decision(cell)
    detail = grid.label(cell, names.swept_keys(grid, names.OPPONENT_KEYS))
    name = names.with_details(cell.placement.name, [detail] if detail else [])
    return name if given is None or f"placement.{given}" in grid.swept else f"{name} with placement.{given} as given"


def leaders(measured: Measurements, ranked: Sequence[Ranking], each: int) -> pl.DataFrame:
    """Lists the first so many against each opponent."""
    rows = [
        ({"against": names.opponent(measured.grid, place.cell)} if len(ranked) > 1 else {}) | _row(measured, place)
        for places in ranked
        for place in places[:each]
    ]
    has_rivals = any(len(places) > 1 for places in ranked)
    return frame(rows) if has_rivals else frame(rows).drop("place", f"{TOO_CLOSE} with")


def section(measured: Measurements, ranked: Sequence[Ranking], *, is_drawn: bool) -> Section:
    content: list[Content] = [_picture(measured, ranked)] if is_drawn else []
    has_rivals = any(len(places) > 1 for places in ranked)
    if len(ranked) > MOST_SAID or not has_rivals:
        content += ["The lowest mean against each opponent:", Table("leaders", leaders(measured, ranked, 1))]
    if not has_rivals:
        return Section("Ranking", content)
    if len(ranked) > MOST_SAID:
        content += ["All the places:", Table("ranking", leaders(measured, ranked, len(measured.grid.jobs)))]
    else:
        for number, places in enumerate(ranked, 1):
            content.append(f"Against {scope.against(measured.grid, places[0].cell)}:")
            content.append(Table(f"ranking-{number}", leaders(measured, [places], len(places)), first_rows=10))
    return Section("Ranking", [*content, Method(_METHOD)])


def _picture(measured: Measurements, ranked: Sequence[Ranking]) -> Picture:
    def bar(place: Place, label: str, stands_out: bool) -> figures.Bar:
        mean = measured.results[place.cell].estimate
        return figures.Bar(label, mean.mean, *mean.interval, place.ties_next, stands_out)

    grid, caption = (
        measured.grid,
        "Each dot is a mean, and its line is the 95% interval, which may be too short to see.",
    )
    if all(len(places) == 1 for places in ranked):
        panels = {"": [bar(place, names.full(grid, place.cell), False) for (place,) in ranked[: 2 * _MOST_DRAWN]]}
    else:
        panels = {
            f"Placement: {names.opponent(grid, places[0].cell)}": [
                bar(each, names.shooter(grid, each.cell), each.place == 1) for each in places[:_MOST_DRAWN]
            ]
            for places in ranked[:_MOST_OPPONENTS]
        }
        caption += " Blue marks first place, which may be shared."
    if any(each.joins_next for bars in panels.values() for each in bars):
        caption += f" A grey bar joins neighbours that are {TOO_CLOSE}."
    caption += left_out(sum(map(len, panels.values())), len(grid.jobs), "cell", "ranking.csv")
    figure = partial(figures.interval_figure, panels, "Mean shots to sink the fleet", drops_far_behind=True)
    return Picture("means", figure, caption)


def _row(measured: Measurements, place: Place) -> dict[str, object]:
    grid = measured.grid
    tied = listed(names.shooter(grid, cell) for cell in place.some_tied)
    return (
        {"strategy": names.shooter(grid, place.cell), "place": place_label(place.place, place.tied > 0)}
        | mean_columns(measured.results[place.cell].estimate)
        | {f"{TOO_CLOSE} with": tied if place.tied <= _MOST_NAMED else f"{place.tied:,} others"}
    )
