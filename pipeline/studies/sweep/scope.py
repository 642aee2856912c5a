"""Says what a finding holds for, where it would otherwise claim too much."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from pipeline.cells import Cell, Duel
from pipeline.config.grid import Grid
from pipeline.run import adversaries
from pipeline.studies.sweep import names
from pipeline.support.messages import counted


def against(grid: Grid[Cell], cell: Cell, but: Collection[str] = ()) -> str:
    """Names a cell's opponent for a sentence, as in "the avoid placement (bans 20)", without the keys in `but`."""
    placement, details = cell.placement, names.details(grid, cell, names.OPPONENT_KEYS, but)
    if (given := adversaries.given_decision(cell)) and f"placement.{given}" not in grid.swept:
        details.append(f"with placement.{given} as given")
    if study := adversaries.single_study(cell):
        details.append(f"one {study} each" if len(grid.jobs) > 1 else f"one {study}")
    name = f"the {placement.name} placement"
    if placement.layout_names:
        name = f"the {counted(len(placement.layout_names), 'layout')} of {name}"
    return names.with_details(name, details)


def size(games: Mapping[Any, int]) -> str:
    """Says how many games the cells, or the duels, have and what their intervals count."""
    game, job = ("duel", "pairing") if isinstance(next(iter(games)), Duel) else ("game", "cell")
    sentence = f"This rests on {counted(sum(games.values()), game)} in {counted(len(games), job)}."
    if not (grouped := [each for each in games if not each.units.are_games]):
        return sentence
    least = min(grouped, key=lambda each: each.units.count(games[each]))
    unit, count = least.units.name, least.units.count(games[least])
    return (
        f"{sentence} The intervals allow for how much one {unit} differs from another, as seen in at least "
        f"{counted(count, unit)} in a {job}."
    )


def single_studies(cells: Iterable[Cell]) -> list[str]:
    """Returns a sentence for each placement that studied each shooter only once."""
    studies = {cell.placement.name: study for cell in cells if (study := adversaries.single_study(cell))}
    return [
        f"Against {name}, each result rests on one {study}. Another could give a different result, so this alone is "
        "too little to judge a strategy by."
        for name, study in studies.items()
    ]
