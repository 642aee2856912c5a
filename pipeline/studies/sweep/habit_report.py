"""Where a sweep's placements put their ships, as findings, tables, sections and metrics."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from analysis import figures
from analysis.habits import FEWEST_GAMES_TO_RANK, Rate
from analysis.rounding import rounded
from pipeline.output.report import Method, Picture, Section, Table
from pipeline.output.tables import frame
from pipeline.studies.sweep.adversary_report import layout_board
from pipeline.studies.sweep.habits import MOST_PLACEMENTS, Habit, Habits
from pipeline.studies.sweep.layouts import FEWEST_TO_JUDGE, too_few_layouts
from pipeline.studies.sweep.runs import lasting_name
from pipeline.support.messages import counted
from sim.rules import square_name

_MEASURES = {
    "border": "ships' squares on the border",
    "touching": "layouts with ships that touch, if only at a corner",
    "side_by_side": "layouts with ships that share a side",
}
_UNKNOWN = Rate(math.nan)
_NUMBERS = ("rate", "low", "high", "uniform", "difference", "difference_low", "difference_high")


def _credits(habits: Habits) -> list[str]:
    return list(dict.fromkeys(filter(None, (habit.cell.placement.traits.credit for habit in habits.found))))


def _usual(habit: Habit, measure: str) -> Rate:
    return habit.uniform.rates[measure] if habit.uniform else _UNKNOWN


def _rows(habit: Habit) -> Iterator[dict[str, Any]]:
    for measure, rate in habit.own.rates.items():
        values = (*rate, _usual(habit, measure).value, *rate.less(_usual(habit, measure)))
        head = {"placement": habit.label, "measure": measure, "layouts": habit.own.layouts}
        yield head | dict(zip(_NUMBERS, values, strict=True))


def _squares(habit: Habit) -> pl.DataFrame:
    usual = habit.uniform.shares if habit.uniform else np.full_like(habit.own.shares, np.nan)
    squares = list(map(square_name, habit.cell.rules.squares()))
    columns = {"square": squares, "share": habit.own.shares.ravel(), "uniform": usual.ravel()}
    return pl.DataFrame({"placement": habit.label, **columns}).fill_nan(None)


def _extreme_rows(habit: Habit) -> Iterator[dict[str, Any]]:
    for at, each in enumerate(habit.extremes):
        end = "hardest" if 2 * at < len(habit.extremes) else "easiest"
        head = {"placement": habit.label, "strategy": habit.shooter, "end": end, "layout": each.name}
        yield head | {"games": each.games, "low": each.shots.low, "high": each.shots.high, "ships": each.ships}


def tables(habits: Habits) -> dict[str, pl.DataFrame]:
    if not habits.found:
        return {}
    extremes = [row for habit in habits.found for row in _extreme_rows(habit)]
    return {
        "habits": frame([row for habit in habits.found for row in _rows(habit)]),
        "ship_squares": pl.concat(map(_squares, habits.found)),
    } | ({"extremes": frame(extremes)} if extremes else {})


def metrics(habits: Habits) -> dict[str, float | None]:
    return {
        f"{measure}{suffix}.{lasting_name(habit.cell, 'placement')}": value
        for habit in habits.found
        for measure, rate in habit.own.rates.items()
        for suffix, value in zip(("", "_low", "_high"), rate, strict=True)
        if not math.isnan(value)
    }


def findings(habits: Habits) -> list[str]:
    """Speaks of people's layouts alone. Those of other placements are as they were designed."""
    found = [_finding(habit) for habit in habits.found if habit.cell.placement.layout_names]
    return found + _credits(habits)


def _finding(habit: Habit) -> str:
    def figure(measure: str, what: str) -> str:
        rate, usual = habit.own.rates[measure], _usual(habit, measure).value
        found = rounded(*rate, is_share=True)
        compared = "" if math.isnan(usual) else f", against about {usual:.0%} if every layout were equally likely"
        return f"{found.value} {what}{found.in_brackets}{compared}"

    border = figure("border", "of the ships' squares are on the border")
    touching = figure("touching", "of the layouts have ships that touch, if only at a corner")
    both = f"{border}." if habit.cell.rules.touching == "never" else f"{border}. Also, {touching}."
    layouts, in_file = habit.own.layouts, len(habit.cell.placement.layout_names)
    which = f"the {counted(layouts, 'layout')} of {habit.label}"
    if layouts < in_file:
        which = f"{layouts:,} of the {in_file:,} layouts of {habit.label}, one for each person"
    if too_few := too_few_layouts(habit.own.people):
        return f"In {which}, {both} Of people in general, {too_few}."
    return f"In {which}, {both} The intervals are for people like those who drew them."


