"""The keys `series` and `placement.keep`, and what can't be played in series."""

from typing import Any

from pipeline.cells import Cell
from pipeline.config.keys.settings import KEYS
from pipeline.config.syntax.overrides import Overrides, chosen
from pipeline.errors import BadInput

KEEP = "keep"
"""Any placement takes this setting, unless it has one of its own by that name."""


def lengths(name: str, values: Any) -> list[int]:
    return list(dict.fromkeys(KEYS["series"].read(name, each) for each in chosen(name, values, [])))


def series_lengths(grid: Overrides) -> list[int]:
    return lengths("series", grid.get("series", [1]))


def check_series(cell: Cell) -> None:
    """Checks a cell as it is played. In a duel, that is one player's strategy against the other's placement."""
    name, keep = cell.placement.name, cell.placement.keep
    if keep > 1 and cell.series == 1:
        raise BadInput(f"placement.keep={keep} keeps a fleet for so many games of a series. Add series=20, say.")
    if cell.series > 1 and not cell.placement.units.are_games:
        raise BadInput(
            f"placement={name} shares its scoutings among series, which would then not be independent. Use "
            "placement=watcher, which scouts within each series, or add placement.scoutings=1."
        )
    if keep < cell.series and cell.shared_layouts:
        raise BadInput(
            f"{cell.strategy.name} starts from layouts that placement={name} also plays, and a series would meet some "
            f"that it has seen. Give it other people's, leave out series, or add placement.keep={cell.series} for one "
            "person in each series."
        )
