"""The public names for writing a strategy or a placement. They keep working in every later release."""

import numpy as np

from sim.compiling.jit import kernel
from sim.engine.bits import FIRST_COLUMN, cell_at, column_of, row_of
from sim.engine.rng import random_below, random_fraction
from sim.engine.view import (
    HIT,
    MISS,
    SUNK,
    UNKNOWN,
    View,
    is_afloat,
    is_fired,
    is_hit,
    is_live,
    is_open,
    random_open_cell,
)
from sim.plugins.loading import compiled
from sim.rules import Position, Rules
from sim.strategies.finishing import FINISHER, NO_SHOT, finishing_shot

__all__ = [
    "FINISHER",
    "HIT",
    "MISS",
    "NO_SHOT",
    "SUNK",
    "UNKNOWN",
    "Position",
    "Rules",
    "cell_at",
    "column_of",
    "compiled",
    "finishing_shot",
    "is_afloat",
    "is_fired",
    "is_hit",
    "is_live",
    "is_open",
    "position_count",
    "random_below",
    "random_fraction",
    "random_open_cell",
    "row_of",
]


@kernel
def position_count(view: View, row: int, column: int) -> int:
    """The number of positions that cover a cell and lie wholly on open cells, summed over the ships afloat."""
    if not is_open(view, row, column):
        return 0
    count = 0
    for ship in range(view.ships):
        length = view.lengths[ship]
        if is_afloat(view, ship):
            count += _positions_through(view.open[row], column, length)
            count += _positions_through(view.open[FIRST_COLUMN + column], row, length) if length > 1 else 0
    return count


@kernel
def _positions_through(mask: np.int32, at: int, length: int) -> int:
    run, count = (1 << length) - 1, 0
    for offset in range(max(at - length + 1, 0), at + 1):
        count += mask >> offset & run == run
    return count