def sections(habits: Habits) -> list[Section]:
    return [_where_ships_lie(habits), _hardest_and_easiest(habits)] if habits.found else []


def _where_ships_lie(habits: Habits) -> Section:
    boards = {f"{each.label}: {counted(each.own.layouts, 'layout')}": each.own for each in habits.found}
    first = habits.found[0]
    is_one_game = (
        len({(each.cell.rules.size, each.cell.rules.fleet, each.cell.rules.touching) for each in habits.found}) == 1
    )
    if first.uniform and is_one_game and all(not each.cell.placement.traits.is_uniform for each in habits.found):
        boards["uniform, to compare"] = first.uniform
    maps = {title: figures.Board(100 * spread.shares) for title, spread in boards.items()}
    caption = "The share of layouts that cover each square. A map of few layouts is patchy by chance alone."
    rows = [_shown(row) for habit in habits.found for row in _rows(habit)]
    method = (
        "The intervals count layouts, or the scoutings or series that those depend on. For a file they are about the "
        f"people who drew its layouts, from one layout each, and they take {FEWEST_TO_JUDGE} people. Other placements, "
        "and uniform, are measured on a sample. The intervals are not corrected for their number."
    )
    texts = _credits(habits)
    if any(each.uniform is None for each in habits.found):
        texts.append("Where uniform is missing, the fleet is too crowded to draw enough of its layouts.")
    if habits.unshown:
        total = MOST_PLACEMENTS + habits.unshown
        texts.append(f"These are the first {MOST_PLACEMENTS} of {total:,} placements, files first.")
    picture = Picture("ship-squares", partial(figures.board_figure, maps, "Layouts that cover it, in %"), caption)
    return Section(
        "Where the ships lie", [picture, Table("habits", frame(rows), first_rows=len(rows)), *texts, Method(method)]
    )


def _shown(row: dict[str, Any]) -> dict[str, Any]:
    rate = rounded(row["rate"], row["low"], row["high"], is_share=True)
    shown = {"placement": row["placement"], "share of": _MEASURES[row["measure"]]}
    shown |= {"rate": rate.value, "95% interval": rate.interval}
    if math.isnan(row["uniform"]):
        return shown
    gap = rounded(row["difference"], row["difference_low"], row["difference_high"], is_share=True, is_signed=True)
    return shown | {"under uniform": f"{row['uniform']:.1%}", "difference": gap.value, "its 95% interval": gap.interval}


def _hardest_and_easiest(habits: Habits) -> Section:
    ranked = [habit for habit in habits.found if habit.extremes]
    texts = []
    if ranked:
        texts.append(
            "The means by which these were picked would overstate how far they stand out. So each has an interval "
            "instead, wide enough that those of all the ranked layouts hold together, with about 95% confidence. Where "
            "intervals overlap, the order is unsure. The shooter is the first that was listed."
        )
    if unranked := [habit.label for habit in habits.found if not habit.extremes]:
        texts.append(
            f"No layouts were ranked for: {'; '.join(unranked)}. That takes two layouts with {FEWEST_GAMES_TO_RANK} "
            "games each and, for any placement but file, a sweep with habits=true."
        )
    pictures = [_extremes_picture(habit, number) for number, habit in enumerate(ranked, 1)]
    return Section("The hardest and the easiest layouts", [*pictures, *texts])


def _extremes_picture(habit: Habit, number: int) -> Picture:
    is_file, half = bool(habit.cell.placement.layout_names), len(habit.extremes) // 2
    boards = {}
    for at, each in enumerate(habit.extremes):
        place = f"Hard {at + 1}" if at < half else f"Easy {2 * half - at}"
        # Rounded outward, so that what is printed still holds.
        shots = f"{math.floor(10 * each.shots.low) / 10} to {math.ceil(10 * each.shots.high) / 10} shots"
        name = each.name if len(each.name) <= 24 else f"{each.name[:11]}…{each.name[-12:]}"
        boards[f"{place}, {name}: {shots}" if is_file else f"{place}: {shots}"] = layout_board(
            habit.cell.rules, each.ships
        )
    among = f"{habit.ranked:,} layouts {'of' if is_file else 'drawn from'} {habit.label}"
    caption = (
        f"Of {among}, those on which {habit.shooter} took most shots and fewest, with an interval for each mean. A "
        "ship's squares show its length."
    )
    return Picture(f"extremes-{number}", partial(figures.board_figure, boards), caption)
