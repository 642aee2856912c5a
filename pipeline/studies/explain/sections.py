"""The sections of an explanation's report."""

from collections.abc import Mapping
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from analysis import figures
from analysis.rounding import rounded_mean, rounded_verdict
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.output.report import Method, Picture, Section, Table
from pipeline.output.tables import frame
from pipeline.output.wording import TOO_CLOSE, VERDICT_RULE, left_out
from pipeline.studies.explain.parts import Parts, ordinal, stretch_name
from pipeline.studies.explain.tables import Differences
from pipeline.studies.sweep import names

_MOST_DRAWN = 4
_FEWEST_FOR_A_CHANCE = 100
_ON_SHOTS = (
    "A game's hits, its misses while hunting and its misses while finishing add up to its length. Brackets hold 95% "
    "intervals."
)
_ON_VERDICTS = f"Only the whole savings have verdicts. {VERDICT_RULE} Their parts have plain 95% intervals."


def sections(
    grid: Grid[Cell], parts: Mapping[Cell, Parts], savings: Differences, chosen: Mapping[str, Cell], more: str
) -> list[Section]:
    shown = {label: parts[cell] for label, cell in chosen.items()}
    on_differences = [_savings(grid, parts, savings)] if savings else []
    return [
        *on_differences,
        _split(grid, parts, shown, more),
        _course(grid, parts, shown, more),
        _maps(shown, len(parts)),
    ]


def _savings(grid: Grid[Cell], parts: Mapping[Cell, Parts], savings: Differences) -> Section:
    panels, rows = {}, []
    for pair, (found, verdict) in savings.items():
        loser, winner = names.full(grid, pair.a), names.full(grid, pair.b)
        kinds = {"while hunting": "hunting_misses", "while finishing": "finishing_misses"}
        numbers = range(1, parts[pair.a].ships + 1) if "stretch_2" in found else ()
        kinds |= {stretch_name(number): f"stretch_{number}" for number in numbers}
        bars = [figures.Bar(name, found[key].mean, *found[key].interval) for name, key in kinds.items()]
        whole = figures.Bar("in the whole game", *verdict[:3], stands_out=True)
        panels[f"Shots that {winner} saves, compared with {loser}"] = [whole, *bars]
        outcome = "fewer shots" if verdict.sign else TOO_CLOSE if verdict.is_judged else "too little to judge"
        row = {"cell": winner, "compared with": loser, "verdict": outcome, "shots saved": str(rounded_verdict(verdict))}
        rows.append(row | {name: str(rounded_mean(found[key])) for name, key in kinds.items()})
    drawn = dict(islice(panels.items(), _MOST_DRAWN))
    caption = (
        "The saving in a whole game is split in two ways: by the kind of miss, and by the stage of the game. Lines are "
        f"95% intervals.{left_out(len(drawn), len(savings), 'comparison', 'the table')}"
    )
    figure = partial(figures.interval_figure, drawn, "Shots saved (below 0 is a loss)", level=0)
    table = Table("differences", frame(rows), lead=6)
    text = "Brackets hold 95% intervals."
    return Section(
        "Where the shots are saved", [Picture("differences", figure, caption), table, text, Method(_ON_VERDICTS)]
    )


def shots_table(grid: Grid[Cell], parts: Mapping[Cell, Parts]) -> pl.DataFrame:
    rows = [
        {"strategy": names.full(grid, cell)}
        | {name: str(rounded_mean(each.mean())) for name, each in own.measures.items()}
        for cell, own in parts.items()
    ]
    return frame(rows)


def _split(grid: Grid[Cell], parts: Mapping[Cell, Parts], shown: Mapping[str, Parts], more: str) -> Section:
    def stack(own: Parts) -> dict[str, float]:
        misses = {
            name.replace("_", " ").capitalize(): each.mean().mean
            for name, each in own.measures.items()
            if "misses" in name
        }
        return {"Hits": sum(own.cell.rules.fleet), **misses}

    figure = partial(figures.stack_figure, {label: stack(own) for label, own in shown.items()}, "Mean shots")
    picture = Picture("shots", figure, f"What a game's shots are spent on.{more}")
    return Section("Hunting and finishing", [picture, Table("explain", shots_table(grid, parts)), _ON_SHOTS])


def _course(grid: Grid[Cell], parts: Mapping[Cell, Parts], shown: Mapping[str, Parts], more: str) -> Section:
    def chances(own: Parts) -> np.ndarray:
        return own.hit_chances[own.still_playing >= min(_FEWEST_FOR_A_CHANCE, own.games)]

    def found_last(own: Parts) -> dict[str, float]:
        return {name: 100 * own.found_last(ship).mean().mean for ship, name in enumerate(own.cell.rules.ship_names)}

    rows = [
        {"strategy": names.full(grid, cell), "first hit": rounded_mean(own.measures["first_hit"].mean()).value}
        | {
            f"{ordinal(number)} sinking": rounded_mean(own.sinking(number).mean()).value
            for number in range(1, own.ships + 1)
        }
        for cell, own in parts.items()
    ]
    hits = partial(figures.chance_figure, {label: chances(own) for label, own in shown.items()})
    last = partial(
        figures.stack_figure,
        {label: found_last(own) for label, own in shown.items()},
        "Games in which it is found last, in %",
    )
    return Section(
        "As the game goes on",
        [
            "The table gives the shot at which the first hit, and each sinking, comes on average. sinkings.csv has "
            "the intervals.",
            Table("sinkings", frame(rows)),
            Picture(
                "hit-chance",
                hits,
                "The share of shots that hit, among the games that last so long. A line stops where fewer than "
                f"{_FEWEST_FOR_A_CHANCE} games are left.{more}",
            ),
            Picture("found-last", last, f"How often each ship is the last to be found.{more}"),
        ],
    )


_MAPS = {
    "fired": ("Where the shots go.", "Games in which it is fired at, in %", 100),
    "survival": (
        "Where ships stay hidden longest. A grey square never had a ship.",
        "Mean shot that hits a ship there",
        1,
    ),
    "found_last": ("Where the ship that is found last lies.", "Games, in %", 100),
}
"""For each map: its caption, what its shades stand for, and what its values are multiplied by."""


def _maps(shown: Mapping[str, Parts], cells: int) -> Section:
    pictures = []
    for name, (caption, amount, scale) in _MAPS.items():
        boards = {label: figures.Board(scale * own.maps[name]) for label, own in islice(shown.items(), _MOST_DRAWN)}
        figure = partial(figures.board_figure, boards, amount, from_zero=name == "found_last")
        missing = left_out(len(boards), cells, "cell", "squares.csv")
        pictures.append(Picture(f"map-{name.replace('_', '-')}", figure, caption + missing))
    return Section("On the board", pictures)
