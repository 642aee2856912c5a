"""An explanation's findings, and the sections of its report."""

import math
from collections.abc import Mapping
from functools import partial
from itertools import islice

import numpy as np

from analysis import figures
from analysis.estimates import Mean
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import frame, interval_text
from pipeline.output.wording import VERDICT_RULE, evidence, relation, verdict_figures
from pipeline.studies.explain.parts import Parts, ordinal
from pipeline.studies.explain.tables import Differences
from pipeline.studies.sweep import names
from pipeline.studies.sweep.words import scope_of
from pipeline.support.messages import counted

_MOST_SAID, _MOST_DRAWN = 12, 4
_FEWEST_FOR_A_CHANCE = 100
_METHOD = (
    "A miss is hunting when no ship afloat has been hit, and finishing otherwise. Those and the hits add up to the "
    "mean. Intervals count scoutings or series where there are any."
)
_ON_VERDICTS = f"Only the differences in all have verdicts. {VERDICT_RULE} Their parts have plain 95% intervals."


def _said(found: Mean, form: str = ".2f") -> str:
    return f"{found.mean:{form}}" + (f" ({interval_text(*found.interval, form)})" if not math.isnan(found.se) else "")


def _stretch(number: int) -> str:
    return f"from the {ordinal(number - 1)} sinking to the {ordinal(number)}" if number > 1 else "up to the 1st sinking"


def findings(grid: Grid[Cell], parts: Mapping[Cell, Parts], differences: Differences) -> list[str]:
    games = sum(each.games for each in parts.values())
    lines = [f"{counted(games, 'game')} in {counted(len(parts), 'cell')}. Brackets hold 95% intervals."]
    for pair, (found, verdict) in islice(differences.items(), _MOST_SAID):
        scope = scope_of(pair.a, "cell") or scope_of(pair.b, "cell")
        other = names.shooter(grid, pair.b) if pair.kind == "baseline" else names.meeting(grid, pair.b)
        line = (
            f"{names.meeting(grid, pair.a)}{scope} {relation(verdict)} {other}: difference {evidence(verdict)}. "
            f"That is made up of {_said(found['hunting_misses'], '+.2f')} in hunting misses, "
            f"and {_said(found['finishing_misses'], '+.2f')} in finishing misses."
        )
        if "stretch_2" in found and verdict.sign:
            number = max(
                range(1, parts[pair.a].ships + 1), key=lambda k: found[f"stretch_{k}"].mean * found["mean"].mean
            )
            line += f" The largest part seen, {_said(found[f'stretch_{number}'], '+.2f')}, arises {_stretch(number)}."
        lines.append(line)
    for cell, own in islice(parts.items(), _MOST_SAID):
        means = {name: each.mean() for name, each in own.measures.items()}
        lines.append(
            f"{names.meeting(grid, cell)}{scope_of(cell, 'cell')} takes {means['mean'].mean:.2f} shots: "
            f"{counted(sum(cell.rules.fleet), 'hit')}, {_said(means['hunting_misses'])} hunting misses and "
            f"{_said(means['finishing_misses'])} finishing misses. Its first hit is shot {_said(means['first_hit'])}."
        )
    return lines + (["The tables have the others."] if max(len(parts), len(differences)) > _MOST_SAID else [])


def sections(
    grid: Grid[Cell], parts: Mapping[Cell, Parts], differences: Differences, chosen: Mapping[str, Cell], more: str
) -> list[Section]:
    shown = {label: parts[cell] for label, cell in chosen.items()}
    on_differences = [_differences(grid, parts, differences)] if differences else []
    return [*on_differences, _split(grid, parts, shown, more), _course(grid, parts, shown), _maps(shown)]


