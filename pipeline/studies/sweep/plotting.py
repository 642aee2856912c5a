"""Which of a large grid's cells a figure shows."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from analysis.results import Result
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.studies.sweep import names
from pipeline.studies.sweep.family import same_opponent

T = TypeVar("T")
_MOST_SERIES = 8
Plotted = Mapping[str, Sequence[Cell]]
"""The cells that the user has chosen for the figures, by label."""


def spread_out(items: Sequence[T], count: int) -> list[T]:
    indices = np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)
    return [items[index] for index in indices]


def chosen_series(grid: Grid[Cell], results: Mapping[Cell, Result], plot: Plotted) -> tuple[dict[str, Cell], str]:
    """The cells for a figure with a line each, by label, and what its caption must add."""

    def best(cells: Sequence[Cell]) -> Cell:
        return min(cells, key=lambda cell: results[cell].mean)

    if plot:
        labels = {
            label if len(cells) == 1 else f"{label}: {names.full(grid, best(cells))}": best(cells)
            for label, cells in plot.items()
        }
        has_several = any(len(each) > 1 for each in plot.values())
        return labels, " Where a label stands for several cells, the best is shown." if has_several else ""
    shown, more = list(grid.jobs), ""
    if len(shown) > _MOST_SERIES:
        ends = (cell for group in same_opponent(shown) for cell in (group[0], best(group), group[-1]))
        shown = list(dict.fromkeys(ends))[:_MOST_SERIES]
        more = (
            f" This shows only {len(shown)} of the {len(grid.jobs):,} cells: the first, the best and the "
            "last against an "
            "opponent. To choose others, add plot.LABEL=KEY=VALUE to the command."
        )
    return {names.full(grid, cell): cell for cell in shown}, more