def _differences(grid: Grid[Cell], parts: Mapping[Cell, Parts], differences: Differences) -> Section:
    panels, rows = {}, []
    for pair, (found, verdict) in differences.items():
        a, b = names.full(grid, pair.a), names.full(grid, pair.b)
        kinds = {"hunting misses": "hunting_misses", "finishing misses": "finishing_misses"}
        numbers = range(1, parts[pair.a].ships + 1) if "stretch_2" in found else ()
        kinds |= {_stretch(number): f"stretch_{number}" for number in numbers}
        bars = [figures.Bar(name, found[key].mean, found[key].margin()) for name, key in kinds.items()]
        panels[f"{a}, less {b}"] = [figures.Bar("in all", verdict.value, verdict.margin), *bars]
        whole, interval = verdict_figures(verdict)
        row = {"a": a, "b": b, "in all": f"{whole} ({interval})" if interval else whole}
        rows.append(row | {name: _said(found[key], "+.2f") for name, key in kinds.items()})
    caption = (
        "Each difference in shots, split by the kind of miss and then by the stage of the game, with 95% intervals."
    )
    figure = partial(figures.interval_figure, dict(islice(panels.items(), _MOST_DRAWN)), "Difference in shots", zero=0)
    return Section(
        "Where the difference arises",
        [Picture("differences", figure, caption), Table("differences", frame(rows), lead=5), _ON_VERDICTS],
    )


def _split(grid: Grid[Cell], parts: Mapping[Cell, Parts], shown: Mapping[str, Parts], more: str) -> Section:
    def stack(own: Parts) -> dict[str, float]:
        misses = {
            name.replace("_", " ").capitalize(): each.mean().mean
            for name, each in own.measures.items()
            if "misses" in name
        }
        return {"Hits": sum(own.cell.rules.fleet), **misses}

    figure = partial(figures.stack_figure, {label: stack(own) for label, own in shown.items()}, "Mean shots")
    rows = [
        {"strategy": names.full(grid, cell)} | {name: _said(each.mean()) for name, each in own.measures.items()}
        for cell, own in parts.items()
    ]
    picture = Picture("shots", figure, f"What a game's shots are spent on.{more}")
    return Section("Hunting and finishing", [picture, Table("explain", frame(rows)), _METHOD])


def _course(grid: Grid[Cell], parts: Mapping[Cell, Parts], shown: Mapping[str, Parts]) -> Section:
    def chances(own: Parts) -> np.ndarray:
        return own.hit_chances[own.still_playing >= min(_FEWEST_FOR_A_CHANCE, own.games)]

    def found_last(own: Parts) -> dict[str, float]:
        return {name: 100 * own.found_last(ship).mean().mean for ship, name in enumerate(own.cell.rules.ship_names)}

    rows = [
        {"strategy": names.full(grid, cell), "first hit": own.measures["first_hit"].mean().mean}
        | {f"{ordinal(number)} sinking": own.sinking(number).mean().mean for number in range(1, own.ships + 1)}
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
            "The mean shot of the first hit, and of each sinking. sinkings.csv has the intervals.",
            Table("sinkings", frame(rows)),
            Picture(
                "hit-chance",
                hits,
                "The chance of a hit at each shot, among the games still going, "
                f"while {_FEWEST_FOR_A_CHANCE} or more are.",
            ),
            Picture("found-last", last, "Which ship is the last to be hit for the first time."),
        ],
    )


def _maps(shown: Mapping[str, Parts]) -> Section:
    captions = {
        "fired": "Where shots go: the share of games in which each square is fired at.",
        "survival": "Where ships survive: the mean shot at which a ship on each square is hit there. Grey had no ship.",
        "found_last": "The share of games in which the ship that is found last lies on each square.",
    }
    pictures = []
    for name, caption in captions.items():
        boards = {label: figures.Board(own.maps[name]) for label, own in islice(shown.items(), _MOST_DRAWN)}
        pictures.append(
            Picture(
                f"map-{name.replace('_', '-')}",
                partial(figures.board_figure, boards, from_zero=name == "found_last"),
                caption,
            )
        )
    return Section("On the board", pictures)
